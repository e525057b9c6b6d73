"""The job routes that every service has."""

import time
from typing import Annotated

import anyio
from fastapi import Query
from starlette.concurrency import run_in_threadpool

from relmap.schemas.base import Page
from relmap.schemas.jobs import Job, Status
from relmap.service.jobs import as_job
from relmap.service.paging import Paging
from relmap.service.routing import Ctx, make_router

MAX_WAIT = 300

router = make_router(prefix="/v1/jobs", tags=["jobs"])


@router.get("")
def list_jobs(
    context: Ctx, paging: Paging, status: Status | None = None, uses: str | None = None
) -> Page[Job]:
    """Jobs, newest first. With `uses`, such as `corpus news`, the unfinished ones that use that."""
    table = context.jobs.table
    query = table.select().filter_by(status=status) if status else table.select()
    with context.database.read() as connection:
        if uses is not None:
            query = query.where(
                table.c.number.in_([job.number for job in context.jobs.using(connection, uses)])
            )
        return paging.by_key(connection, query, table.c.number, as_job, descending=True)


@router.get("/{job_id}")
async def get_job(
    context: Ctx, job_id: str, wait: Annotated[float, Query(ge=0, allow_inf_nan=False)] = 0
) -> Job:
    """A job's state. With `wait`, it comes when the job ends or after that many seconds, 300 at most."""
    start = time.monotonic()
    while True:
        job = await run_in_threadpool(context.jobs.get, job_id)
        waited = time.monotonic() - start
        if job.finished or waited >= min(wait, MAX_WAIT):
            return job
        await anyio.sleep(min(0.02 + waited / 5, 0.5, wait - waited))


@router.post("/{job_id}/cancel")
def cancel_job(context: Ctx, job_id: str) -> Job:
    """Stop a job. An ingestion keeps the documents that it had finished, and counts them."""
    return context.jobs.cancel(job_id)


@router.delete("/{job_id}", status_code=204)
def delete_job(context: Ctx, job_id: str) -> None:
    """Forget a finished job. What it made stays."""
    context.jobs.delete(job_id)
