"""What every detector starts from: the campaigns, their goals, and their figures by day."""

import asyncio
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

import numpy as np

from adsteward.identity import Workspace
from adsteward.periods import DAY, Period
from adsteward.runtime import Runtime
from adsteward_campaigns.queries import (
    AdState,
    Campaign,
    ad_states,
    exact_negatives,
    list_campaigns,
    names_below_campaigns,
    unknown_campaign,
)
from adsteward_performance import queries
from adsteward_performance.goals.queries import get_goals
from adsteward_performance.goals.types import Goals
from adsteward_performance.insights.series import Mask, Series, read_series
from adsteward_performance.insights.types import Level
from adsteward_performance.types import Question, Sums

HISTORY_DAYS = 90
CURRENT_DAYS = 7


@dataclass(frozen=True)
class Account:
    """It holds every campaign, since one that is asked about is measured against the others."""

    workspace: Workspace
    period: Period
    today: date
    last_day: date
    """The last whole day that has any data, which may be after the period."""
    campaigns: Mapping[str, Campaign]
    asked: Sequence[str]
    """The campaigns in question that have data."""
    goals: Goals
    totals: Mapping[str, Sums]
    """These count period reports too."""
    daily: Mapping[str, Series]
    earlier: Mapping[str, Sums]
    """The 90 days before the period, if they were asked for."""
    names: Mapping[str, Mapping[str, str]]
    ads: Mapping[str, Sequence[AdState]] = field(default_factory=dict)
    negatives: Mapping[str, Set[str]] = field(default_factory=dict)
    """Each campaign's exact ones."""

    @cached_property
    def days(self) -> list[date]:
        return self.period.dates()

    @property
    def is_current(self) -> bool:
        """Whether the figures are recent enough to change a campaign on."""
        return (self.today - min(self.period.end, self.last_day)).days <= CURRENT_DAYS

    def ordinary_days(self, campaign_id: str) -> Mask:
        """Those with no promotion."""
        ordinary = np.ones(self.period.days, dtype=bool)
        for promotion in self.goals.promotions:
            if promotion.end_date >= self.period.start and promotion.covers(promotion.start_date, campaign_id):
                first, last = ((day - self.period.start).days for day in (promotion.start_date, promotion.end_date))
                ordinary[max(first, 0) : last + 1] = False
        return ordinary

    def name(self, level: Level, campaign_id: str, id_: str) -> str:
        if level == "campaign":
            return self.campaigns[campaign_id].label
        if level in ("keyword", "search_term"):
            return id_
        return self.names.get(level, {}).get(id_) or id_.removeprefix(f"{campaign_id}/")


def history_of(period: Period) -> Period:
    return Period.last_days(HISTORY_DAYS, period.start)


def at_least(days: int, period: Period) -> Period:
    return Period(min(period.start, period.end - (days - 1) * DAY), period.end)


async def read_account(
    runtime: Runtime,
    workspace: Workspace,
    period: Period,
    campaign_ids: Sequence[str] = (),
    *,
    with_earlier: bool = True,
) -> Account:
    campaigns = {each.id: each for each in await runtime.db.read(list_campaigns, workspace.id)}
    for campaign_id in campaign_ids:
        if campaign_id not in campaigns:
            raise unknown_campaign(campaign_id)

    async def by_campaign(days: Period) -> dict[str, Sums]:
        reading = await queries.read(runtime, workspace.id, Question(days, ("campaign",)))
        return {str(id_): sums for (id_,), sums in reading.groups.items() if id_ in campaigns}

    async def earlier() -> dict[str, Sums]:
        return await by_campaign(history_of(period)) if with_earlier else {}

    today = workspace.day_of(runtime.now())
    before, totals, daily, span = await asyncio.gather(
        earlier(),
        by_campaign(period),
        read_series(runtime, workspace.id, period, (), list(campaigns)),
        queries.data_span(runtime, workspace.id),
    )
    return Account(
        workspace=workspace,
        period=period,
        today=today,
        last_day=min(span.end if span else today, today - DAY),
        campaigns=campaigns,
        asked=[id_ for id_ in dict.fromkeys(campaign_ids) or campaigns if id_ in totals],
        goals=await runtime.db.read(get_goals, workspace.id),
        totals=totals,
        daily={id_: series for (id_,), series in daily.items() if id_ in totals},
        earlier=before,
        names=await runtime.db.scan(names_below_campaigns, workspace.id),
        ads=await runtime.db.scan(ad_states, workspace.id),
        negatives=await runtime.db.read(exact_negatives, workspace.id),
    )
