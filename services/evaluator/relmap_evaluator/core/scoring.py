"""Scoring a clustering against a reference."""

from relmap.schemas.scores import Scores
from relmap_evaluator.core.alignment import Partition, align, labelling, split_by_group
from relmap_evaluator.core.external import point_scores


def evaluate(predicted: Partition, reference: Partition, *, groups: Partition | None = None) -> Scores:
    """Score a partition."""
    guess, truth = labelling(predicted, "predicted"), labelling(reference, "reference")
    alignment = align(guess, truth)
    scores = point_scores(alignment, extra=len(guess.items) - int(alignment.found.sum()))
    if groups is not None:
        scores.groups = {g: point_scores(alignment.take(rows)) for g, rows in split_by_group(truth.items, groups)}
    return scores
