"""References."""

import sqlalchemy as sa
from alembic import op

from relmap.service.database import Key, Text, Timestamp

revision = "0002"
down_revision = "0001"


def _owner() -> sa.Column[int]:
    return sa.Column(
        "reference", Key, sa.ForeignKey("evaluator_references.id", ondelete="CASCADE"), primary_key=True
    )


def upgrade() -> None:
    op.create_table(
        "evaluator_references",
        sa.Column("id", Key, primary_key=True),
        sa.Column("name", Text, nullable=False, unique=True),
        sa.Column("corpus", Text),
        sa.Column("seeds", sa.JSON, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("updated_at", Timestamp, nullable=False),
    )
    op.create_table(
        "evaluator_reference_clusters",
        _owner(),
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", Text),
    )
    op.create_table(
        "evaluator_reference_members",
        _owner(),
        sa.Column("id", Text, primary_key=True),
        sa.Column("cluster", sa.Integer),
        sa.Column("type_pair", Text),
        sa.Column("wording", Text),
        sa.Column("relation", Text),
        sa.Index("evaluator_reference_members_by_cluster", "reference", "cluster", "type_pair"),
    )
    op.create_table(
        "evaluator_reference_changes",
        _owner(),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("summary", Text, nullable=False),
        sa.Column("cluster", sa.Integer),
        sa.Column("relations", sa.Integer, nullable=False),
        sa.Column("editor", Text),
        sa.Column("undone", sa.Boolean, nullable=False),
        sa.Column("made_at", Timestamp, nullable=False),
        sa.Column("difference", Text, nullable=False),
    )
