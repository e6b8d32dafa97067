import asyncio
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from sqlalchemy import ColumnElement, Connection, Table, and_, bindparam, select, tuple_

from adsteward.agent.records import LoggedTurn, RecordJson
from adsteward.db.prepared import Prepared, Remembered
from adsteward.errors import NotFound, Unavailable
from adsteward.identity import Caller
from adsteward.runtime import Runtime
from adsteward.schemas import Page, PageRequest, foreign_cursor
from adsteward.search.corpus import Scope
from adsteward.search.facets import Filter
from adsteward.search.finding import find
from adsteward_memory.tables import chats, documents, erasures, memories, turns
from adsteward_memory.types import (
    KNOWLEDGE,
    MEMORIES,
    PUBLIC,
    WINDOW_TURNS,
    Chat,
    ChatKey,
    Erasure,
    Excerpt,
    Memory,
    StoredTurn,
    own_scope,
)

__all__ = [
    "ChatKey",
    "Excerpt",
    "Memory",
    "loaded_skills",
    "public_excerpts",
    "recall",
    "recent_turns",
    "stored_turn_ids",
]

RECALL_SECONDS = 2

_LATEST_MEMORIES = Remembered(
    select(memories)
    .where(memories.c.workspace_id == bindparam("workspace"), memories.c.user_id == bindparam("user"))
    .order_by(memories.c.number.desc())
    .limit(bindparam("count")),
    lambda row: Memory.model_validate(row._asdict()),
)
_MEMORIES_BY_ID = select(memories).where(memories.c.id.in_(bindparam("ids", expanding=True)))
THIS_CHAT = and_(
    chats.c.workspace_id == bindparam("workspace"),
    chats.c.user_id == bindparam("user"),
    chats.c.id == bindparam("chat"),
)
_SKILLS = Prepared(select(chats.c.skills).where(THIS_CHAT))
_LATEST_LOGS = Prepared(
    select(turns.c.record, turns.c.log)
    .where(turns.c.workspace_id == bindparam("workspace"), turns.c.user_id == bindparam("user"))
    .where(turns.c.chat_id == bindparam("chat"))
    .order_by(turns.c.position.desc())
    .limit(bindparam("count"))
)


async def recall(runtime: Runtime, caller: Caller, text: str, limit: int) -> list[Memory]:
    """The memories to have in mind for a message. It never waits for the model to load, nor fails with Qdrant.

    If all of the user's memories fit, they all come, with no search: a standing preference bears on any message.
    """
    return await recall_for(runtime, own_scope(caller), text, limit)


async def recall_for(runtime: Runtime, owner: Scope, text: str, limit: int) -> list[Memory]:
    if len(latest := await runtime.db.read(latest_memories, owner, limit + 1)) <= limit:
        return latest
    try:
        return await asyncio.wait_for(search_memories(runtime, owner, text, limit), RECALL_SECONDS)
    except (Unavailable, TimeoutError):
        return []


async def search_memories(runtime: Runtime, owner: Scope, query: str, limit: int) -> list[Memory]:
    """The best first."""
    hits = await find(runtime, MEMORIES, [owner], query, limit)
    return await runtime.db.read(memories_by_id, owner, [hit.source for hit in hits])


async def public_excerpts(runtime: Runtime, workspace_id: str, query: str, limit: int) -> list[Excerpt]:
    """The best passages of the workspace's public documents. Raises `Unavailable`."""
    hits = await find(runtime, KNOWLEDGE, [Scope(workspace_id)], query, limit, where=Filter(one_of_each=[[PUBLIC]]))
    # Asked again of the record, so that a mistake in the index can't publish anything.
    public = select(documents.c.id, documents.c.name).where(
        documents.c.workspace_id == workspace_id, documents.c.public
    )
    wanted = public.where(documents.c.id.in_([hit.source for hit in hits]))
    names = await runtime.db.read(lambda connection: {row.id: row.name for row in connection.execute(wanted)})
    return [Excerpt.of(hit, names[hit.source]) for hit in hits if hit.source in names]


def latest_memories(connection: Connection, owner: Scope, count: int) -> list[Memory]:
    return _LATEST_MEMORIES.read(connection, workspace=owner.workspace_id, user=owner.user_id, count=count)


def memories_by_id(connection: Connection, owner: Scope, ids: Sequence[str]) -> list[Memory]:
    # The owner is checked here, since SQLite would otherwise read all of their memories to find these few.
    rows = connection.execute(_MEMORIES_BY_ID, {"ids": list(ids)}).mappings()
    found = {row["id"]: row for row in rows if Scope(row["workspace_id"], row["user_id"]) == owner}
    return [Memory.model_validate(dict(found[memory_id])) for memory_id in ids if memory_id in found]


