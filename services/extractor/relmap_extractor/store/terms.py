"""What a relation is found by. Stored postings come from this module: a change to it needs a migration."""

import hashlib
import re
import unicodedata
from functools import lru_cache

from relmap.names import name_key, stem
from relmap.schemas.corpora import RelationQuery
from relmap.schemas.relations import Relation

ROW_BITS = 26
"""A posting is 64 bits: a term's hash, then this many for the row that has the term."""


def digest(*parts: str) -> int:
    return int.from_bytes(hashlib.blake2b("\t".join(parts).encode(), digest_size=8).digest())


@lru_cache(2**16)
def term(field: str, value: str) -> int:
    return digest(field, value) >> ROW_BITS << ROW_BITS


def of_relation(relation: Relation) -> set[int]:
    e1, e2, wording = relation.e1, relation.e2, relation.wording
    return {
        *_words("e1", f"{e1.text} {e1.name}"),
        *_words("e2", f"{e2.text} {e2.name}"),
        *_words("mid", f"{relation.mid} {wording}"),
        term("t1", e1.type.upper()),
        term("t2", e2.type.upper()),
        term("wording", _fold(wording)),
        term("document", relation.document_id),
        term("id", relation.id),
        term("rejected_by", relation.rejected_by or ""),
        between(e1.name, e2.name),
    }


def of_query(query: RelationQuery) -> set[int]:
    """The terms that a relation must all have. A blank field asks for none, except the empty wording."""
    terms = set()
    for field, text in (("e1", query.e1), ("e2", query.e2), ("mid", query.mid)):
        if text and text.strip():
            terms.update(_words(field, text) or [term(field, text)])  # punctuation alone matches nothing
    terms.update(
        term(field, kind.strip().upper()) for field, kind in (("t1", query.t1), ("t2", query.t2)) if kind
    )
    if query.wording is not None:
        terms.add(term("wording", _fold(query.wording)))
    if query.document_id:
        terms.add(term("document", query.document_id))
    if query.rejected_by or not query.include_rejected:
        terms.add(term("rejected_by", query.rejected_by or ""))
    return terms


def between(first: str, second: str) -> int:
    """The term of two names, in either order and with or without a legal form."""
    return term("between", "\t".join(sorted(stem(name_key(name)) for name in (first, second))))


def groups(relation: Relation) -> tuple[int, int]:
    """What the relations of one expression share, and what those of one entity pair do.

    Groups of one size are listed in the order of these numbers, so shorter wordings come first.
    """
    names = _fold(relation.e1.name), _fold(relation.e2.name)
    length = min(len(relation.mid_lemmas), 255)
    wording = length << 56 | digest(relation.type_pair, _fold(relation.wording)) >> 8
    return wording, digest(relation.type_pair, *names)


def _fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def _words(field: str, text: str) -> list[int]:
    return [term(field, word) for word in re.findall(r"\w+", _fold(text))]
