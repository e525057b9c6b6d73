"""The paper's method: cosine on the bag of Cmid lemmas, then MCL, for each type pair."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relmap.errors import TooLargeError
from relmap.formats.graphs import GraphArrays
from relmap.progress import Progress, silent
from relmap.schemas.relations import Relation
from relmap_clusterer.core import apss, mcl


THRESHOLD = 0.45
EDGE_BYTES = 28


class _TypePair(NamedTuple):
    """The relations of one type pair, collapsed into a node for each bag."""

    members: list[list[int]]
    bags: apss.Index


def labels(
    relations: Sequence[Relation],
    threshold: float | None,
    inflation: float,
    max_bytes: int,
    progress: Progress = silent,
) -> list[int]:
    """The cluster of each relation. Even the numbers do not depend on the order of the relations."""
    pairs = _collapse(relations, threshold)
    found, first = [0] * len(relations), 0
    for pair in pairs:
        counts = np.fromiter(map(len, pair.members), np.int32)
        clusters = mcl.cluster(counts, *apss.search(pair.bags, progress), inflation, progress)
        for members, label in zip(pair.members, clusters.tolist(), strict=True):
            for position in members:
                found[position] = first + label
        first += len(counts)
    return found


def graph(relations: Sequence[Relation], threshold: float | None, max_bytes: int) -> GraphArrays:
    """The graph that `labels` clusters, with no edge between type pairs."""
    members: list[list[str]] = []
    edges = [(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.float32))]
    for pair in _collapse(relations, threshold):
        sources, targets, weights = apss.search(pair.bags)
        edges.append((sources + len(members), targets + len(members), weights))
        members += (sorted(relations[position].id for position in node) for node in pair.members)
    return GraphArrays(members, *map(np.concatenate, zip(*edges, strict=True)))


def _collapse(relations: Sequence[Relation], threshold: float | None) -> list[_TypePair]:
    """Type pairs and their nodes, in an order that depends on their content alone."""
    nodes: dict[tuple[str, str], dict[tuple[str, ...], list[int]]] = defaultdict(lambda: defaultdict(list))
    for position, relation in enumerate(relations):
        nodes[relation.e1.type, relation.e2.type][tuple(sorted(set(relation.mid_lemmas)))].append(position)
    pairs = []
    for _, by_bag in sorted(nodes.items()):
        # An empty bag has no cosine with anything, so each of its relations stands alone.
        wordless = sorted(by_bag.pop((), []), key=lambda position: relations[position].id)
        bags = sorted(sorted(by_bag), key=len)
        members = [[position] for position in wordless] + [by_bag[bag] for bag in bags]
        pairs.append(
            _TypePair(members, apss.build_index([()] * len(wordless) + bags, threshold or THRESHOLD))
        )
    return pairs
