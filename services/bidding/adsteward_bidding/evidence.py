"""What the model is told of each campaign, or why its bids are frozen."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import product
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from adsteward.errors import unexpected
from adsteward.identity import Workspace
from adsteward.periods import Period
from adsteward.runtime import Runtime
from adsteward.text import Text, sentences
from adsteward_approval.queries import executed_changes
from adsteward_bidding import queries
from adsteward_bidding.budgets.returns import Days
from adsteward_bidding.cubes import MEASURES, Figures, read_figures
from adsteward_bidding.leads import read_leads
from adsteward_bidding.model.history import Cell, Floats, History
from adsteward_bidding.platforms.delivery import in_force
from adsteward_bidding.platforms.marginals import ALL
from adsteward_bidding.types import (
    DAYPART_HOURS,
    DAYPARTS,
    DEVICES,
    ONE,
    USUAL_AUDIENCES,
    Grid,
    Measure,
    Results,
    key_of,
    what_counts,
)
from adsteward_campaigns.modifiers.queries import BidControls, bid_controls
from adsteward_campaigns.queries import Campaign, find_nodes
from adsteward_performance.alerts.queries import campaigns_with_broken_tracking
from adsteward_performance.goals.queries import get_goals

log = logging.getLogger(__name__)

WINDOW_DAYS = 42
LATE_ROWS = timedelta(hours=3)
"""A day counts as whole this long after its end."""
MOST_MISSING_DAYS = 1
LEAST_DAYS, LEAST_CONVERSIONS = 7, 30
CAMPAIGNS_AT_A_TIME = 200


@dataclass(frozen=True)
class Freeze:
    code: str
    reason: Text


FAULT = Freeze("fault", unexpected().text)
NO_DATA = Freeze(
    "no_data",
    Text(
        f"In the last {WINDOW_DAYS} days it has no spend and conversions by age, device or hour.",
        f"最近 {WINDOW_DAYS} 天没有按年龄、设备或小时细分的花费和转化数据。",
    ),
)
_TRACKING = Freeze(
    "tracking", Text("An alert says that its tracking looks broken.", "有告警显示该计划的转化跟踪可能出了故障。")
)
_SILENT = Freeze(
    "tracking",
    Text(
        "Its last days have spend and no conversion at all, so its tracking looks broken.",
        "最近几天有花费却没有任何转化，转化跟踪可能出了故障。",
    ),
)
_CURRENCY = Freeze("currency", Text("Its figures are not all in its currency.", "该计划的数据并非都使用其币种。"))


@dataclass(frozen=True)
class Evidence:
    """A campaign's usable days. The others, such as those of a promotion, hold zeros."""

    source: str
    cells: tuple[Cell, ...]
    history: History
    budgets: Floats
    """Each day's, and infinite where it had none of its own."""
    period: Period
    """From the first usable day to the last."""
    measure: Measure
    members: Mapping[str, int]
    """The cell that stands for each key of the grid. One that is split by fewer dimensions stands for several."""


@dataclass(frozen=True)
class Case:
    """All that is known of one campaign. A frozen one may still have evidence to show."""

    campaign: Campaign
    controls: BidControls
    grid: Grid
    """In force now. For an ad account's campaign, as the platform has it."""
    evidence: Evidence | None = None
    freeze: Freeze | None = None
    budget: float | None = None
    """Its own daily budget. None if it shares one, or its ad groups have them."""
    target_roas: Decimal | None = None
    target_cpa: Decimal | None = None

    @cached_property
    def alpha(self) -> Floats:
        assert self.evidence
        return _by_cell(self.evidence.members, self.grid)


def window(workspace: Workspace, now: datetime) -> Period:
    return Period.last_days(WINDOW_DAYS, workspace.day_of(now - LATE_ROWS))


async def read_histories(
    runtime: Runtime, workspace: Workspace, campaigns: Sequence[Campaign], results: Results = "platform"
) -> AsyncIterator[list[Case]]:
    """In batches, which bounds the memory. A fault in one campaign freezes it alone."""
    period = window(workspace, runtime.now())
    records = await runtime.db.scan(_Records, workspace, period, runtime.now(), results)
    leads = await runtime.db.read(read_leads, workspace.id, period, results)
    for start in range(0, len(campaigns), CAMPAIGNS_AT_A_TIME):
        batch = campaigns[start : start + CAMPAIGNS_AT_A_TIME]
        ids = [campaign.id for campaign in batch]
        figures = await read_figures(runtime, workspace.id, period, ids, leads)
        revisions = await runtime.db.scan(queries.revisions, workspace.id, ids, records.began)
        yield await asyncio.to_thread(records.cases, batch, figures, revisions)


