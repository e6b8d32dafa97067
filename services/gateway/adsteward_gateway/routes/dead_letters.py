"""A workspace's messages that a service could not handle."""

from typing import Annotated

from fastapi import APIRouter, Path

from adsteward.bus import dead_letters
from adsteward.bus.dead_letters import DeadLetter
from adsteward.schemas import Page
from adsteward.web import AppRuntime, Owner, Paging

router = APIRouter(prefix="/dead-letters", tags=["status"])

LetterId = Annotated[str, Path(max_length=200, pattern=r"^[\w-]+$")]


@router.get("")
async def list_dead_letters(runtime: AppRuntime, caller: Owner, page: Paging) -> Page[DeadLetter]:
    """The oldest first."""
    return await runtime.db.scan(dead_letters.list_letters, caller.workspace.id, page)


@router.get("/{letter_id}")
async def get_dead_letter(runtime: AppRuntime, caller: Owner, letter_id: LetterId) -> DeadLetter:
    return await runtime.db.scan(dead_letters.get_letter, caller.workspace.id, letter_id)


@router.post("/{letter_id}/replay", status_code=204)
async def replay_dead_letter(runtime: AppRuntime, caller: Owner, letter_id: LetterId) -> None:
    """Only the service that failed gets it. If that fails again, it comes back with a new id."""
    await runtime.db.write(dead_letters.replay, caller.workspace.id, letter_id)


@router.delete("/{letter_id}", status_code=204)
async def discard_dead_letter(runtime: AppRuntime, caller: Owner, letter_id: LetterId) -> None:
    await runtime.db.write(dead_letters.discard, caller.workspace.id, letter_id)
