"""Constructions that state a fact without a verb between the names: titles, appositions, event nouns.

They are matched on `Tree.shape`, a letter for each word, because a parser often misreads the inside of a
long noun phrase. E is a name, N a noun, J a modifier, D a determiner, P a preposition, S a possessive,
C a conjunction, H an honorific, V a verb, M a modal, W a relative pronoun and Q a quotation mark.
"""

import re
from dataclasses import replace

from relmap_extractor.core.rules.predicates import Link, ranks_before, verb_link
from relmap_extractor.core.rules.subjects import subject_of
from relmap_extractor.core.rules.tree import SUBJECTS, Tree
from relmap_extractor.core.rules.words import (
    AFFILIATES,
    AMOUNTS,
    COPULAS,
    EVENTS,
    INFORMING,
    KINDS,
    MUTUAL,
    OFFICES,
    POSTS,
    QUANTITIES,
    RANKS,
    ROLES,
    TIMES,
)
from relmap_extractor.core.sentences import Mention

MAX_WORDS = 16
NOUN = r"(?P<title>(?:[NJ][NJ-]{0,6})?(?P<key>N)(?:-[JVP])?)"
MORE = r"(?:,?C(?P<article>D)?[NJ-]{0,4}(?P<more>N))?"  # "and chief executive"
FIELD = r"(?:P[NJ-]{0,3}N(?:C[NJ]{0,2}N)?)?"  # "of research"
OBJECT = r"(?P<preposition>P)D?(?:E+-J)?[NJH-]{0,4}(?:(?:E+|(?:E+,)+E+,?)CD?)?"

TITLE = re.compile(rf"(?:S|,W)?{NOUN}{MORE}{FIELD}(?:PE)?,?H?(?P<list>(?:E+,)*E+,?CH?)?")
TITLE_IS = re.compile(rf"(?:S|,W){NOUN}M?J?(?P<verb>V)J?H?")
APPOSITION = re.compile(rf",(?:J,)?J?D?(?:E+-?)?{NOUN}{MORE}{FIELD}{OBJECT}")
EVENT = re.compile(rf"S?{NOUN}{OBJECT}")
PARTICIPLE = re.compile(r"-?(?P<key>[VJN])(?:[NJ-]{0,4}N,?|J{0,2})H?")
DESCRIPTION = re.compile(r",(?:J,)?D?J{0,2}")
TITLE_AFTER = re.compile(rf"S?{NOUN}{MORE}{FIELD}(?:[,.QW]|$)")
PREDICATIVE = re.compile(r"(?:,W)?[MJV]{0,3}VJ?D?J{0,2}")
TITLE_AFTER_VERB = re.compile(rf"S?{NOUN}(?![NS-])")
NOUN_BEFORE = re.compile(rf"{NOUN}{MORE}(?P<preposition>P)D?[NJ-]{{0,3}}$")
NEXT_NAME = re.compile(r"[PC]D?[NJH-]{0,3}")
FRONTED = re.compile(r"J?[PB]?J?(?:V(?=V))?(?P<verb>V)")
SUBJECT_NEXT = re.compile(r"(?:CE+)?(?:P[DJN]*[JN])?,D?[NJH-]{0,3}")

TIES = frozenset({"of", "at", "for", "with", "to", "in", "from", "on", "between"})
EVENT_TIES = (TIES - {"between"}) | {"against", "over", "into", "by", "toward", "towards"}
# "Oslo-based Acme" says where Acme is; "Borg-owned Acme" says what Borg does.
LOCATING = frozenset({"based", "headquartered", "born", "listed", "registered"})
ACTING = frozenset(
    {"owned", "controlled", "backed", "led", "run", "funded", "sponsored", "appointed", "operated"}
)
# Participles that open a sentence without describing its subject.
UNATTACHED = frozenset({"accord", "compare", "give", "include", "exclude", "follow", "regard", "turn"})
SUFFIXES = frozenset({"general", "elect", "designate", "emeritus", "up", "in", "off"})
KINSHIPS = frozenset({"parent", "subsidiary", "sister", "rival"})
TRAILERS = KINDS | TIMES  # "head of the Acme group", "visit to Peru yesterday"
TIED = ROLES - RANKS
MEASURES = TIMES | AMOUNTS
NOT_EVENTS = MEASURES | QUANTITIES | ROLES
NOT_DESCRIPTIONS = NOT_EVENTS | EVENTS | KINDS


