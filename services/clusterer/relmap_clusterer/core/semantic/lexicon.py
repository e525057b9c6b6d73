"""What is known about words beforehand: common paraphrases, opposites and irregular forms."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from relmap_clusterer.core.semantic.senses import Sense

ANY = "*"
UNDONE = "end "
_TURNS = [("", "un"), ("", "dis"), ("", "de"), ("up", "down"), ("over", "under"), ("hyper", "hypo")]
_PREFIXES = [*_TURNS, *(turn[::-1] for turn in _TURNS)]
_LINE = re.compile(r"(?P<name>[^:\[]+?)(?: \[(?P<subject>\S+)>(?P<object>\S+)\])?: (?P<wordings>.+)")


class Meaning(NamedTuple):
    """A line of `words/paraphrases.txt`, and how sure it is that a sense belongs there."""

    name: str = ""
    weight: float = 0.0


LISTED, BY_PART, BY_KEY = 1.0, 0.9, 0.6


def meaning_of(sense: "Sense") -> Meaning:
    """By the whole wording; else by the complement ("scored a victory over"); else by the key alone."""
    if sense.complement and (name := _listed(sense, f"{sense.key} {sense.complement} {sense.preposition}")):
        return Meaning(name, LISTED)  # "bought share of" is no takeover
    by_key = _listed(sense, sense.key)
    if by_key and sense.preposition == "of" and not _listed(sense, sense.wording):
        return Meaning(by_key, BY_PART)  # "owns half of", "told members of"
    ending = "" if sense.preposition in ("", "of") else f" {sense.preposition}"
    by_complement = sense.complement and _listed(sense, *(noun + ending for noun in lemmas(sense.complement)))
    if by_complement and sense.preposition and sense.key in _undoing():
        return Meaning(UNDONE + by_complement, LISTED)
    passive = [f"be {sense.wording}"] if sense.form == "passive" else []
    if name := _listed(sense, *passive, sense.wording):
        return Meaning(name, LISTED)
    if by_complement:
        return Meaning(by_complement, BY_PART)
    return Meaning(by_key, BY_KEY) if by_key else Meaning()


def neighbours(name: str) -> tuple[str, ...]:
    """The meanings that are close to this one, itself included."""
    return _neighbourhoods().get(name, (name,))


def opposite_meanings(name: str) -> set[str]:
    return {UNDONE + name, *_opposites("paraphrases.txt").get(name, ())}


def opposite_words(word: str) -> set[str]:
    """WordNet's antonyms, and whatever a prefix would turn round, be that a word or not."""
    turned = {new + word.removeprefix(old) for old, new in _PREFIXES if word.startswith(old)}
    return turned | _opposites("opposites.txt").get(word, set())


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


def _listed(sense: "Sense", *wordings: str) -> str | None:
    for wording in wordings:
        if meanings := paraphrases().get(wording):
            for object, subject in itertools.product((sense.object, ANY), (sense.subject, ANY)):
                if name := meanings.get((subject, object)):
                    return name
    return None


@functools.cache
def _neighbourhoods() -> dict[str, tuple[str, ...]]:
    groups = [tuple(line.split(" ~ ")) for line in _lines("paraphrases.txt") if " ~ " in line]
    return {name: group for group in groups for name in group}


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
