"""Each campaign's month, day by day: what it spent, which days are unknown, and what is expected of those."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Self

import numpy as np
from sqlalchemy import Connection, select

from adsteward.periods import DAY, Period
from adsteward.runtime import Runtime
from adsteward_approval.queries import executed_changes
from adsteward_campaigns.queries import Campaign, list_campaigns
from adsteward_performance import queries
from adsteward_performance.alerts.queries import campaigns_with_alerts, campaigns_with_broken_tracking
from adsteward_performance.columns import Parts
from adsteward_performance.findings import Findings
from adsteward_performance.goals.forecast import Flags, Floats, forecast
from adsteward_performance.goals.types import Goals
from adsteward_performance.tables import imports
from adsteward_performance.types import Sums

HISTORY_DAYS = 28
RECENT_DAYS = 7
GROUPS_AT_A_TIME = 10_000
"""A large workspace is read in pieces, which keeps memory small and lets other requests in between."""
LATE_DAYS = 3
"""How far an active campaign's rows may lag behind the others' before its silence counts as no spend."""

_Key = tuple[str, str]
"""A campaign's id and a currency of its rows."""


@dataclass(frozen=True)
class Track:
    """Its arrays hold the month's days."""

    campaign: Campaign
    currency: str
    so_far: Sums
    spent_today: Decimal
    spent: Floats
    expected: Floats
    """On top of `spent`."""
    spread: float
    missing: Flags
    """Days that are over and have no data. They are estimated."""
    days_seen: int
    data_starts: date
    """The first day that was read of its account."""
    guesses_promotion: bool
    paused_lately: bool
    """It spent in the last week, and the month's days to come count nothing for it."""
    just_rebudgeted: bool
    """Its budget was set within a week, so that its spend does not test it yet."""
    alerted: bool
    tracking_broken: bool


@dataclass(frozen=True)
class _Lately:
    """Campaigns' ids."""

    rebudgeted: set[str | None]
    alerted: set[str]
    tracking_broken: set[str]

    @classmethod
    def read(cls, connection: Connection, workspace_id: str, now: datetime) -> Self:
        changes = executed_changes(connection, workspace_id, now - RECENT_DAYS * DAY, now + DAY)
        return cls(
            {each.campaign_id for each in changes if each.kind == "set_budget"},
            campaigns_with_alerts(connection, workspace_id),
            campaigns_with_broken_tracking(connection, workspace_id),
        )


async def read_tracks(runtime: Runtime, so_far: Findings, goals: Goals, month: Period, today: date) -> list[Track]:
    """`so_far` is the month's figures by campaign."""
    workspace_id, now = so_far.workspace.id, runtime.now()
    window = Period(min(month.start, today) - HISTORY_DAYS * DAY, month.end)
    campaigns = await runtime.db.read(list_campaigns, workspace_id)
    grid, past = _Grid(window, month, today, campaigns), window.until(today)
    parts = await queries.read_days(runtime, workspace_id, past, [each.id for each in campaigns], (), GROUPS_AT_A_TIME)
    await asyncio.to_thread(grid.add, parts)
    totals = {(str(group.key[0]), group.sums.parts[0].currency): group.sums for group in so_far.groups}
    await asyncio.to_thread(grid.add_reports, await runtime.db.read(_reports, workspace_id, window), totals)
    lately = await runtime.db.scan(_Lately.read, workspace_id, now)
    tracks, wanted = await asyncio.to_thread(grid.tracks, goals, totals, lately), so_far.question.campaign_ids
    return [track for track in tracks if not wanted or track.campaign.id in wanted]


def _reports(connection: Connection, workspace_id: str, window: Period) -> list[tuple[str, Period, bool]]:
    """Each imported file's platform and days, and whether it has daily rows."""
    touching = select(imports.c.platform, imports.c.start_date, imports.c.end_date, imports.c.daily).where(
        imports.c.workspace_id == workspace_id,
        imports.c.visible,
        imports.c.start_date <= window.end,
        imports.c.end_date >= window.start,
    )
    return [(platform, Period(start, end), daily) for platform, start, end, daily in connection.execute(touching)]


