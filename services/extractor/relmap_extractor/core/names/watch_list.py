"""The user's own names, which are recognised wherever they are written."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from threading import local

from relmap.errors import InputError
from relmap.formats.spans import entity_type
from relmap.schemas.extraction import ExtractionOptions, WatchedName
from relmap_extractor.core.layout import plain
from relmap_extractor.core.names.aliases import LEGAL_FORMS
from relmap_extractor.core.sentences import Name

_PIECE = re.compile(r"\w+|\S")
_latest = local()


class WatchList:
    """Matches whole words, as spelt or in capitals. A spelling in lower case matches any case."""

    def __init__(self, entries: Sequence[WatchedName]) -> None:
        self.entries = entries
        self.spellings: dict[tuple[str, ...], WatchedName] = {}
        for entry in entries:
            for spelling in [entry.name, *entry.aliases]:
                other = self.spellings.setdefault(_pieces(spelling), entry)
                if (other.name, entity_type(other.type)) != (entry.name, entity_type(entry.type)):
                    raise InputError(
                        f"The watch list has {spelling!r} for both {other.name} ({other.type})"
                        f" and {entry.name} ({entry.type}).",
                        "Keep one.",
                        field="watch_list",
                    )
        self.spellings.pop((), None)
        for pieces, entry in list(self.spellings.items()):
            self.spellings.setdefault(tuple(map(str.upper, pieces)), entry)
            if pieces[-1] == "." and len(pieces) > 1:
                self.spellings.setdefault(pieces[:-1], entry)
        self.lengths: dict[str, set[int]] = {}
        for pieces in self.spellings:
            self.lengths.setdefault(pieces[0].lower(), set()).add(len(pieces))

    @classmethod
    def of(cls, options: ExtractionOptions) -> "WatchList":
        """Each thread keeps the last list that it compiled, since documents come in runs."""
        latest: WatchList | None = getattr(_latest, "watch_list", None)
        if latest is None or latest.entries is not options.watch_list:
            latest = _latest.watch_list = cls(options.watch_list)
        return latest

    def rename(self, text: str, names: Sequence[Name]) -> None:
        """Give the watched ones among these their listed name."""
        for name in names if self.spellings else ():
            if entry := self._entry(_pieces(text[name.start : name.end])):
                name.full = entry.name

    def impose(self, text: str, found: list[Name]) -> list[Name]:
        """The watched names in the text, and those found that do not clash with them."""
        watched = list(self._find(text)) if self.spellings else []
        ends = [name.end for name in watched]
        others, outgrown = [], set()
        for name in found:
            at = bisect_right(ends, name.start)
            clashes = [i for i in range(at, min(at + 2, len(watched))) if watched[i].start < name.end]
            if not clashes:
                others.append(name)
            elif len(clashes) == 1 and _is_another(text, name, watched[at]):
                others.append(name)
                outgrown.add(at)
        return others + [name for at, name in enumerate(watched) if at not in outgrown]

    def _entry(self, pieces: tuple[str, ...]) -> WatchedName | None:
        return self.spellings.get(pieces) or self.spellings.get(tuple(map(str.lower, pieces)))

    def _find(self, text: str) -> Iterator[Name]:
        """The longest match at each place, from left to right."""
        matches = list(_PIECE.finditer(text))
        pieces = tuple(match[0] for match in matches)
        free = 0
        for at, piece in enumerate(pieces):
            for length in sorted(self.lengths.get(piece.lower(), ()), reverse=True):
                if free <= at <= len(pieces) - length and (entry := self._entry(pieces[at : at + length])):
                    free = at + length
                    yield Name(
                        matches[at].start(), matches[free - 1].end(), entity_type(entry.type), entry.name
                    )


def _pieces(spelling: str) -> tuple[str, ...]:
    return tuple(_PIECE.findall(plain(spelling)))


def _is_another(text: str, found: Name, watched: Name) -> bool:
    """Whether a short watched name only sits in a longer one: "Ford" in "Gerald Ford", not in "Ford Inc"."""
    if (
        found.start > watched.start
        or found.end < watched.end
        or len(text[watched.start : watched.end].split()) > 1
    ):
        return False
    rest = re.findall(r"\w+", f"{text[found.start : watched.start]} {text[watched.end : found.end]}")
    own = {*re.findall(r"\w+", watched.full.lower()), *LEGAL_FORMS}
    return any(word[0].isupper() and word.lower() not in own for word in rest)
