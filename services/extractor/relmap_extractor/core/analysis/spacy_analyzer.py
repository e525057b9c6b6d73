"""Analysis with spaCy: find a document's names, then parse only where two of them meet."""

import gc
import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property, partial
from pathlib import Path
from threading import Lock

from threadpoolctl import ThreadpoolController

from relmap.errors import UnavailableError
from relmap.schemas.documents import Document
from relmap.schemas.extraction import ExtractionOptions
from relmap.settings import Settings
from relmap_extractor.core.analysis.analyzer import assemble
from relmap_extractor.core.analysis.spacy_engine.fast import MODEL, FastEngine
from relmap_extractor.core.analysis.spacy_engine.stock import Selection, StockEngine
from relmap_extractor.core.analysis.spacy_model import locate
from relmap_extractor.core.headlines import sentence_case
from relmap_extractor.core.layout import Range, Section, plain, sections
from relmap_extractor.core.names.settling import Name, check_types, settle
from relmap_extractor.core.sentences import ParsedSentence, Token

MAX_WORDS = 36_000
"""spaCy never forgets a word, so an engine that has met this many is replaced by a fresh one."""

Engine = FastEngine | StockEngine
_lock = Lock()


class SpacyAnalyzer:
    """The default analyzer."""

    def __init__(self, options: ExtractionOptions, settings: Settings) -> None:
        self.options = options
        folder = locate(settings)
        with _lock:
            self.model = _shared_model(folder)
        check_types(options, self.model.labels)

    def pipe(self, documents: Iterable[Document]) -> Iterator[list[ParsedSentence]]:
        """For each document, its sentences that hold two or more names."""
        return map(self._analyse, documents)

    def _analyse(self, document: Document) -> list[ParsedSentence]:
        text = sentence_case(plain(document.text))
        parts = list(sections(text))
        given = document.pair or document.entities
        unread = parts if given is None else []
        found = [name for part in unread for name in self.model.recognise(text, part)]
        names = settle(document, found, self.options)
        spans = [(name.start, name.end) for name in names]
        wholes, least = ([(spans[0][0], spans[-1][1])], 1) if document.pair else (spans, 2)
        select = partial(_select, wholes, least)
        cuts = sorted({edge for span in spans for edge in span}) if given or self.options.watch_list else []
        sentences = (tokens for part in parts for tokens in self.model.parse(text, part, cuts, select))
        return assemble(document, sentences, names)


def _select(spans: Sequence[Range], least: int, start: int, end: int) -> Sequence[Range]:
    """The spans that reach into a stretch, if there are enough or one goes on outside it."""
    inside = spans[bisect_right(spans, start, key=lambda span: span[1]) : bisect_left(spans, (end,))]
    return inside if len(inside) >= least or any(a < start or b > end for a, b in inside) else ()


class SharedModel:
    """One engine for all of a process's threads, which take turns a section at a time."""

    def __init__(self, folder: Path, kind: type[Engine]) -> None:
        self.load = partial(kind, folder)
        nlp = self.engine.nlp
        finders = [name for name in nlp.pipe_names if "doc.ents" in nlp.get_pipe_meta(name).assigns]
        self.labels = [label for name in finders for label in nlp.pipe_labels.get(name, ())]
        self.blas = ThreadpoolController().select(user_api="blas")

    @cached_property
    def engine(self) -> Engine:
        return self.load()

    def recognise(self, text: str, section: Section) -> list[Name]:
        with self._turn():
            return self.engine.recognise(text, section)

    def parse(self, text: str, section: Section, cuts: Sequence[int], select: Selection) -> list[list[Token]]:
        with self._turn():
            return list(self.engine.parse(text, section, cuts, select))

    @contextmanager
    def _turn(self) -> Iterator[None]:
        # On matrices this small, more BLAS threads burn CPU for no gain, and may round differently.
        with _lock, self.blas.limit(limits=1):
            if len(self.engine.nlp.vocab) > MAX_WORDS:
                del self.engine
                gc.collect()  # before its successor is loaded
            yield


@cache
def _shared_model(folder: Path) -> SharedModel:
    try:
        meta = json.loads((folder / "meta.json").read_bytes())
        return SharedModel(folder, FastEngine if (meta["name"], meta["version"]) == MODEL else StockEngine)
    except (OSError, ValueError, KeyError) as error:
        raise UnavailableError(
            f"The spaCy model in {folder} cannot be loaded ({error}).",
            "Delete that folder and run `relmap download`, or set RELMAP_SPACY_MODEL to a whole model.",
        ) from error
