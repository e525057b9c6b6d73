"""Markov clustering (van Dongen 2000) on a graph whose identical nodes are collapsed."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from relmap.progress import Progress, silent
from relmap_clusterer.core.kernels import Floats, Ints, Offsets, in_threads, kernel
from relmap_clusterer.core.lanes import LANES, larger, load, reaches, reaching, spread, store

ROWS_PER_TASK = 1024
KEEP = 1400
TRACE = None


class Flow(NamedTuple):
    starts: Offsets
    ends: Offsets
    columns: Ints
    masses: Floats


def cluster(
    counts,
    sources,
    targets,
    weights,
    inflation=2.0,
    progress: Progress = silent,
    schedule=((1400, 600, 0.01), (1400, 300, 0.01)),
):
    import time

    n = len(counts)
    counts = counts.astype(np.float32)
    flow = Flow(*_first_flow(counts, sources, targets, weights))
    order = np.arange(n, dtype=np.int32)
    size = n * min(n, max(s[1] for s in schedule))
    buffers = [
        Flow(
            np.empty(n, np.int64), np.empty(n, np.int64), np.empty(size, np.int32), np.empty(size, np.float32)
        )
        for _ in range(2)
    ]
    for step in range(200):
        t = time.process_time()
        members, keep, loss = schedule[min(step, len(schedule) - 1)]
        keep = min(keep, n)
        out = buffers[step % 2]
        keys = _keys(flow)
        order = np.lexsort(keys.T[::-1]).astype(np.int32)
        res = list(
            in_threads(
                lambda a: _step(
                    flow,
                    counts,
                    order[a : a + ROWS_PER_TASK],
                    out,
                    a * keep,
                    float(inflation),
                    members,
                    keep,
                    loss,
                ),
                range(0, n, ROWS_PER_TASK),
            )
        )
        flow = out
        chaos = max((r[0] for r in res), default=0)
        if TRACE and step < TRACE:
            print(
                step,
                f"{time.process_time() - t:.2f}s nnz {(flow.ends - flow.starts).sum() / 1e6:.2f}M ops {sum(r[1] for r in res) / 1e6:.0f}M slots {sum(r[2] for r in res) / 1e6:.1f}M chaos {chaos:.3g}",
            )
        progress("Clustering", step + 1, None)
        if chaos < 1e-4:
            break
    return _basins(flow)


@kernel
def _keys(flow):
    n = len(flow.starts)
    keys = np.zeros((n, 3), np.int32)
    for row in range(n):
        a = b = c = np.float32(0)
        i = j = k = 0
        for e in range(flow.starts[row], flow.ends[row]):
            m = flow.masses[e]
            if m > c:
                col = flow.columns[e]
                if m > a:
                    a, b, c, i, j, k = m, a, b, col, i, j
                elif m > b:
                    b, c, j, k = m, b, col, j
                else:
                    c, k = m, col
        keys[row, 0], keys[row, 1], keys[row, 2] = i, j, k
    return keys


@kernel
def _first_flow(counts, sources, targets, weights):
    n = len(counts)
    degrees = np.ones(n, np.int64)
    loops = np.zeros(n, np.float32)
    totals = np.zeros(n)
    for edge in range(len(weights)):
        for a, b in ((sources[edge], targets[edge]), (targets[edge], sources[edge])):
            degrees[a] += 1
            loops[a] = max(loops[a], weights[edge])
            totals[a] += weights[edge] * counts[b]
    starts, ends = np.empty(n, np.int64), np.empty(n, np.int64)
    size = n + 2 * len(weights)
    columns, masses = np.empty(size, np.int32), np.empty(size, np.float32)
    start = 0
    for a in range(n):
        loop = counts[a] if counts[a] > 1 or degrees[a] == 1 else loops[a]
        totals[a] += loop
        starts[a], ends[a], columns[start], masses[start] = start, start + 1, a, loop / totals[a]
        start += degrees[a]
    for edge in range(len(weights)):
        for a, b in ((sources[edge], targets[edge]), (targets[edge], sources[edge])):
            columns[ends[a]], masses[ends[a]] = b, weights[edge] * counts[b] / totals[a]
            ends[a] += 1
    return starts, ends, columns, masses


@kernel
def _table(n):
    raw = np.empty((n + 1) * LANES, np.float32)
    skip = np.int64(64 - raw.ctypes.data % 64) % 64 // 4
    return raw[skip : skip + n * LANES]


@kernel
def _step(flow, counts, rows, out, cursor, inflation, members, keep, loss):
    starts, ends, columns, masses = flow
    n = len(counts)
    slots = np.zeros(n, np.uint32)
    middle, left = np.empty(n + 1, np.int32), _table(n + 1)
    reached, sums = np.empty(n + 1, np.int32), _table(n + 1)
    scratch = _table(2)
    kept_columns, kept_masses, sizes = (
        np.empty((LANES, keep), np.int32),
        np.empty((LANES, keep), np.float32),
        np.zeros(LANES, np.int64),
    )
    zero, one = spread(0), spread(1)
    chaos, ops, nslots = 0.0, 0, 0
    for first in range(0, len(rows), LANES):
        block = rows[first : first + LANES]
        width = 1
        for lane in range(len(block)):
            for e in range(np.uint64(starts[block[lane]]), np.uint64(ends[block[lane]])):
                k = np.uint32(columns[e])
                if slots[k] == 0:
                    slots[k], middle[width] = width, k
                    store(left, width, zero)
                    width += 1
                left[slots[k] * LANES + lane] = masses[e]
        for s in range(1, width):
            slots[middle[s]] = 0
        count = 1
        for s in range(1, width):
            k = middle[s]
            shares = load(left, s)
            ops += ends[k] - starts[k]
            for e in range(np.uint64(starts[k]), np.uint64(ends[k])):
                j = np.uint32(columns[e])
                slot = slots[j]
                if slot == 0:
                    slots[j], reached[count] = count, j
                    store(sums, count, shares * spread(masses[e]))
                    count += 1
                else:
                    store(sums, slot, load(sums, slot) + shares * spread(masses[e]))
        nslots += count
        top = spread(1e-30)
        for s in range(1, count):
            slots[reached[s]] = 0
            d = load(sums, s) * spread(1 / counts[reached[s]])
            store(sums, s, d)
            top = larger(top, d)
        # mcl's selection
        bar = spread(1e-3) * top
        factor = 1e3
        for _ in range(9):
            factor = np.sqrt(factor)
            trial = bar * spread(factor)
            total = zero
            for s in range(1, count):
                total = total + reaches(load(sums, s), trial) * spread(counts[reached[s]])
            bar = larger(bar, trial * reaches(total, spread(members)))
        live = 0
        whole = zero
        peak = spread(1e-30)
        scale = one / top
        for s in range(1, count):
            d = load(sums, s)
            if reaching(d, bar):
                d = d * reaches(d, bar) * scale
                if inflation == 2:
                    d = d * d
                else:
                    store(scratch, 0, d)
                    for lane in range(LANES):
                        scratch[lane] **= np.float32(inflation)
                    d = load(scratch, 0)
                d = d * spread(counts[reached[s]])
                store(sums, live, d)
                reached[live] = reached[s]
                live += 1
                whole = whole + d
                peak = larger(peak, d)
        bar = spread(1e-6) * peak
        factor = 1e6
        for _ in range(10):
            factor = np.sqrt(factor)
            trial = bar * spread(factor)
            total = mass = zero
            for s in range(live):
                d = load(sums, s)
                hit = reaches(d, trial)
                total = total + hit
                mass = mass + hit * d
            bar = larger(
                bar,
                trial * larger(reaches(total, spread(keep * 0.97)), reaches(mass, whole * spread(1 - loss))),
            )
        for s in range(live):
            bits = reaching(load(sums, s), bar)
            while bits:
                lane = trailing_zeros(bits)
                bits &= bits - 1
                if sizes[lane] < keep:
                    kept_columns[lane, sizes[lane]], kept_masses[lane, sizes[lane]] = (
                        reached[s],
                        sums[s * LANES + lane],
                    )
                    sizes[lane] += 1
        for lane in range(len(block)):
            t = np.float32(0)
            for e in range(sizes[lane]):
                t += kept_masses[lane, e]
            out.starts[block[lane]] = cursor
            mx = sq = np.float32(0)
            for e in range(sizes[lane]):
                m = kept_masses[lane, e] / t
                out.columns[cursor], out.masses[cursor] = kept_columns[lane, e], m
                d1 = m / counts[kept_columns[lane, e]]
                mx = max(mx, d1)
                sq += m * d1
                cursor += 1
            out.ends[block[lane]] = cursor
            chaos = max(chaos, mx / sq - 1)
            sizes[lane] = 0
    return chaos, ops, nslots


@kernel
def _basins(flow):
    n = len(flow.starts)
    parents = np.arange(n).astype(np.int32)
    for row in range(n):
        best, attractor = flow.starts[row], False
        for e in range(flow.starts[row], flow.ends[row]):
            attractor |= flow.columns[e] == row
            if flow.masses[e] > flow.masses[best]:
                best = e
        for e in range(flow.starts[row], flow.ends[row]):
            if attractor or e == best:
                a, b = _root(parents, row), _root(parents, flow.columns[e])
                parents[max(a, b)] = min(a, b)
    for row in range(n):
        parents[row] = parents[parents[row]]
    return parents


@kernel
def _root(parents, node):
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node
