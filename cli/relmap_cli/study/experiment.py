"""Clustering before and after filtering, and measuring both."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from relmap.errors import InputError
from relmap.progress import Progress, silent
from relmap.schemas.base import Schema
from relmap.schemas.clusterings import Cluster, ClusteringOptions, Method
from relmap.schemas.corpora import FunnelRow
from relmap.schemas.relations import Relation
from relmap.schemas.scores import Comparison, InternalScores
from relmap_clusterer.core import pipeline
from relmap_evaluator import core
from relmap_extractor.core.funnel import funnel

METHODS: Sequence[Method] = ("paper", "semantic")


class SplitExample(Schema):
    """A row of Table 5: the reference cluster of a type pair that lost the most pairs."""

    type_pair: str
    relation: str
    parts: int
    clusters: list[list[str]]
    """The most frequent wordings of the clusters that hold most of it."""


class MethodResults(Schema):
    """One method, before and after filtering. The groups of all scores are the type pairs."""

    internal_before: InternalScores
    internal_after: InternalScores
    """Table 2."""
    external: Comparison | None = None
    """Tables 3 and 4. `first` is before filtering, and `second` after."""
    splits: list[SplitExample] = []


class ReferenceUse(Schema):
    """How much of the reference is scored."""

    labelled: int
    candidates: int
    """Those that the corpus holds."""
    kept: int
    """Those that the filter keeps, on which both runs are scored."""


class Study(Schema):
    """The paper's Tables 1 to 5."""

    funnel: list[FunnelRow]
    reference: ReferenceUse | None = None
    methods: dict[Method, MethodResults] = {}


def run_study(
    candidates: Sequence[Relation],
    reference: Mapping[str, str] | None = None,
    methods: Sequence[Method] = METHODS,
    progress: Progress = silent,
) -> Study:
    """Study a corpus's candidates, the rejected ones included."""
    kept = {relation.id for relation in candidates if not relation.rejected_by}
    if not kept:
        raise InputError(f"The filter keeps none of the {len(candidates):,} candidates.", "Add documents.")
    tally = Counter((relation.type_pair, relation.rejected_by or "") for relation in candidates)
    study = Study(funnel=funnel((*key, count) for key, count in sorted(tally.items())))
    type_pairs = {relation.id: relation.type_pair for relation in candidates}
    scored = {item: label for item, label in (reference or {}).items() if item in kept}
    if reference is not None:
        held = len(reference.keys() & type_pairs.keys())
        study.reference = ReferenceUse(labelled=len(reference), candidates=held, kept=len(scored))
        if not scored:
            cause = f"The corpus holds {held:,} of the reference's items, and the filter keeps none of them."
            raise InputError(cause, "Use a reference that labels this corpus's relations.")

    for method in methods:
        (before, internal_before), (after, internal_after) = (
            _run(
                candidates,
                ClusteringOptions(method=method, include_rejected=unfiltered),
                type_pairs,
                kept,
                progress,
            )
            for unfiltered in (True, False)
        )
        results = study.methods[method] = MethodResults(
            internal_before=internal_before, internal_after=internal_after
        )
        if scored:
            results.external = core.compare(
                before.assignments, after.assignments, scored, groups=type_pairs, progress=progress
            )
            results.splits = list(_splits(after, scored, type_pairs))
    return study


def _run(
    candidates: Sequence[Relation],
    options: ClusteringOptions,
    type_pairs: Mapping[str, str],
    kept: set[str],
    progress: Progress,
) -> tuple[pipeline.Partition, InternalScores]:
    def report(stage: str, done: int, total: int | None) -> None:
        progress(
            f"{options.method}, {'before' if options.include_rejected else 'after'} filtering: {stage}",
            done,
            total,
        )

    partition = pipeline.cluster(candidates, options, progress=report)
    report("building the graph", 0, None)
    graph = pipeline.similarity_graph(candidates, options)
    return partition, core.evaluate_internal(
        partition.assignments, graph, groups=type_pairs, sample_from=kept, progress=report
    )


def _splits(
    partition: pipeline.Partition, reference: Mapping[str, str], type_pairs: Mapping[str, str]
) -> Iterator[SplitExample]:
    wordings = {cluster.id: _wordings(cluster) for cluster in partition.clusters}
    for type_pair in sorted({type_pairs[item] for item in reference}):
        labels = {item: label for item, label in reference.items() if type_pairs[item] == type_pair}
        report = core.evaluate(partition.assignments, labels, errors=1).errors
        for split in report.splits if report else []:
            clusters = [wordings[piece.cluster] for piece in split.pieces if piece.cluster]
            yield SplitExample(
                type_pair=type_pair, relation=split.cluster, parts=split.parts, clusters=clusters
            )


def _wordings(cluster: Cluster) -> list[str]:
    """The commonest, and the next if it recurs."""
    return [each.text for rank, each in enumerate(cluster.wordings[:2]) if not rank or each.count > 1]
