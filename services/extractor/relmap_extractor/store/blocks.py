"""Candidates as they are stored: a few to a row, each row with its share of the search index."""

import json
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from relmap.schemas.relations import Relation
from relmap_extractor.store import terms

SIZE = 32
WORD = np.dtype("<u8")


def split(relations: Sequence[Relation]) -> Iterator[dict[str, Any]]:
    return (encode(relations[start : start + SIZE]) for start in range(0, len(relations), SIZE))


def encode(relations: Sequence[Relation]) -> dict[str, Any]:
    tally = Counter((relation.type_pair, relation.rejected_by or "") for relation in relations)
    postings = [term | row for row, relation in enumerate(relations) for term in terms.of_relation(relation)]
    return {
        "tally": json.dumps([[*kind, count] for kind, count in sorted(tally.items())]),
        "groups": np.array([terms.groups(relation) for relation in relations], WORD).tobytes(),
        "postings": np.array(postings, WORD).tobytes(),
        "records": zlib.compress("\n".join(relation.model_dump_json() for relation in relations).encode(), 1),
    }


def lines(records: bytes) -> list[bytes]:
    """A block's relations, as JSON."""
    return zlib.decompress(records).split(b"\n")
