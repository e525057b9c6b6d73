"""A service's store: a SQLite file of its own, or its own tables in PostgreSQL."""

import datetime
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from relmap.errors import RelmapError, UnavailableError
from relmap.settings import Settings

Key = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
"""A primary key that counts up. SQLite does that only for INTEGER, which is 64 bits wide there."""

RESERVE_BYTES = 2**20


class Text(sa.TypeDecorator[str]):
    """Text that both databases take and sort alike: PostgreSQL refuses NUL and collates by locale."""

    impl = sa.Text
    cache_ok = True

    def load_dialect_impl(self, dialect: sa.Dialect) -> sa.types.TypeEngine[str]:
        return sa.Text(collation="C") if dialect.name == "postgresql" else sa.Text()

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and value.replace("\0", "\ufffd")


class Timestamp(sa.TypeDecorator[datetime.datetime]):
    """An instant, read back in UTC. SQLite keeps no time zone."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime.datetime | None, dialect: sa.Dialect) -> Any:
        return value and value.astimezone(datetime.UTC).replace(tzinfo=None)

    def process_result_value(self, value: Any, dialect: sa.Dialect) -> datetime.datetime | None:
        return value.replace(tzinfo=datetime.UTC) if value else None


def now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


class Database:
    """Transactions on one service's tables."""

    def __init__(self, service: str, settings: Settings) -> None:
        self.service = service
        self._reserve = settings.data_dir / f"{service}.reserve"
        if settings.database_url:
            url = sa.make_url(settings.database_url).set(drivername="postgresql+psycopg")
            self.engine = sa.create_engine(
                url,
                pool_pre_ping=True,
                max_overflow=15,
                hide_parameters=True,
                # A prepared statement would keep one plan for rare and common search terms alike.
                connect_args={"connect_timeout": 5, "prepare_threshold": None},
            )
        else:
            settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.engine = sa.create_engine(
                sa.URL.create("sqlite", database=str(settings.data_dir / f"{service}.sqlite")),
                max_overflow=-1,
                hide_parameters=True,
                connect_args={"timeout": 120, "isolation_level": None},
            )
            sa.event.listen(self.engine, "connect", _configure_sqlite)
        self.is_sqlite = self.engine.name == "sqlite"

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """A transaction that sees one snapshot."""
        with self.engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """A transaction that commits unless it raises. In SQLite it is the only writer, so keep it short."""
        with self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # a read that turns into a write cannot wait
            else:  # a frozen worker must not hold its locks for ever
                connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '5min'")
            yield connection

    @contextmanager
    def write_with_reserve(self) -> Iterator[sa.Connection]:
        """A small write that works on a full disk too, in room that SQLite's folder keeps for it."""
        if self.is_sqlite:
            self._reserve.unlink(missing_ok=True)
        try:
            with self.write() as connection:
                yield connection
        finally:
            self._fill_reserve()

    def migrate(self, revisions: Path) -> None:
        """Bring the service's tables up to date. Safe when several processes start together."""
        try:
            self._upgrade(revisions)
        except sa.exc.DBAPIError as error:
            place = self.engine.url.database if self.is_sqlite else "RELMAP_DATABASE_URL"
            cause = str(error.orig).splitlines()[0]
            raise UnavailableError(
                f"The {self.service}'s store at {place} cannot be used: {cause}."
            ) from error
        self._fill_reserve()

    def _fill_reserve(self) -> None:
        if self.is_sqlite:
            with suppress(OSError), self._reserve.open("ab") as reserve:  # as far as there is room
                reserve.write(bytes(max(0, RESERVE_BYTES - reserve.tell())))

    def _upgrade(self, revisions: Path) -> None:
        from alembic import command, config, util

        shared = Path(__file__).parent / "migrations"
        with self.write() as connection:
            lock(connection, "migrations")
            setup = config.Config(attributes={"connection": connection, "service": self.service})
            setup.set_main_option("path_separator", "newline")
            setup.set_main_option("script_location", str(shared).replace("%", "%%"))
            setup.set_main_option("version_locations", f"{shared / 'jobs'}\n{revisions}".replace("%", "%%"))
            try:
                command.upgrade(setup, "heads")
            except util.CommandError as error:
                raise RelmapError(
                    f"The {self.service}'s store was written by a later relmap ({error}).", "Upgrade relmap."
                ) from error


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA cache_size = -65536;"
        "PRAGMA journal_size_limit = 67108864; PRAGMA wal_autocheckpoint = 10000"
    )


def lock(connection: sa.Connection, name: str) -> None:
    """Within a write, wait for every other writer that took this name. SQLite has one writer anyway."""
    if connection.dialect.name == "postgresql":
        key = sa.func.hashtextextended(sa.literal(name, Text), 0)
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(key)))


def upsert(connection: sa.Connection, table: sa.Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that takes `on_conflict_do_update` and `on_conflict_do_nothing`."""
    return postgresql.insert(table) if connection.dialect.name == "postgresql" else sqlite.insert(table)


def insert_rows(connection: sa.Connection, table: sa.Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert any number of rows, none included."""
    if rows:
        connection.execute(table.insert(), rows)


def batches(values: Iterable[Any], size: int = 5000) -> Iterator[list[Any]]:
    """Lists short enough to bind in one statement."""
    values = list(values)
    return (values[start : start + size] for start in range(0, len(values), size))


def refusal(error: sa.exc.DBAPIError) -> str:
    return f"The database refused the work: {error.orig}."


def is_transient(error: BaseException) -> bool:
    """Whether the database is away or busy, so that the same work may succeed later."""
    if isinstance(error, sa.exc.DBAPIError) and error.connection_invalidated:
        return True
    if not isinstance(error, sa.exc.OperationalError):
        return isinstance(error, sa.exc.TimeoutError)
    if isinstance(error.orig, sqlite3.Error):
        return error.orig.sqlite_errorname.startswith("SQLITE_BUSY")
    # No state: the connection broke. Else the classes for connections, deadlocks and shutdowns.
    return (getattr(error.orig, "sqlstate", None) or "08").startswith(("08", "40", "53300", "57"))