def find_construction(tree: Tree, e1: Mention, e2: Mention) -> Link | None:
    """The first construction that joins two names."""
    if e2.first - e1.last > MAX_WORDS:
        return None
    rules = (_noun_between, _word_after, _noun_before, _verb_before, _belonging)
    return next(filter(None, (rule(tree, e1, e2) for rule in rules)), None)


def _noun_between(tree: Tree, e1: Mention, e2: Mention) -> Link | None:
    """As in: Oslo-based Acme; Acme chairman Lee; Lee, chairman of Acme; Acme's takeover of Borg."""
    mid = (tree.shape, e1.last + 1, e2.first)
    if (match := PARTICIPLE.fullmatch(*mid)) and (link := _participle(tree, match.start("key"), before=True)):
        return link
    if (match := TITLE.fullmatch(*mid)) and _is_title(tree, match, e2):
        return _link(tree, match, "title", inverse=True)
    if not _ends_phrase(tree, e2):
        return None
    match = TITLE_IS.fullmatch(*mid)
    if match and tree.tokens[match.start("verb")].lemma == "be" and _is_listed(tree, _key(tree, match), e2):
        return replace(_link(tree, match, "title", inverse=True), verb=match.start("verb"))
    match = APPOSITION.fullmatch(*mid)
    if match and _preposition(tree, match) in TIES and _describes(tree, _key(tree, match), e1):
        return _link(tree, match, "apposition")
    match = EVENT.fullmatch(*mid)
    if match and _preposition(tree, match) in EVENT_TIES and _is_event(tree, _key(tree, match), e1):
        return _link(tree, match, "event", inverse=_preposition(tree, match) == "by")
    return None


def _word_after(tree: Tree, e1: Mention, e2: Mention) -> Link | None:
    """As in: Lee, Acme's chairman; Acme, an Oslo-based bank; Acme's Borg unit; the Acme-Borg merger.

    Two with a verb belong here too: "Borg, which Acme bought" has it outside the pair, and in "Lee is
    Acme's chairman" it says nothing, and Acme looks like a mere possessor.
    """
    mid, after = tree.shape[e1.last + 1 : e2.first], e2.last + 1
    if DESCRIPTION.fullmatch(mid):
        if tree.word(after) == "-":
            return _participle(tree, after + 1, before=False) if "D" in mid else None
        match = TITLE_AFTER.match(tree.shape, after)
        if match and _is_listed(tree, _key(tree, match), e1):
            return _link(tree, match, "description")
    elif PREDICATIVE.fullmatch(mid):
        verb = e1.last + 1 + mid.rindex("V")
        match = TITLE_AFTER_VERB.match(tree.shape, after)
        if match and _is_listed(tree, _key(tree, match), e1) and _says_what_is(tree, verb, e1):
            return replace(_link(tree, match, "description"), verb=verb)
    elif mid == "-" and tree.is_noun(after) and tree.tokens[after].lemma in MUTUAL:
        return Link(after, [after], rule="parties")
    elif mid == "S" and e2.type == "ORG" and _is_listed(tree, after, e2):
        return Link(after, [after], inverse=True, rule="possession")
    elif mid in (",W", ",WD", ",WH"):
        relative, name = tree.tokens[e1.last + 2], tree.tokens[e2.last]
        if (relative.dep, name.dep, relative.head) == ("dobj", "nsubj", name.head):
            return replace(verb_link(tree, name.head, [e2.last]), rule="relative")
    return None


