"""Facts without a verb: their precision on a labelled random sample, and how many posts they add."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.precision import on_sample
from benchmarks.report import Figure
from relmap.schemas.extraction import ExtractionOptions
from relmap.schemas.relations import Relation
from relmap_extractor.core.pipeline import Extractor
from relmap_extractor.core.rules.words import ROLES
from training.filter_labels import news_documents

SAMPLE = Path(__file__).with_name("verbless-sample.tsv")
"""Drawn at random from the verbless relations that were kept, and never trained on."""
POST_VERBS = frozenset(
    {"appoint", "chair", "coach", "elect", "head", "lead", "manage", "name", "run", "serve", "work"}
)
EVERY = 10


def run(data: Path) -> Iterator[Figure]:
    yield from on_sample(data, SAMPLE)
    yield from _posts(data)


def _posts(data: Path) -> Iterator[Figure]:
    """On every tenth article. A fact is a person and a body, however often a post links them."""
    documents = list(islice(news_documents(data), 0, None, EVERY))
    default, paper = Extractor(), Extractor(ExtractionOptions(filter="paper"))
    kept: list[Relation] = []
    with_verb: list[Relation] = []
    by_paper: list[Relation] = []
    for document, sentences in zip(documents, default.analyzer.pipe(documents), strict=True):
        kept += (found := default.relate(document, sentences).relations)
        verb_rule = paper.relate(document, sentences, include_rejected=True).relations
        by_paper += (relation for relation in verb_rule if relation.rejected_by is None)
        ids = {relation.id for relation in verb_rule}
        with_verb += (relation for relation in found if relation.id in ids)
    for note, baseline in (("only pairs with a verb between them", with_verb), ("--filter paper", by_paper)):
        yield Figure("Relations kept", len(kept), len(baseline), note)
        yield Figure("Distinct facts about posts", _count_posts(kept), _count_posts(baseline), note)


def _count_posts(relations: list[Relation]) -> int:
    return len(
        {
            frozenset((r.e1.name, r.e2.name))
            for r in relations
            if r.predicate
            and (r.e1.type == "PER") != (r.e2.type == "PER")
            and r.predicate.key in (ROLES if r.predicate.nominal else POST_VERBS)
        }
    )
