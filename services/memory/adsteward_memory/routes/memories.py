"""A user's own long-term memories."""

from typing import Annotated

from fastapi import APIRouter, Query

from adsteward.schemas import Body, Page
from adsteward.search import indexing
from adsteward.search.finding import MAX_QUERY_CHARACTERS
from adsteward.web import AppRuntime, Eraser, Paging, Viewer
from adsteward_memory import queries, remembering
from adsteward_memory.types import MEMORIES, Memory, MemoryText, own_scope

router = APIRouter(tags=["memories"])


class MemoryBody(Body):
    text: MemoryText


@router.get("/memories")
async def list_memories(
    runtime: AppRuntime,
    caller: Viewer,
    page: Paging,
    query: Annotated[str, Query(max_length=MAX_QUERY_CHARACTERS)] = "",
) -> Page[Memory]:
    """The latest first or, with a query, one page of the best matches."""
    if not query.strip():
        return await runtime.db.read(queries.list_memories, own_scope(caller), page)
    await runtime.search.embedder.wait_briefly()
    return Page[Memory](items=await queries.search_memories(runtime, own_scope(caller), query, page.limit))


@router.post("/memories", status_code=201)
async def add_memory(runtime: AppRuntime, caller: Viewer, body: MemoryBody) -> Memory:
    """Stores the text as it is, findable at once. Sending the same text again gives the same memory."""
    await runtime.search.embedder.wait_briefly()
    memory = await runtime.db.write(remembering.add, own_scope(caller), body.text, runtime.now())
    await indexing.index_now(runtime, MEMORIES, own_scope(caller), memory.id)
    return memory


@router.patch("/memories/{memory_id}")
async def edit_memory(runtime: AppRuntime, caller: Eraser, memory_id: str, body: MemoryBody) -> Memory:
    memory = await runtime.db.write(remembering.edit, own_scope(caller), memory_id, body.text, runtime.now())
    await indexing.index_now(runtime, MEMORIES, own_scope(caller), memory.id)
    return memory


@router.delete("/memories/{memory_id}", status_code=204)
async def delete_memory(runtime: AppRuntime, caller: Eraser, memory_id: str) -> None:
    await runtime.db.write(remembering.forget, own_scope(caller), memory_id)
