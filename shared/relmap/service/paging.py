"""Lists, a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

import sqlalchemy as sa
from fastapi import Depends, Query

from relmap.schemas.base import Page

Item = TypeVar("Item")
AnySelect = sa.Select[*tuple[Any, ...]]


@dataclass
class PageRequest:
    """Which page a caller wants."""

    limit: Annotated[int, Query(ge=1, le=1000)] = 50
    cursor: Annotated[str | None, Query(pattern=r"^[0-9]{1,18}$")] = None

    @property
    def position(self) -> int:
        return int(self.cursor or 0)

    @property
    def window(self) -> slice:
        """The page's items in a whole list, and one more to tell whether another page follows."""
        return slice(self.position, self.position + self.limit + 1)

    def by_key(
        self,
        connection: sa.Connection,
        query: AnySelect,
        key: sa.ColumnElement[int],
        make: Callable[[Any], Item],
        descending: bool = False,
    ) -> Page[Item]:
        """A page in the order of a unique integer column: as quick deep in the list as at its start."""
        if self.cursor is not None:
            position = sa.literal(self.position, sa.BigInteger)
            query = query.where(key < position if descending else key > position)
        query = query.add_columns(key.label("page_key")).order_by(key.desc() if descending else key)
        rows = connection.execute(query.limit(self.limit + 1)).all()
        more = len(rows) > self.limit
        return Page(
            items=[make(row) for row in rows[: self.limit]],
            next_cursor=str(rows[-2].page_key) if more else None,
        )

    def by_offset(
        self, connection: sa.Connection, query: AnySelect, make: Callable[[Any], Item]
    ) -> Page[Item]:
        """A page of a query that has its own order."""
        query = query.offset(sa.literal(self.position, sa.BigInteger)).limit(self.limit + 1)
        return self.page([make(row) for row in connection.execute(query)])

    def of(self, items: Sequence[Item]) -> Page[Item]:
        """A page of a whole list."""
        return self.page(items[self.window])

    def page(self, window: Sequence[Item]) -> Page[Item]:
        """A page from the items in its `window`."""
        next_cursor = str(self.position + self.limit) if len(window) > self.limit else None
        return Page(items=list(window[: self.limit]), next_cursor=next_cursor)


Paging = Annotated[PageRequest, Depends()]
