"""Watching a job."""

from typing import Literal

from fastapi import Request, Response

from relmap.schemas.jobs import Job
from relmap.service.context import Context
from relmap.service.routing import Ctx
from relmap_evaluator.workbench.pages import back, make_pages, render, see
from relmap_evaluator.workbench.templating import url
from relmap_evaluator.workbench.view import View

router = make_pages("/jobs/{service}/{job_id}")

ServiceName = Literal["extractor", "clusterer", "evaluator"]


def watch(service: ServiceName, job: Job, corpus: str | None = None) -> Response:
    return see(url("/jobs/{}/{}", service, job.id, corpus=corpus))


@router.get("")
def job_page(
    request: Request, context: Ctx, service: ServiceName, job_id: str, corpus: str | None = None
) -> Response:
    job = context.jobs.get(job_id) if service == "evaluator" else getattr(context.client, service).job(job_id)
    if job.status == "succeeded" and service != "extractor":
        return see(_result(context, service, job))
    return render(request, "job.html", job=job, service=service, view=corpus and View(corpus))


@router.post("/cancel")
def cancel(request: Request, context: Ctx, service: ServiceName, job_id: str) -> Response:
    (context.jobs if service == "evaluator" else getattr(context.client, service)).cancel(job_id)
    return back(request, url("/jobs/{}/{}", service, job_id))


def _result(context: Context, service: ServiceName, job: Job) -> str:
    if service == "evaluator":
        return url("/evaluations/{}", job.result_id)
    clustering = context.client.clusterer.clustering(job.result_id)
    view = View(clustering.corpus, clustering, pinned=not clustering.is_map)
    return view.url("/new" if clustering.previous else "")
