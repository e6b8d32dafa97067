"""The SQL tables as lines of JSON, which read the same from SQLite and PostgreSQL.

A part's first line names the columns, and each other line is a row. A JSON column keeps its exact text.
"""

import base64
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from functools import cache
from typing import Any

import click
import orjson
from alembic.script import ScriptDirectory
from sqlalchemy import JSON, Connection, MetaData, Table, Text, cast, column, create_engine, insert, inspect, select
from sqlalchemy import table as plain_table
from sqlalchemy.exc import OperationalError, StatementError

from adsteward.db.database import MIGRATIONS, upgrade
from adsteward_cli.operations.archive import RECORDS, Part, damaged

PART_BYTES = 2 * 2**20
ROWS_AT_A_TIME = 100
LEFT_OUT = ("alembic_version", "mcp_tools")
"""Every start writes them anew."""

_READERS: dict[type, Callable[[str], object]] = {
    bytes: base64.b64decode,
    date: date.fromisoformat,
    datetime: datetime.fromisoformat,
}


@cache
def revisions() -> list[str]:
    """Those that this version knows, the latest first."""
    return [script.revision for script in ScriptDirectory(str(MIGRATIONS)).walk_revisions()]


@cache
def tables_at(revision: str) -> dict[str, Table]:
    """As the migrations make them, since today's code knows only today's. Each comes after those it refers to."""
    engine, found = create_engine("sqlite://"), MetaData()
    with engine.connect() as connection:
        upgrade(connection, revision)
        found.reflect(connection)
    engine.dispose()
    return {table.name: table for table in found.sorted_tables if table.name not in LEFT_OUT}


def hold_still(connection: Connection) -> None:
    """All further reads see one moment, for however long they take."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN")
    else:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        take_time(connection)


def take_time(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")


def dump(connection: Connection, revision: str) -> Iterator[Part]:
    for table in tables_at(revision).values():
        names = orjson.dumps(table.c.keys())
        columns = [cast(c, Text) if isinstance(c.type, JSON) else c for c in _plain(table, JSON()).c]
        rows = connection.execute(select(*columns).execution_options(yield_per=ROWS_AT_A_TIME))
        lines = (orjson.dumps(tuple(row), lambda blob: base64.b64encode(blob).decode()) for row in rows)
        for number, some in enumerate(_in_parts(lines), 1):
            yield Part(f"{RECORDS}/{table.name}/{number}.jsonl", b"\n".join([names, *some, b""]))


def load(connection: Connection, revision: str, parts: Iterable[Part]) -> None:
    for part in parts:
        if part.section == RECORDS:
            rows = rows_of(part, revision)
            try:
                connection.execute(insert(_plain(tables_at(revision)[part.table], None)), rows)
            except OperationalError:
                raise
            except StatementError as error:
                raise click.ClickException(
                    f"The database refuses a row of {part.name}: {type(error.orig).__name__}."
                ) from None


def rows_of(part: Part, revision: str) -> list[dict[str, Any]]:
    try:
        table = tables_at(revision)[part.table]
        names, *lines = map(orjson.loads, part.content.splitlines())
        if set(names) != set(table.c.keys()) or not lines:
            raise ValueError
        readers = {c.name: _READERS[c.type.python_type] for c in table.c if c.type.python_type in _READERS}
        rows = [dict(zip(names, line, strict=True)) for line in lines]
        for row in rows:
            row |= {name: read(row[name]) for name, read in readers.items() if row[name] is not None}
    except (KeyError, TypeError, ValueError):
        raise damaged(f"{part.name[:100]!r} does not fit its table") from None
    return rows


def count_rows(part: Part) -> int:
    return part.content.count(b"\n") - 1


def any_filled_table(connection: Connection, revision: str) -> str | None:
    for name in tables_at(revision).keys() & inspect(connection).get_table_names():
        if connection.scalar(select(1).select_from(plain_table(name)).limit(1)):
            return name
    return None


def _plain(table: Table, json_type: JSON | None) -> Any:
    """With types that suit either database. A column with none passes its text as it is."""
    types = {c.name: json_type if isinstance(c.type, JSON) else c.type.as_generic() for c in table.c}
    return plain_table(table.name, *(column(name, kind) for name, kind in types.items()))


def _in_parts(lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    some, size = [], 0
    for line in lines:
        some.append(line)
        if (size := size + len(line)) >= PART_BYTES:
            yield some
            some, size = [], 0
    if some:
        yield some
