"""Give each cluster a name, an id, a family, its frequent wordings and examples."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from relmap.schemas.clusterings import Cluster, Wording
from relmap.schemas.relations import Relation

WORDINGS = 10
EXAMPLES = 5


class Partition(NamedTuple):
    """Clusters, largest first, and the cluster id of each relation id."""

    clusters: list[Cluster]
    assignments: dict[str, str]


def describe(
    relations: Sequence[Relation], labels: Sequence[Hashable], families: Sequence[str] | None = None
) -> Partition:
    """Make a cluster of the relations that share a label."""
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for index, label in enumerate(labels):
        groups[label].append(index)
    clusters, assignments = [], {}
    taken: Counter[str] = Counter()
    for group in sorted(groups.values(), key=lambda g: (-len(g), min(relations[i].id for i in g))):
        members = [relations[index] for index in group]
        wordings = _ranked(_phrase(member) for member in members)
        name, type_pair = wordings[0][0], members[0].type_pair
        stem = f"{type_pair}:{_slug(name)}"
        taken[stem] += 1
        cluster_id = stem if taken[stem] == 1 else f"{stem}~{taken[stem]}"
        keys = _ranked(member.predicate.key for member in members if member.predicate)
        clusters.append(
            Cluster(
                id=cluster_id,
                name=name,
                type_pair=type_pair,
                family=families[group[0]] if families else keys[0][0] if keys else name,
                size=len(members),
                wordings=[Wording(text=text, count=count) for text, count in wordings[:WORDINGS]],
                examples=heapq.nsmallest(EXAMPLES, members, key=lambda member: member.id),
            )
        )
        assignments.update((member.id, cluster_id) for member in members)
    return Partition(clusters, assignments)


def _phrase(relation: Relation) -> str:
    return (relation.predicate.phrase if relation.predicate else relation.mid).lower() or "(adjacent)"


def _ranked(texts: Iterable[str]) -> list[tuple[str, int]]:
    return sorted(Counter(texts).items(), key=lambda item: (-item[1], item[0]))


def _slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", name))[:40] or "none"
