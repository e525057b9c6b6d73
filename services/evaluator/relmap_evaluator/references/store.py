"""Making, reading and deleting references."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from relmap.errors import ConflictError, InputError, NotFoundError
from relmap.schemas.base import Page
from relmap.schemas.references import (
    Member,
    NewReference,
    Reference,
    ReferenceCluster,
    ReferenceSummary,
    TypePairCount,
)
from relmap.schemas.relations import Relation
from relmap.service.database import insert_rows, lock, now
from relmap.service.paging import AnySelect, PageRequest
from relmap_evaluator.references import tables
from relmap_evaluator.references.tables import clusters, references

UNTYPED = "unknown"
"""The type pair of a member that has no sentence."""


def find(connection: sa.Connection, name: str) -> Any:
    """A reference's row."""
    if row := connection.execute(references.select().where(references.c.name == name)).first():
        return row
    raise NotFoundError(f"There is no reference named “{name}”.", "It may have been deleted.")


def hold(connection: sa.Connection, name: str) -> Any:
    """A reference's row, once no other writer has it."""
    lock(connection, f"reference {name}")
    return find(connection, name)


def create(connection: sa.Connection, new: NewReference) -> None:
    """Store a reference whole. The cap for each wording guides editing, and never cuts a finished file."""
    labels: dict[str, str] = {}
    for member in new.members:
        if labels.setdefault(member.id, member.cluster) != member.cluster:
            cause = f"“{member.id}” is in two clusters, “{labels[member.id]}” and “{member.cluster}”."
            raise InputError(cause, "Keep one.", "members")
    lock(connection, f"reference {new.name}")
    if connection.scalar(sa.select(references.c.id).where(references.c.name == new.name)):
        raise ConflictError(f"There is a reference named “{new.name}”.", "Choose another name.", "name")
    row: dict[str, Any] = {
        "name": new.name,
        "corpus": new.corpus,
        "seeds": [],
        "revision": 0,
        "updated_at": now(),
    }
    key = connection.scalar(references.insert().values(row).returning(references.c.id))
    numbers = {name: number for number, name in enumerate(dict.fromkeys(labels.values()), 1)}
    insert_rows(
        connection, clusters, [{"reference": key, "id": n, "name": name} for name, n in numbers.items()]
    )
    rows = {
        member.id: {"reference": key, "id": member.id, "cluster": numbers[member.cluster]}
        | copy_of(member.relation)
        for member in new.members
    }
    insert_rows(connection, tables.members, list(rows.values()))


def copy_of(relation: Relation | None) -> dict[str, str | None]:
    """The columns that hold a member's own copy of its relation."""
    if relation is None:
        return dict.fromkeys(("type_pair", "wording", "relation"))
    return {
        "type_pair": relation.type_pair,
        "wording": relation.wording,
        "relation": relation.model_dump_json(),
    }


def update(connection: sa.Connection, name: str, values: Mapping[str, Any]) -> None:
    key = hold(connection, name).id
    connection.execute(references.update().where(references.c.id == key).values(updated_at=now(), **values))


def delete(connection: sa.Connection, name: str) -> None:
    connection.execute(references.delete().where(references.c.id == hold(connection, name).id))


def summaries(connection: sa.Connection, corpus: str | None = None) -> list[ReferenceSummary]:
    member = tables.members.c
    size = sa.select(sa.func.count(member.cluster)).where(member.reference == references.c.id)
    columns = references.c["name", "corpus", "revision", "updated_at"]
    query = sa.select(*columns, size.scalar_subquery().label("relations")).order_by(references.c.name)
    if corpus is not None:
        query = query.where(references.c.corpus == corpus)
    return [ReferenceSummary(**row) for row in connection.execute(query).mappings()]


def read(connection: sa.Connection, name: str) -> Reference:
    """A reference's clusters and counts."""
    row, member = find(connection, name), tables.members.c
    counts = sa.select(member.cluster, member.type_pair, sa.func.count()).where(
        member.reference == row.id, member.cluster.is_not(None)
    )
    by_cluster: dict[int, dict[str, int]] = defaultdict(dict)
    sizes: Counter[str] = Counter()
    for cluster, type_pair, count in connection.execute(counts.group_by(member.cluster, member.type_pair)):
        by_cluster[cluster][type_pair or UNTYPED] = count
        sizes[type_pair or UNTYPED] += count
    spread = Counter(type_pair for pairs in by_cluster.values() for type_pair in pairs)
    live = clusters.select().where(clusters.c.reference == row.id, clusters.c.name.is_not(None))
    return Reference(
        name=row.name,
        corpus=row.corpus,
        revision=row.revision,
        updated_at=row.updated_at,
        seeds=len(row.seeds),
        relations=sizes.total(),
        clusters=[
            ReferenceCluster(id=id, name=label, size=sum(by_cluster[id].values()), type_pairs=by_cluster[id])
            for _, id, label in connection.execute(
                live.order_by(sa.func.lower(clusters.c.name), clusters.c.id)
            )
        ],
        type_pairs=[
            TypePairCount(type_pair=p, clusters=spread[p], relations=sizes[p]) for p in sorted(sizes)
        ],
    )


def members(connection: sa.Connection, name: str, cluster: int | None = None) -> list[Member]:
    """The relations of a reference, or of one of its clusters."""
    return [_member(row) for row in connection.execute(_members(connection, name, cluster))]


def member_page(connection: sa.Connection, name: str, cluster: int | None, page: PageRequest) -> Page[Member]:
    return page.by_offset(connection, _members(connection, name, cluster), _member)


def placements(connection: sa.Connection, name: str, ids: Iterable[str]) -> dict[str, str]:
    """The name of the cluster of each of these relations that has one."""
    query = _members(connection, name, None).with_only_columns(tables.members.c.id, clusters.c.name)
    return dict(connection.execute(query.where(tables.members.c.id.in_(list(ids))).order_by(None)).all())


def _members(connection: sa.Connection, name: str, cluster: int | None) -> AnySelect:
    member = tables.members.c
    query = (
        sa.select(member.id, clusters.c.name, member.relation)
        .join_from(
            tables.members,
            clusters,
            (clusters.c.reference == member.reference) & (clusters.c.id == member.cluster),
        )
        .where(member.reference == find(connection, name).id)
        .order_by(member.cluster, sa.func.coalesce(member.wording, ""), member.id)
    )
    return query if cluster is None else query.where(member.cluster == cluster)


def _member(row: Sequence[Any]) -> Member:
    return Member(id=row[0], cluster=row[1], relation=row[2] and Relation.model_validate_json(row[2]))
