"""Stopping a turn, on whichever replicas are working on it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import cast

from adsteward.agent.run_stream import KEEP_SECONDS, RunKey
from adsteward.errors import Conflict
from adsteward.runtime import Runtime

POLL_SECONDS = 0.25


async def request_cancellation(runtime: Runtime, key: RunKey) -> None:
    await runtime.redis.set(_flag(key), 1, ex=KEEP_SECONDS)


class Cancellations:
    """One poll covers all of a process's turns, so a quick turn pays nothing."""

    def __init__(self, runtime: Runtime) -> None:
        self._redis = runtime.redis
        self._watched: dict[asyncio.Timeout, tuple[str, asyncio.Task[object]]] = {}
        runtime.tasks.every(POLL_SECONDS, self._poll)

    @asynccontextmanager
    async def watching(self, key: RunKey) -> AsyncIterator[None]:
        """Interrupts the block, and raises a `Conflict`, once the turn is cancelled."""
        scope = asyncio.timeout(None)
        try:
            async with scope:
                self._watched[scope] = _flag(key), cast(asyncio.Task[object], asyncio.current_task())
                yield
        except TimeoutError:
            if not scope.expired():
                raise
            raise Conflict(
                "Stopped. Anything that was already proposed is in the inbox.",
                "已停止。如果已经提交了变更，可以在审批页看到。",
                code="cancelled",
            ) from None
        finally:
            self._watched.pop(scope, None)

    async def _poll(self) -> None:
        if not (watched := dict(self._watched)):
            return
        [flags] = await self._redis.shared.run(("MGET", *(flag for flag, _ in watched.values())))
        for (scope, (_, task)), flag in zip(watched.items(), flags, strict=True):
            if not (flag and scope in self._watched):
                continue
            if scope.expired():
                # Python 3.11's `wait_for`, which client libraries use, drops a cancellation that meets a result.
                task.uncancel()
                task.cancel()
            else:
                scope.reschedule(0)


def _flag(key: RunKey) -> str:
    return f"cancel:{key.stream}"
