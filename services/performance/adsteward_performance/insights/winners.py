"""Campaigns that beat their target and are held back by their budget."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Callable, Set
from dataclasses import dataclass, field
from decimal import ROUND_DOWN, Decimal
from typing import Literal

import numpy as np

from adsteward.money import Money, minor_unit
from adsteward.periods import DAY, Period
from adsteward.runtime import Runtime
from adsteward.text import Text, sentences
from adsteward_approval.queries import executed_changes
from adsteward_campaigns.queries import Campaign
from adsteward_performance import queries, wording
from adsteward_performance.alerts.queries import campaigns_with_alerts
from adsteward_performance.insights import proposals, tracking
from adsteward_performance.insights.account import Account
from adsteward_performance.insights.lag import USUAL_LAG_DAYS, Lag
from adsteward_performance.insights.series import Floats, Mask, Series
from adsteward_performance.insights.statistics import Estimate, Rate, against_rival, against_target, discoveries
from adsteward_performance.insights.types import Finding, Survey, Trend
from adsteward_performance.types import Measure, Question, Sums

FEWEST_DAYS = 7
FEWEST_ORDINARY_DAYS = 5
FEWEST_CONVERSIONS = 10
MOST_DAYS = 0.7
ABOUT_THE_BUDGET = (0.85, 1.25)
"""A campaign that averages more than the upper end has had its budget cut since."""
PLATEAU_DAYS, PLATEAU_WIDTH = 14, 0.05
SMALLEST_STEP, LARGEST_STEP = Decimal("0.05"), Decimal("0.2")

Return = Literal["cpa", "roas"]
_GAINS: dict[Return, Measure] = {"cpa": "conversions", "roas": "revenue"}
_MEASURES: tuple[Measure, ...] = ("spend", "conversions", "revenue")
_TOO_SOON = Text("Its budget was changed within a week. Let that settle first.", "预算在一周内刚调整过，请先观察。")
_NO_ROOM = Text(
    "The monthly budget has no room for a raise. Move budget from a weaker campaign instead.",
    "月预算已没有加量空间，可以从效果较差的计划调拨。",
)


@dataclass(frozen=True)
class _Limit:
    amount: Decimal
    evidence: Text


@dataclass(frozen=True)
class _Lead:
    """How much more a campaign gets for its money than its yardstick."""

    estimate: Estimate
    evidence: Callable[[], Text]
    """It takes exact sums, and only a winner needs it."""


@dataclass
class Headroom:
    """How much more may be spent each day within the monthly budgets. None, or no entry, is no limit."""

    workspace: Decimal | None = None
    campaigns: dict[str, Decimal] = field(default_factory=dict)
    just_changed: set[str | None] = field(default_factory=set)
    """The campaigns whose budget was set within a week, so that their spend does not test it yet."""


async def find(runtime: Runtime, account: Account) -> Survey:
    month = Period.month_of(account.today).until(account.today - DAY)
    spent = await queries.read(runtime, account.workspace.id, Question(month, ("campaign",)))
    by_campaign = {str(id_): sums for (id_,), sums in spent.groups.items() if id_ in account.campaigns}
    recent = Question(Period.last_days(FEWEST_DAYS, account.last_day + DAY), ("campaign",))
    pace = {
        str(id_): sums for (id_,), sums in (await queries.read(runtime, account.workspace.id, recent)).groups.items()
    }
    now = runtime.now()
    changes = await runtime.db.scan(executed_changes, account.workspace.id, now - FEWEST_DAYS * DAY, now + DAY)
    headroom = _headroom(account, by_campaign, pace)
    headroom.just_changed = {each.campaign_id for each in changes if each.kind == "set_budget"}
    alerted = await runtime.db.read(campaigns_with_alerts, account.workspace.id)
    return await asyncio.to_thread(judge, account, headroom, alerted)


def judge(account: Account, headroom: Headroom, alerted: Set[str] = frozenset()) -> Survey:
    """A campaign with an open alert is no winner until that has ended."""
    survey, pools = Survey(), _pools(account)
    doubted = tracking.doubted(account, Lag(USUAL_LAG_DAYS, account.last_day)) | alerted
    candidates: list[tuple[Campaign, _Limit, list[_Lead]]] = []
    for campaign in (account.campaigns[id_] for id_ in account.asked if id_ in account.daily):
        if not campaign.stopped and (leads := _leads(account, campaign, pools[campaign.currency])):
            survey.examined += 1
            if campaign.id not in doubted and (limit := _limit(account, campaign)):
                candidates.append((campaign, limit, leads))
    believed = discoveries([max(lead.estimate.p_above() for lead in leads) for *_, leads in candidates])
    winners = [candidate for candidate, real in zip(candidates, believed, strict=True) if real]
    # The best go first, as they share what is left of the monthly budget.
    winners.sort(key=lambda winner: -_sure_lead(winner[2]))
    survey.findings = [_finding(account, *winner, headroom) for winner in winners]
    return survey


def _pools(account: Account) -> dict[str, dict[Measure, dict[Measure, Floats]]]:
    """By currency and gain: the daily sums of the campaigns that know that gain and have some of it."""
    pools: dict[str, dict[Measure, dict[Measure, Floats]]] = defaultdict(
        lambda: {gain: {name: np.zeros(account.period.days) for name in _MEASURES} for gain in _GAINS.values()}
    )
    for id_, series in account.daily.items():
        for gain, pool in pools[account.campaigns[id_].currency].items():
            kept = _usable_days(account, id_, gain)
            for name in _MEASURES:
                pool[name] += np.where(kept, np.nan_to_num(series[name]), 0)
    return pools


def _usable_days(account: Account, campaign_id: str, gain: Measure) -> Mask:
    series = account.daily[campaign_id]
    kept = account.ordinary_days(campaign_id) & (series["spend"] > 0) & (series[gain] >= 0)
    kept &= series["conversions"] >= 0
    # A campaign that gains nothing is untracked or has another aim, and would flatter the rest.
    return kept if series[gain][kept].any() else np.zeros_like(kept)


def _leads(account: Account, campaign: Campaign, pools: dict[Measure, dict[Measure, Floats]]) -> list[_Lead]:
    """One for each target, or else one against the other campaigns. Empty if it can't be judged."""
    goal = account.goals.of(campaign.id)
    targets: dict[Return, Decimal | None] = {"cpa": goal.target_cpa, "roas": goal.target_roas}
    leads = [_against_target(account, campaign, metric, target) for metric, target in targets.items() if target]
    if not any(leads):
        leads = [_against_others(account, campaign, "roas", pools) or _against_others(account, campaign, "cpa", pools)]
    return [lead for lead in leads if lead]


