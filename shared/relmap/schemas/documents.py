"""What goes into the extractor."""

import datetime

from pydantic import ConfigDict, Field

from relmap.schemas.base import Id, Schema

MAX_CHARACTERS = 5_000_000


class Span(Schema):
    """A name in a text. Offsets are code points, end excluded."""

    start: int = Field(ge=0)
    end: int = Field(ge=0)
    type: str
    """`UNK` if there is none."""


class Document(Schema):
    """A text to extract from. Other fields are kept as metadata."""

    model_config = ConfigDict(extra="allow")

    id: Id
    text: str = Field(max_length=MAX_CHARACTERS)
    title: str | None = None
    date: datetime.date | None = None
    entities: list[Span] | None = None
    """Replaces name recognition."""
    pair: tuple[Span, Span] | None = None
    """Makes this a marked pair: one candidate, whose relation keeps the document's id."""
    conllu: str | None = None
    """The text's analysis in CoNLL-U with entity tags, which replaces the analyzer."""


class Failure(Schema):
    """A file or record that could not be used."""

    source: str
    line: int | None = None
    reason: str
    repeats_id: bool = Field(False, exclude=True)
    """Its id came earlier in the batch, so that it is unclear which document is meant."""

    def __str__(self) -> str:
        return f"{self.source}{f', line {self.line}' if self.line else ''}: {self.reason}"
