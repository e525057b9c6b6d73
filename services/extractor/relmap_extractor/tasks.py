"""The extractor's jobs: ingesting documents, and reprocessing a corpus under new options."""

import datetime
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from relmap.client.peer import route
from relmap.schemas.documents import Document
from relmap.schemas.extraction import ExtractionOptions
from relmap.schemas.jobs import Status
from relmap.service.context import Service
from relmap.service.database import insert_rows
from relmap.service.job_tables import job_tables
from relmap.service.jobs import ACTIVE, JobKind, JobRow
from relmap.service.tasks import Task
from relmap_extractor.core.pipeline import Extractor
from relmap_extractor.core.workers import slim_down
from relmap_extractor.store import corpora, documents, tables

CHUNK_BYTES = 200_000  # a second or two of work
CHUNK_DOCUMENTS = 2000
MAX_LISTED = 1000


def chunks(records: Iterable[tuple[bytes, int]]) -> Iterator[bytes]:
    """Payloads from records and their documents' sizes: the first record's place, then a record a line."""
    chunk, size = [b"0"], 0
    for place, (record, weight) in enumerate(records):
        if size and (size + weight > CHUNK_BYTES or len(chunk) > CHUNK_DOCUMENTS):
            yield b"\n".join(chunk)
            chunk, size = [b"%d" % place], 0
        chunk.append(record)
        size += weight
    yield b"\n".join(chunk)


def _records(task: Task) -> dict[int, bytes]:
    first, *records = task.payload.split(b"\n")
    return dict(enumerate(records, int(first)))


def ingest(task: Task) -> None:
    given = {place: Document.model_validate_json(record) for place, record in _records(task).items()}
    with task.context.database.write() as connection:
        corpus = corpora.find(connection, task.job.params["corpus"], for_update=True)
        unchanged = documents.confirm(connection, corpus.key, task.job.number, list(given.values()))
    fresh = {
        place: (document, task.job.created_at)
        for place, document in given.items()
        if document.id not in unchanged
    }
    _stage(task, corpus, corpus.options, fresh, len(given))


def reprocess(task: Task) -> None:
    with task.context.database.read() as connection:
        corpus = corpora.find(connection, task.job.params["corpus"])
        rows = {
            place: documents.find(connection, corpus, json.loads(id_))
            for place, id_ in _records(task).items()
        }
    stored = {place: (Document.model_validate_json(row.content), row.added_at) for place, row in rows.items()}
    _stage(task, corpus, task.job.params["options"], stored, len(stored))


def _stage(
    task: Task,
    corpus: Any,
    options: Mapping[str, Any],
    placed: Mapping[int, tuple[Document, datetime.datetime]],
    done: int,
) -> None:
    document_rows, block_rows = [], []
    if placed:  # else no model is loaded
        chosen = ExtractionOptions(**options)
        slim_down(chosen, task.context.settings)
        extractor = Extractor(chosen, task.context.settings)
        extractions = extractor.pipe((document for document, _ in placed.values()), include_rejected=True)
        for (place, (_, added_at)), extraction in zip(placed.items(), extractions, strict=True):
            row, blocks = documents.as_rows(extraction, corpus.key, task.job.number, place, added_at)
            document_rows.append(row)
            block_rows += blocks
    with task.commit(route("/v1/corpora/{}", corpus.name), done) as connection:
        insert_rows(connection, tables.documents, document_rows)
        insert_rows(connection, tables.blocks, block_rows)


def finish(connection: sa.Connection, job: JobRow, status: Status) -> dict[str, Any]:
    """Publish as one revision whatever an ingestion finished, or a whole reprocessing."""
    corpus = corpora.find(connection, job.params["corpus"], for_update=True)
    added = replaced = unchanged = 0
    if job.kind == "ingest" or status == "succeeded":
        if job.kind == "ingest":
            documents.drop_superseded(connection, corpus.key, job.number)
        else:
            corpora.set_options(connection, corpus.key, ExtractionOptions(**job.params["options"]))
        added, replaced = documents.publish(connection, corpus.key, job.number)
        unchanged = job.done - added - replaced
        if added or replaced:
            corpora.revise(connection, corpus.name)
    others = sa.select(_JOBS.c.number).where(_JOBS.c.status.in_(ACTIVE), _JOBS.c.number != job.number)
    documents.discard_staged(connection, corpus.key, but=others)

    table = tables.documents
    query = sa.select(table.c.id, table.c.skipped).where(
        documents.staged_by(job.number), table.c.skipped.is_not(None)
    )
    skipped = [
        {"source": id_, "reason": why} for id_, reasons in connection.execute(query) for why in reasons
    ]
    counts = {"added": added, "replaced": replaced, "unchanged": unchanged, "skipped_sentences": len(skipped)}
    return {"documents": counts | {"failed": job.report.get("failed", 0)}, "skipped": skipped[:MAX_LISTED]}


_JOBS = job_tables("extractor")[0]

SERVICE = Service(
    "extractor",
    Path(__file__).parent / "migrations",
    {"ingest": JobKind(ingest, finish), "reprocess": JobKind(reprocess, finish)},
)
