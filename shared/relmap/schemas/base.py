"""Building blocks of every schema."""

from typing import Annotated, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

Item = TypeVar("Item")

Id = Annotated[
    str,
    StringConstraints(min_length=1, max_length=500, pattern=r"^[^\x00]*$"),
    Field(coerce_numbers_to_str=True),
]
"""An id that the caller chooses. PostgreSQL cannot hold NUL, nor index much more than this."""

Name = Annotated[str, StringConstraints(max_length=100, pattern=r"^\w[\w .+@()-]*$")]
"""The name of a corpus or a reference: one segment of a URL."""


class Schema(BaseModel):
    """A record. The strings under its fields describe them in the API's docs."""

    model_config = ConfigDict(allow_inf_nan=False, use_attribute_docstrings=True)


class Request(Schema):
    """A request body, in which a misspelt field is an error."""

    model_config = ConfigDict(extra="forbid")


class Page(Schema, Generic[Item]):
    """One page of a list."""

    model_config = ConfigDict(use_attribute_docstrings=False)  # `Page[X]` has no source to read them from

    items: list[Item]
    next_cursor: str | None = Field(None, description="The `cursor` of the next page. Null on the last one.")
