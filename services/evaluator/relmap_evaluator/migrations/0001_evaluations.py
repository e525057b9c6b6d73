"""Stored evaluations."""

import sqlalchemy as sa
from alembic import op

from relmap.service.database import Key, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "evaluator_evaluations",
        sa.Column("number", Key, primary_key=True),
        sa.Column("id", Text, nullable=False, unique=True),
        sa.Column("clustering", Text, nullable=False, index=True),
        sa.Column("reference", Text, index=True),
        sa.Column("corpus", Text, index=True),
        sa.Column("summary", Text, nullable=False),
        sa.Column("record", Text, nullable=False),
        sqlite_autoincrement=True,
    )
