"""Chats in SQL, which is the truth behind the window."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, delete, exists, select, update

from adsteward.agent.records import RecordJson
from adsteward.db.database import insert_new, lock
from adsteward.db.prepared import Prepared
from adsteward.search.corpus import Scope
from adsteward_approval.queries import OPEN_STATUSES, get_approval
from adsteward_memory import queries
from adsteward_memory.notices import notice_id, notice_of
from adsteward_memory.tables import chats, deleted_chats, erasures, turns
from adsteward_memory.types import IDLE_AFTER, KNOWLEDGE, Chat, ChatKey

TITLE_CHARACTERS = 60
VISITORS_CHATS_KEPT = timedelta(days=30)

_ERASED = exists().where(
    erasures.c.workspace_id == bindparam("workspace_id"),
    erasures.c.user_id == bindparam("user_id"),
    erasures.c.requested_at >= bindparam("at"),
    erasures.c.chats,
)
_DELETED = exists().where(
    deleted_chats.c.workspace_id == bindparam("workspace_id"),
    deleted_chats.c.user_id == bindparam("user_id"),
    deleted_chats.c.id == bindparam("id"),
    deleted_chats.c.deleted_at >= bindparam("at"),
)
_GONE_SINCE = select(_ERASED | _DELETED)
_UPDATE = Prepared(update(chats).where(queries.THIS_CHAT))
_UPDATE_IF_OLDER = Prepared(update(chats).where(queries.THIS_CHAT, chats.c.intact_since < bindparam("at")))
_UPDATE_IF_NEWER = Prepared(update(chats).where(queries.THIS_CHAT, chats.c.intact_since > bindparam("at")))


def add_turn(
    connection: Connection, key: ChatKey, turn_id: str, turn: RecordJson, at: datetime, *, of_visitor: bool = False
) -> list[RecordJson]:
    """Returns what is new in the chat: nothing for a repeat, or for a turn asked before an erasure or deletion."""
    lock(connection, key.window)
    # A visitor's chat never goes idle, so it is not indexed and no memories are taken from it.
    afterwards = {"expires_at": at + VISITORS_CHATS_KEPT} if of_visitor else {"idle_at": at + IDLE_AFTER}
    activity = {"updated_at": at, "archived": False, **afterwards}
    if not _UPDATE_IF_OLDER.run(connection, **queries.names_of(key), at=at, **activity):
        lock_user(connection, key.owner)
        names = _primary_key(key)
        if connection.scalar(_GONE_SINCE, {**names, "at": at}):
            return []
        fresh = {"title": _title(turn["question"]), "pinned": False, "skills": [], "intact_since": at}
        if not insert_new(connection, chats, **names, **fresh, **activity):
            _touch(connection, key, **activity)
            # An erasure looks only at chats that are older than it, and this turn has arrived out of order.
            _UPDATE_IF_NEWER.run(connection, **queries.names_of(key), at=at, intact_since=at)
    added = _insert(connection, key, turn_id, turn, at)
    if turn["skills"]:
        _touch(connection, key, skills=list(dict.fromkeys([*queries.loaded_skills(connection, key), *turn["skills"]])))
    # An approval can close before a slow turn that proposed it ends, when there was no chat to tell yet.
    for view in turn["views"]:
        if view["kind"] == "approval":
            added += add_notice(connection, key, view["approval_id"])
    return added


def add_notice(connection: Connection, key: ChatKey, approval_id: str) -> list[RecordJson]:
    """Tell the chat that proposed an approval how it ended, once, unless the chat is gone."""
    lock(connection, key.window)
    approval = get_approval(connection, key.workspace_id, approval_id)
    proposed_here = (approval.proposer_id, approval.chat_id) == (key.user_id, key.chat_id)
    if approval.status in OPEN_STATUSES or not proposed_here:
        return []
    if not _touch(connection, key, updated_at=approval.updated_at):
        return []
    return _insert(
        connection, key, notice_id(approval), notice_of(approval).model_dump(mode="json"), approval.updated_at
    )


def edit_chat(connection: Connection, key: ChatKey, /, **fields: object) -> Chat:
    if fields:
        connection.execute(update(chats).where(queries.is_chat(key)).values(fields))
    return queries.get_chat(connection, key)


def delete_chat(connection: Connection, key: ChatKey, now: datetime) -> None:
    lock_user(connection, key.owner)
    queries.get_chat(connection, key)
    connection.execute(delete(chats).where(queries.is_chat(key)))
    insert_new(connection, deleted_chats, **_primary_key(key), deleted_at=now)
    KNOWLEDGE.remove(connection, key.owner, [key.chat_id])


def delete_expired(connection: Connection, now: datetime) -> None:
    connection.execute(delete(chats).where(chats.c.expires_at <= now))


def erase_until(connection: Connection, owner: Scope, moment: datetime) -> None:
    """A chat that has gone on since keeps its later turns, and nothing that came from the earlier ones."""
    covered = queries.owned_by(owner, deleted_chats) & (deleted_chats.c.deleted_at <= moment)
    connection.execute(delete(deleted_chats).where(covered))
    begun_before = queries.owned_by(owner, chats) & (chats.c.intact_since <= moment)
    # Before the turns, so that a turn that is being stored is either waited for or made to look at the erasures.
    chat_ids = connection.scalars(update(chats).where(begun_before).values(intact_since=moment).returning(chats.c.id))
    for key in [ChatKey(owner.workspace_id, owner.user_id, chat_id) for chat_id in chat_ids]:
        if not connection.execute(delete(turns).where(queries.in_chat(key), turns.c.created_at <= moment)).rowcount:
            continue
        KNOWLEDGE.remove(connection, owner, [key.chat_id])
        later = connection.scalars(select(turns.c.record).where(queries.in_chat(key)).order_by(turns.c.position)).all()
        if questions := [record["question"] for record in later if record["question"]]:
            skills = list(dict.fromkeys(skill for record in later for skill in record["skills"]))
            _touch(connection, key, title=_title(questions[0]), skills=skills, idle_at=moment + IDLE_AFTER)
        else:
            connection.execute(delete(chats).where(queries.is_chat(key)))


def lock_user(connection: Connection, owner: Scope) -> None:
    """Keeps an erasure apart from whatever adds to a user's data."""
    lock(connection, f"user:{owner.key}")


def _primary_key(key: ChatKey) -> dict[str, str]:
    return {"workspace_id": key.workspace_id, "user_id": key.user_id, "id": key.chat_id}


def _touch(connection: Connection, key: ChatKey, /, **fields: object) -> bool:
    return bool(_UPDATE.run(connection, **queries.names_of(key), **fields))


def _insert(connection: Connection, key: ChatKey, turn_id: str, turn: RecordJson, at: datetime) -> list[RecordJson]:
    is_new = insert_new(
        connection,
        turns,
        id=turn_id,
        workspace_id=key.workspace_id,
        user_id=key.user_id,
        chat_id=key.chat_id,
        position=f"{at:%Y%m%d%H%M%S%f}.{turn_id}",
        record={name: value for name, value in turn.items() if name != "log"},
        log=turn["log"],
        to_extract=bool(turn["question"]),
        created_at=at,
    )
    return [turn] if is_new else []


def _title(question: str) -> str:
    line = " ".join(question.split())
    return line if len(line) <= TITLE_CHARACTERS else f"{line[: TITLE_CHARACTERS - 1]}…"
