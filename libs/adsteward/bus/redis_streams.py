"""The bus on Redis streams."""

from contextlib import suppress
from typing import Any

from faststream import AckPolicy
from faststream.redis import RedisBroker, StreamSub
from redis.asyncio import Redis
from redis.exceptions import ResponseError

from adsteward.bus.transport import Receiver, broker_log, raw_body
from adsteward.ids import new_id
from adsteward.redis_client import REDIS_DOWN, redis_unavailable
from adsteward.tasks import Tasks

RECLAIM_AFTER_MS = 10_000
BLOCK_MS = 4_000
TRIM_SECONDS = 10


class RedisStreams:
    def __init__(self, url: str, redis: Redis, reclaim_after_ms: int = RECLAIM_AFTER_MS) -> None:
        # With the default of 100 connections, a burst of turns is told that Redis is down.
        self._broker = RedisBroker(
            url, apply_types=False, logger=broker_log, decoder=raw_body, graceful_timeout=2, max_connections=5_000
        )
        self._redis = redis
        self._reclaim_after_ms = reclaim_after_ms
        self._groups: set[tuple[str, str]] = set()
        self._subscribers: list[Any] = []
        self._consumer = new_id("consumer")
        self._tasks = Tasks()

    def subscribe(self, topic: str, group: str, receive: Receiver) -> None:
        self._groups.add((topic, group))
        # FastStream's reader never sees what a dead consumer left unacknowledged, and its reclaimer sees nothing else.
        idle_ms = self._reclaim_after_ms
        reader = StreamSub(topic, group=group, consumer=self._consumer, polling_interval=BLOCK_MS, max_records=32)
        reclaimer = StreamSub(
            topic, group=group, consumer=self._consumer, polling_interval=idle_ms // 2, min_idle_time=idle_ms
        )
        for stream in (reader, reclaimer):
            subscriber = self._broker.subscriber(stream=stream, ack_policy=AckPolicy.NACK_ON_ERROR, no_reply=True)
            subscriber(receive)
            self._subscribers.append(subscriber)

    async def send(self, topic: str, key: str, body: bytes) -> None:
        try:
            await self._broker.publish(body, stream=topic)
        except REDIS_DOWN as error:
            raise redis_unavailable() from error

    async def start(self) -> None:
        await self._create_groups()
        await self._broker.start()
        self._tasks.every(TRIM_SECONDS, self.trim)
        self._tasks.every(1, self._revive)

    async def stop(self) -> None:
        await self._tasks.close()
        await self._broker.stop()

    async def ping(self) -> None:
        await self._redis.ping()

    async def trim(self) -> None:
        """Drop the entries that every group has acknowledged."""
        for topic in {topic for topic, _ in self._groups}:
            needed = []
            for group in await self._redis.xinfo_groups(topic):
                milliseconds, sequence = _position(group["last-delivered-id"])
                needed.append((milliseconds, sequence + 1))
                if group["pending"] and (oldest := (await self._redis.xpending(topic, group["name"]))["min"]):
                    needed.append(_position(oldest))
            await self._redis.xtrim(topic, minid="{}-{}".format(*min(needed)), approximate=False)

    async def _create_groups(self) -> None:
        """A group that FastStream creates would skip the messages already waiting."""
        for topic, group in self._groups:
            with suppress(ResponseError):
                await self._redis.xgroup_create(topic, group, id="0", mkstream=True)

    async def _revive(self) -> None:
        """A subscriber stops for good when its group is gone, as it is if Redis comes back empty."""
        if stopped := [subscriber for subscriber in self._subscribers if not subscriber.running]:
            await self._create_groups()
            for subscriber in stopped:
                await subscriber.stop()
                await subscriber.start()


def _position(entry_id: bytes) -> tuple[int, int]:
    milliseconds, sequence = entry_id.split(b"-")
    return int(milliseconds), int(sequence)
