"""Scoring clusterings against references."""

from fastapi import Request, Response

from relmap.errors import InputError
from relmap.schemas.evaluations import EvaluationRequest
from relmap.service.paging import Paging
from relmap.service.routing import Ctx, Submit
from relmap_evaluator.references import store as references
from relmap_evaluator.routes import evaluations as api
from relmap_evaluator.workbench.pages import Faults, Form, filled, make_pages, render, see
from relmap_evaluator.workbench.routes.jobs import watch
from relmap_evaluator.workbench.view import View

router = make_pages("/evaluations")


@router.get("")
def evaluations_page(
    request: Request, context: Ctx, page: Paging, clustering: str = "", reference: str = ""
) -> Response:
    """The form starts on what was asked for, and otherwise on a map and a reference of one corpus."""
    faults = Faults()
    clusterings = faults.spare(lambda: list(context.client.clusterer.clusterings())) or []
    with context.database.read() as connection:
        stored = references.summaries(connection)
    fitting = [known for known in stored if known.name == reference] or [r for r in stored if r.relations]
    corpora = {known.corpus for known in fitting}
    chosen = max(clusterings, key=lambda c: (c.id == clustering, c.corpus in corpora, c.is_map), default=None)
    likely = next((r for r in fitting if reference or (chosen and r.corpus in (chosen.corpus, None))), None)
    return render(
        request,
        "evaluations.html",
        evaluations=api.list_evaluations(context, page),
        clusterings=clusterings,
        chosen=chosen,
        likely=likely,
        references=stored,
        faults=faults,
    )


@router.post("")
def evaluate(context: Ctx, form: Form, submit: Submit) -> Response:
    asked = EvaluationRequest(**filled(form))
    if asked.baseline == asked.clustering:
        raise InputError("That compares a clustering with itself.", "Choose another one, or none.")
    return watch("evaluator", api.start_evaluation(asked, context, submit))


@router.get("/{evaluation_id}")
def evaluation_page(request: Request, context: Ctx, evaluation_id: str) -> Response:
    """An evaluation outlives what it measured, so the page links to whatever is left."""
    evaluation, clusterer, faults = (
        api.read_evaluation(evaluation_id, context),
        context.client.clusterer,
        Faults(),
    )
    clustering = faults.spare(lambda: clusterer.clustering(evaluation.clustering))
    other = None if faults else evaluation.baseline
    with context.database.read() as connection:
        name = evaluation.reference
        reference = faults.spare(lambda: references.read(connection, name)) if name else None
    return render(
        request,
        "evaluation.html",
        evaluation=evaluation,
        source=(clustering or evaluation.corpus)
        and View(evaluation.corpus, clustering, pinned=bool(clustering)),
        baseline=other and faults.spare(lambda: clusterer.clustering(other)),
        cluster_ids={cluster.name: cluster.id for cluster in reference.clusters} if reference else {},
        faults=faults,
    )


@router.post("/{evaluation_id}/delete")
def delete(context: Ctx, evaluation_id: str) -> Response:
    api.delete_evaluation(evaluation_id, context)
    return see("/evaluations")
