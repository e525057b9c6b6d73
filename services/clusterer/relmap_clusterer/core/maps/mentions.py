"""A clustering as columns, one row a relation, so that a query is a few array operations."""

import datetime
import functools
import io
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields
from itertools import count
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import NDArray

from relmap.schemas.relations import Modality, Relation
from relmap_clusterer.core.maps.posts import post_of

Numbers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

MODALITIES: tuple[Modality, ...] = get_args(Modality)
"""Firmest first."""


@dataclass(frozen=True)
class Mentions:
    """Numbers point into the lists of types, families, entities, aliases and texts."""

    type_ids: list[str]
    type_names: list[str]
    type_pairs: list[str]
    type_family: Numbers
    type_is_new: Flags
    families: list[str]

    entity_names: list[str]
    """The most mentioned first."""
    entity_types: list[str]
    aliases: list[str]
    """Each name as the documents have it, once for each type that they give it."""
    alias_types: list[str]
    alias_keys: list[str]
    alias_entity: Numbers

    texts: list[str]

    ids: list[str]
    """The most confident first, so that the earliest row of any group is its best example."""
    cluster: Numbers
    subject: Numbers
    """An alias."""
    object: Numbers
    key: Numbers
    phrase: Numbers
    label: Numbers
    """The phrase, if it reads from subject to object, or else one that does."""
    pattern: Numbers
    """The type pair, key, voice and polarity."""
    inverse: Flags
    negated: Flags
    modality: Numbers
    modality_before: Numbers
    """The firmest with which the previous map had this claim."""
    day: NDArray[np.float64]
    """The document's date, or else the time that it was added, as by `in_days`; or else 0."""
    dated: Flags
    claim: Numbers
    """A hash of who did what to whom, which owes nothing to the clustering or to other documents."""
    story: Numbers
    """A hash that syndicated copies of a sentence share."""

    @functools.cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.ids, count()))

    @functools.cached_property
    def type_numbers(self) -> dict[str, int]:
        return dict(zip(self.type_ids, count()))

    @functools.cached_property
    def text_numbers(self) -> dict[str, int]:
        return dict(zip(self.texts, count()))

    @functools.cached_property
    def vocabulary(self) -> dict[str, dict[str, int]]:
        """How often each family uses each predicate key."""
        vocabulary: dict[str, dict[str, int]] = defaultdict(dict)
        uses = Counter(zip(self.type_family[self.cluster].tolist(), self.key.tolist(), strict=True))
        for (family, key), times in uses.items():
            vocabulary[self.families[family]][self.texts[key]] = times
        return dict(vocabulary)

    @functools.cached_property
    def post(self) -> Numbers:
        """A number for the post that each mention gives a person, or 0."""
        posts: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        of_text = np.array([posts[post_of(text)] for text in self.texts], np.int64)
        is_person = np.array([kind == "PER" for kind in self.alias_types], bool)
        return np.where(is_person[self.subject], of_text[self.phrase], 0)

    @functools.cached_property
    def entity_kinds(self) -> dict[str, Flags]:
        """The entities of each entity type."""
        return _members(self.entity_types)

    @functools.cached_property
    def types_of_pair(self) -> dict[str, Flags]:
        return _members(self.type_pairs)

    @functools.cached_property
    def _key_lines(self) -> tuple[str, Numbers]:
        """The aliases' keys as one text, which is far quicker to search, and where each line ends."""
        lines = [f"\t {key} \n" for key in self.alias_keys]
        return "".join(lines), np.cumsum(list(map(len, lines)), dtype=int)

    def aliases_with(self, words: str) -> Numbers:
        """The aliases in whose line these words are: a tab, the key between spaces, and a line break."""
        text, ends = self._key_lines
        found = [match.start() for match in re.finditer(re.escape(words), text)]
        return np.searchsorted(ends, np.array(found, int), side="right")

    def aliases_keyed(self, key: str) -> Numbers:
        return self.aliases_with(f"\t {key} \n")

    def in_order(self, relations: Iterable[Relation]) -> list[Relation]:
        """The relation of each row."""
        by_id = {relation.id: relation for relation in relations}
        return [by_id[id_] for id_ in self.ids]

    def to_bytes(self) -> bytes:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        lists = {name: values.pop(name) for name in list(values) if isinstance(values[name], list)}
        stream = io.BytesIO()
        np.savez(stream, lists=np.frombuffer(json.dumps(lists).encode(), np.uint8), **values)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data)) as stored:
            arrays = dict(stored)
        return cls(**json.loads(arrays.pop("lists").tobytes()), **arrays)


def in_days(moment: datetime.date) -> float:
    """The day's ordinal, with the time in UTC as a fraction."""
    if not isinstance(moment, datetime.datetime):
        return moment.toordinal()
    start = datetime.datetime.min.replace(tzinfo=moment.tzinfo and datetime.UTC)
    return min((moment - start) / datetime.timedelta(days=1) + 1, datetime.date.max.toordinal())


def _members(labels: list[str]) -> dict[str, Flags]:
    column = np.array(labels, object)
    return {label: column == label for label in dict.fromkeys(labels)}
