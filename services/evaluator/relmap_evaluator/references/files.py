"""References and lists of known pairs, as files."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from relmap.errors import InputError, TooLargeError
from relmap.formats.partitions import parse_partition
from relmap.formats.tables import Row, protect, read_table, unprotect
from relmap.formats.text import decode
from relmap.schemas.references import MAX_MEMBERS, MAX_SEEDS, Member
from relmap.schemas.relations import Relation

Model = TypeVar("Model", bound=BaseModel)

COLUMNS = ["id", "cluster", "e1", "mid", "e2", "type_pair", "sentence", "relation"]
"""The last holds the whole relation as JSON. Those between are for people, and an import ignores them."""

_EXPORT = re.compile(r'"members"\s*:\s*\[')
_FIRST = re.compile(r"(?i)(e|entity|name)[ _-]?1|subject|source|head|from")
_SECOND = re.compile(r"(?i)(e|entity|name)[ _-]?2|object|target|tail|to")


class _Export(BaseModel):
    members: list[Member] = Field(max_length=MAX_MEMBERS)


def write_tsv(members: Iterable[Member]) -> str:
    """A table that `relmap evaluate` reads too, and in which a spreadsheet finds no formula."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t")
    writer.writerow(COLUMNS)
    for member in members:
        cells = [member.id, member.cluster]
        if r := member.relation:
            readable = (r.e1.text, r.mid, r.e2.text, r.type_pair, r.sentence.text)
            cells += [*(" ".join(cell.replace("\0", " ").split()) for cell in readable), r.model_dump_json()]
        writer.writerow([*map(protect, cells), *[""] * (len(COLUMNS) - len(cells))])
    return text.getvalue()


def read_members(data: bytes, source: str) -> list[Member]:
    """The members in either export, or in any file that gives each id its cluster."""
    text = decode(data)
    is_json = text.lstrip().startswith(("{", "[["))
    if is_json and _EXPORT.search(text):
        return _validate(_Export, text, source).members
    copies = {} if is_json else dict(_copies(text, source))
    is_export = bool(copies) or text.startswith("\t".join(COLUMNS))
    name = source.removesuffix(".json") + ".json" if is_json else source
    labels = parse_partition(data, name, literal=is_export)
    if len(labels) > MAX_MEMBERS:
        raise TooLargeError(f"{source}: a reference holds at most {MAX_MEMBERS:,} relations.", "Split it.")
    members = []
    for id, label in labels.items():
        copy = copies.get(id)
        # The copy has the true id where a spreadsheet has made a number of one such as 12e456789012.
        fields = {"id": copy.id if copy else id, "cluster": label, "relation": copy}
        members.append(_validate(Member, fields, f"{source}, {id!r:.60}"))
    return members


def read_pairs(data: bytes, source: str) -> list[tuple[str, str]]:
    """Pairs of names: the columns `e1` and `e2`, or else the first two."""
    lines = io.StringIO(decode(data), newline="").readlines()
    rows: Iterable[Row]
    if table := read_table(lines, lambda cells: len(_pair_columns(cells)) == 2):
        columns, rows = _pair_columns(table[0].cells), table[1]
    elif table := read_table(lines, _is_pair):
        columns, rows = [0, 1], [table[0], *table[1]]
    else:
        raise InputError(f"{source} holds no pairs.", "Put two names on each line, in two columns.")
    pairs: dict[tuple[str, str], None] = {}
    for row in rows:
        first, second = (" ".join(unprotect(row.cells[column]).split()) for column in columns)
        if row.fault or not (first and second):
            raise InputError(f"{source}, line {row.line}: {row.fault or 'a pair needs two names.'}")
        if "\0" in first + second:
            raise InputError(f"{source} is not text.", "Save it as CSV or TSV.")
        pairs[first, second] = None
        if len(pairs) > MAX_SEEDS:
            raise TooLargeError(f"{source} holds more than {MAX_SEEDS:,} pairs.", "Split it.")
    return list(pairs)


def _is_pair(cells: list[str]) -> bool:
    """A name may hold a comma, so a line with a semicolon too is split at the semicolon."""
    return len(cells) > 1 and all(cell and ";" not in cell for cell in cells[:2])


def _pair_columns(header: list[str]) -> list[int]:
    found = ([n for n, cell in enumerate(header) if name.fullmatch(cell)] for name in (_FIRST, _SECOND))
    return [columns[0] for columns in found if columns]


def _copies(text: str, source: str) -> Iterator[tuple[str, Relation]]:
    """The relations in an export's last column, by the ids in its first."""
    lines = io.StringIO(text, newline="")
    if table := read_table(lines, lambda cells: {"id", "relation"} <= set(map(str.lower, cells))):
        id, copy = map([cell.lower() for cell in table[0].cells].index, ("id", "relation"))
        for line, cells, _ in table[1]:
            if cells[copy].lstrip().startswith("{"):
                yield unprotect(cells[id].strip()), _validate(Relation, cells[copy], f"{source}, line {line}")


def _validate(model: type[Model], value: str | dict[str, Any], where: str) -> Model:
    try:
        return model.model_validate_json(value) if isinstance(value, str) else model.model_validate(value)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"]))
        raise InputError(f"{where}: {field and f'{field}: '}{fault['msg']}.", field=field or None) from None
