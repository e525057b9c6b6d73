"""From what a recogniser found to a document's names. Works on characters, so it serves every analyzer."""

from collections.abc import Iterable
from dataclasses import dataclass

from relmap.schemas.documents import Document
from relmap.schemas.extraction import ExtractionOptions

TYPES = {"PERSON": "PER", "PERS": "PER", "GPE": "LOC", "FAC": "LOC"}


@dataclass(slots=True)
class Name:
    """A name in a document. Offsets are code points, end excluded."""

    start: int
    end: int
    type: str
    full: str = ""


def settle(document: Document, found: Iterable[Name], options: ExtractionOptions) -> list[Name]:
    """The document's names in text order: those that it gives, or else those found, put right."""
    given = document.pair or document.entities
    if given is not None:
        names = [Name(s.start, s.end, TYPES.get(s.type, s.type)) for s in given]
    else:
        names = [Name(n.start, n.end, TYPES.get(n.type, n.type)) for n in found]
        names = [n for n in names if n.type in options.entity_types]
    for name in names:
        name.full = " ".join(document.text[name.start : name.end].split())
    return sorted(names, key=lambda n: (n.start, n.end))


def check_types(options: ExtractionOptions, labels: Iterable[str]) -> None:
    """Refuse an entity type that neither the recogniser nor the watch list can give."""
