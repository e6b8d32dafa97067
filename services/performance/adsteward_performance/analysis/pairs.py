"""The same question, asked of a period and of the one that it is measured against."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from typing import Annotated

from pydantic import Field

from adsteward.identity import Workspace
from adsteward.periods import DAY, Period
from adsteward.runtime import Runtime
from adsteward.schemas import Body
from adsteward.text import SIMULATED, Text, joined
from adsteward_performance import wording
from adsteward_performance.findings import Findings, find, question_of
from adsteward_performance.types import ALL_TIME, NEED_ONE_CURRENCY, Grouping, Metric, Sums, period_between

USUAL_DAYS = 7

Day = Annotated[date, Field(gt=ALL_TIME.start, lt=ALL_TIME.end)]


class TwoPeriods(Body):
    start_date: Day | None = None
    """With `end_date`, the period in question. By default, the last 7 days."""
    end_date: Day | None = None
    baseline_start_date: Day | None = None
    """With `baseline_end_date`. By default, the period before: the same weekdays, or the same days of the month."""
    baseline_end_date: Day | None = None
    campaign_ids: Annotated[list[Annotated[str, Field(max_length=200)]], Field(max_length=500)] = []

    def resolve(self, today: date) -> tuple[Period, Period]:
        """The baseline and the period. A day that is not over is left out, unless it is all that was asked for."""
        period = period_between(self.start_date, self.end_date) or Period.last_days(USUAL_DAYS, today)
        if period.start < today <= period.end:
            period = period.until(today - DAY)
        return period_between(self.baseline_start_date, self.baseline_end_date) or baseline_of(period), period


def baseline_of(period: Period) -> Period:
    month = Period.month_of(period.start)
    if period.start == month.start and period.end <= month.end and period.days > USUAL_DAYS:
        earlier = Period.month_of(month.start - DAY)
        return earlier if period == month else earlier.until(earlier.start + (period.days - 1) * DAY)
    shift = max(period.days, USUAL_DAYS) * DAY  # Monday is not measured against Sunday
    return Period(period.start - shift, period.end - shift)


@dataclass(frozen=True)
class Pair:
    before: Findings
    after: Findings

    @property
    def sides(self) -> tuple[Findings, Findings]:
        return self.before, self.after

    @property
    def heading(self) -> Text:
        then, now = (wording.days(side.question.period) for side in self.sides)
        scope = wording.scope(self.after)
        return Text(f"{now.en} against {then.en}, for {scope.en}.", f"{now.zh} 对比 {then.zh}，{scope.zh}。")

    def no_data(self) -> Text | None:
        if not (empty := [wording.days(side.question.period) for side in self.sides if not side.totals]):
            return None
        days = joined(empty, " or ", "、")
        return Text(
            f"There is no data for {days.en}, so there is nothing to compare.", f"{days.zh} 没有数据，无法比较。"
        )

    def notes(self, metrics: Sequence[Metric], today: date) -> list[Text]:
        then, now = (side.question.period for side in self.sides)
        notes = [note for side in self.sides for note in wording.caveats(side, metrics)]
        if then.days != now.days:
            notes.append(
                Text(
                    f"The periods differ in length: {now.days} days against {then.days}.",
                    f"两段时间长度不同：{now.days} 天对 {then.days} 天。",
                )
            )
        if now.end >= today:
            notes.append(Text("Today is not over yet.", "今天还没有结束。"))
        if self.after.workspace.demo:
            notes.append(SIMULATED)
        return list(dict.fromkeys(notes))


async def read_pair(
    runtime: Runtime,
    workspace: Workspace,
    asked: TwoPeriods,
    by: Grouping | None,
    metrics: Sequence[Metric],
    *,
    with_unsplit: bool = True,
) -> Pair:
    question = replace(question_of(None, None, [by] if by else [], asked.campaign_ids, {}), with_unsplit=with_unsplit)
    periods = asked.resolve(workspace.day_of(runtime.now()))
    sides = (find(runtime, workspace, replace(question, period=period), metrics, None) for period in periods)
    return Pair(*await asyncio.gather(*sides))


def change_percent(before: Sums, after: Sums, metric: Metric) -> Decimal | None:
    then, now = before.value(metric), after.value(metric)
    if not then or now is None or (metric in NEED_ONE_CURRENCY and before.currency != after.currency):
        return None
    return (100 * (now - then) / abs(then)).quantize(Decimal("0.01"), ROUND_HALF_UP)


def movement(before: Sums, after: Sums, metric: Metric) -> Text:
    """Such as `CPA 25.00 USD, up 25.00% from 20.00 USD`."""
    now, then = wording.named_figure(after, metric), wording.figure(before, metric)
    if not (change := change_percent(before, after, metric)):
        return Text(f"{now.en}, against {then.en}", f"{now.zh}，此前为 {then.zh}")
    way = Text("up", "上升") if change > 0 else Text("down", "下降")
    return Text(
        f"{now.en}, {way.en} {abs(change):,}% from {then.en}", f"{now.zh}，较 {then.zh} {way.zh} {abs(change):,}%"
    )
