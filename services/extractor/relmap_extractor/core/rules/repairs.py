"""Corrects the parser where the words leave no doubt. Unknown names and headlines often mislead it."""

from itertools import pairwise

from relmap_extractor.core.rules import clauses
from relmap_extractor.core.rules.clauses import attach
from relmap_extractor.core.rules.words import ANNOUNCING, DOUBTING, ROLES
from relmap_extractor.core.sentences import Mention, ParsedSentence, Token

APPOINTING = frozenset({"name", "appoint", "elect", "nominate", "make"})
BEFORE_INFINITIVE = frozenset({"to", "do", "does", "did", "help", "helps", "helped", "helping"})


def repair(sentence: ParsedSentence) -> None:
    """Mend a sentence's tree in place."""
    tokens, mentions = sentence.tokens, sentence.mentions
    for first, second in pairwise(mentions):
        _listed(tokens, first, second)
    if len(mentions) > 1:
        clauses.inverted_clause(tokens, *mentions[:2])
        clauses.plain_clause(tokens, *mentions[:2])
        clauses.fronted_clause(tokens, *mentions[:2])
        clauses.headline_future(tokens, mentions[0])
        clauses.intending(tokens, mentions[0])
        _subject(tokens, mentions[0])
    for mention in mentions[1:]:
        clauses.interrupted_clause(tokens, mentions[0], mention)
    for mention in mentions:
        clauses.bare_infinitive(tokens, mention)
        clauses.missed_subject(tokens, mention)
        clauses.infinitive(tokens, mention)
        _apposition(tokens, mention)
        _appointee(tokens, mention)
        _possessor(tokens, mention)
    for i, token in enumerate(tokens):
        if token.tag == "TO":
            _intention(tokens, i)
        elif token.lemma == "find":
            _founding(tokens, i)


def _listed(tokens: list[Token], first: Mention, second: Mention) -> None:
    """In "Acme and Borg Group", the first name is listed with the second, and is no part of it."""
    one, other = tokens[first.last], tokens[second.last]
    is_joined = second.first == first.last + 2 and tokens[first.last + 1].tag == "CC"
    if is_joined and (one.dep, one.head) == ("nmod", second.last) and other.head != second.last:
        attach(tokens, first, other.head, other.dep)
        attach(tokens, second, first.last, "conj")


def _intention(tokens: list[Token], to: int) -> None:
    """In "signed a deal to buy", the infinitive completes the noun."""
    verb, noun = tokens[tokens[to].head], tokens[to - 1]
    is_intention = noun.pos == "NOUN" and (noun.lemma in ANNOUNCING or noun.lemma in DOUBTING)
    if is_intention and verb.dep == "advcl" and noun.head == verb.head:
        verb.head, verb.dep = to - 1, "acl"


def _founding(tokens: list[Token], i: int) -> None:
    """Where only an infinitive can stand, "found" is no form of "find": helped found, did not found."""
    token = tokens[i]
    helpers = [other for other in tokens[:i] if other.head == i and other.dep.startswith("aux")]
    before = helpers[-1] if helpers else tokens[i - 1]
    if token.text.lower().endswith("found") and (
        before.tag == "MD" or before.text.lower() in BEFORE_INFINITIVE
    ):
        token.lemma, token.tag = "found", "VB"


def _subject(tokens: list[Token], name: Mention) -> None:
    """A name that opens a sentence and is taken for an adverb of a verb with no subject is that subject."""
    verb = tokens[name.last].head
    if name.first or tokens[name.last].dep not in ("advmod", "aux", "intj") or tokens[verb].pos != "VERB":
        return
    if not any(token.head == verb and token.dep.startswith("nsubj") for token in tokens):
        attach(tokens, name, verb, "nsubj")


def _apposition(tokens: list[Token], name: Mention) -> None:
    """In "Acme, a firm run by Lee, grew", the noun describes the name and is no second subject."""
    last, article = tokens[name.last], name.last + 2
    if last.dep not in ("nsubj", "nsubjpass") or article >= len(tokens) or tokens[article - 1].text != ",":
        return
    noun = tokens[tokens[article].head]
    if tokens[article].dep == "det" and (noun.dep, noun.head) == (last.dep, last.head):
        noun.head, noun.dep = name.last, "appos"


def _appointee(tokens: list[Token], name: Mention) -> None:
    """In "named Lee chairman", the name is the verb's object and not a part of the title."""
    verb, last = name.first - 1, tokens[name.last]
    if name.type != "PER" or verb < 0 or tokens[verb].lemma not in APPOINTING or tokens[verb].pos != "VERB":
        return
    if last.dep in ("compound", "nmod") and last.head > name.last and tokens[last.head].lemma in ROLES:
        attach(tokens, name, verb, "dobj")


def _possessor(tokens: list[Token], name: Mention) -> None:
    """In "is Acme's treasurer", the name belongs to the noun and not to the verb."""
    last, after = tokens[name.last], name.last + 1
    if last.dep not in ("dobj", "attr") or after >= len(tokens) or tokens[after].tag != "POS":
        return
    for i in range(after + 1, min(after + 5, len(tokens))):
        if tokens[i].pos == "NOUN" and tokens[i].head == last.head:
            attach(tokens, name, i, "poss")
            return
