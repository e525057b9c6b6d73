"""Analysis with Stanza: names are sought everywhere, and only sentences that hold two are parsed."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain, pairwise
from pathlib import Path
from threading import Lock
from typing import TypeVar

from filelock import FileLock

from relmap.errors import UnavailableError
from relmap.formats.conllu import SurfaceToken, Word
from relmap.schemas.documents import Document
from relmap.schemas.extraction import ExtractionOptions
from relmap.settings import Settings
from relmap_extractor.core import layout
from relmap_extractor.core.analysis.analyzer import assemble
from relmap_extractor.core.analysis.universal import convert
from relmap_extractor.core.headlines import sentence_case
from relmap_extractor.core.names.settling import Name, check_types, settle
from relmap_extractor.core.sentences import ParsedSentence

try:
    import stanza
except ImportError:
    raise UnavailableError("Stanza is not installed.", "Run `pip install 'relmap[stanza]'`.") from None

PROCESSORS = "tokenize,pos,lemma,depparse,ner"  # Stanza adds `mwt` if the tokenizer needs it.
BATCH_CHARACTERS = 100_000

Item = TypeVar("Item")

_lock = Lock()


def download(settings: Settings) -> None:
    """Fetch the English models, unless they are there or the settings name a folder."""
    StanzaAnalyzer(ExtractionOptions(), settings)


@cache
def _load(folder: Path | None, cache_dir: Path) -> stanza.Pipeline:
    """The pipeline, on a GPU if there is one. Only missing models make it go to the network."""
    try:
        if folder:
            return _pipeline(folder.expanduser(), None)
        cache_dir.mkdir(parents=True, exist_ok=True)
        with FileLock(cache_dir / "stanza.lock"):
            for place in (cache_dir / "stanza", Path(stanza.resources.common.DEFAULT_MODEL_DIR)):
                with suppress(FileNotFoundError):
                    return _pipeline(place, None)
            return _pipeline(cache_dir / "stanza", "reuse_resources")
    except Exception as error:  # Those of requests, torch and Stanza itself share no base class.
        failed = f"loaded from {folder}" if folder else "fetched"
        raise UnavailableError(
            f"Stanza's English models could not be {failed} ({error!s:.300}).",
            "Run `relmap download stanza`, or set RELMAP_STANZA_DIR to the models' folder.",
        ) from error


def _pipeline(folder: Path, download_method: str | None) -> stanza.Pipeline:
    return stanza.Pipeline(
        "en", str(folder), processors=PROCESSORS, download_method=download_method, logging_level="ERROR"
    )


class StanzaAnalyzer:
    """The analyzer of `--analyzer stanza`."""

    def __init__(self, options: ExtractionOptions, settings: Settings) -> None:
        self.options = options
        with _lock:
            self.nlp = _load(settings.stanza_dir, settings.cache_dir)
        check_types(options, self.nlp.processors["ner"].get_known_tags())

    def pipe(self, documents: Iterable[Document]) -> Iterator[list[ParsedSentence]]:
        for batch in _batches(documents, lambda document: len(document.text)):
            with _lock:
                parsed = self._analyse(batch)
            yield from parsed

    def _analyse(self, documents: list[Document]) -> list[list[ParsedSentence]]:
        sentences, found = self._recognise(documents)
        names = [settle(document, own, self.options) for document, own in zip(documents, found, strict=True)]
        wanted = list(map(_with_two_names, documents, sentences, names))
        self._parse([sentence for own in wanted for sentence in own])
        return [
            assemble(document, map(convert, own), own_names)
            for document, own, own_names in zip(documents, wanted, names, strict=True)
        ]

    def _recognise(self, documents: list[Document]) -> tuple[list[list[list[Word]]], list[list[Name]]]:
        """Each document's sentences, as yet unparsed, and the names that the model finds."""
        sentences: list[list[list[Word]]] = [[] for _ in documents]
        found: list[list[Name]] = [[] for _ in documents]
        pieces = (
            (index, start, text[start:end])
            for index, text in enumerate(sentence_case(layout.plain(each.text)) for each in documents)
            for section in layout.sections(text)
            for start, end in chain.from_iterable(section)
        )
        given = all(document.pair or document.entities is not None for document in documents)
        for batch in _batches(pieces, lambda piece: len(piece[2])):
            texts = [text for _, _, text in batch]
            results = self.nlp.bulk_process(texts, processors="tokenize" if given else "tokenize,ner")
            for (index, start, _), result in zip(batch, results, strict=True):
                sentences[index] += [words_of(sentence, start) for sentence in result.sentences]
                found[index] += [Name(start + e.start_char, start + e.end_char, e.type) for e in result.ents]
        return sentences, found

    def _parse(self, sentences: list[list[Word]]) -> None:
        """Fill in the words' tags, lemmas and dependencies."""
        for batch in _batches(sentences, lambda words: sum(len(word.form) + 1 for word in words)):
            # Until it is parsed, a word's lemma is its text as the tokenizer gave it.
            rows = [[{"id": n, "text": w.lemma} for n, w in enumerate(words, 1)] for words in batch]
            result = self.nlp.process(stanza.Document(rows), processors="pos,lemma,depparse")
            for words, sentence in zip(batch, result.sentences, strict=True):
                words[:] = [
                    _word(parsed, word.form, word.start)
                    for word, parsed in zip(words, sentence.words, strict=True)
                ]


def words_of(sentence: stanza.models.common.doc.Sentence, offset: int = 0) -> list[Word]:
    """A Stanza sentence's words. Only tokens are sure to have offsets, so the words get theirs from those."""
    words = []
    for token in sentence.tokens:
        # Stanza rewrites some tokens, such as very long ones, so the form is taken from the text.
        form = sentence.doc.text[token.start_char : token.end_char]
        surface = SurfaceToken(form, "", [_word(word, word.text) for word in token.words])
        surface.place(offset + token.start_char)
        words += surface.words
    return words


def _word(word: stanza.models.common.doc.Word, form: str, start: int = 0) -> Word:
    tags = word.upos or "_", word.xpos or "_", word.feats or "_"
    return Word(form, word.lemma or word.text, *tags, word.head or 0, word.deprel or "_", start)


def _with_two_names(document: Document, sentences: list[list[Word]], names: list[Name]) -> list[list[Word]]:
    """The sentences that `assemble` will keep, with no word astride the edge of a name."""
    kept = [parsed.tokens for parsed in assemble(document, map(convert, sentences), names)]
    starts = [tokens[0].start for tokens in kept]
    edges = sorted({edge for name in names for edge in (name.start, name.end)})
    return [
        [part for word in words for part in _cut(word, edges)]
        for words in sentences
        if (after := bisect_right(starts, words[0].start)) and words[0].start < kept[after - 1][-1].end
    ]


def _cut(word: Word, edges: list[int]) -> list[Word]:
    end = word.start + len(word.form)
    if not (inside := edges[bisect_right(edges, word.start) : bisect_left(edges, end)]):
        return [word]
    parts = ((a, word.form[a - word.start : b - word.start]) for a, b in pairwise([word.start, *inside, end]))
    return [replace(word, form=form, lemma=form, start=start) for start, form in parts if form.strip()]


def _batches(items: Iterable[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    batch, total = [], 0
    for item in items:
        batch.append(item)
        if (total := total + size(item)) >= BATCH_CHARACTERS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
