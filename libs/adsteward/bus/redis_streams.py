"""The bus on Redis streams."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from redis.exceptions import RedisError, ResponseError

from adsteward.bus.transport import Receiver, broker_log
from adsteward.ids import new_id
from adsteward.redis_client import REDIS_DOWN, Redis, redis_unavailable
from adsteward.shared_redis import Watch
from adsteward.tasks import Tasks

RECLAIM_AFTER_MS = 10_000
BATCH = 32
TRIM_SECONDS = 10
RETRY_SECONDS = 0.5
DRAIN_SECONDS = 2

_FIELD = b"envelope"


class RedisStreams:
    def __init__(self, redis: Redis, reclaim_after_ms: int = RECLAIM_AFTER_MS) -> None:
        self._redis = redis
        self._reclaim_after_ms = reclaim_after_ms
        self._receivers: dict[tuple[str, str], Receiver] = {}
        self._consumer = new_id("consumer")
        self._tasks = Tasks()
        self._handling = 0

    def subscribe(self, topic: str, group: str, receive: Receiver) -> None:
        self._receivers[topic, group] = receive

    async def send(self, topic: str, key: str, body: bytes) -> None:
        try:
            await self._redis.shared.run(("XADD", topic, "*", _FIELD, body), ring=topic)
        except REDIS_DOWN as error:
            raise redis_unavailable() from error

    async def start(self) -> None:
        await asyncio.gather(*(self._create_group(*names) for names in self._receivers))
        for names in self._receivers:
            self._tasks.every(RETRY_SECONDS, partial(self._consume, *names))
        self._tasks.every(TRIM_SECONDS, self.trim, wait_first=True)

    async def stop(self) -> None:
        deadline = time.monotonic() + DRAIN_SECONDS
        while self._handling and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await self._tasks.close()

    async def ping(self) -> None:
        await self._redis.ping()

    async def trim(self) -> None:
        """Drop the entries that every group has acknowledged."""
        await asyncio.gather(*map(self._trim, {topic for topic, _ in self._receivers}))

    async def _trim(self, topic: str) -> None:
        needed, run = [], self._redis.shared.run
        for group in (await run(("XINFO", "GROUPS", topic)))[0]:
            milliseconds, sequence = _position(group[b"last-delivered-id"])
            needed.append((milliseconds, sequence + 1))
            if group[b"pending"] and (oldest := (await run(("XPENDING", topic, group[b"name"])))[0][1]):
                needed.append(_position(oldest))
        await run(("XTRIM", topic, "MINID", "{}-{}".format(*min(needed))))

    async def _create_group(self, topic: str, group: str) -> None:
        with suppress(ResponseError):  # it exists
            await self._redis.shared.run(("XGROUP", "CREATE", topic, group, 0, "MKSTREAM"))

    async def _consume(self, topic: str, group: str) -> None:
        try:
            await self._create_group(topic, group)  # Redis may have come back empty
            with self._redis.shared.watching(topic) as watch:
                while True:
                    await self._read_new(topic, group, watch)
                    await self._reclaim(topic, group)
        except RedisError:
            broker_log.warning("Redis could not be read", exc_info=True)

    async def _read_new(self, topic: str, group: str, watch: Watch) -> None:
        """Until it is time to reclaim. That is the same moment for all groups, so an idle process wakes once."""
        period = self._reclaim_after_ms / 2000
        until = (time.monotonic() // period + 1) * period
        command = ("XREADGROUP", "GROUP", group, self._consumer, "COUNT", BATCH, "STREAMS", topic, ">")
        while (left := until - time.monotonic()) > 0 and (found := await watch.read(command, left + 0.005)):
            [entries] = found.values()
            if len(entries) == BATCH:
                watch.ring()
            await self._handle(topic, group, entries)

    async def _reclaim(self, topic: str, group: str) -> None:
        """Take over what a dead consumer left unacknowledged."""
        command = ("XAUTOCLAIM", topic, group, self._consumer, self._reclaim_after_ms, 0, "COUNT", BATCH)
        while entries := [*filter(None, (await self._redis.shared.run(command))[0][1])]:
            await self._handle(topic, group, entries)

    async def _handle(self, topic: str, group: str, entries: Sequence[Any]) -> None:
        self._handling += 1
        try:
            for entry_id, (field, value) in entries:
                await self._receivers[topic, group](value if field == _FIELD else _body_as_stored_by_0_1(value))
                self._redis.shared.defer("XACK", topic, group, entry_id)
        finally:
            self._handling -= 1


def _body_as_stored_by_0_1(framed: bytes) -> bytes:
    """A message can wait in a stream across an upgrade. FastStream's frame says where its body begins."""
    return framed[int.from_bytes(framed[14:18]) :]


def _position(entry_id: bytes) -> tuple[int, int]:
    milliseconds, sequence = entry_id.split(b"-")
    return int(milliseconds), int(sequence)
