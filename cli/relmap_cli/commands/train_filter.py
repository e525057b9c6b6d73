"""`relmap train-filter`: fit the filter to your own labels, and see how well it does."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from relmap.errors import InputError
from relmap_cli.terminal import note, output, progress_bar, show_table

if TYPE_CHECKING:
    from relmap_extractor.core.filters.training import Example

COLUMNS = ["Filter", "Precision", "Recall", "F1", "Precision with bad names"]


def train_filter(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="LABELS...",
            help='JSONL: relations from `relmap extract --include-rejected`, or marked pairs, with a "label"'
            ' of true, false or "bad_name".',
        ),
    ],
    target: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the model here. Without it, only score.")
    ] = None,
    extra: Annotated[
        list[Path] | None, typer.Option(help="More labels, which are trained on and never scored.")
    ] = None,
    kind: Annotated[
        Literal["crf", "paper"], typer.Option("--filter", help="Which of the two filters to train.")
    ] = "crf",
    folds: Annotated[int, typer.Option(min=2, max=100, help="Folds of documents for cross-validation.")] = 4,
    threshold: Annotated[float, typer.Option(min=0, max=1, help="The confidence at which to score.")] = 0.5,
    analyzer: Annotated[Literal["spacy", "stanza"], typer.Option(help="What parses the labels.")] = "spacy",
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
) -> None:
    """Train the relation filter on labelled candidates, and print its cross-validated scores."""
    import json

    from relmap.schemas.extraction import ExtractionOptions
    from relmap.settings import Settings
    from relmap_extractor.core.analysis.analyzer import load_analyzer
    from relmap_extractor.core.filters import crf, training
    from relmap_extractor.core.filters.labels import read_labels

    scored, added = ([pair for path in group for pair in read_labels(path)] for group in (paths, extra or []))
    if target and target.is_file() and any(map(target.samefile, [*paths, *(extra or [])])):
        raise InputError(f"{target} is both labels and the output.", "Give -o another file.")
    options = ExtractionOptions(analyzer=analyzer, threshold=threshold)
    with progress_bar() as progress:
        analysed = []
        for example in training.analyse(scored + added, load_analyzer(options, Settings()), kind):
            analysed.append(example)
            progress("analysing", len(analysed), len(scored) + len(added))
        examples, others = analysed[: len(scored)], analysed[len(scored) :]
        kept = training.cross_validate(kind, examples, others, folds, threshold, progress)
        if target:
            with output(target) as stream:
                stream.write(training.fit(kind, analysed).to_bytes())
    results = {
        "cross_validated": scores(kept, examples),
        "shipped": scores(training.keeps(crf.load(kind), examples, threshold), examples),
    }
    if as_json:
        print(json.dumps({"labels": len(examples), "folds": folds, **results}))
    else:
        names = ("Yours, cross-validated", "The shipped one")
        rows = [(name, *result.values()) for name, result in zip(names, results.values(), strict=True)]
        show_table(f"{len(examples):,} labels, {folds} folds by document", COLUMNS, rows)
    if target:
        note(f"Set RELMAP_FILTER_MODEL={target.resolve()} to use this model for --filter {kind}.")


def scores(kept: Sequence[bool], examples: "Sequence[Example]") -> dict[str, float | None]:
    """Scores among good names, and the precision that a user sees, where a bad name is an error."""
    from relmap_evaluator.core import evaluate_binary

    truth = [example.label == "true" for example in examples]
    good = [i for i, example in enumerate(examples) if example.label != "bad_name"]
    named = evaluate_binary([kept[i] for i in good], [truth[i] for i in good])
    return {
        "precision": named.precision,
        "recall": named.recall,
        "f1": named.f1,
        "precision_with_bad_names": evaluate_binary(kept, truth).precision,
    }
