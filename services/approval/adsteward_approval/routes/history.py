"""What has been changed, by day."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query

from adsteward.periods import DAY
from adsteward.schemas import Page, Reply
from adsteward.text import Text
from adsteward.web import AppRuntime, Paging, Viewer
from adsteward_approval import queries

router = APIRouter(tags=["approvals"])

Day = Annotated[date, Query(gt=date.min, lt=date.max)]


class ExecutedChangeItem(Reply):
    approval_id: str
    date: date
    campaign_id: str | None
    summary: Text


@router.get("/changes")
async def list_executed_changes(
    runtime: AppRuntime, caller: Viewer, page: Paging, start_date: Day, end_date: Day, campaign_id: str | None = None
) -> Page[ExecutedChangeItem]:
    """The changes that were executed on these days, the latest first."""
    workspace = caller.workspace
    since, until = workspace.start_of(start_date), workspace.start_of(end_date + DAY)
    executed = await runtime.db.scan(queries.executed_changes, workspace.id, since, until)
    found = [each for each in executed if campaign_id in (None, each.campaign_id)]
    # Counted from the earliest, so that a change executed meanwhile moves no page.
    end = min(int(page.cursor), len(found)) if page.cursor and page.cursor.isdecimal() else len(found)
    start = max(end - page.limit, 0)
    items = [
        ExecutedChangeItem(
            approval_id=each.approval_id,
            date=workspace.day_of(each.at),
            campaign_id=each.campaign_id,
            summary=each.change.short_summary or each.change.summary,
        )
        for each in reversed(found[start:end])
    ]
    return Page[ExecutedChangeItem](items=items, next_cursor=str(start) if start else None)
