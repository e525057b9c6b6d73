"""The default filter beside the paper's, cross-validated in four folds by document."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.report import Figure
from relmap_cli.commands.train_filter import scores
from relmap_extractor.core.filters import crf, heuristics, training
from relmap_extractor.core.filters.labels import read_labels
from relmap_extractor.core.pipeline import Extractor
from training.filter_labels import EXTRA, write_pairs

PAPER = "the paper's heuristics and CRF, on the same labels"


def run(data: Path) -> Iterator[Figure]:
    labels = data / "filter" / "pairs.jsonl"
    examples, for_paper = _analyse(labels, "crf"), _analyse(labels, "paper")
    with tempfile.TemporaryDirectory() as folder:
        added = write_pairs(data, EXTRA, Path(folder, "extra.jsonl"))
        extra, extra_for_paper = _analyse(added, "crf"), _analyse(added, "paper")
    ours = scores(training.cross_validate("crf", examples, extra), examples)
    paper = scores(training.cross_validate("paper", for_paper, extra_for_paper), for_paper)
    yield Figure("Precision", ours["precision"], paper["precision"], PAPER)
    yield Figure("Recall", ours["recall"], paper["recall"], PAPER)
    yield Figure("F1", ours["f1"], paper["f1"], PAPER)
    seen = "precision_with_bad_names"
    yield Figure("Precision, bad names counted as false", ours[seen], paper[seen], PAPER)
    alone = scores(training.cross_validate("crf", examples), examples)
    rules = scores([heuristics.reject(example.candidate) is None for example in for_paper], for_paper)
    yield Figure(
        f"F1 without the {len(extra):,} added labels", alone["f1"], rules["f1"], "the heuristics alone"
    )
    for threshold in (0.3, 0.7, 0.9):
        other = scores(training.cross_validate("crf", examples, extra, threshold=threshold), examples)
        yield Figure(
            f"Precision / recall at {threshold}", f"{other['precision']:.3f} / {other['recall']:.3f}"
        )


def _analyse(path: Path, kind: crf.Kind) -> list[training.Example]:
    return list(training.analyse(read_labels(path), Extractor().analyzer, kind))
