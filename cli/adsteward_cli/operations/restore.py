"""Putting a backup into empty stores. The records go last, in one transaction that makes it an installation."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import click
from sqlalchemy import Connection, create_engine

from adsteward.db.database import Database, lock, upgrade
from adsteward.files import Files
from adsteward.runtime import Runtime, open_runtime
from adsteward.settings import Settings
from adsteward.warehouse import Warehouse
from adsteward_cli.configuration import clickhouse_url, database_url, with_embedded_stores
from adsteward_cli.home import Home
from adsteward_cli.operations import archive, performance, records, settling, sharing, stores
from adsteward_cli.operations.archive import Archive, Manifest, Part
from adsteward_cli.operations.backup import key_check
from adsteward_cli.operations.checks import broken_chains, check_secrets


@dataclass
class Restored:
    counts: Counter[str] = field(default_factory=Counter)
    """The rows or files in each section."""
    settled: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)


async def restore(
    settings: Settings, backup: Archive, given_key: str | None, *, lost_key: bool, keep_tokens: bool
) -> Restored:
    restored, home = Restored(), Home(settings.home)
    included_key = verify(backup, restored.counts)
    key = _key_to_store(settings, backup.manifest, given_key or included_key, lost_key)
    with ExitStack() as stack:
        os.umask(0o077)
        if stores.sqlite_file(settings) or stores.chdb_folder(settings) or not settings.redis_url:
            home.create()
            stack.enter_context(home.claimed())
        warehouse = stack.enter_context(closing(Warehouse(clickhouse_url(settings))))
        await _check_empty(settings, warehouse, backup.manifest)
        parts = stack.enter_context(_records_of_today(backup))
        if key:
            home.store_key(key)
        # No message flows: what the settling sends waits in the outbox for the first start.
        quiet = settings.model_copy(update={"kafka_url": None})
        async with with_embedded_stores(quiet, "") as filled, open_runtime(filled) as runtime:
            try:
                await _put_data(runtime, warehouse, backup, restored)
                await runtime.db.write(_put_records, runtime, parts, backup.manifest, keep_tokens, restored)
            except BaseException:
                await _take_back(runtime, warehouse, backup)
                raise
    return restored


def verify(backup: Archive, counts: Counter[str]) -> str | None:
    """Read all of it, and give the key if it has one."""
    manifest, key = backup.manifest, None
    if manifest.revision not in records.revisions() or performance.is_newer(manifest.steps):
        raise archive.too_new(manifest)
    for part in backup.parts():
        if part.section == archive.RECORDS:
            counts[part.section] += len(records.rows_of(part, manifest.revision))
        elif part.section == archive.PERFORMANCE:
            counts[part.section] += performance.count_rows(part)
        elif part.section in (archive.FILES, archive.CUSTOM) and part.path:
            counts[part.section] += 1
        elif part.name == archive.KEY:
            key = part.content.decode(errors="replace")
        elif part.name not in (archive.MANIFEST, archive.CHECKSUM):
            raise archive.damaged(f"it holds {part.name[:100]!r}, which no backup does")
    return key


def _key_to_store(settings: Settings, manifest: Manifest, offered: str | None, lost: bool) -> str | None:
    """The key that the home must be given, if any."""
    present = stores.secret_key(settings)

    def fits(key: str | None) -> bool:
        return key is not None and manifest.key_check in (None, key_check(key))

    if fits(present):
        return None
    if present is None and not stores.sqlite_file(settings) and not stores.chdb_folder(settings):
        raise click.ClickException("Set ADSTEWARD_SECRET_KEY to the key of the installation that was backed up.")
    if present is None and (lost or fits(offered)):
        return offered
    if lost:
        return None
    how = "The key that you gave is another" if offered else "Give its secret.key with --key-file"
    if present:  # it may be the only key to other backups
        how = "Set ADSTEWARD_SECRET_KEY to it" if settings.secret_key else "This home has another, so use a new one"
    raise click.ClickException(
        f"The backup's secrets need the secret key of the installation that it was made from. {how}. "
        "If that key is lost, --lost-key restores the rest."
    )


async def _check_empty(settings: Settings, warehouse: Warehouse, manifest: Manifest) -> None:
    if not stores.is_unmade(stores.sqlite_file(settings)):
        with closing(Database(database_url(settings))) as db:
            await db.scan(_check_no_records)
    if not stores.is_unmade(stores.chdb_folder(settings)):
        summary = await sharing.directly(warehouse).summary()
        if any(summary.rows.values()):
            raise _not_empty("ClickHouse holds performance data")
        if any(taken > manifest.steps.get(name, taken) for name, taken in summary.steps.items()):
            raise _not_empty("ClickHouse has tables that are newer than the backup's")
    if not stores.is_unmade(stores.files_folder(settings)):
        async for _ in Files(settings).everything():
            raise _not_empty("The file store holds files")


def _check_no_records(connection: Connection) -> None:
    if (revision := stores.revision_of(connection)) is None:
        return
    if revision not in records.revisions():
        raise _not_empty("A newer adsteward has used the database")
    if records.any_filled_table(connection, revision):
        raise _not_empty("The database holds records")


def _not_empty(what: str) -> click.ClickException:
    return click.ClickException(f"{what}, and a restore overwrites nothing. Use a new ADSTEWARD_HOME, or empty stores.")


@contextmanager
def _records_of_today(backup: Archive) -> Iterator[Iterable[Part]]:
    """Older ones are migrated in a scratch database, since the target may have today's tables already."""
    then, today = backup.manifest.revision, records.revisions()[0]
    if then == today:
        yield backup.parts()
        return
    with tempfile.TemporaryDirectory(prefix="adsteward-") as folder, ExitStack() as stack:
        engine = create_engine(f"sqlite:///{folder}/records.db", connect_args={"check_same_thread": False})
        stack.callback(engine.dispose)
        connection = stack.enter_context(engine.connect())
        upgrade(connection, then)
        records.load(connection, then, backup.parts())
        upgrade(connection)
        yield records.dump(connection, today)


