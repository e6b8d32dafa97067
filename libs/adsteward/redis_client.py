"""The connections to Redis, or to Valkey."""

from functools import cached_property
from typing import Any, cast

import redis.asyncio
from redis import exceptions

from adsteward.errors import Unavailable
from adsteward.shared_redis import SILENCE_SECONDS, SharedConnection

REDIS_DOWN = (exceptions.ConnectionError, exceptions.TimeoutError, exceptions.ReadOnlyError)


class Redis(redis.asyncio.Redis):
    @cached_property
    def shared(self) -> SharedConnection:
        """For what every turn and every message does."""
        return SharedConnection(self.connection_pool.make_connection())  # type: ignore[no-untyped-call]

    async def parse_response(self, connection: Any, command_name: str | bytes, **options: Any) -> Any:
        try:
            return await super().parse_response(connection, command_name, **options)
        except exceptions.ReadOnlyError:
            await connection.disconnect()  # after a failover, the address leads to the new primary
            raise

    async def aclose(self, close_connection_pool: bool | None = None) -> None:
        await self.shared.close()
        await super().aclose(close_connection_pool)


def connect(url: str) -> Redis:
    return cast(Redis, Redis.from_url(url, max_connections=5_000, socket_timeout=SILENCE_SECONDS))


def redis_unavailable() -> Unavailable:
    return Unavailable("Redis is not available.", "Redis 暂时不可用。")
