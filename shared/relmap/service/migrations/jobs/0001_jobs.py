"""A service's jobs and their tasks."""

import sqlalchemy as sa
from alembic import context, op

from relmap.service.database import Key, Text, Timestamp

revision = "jobs_0001"
down_revision = None


def upgrade() -> None:
    service = context.config.attributes["service"]
    op.create_table(
        f"{service}_jobs",
        sa.Column("number", Key, primary_key=True),
        sa.Column("id", Text, nullable=False, unique=True),
        sa.Column("kind", Text, nullable=False),
        sa.Column("status", Text, nullable=False, index=True),
        sa.Column("params", sa.JSON, nullable=False),
        sa.Column("uses", sa.JSON, nullable=False),
        sa.Column("report", sa.JSON, nullable=False),
        sa.Column("stage", Text, nullable=False),
        sa.Column("done", sa.BigInteger, nullable=False),
        sa.Column("total", sa.BigInteger),
        sa.Column("result_url", Text),
        sa.Column("error", Text),
        sa.Column("idempotency_key", Text, unique=True),
        sa.Column("fingerprint", Text),
        sa.Column("request_id", Text),
        sa.Column("served_at", sa.Double, nullable=False),
        sa.Column("created_at", Timestamp, nullable=False),
        sa.Column("finished_at", Timestamp),
        sqlite_autoincrement=True,
    )
    op.create_table(
        f"{service}_tasks",
        sa.Column("id", Key, primary_key=True),
        sa.Column("job", Key, sa.ForeignKey(f"{service}_jobs.number"), nullable=False, index=True),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("lease", Text, index=True),
        sa.Column("available_at", sa.Double, nullable=False),
    )
    op.create_table(
        f"{service}_payloads",
        sa.Column("task", Key, sa.ForeignKey(f"{service}_tasks.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
