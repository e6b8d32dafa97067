"""Writing an installation to one file, whether or not it is running.

The records are read at one moment. Services store rows and files before the records that name them, so whatever is
copied after that moment holds all that the records need, unless it is deleted meanwhile.
"""

import itertools
import os
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import datetime, timedelta
from importlib.metadata import version
from pathlib import Path

import click
from sqlalchemy import Connection, select

from adsteward.db.database import Database
from adsteward.errors import NotFound
from adsteward.files import Files
from adsteward.runtime import system_clock
from adsteward.settings import Settings
from adsteward.vault import Vault
from adsteward_cli.configuration import database_url
from adsteward_cli.operations import archive, performance, records, stores
from adsteward_cli.operations.archive import Manifest, Part, Writer
from adsteward_cli.operations.sharing import PerformanceData, performance_data
from adsteward_performance.orders.tables import order_imports
from adsteward_performance.tables import imports

NEW_FILE = timedelta(minutes=10)
"""Older files are copied before the records, so that deleting one meanwhile loses nothing. It allows for a file store
whose clock is behind."""


def key_check(key: str) -> str:
    return Vault(key).fingerprint("backup")


async def back_up(settings: Settings, path: Path, with_key: bool) -> Counter[str]:
    """Gives the rows or files in each section."""
    key, counts = stores.secret_key(settings), Counter[str]()
    if with_key and not key:
        raise click.ClickException("There is no secret key to include. Set ADSTEWARD_SECRET_KEY.")
    _check_place(settings, path)
    with closing(Database(database_url(settings))) as db:
        if not (revision := await stores.installed_revision(settings, db)):
            raise stores.no_installation(settings)
        with performance_data(settings) as data, archive.writing(path) as writer:
            summary, now = await data.summary(), system_clock()
            if revision not in records.revisions() or performance.is_newer(summary.steps):
                raise click.ClickException("A newer adsteward wrote these stores. Make the backup with that version.")
            manifest = Manifest(
                format=archive.FORMAT,
                version=version("adsteward"),
                created_at=now,
                revision=revision,
                steps=summary.steps,
                key_check=key and key_check(key),
            )
            writer.add(archive.MANIFEST, manifest.model_dump_json(indent=1).encode())
            if with_key and key:
                writer.add(archive.KEY, key.encode())
            counts[archive.CUSTOM] = _add_custom(writer, settings.customizations)
            counts[archive.FILES] = await _add_files(writer, settings, lambda at: at < now - NEW_FILE)
            counts[archive.RECORDS], imported = await db.scan(_add_records, writer, revision)
            for table in summary.rows:
                counts[archive.PERFORMANCE] += await _add_rows(writer, data, table)
            counts[archive.FILES] += await _add_files(writer, settings, lambda at: at >= now - NEW_FILE)
            if imported - await db.scan(_imports) or (await data.summary()).steps != summary.steps:
                raise _overtaken()
    return counts


def _check_place(settings: Settings, path: Path) -> None:
    if stores.is_unmade(place := stores.chdb_folder(settings)) and not stores.sqlite_file(settings):
        raise click.ClickException(
            f"There is no performance data in {place}. Set ADSTEWARD_CLICKHOUSE_URL and the other stores' settings."
        )
    # A laptop makes its folder with the first file. One that is named, or a cluster's, is more likely not mounted.
    if stores.is_unmade(place := stores.files_folder(settings)) and (settings.files_url or settings.kafka_url):
        raise click.ClickException(
            f"There is no folder {place}, so the backup would hold no files. Check ADSTEWARD_FILES_URL, and mount the "
            "folder. If nothing has been stored yet, make it."
        )
    for own in [*stores.local_places(settings), settings.customizations, settings.home / "secret.key"]:
        if path.resolve().is_relative_to(own.resolve()):
            raise click.ClickException(f"{own} is part of the installation. Write the backup somewhere else.")
    if not path.parent.is_dir():
        raise click.ClickException(f"There is no folder {path.parent}.")
    if not os.access(path.parent, os.W_OK):
        raise click.ClickException(f"This user can't write in {path.parent.absolute()}. Choose another folder.")


def _add_records(connection: Connection, writer: Writer, revision: str) -> tuple[int, set[str]]:
    records.hold_still(connection)
    if stores.revision_of(connection) != revision:
        raise _overtaken()
    rows = 0
    for part in records.dump(connection, revision):
        writer.add(part.name, part.content)
        rows += records.count_rows(part)
    return rows, _imports(connection)


def _imports(connection: Connection) -> set[str]:
    visible = (select(table.c.id).where(table.c.visible) for table in (imports, order_imports))
    return {import_id for statement in visible for import_id in connection.scalars(statement)}


async def _add_rows(writer: Writer, data: PerformanceData, table: str) -> int:
    numbers, rows = itertools.count(1), 0

    def add(content: bytes) -> None:
        nonlocal rows
        part = Part(f"{archive.PERFORMANCE}/{table}/{next(numbers)}.parquet", content)
        writer.add(part.name, content)
        rows += performance.count_rows(part)

    await data.export(table, add)
    return rows


async def _add_files(writer: Writer, settings: Settings, is_wanted: Callable[[datetime], bool]) -> int:
    files, count = Files(settings), 0
    if not stores.is_unmade(stores.files_folder(settings)):
        async for key, written_at in files.everything():
            if is_wanted(written_at):
                with suppress(NotFound):  # deleted since it was listed
                    writer.add(f"{archive.FILES}/{key}", await files.get(key))
                    count += 1
    return count


def _add_custom(writer: Writer, root: Path) -> int:
    def fail(error: OSError) -> None:
        raise error

    count = 0
    for folder, inner, names in os.walk(root, onerror=fail, followlinks=True) if root.exists() else ():
        inner[:] = [name for name in inner if not name.startswith("..")]  # Kubernetes links a mount's files into these
        for path in filter(Path.is_file, (Path(folder, name) for name in names)):
            writer.add(
                f"{archive.CUSTOM}/{path.relative_to(root)}", path.read_bytes(), bool(path.stat().st_mode & 0o100)
            )
            count += 1
    return count


def _overtaken() -> click.ClickException:
    return click.ClickException("An import was removed or a schema changed meanwhile. Run the backup again.")
