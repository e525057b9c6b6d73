"""Bytes to text, whole or line by line."""

import io
import json
import math
from collections.abc import Iterator
from typing import BinaryIO

from relmap.errors import InputError, TooLargeError

ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
MAX_LINE = 64 * 2**20
"""Characters. Room for the longest document with every character escaped."""


def decode(data: bytes) -> str:
    """The text of UTF-8, UTF-16, UTF-32 or Windows-1252 bytes, without a byte order mark."""
    from charset_normalizer import from_bytes

    # The first that fits is right. The library's own ranking now and then takes good UTF-8 for Windows-1252.
    fits = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    if not fits:
        raise InputError("This is not text in UTF-8, UTF-16 or Windows-1252.", "Save it as UTF-8 text.")
    return str(min(fits, key=lambda fit: ENCODINGS.index(fit.encoding)))


def read_lines(stream: BinaryIO, too_long: str | None = None) -> Iterator[str]:
    """The lines of a format that must be Unicode, with their ends. Other bytes come out as lone surrogates.

    A line past `MAX_LINE` is an error, unless `too_long` is given to stand in for it.
    """
    buffered = io.BufferedReader(Capped(stream))
    encoding = json.detect_encoding(buffered.peek(4))
    lines = io.TextIOWrapper(buffered, encoding, errors="surrogateescape", newline="")
    while line := lines.readline(MAX_LINE):
        if len(line) < MAX_LINE:
            yield line
        elif too_long is None:
            raise TooLargeError(f"A line is longer than {MAX_LINE:,} characters.", "Split it.")
        else:
            while len(line) == MAX_LINE and not line.endswith("\n"):
                line = lines.readline(MAX_LINE)
            yield too_long


def is_text(value: str) -> bool:
    """Whether it is free of lone surrogates, which no encoding can store."""
    try:
        return value.isascii() or bool(value.encode())
    except UnicodeEncodeError:
        return False


class Capped(io.RawIOBase):
    """A view of a stream that refuses to pass `max_bytes`, and leaves the stream open."""

    def __init__(self, stream: BinaryIO, max_bytes: float = math.inf) -> None:
        self.stream, self.max_bytes, self.count = stream, max_bytes, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self.stream.read(len(buffer))
        self.count += len(data)
        if self.count > self.max_bytes:
            raise TooLargeError(f"The file holds more than {self.max_bytes:,} bytes.", "Split it.")
        buffer[: len(data)] = data
        return len(data)
