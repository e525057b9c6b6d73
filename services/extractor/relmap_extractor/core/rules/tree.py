"""Walks over a sentence's dependency tree."""

from collections.abc import Container

from relmap_extractor.core.rules.repairs import repair
from relmap_extractor.core.rules.words import HONORIFICS, ROLES
from relmap_extractor.core.sentences import Mention, ParsedSentence, Token

SUBJECTS = frozenset({"nsubj", "nsubjpass"})
PREPOSITIONS = frozenset({"prep", "agent", "dative"})

# A letter for each class of word, so that a construction can be written as a regular expression.
LETTERS = {
    **dict.fromkeys(("NN", "NNS", "NNP", "NNPS"), "N"),
    **dict.fromkeys(("JJ", "JJR", "JJS", "CD", "RB", "RBR", "RBS", "$", "AFX"), "J"),
    **dict.fromkeys(("VB", "VBD", "VBG", "VBN", "VBP", "VBZ"), "V"),
    **dict.fromkeys(("IN", "TO", "RP"), "P"),
    **dict.fromkeys(("DT", "PRP$"), "D"),
    **dict.fromkeys(("WDT", "WP", "WP$", "WRB"), "W"),
    **dict.fromkeys((",", ":", "-LRB-", "-RRB-"), ","),
    **dict.fromkeys(("``", "''"), "Q"),
    **{"POS": "S", "CC": "C", "HYPH": "-", "MD": "M", "PRP": "R", ".": "."},
}


class Tree:
    """A parsed sentence, indexed for the rules. Tokens are named by their position."""

    __slots__ = ("children", "mentions", "named", "shape", "tokens")

    def __init__(self, sentence: ParsedSentence) -> None:
        repair(sentence)
        self.tokens, self.mentions = sentence.tokens, sentence.mentions
        self.children: list[list[int]] = [[] for _ in self.tokens]
        for i, token in enumerate(self.tokens):
            if token.head != i:
                self.children[token.head].append(i)
        self.named = {i: mention for mention in self.mentions for i in range(mention.first, mention.last + 1)}
        self.shape = "".join(["E" if i in self.named else _letter(t) for i, t in enumerate(self.tokens)])

    def lineage(self, i: int) -> list[int]:
        """A token and its ancestors, up to the root."""
        line = {i: None}
        while (i := self.tokens[i].head) not in line:
            line[i] = None
        return list(line)

    def head_of(self, mention: Mention) -> int:
        """The token by which a name hangs in the tree."""
        inside = range(mention.last, mention.first - 1, -1)
        exits = [i for i in inside if self.tokens[i].head == i or self.tokens[i].head not in inside]
        return exits[0] if len(exits) == 1 else min(inside, key=lambda i: len(self.lineage(i)))

    def child(self, i: int, deps: Container[str]) -> int | None:
        """The first dependent with one of these labels."""
        for child in self.children[i]:
            if self.tokens[child].dep in deps:
                return child
        return None

    def lemmas(self, i: int, deps: Container[str]) -> list[str]:
        """The lemmas of the dependents with these labels."""
        return [self.tokens[child].lemma for child in self.children[i] if self.tokens[child].dep in deps]

    def word(self, i: int) -> str:
        """A token in lower case, or nothing beyond the sentence's ends."""
        return self.tokens[i].text.lower() if 0 <= i < len(self.tokens) else ""

    def is_verb(self, i: int) -> bool:
        return self.tokens[i].tag.startswith("VB") and self.shape[i] in "VJ"

    def is_infinitive(self, verb: int) -> bool:
        return "to" in self.lemmas(verb, ("aux",))

    def is_noun(self, i: int) -> bool:
        """Whether a token is a common noun, or a title, which is often tagged as a proper noun."""
        if i < 0 or self.shape[i : i + 1] != "N":
            return False
        return self.tokens[i].pos != "PROPN" or self.tokens[i].lemma in ROLES

    def phrase_head(self, i: int) -> int:
        """The word that holds a noun's role: the first of its list, or what it is in apposition to."""
        for above in self.lineage(i):
            token = self.tokens[above]
            if token.dep not in ("conj", "appos") or self.is_verb(token.head):
                break
        return above


def _letter(token: Token) -> str:
    letter = LETTERS.get(token.tag, "X")
    if letter == "V" and token.dep in ("amod", "compound", "nmod"):
        return "J"
    if letter == "V" and token.dep in ("nsubj", "appos", "pobj") and token.lemma in ROLES:  # head, coach
        return "N"
    if letter == "P" and token.dep == "mark":
        return "B"
    if token.text in ("'s", "’s") and letter != "V":
        return "S"
    if token.text == "-" and letter != ",":
        return "-"
    return "H" if letter == "N" and token.lemma in HONORIFICS else letter
