"""Pairs the names of a sentence, and writes a pair down as a relation."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, combinations

from relmap.schemas.documents import Document
from relmap.schemas.relations import Entity, Relation, Sentence
from relmap_extractor.core.rules.predicates import Link, describe, find_link
from relmap_extractor.core.rules.tree import Tree
from relmap_extractor.core.rules.verbless import find_construction
from relmap_extractor.core.sentences import Mention

MAX_NAMES = 50  # pairs grow with the square of the names, and such a sentence is a list


@dataclass(slots=True)
class Candidate:
    """Two names, and the path that climbs from E1 through `up` and descends through `down` to E2."""

    tree: Tree
    e1: Mention
    e2: Mention
    up: list[int]
    down: list[int]
    link: Link | None

    @property
    def mid(self) -> range:
        return range(self.e1.last + 1, self.e2.first)


def pair(tree: Tree, e1: Mention, e2: Mention, link: Link | None = None) -> Candidate:
    """The candidate that two names make. Without a `link`, it is sought on the path between them."""
    up, down = tree.lineage(tree.head_of(e1)), tree.lineage(tree.head_of(e2))
    while len(up) > 1 and len(down) > 1 and up[-2] == down[-2]:
        del up[-1], down[-1]
    down = down[-2::-1] if up[-1] == down[-1] else down[::-1]
    return Candidate(tree, e1, e2, up, down, link or find_link(tree, up, down))


def candidates(tree: Tree, verbless: bool = True, marked: bool = False) -> Iterator[Candidate]:
    """Every two names with a verb between them, or a construction that states a fact without one.

    A `marked` pair is a candidate whatever lies between.
    """
    verbs = [0, *accumulate(map(tree.is_verb, range(len(tree.tokens))))]
    for e1, e2 in combinations(tree.mentions, 2):
        link = find_construction(tree, e1, e2) if verbless else None
        if link or marked or verbs[e2.first] > verbs[e1.last + 1]:
            yield pair(tree, e1, e2, link)


def relation_id(document_id: str, e1: Entity, e2: Entity) -> str:
    """Depends on nothing that a better analysis would change, so that references survive a re-run."""
    parts = (document_id, e1.start, e1.end, e1.text, e2.start, e2.end, e2.text)
    return hashlib.blake2b(
        "\0".join(map(str, parts)).encode(errors="surrogatepass"), digest_size=8
    ).hexdigest()


def record(
    document: Document, candidate: Candidate, confidence: float | None = None, rejected_by: str | None = None
) -> Relation:
    """The relation record of a candidate."""
    text, tokens = document.text, candidate.tree.tokens
    e1, e2 = (
        Entity(text=text[e.start : e.end], name=e.name, type=e.type, start=e.start, end=e.end)
        for e in (candidate.e1, candidate.e2)
    )
    start, end = min(tokens[0].start, e1.start), max(tokens[-1].end, e2.end)
    return Relation(
        id=document.id if document.pair else relation_id(document.id, e1, e2),
        document_id=document.id,
        date=document.date,
        sentence=Sentence(text=text[start:end], start=start),
        e1=e1,
        e2=e2,
        pre=" ".join(text[start : e1.start].split()),
        mid=" ".join(text[e1.end : e2.start].split()),
        post=" ".join(text[e2.end : end].split()),
        mid_lemmas=[tokens[i].lemma for i in candidate.mid if tokens[i].pos != "PUNCT"],
        predicate=describe(candidate.tree, candidate.link, candidate.e2) if candidate.link else None,
        confidence=confidence,
        rejected_by=rejected_by,
    )
