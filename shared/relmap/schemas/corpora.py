"""Stored corpora, and searching them."""

import datetime
from typing import Any

from pydantic import Field

from relmap.schemas.base import Id, Name, Request, Schema
from relmap.schemas.documents import Document, Failure
from relmap.schemas.extraction import ExtractionOptions
from relmap.schemas.relations import Relation

MAX_IDS = 10_000


class Documents(Request):
    """Documents or marked pairs to extract from."""

    documents: list[str | dict[str, Any]] = Field(
        examples=[[{"id": "d1", "text": "Google bought YouTube in 2006."}]], fail_fast=True
    )
    options: ExtractionOptions | None = None
    """By default the corpus's own, or else the defaults."""


class ExtractionRequest(Documents):
    """Documents to extract from at once."""

    include_rejected: bool = False


class Relations(Schema):
    """The relations of posted documents."""

    relations: list[Relation]
    skipped: list[Failure] = []
    """Sentences that were passed over, by their document's id."""


class FunnelRow(Schema):
    """A row of the paper's Table 1."""

    type_pair: str
    candidates: int
    after: dict[str, int]
    """The candidates left after each step, in the order of the steps."""
    kept: int


class Corpus(Schema):
    """A named set of documents and their relations."""

    name: Name
    uid: str
    """Tells this corpus from a deleted one of the same name."""
    revision: int
    documents: int
    relations: int
    candidates: int
    funnel: list[FunnelRow]
    options: ExtractionOptions
    created_at: datetime.datetime
    updated_at: datetime.datetime


class DocumentSummary(Schema):
    """A stored document, without its text."""

    id: Id
    title: str | None
    date: datetime.date | None
    added_at: datetime.datetime


class StoredDocument(Document):
    """A document as it was given, and when this text of it was added."""

    added_at: datetime.datetime


class RelationQuery(Schema):
    """A search. Every field that is set must match; letter case does not count."""

    e1: str | None = Field(None, max_length=500)
    """Words of the first name, as written or in its fullest form."""
    e2: str | None = Field(None, max_length=500)
    t1: str | None = Field(None, max_length=100)
    """The first name's type."""
    t2: str | None = Field(None, max_length=100)
    mid: str | None = Field(None, max_length=500)
    """Words between the names, as written or as lemmas."""
    wording: str | None = None
    """One whole wording, as `/expressions` gives it."""
    document_id: Id | None = None
    include_rejected: bool = False
    rejected_by: str | None = Field(None, max_length=100)
    """Only the candidates that this step dropped."""


class Expression(Schema):
    """The relations of a search that share a type pair and a wording."""

    wording: str
    t1: str
    t2: str
    count: int
    example: Relation


class EntityPair(Schema):
    """The relations of a search that share their two names."""

    e1: str
    e2: str
    t1: str
    t2: str
    count: int
    example: Relation


class PairQuery(Request):
    """Known pairs of names, whose relations are wanted."""

    pairs: list[tuple[str, str]] = Field(min_length=1, max_length=5000)
    """Each matches whole fullest names, in either order and any letter case, with or without a legal form."""
    include_rejected: bool = False
    limit: int = Field(2000, ge=1, le=10_000)


class IdQuery(Request):
    """Relations wanted by id."""

    ids: list[Id] = Field(max_length=MAX_IDS)
