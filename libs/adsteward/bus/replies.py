"""The way back for a command's answers. They must reach the replica that asked, and a topic would reach any."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from adsteward.redis_client import Redis
from adsteward.shared_redis import Command, Watch
from adsteward.wire.v1.envelope_pb2 import Answer

KEEP_SECONDS = 60
AT_ONCE = 100
LOOK_AGAIN_SECONDS = 5

NextAnswers = Callable[[float], Awaitable[list[Answer]]]
"""Waits for some, for at most so many seconds."""


class RepliesInRedis:
    def __init__(self, redis: Redis) -> None:
        self._shared = redis.shared

    @contextmanager
    def expecting(self, key: str) -> Iterator[NextAnswers]:
        with self._shared.watching(key) as watch:
            yield partial(self._next, key, watch)

    async def put(self, key: str, answer: Answer) -> None:
        await self._shared.run(*self._pushing(key, answer), ring=key)

    def put_soon(self, key: str, answer: Answer) -> None:
        for command in self._pushing(key, answer):
            self._shared.defer(*command)

    def _pushing(self, key: str, answer: Answer) -> list[Command]:
        return [("RPUSH", key, answer.SerializeToString()), ("EXPIRE", key, KEEP_SECONDS)]

    async def _next(self, key: str, watch: Watch, seconds: float) -> list[Answer]:
        bodies = await watch.read(("LPOP", key, AT_ONCE), min(seconds, LOOK_AGAIN_SECONDS)) or []
        if len(bodies) == AT_ONCE:
            watch.ring()
        return list(map(Answer.FromString, bodies))


class RepliesInMemory:
    """For a process that is the whole installation."""

    def __init__(self) -> None:
        self._queues: dict[str, asyncio.Queue[Answer]] = {}

    @contextmanager
    def expecting(self, key: str) -> Iterator[NextAnswers]:
        queue = self._queues[key] = asyncio.Queue()
        try:
            yield partial(self._next, queue)
        finally:
            del self._queues[key]

    async def put(self, key: str, answer: Answer) -> None:
        self.put_soon(key, answer)

    def put_soon(self, key: str, answer: Answer) -> None:
        if queue := self._queues.get(key):
            queue.put_nowait(answer)

    async def _next(self, queue: asyncio.Queue[Answer], seconds: float) -> list[Answer]:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                return [await queue.get()]
        return []
