"""Building a reference: the paper's Figure 3."""

import secrets
from typing import Annotated, Any, Literal

from fastapi import Cookie, Query, Request, Response
from pydantic import TypeAdapter

from relmap.errors import InputError
from relmap.schemas.base import Name
from relmap.schemas.references import ReferenceEdit, Undo
from relmap.service.paging import PageRequest
from relmap.service.routing import Ctx
from relmap_evaluator.references import bootstrapping, store
from relmap_evaluator.references import routes as api
from relmap_evaluator.workbench.pages import PAGE, Faults, Form, back, filled, make_pages, render
from relmap_evaluator.workbench.search import BLANK, Searched
from relmap_evaluator.workbench.templating import url
from relmap_evaluator.workbench.view import View

router = make_pages("/references/{name}")

EDITOR = "relmap_editor"
Editor = Annotated[str | None, Cookie(alias=EDITOR, max_length=100)]
"""A random token for each browser, so that Undo takes back one's own change and not a colleague's."""

_EDIT = TypeAdapter[ReferenceEdit](ReferenceEdit)


@router.get("")
def builder_page(
    request: Request,
    context: Ctx,
    name: Name,
    search: Searched,
    editor: Editor = None,
    tab: Literal["search", "suggested", "seeds", "members", "history", "settings"] = "search",
    cluster: int | None = None,
    cursor: Annotated[str | None, Query(pattern=r"^[0-9]{1,15}$")] = None,
) -> Response:
    extractor, faults, page = context.client.extractor, Faults(), PageRequest(5 * PAGE, cursor)
    reference = api.read_reference(context, name)
    opened = next((known for known in reference.clusters if known.id == cluster), None)
    source = reference.corpus
    corpus = faults.spare(lambda: extractor.corpus(source)) if source else None
    results = search.run(extractor, corpus.name) if corpus and tab == "search" else None
    with context.database.read() as connection:
        shown = [getattr(item, "example", item).id for item in results.items] if results else []
        placed = store.placements(connection, name, shown)
    choosing, suggestions = not faults and (tab == "settings" or not corpus), []
    if corpus and (tab == "seeds" or (opened and tab == "suggested")):
        basis = cluster if tab == "suggested" else None
        suggestions = bootstrapping.suggestions(context, name, basis, search.include_rejected)[: 2 * PAGE]
    response = render(
        request,
        "builder.html",
        reference=reference,
        opened=opened,
        tab=tab,
        search=search,
        blank=BLANK,
        editor=editor,
        cap=context.settings.max_per_wording,
        faults=faults,
        corpus=corpus,
        corpora=choosing and faults.spare(lambda: [known.name for known in extractor.corpora()]),
        untyped=store.UNTYPED,
        source=corpus and View(corpus.name),
        results=results,
        placed=placed,
        members=opened and tab == "members" and api.list_members(context, name, page, opened.id),
        changes=api.list_changes(context, name, page if tab == "history" else PageRequest(5 * PAGE)),
        suggestions=suggestions,
    )
    if editor is None:
        response.set_cookie(EDITOR, secrets.token_hex(8), 365 * 24 * 3600, httponly=True, samesite="lax")
    return response


@router.post("/edit")
def edit(
    request: Request, context: Ctx, name: Name, form: Form, search: Searched, editor: Editor = None
) -> Response:
    """The button that was pressed gives `op`. `into` is a cluster's id, `cluster` a name."""
    fields: dict[str, Any] = filled(form) | {"editor": editor}
    into, op = fields.pop("into", ""), fields.get("op")
    if op in ("add", "move", "merge") and "cluster" not in fields:
        if not into.isdecimal():
            raise InputError("No cluster was chosen.", "Choose one, or type a name for a new one.")
        fields["cluster"] = int(into)
    if "ids" in fields:
        fields["ids"] = form.getlist("ids")
    elif op in ("move", "remove"):
        raise InputError("No relation is ticked.", "Tick some first.")
    elif search.wording is not None:
        fields["search"] = search.query
    if op == "remove":
        fields.pop("cluster", None)
    change = bootstrapping.edit(context, name, _EDIT.validate_python(fields))
    return back(request, url("/references/{}", name), cluster=change.cluster, done=change.number)


@router.post("/undo")
def undo(request: Request, context: Ctx, name: Name, form: Form, editor: Editor = None) -> Response:
    change = api.undo_change(context, name, Undo(number=filled(form).get("number"), editor=editor))
    return back(request, url("/references/{}", name), undone=change.number)
