"""Finished turns wait in Redis and are written in batches, so that a turn has no commit of its own to pay for.

A message is acknowledged once it is in Redis, and leaves Redis once it is in SQL. Any replica may write any.
"""

import asyncio
import logging
from contextlib import suppress
from typing import cast

from adsteward.agent.profiles import Profiles
from adsteward.errors import Unavailable
from adsteward.redis_client import REDIS_DOWN
from adsteward.runtime import Runtime
from adsteward.wire.v1.turns_pb2 import TurnFinished
from adsteward_traces import store
from adsteward_traces.entries import Entry, entry_of
from adsteward_traces.masking import Hide
from adsteward_traces.stand_ins import StandIns

log = logging.getLogger(__name__)

WAITING = "traces:waiting"
BATCH = 100
SWEEP_SECONDS = 5
"""For what another replica left."""


class Arrivals:
    def __init__(self, runtime: Runtime, profiles: Profiles, hide: Hide) -> None:
        self._runtime = runtime
        self._stand_ins = StandIns(runtime, profiles)
        self._hide = hide
        self._arrived = asyncio.Event()

    async def take(self, event: TurnFinished) -> None:
        await self._runtime.redis.shared.run(("HSETNX", WAITING, event.turn.id, event.SerializeToString()))
        self._arrived.set()

    async def write_when_due(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(SWEEP_SECONDS):
                await self._arrived.wait()
        self._arrived.clear()
        while await self._write_batch() == BATCH:
            pass

    async def _write_batch(self) -> int:
        runtime = self._runtime
        # Not on the shared connection, which a reply of many megabytes would hold up.
        if not (ids := cast(list[bytes], await runtime.redis.hrandfield(WAITING, BATCH))):
            return 0
        bodies = cast(list[bytes | None], await runtime.redis.hmget(WAITING, ids))
        events = [TurnFinished.FromString(body) for body in bodies if body]
        entries = [entry for event in events if (entry := await self._entry_of(event))]
        tool_lists = {name: tools for event in events for name, tools in event.tools_json.items()}
        await runtime.db.write(store.add, entries, tool_lists, runtime.now(), runtime.settings.trace_days)
        await runtime.redis.shared.run(("HDEL", WAITING, *ids))
        return len(ids)

    async def _entry_of(self, event: TurnFinished) -> Entry | None:
        try:
            return await entry_of(event, self._runtime.settings, self._stand_ins, self._hide)
        except (Unavailable, *REDIS_DOWN):
            raise
        except Exception:  # or it would hold up every later trace
            log.exception("The trace of %s could not be made, and is dropped", event.turn.id)
            return None
