"""A user erases their own memories or chats in a workspace."""

from fastapi import APIRouter

from adsteward.schemas import Body
from adsteward.text import Language
from adsteward.web import AppRuntime, Eraser, PreferredLanguage, Viewer
from adsteward_memory import erasing, queries
from adsteward_memory.types import Erasure, own_scope

router = APIRouter(tags=["erasures"])


class ErasureOrder(Body):
    memories: bool = False
    chats: bool = False


class ErasureReport(Erasure):
    summary: str
    """What was erased and what remains, in the caller's language."""


@router.post("/erasures", status_code=201)
async def erase(runtime: AppRuntime, caller: Eraser, language: PreferredLanguage, body: ErasureOrder) -> ErasureReport:
    """It can't be undone. The reply waits a few seconds for it to complete; if a store is down, it completes later."""
    return _reported(await erasing.request(runtime, own_scope(caller), body.memories, body.chats), language)


@router.get("/erasures/latest")
async def get_latest_erasure(runtime: AppRuntime, caller: Viewer, language: PreferredLanguage) -> ErasureReport | None:
    """Null if there has been none. A page refreshes when `id` or `completed_at` changes."""
    erasure = await runtime.db.read(queries.latest_erasure, own_scope(caller))
    return _reported(erasure, language) if erasure else None


def _reported(erasure: Erasure, language: Language) -> ErasureReport:
    return ErasureReport(**erasure.model_dump(), summary=erasing.report(erasure).to(language))
