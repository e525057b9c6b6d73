"""Derive the clusterer's tables of opposites and irregular forms from WordNet 3.0.

python -m training.wordnet_tables /usr/share/wordnet services/clusterer/relmap_clusterer/core/words
"""

import sys
from collections.abc import Iterator
from pathlib import Path

ACTS_AND_PERSONS = ("04", "18")  # WordNet's files noun.act and noun.person


def opposites(path: Path) -> Iterator[str]:
    """The antonyms among verbs, acts and persons, from a `data.*` file."""
    rows = {row[0]: row for line in path.read_text().splitlines() if line[0] != " " and (row := line.split())}
    for row in rows.values():
        pointers = 5 + 2 * int(row[3], 16)
        for at in range(pointers, pointers + 4 * int(row[pointers - 1]), 4):
            symbol, target, _, words = row[at : at + 4]
            if symbol == "!" and (row[2] == "v" or row[1] in ACTS_AND_PERSONS):
                pair = row[2 + 2 * int(words[:2], 16)], rows[target][2 + 2 * int(words[2:], 16)]
                yield " <> ".join(sorted(pair)).replace("_", " ").lower()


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
