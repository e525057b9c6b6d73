"""Corpora, documents and blocks of candidates."""

import sqlalchemy as sa
from alembic import op

from relmap.service.database import Key, Text, Timestamp

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "extractor_corpora",
        sa.Column("key", Key, primary_key=True),
        sa.Column("name", Text, nullable=False, unique=True),
        sa.Column("uid", Text, nullable=False),
        sa.Column("options", sa.JSON, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("documents", sa.Integer, nullable=False),
        sa.Column("tally", sa.JSON, nullable=False),
        sa.Column("created_at", Timestamp, nullable=False),
        sa.Column("updated_at", Timestamp, nullable=False),
    )
    op.create_table(
        "extractor_documents",
        sa.Column("key", Key, primary_key=True, autoincrement=False),
        sa.Column("corpus", Key, sa.ForeignKey("extractor_corpora.key", ondelete="CASCADE"), nullable=False),
        sa.Column("id", Text, nullable=False),
        sa.Column("live", sa.Boolean, nullable=False),
        sa.Column("submitted", sa.BigInteger, nullable=False),
        sa.Column("digest", Text, nullable=False),
        sa.Column("added_at", Timestamp, nullable=False),
        sa.Column("date", sa.Date),
        sa.Column("title", Text),
        sa.Column("skipped", sa.JSON),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.Index("extractor_documents_by_id", "corpus", "id", "live"),
        sa.Index("extractor_documents_in_order", "corpus", "live", "key"),
    )
    op.create_table(
        "extractor_blocks",
        sa.Column("key", Key, primary_key=True),
        sa.Column(
            "document", Key, sa.ForeignKey("extractor_documents.key", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("tally", Text, nullable=False),
        sa.Column("groups", sa.LargeBinary, nullable=False),
        sa.Column("postings", sa.LargeBinary, nullable=False),
        sa.Column("records", sa.LargeBinary, nullable=False),
        sa.Index("extractor_blocks_by_document", "document", "tally"),
    )