def list_memories(connection: Connection, owner: Scope, page: PageRequest) -> Page[Memory]:
    """The latest first."""
    statement = select(memories).where(owned_by(owner, memories)).order_by(memories.c.number.desc())
    if page.cursor:
        statement = statement.where(memories.c.number < page.cursor_number())
    rows = {row["id"]: dict(row) for row in connection.execute(statement.limit(page.limit + 1)).mappings()}
    found = [Memory.model_validate(row) for row in rows.values()]
    return Page[Memory].of(found, page, lambda memory: str(rows[memory.id]["number"]))


def latest_erasure(connection: Connection, owner: Scope, *conditions: ColumnElement[bool]) -> Erasure | None:
    statement = select(erasures).where(owned_by(owner, erasures), *conditions).order_by(erasures.c.requested_at.desc())
    row = connection.execute(statement.limit(1)).mappings().first()
    return Erasure.model_validate(dict(row)) if row else None


def owned_by(owner: Scope, table: Table) -> ColumnElement[bool]:
    return and_(table.c.workspace_id == owner.workspace_id, table.c.user_id == owner.user_id)


def loaded_skills(connection: Connection, key: ChatKey) -> list[str]:
    """Every skill that a turn of the chat has loaded, in that order."""
    return next((row.skills for row in _SKILLS.rows(connection, **names_of(key))), [])


async def recent_turns(runtime: Runtime, key: ChatKey, count: int = WINDOW_TURNS) -> list[LoggedTurn]:
    """The chat's latest turns, oldest first: from the window or, once that has expired, the transcript.

    The caller must not change them.
    """
    [window] = await runtime.redis.shared.run(("LRANGE", key.window, -count, -1))
    if window:
        return list(map(_turn_in, window))
    return [LoggedTurn(**record) for record in await runtime.db.read(latest_records, key, count)]


@lru_cache(maxsize=256)
def _turn_in(entry: bytes) -> LoggedTurn:
    """Each of a chat's next ten turns reads it, twice."""
    return LoggedTurn.model_validate_json(entry)


def latest_records(connection: Connection, key: ChatKey, count: int) -> list[RecordJson]:
    rows = _LATEST_LOGS.rows(connection, **names_of(key), count=count)
    return [row.record | {"log": row.log} for row in reversed(rows)]


def stored_turn_ids(connection: Connection, among: Sequence[str]) -> set[str]:
    return set(connection.scalars(select(turns.c.id).where(turns.c.id.in_(among))))


def names_of(key: ChatKey) -> dict[str, str]:
    """The values for `THIS_CHAT`."""
    return {"workspace": key.workspace_id, "user": key.user_id, "chat": key.chat_id}


def is_chat(key: ChatKey) -> ColumnElement[bool]:
    return and_(chats.c.workspace_id == key.workspace_id, chats.c.user_id == key.user_id, chats.c.id == key.chat_id)


def in_chat(key: ChatKey) -> ColumnElement[bool]:
    return and_(owned_by(key.owner, turns), turns.c.chat_id == key.chat_id)


def get_chat(connection: Connection, key: ChatKey) -> Chat:
    if row := connection.execute(select(chats).where(is_chat(key))).mappings().first():
        return Chat.model_validate(dict(row))
    raise NotFound("There is no such chat.", "没有这个对话。")


def list_chats(connection: Connection, caller: Caller, archived: bool, page: PageRequest) -> Page[Chat]:
    """Pinned chats first, then the latest."""
    order = (chats.c.pinned, chats.c.updated_at, chats.c.id)
    statement = (
        select(chats)
        .where(chats.c.workspace_id == caller.workspace.id, chats.c.user_id == caller.user_id)
        .where(chats.c.archived == archived)
        .order_by(*(column.desc() for column in order))
        .limit(page.limit + 1)
    )
    if page.cursor:
        statement = statement.where(tuple_(*order) < _chat_position(page.cursor))
    found = [Chat.model_validate(dict(row)) for row in connection.execute(statement).mappings()]
    return Page[Chat].of(found, page, lambda chat: f"{chat.pinned:d}_{chat.updated_at:%Y-%m-%dT%H:%M:%S.%fZ}_{chat.id}")


def list_turns(connection: Connection, key: ChatKey, page: PageRequest) -> Page[StoredTurn]:
    """The latest first."""
    columns = turns.c.id, turns.c.position, turns.c.created_at, turns.c.record
    statement = select(*columns).where(in_chat(key)).order_by(turns.c.position.desc()).limit(page.limit + 1)
    if page.cursor:
        statement = statement.where(turns.c.position < page.cursor)
    found = [
        StoredTurn(**row.record, id=row.id, position=row.position, created_at=row.created_at)
        for row in connection.execute(statement)
    ]
    return Page[StoredTurn].of(found, page, lambda turn: turn.position)


def _chat_position(cursor: str) -> tuple[bool, datetime, str]:
    try:
        pinned, updated_at, chat_id = cursor.split("_", 2)
        return pinned == "1", datetime.fromisoformat(updated_at), chat_id
    except ValueError:
        raise foreign_cursor() from None
