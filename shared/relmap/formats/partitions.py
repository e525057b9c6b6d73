"""Files that give each item its cluster: tables of an id and a cluster, `mcl`'s output, and JSON."""

import csv
import io
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from relmap.errors import InputError, RelmapError
from relmap.formats.tables import Row, protect, read_table, unprotect
from relmap.formats.text import decode, is_text

Notify = Callable[[str], object]
Assignment = tuple[int, str, str]
"""A line number, an item and its cluster."""

_ITEM = re.compile(r"(?i)(item|relation|instance|node|doc|document|pair|sample)?[ _-]?id|item|node|member")
_CLUSTER = re.compile(r"(?i)(cluster|label|class|group|category|community)([ _-]?(id|name|label))?")
_MCL_NAME = re.compile(r"\.(mcl|I\d+)$")
_JSON = re.compile(r'\s*(\{\s*"|\[\s*\[)')
_CELL = r"""[^\s"'#=+@{0}][^\n\r\t"{0}]*+(?<!\s)(?<!\.0)"""
"""A cell that needs no cleaning."""
_WHOLE = re.compile(r"-?\d+\.0")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
_HEADER = "A table needs a header with the columns `id` and `cluster`."


def read_partition(path: Path, notify: Notify = str) -> dict[str, str]:
    """Each item's cluster. `notify` hears of anything that had to be assumed."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    return parse_partition(data, str(path), notify)


def parse_partition(data: bytes, name: str, notify: Notify = str) -> dict[str, str]:
    """The same, for the content of a file of that name."""
    doubts: list[str] = []
    try:
        text = unicodedata.normalize("NFC", decode(data))
        partition = _plain_table(text) or _distinct(_assignments(text, name, doubts.append))
        if not partition:
            raise InputError("There are no items.", "Give one row for each: its id and its cluster.")
    except RelmapError as error:
        mark = "," if error.cause.startswith("line") else ":"
        raise type(error)(f"{name}{mark} {error.cause}", error.remedy) from None
    for doubt in [*doubts, *islice(_doubts(partition), 3)]:
        notify(f"{name}: {doubt}")
    return partition


def write_partition(assignments: Mapping[str, str], stream: TextIO) -> None:
    """TSV with the header `id`, `cluster`, in which a spreadsheet finds no formula."""
    writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
    writer.writerow(["id", "cluster"])
    writer.writerows((protect(item), protect(cluster)) for item, cluster in assignments.items())


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An `object_pairs_hook`. Keeping the last of two equal keys would hide an item in two clusters."""
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"{key!r:.80} is given more than once.", "Put each item in one cluster.")
    return mapping


def _doubts(partition: dict[str, str]) -> Iterator[str]:
    """Cells are taken as written, though these may be slips of the hand."""
    if (last := next(reversed(partition))).casefold() in ("total", "grand total", "sum"):
        yield f"{last!r} is taken for an item. If that row is a total, delete it."
    spellings: dict[str, str] = {}
    for label in sorted(set(partition.values())):
        plain = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
        if plain in ("n/a", "na", "nan", "null", "none", "?", "-"):
            yield f"{label!r} is taken for a cluster. If it means no label, delete those rows."
        elif (other := spellings.setdefault(plain, label)) != label:
            yield f"{other!r:.80} and {label!r:.80} are taken for two clusters."


def _plain_table(text: str) -> dict[str, str] | None:
    """A table as programs write it, split in bulk: much faster than row by row. None for any other."""
    header, _, body = text.replace("\r\n", "\n").partition("\n")
    mark = max("\t,;", key=header.count)
    cell, body = _CELL.format(mark), body.rstrip("\n")
    if header.count(mark) != 1 or _columns(header.split(mark)) != (0, 1):
        return None
    if not re.fullmatch(rf"(?:{cell}{mark}{cell}(?:\n|\Z))++", body):
        return None
    cells = body.replace("\n", mark).split(mark)
    partition = dict(zip(cells[::2], cells[1::2], strict=True))
    return partition if 2 * len(partition) == len(cells) and header.split(mark)[0] not in partition else None


