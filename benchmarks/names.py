"""How often both names of a kept relation are right, on news with gold entities."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import spacy

from benchmarks.report import Figure
from relmap.formats.spans import entity_type
from relmap.schemas.documents import Document, Span
from relmap.schemas.relations import Entity
from relmap.settings import Settings
from relmap_extractor.core.analysis.spacy_model import locate
from relmap_extractor.core.pipeline import Extractor
from relmap_extractor.core.sentences import NAMED

_CORE = re.compile(r"(?:[Tt]he\s+)?(.*?)(?:\s*['’]s?|\.)?", re.DOTALL)


def run(data: Path) -> Iterator[Figure]:
    articles = [json.loads(line) for line in (data / "names" / "conll2020.jsonl").read_bytes().splitlines()]
    plain = [Document(id=article["id"], text=article["text"]) for article in articles]
    ours, stock = (judge(documents, articles) for documents in (plain, _with_stock_names(plain)))
    note = "spaCy's own names, same filter"
    yield Figure("kept relations with both names right", _share(ours), _share(stock), note)
    yield Figure(
        "the same, on the half kept aside while tuning", _share(ours[1::2]), _share(stock[1::2]), note
    )
    yield Figure("right relations kept", sum(map(sum, ours)), sum(map(sum, stock)), note)


def judge(documents: Iterable[Document], articles: Sequence[dict[str, Any]]) -> list[list[bool]]:
    """For each document's kept relations, whether both names match the gold in span and type."""
    verdicts = []
    for extraction, article in zip(Extractor().pipe(documents), articles, strict=True):
        text = article["text"]
        gold = {key(text, Span(**span)) for span in article["gold"]}
        verdicts.append([{key(text, r.e1), key(text, r.e2)} <= gold for r in extraction.relations])
    return verdicts


def key(text: str, name: Span | Entity) -> tuple[int, int, str]:
    """A leading "the" and a trailing possessive or full stop do not count."""
    core = _CORE.fullmatch(text, name.start, name.end)
    assert core
    return *core.span(1), name.type


def _with_stock_names(documents: Sequence[Document]) -> Iterator[Document]:
    nlp = spacy.load(locate(Settings()), enable=["ner"])
    for document, doc in zip(documents, nlp.pipe(document.text for document in documents), strict=True):
        spans = (Span(start=e.start_char, end=e.end_char, type=entity_type(e.label_)) for e in doc.ents)
        yield document.model_copy(update={"entities": [span for span in spans if span.type in NAMED]})


def _share(verdicts: Sequence[Sequence[bool]]) -> float:
    return sum(map(sum, verdicts)) / sum(map(len, verdicts))
