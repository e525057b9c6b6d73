"""Reference clusters, and the edits that build them."""

import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from relmap.schemas.base import Id, Name, Request, Schema
from relmap.schemas.corpora import RelationQuery
from relmap.schemas.relations import Relation

MAX_MEMBERS = 200_000
MAX_SEEDS = 5000

Label = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=500, pattern=r"^[^\x00]*$"),
    Field(coerce_numbers_to_str=True),
]
"""A cluster's name, unique in its reference."""

Number = Annotated[int, Field(ge=1, lt=2**31)]
"""A cluster's id or a change's number."""


class Member(Schema):
    """A relation and the cluster that it is in."""

    id: Id
    cluster: Label
    relation: Relation | None = None
    """The reference's own copy. Null for an imported id that came with no sentence."""


class NewReference(Request):
    """An empty reference, or a whole one as the JSON export writes it."""

    name: Name
    corpus: Name | None = None
    """Where searches and suggestions look, and where members without a sentence get theirs."""
    members: list[Member] = Field([], max_length=MAX_MEMBERS)


class Sources(Request):
    """Where a reference looks for relations. A field that is left out stays as it is."""

    corpus: Name | None = None
    seeds: list[tuple[Label, Label]] | None = Field(None, max_length=MAX_SEEDS)
    """Known pairs of names to start from."""


class ReferenceCluster(Schema):
    """Relations that an annotator holds to mean the same."""

    id: int
    name: str
    size: int
    type_pairs: dict[str, int]


class TypePairCount(Schema):
    """A line of the last column of the paper's Figure 3."""

    type_pair: str
    clusters: int
    relations: int


class ReferenceSummary(Schema):
    """A reference, without its clusters."""

    name: Name
    corpus: str | None
    revision: int
    """Raised by each change and each undo."""
    relations: int
    updated_at: datetime.datetime


class Reference(ReferenceSummary):
    """A reference with its clusters and its counts for each type pair."""

    clusters: list[ReferenceCluster]
    type_pairs: list[TypePairCount]
    seeds: int


class Signed(Request):
    """A request that may say who makes it."""

    editor: Id | None = None
    """Any token that tells one editor from another, so that each can undo their own changes."""


class Add(Signed):
    """Put relations into a cluster. Those that are in a cluster already stay where they are."""

    op: Literal["add"] = "add"
    cluster: Number | Label
    """A cluster's id, or a name, which makes the cluster if it is new."""
    relations: list[Relation] = Field([], max_length=10_000)
    ids: list[Id] = Field([], max_length=10_000)
    """Also these relations of the reference's corpus."""
    search: RelationQuery | None = None
    """Also what this search finds there: a whole wording, say."""


class Move(Signed):
    """Move relations to another cluster."""

    op: Literal["move"] = "move"
    source: Number
    """Relations that have left this cluster meanwhile are not touched."""
    ids: list[Id] = Field(min_length=1, max_length=MAX_MEMBERS)
    cluster: Number | Label


class Remove(Signed):
    """Take relations out of the reference."""

    op: Literal["remove"] = "remove"
    source: Number
    ids: list[Id] = Field(min_length=1, max_length=MAX_MEMBERS)


class Rename(Signed):
    """Give a cluster another name."""

    op: Literal["rename"] = "rename"
    source: Number
    name: Label


class Merge(Signed):
    """Empty one cluster into another. Relations past the cap for their wording leave the reference."""

    op: Literal["merge"] = "merge"
    source: Number
    cluster: Number | Label


class Delete(Signed):
    """Delete a cluster with its relations."""

    op: Literal["delete"] = "delete"
    source: Number
    size: int = Field(ge=0)
    """The size that the editor saw. If it has changed, the edit is refused."""


ReferenceEdit = Annotated[Add | Move | Remove | Rename | Merge | Delete, Field(discriminator="op")]


class Undo(Signed):
    """Take back one change: the numbered one, or else the editor's latest, or else the latest of all."""

    number: Number | None = None


class Change(Schema):
    """An edit that was made."""

    number: int
    summary: str
    cluster: int | None
    """The cluster that it leaves open."""
    relations: int
    """How many it added, moved or removed."""
    editor: str | None
    undone: bool
    made_at: datetime.datetime


class Suggestion(Schema):
    """A wording that the corpus uses between known pairs of names."""

    wording: str
    t1: str
    t2: str
    pairs: int
    """How many of the known pairs it joins."""
    relations: list[Relation]
    """Those of its relations between them that the reference lacks."""
