"""Answer relational queries, as the ReVerb demo did."""

import datetime
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from relmap.errors import InputError
from relmap.schemas.maps import Fact, FactQuery, Facts
from relmap_clusterer.core import families
from relmap_clusterer.core.maps import lookup
from relmap_clusterer.core.maps.fact_map import FactMap, Window, largest_first
from relmap_clusterer.core.maps.mentions import MODALITIES, Flags, Mentions, Numbers, in_days
from relmap_clusterer.core.maps.posts import post_of
from relmap_clusterer.core.semantic import lexicon
from relmap_clusterer.core.semantic.senses import PREPOSITIONS

_BLANKS = {"", "*", "_", "who", "whom", "what", "where", "Who", "Whom", "What", "Where"}  # WHO is a name


class _Mention(NamedTuple):
    row: int
    story: int
    type: int
    label: int
    inverse: bool
    modality: int
    day: int
    new: bool


def answer(fact_map: FactMap, query: FactQuery, window: Window, sentences: int = 3) -> Facts:
    """The facts that match, best supported first, each with up to so many sentences."""
    rows = select(fact_map, query)
    ranking = largest_first(support(fact_map, rows))
    items = describe(fact_map, window.of(ranking), rows, sentences)
    return Facts(items=items, total=len(ranking), next_cursor=window.next_cursor(len(ranking)))


def every_answer(fact_map: FactMap, query: FactQuery) -> Iterator[Fact]:
    """All the facts that match, each with its best sentence. A bad query raises before the first."""
    rows = select(fact_map, query)
    ranking = largest_first(support(fact_map, rows))
    windows = (Window(start, 5000) for start in range(0, len(ranking), 5000))
    return (fact for window in windows for fact in describe(fact_map, window.of(ranking), rows, 1))


def select(fact_map: FactMap, query: FactQuery) -> Numbers:
    """The rows of the mentions that match."""
    mentions = fact_map.mentions
    subject, object_ = _filled(query.subject), _filled(query.object)
    relation = " ".join(filter(_filled, _filled(query.relation).split()))  # "who bought what?"
    if relation.lower().endswith(" by"):
        subject, object_ = object_, subject

    chosen = fact_map.visible & (fact_map.subject != fact_map.object)
    for text, column in ((subject, fact_map.subject), (object_, fact_map.object)):
        if text:
            chosen &= lookup.matching(fact_map, text)[column]
    if relation:
        chosen &= _meaning(fact_map, relation)
        if query.exact:
            chosen &= _worded(mentions, relation)
    if query.entity:
        entity = lookup.find(fact_map, query.entity, query.entity_type)
        chosen &= (fact_map.subject == entity) | (fact_map.object == entity)
    if query.type:
        chosen &= fact_map.type == fact_map.type_number(query.type)
    if query.since or query.until:
        chosen &= _within(mentions, query.since or datetime.date.min, query.until or datetime.date.max)
    if query.new:
        chosen &= fact_map.new
    if not query.include_negated:
        chosen &= ~mentions.negated
    if not query.include_possible:
        chosen &= mentions.modality != MODALITIES.index("possible")
    return np.flatnonzero(chosen)


def support(fact_map: FactMap, rows: Numbers) -> Numbers:
    """For each fact, the different stories among these rows that tell it."""
    told = np.zeros(len(fact_map.fact), bool)
    told[fact_map.story[rows]] = True
    return np.bincount(fact_map.fact[np.flatnonzero(told)])


