"""Markov clustering (van Dongen 2000) of a graph whose identical items are collapsed into nodes.

Collapsing is exact because a node's count w enters both steps: the flow into it is that into all its w
members, and inflation by r takes such a mass x to x^r / w^(r-1).
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relmap.progress import Progress, silent
from relmap_clusterer.core.paper.expansion import TINY, Flow, advance
from relmap_clusterer.core.paper.kernels import Floats, Ints, Offsets, in_threads, kernel
from relmap_clusterer.core.paper.lanes import LANES

MAX_ROUNDS = 1000
SETTLED = 1e-5
"""The flow has converged when no row's largest entry changes by more than this share."""
HEAVY_EDGES = 10**6
"""A graph with fewer edges is quick anyway, and is pruned less."""
TASK_PRODUCTS = 2**27
"""About a tenth of a second, so that progress is reported and a cancellation is noticed soon."""


class Pruning(NamedTuple):
    """What is dropped from the flow. A node's inflow is what it gets from all members of all nodes."""

    keep: int = 1400
    """The members that a row keeps after expansion, as `mcl` does at most."""
    floor: float = 1e-4
    """The least mass that a row keeps after inflation, divided by the row's inflow: hubs decide the most."""
    minor: float = 1e-3
    """A second step is skipped if its mass, times the inflow per member at its end, is less than this..."""
    major: float = 0.2
    """...unless it is at least this share of its row's largest."""


PRUNING = Pruning()


def cluster(
    counts: Ints,
    sources: Ints,
    targets: Ints,
    weights: Floats,
    inflation: float = 2.0,
    progress: Progress = silent,
    pruning: Pruning = PRUNING,
) -> Ints:
    """For each node, the first node of its cluster. Each edge comes once; members have similarity 1."""
    for flow in flows(counts, sources, targets, weights, inflation, progress, pruning):  # noqa: B007
        pass
    return _basins(flow, counts)


def flows(
    counts: Ints,
    sources: Ints,
    targets: Ints,
    weights: Floats,
    inflation: float,
    progress: Progress,
    pruning: Pruning,
) -> Iterator[Flow]:
    """The graph's random walk, and the flow after each round until it converges."""
    members = counts.astype(np.float32)
    keep = min(pruning.keep, int(counts.sum()) + 1)
    flow = Flow(*_random_walk(members, sources, targets, weights))
    rigour = min(1, len(weights) / HEAVY_EDGES) ** 0.5
    previous = np.zeros(len(counts), np.float32)
    for number in range(1, MAX_ROUNDS):
        yield flow
        inflow, peaks, leaders = _survey(flow, members)
        if np.allclose(peaks, previous, rtol=SETTLED, atol=0):
            return
        previous, lengths = peaks, flow.ends - flow.starts

        # A row is final once it sends everything to a node that keeps everything.
        sinks = (lengths == 1) & (leaders[0] == np.arange(len(counts)))
        final = (lengths == 1) & sinks[leaders[0]]
        done, rows = np.flatnonzero(final), np.flatnonzero(~final).astype(np.int32)
        if not len(rows):
            return
        rows = rows[np.lexsort(leaders[::-1, rows])]  # rows with the same leading columns overlap most

        bars = (rigour * pruning.minor * members / (inflow + TINY)).astype(np.float32)
        # The first round takes every step: the flow has yet to show which nodes matter.
        work = partial(
            advance,
            first_leg=flow,
            second_leg=flow if number == 1 else Flow(*_trimmed(flow, bars, pruning.major * peaks)),
            counts=members,
            inflation=float(inflation),
            keep=keep,
            floors=(rigour * pruning.floor / np.maximum(inflow, 1) + TINY).astype(np.float32),
        )
        tasks = _tasks(rows, lengths[rows])
        parts = [(np.ones(len(done), np.int32), leaders[0, done], np.ones(len(done), np.float32))]
        for part in in_threads(work, tasks):
            parts.append(part)
            progress(f"clustering, round {number}", len(parts) - 1, len(tasks))
        del work, flow
        flow = _assembled(np.concatenate((done, rows)), *map(np.concatenate, zip(*parts, strict=True)))
        del parts
    yield flow


