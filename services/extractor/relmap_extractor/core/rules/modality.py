"""Whether a sentence asserts a relation, denies it, announces it or only entertains it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from relmap.schemas.relations import Modality
from relmap_extractor.core.rules.tree import PREPOSITIONS, SUBJECTS, Tree
from relmap_extractor.core.rules.words import (
    ANNOUNCING,
    ANNOUNCING_MODIFIERS,
    DENYING,
    DOUBTING,
    DOUBTING_MODIFIERS,
    PRESUPPOSING,
    REALISING,
    SPEECH,
)

ADJUNCTS = frozenset({"after", "before", "since", "despite", "while", "by", "for", "until", "without"})
ATTITUDES = DOUBTING | DENYING | ANNOUNCING
VERDICTS = frozenset({"true", "untrue", "false", "possible", "likely", "unlikely"})  # "it is ... that"
CONDITIONS = frozenset({"if", "unless", "whether"})
PROVISOS = re.compile(r"\b(?:in case(?! of)|(?:as|so) long as|on condition|in the event(?! of))\b")
EXCLUDING = frozenset({(",", "not"), ("but", "not"), ("and", "not"), ("rather", "than"), ("instead", "of")})
FOCUSING = frozenset({"only", "just", "merely", "simply", "least", "until", "surprisingly"})
FUTURES = frozenset({"will", "wo", "'ll", "’ll", "shall", "to"})  # "to" is a modal in headlines
MODIFIERS = ("amod", "advmod", "compound")


def is_negated(tree: Tree, key: int, name: int) -> bool:
    """Whether the sentence denies the key word of the name that starts at a token."""
    before = name - 2 if tree.word(name - 1) == "the" else name - 1
    if (tree.word(before - 1), tree.word(before)) in EXCLUDING:  # "joined Acme, not Borg"
        return True
    if tree.word(before) == "but" and tree.shape[before - 1] in "EN,":  # "did not join Acme but Borg"
        return False
    above = list(_governors(tree, key))[1:]
    # "did not deny buying" and "never failed to visit" deny nothing.
    is_refused = any(_refuses(tree, i) for i in above) != any(_has_negation(tree, i) for i in above)
    return is_refused or _has_negation(tree, key)


def modality(tree: Tree, key: int) -> Modality:
    """The weakest commitment that any word governing the key makes."""
    chain = list(_governors(tree, key))
    found = {own_modality(tree, i) for i in chain}
    found.update(_granted(tree, below, above) for below, above in pairwise(chain))
    if "possible" in found or (tree.is_verb(chain[-1]) and _is_question(tree, chain[-1])):
        return "possible"
    return "announced" if "announced" in found else "actual"


def _governors(tree: Tree, key: int) -> Iterator[int]:
    """The key, then each word whose complement it is: buy, plans, has in "has no plans to buy"."""
    line = tree.lineage(key)
    for i, head in pairwise(line):
        token, above = tree.tokens[i], tree.tokens[head]
        yield i
        if above.lemma in PRESUPPOSING:
            return
        if token.dep == "conj":
            if not _shares_scope(tree, i, head):
                return
        elif token.dep in ("acl", "relcl", "advcl"):
            if not tree.is_infinitive(i) and not (token.dep == "acl" and above.lemma in ATTITUDES):
                return
            if token.dep == "advcl" and above.lemma in SPEECH:
                return
        elif token.dep == "ccomp":
            is_judged = above.lemma in ATTITUDES or not VERDICTS.isdisjoint(tree.lemmas(head, ("acomp",)))
            if not is_judged and not tree.is_infinitive(i):
                return
        elif token.dep in PREPOSITIONS:
            if token.lemma in ADJUNCTS:
                return
        elif token.dep not in ("xcomp", "pcomp", "pobj", "dobj", "attr", "acomp", "oprd"):
            return
    yield line[-1]


def _shares_scope(tree: Tree, verb: int, first: int) -> bool:
    """Whether a later verb of a list falls under the first one's auxiliaries: "may buy or sue"."""
    if not {"to"}.issuperset(tree.lemmas(verb, SUBJECTS | {"aux", "auxpass"})):
        return False
    joint = tree.lemmas(first, ("cc", "advmod"))
    is_state = tree.tokens[first].lemma == "be" or tree.child(first, ("auxpass",)) is not None
    if is_state and tree.child(verb, ("dobj",)) is not None:
        return False  # "was not hurt and thanked Lee"
    return {"but", "yet"}.isdisjoint(joint) and tree.tokens[verb].tag == tree.tokens[first].tag


def _refuses(tree: Tree, i: int) -> bool:
    """Whether a word denies its complement: refused to, ruled out, decided against, untrue that."""
    lemma = tree.tokens[i].lemma
    if lemma == "stop":  # "stopped buying", but not "stopped to buy"
        return tree.word(i + 1).endswith("ing")
    if lemma in ("drop", "shelve", "withdraw"):  # "dropped plans to", but not "dropped a tenth to"
        return not ATTITUDES.isdisjoint(tree.lemmas(i, ("dobj",)))
    if (lemma, tree.word(i + 1)) in (("rule", "out"), ("decide", "against"), ("vote", "against")):
        return True
    return lemma in DENYING or not {"untrue", "false"}.isdisjoint(tree.lemmas(i, ("acomp",)))


