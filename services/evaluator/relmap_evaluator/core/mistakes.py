"""Why a score is what it is: the clusters that were split and merged, as in the paper's Table 5."""

import heapq
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from relmap.schemas.scores import ErrorReport, Mistake, Piece
from relmap_evaluator.core.alignment import Alignment, Ints, Labelling, text
from relmap_evaluator.core.contingency import Contingency, pairs, totals

PIECES = 10
EXAMPLES = 3


def error_report(alignment: Alignment, predicted: Labelling, reference: Labelling, limit: int) -> ErrorReport:
    """The worst splits, by the true pairs lost, and the worst merges, by the false pairs made."""
    guess, truth = (alignment.predicted, predicted.names), (alignment.reference, reference.names)
    return ErrorReport(
        splits=list(_mistakes(*truth, *guess, reference.items, limit)),
        merges=list(_mistakes(*guess, *truth, reference.items, limit)),
    )


def _mistakes(
    own: Ints,
    own_names: Sequence[Any],
    other: Ints,
    other_names: Sequence[Any],
    items: Sequence[Any],
    limit: int,
) -> Iterator[Mistake]:
    """The clusters of one side that the other side cuts the most pairs out of."""
    table = Contingency.of(own, other)
    sizes = table.predicted_sizes
    cut = pairs(sizes) - totals(table.predicted, pairs(table.counts))
    worst = _largest(np.flatnonzero(cut), cut[cut > 0], own_names, limit)
    rows = np.flatnonzero(np.isin(own, worst))
    rows = rows[np.argsort(own[rows])]
    for cluster, start in zip(worst, np.searchsorted(own[rows], worst), strict=True):
        members = rows[start : start + sizes[cluster]]
        parts, counts = np.unique(other[members], return_counts=True)
        named = parts < len(other_names)  # the rest stand for items that the prediction lacks
        pieces = [
            _piece(text(other_names[part]), members[other[members] == part], items)
            for part in _largest(parts[named], counts[named], other_names, PIECES)
        ]
        if not named.all():
            pieces.append(_piece(None, members[other[members] >= len(other_names)], items))
        name = text(own_names[cluster])
        yield Mistake(cluster=name, size=len(members), pairs=cut[cluster], parts=len(parts), pieces=pieces)


def _largest(codes: Ints, values: Ints, names: Sequence[Any], limit: int) -> list[int]:
    """The codes with the largest values. Ties go by name, so that the input's order does not count."""
    ranked = zip((-values).tolist(), (names[code] for code in codes.tolist()), codes.tolist(), strict=True)
    return [code for _, _, code in heapq.nsmallest(limit, ranked)]


def _piece(cluster: str | None, rows: Ints, items: Sequence[Any]) -> Piece:
    examples = heapq.nsmallest(EXAMPLES, (text(items[row]) for row in rows.tolist()))
    return Piece(cluster=cluster, size=len(rows), examples=examples)
