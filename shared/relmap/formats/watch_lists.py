"""A watch list as a file: a table with the columns name, type and aliases, or the same in JSON."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from relmap.errors import InputError
from relmap.formats.tables import read_table
from relmap.formats.text import decode
from relmap.schemas.extraction import WatchedName


def read_watch_list(path: Path) -> list[WatchedName]:
    """Read CSV, TSV, a JSON array or JSON lines. In a table, `;` or `|` separates aliases."""
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeError:
        raise InputError(f"{path}: the text is cut short or damaged.", "Save it as UTF-8.") from None
    read = _read_json if text.lstrip().startswith(("[", "{")) else _read_table
    names = []
    for place, record in read(text, str(path)):
        try:
            names.append(WatchedName.model_validate(record))
        except ValidationError as error:
            fault = error.errors()[0]
            field = "".join(f"{part}: " for part in fault["loc"])
            raise InputError(
                f"{place}: {field}{fault['msg']}.", "Each entry needs a name and a type."
            ) from None
    return names


def _read_json(text: str, source: str) -> Iterator[tuple[str, object]]:
    is_array = text.lstrip().startswith("[")
    for number, line in enumerate([text] if is_array else text.split("\n"), 1):
        try:
            if is_array:
                yield from ((f"{source}, entry {n}", record) for n, record in enumerate(json.loads(line), 1))
            elif line.strip():
                yield f"{source}, line {number}", json.loads(line)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{source}, line {number + error.lineno - 1}: broken JSON: {error.msg}."
            ) from None


def _read_table(text: str, source: str) -> Iterator[tuple[str, object]]:
    table = read_table(
        text.splitlines(keepends=True), lambda cells: {"name", "type"} <= set(map(str.lower, cells))
    )
    if table is None:
        raise InputError(f"{source} has no header.", "Start it with the columns name, type and aliases.")
    header, rows = table
    columns = [cell.lower() for cell in header.cells]
    for row in rows:
        if row.fault:
            raise InputError(f"{source}, line {row.line}: {row.fault}")
        cells = list(zip(columns, map(str.strip, row.cells), strict=True))
        listed = (
            alias for column, cell in cells if column.startswith("alias") for alias in re.split("[;|]", cell)
        )
        record = {column: cell for column, cell in cells if column in ("name", "type")}
        yield f"{source}, line {row.line}", {**record, "aliases": [a.strip() for a in listed if a.strip()]}
