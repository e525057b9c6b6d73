"""Documents as a request brings them: JSON, NDJSON or uploaded files."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from itertools import chain
from tempfile import TemporaryFile
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from relmap.client.peer import NDJSON
from relmap.errors import InputError
from relmap.formats.documents import read_file, read_records
from relmap.formats.records import Seen
from relmap.schemas.corpora import Documents
from relmap.schemas.documents import Document, Failure
from relmap.schemas.extraction import ExtractionOptions
from relmap.service.bodies import parse_json
from relmap.service.routing import Ctx

MAX_FILES = 10_000
_NDJSON_TYPES = (NDJSON, "application/ndjson", "application/jsonl", "application/x-jsonlines")

_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}}
OPENAPI: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": {"$ref": "#/components/schemas/ExtractionRequest"}},
            NDJSON: {"schema": {"type": "string"}},
            "multipart/form-data": {"schema": {"type": "object", "properties": {"files": _FILES}}},
        },
    }
}


@dataclass
class Posted:
    """A request's documents, read as they are asked for."""

    items: Iterator[Document | Failure]
    options: ExtractionOptions | None = None


async def _posted(context: Ctx, request: Request) -> AsyncIterator[Posted]:
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    limit = context.settings.max_body_bytes
    if kind == "application/json":
        yield await run_in_threadpool(_from_json, await request.body())
    elif kind in _NDJSON_TYPES:
        with TemporaryFile() as spool:
            async for block in request.stream():
                spool.write(block)
            spool.seek(0)
            yield Posted(read_file(spool, "request.jsonl", limit))
    elif kind == "multipart/form-data":
        async with request.form(max_files=MAX_FILES) as form:
            seen: Seen = {}
            files = [value for _, value in form.multi_items() if isinstance(value, UploadFile)]
            yield Posted(
                chain.from_iterable(read_file(f.file, f.filename or "upload", limit, seen) for f in files)
            )
    else:
        remedy = f"Send application/json, {NDJSON} or multipart/form-data."
        raise InputError(f"Documents cannot be read from the Content-Type {kind!r}.", remedy, "Content-Type")


def _from_json(content: bytes) -> Posted:
    try:
        body = Documents.model_validate(parse_json(content))
    except ValidationError as error:
        raise RequestValidationError([{**e, "loc": ("body", *e["loc"])} for e in error.errors()]) from error
    return Posted(read_records(body.documents, "documents"), body.options)


PostedDocuments = Annotated[Posted, Depends(_posted)]
