"""Statements that every turn runs. On SQLite, SQLAlchemy's work on each execution costs ten times the statement's."""

import sqlite3
from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from sqlalchemy import Connection, Delete, Dialect, Insert, Select, Update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.sql.compiler import SQLCompiler

T = TypeVar("T")
Statement = Select[*tuple[Any, ...]] | Insert | Update | Delete
Values = Mapping[str, object]

ROWS_REMEMBERED = 20_000


class Prepared:
    """SQLAlchemy still writes the SQL and converts the values. The statement can't have an expanding `IN`."""

    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self._compiled: dict[tuple[str, ...], _ForSqlite] = {}

    def rows(self, connection: Connection, /, **values: object) -> list[Any]:
        """Named tuples."""
        return self._converted(connection, values, self._stored_rows(connection, values))

    def run(self, connection: Connection, /, **values: object) -> int:
        """The number of rows that it changed."""
        if compiled := self._for(connection, values):
            return compiled.execute(connection, values)[0].rowcount
        return connection.execute(self._statement, values).rowcount

    def _stored_rows(self, connection: Connection, values: Values) -> list[Any]:
        if compiled := self._for(connection, values):
            return compiled.execute(connection, values)[1]
        return list(connection.execute(self._statement, values))

    def _converted(self, connection: Connection, values: Values, rows: list[Any]) -> list[Any]:
        return compiled.convert(rows) if (compiled := self._for(connection, values)) else rows

    def _for(self, connection: Connection, values: Values) -> "_ForSqlite | None":
        if connection.dialect.name != "sqlite":
            return None
        if (names := tuple(values)) not in self._compiled:
            self._compiled[names] = _ForSqlite(self._statement, connection.dialect, names)
        return self._compiled[names]


class Remembered(Prepared, Generic[T]):
    """It always reads the rows, and builds again only from those that have changed. Callers share what was built."""

    def __init__(self, statement: Statement, build: Callable[[Any], T]) -> None:
        super().__init__(statement)
        self._build = build
        self._built: dict[tuple[object, ...], tuple[list[Any], list[T]]] = {}

    def read(self, connection: Connection, /, **values: object) -> list[T]:
        key, rows = tuple(values.values()), self._stored_rows(connection, values)
        known = self._built.get(key)
        if known is None or known[0] != rows:
            known = rows, [self._build(row) for row in self._converted(connection, values, rows)]
            # A new dict, since other threads may be reading.
            has_room = sum(len(each) + 10 for each, _ in self._built.values()) < ROWS_REMEMBERED
            self._built = (self._built if has_room else {}) | {key: known}
        return list(known[1])


class _ForSqlite:
    def __init__(self, statement: Statement, dialect: Dialect, names: Sequence[str]) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=list(names))
        assert isinstance(compiled, SQLCompiler)
        self._statement, self._dialect, self._sql = statement, dialect, compiled.string
        defaults = {column.key: column.default.arg for column in compiled.insert_prefetch}  # type: ignore[union-attr]
        binds = [(name, compiled.binds[name]) for name in compiled.positiontup or ()]
        if unset := [name for name, bind in binds if bind.required and name not in names]:
            raise TypeError(f"no value for {unset}")
        if unused := set(names) - {name for name, _ in binds}:
            raise TypeError(f"no place for {unused}")
        self._parameters = [
            (name, defaults.get(name, bind.value), bind.type.dialect_impl(dialect).bind_processor(dialect))
            for name, bind in binds
        ]

    def execute(self, connection: Connection, values: Values) -> tuple[sqlite3.Cursor, list[Any]]:
        parameters = [
            store(values.get(name, fixed)) if store else values.get(name, fixed)
            for name, fixed, store in self._parameters
        ]
        try:
            cursor = connection.connection.driver_connection.execute(self._sql, parameters)  # type: ignore[union-attr]
            return cursor, cursor.fetchall()
        except sqlite3.Error as error:
            raise DBAPIError.instance(self._sql, None, error, sqlite3.Error) from error

    def convert(self, rows: list[Any]) -> list[Any]:
        make, loaders = self._columns
        return [
            make([load(value) if load else value for load, value in zip(loaders, row, strict=True)]) for row in rows
        ]

    @cached_property
    def _columns(self) -> tuple[Callable[[list[Any]], Any], list[Any]]:
        columns, dialect = self._statement.exported_columns, self._dialect
        row: Any = namedtuple("Row", map(str, columns.keys()))  # type: ignore[misc]
        return row._make, [column.type.dialect_impl(dialect).result_processor(dialect, None) for column in columns]
