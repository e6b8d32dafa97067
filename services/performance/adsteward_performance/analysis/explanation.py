"""Why CPA or ROAS moved."""

import asyncio
import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Literal, TypeVar

from adsteward.agent.views import Chart, Column, Table, View
from adsteward.identity import Workspace
from adsteward.runtime import Runtime
from adsteward.schemas import Reply
from adsteward.text import Language, Text, joined
from adsteward_performance import exhibits, wording
from adsteward_performance.analysis.attribution import Attribution, Cause, Factor, Segments, attribute, main_cause
from adsteward_performance.analysis.pairs import Pair, TwoPeriods, movement, read_pair
from adsteward_performance.analysis.replies import Analysis
from adsteward_performance.findings import Findings
from adsteward_performance.queries import sharing_days
from adsteward_performance.types import METRICS, Grouping, Measure, Sums

K = TypeVar("K")
Return = Literal["cpa", "roas"]

DIMENSIONS: tuple[Grouping, ...] = ("campaign", "device", "age", "channel")
MOST_SEGMENTS = 12
SAME_TOTAL = Decimal("0.01")

_FUNNELS: dict[Return, tuple[Measure, ...]] = {
    "cpa": ("spend", "impressions", "clicks", "conversions"),
    "roas": ("spend", "impressions", "clicks", "conversions", "revenue"),
}
_FACTOR_NAMES: dict[Factor, Text] = {
    "mix": Text("mix of spend", "消耗结构"),
    "cpm": wording.METRIC_NAMES["cpm"],
    "ctr": wording.METRIC_NAMES["ctr"],
    "cvr": wording.METRIC_NAMES["cvr"],
    "order_value": Text("order value", "客单价"),
}
_UNMOVED = Text("It did not move, so there is nothing to explain.", "没有变化，无需解释。")
_CHANCE = Text("A move of this size can be chance.", "这样大小的变化可能只是随机波动。")


class ExplanationRequest(TwoPeriods):
    metric: Return = "cpa"


class Contribution(Reply):
    label: str
    amount: Decimal
    """In the metric's own unit. The amounts of a list add up to the move exactly."""


class Explanation(Analysis):
    factor: Factor | None = None
    """The main cause."""
    dimension: Grouping | None = None
    segment: str | None = None
    """Where that cause mostly lies. Null if it is across the board."""
    by_factor: list[Contribution] = []
    by_segment: list[Contribution] = []


@sharing_days
async def explain(runtime: Runtime, workspace: Workspace, asked: ExplanationRequest, language: Language) -> Explanation:
    metric = asked.metric
    whole = await read_pair(runtime, workspace, asked, "campaign", METRICS)
    left_out: list[Text] = []
    if not (asked.campaign_ids or whole.no_data()) and _obstacle(whole, metric):
        kept, left_out = _explicable(whole, metric)
        if kept and left_out:
            asked = asked.model_copy(update={"campaign_ids": kept})
            whole = await read_pair(runtime, workspace, asked, "campaign", METRICS)
    if obstacle := whole.no_data() or _obstacle(whole, metric):
        return Explanation.of(whole, [obstacle], language, found=False)
    splits = (read_pair(runtime, workspace, asked, by, METRICS, with_unsplit=False) for by in DIMENSIONS[1:])
    read = [whole, *await asyncio.gather(*splits)]
    before, after = (side.totals for side in whole.sides)
    headline, notes = movement(before, after, metric), whole.notes([metric], workspace.day_of(runtime.now()))
    scope = [_without(left_out), whole.heading] if left_out else [whole.heading]
    move = (wording.rounded(after, metric) or Decimal(0)) - (wording.rounded(before, metric) or Decimal(0))
    pairs: dict[str, Pair] = {
        by: pair for by, pair in zip(DIMENSIONS, read, strict=True) if _covers(pair, whole, metric)
    }
    attributions = await asyncio.to_thread(_attributions, pairs, metric)
    if not (move and attributions):
        return Explanation.of(whole, [Text(f"{headline.en}.", f"{headline.zh}。"), _UNMOVED, *scope, *notes], language)

    cause = main_cause(attributions)
    pair, attribution = pairs[cause.dimension], attributions[cause.dimension]
    factors = {_FACTOR_NAMES[factor]: amount for factor, amount in _amounts(attribution.by_factor, move).items()}
    why = _cause_in_words(pair, cause, worse=(move > 0) == (metric == "cpa"))
    parts = joined(Text(f"{name.en} {amount:+,}", f"{name.zh} {amount:+,}") for name, amount in factors.items())
    findings = [
        Text(f"{why.en}: {headline.en}.", f"{why.zh}：{headline.zh}。"),
        Text(f"The move of {move:+,} is made of: {parts.en}.", f"变化量 {move:+,} 的构成：{parts.zh}。"),
        *[_CHANCE] * (cause.factor != "order_value" and _may_be_chance(before, after)),
        *scope,
    ]
    reply = Explanation.of(whole, [*findings, *notes], language)
    reply.factor, reply.dimension, reply.segment = cause.factor, pair.after.question.group_by[0], cause.segment
    reply.by_factor = _contributions(factors, language)
    reply.by_segment = _contributions(_largest_segments(pair, attribution, move), language)
    reply.views = _views(reply, pair, metric, language)
    return reply


