"""A corpus's documents."""

import json
from tempfile import TemporaryFile

import sqlalchemy as sa

from relmap.errors import InputError, TooLargeError
from relmap.schemas.base import Name, Page
from relmap.schemas.corpora import DocumentSummary, StoredDocument
from relmap.schemas.documents import Failure
from relmap.schemas.jobs import Job
from relmap.service.jobs import Submission, in_use
from relmap.service.paging import Paging
from relmap.service.routing import Ctx, Submit, make_router
from relmap_extractor.routes import uploads
from relmap_extractor.store import corpora, documents, tables
from relmap_extractor.tasks import MAX_LISTED, chunks

router = make_router(prefix="/v1/corpora/{name}/documents", tags=["documents"])


@router.post("", status_code=202, openapi_extra=uploads.OPENAPI)
def add_documents(context: Ctx, submit: Submit, name: Name, posted: uploads.PostedDocuments) -> Job:
    """Add documents to a corpus, which is made if it is new. The job lists those that could not be used."""

    def prepare(connection: sa.Connection) -> None:
        for job in context.jobs.using(connection, corpora.resource(name)):
            if job.kind == "reprocess":
                raise in_use("extractor", job.id, corpora.resource(name))
        corpora.ensure(connection, context, name, posted.options)

    total, failed, failures = 0, 0, list[Failure]()
    with TemporaryFile() as spool:  # so that files are parsed before the transaction begins
        for item in posted.items:
            if not isinstance(item, Failure):
                total += 1
                spool.write(item.model_dump_json(exclude_defaults=True).encode() + b"\n")
            elif item.repeats_id:
                raise InputError(str(item), field="id")
            elif (failed := failed + 1) <= MAX_LISTED:
                failures.append(item)
            if spool.tell() > 2 * context.settings.max_body_bytes:
                raise TooLargeError(
                    "The documents unpack to over twice the body limit.", "Send them in parts."
                )
        if not total:
            raise InputError(
                " ".join(map(str, failures[:5])) or "The request holds no documents.", field="body"
            )
        spool.seek(0)
        report = {"failed": failed, "failures": [failure.model_dump() for failure in failures]}
        params = {"corpus": name, "options": posted.options and posted.options.model_dump()}
        payloads = chunks((line[:-1], len(line)) for line in spool)
        return submit(
            Submission("ingest", payloads, params, [corpora.resource(name)], total, report), prepare
        )


@router.get("")
def list_documents(context: Ctx, paging: Paging, name: str) -> Page[DocumentSummary]:
    """A corpus's documents, the last submitted first."""
    table = tables.documents
    with context.database.read() as connection:
        query = sa.select(table.c.id, table.c.title, table.c.date, table.c.added_at)
        query = query.where(tables.is_live(corpora.find(connection, name).key))
        return paging.by_key(
            connection, query, table.c.key, lambda row: DocumentSummary(**row._mapping), descending=True
        )


@router.get("/{document_id:path}")
def get_document(context: Ctx, name: str, document_id: str) -> StoredDocument:
    """A document as it was given."""
    with context.database.read() as connection:
        row = documents.find(connection, corpora.find(connection, name), document_id)
    return StoredDocument.model_validate(json.loads(row.content) | {"added_at": row.added_at})


@router.delete("/{document_id:path}", status_code=204)
def delete_document(context: Ctx, name: str, document_id: str) -> None:
    """Delete a document and its relations."""
    with context.database.write() as connection:
        context.jobs.refuse_if_used(connection, corpora.resource(name))
        documents.delete(connection, name, document_id)
