"""The clusterer's jobs: a snapshot of posted relations or of one revision of a corpus, and its graph."""

import gc
import io
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from relmap.client.peer import route
from relmap.formats.graphs import write_npz
from relmap.schemas.clusterings import Clustering, ClusteringOptions
from relmap.schemas.corpora import RelationQuery
from relmap.schemas.relations import Relation
from relmap.service.context import Service
from relmap.service.database import lock, now
from relmap.service.jobs import JobKind
from relmap.service.tasks import Task
from relmap_clusterer.core import pipeline
from relmap_clusterer.core.maps import lineage
from relmap_clusterer.core.maps.tabulation import tabulate
from relmap_clusterer.store import clusterings


class _OvertakenError(Exception):
    """The corpus's latest map changed while the next was being made from it."""


def cluster(task: Task) -> None:
    gc.disable()  # relations hold no cycles, and scanning them again and again costs more than reading them
    try:
        _cluster(task)
    finally:
        gc.enable()


def _cluster(task: Task) -> None:
    options, corpus = ClusteringOptions(**task.job.params["options"]), task.job.params["corpus"]
    draft = Clustering(
        id=task.job.id,
        method=options.method,
        parameters=options,
        corpus=corpus,
        revision=None,
        relations=0,
        clusters=0,
        created_at=now(),
    )
    relations = list(map(Relation.model_validate_json, task.payload.splitlines()))
    if corpus is not None:
        query = RelationQuery(include_rejected=options.include_rejected)
        with task.context.client.extractor.export(corpus, query) as export:
            draft.corpus_uid, draft.revision = export.uid, export.revision
            with task.context.database.read() as connection:
                latest = clusterings.latest_map(connection, corpus, export.uid)
            if latest and _is_answer(task, draft, latest):
                return _answer_with(task, latest)
            for relation in export.relations:
                relations.append(relation)
                task.progress("reading", len(relations), export.total)

    partition = pipeline.cluster(relations, options, task.context.settings, task.progress)
    draft.relations, draft.clusters = len(partition.assignments), len(partition.clusters)
    task.progress("storing", 0, None)
    while True:
        with suppress(_OvertakenError):
            return _store(task, draft, relations, partition)


def _store(
    task: Task, draft: Clustering, relations: Sequence[Relation], partition: pipeline.Partition
) -> None:
    with task.context.database.read() as connection:
        latest = clusterings.latest_map(connection, draft.corpus, draft.corpus_uid) if draft.corpus else None
        is_map = _wants_map(task, draft, latest) and not (latest and _revision(latest) > _revision(draft))
        previous = clusterings.mentions(connection, latest.id) if latest and is_map else None
    if latest and _is_answer(task, draft, latest):
        return _answer_with(task, latest)
    if previous:
        partition = lineage.inherit(partition, previous)
    packed = clusterings.pack(tabulate(relations, partition, previous), relations, partition.clusters)
    place = {"is_map": is_map, "previous": latest.id if latest and is_map else None, "created_at": now()}
    with task.commit(route("/v1/clusterings/{}", draft.id)) as connection:
        if is_map and draft.corpus:
            lock(connection, f"map of {draft.corpus}")
            if clusterings.latest_map(connection, draft.corpus, draft.corpus_uid) != latest:
                raise _OvertakenError
        clusterings.add(connection, draft.model_copy(update=place), packed)
    return None


def _wants_map(task: Task, draft: Clustering, latest: Clustering | None) -> bool:
    if task.job.params["as_map"] is not None:
        return bool(task.job.params["as_map"])
    usual = (ClusteringOptions(), latest and latest.parameters)
    return draft.corpus is not None and draft.parameters in usual


def _is_answer(task: Task, draft: Clustering, latest: Clustering) -> bool:
    """Whether the present map is the one asked for. Making it again would wipe out its news."""
    current = latest.parameters == draft.parameters and _revision(latest) >= _revision(draft)
    return current and _wants_map(task, draft, latest)


def _answer_with(task: Task, clustering: Clustering) -> None:
    with task.commit(route("/v1/clusterings/{}", clustering.id)):
        pass


def _revision(clustering: Clustering) -> int:
    return clustering.revision or 0


def graph(task: Task) -> None:
    database = task.context.database
    with database.read() as connection:
        clustering = clusterings.find(connection, task.payload.decode())
    relations = clusterings.relations(database, clustering.id, range(clustering.relations))
    content = io.BytesIO()
    write_npz(pipeline.similarity_graph(relations, clustering.parameters, task.context.settings), content)
    with task.commit(route("/v1/clusterings/{}/graph", clustering.id)) as connection:
        clusterings.keep_graph(connection, clustering.id, content.getbuffer())


SERVICE = Service(
    "clusterer", Path(__file__).parent / "migrations", {"cluster": JobKind(cluster), "graph": JobKind(graph)}
)
