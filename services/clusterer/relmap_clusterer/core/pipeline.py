"""From relations to named relation types, by either method."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from relmap.progress import Progress, silent
from relmap.schemas.clusterings import ClusteringOptions
from relmap.schemas.relations import Relation
from relmap.settings import Settings
from relmap_clusterer.core.naming import Partition, describe

if TYPE_CHECKING:
    from relmap.formats.graphs import GraphArrays

__all__ = ["THRESHOLDS", "Partition", "cluster", "similarity_graph"]

THRESHOLDS = {"semantic": 0.3, "paper": 0.45}
"""Each method's default."""


def cluster(
    relations: Sequence[Relation],
    options: ClusteringOptions | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Partition:
    """Group relations into named types. Their order makes no difference."""
    options, settings = options or ClusteringOptions(), settings or Settings()
    relations, threshold = _admitted(relations, options), _threshold(options)
    if not relations:
        return Partition([], {})
    if options.method == "paper":
        from relmap_clusterer.core.paper import method as paper

        labels = paper.labels(relations, threshold, options.inflation, settings.max_graph_bytes, progress)
        return describe(relations, labels)

    from relmap_clusterer.core.semantic import method as semantic

    return describe(relations, *semantic.labels(relations, threshold, settings, progress))


def similarity_graph(
    relations: Sequence[Relation], options: ClusteringOptions | None = None, settings: Settings | None = None
) -> "GraphArrays":
    """The graph that the method sees, with identical relations collapsed into one node."""
    options, settings = options or ClusteringOptions(), settings or Settings()
    relations, threshold = _admitted(relations, options), _threshold(options)
    if options.method == "paper":
        from relmap_clusterer.core.paper import method as paper

        return paper.graph(relations, threshold, settings.max_graph_bytes)

    from relmap_clusterer.core.semantic import method as semantic

    return semantic.graph(relations, threshold, settings)


def _admitted(relations: Sequence[Relation], options: ClusteringOptions) -> list[Relation]:
    return [relation for relation in relations if options.include_rejected or not relation.rejected_by]


def _threshold(options: ClusteringOptions) -> float:
    return options.threshold or THRESHOLDS[options.method]
