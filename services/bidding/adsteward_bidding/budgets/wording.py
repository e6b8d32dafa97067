"""What is said and shown of a reallocation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from adsteward.agent.views import Cell, Column, Table
from adsteward.money import Money
from adsteward.text import Language, Text, sentences
from adsteward_bidding.budgets.allocation import Gain
from adsteward_bidding.budgets.candidates import (
    FEWEST_CONVERSIONS,
    FEWEST_DAYS,
    SETTLING_DAYS,
    STALE_DAYS,
    Candidate,
    Reason,
)
from adsteward_bidding.budgets.returns import Curve
from adsteward_campaigns.queries import Campaign

MOST_NAMED = 5
MOST_ROWS = 100

TOO_FEW = Text(
    "Moving budget takes two campaigns in one currency that can be compared and changed, and there are none.",
    "调拨预算需要至少两个币种相同、可比较且可修改的计划，目前没有。",
)
ATTRIBUTED = Text(
    "Returns are as the platforms attribute them, which flatters brand and retargeting campaigns.",
    "回报按平台归因计算，品牌词和再营销计划会显得比实际更好。",
)
_REASONS: dict[Reason, Text] = {
    "paused": Text("paused", "已暂停"),
    "read_only": Text("read-only here", "在这里是只读的"),
    "no_budget": Text("no daily budget at campaign level", "没有计划层级的日预算"),
    "shared": Text("shared budget", "使用共享预算"),
    "promoted": Text("in or near a promotion", "处于促销期或临近促销"),
    "changed": Text(f"budget or target changed within {SETTLING_DAYS} days", f"{SETTLING_DAYS} 天内调整过预算或目标"),
    "tracking": Text("conversion tracking looks broken", "转化追踪疑似故障"),
    "stale": Text(f"no spend reported for {STALE_DAYS} days", f"已有 {STALE_DAYS} 天没有消耗数据"),
    "thin": Text(
        f"under {FEWEST_DAYS} days or {FEWEST_CONVERSIONS} conversions",
        f"不足 {FEWEST_DAYS} 天或 {FEWEST_CONVERSIONS} 次转化",
    ),
    "no_revenue": Text("no revenue to compare", "没有可比较的收入数据"),
}


@dataclass(frozen=True)
class Line:
    candidate: Candidate
    curve: Curve
    budget: Decimal
    """The suggested one."""

    @property
    def campaign(self) -> Campaign:
        return self.candidate.campaign

    @property
    def move(self) -> Decimal:
        return self.budget - self.candidate.budget

    def amount(self, value: Decimal | float) -> str:
        return f"{Money(Decimal(value), self.campaign.currency).rounded()}"


def left_out(campaigns: Sequence[tuple[Campaign, Reason]]) -> list[Text]:
    grouped = defaultdict(list)
    for campaign, reason in campaigns:
        grouped[_REASONS[reason]].append(campaign)
    named = {why: _named(them) for why, them in grouped.items()}
    return [Text(f"Left out ({why.en}): {who.en}.", f"未纳入（{why.zh}）：{who.zh}。") for why, who in named.items()]


def alone(campaign: Campaign) -> Text:
    return Text(
        f"{campaign.label} has no other campaign in {campaign.currency} to be compared with.",
        f"{campaign.label} 没有同为 {campaign.currency} 的其他计划可比较。",
    )


def offer(count: int, total: Money) -> Text:
    return Text(
        f"Shall I propose these {count} budget changes, which keep the total at {total} a day?",
        f"要提交这 {count} 项预算调整的审批吗？日预算合计仍为 {total}。",
    )


def summary(lines: Sequence[Line], total: Money, gain: Gain, by_revenue: bool) -> Text:
    raised, cut = [line for line in lines if line.move > 0], [line for line in reversed(lines) if line.move < 0]
    if not raised:
        return Text(
            f"Keep the budgets of these {len(lines)} campaigns, {total} a day in all. "
            "None that could use more is clearly better at the margin than another.",
            f"建议保持这 {len(lines)} 个计划的预算不变（每天合计 {total}）："
            "能花掉更多预算的计划中，没有边际回报明显更高的。",
        )

    def shown(value: float) -> str:
        return f"{Money(Decimal(value), total.currency)}" if by_revenue else f"{value:,.1f}"

    moved = Money(sum((line.move for line in raised), Decimal(0)), total.currency)
    givers, takers = (_named([line.campaign for line in side]) for side in (cut, raised))
    what = Text("more revenue", "收入") if by_revenue else Text("more conversions", "转化")
    expected, low, high = shown(gain.expected), shown(gain.low), shown(gain.high)
    said = [
        Text(
            f"Move {moved} a day from {givers.en} to {takers.en}. The total stays {total}.",
            f"建议每天从 {givers.zh} 调拨 {moved} 给 {takers.zh}，合计仍为 {total}。",
        ),
        Text(
            f"Expect about {expected} {what.en} a day (80% range: {low} to {high}).",
            f"预计每天{what.zh}增加约 {expected}（80% 区间：{low} 至 {high}）。",
        ),
    ]
    if idle := [line.campaign for line in cut if not line.candidate.spends_budget]:
        who = _named(idle)
        said.append(
            Text(
                f"Some budget of {who.en} goes unspent, so actual spend may rise.",
                f"{who.zh} 的预算目前没有花完，因此实际消耗可能上升。",
            )
        )
    return sentences(said)


def table(lines: Sequence[Line], by_revenue: bool, language: Language) -> Table:
    def column(key: str, en: str, zh: str, *, money: bool) -> Column:
        return Column(key=key, label=Text(en, zh).to(language), format="money" if money else "ratio")

    def efficiency(line: Line, rate: float) -> Cell:
        return round(rate, 2) if by_revenue else line.amount(1 / rate)

    metric, first = Text("ROAS", " ROI") if by_revenue else Text("CPA", "转化成本"), lines[0].campaign
    return Table(
        title=Text(f"Daily budgets in {first.currency}", f"日预算（{first.currency}）").to(language),
        columns=[
            Column(key="campaign", label=Text("Campaign", "投放计划").to(language)),
            column("budget", "Budget now", "当前预算", money=True),
            column("suggested", "Suggested", "建议预算", money=True),
            column("spend", "Daily spend", "日均消耗", money=True),
            column("average", f"Estimated {metric.en}", f"估计{metric.zh}", money=not by_revenue),
            column("marginal", f"Marginal {metric.en}", f"边际{metric.zh}", money=not by_revenue),
        ],
        rows=[
            {
                "campaign": line.campaign.label,
                "budget": line.amount(line.candidate.budget),
                "suggested": line.amount(line.budget),
                "spend": line.amount(float(line.candidate.days.recent_spend.mean())),
                "average": efficiency(line, line.curve.average),
                "marginal": efficiency(line, line.curve.marginal),
            }
            for line in lines[:MOST_ROWS]
        ],
        currency=first.currency,
        simulated=first.simulated,
    )


def _named(campaigns: Sequence[Campaign]) -> Text:
    labels, more = [each.label for each in campaigns[:MOST_NAMED]], len(campaigns) - MOST_NAMED
    en, zh = ", ".join(labels), "、".join(labels)
    return Text(f"{en} and {more:,} more", f"{zh} 及另外 {more:,} 个") if more > 0 else Text(en, zh)
