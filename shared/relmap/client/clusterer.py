"""The clusterer's routes."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal

from relmap.client.peer import NDJSON, Peer, route
from relmap.schemas.base import Page
from relmap.schemas.clusterings import Cluster, Clustering, ClusteringOptions, ClusteringRequest
from relmap.schemas.jobs import Job
from relmap.schemas.maps import (
    Change,
    Edit,
    Fact,
    FactQuery,
    Facts,
    Map,
    MapEntity,
    Network,
    News,
    RelationType,
    Sentences,
    TypeDetail,
    TypePair,
    Types,
)
from relmap.schemas.relations import Relation

if TYPE_CHECKING:
    from relmap.formats.graphs import GraphArrays


class ClustererClient(Peer):
    """Relations in, relation types and facts out.

    Clusters, assignments, graphs and relations are as the method made them. Types, facts, entities, networks,
    news and exports have the corpus's edits applied.
    """

    name = "clusterer"

    def cluster(
        self,
        source: str | Iterable[Relation],
        options: ClusteringOptions | None = None,
        as_map: bool | None = None,
        idempotency_key: str | None = None,
    ) -> Job:
        """Cluster a stored corpus, or relations. The job's `result_id` is the clustering's id."""
        given: dict[str, Any] = {"corpus": source} if isinstance(source, str) else {"relations": list(source)}
        body = ClusteringRequest(**given, **dict(options or ClusteringOptions()), as_map=as_map)
        return self.submit("/v1/clusterings", body, idempotency_key)

    def clusterings(self, corpus: str | None = None) -> Iterator[Clustering]:
        """Newest first."""
        return self.paged(Clustering, "/v1/clusterings", corpus=corpus)

    def clustering(self, clustering: str) -> Clustering:
        return self.call(Clustering, "GET", _path(clustering))

    def delete_clustering(self, clustering: str) -> None:
        self.request("DELETE", _path(clustering))

    def clusters(self, clustering: str, examples: bool = True) -> Iterator[Cluster]:
        """Largest first."""
        return self.paged(Cluster, _path(clustering, "/clusters"), examples=examples)

    def assignments(self, clustering: str) -> dict[str, str]:
        """The cluster id of every relation id."""
        return dict(self.request("GET", _path(clustering, "/assignments")).json())

    def graph(self, clustering: str) -> "GraphArrays":
        """The method's own similarity graph."""
        from relmap.formats.graphs import read_npz

        return read_npz(self.request("GET", _path(clustering, "/graph"), None, {"format": "npz"}).content)

    def relations(self, clustering: str) -> Iterator[Relation]:
        """All that were clustered."""
        with self.open("GET", _path(clustering, "/relations"), headers={"Accept": NDJSON}) as response:
            yield from self.records(Relation, response)

    def relations_by_id(self, clustering: str, ids: Iterable[str]) -> list[Relation]:
        """Those of the ids that the clustering holds."""
        return self._look_up(_path(clustering, "/relations/lookup"), ids)

    def type_pairs(self, clustering: str, largest: int = 10) -> list[TypePair]:
        """Each type pair's totals and its `largest` relation types."""
        return list(self.paged(TypePair, _path(clustering, "/type-pairs"), largest=largest))

    def types(
        self,
        clustering: str,
        type_pair: str | None = None,
        q: str | None = None,
        new: bool = False,
        limit: int = 50,
        cursor: str | None = None,
    ) -> Types:
        """A page of the relation types, of those whose name or wordings hold `q` if it is given."""
        path = _path(clustering, "/types")
        return self.call(Types, "GET", path, type_pair=type_pair, q=q, new=new, limit=limit, cursor=cursor)

    def all_types(self, clustering: str, **filters: str | bool) -> Iterator[RelationType]:
        """Every page of `types`."""
        return self.paged(RelationType, _path(clustering, "/types"), **filters)

    def relation_type(self, clustering: str, type_id: str) -> TypeDetail:
        return self.call(TypeDetail, "GET", _path(clustering, route("/types/{}", type_id)))

    def sentences(
        self,
        clustering: str,
        type: str | None = None,
        fact: str | None = None,
        wording: str | None = None,
        limit: int = 20,
        cursor: str | None = None,
    ) -> Sentences:
        """A page of the mentions of a type, a fact or a wording."""
        params = {"type": type, "fact": fact, "wording": wording, "limit": limit, "cursor": cursor}
        return self.call(Sentences, "GET", _path(clustering, "/sentences"), **params)

    def all_sentences(self, clustering: str, **filters: str) -> Iterator[Relation]:
        """Every page of `sentences`."""
        return self.paged(Relation, _path(clustering, "/sentences"), **filters)

    def facts(
        self,
        clustering: str,
        query: FactQuery | None = None,
        sentences: int = 3,
        limit: int = 20,
        cursor: str | None = None,
    ) -> Facts:
        """A page of answers, each with up to so many `sentences`."""
        path = _path(clustering, "/facts")
        return self.call(
            Facts, "GET", path, **_params(query), sentences=sentences, limit=limit, cursor=cursor
        )

    def all_facts(
        self, clustering: str, query: FactQuery | None = None, sentences: int = 3
    ) -> Iterator[Fact]:
        """Every page of `facts`."""
        return self.paged(Fact, _path(clustering, "/facts"), **_params(query), sentences=sentences)

    def entities(
        self, clustering: str, q: str | None = None, limit: int = 20, cursor: str | None = None
    ) -> Page[MapEntity]:
        """A page of the entities, most mentioned first, of those with a word that starts with `q`."""
        return self.page(MapEntity, _path(clustering, "/entities"), q=q, limit=limit, cursor=cursor)

    def all_entities(self, clustering: str, q: str | None = None) -> Iterator[MapEntity]:
        """Every page of `entities`."""
        return self.paged(MapEntity, _path(clustering, "/entities"), q=q)

    def entity(self, clustering: str, name: str, type: str | None = None) -> MapEntity:
        """The most mentioned entity with that spelling."""
        return self.call(MapEntity, "GET", _path(clustering, "/entity"), name=name, type=type)

    def network(
        self, clustering: str, query: FactQuery | None = None, nodes: int = 30, sentences: int = 0
    ) -> Network:
        """The main entities among a query's answers, and the best facts between them."""
        path = _path(clustering, "/network")
        return self.call(Network, "GET", path, **_params(query), nodes=nodes, sentences=sentences)

    def news(self, clustering: str, limit: int = 20) -> News:
        """The main facts and types that the previous map lacked."""
        return self.call(News, "GET", _path(clustering, "/news"), limit=limit)

    def export(
        self, clustering: str, format: Literal["csv", "graphml"], query: FactQuery | None = None
    ) -> Iterator[bytes]:
        """The facts as a file, in pieces."""
        with self.open(
            "GET", _path(clustering, "/export"), None, _params(query) | {"format": format}
        ) as file:
            yield from file.iter_bytes()

    def map(self, corpus: str) -> Map:
        """A corpus's latest map, and whether it is behind."""
        return self.call(Map, "GET", route("/v1/maps/{}", corpus))

    def delete_map(self, corpus: str) -> None:
        """Delete every clustering and edit of a corpus."""
        self.request("DELETE", route("/v1/maps/{}", corpus))

    def edits(self, corpus: str) -> list[Edit]:
        """Newest first."""
        return list(self.paged(Edit, route("/v1/maps/{}/edits", corpus)))

    def edit(self, corpus: str, change: Change) -> Edit:
        """Change the latest map and every later one."""
        return self.call(Edit, "POST", route("/v1/maps/{}/edits", corpus), change)

    def read_edit(self, corpus: str, edit_id: str) -> Edit:
        return self.call(Edit, "GET", route("/v1/maps/{}/edits/{}", corpus, edit_id))

    def undo(self, corpus: str, edit_id: str) -> None:
        self.request("DELETE", route("/v1/maps/{}/edits/{}", corpus, edit_id))


def _path(clustering: str, rest: str = "") -> str:
    return route("/v1/clusterings/{}", clustering) + rest


def _params(query: FactQuery | None) -> dict[str, Any]:
    return query.model_dump(mode="json", exclude_defaults=True) if query else {}
