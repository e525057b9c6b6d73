"""What the commands show. Data goes to standard output; progress and notes go to standard error."""

import re
import sys
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from relmap.errors import InputError
from relmap.progress import Progress

if TYPE_CHECKING:
    from rich.console import Console

    from relmap.schemas.clusterings import Cluster
    from relmap.schemas.documents import Failure
    from relmap.schemas.maps import RelationType

REPEATS_SHOWN = 10
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(value: object) -> str:
    """Text that cannot steer the terminal."""
    return _CONTROLS.sub(" ", str(value)).encode(errors="replace").decode()


def note(message: object) -> None:
    print(printable(message), file=sys.stderr)


def failure_notes() -> Callable[["Failure"], None]:
    """Notes each failure, but not a whole file's records that fail for one reason."""
    seen: Counter[tuple[str, str]] = Counter()

    def report(failure: "Failure") -> None:
        seen[key := (failure.source, failure.reason)] += 1
        if seen[key] <= REPEATS_SHOWN:
            note(failure)
        elif seen[key] == REPEATS_SHOWN + 1:
            note(f"{failure.source}: more records fail for that reason. They are counted, but not listed.")

    return report


def console(stderr: bool = False) -> "Console":
    """A console that reads no markup, and does not squeeze what goes to a file or a pipe."""
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 130
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def show_types(title: str, types: "Iterable[Cluster | RelationType]", stderr: bool = False) -> None:
    rows = (
        (each.size, each.type_pair, each.name, ", ".join(wording.text for wording in each.wordings[:4]))
        for each in types
    )
    show_table(title, ["Relations", "Between", "Type", "Worded as"], rows, stderr)


def show_table(
    title: str | None, header: Sequence[str], rows: Iterable[Sequence[object]], stderr: bool = False
) -> None:
    """Print a table. Counts get separators, floats three decimals, and None a dash."""
    from rich import box
    from rich.table import Table

    rows = list(rows)
    table = Table(
        title=title and printable(title), title_justify="left", title_style="bold", box=box.SIMPLE_HEAD
    )
    for column, name in enumerate(header):
        numeric = any(isinstance(row[column], int | float) for row in rows)
        table.add_column(printable(name), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(cell, row))
    console(stderr).print(table)


def cell(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.3f}"
    return "–" if value is None else printable(value)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar for the present stage. Off a terminal, there is none."""
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich import progress

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn())
    label = progress.TextColumn("{task.description}", markup=False)
    with progress.Progress(
        label, *columns, console=console(True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("starting", total=None)

        def report(stage: str, done: int, total: int | None) -> None:
            nonlocal task
            if stage != bar.tasks[0].description:
                bar.remove_task(task)
                task = bar.add_task(stage, total=total)
            bar.update(task, completed=done, total=total)

        yield report


@contextmanager
def output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears only once it is whole."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.exists() and not path.is_file():  # a device or a pipe
        with path.open("wb") as stream:
            yield stream
    else:
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".relmap-{uuid.uuid4().hex[:8]}")
        try:
            with partial.open("wb") as stream:
                if path.exists():  # a private file stays private
                    partial.chmod(path.stat().st_mode)
                yield stream
            partial.replace(path)
        except OSError as error:
            if error.filename != str(partial):
                raise
            raise InputError(f"{path} cannot be written: {error.strerror}.") from None
        finally:
            with suppress(OSError):
                partial.unlink()