async def _put_data(runtime: Runtime, warehouse: Warehouse, backup: Archive, restored: Restored) -> None:
    await performance.make_tables(warehouse, backup.manifest.steps)
    for part in backup.parts():
        if part.section == archive.PERFORMANCE:
            await warehouse.run(partial(performance.load, part=part))
        elif part.section == archive.FILES:
            await runtime.files.put(part.path, part.content)
        elif part.section == archive.CUSTOM and (why := _put_custom(runtime.settings.customizations / part.path, part)):
            restored.counts[archive.CUSTOM] -= 1
            restored.warnings.append(f"{part.name} was not restored: {why}.")


def _put_custom(path: Path, part: Part) -> str | None:
    """Says why not. In a cluster the folder is often a read-only mount, which the deployment fills."""
    try:
        if path.exists():
            return None if path.read_bytes() == part.content else "another file of that name is there"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(part.content)
        path.chmod(0o700 if part.executable else 0o600)
    except OSError as error:
        return error.strerror
    return None


def _put_records(
    connection: Connection,
    runtime: Runtime,
    parts: Iterable[Part],
    manifest: Manifest,
    keep_tokens: bool,
    restored: Restored,
) -> None:
    records.take_time(connection)
    lock(connection, "restore")
    _check_no_records(connection)
    records.load(connection, records.revisions()[0], parts)
    restored.settled, unprotected = settling.settle(connection, runtime, manifest.created_at, keep_tokens)
    restored.warnings += unprotected
    if (secrets := check_secrets(connection, stores.secret_key(runtime.settings))).level == "failure":
        restored.warnings.append(f"{secrets.detail} {secrets.remedy}")
    for workspace_id, number in broken_chains(connection).items():
        restored.warnings.append(
            f"The audit chain of {workspace_id} breaks at entry {number:,}, as it did in the backup."
        )


async def _take_back(runtime: Runtime, warehouse: Warehouse, backup: Archive) -> None:
    """Leave the stores empty again, unless records have come to depend on them."""

    def has_records(connection: Connection) -> bool:
        lock(connection, "restore")  # an interrupt does not stop the thread that puts them
        return bool(records.any_filled_table(connection, records.revisions()[0]))

    if not await runtime.db.write(has_records):
        await warehouse.run(performance.empty)
        for part in backup.parts():
            if part.section == archive.FILES:
                await runtime.files.delete(part.path)
