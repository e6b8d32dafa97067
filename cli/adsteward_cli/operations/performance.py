"""Performance data as Parquet, which reads the same from chDB and a ClickHouse server."""

import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from adsteward.warehouse import EMBEDDED, Schema, Warehouse
from adsteward_cli.migrating import SCHEMAS
from adsteward_cli.operations.archive import Part, damaged

if TYPE_CHECKING:
    import pyarrow as pa
    from clickhouse_connect.driver import Client

TABLES = [
    name for each in SCHEMAS for step in each.steps for name in re.findall(r"CREATE TABLE IF NOT EXISTS (\w+)", step)
]
SUMMARY = "summary"
PART_ROWS = 50_000

_TO_FILE = {"output_format_arrow_compression_method": "zstd", "output_format_arrow_string_as_string": 1}


class Summary(BaseModel):
    steps: dict[str, int] = {}
    """How many each schema has taken."""
    rows: dict[str, int] = {}
    """By table, of those that exist. Replaced rows count until they are merged away."""


def is_newer(steps: Mapping[str, int]) -> bool:
    known = {schema.name: len(schema.steps) for schema in SCHEMAS}
    return any(taken > known.get(name, 0) for name, taken in steps.items())


def export(client: "Client", url: str, what: str) -> Iterator[bytes]:
    """The `SUMMARY`, or one of `TABLES` as it is at one moment."""
    if what == SUMMARY:
        yield _summary(client).model_dump_json().encode()
    elif what in TABLES:
        # Of two rows with one version the later wins, and a copy would not keep their order.
        sql = f"SELECT * FROM {what} SETTINGS final = 1, max_threads = 1, max_block_size = 8192"
        waiting = []
        with _streamed(client, url, sql) as batches:
            for batch in batches:
                waiting.append(batch)
                if sum(map(len, waiting)) >= PART_ROWS:
                    yield _parquet(waiting)
                    waiting = []
        if sum(map(len, waiting)):
            yield _parquet(waiting)


def count_rows(part: Part) -> int:
    import pyarrow as pa
    from pyarrow import parquet

    if part.table not in TABLES:
        raise damaged(f"{part.name[:100]!r} belongs to no table")
    try:
        return int(parquet.read_metadata(pa.BufferReader(part.content)).num_rows)
    except (pa.ArrowException, OSError):
        raise damaged(f"{part.name[:100]!r} is not Parquet") from None


async def make_tables(warehouse: Warehouse, steps: Mapping[str, int]) -> None:
    """As they were after `steps`. Those that follow are taken when a service starts, as after any upgrade."""
    for schema in SCHEMAS:
        await warehouse.run(lambda _: None, Schema(schema.name, schema.steps[: steps.get(schema.name, 0)]))


def load(client: "Client", part: Part) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    with closing(parquet.ParquetFile(pa.BufferReader(part.content))) as file:
        client.insert_arrow(part.table, file.read(use_threads=False))


def empty(client: "Client") -> None:
    for table in TABLES:
        client.command(f"TRUNCATE TABLE IF EXISTS {table}")


@contextmanager
def _streamed(client: "Client", url: str, sql: str) -> Iterator[Iterable["pa.RecordBatch"]]:
    """The driver holds the whole of chDB's Arrow result in memory, so there it goes through a file."""
    import pyarrow as pa

    if not url.startswith(EMBEDDED):
        with client.query_arrow_stream(sql, use_strings=True) as batches:
            yield batches
        return
    with tempfile.TemporaryDirectory(prefix="export-", dir=url.removeprefix(EMBEDDED)) as folder:
        path = str(Path(folder, "rows").absolute())
        client.command(f"{sql} INTO OUTFILE %(path)s FORMAT ArrowStream", {"path": path}, None, _TO_FILE)
        with pa.OSFile(path) as file:
            yield pa.ipc.open_stream(file)


def _summary(client: "Client") -> Summary:
    existing = {name for (name,) in client.query("SHOW TABLES").result_rows}
    if "schema_versions" not in existing:
        return Summary()
    steps = client.query("SELECT name, max(version) FROM schema_versions GROUP BY name").result_rows
    rows = {name: client.query(f"SELECT count() FROM {name}").result_rows[0][0] for name in TABLES if name in existing}
    return Summary(steps={row[0]: row[1] for row in steps}, rows=rows)


def _parquet(batches: list["pa.RecordBatch"]) -> bytes:
    import pyarrow as pa
    from pyarrow import parquet

    parquet.write_table(pa.Table.from_batches(batches), written := io.BytesIO(), compression="zstd")
    return written.getvalue()