def _assignments(text: str, name: str, notify: Notify) -> Iterable[Assignment]:
    if name.lower().endswith(".json") or _JSON.match(text):
        return _json(text)
    if text.startswith(("(mclheader", "# cline")):
        raise InputError("This is mcl's matrix format.", "Run mcl with --abc, or convert it with mcxdump.")
    lines = list(io.StringIO(text, newline=""))
    named_mcl = _MCL_NAME.search(name)
    if not named_mcl and (table := read_table(lines, lambda cells: _columns(cells) is not None)):
        return _table(*table)
    clusters = [[item for item in map(str.strip, line.split("\t")) if item] for line in lines]
    widths, items = set(map(len, clusters)) - {0}, [item for cluster in clusters for item in cluster]
    distinct = len(set(items)) == len(items)
    if named_mcl or max(widths, default=3) > 2 or (widths == {1, 2} and distinct):
        return ((line, item, str(line)) for line, cluster in enumerate(clusters, 1) for item in cluster)
    if not (table := read_table(lines, lambda cells: len(cells) > 1 and all(cells[:2]))):
        raise InputError("There is only one column.", f"{_HEADER} Name mcl's output *.mcl.")
    return _unnamed_table(*table, could_be_mcl=widths == {2} and distinct, notify=notify)


def _columns(header: list[str]) -> tuple[int, int] | None:
    """Where the id and the cluster are, if the header names them."""
    items, clusters = (
        [n for n, cell in enumerate(header) if name.fullmatch(cell)] for name in (_ITEM, _CLUSTER)
    )
    if 0 in items and header[1:2] == ["cluster"]:
        return 0, 1
    if items and len(clusters) > 1:
        names = " and ".join(repr(header[n]) for n in clusters[:2])
        raise InputError(f"Both {names} could be the cluster.", "Rename the other one.")
    return (items[0], clusters[0]) if items and clusters else None


def _unnamed_table(
    first: Row, below: Iterable[Row], could_be_mcl: bool, notify: Notify
) -> Iterator[Assignment]:
    """Two columns whose first row may be a header in other words, or already an item."""
    rows, (item, cluster, *others) = list(below), first.cells
    if any(others):
        raise InputError(f"line {first.line}: it is not clear which columns to read.", _HEADER)
    if _CLUSTER.fullmatch(item) or _ITEM.fullmatch(cluster):
        return _table(first, rows, (1, 0))
    if not (_ITEM.fullmatch(item) or _CLUSTER.fullmatch(cluster)):
        if could_be_mcl:
            cause = "The lines could be items with their clusters, or clusters of two."
            raise InputError(cause, f"{_HEADER} Name mcl's output *.mcl.")
        if cluster.lstrip("-").isdigit() or any(row.cells[1].strip() == cluster for row in rows):
            rows.insert(0, first)
        else:
            notify(f"{item!r:.80} and {cluster!r:.80} are taken for a header. If they are an item, add one.")
    return _table(first, rows)


def _table(header: Row, rows: Iterable[Row], columns: tuple[int, int] = (0, 1)) -> Iterator[Assignment]:
    columns = _columns(header.cells) or columns
    for row in rows:
        if row.fault:
            raise InputError(f"line {row.line}: {row.fault}")
        item, cluster = (_whole(unprotect(row.cells[column].strip())) for column in columns)
        if row.line > header.line and row.cells == header.cells:  # files joined end to end
            continue
        if not item or not cluster or _SPREADSHEET_ERROR.fullmatch(cluster):
            lack = f"{item!r:.80} has no cluster" if item else "the id is empty"
            raise InputError(f"line {row.line}: {lack}.", "Fill in the row or delete it.")
        yield row.line, item, cluster


def _json(text: str) -> Iterator[Assignment]:
    try:
        given = json.loads(text, object_pairs_hook=unique_keys, parse_int=str, parse_float=_whole)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: this is not JSON ({error.msg}).") from None
    except RecursionError:
        given = None
    wrong = InputError("This JSON is no partition.", 'Write {"item": "label", ...} or [["item", ...], ...].')
    if isinstance(given, list) and all(isinstance(cluster, list) for cluster in given):
        pairs: Iterable[tuple[Any, Any]] = (
            (item, str(n)) for n, cluster in enumerate(given) for item in cluster
        )
    elif isinstance(given, dict):
        pairs = given.items()
    else:
        raise wrong
    for item, cluster in pairs:
        if not (isinstance(item, str) and isinstance(cluster, str) and is_text(item + cluster)):
            raise wrong
        yield 0, item, cluster


def _whole(cell: str) -> str:
    """7.0 as 7: a column of numbers often gains the point on its way through a program."""
    return cell[:-2] if _WHOLE.fullmatch(cell) else cell


def _distinct(assignments: Iterable[Assignment]) -> dict[str, str]:
    partition: dict[str, str] = {}
    for line, item, cluster in assignments:
        if item in partition:
            where = f"line {line}: " if line else ""
            raise InputError(
                f"{where}{item!r:.80} is given more than once.", f"Put each item in one cluster. {_HEADER}"
            )
        partition[item] = cluster
    return partition
