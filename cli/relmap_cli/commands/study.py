"""`relmap study`."""

import gc
from pathlib import Path
from typing import Annotated, Literal

import typer

from relmap.errors import InputError
from relmap_cli import extraction_options as shared
from relmap_cli.terminal import output, progress_bar, show_table


def study(
    corpus: Annotated[
        str,
        typer.Argument(
            help="A stored corpus, a path to documents, or the file of `extract --include-rejected`."
        ),
    ],
    reference: Annotated[
        str | None, typer.Option(help="A file or a stored reference, for Tables 3 to 5.")
    ] = None,
    method: Annotated[
        Literal["paper", "semantic"] | None, typer.Option(help="Study one method.", show_default="both")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    as_markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown.")] = False,
    targets: Annotated[
        list[Path] | None,
        typer.Option("--output", "-o", help="Also write this .md or .json file. Repeatable."),
    ] = None,
    filter: shared.Filter = None,
) -> None:
    """Repeat the paper's study: cluster before and after filtering, and print Tables 1 to 5."""
    from relmap_cli.study.experiment import METHODS, run_study
    from relmap_cli.study.sources import read_candidates, read_reference
    from relmap_cli.study.tables import markdown, remarks, tables

    if as_json and as_markdown:
        raise InputError("Give either --json or --markdown.", "-o study.json -o study.md writes both.")
    for target in targets or []:
        if target.suffix not in (".md", ".json"):
            raise InputError(f"{target}: the format is not known.", "Name it *.md or *.json.")
        if target.resolve() in (Path(source).resolve() for source in (corpus, reference) if source):
            raise InputError(f"{target} is both an input and the output.", "Give -o another file.")
    gc.set_threshold(1_000_000)  # candidates hold no cycles, and are too many to scan again and again
    labels = read_reference(reference) if reference else None
    with progress_bar() as progress:
        candidates = read_candidates(corpus, shared.extraction_options(filter=filter), progress)
        results = run_study(candidates, labels, [method] if method else METHODS, progress)

    texts = {".json": results.model_dump_json(indent=2) + "\n", ".md": markdown(results)}
    if as_json or as_markdown:
        print(texts[".json" if as_json else ".md"], end="")
    else:
        for table in tables(results):
            show_table(*table)
        print("\n".join(remarks(results)))
    for target in targets or []:
        with output(target) as stream:
            stream.write(texts[target.suffix].encode())
