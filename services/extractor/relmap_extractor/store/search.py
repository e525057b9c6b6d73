"""Searching a corpus. The blocks' postings are merged in memory, once for each revision that is searched."""

import threading
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any, Literal

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from relmap.schemas.relations import Relation
from relmap_extractor.store import tables
from relmap_extractor.store.blocks import WORD, lines
from relmap_extractor.store.terms import ROW_BITS

Rows = NDArray[np.intp]

ROW_MASK = 2**ROW_BITS - 1
CACHED_CORPORA = 8


class Index:
    """One revision of a corpus. A row is a candidate's place in it, in the order of submission."""

    def __init__(self, connection: sa.Connection, corpus: int) -> None:
        blocks, documents = tables.blocks, tables.documents
        query = sa.select(blocks.c.key, blocks.c.groups, blocks.c.postings).join(documents)
        query = query.where(tables.is_live(corpus)).order_by(documents.c.key, blocks.c.key)
        found = connection.execute(query).all()
        self._keys = np.array([block.key for block in found], np.int64)
        sizes = np.array([len(block.groups) for block in found], np.intp) // (2 * WORD.itemsize)
        self._starts, self._size = np.cumsum(sizes) - sizes, int(sizes.sum())
        groups = np.frombuffer(b"".join(block.groups for block in found), WORD).reshape(-1, 2)
        self._groups = {
            by: np.unique(digests, return_inverse=True)[1]
            for by, digests in zip(("wording", "pair"), groups.T, strict=True)
        }
        counts = np.array([len(block.postings) for block in found], np.intp) // WORD.itemsize
        self._postings = np.repeat(self._starts.astype(WORD), counts)
        self._postings += np.frombuffer(b"".join(block.postings for block in found), WORD)
        self._postings.sort()

    def having_all(self, terms: Iterable[int]) -> Rows:
        lists = sorted(map(self._having, terms), key=len)
        return reduce(common, lists) if lists else np.arange(self._size)

    def having_any(self, terms: Iterable[int]) -> Rows:
        return np.unique(np.concatenate([np.empty(0, np.intp), *map(self._having, terms)]))

    def group(self, rows: Rows, by: Literal["wording", "pair"]) -> tuple[Rows, Rows]:
        """The first row of each group and the groups' sizes, largest first."""
        groups = self._groups[by][rows]
        sizes = np.bincount(groups)
        firsts = np.full(len(sizes), self._size)
        np.minimum.at(firsts, groups, rows)
        found = np.flatnonzero(sizes)
        ranked = np.sort((self._size - sizes[found]) << ROW_BITS | found) & ROW_MASK  # two sort keys in one
        return firsts[ranked], sizes[ranked]

    def records(self, connection: sa.Connection, rows: Rows) -> Iterator[bytes]:
        """These rows' relations, as JSON."""
        blocks = tables.blocks
        for start in range(0, len(rows), 2000):
            batch = rows[start : start + 2000]
            places = np.searchsorted(self._starts, batch, side="right") - 1
            keys = self._keys[places].tolist()
            query = sa.select(blocks.c.key, blocks.c.records).where(blocks.c.key.in_(set(keys)))
            found = {key: lines(records) for key, records in connection.execute(query)}
            offsets = (batch - self._starts[places]).tolist()
            yield from (found[key][offset] for key, offset in zip(keys, offsets, strict=True))

    def relations(self, connection: sa.Connection, rows: Rows) -> list[Relation]:
        return [Relation.model_validate_json(record) for record in self.records(connection, rows)]

    def _having(self, term: int) -> Rows:
        first = np.searchsorted(self._postings, np.uint64(term))
        last = np.searchsorted(self._postings, np.uint64(term | ROW_MASK), side="right")
        return (self._postings[first:last] & np.uint64(ROW_MASK)).astype(np.intp)


def common(few: Rows, many: Rows) -> Rows:
    """The rows in both of two sorted lists."""
    return few[many.take(np.searchsorted(many, few), mode="clip") == few] if len(many) else many


_indexes: dict[str, tuple[int, Index]] = {}
_loading = threading.Lock()


def index_of(connection: sa.Connection, corpus: Any) -> Index:
    """The index of a corpus's row, as this transaction read it."""
    cached = _indexes.get(corpus.uid)
    if cached and cached[0] == corpus.revision:
        return cached[1]
    with _loading:
        cached = _indexes.pop(corpus.uid, None)
        if not cached or cached[0] != corpus.revision:
            cached = corpus.revision, Index(connection, corpus.key)
        _indexes[corpus.uid] = cached
        if len(_indexes) > CACHED_CORPORA:
            del _indexes[next(iter(_indexes))]
        return cached[1]
