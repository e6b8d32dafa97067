"""Services in processes that kill themselves at a seeded step, and are started again."""

import asyncio
import logging
import multiprocessing
import os
import random
import signal
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import wraps

import aiohttp
import uvloop
from sqlalchemy import Connection, event
from sqlalchemy.engine import Engine

from adsteward.bus.redis_streams import RedisStreams
from adsteward.db.prepared import Prepared
from adsteward_campaigns import routes as campaigns
from adsteward_campaigns.accounts import routes as accounts
from adsteward_campaigns.platforms import transport
from adsteward_cli import http_server, wiring
from adsteward_gateway.app import create_app

PLATFORM_SECONDS = 1.5
LOADED_LATE = ["alembic.command", "clickhouse_connect", "psycopg", "pyarrow.compute", "uvicorn.protocols.http.auto"]
ROUTERS = [
    *(router for router in wiring.routers() if {"approvals", "audit", "OA"} & set(router.tags)),
    campaigns.router,
    accounts.router,
]
"""Only these, since preparing all routes would be most of the cost of a restart."""


@dataclass(frozen=True)
class FastClock:
    """The same in every process. Leases, retries and settling times pass `speed` times as fast."""

    speed: float
    start: float = field(default_factory=time.time)

    def __call__(self):
        return datetime.fromtimestamp(self.start + self.speed * (time.time() - self.start), UTC)


class Replicas:
    def __init__(self, settings, clock, listener, seed, steps):
        self._context = multiprocessing.get_context("forkserver")  # so that a start imports nothing
        self._context.set_forkserver_preload([__name__, *LOADED_LATE])
        self._arguments = settings, clock, listener
        self._chance, self._steps = random.Random(seed), steps
        self.mortal = self._context.RawValue("b", 0)
        self.patience = self._context.RawValue("d", transport.SECONDS)
        self.deaths = 0

    def begin_dying(self):
        """Platforms get little time only from here on, since a busy machine would else fail the set-up."""
        self.mortal.value, self.patience.value = 1, PLATFORM_SECONDS

    @asynccontextmanager
    async def running(self, *groups):
        async with asyncio.TaskGroup() as tasks:
            keepers = [tasks.create_task(self._keep(services)) for services in groups]
            try:
                yield self
            finally:
                for keeper in keepers:
                    keeper.cancel()

    async def _keep(self, services):
        while True:
            lifetime = self._chance.randint(1, 2 * self._steps)
            arguments = (*self._arguments, services, lifetime, self.mortal, self.patience)
            process = self._context.Process(target=_live, args=arguments)
            process.start()  # not on a thread: starting polls the others, and a second reader loses an exit code
            try:
                while process.is_alive():  # noqa: ASYNC110
                    await asyncio.sleep(0.02)
            finally:
                process.kill()
                process.join()
            assert process.exitcode == -signal.SIGKILL, f"{services} ended by itself, with {process.exitcode}"
            self.deaths += 1


def _live(settings, clock, listener, services, lifetime, mortal, patience):
    """A step is the moment before or after a commit that wrote, a message, or a call to a platform or an OA."""
    logging.disable(logging.WARNING)  # of the stores and platforms that are made to fail
    transport.SECONDS = patience.value
    left = [lifetime]

    def step():
        transport.SECONDS = patience.value
        left[0] -= mortal.value
        if left[0] <= 0:
            os.kill(os.getpid(), signal.SIGKILL)

    _step_around_commits(step)
    _step_around(RedisStreams, "send", step)
    _step_around(aiohttp.ClientSession, "_request", step)

    async def serve():
        async with wiring.running(settings, services, clock) as runtime:
            if "gateway" in services:
                async with http_server.serving(create_app(runtime, ROUTERS, with_console=False), listener):
                    await asyncio.Event().wait()
            await asyncio.Event().wait()

    uvloop.run(serve())


def _step_around(kind, name, step):
    original = getattr(kind, name)

    @wraps(original)
    async def stepping(*args, **kwargs):
        step()
        result = await original(*args, **kwargs)
        step()
        return result

    setattr(kind, name, stepping)


def _step_around_commits(step):
    @event.listens_for(Engine, "after_cursor_execute")
    def note_write(connection, cursor, statement, *_):
        if cursor.rowcount and statement.startswith(("INSERT", "UPDATE", "DELETE")):
            connection.info["wrote"] = True

    run = Prepared.run

    def run_noted(statement, connection, /, **values):
        if changed := run(statement, connection, **values):
            connection.info["wrote"] = True
        return changed

    Prepared.run, commit = run_noted, Connection.commit

    def stepping(connection):
        if wrote := connection.info.pop("wrote", False):
            step()
        commit(connection)
        if wrote:
            step()

    Connection.commit = stepping
