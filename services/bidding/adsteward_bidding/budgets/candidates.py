"""The campaigns whose budgets may move, with their daily totals, and why the others' may not."""

import asyncio
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

import numpy as np
from sqlalchemy import Connection

from adsteward.identity import Workspace
from adsteward.periods import DAY, Period
from adsteward.runtime import Runtime
from adsteward_approval.queries import executed_changes
from adsteward_bidding.budgets.returns import Days
from adsteward_bidding.leads import read_leads
from adsteward_bidding.model.history import Floats
from adsteward_bidding.types import Results
from adsteward_campaigns.queries import Campaign, find_nodes, list_campaigns, unknown_campaign
from adsteward_performance.alerts.queries import campaigns_with_broken_tracking
from adsteward_performance.goals.queries import get_goals
from adsteward_performance.queries import read_days

HISTORY_DAYS = 56
FEWEST_DAYS, FEWEST_CONVERSIONS = 14, 20
SETTLING_DAYS = 7
STALE_DAYS = 3
FULL, MOST_DAYS = 0.85, 0.7
OVERSPENT = 1.25
"""A campaign that averages more of its budget than this has had it cut on its platform."""

Reason = Literal[
    "paused", "read_only", "no_budget", "shared", "promoted", "changed", "tracking", "stale", "thin", "no_revenue"
]


@dataclass(frozen=True)
class Candidate:
    campaign: Campaign
    budget: Decimal
    days: Days
    allowance: Decimal | None
    """A day's share of its own monthly budget."""

    @property
    def spends_budget(self) -> bool:
        return bool((self.days.recent_spend >= FULL * float(self.budget)).mean() >= MOST_DAYS)

    @property
    def ceiling(self) -> Decimal:
        return (self.allowance or Decimal("Infinity")) if self.spends_budget else self.budget


@dataclass(frozen=True)
class _Records:
    campaigns: list[Campaign]
    excluded: Mapping[Reason, Set[str | None]]
    promotions: Sequence[tuple[Period, Set[str]]]
    allowances: Mapping[str, Decimal]


async def read_candidates(
    runtime: Runtime, workspace: Workspace, campaign_ids: Sequence[str], results: Results
) -> tuple[list[Candidate], list[tuple[Campaign, Reason]]]:
    """With no ids, from all the campaigns."""
    now = runtime.now()
    period = Period.last_days(HISTORY_DAYS, workspace.day_of(now))
    records = await runtime.db.scan(_read_records, workspace, campaign_ids, now, results)
    leads = await runtime.db.read(read_leads, workspace.id, period, results)
    parts = await read_days(runtime, workspace.id, period, [each.id for each in records.campaigns])

    def sort_out() -> tuple[list[Candidate], list[tuple[Campaign, Reason]]]:
        groups, places = parts.grouped("campaign"), parts.days_since(period.start)
        rows = {id_: groups.rows(number) for number, (id_,) in enumerate(groups.keys)}
        measures = parts["spend"], parts["conversions"], parts["revenue"]
        candidates, left_out = [], []
        for campaign in records.campaigns:
            own = rows.get(campaign.id, places[:0])
            totals = np.array([np.bincount(places[own], each[own], period.days) for each in measures], float)
            if leads:
                totals[1:] = np.hstack(leads.shared_out(campaign.id, totals[0][:, None])).T
            days = _days(campaign, totals, period.start, records)
            if reason := _by_settings(campaign, records) or _by_figures(campaign, days):
                left_out.append((campaign, reason))
            elif budget := campaign.daily_budget:
                candidates.append(Candidate(campaign, budget, days, records.allowances.get(campaign.id)))
        return candidates, left_out

    return await asyncio.to_thread(sort_out)


def _read_records(
    connection: Connection, workspace: Workspace, ids: Sequence[str], now: datetime, results: Results
) -> _Records:
    known = {each.id: each for each in list_campaigns(connection, workspace.id)}
    if unknown := [id_ for id_ in ids if id_ not in known]:
        raise unknown_campaign(unknown[0])
    asked = [known[id_] for id_ in dict.fromkeys(ids)] or [each for each in known.values() if each.status != "removed"]
    today, goals = workspace.day_of(now), get_goals(connection, workspace.id)
    promotions = [(each.period, set(each.campaign_ids or known)) for each in goals.promotions]
    near = Period(today - STALE_DAYS * DAY, today + SETTLING_DAYS * DAY)
    changes = executed_changes(connection, workspace.id, now - SETTLING_DAYS * DAY, now + DAY)
    nodes = find_nodes(connection, workspace.id, "campaign")
    excluded: dict[Reason, Set[str | None]] = {
        "shared": {each.id for each in nodes if each.node.budget_campaigns > 1},
        "promoted": {id_ for days, of in promotions if days.start <= near.end and near.start <= days.end for id_ in of},
        "changed": {each.campaign_id for each in changes if each.kind in ("set_budget", "set_target")},
        "tracking": campaigns_with_broken_tracking(connection, workspace.id) if results == "platform" else set(),
    }
    month = Period.month_of(today).days
    allowances = {id_: goal.monthly_budget / month for id_, goal in goals.campaigns.items() if goal.monthly_budget}
    return _Records(asked, excluded, promotions, allowances)


def _days(campaign: Campaign, totals: Floats, start: date, records: _Records) -> Days:
    length = int(np.flatnonzero(totals[0] > 0).max(initial=-1)) + 1
    ordinary = np.ones(length, bool)
    for days, campaign_ids in records.promotions:
        if campaign.id in campaign_ids and days.end >= start:
            ordinary[max((days.start - start).days, 0) : (days.end - start).days + 1] = False
    spend, conversions, revenue = totals[:, :length]
    return Days(spend, conversions, revenue, ordinary)


def _by_settings(campaign: Campaign, records: _Records) -> Reason | None:
    if campaign.stopped:
        return "paused"
    if campaign.read_only:
        return "read_only"
    if not campaign.daily_budget:
        return "no_budget"
    return next((reason for reason, ids in records.excluded.items() if campaign.id in ids), None)


def _by_figures(campaign: Campaign, days: Days) -> Reason | None:
    if days.usable.sum() < FEWEST_DAYS or days.conversions[days.usable].sum() < FEWEST_CONVERSIONS:
        return "thin"
    if len(days.spend) <= HISTORY_DAYS - STALE_DAYS or not days.recent_spend.any():
        return "stale"
    if days.recent_spend.mean() > OVERSPENT * float(campaign.daily_budget or 0):
        return "changed"
    return "tracking" if days.went_silent else None