def _attributions(pairs: dict[str, Pair], metric: Return) -> dict[str, Attribution]:
    return {
        by: attribution
        for by, pair in pairs.items()
        if (attribution := attribute(_segments(pair.before, metric), _segments(pair.after, metric)))
    }


def _explicable(whole: Pair, metric: Return) -> tuple[list[str], list[Text]]:
    """The campaigns that have every measure, in the currency with the most conversions, and the others' names."""
    groups = [(str(group.key[0]), group.sums, side) for side in whole.sides for group in side.groups]
    lacking = {id_ for id_, sums, _ in groups if _lacking(sums, metric)}
    totals = Sums.of(sums for id_, sums, _ in groups if id_ not in lacking).by_currency()
    currency = max(totals, key=lambda each: totals[each].value("conversions") or 0, default=None)
    others = {
        id_: wording.value_label(side, "campaign", id_)
        for id_, sums, side in groups
        if id_ in lacking or sums.currency != currency
    }
    return list(dict.fromkeys(id_ for id_, *_ in groups if id_ not in others)), list(others.values())


def _without(campaigns: list[Text]) -> Text:
    names = wording.listed(campaigns)
    return Text(
        f"Left out for another currency or missing figures: {names.en}.", f"因币种不同或指标不全而未计入：{names.zh}。"
    )


def _lacking(sums: Sums, metric: Return) -> list[Measure]:
    return [name for name in _FUNNELS[metric] if not sums.knows(name) or sums.knows_in_part(name)]


def _obstacle(whole: Pair, metric: Return) -> Text | None:
    totals = Sums.of(side.totals for side in whole.sides)
    if not totals.currency:
        return Text(
            "These campaigns are in several currencies. Name those of one.",
            "这些计划的币种不同，请指定同一币种的计划。",
        )
    if lacking := _lacking(totals, metric):
        names = joined((wording.METRIC_NAMES[name] for name in lacking), zh="、")
        return Text(
            f"That needs {names.en} for every campaign, which the data lacks.",
            f"需要每个计划的{names.zh}，但数据中没有。",
        )
    if any(not side.totals.value("spend") or side.totals.value(metric) is None for side in whole.sides):
        moves = joined(movement(whole.before.totals, whole.after.totals, name) for name in ("conversions", "spend"))
        return Text(f"One of the periods has no such figure: {moves.en}.", f"其中一段时间无法计算该指标：{moves.zh}。")
    return None


def _covers(pair: Pair, whole: Pair, metric: Return) -> bool:
    """A report by age may be missing, or hold only part of the spend."""
    return all(
        (part := split.totals.value(name)) is not None and abs(part - total) <= SAME_TOTAL * abs(total)
        for split, side in zip(pair.sides, whole.sides, strict=True)
        for name in _FUNNELS[metric]
        if (total := side.totals.value(name)) is not None
    )


