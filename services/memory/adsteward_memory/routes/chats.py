"""A user's own chats. A chat begins with the first run of its thread id."""

from fastapi import APIRouter
from sqlalchemy import Connection

from adsteward.schemas import Body, Page
from adsteward.text import Name
from adsteward.web import AppRuntime, Eraser, Paging, Viewer
from adsteward.wire.v1.erasure_pb2 import ChatDeleted
from adsteward_memory import queries, transcripts, window
from adsteward_memory.types import Chat, ChatKey, StoredTurn

router = APIRouter(tags=["chats"])


class ChatEdit(Body):
    title: Name | None = None
    pinned: bool | None = None
    archived: bool | None = None


@router.get("/chats")
async def list_chats(runtime: AppRuntime, caller: Viewer, page: Paging, archived: bool = False) -> Page[Chat]:
    """Pinned chats first, then the latest."""
    return await runtime.db.read(queries.list_chats, caller, archived, page)


@router.get("/chats/{chat_id}")
async def get_chat(runtime: AppRuntime, caller: Viewer, chat_id: str) -> Chat:
    return await runtime.db.read(queries.get_chat, ChatKey.of(caller, chat_id))


@router.get("/chats/{chat_id}/turns")
async def list_turns(runtime: AppRuntime, caller: Viewer, chat_id: str, page: Paging) -> Page[StoredTurn]:
    """The latest first. When a proposal of the chat is executed, rejected or fails, a notice joins the turns."""
    key = ChatKey.of(caller, chat_id)
    await runtime.db.read(queries.get_chat, key)
    return await runtime.db.read(queries.list_turns, key, page)


@router.patch("/chats/{chat_id}")
async def edit_chat(runtime: AppRuntime, caller: Viewer, chat_id: str, body: ChatEdit) -> Chat:
    return await runtime.db.write(
        transcripts.edit_chat, ChatKey.of(caller, chat_id), **body.model_dump(exclude_none=True)
    )


@router.delete("/chats/{chat_id}", status_code=204)
async def delete_chat(runtime: AppRuntime, caller: Eraser, chat_id: str) -> None:
    """Its traces go too. Approvals that it proposed stay."""
    key = ChatKey.of(caller, chat_id)
    await window.drop_deleted(runtime, key)

    def delete(connection: Connection) -> None:
        now = runtime.now()
        transcripts.delete_chat(connection, key, now)
        owner = {"workspace_id": key.workspace_id, "user_id": key.user_id}
        runtime.outbox.add(connection, ChatDeleted(**owner, chat_id=chat_id, deleted_at=now))

    await runtime.db.write(delete)
