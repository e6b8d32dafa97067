"""A visitor's arrival, and their conversation as an AG-UI endpoint."""

from fastapi import APIRouter, Request, Response
from sqlalchemy import Connection

from adsteward.agent import endpoint
from adsteward.agent.endpoint import ClientId, EventStream, LastEventId, RunAgentInput
from adsteward.identity import Caller
from adsteward.rate_limits import RateLimit
from adsteward.runtime import Runtime
from adsteward.schemas import PageRequest
from adsteward.web import AppRuntime, PreferredLanguage, client_address
from adsteward_memory.queries import ChatKey, list_turns
from adsteward_planner.queries import running_turns
from adsteward_shop.privacy import for_the_chat
from adsteward_shop.storefront import access, links, visits
from adsteward_shop.storefront.access import KnownVisitor, MaybeVisitor, OpenShop
from adsteward_shop.storefront.types import (
    MAX_MESSAGE_CHARACTERS,
    Admission,
    Landing,
    PublicChat,
    PublicShop,
    PublicTurn,
    RunningQuestion,
    Visit,
    Visitor,
)

TURNS_OF_A_VISITOR = RateLimit("visitor_turns", per_minute=20)
TURNS_FROM_AN_ADDRESS = RateLimit("shop_turns", per_minute=60, per_day=10_000)
TURNS_AT_A_SHOP = RateLimit("turns_at_a_shop", per_minute=1_200)

router = APIRouter(prefix="/shops/{slug}", tags=["storefront"])


@router.get("")
async def get_public_shop(runtime: AppRuntime, shop: OpenShop) -> PublicShop:
    workspace, agent_url = shop.workspace, f"{links.api_path(shop.settings.slug)}/agent"
    return PublicShop(
        **dict(shop.settings),
        currency=workspace.currency,
        demo=workspace.demo,
        agent_url=agent_url,
        reads_photos=bool(shop.settings.daily_model_tokens and runtime.models.for_role("vision")),
    )


@router.post("/visits")
async def start_visit(
    request: Request, response: Response, runtime: AppRuntime, shop: OpenShop, known: MaybeVisitor, landing: Landing
) -> Admission:
    """A page calls this as it loads. The reply is the same whether or not the link's ids are real."""
    visitor = known or access.new_visitor(shop)
    visit = await _land(request, runtime, visitor, landing.query)
    return Admission(visit_id=visit.id, token=access.hand_token(runtime, response, visitor))


@router.post("/agent", response_class=EventStream, status_code=200)
async def run_shop_agent(
    request: Request,
    runtime: AppRuntime,
    shop: OpenShop,
    known: MaybeVisitor,
    language: PreferredLanguage,
    run: RunAgentInput,
    last_event_id: LastEventId = None,
) -> EventStream:
    """Streams AG-UI events, or with Last-Event-ID resumes them. A stranger becomes a visitor, landed by the query."""
    visitor = known or access.new_visitor(shop)
    if last_event_id:
        return await endpoint.resume_turn(runtime, visitor.caller, language, last_event_id)
    await TURNS_OF_A_VISITOR.spend(runtime, visitor.caller.user_id)
    await TURNS_FROM_AN_ADDRESS.spend(runtime, client_address(request))
    await TURNS_AT_A_SHOP.spend(runtime, shop.workspace.id)
    if not known:
        await _land(request, runtime, visitor, request.url.query)
    stream = await endpoint.start_turn(
        runtime, visitor.caller, shop.settings.language or language, run, MAX_MESSAGE_CHARACTERS, mask=for_the_chat
    )
    access.hand_token(runtime, stream, visitor)
    return stream


@router.get("/runs/{turn_id}/events", response_class=EventStream, status_code=200)
async def follow_shop_run(
    runtime: AppRuntime,
    visitor: KnownVisitor,
    language: PreferredLanguage,
    turn_id: ClientId,
    last_event_id: LastEventId = None,
) -> EventStream:
    return await endpoint.follow_turn(runtime, visitor.caller, language, turn_id, last_event_id)


@router.post("/runs/{turn_id}/cancel", status_code=202)
async def cancel_shop_run(runtime: AppRuntime, visitor: KnownVisitor, turn_id: ClientId) -> None:
    await endpoint.cancel_turn(runtime, visitor.caller, turn_id)


@router.get("/chats/{thread_id}")
async def get_shop_chat(runtime: AppRuntime, visitor: KnownVisitor, thread_id: ClientId) -> PublicChat:
    """The visitor's own. It is empty until they have said something in it."""
    return await runtime.db.read(_chat, visitor.caller, thread_id)


async def _land(request: Request, runtime: Runtime, visitor: Visitor, query: str) -> Visit:
    await access.VISITS_FROM_AN_ADDRESS.spend(runtime, client_address(request))
    await access.VISITS_AT_A_SHOP.spend(runtime, visitor.shop.workspace.id)
    source = await runtime.db.read(visits.checked_source, visitor.shop.workspace.id, links.claimed_source(query))
    return await runtime.db.write(visits.land, visitor.caller, source, runtime.now())


def _chat(connection: Connection, caller: Caller, thread_id: str) -> PublicChat:
    running = [turn for turn in running_turns(connection, caller) if turn.chat_id == thread_id]
    stored = list_turns(connection, ChatKey(caller.workspace.id, caller.user_id, thread_id), PageRequest()).items
    ended = {turn.id for turn in stored}
    return PublicChat(
        turns=[PublicTurn(**dict(turn) | {"plan": turn.plan and turn.plan.for_a_visitor()}) for turn in stored[::-1]],
        running=[RunningQuestion(turn_id=turn.id, question=turn.question) for turn in running if turn.id not in ended],
    )
