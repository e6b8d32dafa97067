"""Checking each workspace whose data, day or circumstances have changed, on one replica at a time."""

import asyncio
import logging
from datetime import date, datetime, timedelta

from sqlalchemy import Connection, func, select
from sqlalchemy.exc import NoResultFound

from adsteward.errors import Unavailable
from adsteward.ids import digest
from adsteward.periods import DAY, Period
from adsteward.runtime import Runtime
from adsteward_approval.queries import executed_changes
from adsteward_gateway.queries import get_workspace
from adsteward_performance.alerts import findings, history, ledger, queries
from adsteward_performance.alerts.baseline import HISTORY_DAYS
from adsteward_performance.alerts.tables import alert_watches
from adsteward_performance.goals.queries import get_goals
from adsteward_performance.tables import WAREHOUSE_SCHEMA, imports

log = logging.getLogger(__name__)

REST = timedelta(minutes=5)
"""Between two checks of a workspace whose data never stops changing. It also frees the claim of a replica that died."""

_NO_DATA = "none"
_ARRIVALS = """
    SELECT workspace_id, count(), toUnixTimestamp64Micro(max(arrived_at))
    FROM performance_rows WHERE date >= {since:Date} GROUP BY workspace_id
"""


async def sweep(runtime: Runtime) -> None:
    now = runtime.now()
    since = now.date() - (findings.FORGOTTEN_DAYS + 2) * DAY
    arrivals = await runtime.warehouse.select(_ARRIVALS, {"since": since}, WAREHOUSE_SCHEMA)
    due = await runtime.db.scan(_due, {id_: rest for id_, *rest in arrivals}, since, now)
    for workspace_id, stamp in due.items():
        try:
            await check(runtime, workspace_id, stamp, rest=REST)
        except NoResultFound:  # rows of a workspace that this database does not have
            continue
        except Unavailable:
            raise
        except Exception:  # one workspace's fault must not silence the others
            log.exception("Alerts could not be checked for %s", workspace_id)


async def check(
    runtime: Runtime, workspace_id: str, stamp: str | None = None, *, rest: timedelta | None = None
) -> None:
    """With `rest`, nothing is done if another check began that lately."""
    workspace = await runtime.db.read(get_workspace, workspace_id)
    now = runtime.now()
    if not (token := await runtime.db.write(ledger.claim, workspace_id, now, now - rest if rest else None)):
        return
    settings = await runtime.db.read(queries.get_settings, workspace_id)
    today = workspace.day_of(now)
    watched = Period(today - findings.FORGOTTEN_DAYS * DAY, today)
    days = await history.load(runtime, workspace, Period(watched.start - HISTORY_DAYS * DAY, today))
    found = await asyncio.to_thread(findings.find, days, watched, settings.sensitivity, today)

    def record(connection: Connection) -> None:
        if ledger.finish(connection, workspace_id, token, stamp, workspace.start_of(today + DAY)):
            ledger.record(connection, runtime.outbox, workspace_id, found, today, now)

    await runtime.db.write(record)


def _due(connection: Connection, arrivals: dict[str, list[int]], since: date, now: datetime) -> dict[str, str]:
    """Workspaces to check, each with a stamp of its recent data. Files are part of it, since their rows come first."""
    recent = select(imports.c.workspace_id, func.count(), func.max(imports.c.id)).where(
        imports.c.visible, imports.c.end_date >= since
    )
    files = {id_: rest for id_, *rest in connection.execute(recent.group_by(imports.c.workspace_id))}
    reasons = {id_: _reasons(connection, id_, now) for id_ in queries.workspaces_with_alerts(connection)}
    due = {id_: digest(rows, files.get(id_), reasons.get(id_)) for id_, rows in arrivals.items()}
    for watch in connection.execute(select(alert_watches)):
        stamp = due.setdefault(watch.workspace_id, _NO_DATA)
        current = stamp == watch.data_stamp and (stamp == _NO_DATA or now < watch.day_ends_at)
        if current or (watch.claimed_at and now - REST < watch.claimed_at <= now):
            del due[watch.workspace_id]
    return due


def _reasons(connection: Connection, workspace_id: str, now: datetime) -> list[str]:
    """What can end an alert with no new data: a change that was executed, or a promotion that explains it."""
    changes = executed_changes(connection, workspace_id, now - DAY, now + DAY)
    promotions = get_goals(connection, workspace_id).promotions
    return [*(f"{each.at}" for each in changes[-1:]), *(each.model_dump_json() for each in promotions)]
