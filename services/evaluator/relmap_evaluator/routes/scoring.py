"""Scores at once, for any clustering of anything. Nothing is stored."""

import json
from typing import Any

from relmap.errors import TooLargeError
from relmap.formats.partitions import unique_keys
from relmap.schemas.evaluations import BinaryRequest, ComparisonRequest, InternalRequest, ScoringRequest
from relmap.schemas.scores import BinaryScores, Comparison, InternalScores, Scores
from relmap.service.bodies import StrictRoute, parse_json
from relmap.service.routing import make_router
from relmap_evaluator import core

MAX_VALUES = 12_000_000
"""In one body, counted by their commas. An item is one value on each side, and an edge is three."""
MAX_DRAWS = 1_000_000_000
"""Items times resamples: about a minute's work."""
_DRAWS_A_GROUP = 5000  # what scoring a group costs however small it is


def _parse(content: bytes) -> Any:
    if content.count(b",") >= MAX_VALUES:
        remedy = "Use `relmap evaluate` or the Python functions, which have no limit."
        raise TooLargeError(f"The body holds more than {MAX_VALUES:,} values.", remedy, "body")
    body = parse_json(content, cache_strings=False)  # distinct ids would only churn the cache
    if isinstance(body, dict):
        # The fast parser hides a repeated key. Only if a key may have gone is the slow one asked.
        keys = len(body) + sum(len(value) for value in body.values() if isinstance(value, dict))
        if content.translate(None, b" \t\r\n").count(b'":') > keys:
            json.loads(content, object_pairs_hook=unique_keys)
    return body


class _BulkRoute(StrictRoute):
    parse = staticmethod(_parse)


router = make_router(_BulkRoute, prefix="/v1/evaluate", tags=["scores"])


@router.post("")
def evaluate(body: ScoringRequest) -> Scores:
    """Score a clustering against a reference."""
    if body.intervals:
        _limit_resampling(body, clusterings=1)
    return core.evaluate(**dict(body))


@router.post("/compare")
def compare(body: ComparisonRequest) -> Comparison:
    """Say, measure by measure, which of two clusterings is the better."""
    _limit_resampling(body, clusterings=2)
    return core.compare(**dict(body))


@router.post("/internal")
def evaluate_internal(body: InternalRequest) -> InternalScores:
    """Score a clustering against its similarity graph."""
    fields: dict[str, Any] = dict(body, graph=dict(body.graph))
    return core.evaluate_internal(**fields)


@router.post("/binary")
def evaluate_binary(body: BinaryRequest) -> BinaryScores:
    """Score true/false decisions."""
    return core.evaluate_binary(**dict(body))


def _limit_resampling(body: ScoringRequest | ComparisonRequest, clusterings: int) -> None:
    items = len(body.reference) if isinstance(body.reference, dict) else sum(map(len, body.reference))
    groups = len(set(body.groups.values()) if isinstance(body.groups, dict) else body.groups or ())
    cost = clusterings * (2 * items + groups * _DRAWS_A_GROUP if groups else items)
    if cost * body.resamples > MAX_DRAWS:
        raise TooLargeError(
            f"One call can resample this input at most {MAX_DRAWS // cost:,} times.",
            "Lower `resamples`, use fewer groups, or use `relmap evaluate`.",
            "resamples",
        )
