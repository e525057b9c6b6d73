"""A clustering as its reader sees it: edits applied, and mentions grouped into facts."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from relmap.errors import NotFoundError
from relmap.schemas.maps import Named
from relmap.schemas.relations import Relation
from relmap_clusterer.core.maps.edits import Edited, Rule
from relmap_clusterer.core.maps.mentions import MODALITIES, Flags, Mentions, Numbers
from relmap_clusterer.core.maps.tabulation import tabulate
from relmap_clusterer.core.naming import Partition

Fetch = Callable[[Sequence[int]], list[Relation]]
"""Gives the relations of these rows."""


class Window(NamedTuple):
    """A page of a ranking."""

    start: int = 0
    limit: int = 20

    def of(self, ranking: Numbers) -> list[int]:
        return list(ranking[self.start : self.start + self.limit].tolist())

    def next_cursor(self, total: int) -> str | None:
        return str(self.start + self.limit) if self.start + self.limit < total else None


class FactMap:
    """Columns over the mentions. A fact, or a story, is numbered by the first row that belongs to it."""

    def __init__(self, mentions: Mentions, fetch: Fetch, rules: Iterable[Rule] = ()) -> None:
        self.mentions, self.fetch = mentions, fetch
        self.edited = edited = Edited(mentions, rules)
        self.type_family = edited.family[mentions.type_family]
        self.type, self.family = edited.type, self.type_family[edited.type]
        self.entities = len(mentions.entity_names)
        self.subject, self.object = (
            edited.alias_entity[mentions.subject],
            edited.alias_entity[mentions.object],
        )
        pair = _first_alike(self.subject.astype(np.int64) * self.entities + self.object)
        self.fact = _first_alike((pair * len(edited.family) + self.family) * 2 + mentions.negated)
        self.story = _first_alike(mentions.story ^ self.fact)
        wrong = self.fact[np.isin(mentions.claim, edited.hidden_claims)]
        self.visible: Flags = ~edited.hidden & ~np.isin(self.fact, wrong)

    @classmethod
    def of(cls, relations: Sequence[Relation], partition: Partition) -> Self:
        """The map of a clustering that is held in memory."""
        mentions = tabulate(relations, partition)
        ordered = mentions.in_order(relations)
        return cls(mentions, lambda rows: [ordered[row] for row in rows])

    @functools.cached_property
    def new(self) -> Flags:
        """The mentions that tell a fact, or a post within it, more firmly than the previous map did."""
        mentions = self.mentions

        def before(groups: Numbers) -> Numbers:
            firmest = np.full(len(groups), len(MODALITIES), np.int32)
            np.minimum.at(firmest, groups, mentions.modality_before)
            return firmest[groups]

        by_post = _first_alike(mentions.post * len(self.fact) + self.fact)
        return mentions.modality < np.where(mentions.post, before(by_post), before(self.fact))

    @functools.cached_property
    def type_sizes(self) -> Numbers:
        return np.bincount(self.type[self.visible], minlength=len(self.mentions.type_ids))

    @functools.cached_property
    def entity_sizes(self) -> Numbers:
        both = np.concatenate([self.subject[self.visible], self.object[self.visible]])
        return np.bincount(both, minlength=self.entities)

    @functools.cached_property
    def _rows_by_type(self) -> tuple[Numbers, Numbers]:
        rows = np.flatnonzero(self.visible)
        return rows[np.argsort(self.type[rows], kind="stable")], np.cumsum(self.type_sizes)

    def rows_of_type(self, number: int) -> Numbers:
        rows, ends = self._rows_by_type
        return rows[ends[number] - self.type_sizes[number] : ends[number]]

    def type_number(self, type_id: str) -> int:
        number = self.mentions.type_numbers.get(type_id)
        if number is None or not self.type_sizes[number]:
            raise NotFoundError(f"The map has no relation type {type_id!r}.", "It may be hidden or merged.")
        return number

    def rows_of_fact(self, fact_id: str) -> Numbers:
        row = self.mentions.rows.get(fact_id)
        rows = np.flatnonzero(self.visible & (self.fact == (-1 if row is None else self.fact[row])))
        if not len(rows):
            raise NotFoundError(f"The map has no fact {fact_id!r}.", "It may be hidden.")
        return rows

    def named(self, entity: int) -> Named:
        return Named(name=self.mentions.entity_names[entity], type=self.mentions.entity_types[entity])


def largest_first(sizes: Numbers) -> Numbers:
    """The positions of the sizes above zero, in descending order of size and then ascending."""
    # Most are 1, and those need no sorting.
    several = np.flatnonzero(sizes > 1)
    return np.concatenate([several[np.argsort(-sizes[several], kind="stable")], np.flatnonzero(sizes == 1)])


def _first_alike(values: Numbers) -> Numbers:
    """For each value, the first position that holds the same."""
    distinct, groups = np.unique(values, return_inverse=True)
    first = np.full(len(distinct), len(values))
    np.minimum.at(first, groups, np.arange(len(values)))
    return first[groups]
