"""The extractor's tables."""

import sqlalchemy as sa

from relmap.service.database import Key, Text, Timestamp

metadata = sa.MetaData()

corpora = sa.Table(
    "extractor_corpora",
    metadata,
    sa.Column("key", Key, primary_key=True),
    sa.Column("name", Text, nullable=False, unique=True),
    sa.Column("uid", Text, nullable=False),
    sa.Column("options", sa.JSON, nullable=False),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("documents", sa.Integer, nullable=False),
    sa.Column("tally", sa.JSON, nullable=False),  # the sum of its blocks'
    sa.Column("created_at", Timestamp, nullable=False),
    sa.Column("updated_at", Timestamp, nullable=False),
)

documents = sa.Table(
    "extractor_documents",
    metadata,
    sa.Column(
        "key", Key, primary_key=True, autoincrement=False
    ),  # its job's number, then its place in the job
    sa.Column("corpus", Key, sa.ForeignKey(corpora.c.key, ondelete="CASCADE"), nullable=False),
    sa.Column("id", Text, nullable=False),
    sa.Column("live", sa.Boolean, nullable=False),  # false until its job ends
    sa.Column("submitted", sa.BigInteger, nullable=False),  # the last job that brought this content
    sa.Column("digest", Text, nullable=False),
    sa.Column("added_at", Timestamp, nullable=False),
    sa.Column("date", sa.Date),
    sa.Column("title", Text),
    sa.Column("skipped", sa.JSON(none_as_null=True)),
    sa.Column("content", sa.LargeBinary, nullable=False),  # JSON
    sa.Index("extractor_documents_by_id", "corpus", "id", "live"),
    sa.Index("extractor_documents_in_order", "corpus", "live", "key"),
)

blocks = sa.Table(  # a few of a document's candidates
    "extractor_blocks",
    metadata,
    sa.Column("key", Key, primary_key=True),
    sa.Column("document", Key, sa.ForeignKey(documents.c.key, ondelete="CASCADE"), nullable=False),
    sa.Column("tally", Text, nullable=False),  # JSON: [type pair, rejecting step or "", count] rows
    sa.Column("groups", sa.LargeBinary, nullable=False),
    sa.Column("postings", sa.LargeBinary, nullable=False),
    sa.Column("records", sa.LargeBinary, nullable=False),  # NDJSON, compressed by zlib
    sa.Index("extractor_blocks_by_document", "document", "tally"),
)


def is_live(corpus: int) -> sa.ColumnElement[bool]:
    """The documents that readers of a corpus see."""
    return sa.and_(documents.c.corpus == corpus, documents.c.live == sa.true())
