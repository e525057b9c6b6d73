"""Mends clauses whose verb or subject the parser missed: headlines, inversions, run-on objects."""

import re

from relmap_extractor.core.rules.words import DENYING, DIRECTING, DOUBTING, ROLES, SPEECH
from relmap_extractor.core.sentences import Mention, Token

FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
TAIL = re.compile(r"(?:RP )?(?:(?:IN|TO) )?(?:DT )?")
THIRD_PERSON = re.compile(r"[a-z]+[^isu]s")
INVERTING = re.compile(r"(?:not only |never |(?:at|in|on|under) no \w+ )?(did|does|is|was|has|will)")
INTENDING = frozenset(
    {"agree", "aim", "attempt", "decide", "hope", "plan", "refuse", "seek", "try", "vow", "want"}
)

REPORTING = SPEECH | DENYING | DOUBTING
SUPPOSING = frozenset({"believe", "consider", "expect", "find", "want"})  # these do nothing to the name after


def plain_clause(tokens: list[Token], e1: Mention, e2: Mention) -> None:
    """In "Acme fires Lee" and "Acme eyes Borg", with no other verb, the word between is the verb."""
    word = tokens[min(e1.last + 1, e2.first)]
    if e1.first > 1 or not _stands_alone(tokens, e1, e2):
        return
    rest = tokens[e2.last + 1 :]
    is_subordinate = tokens[0].dep == "mark" and word.tag == "NNS" and any(t.text == "," for t in rest[:1])
    if not is_subordinate and any(t.tag in FINITE or (t.pos, t.dep) == ("VERB", "ROOT") for t in rest):
        return
    following = tokens[e1.last + 2].text
    is_single = e1.last + 2 == e2.first and not any(
        token.tag == "CC" for token in rest
    )  # no plural title fits
    # A headline's participle is passive ("Lee held in Peru"), but a headline has no full stop.
    if word.tag == "VBN" and (e1.last + 2 == e2.first or (following != "by" and tokens[-1].text == ".")):
        word.tag = "VBD"
    elif word.dep == "ROOT" and word.pos in ("VERB", "AUX"):
        if tokens[e2.last].dep not in ("npadvmod", "nsubj") or tokens[e2.last].head != e1.last + 1:
            return
    elif word.tag == "NNS" and (word.lemma not in ROLES or following == "with" or is_single):
        word.tag = "VBZ"
    elif word.tag.startswith("NN") and THIRD_PERSON.fullmatch(word.lemma) and word.lemma[:-1] not in ROLES:
        word.tag, word.lemma = "VBZ", word.text[:-1]
    if word.tag in FINITE:
        _rebuild(tokens, e1, e2)
        if is_subordinate:
            tokens[0].head = e1.last + 1


def fronted_clause(tokens: list[Token], e1: Mention, e2: Mention) -> None:
    """In "Led by Lee, Acme won", the two names are no list: the second is the subject."""
    verb = e2.last + 1
    if (
        verb == len(tokens)
        or tokens[e2.first - 1].text != ","
        or tokens[e2.last].dep not in ("conj", "appos")
    ):
        return
    opener = next((i for i, token in enumerate(tokens[:3]) if token.tag in ("VBN", "VBG")), e1.first)
    if opener >= e1.first or tokens[verb].tag not in FINITE or any(t.dep == "nsubj" for t in tokens[:verb]):
        return
    main = tokens[verb].head if tokens[verb].dep.startswith("aux") and tokens[verb].head > verb else verb
    _make_root(tokens, main)
    attach(tokens, e2, main, "nsubj")


def interrupted_clause(tokens: list[Token], e1: Mention, e2: Mention) -> None:
    """In "Acme, a maker of..., bought Borg", the verb after the aside is the one that Acme lacks."""
    verb, opening = e2.first - 1, tokens[e1.last + 1].text
    if e1.first > 1 or tokens[e1.last].dep != "ROOT" or verb <= e1.last + 3 or opening not in ",—–--":
        return
    if tokens[verb - 1].text == opening and tokens[verb].tag in ("VBD", "VBN", "VBZ"):
        _make_root(tokens, verb)
        attach(tokens, e1, verb, "nsubj")
        attach(tokens, e2, verb, "dobj")


def inverted_clause(tokens: list[Token], e1: Mention, e2: Mention) -> None:
    """In "Did Acme sue Borg" and "Not only did Acme sue Borg", the word between is the verb."""
    if not 0 < e1.first < 5 or not _stands_alone(tokens, e1, e2):
        return
    opening = INVERTING.fullmatch(" ".join(token.text.lower() for token in tokens[: e1.first]))
    verb = e1.last + 1
    if opening and opening[1] in ("did", "does", "will"):
        tokens[verb].tag = "VB"
    elif not opening or not tokens[verb].text.endswith(("ing", "ed")):
        return
    _rebuild(tokens, e1, e2)
    auxiliary = tokens[e1.first - 1]
    is_passive = opening[1] in ("is", "was") and not tokens[verb].text.endswith("ing")
    auxiliary.head, auxiliary.dep = verb, "auxpass" if is_passive else "aux"
    for token in tokens[: e1.first - 1]:
        token.head, token.dep = verb, "advmod"


def headline_future(tokens: list[Token], name: Mention) -> None:
    """In "Acme to buy Borg", "to" stands for "will"."""
    if name.first or name.last + 1 == len(tokens) or (to := tokens[name.last + 1]).tag != "TO":
        return
    if to.dep == "aux" and not any(token.tag in FINITE for token in tokens):
        to.tag = "MD"
        _make_root(tokens, to.head)
        attach(tokens, name, to.head, "nsubj")