class _Grid:
    """Spend by campaign and day of the window. NaN is a day without a row."""

    def __init__(self, window: Period, month: Period, today: date, campaigns: list[Campaign]) -> None:
        self._window, self._today = window, today
        self._campaigns = {campaign.id: campaign for campaign in campaigns}
        self._days = np.arange(window.days)
        self._in_month, self._over = self._during(month), self._days < self._index(today)
        self._awake = self._days >= self._index(min(month.start, today)) - RECENT_DAYS
        self._rows: defaultdict[_Key, Floats] = defaultdict(lambda: np.full(window.days, np.nan))
        self._spent_today: defaultdict[_Key, Decimal] = defaultdict(Decimal)
        self._file_ends: set[tuple[str, int]] = set()

    def add(self, parts: Parts) -> None:
        groups, days = parts.grouped("campaign", "currency"), parts.days_since(self._window.start)
        known = ~np.isnan(parts["spend"])
        cells, rows = (groups.numbers[known], days[known]), np.full((len(groups.keys), self._window.days), np.nan)
        rows[cells] = 0
        np.add.at(rows, cells, parts["spend"][known])
        self._rows.update((key, row) for key, row in zip(groups.keys, rows, strict=True) if not np.isnan(row).all())
        today = Parts(parts.table.filter(known & (days == self._index(self._today)) & self._in_month[days]))
        for (campaign_id, currency), sums in today.exact("campaign", "currency").items():
            self._spent_today[str(campaign_id), str(currency)] = sums.value("spend") or Decimal(0)

    def add_reports(self, reports: list[tuple[str, Period, bool]], totals: dict[_Key, Sums]) -> None:
        """What the month's total has beyond its daily rows came from period reports, and is spread over their days."""
        in_periods: defaultdict[str, Flags] = defaultdict(lambda: np.zeros(self._window.days, bool))
        for platform, period, daily in reports:
            self._file_ends.add((platform, self._index(period.end)))
            if not daily and self._in_month[self._during(period)].all():
                in_periods[platform] |= self._during(period)
        for key, sums in totals.items():
            row = self._rows[key]
            rest = float(sums.value("spend") or 0) - np.nansum(row[self._in_month])
            days = in_periods[_platform(self._campaigns[key[0]])] & np.isnan(row)
            if rest > 0.001 and days.any():
                row[days] = rest / days.sum()

    def tracks(self, goals: Goals, totals: dict[_Key, Sums], lately: _Lately) -> list[Track]:
        places = {id_: place for place, id_ in enumerate(self._campaigns)}
        keys = sorted((key for key in self._rows if key[0] in places), key=lambda key: (places[key[0]], key))
        if not keys:
            return []
        campaigns = [self._campaigns[campaign_id] for campaign_id, _ in keys]
        rows = np.array([self._rows[key] for key in keys])
        accounts = np.array([campaign.account for campaign in campaigns])
        reported = {name: ~np.isnan(rows[accounts == name]).all(axis=0) for name in set(accounts)}
        covered = {name: self._with_days_off(days) for name, days in reported.items()}
        splits = [self._split(each, row, covered[each.account]) for each, row in zip(campaigns, rows, strict=True)]
        known, wanted = (np.array(flags) for flags in zip(*splits, strict=True))
        caps = [self._caps(each, row, each.id in lately.rebudgeted) for each, row in zip(campaigns, rows, strict=True)]
        spent, month = np.nan_to_num(rows), self._in_month
        ahead = forecast(np.where(known, spent, np.nan), wanted, self._promoted(goals, campaigns), np.array(caps))
        expected = (ahead.expected - spent).clip(min=0) * wanted  # today has spent a part of its due
        is_open, last_week = self._today <= self._window.end, self._days >= self._index(self._today) - RECENT_DAYS
        return [
            Track(
                campaign=campaigns[n],
                currency=key[1],
                so_far=totals.get(key, Sums()),
                spent_today=self._spent_today[key],
                spent=spent[n, month],
                expected=expected[n, month],
                spread=float(ahead.spread[n]),
                missing=(wanted[n] & self._over)[month],
                days_seen=int(known[n].sum()),
                data_starts=self._window.start + int(reported[campaigns[n].account].argmax()) * DAY,
                guesses_promotion=bool(ahead.guesses_promotion[n]),
                paused_lately=is_open and campaigns[n].stopped and bool(spent[n, last_week].any()),
                just_rebudgeted=key[0] in lately.rebudgeted,
                alerted=key[0] in lately.alerted,
                tracking_broken=is_open and key[0] in lately.tracking_broken,
            )
            for n, key in enumerate(keys)
            if key in totals or expected[n].any()
        ]

    def _with_days_off(self, reported: Flags) -> Flags:
        """Reports leave out days without spend, so a weekday that never has rows is a day off and no gap."""
        span = np.logical_or.accumulate(reported) & np.logical_or.accumulate(reported[::-1])[::-1]
        weekdays = self._days % 7
        off = (np.bincount(weekdays, span) >= 2) & (np.bincount(weekdays, reported) == 0)
        covered: Flags = reported | (span & off[weekdays])
        return covered

    def _split(self, campaign: Campaign, row: Floats, covered: Flags) -> tuple[Flags, Flags]:
        """The days whose spend is known, and the month's days that must be estimated.

        On a day for which its account has data, a campaign without a row spent nothing.
        """
        has_row = ~np.isnan(row)
        if not has_row.any():
            return has_row, has_row
        first, last = np.flatnonzero(has_row)[[0, -1]]
        started, since = self._days >= first, self._days > last
        lag = (covered & since & self._over).sum()
        is_late = lag <= LATE_DAYS if campaign.status == "active" else (_platform(campaign), last) in self._file_ends
        known = started & self._over & covered & ~(since & is_late)
        wanted = started & ~known & self._in_month
        if campaign.stopped:
            wanted &= self._over & ~since
        elif not has_row[self._awake].any() or (campaign.status == "unknown" and lag > LATE_DAYS and not is_late):
            wanted &= ~since
        return known, wanted

    def _caps(self, campaign: Campaign, row: Floats, just_set: bool) -> Floats:
        """A budget limits the days to come, unless the figures show that the campaign spends past it."""
        budget = float(campaign.daily_budget or np.inf)
        holds = just_set or not (row[~np.isnan(row)][-RECENT_DAYS:] > budget).any()
        return np.where(self._over | (not holds), np.inf, budget)

    def _promoted(self, goals: Goals, campaigns: list[Campaign]) -> Flags:
        promoted = np.zeros((len(campaigns), self._window.days), bool)
        for promotion in goals.promotions:
            if (days := self._during(promotion.period)).any():
                named = set(promotion.campaign_ids)
                promoted |= np.outer([not named or each.id in named for each in campaigns], days)
        return promoted

    def _during(self, period: Period) -> Flags:
        return (self._days >= self._index(period.start)) & (self._days <= self._index(period.end))

    def _index(self, day: date) -> int:
        return (day - self._window.start).days


def _platform(campaign: Campaign) -> str:
    return campaign.platform or campaign.account.partition(":")[2]
