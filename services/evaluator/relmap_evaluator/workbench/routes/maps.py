"""Exploring a map and editing it. These routes are mounted twice: see `view.py`."""

from itertools import chain
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, StreamingResponse
from pydantic import TypeAdapter

from relmap.errors import InputError, NotFoundError
from relmap.schemas.maps import Change, FactQuery, MergeNames, MergeTypes
from relmap.service.routing import Ctx
from relmap_evaluator.workbench import standalone
from relmap_evaluator.workbench.pages import PAGE, Faults, Form, back, filled, make_pages, render, see
from relmap_evaluator.workbench.view import View, Viewed

router = make_pages()

_CHANGE = TypeAdapter[Change](Change)


async def _fact_query(request: Request) -> FactQuery:
    return FactQuery.model_validate({k: v.strip() for k, v in request.query_params.items() if v.strip()})


Asked = Annotated[FactQuery, Depends(_fact_query)]


@router.get("")
def overview(request: Request, context: Ctx, view: Viewed) -> Response:
    client, name, faults = context.client, view.corpus, Faults([view.fault] if view.fault else [])
    corpus = faults.spare(lambda: client.extractor.corpus(name)) if name else None
    clusterings = list(client.clusterer.clusterings(name)) if name and not view.fault else []
    if not (corpus or view.clustering or clusterings or faults):
        raise NotFoundError(f"There is no corpus named “{name}”.", "Add documents to make it.")
    peers = [] if faults or not name else [client.extractor, client.clusterer]
    return render(
        request,
        "overview.html",
        view=view,
        corpus=corpus,
        clusterings=clusterings,
        faults=faults,
        type_pairs=client.clusterer.type_pairs(view.id, 7) if view.clustering else [],
        running=[(peer.name, job) for peer in peers for job in peer.jobs(uses=f"corpus {name}")],
    )


@router.get("/types")
def types_page(
    request: Request,
    context: Ctx,
    view: Viewed,
    pair: str = "",
    q: str = "",
    merge: str = "",
    new: bool = False,
    cursor: str | None = None,
) -> Response:
    """With `merge`, the list is where a user picks the type to merge that one into."""
    clusterer = context.client.clusterer
    return render(
        request,
        "types.html",
        view=view,
        types=clusterer.types(view.id, pair or None, q.strip() or None, new, 2 * PAGE, cursor),
        type_pairs=clusterer.type_pairs(view.id, 1),
        merging=merge and clusterer.relation_type(view.id, merge),
    )


@router.get("/type")
def type_page(
    request: Request,
    context: Ctx,
    view: Viewed,
    id: str,
    wording: str | None = None,
    cursor: str | None = None,
) -> Response:
    clusterer = context.client.clusterer
    detail = clusterer.relation_type(view.id, id)
    sentences = clusterer.sentences(view.id, type=id, wording=wording, limit=PAGE, cursor=cursor)
    return render(request, "type.html", view=view, type=detail, sentences=sentences, wording=wording)


@router.get("/facts")
def facts_page(
    request: Request, context: Ctx, view: Viewed, query: Asked, cursor: str | None = None
) -> Response:
    facts = context.client.clusterer.facts(view.id, query, limit=PAGE, cursor=cursor)
    return render(request, "facts.html", view=view, query=query, facts=facts)


@router.get("/fact")
def fact_page(request: Request, context: Ctx, view: Viewed, id: str, cursor: str | None = None) -> Response:
    sentences = context.client.clusterer.sentences(view.id, fact=id, limit=PAGE, cursor=cursor)
    return render(request, "fact.html", view=view, sentences=sentences)


@router.get("/entities")
def entities_page(
    request: Request, context: Ctx, view: Viewed, q: str = "", merge: str = "", cursor: str | None = None
) -> Response:
    """With `merge`, the list is where a user picks the entity that that name belongs to."""
    clusterer = context.client.clusterer
    entities = clusterer.entities(view.id, q.strip() or None, 2 * PAGE, cursor)
    network = None if q or merge or cursor else clusterer.network(view.id)
    return render(request, "entities.html", view=view, entities=entities, network=network, merging=merge)


@router.get("/entity")
def entity_page(
    request: Request,
    context: Ctx,
    view: Viewed,
    name: str,
    type: str | None = None,
    cursor: str | None = None,
) -> Response:
    clusterer = context.client.clusterer
    entity = clusterer.entity(view.id, name, type)
    query = FactQuery(entity=entity.name, entity_type=entity.type)
    facts = clusterer.facts(view.id, query, limit=PAGE, cursor=cursor)
    strongest = clusterer.facts(view.id, query, sentences=0, limit=100).items
    return render(request, "entity.html", view=view, entity=entity, facts=facts, strongest=strongest)


@router.get("/new")
def news_page(request: Request, context: Ctx, view: Viewed) -> Response:
    return render(request, "new.html", view=view, news=context.client.clusterer.news(view.id, PAGE))


@router.get("/edits")
def edits_page(request: Request, context: Ctx, view: Viewed) -> Response:
    return render(request, "edits.html", view=view, edits=context.client.clusterer.edits(_corpus(view)))


@router.post("/edits")
def edit(request: Request, context: Ctx, view: Viewed, form: Form) -> Response:
    change = _CHANGE.validate_python(filled(form))
    done = context.client.clusterer.edit(_corpus(view), change).id
    if isinstance(change, MergeTypes):
        return see(view.url("/type", id=change.into, done=done))
    if isinstance(change, MergeNames):
        return see(view.url("/entity", name=change.into, done=done))
    return (
        see(view.url("/types", done=done))
        if change.kind == "hide_type"
        else back(request, view.url(), done=done)
    )


@router.post("/edits/{edit_id}/undo")
def undo(request: Request, context: Ctx, view: Viewed, edit_id: str) -> Response:
    context.client.clusterer.undo(_corpus(view), edit_id)
    return back(request, view.url("/edits"), undone=1)


@router.post("/delete-clustering")
def delete_clustering(context: Ctx, view: Viewed) -> Response:
    context.client.clusterer.delete_clustering(view.id)
    return see(view.corpus_url() if view.corpus else "/")


@router.get("/map.{format}")
def export(context: Ctx, view: Viewed, format: Literal["html", "csv", "graphml"], query: Asked) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(view.title)}.{format}"}
    if format == "html":
        return HTMLResponse(standalone.render(context.client, view.id), headers=headers)
    pieces = context.client.clusterer.export(view.id, format, query)
    first = next(pieces, b"")  # so that a failure is a page, not a cut file
    return StreamingResponse(chain([first], pieces), headers=headers, media_type="application/octet-stream")


def _corpus(view: View) -> str:
    if view.corpus is None:
        raise InputError("Edits belong to a corpus, and this clustering has none.")
    return view.corpus
