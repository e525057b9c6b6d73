"""relations.jsonl: one relation a line, gzipped or not."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO, cast

from pydantic import ValidationError

from relmap.errors import InputError, TooLargeError
from relmap.formats.text import Capped, read_lines
from relmap.schemas.relations import Relation

STANDARD_INPUT = Path("-")


def source_name(path: Path) -> str:
    """What messages call it."""
    return "Standard input" if path == STANDARD_INPUT else str(path)


def read_relations(path: Path) -> list[Relation]:
    """Read a file, or standard input for `-`. The first fault raises, with its line."""
    source = source_name(path)
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as stream:
            return list(parse_relations(read_lines(_unzipped(stream)), source))
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{source}: the gzip file is cut short or damaged.", "Copy it again.") from None
    except UnicodeError:
        raise InputError(f"{source}: the text is cut short or damaged.", "Save it as UTF-8.") from None
    except TooLargeError as error:
        raise TooLargeError(f"{source}: {error.cause}", "Write one relation a line.") from None
    except OSError as error:
        raise InputError(f"{source} cannot be read: {error.strerror}.") from None


def parse_relations(lines: Iterable[str], source: str) -> Iterator[Relation]:
    """A relation for each line that is not blank."""
    validate = Relation.model_validate_json
    first_lines: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            relation = validate(line.lstrip("\ufeff"))  # files joined end to end keep their marks
        except ValidationError as error:
            raise _explained(error, f"{source}, line {number}") from None
        if (first := first_lines.setdefault(relation.id, number)) != number:
            raise InputError(
                f"{source}, line {number}: the id {relation.id!r} is also on line {first}.",
                "Keep one of the two.",
            )
        yield relation


def write_relations(relations: Iterable[Relation], stream: BinaryIO) -> None:
    """Write a line for each relation."""
    stream.writelines(relation.model_dump_json().encode() + b"\n" for relation in relations)


def _unzipped(stream: BinaryIO) -> BinaryIO:
    buffered = io.BufferedReader(Capped(stream))
    return cast(
        BinaryIO, gzip.GzipFile(fileobj=buffered) if buffered.peek(2)[:2] == b"\x1f\x8b" else buffered
    )


def _explained(error: ValidationError, place: str) -> InputError:
    fault = error.errors()[0]
    if fault["type"] == "json_invalid":
        cause = fault["ctx"]["error"].replace("line 1 ", "").replace(" at line 2 column 0", "")
        return InputError(f"{place}: broken JSON: {cause}.", "Each line must hold one whole relation.")
    if not fault["loc"] or (
        fault["type"] == "missing" and "e1" not in fault["input"] and len(fault["loc"]) == 1
    ):
        return InputError(f"{place}: this is not a relation.", "`relmap extract` makes them from documents.")
    field = ".".join(map(str, fault["loc"]))
    return InputError(f"{place}: {field}: {fault['msg']}.", field=field)
