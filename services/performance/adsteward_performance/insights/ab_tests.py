"""Reading an A/B test: the relative difference with an interval, or how much more data it needs."""

import asyncio
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from adsteward.agent.tool import ToolResult
from adsteward.agent.views import Cell, Column, Table
from adsteward.identity import Workspace
from adsteward.runtime import Runtime
from adsteward.schemas import Reply
from adsteward.text import Language, Text
from adsteward_performance import exhibits, wording
from adsteward_performance.insights.account import Account
from adsteward_performance.insights.replies import MOST_TOLD, Answer
from adsteward_performance.insights.requests import MOST_ARMS, AbRequest, ArmLevel, TestMetric
from adsteward_performance.insights.rivals import Arm, Rivals, find_rivals
from adsteward_performance.insights.series import Mask
from adsteward_performance.insights.statistics import Rate, against_rival
from adsteward_performance.queries import sharing_days
from adsteward_performance.types import Measure

FEWEST_DAYS = 3
FEWEST_EVENTS = 10
ERROR_RATE, POWER = 0.05, 0.8
MATTERS = 0.1
MOST_TESTS, MOST_CAMPAIGNS = 20, 100
TOO_LONG_DAYS = 365

Verdict = Literal["better", "worse", "no_difference", "not_enough_data"]

_RATES: dict[TestMetric, tuple[Measure, Measure]] = {
    "ctr": ("clicks", "impressions"),
    "cvr": ("conversions", "clicks"),
    "cpa": ("conversions", "spend"),
}
_VERDICTS: dict[Verdict, Text] = {
    "better": Text("Better", "更好"),
    "worse": Text("Worse", "更差"),
    "no_difference": Text("No real difference", "没有实质差异"),
    "not_enough_data": Text("Not enough data yet", "数据还不够"),
}
_NO_RIVALS = Text(
    "Not enough data yet: it takes daily figures for two ads, ad groups or campaigns that ran side by side.",
    "数据还不够：需要至少两个同时投放的广告、广告组或计划的分日数据。",
)
_NOT_RANDOM = Text(
    "Only days when both ran are used. Unless the traffic was split at random, their audiences may differ too.",
    "只使用双方都在投放的日期。除非平台做了随机分流，双方的人群也可能不同。",
)


@dataclass(frozen=True)
class Difference:
    """A variant's figure against the control's. 0.1 is 10% higher."""

    shared_days: Mask
    verdict: Verdict = "not_enough_data"
    interval: tuple[float, float, float] | None = None
    """Its low end, the estimate, and its high end."""
    more_days: int | None = None


class Contest(Reply):
    """One variant against its control."""

    level: ArmLevel
    within: str
    metric: TestMetric
    control_id: str
    control: str
    variant_id: str
    variant: str
    control_value: Cell
    variant_value: Cell
    currency: str | None
    days: int
    """On which both ran."""
    verdict: Verdict
    """Of the variant. `no_difference` means that the whole interval is within 10%."""
    difference_percent: float | None
    low_percent: float | None
    high_percent: float | None
    """A 95% interval, which holds for all the variants of a test together. Null where a zero leaves no ratio."""
    more_days: int | None
    """Still needed at the present pace, if that can be told."""
    summary: str


class AbReading(Answer):
    contests: list[Contest]

    def as_tool_result(self, language: Language) -> ToolResult:
        data = self.model_dump(mode="json", exclude={"text": True, "contests": {"__all__": {"summary"}}})
        data["contests"] = data["contests"][:MOST_TESTS]
        views = [self._table(language)] if self.contests else []
        return ToolResult(text=self.text, data=data, views=[*views], empty=not self.found)

    def _table(self, language: Language) -> Table:
        def column(key: str, en: str, zh: str) -> Column:
            return Column(key=key, label=Text(en, zh).to(language), format="percent" if "percent" in key else "text")

        columns = [
            column("variant", "Variant", "实验组"),
            column("control", "Control", "对照组"),
            column("metric", "Metric", "指标"),
            column("difference_percent", "Difference", "差异"),
            column("low_percent", "At least", "下限"),
            column("high_percent", "At most", "上限"),
            column("verdict", "Reading", "结论"),
        ]
        rows = [
            each.model_dump(include={column.key for column in columns})
            | {
                "metric": wording.METRIC_NAMES[each.metric].to(language),
                "verdict": _VERDICTS[each.verdict].to(language),
            }
            for each in self.contests
        ]
        return Table(
            title=Text("A/B reading", "A/B 测试").to(language), columns=columns, rows=rows, simulated=self.simulated
        )


