"""`relmap run`: from documents to a stored map."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from relmap.errors import InputError, NotFoundError, RelmapError
from relmap_cli import extraction_options as shared
from relmap_cli.commands.download import Model, fetch
from relmap_cli.commands.query import corpus_name, show_facts
from relmap_cli.terminal import failure_notes, note, progress_bar, show_types

if TYPE_CHECKING:
    from relmap.client import Client
    from relmap.client.peer import Peer
    from relmap.schemas.clusterings import ClusteringOptions
    from relmap.schemas.documents import Document
    from relmap.schemas.extraction import ExtractionOptions
    from relmap.schemas.jobs import Job

NEWS_SHOWN = 10


def run(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Files or folders. With none, --name's map is refreshed."),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option(
            help="The corpus to make or add to.",
            show_default="the file's or folder's name",
            callback=corpus_name,
        ),
    ] = None,
    show: Annotated[bool, typer.Option("--open", help="Show the map in a browser, until Ctrl-C.")] = False,
    top: Annotated[int, typer.Option(min=1, max=1000, help="The number of relation types to print.")] = 20,
    method: Annotated[
        Literal["semantic", "paper"] | None, typer.Option(help="How to cluster.", show_default="semantic")
    ] = None,
    cluster_threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="Higher gives finer relation types.")
    ] = None,
    filter: shared.Filter = None,
    analyzer: shared.Analyzer = None,
    threshold: shared.Threshold = None,
    watch_list: shared.WatchList = None,
    entity_types: shared.EntityTypes = None,
) -> None:
    """Add documents to a corpus, map it, and print its main types. A corpus remembers its options."""
    from relmap.client import Client
    from relmap.client.peer import route
    from relmap.schemas.clusterings import ClusteringOptions
    from relmap_cli import embedded

    corpus = name or _name_after(paths)
    extraction = shared.extraction_options(analyzer, filter, threshold, watch_list, entity_types)
    given = {"method": method, "threshold": cluster_threshold}
    clustering = ClusteringOptions.model_validate(
        {key: value for key, value in given.items() if value is not None}
    )
    services = embedded.SERVICES if show else ("extractor", "clusterer")
    with embedded.reach(*services, private=not show, warm=True) as settings, Client(settings) as client:
        failed = _ingest(client, corpus, paths or [], extraction)
        _map(client, corpus, clustering, top)
        if show:
            url = settings.evaluator_url + route("/corpora/{}", corpus)
            note(f"The map is at {url}")
            typer.launch(url)
            if not embedded.is_remote():
                embedded.wait_for_interrupt()
    if failed:
        raise typer.Exit(1)


def _name_after(paths: list[Path] | None) -> str:
    if not paths:
        raise InputError("There is nothing to map.", "Give files or folders, or --name of a stored corpus.")
    path = Path(os.path.commonpath([path.resolve() for path in paths]))
    stem = path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
    return re.sub(r"[^\w.-]+", "-", stem).strip(".-")[:100] or "corpus"


def _ingest(client: "Client", corpus: str, paths: list[Path], asked: "ExtractionOptions") -> int:
    """Bring the corpus up to date with the options and the files. Counts what could not be read."""
    from relmap.formats.documents import read_paths
    from relmap.schemas.documents import Failure

    extractor, failed, report = client.extractor, 0, failure_notes()

    def readable() -> "Iterator[Document]":
        nonlocal failed
        for item in read_paths(paths):
            if isinstance(item, Failure):
                failed += 1
                report(item)
            else:
                yield item

    documents = readable()
    first = next(documents, None)
    if paths and first is None:
        raise InputError("No document could be read.")
    try:
        stored = extractor.corpus(corpus).options
    except NotFoundError:
        if first is None:
            raise
        stored = None
    options = (stored or asked).model_copy(
        update={key: getattr(asked, key) for key in asked.model_fields_set}
    )
    if first and first.conllu is None and options.analyzer == "spacy":
        _fetch(Model.spacy)
    if stored is None:
        extractor.create_corpus(corpus, options)
    elif options != stored:
        note(f"The options differ from those of {corpus}, so its documents are analysed again.")
        _follow(extractor, extractor.reprocess(corpus, options))
    if first:
        job = _follow(extractor, extractor.add_documents(corpus, chain([first], documents)))
        assert job.documents
        for skipped in job.skipped[:NEWS_SHOWN]:
            note(skipped)
        counts = job.documents.model_dump() | {"failed": (failed := failed + job.documents.failed)}
        outcomes = (f"{count:,} {outcome.replace('_', ' ')}" for outcome, count in counts.items() if count)
        note(f"Documents: {', '.join(outcomes)}.")
    return failed


def _fetch(model: Model) -> None:
    """Here, where a first download can show its progress, rather than in a worker."""
    from relmap_cli.embedded import is_remote

    if not is_remote():
        fetch(model)


def _map(client: "Client", corpus: str, asked: "ClusteringOptions", top: int) -> None:
    clusterer, previous, options = client.clusterer, None, asked
    with suppress(NotFoundError):
        previous = clusterer.map(corpus).clustering
        if "method" not in asked.model_fields_set or asked.method == previous.method:
            options = previous.parameters.model_copy(update=asked.model_dump(exclude_unset=True))
    if options.method == "semantic":
        _fetch(Model.encoder)
    made = clusterer.clustering(_follow(clusterer, clusterer.cluster(corpus, options, as_map=True)).result_id)
    types = clusterer.types(made.id, limit=top)
    if not types.items:
        note(f"No relation was found in {corpus}. One needs two names in a sentence of English.")
        return
    show_types(f"{corpus}: {made.relations:,} relations in {types.total:,} types", types.items)
    if previous and previous.id != made.id:
        news = clusterer.news(made.id, NEWS_SHOWN)
        if news.types.items:
            show_types(f"New types: {news.types.total:,}", news.types.items)
        if news.facts.items:
            show_facts(f"New facts: {news.facts.total:,}", news.facts.items)
        else:
            note("No fact is new since the previous map.")


def _follow(peer: "Peer", job: "Job") -> "Job":
    """Wait for a job, and cancel it on Ctrl-C."""
    try:
        with progress_bar() as progress:
            return peer.wait(job, progress)
    except KeyboardInterrupt:
        with suppress(RelmapError):
            if kept := peer.cancel(job.id).documents:
                note(f"Stopped. {kept.added + kept.replaced:,} documents were kept; run again for the rest.")
        raise
