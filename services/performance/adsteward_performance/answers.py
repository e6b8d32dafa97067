"""The plain-text answer to a question. Its first line gives what was asked for: the figure, or the winner's name."""

from collections.abc import Sequence

from adsteward.periods import Period
from adsteward.text import Text, joined
from adsteward_performance import volume, wording
from adsteward_performance.findings import IN_TIME_ORDER, Findings, Group
from adsteward_performance.goals.types import Converted
from adsteward_performance.types import ALL_TIME, MONEY, NEED_ONE_CURRENCY, Metric, Order, Sums
from adsteward_performance.wording import METRIC_NAMES, capitalised, figure, named_figure

MOST_LINES = 10

_THIN = Text(" (thin data)", "（数据量少）")
_EXTREMES: dict[Order, Text] = {"highest": Text("highest", "最高"), "lowest": Text("lowest", "最低")}
_OVERVIEW_LINES: tuple[tuple[Metric, ...], ...] = (
    ("spend", "conversions", "cpa", "revenue", "roas"),
    ("impressions", "clicks", "ctr", "cpc", "cpm", "cvr"),
)


def total(findings: Findings, metrics: Sequence[Metric]) -> list[Text]:
    where, totals = _where(findings), findings.totals
    if len(metrics) > 1:
        figures = _figures(totals, metrics)
        return [Text(f"{capitalised(figures).en} {where.en}.", f"{where.zh}：{figures.zh}。")]
    name, value = capitalised(METRIC_NAMES[metrics[0]]), figure(totals, metrics[0])
    verb = "were" if metrics[0] in ("impressions", "clicks", "conversions") else "was"
    return [Text(f"{name.en} {verb} {value.en} {where.en}.", f"{where.zh}：{name.zh} {value.zh}。")]


def overview(findings: Findings) -> list[Text]:
    totals = findings.totals
    first, *rest = filter(None, ([each for each in line if totals.knows(each)] for line in _OVERVIEW_LINES))
    lines = total(findings, first) + [_sentence(_figures(totals, line)) for line in rest]
    return lines + absent(findings, [each for line in _OVERVIEW_LINES for each in line])


def absent(findings: Findings, metrics: Sequence[Metric]) -> list[Text]:
    names = joined((METRIC_NAMES[each] for each in metrics if not findings.totals.knows(each)), zh="、")
    return [Text(f"Not in the data: {names.en}.", f"数据中没有：{names.zh}。")] if names.en else []


def unknown(findings: Findings, metrics: Sequence[Metric]) -> list[Text]:
    names, where = capitalised(joined((METRIC_NAMES[each] for each in metrics), zh="、")), _where(findings)
    return [Text(f"{names.en}: not in the data {where.en}.", f"{where.zh}：数据中没有{names.zh}。")]


def ranking(findings: Findings, metrics: Sequence[Metric], order: Order, shown: Sequence[Group]) -> list[Text]:
    """The groups are ranked by the first metric."""
    metric, where, extreme = metrics[0], _where(findings), _EXTREMES[order]
    name, lines = METRIC_NAMES[metric], []
    for rivals in _comparable(findings.groups, metric):
        best = rivals[0].sums.value(metric)
        tied = [wording.group_label(findings, each.key) for each in rivals if each.sums.value(metric) == best]
        who, value = wording.listed(tied), figure(rivals[0].sums, metric)
        if findings.question.group_by[0] in ("device", "week"):
            who = capitalised(who)
        verb, tie = ("tied for", "并列") if len(tied) > 1 else ("had", "")
        lines.append(
            Text(
                f"{who.en} {verb} the {extreme.en} {name.en}: {value.en}.",
                who.zh + wording.spaced(f"的{name.zh}{tie}{extreme.zh}：{value.zh}。"),
            )
        )
    if not lines:
        return total(findings, [metric])
    by, overall = wording.groupings(findings.question.group_by), named_figure(findings.totals, metric)
    lines.append(
        Text(
            f"Compared by {by.en} {where.en}. Overall: {overall.en}.",
            where.zh + wording.spaced(f"，按{by.zh}比较。整体{overall.zh}。"),
        )
    )
    return lines + (_list(findings, metrics, shown) if len(shown) > 1 else [])


def thin_data(findings: Findings, metric: Metric, shown: Sequence[Group]) -> list[Text]:
    """What thin means, and who leads among the rest if the winner is thin."""
    if not any(volume.is_thin(group.sums, metric) for group in shown):
        return []
    enough, counted = volume.ENOUGH[volume.RESTS_ON[metric]], METRIC_NAMES[volume.RESTS_ON[metric]]
    name = METRIC_NAMES[metric]
    notes = [
        Text(
            f"Thin data: with under {enough:,} {counted.en}, {name.en} may be down to chance.",
            f"数据量少：{counted.zh}不足 {enough:,} 时，{name.zh}可能只是偶然。",
        )
    ]
    for rivals in _comparable(findings.groups, metric):
        solid = next((group for group in rivals if not volume.is_thin(group.sums, metric)), None)
        if solid and solid is not rivals[0]:
            who, value = wording.group_label(findings, solid.key), figure(solid.sums, metric)
            notes.append(
                Text(
                    f"Of those with enough data, {who.en} comes first: {value.en}.",
                    f"数据量足够的当中，{who.zh}排第一：{value.zh}。",
                )
            )
    return notes


