"""ClickHouse for async code: a server, or chDB in this process."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from adsteward.capacity import Places
from adsteward.errors import Unavailable
from adsteward.text import Text

if TYPE_CHECKING:
    import pyarrow as pa
    from clickhouse_connect.driver import Client

T = TypeVar("T")
Result = TypeVar("Result", bound=Sized)
Rows = Sequence[Sequence[Any]]

THREADS = 4
EMBEDDED = "chdb://"
RESULTS_KEPT = 64
LARGEST_RESULT_KEPT = 500
LARGEST_COLUMNS_KEPT = 3_000

_held: ContextVar[dict[str, Any] | None] = ContextVar("held results", default=None)

# Else removing old parts starts 128 threads that never end, and each keeps memory and files once a query has used it.
_ENGINE = {"max_parts_cleaning_thread_pool_size": 2}

_VERSIONS = "CREATE TABLE IF NOT EXISTS schema_versions (name String, version UInt32) ENGINE = MergeTree ORDER BY name"


@dataclass(frozen=True)
class Schema:
    """One service's tables. A release only ever adds steps at the end."""

    name: str
    steps: tuple[str, ...]
    """Each must be safe to repeat: ClickHouse has no transactions, and several processes may start at once."""


@contextmanager
def repeatable_reads() -> Iterator[None]:
    """Within it, a query that this task has made before gives the same result, without being run again."""
    token = _held.set({})
    try:
        yield
    finally:
        _held.reset(token)


class Warehouse:
    """Connects on first use, so that a process that needs no performance data never loads the engine."""

    def __init__(self, url: str) -> None:
        self.url = url
        self._threads = ThreadPoolExecutor(THREADS, "warehouse")
        self._clients: dict[int, Client] = {}  # one for each thread, since a client runs one call at a time
        self._connecting = threading.Lock()
        self._migrating = threading.Lock()
        self._migrated: set[str] = set()
        self._results: dict[str, Any] = {}
        self.queries = Places(Text("queries of performance data", "效果数据查询"), 1_000)

    async def run(self, work: Callable[["Client"], T], schema: Schema | None = None) -> T:
        """Run `work` on a thread, after bringing `schema` up to date if this process has not yet done so."""

        def run_and_forget(client: "Client") -> T:
            try:
                return work(client)
            finally:
                self._results = {}  # a new one, so that a read still under way keeps its result in the old one

        return await self._on_thread(run_and_forget, schema)

    async def select(self, sql: str, parameters: Mapping[str, object], schema: Schema | None = None) -> Rows:
        """The rows of a query that depends only on stored data. The caller must not change them.

        Only this process can write to chDB, so there a small result is kept until the next `run`. Follow-up questions
        and open pages mostly ask for the same sums again.
        """
        query = partial(self._query, lambda client: client.query(sql, dict(parameters)).result_rows, schema)
        return await self.kept(repr((sql, parameters)), query)

    async def select_columns(
        self, sql: str, parameters: Mapping[str, object], schema: Schema | None = None
    ) -> "pa.Table":
        """As `select`, but with no Python object for each value."""
        query = partial(self._query, lambda client: client.query_arrow(sql, dict(parameters)), schema)
        return await self.kept(repr(("columns", sql, parameters)), query, LARGEST_COLUMNS_KEPT)

    async def kept(self, key: str, read: Callable[[], Awaitable[Result]], largest: int = LARGEST_RESULT_KEPT) -> Result:
        """What `read` gives, kept as `select` keeps rows. It must depend only on `key` and on what it selects."""
        results, held = self._results, _held.get()
        result: Result | None = (held or {}).get(key, results.get(key))
        if result is None:
            result = await read()
            if self.url.startswith(EMBEDDED) and len(result) <= largest:
                results[key] = result
                if len(results) > RESULTS_KEPT:
                    del results[next(iter(results))]
        if held is not None:
            held[key] = result
        return result

    async def ping(self) -> None:
        await self._on_thread(lambda client: client.command("SELECT 1"), None)

    def close(self) -> None:
        self._threads.shutdown()
        for client in self._clients.values():
            client.close()

    async def _query(self, query: Callable[["Client"], T], schema: Schema | None) -> T:
        with self.queries:
            return await self._on_thread(query, schema)

    async def _on_thread(self, work: Callable[["Client"], T], schema: Schema | None) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._run, work, schema)

    def _run(self, work: Callable[["Client"], T], schema: Schema | None) -> T:
        from clickhouse_connect.driver.exceptions import OperationalError

        try:
            client = self._clients.get(threading.get_ident()) or self._connect()
            if schema and schema.name not in self._migrated:
                self._migrate(client, schema)
            return work(client)
        except OperationalError as error:
            raise Unavailable("Performance data is not available just now.", "效果数据暂时不可用。") from error

    def _connect(self) -> "Client":
        from clickhouse_connect import get_client

        with self._connecting:
            if self.url.startswith(EMBEDDED):
                client = get_client(interface="chdb", path=self.url.removeprefix(EMBEDDED), chdb_options=_ENGINE)
                client.command("SET output_format_arrow_compression_method = 'none'")  # nothing crosses a network
            else:
                client = get_client(dsn=self.url, connect_timeout=5)
            self._clients[threading.get_ident()] = client
        return client

    def _migrate(self, client: "Client", schema: Schema) -> None:
        with self._migrating:
            client.command(_VERSIONS)
            found = client.query(
                "SELECT max(version) FROM schema_versions WHERE name = {name:String}", {"name": schema.name}
            )
            done = found.result_rows[0][0]
            for version, step in enumerate(schema.steps[done:], done + 1):
                client.command(step)
                client.insert("schema_versions", [(schema.name, version)])
            self._migrated.add(schema.name)
