"""The conversation, as an AG-UI endpoint."""

from fastapi import APIRouter

from adsteward.agent import endpoint
from adsteward.agent.endpoint import ClientId, EventStream, LastEventId, RunAgentInput
from adsteward.rate_limits import RateLimit
from adsteward.web import AppRuntime, PreferredLanguage, Viewer

MAX_MESSAGE_CHARACTERS = 8_000
TURNS = RateLimit("turns", per_minute=6_000)

router = APIRouter(tags=["conversation"])


@router.post("/agent", response_class=EventStream, status_code=200)
async def run_agent(
    runtime: AppRuntime,
    caller: Viewer,
    language: PreferredLanguage,
    run: RunAgentInput,
    last_event_id: LastEventId = None,
) -> EventStream:
    """Streams AG-UI events. The turn goes on if the client leaves. With Last-Event-ID, this resumes that turn."""
    if last_event_id:
        return await endpoint.resume_turn(runtime, caller, language, last_event_id)
    await TURNS.spend(runtime, caller.workspace.id, caller.user_id)
    return await endpoint.start_turn(runtime, caller, language, run, MAX_MESSAGE_CHARACTERS)


@router.get("/runs/{turn_id}/events", response_class=EventStream, status_code=200)
async def follow_run(
    runtime: AppRuntime, caller: Viewer, language: PreferredLanguage, turn_id: str, last_event_id: LastEventId = None
) -> EventStream:
    """A turn's events from the start, or from after Last-Event-ID. They are kept for ten minutes."""
    return await endpoint.follow_turn(runtime, caller, language, turn_id, last_event_id)


@router.post("/runs/{turn_id}/cancel", status_code=202)
async def cancel_run(runtime: AppRuntime, caller: Viewer, turn_id: ClientId) -> None:
    """The turn ends with RUN_ERROR and the code `cancelled`, unless it has ended already."""
    await TURNS.spend(runtime, caller.workspace.id, caller.user_id)
    await endpoint.cancel_turn(runtime, caller, turn_id)