@sharing_days
async def read_test(runtime: Runtime, workspace: Workspace, asked: AbRequest, language: Language) -> AbReading:
    account = await asked.read(runtime, workspace, with_earlier=False)
    unread = 0 if asked.ids else max(len(account.asked) - MOST_CAMPAIGNS, 0)
    if unread:
        by_spend = sorted(account.asked, key=lambda id_: account.totals[id_].value("spend") or 0)
        account = replace(account, asked=by_spend[unread:])
    tests = await find_rivals(runtime, account, asked.by, asked.ids)
    contests = await asyncio.to_thread(_contests, account, tests[:MOST_TESTS], asked.metric, language)
    told = [wording.same(each.summary) for each in contests[:MOST_TOLD]] or [_NO_RIVALS]
    notes = [_NOT_RANDOM] if contests else []
    if unread or len(tests) > MOST_TESTS or any(len(test.arms) > MOST_ARMS for test in tests):
        notes.append(Text("Only the largest rivals by spend are read.", "只解读了消耗最大的对比对象。"))
    if not all(account.ordinary_days(arm.campaign_id).all() for test in tests[:MOST_TESTS] for arm in test.arms):
        notes.append(Text("Days when only one side had a promotion are left out.", "只有一方在促销的日期没有计入。"))
    return AbReading.of(account, told, notes, language, found=bool(contests), contests=contests)


def measure(account: Account, control: Arm, variant: Arm, metric: TestMetric, comparisons: int = 1) -> Difference:
    from scipy.special import ndtri

    gain, exposure = _RATES[metric]
    shared = account.ordinary_days(control.campaign_id) == account.ordinary_days(variant.campaign_id)
    for arm in (control, variant):
        shared &= (arm.series[exposure] > 0) & (arm.series[gain] >= 0)
    ours, theirs = (
        Rate(arm.series[gain][shared], arm.series[exposure][shared], arm.series[gain][shared])
        for arm in (variant, control)
    )
    days = int(shared.sum())
    if days < FEWEST_DAYS or ours.counts.sum() + theirs.counts.sum() < FEWEST_EVENTS:
        return Difference(shared)
    lead, tail = against_rival(ours, theirs), ERROR_RATE / 2 / comparisons
    margin, shown = lead.margin(tail), -lead.value if metric == "cpa" else lead.value
    low, middle, high = (math.expm1(shown + side * margin) for side in (-1, 0, 1))
    # A side with no conversions has no CPA, and nothing is a multiple of a control's zero.
    interval = (low, middle, high) if theirs.gains.any() and (ours.gains.any() or metric != "cpa") else None
    if abs(lead.value) > margin:
        return Difference(shared, "better" if lead.value > 0 else "worse", interval)
    if max(-low, high) <= MATTERS:
        return Difference(shared, "no_difference", interval)
    # The margin shrinks with the root of the days, until it would show the present gap, or the smallest that matters.
    needed = margin * (1 + ndtri(POWER) / ndtri(1 - tail)) / max(abs(lead.value), math.log1p(MATTERS))
    return Difference(shared, "not_enough_data", interval, max(1, math.ceil(days * (needed**2 - 1))))


def _contests(
    account: Account, tests: Sequence[Rivals], metric: TestMetric | None, language: Language
) -> list[Contest]:
    contests = []
    for test in tests:
        control, *variants = test.arms[:MOST_ARMS]
        converts = any(np.nansum(arm.series["conversions"]) for arm in (control, *variants))
        for variant in variants:
            one_currency = len({account.campaigns[arm.campaign_id].currency for arm in (control, variant)}) == 1
            chosen: TestMetric = metric or ("cpa" if converts else "ctr")
            # Costs in two currencies can't be compared, and CVR is the nearest that can.
            chosen = "cvr" if chosen == "cpa" and not one_currency else chosen
            difference = measure(account, control, variant, chosen, len(variants))
            contests.append(_contest(test, variant, chosen, difference, language))
    return contests


