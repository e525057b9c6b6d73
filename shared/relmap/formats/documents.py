"""The one reader of documents, for files, folders, uploads and request bodies.

What cannot be used becomes a `Failure`, and the rest goes on. A batch is one call, or the calls that share
a `seen`: an id may occur in it once.
"""

import gzip
import io
import math
import mimetypes
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePath
from typing import BinaryIO, cast

from relmap.errors import InputError, RelmapError
from relmap.formats import prose, structured
from relmap.formats.records import Record, Seen, to_documents
from relmap.formats.text import Capped
from relmap.schemas.documents import Document, Failure

MAX_BYTES = 512 * 2**20
"""Of an upload once unpacked, and of a file that has to be read whole."""

Reader = Callable[[BinaryIO], Iterator[Record]]

READERS: dict[str, Reader] = {
    **dict.fromkeys(["", ".txt", ".text", ".md", ".markdown"], prose.read_text),
    **dict.fromkeys([".jsonl", ".ndjson"], structured.read_json_lines),
    ".json": structured.read_json,
    **dict.fromkeys([".csv", ".tsv"], structured.read_csv),
    **dict.fromkeys([".html", ".htm", ".xhtml"], prose.read_html),
    ".conllu": structured.read_conllu,
    ".pdf": prose.read_pdf,
    ".docx": prose.read_docx,
}
_STREAMED = {structured.read_json_lines, structured.read_conllu}
_BAD_GZIP = (EOFError, zlib.error, gzip.BadGzipFile)
_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx"}
_ASSETS = ("image/", "audio/", "video/", "font/", "text/css", "text/javascript", "application/javascript")


def read_records(
    records: Iterable[object], source: str, seen: Seen | None = None
) -> Iterator[Document | Failure]:
    """Reads strings, documents and marked pairs. A record's line is its position, from 1."""
    numbered = (Record(record, line) for line, record in enumerate(records, 1))
    return to_documents(numbered, source, {} if seen is None else seen)


def read_file(
    stream: BinaryIO, name: str, max_bytes: float = MAX_BYTES, seen: Seen | None = None
) -> Iterator[Document | Failure]:
    """Reads a file in the format of its name's suffix, gzipped or not, up to `max_bytes` once unpacked."""
    name = _printable(name)
    return to_documents(_records(stream, name, max_bytes), name, {} if seen is None else seen)


def read_paths(paths: Iterable[Path]) -> Iterator[Document | Failure]:
    """Reads files, and folders with their subfolders in order of name."""
    seen: Seen = {}
    done: set[str] = set()
    for path in paths:
        files = list(_files(path, set()))
        if not files:
            yield Failure(source=_printable(path), reason="The folder holds no documents.")
        for file in files:
            if (real := os.path.realpath(file)) not in done:
                done.add(real)
                yield from _read_path(file, seen)


def _read_path(path: Path, seen: Seen) -> Iterator[Document | Failure]:
    try:
        with path.open("rb") as stream:
            yield from read_file(stream, str(path), math.inf, seen)
    except OSError as error:
        yield Failure(source=_printable(path), reason=f"It cannot be read: {error.strerror}.")


def _files(path: Path, visited: set[str]) -> Iterator[Path]:
    """The files under a folder, or else the path itself: opening that will show what is wrong with it."""
    try:
        children = [child for child in sorted(path.iterdir()) if _may_hold_documents(child)]
    except OSError:
        yield path
        return
    if (real := os.path.realpath(path)) not in visited:  # Links can loop.
        visited.add(real)
        for child in children:
            yield from _files(child, visited)


def _printable(name: object) -> str:
    """File names need not be valid UTF-8."""
    return str(name).encode(errors="replace").decode()


def _may_hold_documents(path: Path) -> bool:
    """False for what lies about in folders: hidden files, pictures, and our own tables of clusters."""
    if path.name.startswith((".", "~$")) or path.name.lower() in _CLUTTER:
        return False
    if not path.is_file():
        return path.is_dir() or not path.exists()  # A broken link is reported; a pipe would block.
    if path.suffix == ".tsv" and os.access(path, os.R_OK):
        with path.open("rb") as stream:
            return stream.readline(100).split() != [b"id", b"cluster"]
    return not (mimetypes.guess_type(path.name)[0] or "").startswith(_ASSETS)


def _records(stream: BinaryIO, name: str, max_bytes: float) -> Iterator[Record]:
    """The file's records, and last the error that stopped the reading, if any did."""
    found = False
    try:
        reader = _reader(name.lower().removesuffix(".gz"))
        limit = max_bytes if reader in _STREAMED else min(max_bytes, MAX_BYTES)
        if name.lower().endswith(".gz"):
            stream = _unzipped(stream, limit)
        content = io.BufferedReader(Capped(stream, limit))
        for record in reader(content) if content.peek(1) else ():
            found = True
            yield record
        if not found:
            raise InputError("The file is empty, or holds no documents.")
    except RelmapError as error:
        yield Record(error)
    except _BAD_GZIP:
        yield Record(InputError("The gzip file is cut short or damaged.", "Copy it again."))
    except UnicodeError:
        yield Record(InputError("The text is cut short or damaged.", "Save it as UTF-8."))


def _unzipped(stream: BinaryIO, limit: float) -> BinaryIO:
    """Measures first, which is quick, so that a small file that unpacks past the limit is refused at once."""
    if limit < math.inf and stream.seekable():
        start = stream.tell()
        with suppress(*_BAD_GZIP):
            content = Capped(cast(BinaryIO, gzip.GzipFile(fileobj=stream, mode="rb")), limit)
            while content.read(2**20):
                pass
        stream.seek(start)
    return cast(BinaryIO, gzip.GzipFile(fileobj=stream, mode="rb"))


def _reader(name: str) -> Reader:
    suffix = PurePath(name).suffix
    if suffix not in READERS and not suffix[1:].isdigit():
        raise InputError(f"{suffix} files are not read.", f"Use one of {', '.join(filter(None, READERS))}.")
    return READERS.get(suffix, prose.read_text)
