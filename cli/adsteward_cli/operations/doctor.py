"""Checking an installation without changing it. One check that fails stops no other."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import closing
from functools import partial
from typing import get_args

import click
from sqlalchemy import Connection

from adsteward import redis_client
from adsteward.db.database import Database
from adsteward.errors import Problem
from adsteward.files import Files
from adsteward.runtime import system_clock
from adsteward.settings import EndpointRole, Settings
from adsteward_cli.configuration import database_url, load_settings
from adsteward_cli.home import Home
from adsteward_cli.migrating import SCHEMAS
from adsteward_cli.operations import checks, performance, records, stores, surroundings
from adsteward_cli.operations.findings import Finding, failure, ok, warning
from adsteward_cli.operations.sharing import performance_data

PING_SECONDS = 20

_UPGRADE = "Install the version that wrote it, or restore a backup from before the upgrade."


async def examine() -> AsyncIterator[Finding]:
    try:
        settings = load_settings()
    except click.ClickException as invalid:
        yield failure("settings", invalid.message, "Mend that. Nothing else can be checked until then.")
        return
    try:
        running = Home(settings.home).running()
    except PermissionError:
        yield failure("permissions", f"This user can't read {settings.home}.", "Run the command as its owner.")
        return
    except NotADirectoryError:
        yield failure("settings", f"{settings.home} is not a folder.", "Check ADSTEWARD_HOME.")
        return
    stopped = bool(stores.sqlite_file(settings)) and not running
    for finding in [*surroundings.check_settings(settings), *surroundings.check_permissions(settings)]:
        yield finding
    for finding in surroundings.check_disk(settings):
        yield finding
    work = [
        ("records", "DATABASE_URL", partial(_records, settings, stopped)),
        ("performance data", "CLICKHOUSE_URL", partial(_performance, settings)),
        ("Redis", "REDIS_URL", partial(_redis, settings)),
        ("Kafka", "KAFKA_URL", partial(_kafka, settings, stopped)),
        ("search", "QDRANT_URL", partial(_search, settings)),
        ("files", "FILES_URL", partial(_files, settings)),
        ("models", "LLM_BASE_URL", partial(_models, settings)),
        ("public URL", "PUBLIC_URL", partial(_addresses, settings, running.url if running else None, stopped)),
    ]
    # In turn: importing one check's driver blocks the loop, which would use up the time of another that is waiting.
    for check, setting, run in work:
        for finding in await _guarded(check, setting, run()):
            yield finding


async def _guarded(check: str, setting: str, work: Awaitable[list[Finding]]) -> list[Finding]:
    try:
        return await work
    except ImportError:
        return [failure(check, "Its driver is not installed.", "Install adsteward with the `cluster` extra.")]
    except click.ClickException as busy:
        return [warning(check, busy.message, "Run the doctor again once that start or backup has finished.")]
    except Exception as error:
        remedy = f"Check ADSTEWARD_{setting}, its credentials, and that its server runs. If it is embedded, restart."
        return [failure(check, f"It can't be read ({type(error.__cause__ or error).__name__}).", remedy)]


async def _records(settings: Settings, stopped: bool) -> list[Finding]:
    with closing(Database(database_url(settings))) as db:
        if not (revision := await stores.installed_revision(settings, db)):
            remedy = "Start adsteward, or restore a backup. If you expected data, check ADSTEWARD_HOME or DATABASE_URL."
            return [warning("records", "There is no installation here yet.", remedy)]
        if revision not in records.revisions():
            return [failure("records", f"A newer adsteward migrated them, to {revision}.", _UPGRADE)]
        found = [ok("records", f"The database answers, and its schema is the latest, {revision}.")]
        if revision != (latest := records.revisions()[0]):
            remedy = "Make a backup. The next start migrates it."
            found = [warning("records", f"The schema is at {revision}, and this version's is {latest}.", remedy)]
        return found + await db.scan(_contents, stores.secret_key(settings), stopped)


def _contents(connection: Connection, key: str | None, stopped: bool) -> list[Finding]:
    if connection.dialect.name == "sqlite" and connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
        return [failure("records", "SQLite finds its file damaged.", "Restore the latest backup into a new home.")]
    records.hold_still(connection)
    now = system_clock()
    return [
        checks.check_secrets(connection, key),
        checks.check_outbox(connection, now, stopped),
        checks.check_dead_letters(connection),
        *checks.check_approvals(connection, now, stopped),
        checks.check_audit(connection),
    ]


async def _performance(settings: Settings) -> list[Finding]:
    with performance_data(settings) as data:
        summary = await data.summary()
    if performance.is_newer(summary.steps):
        return [failure("performance data", "A newer adsteward has changed its tables.", _UPGRADE)]
    if any(0 < summary.steps.get(schema.name, 0) < len(schema.steps) for schema in SCHEMAS):
        return [warning("performance data", "Its tables are an older version's.", "The next start migrates them.")]
    return [ok("performance data", f"Its tables are up to date. Rows: {sum(summary.rows.values()):,}.")]


async def _redis(settings: Settings) -> list[Finding]:
    if not settings.redis_url:
        return [ok("Redis", "`adsteward up` runs its own, and restarts it if it stops.")]
    async with asyncio.timeout(PING_SECONDS), redis_client.connect(settings.redis_url) as redis:
        memory = await redis.info("memory")
    if memory.get("maxmemory") and memory.get("maxmemory_policy", "noeviction") != "noeviction":
        return [warning("Redis", "When full, it drops keys that turns need.", "Set maxmemory-policy to noeviction.")]
    return [ok("Redis", "It answers.")]


async def _kafka(settings: Settings, stopped: bool) -> list[Finding]:
    if not settings.kafka_url:
        return []
    from adsteward_cli.operations import readers  # its driver is in the `cluster` extra

    try:
        groups = await asyncio.wait_for(readers.live_groups(settings), PING_SECONDS)
    except Problem as problem:  # it names the setting that is to blame, if one is
        return [failure("Kafka", problem.text.en, "Check the ADSTEWARD_KAFKA_ settings, and that the brokers run.")]
    return [ok("Kafka", "It answers."), *([] if stopped else [readers.check_services(groups)])]


async def _search(settings: Settings) -> list[Finding]:
    if not settings.qdrant_url:
        return [ok("search", "The index is embedded, and is rebuilt from the records if it is lost or damaged.")]
    from adsteward.search.server import ServerStore

    key = settings.qdrant_api_key
    with closing(ServerStore(settings.qdrant_url, key.get_secret_value() if key else None)) as store:
        return [ok("search", f"Qdrant answers. Collections: {len(await asyncio.to_thread(store.collections))}.")]


async def _files(settings: Settings) -> list[Finding]:
    if stores.is_unmade(folder := stores.files_folder(settings)):
        if settings.files_url:
            return [warning("files", f"{folder} does not exist.", "Mount it, unless nothing has been stored yet.")]
        return [ok("files", "None has been stored yet.")]
    await asyncio.wait_for(Files(settings).ping(), PING_SECONDS)
    return [ok("files", "The file store answers.")]


async def _models(settings: Settings) -> list[Finding]:
    endpoints = {role: endpoint for role in get_args(EndpointRole) if (endpoint := settings.endpoint(role))}
    found = await asyncio.gather(*(surroundings.check_model(role, each) for role, each in endpoints.items()))
    if "chat" not in endpoints:
        found.insert(0, ok("chat model", "None is set, so the built-in parser answers."))
    if "embedding" not in endpoints:
        found.append(surroundings.check_local_embeddings(settings))
    return found


async def _addresses(settings: Settings, listening_at: str | None, stopped: bool) -> list[Finding]:
    urls = {
        "ADSTEWARD_PUBLIC_URL": settings.public_url or listening_at,
        "ADSTEWARD_CALLBACK_URL": settings.callback_url,
    }
    found = [each for name, url in urls.items() if url for each in await surroundings.check_address(name, url, stopped)]
    return found or [ok("public URL", "None is set, so links lead to the address that `up` listens on.")]