def _noun_before(tree: Tree, e1: Mention, e2: Mention) -> Link | None:
    """As in: President Lee of Peru; the head of Acme, Lee; the takeover of Borg by Acme."""
    mid, joint = tree.shape[e1.last + 1 : e2.first], e1.last + 1
    is_post = mid in ("", ",", ",H")
    if not (is_post or (NEXT_NAME.fullmatch(mid) and _ends_phrase(tree, e2))):
        return None
    title = e1.first - 1
    if tree.word(joint) == "of" and mid in ("P", "PD") and e1.type == "PER" and _is_listed(tree, title, e1):
        # "Party leader Lee of Ohio" comes from there, and does not lead it.
        is_held = e2.type != "LOC" or tree.tokens[title].lemma in OFFICES
        return Link(title, [title, joint], preposition=joint, rule="titled") if is_held else None
    match = NOUN_BEFORE.search(tree.shape, max(0, e1.first - MAX_WORDS), e1.first)
    if match is None:
        return None
    key, first, second = _key(tree, match), _preposition(tree, match), tree.word(joint)
    if is_post:
        names_holder = second == "," and _ends_phrase(tree, e2) if mid else e2.type == "PER"
        is_held = names_holder and first in ("of", "for", "at", "to") and _is_listed(tree, key, e2)
        return _link(tree, match, "post", inverse=True) if is_held else None
    if tree.tokens[key].lemma not in EVENTS:
        return None
    if (first, second) == ("between", "and") or (tree.word(key), first, second) == ("merger", "of", "and"):
        return _link(tree, match, "parties")
    if first in ("of", "for", "on", "against") and second == "by":
        return _link(tree, match, "parties", inverse=True)
    if first == "by" and second in EVENT_TIES - {"by", "in"}:
        return Link(key, [key, joint], preposition=joint, rule="parties")
    return None


def _verb_before(tree: Tree, e1: Mention, e2: Mention) -> Link | None:
    """As in: Founded by Lee, Acme grew; After leaving Acme, Lee retired. The verb's subject comes last."""
    opening = FRONTED.match(tree.shape, 0, e1.first)
    if not opening or not SUBJECT_NEXT.fullmatch(tree.shape, e1.last + 1, e2.first):
        return None
    verb, line = opening.start("verb"), tree.lineage(tree.head_of(e1))
    subject = tree.tokens[tree.phrase_head(tree.head_of(e2))]
    if verb not in line or subject.dep not in SUBJECTS or subject.head not in tree.lineage(verb)[1:]:
        return None
    below = line[: line.index(verb)][::-1]
    steps = " ".join(tree.tokens[i].dep for i in below if tree.tokens[i].dep not in ("conj", "appos"))
    is_participle = tree.tokens[verb].tag in ("VBN", "VBG") and tree.tokens[verb].lemma not in UNATTACHED
    frames = ("dobj",) if tree.child(verb, ("dobj",)) else ("prep pobj", "agent pobj")
    if not is_participle or steps not in frames:
        return None
    link = replace(verb_link(tree, verb, below), rule="fronted")
    if link.inverse:  # E1 is the agent, so the pair reads as an active clause
        return Link(verb, [verb], verb, rule="fronted")
    return replace(link, inverse=True)


def _belonging(tree: Tree, e1: Mention, e2: Mention) -> Link | None:
    """As in: Lee of Acme, but not "warned Lee of Acme"."""
    joint = e1.last + 1
    if (e1.type, e2.type, tree.word(joint)) != ("PER", "ORG", "of") or not _ends_phrase(tree, e2):
        return None
    verb = tree.tokens[tree.head_of(e1)].head
    is_told = tree.tokens[verb].lemma in INFORMING and verb < e1.first
    is_told = is_told and tree.child(verb, ("ccomp", "xcomp")) is None  # "told Lee of Acme that..."
    if is_told or tree.shape[joint + 1 : e2.first] not in ("", "D"):
        return None
    return Link(joint, [joint], rule="belonging")


def _participle(tree: Tree, key: int, before: bool) -> Link | None:
    """`before`: the participle and its name come before the name that they describe."""
    word = tree.word(key)
    if word in LOCATING and (tree.word(key - 1) == "-" or word == "based"):
        return Link(key, [key], passive=True, inverse=before, rule="participle")
    if word in ACTING and tree.word(key - 1) == "-":
        return Link(key, [key], passive=not before, inverse=not before, rule="participle")
    return None


def _says_what_is(tree: Tree, verb: int, name: Mention) -> bool:
    """Whether a verb is a copula with this name as its subject."""
    subject = subject_of(tree, verb)[0] if tree.tokens[verb].lemma in COPULAS else None
    return subject is not None and tree.phrase_head(subject) == tree.phrase_head(tree.head_of(name))


