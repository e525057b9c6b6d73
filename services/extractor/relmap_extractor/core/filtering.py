"""Decides which candidates are kept, and names the step that drops each of the others."""

from relmap_extractor.core import heuristics
from relmap_extractor.core.candidates import Candidate
from relmap_extractor.core.crf import Filter, Kind

Verdict = tuple[float | None, str | None]
"""The model's confidence if it was asked, and the step that rejects the candidate."""


def screen(kind: Kind, candidate: Candidate) -> str | None:
    """The rule that drops a candidate before the model sees it."""
    if kind == "paper":
        return heuristics.reject(candidate)
    if candidate.e1.name.casefold() == candidate.e2.name.casefold():
        return "same_name"
    return "no_predicate" if candidate.link is None else None


def judge(model: Filter, candidate: Candidate, threshold: float) -> Verdict:
    """Apply a filter's rules, then its model."""
    if step := screen(model.kind, candidate):
        return None, step
    confidence = model.confidence(candidate)
    return confidence, None if confidence >= threshold else "crf"
