"""More examples from the same labels: the sentences again, with names that no model has met.

They teach the corrector to read a name's type from its context, as it must for tomorrow's firms and people.
"""

import random
import re
from collections.abc import Iterator, Sequence
from typing import Any

from relmap_extractor.core.layout import paragraphs, stretches

Record = dict[str, Any]
"""A line of `label_names`: a text, and the start and tag chances of each labelled word."""

SHARE_SWAPPED = {"ORG": 0.6, "PER": 0.3, "LOC": 0.15}
_WORD = re.compile(r"\w+|\S")


def swapped(records: Sequence[Record]) -> Iterator[Record]:
    chance = random.Random(0)
    real: dict[str, set[str]] = {kind: set() for kind in SHARE_SWAPPED}
    for record in records:
        for start, (end, kind) in _sure_names(record).items():
            real[kind].add(record["text"][start:end])
    names = {kind: sorted(found) for kind, found in real.items()}
    parts: dict[str, list[str]] = {
        kind: sorted(set(re.findall(r"\b[A-Z][a-z]{3,}", " ".join(found)))) for kind, found in real.items()
    }
    nouns: list[str] = sorted(
        {w for record in records for w in re.findall(r"\b(?:the|a) ([a-z]{3,9})\b", record["text"])}
    )

    def coin(kind: str) -> str:
        return chance.choice(parts[kind])[: chance.randint(3, 4)] + chance.choice(parts[kind])[-3:].lower()

    def noun() -> str:
        return chance.choice(nouns).title()

    def invent(old: str, kind: str) -> str:
        if kind != "ORG":
            return " ".join(coin(kind) for _ in old.split()[:2])
        capitals = "".join(chance.choices("ABCDEGIMNPRSTVX", k=chance.randint(1, 2)))
        made = [noun(), f"{noun()} {noun()}", noun() + noun(), noun() + capitals, f"{coin(kind)} {noun()}"]
        return chance.choice([*made, coin(kind), coin("PER"), chance.choice(names[kind])])

    for record in records:
        old, tags, sure = record["text"], dict(record["words"]), _sure_names(record)
        text, words = "", []
        stand_ins: dict[str, str | None] = {}
        for start, end in (s for paragraph in paragraphs(old) for s in stretches(old, *paragraph)):
            if start not in tags or not any(at in sure for at in range(start, end)):
                continue
            while start < end:
                stop, kind = sure.get(start, (start + 1, ""))
                piece = old[start:stop]
                if kind and piece not in stand_ins:
                    stand_ins[piece] = invent(piece, kind) if chance.random() < SHARE_SWAPPED[kind] else None
                if new := kind and stand_ins[piece]:
                    for word in _WORD.finditer(new):
                        words.append(
                            (len(text) + word.start(), {f"{'I' if word.start() else 'B'}-{kind}": 1})
                        )
                else:
                    words += [(len(text) + at - start, tags[at]) for at in range(start, stop) if at in tags]
                text, start = text + (new or piece), stop
            text += "\n\n"
        if any(stand_ins.values()):
            yield {"text": text, "words": words}


def _sure_names(record: Record) -> dict[int, tuple[int, str]]:
    """By its start, the end and type of each name that the teacher is sure of."""
    runs: list[list[tuple[int, str, float]]] = []
    for start, chances in sorted(record["words"]):
        tag = max(chances, key=chances.get)
        if not (runs and tag.startswith("I-")):
            runs.append([])
        runs[-1].append((start, tag, chances[tag]))
    names = {}
    for run in runs:
        (start, tag, _), last = run[0], _WORD.match(record["text"], run[-1][0])
        if last and tag[2:] in SHARE_SWAPPED and min(chance for *_, chance in run) > 0.9:
            names[start] = last.end(), tag[2:]
    return names