def _against_target(account: Account, campaign: Campaign, metric: Return, target: Decimal) -> _Lead | None:
    series, kept = account.daily[campaign.id], _usable_days(account, campaign.id, _GAINS[metric])
    if not (rate := _rate(series, _GAINS[metric], kept)):
        return None

    def evidence() -> Text:
        own = wording.named_figure(series.total(kept), metric)
        aim = Money(target, campaign.currency) if metric == "cpa" else f"{target:.2f}"
        return Text(f"{own.en} against a target of {aim}.", f"{own.zh}，目标为 {aim}。")

    return _Lead(against_target(rate, float(1 / target if metric == "cpa" else target)), evidence)


def _against_others(
    account: Account, campaign: Campaign, metric: Return, pools: dict[Measure, dict[Measure, Floats]]
) -> _Lead | None:
    series, gain = account.daily[campaign.id], _GAINS[metric]
    others = {name: np.round(pools[gain][name] - np.nan_to_num(series[name]), 6) for name in _MEASURES}
    kept = _usable_days(account, campaign.id, gain) & (others["spend"] > 0)
    if not ((rate := _rate(series, gain, kept)) and (rival := _rate(others, gain, kept))):
        return None
    theirs = rival.gains.sum() / rival.exposure.sum()

    def evidence() -> Text:
        own = wording.named_figure(series.total(kept), metric)
        usual = Money(Decimal(1 / theirs), campaign.currency) if metric == "cpa" else f"{theirs:.2f}"
        return Text(f"{own.en} against {usual} for the other campaigns.", f"{own.zh}，其他计划为 {usual}。")

    return _Lead(against_rival(rate, rival), evidence)


def _rate(series: Series | dict[Measure, Floats], gain: Measure, kept: Mask) -> Rate | None:
    rate = Rate(series[gain][kept], series["spend"][kept], series["conversions"][kept])
    enough = kept.sum() >= FEWEST_ORDINARY_DAYS and rate.counts.sum() >= FEWEST_CONVERSIONS and rate.gains.any()
    return rate if enough else None


