"""Give each cluster a name, an id, a family, its frequent wordings and examples."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from relmap.schemas.clusterings import Cluster, Wording
from relmap.schemas.relations import Relation
from relmap_clusterer.core.families import family_of
from relmap_clusterer.core.semantic.senses import sense_of

WORDINGS = 10
EXAMPLES = 5
MAX_WORDING = 80
ADJACENT = "(adjacent)"
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Partition:
    """Clusters, largest first, and the cluster id of each relation id."""

    clusters: list[Cluster]
    assignments: dict[str, str]


def describe(
    relations: Sequence[Relation], labels: Sequence[Hashable], families: Sequence[str] | None = None
) -> Partition:
    """Make a cluster of the relations that share a label.

    With `families`, a wording is a predicate's phrase. Without, as for the paper's method, it is Cmid, and a
    cluster has the family of its first example.
    """
    word = _mid if families is None else _phrase
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for index, label in enumerate(labels):
        groups[label].append(index)
    ids = [relation.id for relation in relations]
    for group in groups.values():
        group.sort(key=ids.__getitem__)

    clusters, cluster_ids = [], [""] * len(ids)
    taken: Counter[str] = Counter()
    for group in sorted(groups.values(), key=lambda group: (-len(group), ids[group[0]])):
        worded: dict[str, list[Relation]] = defaultdict(list)
        for index in group:
            worded[word(relations[index])].append(relations[index])
        ranked = sorted(worded.items(), key=lambda item: (-len(item[1]), item[0].count(" "), item[0]))
        frequent = ranked[:WORDINGS]
        examples = _examples([members for _, members in frequent])
        family = family_of(sense_of(examples[0])) if families is None else families[group[0]]
        name, type_pair = _name(ranked, family), examples[0].type_pair
        stem = f"{type_pair[:MAX_WORDING]}:{'-'.join(_WORD.findall(name))[:40].rstrip('-') or 'punctuation'}"
        taken[stem] += 1
        cluster_id = stem if taken[stem] == 1 else f"{stem}~{taken[stem]}"
        clusters.append(
            Cluster(
                id=cluster_id,
                name=name,
                type_pair=type_pair,
                family=family,
                size=len(group),
                wordings=[Wording(text=text, count=len(members)) for text, members in frequent],
                examples=examples,
            )
        )
        for index in group:
            cluster_ids[index] = cluster_id
    return Partition(clusters, dict(zip(ids, cluster_ids, strict=True)))


def _mid(relation: Relation) -> str:
    return " ".join(relation.mid.lower().split()).strip(", ")[:MAX_WORDING] or ADJACENT


def _phrase(relation: Relation) -> str:
    predicate = relation.predicate
    if predicate is None or not predicate.phrase:
        return _mid(relation)
    phrase = predicate.phrase.lower()[:MAX_WORDING]
    return f"not {phrase}" if predicate.negated else phrase


def _name(ranked: list[tuple[str, list[Relation]]], family: str) -> str:
    """The commonest wording of the commonest word, so that a verb's tenses do not split its votes.

    A sentence has one vote, however long its list of names. It has two for the family's own word, if no noun
    narrows it.
    """
    if len(ranked) == 1:
        return ranked[0][0]
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for text, members in ranked:
        sense = sense_of(members[0])
        general = sense.key == family.partition(" ")[0] and not sense.complement
        votes[sense.key][text] = len({member.sentence.text for member in members}) * (2 if general else 1)
    wordings = max(votes.values(), key=Counter.total)
    return max(wordings, key=lambda text: (wordings[text], -text.count(" ")))


def _examples(by_wording: list[list[Relation]]) -> list[Relation]:
    """The surest relation of each frequent wording, then the second surest, and so on."""
    if len(by_wording) == len(by_wording[0]) == 1:
        return by_wording[0]
    turns = 1 + max(0, EXAMPLES - len(by_wording))
    best = [heapq.nlargest(turns, members, key=_clarity) for members in by_wording[:EXAMPLES]]
    return [members[turn] for turn in range(turns) for members in best if turn < len(members)][:EXAMPLES]


def _clarity(relation: Relation) -> tuple[float, int]:
    return round(relation.confidence or 0, 1), -len(relation.mid)
