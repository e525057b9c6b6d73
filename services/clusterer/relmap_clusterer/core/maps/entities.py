"""Unify names across documents, where that is unambiguous."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from relmap.names import name_key, stem
from relmap.schemas.relations import Entity

Name = tuple[str, str]
"""A name, or its key, and its type."""

Choice = TypeVar("Choice")

ENOUGH_USES = 10
"""So many uses of a short form tell what it stands for, whatever other names it could."""

_INITIALS = re.compile(r" (?:\w|[^\Waeiouy]{2})(?= \w\w)")
_TRADE = re.compile(
    r"(?: (?:group|holdings?|industries|international|labs|laboratories|systems|technologies))+$"
)


def unify(mentions: Iterable[Entity]) -> dict[Name, Name]:
    """The usual name and type of every name and type among the mentions."""
    seen = Counter((mention.text, mention.name, mention.type) for mention in mentions)
    spellings: Counter[Name] = Counter()
    for (_, name, kind), count in seen.items():
        spellings[name, kind] += count
    keys = {(name, kind): (name_key(name), kind) for name, kind in spellings}

    def join(rule: Callable[[Counter[Name]], Iterable[tuple[Name, Name]]]) -> None:
        counts: Counter[Name] = Counter()
        for spelling, key in keys.items():
            counts[key] += spellings[spelling]
        joined = dict(rule(counts))
        keys.update({spelling: joined[key] for spelling, key in keys.items() if key in joined})

    join(_stray_types)
    join(_formal_names)
    resolved: dict[Name, Counter[str]] = defaultdict(Counter)
    for (text, name, kind), count in seen.items():
        full, usual_kind = keys[name, kind]
        if text != name and " " in full and len(short := stem(name_key(text))) < len(full):
            resolved[short, usual_kind][full] += count
    join(lambda counts: _short_forms(counts, resolved))

    def merit(spelling: Name) -> tuple[bool, bool, int, Name]:
        name, kind = spelling[0], keys[spelling][1]
        return (
            name.isupper() and " " in name,
            kind == "PER" and " " not in name,
            -spellings[spelling],
            spelling,
        )

    usual: dict[Name, str] = {}
    for spelling in sorted(spellings, key=merit):
        usual.setdefault(keys[spelling], spelling[0])
    return {spelling: (usual[key], key[1]) for spelling, key in keys.items()}


def _stray_types(counts: Counter[Name]) -> Iterator[tuple[Name, Name]]:
    """A name that nearly always has one type was mistyped elsewhere."""
    types: dict[str, dict[str, int]] = defaultdict(dict)
    for (key, kind), count in counts.items():
        types[key][kind] = count
    for key, kinds in types.items():
        if len(kinds) > 1 and (usual := _dominant(kinds, 0.8)):
            yield from (((key, kind), (key, usual)) for kind in kinds)


def _formal_names(counts: Counter[Name]) -> Iterator[tuple[Name, Name]]:
    """Quillon Inc. is Quillon and Oren T. Dask is Oren Dask, unless there is a Quillon plc or an Oren B."""
    forms: dict[Name, dict[Name, int]] = defaultdict(dict)
    for (key, kind), count in counts.items():
        bare = stem(key) if kind == "ORG" else _INITIALS.sub("", key) if kind == "PER" else key
        if bare != key:
            forms[bare, kind][key, kind] = count
    for plain, names in forms.items():
        # Writers often get a legal form wrong, and seldom an initial.
        if usual := _dominant(names, 0.75 if plain[1] == "ORG" else 1):
            yield usual, plain


def _short_forms(counts: Counter[Name], resolved: Mapping[Name, Counter[str]]) -> Iterator[tuple[Name, Name]]:
    """A surname, an acronym or the start of a company's name joins the one name that it can stand for.

    `resolved` counts what each short form stood for in the documents that also gave a fuller name.
    """
    fuller: dict[Name, dict[str, int]] = defaultdict(dict)
    for (key, kind), count in counts.items():
        words = key.split()
        for short in {words[0], words[-1] if kind == "PER" else " ".join(words[:2])} - {key} if words else ():
            fuller[short, kind][key] = count
    for (short, kind), uses in resolved.items():
        fuller[short, kind].update({key: counts[key, kind] for key in uses})

    joined: dict[Name, Name] = {}
    for short, kind in fuller.keys() & counts.keys():
        names, uses = fuller[short, kind], resolved.get((short, kind), Counter())
        full = _dominant(uses if uses.total() >= ENOUGH_USES else names, 0.9)
        # A name that is far better known than the longer one is not short for it: Congress, Congress Party.
        if not full or counts[short, kind] > 20 * names[full]:
            continue
        if kind == "PER":
            fits = full.endswith(f" {short}") and counts[short, "ORG"] + counts[short, "LOC"] < names[full]
        elif f" {short} " in f" {full} ":
            fits = kind == "ORG" and (full in uses or _TRADE.sub("", full) == short)
        else:
            fits = True  # an acronym
        if fits:
            joined[short, kind] = full, kind
    return ((short, joined.get(full, full)) for short, full in joined.items())


def _dominant(counts: Mapping[Choice, int], share: float) -> Choice | None:
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] >= share * sum(counts.values()) else None
