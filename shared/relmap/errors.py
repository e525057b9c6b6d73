"""Errors whose message is meant for the user: the cause and, where there is one, the remedy."""


class RelmapError(Exception):
    """A failure that the command line prints as one message and a service answers as problem details."""

    status = 500

    def __init__(self, cause: str, remedy: str | None = None, field: str | None = None) -> None:
        super().__init__(cause, remedy, field)
        self.cause, self.remedy, self.field = cause, remedy, field

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}" if self.remedy else self.cause


class UnauthorizedError(RelmapError):
    """The API key is missing or wrong."""

    status = 401


class ForbiddenError(RelmapError):
    """The request comes from another site's page."""

    status = 403


class NotFoundError(RelmapError):
    """Nothing has that id or name."""

    status = 404


class ConflictError(RelmapError):
    """The request clashes with the present state."""

    status = 409


class TooLargeError(RelmapError):
    """The input is past a stated limit."""

    status = 413


class InputError(RelmapError):
    """The input is malformed or ambiguous."""

    status = 422


class BusyError(RelmapError):
    """The job queue is full."""

    status = 429


class UnavailableError(RelmapError):
    """A peer, the database or a model cannot be reached at present."""

    status = 503


class PeerDownError(UnavailableError):
    """A service does not answer. A job waits for it to come back."""


class JobFailedError(RelmapError):
    """A job that the caller waited for failed or was canceled."""
