"""How figures, groups and caveats are put into words."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from adsteward.money import Money
from adsteward.periods import Period
from adsteward.text import Text, joined
from adsteward_performance.findings import Findings
from adsteward_performance.types import (
    MEASURES,
    MONEY,
    NEED_ONE_CURRENCY,
    RATIOS,
    Grouping,
    Key,
    Metric,
    Sums,
    ages_in,
    inputs_of,
)

METRIC_NAMES: dict[Metric, Text] = {
    "impressions": Text("impressions", "展示量"),
    "clicks": Text("clicks", "点击量"),
    "spend": Text("spend", "消耗"),
    "conversions": Text("conversions", "转化数"),
    "revenue": Text("revenue", "收入"),
    "ctr": Text("CTR", "点击率"),
    "cpc": Text("CPC", "点击成本"),
    "cpm": Text("CPM", "千次展示成本"),
    "cvr": Text("CVR", "转化率"),
    "cpa": Text("CPA", "转化成本"),
    "roas": Text("ROAS", "ROI"),
}
GROUPING_NAMES: dict[Grouping, Text] = {
    "date": Text("day", "日期"),
    "week": Text("week", "周"),
    "month": Text("month", "月份"),
    "hour": Text("hour", "时段"),
    "campaign": Text("campaign", "投放计划"),
    "ad_group": Text("ad group", "广告组"),
    "ad": Text("ad", "广告"),
    "creative": Text("creative", "创意"),
    "channel": Text("channel", "渠道"),
    "device": Text("device", "设备"),
    "age": Text("age", "年龄"),
    "keyword": Text("keyword", "关键词"),
    "search_term": Text("search term", "搜索词"),
}
PERCENTAGES: frozenset[Metric] = frozenset({"ctr", "cvr"})

_DEVICES = {
    "mobile": Text("mobile", "移动端"),
    "desktop": Text("desktop", "桌面端"),
    "tablet": Text("tablet", "平板"),
    "unknown": Text("unknown", "未知"),
}
_HUNDREDTH = Decimal("0.01")
_MOST_NAMED = 5
_BESIDE_ROI = re.compile("(?<=[一-鿿])(?=ROI)|(?<=ROI)(?=[一-鿿])")


def same(text: str) -> Text:
    return Text(text, text)


def listed(texts: Sequence[Text]) -> Text:
    """The first few, and a count of the rest."""
    first, rest = joined(texts[:_MOST_NAMED], zh="、"), len(texts) - _MOST_NAMED
    return Text(f"{first.en} and {rest} more", f"{first.zh} 等 {len(texts)} 个") if rest > 0 else first


def spaced(chinese: str) -> str:
    """Sets ROI, the one metric whose Chinese name is in Latin letters, apart from the characters beside it."""
    return _BESIDE_ROI.sub(" ", chinese)


def capitalised(text: Text) -> Text:
    return Text(text.en[:1].upper() + text.en[1:], text.zh)


def rounded(sums: Sums, metric: Metric) -> Decimal | None:
    """As people read it: money to the minor unit, and other fractions to two decimals."""
    value = sums.value(metric)
    if value is None:
        return None
    if metric in MONEY and (currency := sums.currency):
        return Money(value, currency).rounded()
    whole = metric not in RATIOS and value == value.to_integral_value()
    return value.quantize(Decimal(1) if whole else _HUNDREDTH, ROUND_HALF_UP)


def figure(sums: Sums, metric: Metric) -> Text:
    """`12.50 USD` or `3.10%`, one for each currency where need be, or the reason that there is no figure."""
    if (value := rounded(sums, metric)) is not None:
        unit = f" {sums.currency}" if metric in MONEY else "%" if metric in PERCENTAGES else ""
        return same(f"{value:,}{unit}")
    if not sums.knows(metric):
        return Text("not in the data", "数据中没有")
    if not sums.currency and metric in NEED_ONE_CURRENCY:
        knowing = (each for each in sums.by_currency().values() if each.knows(metric))
        return joined((_in_currency(each, metric) for each in knowing), " and ", "、")
    lacking = METRIC_NAMES[RATIOS[metric].denominator]
    return Text(f"undefined (no {lacking.en})", f"无法计算（没有{lacking.zh}）")


def named_figure(sums: Sums, metric: Metric) -> Text:
    name, value = METRIC_NAMES[metric], figure(sums, metric)
    return Text(f"{name.en} {value.en}", f"{name.zh} {value.zh}")


def days(period: Period) -> Text:
    if period.days == 1:
        return same(f"{period.start}")
    return Text(f"{period.start} to {period.end}", f"{period.start} 至 {period.end}")


def when(period: Period) -> Text:
    text = days(period)
    return Text(f"{'on' if period.days == 1 else 'from'} {text.en}", text.zh)


def value_label(findings: Findings, grouping: Grouping, value: str | int | date) -> Text:
    match grouping:
        case "week":
            return Text(f"week of {value}", f"{value} 起的一周")
        case "month":
            return same(f"{value:%Y-%m}")
        case "hour":
            return same(f"{value:02}:00")
        case "age" if ages_in(str(value)):
            return Text(f"{value}", f"{value} 岁")
        case "device":
            return _DEVICES.get(str(value)) or same(str(value))
        case "keyword" | "search_term" if not value:
            return Text("(none)", "（无）")
        case "campaign" | "ad_group" | "ad" | "creative":
            name, id_ = findings.name(grouping, str(value)), str(value).partition("/")[0]
            return same(name) if name == value else Text(f"{name} ({id_})", f"{name}（{id_}）")
    return same(str(value))


def group_label(findings: Findings, key: Key) -> Text:
    pairs = zip(findings.question.group_by, key, strict=True)
    return joined((value_label(findings, *pair) for pair in pairs), " / ", " / ")


def groupings(names: Iterable[Grouping]) -> Text:
    return joined((GROUPING_NAMES[name] for name in names), " and ", "和")


def scope(findings: Findings) -> Text:
    """Such as `all campaigns (device: mobile)`."""
    question = findings.question
    campaigns = listed([value_label(findings, "campaign", each) for each in question.campaign_ids])
    whose = campaigns if question.campaign_ids else Text("all campaigns", "全部投放计划")
    filters = []
    for grouping, values in question.filters.items():
        name, kept = GROUPING_NAMES[grouping], listed([value_label(findings, grouping, each) for each in values])
        filters.append(Text(f"{name.en}: {kept.en}", f"{name.zh}：{kept.zh}"))
    only = joined(filters, "; ", "；")
    return Text(f"{whose.en} ({only.en})", f"{whose.zh}（{only.zh}）") if filters else whose


def caveats(findings: Findings, metrics: Iterable[Metric]) -> list[Text]:
    """What a reader must know before trusting the figures."""
    reading, totals, notes = findings.reading, findings.totals, list(findings.staleness)
    period, span = findings.period, reading.span
    if period and span and len(reading.days) < period.days:
        found = days(span)
        notes.append(
            Text(
                f"Only {len(reading.days)} of these {period.days} days have data ({found.en}).",
                f"这 {period.days} 天中只有 {len(reading.days)} 天有数据（{found.zh}）。",
            )
        )
    if reading.unsplit:
        by, spend = groupings(findings.question.dimensions), figure(reading.unsplit, "spend")
        notes.append(
            Text(
                f"Data that is not split by {by.en} in this way is left out (its spend: {spend.en}).",
                f"未按{by.zh}这样细分的数据没有计入（其消耗：{spend.zh}）。",
            )
        )
    if reading.unused_periods:
        periods = listed(
            [days(each) for each in sorted(reading.unused_periods, key=lambda each: (each.start, each.end))]
        )
        notes.append(
            Text(
                f"A report of {periods.en} has no daily rows. It counts only as a whole, so it is left out here.",
                f"{periods.zh} 的报表没有分日数据，只能整体计入，因此这里没有计入。",
            )
        )
    inputs = {each for metric in metrics for each in inputs_of(metric)}
    if partial := [METRIC_NAMES[name] for name in MEASURES if name in inputs and totals.knows_in_part(name)]:
        names = joined(partial, zh="、")
        notes.append(
            Text(
                f"Known for only part of the data: {names.en}. Totals and ratios with these cover only that part.",
                f"只有部分数据含有{names.zh}，相关的合计和比率只统计了这一部分。",
            )
        )
    if totals and not totals.currency:
        notes.append(Text("Amounts in different currencies are kept apart.", "不同币种的金额分开统计。"))
    return notes


def _in_currency(sums: Sums, metric: Metric) -> Text:
    text = figure(sums, metric)
    if metric in MONEY and sums.value(metric) is not None:
        return text
    return Text(f"{text.en} in {sums.currency}", f"{text.zh}（{sums.currency}）")