def _contest(test: Rivals, variant: Arm, metric: TestMetric, difference: Difference, language: Language) -> Contest:
    control = test.arms[0]
    ours, theirs = (arm.series.total(difference.shared_days) for arm in (variant, control))
    low, middle, high = [round(100 * each, 1) for each in difference.interval or ()] or (None, None, None)
    return Contest(
        level=test.level,
        within=test.within,
        metric=metric,
        control_id=control.id,
        control=control.name,
        variant_id=variant.id,
        variant=variant.name,
        control_value=exhibits.cells(theirs, [metric])[metric],
        variant_value=exhibits.cells(ours, [metric])[metric],
        currency=ours.currency,
        days=int(difference.shared_days.sum()),
        verdict=difference.verdict,
        difference_percent=middle,
        low_percent=low,
        high_percent=high,
        more_days=difference.more_days,
        summary=_summary(control, variant, metric, difference).to(language),
    )


def _summary(control: Arm, variant: Arm, metric: TestMetric, difference: Difference) -> Text:
    a, b, name, days = control.name, variant.name, wording.METRIC_NAMES[metric], int(difference.shared_days.sum())
    result = {
        "better": Text(f"“{b}” beats “{a}” on {name.en}.", f"「{b}」的{name.zh}优于「{a}」。"),
        "worse": Text(f"“{b}” loses to “{a}” on {name.en}.", f"「{b}」的{name.zh}不如「{a}」。"),
        "no_difference": Text(
            f"“{b}” and “{a}” are within {MATTERS:.0%} on {name.en}.",
            f"「{b}」与「{a}」的{name.zh}相差不超过 {MATTERS:.0%}。",
        ),
        "not_enough_data": Text(
            f"Not enough data yet to tell “{b}” from “{a}” on {name.en}.",
            f"数据还不够，无法判断「{b}」与「{a}」的{name.zh}谁更好。",
        ),
    }[difference.verdict]
    sides = [arm.series.total(difference.shared_days) for arm in (variant, control)]
    gain, wait = _RATES[metric][0], _wait(difference.more_days)
    events = wording.METRIC_NAMES[gain]
    if not difference.interval and (difference.more_days or difference.verdict != "not_enough_data"):
        ours, theirs = (wording.figure(sums, gain) for sums in sides)
        return Text(
            f"{result.en} {ours.en} {events.en} against {theirs.en} over {days} days.{wait.en}",
            f"{result.zh}{days} 天内{events.zh}为 {ours.zh} 对 {theirs.zh}。{wait.zh}",
        )
    if not difference.interval:
        return Text(
            f"{result.en} It takes {FEWEST_DAYS} days when both ran (there are {days}) "
            f"and {FEWEST_EVENTS} {events.en} between them.",
            f"{result.zh}至少需要同时投放 {FEWEST_DAYS} 天（目前 {days} 天），且{events.zh}合计达到 {FEWEST_EVENTS}。",
        )
    low, middle, high = (f"{100 * each:+,.1f}%" for each in difference.interval)
    ours, theirs = (wording.figure(sums, metric) for sums in sides)
    return Text(
        f"{result.en} {ours.en} against {theirs.en} over {days} days: "
        f"{middle} day for day (95% interval {low} to {high}).{wait.en}",
        f"{result.zh}{days} 天内为 {ours.zh} 对 {theirs.zh}，同日对比 {middle}（95% 区间 {low} 至 {high}）。{wait.zh}",
    )


def _wait(days: int | None) -> Text:
    if not days:
        return Text("", "")
    if days > TOO_LONG_DAYS:
        return Text(" At this pace it needs over a year.", "按目前的量级还需要一年以上。")
    return Text(f" At this pace it needs about {days} more day{'s' * (days > 1)}.", f"按目前的量级还需要约 {days} 天。")
