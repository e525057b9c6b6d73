"""How the extractor is asked to work."""

from typing import Literal

from pydantic import Field

from relmap.schemas.base import Request


class WatchedName(Request):
    """A name that is always recognised, with its type and its other spellings."""

    name: str = Field(min_length=1)
    type: str = Field(min_length=1)
    aliases: list[str] = []


class ExtractionOptions(Request):
    """The choices that change which relations come out. None of them names a file or a model."""

    analyzer: Literal["spacy", "stanza"] = "spacy"
    filter: Literal["crf", "paper", "none"] = "crf"
    threshold: float = Field(0.5, ge=0, le=1)
    """The least confidence that the filter keeps."""
    entity_types: list[str] = ["PER", "ORG", "LOC"]
    watch_list: list[WatchedName] = []
