"""Constructions that state a fact without a verb: titles, appositions, possessives and event nouns.

They are matched on `Tree.shape`, a letter for each word, because a parser often misreads the inside of a
long noun phrase. E is a name, N a noun, J a modifier, D a determiner, P a preposition, S a possessive,
C a conjunction, H an honorific and V a verb.
"""

import re

from relmap_extractor.core.predicates import Link
from relmap_extractor.core.sentences import Mention
from relmap_extractor.core.tree import Tree
from relmap_extractor.core.words import AFFILIATES, EVENTS, KINDS, ROLES, TIMES

MAX_WORDS = 16
NOUN = r"(?P<title>[NJ-]{0,6}(?P<key>N)(?:-[JV])?)"
MORE = r"(?:,?CD?[NJ-]{0,4}N)?"  # "and chief executive"
FIELD = r"(?:P[NJ-]{0,3}N(?:C[NJ]{0,2}N)?)?"  # "of research"
OBJECT = r"(?P<preposition>P)D?[NJH-]{0,4}(?P<list>(?:E+,)*E+,?CD?)?"

TITLE = re.compile(rf"S?{NOUN}{MORE}{FIELD}(?:(?<=N)PE)?,?H?")
APPOSITION = re.compile(rf",J?D?(?:E+-?)?{NOUN}{MORE}{FIELD}{OBJECT}")
EVENT = re.compile(rf"S?{NOUN}{OBJECT}")
PARTICIPLE = re.compile(r"-?(?P<key>[VJN])(?:[NJ-]{0,4}N,?|J{0,2})H?")
DESCRIPTION = re.compile(r",D?J{0,2}")
TITLE_AFTER = re.compile(rf"S?{NOUN}{MORE}{FIELD}(?:[,.QW]|$)")
NOUN_BEFORE = re.compile(rf"{NOUN}{MORE}(?P<preposition>P)D?[NJ-]{{0,3}}$")
NEXT_NAME = re.compile(r"[PC]D?[NJH-]{0,3}")

# "Oslo-based Acme" says where Acme is; "Borg-owned Acme" says what Borg does.
LOCATING = {"based": "in", "headquartered": "in", "born": "in", "listed": "in", "registered": "in"}
ACTING = frozenset(
    {"owned", "controlled", "backed", "led", "run", "funded", "sponsored", "appointed", "operated"}
)


def find_construction(tree: Tree, e1: Mention, e2: Mention) -> Link | None:
    """The first construction that joins two names."""
    if e2.first - e1.last > MAX_WORDS:
        return None
    mid = (tree.shape, e1.last + 1, e2.first)
    if (match := PARTICIPLE.fullmatch(*mid)) and (link := _participle(tree, match.start("key"), before=True)):
        return link
    if (match := TITLE.fullmatch(*mid)) and _describes(tree, match.start("key"), e2):
        return _link(tree, match, "title", inverse=True)
    if (match := APPOSITION.fullmatch(*mid)) and _describes(tree, match.start("key"), e1):
        return _link(tree, match, "apposition")
    if (match := EVENT.fullmatch(*mid)) and _is_event(tree, match.start("key"), e1):
        return _link(tree, match, "event")
    return _noun_after(tree, e1, e2) or _noun_before(tree, e1, e2)


def _noun_after(tree: Tree, e1: Mention, e2: Mention) -> Link | None:
    """ "Lee, Acme's chairman", "Acme, an Oslo-based bank" and "Acme's Borg unit"."""
    after = e2.last + 1
    if DESCRIPTION.fullmatch(tree.shape, e1.last + 1, e2.first):
        if tree.word(after) == "-":
            return _participle(tree, after + 1, before=False) if tree.shape[e1.last + 2] == "D" else None
        if (match := TITLE_AFTER.match(tree.shape, after)) and _is_listed(tree, match.start("key"), e1):
            return _link(tree, match, "description")
    elif tree.shape[e1.last + 1 : e2.first] == "S" and e2.type == "ORG" and tree.is_noun(after):
        if tree.tokens[after].lemma in AFFILIATES:
            return Link(after, [after], inverse=True, rule="possession")
    return None


def _noun_before(tree: Tree, e1: Mention, e2: Mention) -> Link | None:
    """ "The head of Acme, Lee", "President Lee of Peru" and "the takeover of Borg by Acme"."""
    mid, joint = tree.shape[e1.last + 1 : e2.first], tree.word(e1.last + 1)
    if mid not in ("", ",", ",H") and not NEXT_NAME.fullmatch(mid):
        return None
    title = e1.first - 1
    if joint == "of" and mid in ("P", "PD") and e1.type == "PER" and _is_listed(tree, title, e1):
        return Link(title, [title, e1.last + 1], preposition=e1.last + 1, rule="titled")
    match = NOUN_BEFORE.search(tree.shape, max(0, e1.first - MAX_WORDS), e1.first)
    if match is None:
        return None
    key, first = match.start("key"), tree.word(match.start("preposition"))
    if mid[:1] in ("", ","):
        is_post = first in ("of", "for", "at", "to") and _is_listed(tree, key, e2)
        return _link(tree, match, "post", inverse=True) if is_post and (mid or e2.type == "PER") else None
    lemma = tree.tokens[key].lemma
    if lemma not in EVENTS:
        return None
    link = _link(tree, match, "parties")
    if joint == "and":
        return link if first == "between" or (first, lemma) == ("of", "merger") else None
    if first == "by" and mid[0] == "P" and joint not in ("by", "as"):
        link.preposition = link.words[-1] = e1.last + 1
        return link
    if joint == "by" and first != "by":
        link.inverse = True
        return link
    return None


def _participle(tree: Tree, key: int, before: bool) -> Link | None:
    """`before`: the participle and its name come before the name that they describe."""
    word = tree.word(key)
    if word in LOCATING and (tree.word(key - 1) == "-" or word == "based"):
        return Link(key, [key], passive=True, inverse=before, rule="participle")
    if word in ACTING and tree.word(key - 1) == "-":
        return Link(key, [key], passive=not before, inverse=not before, rule="participle")
    return None


def _is_listed(tree: Tree, noun: int, name: Mention) -> bool:
    """Whether a noun is known to describe this type of name."""
    return tree.is_noun(noun) and tree.tokens[noun].lemma in (ROLES if name.type == "PER" else AFFILIATES)


def _describes(tree: Tree, noun: int, name: Mention) -> bool:
    """Whether a noun could describe a name: it is known to, or is a common noun of no other class."""
    token = tree.tokens[noun]
    if _is_listed(tree, noun, name) or (name.type != "PER" and token.lemma in KINDS):
        return True
    return token.tag == "NN" and token.text.islower() and token.lemma not in NOT_DESCRIPTIONS


def _is_event(tree: Tree, noun: int, e1: Mention) -> bool:
    token = tree.tokens[noun]
    if token.lemma in EVENTS:
        return True
    return tree.shape[e1.last + 1] == "S" and token.pos == "NOUN" and token.lemma not in NOT_EVENTS


def _link(tree: Tree, match: re.Match[str], rule: str, inverse: bool = False) -> Link:
    key = match.start("key")
    words = list(range(*match.span("title")))
    preposition = match.start("preposition") if "preposition" in match.re.groupindex else None
    if preposition is not None:
        words.append(preposition)
    return Link(key, words, preposition=preposition, inverse=inverse, rule=rule)


NOT_DESCRIPTIONS = TIMES | EVENTS | KINDS | ROLES
NOT_EVENTS = TIMES | ROLES | KINDS
