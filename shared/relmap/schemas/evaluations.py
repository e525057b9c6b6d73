"""Requests to the evaluator, and the evaluations that it stores."""

import datetime
from collections.abc import Iterable
from itertools import chain
from typing import Annotated, Any

from pydantic import Field, PlainValidator

from relmap.schemas.base import Id, Name, Request, Schema
from relmap.schemas.clusterings import Method
from relmap.schemas.graphs import Graph, Item
from relmap.schemas.relations import Relation
from relmap.schemas.scores import Difference, InternalOptions, InternalScores, Scores, ScoringOptions


def _partition(value: Any) -> Any:
    """Check the types in bulk. Item by item, that would take longer than the scoring."""
    if isinstance(value, dict):
        leaves: Iterable[Any] = value.values()
    elif isinstance(value, list) and set(map(type, value)) <= {list}:
        leaves = chain.from_iterable(value)
    else:
        raise ValueError('write {"item": "label", ...} or [["item", ...], ...]')
    if not set(map(type, leaves)) <= {str, int, float}:
        raise ValueError("every id and label must be text or a number; leave out an item that has no label")
    return value


Partition = Annotated[
    Any, PlainValidator(_partition, json_schema_input_type=dict[str, Item] | list[list[Item]])
]
"""`{item: label}` or `[[items], ...]`."""


class Grouped(Request):
    """A request whose scores can also be given for each group of items."""

    groups: Partition | None = Field(None, examples=[{"a": "x", "b": "x", "c": "y", "d": "y"}])
    """Each item's group, such as its type pair."""


class ScoringRequest(Grouped, ScoringOptions):
    """A clustering and its reference."""

    predicted: Partition = Field(examples=[[["a", "b", "c"], ["d"]]])
    reference: Partition = Field(examples=[{"a": "buy", "b": "buy", "c": "sue", "d": "sue"}])


class ComparisonRequest(Grouped, ScoringOptions):
    """Two clusterings and their reference. Intervals are always drawn."""

    first: Partition = Field(examples=[[["a", "b", "c"], ["d"]]])
    second: Partition = Field(examples=[[["a", "b"], ["c", "d"]]])
    reference: Partition = Field(examples=[{"a": "buy", "b": "buy", "c": "sue", "d": "sue"}])


class InternalRequest(Grouped, InternalOptions):
    """A clustering and its similarity graph."""

    predicted: Partition = Field(examples=[[["a", "b", "c"], ["d"]]])
    graph: Graph


class BinaryRequest(Request):
    """True/false decisions: two lists of one length, or two objects with the same items."""

    predicted: Annotated[list[bool], Field(fail_fast=True)] | dict[str, bool] = Field(
        examples=[[True, True, False]]
    )
    reference: Annotated[list[bool], Field(fail_fast=True)] | dict[str, bool] = Field(
        examples=[[True, False, False]]
    )
    beta: float = Field(1.0, ge=0.001, le=1000)


class EvaluationRequest(ScoringOptions, InternalOptions):
    """A stored clustering to measure, pooled and for each type pair."""

    clustering: Id
    reference: Name | None = None
    baseline: Id | None = None
    """A second clustering, to compare it with."""
    internal: bool = False
    """Measure against the similarity graph. That is always done if there is no reference."""
    intervals: bool = True
    errors: int = Field(10, ge=0, le=1000)


class EvaluationSummary(Schema):
    """What was measured, and the headline figures."""

    id: str
    clustering: str
    method: Method
    corpus: str | None
    baseline: str | None
    reference: str | None
    reference_revision: int | None = None
    pairwise_f1: float | None = None
    bcubed_f1: float | None = None
    created_at: datetime.datetime


class Evaluation(EvaluationSummary):
    """The measures of a stored clustering. It outlives the clustering and the reference."""

    parameters: EvaluationRequest
    scores: Scores | None = None
    """Against the reference. Its groups are the type pairs."""
    internal: InternalScores | None = None
    baseline_scores: Scores | None = None
    baseline_internal: InternalScores | None = None
    differences: dict[str, Difference] | None = None
    """`first` is the baseline, so a positive difference favours the clustering."""
    examples: dict[str, Relation] = {}
    """The relations that the error reports give as examples, by id."""
