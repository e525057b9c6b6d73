"""Names that come with a document."""

from itertools import pairwise

from relmap.errors import InputError
from relmap.schemas.documents import Span

_TYPES = {
    **dict.fromkeys(["PERSON", "PERS"], "PER"),
    **dict.fromkeys(["ORGANIZATION", "ORGANISATION"], "ORG"),
    **dict.fromkeys(["GPE", "FAC", "FACILITY", "LOCATION"], "LOC"),
    "": "UNK",
}


def entity_type(label: str) -> str:
    """Our type for a model's or a data set's label. One that we do not know stands for itself."""
    label = label.strip().upper()
    return _TYPES.get(label, label)


def checked(spans: list[Span], text: str, field: str) -> list[Span]:
    """The spans in the order of the text and with our types, if each covers its own part of it."""
    found = sorted({(span.start, span.end, entity_type(span.type)) for span in spans})
    for start, end, _ in found:
        if end > len(text) or not text[start:end].strip():
            raise InputError(
                f"{field}: {start} to {end} covers no name in the text's {len(text)} characters.",
                "Count code points from 0, with the end excluded.",
            )
    for (start, end, _), (next_start, next_end, _) in pairwise(found):
        if next_start < end:
            raise InputError(f"{field}: {start} to {end} overlaps {next_start} to {next_end}.", "Keep one.")
    return [Span(start=start, end=end, type=label) for start, end, label in found]
