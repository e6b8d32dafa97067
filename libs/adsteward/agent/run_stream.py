"""A run's live events. They go in batches through a Redis stream, never over the bus, and any gateway serves them."""

import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any, Self

import orjson

from adsteward.agent import ag_ui
from adsteward.agent.batches import Batches
from adsteward.agent.events import Event
from adsteward.redis_client import REDIS_DOWN, Redis, redis_unavailable
from adsteward.shared_redis import Command
from adsteward.text import Language, Text
from adsteward.wire.v1.turns_pb2 import Turn

KEEP_SECONDS = 600
QUIET_SECONDS = 10
BATCHES_AT_ONCE = 20
START_WITHIN_SECONDS = 20
"""A turn that no planner has started by then is dropped, and its client is told."""

EVENT_ID = r"^turn_[0-9a-f]+:\d{1,15}-\d{1,9}:\d{1,9}$"
"""The turn, the batch, and the event's place in the batch."""

_NOBODY_ANSWERED = Text("The agent did not answer in time. Try again.", "助手没有及时响应，请重试。")


@dataclass(frozen=True, slots=True)
class RunKey:
    """It holds the user, so nobody can follow or cancel another's run."""

    workspace_id: str
    user_id: str
    turn_id: str

    @classmethod
    def of(cls, turn: Turn) -> Self:
        return cls(turn.caller.workspace_id, turn.caller.user_id, turn.id)

    @property
    def stream(self) -> str:
        return f"run:{self.workspace_id}:{self.user_id}:{self.turn_id}"


def begin(redis: Redis, key: RunKey) -> None:
    """Make the stream, so that a client can come back before its first event. Only a group can make an empty one."""
    redis.shared.defer("XGROUP", "CREATE", key.stream, "unused", "$", "MKSTREAM")
    redis.shared.defer("EXPIRE", key.stream, KEEP_SECONDS)


async def append(
    redis: Redis, turn: Turn, events: list[ag_ui.AgUiEvent], *first: Command, last: bool = False
) -> list[Any]:
    """The commands in `first` share the round trip, and their replies come first."""
    stream, lines = RunKey.of(turn).stream, b"\n".join(map(orjson.dumps, events))
    add = ("XADD", stream, "*", "last" if last else "more", lines)
    return await redis.shared.run(*first, add, ("EXPIRE", stream, KEEP_SECONDS), ring=stream)


class Writer(Batches):
    """Leaving its `async with` does not end the stream."""

    def __init__(self, redis: Redis, turn: Turn) -> None:
        super().__init__(self._append)
        self._redis = redis
        self._turn = turn
        self._encoder = ag_ui.Encoder(turn)

    def emit(self, event: Event) -> None:
        self._encoder.add(event)
        self.schedule()

    async def __aexit__(self, *_: object) -> None:
        self._encoder.end_message()
        await super().__aexit__()

    async def _append(self) -> None:
        if events := self._encoder.take():
            await append(self._redis, self._turn, events)


async def follow(
    redis: Redis, key: RunKey, language: Language, longest_turn: float, after: str | None = None, waited: float = 0
) -> AsyncIterator[bytes]:
    """The run as server-sent events, to its end. A slow client only reads later: nothing queues up for it."""
    position, deadline = b"0", time.monotonic() + START_WITHIN_SECONDS + 5 - waited
    try:
        entries: Any = []
        _, batch, seen = after.split(":") if after else ("", "", "-1")
        skip = int(seen) + 1
        if batch:
            position, [entries] = batch.encode(), await redis.shared.run(("XRANGE", key.stream, batch, batch))
        with redis.shared.watching(key.stream) as watch:
            while entries or time.monotonic() < deadline:
                for position, (kind, lines) in entries:
                    yield _frames(key, position, lines, skip)
                    if kind == b"last":
                        return
                    skip, deadline = 0, time.monotonic() + longest_turn + START_WITHIN_SECONDS
                read = ("XREAD", "COUNT", BATCHES_AT_ONCE, "STREAMS", key.stream, position)
                found = await watch.read(read, min(QUIET_SECONDS, deadline - time.monotonic()))
                [entries] = found.values() if found else [[]]
                if not entries:
                    yield b": waiting\n\n"  # keeps proxies from closing a quiet stream
                elif len(entries) == BATCHES_AT_ONCE:
                    watch.ring()
        reason = _NOBODY_ANSWERED
    except REDIS_DOWN:
        reason = redis_unavailable().text
    yield b"data: " + orjson.dumps(ag_ui.run_error(reason.to(language))) + b"\n\n"


def _frames(key: RunKey, batch: bytes, lines: bytes, skip: int) -> bytes:
    numbered = list(enumerate(lines.split(b"\n")))[skip:]
    return b"".join(b"id: %b:%b:%d\ndata: %b\n\n" % (key.turn_id.encode(), batch, n, line) for n, line in numbered)
