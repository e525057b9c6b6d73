"""Measures of a clustering against a reference. All take time linear in the table's cells."""

import math

import numpy as np

from relmap.schemas.scores import Confusion, PrecisionRecall, Scores
from relmap_evaluator.core.alignment import Alignment, Ints
from relmap_evaluator.core.binary import confusion
from relmap_evaluator.core.contingency import Contingency, pairs, totals

_NO_PREDICTED_PAIR = "No two reference items share a predicted cluster."
_NO_REFERENCE_PAIR = "Every reference cluster holds one item."
_NO_PAIR = "No two items share a cluster on either side."


def point_scores(alignment: Alignment, beta: float = 1.0) -> Scores:
    """Every measure, with the counts that say how much of the reference was reached."""
    table = Contingency.of(alignment.predicted, alignment.reference)
    found, grouped = int(np.count_nonzero(alignment.found)), int(np.count_nonzero(alignment.grouped))
    by_pair = pairwise(table, beta)
    reasons = {
        "pairwise.precision": (by_pair.precision, _NO_PREDICTED_PAIR),
        "pairwise.recall": (by_pair.recall, _NO_REFERENCE_PAIR),
        "pairwise.f1": (by_pair.f1, _NO_PAIR),
        "pairwise.f_beta": (by_pair.f_beta, _NO_PAIR),
        "pairwise.jaccard": (by_pair.jaccard, _NO_PAIR),
        "macro_recall": (by_pair.recall, _NO_REFERENCE_PAIR),
    }
    return Scores(
        items=table.items,
        coverage=found / table.items,
        missing=table.items - found,
        extra=0,
        grouped=grouped,
        grouped_share=grouped / table.items,
        predicted_clusters=int(np.count_nonzero(table.predicted_sizes)),
        reference_clusters=int(np.count_nonzero(table.reference_sizes)),
        pairwise=by_pair,
        bcubed=bcubed(table, beta),
        purity=purity(table.predicted, table),
        inverse_purity=purity(table.reference, table),
        ari=adjusted_rand(by_pair),
        macro_recall=macro_recall(table),
        undefined={path: reason for path, (value, reason) in reasons.items() if value is None},
        **information(table),
    )


def pairwise(table: Contingency, beta: float = 1.0) -> Confusion:
    """Each pair of distinct items is one decision: together or apart."""
    tp = int(pairs(table.counts).sum())
    fp = int(pairs(table.predicted_sizes).sum()) - tp
    fn = int(pairs(table.reference_sizes).sum()) - tp
    return confusion(tp, fp, fn, math.comb(table.items, 2) - tp - fp - fn, beta)


def bcubed(table: Contingency, beta: float = 1.0) -> PrecisionRecall:
    """Each item's own precision and recall, itself included, averaged (Bagga and Baldwin 1998)."""
    squares = table.counts**2
    precision = _sum_of_ratios(totals(table.predicted, squares), table.predicted_sizes) / table.items
    recall = _sum_of_ratios(totals(table.reference, squares), table.reference_sizes) / table.items
    f1, f_beta = ((1 + w) * precision * recall / (w * precision + recall) for w in (1, beta**2))
    return PrecisionRecall(precision=precision, recall=recall, f1=f1, f_beta=f_beta)


def purity(side: Ints, table: Contingency) -> float:
    """The share of items that lie in the largest cell of their cluster on this side."""
    largest = np.zeros(int(side.max()) + 1, np.int64)
    np.maximum.at(largest, side, table.counts)
    return int(largest.sum()) / table.items


def information(table: Contingency) -> dict[str, float]:
    """Mutual information and its three ratios to entropy. With no entropy to explain, a ratio is 1."""
    predicted, reference = _entropy(table.predicted_sizes), _entropy(table.reference_sizes)
    mi = max(0.0, min(predicted + reference - _entropy(table.counts), predicted, reference))
    entropies = {"nmi": (predicted + reference) / 2, "homogeneity": reference, "completeness": predicted}
    return {"mi": mi} | {name: mi / entropy if entropy else 1.0 for name, entropy in entropies.items()}


def adjusted_rand(counts: Confusion) -> float:
    """The share of pairs decided rightly, rescaled so that chance is 0 (Hubert and Arabie 1985)."""
    tp, fp, fn, tn = counts.tp, counts.fp, counts.fn, counts.tn
    return 2 * (tp * tn - fn * fp) / ((tp + fn) * (fn + tn) + (tp + fp) * (fp + tn)) if fp or fn else 1.0


def macro_recall(table: Contingency) -> float | None:
    """Pairwise recall with every reference cluster of two or more counting alike."""
    true_pairs = pairs(table.reference_sizes)
    clusters = int(np.count_nonzero(true_pairs))
    kept = totals(table.reference, pairs(table.counts))
    return _sum_of_ratios(kept, true_pairs) / clusters if clusters else None


def _sum_of_ratios(parts: Ints, wholes: Ints) -> float:
    # Sorted, so that the rounding does not depend on the order of the input.
    return float(np.sort(parts[wholes > 0] / wholes[wholes > 0]).sum())


def _entropy(sizes: Ints) -> float:
    # Sizes repeat, so one logarithm for each distinct size is enough.
    times = np.bincount(sizes)
    distinct = np.flatnonzero(times[1:]) + 1
    shares = distinct / sizes.sum()
    return abs(float((times[distinct] * shares * np.log(shares)).sum()))
