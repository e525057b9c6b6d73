"""A Universal Dependencies parse as tokens with spaCy's tags and lemmas, whose heads can be moved."""

import re
from collections.abc import Sequence

from relmap.formats.conllu import Word
from relmap_extractor.core.sentences import Token

# For treebanks without Penn tags: the first entry whose features the word has.
PENN = {
    "VERB": {"VerbForm=Ger": "VBG", "Tense=Pres|VerbForm=Part": "VBG", "VerbForm=Part": "VBN",
             "Tense=Past": "VBD", "Number=Sing|Person=3": "VBZ", "Tense=Pres": "VBP", "": "VB"},
    "NOUN": {"Number=Plur": "NNS", "": "NN"}, "PROPN": {"Number=Plur": "NNPS", "": "NNP"},
    "PRON": {"PronType=Rel": "WP", "Poss=Yes": "PRP$", "": "PRP"}, "ADJ": {"": "JJ"}, "ADV": {"": "RB"},
    "ADP": {"": "IN"}, "SCONJ": {"": "IN"}, "CCONJ": {"": "CC"}, "DET": {"": "DT"}, "NUM": {"": "CD"},
}  # fmt: skip
MODALS = frozenset({"can", "could", "may", "might", "must", "shall", "should", "will", "would"})


class UniversalTree:
    """One sentence. Tokens are named by their position."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.tokens = [_token(word, i) for i, word in enumerate(words)]
        self.children: list[set[int]] = [set() for _ in words]
        for i, token in enumerate(self.tokens):
            self.children[token.head] |= {i} - {token.head}

    def under(self, i: int, *kinds: str) -> list[int]:
        """The dependents of these kinds, or all, in the order of the text."""
        return sorted(child for child in self.children[i] if not kinds or kind(self.tokens[child]) in kinds)

    def has_preposition(self, i: int) -> bool:
        cases = self.under(i, "case")
        return self.tokens[i].dep != "nmod:poss" and any(self.tokens[case].tag != "POS" for case in cases)

    def attach(self, i: int, head: int, dep: str | None = None) -> None:
        token = self.tokens[i]
        self.children[token.head].discard(i)
        self.children[head] |= {i} - {head}
        token.head, token.dep = head, dep or token.dep

    def promote(self, child: int, dep: str, taking: list[int]) -> None:
        """Put a dependent in its head's place, and under it that head, as `dep`, and the `taking`."""
        old = self.tokens[child].head
        above = self.tokens[old].head
        self.attach(child, child if above == old else above, self.tokens[old].dep)
        self.attach(old, child, dep)
        for other in taking:
            if other != child:
                self.attach(other, child)


def kind(token: Token) -> str:
    """The label without its subtype."""
    return token.dep.partition(":")[0]


def _token(word: Word, i: int) -> Token:
    # As with spaCy, the lemma of "co-founded" is its stem.
    lemma = re.sub(r"^(co|re)-(?=\w)", "", word.lemma.lower())
    tag = word.xpos if word.xpos != "_" else _penn(word)
    if lemma == "_" or tag in ("NNP", "NNPS", "PRP$", "DT"):
        lemma = word.form.lower()
    pos = "PROPN" if tag in ("NNP", "NNPS") else word.upos
    return Token(word.form, word.start, lemma, tag, pos, word.deprel, word.head - 1 if word.head else i)


def _penn(word: Word) -> str:
    if word.upos == "AUX" and word.lemma in MODALS:
        return "MD"
    if word.upos == "PART":
        return {"mark": "TO", "case": "POS"}.get(word.deprel, "RB")
    if word.upos == "PUNCT":
        return "," if word.form == "," else "." if word.form in ".!?" else ":"
    features = {"", *word.feats.split("|")}
    tags = PENN.get("VERB" if word.upos == "AUX" else word.upos, {"": "XX"})
    return next(tag for needed, tag in tags.items() if features.issuperset(needed.split("|")))
