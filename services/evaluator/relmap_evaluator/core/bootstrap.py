"""Confidence intervals and paired differences, from random halves of the reference.

Drawing items with replacement would pair an item with its own copy, which is always a true pair. A half drawn
without replacement holds no copies, and scores spread over halves as the whole's would over fresh samples.
"""

import math
from collections.abc import Sequence
from operator import attrgetter
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from relmap.progress import Progress, silent
from relmap.schemas.scores import Difference, Interval, Scores, ScoringOptions
from relmap_evaluator.core import external
from relmap_evaluator.core.alignment import Alignment
from relmap_evaluator.core.contingency import Contingency

Floats = NDArray[np.float64]
Replicates = dict[str, Floats]
"""Each measure's value on every half, by its path in `Scores`. NaN where it is undefined."""

_FEWEST_HALVES = 10
_FEWEST_ITEMS = 10
_FROM_ENTROPY = ("nmi", "homogeneity", "completeness")


def resample(
    alignments: Sequence[Alignment],
    order: NDArray[np.intp],
    options: ScoringOptions,
    progress: Progress = silent,
) -> list[Replicates]:
    """Score each clustering on the same halves. `order` lists the items by id."""
    random = np.random.default_rng(options.seed)
    tables = [Contingency.of(alignment.predicted, alignment.reference) for alignment in alignments]
    cells = [
        t.cells_of(a.predicted[order], a.reference[order]) for t, a in zip(tables, alignments, strict=True)
    ]
    rows: list[list[dict[str, float | None]]] = [[] for _ in tables]
    for done in range(options.resamples):
        progress("resampling", done, options.resamples)
        half = _half(len(order), random)
        for table, cell, row in zip(tables, cells, rows, strict=True):
            counts = np.bincount(cell[half], minlength=len(table.counts))
            row.append(_measures(Contingency(table.predicted, table.reference, counts), options.beta))
    return [{path: np.array([half[path] for half in row], float) for path in row[0]} for row in rows]


def intervals(scores: Scores, replicates: Replicates, confidence: float) -> dict[str, Interval]:
    """An interval for each measure that is defined on the whole and on enough halves.

    It is Wilson's, for as many trials as would give the halves' spread, so that it leans away from the ends
    of the scale and does not vanish there.
    """
    z, found = _quantile(confidence), {}
    for path, halves in replicates.items():
        value = attrgetter(path)(scores)
        if value is None or (estimate := _estimate(path, value, halves)) is None:
            continue
        floor = -1 if path == "ari" else 0
        *ends, deviation = estimate
        share, low, high = ((end - floor) / (1 - floor) for end in (value, *ends))
        variance = (deviation / (1 - floor)) ** 2
        trials = share * (1 - share) / variance if variance and 0 < share < 1 else scores.items
        low, high = (
            floor + (1 - floor) * end for end in (_wilson(low, trials, -z), _wilson(high, trials, z))
        )
        found[path] = Interval(low=min(low, value), high=max(high, value))
    return found


def difference(path: str, sides: Sequence[Scores], changes: Floats, confidence: float) -> Difference:
    """The second side's measure minus the first's, given that change on each half."""
    first, second = map(attrgetter(path), sides)
    change = None if first is None or second is None else second - first
    result = Difference(
        first=first, second=second, difference=change, interval=None, p_value=None, better=None
    )
    if change is not None and (estimate := _estimate(path, change, changes)):
        low, high, deviation = estimate
        if sides[0].items < _FEWEST_ITEMS:  # so few can agree on every half by chance
            deviation = math.inf
        widest = 1.5 if path == "ari" else 1
        margin, distance = _quantile(confidence) * deviation, max(low, -high, 0)
        result.interval = Interval(low=max(low - margin, -widest), high=min(high + margin, widest))
        result.p_value = math.erfc(distance / deviation / math.sqrt(2)) if deviation else float(not distance)
        result.better = "second" if low > margin else "first" if high < -margin else None
    return result


def _half(items: int, random: np.random.Generator) -> NDArray[np.intp]:
    """Each item on the toss of a coin, but never none."""
    half = np.flatnonzero(random.integers(2, size=items, dtype=np.bool_))
    return half if len(half) else _half(items, random)


def _measures(table: Contingency, beta: float) -> dict[str, float | None]:
    pairwise, bcubed = external.pairwise(table, beta), external.bcubed(table, beta)
    information = external.information(table)
    return {
        **{f"pairwise.{name}": getattr(pairwise, name) for name in (*dict(bcubed), "jaccard")},
        **{f"bcubed.{name}": value for name, value in bcubed},
        "purity": external.purity(table.predicted, table),
        "inverse_purity": external.purity(table.reference, table),
        **{name: information[name] for name in _FROM_ENTROPY},
        "ari": external.adjusted_rand(pairwise),
        "macro_recall": external.macro_recall(table),
    }


def _estimate(path: str, value: float, halves: Floats) -> tuple[float, float, float] | None:
    """The span from a value to its bias-corrected self, and its standard error.

    B³ and purity flatter a small sample by about 1/n, so a half has twice the whole's bias. The bias of an
    entropy follows no such rule, and is left alone.
    """
    halves = halves[~np.isnan(halves)]
    if len(halves) < _FEWEST_HALVES:
        return None
    corrected = value if path in _FROM_ENTROPY else 2 * value - float(halves.mean())
    return min(value, corrected), max(value, corrected), round(float(halves.std(ddof=1)), 12)


def _wilson(share: float, trials: float, z: float) -> float:
    """The end of Wilson's interval on the side of `z`, with the continuity correction."""
    share = min(max(share + math.copysign(0.5 / trials, z), 0), 1)
    margin = z * math.sqrt(share * (1 - share) / trials + (z / trials / 2) ** 2)
    return min(max((share + z**2 / trials / 2 + margin) / (1 + z**2 / trials), 0), 1)


def _quantile(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)
