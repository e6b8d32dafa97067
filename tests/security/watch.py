"""Notices when a request or a tool changes rows that are not its caller's."""

from contextlib import contextmanager
from contextvars import ContextVar

import pytest

from adsteward.agent.tool import Tool
from adsteward.db.database import Database
from adsteward_gateway.middleware import Guard

_for_a_caller = ContextVar("for a caller", default=False)


@contextmanager
def changes_to(*marks):
    """Gives a list of the rows with one of `marks` in them that are added, altered or deleted meanwhile.

    It compares the whole database inside each transaction, so the services' periodic jobs are never taken for a caller.
    """
    changed = []

    def marked_rows(connection):
        raw = connection.connection.driver_connection
        tables = [name for (name,) in raw.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        rows = (f"{table} {row}" for table in tables for row in raw.execute(f'SELECT * FROM "{table}"'))
        return {row for row in rows if any(mark in row for mark in marks)}

    def watched(write, db, work, /, *arguments, **named):
        def compared(connection):
            before = marked_rows(connection)
            result = work(connection, *arguments, **named)
            changed.extend(before ^ marked_rows(connection))
            return result

        return write(db, compared) if _for_a_caller.get() else write(db, work, *arguments, **named)

    def watching(write):
        return lambda *arguments, **named: watched(write, *arguments, **named)

    def for_a_caller(serve):
        async def marked(*arguments):
            token = _for_a_caller.set(True)
            try:
                return await serve(*arguments)
            finally:
                _for_a_caller.reset(token)

        return marked

    with pytest.MonkeyPatch.context() as patch:
        for name in ("write", "jot"):
            patch.setattr(Database, name, watching(getattr(Database, name)))
        patch.setattr(Guard, "__call__", for_a_caller(Guard.__call__))
        patch.setattr(Tool, "call", for_a_caller(Tool.call))
        yield changed
