"""Small writes that wait for SQLite's one writer at the same time share a transaction."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from sqlalchemy import Connection

T = TypeVar("T")
Work = Callable[[Connection], T]


class Jots:
    def __init__(self, write: Callable[[Work[list[Any]]], Awaitable[list[Any]]]) -> None:
        self._write = write
        self._waiting: list[Work[Any]] = []
        self._latest: asyncio.Task[list[Any]] | None = None

    async def add(self, work: Work[T]) -> T:
        """If one of a transaction's writes fails, they all do."""
        if not (self._waiting and self._latest):
            self._latest = asyncio.create_task(self._write_after(self._latest))
        place = len(self._waiting)
        self._waiting.append(work)
        result: T = (await asyncio.shield(self._latest))[place]
        return result

    async def _write_after(self, previous: asyncio.Task[list[Any]] | None) -> list[Any]:
        if previous and not previous.done():
            await asyncio.wait([previous])
        gathered, self._waiting = self._waiting, []
        return await self._write(lambda connection: [work(connection) for work in gathered])
