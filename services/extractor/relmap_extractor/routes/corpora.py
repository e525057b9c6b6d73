"""Corpora as wholes."""

import json
from collections.abc import Iterator

import sqlalchemy as sa

from relmap.schemas.base import Name, Page
from relmap.schemas.corpora import Corpus
from relmap.schemas.extraction import ExtractionOptions
from relmap.schemas.jobs import Job
from relmap.service.bodies import SmallRoute
from relmap.service.context import refuse_if_peer_uses
from relmap.service.jobs import Submission
from relmap.service.paging import Paging
from relmap.service.routing import Ctx, Submit, make_router
from relmap_extractor.core.analysis.analyzer import check_options
from relmap_extractor.store import corpora, tables
from relmap_extractor.tasks import chunks

router = make_router(SmallRoute, prefix="/v1/corpora", tags=["corpora"])


@router.get("")
def list_corpora(context: Ctx, paging: Paging) -> Page[Corpus]:
    """Corpora, newest first."""
    with context.database.read() as connection:
        table = tables.corpora
        return paging.by_key(connection, table.select(), table.c.key, corpora.describe, descending=True)


@router.get("/{name}")
def get_corpus(context: Ctx, name: str) -> Corpus:
    """A corpus's counts, and the candidates left after each step of the filter."""
    with context.database.read() as connection:
        return corpora.describe(corpora.find(connection, name))


@router.put("/{name}")
def create_corpus(context: Ctx, name: Name, options: ExtractionOptions) -> Corpus:
    """Make an empty corpus with these options. Posting documents makes one with the defaults."""
    with context.database.write() as connection:
        corpora.ensure(connection, context, name, options)
        return corpora.describe(corpora.find(connection, name))


@router.delete("/{name}", status_code=204)
def delete_corpus(context: Ctx, name: str) -> None:
    """Delete a corpus with its documents and relations. Its clusterings and references stay."""
    refuse_if_peer_uses(context.client.clusterer, corpora.resource(name))
    with context.database.write() as connection:
        context.jobs.refuse_if_used(connection, corpora.resource(name))
        connection.execute(tables.corpora.delete().filter_by(key=corpora.find(connection, name).key))


@router.post("/{name}/reprocess", status_code=202)
def reprocess_corpus(context: Ctx, submit: Submit, name: str, options: ExtractionOptions) -> Job:
    """Extract from every document again under new options. The corpus changes only if the job succeeds."""

    def prepare(connection: sa.Connection) -> None:
        context.jobs.refuse_if_used(connection, corpora.resource(name))
        submission.total = corpora.find(connection, name).documents

    def ids() -> Iterator[tuple[bytes, int]]:
        table = tables.documents
        with context.database.read() as connection:
            query = sa.select(table.c.id, sa.func.length(table.c.content)).order_by(table.c.key)
            rows = connection.execute(query.where(tables.is_live(corpora.find(connection, name).key))).all()
        yield from ((json.dumps(id_).encode(), size) for id_, size in rows)

    check_options(options, context.settings)
    params = {"corpus": name, "options": options.model_dump()}
    submission = Submission("reprocess", chunks(ids()), params, [corpora.resource(name)])
    return submit(submission, prepare)
