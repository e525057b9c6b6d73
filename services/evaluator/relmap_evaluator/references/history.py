"""Edits to stored references, one writer at a time, and the log that undoes them."""

from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from relmap.errors import ConflictError, NotFoundError
from relmap.schemas.base import Page
from relmap.schemas.references import Add, Change, ReferenceEdit, Undo
from relmap.schemas.relations import Relation
from relmap.service.database import now, upsert
from relmap.service.paging import PageRequest
from relmap_evaluator.references import store
from relmap_evaluator.references.draft import Difference, Draft
from relmap_evaluator.references.tables import changes, clusters, members

_DIFFERENCE = TypeAdapter(Difference)


def apply(connection: sa.Connection, name: str, edit: ReferenceEdit, max_per_wording: int) -> Change:
    """Make an edit and log it. One that would change nothing is refused, with the reason."""
    reference = store.hold(connection, name)
    draft = _load(connection, reference.id, max_per_wording)
    summary, cluster = draft.apply(edit)
    done = draft.difference
    if not (done.names or done.places):
        raise ConflictError(summary)
    _save(connection, reference, done)
    if isinstance(edit, Add):
        keep_copies(connection, reference.id, (r for r in edit.relations if r.id in done.places))
    change = Change(
        number=reference.revision + 1,
        summary=summary,
        cluster=cluster,
        relations=len(done.places),
        editor=edit.editor,
        undone=False,
        made_at=now(),
    )
    difference = _DIFFERENCE.dump_json(done).decode()
    connection.execute(changes.insert().values(reference=reference.id, difference=difference, **dict(change)))
    return change


def undo(connection: sa.Connection, name: str, which: Undo) -> Change:
    reference = store.hold(connection, name)
    query = changes.select().where(changes.c.reference == reference.id, ~changes.c.undone)
    if which.number is not None:
        query = query.where(changes.c.number == which.number)
    elif which.editor is not None:
        query = query.where(changes.c.editor == which.editor)
    row = connection.execute(query.order_by(changes.c.number.desc()).limit(1)).first()
    if row is None:
        raise NotFoundError("There is no such change left to undo.")
    draft = _load(connection, reference.id, max_per_wording=0)
    draft.revert(_DIFFERENCE.validate_json(row.difference))
    _save(connection, reference, draft.difference)
    this = (changes.c.reference == reference.id) & (changes.c.number == row.number)
    connection.execute(changes.update().where(this).values(undone=True))
    return _change(row).model_copy(update={"undone": True})


def log(connection: sa.Connection, name: str, page: PageRequest) -> Page[Change]:
    """The changes, newest first."""
    columns = (changes.c[field] for field in Change.model_fields)
    query = sa.select(*columns).where(changes.c.reference == store.find(connection, name).id)
    return page.by_key(connection, query, changes.c.number, _change, descending=True)


def keep_copies(connection: sa.Connection, key: int, relations: Iterable[Relation]) -> None:
    """Give members their own copies of their relations."""
    if rows := [{"member": relation.id, **store.copy_of(relation)} for relation in relations]:
        this = (members.c.reference == key) & (members.c.id == sa.bindparam("member"))
        connection.execute(members.update().where(this), rows)


def _load(connection: sa.Connection, key: int, max_per_wording: int) -> Draft:
    names = connection.execute(sa.select(*clusters.c["id", "name"]).where(clusters.c.reference == key))
    rows = connection.execute(
        sa.select(*members.c["id", "cluster", "wording"]).filter_by(reference=key)
    ).all()
    return Draft(
        names=dict(names.all()),
        places={id: cluster for id, cluster, _ in rows if cluster is not None},
        wordings={id: wording for id, _, wording in rows},
        max_per_wording=max_per_wording,
    )


def _save(connection: sa.Connection, reference: Any, done: Difference) -> None:
    for table, column, values in ((clusters, "name", done.names), (members, "cluster", done.places)):
        if rows := [
            {"reference": reference.id, "id": id, column: after} for id, (_, after) in values.items()
        ]:
            insert = upsert(connection, table)
            replace = {column: insert.excluded[column]}
            connection.execute(
                insert.on_conflict_do_update(index_elements=["reference", "id"], set_=replace), rows
            )
    store.update(connection, reference.name, {"revision": reference.revision + 1})


def _change(row: Any) -> Change:
    return Change.model_validate(row, from_attributes=True)
