"""What the semantic method compares: a predicate's word, told apart by how it is used (Yao et al. 2012)."""

import functools
import itertools
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from relmap.schemas.relations import Relation
from relmap_clusterer.core.semantic import lexicon

PREPOSITIONS = frozenset(
    """about above across after against along alongside among around as at before behind between by down
    during for from in inside into near of off on onto out outside over past through throughout to toward
    towards under up upon via with within without""".split()  # noqa: SIM905
)
NEGATIONS = frozenset(["not", "n't", "never", "no", "neither", "nor"])
BARE_WORDS = 4
MAX_CHARACTERS = 60
MIN_NAMES = 200
"""Where fewer names go round, they make unrelated relations look alike."""
MAX_QUOTED = 1000
"""A wording used more often than this is a type in its own right."""


class Sense(NamedTuple):
    """For "Lee bought a stake in Acme", (PER, ORG, buy, in, stake). The passive has the same sense."""

    subject: str
    object: str
    key: str
    preposition: str = ""
    complement: str = ""
    """The noun between a verb and its preposition."""
    form: Literal["verb", "noun", "passive", "bare"] = "verb"
    """`passive` has no agent ("is based in"). `bare` has no predicate: its key is the words of Cmid."""
    participle: str = ""
    quote: tuple[str, ...] = ()
    """E1, Cmid and E2 as written, where they are all there is to go on."""

    @property
    def wording(self) -> str:
        return f"{self.key} {self.preposition}".strip()


def senses_of(relations: Sequence[Relation]) -> list[Sense]:
    """With neither entity types nor a listed meaning, a relation is told by its own names as well."""
    senses = [sense_of(relation) for relation in relations]
    vague = {
        sense
        for sense, count in Counter(senses).items()
        if sense.subject == sense.object == "UNK"
        and count <= MAX_QUOTED
        and lexicon.meaning_of(sense).weight <= lexicon.BY_KEY
    }
    quoted = {index: relations[index] for index, sense in enumerate(senses) if sense in vague}
    if len({relation.e2.text for relation in quoted.values()}) >= MIN_NAMES:
        for index, relation in quoted.items():
            quote = relation.e1.text, relation.mid[-MAX_CHARACTERS:], relation.e2.text
            senses[index] = senses[index]._replace(quote=quote)
    return senses


def sense_of(relation: Relation) -> Sense:
    first, second, predicate = relation.e1.type, relation.e2.type, relation.predicate
    if predicate is None:
        words = [word.lower() for word in relation.mid_lemmas[-BARE_WORDS:]]
        return Sense(first, second, " ".join(words)[:MAX_CHARACTERS], form="bare")
    return _sense(
        *((second, first) if predicate.inverse else (first, second)),
        predicate.key,
        predicate.phrase,
        predicate.preposition or "",
        predicate.nominal,
        predicate.passive,
    )


def voice_of(relation: Relation) -> tuple[bool, bool, bool]:
    """Whether it is passive, inverse and negated."""
    if predicate := relation.predicate:
        return predicate.passive, predicate.inverse, predicate.negated
    by = relation.mid_lemmas[-1:] == ["by"]
    return by, by, not NEGATIONS.isdisjoint(relation.mid_lemmas)


@functools.lru_cache(maxsize=2**16)
def _sense(
    subject: str, object: str, key: str, phrase: str, preposition: str, nominal: bool, passive: bool
) -> Sense:
    key, phrase, preposition = (text.lower()[:MAX_CHARACTERS] for text in (key, phrase, preposition))
    if nominal:
        key = _title(key, phrase)
        return Sense(subject, object, key, "" if preposition in ("of", "by") else preposition, form="noun")
    verb, *rest = phrase.split() or [key]
    skipped = {preposition, *key.split()}
    complement = next((word for word in rest[::-1] if word not in PREPOSITIONS and word not in skipped), "")
    if passive and preposition == "by":
        return Sense(subject, object, key, "", complement)
    if passive:
        return Sense(subject, object, key, preposition, complement, "passive", verb)
    return Sense(subject, object, key, preposition, complement)


def _title(key: str, phrase: str) -> str:
    """The noun with the word before it, where that changes its meaning, as in "vice president"."""
    for before, word in itertools.pairwise(phrase.replace("-", " ").split()):
        if word.startswith(key) and (title := f"{before} {key}") in lexicon.paraphrases():
            return title
    return key
