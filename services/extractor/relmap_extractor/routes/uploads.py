"""Documents as a request brings them: JSON, NDJSON or uploaded files."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from itertools import chain
from tempfile import TemporaryFile
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile

from relmap.client.peer import NDJSON
from relmap.errors import InputError
from relmap.formats.documents import read_file, read_records
from relmap.formats.records import Seen
from relmap.schemas.corpora import Documents
from relmap.schemas.documents import Document, Failure
from relmap.schemas.extraction import ExtractionOptions
from relmap.service.bodies import parse_json
from relmap.service.routing import Ctx

Model = TypeVar("Model", bound=BaseModel)

MAX_FILES = 10_000
_NDJSON_TYPES = (NDJSON, "application/ndjson", "application/jsonl", "application/x-jsonlines")

_FORM = {
    "files": {"type": "array", "items": {"type": "string", "format": "binary"}},
    "options": {"type": "string", "description": "ExtractionOptions, as JSON."},
}
OPENAPI: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": {"$ref": "#/components/schemas/ExtractionRequest"}},
            NDJSON: {"schema": {"type": "string"}},
            "multipart/form-data": {"schema": {"type": "object", "properties": _FORM}},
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
        body = await run_in_threadpool(_parse, Documents, await request.body())
        yield Posted(read_records(body.documents, "documents"), body.options)
    elif kind in _NDJSON_TYPES:
        with TemporaryFile() as spool:
            async for block in request.stream():
                spool.write(block)
            spool.seek(0)
            yield Posted(read_file(spool, "request.jsonl", limit))
    elif kind == "multipart/form-data":
        async with request.form(max_files=MAX_FILES) as form:
            yield _from_form(form, limit)
    else:
        remedy = f"Send application/json, {NDJSON} or multipart/form-data."
        raise InputError(f"Documents cannot be read from the Content-Type {kind!r}.", remedy, "Content-Type")


def _from_form(form: FormData, limit: int) -> Posted:
    seen: Seen = {}
    files, options = [], None
    for field, value in form.multi_items():
        if isinstance(value, UploadFile):
            files.append(read_file(value.file, value.filename or "upload", limit, seen))
        elif field == "options":
            options = _parse(ExtractionOptions, value.encode(errors="replace")) if value else None
        else:
            remedy = "With curl, write `-F files=@PATH`, and `-F options=JSON` for any options."
            raise InputError(f"The form's field {field!r} is not a file.", remedy, "body")
    return Posted(chain.from_iterable(files), options)


def _parse(model: type[Model], content: bytes) -> Model:
    try:
        return model.model_validate(parse_json(content))
    except ValidationError as error:
        raise RequestValidationError([{**e, "loc": ("body", *e["loc"])} for e in error.errors()]) from error


PostedDocuments = Annotated[Posted, Depends(_posted)]