def converted(total: Converted, metrics: Sequence[Metric]) -> list[Text]:
    """The total across currencies at the user's rates, if they have set them."""
    sums = total.sums or Sums()
    money = [metric for metric in metrics if metric in NEED_ONE_CURRENCY and sums.knows(metric)]
    if not (money and total.label):
        return []
    figures = _figures(sums, money)
    return [Text(f"Together: {figures.en}. {total.label.en}", f"合计：{figures.zh}。{total.label.zh}")]


def breakdown(findings: Findings, metrics: Sequence[Metric], shown: Sequence[Group]) -> list[Text]:
    by = wording.groupings(findings.question.group_by)
    lines = total(findings, metrics)
    if set(findings.question.group_by) <= set(IN_TIME_ORDER):
        return lines + _trend(findings, metrics[0])
    return [*lines, Text(f"By {by.en}:", f"按{by.zh}："), *_list(findings, metrics, shown)]


def cut_short(shown: int, count: int) -> Text:
    return Text(
        f"Only the first {shown} of {count:,} rows are shown. Totals cover them all.",
        f"共 {count:,} 行，只显示前 {shown} 行；合计包含全部数据。",
    )


def no_data(findings: Findings, span: Period | None) -> list[Text]:
    whose, where = wording.scope(findings), _where(findings)
    if findings.reading.unsplit:
        by = wording.groupings(findings.question.dimensions)
        return [
            Text(f"The data {where.en} has no such breakdown by {by.en}.", f"{where.zh}：数据没有按{by.zh}这样细分。")
        ]
    if not span:
        none_yet = Text(f"There is no performance data yet for {whose.en}.", f"{whose.zh}还没有效果数据。")
        advice = Text("Import a report from your ad platform to add some.", "可以导入广告平台的报表来添加数据。")
        return [none_yet] if findings.workspace.demo or findings.question.campaign_ids else [none_yet, advice]
    held = wording.days(span)
    daily = Text("daily ", "分日") if findings.reading.unused_periods else Text("", "")
    return [
        Text(f"There is no {daily.en}data {where.en}.", f"{where.zh}：没有{daily.zh}数据。"),
        Text(f"The data covers {held.en}.", f"现有数据的范围是 {held.zh}。"),
    ]


def _trend(findings: Findings, metric: Metric) -> list[Text]:
    name, by, lines = METRIC_NAMES[metric], wording.groupings(findings.question.group_by), []
    for series in _comparable(findings.groups, metric):
        if len(series) > 1:
            ranked = sorted(series, key=lambda group: group.sums.value(metric) or 0)
            high, low, last = (_point(findings, group, metric) for group in (ranked[-1], ranked[0], series[-1]))
            lines.append(
                Text(
                    f"{capitalised(name).en} by {by.en}: highest {high.en}, lowest {low.en}, last {last.en}.",
                    wording.spaced(f"按{by.zh}看{name.zh}：最高 {high.zh}，最低 {low.zh}，最后 {last.zh}。"),
                )
            )
    return lines


def _point(findings: Findings, group: Group, metric: Metric) -> Text:
    value, label = figure(group.sums, metric), wording.group_label(findings, group.key)
    return Text(f"{value.en} ({label.en})", f"{value.zh}（{label.zh}）")


def _comparable(groups: Sequence[Group], metric: Metric) -> list[list[Group]]:
    """The groups that have the figure: a list for each currency if it is money, and else one."""
    lists: dict[str | None, list[Group]] = {}
    for group in groups:
        if group.sums.value(metric) is not None:
            lists.setdefault(group.sums.currency if metric in MONEY else None, []).append(group)
    return list(lists.values())


def _list(findings: Findings, metrics: Sequence[Metric], shown: Sequence[Group]) -> list[Text]:
    lines = []
    for group in shown[:MOST_LINES]:
        label, figures = wording.group_label(findings, group.key), _figures(group.sums, metrics)
        mark = _THIN if volume.is_thin(group.sums, metrics[0]) else Text("", "")
        lines.append(Text(f"- {label.en}: {figures.en}{mark.en}", f"- {label.zh}：{figures.zh}{mark.zh}"))
    if (more := len(shown) - MOST_LINES) > 0:
        lines.append(Text(f"The table has {more} more.", f"其余 {more} 项见表格。"))
    return lines


def _figures(sums: Sums, metrics: Sequence[Metric]) -> Text:
    return joined(named_figure(sums, metric) for metric in metrics)


def _sentence(text: Text) -> Text:
    return Text(f"{capitalised(text).en}.", f"{text.zh}。")


def _where(findings: Findings) -> Text:
    """Such as `for all campaigns from 2026-04-01 to 2026-04-30`."""
    whose, asked = wording.scope(findings), findings.question.period
    if period := findings.period:
        when = wording.when(period)
    elif asked.start != ALL_TIME.start:
        when = Text(f"since {asked.start}", f"{asked.start} 以来")
    elif asked.end != ALL_TIME.end:
        when = Text(f"up to {asked.end}", f"截至 {asked.end}")
    else:
        return Text(f"for {whose.en}", whose.zh)
    return Text(f"for {whose.en} {when.en}", f"{when.zh}，{whose.zh}")
