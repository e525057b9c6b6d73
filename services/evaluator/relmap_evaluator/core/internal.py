"""Measures of a clustering against its own similarity graph."""

import math
from collections.abc import Collection
from hashlib import blake2b
from typing import Any

import numpy as np

from relmap.formats.graphs import GraphArrays
from relmap.progress import Progress, silent
from relmap.schemas.scores import InternalOptions, InternalScores
from relmap_evaluator.core.alignment import Ints, Partition, as_text, labelling, split_by_group
from relmap_evaluator.core.collapsed import ClusteredGraph, clustered_graph
from relmap_evaluator.core.contingency import pairs, totals
from relmap_evaluator.core.graphs import PlainGraph, graph_arrays

_TIE_SCALE = 10**6  # equal cosines can differ in their last bits, so weights tie at six decimals
_ONE_ITEM = "The density of a graph of one item is 0/0."


def evaluate_internal(
    predicted: Partition,
    graph: GraphArrays | PlainGraph,
    *,
    groups: Partition | None = None,
    sample_from: Collection[Any] | None = None,
    progress: Progress = silent,
    **options: Any,
) -> InternalScores:
    """Both expected densities and both connectivities, pooled and for each of `groups`.

    Connectivity's sample is drawn from `sample_from` if that is given, so that clusterings of different
    items can share it. `options` are the fields of `InternalOptions`.

    >>> evaluate_internal([["a", "b"], ["c"]], [("a", "b", 0.9), ("b", "c", 0.2)]).connectivity
    1.5
    """
    settings = InternalOptions(**options)
    progress("measuring", 0, None)
    items, whole = clustered_graph(labelling(predicted, "predicted"), graph_arrays(graph))
    allowed = set(items if sample_from is None else as_text(list(sample_from)))
    lots = np.array([_lot(item, settings.seed) if item in allowed else -1 for item in items])
    scores = _measure(whole, lots, settings)
    if groups is not None:
        scores.groups, parts = {}, list(split_by_group(items, groups))
        for done, (name, rows) in enumerate(parts):
            progress("measuring", done, len(parts))
            scores.groups[name] = _measure(whole.take(rows), lots[rows], settings)
    return scores


def expected_density(graph: ClusteredGraph) -> tuple[float, float]:
    """The paper's Σ (nᵢ/n) θᵢ/θ and Stein's Σ (nᵢ/n) nᵢ^(θᵢ−θ), where θ = ln(n + weight) / ln(n).

    A cluster of one has θᵢ = 1, like any graph without edges.
    """
    cells, items = graph.cells, len(graph.nodes)
    sizes = cells.reference_sizes
    inside = (sizes + totals(cells.reference, pairs(cells.counts))).astype(float)
    whole = float(items + pairs(graph.sizes).sum())
    for edges in graph.chunks(len(graph.weights)):
        sources, targets, weights = graph.sources[edges], graph.targets[edges], graph.weights[edges]
        whole += float((graph.sizes[sources] * graph.sizes[targets] * weights).sum())
        edge, cluster, together = graph.pairs_together(sources, targets)
        np.add.at(inside, cluster, together * weights[edge])
    theta = math.log(whole) / math.log(items)
    thetas = np.divide(np.log(inside), np.log(sizes), out=np.ones(len(sizes)), where=sizes > 1)
    return math.fsum(sizes * thetas) / items / theta, math.fsum(sizes * sizes ** (thetas - theta)) / items


def connectivity(graph: ClusteredGraph, neighbours: int) -> tuple[float, float]:
    """What the nearest neighbours in other clusters cost, at 1/j for the j-th (Handl et al. 2005) and at 1.

    Only an edge makes a neighbour. Tied neighbours share their ranks' costs: the mean over all their orders.
    """
    own = np.flatnonzero(graph.sizes > 1)  # a node's members are each other's neighbours
    levels = np.rint(graph.weights.astype(float) * _TIE_SCALE).astype(np.int64)
    sources = np.concatenate([own, graph.sources, graph.targets])
    targets = np.concatenate([own, graph.targets, graph.sources])
    keys = sources << 32 | _TIE_SCALE - np.concatenate([np.full(len(own), _TIE_SCALE), levels, levels])
    order = np.argsort(keys)
    sources, targets = sources[order], targets[order]
    ties, tie = np.unique(keys[order], return_inverse=True)

    tied = totals(tie, graph.sizes[targets] - (sources == targets))
    before = np.cumsum(tied) - tied
    before -= before[np.searchsorted(ties, ties >> 32 << 32)]
    near = before[tie] < neighbours
    sources, targets, tie = sources[near], targets[near], tie[near]
    apart = totals(tie, graph.sizes[sources] * graph.sizes[targets], len(ties))
    for edges in graph.chunks(len(tie)):
        edge, _, together = graph.pairs_together(sources[edges], targets[edges])
        np.subtract.at(apart, tie[edges][edge], together)

    share, before, tied = ((apart / tied)[apart > 0], before[apart > 0], tied[apart > 0])
    last = np.minimum(before + tied, neighbours)
    harmonic = np.concatenate([[0], np.cumsum(1 / np.arange(1, neighbours + 1))])
    return math.fsum(share * (harmonic[last] - harmonic[before])), math.fsum(share * (last - before))


def _measure(graph: ClusteredGraph, lots: Ints, options: InternalOptions) -> InternalScores:
    drawn = np.argsort(lots)
    sample = drawn[lots[drawn] >= 0][: options.sample]
    density, stein = expected_density(graph) if len(lots) > 1 else (None, None)
    handl, unit = connectivity(graph.take(sample), options.neighbours) if len(sample) else (0.0, 0.0)
    return InternalScores(
        items=len(lots),
        clusters=len(graph.cells.reference_sizes),
        expected_density=density,
        expected_density_stein=stein,
        connectivity=handl,
        connectivity_unit=unit,
        sampled=len(sample),
        undefined={} if density else dict.fromkeys(["expected_density", "expected_density_stein"], _ONE_ITEM),
    )


def _lot(item: str, seed: int) -> int:
    """A random number that depends on the id and the seed alone. The lowest lots are the sample."""
    return int.from_bytes(blake2b(f"{seed} {item}".encode(errors="surrogatepass"), digest_size=7).digest())
