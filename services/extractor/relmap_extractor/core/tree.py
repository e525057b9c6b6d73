"""Walks over a sentence's dependency tree."""

from collections.abc import Container

from relmap_extractor.core.sentences import Mention, ParsedSentence

SUBJECTS = frozenset({"nsubj", "nsubjpass"})
NOUNS = frozenset({"NOUN", "PROPN"})
PREPOSITIONS = frozenset({"prep", "agent", "dative"})


class Tree:
    """A parsed sentence, indexed for the rules. Tokens are named by their position."""

    __slots__ = ("children", "mentions", "named", "tokens")

    def __init__(self, sentence: ParsedSentence) -> None:
        self.tokens, self.mentions = sentence.tokens, sentence.mentions
        self.children: list[list[int]] = [[] for _ in self.tokens]
        for i, token in enumerate(self.tokens):
            if token.head != i:
                self.children[token.head].append(i)
        self.named = {i: mention for mention in self.mentions for i in range(mention.first, mention.last + 1)}

    def lineage(self, i: int) -> list[int]:
        """A token and its ancestors, up to the root."""
        line = [i]
        while (i := self.tokens[i].head) not in line:
            line.append(i)
        return line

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
        return self.tokens[i].tag.startswith("VB") and i not in self.named

    def is_noun(self, i: int) -> bool:
        """Whether a token is a noun outside any name. Titles are often tagged as proper nouns."""
        return 0 <= i < len(self.tokens) and self.tokens[i].pos in NOUNS and i not in self.named

    def phrase_head(self, i: int) -> int:
        """The word that fills a noun's role in its clause: the first of a list, or what it is in apposition to."""
        for i in self.lineage(i):  # noqa: B020
            token = self.tokens[i]
            if token.dep not in ("conj", "appos") or self.is_verb(token.head):
                break
        return i