def _limit(account: Account, campaign: Campaign) -> _Limit | None:
    """Its budget, if it spends about that on most days. A report gives no budget, but a cap shows as level spend."""
    reported = account.daily[campaign.id]["spend"][: (account.last_day - account.period.start).days + 1]
    spend, budget = np.nan_to_num(reported[account.ordinary_days(campaign.id)[: len(reported)]]), campaign.daily_budget
    if budget:
        use, (lowest, highest) = spend[-FEWEST_DAYS:] / float(budget), ABOUT_THE_BUDGET
        full, money = int((use >= lowest).sum()), Money(budget, campaign.currency)
        if not len(use) or full < MOST_DAYS * len(use) or use.mean() > highest:
            return None
        return _Limit(
            budget,
            Text(
                f"It spent {lowest:.0%} or more of its {money} a day on {full} of the last {len(use)} days.",
                f"最近 {len(use)} 天中有 {full} 天花掉了日预算 {money} 的 {lowest:.0%} 以上。",
            ),
        )
    if len(spend) < PLATEAU_DAYS or not (usual := float(np.median(spend[-PLATEAU_DAYS:]))):
        return None
    level = int((abs(spend[-PLATEAU_DAYS:] / usual - 1) <= PLATEAU_WIDTH).sum())
    money = Money(Decimal(usual), campaign.currency)
    evidence = Text(
        f"Its budget is not known, but it spent about {money} on {level} of the last {PLATEAU_DAYS} days.",
        f"它的预算未知，但最近 {PLATEAU_DAYS} 天中有 {level} 天的消耗都在 {money} 左右。",
    )
    return _Limit(money.rounded(), evidence) if level >= MOST_DAYS * PLATEAU_DAYS else None


def _sure_lead(leads: list[_Lead]) -> float:
    return min(math.expm1(lead.estimate.value - lead.estimate.margin(0.05)) for lead in leads)


def _finding(account: Account, campaign: Campaign, limit: _Limit, leads: list[_Lead], headroom: Headroom) -> Finding:
    # More budget buys dearer traffic, so a narrow lead earns a small step.
    step = min(max(Decimal(f"{_sure_lead(leads):.2f}"), SMALLEST_STEP), LARGEST_STEP)
    wanted, rate = limit.amount * step, account.goals.rate(campaign.currency)
    shared = headroom.workspace / rate if headroom.workspace is not None and rate else wanted
    allowed = min(wanted, shared, headroom.campaigns.get(campaign.id, wanted))
    amount = allowed.quantize(Decimal(1) if allowed >= 20 else minor_unit(campaign.currency), ROUND_DOWN)
    if campaign.id in headroom.just_changed:
        remedy = proposals.Remedy(_TOO_SOON, [])
    elif amount <= 0 or allowed < limit.amount * SMALLEST_STEP:
        remedy = proposals.Remedy(_NO_ROOM, [])
    else:
        remedy = proposals.raise_budget(account, campaign, amount, allowed / limit.amount)
        if headroom.workspace is not None and rate:
            headroom.workspace -= amount * rate
    spend = account.daily[campaign.id]["spend"]
    lines = {Text("Spend", "消耗"): spend.tolist()}
    if campaign.daily_budget:
        lines[Text("Daily budget now", "当前日预算")] = [float(limit.amount)] * len(spend)
    return Finding(
        kind="budget_limited",
        campaign_id=campaign.id,
        level="campaign",
        subject=campaign.label,
        title=Text(f"{campaign.label} does well and could spend more", f"{campaign.label} 效果好，但受预算限制"),
        evidence=sentences([*(lead.evidence() for lead in leads), limit.evidence]),
        at_stake=Money(Money(wanted * int((spend > 0).sum()), campaign.currency).rounded(), campaign.currency),
        changes=remedy.changes,
        advice=remedy.advice,
        trend=Trend("spend", account.days, lines),
    )


def _headroom(account: Account, this_month: dict[str, Sums], last_week: dict[str, Sums]) -> Headroom:
    """Active campaigns are taken to spend their whole budgets, and those from reports to keep last week's pace."""
    month = Period.month_of(account.today)
    unreported = Period(max(month.start, account.last_day + DAY), month.end).days

    def room(budget: Decimal, spent: Decimal, daily: Decimal) -> Decimal:
        left = (budget - spent) / unreported - daily
        # A raise late in the month stays for the next.
        return min(left, budget / Period.month_of(month.end + DAY).days - daily) if unreported < FEWEST_DAYS else left

    headroom, all_spent, all_daily = Headroom(), Decimal(0), Decimal(0)
    for id_, campaign in account.campaigns.items():
        spent, week = (sums.get(id_, Sums()).value("spend") or Decimal(0) for sums in (this_month, last_week))
        daily = Decimal(0) if campaign.stopped else campaign.daily_budget or week / FEWEST_DAYS
        if budget := account.goals.of(id_).monthly_budget:
            headroom.campaigns[id_] = room(budget, spent, daily)
        if rate := account.goals.rate(campaign.currency):
            all_spent, all_daily = all_spent + spent * rate, all_daily + daily * rate
    if budget := account.goals.workspace.monthly_budget:
        headroom.workspace = room(budget, all_spent, all_daily)
    return headroom
