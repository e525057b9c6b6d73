"""Turn clustered relations into columns: subject first, names unified, and what the previous map had."""

import hashlib
import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from relmap.names import name_key
from relmap.schemas.base import Item
from relmap.schemas.relations import Entity, Predicate, Relation
from relmap_clusterer.core.maps.entities import unify
from relmap_clusterer.core.maps.mentions import MODALITIES, Flags, Mentions, Numbers, in_days
from relmap_clusterer.core.maps.posts import post_of
from relmap_clusterer.core.naming import ADJACENT, MAX_WORDING, Partition
from relmap_clusterer.core.semantic.senses import sense_of

_ABSENT = len(MODALITIES)
_DATELINE = re.compile(r".{0,60}?(?:\)\s*[-–—:]+|[A-Z]{3}\W* [-–—]+) ")
_NOT_WORDS = (string.punctuation + string.whitespace).encode()


def tabulate(
    relations: Iterable[Relation], partition: Partition, previous: Mentions | None = None
) -> Mentions:
    """The columns of the relations that were clustered, noting what the `previous` map had."""
    relations, clusters = [r for r in relations if r.id in partition.assignments], partition.clusters
    predicates = [r.predicate or _stand_in(r) for r in relations]
    subjects = [r.e2 if p.inverse else r.e1 for r, p in zip(relations, predicates, strict=True)]
    objects = [r.e1 if p.inverse else r.e2 for r, p in zip(relations, predicates, strict=True)]
    usual = unify(subjects + objects)
    sizes = Counter(usual[entity.name, entity.type] for entity in subjects + objects)

    types = _numbered(cluster.id for cluster in clusters)
    families = _numbered(sorted({cluster.family for cluster in clusters}))
    aliases = _numbered(sorted(usual))
    entities = _numbered(sorted(sizes, key=lambda entity: (-sizes[entity], entity)))
    texts: dict[str, int] = defaultdict(count().__next__)

    # Relations are read in the order in which they lie in memory, which is twice as fast, and sorted after.
    merits = [(r.rejected_by is not None, -(r.confidence or 0), r.id) for r in relations]
    order = _column(sorted(range(len(merits)), key=merits.__getitem__))

    def rows(values: Iterable[float], dtype: type = np.int32) -> NDArray[Any]:
        return np.fromiter(values, dtype)[order]

    ids = [merits[row][-1] for row in order.tolist()]
    cluster = rows(types[partition.assignments[r.id]] for r in relations)
    modality = rows(MODALITIES.index(p.modality) for p in predicates)
    claim = rows(map(_claim, relations, subjects, predicates, objects), np.int64)
    return Mentions(
        type_ids=list(types),
        type_names=[c.name for c in clusters],
        type_pairs=[c.type_pair for c in clusters],
        type_family=_column(families[c.family] for c in clusters),
        type_is_new=_new_types(list(types), cluster, ids, previous),
        families=list(families),
        entity_names=[name for name, _ in entities],
        entity_types=[kind for _, kind in entities],
        aliases=[name for name, _ in aliases],
        alias_types=[kind for _, kind in aliases],
        alias_keys=[name_key(name) for name, _ in aliases],
        alias_entity=_column(entities[usual[alias]] for alias in aliases),
        ids=ids,
        cluster=cluster,
        subject=rows(aliases[entity.name, entity.type] for entity in subjects),
        object=rows(aliases[entity.name, entity.type] for entity in objects),
        key=rows(texts[p.key] for p in predicates),
        phrase=rows(texts[p.phrase.lower()] for p in predicates),
        label=rows(texts[label] for label in _labels(predicates, objects)),
        pattern=rows(texts[pattern] for pattern in map(_pattern, relations, predicates)),
        inverse=rows((p.inverse for p in predicates), bool),
        negated=rows((p.negated for p in predicates), bool),
        modality=modality,
        modality_before=_modality_before(claim, previous) if previous else modality,
        day=rows((in_days(day) if (day := r.date or r.added_at) else 0 for r in relations), float),
        dated=rows((r.date is not None for r in relations), bool),
        claim=claim,
        story=rows((_story(r.sentence.text) for r in relations), np.int64),
        texts=list(texts),  # last, as the columns above fill it
    )


def _numbered(items: Iterable[Item]) -> dict[Item, int]:
    return dict(zip(items, count()))


def _column(values: Iterable[int]) -> Numbers:
    return np.fromiter(values, np.int32)


def _pattern(relation: Relation, predicate: Predicate) -> str:
    return f"{relation.type_pair}|{predicate.key}|{predicate.inverse:d}{predicate.negated:d}"


def _claim(relation: Relation, subject: Entity, predicate: Predicate, object_: Entity) -> int:
    """To buy a stake in a firm is not to buy it, and nor is its vice president its president."""
    sense = sense_of(relation)
    said = f"{sense.wording}|{sense.complement}|{post_of(predicate.phrase)}|{predicate.negated}"
    return _hash(f"{name_key(subject.name)}|{said}|{name_key(object_.name)}".encode())


def _stand_in(relation: Relation) -> Predicate:
    """With no predicate, the words between the names carry the relation."""
    phrase = " ".join(relation.mid.split())[:MAX_WORDING] or ADJACENT
    return Predicate(key=relation.wording[:MAX_WORDING], phrase=phrase, start=0, end=0)


def _labels(predicates: Sequence[Predicate], objects: Sequence[Entity]) -> Iterator[str]:
    """Each phrase as it reads with the subject first: "chairman of", "bought", "based in"."""
    uses = Counter(
        (p.key, p.passive, p.preposition is not None, p.phrase.lower())
        for p in predicates
        if p.modality == "actual" and not (p.inverse or p.negated or p.nominal)
    )
    commonest = {use[:3]: use[3] for use in sorted(uses, key=lambda use: (uses[use], use))}
    for p, object_ in zip(predicates, objects, strict=True):
        phrase = p.phrase.lower()
        if p.nominal and (p.inverse or not p.preposition):
            yield f"{phrase.removesuffix(f' {p.preposition}')} of"
        elif p.inverse and " by" in phrase:
            yield commonest.get((p.key, False, False), phrase.partition(" by")[0])
        elif p.passive and not p.preposition:  # "Paris-based"
            yield commonest.get((p.key, True, True), f"{phrase} in" if object_.type == "LOC" else phrase)
        else:
            yield phrase


def _modality_before(claim: Numbers, previous: Mentions) -> Numbers:
    before = np.full(len(claim), _ABSENT, np.int32)
    for modality in reversed(range(_ABSENT)):
        before[np.isin(claim, previous.claim[previous.modality == modality])] = modality
    return before


def _new_types(type_ids: list[str], cluster: Numbers, ids: list[str], previous: Mentions | None) -> Flags:
    """A type that only regroups old relations is no news."""
    if not previous:
        return np.zeros(len(type_ids), bool)
    freshness = np.bincount(cluster, [-1 if id_ in previous.rows else 1 for id_ in ids], len(type_ids))
    new: Flags = ~np.isin(type_ids, previous.type_ids) & (freshness >= 0)
    return new


def _story(sentence: str) -> int:
    if dateline := _DATELINE.match(sentence):
        sentence = sentence[dateline.end() :]
    return _hash(sentence.encode("ascii", "ignore").lower().translate(None, _NOT_WORDS))


def _hash(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), signed=True)
