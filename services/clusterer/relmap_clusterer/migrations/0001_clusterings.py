"""Clusterings and edits."""

import sqlalchemy as sa
from alembic import op

from relmap.service.database import Key, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "clusterer_clusterings",
        sa.Column("number", Key, primary_key=True),
        sa.Column("id", Text, nullable=False, unique=True),
        sa.Column("corpus", Text, index=True),
        sa.Column("is_map", sa.Boolean, nullable=False),
        sa.Column("summary", Text, nullable=False),
        sqlite_autoincrement=True,
    )
    owner = sa.ForeignKey("clusterer_clusterings.id", ondelete="CASCADE")
    op.create_table(
        "clusterer_blocks",
        sa.Column("clustering", Text, owner, primary_key=True),
        sa.Column("kind", Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "clusterer_edits",
        sa.Column("number", Key, primary_key=True),
        sa.Column("id", Text, nullable=False, unique=True),
        sa.Column("corpus", Text, nullable=False),
        sa.Column("corpus_uid", Text, nullable=False, index=True),
        sa.Column("edit", Text, nullable=False),
        sa.Column("rule", Text, nullable=False),
        sqlite_autoincrement=True,
    )
