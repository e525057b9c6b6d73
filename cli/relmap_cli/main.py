"""The `relmap` command."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

from relmap import __version__
from relmap.errors import RelmapError
from relmap_cli.terminal import note

COMMANDS = {
    "Stored corpora": ["run", "query", "export", "study", "corpora", "delete"],
    "Files": ["extract", "cluster", "evaluate", "train_filter"],
    "Services": ["serve", "worker", "download"],
}


def _version(asked: bool) -> None:
    if asked:
        print(f"relmap {__version__}")
        raise typer.Exit


def _relmap(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    """Map who relates to whom, and how, in documents with no schema and no labels."""


def make_cli() -> typer.Typer:
    cli = typer.Typer(
        callback=_relmap, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    for panel, names in COMMANDS.items():
        for name in names:
            module = import_module(f"relmap_cli.commands.{name}")
            cli.command(rich_help_panel=panel)(getattr(module, name))
    return cli


def main() -> None:
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # idle threads would spin on other workers' cores
    gc.set_threshold(50_000)  # imports and records make many objects, and little garbage
    atexit.register(gc.freeze)  # nor need they be swept on the way out
    for stop in (signal.SIGINT, signal.SIGTERM):  # a script's background job inherits SIGINT as ignored
        signal.signal(stop, signal.default_int_handler)
    try:
        make_cli()()
    except Exception as error:
        if (message := _explain(error)) is None:
            raise
        note(f"Error: {message}")
        sys.exit(1)


def _explain(error: Exception) -> str | None:
    """A message for what the user can mend; None for a fault of ours."""
    from pydantic import ValidationError

    if isinstance(error, ValidationError):
        prefix = "RELMAP_" if error.title == "Settings" else ""
        faults = ((".".join(map(str, fault["loc"])), fault["msg"]) for fault in error.errors())
        return " ".join(f"{prefix}{field.upper() if prefix else field}: {cause}." for field, cause in faults)
    return str(error) if isinstance(error, RelmapError | OSError) else None
