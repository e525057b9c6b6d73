"""Reads labelled candidates: marked pairs, or relations as `relmap extract` writes them, with a `label`."""

import gzip
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Literal, cast

from pydantic import ValidationError

from relmap.errors import InputError
from relmap.formats.records import Record, to_documents
from relmap.formats.structured import read_json_lines
from relmap.schemas.documents import Document, Failure
from relmap.schemas.relations import Relation

Label = Literal["true", "false", "bad_name"]
LABELS: dict[str, Label] = {
    "true": "true",
    "1": "true",
    "false": "false",
    "0": "false",
    "bad_name": "bad_name",
}


@dataclass(slots=True)
class Labelled:
    """A marked pair, its label, and the document that it comes from."""

    pair: Document
    label: Label
    document: str


def read_labels(path: Path) -> list[Labelled]:
    """The labelled lines of a JSONL file, gzipped or not. Lines without a label are passed over."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
            records = filter(_is_labelled, read_json_lines(cast(BinaryIO, stream)))
            found = list(_checked(to_documents(map(_as_pair, records), str(path), {})))
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    if not found:
        raise InputError(f"{path} holds no labels.", 'Add "label": true or "label": false to its lines.')
    return found


def _is_labelled(record: Record) -> bool:
    return not isinstance(record.value, dict) or record.value.get("label") not in (None, "")


def _as_pair(record: Record) -> Record:
    """The record as a marked pair with a known label, or as an error."""
    fields = record.value
    if not isinstance(fields, dict):
        return record if isinstance(fields, InputError) else _faulty(record, "A line must be a JSON object.")
    label = LABELS.get(str(fields["label"]).strip().lower())
    if label is None:
        return _faulty(record, f"label: {fields['label']!r:.40} is not true, false or bad_name.")
    if "sentence" in fields and "e1" in fields:
        try:
            fields = _marked(Relation.model_validate(fields))
        except ValidationError as error:
            fault = error.errors()[0]
            return _faulty(record, f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}.")
    elif "pair" not in fields and not {"h", "t"} <= fields.keys():
        return _faulty(record, "This is neither a relation nor a marked pair with `h` and `t`.")
    return record._replace(value=fields | {"label": label})


def _marked(relation: Relation) -> dict[str, Any]:
    shift = relation.sentence.start
    pair = [
        {"start": e.start - shift, "end": e.end - shift, "type": e.type} for e in (relation.e1, relation.e2)
    ]
    return {"id": relation.id, "document": relation.document_id, "text": relation.sentence.text, "pair": pair}


def _faulty(record: Record, cause: str) -> Record:
    return record._replace(value=InputError(cause))


def _checked(pairs: Iterator[Document | Failure]) -> Iterator[Labelled]:
    for pair in pairs:
        if isinstance(pair, Failure):
            raise InputError(str(pair))
        fields = pair.model_extra or {}
        # Pairs that share a sentence must share a fold, even when their document is unknown.
        yield Labelled(pair, fields["label"], str(fields.get("document") or pair.text))