def _segments(side: Findings, metric: Return) -> Segments:
    return {
        str(group.key[0]): tuple(float(group.sums.value(name) or 0) for name in _FUNNELS[metric])
        for group in side.groups
    }


def _amounts(shares: Mapping[K, float], move: Decimal) -> dict[K, Decimal]:
    """Largest first, and rounded so that they still add up."""
    ranked = sorted(shares, key=lambda key: -shares[key])
    amounts = {key: (move * Decimal(shares[key])).quantize(move) + 0 for key in ranked}
    amounts[ranked[0]] += move - sum(amounts.values())
    return amounts


def _largest_segments(pair: Pair, attribution: Attribution, move: Decimal) -> dict[Text, Decimal]:
    shares = attribution.by_segment
    largest = sorted(shares, key=lambda segment: -abs(shares[segment]))
    named = {wording.group_label(pair.after, (segment,)): shares[segment] for segment in largest[:MOST_SEGMENTS]}
    if rest := largest[MOST_SEGMENTS:]:
        named[Text("All others", "其余合计")] = sum(shares[segment] for segment in rest)
    return _amounts(named, move)


def _cause_in_words(pair: Pair, cause: Cause, *, worse: bool) -> Text:
    where = wording.group_label(pair.after, (cause.segment,)) if cause.segment is not None else None
    if cause.factor == "mix" and where:
        then, now = (_share_of_spend(side, str(cause.segment)) for side in pair.sides)
        return Text(
            f"Mainly because the share of spend on {where.en} went from {then:.0%} to {now:.0%}",
            f"主要因为{where.zh}的消耗占比从 {then:.0%} 变为 {now:.0%}",
        )
    name = _FACTOR_NAMES[cause.factor]
    way = Text("rose", "上升") if worse == (cause.factor == "cpm") else Text("fell", "下降")
    if where:
        return Text(f"Mainly because {name.en} {way.en} for {where.en}", f"主要因为{where.zh}的{name.zh}{way.zh}")
    return Text(f"Mainly because {name.en} {way.en}", f"主要因为{name.zh}{way.zh}")


def _share_of_spend(side: Findings, segment: str) -> Decimal:
    spent = next((group.sums.value("spend") for group in side.groups if str(group.key[0]) == segment), None)
    return (spent or 0) / (side.totals.value("spend") or Decimal(1))


def _may_be_chance(before: Sums, after: Sums) -> bool:
    """Within two standard errors, if conversions per unit of spend were the same in both periods."""
    (then, now), (old_spend, new_spend) = (
        [float(sums.value(name) or 0) for sums in (before, after)] for name in ("conversions", "spend")
    )
    expected = new_spend / (old_spend + new_spend)
    return abs(now - (then + now) * expected) < 2 * math.sqrt((then + now) * expected * (1 - expected))


def _contributions(amounts: Mapping[Text, Decimal], language: Language) -> list[Contribution]:
    return [
        Contribution(label=wording.capitalised(name).to(language), amount=amount) for name, amount in amounts.items()
    ]


def _views(reply: Explanation, pair: Pair, metric: Return, language: Language) -> list[View]:
    name, by = wording.METRIC_NAMES[metric], wording.groupings(pair.after.question.group_by)
    amount = Column(
        key="amount", label=Text("Effect", "影响").to(language), format=exhibits.column(metric, language).format
    )
    chart = Chart(
        kind="bar",
        title=Text(f"What moved {name.en}", f"{name.zh}变化的原因").to(language),
        x=Column(key="label", label=Text("Cause", "原因").to(language)),
        series=[amount],
        rows=[part.model_dump(mode="json") for part in reply.by_factor],
        currency=pair.after.totals.currency,
        simulated=reply.simulated,
    )
    table = Table(
        title=Text(f"The same move, by {by.en}", f"按{by.zh}拆分").to(language),
        columns=[Column(key="label", label=wording.capitalised(by).to(language)), amount],
        rows=[part.model_dump(mode="json") for part in reply.by_segment],
        currency=chart.currency,
        simulated=reply.simulated,
    )
    return [chart, table] if len(reply.by_segment) > 1 else [chart]
