"""Finds the word that carries the relation between two names, on the path that joins them."""

from dataclasses import dataclass

from relmap.schemas.relations import Predicate
from relmap_extractor.core.rules.modality import is_negated, modality, own_modality
from relmap_extractor.core.rules.tree import PREPOSITIONS, SUBJECTS, Tree
from relmap_extractor.core.rules.words import AMOUNTS, COPULAS, EVENTS, LIGHT, QUANTITIES, RANKS, ROLES
from relmap_extractor.core.sentences import Mention

COMPLEMENTS = ("dobj", "attr", "acomp", "oprd")
LEMMAS = {"sen": "senator", "rep": "representative", "gov": "governor", "based": "base"}
SPELT_OUT = {  # a phrase has no number, so "bought 30% of" becomes "bought share of"
    **dict.fromkeys(("%", "pct", "percent", "cent"), "share"),
    **{"dlrs": "dollars", "sen.": "senator", "rep.": "representative", "gov.": "governor"},
}
AFFILIATED = Predicate(
    key="affiliate", phrase="affiliated with", start=0, end=0, preposition="with", passive=True
)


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
    # In "sued banks, including Acme", the verb is not the one that the parser counts as a preposition.
    verb = next((i for i in reversed(verbs) if tree.tokens[i].dep != "prep"), verbs[-1])
    below = down[down.index(verb) + 1 :] if verb in down else down if verb == up[-1] else []
    return verb_link(tree, verb, below)


def verb_link(tree: Tree, verb: int, below: list[int]) -> Link:
    """The link that a verb makes. `below` leads from the verb down to E2."""
    tokens = tree.tokens
    prepositions = [i for i in below if tokens[i].dep in PREPOSITIONS and tree.shape[i] == "P"]
    if len(prepositions) > 1 and tree.word(prepositions[-1] - 1) == "such":
        prepositions.pop()
    preposition = prepositions[-1] if prepositions else None
    particle = _particle(tree, verb)
    noun = _complement(tree, verb, below, preposition)
    passive = _is_passive(tree, verb)
    lead = [i for i in prepositions[:1] if noun is None or i < noun]
    is_light = noun is not None and particle is None and _is_light(tree, verb, noun, passive, bool(lead))
    words = {None if is_light and tokens[verb].lemma == "be" else verb, particle, noun, preposition}
    if noun is not None:  # else a name follows it, as in "played for Acme in Peru"
        words.update(lead)
    if preposition and tree.word(preposition) == "of" and tokens[preposition - 1].tag in ("RB", "IN", "RP"):
        words.add(preposition - 1)  # ahead of, out of
    if noun is not None and tokens[noun].lemma in ROLES:
        words.update(ranks_before(tree, noun))
    is_by = any(tokens[i].lemma == "by" for i in below[:1] if i in words)
    is_by = is_by or _is_stray_agent(tree, preposition)
    return Link(
        noun if is_light and noun is not None else verb,
        sorted(i for i in words if i is not None),
        verb,
        preposition,
        passive=passive and not is_light,
        inverse=bool(below) and (tokens[below[0]].dep == "nsubj" or (passive and is_by)),
    )


def _is_stray_agent(tree: Tree, preposition: int | None) -> bool:
    """Whether "by" hangs on a sum, as in "was bought for $2bn by Acme", and so belongs to the verb."""
    if preposition is None or tree.word(preposition) != "by":
        return False
    head = tree.tokens[tree.tokens[preposition].head]
    return head.lemma in AMOUNTS or head.pos == "NUM" or head.text[0].isdigit()


def ranks_before(tree: Tree, title: int) -> range:
    """The words that say which post a title names: former, vice, chief."""
    first = title
    while tree.word(first - 1) in RANKS and first - 1 not in tree.named:
        first -= 1
    return range(first, title)


def _is_light(tree: Tree, verb: int, noun: int, passive: bool, oblique: bool) -> bool:
    """Whether the noun says more than its verb: "paid tribute", "served as mayor", "said in a letter"."""
    lemma = tree.tokens[verb].lemma
    if lemma in COPULAS:
        return True
    if oblique and lemma in ("say", "serve", "work", "act"):
        return tree.tokens[noun].lemma in (EVENTS if lemma == "say" else ROLES)
    return lemma in LIGHT and not passive and tree.tokens[noun].lemma not in AMOUNTS


def _particle(tree: Tree, verb: int) -> int | None:
    """The word that makes another verb of this one: take over, take part."""
    if tree.tokens[verb].lemma == "take" and tree.word(verb + 1) in ("part", "place", "over"):
        return verb + 1
    return tree.child(verb, ("prt",))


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
    """A bare participle is passive, unless it continues a list of verbs whose first is active."""
    for i in tree.lineage(verb):
        deps = {tree.tokens[child].dep for child in tree.children[i]}
        if deps & {"auxpass", "agent"} or ("nsubjpass" in deps and "dobj" not in deps):
            break
        if tree.tokens[i].tag != "VBN" or deps & {"aux", "nsubj", "dobj"}:
            return False
        if tree.tokens[i].dep != "conj":
            break
    return True


def _noun_link(tree: Tree, inner: list[int], down: list[int]) -> Link | None:
    """With no verb on the path, the noun nearest to E2."""
    nouns = [i for i in inner if tree.is_noun(i) or tree.tokens[i].pos == "ADJ"]
    if not nouns:
        return None
    key = nouns[-1]
    prepositions = [i for i in down if i > key and tree.tokens[i].dep in PREPOSITIONS][-1:]
    names_it = bool(down) and tree.tokens[down[-1]].dep == "appos"
    return Link(key, [key, *prepositions], preposition=next(iter(prepositions), None), inverse=names_it)


def describe(tree: Tree, link: Link, e2: Mention) -> Predicate:
    """A link as the relation record gives it."""
    tokens = tree.tokens
    token = tokens[link.key]
    if link.rule == "belonging":  # "of" alone would name nothing, so it is worded as the clause it stands for
        return AFFILIATED.model_copy(update={"start": token.start, "end": token.end})
    particle = _particle(tree, link.key) if link.key == link.verb else None
    lemma = LEMMAS.get(token.lemma.rstrip("."), token.lemma)
    return Predicate(
        key=lemma if particle is None else f"{lemma} {tokens[particle].lemma}",
        phrase=" ".join(SPELT_OUT.get(word, word) for word in map(tree.word, link.words)),
        start=token.start,
        end=token.end,
        preposition=None if link.preposition is None else tree.word(link.preposition),
        passive=link.passive,
        inverse=link.inverse,
        negated=link.verb is not None and is_negated(tree, link.key, e2.first),
        modality=own_modality(tree, link.key) if link.verb is None else modality(tree, link.key),
        nominal=tree.is_noun(link.key),
    )
