"""The paper's study: Tables 1 and 2 on the news, Tables 3 to 5 on the reference pairs.

The whole tables are left in `.benchmarks/study-*.md`.
"""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpus import CACHE, candidates
from benchmarks.report import RELMAP, Figure, timed
from relmap_cli.score_tables import MEASURES, span
from relmap_cli.study.experiment import Study


def run(data: Path) -> Iterator[Figure]:
    yield from news(data)
    for name in ("crf", "paper"):
        yield from reference(data, name)


def news(data: Path) -> Iterator[Figure]:
    study = _study("news", candidates(data))
    kept, found = (sum(getattr(row, field) for row in study.funnel) for field in ("kept", "candidates"))
    yield Figure("News: candidates kept", kept, found, "before filtering")
    for method, results in study.methods.items():
        for field in ("expected_density", "expected_density_stein", "connectivity"):
            after, before = (
                getattr(side, field) for side in (results.internal_after, results.internal_before)
            )
            yield Figure(f"News, method `{method}`: `{field}`", after, before, "before filtering")


def reference(data: Path, filter_name: str) -> Iterator[Figure]:
    pairs, labels = data / "reference" / "pairs.jsonl.gz", data / "reference" / "labels.tsv"
    study = _study(f"reference-{filter_name}", pairs, "--reference", labels, "--filter", filter_name)
    if use := study.reference:
        yield Figure(
            f"Filter `{filter_name}`: labelled pairs kept", use.kept, use.labelled, "all labelled pairs"
        )
    compared = {method: results.external for method, results in study.methods.items() if results.external}
    for method, comparison in compared.items():
        for path in ("pairwise.precision", "pairwise.recall", "pairwise.f1", "bcubed.f1"):
            change = comparison.differences[path]
            note = f"before filtering; difference {span(change.interval)}"
            yield Figure(
                f"Filter `{filter_name}`, method `{method}`: {MEASURES[path]}",
                change.second,
                change.first,
                note,
            )


def _study(name: str, *arguments: object) -> Study:
    as_json, as_markdown = CACHE / f"study-{name}.json", CACHE / f"study-{name}.md"
    timed(*RELMAP, "study", *arguments, "-o", as_json, "-o", as_markdown)
    return Study.model_validate_json(as_json.read_text())
