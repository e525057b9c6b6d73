"""`relmap extract`: documents to a file of relations, with no server or store."""

import gzip
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, cast

import typer

from relmap.errors import InputError
from relmap.progress import Progress
from relmap_cli import extraction_options as shared
from relmap_cli.terminal import failure_notes, note, output, progress_bar

if TYPE_CHECKING:
    from relmap.schemas.documents import Document
    from relmap.schemas.relations import Relation
    from relmap_extractor.core.pipeline import Extraction

SKIPS_SHOWN = 10


def extract(
    paths: shared.Paths,
    target: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write relations.jsonl here, not to standard output."),
    ] = None,
    filter: shared.Filter = None,
    analyzer: shared.Analyzer = None,
    threshold: shared.Threshold = None,
    watch_list: shared.WatchList = None,
    entity_types: shared.EntityTypes = None,
    filter_model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A filter that `relmap train-filter` wrote.")
    ] = None,
    include_rejected: Annotated[
        bool, typer.Option("--include-rejected", help="Also write dropped candidates, with `rejected_by`.")
    ] = False,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Processes, of about 400 MB each.")] = 1,
) -> None:
    """Find the relations in documents, and write one a line."""
    from relmap.formats.relations import write_relations
    from relmap.settings import Settings
    from relmap_extractor.core.filters.heuristics import mark_repeats
    from relmap_extractor.core.workers import extract_in_processes, slim_down

    options = shared.extraction_options(analyzer, filter, threshold, watch_list, entity_types)
    settings = Settings(filter_model=filter_model) if filter_model else Settings()
    slim_down(options, settings)
    if target:
        _refuse_to_overwrite(target, [*paths, *(path for path in (watch_list, filter_model) if path)])
    counts: Counter[str] = Counter()
    extractions = extract_in_processes(
        _read(paths, target, counts), options, settings, workers, include_rejected
    )
    with (
        output(target) as raw,
        _packed(raw, target) as stream,
        progress_bar() as progress,
        closing(extractions),
    ):
        relations = _relations(extractions, counts, progress)
        for relation in mark_repeats(relations) if options.filter == "paper" else relations:
            counts["rejected" if relation.rejected_by else "kept"] += 1
            if include_rejected or not relation.rejected_by:
                write_relations([relation], cast(BinaryIO, stream))
        if not counts["documents"]:
            raise InputError("No document could be read, so nothing was written.")

    asides = {
        "Rejected candidates": counts["rejected"] if include_rejected else 0,
        "Sentences skipped": counts["skipped"],
        "Files or records that failed": counts["failed"],
    }
    note(
        f"Documents: {counts['documents']:,}. Relations: {counts['kept']:,}."
        + "".join(f" {label}: {count:,}." for label, count in asides.items() if count)
    )
    if counts["failed"]:
        raise typer.Exit(1)


def _read(paths: list[Path], target: Path | None, counts: Counter[str]) -> "Iterator[Document]":
    from relmap.formats.documents import read_paths
    from relmap.schemas.documents import Failure

    report = failure_notes()
    for item in read_paths(paths):
        if not isinstance(item, Failure):
            yield item
        elif not (target and Path(item.source).resolve() == target.resolve()):  # the last run's output
            counts["failed"] += 1
            report(item)


def _relations(
    extractions: "Iterable[Extraction]", counts: Counter[str], progress: Progress
) -> "Iterator[Relation]":
    for extraction in extractions:
        counts["documents"] += 1
        progress("documents", counts["documents"], None)
        for reason in extraction.skipped:
            counts["skipped"] += 1
            if counts["skipped"] <= SKIPS_SHOWN:
                note(f"{extraction.document.id}: skipped. {reason}")
        yield from extraction.relations


def _packed(stream: BinaryIO, target: Path | None) -> "gzip.GzipFile | nullcontext[BinaryIO]":
    zipped = target is not None and target.suffix == ".gz"
    return gzip.GzipFile("", "wb", 5, stream, mtime=0) if zipped else nullcontext(stream)


def _refuse_to_overwrite(target: Path, inputs: list[Path]) -> None:
    """An earlier output may lie in an input folder, but no document may."""
    from relmap.formats.documents import read_paths
    from relmap.schemas.documents import Document

    if target.is_dir():
        raise InputError(f"{target} is a folder.", "Give -o a file.")
    if not target.is_file():
        return
    named = any(path.is_file() and target.samefile(path) for path in inputs)
    in_folder = any(target.resolve().is_relative_to(path.resolve()) for path in inputs if path.is_dir())
    if named or (in_folder and any(isinstance(item, Document) for item in read_paths([target]))):
        raise InputError(f"{target} is both an input and the output.", "Give -o another file.")
