"""Probes and Prometheus metrics."""

import sqlalchemy as sa
from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, Histogram, generate_latest

from relmap import __version__
from relmap.service.context import Context
from relmap.service.database import now
from relmap.service.routing import Ctx

router = APIRouter(tags=["operations"])  # a monitor may add query parameters of its own


class Metrics:
    """One service's metrics. Those of jobs are read from the database, so every replica gives the same."""

    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        self.requests = Histogram(
            "relmap_request_seconds", "Time to answer.", ["method", "route", "status"], registry=registry
        )
        self._jobs = Gauge("relmap_jobs", "Jobs by status.", ["status"], registry=registry)
        self._depth = Gauge("relmap_queue_depth", "Jobs that are queued or running.", registry=registry)
        self._tasks = Gauge("relmap_waiting_tasks", "Tasks that wait for a worker.", registry=registry)
        self._age = Gauge(
            "relmap_oldest_job_age_seconds", "Age of the oldest unfinished job.", registry=registry
        )

    def render(self, context: Context) -> bytes:
        jobs = context.jobs.table
        with context.database.read() as connection:
            counts = connection.execute(
                sa.select(jobs.c.status, sa.func.count()).group_by(jobs.c.status)
            ).all()
            unfinished = connection.scalars(sa.select(jobs.c.created_at).where(context.jobs.active)).all()
        self._jobs.clear()
        for status, count in counts:
            self._jobs.labels(status).set(count)
        self._depth.set(len(unfinished))
        self._tasks.set(context.leases.waiting())
        self._age.set((now() - min(unfinished)).total_seconds() if unfinished else 0)
        return generate_latest(self._registry)


@router.get("/health")
async def health(context: Ctx) -> dict[str, str]:
    """The process is up."""
    return {"status": "ok", "service": context.service.name, "version": __version__}


@router.get("/ready")
def ready(context: Ctx) -> dict[str, str]:
    """The service reaches its database. It takes jobs even while Redis or a peer is down."""
    context.leases.waiting()
    return {"status": "ready"}


@router.get("/metrics", response_class=Response)
def metrics(context: Ctx, request: Request) -> Response:
    """Metrics in Prometheus's text format."""
    return Response(request.app.state.metrics.render(context), media_type=CONTENT_TYPE_LATEST)
