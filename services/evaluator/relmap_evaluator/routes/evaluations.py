"""Evaluations of stored clusterings."""

from contextlib import suppress

import sqlalchemy as sa

from relmap.errors import InputError, PeerDownError
from relmap.schemas.base import Page
from relmap.schemas.evaluations import Evaluation, EvaluationRequest, EvaluationSummary
from relmap.schemas.jobs import Job
from relmap.service.jobs import Submission
from relmap.service.paging import Paging
from relmap.service.routing import Ctx, Submit, make_router
from relmap_evaluator import store
from relmap_evaluator.references import store as references

router = make_router(prefix="/v1/evaluations", tags=["evaluations"])


@router.post("", status_code=202)
def start_evaluation(body: EvaluationRequest, context: Ctx, submit: Submit) -> Job:
    """Measure a stored clustering against a stored reference or its own graph, alone or beside a baseline."""
    clusterings = [name for name in (body.clustering, body.baseline) if name]
    with suppress(PeerDownError):  # the job waits for the clusterer
        for clustering in clusterings:
            if not context.client.clusterer.clustering(clustering).relations:
                raise InputError(f"Clustering {clustering} holds no relations.", field="clustering")

    def check_reference(connection: sa.Connection) -> None:
        if body.reference and not references.read(connection, body.reference).relations:
            raise InputError(f"Reference {body.reference!r} is empty.", "Add relations to it.", "reference")

    uses = [f"clustering {name}" for name in clusterings] + [f"reference {body.reference}"] * bool(
        body.reference
    )
    return submit(Submission("evaluate", [b""], body.model_dump(), uses), check_reference)


@router.get("")
def list_evaluations(
    context: Ctx,
    paging: Paging,
    clustering: str | None = None,
    reference: str | None = None,
    corpus: str | None = None,
) -> Page[EvaluationSummary]:
    """Newest first."""
    with context.database.read() as connection:
        return store.page(connection, paging, clustering=clustering, reference=reference, corpus=corpus)


@router.get("/{evaluation_id}")
def read_evaluation(evaluation_id: str, context: Ctx) -> Evaluation:
    with context.database.read() as connection:
        return store.read(connection, evaluation_id)


@router.delete("/{evaluation_id}", status_code=204)
def delete_evaluation(evaluation_id: str, context: Ctx) -> None:
    with context.database.write() as connection:
        store.delete(connection, evaluation_id)
