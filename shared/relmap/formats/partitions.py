"""Files that give each item its cluster: tables of an id and a cluster, `mcl`'s output, and JSON."""

import csv
import io
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TextIO

from relmap.errors import InputError, RelmapError
from relmap.formats.tables import Row, protect, read_table, unprotect
from relmap.formats.text import decode, is_text

Assignment = tuple[int, str, str]
"""A line number, an item and its cluster."""

_ITEM = re.compile(r"(?i)(item|relation|instance|node|doc|document|pair|sample)?[ _-]?id|item|node|member")
_CLUSTER = re.compile(r"(?i)(cluster|label|class|group|category|community)([ _-]?(id|name|label))?")
_HEADING = re.compile(
    r"(?i).*[ _-](id|cluster|label)|name|relation|word|type|topic|gold|col(umn)? ?\d|(?-i:V[12])"
)
"""Words that say a row is a header, though not which column is which."""
_MCL_NAME = re.compile(r"\.(mcl|I\d+)$")
_JSON = re.compile(r'\s*(\{\s*"|\[\s*\[)')
_CELL = r"""[^\s"'#=+@{0}][^\n\r\t"{0}]*+(?<!\s)(?<!\.0)"""
"""A cell that needs no cleaning."""
_DIGIT = re.compile(r"\d")
_WHOLE = re.compile(r"-?\d+\.0")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d\d+")
_NO_LABEL = {"n/a", "na", "nan", "null", "none", "?", "-"}
_TOTAL = {"total", "totals", "grand total", "sum"}
_LITERAL = "If the file is right, use `relmap evaluate --literal`."
_HEADER = "A table needs a header with the columns `id` and `cluster`."
_HEADER_OR_MCL = f"{_HEADER} Name mcl's output *.mcl."


def read_partition(path: Path | str, *, literal: bool = False) -> dict[str, str]:
    """Each item's cluster. A table with what looks like a slip of the hand is refused, unless `literal`."""
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    partition = parse_partition(data, str(path), literal=literal)
    if not literal and "E+" in "".join(partition) and (ids := list(filter(_ROUNDED.fullmatch, partition))):
        cause = f"{path}: the id {ids[0]!r:.80} looks rounded by a spreadsheet."
        raise InputError(cause, f"Open the original with its ids as text. {_LITERAL}")
    return partition


def parse_partition(data: bytes, name: str, *, literal: bool = False) -> dict[str, str]:
    """The same, for the content of a file of that name."""
    try:
        return _parse(unicodedata.normalize("NFC", decode(data)), name, literal)
    except RelmapError as error:
        mark = "," if error.cause.startswith("line") else ":"
        raise type(error)(f"{name}{mark} {error.cause}", error.remedy) from None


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


def _parse(text: str, name: str, literal: bool) -> dict[str, str]:
    if name.lower().endswith(".json") or _JSON.match(text):
        return _distinct(_json(text))
    plain = _plain_table(text)
    if not plain and (clusters := _mcl(text, name)):
        return _distinct(clusters)
    partition = plain or _distinct(_rows(text))
    if not literal and (slip := next(_slips(partition), None)):
        item, cause, remedy = slip
        line = next(line for line, each, _ in _rows(text) if each == item)
        raise InputError(f"line {line}: {cause}", f"{remedy} {_LITERAL}")
    return partition


