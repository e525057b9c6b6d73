"""Clusterings: a summary, the columns that queries use, and records in small compressed blocks."""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel
from pydantic_core import to_json

from relmap.errors import NotFoundError
from relmap.schemas.clusterings import Cluster, Clustering
from relmap.schemas.relations import Relation
from relmap.service.database import Database, batches, insert_rows, lock
from relmap_clusterer.core.maps.mentions import Mentions
from relmap_clusterer.store.tables import blocks, clusterings

Kind = Literal["relations", "clusters"]

BLOCK_RECORDS = 16  # enough to compress well, and few enough to unpack for the sake of one
GRAPH_BLOCK_BYTES = 2**24


def pack(
    mentions: Mentions, relations: Sequence[Relation], clusters: Sequence[Cluster]
) -> list[dict[str, Any]]:
    """The blocks of a snapshot, made before the write so that the write is short."""
    rows = [{"kind": "mentions", "number": 0, "content": mentions.to_bytes()}]
    records: dict[Kind, Sequence[BaseModel]] = {
        "relations": mentions.in_order(relations),
        "clusters": clusters,
    }
    for kind in records:
        for number, block in enumerate(batches(records[kind], BLOCK_RECORDS)):
            content = zlib.compress(b"\n".join(map(to_json, block)), level=1)
            rows.append({"kind": kind, "number": number, "content": content})
    return rows


def add(connection: sa.Connection, clustering: Clustering, packed: list[dict[str, Any]]) -> None:
    row = clustering.model_dump(include={"id", "corpus", "is_map"})
    connection.execute(clusterings.insert(), row | {"summary": clustering.model_dump_json()})
    insert_rows(connection, blocks, [block | {"clustering": clustering.id} for block in packed])


def summaries(**where: object) -> sa.Select[str]:
    return sa.select(clusterings.c.summary).filter_by(**where)


def find(connection: sa.Connection, clustering_id: str) -> Clustering:
    summary = connection.scalar(summaries(id=clustering_id))
    if summary is None:
        raise _missing(clustering_id)
    return Clustering.model_validate_json(summary)


def latest_map(connection: sa.Connection, corpus: str, uid: str | None = None) -> Clustering | None:
    """With `uid`, the map of a deleted corpus of the same name does not count."""
    query = summaries(corpus=corpus, is_map=True).order_by(clusterings.c.number.desc()).limit(1)
    summary = connection.scalar(query)
    latest = Clustering.model_validate_json(summary) if summary else None
    return latest if latest and uid in (None, latest.corpus_uid) else None


def mentions(connection: sa.Connection, clustering_id: str) -> Mentions:
    content = connection.scalar(
        sa.select(blocks.c.content).filter_by(clustering=clustering_id, kind="mentions")
    )
    if content is None:
        raise _missing(clustering_id)
    return Mentions.from_bytes(content)


def records(database: Database, clustering_id: str, kind: Kind, rows: Sequence[int]) -> Iterator[bytes]:
    """The JSON of these rows, in their order. No transaction is open while the caller works."""
    query = sa.select(blocks.c.number, blocks.c.content).filter_by(clustering=clustering_id, kind=kind)
    for batch in batches(rows, 1000):
        numbers = {row // BLOCK_RECORDS for row in batch}
        with database.read() as connection:
            found = connection.execute(query.where(blocks.c.number.in_(numbers))).all()
        if len(found) < len(numbers):
            raise _missing(clustering_id)
        lines = {number: zlib.decompress(content).split(b"\n") for number, content in found}
        yield from (lines[row // BLOCK_RECORDS][row % BLOCK_RECORDS] for row in batch)


def relations(database: Database, clustering_id: str, rows: Sequence[int]) -> list[Relation]:
    return list(map(Relation.model_validate_json, records(database, clustering_id, "relations", rows)))


def keep_graph(connection: sa.Connection, clustering_id: str, content: memoryview) -> None:
    """It takes the place of any other clustering's graph, as one can be far larger than its snapshot."""
    lock(connection, "graph")
    everywhere = blocks.c.clustering.in_(sa.select(clusterings.c.id))  # so that the primary key finds them
    connection.execute(blocks.delete().where(everywhere).filter_by(kind="graph"))
    for number, start in enumerate(range(0, len(content), GRAPH_BLOCK_BYTES)):
        block = {"number": number, "content": bytes(content[start : start + GRAPH_BLOCK_BYTES])}
        connection.execute(blocks.insert(), block | {"clustering": clustering_id, "kind": "graph"})


def has_graph(connection: sa.Connection, clustering_id: str) -> bool:
    query = sa.select(blocks.c.number).filter_by(clustering=clustering_id, kind="graph")
    return connection.scalar(query) is not None


def graph(database: Database, clustering_id: str) -> bytes:
    """As .npz, or empty if it is not kept."""
    query = sa.select(blocks.c.content).filter_by(clustering=clustering_id, kind="graph")
    with database.read() as connection:
        return b"".join(connection.scalars(query.order_by(blocks.c.number)))


def _missing(clustering_id: str) -> NotFoundError:
    return NotFoundError(f"There is no clustering {clustering_id!r}.", "See /v1/clusterings.")
