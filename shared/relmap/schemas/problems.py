"""The body of every error."""

from relmap.schemas.base import Schema


class Problem(Schema):
    """RFC 9457 problem details."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    """The cause, then the remedy."""
    field: str | None = None
    remedy: str | None = None
