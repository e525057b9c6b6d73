"""The next step of the bootstrapping. It reads the corpus alone, never a clustering under test."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable

from relmap.names import name_key, stem
from relmap.schemas.references import Suggestion
from relmap.schemas.relations import Relation


def suggest(found: Iterable[Relation], taken: Container[str], full: Container[str]) -> list[Suggestion]:
    """Group relations by wording, and rank the wordings by how many different pairs of names they join.

    Relations whose id is `taken` and wordings that are `full` are not offered.
    """
    groups: dict[tuple[str, str, str], list[Relation]] = defaultdict(list)
    for relation in found:
        if relation.id not in taken and relation.wording not in full:
            groups[relation.wording, relation.e1.type, relation.e2.type].append(relation)
    suggestions = [
        Suggestion(wording=wording, t1=t1, t2=t2, pairs=len(set(map(_pair, group))), relations=varied(group))
        for (wording, t1, t2), group in groups.items()
    ]
    return sorted(suggestions, key=lambda s: (-s.pairs, -len(s.relations), len(s.wording), s.wording, s.t1))


def varied(relations: Iterable[Relation]) -> list[Relation]:
    """Order relations so that each pair of names comes once before any comes twice: the cap cuts the tail."""
    seen: Counter[frozenset[str]] = Counter()

    def turn(relation: Relation) -> int:
        seen[_pair(relation)] += 1
        return seen[_pair(relation)]

    return sorted(relations, key=turn)


def _pair(relation: Relation) -> frozenset[str]:
    return frozenset(stem(name_key(entity.name)) for entity in (relation.e1, relation.e2))
