"""The stores and the bus of one process, as its handlers, routes and tools get them."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from adsteward import redis_client
from adsteward.agent.plugins import ConversationStore, Plugin
from adsteward.bus.bus import Bus
from adsteward.bus.outbox import Outbox
from adsteward.bus.redis_streams import RedisStreams
from adsteward.bus.transport import Transport
from adsteward.data import data_dir
from adsteward.db.database import Database
from adsteward.files import Files
from adsteward.models.roles import Models
from adsteward.prompts import Prompts
from adsteward.search.search import Search
from adsteward.settings import Settings
from adsteward.skills import Skill, load_skills
from adsteward.tasks import Tasks
from adsteward.vault import Vault
from adsteward.warehouse import Warehouse

if TYPE_CHECKING:  # a tool's context holds the runtime
    from adsteward.agent.tool import Tool

Clock = Callable[[], datetime]


def system_clock() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Runtime:
    settings: Settings
    db: Database
    redis: redis_client.Redis
    warehouse: Warehouse
    files: Files
    bus: Bus
    outbox: Outbox
    vault: Vault
    models: Models
    prompts: Prompts
    skills: Mapping[str, Skill]
    visitors_skills: Mapping[str, Skill]
    search: Search
    tasks: Tasks
    cleanup: AsyncExitStack
    """For what a service opens. It is closed after the bus and the tasks have stopped."""
    now: Clock
    plugins: list[Plugin] = field(default_factory=list)
    plugin_tools: list["Tool"] = field(default_factory=list)

    @property
    def public_url(self) -> str:
        return self.settings.public_url or ""

    @property
    def conversation_store(self) -> ConversationStore | None:
        return next((plugin.conversation_store for plugin in reversed(self.plugins) if plugin.conversation_store), None)

    async def add_plugin(self, plugin: Plugin) -> None:
        """It takes part in this process's turns from now on, and is stopped with the runtime."""
        await plugin.start(self)
        self.cleanup.push_async_callback(plugin.stop)
        if plugin.prompts:
            self.prompts.add_defaults(plugin.prompts)
        for role, model in plugin.models.items():
            self.models.use(role, model)
        self.plugin_tools.extend(replace(tool, read_only=True) for tool in plugin.read_only_tools)
        self.plugin_tools.extend(replace(tool, read_only=False) for tool in plugin.tools)
        self.plugins.append(plugin)


@asynccontextmanager
async def open_runtime(settings: Settings, now: Clock = system_clock, *, alone: bool = False) -> AsyncIterator[Runtime]:
    """Connect and migrate. Services then subscribe, and `start_messaging` lets messages flow.

    `alone` says that this process runs every service, on a Redis of its own.
    """
    if not (settings.database_url and settings.redis_url and settings.clickhouse_url and settings.secret_key):
        raise ValueError("the settings must name every store, and the secret key")
    async with AsyncExitStack() as cleanup:
        db = Database(settings.database_url)
        cleanup.callback(db.close)
        await db.migrate()
        redis = redis_client.connect(settings.redis_url)
        cleanup.push_async_callback(redis.aclose)
        warehouse = Warehouse(settings.clickhouse_url)
        cleanup.callback(warehouse.close)
        transport = _kafka(settings) if settings.kafka_url else RedisStreams(redis, alone=alone)
        bus = Bus(transport, redis, db, alone=alone and not settings.kafka_url)
        prompts = Prompts(data_dir("prompts"), settings.customizations / "prompts")
        models = Models(settings, prompts)
        cleanup.push_async_callback(models.close)
        search = Search(settings, models)
        cleanup.push_async_callback(search.close)
        skills = data_dir("skills"), settings.customizations / "skills"
        runtime = Runtime(
            settings=settings,
            db=db,
            redis=redis,
            warehouse=warehouse,
            files=Files(settings),
            bus=bus,
            outbox=Outbox(db, bus),
            vault=Vault(settings.secret_key.get_secret_value()),
            models=models,
            prompts=prompts,
            skills=load_skills(*skills),
            visitors_skills=load_skills(*(folder / "visitors" for folder in skills)),
            search=search,
            tasks=Tasks(),
            cleanup=cleanup,
            now=now,
        )
        try:
            yield runtime
        finally:
            await runtime.tasks.close()
            await bus.transport.stop()
            await runtime.tasks.close()  # those that the last handlers began


async def start_messaging(runtime: Runtime) -> None:
    try:
        await runtime.bus.transport.start()
    except redis_client.REDIS_DOWN as error:
        raise redis_client.redis_unavailable() from error
    runtime.outbox.start(runtime.tasks)


def _kafka(settings: Settings) -> Transport:
    from adsteward.bus.kafka import Kafka  # its driver is in the `cluster` extra

    return Kafka(settings)