def _ends_phrase(tree: Tree, name: Mention) -> bool:
    """False for a name that only modifies or possesses the real participant: "head of Acme's bank"."""
    after = name.last + 1
    letter = tree.shape[after : after + 1]
    if letter == "N" and tree.is_noun(after):
        return tree.tokens[after].lemma in TRAILERS or tree.tokens[after].dep == "ROOT"
    return letter != "S" and not (letter == "-" and tree.tokens[after].start == name.end)


def _is_listed(tree: Tree, noun: int, name: Mention) -> bool:
    """Whether a noun is known to describe this type of name."""
    return tree.is_noun(noun) and tree.tokens[noun].lemma in (ROLES if name.type == "PER" else AFFILIATES)


def _describes(tree: Tree, noun: int, name: Mention) -> bool:
    """Whether a noun could describe a name: it is known to, or is a common noun of no other class."""
    token = tree.tokens[noun]
    if _is_listed(tree, noun, name) or (name.type != "PER" and token.lemma in KINDS):
        return True
    return token.tag == "NN" and token.text.islower() and token.lemma not in NOT_DESCRIPTIONS


def _is_title(tree: Tree, match: re.Match[str], name: Mention) -> bool:
    """Any noun may stand before a person's name. Elsewhere it must look like a description."""
    key = _key(tree, match)
    if tree.word(key + 1) == "-" and tree.word(key + 2) not in SUFFIXES:  # "state-owned Acme"
        return False
    if match["list"] and not tree.word(key).endswith("s"):  # "Acme founders Lee and Kim"
        return False
    if match[0].startswith(",W") and tree.word(match.start() + 1) != "whose":
        return False
    is_set_off = tree.shape[name.last + 1 : name.last + 2] in ",."
    if match[0].endswith((",", ",H")) and not (is_set_off or _is_listed(tree, key, name)):
        return False
    if name.type == "PER":
        return _describes(tree, key, name)
    lemma = tree.tokens[key].lemma
    is_description = lemma in AFFILIATES or lemma in KINDS or lemma.endswith(("er", "or"))
    return is_description and "P" not in match[0] and _describes(tree, key, name)


def _is_event(tree: Tree, noun: int, e1: Mention) -> bool:
    token = tree.tokens[noun]
    if token.lemma in EVENTS:
        return True
    return tree.shape[e1.last + 1] == "S" and token.pos == "NOUN" and token.lemma not in NOT_EVENTS


def _key(tree: Tree, match: re.Match[str]) -> int:
    """The title's last noun, unless the one before says more: director general, parent company."""
    key = match.start("key")
    # In "his wife and the head of Acme", only the second noun reaches Acme.
    if match.groupdict().get("more") and (match["article"] or tree.tokens[key].lemma not in POSTS):
        return match.start("more")
    before = key - 2 if tree.word(key - 1) == "-" else key - 1
    if before < match.start("title"):
        return key
    if tree.tokens[key].text.istitle() and tree.tokens[before].text in TIED:
        return before  # in "Lee ally Senator Kim", the capitalised title is a part of the name
    is_vague = tree.tokens[key].lemma in KINDS and tree.word(before) in KINSHIPS
    return before if is_vague or tree.word(key) in SUFFIXES else key


def _is_title_word(tree: Tree, i: int) -> bool:
    """Whether a word belongs in the phrase: "former finance director", but not "outspoken"."""
    return tree.word(i) in RANKS or (tree.is_noun(i) and tree.tokens[i].lemma not in MEASURES)


def _preposition(tree: Tree, match: re.Match[str]) -> str:
    return tree.word(match.start("preposition"))


def _link(tree: Tree, match: re.Match[str], rule: str, inverse: bool = False) -> Link:
    key = _key(tree, match)
    title = range(*match.span("title")) if key < match.end("title") else [key]
    words = [*ranks_before(tree, title[0]), *(i for i in title if i == key or _is_title_word(tree, i))]
    preposition = match.start("preposition") if "preposition" in match.re.groupindex else None
    if preposition is not None:
        words.append(preposition)
    return Link(key, words, preposition=preposition, inverse=inverse, rule=rule)
