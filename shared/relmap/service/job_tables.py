"""The tables behind a service's jobs."""

import sqlalchemy as sa

from relmap.service.database import Key, Text, Timestamp


def job_tables(service: str) -> tuple[sa.Table, sa.Table, sa.Table]:
    """Jobs, their unfinished tasks, and the tasks' input, apart so that renewing a lease writes little."""
    metadata = sa.MetaData()
    jobs = sa.Table(
        f"{service}_jobs",
        metadata,
        sa.Column("number", Key, primary_key=True),  # the order of submission, never reused
        sa.Column("id", Text, nullable=False, unique=True),
        sa.Column("kind", Text, nullable=False),
        sa.Column("status", Text, nullable=False, index=True),
        sa.Column("params", sa.JSON, nullable=False),
        sa.Column("uses", sa.JSON, nullable=False),  # what cannot be deleted until the job ends
        sa.Column("report", sa.JSON, nullable=False),  # further fields of the job's record
        sa.Column("stage", Text, nullable=False),
        sa.Column("done", sa.BigInteger, nullable=False),
        sa.Column("total", sa.BigInteger),
        sa.Column("result_url", Text),
        sa.Column("error", Text),
        sa.Column("idempotency_key", Text, unique=True),
        sa.Column("fingerprint", Text),
        sa.Column("request_id", Text),
        sa.Column("served_at", sa.Double, nullable=False),  # when a worker last took one of its tasks
        sa.Column("created_at", Timestamp, nullable=False),
        sa.Column("finished_at", Timestamp),
    )
    tasks = sa.Table(
        f"{service}_tasks",
        metadata,
        sa.Column("id", Key, primary_key=True),
        sa.Column("job", Key, sa.ForeignKey(jobs.c.number), nullable=False, index=True),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("lease", Text, index=True),
        sa.Column("available_at", sa.Double, nullable=False),  # when its lease runs out
    )
    payloads = sa.Table(
        f"{service}_payloads",
        metadata,
        sa.Column("task", Key, sa.ForeignKey(tasks.c.id, ondelete="CASCADE"), primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    return jobs, tasks, payloads
