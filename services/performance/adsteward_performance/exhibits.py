"""What comes with an answer's text: rounded facts for a model, and a table or chart for a person."""

from collections.abc import Sequence
from typing import Literal

from adsteward.agent.views import Cell, Chart, Column, Table, View
from adsteward.text import Language, Text
from adsteward_performance import volume, wording
from adsteward_performance.findings import IN_TIME_ORDER, Findings, Group
from adsteward_performance.types import MONEY, RATIOS, Metric, Sums

MOST_BARS = 12


def cells(sums: Sums, metrics: Sequence[Metric]) -> dict[str, Cell]:
    """Rounded as in the text. Money is a decimal string."""
    found: dict[str, Cell] = {}
    for metric in metrics:
        value = wording.rounded(sums, metric)
        if value is None or metric in MONEY:
            found[metric] = None if value is None else f"{value}"
        else:
            found[metric] = int(value) if metric not in RATIOS and value == int(value) else float(value)
    return found


def fact_row(findings: Findings, group: Group, metrics: Sequence[Metric]) -> dict[str, Cell]:
    thin = " ".join(metric for metric in metrics if volume.is_thin_ratio(group.sums, metric))
    row = {**findings.fields(group), **cells(group.sums, metrics), **_own_currency(findings, group)}
    return row | {"thin_data": thin} if thin else row


def views(findings: Findings, groups: Sequence[Group], metrics: Sequence[Metric], language: Language) -> list[View]:
    """A table of the groups, after a chart of the first metric where they make one series."""
    group_by = findings.question.group_by
    currency, simulated = findings.totals.currency, findings.workspace.demo
    labels = [Column(key=name, label=_label(wording.GROUPING_NAMES[name], language)) for name in group_by]
    columns = [column(metric, language) for metric in metrics]
    rows = [_view_row(findings, group, metrics, language) for group in groups]
    title = _title(findings, Text("performance", "效果"), language)
    table = Table(title=title, columns=labels + columns, rows=rows, currency=currency, simulated=simulated)
    one_series = len(group_by) == 1 and len({group.key for group in groups}) == len(groups)
    if not one_series or (metrics[0] in MONEY and not currency):
        return [table]
    over_time = group_by[0] in IN_TIME_ORDER and not findings.ranking
    drawn = (group_by[0], metrics[0])
    chart = Chart(
        kind="line" if over_time else "bar",
        title=_title(findings, wording.METRIC_NAMES[metrics[0]], language),
        x=labels[0],
        series=columns[:1],
        rows=[{key: row[key] for key in drawn} for row in (rows if over_time else rows[:MOST_BARS])],
        currency=currency,
        simulated=simulated,
    )
    return [chart, table]


def _view_row(findings: Findings, group: Group, metrics: Sequence[Metric], language: Language) -> dict[str, Cell]:
    pairs = zip(findings.question.group_by, group.key, strict=True)
    labels: dict[str, Cell] = {name: wording.value_label(findings, name, value).to(language) for name, value in pairs}
    return labels | cells(group.sums, metrics) | _own_currency(findings, group)


def _own_currency(findings: Findings, group: Group) -> dict[str, Cell]:
    return {} if findings.totals.currency else {"currency": group.sums.currency}


def column(metric: Metric, language: Language) -> Column:
    kind: Literal["count", "money", "percent", "ratio"] = "ratio" if metric in RATIOS else "count"
    if metric in MONEY or metric in wording.PERCENTAGES:
        kind = "money" if metric in MONEY else "percent"
    return Column(key=metric, label=_label(wording.METRIC_NAMES[metric], language), format=kind)


def _title(findings: Findings, what: Text, language: Language) -> str:
    by = wording.groupings(findings.question.group_by)
    days = wording.days(findings.period) if findings.period else wording.same("")
    return _label(
        Text(f"{what.en} by {by.en}, {days.en}", wording.spaced(f"按{by.zh}看{what.zh}，{days.zh}")), language
    )


def _label(text: Text, language: Language) -> str:
    return wording.capitalised(text).to(language)