def _has_negation(tree: Tree, i: int) -> bool:
    if tree.word(i) == "without" or (tree.word(i - 1), tree.word(i)) in (
        ("instead", "of"),
        ("rather", "than"),
    ):
        return True
    for child in tree.children[i]:
        word, dep = tree.word(child), tree.tokens[child].dep
        if (word, tree.word(child + 1)) == ("no", ".") or (word == "not" and _leaves_open(tree, child)):
            continue
        if dep == "neg" or word in ("never", "not", "n't", "n’t"):
            if tree.word(child + 1) not in FOCUSING and not _is_delayed(tree, i):
                return True
        elif word in ("almost", "nearly"):
            if child == i - 1 and tree.is_verb(i):
                return True
        elif word in ("no", "neither") or (word == "longer" and tree.word(child - 1) == "no"):
            return True
        elif dep in SUBJECTS or dep == "dobj":
            if "neither" in tree.lemmas(child, ("preconj", "det", "cc")):
                return True
        elif word == "yet" and tree.word(child + 1) == "to":
            return True
    return (tree.word(i - 2), tree.word(i - 1)) in (("yet", "to"), ("never", "once"))


def _leaves_open(tree: Tree, negation: int) -> bool:
    """As in: whether or not; may or may not."""
    before = [tree.word(negation - back) for back in (3, 2, 1)]
    return before[1:] == ["whether", "or"] or (before[1] == "or" and before[0] == before[2])


def _is_delayed(tree: Tree, verb: int) -> bool:
    """Whether it happened after all: "did not sue Acme until May"."""
    words = [tree.word(child) for child in tree.children[verb]]
    return "did" in words and "until" in words


def own_modality(tree: Tree, i: int) -> Modality:
    """What a word's auxiliaries and modifiers say: "may buy", "proposed merger"."""
    found: Modality = "actual"
    for child in tree.children[i]:
        word, dep = tree.word(child), tree.tokens[child].dep
        if dep == "acomp" and word in ("possible", "likely", "unlikely"):
            return "possible"
        if dep in MODIFIERS and word in DOUBTING_MODIFIERS:
            return "possible"
        if dep in MODIFIERS and word in ANNOUNCING_MODIFIERS:
            found = "announced"
        elif tree.tokens[child].tag == "MD":
            is_future = word in FUTURES or (word == "would" and _is_reported(tree, i))
            if not is_future or any(_is_condition(tree, clause) for clause in tree.children[i]):
                return "possible"
            found = "announced"
    return "possible" if _is_condition(tree, i) else found


def _is_condition(tree: Tree, verb: int) -> bool:
    """As in: if Acme buys; provided that Acme buys; had Acme bought."""
    token = tree.tokens[verb]
    if not CONDITIONS.isdisjoint(tree.lemmas(verb, ("mark",))):
        return True
    if token.head < verb and tree.word(token.head) in ("provided", "assuming", "suppose", "supposing"):
        return token.dep in ("ccomp", "pcomp") and tree.tokens[token.head].dep != "ROOT"
    start = verb
    while tree.children[start] and tree.children[start][0] < start:
        start = tree.children[start][0]
    lead = " ".join(map(tree.word, range(max(0, start - 3), min(verb, start + 3))))
    if token.dep in ("advcl", "acl", "relcl", "ccomp") and PROVISOS.search(lead):
        return True
    opener = tree.children[verb][:1]
    return token.dep == "advcl" and any(i < verb - 1 and tree.word(i) in ("had", "were") for i in opener)


def _is_reported(tree: Tree, verb: int) -> bool:
    """Reported speech turns "will" into "would"."""
    return any(tree.tokens[i].lemma in SPEECH for i in tree.lineage(verb)[1:])


def _granted(tree: Tree, below: int, above: int) -> Modality:
    """What a word makes of its complement: "agreed to" announces it, "tried to" does not."""
    token, lemma = tree.tokens[below], tree.tokens[above].lemma
    goes_on = lemma == "go" and tree.word(above + 1) == "on"
    if token.dep == "conj" or lemma in REALISING or goes_on or _refuses(tree, above):
        return "actual"
    if lemma in DOUBTING:
        return "possible"
    if lemma in ANNOUNCING:
        return "actual" if lemma == "announce" and not tree.is_infinitive(below) else "announced"
    if tree.is_infinitive(below) and token.dep != "advcl":
        is_inverted = above == 0 and tree.word(above) == "were"  # "Were Acme to buy"
        return "announced" if lemma == "be" and not is_inverted else "possible"
    return "actual"


def _is_question(tree: Tree, verb: int) -> bool:
    token = tree.tokens[verb]
    asks = any(tree.word(len(tree.tokens) - back) == "?" for back in (1, 2))
    return asks and token.dep not in ("relcl", "acl", "advcl")
