from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import Connection

from adsteward.identity import Workspace
from adsteward.periods import DAY
from adsteward.runtime import Runtime
from adsteward.schemas import Page, Reply
from adsteward.text import Language
from adsteward.web import AppRuntime, Operator, Paging, PreferredLanguage, Viewer
from adsteward_approval.queries import executed_changes
from adsteward_campaigns.queries import Campaign, list_campaigns
from adsteward_performance.alerts import exhibits, ledger, queries, watching
from adsteward_performance.alerts.review import Review, ReviewRequest, review
from adsteward_performance.alerts.types import Alert, AlertSettings, ShownAlert, Status

router = APIRouter(tags=["alerts"])


class AlertSummary(Reply):
    open: int
    enabled: bool


@router.get("/alerts")
async def list_alerts(
    runtime: AppRuntime,
    caller: Viewer,
    page: Paging,
    language: PreferredLanguage,
    status: Annotated[list[Status] | None, Query()] = None,
) -> Page[ShownAlert]:
    """The latest first."""
    found = await runtime.db.read(queries.list_alerts, caller.workspace.id, status or [], page)
    return Page(items=await _shown(runtime, caller.workspace, found.items, language), next_cursor=found.next_cursor)


@router.get("/alerts/summary")
async def summarise_alerts(runtime: AppRuntime, caller: Viewer) -> AlertSummary:
    settings = await runtime.db.read(queries.get_settings, caller.workspace.id)
    return AlertSummary(open=await runtime.db.read(queries.count_open, caller.workspace.id), enabled=settings.enabled)


@router.get("/alerts/settings")
async def get_alert_settings(runtime: AppRuntime, caller: Viewer) -> AlertSettings:
    return await runtime.db.read(queries.get_settings, caller.workspace.id)


@router.put("/alerts/settings")
async def set_alert_settings(body: AlertSettings, runtime: AppRuntime, caller: Operator) -> AlertSettings:
    """While alerts are off nothing is sent, but incidents are still recorded."""
    await runtime.db.write(ledger.set_settings, caller.workspace.id, body)
    return body


@router.post("/alerts/check", status_code=204)
async def check_alerts(runtime: AppRuntime, caller: Operator) -> None:
    """Check now, instead of within the next few minutes."""
    await watching.check(runtime, caller.workspace.id)


@router.post("/alerts/{alert_id}/acknowledgement")
async def acknowledge_alert(alert_id: str, runtime: AppRuntime, caller: Operator) -> Alert:
    """It leaves the count of open alerts, and still resolves by itself."""
    return await runtime.db.write(ledger.acknowledge, caller, alert_id)


@router.get("/analysis/anomalies")
async def find_anomalies(
    asked: Annotated[ReviewRequest, Query()], runtime: AppRuntime, caller: Viewer, language: PreferredLanguage
) -> Review:
    """Check any days afresh, by default the last week. Nothing is stored or sent."""
    return await review(runtime, caller.workspace, asked, language)


async def _shown(
    runtime: Runtime, workspace: Workspace, alerts: Sequence[Alert], language: Language
) -> list[ShownAlert]:
    runaway = [alert for alert in alerts if alert.kind == "spend_spike" and alert.ongoing]
    campaigns = await runtime.db.scan(_unchanged_since, workspace, runaway, runtime.now()) if runaway else {}
    return [
        ShownAlert(
            **dict(alert),
            chart=exhibits.chart(alert, language, simulated=workspace.demo),
            changes=exhibits.proposal(alert, campaigns),
        )
        for alert in alerts
    ]


def _unchanged_since(
    connection: Connection, workspace: Workspace, alerts: Sequence[Alert], now: datetime
) -> dict[str, Campaign]:
    """Spend from before a change says nothing of whether the new budget holds, so it is no ground for a pause."""
    last_seen = {id_: workspace.start_of(alert.end_date) for alert in alerts for id_ in alert.campaign_ids}
    for change in executed_changes(connection, workspace.id, min(last_seen.values()), now + DAY):
        if change.campaign_id in last_seen and change.at >= last_seen[change.campaign_id]:
            del last_seen[change.campaign_id]
    return {each.id: each for each in list_campaigns(connection, workspace.id) if each.id in last_seen}
