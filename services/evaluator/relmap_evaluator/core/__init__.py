"""Measures of clusterings, on plain dicts and lists."""

from relmap_evaluator.core.binary import evaluate_binary
from relmap_evaluator.core.internal import evaluate_internal
from relmap_evaluator.core.scoring import compare, evaluate

__all__ = ["compare", "evaluate", "evaluate_binary", "evaluate_internal"]
