"""Each corpus's edits, in the order in which they were made."""

import uuid

import sqlalchemy as sa
from pydantic import TypeAdapter

from relmap.errors import NotFoundError
from relmap.schemas.clusterings import Clustering
from relmap.schemas.maps import Edit
from relmap.service.database import now
from relmap_clusterer.core.maps.edits import Rule
from relmap_clusterer.store.tables import edits

_RULE = TypeAdapter(Rule)


def add(connection: sa.Connection, latest: Clustering, rule: Rule, description: str) -> Edit:
    edit = Edit(id=uuid.uuid4().hex[:16], change=rule.change, description=description, created_at=now())
    row = {"id": edit.id, "edit": edit.model_dump_json(), "rule": _RULE.dump_json(rule).decode()}
    connection.execute(edits.insert(), row | latest.model_dump(include={"corpus", "corpus_uid"}))
    return edit


def find(connection: sa.Connection, latest: Clustering, edit_id: str) -> Edit:
    edit = connection.scalar(sa.select(edits.c.edit).filter_by(corpus_uid=latest.corpus_uid, id=edit_id))
    if edit is None:
        raise NotFoundError(
            f"The corpus {latest.corpus!r} has no edit {edit_id!r}.", "It may be undone already."
        )
    return Edit.model_validate_json(edit)


def numbers(connection: sa.Connection, clustering: Clustering) -> tuple[int, ...]:
    """Those of the edits that apply to a clustering."""
    if not clustering.is_map:
        return ()
    query = sa.select(edits.c.number).filter_by(corpus_uid=clustering.corpus_uid).order_by(edits.c.number)
    return tuple(connection.scalars(query))


def rules(connection: sa.Connection, wanted: tuple[int, ...]) -> list[Rule]:
    query = sa.select(edits.c.rule).where(edits.c.number.in_(wanted)).order_by(edits.c.number)
    return list(map(_RULE.validate_json, connection.scalars(query)))
