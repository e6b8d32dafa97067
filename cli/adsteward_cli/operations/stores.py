"""An installation's stores as they stand: nothing here makes or migrates one."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import click
from sqlalchemy import Connection, inspect, make_url

from adsteward.db.database import Database
from adsteward.files import FOLDER, Files
from adsteward.settings import Settings
from adsteward.warehouse import EMBEDDED
from adsteward_cli.configuration import clickhouse_url, database_url, load_settings
from adsteward_cli.home import Home


def sqlite_file(settings: Settings) -> Path | None:
    url = database_url(settings)
    return Path(make_url(url).database or "") if url.startswith("sqlite") else None


def chdb_folder(settings: Settings) -> Path | None:
    url = clickhouse_url(settings)
    return Path(url.removeprefix(EMBEDDED)) if url.startswith(EMBEDDED) else None


def files_folder(settings: Settings) -> Path | None:
    url = Files(settings).url
    return Path(url.removeprefix(FOLDER)) if url.startswith(FOLDER) else None


def local_places(settings: Settings) -> list[Path]:
    places = [sqlite_file(settings), chdb_folder(settings), files_folder(settings)]
    places += [None if settings.redis_url else settings.home / "redis"]
    places += [None if settings.qdrant_url else settings.home / "qdrant"]
    return [place.absolute() for place in places if place]


def is_unmade(place: Path | None) -> bool:
    """Opening an embedded store would make it."""
    return place is not None and not place.exists()


def secret_key(settings: Settings) -> str | None:
    return settings.secret_key.get_secret_value() if settings.secret_key else Home(settings.home).stored_key()


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


async def installed_revision(settings: Settings, db: Database) -> str | None:
    """None where there is no installation."""
    return None if is_unmade(sqlite_file(settings)) else await db.read(revision_of)


def no_installation(settings: Settings) -> click.ClickException:
    where = sqlite_file(settings) or "the database"
    return click.ClickException(f"There is no installation in {where}. Set ADSTEWARD_HOME or ADSTEWARD_DATABASE_URL.")


@contextmanager
def existing_database() -> Iterator[Callable[..., Any]]:
    """Gives a function that runs `work(connection, *arguments)` in a transaction."""
    settings = load_settings()
    with closing(Database(database_url(settings))) as db, asyncio.Runner() as runner:
        if not runner.run(installed_revision(settings, db)):
            raise no_installation(settings)
        yield lambda work, *arguments: runner.run(db.write(work, *arguments))
