"""A corpus's latest map, and the edits that apply to all its maps."""

from contextlib import suppress
from typing import Annotated

import sqlalchemy as sa
from fastapi import Body, Depends

from relmap.errors import NotFoundError, UnavailableError
from relmap.schemas.base import Name, Page
from relmap.schemas.maps import Change, Edit, Map
from relmap.service.context import refuse_if_peer_uses
from relmap.service.paging import Paging
from relmap.service.routing import Ctx, make_router
from relmap_clusterer.core.maps.changes import make_rule
from relmap_clusterer.store import cache, clusterings, edits, tables

router = make_router(prefix="/v1/maps/{corpus}", tags=["maps"])


def _latest(corpus: Name, context: Ctx) -> Map:
    source = None
    with suppress(NotFoundError, UnavailableError):  # a map holds its own sentences, and outlives its corpus
        source = context.client.extractor.corpus(corpus)
    with context.database.read() as connection:
        latest = clusterings.latest_map(connection, corpus, source.uid if source else None)
    if latest is None:
        raise NotFoundError(
            f"The corpus {corpus!r} has no map."
            if source
            else f"There is no map of a corpus named {corpus!r}.",
            "Make one with `relmap run`, in the workbench or by POST /v1/clusterings.",
        )
    revision, behind = (source.revision, source.revision != latest.revision) if source else (None, None)
    return Map(corpus=corpus, clustering=latest, corpus_revision=revision, behind=behind)


Latest = Annotated[Map, Depends(_latest)]


@router.get("")
def read_map(latest: Latest) -> Map:
    """The latest map, and whether the corpus has changed since."""
    return latest


@router.delete("", status_code=204)
def delete_map(corpus: Name, context: Ctx) -> None:
    """Delete every clustering and edit of a corpus."""
    with context.database.read() as connection:
        ids = connection.scalars(sa.select(tables.clusterings.c.id).filter_by(corpus=corpus)).all()
    for clustering_id in ids:
        refuse_if_peer_uses(context.client.evaluator, f"clustering {clustering_id}")
    with context.database.write() as connection:
        for resource in (f"corpus {corpus}", *(f"clustering {id_}" for id_ in ids)):
            context.jobs.refuse_if_used(connection, resource)
        for table in (tables.clusterings, tables.edits):
            connection.execute(table.delete().filter_by(corpus=corpus))


@router.post("/edits", status_code=201)
def add_edit(change: Annotated[Change, Body()], latest: Latest, context: Ctx) -> Edit:
    """Rename, merge or hide, in the latest map at once and in every later one."""
    rule, description = make_rule(cache.fact_map(context.database, latest.clustering), change)
    with context.database.write() as connection:
        return edits.add(connection, latest.clustering, rule, description)


@router.get("/edits")
def list_edits(latest: Latest, context: Ctx, paging: Paging) -> Page[Edit]:
    """Newest first."""
    query = sa.select(tables.edits.c.edit).filter_by(corpus_uid=latest.clustering.corpus_uid)
    with context.database.read() as connection:
        return paging.by_key(
            connection,
            query,
            tables.edits.c.number,
            lambda row: Edit.model_validate_json(row.edit),
            descending=True,
        )


@router.get("/edits/{edit_id}")
def read_edit(edit_id: str, latest: Latest, context: Ctx) -> Edit:
    with context.database.read() as connection:
        return edits.find(connection, latest.clustering, edit_id)


@router.delete("/edits/{edit_id}", status_code=204)
def undo_edit(edit_id: str, latest: Latest, context: Ctx) -> None:
    """Undo any edit, and leave the others."""
    with context.database.write() as connection:
        edit = edits.find(connection, latest.clustering, edit_id)
        connection.execute(tables.edits.delete().filter_by(id=edit.id))
