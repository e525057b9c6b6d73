"""A clustered graph whose nodes stand for several items each, and are never expanded."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from relmap.errors import InputError
from relmap.formats.graphs import GraphArrays
from relmap_evaluator.core.alignment import Ints, Labelling, as_text, renumber, with_singletons
from relmap_evaluator.core.contingency import Contingency

Nodes = NDArray[np.integer[Any]]

_CELLS_A_CHUNK = 1 << 20


@dataclass(frozen=True)
class ClusteredGraph:
    """Each item's node and cluster, and the edges between nodes. A node may span clusters."""

    nodes: Ints
    clusters: Ints
    sources: Nodes
    targets: Nodes
    weights: NDArray[np.floating[Any]]

    @cached_property
    def cells(self) -> Contingency:
        """Nodes against clusters."""
        return Contingency.of(self.nodes, self.clusters)

    @cached_property
    def sizes(self) -> Ints:
        """The members of each node."""
        return np.bincount(self.nodes)

    @cached_property
    def spread(self) -> Ints:
        """The clusters that each node has members in."""
        return np.bincount(self.cells.predicted)

    def take(self, rows: Ints) -> "ClusteredGraph":
        """The subgraph of some items."""
        kept, nodes = np.unique(self.nodes[rows], return_inverse=True)
        new = np.full(len(self.sizes), -1, np.int32)
        new[kept] = np.arange(len(kept))
        inside = new >= 0
        edges = np.flatnonzero(inside[self.sources] & inside[self.targets])
        sources, targets = new[self.sources[edges]], new[self.targets[edges]]
        return ClusteredGraph(nodes, renumber(self.clusters[rows]), sources, targets, self.weights[edges])

    def chunks(self, edges: int) -> Iterator[slice]:
        """Runs of edges for which `pairs_together` needs little memory."""
        step = max(_CELLS_A_CHUNK // int(self.spread.max()), 64)
        return (slice(start, start + step) for start in range(0, edges, step))

    def pairs_together(self, sources: Nodes, targets: Nodes) -> tuple[Ints, Ints, Ints]:
        """For each edge and each cluster with members at both its ends: the edge, the cluster, the pairs."""
        cells, spread = self.cells, self.spread
        # Walk the clusters of the end that has fewer, and look each up at the other end.
        swap = spread[sources] > spread[targets]
        few, many = np.where(swap, targets, sources), np.where(swap, sources, targets)
        edge = np.repeat(np.arange(len(few)), spread[few])
        here = np.arange(len(edge)) + (self._ends[few] - np.cumsum(spread[few]))[edge]
        many, cluster = many[edge], cells.reference[here]
        there = self._ends[many] - 1
        mixed = spread[many] > 1
        there[mixed] = np.minimum(cells.cells_of(many[mixed], cluster[mixed]), there[mixed])
        shared = cells.reference[there] == cluster
        return edge[shared], cluster[shared], cells.counts[here[shared]] * cells.counts[there[shared]]

    @cached_property
    def _ends(self) -> Ints:
        return np.cumsum(self.spread)


def clustered_graph(partition: Labelling, graph: GraphArrays) -> tuple[list[str], ClusteredGraph]:
    """Join the two. An item that only the graph has is a cluster of one; one that it lacks has no edges."""
    members = list(chain.from_iterable(graph.nodes))
    known = set(members)
    loners = [item for item in as_text(partition.items) if item not in known]
    if members and len(loners) == len(partition.items):
        raise InputError("The clustering and the graph have no item in common.", "Use the same ids.", "graph")
    items, sizes = members + loners, [*map(len, graph.nodes), *[1] * len(loners)]
    clusters = renumber(with_singletons(partition.codes_of(items, "graph"), len(partition.names)))
    nodes = np.repeat(np.arange(len(sizes)), sizes)
    return items, ClusteredGraph(nodes, clusters, graph.sources, graph.targets, graph.weights)
