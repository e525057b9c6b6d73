"""Clustering as plain functions on plain data."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from relmap.schemas.relations import Relation
    from relmap_clusterer.core.naming import Partition

__all__ = ["cluster"]


def cluster(relations: Iterable["Relation | Mapping[str, object]"], **options: object) -> "Partition":
    """Group relations into named types. `options` are those of `ClusteringOptions`."""
    from relmap.schemas.clusterings import ClusteringOptions
    from relmap.schemas.relations import Relation
    from relmap_clusterer.core import pipeline

    chosen = ClusteringOptions.model_validate(options)
    return pipeline.cluster([Relation.model_validate(relation) for relation in relations], chosen)