class _Records:
    """What is read once for all of a workspace's campaigns."""

    def __init__(
        self, connection: Connection, workspace: Workspace, period: Period, now: datetime, results: Results
    ) -> None:
        self._workspace, self._period, self._results = workspace, period, results
        self._days = period.dates()
        zone = ZoneInfo(workspace.timezone)
        self.began = workspace.start_of(period.start)
        middles = [time(hour + DAYPART_HOURS // 2) for hour in range(0, 24, DAYPART_HOURS)]
        self._moments = np.array([[datetime.combine(d, t, zone).timestamp() for t in middles] for d in self._days])
        self._goals = get_goals(connection, workspace.id)
        self._broken = campaigns_with_broken_tracking(connection, workspace.id) if results == "platform" else set()
        self._controls = bid_controls(connection, workspace.id)
        nodes = find_nodes(connection, workspace.id, "campaign")
        self._sharing = {each.id for each in nodes if each.node.budget_campaigns > 1}
        self._earlier_budgets: dict[str | None, list[tuple[date, float]]] = {}
        for done in executed_changes(connection, workspace.id, self.began, now):
            if done.kind != "set_budget" or done.fields.get("ad_group_id"):
                continue
            if (field := done.change.diff[0]).field == "daily_budget" and field.before:
                earlier = workspace.day_of(done.at), float(field.before)
                self._earlier_budgets.setdefault(done.campaign_id, []).append(earlier)

    def cases(
        self, campaigns: Sequence[Campaign], figures: Mapping[str, Figures], revisions: Mapping[str, list[Grid]]
    ) -> list[Case]:
        found = []
        for campaign in campaigns:
            grids = revisions.get(campaign.id) or [Grid(campaign_id=campaign.id)]
            try:
                found.append(self._explained(self._case(campaign, figures.get(campaign.id), grids)))
            except Exception:
                log.exception("The evidence of %s in %s could not be read", campaign.id, self._workspace.id)
                found.append(Case(campaign, self._controls[campaign.id], grids[-1], freeze=FAULT))
        return found

    def _explained(self, case: Case) -> Case:
        if not case.freeze or not (counted := what_counts(self._results)):
            return case
        return replace(case, freeze=Freeze(case.freeze.code, sentences([case.freeze.reason, *counted])))

    def _case(self, campaign: Campaign, figures: Figures | None, grids: list[Grid]) -> Case:
        controls = self._controls[campaign.id]
        if figures is None or set(figures.axes) == {(ALL,)}:
            return Case(campaign, controls, grids[-1], freeze=NO_DATA)
        if figures.currencies != {campaign.currency}:
            return Case(campaign, controls, grids[-1], freeze=_CURRENCY)
        promoted = np.array([self._goals.is_promotion(day, campaign.id) for day in self._days])
        known = figures.spent & ~np.isnan(figures.sums[: MEASURES.index("revenue")]).any((0, 2))
        usable = known & ~promoted
        if not usable.any():
            return Case(campaign, controls, grids[-1], freeze=NO_DATA)

        grid, cells = grids[-1], figures.cells
        if (on_platform := on_its_platform(controls, cells, grid)) is not None:
            grid = on_platform
            grids = grids if grids[-1].revision else [grid]
        audiences = tuple(grid.audiences) or USUAL_AUDIENCES
        members = _members(cells, audiences) if controls.in_house else {key_of(c): n for n, c in enumerate(cells)}
        budget = float(campaign.daily_budget) if campaign.daily_budget and campaign.id not in self._sharing else None
        first, last = np.flatnonzero(usable)[[0, -1]]
        sums = np.where(usable[:, None], figures.sums, 0)[:, first:]
        revenue_known = not np.isnan(sums[-1]).any() and sums[-1].sum() > 0
        history = History(self._alphas(cells, members, grids)[first:], *np.maximum(np.nan_to_num(sums), 0))
        evidence = Evidence(
            figures.source,
            cells,
            history,
            self._budgets(campaign, budget)[first:],
            Period(self._days[first], self._days[last]),
            "revenue" if revenue_known else "conversions",
            members,
        )
        goal = self._goals.of(campaign.id)
        freeze = _TRACKING if campaign.id in self._broken else self._stale(known) or _thin(history) or _silent(history)
        return Case(campaign, controls, grid, evidence, freeze, budget, goal.target_roas, goal.target_cpa)

    def _stale(self, known: NDArray[np.bool_]) -> Freeze | None:
        last = self._days[np.flatnonzero(known)[-1]]
        if (self._period.end - last).days <= MOST_MISSING_DAYS:
            return None
        return Freeze("stale", Text(f"Its latest complete figures are of {last}.", f"最新的完整数据停留在 {last}。"))

    def _alphas(self, cells: tuple[Cell, ...], members: Mapping[str, int], grids: list[Grid]) -> Floats:
        """What was in force in the middle of each daypart, against today's base bids."""
        blank = Grid(campaign_id=grids[0].campaign_id)
        # A grid with no start was there before anyone looked. Before any other first one, nothing was set.
        earliest = blank if grids[0].since and grids[0].since > self.began and grids[0].revision == 1 else grids[0]
        grids_by_row = [earliest, *grids]
        if self._workspace.demo:  # there a cell with no base bid has the usual one
            usual = dict.fromkeys(members, ONE)
            grids_by_row = [each.model_copy(update={"base_bids": usual | each.base_bids}) for each in grids_by_row]
        rows = np.array([_by_cell(members, grid, grids_by_row[-1]) for grid in grids_by_row])
        starts = [grid.since.timestamp() if grid.since else 0 for grid in grids]
        dayparts = [DAYPARTS.index(cell[2]) if cell[2] in DAYPARTS else len(DAYPARTS) // 2 for cell in cells]
        return np.take_along_axis(rows, np.searchsorted(starts, self._moments[:, dayparts], "right"), axis=0)

    def _budgets(self, campaign: Campaign, budget: float | None) -> Floats:
        budgets = np.full(len(self._days), budget or np.inf)
        for day, earlier in reversed(self._earlier_budgets.get(campaign.id, []) if budget else []):
            budgets[: (day - self._period.start).days] = earlier
        return budgets


def on_its_platform(controls: BidControls, cells: Sequence[Cell], stored: Grid) -> Grid | None:
    """The stored grid with the multipliers that the platform has now. None for a campaign of the local account."""
    if (alphas := in_force(controls, cells)) is None:
        return None
    multipliers = {key_of(cell): Decimal(f"{max(alpha, 0.01):.2f}") for cell, alpha in zip(cells, alphas, strict=True)}
    return stored.model_copy(update={"multipliers": multipliers})


@lru_cache(maxsize=64)
def _members(cells: tuple[Cell, ...], audiences: tuple[str, ...]) -> Mapping[str, int]:
    whole = (audiences, DEVICES, DAYPARTS)
    return {
        "/".join(member): number
        for number, cell in enumerate(cells)
        for member in product(*(axis if value == ALL else [value] for value, axis in zip(cell, whole, strict=True)))
    }


def _by_cell(members: Mapping[str, int], grid: Grid, today: Grid | None = None) -> Floats:
    """A base bid that was half of today's counts as half the multiplier."""
    alphas = [
        grid.multiplier(key) * grid.base_bids[key] / today.base_bids[key]
        if today and key in grid.base_bids and key in today.base_bids
        else grid.multiplier(key)
        for key in members
    ]
    numbers = list(members.values())
    return np.asarray(np.bincount(numbers, np.array(alphas, float)) / np.bincount(numbers), float)


def _thin(history: History) -> Freeze | None:
    days, conversions = int(history.spend.any(1).sum()), int(history.conversions.sum().round())
    if days >= LEAST_DAYS and conversions >= LEAST_CONVERSIONS:
        return None
    return Freeze(
        "thin",
        Text(
            f"Too little to go on. Days: {days} of the {LEAST_DAYS} needed. "
            f"Conversions: {conversions:,} of the {LEAST_CONVERSIONS} needed.",
            f"数据太少：现有 {days} 天、{conversions:,} 次转化，至少需要 {LEAST_DAYS} 天、{LEAST_CONVERSIONS} 次转化。",
        ),
    )


def _silent(history: History) -> Freeze | None:
    """A run may come before the alert does. The history must have a conversion."""
    spend, conversions, revenue = (each.sum(1) for each in (history.spend, history.conversions, history.revenue))
    return _SILENT if Days(spend, conversions, revenue, np.ones(len(history), bool)).went_silent else None
