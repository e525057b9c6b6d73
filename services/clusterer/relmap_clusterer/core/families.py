"""Families join the clusters of one meaning, whatever their direction or type pair. Queries search them."""

from collections.abc import Mapping

from relmap_clusterer.core import lexicon
from relmap_clusterer.core.senses import PREPOSITIONS, Sense

FILLERS = frozenset("a an the is are was were be been being has have had will does did".split())  # noqa: SIM905
MAX_WORDS = 6


def family_of(sense: Sense) -> str:
    """Its listed meaning, or else its own wording."""
    meaning = lexicon.meaning_of(sense)
    return meaning.name if meaning.weight > lexicon.BY_KEY else sense.wording or "(adjacent)"


def find(query: str, vocabulary: Mapping[str, Mapping[str, int]]) -> set[str]:
    """The families that `query` means, given how often each family uses each predicate key.

    "bought", "was acquired by" and "takeover of" all find the same one.
    """
    words = [word for word in query.lower().split() if word not in FILLERS] or query.lower().split()
    if not 0 < len(words) <= MAX_WORDS:
        return set()
    for lemma in lexicon.lemmas(words[0]):
        wording = [lemma, *words[1:]]
        if found := _named(wording, vocabulary) | _using(wording, vocabulary):
            return found
    # "bought a stake in" and "held talks with" are carried by their noun.
    return find(" ".join(words[1:]), vocabulary) if words[1:] and words[1] not in PREPOSITIONS else set()


def _named(words: list[str], vocabulary: Mapping[str, Mapping[str, int]]) -> set[str]:
    """The families named after this wording or after one of its meanings."""
    listed, wording = lexicon.paraphrases(), " ".join(words)
    meanings = {*listed.get(wording, {}).values(), *listed.get(f"be {wording}", {}).values()}
    if found := {wording, *meanings} & vocabulary.keys():
        return found
    return _named(words[:-1], vocabulary) if words[1:] and words[-1] in ("by", "of") else set()


def _using(words: list[str], vocabulary: Mapping[str, Mapping[str, int]]) -> set[str]:
    """The family that uses this key most, unless it is known to be another sense of it."""
    key = " ".join(words[:-1] if words[1:] and words[-1] in ("by", "of") else words)
    has_preposition = key.rpartition(" ")[2] in PREPOSITIONS and not any(
        key in keys for keys in vocabulary.values()
    )
    if has_preposition:
        key = key.rpartition(" ")[0]
    uses = [(keys[key], family) for family, keys in vocabulary.items() if key in keys]
    if not uses:
        return set()
    family = max(uses)[1]
    if has_preposition:
        return {family} if family == key and not _is_meaning(family) else set()
    return set() if family.startswith(f"{key} ") and _named([key], vocabulary) else {family}


def _is_meaning(name: str) -> bool:
    return any(name in meanings.values() for meanings in lexicon.paraphrases().values())
