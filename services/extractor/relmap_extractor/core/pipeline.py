"""Documents in, relations out: analyse, pair, filter."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import tee

from relmap.schemas.documents import Document
from relmap.schemas.extraction import ExtractionOptions
from relmap.schemas.relations import Relation
from relmap.settings import Settings
from relmap_extractor.core.analysis.analyzer import load_analyzer
from relmap_extractor.core.filters import crf
from relmap_extractor.core.filters.filtering import judge
from relmap_extractor.core.rules.candidates import MAX_NAMES, candidates, record
from relmap_extractor.core.rules.tree import Tree
from relmap_extractor.core.sentences import ParsedSentence

CUT = re.compile(r"[\w,;] ?")  # where one piece of a sentence ends and the next begins
STEPS = ("same_name", "aside", "no_predicate", "reported_speech", "distance", "verbs", "crf", "repeat")
"""Every value of `rejected_by`, in the order of the funnel."""


@dataclass(slots=True)
class Extraction:
    """A document's relations, and a reason for each sentence that was skipped."""

    document: Document
    relations: list[Relation]
    skipped: list[str]


class Extractor:
    """Models are loaded once a process, so an extractor is cheap to make. Threads may share one."""

    def __init__(self, options: ExtractionOptions | None = None, settings: Settings | None = None) -> None:
        self.options = options or ExtractionOptions()
        settings = settings or Settings()
        kind = self.options.filter
        self.filter = None if kind == "none" else crf.load(kind, settings.filter_model)
        self.analyzer = load_analyzer(self.options, settings)

    def pipe(self, documents: Iterable[Document], include_rejected: bool = False) -> Iterator[Extraction]:
        """Extract lazily and in order. A document's result does not depend on the others."""
        documents, analysed = tee(documents)
        for sentences, document in zip(self.analyzer.pipe(analysed), documents, strict=True):
            yield self.relate(document, sentences, include_rejected)

    def relate(
        self, document: Document, sentences: Iterable[ParsedSentence], include_rejected: bool = False
    ) -> Extraction:
        """Extract from a document that is already analysed."""
        extraction = Extraction(document, [], [])
        verbless = self.options.filter != "paper"
        for sentence in _without_lists(document.text, sentences, extraction.skipped):
            for candidate in candidates(Tree(sentence), verbless, marked=document.pair is not None):
                confidence, rejected_by = (
                    judge(self.filter, candidate, self.options.threshold) if self.filter else (None, None)
                )
                if include_rejected or rejected_by is None:
                    extraction.relations.append(record(document, candidate, confidence, rejected_by))
        return extraction


def _without_lists(
    text: str, sentences: Iterable[ParsedSentence], skipped: list[str]
) -> Iterator[ParsedSentence]:
    """Pass over sentences with too many names, and their tails where the analyzer cut them in pieces."""
    end = 0
    for sentence in sentences:
        start = sentence.tokens[0].start
        if end and CUT.fullmatch(text, end - 1, start):
            end = sentence.tokens[-1].end
        elif len(sentence.mentions) > MAX_NAMES:
            end = sentence.tokens[-1].end
            skipped.append(f"The sentence at character {start} has more than {MAX_NAMES} names.")
        else:
            end = 0
            yield sentence