def intending(tokens: list[Token], name: Mention) -> None:
    """In "Acme plans to buy Borg", with no other verb, "plans" is no noun."""
    verb = name.last + 1
    if name.first or verb + 1 >= len(tokens) or tokens[verb].lemma not in INTENDING:
        return
    to = tokens[verb + 1]
    if (tokens[verb].tag, to.dep) == ("NNS", "aux") and not any(token.tag in FINITE for token in tokens):
        tokens[verb].tag = "VBZ"
        _make_root(tokens, verb)
        attach(tokens, name, verb, "nsubj")
        tokens[to.head].head, tokens[to.head].dep = verb, "xcomp"


def bare_infinitive(tokens: list[Token], name: Mention) -> None:
    """In "did not fine Acme" and "agreed to chair Acme", the word before the name is a verb."""
    verb = name.first - 1
    if verb < 3 or tokens[verb].pos not in ("NOUN", "ADJ") or not tokens[verb].text.islower():
        return
    first, second = tokens[verb - 2], tokens[verb - 1]
    if first.pos == "VERB" and first.lemma in INTENDING and second.text == "to":
        second.tag, second.head, second.dep = "TO", verb, "aux"
        tokens[verb].head, tokens[verb].dep = verb - 2, "xcomp"
    elif not any(token.dep == "aux" and token.head == verb for token in (first, second)):
        return
    tokens[verb].tag, tokens[verb].pos = "VB", "VERB"
    attach(tokens, name, verb, "dobj")


def missed_subject(tokens: list[Token], name: Mention) -> None:
    """A name taken for an object is the subject of a verb that follows it and has none.

    As in: Lee denied Acme was in trouble; Acme hired Lee and Borg hired Kim.
    """
    last, verb = tokens[name.last], name.last + 1
    if verb == len(tokens) or not tokens[verb].tag.startswith(("VB", "MD")):
        return
    above, is_finite = tokens[last.head], tokens[verb].tag in FINITE
    if tokens[verb].dep in ("aux", "auxpass") and is_finite:
        verb = tokens[verb].head
    word = tokens[verb]
    if last.dep == "dobj" and is_finite and (above.lemma in REPORTING or word.dep == "ccomp"):
        first, dep = last.head, "ccomp"
    elif last.dep == "conj" and above.dep == "dobj" and tokens[name.first - 1].text == "and":
        first, dep = above.head, "conj"
    else:
        return
    deps = {token.dep for i, token in enumerate(tokens) if token.head == verb != i}
    if deps & {"nsubj", "nsubjpass"} or word.dep in ("aux", "auxpass") or word.head > verb:
        return
    is_clause = dep == "ccomp" or ("dobj" in deps and word.tag in ("VBD", "VBN", "VBZ"))
    if is_clause and word.head in (name.last, last.head, first):
        word.head, word.dep, word.tag = first, dep, "VBD" if word.tag == "VBN" and not is_finite else word.tag
        attach(tokens, name, verb, "nsubj")


def infinitive(tokens: list[Token], name: Mention) -> None:
    """Acme joins in "Lee urged Acme to join Borg", but in "Lee left Acme to join Borg" it is only left."""
    verb = name.first - 1
    if verb < 0 or tokens[verb].pos != "VERB" or tokens[verb].lemma in SUPPOSING:
        return
    to = next((token for token in tokens[name.last + 1 :] if (token.tag, token.dep) == ("TO", "aux")), None)
    if to is None or (second := tokens[to.head]).head not in (verb, name.last):
        return
    is_directed = tokens[verb].lemma in DIRECTING and (second.dep != "advcl" or to is tokens[name.last + 1])
    if second.dep in ("xcomp", "ccomp", "advcl", "relcl") and tokens[name.last].head in (verb, to.head):
        second.head, second.dep = verb, "xcomp" if is_directed else "advcl"
        attach(tokens, name, verb, "dobj")


def attach(tokens: list[Token], name: Mention, head: int, dep: str) -> None:
    """Hang a name on a token, by its last word."""
    for token in tokens[name.first : name.last]:
        token.head, token.dep = name.last, "compound"
    tokens[name.last].head, tokens[name.last].dep = head, dep


def _stands_alone(tokens: list[Token], e1: Mention, e2: Mention) -> bool:
    """Whether one word in lower case, with at most a particle and a preposition, lies between two names."""
    verb = e1.last + 1
    if verb >= e2.first or not tokens[verb].text.islower():
        return False
    return TAIL.fullmatch("".join(f"{token.tag} " for token in tokens[verb + 1 : e2.first])) is not None


def _rebuild(tokens: list[Token], e1: Mention, e2: Mention) -> None:
    """Make the word after E1 the main verb, with E1 as its subject and E2 as its object."""
    verb = e1.last + 1
    _make_root(tokens, verb)
    attach(tokens, e1, verb, "nsubj")
    head, dep = verb, "dobj"
    for i in range(verb + 1, e2.first):
        if tokens[i].tag == "RP":
            tokens[i].head, tokens[i].dep = verb, "prt"
        elif tokens[i].tag in ("IN", "TO"):
            tokens[i].head, tokens[i].dep, head, dep = verb, "prep", i, "pobj"
    attach(tokens, e2, head, dep)


def _make_root(tokens: list[Token], verb: int) -> None:
    for i, token in enumerate(tokens):
        if token.head == i:
            token.head, token.dep = verb, "dep"
    tokens[verb].pos, tokens[verb].head, tokens[verb].dep = "VERB", verb, "ROOT"
