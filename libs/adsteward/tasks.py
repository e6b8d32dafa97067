"""Work that goes on in the background for as long as the process does."""

import asyncio
import contextvars
import logging
from collections.abc import Awaitable, Callable, Coroutine

log = logging.getLogger(__name__)


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[object]] = set()

    def spawn(
        self, work: Coroutine[object, object, object], context: contextvars.Context | None = None
    ) -> asyncio.Task[object]:
        """Run `work` in the current trace. A failure is logged, so the work must have its own way to be redone."""
        return self._keep(asyncio.create_task(work, context=context))

    def every(self, seconds: float, job: Callable[[], Awaitable[object]], *, wait_first: bool = False) -> None:
        """Run `job` now or after a first wait, and again `seconds` after each run, whether or not that run failed."""

        async def repeat() -> None:
            failing = False
            if wait_first:
                await asyncio.sleep(seconds)
            while True:
                try:
                    await job()
                    failing = False
                except Exception:
                    if not failing:  # one report for an outage, not one a second
                        log.exception("A periodic job failed, and will be tried again")
                    failing = True
                await asyncio.sleep(seconds)

        self._keep(asyncio.create_task(repeat(), context=contextvars.Context()))

    async def close(self) -> None:
        # Again and again, since a client library may turn one cancellation into an error of its own.
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running, timeout=1)

    def _keep(self, task: asyncio.Task[object]) -> asyncio.Task[object]:
        self._running.add(task)
        task.add_done_callback(self._forget)
        return task

    def _forget(self, task: asyncio.Task[object]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task failed", exc_info=error)


class Lanes:
    """Background work with at most one task for each key, and `most` in all."""

    def __init__(self, tasks: Tasks, work: Callable[[str], Coroutine[object, object, object]], most: int) -> None:
        self._tasks, self._work, self._most = tasks, work, most
        self._running: set[str] = set()

    def start(self, key: str) -> None:
        """Does nothing if it is running or there is no room, so the caller must ask again later."""
        if key not in self._running and len(self._running) < self._most:
            self._running.add(key)
            self._tasks.spawn(self._work(key)).add_done_callback(lambda _: self._running.discard(key))
