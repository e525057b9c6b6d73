"""The evaluator's routes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic_core import to_json

from relmap.client.peer import Model, Peer, route
from relmap.schemas.base import Page
from relmap.schemas.evaluations import Evaluation, EvaluationRequest, EvaluationSummary
from relmap.schemas.graphs import Graph
from relmap.schemas.jobs import Job
from relmap.schemas.scores import BinaryScores, Comparison, InternalScores, Scores

Partition = Mapping[Any, Any] | Sequence[Sequence[Any]]
Decisions = Mapping[str, bool] | Sequence[bool]


class EvaluatorClient(Peer):
    """Clusterings in, scores out. `options` are the other fields of each route's body."""

    name = "evaluator"

    def evaluate(self, predicted: Partition, reference: Partition, **options: Any) -> Scores:
        """Score a clustering at once."""
        return self._post(Scores, "/v1/evaluate", predicted=predicted, reference=reference, **options)

    def compare(
        self, first: Partition, second: Partition, reference: Partition, **options: Any
    ) -> Comparison:
        """Say which of two clusterings is the better."""
        return self._post(
            Comparison, "/v1/evaluate/compare", first=first, second=second, reference=reference, **options
        )

    def evaluate_internal(self, predicted: Partition, graph: Graph, **options: Any) -> InternalScores:
        """Score a clustering against its similarity graph."""
        return self._post(
            InternalScores, "/v1/evaluate/internal", predicted=predicted, graph=dict(graph), **options
        )

    def evaluate_binary(self, predicted: Decisions, reference: Decisions, **options: Any) -> BinaryScores:
        """Score true/false decisions."""
        return self._post(
            BinaryScores, "/v1/evaluate/binary", predicted=predicted, reference=reference, **options
        )

    def start_evaluation(
        self,
        clustering: str,
        reference: str | None = None,
        idempotency_key: str | None = None,
        **options: Any,
    ) -> Job:
        """Measure a stored clustering. The job's `result_id` is the evaluation's id."""
        body = EvaluationRequest(clustering=clustering, reference=reference, **options)
        return self.submit("/v1/evaluations", body, idempotency_key)

    def evaluations(self, **filters: str | None) -> Iterator[EvaluationSummary]:
        """Stored evaluations, newest first, of any `clustering`, `reference` or `corpus` that is given."""
        return self.paged(EvaluationSummary, "/v1/evaluations", **filters)

    def evaluation_page(
        self, limit: int = 50, cursor: str | None = None, **filters: str | None
    ) -> Page[EvaluationSummary]:
        return self.page(EvaluationSummary, "/v1/evaluations", limit=limit, cursor=cursor, **filters)

    def evaluation(self, evaluation_id: str) -> Evaluation:
        return self.call(Evaluation, "GET", route("/v1/evaluations/{}", evaluation_id))

    def delete_evaluation(self, evaluation_id: str) -> None:
        self.request("DELETE", route("/v1/evaluations/{}", evaluation_id))

    def _post(self, model: type[Model], path: str, **body: Any) -> Model:
        content, headers = to_json(body), {"Content-Type": "application/json"}
        return model.model_validate_json(self.request("POST", path, content=content, headers=headers).content)
