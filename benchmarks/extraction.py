"""The speed of whole extraction beside stock spaCy's, and what its shortcuts lose."""

import gzip
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.tokens import Doc

from benchmarks.corpus import news
from benchmarks.report import RELMAP, Figure, timed
from relmap.schemas.documents import Document
from relmap.schemas.extraction import ExtractionOptions
from relmap.settings import Settings
from relmap_extractor.core.analysis.spacy_analyzer import SharedModel, SpacyAnalyzer
from relmap_extractor.core.analysis.spacy_engine.fast import FastEngine, Sheet
from relmap_extractor.core.analysis.spacy_engine.recogniser import Entity
from relmap_extractor.core.analysis.spacy_engine.stock import Selection, StockEngine
from relmap_extractor.core.analysis.spacy_engine.tok2vec import Floats
from relmap_extractor.core.analysis.spacy_model import locate
from relmap_extractor.core.layout import Section
from relmap_extractor.core.pipeline import Extractor
from relmap_extractor.core.sentences import Token

STRIDES = {"bbc": 1, "allsides": 5}  # about 800,000 words each
SLOW_STRIDE = 10  # stock spaCy reads this share of them


class Unhurried(FastEngine):
    """No shortcuts: spaCy's own components recognise, tag, parse and lemmatise every paragraph whole."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.stock = StockEngine(folder)

    def entities(self, sheet: Sheet, encoded: Floats) -> Iterator[Entity]:
        at = 0
        for paragraph in sheet.section:
            tokens = [token for words in sheet.stretches[at : at + len(paragraph)] for token in words.doc]
            doc = Doc(self.stock.nlp.vocab, [t.text for t in tokens], [bool(t.whitespace_) for t in tokens])
            for copy, token in zip(doc, tokens, strict=True):
                copy.norm_ = token.norm_
            first = sheet.rows[at].start
            yield from (
                (first + e.start, first + e.end, e.label_) for e in self.stock.nlp.get_pipe("ner")(doc).ents
            )
            at += len(paragraph)

    def parse(
        self, text: str, section: Section, cuts: Sequence[int], select: Selection
    ) -> Iterator[list[Token]]:
        return self.stock.parse(
            text, section, cuts, lambda start, end: select(start, end) or [(start, start)]
        )


def run(data: Path) -> Iterator[Figure]:
    for source, stride in STRIDES.items():
        with gzip.open(news(data, source)[0]) as file:
            lines = list(file)[::stride]
        documents = [Document.model_validate_json(line) for line in lines]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "sample.jsonl")
            path.write_bytes(b"".join(lines))
            one, two = (timed(*RELMAP, "extract", path, "--workers", n, "-o", f"{path}.out") for n in (1, 2))
        ours, stock = _words(documents) / one.cpu_seconds, stock_speed(documents[::SLOW_STRIDE])
        yield Figure(
            f"{source}: words per CPU second, with start-up", ours, stock, "nlp.pipe alone, once loaded"
        )
        yield Figure(f"{source}: times stock spaCy's speed", ours / stock)
        yield Figure(f"{source}: times faster on two workers", one.seconds / two.seconds)
        yield Figure(f"{source}: share of relations lost or renamed", share_lost(documents[::SLOW_STRIDE]))


def stock_speed(documents: Sequence[Document]) -> float:
    nlp = StockEngine(locate(Settings())).nlp
    start = time.process_time()
    for _ in nlp.pipe(document.text for document in documents):
        pass
    return _words(documents) / (time.process_time() - start)


def share_lost(documents: Sequence[Document]) -> float:
    """Of the relations kept with no shortcuts, those missing or with another name, type or predicate."""
    unhurried = Extractor()
    unhurried.analyzer = analyzer = SpacyAnalyzer(ExtractionOptions(), Settings())
    analyzer.model = SharedModel(locate(Settings()), Unhurried)
    ours, wanted = (
        {
            (r.id, r.e1.name, r.e2.name, r.type_pair, r.predicate and r.predicate.key)
            for extraction in extractor.pipe(documents)
            for r in extraction.relations
        }
        for extractor in (Extractor(), unhurried)
    )
    return len(wanted - ours) / len(wanted)


def _words(documents: Sequence[Document]) -> int:
    return sum(len(document.text.split()) for document in documents)
