"""A study laid out as the paper's five tables, and its finding."""

from collections.abc import Iterator
from operator import attrgetter
from typing import TypeVar

from relmap.schemas.corpora import FunnelRow
from relmap.schemas.scores import Comparison, InternalScores, Scores
from relmap_cli.score_tables import MEASURES, Table, span
from relmap_cli.study.experiment import MethodResults, Study

Grouped = TypeVar("Grouped", Scores, InternalScores)

POOLED = "all"
_CLUSTERS_SHOWN = 5
_EFFECTS = {"second": "helps", "first": "hurts", None: "no clear effect"}


def tables(study: Study) -> Iterator[Table]:
    """Table 1, then each further table for each method, then the findings."""
    yield _volumes(study.funnel)
    for method, results in study.methods.items():
        yield _internal(method, results)
    compared = {method: results.external for method, results in study.methods.items() if results.external}
    for table in (_grouped, _external):
        yield from (table(method, comparison) for method, comparison in compared.items())
    yield from (_splits(method, study.methods[method]) for method in compared)
    yield from (_finding(method, comparison) for method, comparison in compared.items())


def remarks(study: Study) -> Iterator[str]:
    """What the tables rest on, and what they come to."""
    if all(row.kept == row.candidates for row in study.funnel):
        yield "No candidate is rejected, so both runs are the same. Extract with --include-rejected."
    if use := study.reference:
        yield (
            f"Of {use.labelled:,} labelled relations the corpus holds {use.candidates:,}. "
            f"Both runs are scored on the {use.kept:,} that the filter keeps."
        )
    for method, results in study.methods.items():
        pairs = [
            pair
            for name, *pair in _side_by_side(results.internal_before, results.internal_after)
            if name != POOLED
        ]
        denser = sum(
            (after.expected_density or 0) > (before.expected_density or 0) for before, after in pairs
        )
        closer = sum(after.connectivity < before.connectivity for before, after in pairs)
        yield (
            f"Method {method}: filtering improves expected density for {denser} of {len(pairs)} type pairs, "
            f"and connectivity for {closer}."
        )


def markdown(study: Study) -> str:
    """The tables and the remarks."""
    return "\n".join(
        [*(table.markdown() for table in tables(study)), *(f"- {line}" for line in remarks(study)), ""]
    )


def _volumes(funnel: list[FunnelRow]) -> Table:
    counts = {row.type_pair: [row.candidates, *row.after.values(), row.kept] for row in funnel}
    counts[POOLED] = [sum(column) for column in zip(*counts.values(), strict=True)]
    header = ["Type", "Candidates", *(f"After {step}" for step in funnel[0].after), "Kept", "Share"]
    return Table(
        "Table 1. Volume of candidates",
        header,
        [[name, *row, row[-1] / row[0]] for name, row in counts.items()],
    )


def _internal(method: str, results: MethodResults) -> Table:
    columns = {
        "Density": "expected_density",
        "Stein's": "expected_density_stein",
        "Connectivity": "connectivity",
    }
    rows = [
        [
            name,
            *(getattr(side, field) for field in columns.values() for side in (before, after)),
            after.sampled,
        ]
        for name, before, after in _side_by_side(results.internal_before, results.internal_after)
    ]
    header = ["Type", *(label for name in columns for label in (f"{name} before", "after")), "Sample"]
    return Table(
        f"Table 2. Internal measures, method {method} (high density and low connectivity are good)",
        header,
        rows,
    )


def _grouped(method: str, comparison: Comparison) -> Table:
    rows = [
        [name, after.items, before.grouped, before.grouped_share, after.grouped, after.grouped_share]
        for name, before, after in _side_by_side(comparison.first, comparison.second)
    ]
    header = ["Type", "Reference", "Before", "Share", "After", "Share"]
    return Table(f"Table 3. Reference relations grouped, method {method}", header, rows)


def _external(method: str, comparison: Comparison) -> Table:
    columns = {"P": "pairwise.precision", "R": "pairwise.recall", "F1": "pairwise.f1"}
    columns |= {name.upper(): f"pairwise.{name}" for name in ("tp", "fp", "fn")}
    columns |= {"Purity": "purity", "NMI": "nmi", "B³ F1": "bcubed.f1"}
    rows = [
        [name, step, *attrgetter(*columns.values())(scores)]
        for name, before, after in _side_by_side(comparison.first, comparison.second)
        for step, scores in (("before", before), ("after", after))
    ]
    return Table(f"Table 4. External measures, method {method}", ["Type", "Filtering", *columns], rows)


def _splits(method: str, results: MethodResults) -> Table:
    rows = [
        [
            split.type_pair,
            split.relation,
            split.parts,
            ", ".join(f"{{{', '.join(c)}}}" for c in split.clusters[:_CLUSTERS_SHOWN]),
        ]
        for split in results.splits
    ]
    header = ["Type", "Relation", "Clusters", "Wordings of the main ones"]
    return Table(f"Table 5. The most split relations after filtering, method {method}", header, rows)


def _finding(method: str, comparison: Comparison) -> Table:
    rows = [
        [
            MEASURES[path],
            change.first,
            change.second,
            change.difference,
            span(change.interval),
            _EFFECTS[change.better],
        ]
        for path in ("pairwise.precision", "pairwise.recall", "pairwise.f1", "bcubed.f1", "purity", "nmi")
        if (change := comparison.differences.get(path))
    ]
    header = ["Measure", "Before", "After", "Difference", "95% interval", "Filtering"]
    return Table(f"Does filtering help method {method}?", header, rows)


def _side_by_side(before: Grouped, after: Grouped) -> Iterator[tuple[str, Grouped, Grouped]]:
    """The type pairs that outlive the filter, then all of them pooled."""
    earlier = before.groups or {}
    yield from ((name, earlier[name], scores) for name, scores in (after.groups or {}).items())
    yield POOLED, before, after
