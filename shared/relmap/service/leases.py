"""Who works on which task. A result counts only if its worker still holds the lease."""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import sqlalchemy as sa

from relmap.service.database import is_transient, refusal
from relmap.service.jobs import JobRow, Jobs

MAX_ATTEMPTS = 3
RENEWAL_SECONDS = 2
GRACE_SECONDS = 3  # most work ends or notices by itself, which spares loading the models again


class LeaseLostError(Exception):
    """The job was canceled, or the task went to another worker."""


class Leases:
    """Claims on one service's tasks. Whatever locks a job and its tasks locks the job first."""

    def __init__(self, jobs: Jobs, seconds: float) -> None:
        self._jobs, self._tasks, self._seconds = jobs, jobs.tasks, seconds
        self._database = jobs.database
        # The database's clock, since workers' own may differ.
        self._clock = sa.literal_column(
            "((julianday('now') - 2440587.5) * 86400)"
            if jobs.database.is_sqlite
            else "extract(epoch from clock_timestamp())::float8",
            sa.Double,
        )
        self._free = self._tasks.c.available_at <= self._clock

    def waiting(self) -> int:
        """The tasks that no live worker holds."""
        with self._database.read() as connection:
            return connection.execute(sa.select(sa.func.count()).where(self._free)).scalar_one()

    def claim(self) -> str | None:
        """Lease a task of the job that was served longest ago, so that small jobs pass large ones."""
        jobs, tasks = self._jobs.table, self._tasks
        next_job = jobs.select().where(jobs.c.number.in_(sa.select(tasks.c.job).where(self._free)))
        next_job = next_job.order_by(jobs.c.served_at, jobs.c.number).limit(1).with_for_update()
        while self.waiting():
            job = None
            try:
                with self._database.write() as connection:
                    job = connection.execute(next_job).first()
                    if job is not None and (lease := self._lease_task(connection, job)):
                        return lease
            except sa.exc.OperationalError as error:
                if job is None or is_transient(error):
                    raise
                self._jobs.abandon(job.id, refusal(error))
        return None

    @contextmanager
    def renewed(self, lease: str, stop: Callable[[], object]) -> Iterator[None]:
        """Keep a lease alive while the block runs. If the block outlasts it, call `stop`."""
        done = threading.Event()

        def renew() -> None:
            while not done.wait(min(self._seconds / 4, RENEWAL_SECONDS)):
                with suppress(sa.exc.SQLAlchemyError):  # the next renewal may get through
                    if not self._change(lease, **self._until(self._seconds)) and not done.wait(GRACE_SECONDS):
                        stop()

        threading.Thread(target=renew, daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def release(self, lease: str, delay: float = 0, count_attempt: bool = False) -> None:
        """Hand a task back. If the database is away, the lease runs out by itself."""
        attempts = self._tasks.c.attempts - int(not count_attempt)
        with suppress(sa.exc.SQLAlchemyError):
            self._change(lease, lease=None, attempts=attempts, **self._until(delay))

    def job_of(self, connection: sa.Connection, lease: str, for_update: bool = False) -> JobRow:
        """The job, provided that the lease still holds."""
        jobs, held = self._jobs.table, sa.select(self._tasks.c.job).filter_by(lease=lease)
        query = jobs.select().where(jobs.c.number.in_(held))
        job = connection.execute(query.with_for_update() if for_update else query).first()
        # Asked again, as the lease may have changed hands while the lock was awaited.
        if job is None or connection.scalar(held) is None:
            raise LeaseLostError
        return job

    def _lease_task(self, connection: sa.Connection, job: JobRow) -> str | None:
        tasks = self._tasks
        free = tasks.select().filter_by(job=job.number).where(self._free)
        task = connection.execute(free.order_by(tasks.c.id).limit(1).with_for_update()).first()
        if task is None:
            return None
        if task.attempts >= MAX_ATTEMPTS:
            reason = f"Its worker died {MAX_ATTEMPTS} times on the same task. It may need more memory."
            self._jobs.end(connection, job, "failed", reason)
            return None
        lease = uuid.uuid4().hex
        claimed = {"lease": lease, "attempts": task.attempts + 1, **self._until(self._seconds)}
        connection.execute(tasks.update().filter_by(id=task.id).values(claimed))
        stage = job.kind if job.status == "queued" else job.stage
        self._jobs.update(connection, job.number, status="running", stage=stage, served_at=self._clock)
        return lease

    def _until(self, seconds: float) -> dict[str, Any]:
        return {"available_at": self._clock + seconds}

    def _change(self, lease: str, /, **values: Any) -> bool:
        with self._database.write() as connection:
            return connection.execute(self._tasks.update().filter_by(lease=lease).values(values)).rowcount > 0
