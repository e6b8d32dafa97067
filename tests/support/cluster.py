"""`adsteward serve` in separate processes, on real Kafka, PostgreSQL and Redis. Any of them can be killed."""

import asyncio
import multiprocessing
import os
import threading
import urllib.request
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass

from adsteward.db.database import Database
from adsteward.runtime import system_clock
from adsteward_cli import wiring
from adsteward_cli.main import main
from tests.support import servers
from tests.support.api import Client
from tests.support.dying import LOADED_LATE
from tests.support.processes import Installation
from tests.support.product import new_workspace

REPLICATED = ("gateway", "planner", "approval", "campaigns")
OTHERS = tuple(name for name in wiring.SERVICES if name not in REPLICATED)
START_SECONDS = 180

_forks = multiprocessing.get_context("forkserver")  # importing would be most of the cost of each start


class Replica:
    def __init__(self, services, installation):
        self.services, self._installation, self._port = services, installation, servers.free_port()
        self.origin = f"http://127.0.0.1:{self._port}"
        self.log = installation.home.with_name(f"{services[0]}-{self._port}.log")
        self._process = None

    async def start(self):
        arguments = ["serve", *self.services, "--port", str(self._port)]
        self._process = _forks.Process(target=_run, args=(arguments, self._installation.env, self.log))
        self._process.start()
        async with asyncio.timeout(START_SECONDS):
            while not await asyncio.to_thread(self._is_ready):
                assert self.is_alive(), self.log.read_text()
                await asyncio.sleep(0.1)

    def is_alive(self):
        return self._process.is_alive()

    def stop(self):
        self._process.terminate()
        self._process.join()

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.join()

    def _is_ready(self):
        with suppress(OSError), urllib.request.urlopen(f"{self.origin}/readyz", timeout=1):
            return True


def _run(arguments, env, log):
    os.setsid()  # as in a container. Linux shares a busy machine among sessions, so one alone would starve them all
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ.clear()
    os.environ.update(env)
    with log.open("a") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    main(arguments)


def _end_with_parent():
    multiprocessing.parent_process().join()
    os._exit(1)


@dataclass
class Cluster:
    installation: Installation
    stores: dict
    """Kafka, PostgreSQL and Redis, by those names."""
    replicas: list
    db: Database

    def of(self, service):
        return [replica for replica in self.replicas if service in replica.services]

    async def workspace(self, currency="USD"):
        """A client of a new workspace at each gateway."""
        owner = await new_workspace(self.db, "", system_clock, currency)
        return [Client(gateway.origin, owner.token, owner.workspace_id) for gateway in self.of("gateway")]

    async def crash(self, name, seconds):
        """kill -9 a store, or a service's first replica. Returns once it has been down for `seconds`, and is ready."""
        victim = self.stores.get(name) or self.of(name)[0]
        victim.kill()
        await asyncio.sleep(seconds)
        await (asyncio.to_thread(victim.start) if name in self.stores else victim.start())


@asynccontextmanager
async def run_cluster(folder, others=(OTHERS,), env=(), **settings):
    """Two replicas of each of `REPLICATED`, and a process for each group of `others`. Their logs are in `folder`."""
    _forks.set_forkserver_preload([__name__, "adsteward.bus.kafka", *LOADED_LATE])
    with ExitStack() as stack:
        stores = {
            "Kafka": stack.enter_context(servers.native_kafka()),
            "PostgreSQL": stack.enter_context(servers.native_postgresql()),
            "Redis": stack.enter_context(servers.native_redis("--appendonly", "yes")),
        }
        installation = Installation(
            folder / "home",
            kafka_url=stores["Kafka"].url,
            database_url=stores["PostgreSQL"].url,
            redis_url=stores["Redis"].url,
            clickhouse_url=stack.enter_context(servers.clickhouse()),
            qdrant_url=stack.enter_context(servers.qdrant()),
            files_url=f"file://{folder}/files",
            secret_key="shared by all",
            allowed_private_hosts="127.0.0.1",
            **settings,
        )
        groups = [*([name] for name in 2 * REPLICATED), *others]
        cluster = Cluster(
            installation, stores, [Replica(each, installation) for each in groups], Database(stores["PostgreSQL"].url)
        )
        stack.callback(cluster.db.close)
        installation.env |= dict(env) | {
            "ADSTEWARD_PUBLIC_URL": cluster.of("gateway")[0].origin,
            "ADSTEWARD_CALLBACK_URL": cluster.of("approval")[1].origin,
        }
        async with asyncio.TaskGroup() as starts:  # all at once, as on an empty cluster they would
            for replica in cluster.replicas:
                stack.callback(replica.kill)
                starts.create_task(replica.start())
        yield cluster
