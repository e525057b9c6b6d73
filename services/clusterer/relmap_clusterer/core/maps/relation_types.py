"""A map's relation types: lists of them, and each at length."""

import datetime

import numpy as np

from relmap.schemas.clusterings import Wording
from relmap.schemas.maps import Month, NamePair, RelationType, Sentences, TypeDetail, TypePair, Types
from relmap_clusterer.core.maps.fact_map import FactMap, Window, largest_first
from relmap_clusterer.core.maps.mentions import Numbers

_EPOCH = datetime.date(1970, 1, 1).toordinal()


def search(
    fact_map: FactMap,
    window: Window,
    type_pair: str | None = None,
    text: str | None = None,
    new: bool = False,
) -> Types:
    """The types, largest first; with `text`, those whose name or wordings hold it, by how often."""
    mentions, sizes = fact_map.mentions, fact_map.type_sizes.copy()
    if type_pair:
        sizes *= mentions.types_of_pair.get(type_pair, False)
    if new:
        sizes *= mentions.type_is_new
    if text := (text or "").strip().lower():
        worded = np.array([text in wording for wording in mentions.texts], bool)
        named = np.array([text in name.lower() for name in fact_map.edited.type_names], bool)
        matches = named[fact_map.type] | worded[mentions.phrase] | worded[mentions.key]
        sizes = np.bincount(fact_map.type[matches & fact_map.visible], minlength=len(sizes)) * (sizes > 0)
    ranking = largest_first(sizes)
    items = [_summary(fact_map, number) for number in window.of(ranking)]
    return Types(items=items, total=len(ranking), next_cursor=window.next_cursor(len(ranking)))


def by_type_pair(fact_map: FactMap, largest: int) -> list[TypePair]:
    """Each type pair with its largest types, the pair with the most relations first."""
    pairs = []
    for type_pair, members in fact_map.mentions.types_of_pair.items():
        if relations := int(fact_map.type_sizes[members].sum()):
            types = search(fact_map, Window(0, largest), type_pair)
            pairs.append(
                TypePair(type_pair=type_pair, relations=relations, types=types.total, largest=types.items)
            )
    return sorted(pairs, key=lambda pair: (-pair.relations, pair.type_pair))


def detail(fact_map: FactMap, type_id: str) -> TypeDetail:
    mentions, number = fact_map.mentions, fact_map.type_number(type_id)
    rows, entities = fact_map.rows_of_type(number), fact_map.entities
    subject, object_ = fact_map.subject[rows].astype(np.int64), fact_map.object[rows].astype(np.int64)
    pairs = np.where(mentions.inverse[rows], object_ * entities + subject, subject * entities + object_)
    days = (mentions.day[rows][mentions.dated[rows]] - _EPOCH).astype(int).astype("datetime64[D]")
    months, counts = np.unique(days.astype("datetime64[M]"), return_counts=True)
    family = fact_map.type_family
    relatives = fact_map.type_sizes * (family == family[number])
    relatives[number] = 0
    return TypeDetail(
        **dict(_summary(fact_map, number, wordings=30)),
        pairs=[
            NamePair(e1=fact_map.named(pair // entities), e2=fact_map.named(pair % entities), count=count)
            for pair, count in _most_common(pairs, 20)
        ],
        months=[
            Month(month=str(month), count=count) for month, count in zip(months, counts.tolist(), strict=True)
        ],
        relatives=[_summary(fact_map, other) for other in Window(0, 12).of(largest_first(relatives))],
    )


def sentences(
    fact_map: FactMap,
    window: Window,
    type_id: str | None = None,
    fact_id: str | None = None,
    wording: str | None = None,
) -> Sentences:
    """The mentions of a type, a fact or a wording, or of several at once."""
    rows = fact_map.rows_of_fact(fact_id) if fact_id else np.flatnonzero(fact_map.visible)
    if type_id:
        rows = rows[fact_map.type[rows] == fact_map.type_number(type_id)]
    if wording is not None:
        rows = rows[fact_map.mentions.phrase[rows] == fact_map.mentions.text_numbers.get(wording.lower(), -1)]
    items = fact_map.fetch(window.of(rows))
    return Sentences(items=items, total=len(rows), next_cursor=window.next_cursor(len(rows)))


def _summary(fact_map: FactMap, number: int, wordings: int = 5) -> RelationType:
    mentions, edited, rows = fact_map.mentions, fact_map.edited, fact_map.rows_of_type(number)
    phrases = _most_common(mentions.phrase[rows], wordings)
    return RelationType(
        id=mentions.type_ids[number],
        name=edited.type_names[number],
        type_pair=mentions.type_pairs[number],
        family=mentions.families[fact_map.type_family[number]],
        negated=bool(mentions.negated[rows].all()),
        size=len(rows),
        new=bool(mentions.type_is_new[number]),
        wordings=[Wording(text=mentions.texts[phrase], count=count) for phrase, count in phrases],
    )


def _most_common(values: Numbers, limit: int) -> list[tuple[int, int]]:
    distinct, first, counts = np.unique(values, return_index=True, return_counts=True)
    top = np.lexsort((first, -counts))[:limit]
    return list(zip(distinct[top].tolist(), counts[top].tolist(), strict=True))
