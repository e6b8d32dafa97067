"""The short-term window: a chat's latest turns in a Redis list that expires. It is whole, or absent."""

import orjson

from adsteward.agent.records import RecordJson
from adsteward.runtime import Runtime
from adsteward.search.corpus import Scope
from adsteward.shared_redis import Command
from adsteward_memory import queries
from adsteward_memory.types import WINDOW_TTL_SECONDS, WINDOW_TURNS, ChatKey

LONGEST_REFILL_SECONDS = 60


def extension(key: ChatKey, added: list[RecordJson]) -> list[Command]:
    """The first command's reply is falsy if the window is absent and needs `refill`."""
    if not added:  # a repeat, whose first delivery may have stopped short of the window
        return [("DEL", key.window)]
    return [("RPUSHX", key.window, *map(_entry, added)), ("LTRIM", key.window, -WINDOW_TURNS, -1), _expiry(key)]


async def refill(runtime: Runtime, key: ChatKey) -> None:
    if turns := await runtime.db.read(queries.latest_records, key, WINDOW_TURNS):
        replace: list[Command] = [("DEL", key.window), ("RPUSH", key.window, *map(_entry, turns)), _expiry(key)]
        *_, erased = await runtime.redis.shared.run(
            ("MULTI",), *replace, ("EXEC",), ("EXISTS", _erased_lately(key.owner))
        )
        if erased:  # these turns may have been read just before they were erased
            await drop(runtime, key)


async def drop(runtime: Runtime, key: ChatKey) -> None:
    await runtime.redis.delete(key.window)


async def drop_deleted(runtime: Runtime, key: ChatKey) -> None:
    await _hold_off_refills(runtime, key.owner)
    await drop(runtime, key)


async def drop_all(runtime: Runtime, owner: Scope) -> None:
    await _hold_off_refills(runtime, owner)
    async for name in runtime.redis.scan_iter(ChatKey(owner.workspace_id, owner.user_id, "*").window, count=1000):
        await runtime.redis.delete(name)


async def _hold_off_refills(runtime: Runtime, owner: Scope) -> None:
    await runtime.redis.set(_erased_lately(owner), "", ex=LONGEST_REFILL_SECONDS)


def _expiry(key: ChatKey) -> Command:
    return "EXPIRE", key.window, WINDOW_TTL_SECONDS


def _erased_lately(owner: Scope) -> str:
    return f"erased:{owner.key}"


def _entry(turn: RecordJson) -> bytes:
    return orjson.dumps(turn | {"views": []})
