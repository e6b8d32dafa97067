"""Gauges of the approvals that wait, in all workspaces."""

from datetime import datetime

from prometheus_client.core import GaugeMetricFamily
from sqlalchemy import Connection, case, func, select

from adsteward.runtime import Runtime
from adsteward.telemetry.backlogs import age, gauge
from adsteward_approval.tables import approvals
from adsteward_approval.types import OPEN_STATUSES, Status


async def of_approvals(runtime: Runtime) -> list[GaugeMetricFamily]:
    return await runtime.db.scan(_read, runtime.now())


def _read(connection: Connection, now: datetime) -> list[GaugeMetricFamily]:
    column = approvals.c
    waits_since = case(
        (column.status == Status.PENDING, column.created_at),
        (column.run_at > column.updated_at, column.run_at),  # a scheduled change is not late before its time
        else_=column.updated_at,
    )
    # Each open one is owed a step. As a range this uses the index, and so skips the whole history.
    is_open = column.due_at > datetime.fromtimestamp(0, now.tzinfo)
    statement = select(column.status, func.count(), func.min(waits_since)).where(is_open).group_by(column.status)
    rows = connection.execute(statement).all()
    counts, ages = {status: n for status, n, _ in rows}, {status: age(since, now) for status, _, since in rows}
    by_status = {(status,): counts.get(status, 0) for status in (*OPEN_STATUSES, Status.UNKNOWN)}
    undecided = ages.get(Status.PENDING, 0)
    unexecuted = max(ages.get(Status.APPROVED, 0), ages.get(Status.EXECUTING, 0))
    return [
        gauge("approvals", "Approvals that have not been settled.", ["status"], by_status),
        gauge("approval_oldest_pending_seconds", "The longest wait for a decision.", [], {(): undecided}),
        gauge("change_oldest_unexecuted_seconds", "The longest wait of an approved change.", [], {(): unexecuted}),
    ]
