"""Check a user's change against the map that they see, and make it a rule for later maps."""

import numpy as np

from relmap.errors import InputError
from relmap.schemas.maps import Change, HideFact, HideType, MergeNames, MergeTypes, RenameType
from relmap_clusterer.core.maps import facts, lookup
from relmap_clusterer.core.maps.edits import Rule
from relmap_clusterer.core.maps.fact_map import FactMap


def make_rule(fact_map: FactMap, change: Change) -> tuple[Rule, str]:
    """The rule, and what it does in words."""
    match change:
        case RenameType():
            description = f"Renamed {_title(fact_map, change.type)} to “{change.name}”"
            return Rule(change, _patterns(fact_map, change.type)), description
        case MergeTypes():
            description = f"Merged {_title(fact_map, change.type)} into {_title(fact_map, change.into)}"
            if change.type == change.into:
                raise InputError("A type cannot be merged into itself.", "Choose another.", "into")
            return Rule(
                change, _patterns(fact_map, change.type), _patterns(fact_map, change.into)
            ), description
        case HideType():
            description = f"Hid the type {_title(fact_map, change.type)}"
            return Rule(change, _patterns(fact_map, change.type)), description
        case HideFact():
            rows = fact_map.rows_of_fact(change.fact)
            [fact] = facts.describe(fact_map, [int(fact_map.fact[rows[0]])], rows, sentences=0)
            description = f"Hid the fact “{fact.subject.name} – {fact.relation} – {fact.object.name}”"
            return Rule(change, claims=np.unique(fact_map.mentions.claim[rows]).tolist()), description
        case MergeNames():
            return _merging(fact_map, change), f"Merged the name “{change.name}” into “{change.into}”"


def _merging(fact_map: FactMap, change: MergeNames) -> Rule:
    mentions, kinds = fact_map.mentions, fact_map.mentions.entity_types
    lookup.find(fact_map, change.name)
    target = lookup.find(fact_map, change.into)
    sources = [entity for entity in fact_map.edited.spelt(change.name) if entity != target]
    if not sources:
        raise InputError(f"{change.name!r} and {change.into!r} are one entity already.", field="into")
    # Washington the person joins George Washington, and the place stays.
    sources = [entity for entity in sources if kinds[entity] == kinds[target]] or sources
    aliases = np.flatnonzero(np.isin(mentions.alias_entity, sources)).tolist()
    spellings = {(mentions.alias_keys[alias], mentions.alias_types[alias]) for alias in aliases}
    return Rule(change, aliases=sorted(spellings), entity_type=kinds[target])


def _title(fact_map: FactMap, type_id: str) -> str:
    number = fact_map.type_number(type_id)
    return f"“{fact_map.edited.type_names[number]}” ({fact_map.mentions.type_pairs[number]})"


def _patterns(fact_map: FactMap, type_id: str) -> list[str]:
    """Those of the cluster as the method made it, so that undoing an earlier merge still takes effect."""
    mentions = fact_map.mentions
    inside = mentions.cluster == mentions.type_numbers[type_id]
    return [mentions.texts[n] for n in np.setdiff1d(mentions.pattern[inside], mentions.pattern[~inside])]
