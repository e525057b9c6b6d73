"""How a core tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Takes the stage, the units done and their total. A job cancels its work by raising from it."""


def silent(stage: str, done: int, total: int | None) -> None:
    """Report nothing."""
