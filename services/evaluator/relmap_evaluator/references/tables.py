"""The tables of references. An edit blanks a row and never deletes it, so that it can be undone."""

import sqlalchemy as sa

from relmap.service.database import Key, Text, Timestamp

metadata = sa.MetaData()


def _owner() -> sa.Column[int]:
    return sa.Column(
        "reference", Key, sa.ForeignKey("evaluator_references.id", ondelete="CASCADE"), primary_key=True
    )


references = sa.Table(
    "evaluator_references",
    metadata,
    sa.Column("id", Key, primary_key=True),
    sa.Column("name", Text, nullable=False, unique=True),
    sa.Column("corpus", Text),
    sa.Column("seeds", sa.JSON, nullable=False),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("updated_at", Timestamp, nullable=False),
)

clusters = sa.Table(
    "evaluator_reference_clusters",
    metadata,
    _owner(),
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", Text),  # null once deleted
)

members = sa.Table(
    "evaluator_reference_members",
    metadata,
    _owner(),
    sa.Column("id", Text, primary_key=True),
    sa.Column("cluster", sa.Integer),  # null once removed
    sa.Column("type_pair", Text),
    sa.Column("wording", Text),
    sa.Column("relation", Text),
    sa.Index("evaluator_reference_members_by_cluster", "reference", "cluster", "type_pair"),
)

changes = sa.Table(
    "evaluator_reference_changes",
    metadata,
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
