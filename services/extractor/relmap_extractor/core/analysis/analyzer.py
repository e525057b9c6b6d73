"""The interface of an analyzer, and the last step that all of them share."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Protocol

from relmap.schemas.documents import Document
from relmap.schemas.extraction import ExtractionOptions
from relmap.settings import Settings
from relmap_extractor.core.names.settling import Name, check_types
from relmap_extractor.core.names.trimming import QUANTITIES
from relmap_extractor.core.names.watch_list import WatchList
from relmap_extractor.core.sentences import Mention, ParsedSentence, Token

ONTONOTES_TYPES = ("NORP", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW", "LANGUAGE", *QUANTITIES)
"""What the English models of spaCy and Stanza find besides people, organisations and places."""
_START, _END = attrgetter("start"), attrgetter("end")


class Analyzer(Protocol):
    """Splits, tags and parses text and finds its names. Safe to call from several threads."""

    def pipe(self, documents: Iterable[Document]) -> Iterator[list[ParsedSentence]]:
        """For each document, lazily and in order, its sentences that hold two or more names."""


def load_analyzer(options: ExtractionOptions, settings: Settings) -> Analyzer:
    """The analyzer that the options ask for. Its models are loaded on first need, once in a process."""
    check_options(options, settings)
    return _Dispatcher(options, settings)


def check_options(options: ExtractionOptions, settings: Settings) -> None:
    """Refuse what can be refused without a model: a clash in the watch list, a type that none can give."""
    WatchList.of(options)
    if options.analyzer == "stanza":
        is_standard = settings.stanza_dir is None
    else:
        is_standard = settings.spacy_model.startswith("en_core_web_")
    if is_standard:
        check_types(options, ONTONOTES_TYPES)


class _Dispatcher:
    """Documents that come analysed need no model."""

    def __init__(self, options: ExtractionOptions, settings: Settings) -> None:
        self.options, self.settings = options, settings

    @cached_property
    def chosen(self) -> Analyzer:
        if self.options.analyzer == "stanza":
            from relmap_extractor.core.analysis.stanza_analyzer import StanzaAnalyzer

            return StanzaAnalyzer(self.options, self.settings)
        from relmap_extractor.core.analysis.spacy_analyzer import SpacyAnalyzer

        return SpacyAnalyzer(self.options, self.settings)

    def pipe(self, documents: Iterable[Document]) -> Iterator[list[ParsedSentence]]:
        for analysed, run in groupby(documents, lambda document: document.conllu is not None):
            if analysed:
                from relmap_extractor.core.analysis import conllu

                yield from (conllu.analyse(document, self.options) for document in run)
            else:
                yield from self.chosen.pipe(run)


def assemble(
    document: Document, sentences: Iterable[list[Token]], names: Sequence[Name]
) -> list[ParsedSentence]:
    """Put settled names into their sentences, joining sentences that a name or a marked pair straddles."""
    starts, ends = [name.start for name in names], [name.end for name in names]
    groups: list[list[Token]] = []
    for sentence in filter(None, sentences):
        begun = bisect_left(starts, groups[-1][-1].end) if groups else 0
        if begun and ends[-1 if document.pair else begun - 1] > sentence[0].start:
            shift = len(groups[-1])
            groups[-1] += [replace(token, head=token.head + shift) for token in sentence]
        else:
            groups.append(list(sentence))
    parsed = []
    for tokens in groups:
        inside = names[bisect_right(ends, tokens[0].start) : bisect_left(starts, tokens[-1].end)]
        if len(inside) > 1:
            parsed.append(ParsedSentence(tokens, list(_mentions(tokens, inside))))
    return parsed


def _mentions(tokens: list[Token], names: Sequence[Name]) -> Iterator[Mention]:
    for name in names:
        last = bisect_left(tokens, name.end, key=_START) - 1
        first = min(bisect_right(tokens, name.start, key=_END), last)
        yield Mention(first, last, name.start, name.end, name.type, name.full)
