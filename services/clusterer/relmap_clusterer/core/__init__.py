"""Clustering as plain functions on plain data."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from relmap.errors import InputError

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
    records = [Relation.model_validate(relation) for relation in relations]
    for id_, count in Counter(record.id for record in records).most_common(1):
        if count > 1:
            raise InputError(f"The id {id_!r} is repeated.", "Give each relation its own.", "relations")
    return pipeline.cluster(records, chosen)
