"""`relmap cluster`: group the relations of a file into types."""

import gc
import io
from pathlib import Path
from typing import Annotated, Literal

import typer

from relmap.errors import InputError
from relmap_cli.terminal import note, output, progress_bar, show_types

TYPES_SHOWN = 15


def cluster(
    path: Annotated[
        Path, typer.Argument(metavar="RELATIONS", help="What `relmap extract` wrote; - for standard input.")
    ],
    target: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write clusters.tsv here, not to standard output.")
    ] = None,
    method: Annotated[
        Literal["semantic", "paper"],
        typer.Option(help="Group by meaning, or by shared words as the paper does."),
    ] = "semantic",
    threshold: Annotated[
        float | None,
        typer.Option(help="The similarity needed, above 0 and up to 1. Higher gives finer types."),
    ] = None,
    inflation: Annotated[float, typer.Option(help="MCL's inflation, for the paper's method.")] = 2.0,
    include_rejected: Annotated[
        bool, typer.Option("--include-rejected", help="Also cluster the candidates that a filter dropped.")
    ] = False,
) -> None:
    """Group relations into named types, and write the cluster of each."""
    gc.disable()  # relations hold no cycles, and scanning them again and again costs more than reading them
    from relmap.formats.partitions import write_partition
    from relmap.formats.relations import read_relations, source_name
    from relmap.schemas.clusterings import ClusteringOptions
    from relmap_clusterer.core import pipeline

    options = ClusteringOptions(
        method=method, threshold=threshold, inflation=inflation, include_rejected=include_rejected
    )
    if target and target.is_file() and path.is_file() and target.samefile(path):
        raise InputError(f"{target} is both the input and the output.", "Give -o another file.")
    with output(target) as stream, progress_bar() as progress:
        progress("reading", 0, None)
        relations = read_relations(path)
        partition = pipeline.cluster(relations, options, progress=progress)
        table = io.StringIO()
        write_partition(partition.assignments, table)
        stream.write(table.getvalue().encode())

    if not relations:
        note(f"{source_name(path)} holds no relations.")
    if rejected := len(relations) - len(partition.assignments):
        note(f"Rejected candidates left out: {rejected:,}. --include-rejected clusters them too.")
    if partition.clusters:
        title = f"{len(partition.assignments):,} relations in {len(partition.clusters):,} types"
        show_types(title, partition.clusters[:TYPES_SHOWN], stderr=True)
    _abandon(relations, partition)


def _abandon(*objects: object) -> None:
    """Leave these to the end of the process: freeing them one by one would take a tenth of the run."""
    cycle = list(objects)
    cycle.append(cycle)
    gc.freeze()
