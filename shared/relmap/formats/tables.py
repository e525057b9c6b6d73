"""CSV and TSV as spreadsheets save them, and cells that a spreadsheet will not run."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from relmap.errors import InputError
from relmap.formats.text import MAX_LINE

DELIMITERS = "\t,;|"
HEADER_WITHIN = 30
"""Lines. Titles and notes may stand above a header."""
MAX_REREADS = 1_000_000
"""Lines read again after stray quotes, beyond one for each line of the file."""
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")

csv.field_size_limit(MAX_LINE)


class Row(NamedTuple):
    """A row's cells and the line that it starts on."""

    line: int
    cells: list[str]
    fault: str | None = None
    """Why the cells cannot be trusted."""


def read_table(
    lines: Iterable[str], is_header: Callable[[list[str]], bool]
) -> tuple[Row, Iterator[Row]] | None:
    """The first row that `is_header` accepts and the rows under it, or None if it accepts none.

    The header settles the delimiter. Empty rows are left out, and the others are as wide as the header.
    """
    lines = iter(lines)
    top = list(islice(lines, HEADER_WITHIN))
    for number, line in enumerate(top, 1):
        if re.match(r'"?sep=.', line):
            continue
        splits = {mark: next(csv.reader([line], delimiter=mark), []) for mark in DELIMITERS}
        for delimiter in sorted(splits, key=lambda mark: -len(splits[mark])):
            header = Row(number, [cell.strip() for cell in splits[delimiter]])
            if is_header(header.cells):
                rows = _rows(enumerate(chain(top[number:], lines), number + 1), line, delimiter)
                return header, (_fit(row, header, delimiter) for row in rows if "".join(row.cells).strip())
    return None


def _rows(lines: Iterator[tuple[int, str]], header: str, delimiter: str) -> Iterator[Row]:
    """Rows, going on from the next line after a stray quote, which would swallow the rows under it."""
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()

    def feed() -> Iterator[str]:
        while item := again.popleft() if again else next(lines, None):
            taken.append(item)
            yield item[1]

    reread, spaced, tabs = 0, f"{delimiter} " in header, header.count("\t")
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=spaced):
                if len(taken) > 1 and tabs and all(line.count("\t") == tabs for _, line in taken):
                    raise csv.Error("two stray quotes have joined whole rows")
                yield Row(taken[0][0], cells)
                taken.clear()
            return
        except csv.Error:
            (number, line), *rest = taken
            # Many programs write TSV with no quoting, so there a quote is part of the text.
            fault = (
                None if delimiter == "\t" else 'A quote is out of place. Double the quotes ("") in a cell.'
            )
            yield Row(number, line.rstrip("\r\n").split(delimiter), fault)
            again.extendleft(reversed(rest))
            taken.clear()
            reread += len(rest)
            if reread > MAX_REREADS + number:
                raise InputError(f"From line {number} on, quotes are left open.", "Close them.") from None


def _fit(row: Row, header: Row, delimiter: str) -> Row:
    width, cells = len(header.cells), row.cells
    if "".join(cells[width:]).strip():
        fault = f"The row has {len(cells)} cells and the header {width}. Quote cells that hold {delimiter!r}."
        return row._replace(fault=row.fault or fault)
    return row._replace(cells=cells[:width] + [""] * (width - len(cells)))


def protect(cell: str) -> str:
    """The cell with an apostrophe before what a spreadsheet would take for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unprotect(cell: str) -> str:
    """The inverse of `protect`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
