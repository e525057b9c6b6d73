"""`relmap delete`."""

import sys
from contextlib import suppress
from typing import Annotated

import typer

from relmap.errors import InputError, NotFoundError
from relmap_cli.terminal import note


def delete(
    corpus: Annotated[str, typer.Argument(help="The corpus's name.")],
    document: Annotated[str | None, typer.Option(help="Delete only the document with this id.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also delete its maps, edits, evaluations and references.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Ask nothing.")] = False,
) -> None:
    """Delete a stored corpus, or one of its documents."""
    from relmap_cli.embedded import connect

    with connect() as client:
        if document is not None:
            client.extractor.delete_document(corpus, document)
            note(f"Deleted {document}. `relmap run --name {corpus}` refreshes the map.")
            return
        clusterings = list(client.clusterer.clusterings(corpus))
        references = list(client.references.references(corpus))
        evaluations = list(client.evaluator.evaluations(corpus=corpus))
        copies = f"{len(clusterings)} maps, {len(evaluations)} evaluations and {len(references)} references"
        has_copies = bool(clusterings or references or evaluations)
        if not has_copies:
            client.extractor.corpus(corpus)  # says so if there is nothing to delete
        if not yes:
            if not sys.stdin.isatty():
                raise InputError(
                    "Deleting cannot be undone, and there is no terminal to ask on.", "Add --yes."
                )
            typer.confirm(f"Delete the corpus {corpus!r}?", abort=True, err=True)
            if has_copies and not everything:
                everything = typer.confirm(f"{copies} hold its sentences. Delete them too?", err=True)
        with suppress(NotFoundError):
            client.extractor.delete_corpus(corpus)
        if everything:
            for evaluation in evaluations:
                client.evaluator.delete_evaluation(evaluation.id)
            for reference in references:
                client.references.delete(reference.name)
            with suppress(NotFoundError):
                client.clusterer.delete_map(corpus)
    note(
        f"Deleted {corpus}."
        + (f" {copies} stay; --all deletes them." if has_copies and not everything else "")
    )
