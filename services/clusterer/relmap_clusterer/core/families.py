"""Families join the clusters of one meaning, whatever their direction or type pair. Queries search them."""

from collections import Counter
from collections.abc import Mapping

from relmap_clusterer.core.semantic import lexicon
from relmap_clusterer.core.semantic.senses import NEGATIONS, PREPOSITIONS, Sense

FILLERS = frozenset("a an the is are was were be been being has have had will does did".split())  # noqa: SIM905
MAX_WORDS = 6
LEAST_SHARE = 0.2
"""Of a word's uses, the share that makes a family one of its senses and not a home for strays."""

Vocabulary = Mapping[str, Mapping[str, int]]
"""How often each family uses each predicate key."""


def family_of(sense: Sense) -> str:
    """Its listed meaning, or else its own wording."""
    meaning = lexicon.meaning_of(sense)
    return meaning.name if meaning.weight > lexicon.BY_KEY else sense.wording or "(adjacent)"


def find(query: str, vocabulary: Vocabulary) -> set[str]:
    """The families that `query` means: "bought", "was acquired by" and "takeover of" all find the same."""
    words = [word for word in query.lower().split() if word not in FILLERS] or query.lower().split()
    if len(words) > MAX_WORDS or not NEGATIONS.isdisjoint(words):  # "never joined" is not "joined"
        return set()
    # The longest ending comes first: "held talks with" is carried by its noun, "former chairman" too.
    endings = [words[start:] for start, word in enumerate(words) if not start or word not in PREPOSITIONS]
    for ending in endings:
        for wording in [ending, ending[:-1]] if ending[1:] and ending[-1] in ("by", "of") else [ending]:
            for lemma in lexicon.lemmas(wording[0]):
                if found := _find([lemma, *wording[1:]], vocabulary):
                    return found
    return set()


def _find(words: list[str], vocabulary: Vocabulary) -> set[str]:
    wording, listed = " ".join(words), lexicon.paraphrases()
    by_types = listed.get(wording) or listed.get(f"be {wording}", {})
    general = by_types.get((lexicon.ANY, lexicon.ANY))
    found = {wording, *([general] if general else by_types.values())} & vocabulary.keys()

    uses = _uses(wording, vocabulary)
    whole = bool(uses)
    if not whole and words[-1] in PREPOSITIONS:
        uses = _uses(" ".join(words[:-1]), vocabulary)
    # A meaning may have merged with a neighbour, and taken its name.
    kin = {name for meaning in by_types.values() for name in lexicon.neighbours(meaning)}
    found |= {family for family in kin if uses[family] > LEAST_SHARE * sum(uses[name] for name in kin)}
    # A word with no general meaning also finds the family that uses it most.
    if uses and not (found and general):
        commonest = max(sorted(uses), key=uses.__getitem__)
        if whole or (commonest == words[0] and not found):
            found.add(commonest)
    return found


def _uses(key: str, vocabulary: Vocabulary) -> Counter[str]:
    return Counter({family: keys[key] for family, keys in vocabulary.items() if key in keys})
