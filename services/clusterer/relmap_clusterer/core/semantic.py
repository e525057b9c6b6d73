"""The default method: merge predicates whose words mean the same in context."""

import heapq
from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from relmap.progress import Progress
from relmap.schemas.relations import Relation
from relmap.settings import Settings
from relmap_clusterer.core import encoder


def labels(
    relations: Sequence[Relation], threshold: float, settings: Settings, progress: Progress
) -> tuple[list[Hashable], list[str]]:
    """Each relation's cluster and family."""
    by_key: dict[str, list[Relation]] = defaultdict(list)
    for relation in relations:
        by_key[_key(relation)].append(relation)
    keys = sorted(by_key, key=lambda key: (-len(by_key[key]), key))[:5000]
    samples = [heapq.nsmallest(3, by_key[key], key=lambda relation: relation.id) for key in keys]
    encoded = encoder.load(settings).encode([_marked(r) for sample in samples for r in sample], progress)
    vectors = np.add.reduceat(encoded, np.cumsum([0, *map(len, samples)])[:-1])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    if len(keys) > 100:
        vectors -= vectors.mean(axis=0)
    else:
        threshold += 0.25
    tree = fcluster(linkage(vectors, "average", "cosine"), 1 - threshold, "distance") if keys[1:] else [1]
    heads: dict[int, str] = {}
    family = {key: heads.setdefault(label, key) for key, label in zip(keys, tree, strict=True)}
    families = [family.get(_key(relation), _key(relation)) for relation in relations]
    return [
        (name, r.type_pair, r.predicate and (r.predicate.passive, r.predicate.inverse, r.predicate.negated))
        for name, r in zip(families, relations, strict=True)
    ], families


def _key(relation: Relation) -> str:
    return relation.predicate.key if relation.predicate else relation.wording


def _marked(relation: Relation) -> encoder.Marked:
    text, offset = relation.sentence.text, relation.sentence.start
    if not (word := relation.predicate):
        return encoder.Marked(relation.e1.text, relation.mid, relation.e2.text)
    start, end = word.start - offset, word.end - offset
    return encoder.Marked(
        text[relation.e1.start - offset : start], text[start:end], text[end : relation.e2.end - offset]
    )
