"""Stored evaluations. Each is written once and read whole, so it is kept as its JSON."""

import sqlalchemy as sa

from relmap.errors import NotFoundError
from relmap.schemas.base import Page
from relmap.schemas.evaluations import Evaluation, EvaluationSummary
from relmap.service.database import Key, Text
from relmap.service.paging import PageRequest

evaluations = sa.Table(
    "evaluator_evaluations",
    sa.MetaData(),
    sa.Column("number", Key, primary_key=True),
    sa.Column("id", Text, nullable=False, unique=True),
    sa.Column("clustering", Text, nullable=False, index=True),
    sa.Column("reference", Text, index=True),
    sa.Column("corpus", Text, index=True),
    sa.Column("summary", Text, nullable=False),
    sa.Column("record", Text, nullable=False),
)


def add(connection: sa.Connection, evaluation: Evaluation) -> None:
    keys = evaluation.model_dump(include={"id", "clustering", "reference", "corpus"})
    summary = evaluation.model_dump_json(include=set(EvaluationSummary.model_fields))
    connection.execute(
        evaluations.insert(), keys | {"summary": summary, "record": evaluation.model_dump_json()}
    )


def read(connection: sa.Connection, evaluation_id: str) -> Evaluation:
    record = connection.scalar(sa.select(evaluations.c.record).filter_by(id=evaluation_id))
    if record is None:
        raise _unknown(evaluation_id)
    return Evaluation.model_validate_json(record)


def page(connection: sa.Connection, paging: PageRequest, **filters: str | None) -> Page[EvaluationSummary]:
    """Newest first, of any `clustering`, `reference` or `corpus` that is given."""
    given = {name: value for name, value in filters.items() if value is not None}
    return paging.by_key(
        connection,
        sa.select(evaluations.c.summary).filter_by(**given),
        evaluations.c.number,
        lambda row: EvaluationSummary.model_validate_json(row.summary),
        descending=True,
    )


def delete(connection: sa.Connection, evaluation_id: str) -> None:
    if not connection.execute(evaluations.delete().filter_by(id=evaluation_id)).rowcount:
        raise _unknown(evaluation_id)


def _unknown(evaluation_id: str) -> NotFoundError:
    return NotFoundError(f"There is no evaluation {evaluation_id!r:.80}.", "See /v1/evaluations.")
