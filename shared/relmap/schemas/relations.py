"""What comes out of the extractor."""

import datetime
from typing import Literal

from relmap.schemas.base import Id, Schema

Modality = Literal["actual", "announced", "possible"]


class Sentence(Schema):
    """A sentence and where it starts in its document."""

    text: str
    start: int


class Entity(Schema):
    """One of a relation's two names."""

    text: str
    name: str
    """Its fullest name in the document."""
    type: str
    start: int
    end: int


class Predicate(Schema):
    """The word that carries a relation, and how it is used."""

    key: str
    """Its lemma."""
    phrase: str
    start: int
    end: int
    preposition: str | None = None
    passive: bool = False
    inverse: bool = False
    """E2 is the subject of the fact."""
    negated: bool = False
    modality: Modality = "actual"
    nominal: bool = False
    """The word is a noun: a title, an apposition or an event."""


class Relation(Schema):
    """Two names in one sentence, E1 first. Offsets are code points into the document, end excluded."""

    id: Id
    document_id: Id
    date: datetime.date | None = None
    sentence: Sentence
    e1: Entity
    e2: Entity
    pre: str
    mid: str
    post: str
    mid_lemmas: list[str]
    predicate: Predicate | None = None
    confidence: float | None = None
    """The filter's probability that the relation is true. Null if no filter ran."""
    rejected_by: str | None = None
    """The step that dropped this candidate."""
    added_at: datetime.datetime | None = None
    """When its document entered the corpus. Null outside a corpus."""

    @property
    def type_pair(self) -> str:
        return f"{self.e1.type}-{self.e2.type}"

    @property
    def wording(self) -> str:
        """The paper's expression: the lemmas of Cmid."""
        return " ".join(self.mid_lemmas)
