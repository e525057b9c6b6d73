"""What is known about words beforehand: common paraphrases, opposites and irregular forms."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from relmap_clusterer.core.senses import Sense

ANY = "*"
UNDONE = "end "
_LINE = re.compile(r"(?P<name>[^:\[]+?)(?: \[(?P<subject>\S+)>(?P<object>\S+)\])?: (?P<wordings>.+)")


class Meaning(NamedTuple):
    """A line of `words/paraphrases.txt`, and how sure it is that a sense belongs there."""

    name: str = ""
    weight: float = 0.0


LISTED, BY_COMPLEMENT, BY_KEY = 1.0, 0.9, 0.6


def meaning_of(sense: Sense) -> Meaning:
    """By the whole wording; else by the complement ("scored a victory over"); else by the key alone."""
    key, preposition = sense.key, sense.preposition
    tails = (
        noun if preposition in ("", "of") else f"{noun} {preposition}" for noun in lemmas(sense.complement)
    )
    tail = _first(sense, *tails) if sense.complement else None
    if tail and preposition and key in _undoing():
        return Meaning(UNDONE + tail, LISTED)
    if name := _first(sense, *[f"be {sense.wording}"] * (sense.form == "passive"), sense.wording):
        return Meaning(name, LISTED)
    if tail:
        return Meaning(tail, BY_COMPLEMENT)
    if name := _first(sense, key):
        return Meaning(name, BY_COMPLEMENT if preposition == "of" else BY_KEY)  # "owns half of"
    return Meaning()


def topic_of(name: str) -> str:
    """What a meaning shares with its neighbours."""
    return _topics().get(name, name)


def opposite_meanings(name: str) -> set[str]:
    return {UNDONE + name, *_opposites("paraphrases.txt").get(name, ())}


def opposite_words(word: str) -> set[str]:
    return _opposites("opposites.txt").get(word, set())


def lemmas(word: str) -> Iterator[str]:
    """The word, then whatever it could be a form of."""
    yield word
    if lemma := _irregular().get(word):
        yield lemma
    for suffix in ("s", "es", "ed", "ing"):
        if word.endswith(suffix) and len(stem := word.removesuffix(suffix)) > 1:
            yield from [stem] if suffix == "s" else [stem + "e", stem]
            if stem[-1] in ("i", stem[-2]):
                yield stem[:-1] + "y" * (stem[-1] == "i")


@functools.cache
def paraphrases() -> dict[str, dict[tuple[str, str], str]]:
    """For each wording, its meaning by the types of subject and object."""
    table: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
    for line in filter(None, map(_LINE.fullmatch, _lines("paraphrases.txt"))):
        types = line["subject"] or ANY, line["object"] or ANY
        for entry in line["wordings"].split(", "):
            for words in itertools.product(*(word.split("|") for word in entry.split())):
                table[" ".join(words)].setdefault(types, line["name"])
    return dict(table)


def _first(sense: Sense, *wordings: str) -> str | None:
    for wording in wordings:
        if meanings := paraphrases().get(wording):
            for object, subject in itertools.product((sense.object, ANY), (sense.subject, ANY)):
                if name := meanings.get((subject, object)):
                    return name
    return None


@functools.cache
def _topics() -> dict[str, str]:
    return {name: line for line in _lines("paraphrases.txt") if " ~ " in line for name in line.split(" ~ ")}


@functools.cache
def _undoing() -> set[str]:
    (line,) = (line for line in _lines("paraphrases.txt") if line.startswith("undo = "))
    return set(line.removeprefix("undo = ").split(", "))


@functools.cache
def _opposites(name: str) -> dict[str, set[str]]:
    table: dict[str, set[str]] = defaultdict(set)
    for first, second in (line.split(" <> ") for line in _lines(name) if " <> " in line):
        table[first].add(second)
        table[second].add(first)
    return dict(table)


@functools.cache
def _irregular() -> dict[str, str]:
    return dict(map(str.split, _lines("irregular.txt")))


def _lines(name: str) -> list[str]:
    text = (Path(__file__).parent / "words" / name).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]
