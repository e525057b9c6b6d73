"""True/false decisions: of a filter about candidates, or of a clustering about pairs."""

from collections.abc import Collection, Mapping, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

from relmap.errors import InputError
from relmap.schemas.scores import BinaryScores, Confusion, ScoringOptions
from relmap_evaluator.core.alignment import text

Decisions = Mapping[Any, Any] | Collection[Any]

_UNDEFINED = {
    "precision": "Nothing is predicted true.",
    "recall": "Nothing is true in the reference.",
    **dict.fromkeys(["f1", "f_beta", "jaccard"], "Nothing is true on either side."),
}


def evaluate_binary(predicted: Decisions, reference: Decisions, *, beta: float = 1.0) -> BinaryScores:
    """Score two lists of booleans, or two `{item: boolean}` with the same items.

    >>> evaluate_binary([True, True, False], [True, False, False]).precision
    0.5
    """
    beta = ScoringOptions(beta=beta).beta
    if isinstance(predicted, Set) or isinstance(reference, Set):
        raise InputError("A set has no order.", "Give two lists of booleans, or two `{item: boolean}`.")
    if isinstance(predicted, Mapping) != isinstance(reference, Mapping):
        raise InputError("One side is a list and the other is keyed by item.", "Give both in one form.")
    if isinstance(predicted, Mapping) and isinstance(reference, Mapping):
        predicted, reference = _by_item(predicted, reference)
    if len(predicted) != len(reference) or not len(reference):
        raise InputError(
            f"There are {len(predicted)} predicted decisions and {len(reference)} reference ones.",
            "Give one of each for every item.",
            "predicted",
        )
    outcomes = 2 * _booleans(predicted, "predicted") + _booleans(reference, "reference")
    tn, fn, fp, tp = np.bincount(outcomes, minlength=4).tolist()
    ratios = confusion(tp, fp, fn, tn, beta).model_dump()
    undefined = {name: reason for name, reason in _UNDEFINED.items() if ratios[name] is None}
    return BinaryScores(
        **ratios, items=len(outcomes), accuracy=(tp + tn) / len(outcomes), undefined=undefined
    )


def confusion(tp: int, fp: int, fn: int, tn: int, beta: float = 1.0) -> Confusion:
    """The ratios of four counts. F comes from the counts, so it is 0 where only P or R is undefined."""
    weight = beta**2
    return Confusion(
        precision=_ratio(tp, tp + fp),
        recall=_ratio(tp, tp + fn),
        f1=_ratio(2 * tp, 2 * tp + fp + fn),
        f_beta=_ratio((1 + weight) * tp, (1 + weight) * tp + weight * fn + fp),
        jaccard=_ratio(tp, tp + fp + fn),
        tp=tp,
        fp=fp,
        fn=fn,
        tn=tn,
    )


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _by_item(predicted: Mapping[Any, Any], reference: Mapping[Any, Any]) -> tuple[list[Any], list[Any]]:
    decided, known = ({text(item): value for item, value in side.items()} for side in (predicted, reference))
    if lone := decided.keys() ^ known.keys():
        cause = f"Item {min(lone)!r:.80} has a decision on one side only."
        raise InputError(cause, "Give both sides the same items.", "predicted")
    return [decided[item] for item in known], list(known.values())


def _booleans(decisions: Collection[Any], field: str) -> NDArray[np.bool_]:
    for decision in decisions:
        if decision not in (True, False):  # "false" would otherwise count as true
            raise InputError(f"`{field}` holds {decision!r:.80}.", "Use true and false, or 1 and 0.", field)
    return np.fromiter(decisions, np.bool_, len(decisions))
