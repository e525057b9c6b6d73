"""Documents. A job stages them chunk by chunk, and readers see them all at once when it ends."""

import datetime
import hashlib
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from relmap.errors import NotFoundError
from relmap.schemas.documents import Document
from relmap_extractor.core.pipeline import Extraction
from relmap_extractor.store import blocks, corpora
from relmap_extractor.store.tables import documents, is_live

PLACE_BITS = 28


def find(connection: sa.Connection, corpus: Any, document_id: str) -> Any:
    row = connection.execute(documents.select().where(is_live(corpus.key)).filter_by(id=document_id)).first()
    if row is None:
        raise NotFoundError(f"The corpus {corpus.name!r} has no document {document_id!r}.", field="id")
    return row


def delete(connection: sa.Connection, name: str, document_id: str) -> None:
    row = find(connection, corpora.find(connection, name, for_update=True), document_id)
    connection.execute(documents.delete().filter_by(key=row.key))
    corpora.revise(connection, name)


def confirm(connection: sa.Connection, corpus: int, job: int, given: Sequence[Document]) -> set[str]:
    """The ids of those that the corpus holds unchanged. No earlier job may replace them from now on."""
    digests = {document.id: _digest(_content(document)) for document in given}
    query = sa.select(documents.c.key, documents.c.id, documents.c.digest).where(documents.c.id.in_(digests))
    same = [
        row
        for row in connection.execute(query.filter_by(corpus=corpus, live=True))
        if digests[row.id] == row.digest
    ]
    _resubmit(connection, job, documents.c.key.in_([row.key for row in same]))
    return {row.id for row in same}


def as_rows(
    extraction: Extraction, corpus: int, job: int, place: int, added_at: datetime.datetime
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """A staged document's row, and those of its blocks."""
    document, key = extraction.document, job << PLACE_BITS | place
    for relation in extraction.relations:
        relation.added_at = added_at
    content = _content(document)
    row = {"key": key, "corpus": corpus, "id": document.id, "live": False, "submitted": job}
    row |= {"digest": _digest(content), "added_at": added_at, "date": document.date, "title": document.title}
    row |= {"skipped": extraction.skipped or None, "content": content}
    return row, [{"document": key, **block} for block in blocks.split(extraction.relations)]


def staged_by(job: int, table: sa.FromClause = documents) -> sa.ColumnElement[bool]:
    return table.c.key.between(job << PLACE_BITS, ((job + 1) << PLACE_BITS) - 1)


def drop_superseded(connection: sa.Connection, corpus: int, job: int) -> None:
    """Unstage what other jobs made pointless meanwhile: the same content, or a later submission of the id."""
    other = documents.alias()
    twin = sa.exists().where(other.c.corpus == corpus, other.c.id == documents.c.id)
    same = twin.where(
        other.c.live == sa.false(), other.c.submitted == job, other.c.digest == documents.c.digest
    )
    _resubmit(connection, job, is_live(corpus) & same)
    later = twin.where(other.c.live == sa.true(), other.c.submitted >= job)
    connection.execute(documents.delete().where(staged_by(job), later))


def publish(connection: sa.Connection, corpus: int, job: int) -> tuple[int, int]:
    """Put a job's staged documents in the place of their earlier versions. Counts the added and replaced."""
    staged = documents.alias()
    ids = sa.select(staged.c.id).where(staged_by(job, staged))
    replaced = connection.execute(documents.delete().where(is_live(corpus), documents.c.id.in_(ids))).rowcount
    published = connection.execute(documents.update().where(staged_by(job)).values(live=True)).rowcount
    return published - replaced, replaced


def discard_staged(connection: sa.Connection, corpus: int, but: sa.Select[int]) -> None:
    """Delete what is staged by any job but these."""
    stale = documents.delete().filter_by(corpus=corpus, live=False)
    connection.execute(stale.where(documents.c.submitted.not_in(but)))


def _resubmit(connection: sa.Connection, job: int, which: sa.ColumnElement[bool]) -> None:
    connection.execute(documents.update().where(which, documents.c.submitted < job).values(submitted=job))


def _content(document: Document) -> bytes:
    return document.model_dump_json(exclude_defaults=True).encode()


def _digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=16).hexdigest()
