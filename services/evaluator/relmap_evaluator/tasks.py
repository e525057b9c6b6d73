"""The evaluator's one job: measuring a stored clustering."""

from dataclasses import dataclass
from pathlib import Path

from relmap.client.clusterer import ClustererClient
from relmap.schemas.evaluations import Evaluation, EvaluationRequest
from relmap.schemas.references import Member
from relmap.schemas.scores import InternalOptions, InternalScores, Scores, ScoringOptions
from relmap.service.context import Service
from relmap.service.database import batches, now
from relmap.service.jobs import JobKind
from relmap.service.tasks import Task
from relmap_evaluator import core, store
from relmap_evaluator.references import store as references


@dataclass
class Snapshot:
    """What the measures need of a stored clustering."""

    id: str
    assignments: dict[str, str]
    type_pairs: dict[str, str]
    """Of each relation."""
    names: dict[str, str]
    """Of each cluster."""

    @classmethod
    def fetch(cls, clusterer: ClustererClient, clustering: str) -> "Snapshot":
        assignments = clusterer.assignments(clustering)
        clusters = {cluster.id: cluster for cluster in clusterer.clusters(clustering, examples=False)}
        type_pairs = {item: clusters[cluster].type_pair for item, cluster in assignments.items()}
        return cls(
            clustering, assignments, type_pairs, {id_: cluster.name for id_, cluster in clusters.items()}
        )


def evaluate(task: Task) -> None:
    """Score against the reference, the graph or both, and store the result under the job's id."""
    request, clusterer = EvaluationRequest.model_validate(task.job.params), task.context.client.clusterer
    task.progress("fetching", 0, None)
    summary = clusterer.clustering(request.clustering)
    tested = Snapshot.fetch(clusterer, request.clustering)
    baseline = Snapshot.fetch(clusterer, request.baseline) if request.baseline else None
    result = Evaluation(
        id=task.job.id,
        method=summary.method,
        corpus=summary.corpus,
        parameters=request,
        created_at=now(),
        **request.model_dump(include={"clustering", "baseline", "reference"}),
    )
    if request.reference:
        with task.context.database.read() as connection:
            result.reference_revision = references.read(connection, request.reference).revision
            members = references.members(connection, request.reference)
        _score(task, result, members, tested, baseline)
    if request.internal or not request.reference:
        shared = tested.assignments.keys() & baseline.assignments.keys() if baseline else None
        result.internal = _score_internally(task, request, tested, shared)
        if baseline:
            result.baseline_internal = _score_internally(task, request, baseline, shared)
    with task.commit(f"/v1/evaluations/{result.id}") as connection:
        store.add(connection, result)


def _score(
    task: Task, result: Evaluation, members: list[Member], tested: Snapshot, baseline: Snapshot | None
) -> None:
    reference = {member.id: member.cluster for member in members}
    copies = {member.id: member.relation for member in members if member.relation}
    groups = tested.type_pairs | {item: relation.type_pair for item, relation in copies.items()}
    options = result.parameters.model_dump(include=set(ScoringOptions.model_fields))
    options |= {"groups": groups, "progress": task.progress}
    if baseline:
        comparison = core.compare(baseline.assignments, tested.assignments, reference, **options)
        result.baseline_scores, result.scores = comparison.first, comparison.second
        result.differences = comparison.differences
    else:
        result.scores = core.evaluate(tested.assignments, reference, **options)
    result.pairwise_f1, result.bcubed_f1 = result.scores.pairwise.f1, result.scores.bcubed.f1

    for scores, snapshot in ((result.scores, tested), (result.baseline_scores, baseline)):
        if scores and snapshot:
            examples = set(_name_clusters(scores, snapshot.names))
            result.examples |= {item: copies[item] for item in sorted(examples & copies.keys())}
            for ids in batches(sorted(examples - result.examples.keys())):
                found = task.context.client.clusterer.relations_by_id(snapshot.id, ids)
                result.examples |= {relation.id: relation for relation in found}


def _name_clusters(scores: Scores, names: dict[str, str]) -> list[str]:
    """Put the predicted clusters' names into the error report, and list its examples."""
    if scores.errors is None:
        return []
    splits, merges = scores.errors.splits, scores.errors.merges
    for merge in merges:
        merge.name = names[merge.cluster]
    for split in splits:
        for piece in split.pieces:
            piece.name = piece.cluster and names[piece.cluster]
    return [item for mistake in splits + merges for piece in mistake.pieces for item in piece.examples]


def _score_internally(
    task: Task, request: EvaluationRequest, snapshot: Snapshot, shared: set[str] | None
) -> InternalScores:
    task.progress("fetching the graph", 0, None)
    return core.evaluate_internal(
        snapshot.assignments,
        task.context.client.clusterer.graph(snapshot.id),
        groups=snapshot.type_pairs,
        sample_from=shared or None,
        progress=task.progress,
        **request.model_dump(include=set(InternalOptions.model_fields)),
    )


SERVICE = Service("evaluator", Path(__file__).parent / "migrations", {"evaluate": JobKind(evaluate)})
