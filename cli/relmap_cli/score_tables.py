"""Scores as tables for a reader."""

import re
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from relmap_cli.terminal import cell

if TYPE_CHECKING:
    from relmap.schemas.scores import Comparison, ErrorReport, Interval, Mistake, Scores

MEASURES = {
    "pairwise.precision": "Pairwise precision",
    "pairwise.recall": "Pairwise recall",
    "pairwise.f1": "Pairwise F1",
    "pairwise.f_beta": "Pairwise F-beta",
    "pairwise.jaccard": "Pairwise Jaccard",
    "macro_recall": "Recall averaged over clusters",
    "bcubed.precision": "B³ precision",
    "bcubed.recall": "B³ recall",
    "bcubed.f1": "B³ F1",
    "bcubed.f_beta": "B³ F-beta",
    "purity": "Purity",
    "inverse_purity": "Inverse purity",
    "mi": "MI",
    "nmi": "NMI",
    "homogeneity": "Homogeneity",
    "completeness": "Completeness",
    "ari": "ARI",
}
_PIECES = 4


class Table(NamedTuple):
    """The arguments of `terminal.show_table`."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    def markdown(self) -> str:
        """The table under a heading, with no text in it read as markup."""
        numeric = (any(isinstance(row[n], int | float) for row in self.rows) for n in range(len(self.header)))
        header, *rows = (f"| {' | '.join(map(_escaped, row))} |" for row in (self.header, *self.rows))
        rule = "|" + "".join("--:|" if right else "---|" for right in numeric)
        return "\n".join([f"### {_escaped(self.title)}", "", header, rule, *rows, ""])


def score_tables(scores: "Scores", beta: float, confidence: float) -> Iterator[Table]:
    """The measures, the counts, and whichever of groups and errors there are."""
    rows: list[list[object]] = []
    for path, name in _measures(beta).items():
        value = attrgetter(path)(scores)
        rows.append([name, value, span(scores.intervals.get(path))] if scores.intervals else [name, value])
    yield Table("Scores", ["Measure", "Value", f"{confidence * 100:g}% interval"][: len(rows[0])], rows)
    yield from _details({"Value": scores})


def comparison_tables(comparison: "Comparison", beta: float, confidence: float) -> Iterator[Table]:
    """The same for a baseline and a clustering side by side."""
    sides = {"first": "baseline", "second": "predicted", None: ""}
    rows = [
        [
            name,
            change.first,
            change.second,
            change.difference,
            span(change.interval),
            change.p_value,
            sides[change.better],
        ]
        for path, name in _measures(beta).items()
        if (change := comparison.differences.get(path))
    ]
    header = [
        "Measure",
        "Baseline",
        "Predicted",
        "Difference",
        f"{confidence * 100:g}% interval",
        "p",
        "Better",
    ]
    yield Table("Scores", header, rows)
    yield from _details({"Baseline": comparison.first, "Predicted": comparison.second})


def span(interval: "Interval | None") -> str | None:
    return f"{interval.low:.3f} to {interval.high:.3f}" if interval else None


def _measures(beta: float) -> dict[str, str]:
    return {path: name for path, name in MEASURES.items() if beta != 1 or not path.endswith("f_beta")}


def _details(sides: dict[str, "Scores"]) -> Iterator[Table]:
    counts = {
        "Reference items": "items",
        "Coverage": "coverage",
        "Reference items not predicted": "missing",
        "Reference items in a cluster of two or more": "grouped",
        "Other predicted items, left out": "extra",
        "Reference clusters": "reference_clusters",
        "Predicted clusters": "predicted_clusters",
        **{f"Pairs, {name.upper()}": f"pairwise.{name}" for name in ("tp", "fp", "fn", "tn")},
    }
    rows = [[name, *map(attrgetter(path), sides.values())] for name, path in counts.items()]
    yield Table("Counts", ["Count", *sides], rows)
    for side, scores in sides.items():
        suffix = f" ({side.lower()})" if len(sides) > 1 else ""
        if scores.groups:
            yield _groups(f"Groups{suffix}", scores.groups)
        if scores.errors:
            yield from _errors(scores.errors, suffix)


def _groups(title: str, groups: dict[str, "Scores"]) -> Table:
    columns = {"Items": "items", "P": "pairwise.precision", "R": "pairwise.recall", "F1": "pairwise.f1"}
    columns |= {"B³ F1": "bcubed.f1", "Purity": "purity", "NMI": "nmi", "ARI": "ari"}
    resampled = any(scores.intervals for scores in groups.values())
    rows = [
        [
            name,
            *attrgetter(*columns.values())(scores),
            *[span((scores.intervals or {}).get("pairwise.f1"))] * resampled,
        ]
        for name, scores in groups.items()
    ]
    return Table(title, ["Group", *columns, *["F1 interval"] * resampled], rows)


def _errors(report: "ErrorReport", suffix: str) -> Iterator[Table]:
    for title, cost, mistakes in (
        ("Reference clusters that were split", "Pairs lost", report.splits),
        ("Predicted clusters that merge several", "False pairs", report.merges),
    ):
        rows = [
            [mistake.cluster, mistake.size, mistake.pairs, mistake.parts, _pieces(mistake)]
            for mistake in mistakes
        ]
        if rows:
            yield Table(
                title + suffix, ["Cluster", "Items", cost, "Parts", "Largest parts, with an example"], rows
            )


def _pieces(mistake: "Mistake") -> str:
    largest = sorted(mistake.pieces, key=lambda piece: -piece.size)[:_PIECES]
    return "\n".join(
        f"{piece.size} in {piece.cluster or 'no cluster'}: {piece.examples[0]}" for piece in largest
    )


def _escaped(value: object) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]|(?<=:)//|(?<=www)\.", r"\\\g<0>", cell(value)).replace("\n", " ")
