"""spaCy's attribute ruler and lemmatizer, asked once for each distinct question."""

from functools import cache, lru_cache
from typing import Any

from spacy.tokens import Doc

_INFLECTED = {"NOUN", "VERB", "ADJ", "ADV", "PUNCT"}
_BASE_FORMS = {"NN", "VB", "JJ"}


class Lemmas:
    """Gives what they would, except for the few rules that look at two words ("gon na", "there is")."""

    def __init__(self, nlp: Any) -> None:
        self.vocab = nlp.vocab
        self.ruler, self.lemmatizer = nlp.get_pipe("attribute_ruler"), nlp.get_pipe("lemmatizer")
        index = self.lemmatizer.lookups.get_table("lemma_index")
        for pos, words in list(index.items()):
            index[pos] = frozenset(words)  # the lemmatizer searches these, and they come as lists
        conditions = [
            token.get("LOWER", "")
            for rule in self.ruler.patterns
            for tokens in rule["patterns"]
            for token in tokens
        ]
        self.ruled = {word for c in conditions for word in (c.get("IN", ()) if isinstance(c, dict) else [c])}
        self.reading = lru_cache(2**16)(self._reading)
        self.rule = cache(self._rule)
        self.lemma = cache(self._lemma)

    def _reading(self, word: int, tag: str, dependency: int) -> tuple[str, str, str, str, str]:
        """A token's text, lemma, tag, part of speech and dependency."""
        text, dep = self.vocab.strings[word], self.vocab.strings[dependency]
        lower = text.lower()
        lemma, pos, morph = self.rule(lower if lower in self.ruled else "word", tag, dep)
        if not lemma:
            lemma = self.lemma(lower, pos, morph) if pos in _INFLECTED and tag not in _BASE_FORMS else lower
        return text, lemma, tag, pos, dep

    def _rule(self, word: str, tag: str, dep: str) -> tuple[str, str, str]:
        token = self.ruler(Doc(self.vocab, [word], tags=[tag], deps=[dep], heads=[0]))[0]
        return token.lemma_.lower(), token.pos_, str(token.morph)

    def _lemma(self, word: str, pos: str, morph: str) -> str:
        token: Any = Doc(self.vocab, [word])[0]
        token.pos_ = pos
        token.set_morph(morph)
        return str(self.lemmatizer.lemmatize(token)[0]).lower()
