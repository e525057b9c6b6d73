"""The paper's method: cosine on the bag of Cmid lemmas, then MCL, for each type pair."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relmap.formats.graphs import GraphArrays
from relmap.progress import Progress, silent
from relmap.schemas.relations import Relation
from relmap_clusterer.core.limits import refuse_past
from relmap_clusterer.core.paper import apss, mcl

EDGE_BYTES = 28
"""An edge as it is found, and once more in each direction for MCL."""
FLOW_BYTES = 8


class _TypePair(NamedTuple):
    """The relations of one type pair, collapsed into a node for each bag."""

    name: str
    members: list[list[int]]
    bags: apss.Index


def labels(
    relations: Sequence[Relation],
    threshold: float,
    inflation: float,
    max_bytes: int,
    progress: Progress = silent,
) -> list[int]:
    """The cluster of each relation. Even the numbers do not depend on the order of the relations."""
    pairs = _collapse(relations, threshold)
    for pair in pairs:
        edges, linked = apss.estimate(pair.bags)
        needed = edges * EDGE_BYTES + linked * min(linked, mcl.PRUNING.keep) * FLOW_BYTES
        refuse_past(max_bytes, needed, f"The {pair.name} graph", edges)

    found, first = [0] * len(relations), 0
    for pair in pairs:
        counts = np.fromiter(map(len, pair.members), np.int32)
        clusters = mcl.cluster(counts, *apss.search(pair.bags, progress), inflation, progress)
        for members, label in zip(pair.members, (clusters + first).tolist(), strict=True):
            for position in members:
                found[position] = label
        first += len(counts)
    return found


def graph(
    relations: Sequence[Relation], threshold: float, max_bytes: int, progress: Progress = silent
) -> GraphArrays:
    """The graph that `labels` clusters, with no edge between type pairs."""
    pairs = _collapse(relations, threshold)
    edges = sum(apss.estimate(pair.bags)[0] for pair in pairs)
    refuse_past(max_bytes, edges * EDGE_BYTES, "The graph", edges)

    nodes: list[list[str]] = []
    parts = [(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.float32))]
    for pair in pairs:
        sources, targets, weights = apss.search(pair.bags, progress)
        parts.append((sources + len(nodes), targets + len(nodes), weights))
        nodes += (sorted(relations[position].id for position in node) for node in pair.members)
    return GraphArrays(nodes, *map(np.concatenate, zip(*parts, strict=True)))


def _collapse(relations: Sequence[Relation], threshold: float) -> list[_TypePair]:
    """Type pairs and their nodes, in an order that depends on their content alone."""
    nodes: dict[tuple[str, str], dict[tuple[str, ...], list[int]]] = defaultdict(lambda: defaultdict(list))
    for position, relation in enumerate(relations):
        nodes[relation.e1.type, relation.e2.type][tuple(sorted(set(relation.mid_lemmas)))].append(position)
    pairs = []
    for types, by_bag in sorted(nodes.items()):
        # An empty bag has no cosine with anything, so each of its relations stands alone.
        wordless = sorted(by_bag.pop((), []), key=lambda position: relations[position].id)
        bags = sorted(sorted(by_bag), key=len)
        members = [[position] for position in wordless] + [by_bag[bag] for bag in bags]
        index = apss.build_index([*[()] * len(wordless), *bags], threshold)
        pairs.append(_TypePair("-".join(types), members, index))
    return pairs
