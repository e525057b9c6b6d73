"""Any spaCy model, run as its makers wrote it."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import spacy

from relmap_extractor.core.analysis.spacy_engine.words import tokenize
from relmap_extractor.core.layout import Range, Section
from relmap_extractor.core.names.settling import Name
from relmap_extractor.core.sentences import Token

Selection = Callable[[int, int], Sequence[Range]]
"""For a part of the text, the spans that must each stay in one sentence; none if it needs no parse."""


class StockEngine:
    """Recognises and parses a paragraph at a time."""

    def __init__(self, folder: Path) -> None:
        self.nlp = spacy.load(folder)

    def recognise(self, text: str, section: Section) -> list[Name]:
        """The entities of a section, with the model's labels."""
        return [
            words.name(entity.start, entity.end, entity.label_)
            for words in tokenize(self.nlp, text, _paragraphs(section), ())
            for entity in self.nlp(words.doc, disable=["tagger", "parser", "lemmatizer"]).ents
        ]

    def parse(
        self, text: str, section: Section, cuts: Sequence[int], select: Selection
    ) -> Iterator[list[Token]]:
        """The sentences of the selected parts of a section. No token straddles one of `cuts`."""
        spans = _paragraphs(section)
        for span, words in zip(spans, tokenize(self.nlp, text, spans, cuts), strict=True):
            if wholes := select(*span):
                words.keep_together(wholes)
                doc = self.nlp(words.doc, disable=["ner"])
                yield from words.sentences((t.text, t.lemma_.lower(), t.tag_, t.pos_, t.dep_) for t in doc)


def _paragraphs(section: Section) -> list[Range]:
    return [(paragraph[0][0], paragraph[-1][1]) for paragraph in section]
