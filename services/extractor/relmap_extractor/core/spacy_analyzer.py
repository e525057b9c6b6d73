"""Analysis with spaCy."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from threading import Lock

import spacy

from relmap.schemas.documents import Document
from relmap.schemas.extraction import ExtractionOptions
from relmap.settings import Settings
from relmap_extractor.core.analyzer import assemble
from relmap_extractor.core.names import Name, settle
from relmap_extractor.core.sentences import ParsedSentence, Token
from relmap_extractor.core.spacy_model import locate

_lock = Lock()


@cache
def _load(folder: Path) -> spacy.Language:
    return spacy.load(folder)


class SpacyAnalyzer:
    def __init__(self, options: ExtractionOptions, settings: Settings) -> None:
        self.options = options
        with _lock:
            self.nlp = _load(locate(settings))

    def pipe(self, documents: Iterable[Document]) -> Iterator[list[ParsedSentence]]:
        for document in documents:
            with _lock:
                parsed = self._analyse(document)
            yield parsed

    def _analyse(self, document: Document) -> list[ParsedSentence]:
        given = document.pair or document.entities is not None
        blocks = list(re.finditer(r"\S(?:.|\n(?!\s*\n))*", document.text))
        words = [[t for t in self.nlp.tokenizer(b[0]) if not t.is_space] for b in blocks]
        docs = (
            spacy.tokens.Doc(self.nlp.vocab, [t.text for t in w], [bool(t.whitespace_) for t in w])
            for w in words
        )
        sentences, found = [], []
        for block, w, doc in zip(
            blocks, words, self.nlp.pipe(docs, disable=["ner"] if given else []), strict=True
        ):
            at = [block.start() + t.idx for t in w]
            found += [Name(at[e.start], at[e.end - 1] + len(e[-1]), e.label_) for e in doc.ents]
            sentences += [
                [
                    Token(t.text, at[t.i], t.lemma_.lower(), t.tag_, t.pos_, t.dep_, t.head.i - s.start)
                    for t in s
                ]
                for s in doc.sents
            ]
        return assemble(document, sentences, settle(document, found, self.options))
