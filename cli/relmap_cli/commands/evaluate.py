"""`relmap evaluate`."""

from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from relmap.errors import InputError
from relmap.progress import silent
from relmap_cli.terminal import note, progress_bar, show_table


def evaluate(
    predicted: Annotated[Path, typer.Argument(help="A table of id and cluster, mcl's output, or JSON.")],
    reference: Annotated[Path, typer.Argument(help="The right clusters, in any of the same forms.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
    intervals: Annotated[bool, typer.Option("--intervals", help="Add confidence intervals.")] = False,
    errors: Annotated[int, typer.Option(help="Explain this many of the worst splits and merges.")] = 0,
    baseline: Annotated[Path | None, typer.Option(help="A second clustering, to compare with.")] = None,
    groups: Annotated[Path | None, typer.Option(help="A table of id and group. Each is scored too.")] = None,
    group_prefix: Annotated[
        str | None,
        typer.Option(metavar="MARK", help="Group by what precedes this mark in the reference's labels."),
    ] = None,
    beta: Annotated[float, typer.Option(help="The weight of recall in F-beta.")] = 1.0,
    confidence: Annotated[float, typer.Option(help="The level of the intervals.")] = 0.95,
    resamples: Annotated[int, typer.Option(help="How often to resample for them.")] = 200,
    seed: Annotated[int, typer.Option(help="The same seed gives the same intervals.")] = 0,
    literal: Annotated[
        bool, typer.Option("--literal", help="Take labels such as 'Buy', 'buy' and 'n/a' as written.")
    ] = False,
) -> None:
    """Score a clustering against a reference."""
    from relmap.formats.partitions import read_partition
    from relmap_cli.score_tables import comparison_tables, score_tables
    from relmap_evaluator import core

    if groups and group_prefix:
        raise InputError("Give either --groups or --group-prefix.")
    read = partial(read_partition, literal=literal)
    guess, truth = read(predicted), read(reference)
    grouping = read(groups) if groups else None
    if group_prefix:
        grouping = {item: label.partition(group_prefix)[0] for item, label in truth.items()}
    options = {"beta": beta, "errors": errors, "confidence": confidence, "resamples": resamples, "seed": seed}
    with progress_bar() if intervals or baseline else nullcontext(silent) as progress:
        if baseline:
            comparison = core.compare(
                read(baseline), guess, truth, groups=grouping, progress=progress, **options
            )
            scores, tables = comparison.second, comparison_tables(comparison, beta, confidence)
        else:
            scores = core.evaluate(
                guess, truth, groups=grouping, progress=progress, intervals=intervals, **options
            )
            tables = score_tables(scores, beta, confidence)
    if scores.missing:
        note(
            f"{predicted} lacks {scores.missing:,} of the reference's items. Each counts as a cluster of one."
        )
    if as_json:
        print((comparison if baseline else scores).model_dump_json(indent=2))
        return
    for table in tables:
        show_table(*table)
    for reason in dict.fromkeys(scores.undefined.values()):
        print(f"– is undefined: {reason}")
