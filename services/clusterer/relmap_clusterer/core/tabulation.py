"""Turn clustered relations into columns: subject first, names unified, and what the previous map had."""

import hashlib
import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np

from relmap.schemas.relations import Predicate, Relation
from relmap_clusterer.core.entities import name_key, unify
from relmap_clusterer.core.mentions import MODALITIES, Flags, Mentions, Numbers
from relmap_clusterer.core.naming import ADJACENT, MAX_WORDING, Partition

_ABSENT = len(MODALITIES)
_DATELINE = re.compile(r"^.{0,60}?(?:\)\s*[-–—:]+|[A-Z]{3}\W* [-–—]+) ")
_NOT_WORDS = (string.punctuation + string.whitespace).encode()


def best_first(relations: Iterable[Relation]) -> list[Relation]:
    """The order of the rows, which makes the earliest row of any group its best example."""
    return sorted(relations, key=lambda r: (r.rejected_by is not None, -(r.confidence or 0), r.id))


def tabulate(
    relations: Sequence[Relation], partition: Partition, previous: Mentions | None = None
) -> Mentions:
    """The columns of clustered relations, noting what the `previous` map had."""
    clusters = partition.clusters
    type_numbers = {cluster.id: number for number, cluster in enumerate(clusters)}
    families = dict(zip(sorted({cluster.family for cluster in clusters}), count()))
    usual = dict(sorted(unify(entity for r in relations for entity in (r.e1, r.e2)).items()))
    sizes = Counter(usual[entity.name, entity.type] for r in relations for entity in (r.e1, r.e2))
    entities = dict(zip(sorted(sizes, key=lambda entity: (-sizes[entity], entity)), count()))
    predicates = [r.predicate or _stand_in(r) for r in relations]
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
        type_family=np.array([families[c.family] for c in clusters], np.int32),
        families=list(families),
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


def _stand_in(relation: Relation) -> Predicate:
    """With no predicate, the words between the names carry the relation."""
    phrase = " ".join(relation.mid.split())[:MAX_WORDING] or ADJACENT
    return Predicate(key=relation.wording[:MAX_WORDING], phrase=phrase, start=0, end=0)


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
    return np.array([id_ not in previous.type_numbers for id_ in type_ids], bool) & (freshness >= 0)


def _story(sentence: str) -> int:
    return _hash(_DATELINE.sub("", sentence).encode("ascii", "ignore").lower().translate(None, _NOT_WORDS))


def _hash(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), signed=True)
