"""A clustering as columns, one row a relation, so that a query is a few array operations."""

import functools
import hashlib
import io
import json
import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import count
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import NDArray

from relmap.schemas.relations import Modality, Predicate, Relation
from relmap_clusterer.core.entities import name_key, stem, unify
from relmap_clusterer.core.naming import Partition

Numbers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

MODALITIES: tuple[Modality, ...] = get_args(Modality)
"""Firmest first."""
_ABSENT = len(MODALITIES)
_DATELINE = re.compile(r"^.{0,60}?(?:\)\s*[-–—:]+|[A-Z]{3}\W* [-–—]+) ")
_NOT_WORDS = (string.punctuation + string.whitespace).encode()


@dataclass(frozen=True)
class Mentions:
    """Numbers point into the lists of types, entities and texts."""

    type_ids: list[str]
    type_names: list[str]
    type_pairs: list[str]
    type_families: list[str]
    type_is_new: Flags

    entity_names: list[str]
    """The most mentioned first."""
    entity_types: list[str]
    aliases: list[str]
    alias_keys: list[str]
    alias_entity: Numbers

    texts: list[str]

    ids: list[str]
    cluster: Numbers
    subject: Numbers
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
    day: Numbers
    """The ordinal of the document's date, or else of the day that it was added, or else 0."""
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

    def spelt(self, name: str) -> list[int]:
        """The entities with this spelling, or else with it less its legal form, the most mentioned first."""
        for key in (name_key(name), stem(name_key(name))):
            if len(aliases := self.aliases_with(f"\t {key} \n")):
                return sorted(set(self.alias_entity[aliases].tolist()))
        return []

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


def best_first(relations: Iterable[Relation]) -> list[Relation]:
    """The order of the rows, which makes the earliest row of any group its best example."""
    return sorted(relations, key=lambda r: (r.rejected_by is not None, -(r.confidence or 0), r.id))


def tabulate(
    relations: Sequence[Relation], partition: Partition, previous: Mentions | None = None
) -> Mentions:
    """The columns of clustered relations, noting what the `previous` map had."""
    clusters = partition.clusters
    type_numbers = {cluster.id: number for number, cluster in enumerate(clusters)}
    usual = dict(sorted(unify(entity for r in relations for entity in (r.e1, r.e2)).items()))
    sizes = Counter(usual[entity.name, entity.type] for r in relations for entity in (r.e1, r.e2))
    entities = dict(zip(sorted(sizes, key=lambda entity: (-sizes[entity], entity)), count()))
    predicates = [r.predicate or Predicate(key=r.wording, phrase=r.mid, start=0, end=0) for r in relations]
    texts: dict[str, int] = defaultdict(count().__next__)

    rows = []
    for relation, predicate, label in zip(relations, predicates, _labels(predicates), strict=True):
        subject, object_ = (relation.e2, relation.e1) if predicate.inverse else (relation.e1, relation.e2)
        key, phrase, day = predicate.key, predicate.phrase.lower(), relation.date or relation.added_at
        rows.append(
            (
                type_numbers[partition.assignments[relation.id]],
                entities[usual[subject.name, subject.type]],
                entities[usual[object_.name, object_.type]],
                texts[key],
                texts[phrase],
                texts[label],
                texts[f"{relation.type_pair}|{key}|{predicate.inverse:d}{predicate.negated:d}"],
                MODALITIES.index(predicate.modality),
                day.toordinal() if day else 0,
                predicate.inverse,
                predicate.negated,
                relation.date is not None,
                _hash(
                    f"{name_key(subject.name)}|{key}|{name_key(object_.name)}|{predicate.negated}".encode()
                ),
                _story(relation.sentence.text),
            )
        )
    table = np.array(rows, dtype=np.int64).reshape(-1, 14).T
    cluster, subjects, objects, keys, phrases, labels, patterns, modality, days = table[:9].astype(
        np.int32, "C"
    )
    inverse, negated, dated = table[9:12].astype(bool, "C")
    claim, story = table[12:].copy()
    ids = [relation.id for relation in relations]
    return Mentions(
        type_ids=list(type_numbers),
        type_names=[c.name for c in clusters],
        type_pairs=[c.type_pair for c in clusters],
        type_families=[c.family for c in clusters],
        type_is_new=_new_types(list(type_numbers), cluster, ids, previous),
        entity_names=[name for name, _ in entities],
        entity_types=[kind for _, kind in entities],
        aliases=[name for name, _ in usual],
        alias_keys=[name_key(name) for name, _ in usual],
        alias_entity=np.array([entities[entity] for entity in usual.values()], np.int32),
        texts=list(texts),
        ids=ids,
        cluster=cluster,
        subject=subjects,
        object=objects,
        key=keys,
        phrase=phrases,
        label=labels,
        pattern=patterns,
        inverse=inverse,
        negated=negated,
        modality=modality,
        modality_before=_modality_before(claim, previous) if previous else modality,
        day=days,
        dated=dated,
        claim=claim,
        story=story,
    )


def _labels(predicates: Sequence[Predicate]) -> Iterator[str]:
    """Each phrase as it reads with the subject first: "chairman of", "bought", "based in"."""
    uses = Counter(
        (p.key, p.passive, p.preposition is not None, p.phrase.lower())
        for p in predicates
        if not (p.inverse or p.negated or p.nominal)
    )
    commonest = {use[:3]: use[3] for use in sorted(uses, key=lambda use: (uses[use], use))}
    for p in predicates:
        phrase, by, _ = f"{p.phrase.lower()} ".partition(" by ")
        if not p.inverse:
            yield p.phrase.lower()
        elif p.nominal:
            yield f"{phrase.strip().removesuffix(f' {p.preposition}')} of"
        else:
            yield commonest.get((p.key, not by, not by), phrase.strip())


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
    return (freshness >= 0) & np.array([id_ not in previous.type_numbers for id_ in type_ids], bool)


def _members(labels: list[str]) -> dict[str, Flags]:
    column = np.array(labels, object)
    return {label: column == label for label in dict.fromkeys(labels)}


def _story(sentence: str) -> int:
    return _hash(_DATELINE.sub("", sentence).encode("ascii", "ignore").lower().translate(None, _NOT_WORDS))


def _hash(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), signed=True)
