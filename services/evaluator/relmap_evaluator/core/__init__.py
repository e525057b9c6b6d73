"""Measures of clusterings, on plain dicts and lists."""

from relmap_evaluator.core.binary import evaluate_binary
from relmap_evaluator.core.scoring import evaluate

__all__ = ["evaluate", "evaluate_binary"]
