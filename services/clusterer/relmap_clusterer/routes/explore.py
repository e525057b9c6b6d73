"""Read a clustering as a map: types, entities and facts, with the corpus's edits applied."""

from typing import Annotated, Literal

from fastapi import Depends, Query
from fastapi.responses import StreamingResponse

from relmap.schemas.base import Page
from relmap.schemas.maps import (
    FactQuery,
    Facts,
    MapEntity,
    Network,
    News,
    Sentences,
    TypeDetail,
    TypePair,
    Types,
    Words,
)
from relmap.service.paging import Paging
from relmap.service.routing import Ctx, make_router
from relmap_clusterer.core.maps import exports, facts, lookup, network, relation_types
from relmap_clusterer.core.maps.fact_map import FactMap, Window
from relmap_clusterer.routes.clusterings import Stored
from relmap_clusterer.store import cache

router = make_router(prefix="/v1/clusterings/{clustering_id}", tags=["exploring"])

_FORMATS = {"csv": (exports.as_csv, "text/csv"), "graphml": (exports.as_graphml, "application/graphml+xml")}


def _map(clustering: Stored, context: Ctx) -> FactMap:
    return cache.fact_map(context.database, clustering)


async def _window(paging: Paging) -> Window:
    return Window(paging.position, paging.limit)


Shown = Annotated[FactMap, Depends(_map)]
Part = Annotated[Window, Depends(_window)]
Asked = Annotated[FactQuery, Depends()]
SentenceCount = Annotated[int, Query(ge=0, le=20, description="The most for each fact.")]


@router.get("/facts")
def list_facts(fact_map: Shown, query: Asked, window: Part, sentences: SentenceCount = 3) -> Facts:
    """Answers to any of `subject`, `relation` and `object`, best supported first.

    A name may be a blank (`who`), an entity type (`ORG`) or words of a name. A relation finds its whole
    family, passives included. `since` and `until` are inclusive, on the document's date or else the day it
    was added.
    """
    return facts.answer(fact_map, query, window, sentences)


@router.get(
    "/export",
    response_class=StreamingResponse,
    responses={200: {"content": {media_type: {} for _, media_type in _FORMATS.values()}}},
)
def export(fact_map: Shown, query: Asked, format: Literal["csv", "graphml"] = "csv") -> StreamingResponse:
    """Every answer to a query as a file, each with its best sentence."""
    write, media_type = _FORMATS[format]
    headers = {"Content-Disposition": f'attachment; filename="map.{format}"'}
    return StreamingResponse(
        write(facts.every_answer(fact_map, query)), headers=headers, media_type=media_type
    )


@router.get("/news")
def read_news(clustering: Stored, fact_map: Shown, limit: Annotated[int, Query(ge=1, le=1000)] = 20) -> News:
    """What the previous map lacked. `/facts?new=true` and `/types?new=true` have the further pages."""
    return News(
        previous=clustering.previous,
        facts=facts.answer(fact_map, FactQuery(new=True), Window(0, limit)),
        types=relation_types.search(fact_map, Window(0, limit), new=True),
    )


@router.get("/type-pairs")
def list_type_pairs(
    fact_map: Shown, paging: Paging, largest: Annotated[int, Query(ge=1, le=100)] = 10
) -> Page[TypePair]:
    """Each pair of entity types, with its totals and its largest relation types."""
    return paging.of(relation_types.by_type_pair(fact_map, largest))


@router.get("/types")
def list_types(
    fact_map: Shown, window: Part, type_pair: Words | None = None, q: Words | None = None, new: bool = False
) -> Types:
    """Relation types, largest first; with `q`, those whose name or wordings hold it."""
    return relation_types.search(fact_map, window, type_pair, q, new)


@router.get("/types/{type_id:path}")
def read_type(fact_map: Shown, type_id: str) -> TypeDetail:
    return relation_types.detail(fact_map, type_id)


@router.get("/sentences")
def list_sentences(
    fact_map: Shown,
    window: Part,
    type: str | None = None,
    fact: str | None = None,
    wording: str | None = None,
) -> Sentences:
    """The mentions of a type, a fact or a wording, negated and possible ones included."""
    return relation_types.sentences(fact_map, window, type, fact, wording)


@router.get("/entities")
def list_entities(fact_map: Shown, window: Part, q: Words | None = None) -> Page[MapEntity]:
    """Entities, the most mentioned first; with `q`, those with a word that starts so."""
    return lookup.search(fact_map, q, window)


@router.get("/entity")
def read_entity(fact_map: Shown, name: Words, type: Words | None = None) -> MapEntity:
    """The most mentioned entity with this spelling."""
    return lookup.describe(fact_map, lookup.find(fact_map, name, type))


@router.get("/network")
def read_network(
    fact_map: Shown,
    query: Asked,
    nodes: Annotated[int, Query(ge=2, le=200)] = 30,
    sentences: SentenceCount = 0,
) -> Network:
    """The main entities among a query's answers, and the best facts between them."""
    return network.network(fact_map, query, nodes, sentences)
