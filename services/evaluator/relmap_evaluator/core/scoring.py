"""Scoring one clustering against a reference, or two against each other."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from relmap.progress import Progress, silent
from relmap.schemas.scores import Comparison, Scores, ScoringOptions
from relmap_evaluator.core import bootstrap
from relmap_evaluator.core.alignment import (
    Alignment,
    Ints,
    Partition,
    align,
    as_text,
    labelling,
    split_by_group,
)
from relmap_evaluator.core.bootstrap import Replicates
from relmap_evaluator.core.external import point_scores
from relmap_evaluator.core.mistakes import error_report


def evaluate(
    predicted: Partition,
    reference: Partition,
    *,
    groups: Partition | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Scores:
    """Score a partition on the reference's items, pooled and for each of `groups`.

    `options` are the fields of `ScoringOptions`, such as `intervals=True` or `errors=10`.

    >>> evaluate([["a", "b"]], {"a": 1, "b": 1, "c": 2, "d": 2}).bcubed.recall
    0.75
    """
    [scores], _ = _score({"predicted": predicted}, reference, groups, ScoringOptions(**options), progress)
    return scores


def compare(
    first: Partition,
    second: Partition,
    reference: Partition,
    *,
    groups: Partition | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Comparison:
    """Score two partitions with intervals, and say for each measure whether one is the better."""
    settings = ScoringOptions(**options | {"intervals": True})
    scores, (before, after) = _score(
        {"first": first, "second": second}, reference, groups, settings, progress
    )
    differences = {
        path: bootstrap.difference(path, scores, after[path] - before[path], settings.confidence)
        for path in before
    }
    return Comparison(first=scores[0], second=scores[1], differences=differences)


def _score(
    partitions: dict[str, Partition],
    reference: Partition,
    groups: Partition | None,
    options: ScoringOptions,
    progress: Progress,
) -> tuple[list[Scores], list[Replicates]]:
    guesses = [labelling(partition, field) for field, partition in partitions.items()]
    truth = labelling(reference, "reference")
    alignments = [align(guess, truth, field) for guess, field in zip(guesses, partitions, strict=True)]
    ranks = _ranks(truth.items) if options.intervals else None
    pooled, replicates = _measure(alignments, ranks, options, progress)
    for scores, guess, alignment in zip(pooled, guesses, alignments, strict=True):
        scores.extra = len(guess.items) - (scores.items - scores.missing)
        if options.errors:
            scores.errors = error_report(alignment, guess, truth, options.errors)
    if groups is not None:
        by_group = {}
        for name, rows in split_by_group(truth.items, groups):
            parts = [alignment.take(rows) for alignment in alignments]
            by_group[name], _ = _measure(parts, None if ranks is None else ranks[rows], options, progress)
        for side, scores in enumerate(pooled):
            scores.groups = {name: sides[side] for name, sides in by_group.items()}
    return pooled, replicates


def _measure(
    alignments: list[Alignment], ranks: Ints | None, options: ScoringOptions, progress: Progress
) -> tuple[list[Scores], list[Replicates]]:
    sides = [point_scores(alignment, options.beta) for alignment in alignments]
    if ranks is None:
        return sides, []
    replicates = bootstrap.resample(alignments, np.argsort(ranks), options, progress)
    for scores, halves in zip(sides, replicates, strict=True):
        scores.intervals = bootstrap.intervals(scores, halves, options.confidence)
    return sides, replicates


def _ranks(items: Sequence[Any]) -> Ints:
    """Each item's place among the sorted ids: a seed then draws the same halves in any input order."""
    return np.argsort(sorted(range(len(items)), key=as_text(items).__getitem__))
