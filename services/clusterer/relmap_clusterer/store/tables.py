"""The tables, as the migrations leave them."""

import sqlalchemy as sa

from relmap.service.database import Key, Text

metadata = sa.MetaData()

clusterings = sa.Table(
    "clusterer_clusterings",
    metadata,
    sa.Column("number", Key, primary_key=True),
    sa.Column("id", Text, nullable=False, unique=True),
    sa.Column("corpus", Text, index=True),
    sa.Column("is_map", sa.Boolean, nullable=False),
    sa.Column("summary", Text, nullable=False),
    sqlite_autoincrement=True,
)

blocks = sa.Table(
    "clusterer_blocks",
    metadata,
    sa.Column("clustering", Text, sa.ForeignKey(clusterings.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("kind", Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("content", sa.LargeBinary, nullable=False),
)

edits = sa.Table(
    "clusterer_edits",
    metadata,
    sa.Column("number", Key, primary_key=True),
    sa.Column("id", Text, nullable=False, unique=True),
    sa.Column("corpus", Text, nullable=False),
    sa.Column("corpus_uid", Text, nullable=False, index=True),
    sa.Column("edit", Text, nullable=False),
    sa.Column("rule", Text, nullable=False),
    sqlite_autoincrement=True,
)
