"""The bus on Redis streams.

A group handles the messages of one lane in order. Each key of a chat's topic is a lane, so that no turn queues behind
another chat's. Any other topic is one lane.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

from redis.exceptions import RedisError, ResponseError

from adsteward.bus.transport import CHAT_TOPICS, Receiver, broker_log
from adsteward.ids import new_id
from adsteward.redis_client import Redis, redis_unavailable
from adsteward.shared_redis import Watch
from adsteward.tasks import Tasks

RECLAIM_AFTER_MS = 10_000
BATCH = 32
TRIM_SECONDS = 10
RETRY_SECONDS = 0.5
DRAIN_SECONDS = 2
HAND_OVER_SECONDS = 1


@dataclass
class _Consumer:
    topic: str
    group: str
    receive: Receiver
    watch: Watch | None = None
    in_hand: set[asyncio.Task[object]] = field(default_factory=set)
    last_of_lane: dict[bytes, asyncio.Task[object]] = field(default_factory=dict)

    @property
    def is_caught_up(self) -> bool:
        """Whether it has been given all that is stored, and has room for more."""
        return len(self.in_hand) < BATCH and self.watch is not None and self.watch.has_read_all

    async def until_it_holds(self, most: int) -> None:
        while len(self.in_hand) > most:
            await asyncio.wait(self.in_hand, return_when=asyncio.FIRST_COMPLETED)


class RedisStreams:
    def __init__(self, redis: Redis, reclaim_after_ms: int = RECLAIM_AFTER_MS, *, alone: bool = False) -> None:
        """`alone` says that no other process takes messages."""
        self._redis = redis
        self._reclaim_after_ms = reclaim_after_ms
        self._alone = alone
        self._consumers = defaultdict[str, list[_Consumer]](list)
        self._name = new_id("consumer")
        self._tasks = Tasks()

    def subscribe(self, topic: str, group: str, receive: Receiver) -> None:
        self._consumers[topic].append(_Consumer(topic, group, receive))

    async def send(self, topic: str, key: str, body: bytes) -> None:
        is_chat = topic.startswith(CHAT_TOPICS)
        lane = key.encode() if is_chat else b""
        if self._alone and is_chat and await self._hand_over(topic, lane, body):
            return
        try:
            await self._redis.shared.run(("XADD", topic, "*", "lane", lane, "envelope", body), ring=topic)
        except RedisError as error:  # also when its memory or its disk is full
            raise redis_unavailable() from error

    async def start(self) -> None:
        await asyncio.gather(*map(self._create_group, self._all_consumers()))
        for consumer in self._all_consumers():
            self._tasks.every(RETRY_SECONDS, partial(self._consume, consumer))
        self._tasks.every(TRIM_SECONDS, self.trim, wait_first=True)

    async def stop(self) -> None:
        deadline = time.monotonic() + DRAIN_SECONDS
        while any(each.in_hand for each in self._all_consumers()) and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await self._tasks.close()

    async def ping(self) -> None:
        await self._redis.ping()

    async def trim(self) -> None:
        """Drop the entries that every group has acknowledged."""
        await asyncio.gather(*map(self._trim, self._consumers))

    async def _trim(self, topic: str) -> None:
        needed, run = [], self._redis.shared.run
        for group in (await run(("XINFO", "GROUPS", topic)))[0]:
            milliseconds, sequence = _position(group[b"last-delivered-id"])
            needed.append((milliseconds, sequence + 1))
            if group[b"pending"] and (oldest := (await run(("XPENDING", topic, group[b"name"])))[0][1]):
                needed.append(_position(oldest))
        await run(("XTRIM", topic, "MINID", "{}-{}".format(*min(needed))))

    def _all_consumers(self) -> Iterator[_Consumer]:
        return chain.from_iterable(self._consumers.values())

    async def _hand_over(self, topic: str, lane: bytes, body: bytes) -> bool:
        """Whether every group has handled it, which is as safe as storing it and spares a turn half of its trips.

        Only groups that have caught up are asked, so the order holds. What they are slow to finish is stored after
        all, and repeated.
        """
        consumers = self._consumers.get(topic)
        if not (consumers and all(consumer.is_caught_up for consumer in consumers)):
            return False
        handling = [self._give(consumer, lane, body) for consumer in consumers]
        await asyncio.wait(handling, timeout=HAND_OVER_SECONDS)
        return all(task.done() and not (task.cancelled() or task.exception()) for task in handling)

    async def _create_group(self, consumer: _Consumer) -> None:
        with suppress(ResponseError):  # it exists
            await self._redis.shared.run(("XGROUP", "CREATE", consumer.topic, consumer.group, 0, "MKSTREAM"))

    async def _consume(self, consumer: _Consumer) -> None:
        try:
            await self._create_group(consumer)  # Redis may have come back empty
            with self._redis.shared.watching(consumer.topic) as consumer.watch:
                while True:
                    await self._read_new(consumer, consumer.watch)
                    await self._reclaim(consumer)
        except RedisError:
            broker_log.warning("Redis could not be read", exc_info=True)

    async def _read_new(self, consumer: _Consumer, watch: Watch) -> None:
        """Until it is time to reclaim. That is the same moment for all groups, so an idle process wakes once."""
        period = self._reclaim_after_ms / 2000
        until = (time.monotonic() // period + 1) * period
        command = ("XREADGROUP", "GROUP", consumer.group, self._name, "COUNT", BATCH, "STREAMS", consumer.topic, ">")
        while (left := until - time.monotonic()) > 0 and (found := await watch.read(command, left + 0.005)):
            [entries] = found.values()
            if len(entries) == BATCH:
                watch.ring()
            self._give_stored(consumer, entries)
            await consumer.until_it_holds(BATCH)

    async def _reclaim(self, consumer: _Consumer) -> None:
        """Take over what a dead consumer left unacknowledged."""
        command = ("XAUTOCLAIM", consumer.topic, consumer.group, self._name, self._reclaim_after_ms, 0, "COUNT", BATCH)
        while True:
            await consumer.until_it_holds(0)  # or it would take its own slow messages a second time
            if not (entries := [*filter(None, (await self._redis.shared.run(command))[0][1])]):
                return
            self._give_stored(consumer, entries)

    def _give_stored(self, consumer: _Consumer, entries: Sequence[Any]) -> None:
        for entry_id, fields in entries:
            match fields:
                case [b"lane", lane, b"envelope", body]:
                    self._give(consumer, lane, body, entry_id)
                case [_, framed]:
                    self._give(consumer, b"", _body_as_stored_by_0_1(framed), entry_id)

    def _give(self, consumer: _Consumer, lane: bytes, body: bytes, entry_id: bytes = b"") -> asyncio.Task[object]:
        async def handle(previous: asyncio.Task[object] | None) -> None:
            try:
                if previous:
                    await asyncio.wait([previous])
                await consumer.receive(body)
                if entry_id:
                    self._redis.shared.defer("XACK", consumer.topic, consumer.group, entry_id)
            finally:
                consumer.in_hand.remove(task)
                if consumer.last_of_lane[lane] is task:
                    del consumer.last_of_lane[lane]

        task = self._tasks.spawn(handle(consumer.last_of_lane.get(lane)), Context())  # nothing of a sender's leaks in
        consumer.in_hand.add(task)
        consumer.last_of_lane[lane] = task
        return task


def _body_as_stored_by_0_1(framed: bytes) -> bytes:
    """A message can wait in a stream across an upgrade. FastStream's frame says where its body begins."""
    return framed[int.from_bytes(framed[14:18]) :]


def _position(entry_id: bytes) -> tuple[int, int]:
    milliseconds, sequence = entry_id.split(b"-")
    return int(milliseconds), int(sequence)
