"""Make clusterings, and read them as the method made them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from pydantic_core import to_json

from relmap.errors import InputError, PeerDownError
from relmap.schemas.base import Page
from relmap.schemas.clusterings import Cluster, Clustering, ClusteringRequest
from relmap.schemas.corpora import IdQuery, Relations
from relmap.schemas.jobs import Job
from relmap.schemas.relations import Relation
from relmap.service.context import refuse_if_peer_uses
from relmap.service.jobs import Submission
from relmap.service.paging import Paging
from relmap.service.routing import Ctx, NdjsonResponse, Submit, make_router, wants_ndjson
from relmap_clusterer.store import cache, clusterings, tables

router = make_router(prefix="/v1/clusterings", tags=["clusterings"])


def _stored(clustering_id: str, context: Ctx) -> Clustering:
    with context.database.read() as connection:
        return clusterings.find(connection, clustering_id)


Stored = Annotated[Clustering, Depends(_stored)]


@router.post("", status_code=202)
def start_clustering(body: ClusteringRequest, context: Ctx, submit: Submit) -> Job:
    """Cluster a stored corpus, or the posted relations."""
    payload = b"\n".join(_checked(body.relations or []))
    if body.corpus:
        with suppress(PeerDownError):  # the job waits for the extractor
            context.client.extractor.corpus(body.corpus)
    params = {"corpus": body.corpus, "as_map": body.as_map, "options": body.options.model_dump()}
    uses = [f"corpus {body.corpus}"] if body.corpus else []
    return submit(Submission("cluster", [payload], params, uses))


def _checked(records: Sequence[object]) -> Iterator[bytes]:
    """One at a time: validating the whole list in one call would hold every other thread up."""
    places: dict[str, int] = {}
    for place, record in enumerate(records):
        try:
            relation = Relation.model_validate(record)
        except ValidationError as error:
            faults = [
                fault | {"loc": ("body", "relations", place, *fault["loc"])} for fault in error.errors()
            ]
            raise RequestValidationError(faults) from error
        if (first := places.setdefault(relation.id, place)) != place:
            cause = f"The relations {first} and {place} have the id {relation.id!r}."
            raise InputError(cause, "Give each its own.", f"relations.{place}.id")
        yield to_json(relation)


@router.get("")
def list_clusterings(context: Ctx, paging: Paging, corpus: str | None = None) -> Page[Clustering]:
    """Newest first."""
    query = clusterings.summaries(corpus=corpus) if corpus else clusterings.summaries()
    with context.database.read() as connection:
        return paging.by_key(
            connection,
            query,
            tables.clusterings.c.number,
            lambda row: Clustering.model_validate_json(row.summary),
            descending=True,
        )


@router.get("/{clustering_id}")
def read_clustering(clustering: Stored) -> Clustering:
    return clustering


@router.delete("/{clustering_id}", status_code=204)
def delete_clustering(clustering: Stored, context: Ctx) -> None:
    """If it is a corpus's latest map, the one before takes its place. The corpus's edits stay."""
    refuse_if_peer_uses(context.client.evaluator, f"clustering {clustering.id}")
    with context.database.write() as connection:
        context.jobs.refuse_if_used(connection, f"clustering {clustering.id}")
        connection.execute(tables.clusterings.delete().filter_by(id=clustering.id))


@router.get("/{clustering_id}/clusters")
def list_clusters(clustering: Stored, context: Ctx, paging: Paging, examples: bool = True) -> Page[Cluster]:
    """The named clusters, largest first, with no edits. `/types` has those."""
    rows = paging.of(range(clustering.clusters))
    records = clusterings.records(context.database, clustering.id, "clusters", rows.items)
    items = list(map(Cluster.model_validate_json, records))
    if not examples:
        items = [cluster.model_copy(update={"examples": []}) for cluster in items]
    return Page(items=items, next_cursor=rows.next_cursor)


@router.get("/{clustering_id}/assignments", response_model=dict[str, str])
def read_assignments(clustering: Stored, context: Ctx) -> Response:
    """The cluster id of every relation id, as the evaluator takes it."""
    mentions = cache.mentions(context.database, clustering.id)
    labels = map(mentions.type_ids.__getitem__, mentions.cluster.tolist())
    return Response(to_json(dict(zip(mentions.ids, labels, strict=True))), media_type="application/json")


@router.get("/{clustering_id}/relations", response_model=Page[Relation])
def list_relations(
    clustering: Stored, context: Ctx, paging: Paging, request: Request
) -> Page[Relation] | Response:
    """A page or, with `Accept: application/x-ndjson`, all of them."""
    rows = range(clustering.relations)
    if wants_ndjson(request):
        return NdjsonResponse(
            clusterings.records(context.database, clustering.id, "relations", rows), len(rows)
        )
    page = paging.of(rows)
    return Page(
        items=clusterings.relations(context.database, clustering.id, page.items), next_cursor=page.next_cursor
    )


@router.post("/{clustering_id}/relations/lookup")
def look_up_relations(body: IdQuery, clustering: Stored, context: Ctx) -> Relations:
    """Those of the ids that the clustering holds."""
    rows = cache.mentions(context.database, clustering.id).rows
    held = [rows[relation_id] for relation_id in body.ids if relation_id in rows]
    return Relations(relations=clusterings.relations(context.database, clustering.id, held))
