"""Find a map's entities by name."""

import numpy as np

from relmap.errors import NotFoundError
from relmap.names import name_key
from relmap.schemas.base import Page
from relmap.schemas.maps import MapEntity
from relmap_clusterer.core.maps.fact_map import FactMap, Window, largest_first
from relmap_clusterer.core.maps.mentions import Flags

_TYPE_WORDS = {
    **dict.fromkeys(["person", "persons", "people"], "PER"),
    **dict.fromkeys(["organisation", "organisations", "organization", "organizations"], "ORG"),
    **dict.fromkeys(["company", "companies"], "ORG"),
    **dict.fromkeys(["place", "places", "location", "locations"], "LOC"),
}


def matching(fact_map: FactMap, text: str) -> Flags:
    """The entities that a query's subject or object means: a type, a whole name or else words of a name."""
    kinds = fact_map.mentions.entity_kinds
    chosen = np.zeros(fact_map.entities, bool)
    spelt = fact_map.edited.spelt(text)
    kind = text if text in kinds else _TYPE_WORDS.get(text.lower(), text.upper())
    is_name = spelt and text != kind and text.istitle()  # People is a magazine, and Per a Swede
    if (kind in kinds or kind in _TYPE_WORDS.values()) and not is_name:
        return kinds.get(kind, chosen)
    chosen[spelt] = True
    if not spelt:
        chosen |= _with_words(fact_map, f" {name_key(text)} ")
    elif "PER" in kinds:  # a surname that several people share
        chosen |= _with_words(fact_map, f" {name_key(text)} \n") & kinds["PER"]
    return chosen


def search(fact_map: FactMap, start: str | None, window: Window) -> Page[MapEntity]:
    """The entities with a word that has this `start`, the most mentioned first."""
    sizes = fact_map.entity_sizes
    if start and start.strip():
        sizes = sizes * _with_words(fact_map, f" {name_key(start)}")
    ranking = largest_first(sizes)
    items = [describe(fact_map, entity) for entity in window.of(ranking)]
    return Page(items=items, next_cursor=window.next_cursor(len(ranking)))


def find(fact_map: FactMap, name: str, kind: str | None = None) -> int:
    """The most mentioned entity with this spelling."""
    for entity in fact_map.edited.spelt(name):
        if kind in (None, fact_map.mentions.entity_types[entity]):
            return entity
    raise NotFoundError(f"The map has no entity {name!r}.", "Search for a part of the name.")


def describe(fact_map: FactMap, entity: int) -> MapEntity:
    named, mentions = fact_map.named(entity), fact_map.mentions
    numbers = np.flatnonzero(fact_map.edited.alias_entity == entity).tolist()
    aliases = sorted({mentions.aliases[number] for number in numbers} - {named.name})
    return MapEntity(**dict(named), mentions=int(fact_map.entity_sizes[entity]), aliases=aliases)


def _with_words(fact_map: FactMap, words: str) -> Flags:
    found = np.zeros(fact_map.entities, bool)
    found[fact_map.edited.alias_entity[fact_map.mentions.aliases_with(words)]] = True
    return found
