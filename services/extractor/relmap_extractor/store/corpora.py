"""Corpora: their options, revisions and counts."""

import json
import uuid
from collections import Counter
from typing import Any

import sqlalchemy as sa

from relmap.errors import ConflictError, NotFoundError
from relmap.schemas.corpora import Corpus
from relmap.schemas.extraction import ExtractionOptions
from relmap.schemas.relations import Relation
from relmap.service.context import Context
from relmap.service.database import lock, now
from relmap_extractor.core.analysis.analyzer import check_options
from relmap_extractor.core.filters.heuristics import mark_repeats
from relmap_extractor.core.funnel import funnel
from relmap_extractor.store.blocks import encode, lines
from relmap_extractor.store.tables import blocks, corpora, documents, is_live


def resource(name: str) -> str:
    """How jobs say that they use a corpus."""
    return f"corpus {name}"


def find(connection: sa.Connection, name: str, for_update: bool = False) -> Any:
    """A corpus's row. With `for_update`, nobody else changes its documents until the transaction ends."""
    if for_update:
        lock(connection, resource(name))
    row = connection.execute(corpora.select().filter_by(name=name)).first()
    if row is None:
        names = connection.scalars(
            sa.select(corpora.c.name).order_by(corpora.c.updated_at.desc()).limit(10)
        ).all()
        remedy = f"There is {', '.join(map(repr, names))}." if names else "Add documents to make it."
        raise NotFoundError(f"There is no corpus {name!r}.", remedy, "name")
    return row


def ensure(connection: sa.Connection, context: Context, name: str, options: ExtractionOptions | None) -> None:
    """Make a corpus if it is new. One that holds documents keeps its options."""
    if options:
        check_options(options, context.settings)
    context.jobs.hold_submissions(connection)
    row = connection.execute(corpora.select().filter_by(name=name)).first()
    if row is None:
        values = {"name": name, "uid": uuid.uuid4().hex, "revision": 0, "documents": 0, "tally": []}
        values |= {
            "options": (options or ExtractionOptions()).model_dump(),
            "created_at": now(),
            "updated_at": now(),
        }
        connection.execute(corpora.insert(), values)
    elif options is not None and options != ExtractionOptions(**row.options):
        if row.documents or context.jobs.using(connection, resource(name)):
            raise ConflictError(
                f"The corpus {name!r} was made with other options.",
                "Leave the options out, or reprocess the corpus under the new ones.",
                "options",
            )
        set_options(connection, row.key, options)


def set_options(connection: sa.Connection, key: int, options: ExtractionOptions) -> None:
    connection.execute(corpora.update().filter_by(key=key).values(options=options.model_dump()))


def revise(connection: sa.Connection, name: str) -> None:
    """Raise the revision after a change to the documents, and count again."""
    corpus = find(connection, name)
    if corpus.options["filter"] == "paper":
        _mark_repeats(connection, corpus.key)
    tally: Counter[tuple[str, str]] = Counter()
    query = sa.select(blocks.c.tally, sa.func.count()).join_from(documents, blocks).where(is_live(corpus.key))
    for rows, times in connection.execute(query.group_by(blocks.c.tally)):
        for type_pair, step, count in json.loads(rows):
            tally[type_pair, step] += count * times
    connection.execute(
        corpora.update().filter_by(key=corpus.key),
        {
            "revision": corpus.revision + 1,
            "documents": connection.scalar(sa.select(sa.func.count()).where(is_live(corpus.key))),
            "tally": [[*kind, count] for kind, count in sorted(tally.items())],
            "updated_at": now(),
        },
    )


def _mark_repeats(connection: sa.Connection, corpus: int) -> None:
    """Which copy of a relation comes first changes as documents come and go."""
    query = sa.select(blocks.c.key, blocks.c.records).join(documents).where(is_live(corpus))
    query = query.where(blocks.c.tally.contains('"",') | blocks.c.tally.contains('"repeat"'))
    stored = {
        key: [Relation.model_validate_json(line) for line in lines(records)]
        for key, records in connection.execute(query.order_by(documents.c.key, blocks.c.key))
    }
    marked = mark_repeats(
        relation.model_copy(update={"rejected_by": None}) if relation.rejected_by == "repeat" else relation
        for relations in stored.values()
        for relation in relations
    )
    for key, before in stored.items():
        if (after := [next(marked) for _ in before]) != before:
            connection.execute(blocks.update().filter_by(key=key), encode(after))


def describe(row: Any) -> Corpus:
    rows = funnel(row.tally)
    totals = {"relations": sum(r.kept for r in rows), "candidates": sum(r.candidates for r in rows)}
    return Corpus.model_validate({**row._mapping, **totals, "funnel": rows})
