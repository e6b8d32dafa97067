"""A workspace's days as the detector takes them, with all that is known of why they may differ."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, select

from adsteward.identity import Workspace
from adsteward.periods import DAY, Period
from adsteward.runtime import Runtime
from adsteward_approval.queries import executed_changes
from adsteward_campaigns.queries import Campaign, list_campaigns
from adsteward_performance import queries
from adsteward_performance.alerts.baseline import Flags, Floats
from adsteward_performance.alerts.detector import Series
from adsteward_performance.columns import Parts
from adsteward_performance.goals.queries import get_goals
from adsteward_performance.goals.types import Goals
from adsteward_performance.tables import WAREHOUSE_SCHEMA, imports
from adsteward_performance.types import MEASURES, Measure

_SOURCES = """
    SELECT campaign_id, import_id, min(date), max(date), uniqExact(date), max(version)
    FROM performance_rows
    WHERE workspace_id = {workspace_id:String} AND import_id IN {import_ids:Array(String)}
        AND days = 1 AND known > 0 AND date BETWEEN {start:Date} AND {end:Date}
    GROUP BY campaign_id, import_id
"""


class Source(NamedTuple):
    """What one file, or the feed, holds of one campaign."""

    campaign_id: str
    import_id: str
    """Empty for the feed."""
    period: Period
    days: int
    observed_on: date


@dataclass(frozen=True)
class History:
    workspace: Workspace
    period: Period
    series: Series
    campaigns: Mapping[str, Campaign]
    goals: Goals
    sources: Sequence[Source]


async def load(runtime: Runtime, workspace: Workspace, period: Period) -> History:
    sources = await _sources(runtime, workspace, period)
    campaigns = {each.id: each for each in await runtime.db.read(list_campaigns, workspace.id)}
    rows = {id_: row for row, id_ in enumerate(sorted({source.campaign_id for source in sources} & campaigns.keys()))}
    shape = len(rows), period.days
    measures = {name: np.full(shape, np.nan) for name in MEASURES}
    await asyncio.to_thread(
        _fill, measures, await queries.read_days(runtime, workspace.id, period, list(rows)), rows, period.start
    )
    sources = [source for source in sources if source.campaign_id in rows]
    unfinished = _unfinished(sources, rows, period)
    _zero_what_files_omit(measures, sources, rows, period.start)

    goals = await runtime.db.read(get_goals, workspace.id)
    promotion, changed, switched = (np.zeros(shape, bool) for _ in range(3))
    for each in goals.promotions:
        whose = [rows[id_] for id_ in each.campaign_ids or rows if id_ in rows]
        promotion[whose, _columns(each.period, period.start)] = True
    since, until = (workspace.start_of(day) for day in (period.start, period.end + DAY))
    for change in await runtime.db.scan(executed_changes, workspace.id, since, until):
        if change.campaign_id in rows:
            whole = not {"ad_group_id", "ad_id"} & change.fields.keys()
            flags = switched if change.kind == "set_status" and whole else changed
            flags[rows[change.campaign_id], (workspace.day_of(change.at) - period.start).days] = True
    currencies = [campaigns[id_].currency for id_ in rows]
    series = Series(period.start, list(rows), currencies, measures, unfinished, promotion, changed, switched)
    return History(workspace, period, series, campaigns, goals, sources)


async def _sources(runtime: Runtime, workspace: Workspace, period: Period) -> list[Source]:
    files = await runtime.db.read(_visible_imports, workspace.id)
    parameters = {"workspace_id": workspace.id, "import_ids": ["", *files], "start": period.start, "end": period.end}
    return [
        Source(id_, file, Period(first, last), days, workspace.day_of(datetime.fromtimestamp(version // 10**6, UTC)))
        for id_, file, first, last, days, version in await runtime.warehouse.select(
            _SOURCES, parameters, WAREHOUSE_SCHEMA
        )
    ]


def _visible_imports(connection: Connection, workspace_id: str) -> Sequence[str]:
    return connection.scalars(
        select(imports.c.id).where(imports.c.workspace_id == workspace_id, imports.c.visible)
    ).all()


def _fill(measures: Mapping[Measure, Floats], parts: Parts, rows: Mapping[str, int], start: date) -> None:
    """A measure that only part of a day's rows know is unknown."""
    groups = parts.grouped("campaign")
    cells = np.array([rows[id_] for (id_,) in groups.keys], int)[groups.numbers], parts.days_since(start)
    for name, values in measures.items():
        values[cells] = 0
        np.add.at(values, cells, parts[name])


def _unfinished(sources: Sequence[Source], rows: Mapping[str, int], period: Period) -> Flags:
    """Days whose figures were all taken before the day was over, such as the last of a file exported at noon."""
    taken, finished = (np.zeros((len(rows), period.days), bool) for _ in range(2))
    for source in sources:
        row = rows[source.campaign_id]
        taken[row, _columns(source.period, period.start)] = True
        finished[row, _columns(source.period.until(source.observed_on - DAY), period.start)] = True
    return taken & ~finished


def _zero_what_files_omit(
    measures: Mapping[Measure, Floats], sources: Sequence[Source], rows: Mapping[str, int], start: date
) -> None:
    """Exports leave out a day with no delivery. That shows only where the file has the day for another campaign."""
    reported = np.any([np.isfinite(values) for values in measures.values()], axis=0)
    files = defaultdict(list)
    for source in sources:
        if source.import_id:
            files[source.import_id].append(source)
    for file in files.values():
        covered = np.zeros(reported.shape[1], bool)
        for source in file:
            days = _columns(source.period.until(source.observed_on - DAY), start)
            covered[days] |= reported[rows[source.campaign_id], days]
        for source in file:
            row, first = rows[source.campaign_id], (source.period.start - start).days
            omitted = first + np.flatnonzero((covered & ~reported[row])[first:])
            for values in measures.values():
                values[row, omitted] = 0 * values[row, first]  # a measure that the file lacks stays unknown


def _columns(period: Period, start: date) -> slice:
    return slice(max((period.start - start).days, 0), max((period.end - start).days + 1, 0))
