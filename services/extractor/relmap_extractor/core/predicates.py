"""Finds the word that carries the relation between two names, on the path that joins them."""

from dataclasses import dataclass

from relmap.schemas.relations import Predicate
from relmap_extractor.core.modality import is_negated, modality
from relmap_extractor.core.tree import PREPOSITIONS, SUBJECTS, Tree
from relmap_extractor.core.words import COPULAS, LIGHT, QUANTITIES

COMPLEMENTS = ("dobj", "attr", "acomp", "oprd")


@dataclass(slots=True)
class Link:
    """The tokens that state a relation."""

    key: int
    words: list[int]  # the phrase
    verb: int | None = None  # the verb of the key's clause, which may be the key itself
    preposition: int | None = None
    passive: bool = False
    inverse: bool = False
    rule: str | None = None  # the verbless construction, if it is one


def find_link(tree: Tree, up: list[int], down: list[int]) -> Link | None:
    """The link on a path that climbs from E1 through `up` and descends through `down` to E2."""
    inner = (up + down)[1:-1]
    verbs = [i for i in inner if tree.is_verb(i)]
    if not verbs:
        return _noun_link(tree, inner, down)
    verb = verbs[-1]
    below = down[down.index(verb) + 1 :] if verb in down else down if verb == up[-1] else []
    return _verb_link(tree, verb, below)


def _verb_link(tree: Tree, verb: int, below: list[int]) -> Link:
    """`below` leads from the verb down to E2."""
    tokens = tree.tokens
    prepositions = [
        i for i in below if tokens[i].dep in PREPOSITIONS and tokens[i].pos in ("ADP", "PART", "SCONJ")
    ]
    preposition = prepositions[-1] if prepositions else None
    particle = tree.child(verb, ("prt",))
    noun = _complement(tree, verb, below, preposition)
    key, lemma = verb, tokens[verb].lemma
    passive = _is_passive(tree, verb)
    if noun is not None and particle is None and (lemma in COPULAS or (lemma in LIGHT and not passive)):
        key = noun
    words = {verb, particle, noun, *prepositions[:1], preposition}
    if key != verb and lemma == "be":
        words.discard(verb)
    is_agent = passive and bool(below) and tokens[below[0]].lemma == "by"
    is_subject = bool(below) and tokens[below[0]].dep == "nsubj"
    return Link(
        key,
        sorted(i for i in words if i is not None),
        verb,
        preposition,
        passive and key == verb,
        is_agent or is_subject,
    )


def _complement(tree: Tree, verb: int, below: list[int], preposition: int | None) -> int | None:
    """The word between a verb and the preposition before E2, to whichever of the two the parser tied it."""
    tokens = tree.tokens
    between = [
        i
        for i in below[:-1]
        if (tree.is_noun(i) or tokens[i].pos == "ADJ") and tokens[i].lemma not in QUANTITIES
    ]
    if preposition is None:
        modifies = bool(between) and tokens[below[-1]].dep in ("poss", "compound", "nmod")
        return between[-1] if modifies and tokens[below[0]].dep not in SUBJECTS else None
    between = [i for i in between if i < preposition]
    if between and tokens[below[0]].dep in COMPLEMENTS:
        return between[0]
    noun = tree.child(verb, COMPLEMENTS)
    if noun is not None and verb < noun < preposition and (tree.is_noun(noun) or tokens[noun].pos == "ADJ"):
        return noun
    return between[0] if between else None


def _is_passive(tree: Tree, verb: int) -> bool:
    token = tree.tokens[verb]
    deps = {tree.tokens[child].dep for child in tree.children[verb]}
    if deps & {"auxpass", "nsubjpass", "agent"}:
        return True
    if token.tag != "VBN" or deps & {"aux", "nsubj", "dobj"}:
        return False
    return token.dep != "conj" or _is_passive(tree, token.head)


def _noun_link(tree: Tree, inner: list[int], down: list[int]) -> Link | None:
    """With no verb on the path, the noun nearest to E2."""
    nouns = [i for i in inner if tree.is_noun(i) or tree.tokens[i].pos == "ADJ"]
    prepositions = [i for i in down if tree.tokens[i].dep in PREPOSITIONS]
    preposition = prepositions[-1] if prepositions else None
    if not nouns:
        return None
    key = nouns[-1]
    words = [key] if preposition is None or preposition < key else [key, preposition]
    return Link(
        key,
        words,
        None,
        preposition,
        inverse=key < down[-1] and tree.tokens[down[-1]].dep == "appos" if down else False,
    )


def describe(tree: Tree, link: Link) -> Predicate:
    """A link as the relation record gives it."""
    tokens = tree.tokens
    token = tokens[link.key]
    particle = tree.child(link.key, ("prt",)) if link.key == link.verb else None
    return Predicate(
        key=token.lemma if particle is None else f"{token.lemma} {tokens[particle].lemma}",
        phrase=" ".join(tree.word(i) for i in link.words),
        start=token.start,
        end=token.end,
        preposition=None if link.preposition is None else tree.word(link.preposition),
        passive=link.passive,
        inverse=link.inverse,
        negated=is_negated(tree, link.key),
        modality=modality(tree, link.key),
        nominal=tree.is_noun(link.key),
    )
