"""Apply a corpus's edits to any of its maps."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from relmap.names import name_key, stem
from relmap.schemas.maps import Change, HideFact, HideType, MergeNames, MergeTypes, RenameType
from relmap_clusterer.core.maps.entities import Name
from relmap_clusterer.core.maps.lineage import LEAST_SHARE
from relmap_clusterer.core.maps.mentions import Flags, Mentions


@dataclass(frozen=True)
class Rule:
    """A change, with what it takes to find its target in a map that is clustered differently."""

    change: Change
    patterns: list[str] = field(default_factory=list)
    """Those that only the renamed, hidden or merged type had."""
    target_patterns: list[str] = field(default_factory=list)
    """Those of the type that it was merged into."""
    claims: list[int] = field(default_factory=list)
    """Those of the hidden fact."""
    aliases: list[Name] = field(default_factory=list)
    """The keys and types of the merged entity's spellings."""
    entity_type: str | None = None
    """That of the entity that it joined."""


class Edited:
    """What the rules, in order, make of the columns. A rule whose target this map lacks does nothing."""

    def __init__(self, mentions: Mentions, rules: Iterable[Rule]) -> None:
        self._mentions = mentions
        self.type_names = list(mentions.type_names)
        self.renamed: dict[int, str] = {}
        """The types that have a user's name, and the id of the type that was given it."""
        self.family = np.arange(len(mentions.families))
        """The family that each one has become."""
        self.alias_entity = mentions.alias_entity.copy()
        self.type = mentions.cluster.copy()
        self.hidden = np.zeros(len(mentions.ids), bool)
        self.hidden_claims: list[int] = []
        for rule in rules:
            self._apply(rule)

    def _apply(self, rule: Rule) -> None:
        types = self._mentions.type_numbers
        match rule.change:
            case RenameType(type=type_id, name=name) if (
                heir := self._heir(type_id, rule.patterns)
            ) is not None:
                # A name that came with an absorbed type does not displace one given to its heir.
                if type_id in types or self.renamed.get(heir, type_id) == type_id:
                    self.type_names[heir], self.renamed[heir] = name, type_id
            case MergeTypes(type=type_id, into=into) if (
                heir := self._heir(into, rule.target_patterns)
            ) is not None:
                self.type[self._of_type(type_id, rule.patterns)] = heir
                if type_id in types:
                    source, target = self.family[self._mentions.type_family[[types[type_id], heir]]]
                    self.family[self.family == source] = target
            case HideType(type=type_id):
                self.hidden |= self._of_type(type_id, rule.patterns)
            case HideFact():
                self.hidden_claims += rule.claims
            case MergeNames(into=into) if targets := self.spelt(into):
                kinds = self._mentions.entity_types
                self._merge(rule.aliases, min(targets, key=lambda entity: kinds[entity] != rule.entity_type))

    def spelt(self, name: str) -> list[int]:
        """The entities with this spelling, or else with it less its legal form, the most mentioned first."""
        aliases = self._mentions.aliases_keyed(name_key(name))
        if not len(aliases):
            aliases = self._mentions.aliases_keyed(stem(name_key(name)))
        return sorted(set(self.alias_entity[aliases].tolist()))

    def _merge(self, spellings: list[Name], target: int) -> None:
        mentions, keys = self._mentions, {key for key, _ in spellings}
        for key, kind in spellings:
            for alias in mentions.aliases_keyed(key).tolist():
                if mentions.alias_types[alias] == kind:
                    entity = self.alias_entity[alias]
                    # A surname that this map gives to somebody else does not take that person along.
                    whole = name_key(mentions.entity_names[entity]) in keys
                    self.alias_entity[self.alias_entity == entity if whole else alias] = target

    def _heir(self, type_id: str, patterns: list[str]) -> int | None:
        """The type with this id or else the one that has absorbed it, if it is a fair part of that."""
        if type_id in self._mentions.type_numbers:
            return self._mentions.type_numbers[type_id]
        shared = np.bincount(self.type[self._of_type(type_id, patterns)], minlength=1)
        heir = int(shared.argmax())
        return heir if 0 < shared[heir] >= LEAST_SHARE * np.count_nonzero(self.type == heir) else None

    def _of_type(self, type_id: str, patterns: list[str]) -> Flags:
        mentions = self._mentions
        listed = np.zeros(len(mentions.texts), bool)
        listed[[mentions.text_numbers[text] for text in patterns if text in mentions.text_numbers]] = True
        rows: Flags = listed[mentions.pattern] | (self.type == mentions.type_numbers.get(type_id, -1))
        return rows
