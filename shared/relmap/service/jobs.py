"""Jobs as their submitter sees them. The SQL row is the truth, whoever does the work."""

import hashlib
import json
import math
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from relmap import tracing
from relmap.errors import BusyError, ConflictError, InputError, NotFoundError
from relmap.schemas.jobs import Job, JobProgress, Status
from relmap.service.database import Database, lock, now
from relmap.service.job_tables import job_tables

if TYPE_CHECKING:
    from relmap.service.tasks import Task

ACTIVE = ("queued", "running")

JobRow = sa.Row[*tuple[Any, ...]]


@dataclass(frozen=True)
class JobKind:
    """How a service does one kind of job."""

    run: Callable[["Task"], None]
    """Does one task, and ends with `Task.commit`."""
    finish: Callable[[sa.Connection, JobRow, Status], dict[str, Any]] | None = None
    """Runs in the transaction that ends the job, however it ends, and adds to the job's record."""


@dataclass
class Submission:
    """A job to be. Each payload is the input of one task, which any worker may take."""

    kind: str
    payloads: Iterable[bytes]
    params: dict[str, Any] = field(default_factory=dict)
    uses: Sequence[str] = ()
    total: int | None = None
    report: dict[str, Any] = field(default_factory=dict)


class Jobs:
    """One service's jobs."""

    def __init__(self, database: Database, kinds: Mapping[str, JobKind], limit: int) -> None:
        self.database, self.kinds, self.limit = database, kinds, limit
        self.table, self.tasks, self.payloads = job_tables(database.service)
        self.active = self.table.c.status.in_(ACTIVE)

    def submit(
        self,
        connection: sa.Connection,
        submission: Submission,
        key: str | None = None,
        prepare: Callable[[sa.Connection], object] | None = None,
    ) -> Job:
        """Store a job, or return the one that was stored for the same request under this key."""
        self.hold_submissions(connection)
        fingerprint = hashlib.sha256(json.dumps([submission.kind, submission.params]).encode())
        earlier = key and connection.execute(self.table.select().filter_by(idempotency_key=key)).first()
        if earlier:
            for payload in submission.payloads:
                fingerprint.update(payload)
            if earlier.fingerprint != fingerprint.hexdigest():
                raise InputError(
                    "This Idempotency-Key was used for another request.", "Send a new key.", "Idempotency-Key"
                )
            return as_job(earlier)
        self._refuse_if_full(connection)
        if prepare:
            prepare(connection)
        row = connection.execute(
            self.table.insert().returning(self.table),
            {name: getattr(submission, name) for name in ("kind", "params", "uses", "total", "report")}
            | {"id": uuid.uuid4().hex[:16], "status": "queued", "stage": "queued", "done": 0, "served_at": 0}
            | {"idempotency_key": key, "request_id": tracing.request_id.get(), "created_at": now()},
        ).one()
        new_task = self.tasks.insert().values(job=row.number, attempts=0, available_at=0)
        for payload in submission.payloads:
            fingerprint.update(payload)
            task = connection.scalar(new_task.returning(self.tasks.c.id))
            connection.execute(self.payloads.insert(), {"task": task, "content": payload})
        self.update(connection, row.number, fingerprint=fingerprint.hexdigest())
        return as_job(row)

    def get(self, job_id: str) -> Job:
        with self.database.read() as connection:
            return as_job(self._row(connection, job_id))

    def cancel(self, job_id: str) -> Job:
        """End a job now. Its workers lose their leases, so nothing more of it is stored."""
        with self.database.write() as connection:
            row = self._row(connection, job_id, for_update=True)
            if row.status in ACTIVE:
                self.end(connection, row, "canceled")
        return self.get(job_id)

    def delete(self, job_id: str) -> None:
        with self.database.write() as connection:
            row = self._row(connection, job_id)
            if row.status in ACTIVE:
                raise ConflictError(f"Job {job_id} has not finished.", "Cancel it first.")
            connection.execute(self.tasks.delete().filter_by(job=row.number))
            connection.execute(self.table.delete().filter_by(id=job_id))

    def end(self, connection: sa.Connection, row: JobRow, status: Status, error: str | None = None) -> None:
        """End a job whose row is locked."""
        abandoned = self.tasks.c.available_at == math.inf
        connection.execute(self.tasks.delete().where((self.tasks.c.job == row.number) | abandoned))
        finish = self.kinds[row.kind].finish
        report = row.report | (finish(connection, row, status) if finish else {})
        self.update(
            connection, row.number, status=status, stage=status, error=error, report=report, finished_at=now()
        )

    def abandon(self, job_id: str, error: str) -> None:
        """Fail a job with the least writing, for a disk too full to keep its results or drop its input."""
        with self.database.write_with_reserve() as connection:
            row = self._row(connection, job_id, for_update=True)
            if row.status in ACTIVE:
                tasks = self.tasks.update().filter_by(job=row.number)
                connection.execute(tasks.values(lease=None, available_at=math.inf))
                self.update(
                    connection, row.number, status="failed", stage="failed", error=error, finished_at=now()
                )

    def update(self, connection: sa.Connection, number: int, **values: Any) -> JobRow:
        return connection.execute(
            self.table.update().filter_by(number=number).values(values).returning(self.table)
        ).one()

    def using(self, connection: sa.Connection, resource: str) -> list[JobRow]:
        """The unfinished jobs that use something, such as `corpus news`."""
        return [
            row for row in connection.execute(self.table.select().where(self.active)) if resource in row.uses
        ]

    def refuse_if_used(self, connection: sa.Connection, resource: str) -> None:
        """Call it in the transaction that deletes the resource."""
        self.hold_submissions(connection)
        for row in self.using(connection, resource):
            raise in_use(self.database.service, row.id, resource)

    def hold_submissions(self, connection: sa.Connection) -> None:
        """Let no other job be submitted until this transaction ends."""
        lock(connection, self.table.name)

    def _refuse_if_full(self, connection: sa.Connection) -> None:
        if connection.execute(sa.select(sa.func.count()).where(self.active)).scalar_one() >= self.limit:
            raise BusyError(f"{self.limit} jobs are waiting already.", "Try again when some have finished.")

    def _row(self, connection: sa.Connection, job_id: str, for_update: bool = False) -> JobRow:
        query = self.table.select().filter_by(id=job_id)
        row = connection.execute(query.with_for_update() if for_update else query).first()
        if row is None:
            raise NotFoundError(f"The {self.database.service} has no job {job_id!r}.", "See /v1/jobs.")
        return row


def in_use(service: str, job_id: str, resource: str) -> ConflictError:
    return ConflictError(f"The {service}'s job {job_id} is using {resource}.", "Wait for it or cancel it.")


def as_job(row: JobRow) -> Job:
    progress = JobProgress(stage=row.stage, done=row.done, total=row.total)
    return Job.model_validate({**row._mapping, **row.report, "progress": progress})
