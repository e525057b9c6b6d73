"""/v1/references"""

from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import Depends, Query, Request, Response

from relmap.schemas.base import Name, Page
from relmap.schemas.references import (
    Change,
    Member,
    NewReference,
    Reference,
    ReferenceEdit,
    ReferenceSummary,
    Sources,
    Suggestion,
    Undo,
)
from relmap.service.paging import Paging
from relmap.service.routing import Ctx, make_router
from relmap_evaluator.references import bootstrapping, files, history, store

router = make_router(prefix="/v1/references", tags=["references"])

ClusterId = Annotated[int | None, Query(ge=1, lt=2**31)]
FILE = {"requestBody": {"required": True, "content": {"text/plain": {"schema": {"type": "string"}}}}}


async def _body(request: Request) -> bytes:
    return await request.body()


@router.get("")
def list_references(context: Ctx, page: Paging, corpus: Name | None = None) -> Page[ReferenceSummary]:
    with context.database.read() as connection:
        return page.of(store.summaries(connection, corpus))


@router.post("", status_code=201)
def create_reference(context: Ctx, new: NewReference) -> Reference:
    """Make an empty reference, or a whole one."""
    return bootstrapping.create(context, new)


@router.post("/{name}/import", status_code=201, openapi_extra=FILE)
def import_reference(
    context: Ctx, name: Name, data: Annotated[bytes, Depends(_body)], corpus: Name | None = None
) -> Reference:
    """Make a reference from either export, or from a table of ids and clusters. The body is the file."""
    members = files.read_members(data, name)
    return bootstrapping.create(context, NewReference(name=name, corpus=corpus, members=members))


@router.get("/{name}/export", response_model=NewReference)
def export_reference(context: Ctx, name: Name, format: Literal["tsv", "json"] = "tsv") -> Response:
    """Every member with its sentence."""
    with context.database.read() as connection:
        corpus, members = store.find(connection, name).corpus, store.members(connection, name)
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}.{format}"}
    if format == "tsv":
        return Response(files.write_tsv(members), headers=headers, media_type="text/tab-separated-values")
    whole = NewReference(name=name, corpus=corpus, members=members)
    return Response(whole.model_dump_json(), headers=headers, media_type="application/json")


@router.get("/{name}")
def read_reference(context: Ctx, name: Name) -> Reference:
    """Its clusters, and its counts for each type pair."""
    with context.database.read() as connection:
        return store.read(connection, name)


@router.patch("/{name}")
def set_sources(context: Ctx, name: Name, sources: Sources) -> Reference:
    """Set the corpus to search, or the known pairs to start from."""
    return bootstrapping.set_sources(context, name, sources)


@router.delete("/{name}", status_code=204)
def delete_reference(context: Ctx, name: Name) -> None:
    with context.database.write() as connection:
        context.jobs.refuse_if_used(connection, f"reference {name}")
        store.delete(connection, name)


@router.get("/{name}/members")
def list_members(context: Ctx, name: Name, page: Paging, cluster: ClusterId = None) -> Page[Member]:
    with context.database.read() as connection:
        return store.member_page(connection, name, cluster, page)


@router.post("/{name}/changes", status_code=201)
def edit_reference(context: Ctx, name: Name, edit: ReferenceEdit) -> Change:
    """Add, move, remove, rename, merge or delete. An edit that would change nothing is a 409."""
    return bootstrapping.edit(context, name, edit)


@router.get("/{name}/changes")
def list_changes(context: Ctx, name: Name, page: Paging) -> Page[Change]:
    """Newest first."""
    with context.database.read() as connection:
        return history.log(connection, name, page)


@router.post("/{name}/undo")
def undo_change(context: Ctx, name: Name, which: Undo) -> Change:
    """Take back a change. It is a 409 if a later one builds on it."""
    with context.database.write() as connection:
        return history.undo(connection, name, which)


@router.get("/{name}/suggestions")
def list_suggestions(
    context: Ctx, name: Name, page: Paging, cluster: ClusterId = None, include_rejected: bool = False
) -> Page[Suggestion]:
    """The wordings that share a cluster's pairs of names or, without a cluster, the seeds."""
    return page.of(bootstrapping.suggestions(context, name, cluster, include_rejected))
