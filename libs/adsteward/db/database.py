"""Transactions for async code, on SQLAlchemy Core.

Work is a plain function of a connection. It runs whole on one thread, which costs a fraction of an async driver's
hop for every statement.
"""

import asyncio
import contextvars
import copy
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast
from weakref import WeakSet

import orjson
from sqlalchemy import Connection, Engine, Insert, Table, create_engine, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import OperationalError

from adsteward.db.jots import Jots
from adsteward.db.prepared import Prepared
from adsteward.errors import Unavailable

P = ParamSpec("P")
T = TypeVar("T")

MIGRATIONS = Path(__file__).with_name("migrations")
POSTGRESQL_CONNECTIONS = 8
# Without these, one frozen replica that holds a lock would in time hold every thread of the others.
_POSTGRESQL_TIMEOUTS = "-c lock_timeout=5s -c idle_in_transaction_session_timeout=20s"
_AFTER_COMMIT = "after_commit"


class Database:
    def __init__(self, url: str) -> None:
        self.url = make_url(url)
        self._embedded = self.url.get_backend_name() == "sqlite"
        self._rehearsing = False
        self.jobs = 0
        """Those that run on a thread or wait for one. The gateway takes no requests while there are too many."""
        json: dict[str, Any] = {
            "json_serializer": lambda value: orjson.dumps(value).decode(),
            "json_deserializer": orjson.loads,
        }
        if self._embedded:
            arguments = {"timeout": 30, "factory": _Sqlite}
            self._engine = create_engine(self.url, hide_parameters=True, connect_args=arguments, **json)
            event.listen(self._engine, "connect", _configure_sqlite)
        else:
            self._engine = create_engine(
                self.url.set(drivername="postgresql+psycopg"),
                hide_parameters=True,
                pool_size=POSTGRESQL_CONNECTIONS,
                pool_pre_ping=True,
                connect_args={"connect_timeout": 5, "tcp_user_timeout": 20_000, "options": _POSTGRESQL_TIMEOUTS},
                **json,
            )
        self._kept = _Kept(self._engine)
        self._jots = Jots(self.write)
        # SQLite has one writer at a time; queueing here is cheaper than waiting on its lock.
        self._threads = ThreadPoolExecutor(1 if self._embedded else POSTGRESQL_CONNECTIONS, "database")

    async def read(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a quick, indexed read. On SQLite it runs on the event loop: it never waits for a writer."""
        if not self._embedded:
            return await self.scan(work, *args, **kwargs)
        try:
            connection = self._kept["reader"]
            try:
                return work(connection, *args, **kwargs)
            finally:
                _driver(connection).close_cursors()
        except OperationalError as error:
            raise _unavailable() from error

    async def scan(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a read that may take tens of milliseconds, where it holds up neither the event loop nor the writer."""

        def run() -> T:
            with self._connection() as connection:
                return work(connection, *args, **kwargs)

        return await (asyncio.to_thread(run) if self._embedded else self._on_thread(run))

    async def write(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` in one transaction. It is on disk when this returns, and undone if `work` raises."""
        loop = asyncio.get_running_loop()

        def run() -> T:
            with self._connection("writer") as connection:
                callbacks = connection.info[_AFTER_COMMIT] = list[Callable[[], object]]()
                if self._embedded:
                    # Taking the lock first makes what `work` reads hold until it commits.
                    _driver(connection).execute("BEGIN IMMEDIATE")
                result = work(connection, *args, **kwargs)
                if self._rehearsing:
                    connection.rollback()
                    return result
                connection.commit()
            for callback in callbacks:
                loop.call_soon_threadsafe(callback)
            return result

        return await self._on_thread(run)

    async def jot(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Write with one small statement, for a note that need not outlast a power cut unless a later `write` does.

        On SQLite it spares a thread and a sync whenever nobody else is writing, and shares them otherwise.
        """
        if self._rehearsing or not self._embedded:
            return await self.write(work, *args, **kwargs)
        if not self.jobs:
            with suppress(OperationalError):  # another process holds the lock
                return work(self._kept["jotter"], *args, **kwargs)
        return await self._jots.add(lambda connection: work(connection, *args, **kwargs))

    def rehearsal(self) -> Self:
        """The same database, on which every write is rolled back, with the messages that it put in the outbox."""
        twin = copy.copy(self)
        twin._rehearsing = True
        return twin

    async def migrate(self) -> None:
        """Bring the schema up to date. Safe when several processes start at once."""
        await self.write(upgrade)

    async def empty_journal(self) -> None:
        """SQLite zeroes deleted rows, but its write-ahead log keeps the pages as they were."""

        def checkpoint() -> None:
            with self._connection() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

        if self._embedded:
            await self._on_thread(checkpoint)

    async def ping(self) -> None:
        await self.read(lambda connection: connection.execute(select(1)))

    def close(self) -> None:
        self._threads.shutdown()
        while self._kept:
            self._kept.popitem()[1].close()
        self._engine.dispose()

    async def _on_thread(self, run: Callable[[], T]) -> T:
        self.jobs += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, contextvars.copy_context().run, run)
        finally:
            self.jobs -= 1

    @contextmanager
    def _connection(self, kept: str | None = None) -> Iterator[Connection]:
        try:
            if kept and self._embedded:
                connection = self._kept[kept]
                connection.begin()
                try:
                    yield connection
                finally:
                    connection.rollback()  # of whatever was not committed
            else:
                with self._engine.connect() as connection:
                    yield connection
        except (OperationalError, sqlite3.OperationalError) as error:
            raise _unavailable() from error


class _Sqlite(sqlite3.Connection):
    """A cursor that is left half read pins its connection to a snapshot: later reads are stale, and writes fail."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._cursors = WeakSet[sqlite3.Cursor]()

    def cursor(self, *args: Any, **kwargs: Any) -> Any:
        self._cursors.add(cursor := super().cursor(*args, **kwargs))
        return cursor

    def close_cursors(self) -> None:
        while self._cursors:
            self._cursors.pop().close()

    def commit(self) -> None:
        super().commit()
        self.close_cursors()

    def rollback(self) -> None:
        self.close_cursors()
        super().rollback()


class _Kept(dict[str, Connection]):
    """SQLite connections that stay out of the pool, since taking one from it costs as much as a query."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def __missing__(self, use: str) -> Connection:
        connection = self[use] = self._engine.connect()
        if use == "jotter":
            for pragma in ("synchronous=NORMAL", "busy_timeout=0", "wal_autocheckpoint=0"):
                _driver(connection).execute(f"PRAGMA {pragma}")
        return connection


def _driver(connection: Connection) -> _Sqlite:
    return cast(_Sqlite, connection.connection.driver_connection)


def _unavailable() -> Unavailable:
    return Unavailable("The database is not available.", "数据库暂时不可用。")


def after_commit(connection: Connection, callback: Callable[[], object]) -> None:
    """Call back on the event loop if this transaction commits."""
    connection.info[_AFTER_COMMIT].append(callback)


def lock(connection: Connection, name: str) -> None:
    """Wait until no other transaction holds `name`, and hold it to the end of this one."""
    if connection.dialect.name == "postgresql":  # a SQLite writer already holds the whole database
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))


def insert_new(connection: Connection, table: Table, /, **values: object) -> bool:
    """Insert a row unless one with its key exists, and tell whether it was inserted."""
    return bool(_prepared_insert(connection.dialect.name, table).run(connection, **values))


def insert_all_new(connection: Connection, table: Table, rows: Sequence[Mapping[str, object]]) -> None:
    """Insert those of one or more rows whose keys do not exist."""
    connection.execute(_insert_unless_present(connection.dialect.name, table), rows)


@cache
def _insert_unless_present(dialect: str, table: Table) -> Insert:
    insert = postgresql.insert if dialect == "postgresql" else sqlite.insert
    return insert(table).on_conflict_do_nothing().execution_options(preserve_rowcount=True)


@cache
def _prepared_insert(dialect: str, table: Table) -> Prepared:
    return Prepared(_insert_unless_present(dialect, table))


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
    lock(connection, "migrations")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)
