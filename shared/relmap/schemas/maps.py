"""A clustering as its reader sees it: names unified, passives turned round, the corpus's edits applied."""

import datetime
import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from relmap.schemas.base import Id, Page, Request, Schema
from relmap.schemas.clusterings import Clustering, Wording
from relmap.schemas.relations import Modality, Relation

Words = Annotated[str, StringConstraints(max_length=500)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


def _read_moment(value: object) -> object:
    """ISO 8601 and nothing else: left to itself, pydantic takes "2024" for seconds since 1970."""
    if not isinstance(value, str):
        return value
    if not (text := re.sub(r"(:\d\d[.\d]*) (?=\d)", r"\1+", value.strip())):  # a URL makes a space of "+"
        return None
    try:
        return (datetime.datetime if len(text) > len("2024-05-31") else datetime.date).fromisoformat(text)
    except ValueError:
        raise ValueError("give a day, as 2024-05-31, or a time, as 2024-05-31T09:00Z") from None


Moment = Annotated[datetime.date | datetime.datetime | None, BeforeValidator(_read_moment)]
"""A day, or a time, which is in UTC unless it says otherwise."""


class Named(Schema):
    """An entity, by its usual name."""

    name: str
    type: str


class MapEntity(Named):
    """An entity and all its spellings."""

    mentions: int
    aliases: list[str]


class RelationType(Schema):
    """A cluster, or several that a user has merged."""

    id: str
    """The same from one map of a corpus to the next."""
    name: str
    type_pair: str
    family: str
    negated: bool
    size: int
    new: bool
    """The previous map lacked it."""
    wordings: list[Wording]


class TypePair(Schema):
    """The relation types between two kinds of entity."""

    type_pair: str
    relations: int
    types: int
    largest: list[RelationType]


class NamePair(Schema):
    """Two entities in the order of the text, and how often a type joins them."""

    e1: Named
    e2: Named
    count: int


class Month(Schema):
    """The mentions in the documents of one month."""

    month: str = Field(examples=["2024-05"])
    count: int


class TypeDetail(RelationType):
    """A relation type, at length."""

    pairs: list[NamePair]
    months: list[Month]
    """In order, without the empty months and the documents that have no date."""
    relatives: list[RelationType]
    """The largest other types of its family."""


class FactQuery(Schema):
    """A relational query. What is left out, or is `?`, `who`, `what` or `where`, is a blank."""

    subject: Words | None = None
    """A name, words of a name, or an entity type such as `ORG`."""
    relation: Words | None = None
    """A word or a type's name, which finds its whole family."""
    exact: bool = False
    """Of that family, only the word itself in any form, or the post that it names."""
    object: Words | None = None
    entity: Words | None = None
    """A name on either side."""
    entity_type: Words | None = None
    """Tells apart entities that share the name `entity`."""
    type: Words | None = None
    """The id of a relation type."""
    since: Moment = None
    """The first day or time: of the document's date, or else of when it was added."""
    until: Moment = None
    """The last."""
    new: bool = False
    """Only what the previous map lacked: a fact, its confirmation, or another post within it."""
    include_negated: bool = False
    include_possible: bool = False


class Fact(Schema):
    """The mentions that join the same subject and object by the same family of relations."""

    id: str
    """The id of a relation that states it. Any other one that does also names it."""
    subject: Named
    relation: str
    """Reads from subject to object."""
    object: Named
    type_id: str
    type_name: str
    negated: bool
    modality: Modality
    """The firmest among its mentions."""
    support: int
    """Its mentions, with copies of one sentence counted once."""
    mentions: int
    first_date: datetime.date | None
    last_date: datetime.date | None
    new: bool
    sentences: list[Relation]

    @property
    def marked_relation(self) -> str:
        """The relation, with a note unless it simply happened."""
        marks = ["negated"] * self.negated + [self.modality] * (self.modality != "actual")
        return f"{self.relation} ({', '.join(marks)})" if marks else self.relation


class Facts(Page[Fact]):
    """Answers, best supported first."""

    total: int


class Types(Page[RelationType]):
    """Relation types, largest first."""

    total: int


class Sentences(Page[Relation]):
    """Mentions, the most confident first."""

    total: int


class Network(Schema):
    """Entities, and the facts among them as directed edges."""

    nodes: list[MapEntity]
    edges: list[Fact]


class Map(Schema):
    """The latest map of a corpus."""

    corpus: str
    clustering: Clustering
    corpus_revision: int | None
    """Null if the corpus is deleted or the extractor does not answer."""
    behind: bool | None
    """The corpus has changed since the map was made."""


class News(Schema):
    """What a map has that the one before it lacked. A first map has no news."""

    previous: str | None
    facts: Facts
    types: Types


class RenameType(Request):
    """Give a relation type another name."""

    kind: Literal["rename_type"] = "rename_type"
    type: Label
    name: Label


class MergeTypes(Request):
    """Make one relation type part of another, and their families one."""

    kind: Literal["merge_types"] = "merge_types"
    type: Label
    into: Label


class MergeNames(Request):
    """Make one name a spelling of another."""

    kind: Literal["merge_names"] = "merge_names"
    name: Label
    into: Label


class HideFact(Request):
    """Hide a wrong fact, however it is worded."""

    kind: Literal["hide_fact"] = "hide_fact"
    fact: Id


class HideType(Request):
    """Hide a junk relation type, with its mentions."""

    kind: Literal["hide_type"] = "hide_type"
    type: Label


Change = Annotated[RenameType | MergeTypes | MergeNames | HideFact | HideType, Field(discriminator="kind")]


class Edit(Schema):
    """A change that applies to every map of a corpus until it is deleted."""

    id: str
    change: Change
    description: str
    created_at: datetime.datetime
