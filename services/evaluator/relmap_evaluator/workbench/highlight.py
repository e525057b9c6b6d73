"""Cut text into marked pieces. Offsets count code points and browsers do not, so this is the server's job."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from relmap.schemas.relations import Entity, Predicate, Relation

CONTEXT = 160
"""Characters of a long sentence that are shown on each side of a relation."""


class Piece(NamedTuple):
    """A stretch of text, and what it is."""

    text: str
    entity: Entity | None = None
    is_predicate: bool = False


def pieces(text: str, relations: Iterable[Relation], start: int = 0) -> Iterator[Piece]:
    """All of a text that begins at `start` in its document. Of marks that overlap, the first one stands."""
    marks: list[Entity | Predicate] = [m for r in relations for m in (r.e1, r.e2, r.predicate) if m]
    position = 0
    for mark in sorted(marks, key=lambda mark: mark.start):
        low, high = mark.start - start, mark.end - start
        if position <= low < high <= len(text):
            yield Piece(text[position:low])
            entity = mark if isinstance(mark, Entity) else None
            yield Piece(text[low:high], entity, entity is None)
            position = high
    yield Piece(text[position:])


def sentence(relation: Relation) -> list[Piece]:
    """A relation's sentence, shortened at its ends if it is long."""
    cut = list(pieces(relation.sentence.text, [relation], relation.sentence.start))
    if len(cut) > 1 and len(cut[0].text) > CONTEXT:
        cut[0] = Piece("… " + cut[0].text[-CONTEXT:].partition(" ")[2])
    if len(cut[-1].text) > CONTEXT:
        cut[-1] = Piece(cut[-1].text[:CONTEXT].rpartition(" ")[0] + " …")
    return cut
