from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import StreamingResponse

from adsteward.agent.endpoint import ClientId
from adsteward.rate_limits import RateLimit
from adsteward.schemas import Page
from adsteward.web import AppRuntime, Operator, Paging, PreferredLanguage, Viewer, client_address
from adsteward_shop.leads import export, queries, store, taking
from adsteward_shop.leads.contacts import device_of
from adsteward_shop.leads.follow_up import follow_up
from adsteward_shop.leads.types import FollowUp, Lead, LeadChange, LeadFilter, LeadForm
from adsteward_shop.storefront.access import KnownVisitor

FORMS_OF_A_VISITOR = RateLimit("lead_forms", per_minute=10)
FORMS_FROM_AN_ADDRESS = RateLimit("lead_forms_by_address", per_minute=30, per_day=300)
FORMS_AT_A_SHOP = RateLimit("lead_forms_at_a_shop", per_minute=300)
FOLLOW_UPS = RateLimit("follow_ups", per_minute=30)

Wanted = Annotated[LeadFilter, Depends()]

router = APIRouter(tags=["leads"])


@router.post("/shops/{slug}/leads", status_code=204, tags=["storefront"])
async def leave_contact(
    request: Request, runtime: AppRuntime, visitor: KnownVisitor, language: PreferredLanguage, form: LeadForm
) -> None:
    """The reply is the same whether or not the shop knew the buyer. A refusal's `code` names the field to mend."""
    await FORMS_OF_A_VISITOR.spend(runtime, visitor.caller.user_id)
    await FORMS_FROM_AN_ADDRESS.spend(runtime, client_address(request))
    await FORMS_AT_A_SHOP.spend(runtime, visitor.shop.workspace.id)
    await taking.take(runtime, visitor.caller, form, language, device_of(request.headers.get("user-agent", "")))


@router.get("/leads")
async def list_leads(runtime: AppRuntime, caller: Viewer, wanted: Wanted, page: Paging) -> Page[Lead]:
    """The latest first."""
    return await runtime.db.read(queries.list_leads, runtime.vault, caller, wanted, page)


@router.get("/leads/export", response_class=StreamingResponse, responses={200: {"content": {"text/csv": {}}}})
async def export_leads(
    runtime: AppRuntime, caller: Operator, wanted: Wanted, language: PreferredLanguage
) -> StreamingResponse:
    headers = {"Content-Disposition": 'attachment; filename="leads.csv"', "Cache-Control": "no-store"}
    return StreamingResponse(export.as_csv(runtime, caller, wanted, language), media_type="text/csv", headers=headers)


@router.get("/leads/{lead_id}")
async def get_lead(runtime: AppRuntime, caller: Viewer, lead_id: ClientId) -> Lead:
    return await runtime.db.read(queries.get_lead, runtime.vault, caller, lead_id)


@router.patch("/leads/{lead_id}")
async def change_lead(runtime: AppRuntime, caller: Operator, lead_id: ClientId, wanted: LeadChange) -> Lead:
    await runtime.db.write(store.change, runtime, caller.workspace.id, lead_id, wanted)
    return await runtime.db.read(queries.get_lead, runtime.vault, caller, lead_id)


@router.delete("/leads/{lead_id}", status_code=204)
async def delete_lead(runtime: AppRuntime, caller: Operator, lead_id: ClientId) -> None:
    """Erases it, with the buyer's needs and chats, and takes it out of the figures. It can't be undone."""
    await runtime.db.write(store.erase, runtime, caller.workspace.id, lead_id)
    await runtime.db.empty_journal()


@router.post("/leads/{lead_id}/follow-up")
async def draft_follow_up(
    runtime: AppRuntime, caller: Operator, language: PreferredLanguage, lead_id: ClientId
) -> FollowUp:
    """Nothing is sent to the buyer."""
    await FOLLOW_UPS.spend(runtime, caller.workspace.id)
    return await follow_up(runtime, caller, lead_id, language)
