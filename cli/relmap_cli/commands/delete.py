"""`relmap delete`."""

import shlex
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from relmap.errors import InputError, NotFoundError
from relmap_cli.commands.query import Corpus
from relmap_cli.terminal import note

if TYPE_CHECKING:
    from relmap.client import Client


def delete(
    corpus: Corpus,
    document: Annotated[str | None, typer.Option(help="Delete only the document with this id.")] = None,
    old_maps: Annotated[
        bool, typer.Option("--old-maps", help="Delete only the maps before the latest. Edits stay.")
    ] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Also delete its maps, edits, evaluations and references.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Ask nothing.")] = False,
) -> None:
    """Delete a stored corpus, one of its documents, or its old maps."""
    from relmap_cli.embedded import connect

    if (document is not None) + old_maps + everything > 1:
        raise InputError("--document, --old-maps and --all delete different things.", "Give one of them.")
    with connect() as client:
        if document is not None:
            client.extractor.delete_document(corpus, document)
            name = shlex.quote(corpus)
            note(f"Deleted {document}. Maps hold their own sentences. To be rid of those too:")
            note(f"  relmap run --name {name} && relmap delete {name} --old-maps")
        elif old_maps:
            _delete_old_maps(client, corpus, yes)
        else:
            _delete_corpus(client, corpus, everything, yes)


def _delete_old_maps(client: "Client", corpus: str, yes: bool) -> None:
    latest = client.clusterer.map(corpus).clustering
    old = [
        clustering
        for clustering in client.clusterer.clusterings(corpus)
        if clustering.is_map and clustering.created_at < latest.created_at
    ]
    if old and not yes:
        _confirm(f"Delete the old maps of {corpus!r} ({len(old)})?")
    for clustering in old:
        client.clusterer.delete_clustering(clustering.id)
    note(f"Old maps deleted: {len(old)}.")


def _delete_corpus(client: "Client", corpus: str, everything: bool, yes: bool) -> None:
    clusterings = list(client.clusterer.clusterings(corpus))
    references = list(client.references.references(corpus))
    evaluations = list(client.evaluator.evaluations(corpus=corpus))
    held = {"maps": len(clusterings), "evaluations": len(evaluations), "references": len(references)}
    copies = ", ".join(f"{kind} ({count})" for kind, count in held.items() if count)
    if not copies:
        client.extractor.corpus(corpus)  # says so if there is nothing to delete
    if not yes:
        _confirm(f"Delete the corpus {corpus!r}?")
        if copies and not everything:
            everything = typer.confirm(f"Its {copies} hold its sentences. Delete them too?", err=True)
    with suppress(NotFoundError):
        client.extractor.delete_corpus(corpus)
    if everything:
        for evaluation in evaluations:
            client.evaluator.delete_evaluation(evaluation.id)
        for reference in references:
            client.references.delete(reference.name)
        client.clusterer.delete_map(corpus)
    note(
        f"Deleted {corpus}."
        + (f" Its {copies} stay; --all deletes them." if copies and not everything else "")
    )


def _confirm(question: str) -> None:
    if not sys.stdin.isatty():
        raise InputError("Deleting cannot be undone, and there is no terminal to ask on.", "Add --yes.")
    typer.confirm(question, abort=True, err=True)
