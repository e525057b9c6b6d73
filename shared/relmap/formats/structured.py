"""Files of many records: JSON Lines, JSON, CSV, TSV and CoNLL-U."""

import json
import re
from collections.abc import Iterator
from typing import BinaryIO

from relmap.errors import InputError, TooLargeError
from relmap.formats import conllu
from relmap.formats.records import Record
from relmap.formats.tables import read_table
from relmap.formats.text import MAX_LINE, decode, read_lines
from relmap.schemas.documents import MAX_CHARACTERS

TEXT_COLUMNS = ["text", "body", "content", "full text", "full_text", "sentence"]
_FIELDS = {"id", "title", "date", "entities"}
_NEWDOC = re.compile(r"^# ?newdoc\b(?:[ _]id *= *(.*\S))?", re.MULTILINE)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|.+")
_BETWEEN_VALUES = re.compile(r"[\s,]*")


def read_json_lines(stream: BinaryIO) -> Iterator[Record]:
    """A record for each line that is not blank."""
    for number, line in enumerate(read_lines(stream, too_long=""), 1):
        if not line:
            yield Record(
                TooLargeError(f"The line is longer than {MAX_LINE:,} characters.", "Split it."), number
            )
        elif number == 1 and re.match(r"\[\s*(\{|$)", line):
            raise InputError("This is a JSON list, not a record a line.", "Name the file .json.")
        elif line.strip():
            yield Record(_loads(line.lstrip("\ufeff")), number)


def read_json(stream: BinaryIO) -> Iterator[Record]:
    """One record, several in a row, a list of them, or lists under keys (`documents`; FewRel's relations)."""
    position = 0
    for line, value in _values(decode(stream.read())):
        for item in _unwrapped(value):
            position += 1
            yield Record(item, line, None if isinstance(item, InputError) else position)


def read_csv(stream: BinaryIO) -> Iterator[Record]:
    """A record for each row under a header that has a text column."""
    lines = (line[0] for line in _LINE.finditer(decode(stream.read())))
    table = read_table(lines, lambda cells: any(c.lower() in TEXT_COLUMNS for c in cells))
    if table is None:
        raise InputError("No header names a text column.", "Name the column of documents `text`.")
    header, rows = table
    lowered = [cell.lower() for cell in header.cells]
    names = [low if low in _FIELDS else cell for low, cell in zip(lowered, header.cells, strict=True)]
    text_column = next(name for name in TEXT_COLUMNS if name in lowered)
    names = ["text" if low == text_column else name for low, name in zip(lowered, names, strict=True)]
    if repeated := next((name for name in ["text", *_FIELDS] if names.count(name) > 1), None):
        raise InputError(f"The header on line {header.line} has two `{repeated}` columns.", "Rename one.")
    for row in rows:
        if row.cells == header.cells:  # Files that were joined end to end.
            continue
        fields: dict[str, object] = {"text": ""}
        for name, cell in zip(names, row.cells, strict=False):
            if name and cell.strip():
                fields[name] = (
                    cell if name == "text" else _loads(cell) if name == "entities" else cell.strip()
                )
        if isinstance(error := fields.get("entities"), InputError):
            yield Record(InputError(f"entities: {error}"), row.line)
        else:
            yield Record(InputError(row.fault) if row.fault else fields, row.line)


def read_conllu(stream: BinaryIO) -> Iterator[Record]:
    """A record for each `# newdoc`, or one for the whole file."""
    waiting, tagged = [], False  # Some files tag only names, so a document without tags proves nothing.
    for first, lines in _conllu_documents(read_lines(stream)):
        tagged = tagged or any(map(conllu.has_tags, lines))
        analysis = "".join(line.rstrip("\r\n") + "\n" for line in lines)
        try:
            if text := conllu.text_of(conllu.parse(analysis)):
                name = _NEWDOC.search(analysis)
                waiting.append(Record({"id": name and name[1], "text": text, "conllu": analysis}, first))
        except conllu.RowError as error:
            waiting.append(Record(InputError(error.cause), first + error.line - 1))
        if tagged:
            yield from waiting
            waiting.clear()
    if waiting and isinstance(waiting[0].value, InputError):
        yield waiting[0]
    elif waiting:
        raise InputError("No word has an entity tag.", "Put tags such as ner=B-ORG in the last column.")


def _conllu_documents(lines: Iterator[str]) -> Iterator[tuple[int, list[str]]]:
    first, length = 1, 0
    block: list[str] = []
    for number, line in enumerate(lines, 1):
        if _NEWDOC.match(line):
            yield first, block
            first, block, length = number, [], 0
        block.append(line)
        if (length := length + len(line)) > 20 * MAX_CHARACTERS:
            raise TooLargeError(f"The document from line {first} is too long.", "Split it with `# newdoc`.")
    yield first, block


def _loads(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        return _broken(error)


def _broken(error: ValueError | RecursionError) -> InputError:
    if isinstance(error, json.JSONDecodeError):
        return InputError(f"Broken JSON at column {error.colno}: {error.msg.removesuffix(' at')}.")
    fault = "is nested too deeply" if isinstance(error, RecursionError) else "holds too long a number"
    return InputError(f"The JSON {fault}.")


def _values(text: str) -> Iterator[tuple[int, object]]:
    """The top values, or the items of the top list, each with its line: those before a fault are good."""
    opening = re.match(r"\s*\[", text)
    decoder, start, end, line = json.JSONDecoder(), 0, opening.end() if opening else 0, 1
    while True:
        previous, start = start, _BETWEEN_VALUES.match(text, end).end()  # type: ignore[union-attr]
        line += text.count("\n", previous, start)
        if opening and text.startswith("]", start):
            opening, end = None, start + 1
        elif start == len(text):
            if opening:
                yield line, InputError("Broken JSON: the list is not closed, so the file may be cut short.")
            return
        else:
            try:
                value, end = decoder.raw_decode(text, start)
            except (ValueError, RecursionError) as error:
                yield getattr(error, "lineno", line), InputError(str(_broken(error)), "The rest is not read.")
                return
            yield line, value


def _unwrapped(value: object) -> list[object]:
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or value.keys() & {"text", "h"}:
        return [value]
    if isinstance(value.get("documents"), list):
        return list(value["documents"])
    lists = {key: items for key, items in value.items() if isinstance(items, list)}
    return [
        {"relation": key} | item if "h" in item else item
        for key, items in lists.items()
        for item in items
        if isinstance(item, dict)
    ] or [value]
