"""Derive the clusterer's tables of opposites and irregular forms from WordNet 3.0.

python -m training.wordnet_tables /usr/share/wordnet services/clusterer/relmap_clusterer/core/semantic/words
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ACTS_AND_PERSONS = ("04", "18")  # WordNet's files noun.act and noun.person


class Link(NamedTuple):
    symbol: str
    target: str
    word: int
    target_word: int
    """Both count from 1, and are 0 where whole synsets are linked."""


class Synset(NamedTuple):
    topic: str
    words: list[str]
    links: list[Link]
    definition: str


def rows(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines() if line[0] != " "]


def synsets(path: Path) -> dict[str, Synset]:
    """A `data.*` file, by part of speech and offset."""
    found = {}
    for row in rows(path):
        start = 5 + 2 * int(row[3], 16)
        pointers = (row[at : at + 4] for at in range(start, start + 4 * int(row[start - 1]), 4))
        found[row[2] + row[0]] = Synset(
            row[1],
            [word.replace("_", " ") for word in row[4 : start - 1 : 2]],
            [Link(symbol, tag + offset, *bytes.fromhex(words)) for symbol, offset, tag, words in pointers],
            " ".join(row[row.index("|") + 1 :]).partition('"')[0].strip("; "),
        )
    return found


def opposites(path: Path) -> Iterator[str]:
    """The antonyms among verbs, acts and persons, from a `data.*` file."""
    known = synsets(path)
    for id, synset in known.items():
        for link in synset.links:
            if link.symbol == "!" and (id[0] == "v" or synset.topic in ACTS_AND_PERSONS):
                pair = synset.words[link.word - 1], known[link.target].words[link.target_word - 1]
                yield " <> ".join(sorted(pair)).lower()


def irregular_forms(path: Path) -> Iterator[str]:
    """A form and its lemma, where taking off a suffix does not give it, from a `*.exc` file."""
    for form, lemma, *_ in map(str.split, path.read_text().splitlines()):
        regular = form.startswith(lemma.removesuffix("y")) and form.endswith(("ed", "ing", "es"))
        if form.isalpha() and not regular:
            yield f"{form} {lemma}"


def main(wordnet: Path, target: Path) -> None:
    notice = [line[4:].strip() for line in (wordnet / "data.verb").read_text().splitlines() if line[0] == " "]
    tables = {
        "opposites.txt": {*opposites(wordnet / "data.verb"), *opposites(wordnet / "data.noun")},
        "irregular.txt": set(irregular_forms(wordnet / "verb.exc")),
    }
    for name, lines in tables.items():
        header = [f"# {line}".strip() for line in ["Derived from WordNet 3.0.", "", *notice]]
        (target / name).write_text("\n".join([*header, *sorted(lines), ""]))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
