"""The id that follows a request into its job and on to other services."""

from contextvars import ContextVar

HEADER = "X-Request-ID"
request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
