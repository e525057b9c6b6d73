"""A clustering's similarity graph. It is large and seldom wanted, so a worker makes it on demand."""

from typing import Literal

from fastapi import Response
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from relmap.errors import ConflictError, UnavailableError
from relmap.formats import graphs
from relmap.schemas.graphs import Graph
from relmap.schemas.jobs import Job
from relmap.service.context import Context
from relmap.service.job_routes import MAX_WAIT, get_job
from relmap.service.jobs import Submission, as_job
from relmap.service.routing import Ctx, make_router
from relmap_clusterer.routes.clusterings import Stored
from relmap_clusterer.store import clusterings

router = make_router(prefix="/v1/clusterings", tags=["clusterings"])


@router.get("/{clustering_id}/graph", response_model=Graph, responses={200: {"content": {graphs.NPZ: {}}}})
async def read_graph(clustering: Stored, context: Ctx, format: Literal["json", "npz"] = "json") -> Response:
    """The method's own similarity graph. A worker computes it while the first request for it waits."""
    while not (content := await run_in_threadpool(clusterings.graph, context.database, clustering.id)):
        if job := await run_in_threadpool(_graph_job, context, clustering.id):
            await _wait_for(context, job)
    if format == "npz":
        return Response(content, media_type=graphs.NPZ)
    graph = await run_in_threadpool(graphs.read_npz, content)
    return StreamingResponse(graphs.json_chunks(graph), media_type="application/json")


def _graph_job(context: Context, clustering_id: str) -> Job | None:
    """The job that is computing this graph, or else a new one, unless one has just finished."""
    resource = f"clustering {clustering_id}"
    with context.database.write() as connection:
        context.jobs.hold_submissions(connection)
        clusterings.find(connection, clustering_id)
        for row in context.jobs.using(connection, resource):
            return as_job(row)
        if clusterings.has_graph(connection, clustering_id):
            return None
        job = context.jobs.submit(connection, Submission("graph", [clustering_id.encode()], uses=[resource]))
    context.work_arrived.set()
    return job


async def _wait_for(context: Context, job: Job) -> None:
    job = await get_job(context, job.id, MAX_WAIT)
    if not job.finished:
        raise UnavailableError(f"Job {job.id} has not computed the graph yet.", "Ask again.")
    if job.status != "succeeded":
        raise ConflictError(job.error or f"Job {job.id}, which computes the graph, was canceled.")
