"""Corrects the parser where the words leave no doubt. Unknown names and headlines often mislead it."""

import re

from relmap_extractor.core.rules.words import ROLES
from relmap_extractor.core.sentences import Mention, ParsedSentence, Token

FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
APPOINTING = frozenset({"name", "appoint", "elect", "nominate", "make"})
TAIL = re.compile(r"(?:RP )?(?:(?:IN|TO) )?(?:DT )?")


def repair(sentence: ParsedSentence) -> None:
    """Mend a sentence's tree in place."""
    if len(sentence.mentions) > 1:
        _plain_clause(sentence.tokens, *sentence.mentions[:2])
        _subject(sentence.tokens, sentence.mentions[0])
    for mention in sentence.mentions:
        _appointee(sentence.tokens, mention)
        _possessor(sentence.tokens, mention)


def _plain_clause(tokens: list[Token], e1: Mention, e2: Mention) -> None:
    """In "Acme fires Lee" and "Acme eyes Borg", with no other verb, the word between is the verb."""
    verb = e1.last + 1
    if e1.first > 1 or verb >= e2.first or not tokens[verb].text.islower():
        return
    word = tokens[verb]
    if word.dep == "ROOT" and word.pos == "VERB":
        return
    if not TAIL.fullmatch("".join(f"{token.tag} " for token in tokens[verb + 1 : e2.first])):
        return
    if any(
        token.tag in FINITE or (token.pos, token.dep) == ("VERB", "ROOT") for token in tokens[e2.last + 1 :]
    ):
        return
    if word.tag == "NNS" and (word.lemma not in ROLES or tokens[verb + 1].text == "with"):
        word.tag = "VBZ"
    elif word.tag == "VBN" and verb + 1 == e2.first:
        word.tag = "VBD"
    if word.tag not in FINITE:
        return
    for i, token in enumerate(tokens):
        if token.head == i:
            token.head, token.dep = verb, "dep"
    word.pos, word.head, word.dep = "VERB", verb, "ROOT"
    _attach(tokens, e1, verb, "nsubj")
    head, dep = verb, "dobj"
    for i in range(verb + 1, e2.first):
        if tokens[i].tag in ("IN", "TO"):
            tokens[i].head, tokens[i].dep, head, dep = verb, "prep", i, "pobj"
    _attach(tokens, e2, head, dep)


def _subject(tokens: list[Token], name: Mention) -> None:
    """A name that opens a sentence and is taken for an adverb of a verb with no subject is that subject."""
    verb = tokens[name.last].head
    if name.first or tokens[name.last].dep not in ("advmod", "aux", "intj") or tokens[verb].pos != "VERB":
        return
    if not any(token.head == verb and token.dep.startswith("nsubj") for token in tokens):
        _attach(tokens, name, verb, "nsubj")


def _appointee(tokens: list[Token], name: Mention) -> None:
    """In "named Lee chairman", the name is the verb's object and not a part of the title."""
    verb, last = name.first - 1, tokens[name.last]
    if name.type != "PER" or verb < 0 or tokens[verb].lemma not in APPOINTING or tokens[verb].pos != "VERB":
        return
    if last.dep in ("compound", "nmod") and last.head > name.last and tokens[last.head].lemma in ROLES:
        _attach(tokens, name, verb, "dobj")


def _possessor(tokens: list[Token], name: Mention) -> None:
    """In "is Acme's treasurer", the name belongs to the noun and not to the verb."""
    last, after = tokens[name.last], name.last + 1
    if last.dep not in ("dobj", "attr") or after >= len(tokens) or tokens[after].tag != "POS":
        return
    for i in range(after + 1, min(after + 5, len(tokens))):
        if tokens[i].pos == "NOUN" and tokens[i].head == last.head:
            _attach(tokens, name, i, "poss")
            return


def _attach(tokens: list[Token], name: Mention, head: int, dep: str) -> None:
    for token in tokens[name.first : name.last]:
        token.head, token.dep = name.last, "compound"
    tokens[name.last].head, tokens[name.last].dep = head, dep
