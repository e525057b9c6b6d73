"""Running one leased task, in whichever process."""

import datetime
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import sqlalchemy as sa

from relmap import tracing
from relmap.errors import PeerDownError, RelmapError
from relmap.service.context import Context
from relmap.service.database import is_transient, now, refusal
from relmap.service.leases import LeaseLostError

PEER_PATIENCE = datetime.timedelta(hours=1)
RETRY_SECONDS = 2

log = logging.getLogger(__name__)


class Task:
    """A share of a job, as the code that does it sees it."""

    def __init__(self, context: Context, lease: str) -> None:
        self.context, self._lease = context, lease
        self._reported = ("", 0.0)
        jobs = context.jobs
        with context.database.read() as connection:
            self.job = context.leases.job_of(connection, lease)
            query = sa.select(jobs.payloads.c.content).join(jobs.tasks).where(jobs.tasks.c.lease == lease)
            self.payload: bytes = connection.execute(query).scalar_one()

    def progress(self, stage: str, done: int, total: int | None) -> None:
        """Record progress, and stop the work if the job was canceled. Not to be called within a write."""
        if stage == self._reported[0] and time.monotonic() - self._reported[1] < 0.5:
            return
        self._reported = (stage, time.monotonic())
        with self.context.database.write() as connection:
            self.context.leases.job_of(connection, self._lease, for_update=True)
            self.context.jobs.update(connection, self.job.number, stage=stage, done=done, total=total)

    @contextmanager
    def commit(self, result_url: str, done: int = 0) -> Iterator[sa.Connection]:
        """A write that takes effect only if the lease still holds. A job's last one makes it succeed."""
        jobs = self.context.jobs
        with self.context.database.write() as connection:
            self.context.leases.job_of(connection, self._lease)  # or the rows may clash with a successor's
            yield connection
            job = self.context.leases.job_of(connection, self._lease, for_update=True)
            connection.execute(jobs.tasks.delete().filter_by(lease=self._lease))
            if connection.scalar(sa.select(jobs.tasks.c.id).filter_by(job=job.number).limit(1)):
                jobs.update(connection, job.number, done=job.done + done)
            else:
                job = jobs.update(
                    connection, job.number, done=job.total or job.done + done, result_url=result_url
                )
                jobs.end(connection, job, "succeeded")


def execute(context: Context, lease: str) -> None:
    """Do a task. An outage hands it back for later; any other error fails its job."""
    task = None
    try:
        task = Task(context, lease)
        tracing.request_id.set(task.job.request_id)
        log.info("task started", extra={"job": task.job.id, "kind": task.job.kind})
        context.service.jobs[task.job.kind].run(task)
    except LeaseLostError:
        log.info("task dropped: its job was canceled or another worker has it")
    except Exception as error:
        if is_transient(error):
            context.leases.release(lease, RETRY_SECONDS)
        elif isinstance(error, PeerDownError) and task and now() - task.job.created_at < PEER_PATIENCE:
            with suppress(LeaseLostError, sa.exc.SQLAlchemyError):
                task.progress(f"waiting: {error.cause}", 0, None)
            context.leases.release(lease, RETRY_SECONDS)
        else:
            log.log(
                logging.INFO if isinstance(error, RelmapError) else logging.ERROR, "job failed", exc_info=True
            )
            _fail(context, lease, error)


def _fail(context: Context, lease: str, error: Exception) -> None:
    if isinstance(error, sa.exc.DBAPIError):
        reason = refusal(error)
    else:
        reason = str(error) if isinstance(error, RelmapError) else f"{type(error).__name__}: {error}"
    database, leases, jobs = context.database, context.leases, context.jobs
    with suppress(LeaseLostError, sa.exc.SQLAlchemyError):  # failing that, the lease runs out
        try:
            with database.write() as connection:
                jobs.end(connection, leases.job_of(connection, lease, for_update=True), "failed", reason)
        except sa.exc.SQLAlchemyError:
            with database.read() as connection:
                job = leases.job_of(connection, lease)
            jobs.abandon(job.id, reason)