def _slips(partition: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    """Items whose rows may not mean what they say, each with the cause and the remedy."""

    def first_in(label: str) -> str:
        return next(item for item, cluster in partition.items() if cluster == label)

    spellings: dict[str, str] = {}
    for label in dict.fromkeys(partition.values()):
        if (plain := _plain(label)) in _NO_LABEL:
            yield first_in(label), f"{label!r} may mean no cluster.", "Delete such rows, or name the cluster."
        elif (other := spellings.setdefault(plain, label)) != label:
            yield (
                first_in(label),
                f"{label!r:.80} may be the same cluster as {other!r:.80}.",
                "Spell them alike.",
            )
    if _plain(last := next(reversed(partition))) in _TOTAL:
        yield last, f"{last!r} may be a total and no item.", "Delete the row."


def _plain(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).rstrip(".:")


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


def _mcl(text: str, name: str) -> Iterator[Assignment] | None:
    """A cluster a line, if the file's name or its shape says so."""
    if text.startswith(("(mclheader", "# cline")):
        raise InputError("This is mcl's matrix format.", "Run mcl with --abc, or convert it with mcxdump.")
    lines = list(io.StringIO(text, newline=""))
    if not _MCL_NAME.search(name):
        widths = [line.strip().count("\t") + 1 for line in lines if line.strip()]
        if table := read_table(lines, _names_columns):
            if table[0].cells[:2] == ["id", "cluster"]:  # ours, whose quoted cells may hold line breaks
                return None
            # A cluster of words may hold "member" and "group", but no table narrows like mcl's output.
            if len(set(widths)) < 3 or widths != sorted(widths, reverse=True) or _repeats(lines):
                return None
        elif max(widths, default=3) < 3 and (set(widths) != {1, 2} or _repeats(lines)):
            return None
    return ((number, item, str(number)) for number, line in enumerate(lines, 1) for item in _cells(line))


def _cells(line: str) -> list[str]:
    return [cell for cell in map(str.strip, line.split("\t")) if cell]


def _repeats(lines: list[str]) -> bool:
    cells = _cells("\t".join(lines))
    return len(set(cells)) < len(cells)


def _rows(text: str) -> Iterator[Assignment]:
    lines = list(io.StringIO(text, newline=""))
    if table := read_table(lines, _names_columns):
        return _table(*table)
    if not (table := read_table(lines, lambda cells: len(cells) > 1 and all(cells[:2]))):
        raise InputError("There is only one column.", _HEADER_OR_MCL)
    return _unnamed_table(*table, could_be_mcl="\t" in text and not _repeats(lines))


def _names_columns(cells: list[str]) -> bool:
    return _columns(cells) is not None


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


def _unnamed_table(first: Row, below: Iterable[Row], could_be_mcl: bool) -> Iterator[Assignment]:
    """Two columns whose first row may be a header in other words, or already an item."""
    rows, (item, cluster, *others) = list(below), first.cells
    if any(others):
        raise InputError(f"line {first.line}: it is not clear which columns to read.", _HEADER)
    if _CLUSTER.fullmatch(item) or _ITEM.fullmatch(cluster):
        return _table(first, rows, (1, 0))
    if _ITEM.fullmatch(item) or _CLUSTER.fullmatch(cluster) or all(map(_HEADING.fullmatch, (item, cluster))):
        return _table(first, rows)
    if could_be_mcl:
        raise InputError("The lines could be items with their clusters, or clusters of two.", _HEADER_OR_MCL)
    return _table(first, [first, *rows] if _is_item(first, rows) else rows)


def _is_item(first: Row, rows: list[Row]) -> bool:
    """Whether the first row is like the others, in its cluster or in having digits."""
    item, cluster = first.cells[:2]
    items, clusters = ([row.cells[column].strip() for row in rows] for column in (0, 1))
    if (item, cluster) == ("0", "1") and not all(map(str.isdigit, items)):  # pandas numbers unnamed columns
        return False
    if cluster in clusters or cluster.lstrip("-").isdigit():
        return True
    for cell, column in ((item, items), (cluster, clusters)):
        if column and all(map(_DIGIT.search, column)) and not _DIGIT.search(cell):
            return False
    if _DIGIT.search(item):
        return True
    cause = f"line {first.line}: {item!r:.80} and {cluster!r:.80} could be a header or an item."
    raise InputError(cause, _HEADER)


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
    if not partition:
        raise InputError("There are no items.", "Give one row for each: its id and its cluster.")
    return partition
