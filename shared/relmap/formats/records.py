"""Records, from whatever format, to documents or failures."""

import datetime
import hashlib
import math
import pickle
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from pydantic import ValidationError

from relmap.errors import InputError, RelmapError, TooLargeError
from relmap.formats import conllu, dates, pairs, spans
from relmap.formats.text import is_text
from relmap.schemas.documents import MAX_CHARACTERS, Document, Failure

MAX_DEPTH = 50

Seen = dict[str, str]
"""The ids of a batch so far, and where each was."""


class Record(NamedTuple):
    """A string, a mapping of fields, or the error that stands in its place."""

    value: object
    line: int | None = None
    position: int | None = None
    """Its place in a file whose records need not have a line each."""

    def failure(self, source: str, reason: str, repeats_id: bool = False) -> Failure:
        place = f"Record {self.position}: " if self.position else ""
        return Failure(source=source, line=self.line, reason=place + reason, repeats_id=repeats_id)


def to_documents(records: Iterable[Record], source: str, seen: Seen) -> Iterator[Document | Failure]:
    """A document or a failure for each of one source's records, in order."""
    name = re.split(r"[/\\]", source)[-1][-200:]
    copies: Counter[str] = Counter()
    for record, orders in _with_date_orders(map(_as_fields, records)):
        try:
            if isinstance(record.value, RelmapError):
                raise record.value
            fields: Any = record.value
            given = fields.get("id") is not None and bool(str(fields["id"]).strip())
            if not given and fields.get("pair"):
                fields["id"], given = record.position or record.line or 1, True
            elif not given:
                key = f"{name}#{hashlib.sha256(fields['text'].encode()).hexdigest()[:12]}"
                copies[key] += 1
                fields["id"] = key if copies[key] == 1 else f"{key}-{copies[key]}"
            document = _document(fields | {"date": dates.settle(fields.get("date"), orders)})
            if document.id not in seen:
                seen[document.id] = f"{source}, line {record.line}" if record.line else source
                yield document
            elif given:  # Otherwise it is the same text under the same file name: nothing new.
                reason = f"id: {document.id!r} is repeated from {seen[document.id]}. Give each its own id."
                yield record.failure(source, reason, repeats_id=True)
        except RelmapError as error:
            yield record.failure(source, str(error))


def _as_fields(record: Record) -> Record:
    """The record as plain fields with a usable text, or as an error."""
    value = record.value
    if isinstance(value, RelmapError):
        return record
    try:
        fields = {"text": value} if isinstance(value, str) else value
        fields = fields.model_dump() if isinstance(fields, Document) else fields
        if not isinstance(fields, dict):
            raise InputError("A record must be a text or an object with a `text` field.")
        for key, item in fields.items():
            _check_storable([key, item], ascii(key)[:60].strip("'"))
        fields = pairs.as_fields(fields) if pairs.is_marked_pair(fields) else dict(fields)
        _check_text(fields)
    except RelmapError as error:
        return record._replace(value=error)
    return record._replace(value=fields)


def _check_text(fields: dict[str, Any]) -> None:
    text = fields.get("text")
    if "text" not in fields:
        raise InputError(f"There is no `text` field among {list(fields)!s:.200}.")
    if not isinstance(text, str | None):
        raise InputError(f"text: {text!r:.60} is not a string.")
    if not text or text.isspace():
        raise InputError("The text is empty.")
    if len(text) > MAX_CHARACTERS:
        raise TooLargeError(
            f"The text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.", "Split it."
        )


def _check_storable(value: object, field: str, depth: int = 0) -> None:
    """Refuses what JSON in UTF-8 cannot hold."""
    if isinstance(value, str):
        if not is_text(value):
            raise InputError(
                f"{field}: holds a lone surrogate or bytes that are no text in UTF-8.",
                "Save the file as UTF-8, or remove them.",
            )
    elif isinstance(value, dict | list | tuple):
        if depth > MAX_DEPTH:
            raise InputError(f"{field}: is nested more than {MAX_DEPTH} levels deep.")
        for item in chain(value, value.values()) if isinstance(value, dict) else value:
            _check_storable(item, field, depth + 1)
    elif isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{field}: NaN and infinite numbers are not valid JSON.", "Use null.")
    elif not isinstance(value, int | float | datetime.date | None):
        raise InputError(f"{field}: a {type(value).__name__} is not a JSON value.")


def _document(fields: dict[str, Any]) -> Document:
    try:
        document = Document.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}.") from None
    if document.conllu:
        try:
            conllu.align(conllu.parse(document.conllu), document.text)
        except conllu.RowError as error:
            raise InputError(f"conllu, line {error.line}: {error}") from None
    if document.entities:
        for given, span in zip(fields["entities"], document.entities, strict=True):
            covered = document.text[span.start : span.end]
            if isinstance(given, dict) and given.get("text", covered) != covered:
                raise InputError(
                    f"entities: {span.start} to {span.end} is {covered!r:.60}, not {given['text']!r:.60}.",
                    "Count code points from 0, with the end excluded.",
                )
        document.entities = spans.checked(document.entities, document.text, "entities")
    if document.pair:
        first, *others = spans.checked(list(document.pair), document.text, "pair")
        if not others:
            raise InputError("pair: both names are the same span.")
        document.pair = first, others[0]
    return document


def _with_date_orders(records: Iterator[Record]) -> Iterator[tuple[Record, set[str]]]:
    """Each record with the orders (day first, month first) that its source's dates show.

    From the first date that can be read both ways, records wait on disk until all have been seen.
    """
    orders: set[str] = set()

    def is_ambiguous(record: Record) -> bool:
        found = dates.readings(record.value.get("date")) if isinstance(record.value, dict) else {}
        orders.update(found if len(found) == 1 else ())
        return len(found) > 1

    for record in records:
        if not is_ambiguous(record):
            yield record, orders
            continue
        with tempfile.TemporaryFile() as spool:
            for waiting in chain([record], records):
                is_ambiguous(waiting)
                pickle.dump(waiting, spool)
            spool.seek(0)
            while spool.peek(1):
                yield pickle.load(spool), orders
