"""Making, importing and deleting references, and choosing what they draw on."""

from fastapi import Request, Response

from relmap.errors import InputError
from relmap.schemas.base import Name
from relmap.schemas.references import NewReference, Sources
from relmap.service.routing import Ctx
from relmap_evaluator.references import bootstrapping, files, store
from relmap_evaluator.references import routes as api
from relmap_evaluator.workbench.pages import (
    Faults,
    Form,
    back,
    filled,
    make_pages,
    render,
    see,
    uploads,
    valid_name,
)
from relmap_evaluator.workbench.templating import url

router = make_pages("/references")


@router.get("")
def references_page(request: Request, context: Ctx) -> Response:
    faults = Faults()
    corpora = faults.spare(lambda: [corpus.name for corpus in context.client.extractor.corpora()]) or []
    with context.database.read() as connection:
        references = store.summaries(connection)
    return render(request, "references.html", references=references, corpora=corpora, faults=faults)


@router.post("")
def create(context: Ctx, form: Form) -> Response:
    fields = filled(form)
    name = valid_name(fields.get("name", ""))
    members = [
        m for file in uploads(form) for m in files.read_members(file.file.read(), file.filename or name)
    ]
    bootstrapping.create(context, NewReference(name=name, corpus=fields.get("corpus"), members=members))
    return see(url("/references/{}", name))


@router.post("/{name}/corpus")
def set_corpus(context: Ctx, name: Name, form: Form) -> Response:
    bootstrapping.set_sources(context, name, Sources(corpus=filled(form).get("corpus", "")))
    return see(url("/references/{}", name))


@router.post("/{name}/seeds")
def set_seeds(request: Request, context: Ctx, name: Name, form: Form) -> Response:
    pairs = [p for file in uploads(form) for p in files.read_pairs(file.file.read(), file.filename or name)]
    if not pairs:
        raise InputError("There are no pairs to start from.", "Choose a file with two names on each line.")
    bootstrapping.set_sources(context, name, Sources(seeds=pairs))
    return back(request, url("/references/{}", name), tab="seeds")


@router.post("/{name}/delete")
def delete(context: Ctx, name: Name) -> Response:
    api.delete_reference(context, name)
    return see("/references")
