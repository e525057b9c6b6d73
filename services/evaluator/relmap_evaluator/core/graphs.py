"""Similarity graphs as callers give them, checked and turned into arrays."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, count
from typing import Any

import numpy as np

from relmap.errors import InputError
from relmap.formats.graphs import GraphArrays
from relmap_evaluator.core.alignment import as_text, refuse_repeats

PlainGraph = Mapping[str, Any] | Sequence[Sequence[Any]]
"""The fields of `schemas.graphs.Graph`, or just its edges."""

_ROUNDING = 1e-6


def graph_arrays(graph: GraphArrays | PlainGraph) -> GraphArrays:
    """Take an edge given both ways once, and drop loops and zeros, as a matrix's cells hold them."""
    if isinstance(graph, GraphArrays):
        return graph
    nodes, edges = (graph.get("nodes"), graph.get("edges")) if isinstance(graph, Mapping) else (None, graph)
    if not isinstance(edges, Collection) or hasattr(edges, "shape") or not set(map(len, edges)) <= {3}:
        remedy = "For a matrix, give `[(*ends, weight) for ends, weight in numpy.ndenumerate(matrix)]`."
        raise InputError("The edges are no list of (item, item, similarity).", remedy, "graph.edges")
    ends = [edge[0] for edge in edges] + [edge[1] for edge in edges]
    if nodes is None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        ends = list(map(numbers.__getitem__, as_text(ends)))
        nodes = [[item] for item in numbers]
    else:
        if any(kind is str or not issubclass(kind, Collection) for kind in set(map(type, nodes))):
            raise InputError("A node is no list.", "Give each as the list of its members.", "graph.nodes")
        nodes = [as_text(list(node)) for node in nodes]
        refuse_repeats(chain.from_iterable(nodes), "graph.nodes")
        if not all(nodes):
            raise InputError("A node has no members.", "Give each at least one id.", "graph.nodes")
        if strays := set(ends).difference(range(len(nodes))):
            cause = f"An edge ends at {min(strays, key=str)!r:.80}, which is no position in `nodes`."
            raise InputError(cause, "Count from 0, or leave `nodes` out to join ids.", "graph.edges")
    sources, targets = np.sort(np.array(ends, np.int64).reshape(2, -1), axis=0)
    weights = np.array([edge[2] for edge in edges], float)
    if len(wrong := np.flatnonzero(~((weights >= 0) & (weights <= 1 + _ROUNDING)))):
        cause = f"Edge {wrong[0]} has the weight {weights[wrong[0]]}."
        raise InputError(cause, "Scale similarities to lie from 0 to 1.", "graph.edges")
    _, first, same = np.unique(sources << 32 | targets, return_index=True, return_inverse=True)
    if len(wrong := np.flatnonzero(abs(weights - weights[first][same]) > _ROUNDING)):
        cause = f"Edges {first[same[wrong[0]]]} and {wrong[0]} join the same nodes with different weights."
        raise InputError(cause, "The graph is undirected: give each pair one weight.", "graph.edges")
    kept = first[(sources != targets)[first] & (weights[first] > 0)]
    return GraphArrays(nodes, sources[kept], targets[kept], np.minimum(weights[kept], 1))
