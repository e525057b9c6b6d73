"""Trains a filter on labelled candidates, and cross-validates it by document."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from relmap.errors import InputError
from relmap.progress import Progress, silent
from relmap_extractor.core.analysis.analyzer import Analyzer
from relmap_extractor.core.filters import crf
from relmap_extractor.core.filters.filtering import judge, screen
from relmap_extractor.core.filters.labels import Label, Labelled
from relmap_extractor.core.rules.candidates import Candidate, candidates
from relmap_extractor.core.rules.tree import Tree


@dataclass(slots=True)
class Example:
    """An analysed candidate, its label, and the document that it comes from."""

    candidate: Candidate
    label: Label
    document: str


def analyse(pairs: Sequence[Labelled], analyzer: Analyzer, kind: crf.Kind) -> Iterator[Example]:
    """The candidate of each labelled pair."""
    for labelled, sentences in zip(pairs, analyzer.pipe(p.pair for p in pairs), strict=True):
        if not sentences:
            raise InputError(f"The pair {labelled.pair.id} could not be analysed.", "Correct or remove it.")
        candidate = next(candidates(Tree(sentences[0]), verbless=kind != "paper", marked=True))
        yield Example(candidate, labelled.label, labelled.document)


def fit(kind: crf.Kind, examples: Iterable[Example]) -> crf.Filter:
    """Train on what the model will meet: candidates with good names that pass the filter's rules."""
    usable = (e for e in examples if e.label != "bad_name" and screen(kind, e.candidate) is None)
    if kind == "paper":
        usable = (e for e in usable if any(map(e.candidate.tree.is_verb, e.candidate.mid)))
    return crf.train(kind, ((e.candidate, e.label == "true") for e in usable))


def keeps(model: crf.Filter, examples: Iterable[Example], threshold: float) -> list[bool]:
    """Whether a filter keeps each example."""
    return [judge(model, example.candidate, threshold)[1] is None for example in examples]


def cross_validate(
    kind: crf.Kind,
    examples: Sequence[Example],
    extra: Sequence[Example] = (),
    folds: int = 4,
    threshold: float = 0.5,
    progress: Progress = silent,
) -> list[bool]:
    """Whether each example is kept by a filter that saw nothing of its document. `extra` only trains."""
    documents = sorted(
        {e.document for e in examples}, key=lambda name: hashlib.sha256(name.encode()).digest()
    )
    if len(documents) < folds:
        raise InputError(
            f"The labels come from {len(documents)} documents, too few for {folds} folds.",
            "Label candidates from more documents.",
        )
    fold_of = {document: i % folds for i, document in enumerate(documents)}
    kept: dict[int, bool] = {}
    for fold in range(folds):
        progress("cross-validating", fold, folds)
        model = fit(kind, (e for e in (*examples, *extra) if fold_of.get(e.document) != fold))
        held_out = [i for i, example in enumerate(examples) if fold_of[example.document] == fold]
        kept.update(zip(held_out, keeps(model, (examples[i] for i in held_out), threshold), strict=True))
    return [kept[i] for i in range(len(examples))]
