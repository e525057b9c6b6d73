"""Corpora and their documents."""

from contextlib import suppress
from itertools import islice
from typing import BinaryIO

from fastapi import Request, Response

from relmap.errors import InputError, NotFoundError
from relmap.schemas.base import Name
from relmap.schemas.clusterings import ClusteringOptions
from relmap.schemas.corpora import RelationQuery
from relmap.service.routing import Ctx
from relmap_evaluator.references import routes as reference_api
from relmap_evaluator.references import store as references
from relmap_evaluator.workbench.pages import (
    PAGE,
    Faults,
    Form,
    filled,
    make_pages,
    render,
    see,
    uploads,
    valid_name,
)
from relmap_evaluator.workbench.routes.jobs import watch
from relmap_evaluator.workbench.search import BLANK, Searched
from relmap_evaluator.workbench.view import View, Viewed

router = make_pages()

MOST_MARKED = 1000
"""Relations that a document's page marks."""


@router.get("/")
def home(request: Request, context: Ctx) -> Response:
    client, faults = context.client, Faults()
    corpora = faults.spare(lambda: {corpus.name: corpus for corpus in client.extractor.corpora()}) or {}
    clusterings = faults.spare(lambda: list(client.clusterer.clusterings())) or []
    # The latest map of each corpus, or failing that its latest clustering.
    maps = {c.corpus: c for c in sorted(clusterings, key=lambda c: (c.is_map, c.created_at)) if c.corpus}
    names = sorted(corpora.keys() | maps.keys(), key=str.casefold)
    return render(request, "home.html", names=names, corpora=corpora, maps=maps, faults=faults)


@router.post("/documents")
def add_documents(context: Ctx, form: Form) -> Response:
    fields = filled(form)
    corpus = valid_name(fields.get("corpus", ""))
    files: list[tuple[str, BinaryIO | bytes]] = [(file.filename or "", file.file) for file in uploads(form)]
    if "text" in fields:
        files.append(("pasted.txt", fields["text"].encode()))
    if not files:
        raise InputError("There is nothing to add.", "Paste some text, or choose files.")
    return watch("extractor", context.client.extractor.upload(corpus, files), corpus)


@router.post("/corpora/{corpus}/cluster")
def cluster(context: Ctx, corpus: Name, form: Form) -> Response:
    """With no options in the form, make the corpus's map, under the options of the one before."""
    clusterer, fields = context.client.clusterer, filled(form)
    if fields:
        return watch(
            "clusterer", clusterer.cluster(corpus, ClusteringOptions(**fields), as_map=False), corpus
        )
    options = None
    with suppress(NotFoundError):
        options = clusterer.map(corpus).clustering.parameters
    return watch("clusterer", clusterer.cluster(corpus, options, as_map=True), corpus)


@router.get("/corpora/{corpus}/search")
def search_page(request: Request, context: Ctx, corpus: Name, search: Searched) -> Response:
    extractor = context.client.extractor
    found = {"corpus": extractor.corpus(corpus), "results": search.run(extractor, corpus)}
    return render(request, "search.html", view=View(corpus), search=search, blank=BLANK, **found)


@router.get("/corpora/{corpus}/documents")
def documents_page(
    request: Request, context: Ctx, view: Viewed, corpus: Name, cursor: str | None = None
) -> Response:
    extractor = context.client.extractor
    found = {
        "corpus": extractor.corpus(corpus),
        "documents": extractor.document_page(corpus, 2 * PAGE, cursor),
    }
    return render(request, "documents.html", view=view, **found)


@router.get("/corpora/{corpus}/document")
def document_page(
    request: Request, context: Ctx, view: Viewed, corpus: Name, id: str, at: str = ""
) -> Response:
    """A document with its relations marked. `at` is the one to scroll to, which may be a rejected one."""
    extractor = context.client.extractor
    document = extractor.document(corpus, id)
    chosen = [r for r in extractor.relations_by_id(corpus, [at]) if r.document_id == id] if at else []
    kept = list(islice(extractor.relations(corpus, RelationQuery(document_id=id)), MOST_MARKED))
    return render(request, "document.html", view=view, document=document, relations=kept, chosen=chosen)


@router.post("/corpora/{corpus}/document/delete")
def delete_document(context: Ctx, corpus: Name, id: str) -> Response:
    context.client.extractor.delete_document(corpus, id)
    return see(View(corpus).url("/documents"))


@router.get("/corpora/{corpus}/delete")
def delete_page(request: Request, context: Ctx, corpus: Name) -> Response:
    faults = Faults()
    stored = faults.spare(lambda: context.client.extractor.corpus(corpus))
    clusterings = faults.spare(lambda: list(context.client.clusterer.clusterings(corpus))) or []
    with context.database.read() as connection:
        found = {"clusterings": clusterings, "references": references.summaries(connection, corpus)}
    return render(request, "delete.html", view=View(corpus), corpus=stored, faults=faults, **found)


@router.post("/corpora/{corpus}/delete")
def delete_corpus(context: Ctx, corpus: Name, form: Form) -> Response:
    with suppress(NotFoundError):  # the corpus may be gone, and its maps still here
        context.client.extractor.delete_corpus(corpus)
    if "clusterings" in form:
        context.client.clusterer.delete_map(corpus)
    for name in form.getlist("references"):
        reference_api.delete_reference(context, str(name))
    return see("/")
