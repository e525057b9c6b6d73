"""Apply a corpus's edits to any of its maps."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from relmap.schemas.maps import Change, HideFact, HideType, MergeNames, MergeTypes, RenameType
from relmap_clusterer.core.mentions import Flags, Mentions


@dataclass(frozen=True)
class Rule:
    """A change, with what it takes to find its target in a map that is clustered differently."""

    change: Change
    patterns: list[str] = field(default_factory=list)
    """Those that only the hidden or merged type had."""
    claims: list[int] = field(default_factory=list)
    """Those of the hidden fact."""


class Edited:
    """What the rules, in order, make of the columns. A rule whose target this map lacks does nothing."""

    def __init__(self, mentions: Mentions, rules: Iterable[Rule]) -> None:
        self._mentions = mentions
        self.type_names = list(mentions.type_names)
        self.renamed: set[int] = set()
        self.family = np.arange(len(mentions.families))
        """The family that each one has become."""
        self.entity = np.arange(len(mentions.entity_names))
        """The entity that each one has become."""
        self.type = mentions.cluster.copy()
        self.hidden = np.zeros(len(mentions.ids), bool)
        self.hidden_claims: list[int] = []
        for rule in rules:
            self._apply(rule)

    def _apply(self, rule: Rule) -> None:
        types = self._mentions.type_numbers
        match rule.change:
            case RenameType(type=type_id, name=name) if type_id in types:
                self.type_names[types[type_id]] = name
                self.renamed.add(types[type_id])
            case MergeTypes(type=type_id, into=into) if into in types:
                self.type[self._of_type(type_id, rule.patterns)] = types[into]
                if type_id in types:
                    source, target = self.family[self._mentions.type_family[[types[type_id], types[into]]]]
                    self.family[self.family == source] = target
            case HideType(type=type_id):
                self.hidden |= self._of_type(type_id, rule.patterns)
            case HideFact():
                self.hidden_claims += rule.claims
            case MergeNames(name=name, into=into):
                sources, target = self.names_to_merge(name, into)
                self.entity[np.isin(self.entity, sources)] = target

    def names_to_merge(self, name: str, into: str) -> tuple[list[int], int]:
        """The entities that `name` stands for, if any, and the one that `into` does."""
        kinds = self._mentions.entity_types
        targets = self.spelt(into)
        if not targets:
            return [], 0
        sources = [entity for entity in self.spelt(name) if entity != targets[0]]
        # Washington the person joins George Washington, and the place stays.
        return [entity for entity in sources if kinds[entity] == kinds[targets[0]]] or sources, targets[0]

    def spelt(self, name: str) -> list[int]:
        """The entities with this spelling, the most mentioned first."""
        return list(dict.fromkeys(self.entity[self._mentions.spelt(name)].tolist()))

    def _of_type(self, type_id: str, patterns: list[str]) -> Flags:
        mentions = self._mentions
        listed = np.zeros(len(mentions.texts), bool)
        listed[[mentions.text_numbers[text] for text in patterns if text in mentions.text_numbers]] = True
        rows: Flags = listed[mentions.pattern] | (self.type == mentions.type_numbers.get(type_id, -1))
        return rows