def _tasks(rows: Ints, lengths: Offsets) -> list[Ints]:
    """Whole blocks of rows. The cuts do not depend on the number of threads, so neither does the result."""
    blocks = np.clip(TASK_PRODUCTS // (LANES * np.square(lengths).mean()), 1, 2048 // LANES)
    size = int(blocks) * LANES
    return np.split(rows, range(size, len(rows), size))


def _assembled(rows: NDArray[np.intp], lengths: Ints, columns: Ints, masses: Floats) -> Flow:
    starts, ends = np.empty((2, len(rows)), np.int64)
    ends[rows] = np.cumsum(lengths, dtype=np.int64)
    starts[rows] = ends[rows] - lengths
    return Flow(starts, ends, columns, masses)


@kernel
def _random_walk(
    counts: Floats, sources: Ints, targets: Ints, weights: Floats
) -> tuple[Offsets, Offsets, Ints, Floats]:
    """Both directions of each edge, with loops, scaled so that rows sum to 1."""
    nodes = len(counts)
    lengths, heaviest, totals = np.ones(nodes, np.int64), np.zeros(nodes, np.float32), np.zeros(nodes)
    for edge in range(len(weights)):
        for a, b in ((sources[edge], targets[edge]), (targets[edge], sources[edge])):
            lengths[a] += 1
            heaviest[a] = max(heaviest[a], weights[edge])
            totals[a] += weights[edge] * counts[b]
    starts, ends, start = np.empty(nodes, np.int64), np.empty(nodes, np.int64), 0
    columns = np.empty(nodes + 2 * len(weights), np.int32)
    masses = np.empty(len(columns), np.float32)
    for a in range(nodes):
        # As in `mcl`, a loop weighs as much as the heaviest edge. Among copies that is 1, to each of them.
        loop = counts[a] if counts[a] > 1 or lengths[a] == 1 else heaviest[a]
        totals[a] += loop
        starts[a], ends[a], columns[start], masses[start] = start, start + 1, a, loop / totals[a]
        start += lengths[a]
    for edge in range(len(weights)):
        for a, b in ((sources[edge], targets[edge]), (targets[edge], sources[edge])):
            columns[ends[a]], masses[ends[a]] = b, weights[edge] * counts[b] / totals[a]
            ends[a] += 1
    return starts, ends, columns, masses


@kernel
def _survey(flow: Flow, counts: Floats) -> tuple[Floats, Floats, Ints]:
    """Each node's inflow, each row's largest mass, and the columns of its three largest."""
    nodes = len(counts)
    inflow, peaks = np.zeros(nodes, np.float32), np.empty(nodes, np.float32)
    leaders = np.empty((3, nodes), np.int32)
    for row in range(nodes):
        first = second = third = (np.float32(0), np.int32(0))
        for entry in range(np.uint64(flow.starts[row]), np.uint64(flow.ends[row])):
            mass, column = flow.masses[entry], flow.columns[entry]
            inflow[np.uint32(column)] += mass * counts[row]
            if mass <= third[0]:
                continue
            if mass > first[0]:
                first, second, third = (mass, column), first, second
            elif mass > second[0]:
                second, third = (mass, column), second
            else:
                third = (mass, column)
        peaks[row] = first[0]
        leaders[0, row], leaders[1, row], leaders[2, row] = first[1], second[1], third[1]
    return inflow, peaks, leaders


@kernel
def _trimmed(flow: Flow, column_bars: Floats, row_bars: Floats) -> tuple[Offsets, Offsets, Ints, Floats]:
    """The entries that reach either of their bars."""
    starts, ends = np.empty_like(flow.starts), np.empty_like(flow.ends)
    columns, masses = np.empty(len(flow.masses) + 1, np.int32), np.empty(len(flow.masses) + 1, np.float32)
    kept = np.uint64(0)
    for row in range(len(starts)):
        starts[row] = kept
        for entry in range(np.uint64(flow.starts[row]), np.uint64(flow.ends[row])):
            mass, column = flow.masses[entry], flow.columns[entry]
            columns[kept], masses[kept] = column, mass
            kept += np.uint64(mass >= min(column_bars[np.uint32(column)], row_bars[row]))
        ends[row] = kept
    return starts, ends, columns[:kept], masses[:kept]


@kernel
def _basins(flow: Flow, counts: Ints) -> Ints:
    """Attractors join those that they share flow with. Other nodes join where most of their flow goes."""
    starts, ends, columns, masses = flow
    parents = np.empty(len(counts), np.int32)
    for row in range(len(parents)):
        parents[row] = row
    for row in range(len(parents)):
        best, own = starts[row], 0.0
        for entry in range(starts[row], ends[row]):
            if columns[entry] == row:
                own = masses[entry] / counts[row]
            if masses[entry] > masses[best]:
                best = entry
        # In the limit, the members that get any of a row's flow get the same. The rest is on its way to 0.
        bar = masses[best] / counts[columns[best]] / 10
        for entry in range(starts[row], ends[row]):
            if entry == best or min(own, masses[entry] / counts[columns[entry]]) >= bar:
                a, b = _root(parents, row), _root(parents, int(columns[entry]))
                parents[max(a, b)] = min(a, b)
    for row in range(len(parents)):
        parents[row] = parents[parents[row]]
    return parents


@kernel
def _root(parents: Ints, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node
