"""Hand the ids and names of relation types on from one map to the next."""

from collections import Counter
from itertools import count

from relmap.schemas.clusterings import Cluster
from relmap_clusterer.core.maps.mentions import Mentions
from relmap_clusterer.core.naming import Partition

LEAST_SHARE = 0.25
"""Of the relations that both maps hold, the share of each type's that two types need in common."""


def inherit(partition: Partition, previous: Mentions) -> Partition:
    """The same partition, in which a cluster that continues a previous type has that type's id and name."""
    heirs = _heirs(partition, previous)
    inherited = {previous.type_ids[old] for old in heirs.values()}
    taken = {*previous.type_ids, *(cluster.id for cluster in partition.clusters)}
    clusters, ids = [], {}
    for cluster in partition.clusters:
        new_id, name = cluster.id, cluster.name
        if (old := heirs.get(cluster.id)) is not None:
            new_id = previous.type_ids[old]
            name = name if _has_outgrown(cluster, previous.type_names[old]) else previous.type_names[old]
        elif new_id in inherited:
            new_id = next(free for n in count(2) if (free := f"{cluster.id}~{n}") not in taken)
            taken.add(new_id)
        ids[cluster.id] = new_id
        clusters.append(cluster.model_copy(update={"id": new_id, "name": name}))
    return Partition(
        clusters, {relation: ids[cluster] for relation, cluster in partition.assignments.items()}
    )


def _has_outgrown(cluster: Cluster, name: str) -> bool:
    """Whether the name, taken perhaps from a type's first mention, is now none of its main wordings."""
    return cluster.wordings[0].count > 2 and all(wording.text != name for wording in cluster.wordings)


def _heirs(partition: Partition, previous: Mentions) -> dict[str, int]:
    """Pair clusters with previous types, one to one, the largest overlap first."""
    overlaps = Counter(
        (partition.assignments[relation], old)
        for relation, old in zip(previous.ids, previous.cluster.tolist(), strict=True)
        if relation in partition.assignments
    )
    sizes: Counter[str | int] = Counter()
    for (new, old), shared in overlaps.items():
        sizes[new] += shared
        sizes[old] += shared
    type_pairs = {cluster.id: cluster.type_pair for cluster in partition.clusters}
    heirs: dict[str, int] = {}
    claimed = set()
    for (new, old), shared in sorted(overlaps.items(), key=lambda item: (-item[1], item[0])):
        alike = shared >= LEAST_SHARE * max(sizes[new], sizes[old])
        if alike and new not in heirs and old not in claimed and type_pairs[new] == previous.type_pairs[old]:
            heirs[new] = old
            claimed.add(old)
    return heirs
