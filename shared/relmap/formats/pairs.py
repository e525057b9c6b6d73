"""Marked pairs, as OpenNRE and FewRel write them."""

from functools import cache
from itertools import accumulate
from typing import Any

from pydantic import TypeAdapter

from relmap.errors import InputError


def is_marked_pair(record: dict[str, Any]) -> bool:
    """Whether a record marks a head and a tail."""
    return all(isinstance(record.get(end), dict | list) for end in "ht")


def as_fields(record: dict[str, Any]) -> dict[str, Any]:
    """A document's fields. Positions count tokens if the record has them, else characters."""
    fields = {key: value for key, value in record.items() if key not in {"h", "t", "token", "tokens"}}
    tokens = None if "text" in record and isinstance(record["h"], dict) else _tokens(record)
    if tokens is not None:
        fields["text"] = " ".join(tokens)
    return fields | {"pair": [_span(record[end], end, tokens) for end in "ht"]}


@cache
def _numbers() -> TypeAdapter[list[int]]:
    return TypeAdapter(list[int])


def _tokens(record: dict[str, Any]) -> list[str]:
    tokens = record.get("token", record.get("tokens"))
    if not isinstance(tokens, list) or not all(isinstance(token, str) for token in tokens):
        raise InputError("A marked pair needs `text`, or a list of words in `token` or `tokens`.")
    return tokens


def _span(mark: Any, field: str, tokens: list[str] | None) -> dict[str, object]:
    label = mark.get("type") if isinstance(mark, dict) else None
    try:
        if isinstance(mark, dict):
            start, end = _numbers().validate_python(mark["pos"])
        else:  # FewRel: [name, id, the token numbers of each mention]
            numbers = _numbers().validate_python(mark[2][0])
            start, end = min(numbers), max(numbers) + 1
    except (ValueError, LookupError, TypeError):
        raise InputError(f"{field}: has no valid position.", 'Give it as {"pos": [start, end]}.') from None
    if tokens is not None:
        if not 0 <= start < end <= len(tokens):
            raise InputError(f"{field}: {start} to {end} is not within the {len(tokens)} tokens.")
        starts = [0, *accumulate(len(token) + 1 for token in tokens)]
        start, end = starts[start], starts[end] - 1
    return {"start": start, "end": end, "type": label or "UNK"}
