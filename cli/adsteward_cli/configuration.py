"""Settings from the environment, with embedded stores where none is named."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import click
from pydantic import SecretStr, ValidationError

from adsteward.settings import Settings
from adsteward.warehouse import EMBEDDED
from adsteward_cli.child_redis import child_redis
from adsteward_cli.home import Home

NEEDED_BY_SERVE = ("database_url", "redis_url", "clickhouse_url", "qdrant_url", "files_url", "secret_key", "public_url")


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as invalid:
        complaints = (
            "".join(f"ADSTEWARD_{name}: ".upper() for name in error["loc"][:1])
            + error["msg"].removeprefix("Value error, ")
            for error in invalid.errors()
        )
        raise click.ClickException("; ".join(complaints)) from None


def require_servers(settings: Settings) -> None:
    if missing := [f"ADSTEWARD_{name.upper()}" for name in NEEDED_BY_SERVE if not getattr(settings, name)]:
        raise click.ClickException(f"Set {', '.join(missing)}. To run with embedded stores, use `adsteward up`.")


def database_url(settings: Settings) -> str:
    return settings.database_url or f"sqlite:///{settings.home / 'records.db'}"


def clickhouse_url(settings: Settings) -> str:
    return settings.clickhouse_url or f"{EMBEDDED}{settings.home / 'clickhouse'}"


@asynccontextmanager
async def with_embedded_stores(settings: Settings, origin: str) -> AsyncIterator[Settings]:
    async with AsyncExitStack() as stack:
        filled = {
            "database_url": database_url(settings),
            "redis_url": settings.redis_url or await stack.enter_async_context(child_redis(settings.home / "redis")),
            "clickhouse_url": clickhouse_url(settings),
            "secret_key": settings.secret_key or SecretStr(Home(settings.home).secret_key()),
            "public_url": settings.public_url or origin,
        }
        yield settings.model_copy(update=filled)
