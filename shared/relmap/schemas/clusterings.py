"""Clusterings of relations."""

import datetime
from typing import Literal, Self

from pydantic import Field, SkipValidation, model_validator

from relmap.schemas.base import Name, Request, Schema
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


class ClusteringRequest(ClusteringOptions):
    """What to cluster: a stored corpus, or relations."""

    corpus: Name | None = Field(None, examples=["news"])
    relations: list[SkipValidation[Relation]] | None = None  # the route checks them, off the event loop
    as_map: bool | None = None
    """Make the result the corpus's map. By default it becomes that if the options are the defaults or the
    present map's. If the map is up to date already, the job's result is that map."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.corpus is None) == (self.relations is None):
            raise ValueError("give either `corpus` or `relations`")
        if self.as_map and self.corpus is None:
            raise ValueError("`as_map` needs a `corpus`")
        return self

    @property
    def options(self) -> ClusteringOptions:
        return ClusteringOptions(**{name: getattr(self, name) for name in ClusteringOptions.model_fields})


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
    corpus_uid: str | None = None
    revision: int | None
    """The revision of the corpus that it read."""
    is_map: bool = False
    """It is, or once was, its corpus's map: it takes the corpus's edits and hands on its types' ids."""
    previous: str | None = None
    """The map that it followed."""
    relations: int
    clusters: int
    created_at: datetime.datetime
