"""Clusterings of relations."""

import datetime
from typing import Literal

from pydantic import Field

from relmap.schemas.base import Request, Schema
from relmap.schemas.relations import Relation

Method = Literal["semantic", "paper"]


class ClusteringOptions(Request):
    """A method and its parameters."""

    method: Method = "semantic"
    threshold: float | None = Field(None, gt=0, le=1)
    """The similarity that relations need to meet: higher gives finer types. Each method has a default."""
    inflation: float = Field(2.0, gt=1, le=20)
    """MCL's inflation, for `paper`."""
    include_rejected: bool = False


class Wording(Schema):
    """A way to say a relation, and how often it is used."""

    text: str
    count: int


class Cluster(Schema):
    """A relation type."""

    id: str
    name: str
    type_pair: str
    family: str
    """Shared by the clusters that mean the same, whatever their direction or type pair."""
    size: int
    wordings: list[Wording]
    examples: list[Relation]


class Clustering(Schema):
    """An immutable snapshot of relations and their partition."""

    id: str
    method: Method
    parameters: ClusteringOptions
    corpus: str | None
    revision: int | None
    """The revision of the corpus that it read."""
    relations: int
    clusters: int
    created_at: datetime.datetime
