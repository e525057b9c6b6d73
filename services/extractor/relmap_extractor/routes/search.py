"""Searching and exporting a corpus's relations."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Annotated, Literal

import sqlalchemy as sa
from fastapi import Depends, Query, Request

from relmap.client.extractor import REVISION_HEADER, UID_HEADER
from relmap.client.peer import NDJSON
from relmap.schemas.base import Page
from relmap.schemas.corpora import EntityPair, Expression, IdQuery, PairQuery, RelationQuery, Relations
from relmap.schemas.relations import Relation
from relmap.service.bodies import SmallRoute
from relmap.service.context import Context
from relmap.service.paging import PageRequest, Paging
from relmap.service.routing import Ctx, NdjsonResponse, make_router, wants_ndjson
from relmap_extractor.store import corpora, terms
from relmap_extractor.store.search import Index, common, index_of

router = make_router(SmallRoute, prefix="/v1/corpora/{name}", tags=["search"])


async def _search(query: Annotated[RelationQuery, Query()]) -> RelationQuery:
    return query


Search = Annotated[RelationQuery, Depends(_search)]


@contextmanager
def _searching(context: Context, name: str) -> Iterator[tuple[sa.Connection, Index]]:
    with context.database.read() as connection:
        yield connection, index_of(connection, corpora.find(connection, name))


@router.get("/relations", response_model=Page[Relation], responses={200: {"content": {NDJSON: {}}}})
def search_relations(
    context: Ctx, request: Request, name: str, query: Search, paging: Paging
) -> Page[Relation] | NdjsonResponse:
    """The relations that match. With `Accept: application/x-ndjson`, all of them in one stream."""
    with ExitStack() as stack:
        connection, index = stack.enter_context(_searching(context, name))
        rows = index.having_all(terms.of_query(query))
        if not wants_ndjson(request):
            return paging.page(index.relations(connection, rows[paging.window]))
        corpus = corpora.find(connection, name)
        headers = {REVISION_HEADER: str(corpus.revision), UID_HEADER: corpus.uid}
        return NdjsonResponse(index.records(connection, rows), len(rows), headers, stack.pop_all())


@router.get("/expressions")
def search_expressions(context: Ctx, name: str, query: Search, paging: Paging) -> Page[Expression]:
    """The matches grouped by wording, most frequent first."""
    return paging.page(
        [
            Expression(wording=first.wording, t1=first.e1.type, t2=first.e2.type, count=count, example=first)
            for first, count in _groups(context, name, query, paging, "wording")
        ]
    )


@router.get("/pairs")
def search_pairs(context: Ctx, name: str, query: Search, paging: Paging) -> Page[EntityPair]:
    """The matches grouped by their two names, most frequent first."""
    return paging.page(
        [
            EntityPair(e1=r.e1.name, e2=r.e2.name, t1=r.e1.type, t2=r.e2.type, count=count, example=r)
            for r, count in _groups(context, name, query, paging, "pair")
        ]
    )


def _groups(
    context: Context, name: str, query: RelationQuery, paging: PageRequest, by: Literal["wording", "pair"]
) -> Iterator[tuple[Relation, int]]:
    with _searching(context, name) as (connection, index):
        firsts, sizes = index.group(index.having_all(terms.of_query(query)), by)
        return zip(
            index.relations(connection, firsts[paging.window]), sizes[paging.window].tolist(), strict=True
        )


@router.post("/relations/between")
def relations_between(context: Ctx, name: str, query: PairQuery) -> Relations:
    """The relations of known pairs of names."""
    with _searching(context, name) as (connection, index):
        visible = index.having_all(terms.of_query(RelationQuery(include_rejected=query.include_rejected)))
        rows = common(index.having_any(terms.between(*pair) for pair in query.pairs), visible)
        return Relations(relations=index.relations(connection, rows[: query.limit]))


@router.post("/relations/lookup")
def relations_by_id(context: Ctx, name: str, query: IdQuery) -> Relations:
    """Those of the ids that the corpus holds, rejected candidates included."""
    ids = set(query.ids)
    with _searching(context, name) as (connection, index):
        found = index.relations(connection, index.having_any(terms.term("id", id_) for id_ in ids))
    return Relations(relations=[relation for relation in found if relation.id in ids])
