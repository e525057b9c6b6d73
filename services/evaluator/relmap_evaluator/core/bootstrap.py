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


def resample(
    alignments: Sequence[Alignment],
    order: NDArray[np.intp],
    options: ScoringOptions,
    progress: Progress = silent,
) -> list[Replicates]:
    """Score each clustering on the same halves. `order` lists the items in a way that the input's does not sway."""
    random = np.random.default_rng(options.seed)
    tables = [Contingency.of(alignment.predicted, alignment.reference) for alignment in alignments]
    cells = [
        t.cells_of(a.predicted[order], a.reference[order]) for t, a in zip(tables, alignments, strict=True)
    ]
    rows: list[list[dict[str, float | None]]] = [[] for _ in tables]
    for done in range(options.resamples):
        progress("resampling", done, options.resamples)
        half = np.flatnonzero(random.integers(2, size=len(order), dtype=np.bool_))
        if not len(half):
            continue
        for table, cell, row in zip(tables, cells, rows, strict=True):
            counts = np.bincount(cell[half], minlength=len(table.counts))
            row.append(_measures(Contingency(table.predicted, table.reference, counts), options.beta))
    return [{path: np.array([half[path] for half in row], float) for path in row[0]} for row in rows]


def intervals(scores: Scores, replicates: Replicates, confidence: float) -> dict[str, Interval]:
    """An interval for each measure that is defined on the whole and on enough halves."""
    z, found = _quantile(confidence), {}
    for path, values in replicates.items():
        value = attrgetter(path)(scores)
        if value is None or (estimate := _estimate(value, values)) is None:
            continue
        low, high, deviation = estimate
        if path == "ari":
            margin = z * deviation or 1 - _wilson(1, scores.items, -z)
            found[path] = Interval(low=max(low - margin, -1), high=min(high + margin, 1))
        else:
            trials = value * (1 - value) / deviation**2 if deviation and 0 < value < 1 else scores.items
            found[path] = Interval(
                low=min(value, _wilson(max(low, 0), trials, -z)),
                high=max(value, _wilson(min(high, 1), trials, z)),
            )
    return found


def difference(first: float | None, second: float | None, changes: Floats, confidence: float) -> Difference:
    """Second minus first, given that change on each half."""
    change = None if first is None or second is None else second - first
    result = Difference(
        first=first, second=second, difference=change, interval=None, p_value=None, better=None
    )
    if change is not None and (estimate := _estimate(change, changes)):
        low, high, deviation = estimate
        margin, distance = _quantile(confidence) * deviation, max(low, -high, 0)
        result.interval = Interval(low=low - margin, high=high + margin)
        result.p_value = math.erfc(distance / deviation / math.sqrt(2)) if deviation else float(not distance)
        result.better = "second" if low > margin else "first" if high < -margin else None
    return result


def _measures(table: Contingency, beta: float) -> dict[str, float | None]:
    pairwise, bcubed = external.pairwise(table, beta), external.bcubed(table, beta)
    return {
        **{f"pairwise.{name}": getattr(pairwise, name) for name in (*dict(bcubed), "jaccard")},
        **{f"bcubed.{name}": value for name, value in bcubed},
        "purity": external.purity(table.predicted, table),
        "inverse_purity": external.purity(table.reference, table),
        **{name: value for name, value in external.information(table).items() if name != "mi"},
        "ari": external.adjusted_rand(pairwise),
        "macro_recall": external.macro_recall(table),
    }


def _estimate(value: float, halves: Floats) -> tuple[float, float, float] | None:
    """The span from a value to its bias-corrected self, and its standard error.

    B³, purity and NMI flatter a small sample. Where the bias goes as 1/n, a half has twice the whole's.
    """
    halves = halves[~np.isnan(halves)]
    if len(halves) < _FEWEST_HALVES:
        return None
    corrected = 2 * value - float(halves.mean())
    return min(value, corrected), max(value, corrected), round(float(halves.std(ddof=1)), 12)


def _wilson(share: float, trials: float, z: float) -> float:
    """One end of Wilson's interval, which stays within 0 and 1 and does not vanish there."""
    margin = z * math.sqrt(share * (1 - share) / trials + (z / trials / 2) ** 2)
    return min(max((share + z**2 / trials / 2 + margin) / (1 + z**2 / trials), 0), 1)


def _quantile(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)