def describe(fact_map: FactMap, facts: Sequence[int], rows: Numbers, sentences: int) -> list[Fact]:
    """These facts, as far as these rows tell them."""
    mentions, edited, wanted = fact_map.mentions, fact_map.edited, np.zeros(len(fact_map.fact), bool)
    wanted[facts] = True
    rows = rows[wanted[fact_map.fact[rows]]]
    # The firmest and plainest come first.
    rows = rows[np.lexsort((mentions.inverse[rows], mentions.modality[rows]))]
    columns = (
        fact_map.fact,
        fact_map.story,
        fact_map.type,
        mentions.label,
        mentions.inverse,
        mentions.modality,
        mentions.day,
        fact_map.new,
    )
    told: dict[int, list[_Mention]] = defaultdict(list)
    for row, fact, *values in np.column_stack([rows, *(c[rows] for c in columns)]).astype(int).tolist():
        told[fact].append(_Mention(row, *values))
    evidence = {fact: _one_a_story(told[fact]) for fact in facts}
    shown = [row for fact in facts for row in evidence[fact][:sentences]]
    relations = dict(zip(shown, fact_map.fetch(shown), strict=True))

    def make(fact: int) -> Fact:
        kind = _commonest([mention.type for mention in told[fact]])
        modality = told[fact][0].modality
        label = mentions.texts[_commonest([m.label for m in told[fact] if m.modality == modality])]
        # A user's name for a type replaces the wording, unless the type runs from object to subject.
        renamed = [m.type for m in told[fact] if m.type in edited.renamed and not m.inverse]
        kind = _commonest(renamed) if renamed else kind
        days = [mention.day for mention in told[fact] if mention.day]
        return Fact(
            id=mentions.ids[evidence[fact][0]],
            subject=fact_map.named(fact_map.subject[fact]),
            relation=edited.type_names[kind] if renamed else label,
            object=fact_map.named(fact_map.object[fact]),
            type_id=mentions.type_ids[kind],
            type_name=edited.type_names[kind],
            negated=bool(mentions.negated[fact]),
            modality=MODALITIES[modality],
            support=len(evidence[fact]),
            mentions=len(told[fact]),
            first_date=datetime.date.fromordinal(min(days)) if days else None,
            last_date=datetime.date.fromordinal(max(days)) if days else None,
            new=any(mention.new for mention in told[fact]),
            sentences=[relations[row] for row in evidence[fact][:sentences]],
        )

    return [make(fact) for fact in facts]


def _filled(text: str | None) -> str:
    text = " ".join((text or "").strip().removesuffix("?").split())
    return "" if text in _BLANKS else text


def _within(mentions: Mentions, since: datetime.date, until: datetime.date) -> Flags:
    """Both ends are included, and a day without a time, the document's or the query's, is all of that day."""
    first, last = in_days(since), in_days(until)
    if not isinstance(until, datetime.datetime):
        last = math.nextafter(last + 1, 0)
    if first > last:
        raise InputError(f"since ({since}) is after until ({until}).", "Swap them.", "since")
    return (mentions.day >= np.where(mentions.dated, math.floor(first), first)) & (mentions.day <= last)


def _meaning(fact_map: FactMap, relation: str) -> Flags:
    """The mentions of the families that a word or a type's name means, and those worded just so."""
    edited, mentions, text = fact_map.edited, fact_map.mentions, relation.lower()
    meant = np.zeros(len(edited.family), bool)
    meant[fact_map.type_family[[n for n in edited.renamed if edited.type_names[n].lower() == text]]] = True
    found = families.find(relation, mentions.vocabulary)
    meant[edited.family[[mentions.families.index(family) for family in found]]] = True
    rows: Flags = meant[fact_map.family] | (mentions.phrase == mentions.text_numbers.get(text, -1))
    return rows


def _worded(mentions: Mentions, relation: str) -> Flags:
    """The mentions that name the same post or, if it names none, use a form of one of its words."""
    if post := post_of(relation):
        return np.array([post_of(text) == post for text in mentions.texts], bool)[mentions.phrase]
    words = [word for word in relation.lower().split() if word not in families.FILLERS]
    keys = {lemma for word in words for lemma in lexicon.lemmas(word)} - PREPOSITIONS
    return np.array([text.partition(" ")[0] in keys for text in mentions.texts], bool)[mentions.key]


def _one_a_story(mentions: list[_Mention]) -> list[int]:
    first: dict[int, int] = {}
    for mention in mentions:
        first.setdefault(mention.story, mention.row)
    return list(first.values())


def _commonest(values: list[int]) -> int:
    return values[0] if len(values) < 3 else Counter(values).most_common(1)[0][0]
