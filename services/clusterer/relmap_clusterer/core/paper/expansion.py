"""One round of MCL for a group of rows: expansion, selection, inflation and pruning, fused.

Similar rows pass through the same nodes. So LANES rows are expanded together, one in each lane of a SIMD
vector, and each row that they pass through is read once for all of them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relmap_clusterer.core.paper.kernels import Floats, Ints, Offsets, kernel
from relmap_clusterer.core.paper.lanes import (
    LANES,
    first_lane,
    larger,
    load,
    reaches,
    reaching,
    spread,
    store,
    table,
)

TINY = 1e-30
SPAN = 4096.0
"""A row's selection bar is sought between its largest entry and this many times less."""
BISECTIONS = 9


class Flow(NamedTuple):
    """A sparse matrix with its rows in any order: what a member of each node sends to all of another's."""

    starts: Offsets
    ends: Offsets
    columns: Ints
    masses: Floats


class Block(NamedTuple):
    """Up to LANES rows, dense over the columns that any of them has. Slot 0 is unused."""

    columns: Ints
    values: Floats
    """LANES numbers for each slot."""
    slots: NDArray[np.uint32]
    """The slot of each column while the block is being filled; otherwise 0."""


@kernel
def advance(
    rows: Ints, first_leg: Flow, second_leg: Flow, counts: Floats, inflation: float, keep: int, floors: Floats
) -> tuple[Ints, Ints, Floats]:
    """The next flow of these rows: their lengths, then their columns and masses end to end."""
    slots = np.zeros(len(counts), np.uint32)
    middle = Block(np.empty(len(counts) + 1, np.int32), table(len(counts) + 1), slots)
    product = Block(np.empty(len(counts) + 1, np.int32), table(len(counts) + 1), slots)
    weights = np.empty(len(counts) + 1, np.float32)
    lengths = np.zeros(len(rows) + LANES, np.int32)
    capacity = (len(rows) + LANES) * keep
    columns, masses, filled = np.empty(capacity, np.int32), np.empty(capacity, np.float32), 0
    bars = table(1)
    for first in range(0, len(rows), LANES):
        group = rows[first : first + LANES]
        size = _expand(middle, _gather(group, first_leg, middle), second_leg, product)
        size = _select(product, size, counts, weights, keep)
        _inflate(product, size, weights, inflation)
        for lane in range(LANES):
            bars[lane] = floors[group[lane]] if lane < len(group) else 2
        filled += _prune(product, size, bars, lengths[first:], columns[filled:], masses[filled:])
    return lengths[: len(rows)], columns[:filled].copy(), masses[:filled].copy()


@kernel
def _gather(rows: Ints, flow: Flow, block: Block) -> int:
    """Lay the rows side by side. Like each step below, it returns the end of the slots in use."""
    columns, values, slots = block
    size = 1
    for lane in range(len(rows)):
        for entry in range(np.uint64(flow.starts[rows[lane]]), np.uint64(flow.ends[rows[lane]])):
            column = np.uint32(flow.columns[entry])  # unsigned indices need no check for a sign
            if slots[column] == 0:
                slots[column], columns[size] = size, column
                store(values, size, spread(0))
                size += 1
            values[slots[column] * LANES + lane] = flow.masses[entry]
    for slot in range(1, size):
        slots[columns[slot]] = 0
    return size


@kernel
def _expand(middle: Block, width: int, flow: Flow, product: Block) -> int:
    """Multiply the rows by the matrix."""
    columns, values, slots = product
    size = 1
    for position in range(1, width):
        node, shares = middle.columns[position], load(middle.values, position)
        for entry in range(np.uint64(flow.starts[node]), np.uint64(flow.ends[node])):
            column = np.uint32(flow.columns[entry])
            slot = slots[column]
            if slot:
                store(values, slot, load(values, slot) + shares * spread(flow.masses[entry]))
            else:
                slots[column], columns[size] = size, column
                store(values, size, shares * spread(flow.masses[entry]))
                size += 1
    for slot in range(1, size):
        slots[columns[slot]] = 0
    return size


@kernel
def _select(block: Block, size: int, counts: Floats, weights: Floats, keep: int) -> int:
    """Keep in each row the `keep` members that get most, as a share of what the best one gets."""
    columns, values, _ = block
    one, top = spread(1), spread(TINY)
    for slot in range(1, size):
        weights[slot] = counts[columns[slot]]
        each = load(values, slot) * spread(1 / weights[slot])
        store(values, slot, each)
        top = larger(top, each)

    # `keep` members or more reach the low bar. Fewer reach the high one, and leave some room.
    low, bar, room, step = spread(TINY), top * spread(1.001 / SPAN), spread(keep), SPAN
    for _ in range(BISECTIONS):
        step = np.sqrt(step)
        trial, members = bar * spread(step), spread(0)
        for slot in range(1, size):
            members = members + reaches(load(values, slot), trial) * spread(weights[slot])
        full = reaches(members, spread(keep))
        bar, low = larger(bar, full * trial), larger(low, full * trial)
        room = full * room + (one - full) * (spread(keep) - members)
    high = bar * spread(step * 1.00001)

    kept, scale = 1, one / top
    for slot in range(1, size):
        each = load(values, slot)
        if reaching(each, low):
            sure = reaches(each, high)
            tied = (reaches(each, low) - sure) * reaches(room, one)
            room = room - tied
            store(values, kept, each * scale * (sure + tied))
            columns[kept], weights[kept] = columns[slot], weights[slot]
            kept += 1
    return kept


@kernel
def _inflate(block: Block, size: int, weights: Floats, inflation: float) -> None:
    """Raise what each member gets to a power, add up the members of each node, and make rows sum to 1."""
    values, total = block.values, spread(TINY)
    if inflation != 2:
        for entry in range(LANES, size * LANES):
            if values[entry]:
                values[entry] **= np.float32(inflation)
    for slot in range(1, size):
        each = load(values, slot)
        mass = (each * each if inflation == 2 else each) * spread(weights[slot])
        store(values, slot, mass)
        total = total + mass
    scale = spread(1) / total
    for slot in range(1, size):
        store(values, slot, load(values, slot) * scale)


@kernel
def _prune(block: Block, size: int, bars: Floats, lengths: Ints, columns: Ints, masses: Floats) -> int:
    """Write out, row after row, the entries that reach their row's bar, and return how many they are.

    What is left is not scaled back up to 1, which would overstate it.
    """
    bar, tally, cursors = load(bars, 0), spread(0), np.empty(LANES, np.uint32)
    for slot in range(1, size):
        tally = tally + reaches(load(block.values, slot), bar)
    store(bars, 0, tally)
    total = 0
    for lane in range(LANES):
        cursors[lane], lengths[lane] = total, bars[lane]
        total += lengths[lane]
    for slot in range(1, size):
        lanes = reaching(load(block.values, slot), bar)
        while lanes:
            lane = first_lane(lanes)
            lanes &= lanes - 1
            columns[cursors[lane]] = block.columns[slot]
            masses[cursors[lane]] = block.values[slot * LANES + lane]
            cursors[lane] += 1
    return total
