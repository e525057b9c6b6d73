"""`en_core_web_lg` at several times its stock speed: the same weights, and a parse only where needed."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, cast

import numpy as np
import spacy
from numpy.typing import NDArray
from thinc.api import NumpyOps

from relmap.formats.spans import entity_type
from relmap_extractor.core.analysis.spacy_engine.corrector import Corrector, decode, gather
from relmap_extractor.core.analysis.spacy_engine.lemmas import Lemmas
from relmap_extractor.core.analysis.spacy_engine.recogniser import Entity, Recogniser
from relmap_extractor.core.analysis.spacy_engine.stock import Selection
from relmap_extractor.core.analysis.spacy_engine.tok2vec import (
    COLUMNS,
    REACH,
    Encoder,
    Features,
    Floats,
    StaticVectors,
)
from relmap_extractor.core.analysis.spacy_engine.words import Words, tokenize
from relmap_extractor.core.layout import Section
from relmap_extractor.core.names.settling import Name
from relmap_extractor.core.sentences import NAMED, Token

MODEL = ("core_web_lg", "3.8.0")
_PADDING = np.zeros((REACH, len(COLUMNS)), np.uint64)


@dataclass(slots=True)
class Sheet:
    """A tokenised section. `features` has a row for each word, and padding around each paragraph."""

    section: Section
    stretches: list[Words]
    rows: list[slice]
    features: Features

    def names(self, entities: Iterable[Entity]) -> list[Name]:
        """Entities with offsets into the document. One that strays out of its stretch is cut there."""
        stops = [rows.stop for rows in self.rows]
        names = []
        for first, stop, label in entities:
            at = bisect_right(stops, first)
            if at < len(stops) and (rows := self.rows[at]).start <= first:
                last = min(stop, rows.stop)
                names.append(self.stretches[at].name(first - rows.start, last - rows.start, label))
        return names


class FastEngine:
    """Batches hold one document's text only, so that its result never depends on another's."""

    def __init__(self, folder: Path) -> None:
        self.nlp = cast(Any, spacy.load(folder, exclude=["senter", "strings", "vectors"]))
        self.nlp.tokenizer.max_cache_size = 100_000
        ner, self.parser, tagger = map(self.nlp.get_pipe, ("ner", "parser", "tagger"))
        self.vectors = StaticVectors(folder)
        self.name_encoder = Encoder(ner.model, self.vectors)
        self.syntax_encoder = Encoder(self.nlp.get_pipe("tok2vec").model, self.vectors)
        self.recogniser = Recogniser(ner)
        for layer in self.parser.model.walk():
            layer.ops = NumpyOps(use_blis=False)
        softmax = next(layer for layer in tagger.model.walk() if layer.name == "softmax")
        self.tag_weights, self.tag_bias = softmax.get_param("W").T, softmax.get_param("b")
        self.tags = np.array(tagger.labels, np.object_)
        self.corrector = Corrector(self.vectors)
        self.lemmas = Lemmas(self.nlp)
        self._recognised: Sheet | None = None  # most documents are one section: it is tokenised once

    def read(self, text: str, section: Section, cuts: Sequence[int] = ()) -> Sheet:
        """Tokenise a section."""
        stretches = tokenize(self.nlp, text, list(chain(*section)), cuts)
        blocks, rows, at = [_PADDING], [], REACH
        pending = iter(stretches)
        for paragraph in section:
            for _, words in zip(paragraph, pending, strict=False):
                blocks.append(np.asarray(words.doc.to_array(list(COLUMNS)), np.uint64))
                rows.append(slice(at, at := at + len(words.starts)))
            blocks.append(_PADDING)
            at += REACH
        return Sheet(section, stretches, rows, np.concatenate(blocks))

    def entities(self, sheet: Sheet, encoded: Floats) -> Iterator[Entity]:
        """What spaCy's own recogniser finds."""
        return self.recogniser(encoded, sheet.rows)

    def evidence(self, sheet: Sheet) -> tuple[NDArray[np.intp], Floats, list[Entity]]:
        """What the corrector reads, and the entities that spaCy finds."""
        encoded = self.name_encoder(sheet.features)
        entities = list(self.entities(sheet, encoded))
        shapes, shape = np.unique(sheet.features[:, COLUMNS.index("SHAPE")], return_inverse=True)
        capitalised = np.array(["X" in self.nlp.vocab.strings[key] for key in shapes.tolist()])[shape]
        return *gather(capitalised, encoded, entities), entities

    def recognise(self, text: str, section: Section) -> list[Name]:
        """The entities of a section: the corrector's names, and spaCy's of other types."""
        sheet = self._recognised = self.read(text, section)
        rows, evidence, entities = self.evidence(sheet)
        others = [entity for entity in entities if entity_type(entity[2]) not in NAMED]
        if not len(rows):
            return sheet.names(others)
        return sheet.names([*decode(rows, self.corrector(sheet.features, rows, evidence), entities), *others])

    def parse(
        self, text: str, section: Section, cuts: Sequence[int], select: Selection
    ) -> Iterator[list[Token]]:
        """The sentences of the selected stretches of a section. No token straddles one of `cuts`."""
        wholes = [select(*stretch) for stretch in chain(*section)]
        if not any(wholes):
            return
        sheet, self._recognised = self._recognised, None
        if sheet is None or sheet.section is not section or cuts:
            sheet = self.read(text, section, cuts)
        chosen = [
            (words, rows) for words, rows, w in zip(sheet.stretches, sheet.rows, wholes, strict=True) if w
        ]
        needed = np.zeros(len(sheet.features), bool)
        for _, rows in chosen:
            needed[rows.start - REACH : rows.stop + REACH] = True
        encoded, place = self.syntax_encoder(sheet.features[needed]), needed.cumsum() - 1
        for (words, rows), spans in zip(chosen, filter(None, wholes), strict=True):
            words.doc.tensor = encoded[place[rows]]
            words.keep_together(spans)
        docs = [words.doc for words, _ in chosen]
        self.parser.set_annotations(docs, self.parser.greedy_parse(docs))
        tags = self.tags[(encoded @ self.tag_weights + self.tag_bias).argmax(1)]
        for words, rows in chosen:
            columns = sheet.features[rows, 0], tags[place[rows]], words.doc.to_array("DEP")
            yield from words.sentences(map(self.lemmas.reading, *(column.tolist() for column in columns)))
