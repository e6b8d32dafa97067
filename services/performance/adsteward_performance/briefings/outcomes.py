"""The changes executed in a period, each with its campaign's figures before and after."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from adsteward.agent.views import Cell, Table
from adsteward.identity import Workspace
from adsteward.periods import DAY, Period
from adsteward.runtime import Runtime
from adsteward.text import Language, Text, joined
from adsteward_approval.queries import ExecutedChange, executed_changes
from adsteward_performance import exhibits, queries, wording
from adsteward_performance.briefings.figures import column, date_column
from adsteward_performance.briefings.timing import moments_of
from adsteward_performance.briefings.types import BriefingSection
from adsteward_performance.types import Metric, Question, Reading, Sums
from adsteward_performance.volume import has_few_conversions

MOST_CHANGES = 200
FEWEST_DAYS = 3
MOST_DAYS = 6
"""Each is measured against the same weekday a week earlier, and a seventh would meet the day of the change."""

_WEEK = 7 * DAY
_METRICS: tuple[Metric, ...] = ("spend", "cpa", "roas")
_SIDES = {"before": Text("before", "调整前"), "after": Text("after", "调整后")}
_TITLE = Text("Changes made", "已执行的改动")
_METHOD = Text(
    "Up to six days after each change are set against the same weekdays before it. That shows what followed, not why.",
    "用改动后最多六天的数据对比改动前一周的同几天。它只说明改动之后发生了什么，不代表因果。",
)
_TOO_EARLY = Text("Too early to say", "为时尚早")
_NO_DATA = Text("No data to compare", "没有可比的数据")
_THIN = Text("thin data", "数据少")
_CHANGED_AGAIN = Text("other changes too", "期间还有其他改动")


@dataclass(frozen=True)
class Outcome:
    day: date
    change: Text
    before: Sums
    after: Sums
    reading: Text


@dataclass(frozen=True)
class Outcomes:
    latest: list[Outcome]
    count: int
    simulated: bool

    def section(self, language: Language) -> BriefingSection:
        title = _TITLE.to(language)
        if not self.latest:
            return BriefingSection(topic="changes", title=title)
        metrics = [name for name in _METRICS if any(each.after.knows(name) for each in self.latest)]
        columns = [
            date_column(language),
            column("change", Text("Change", "改动"), language),
            column("reading", Text("Evidence", "说明"), language),
        ]
        for metric in metrics:
            figure, name = exhibits.column(metric, language), wording.capitalised(wording.METRIC_NAMES[metric])
            for side, word in _SIDES.items():
                label = Text(f"{name.en} {word.en}", f"{word.zh}{name.zh}").to(language)
                columns.append(figure.model_copy(update={"key": f"{metric}_{side}", "label": label}))
        rows = [_row(each, metrics, language) for each in self.latest]
        cut_short = Text(
            f"These are the last {MOST_CHANGES} of {self.count:,}.",
            f"共 {self.count:,} 项，这里是最后 {MOST_CHANGES} 项。",
        )
        lines = [_METHOD] * bool(metrics) + [cut_short] * (self.count > MOST_CHANGES)
        table = Table(title=title, columns=columns, rows=rows, simulated=self.simulated)
        return BriefingSection(
            topic="changes",
            title=title,
            gist=Text(f"Changes made: {self.count:,}.", f"已执行 {self.count:,} 项改动。").to(language),
            lines=[line.to(language) for line in lines],
            views=[table],
        )


async def read_outcomes(runtime: Runtime, workspace: Workspace, period: Period, last_day: date) -> Outcomes:
    """`last_day` is the last complete day that has data."""
    around = Period(period.start - MOST_DAYS * DAY, period.end + MOST_DAYS * DAY)
    nearby = await runtime.db.scan(executed_changes, workspace.id, *moments_of(around, workspace.timezone))
    changed_on: defaultdict[str | None, list[date]] = defaultdict(list)
    for each in nearby:
        changed_on[each.campaign_id].append(workspace.day_of(each.at))
    made = [each for each in nearby if period.start <= workspace.day_of(each.at) <= period.end]
    latest, figures = made[-MOST_CHANGES:], Reading()
    if campaign_ids := tuple(sorted({each.campaign_id for each in latest if each.campaign_id})):
        figures = await queries.read(runtime, workspace.id, Question(around, ("campaign", "date"), campaign_ids))
    outcomes = [
        _outcome(each, workspace.day_of(each.at), last_day, figures, changed_on[each.campaign_id]) for each in latest
    ]
    return Outcomes(outcomes, len(made), workspace.demo)


def _outcome(executed: ExecutedChange, day: date, last_day: date, figures: Reading, changed_on: list[date]) -> Outcome:
    summary = executed.change.short_summary or executed.change.summary
    if not (campaign_id := executed.campaign_id):
        return Outcome(day, summary, Sums(), Sums(), wording.same(""))
    later = [day + offset * DAY for offset in range(1, min((last_day - day).days, MOST_DAYS) + 1)]
    if not later:
        return Outcome(day, summary, Sums(), Sums(), _TOO_EARLY)
    before, after = (
        Sums.of(figures.groups.get((campaign_id, each - shift), Sums()) for each in later) for shift in (_WEEK, 0 * DAY)
    )
    span = Text(f"{len(later)} day{'s' * (len(later) > 1)}", f"{len(later)} 天")
    if len(later) < FEWEST_DAYS:
        marks = [_TOO_EARLY, span]
    elif before and after:
        marks = [span, *[_THIN] * has_few_conversions(before, after)]
    else:
        marks = [_NO_DATA]
    confounded = sum(later[0] - _WEEK <= other <= later[-1] for other in changed_on) > 1
    return Outcome(day, summary, before, after, joined([*marks, *[_CHANGED_AGAIN] * confounded]))


def _row(outcome: Outcome, metrics: list[Metric], language: Language) -> dict[str, Cell]:
    row: dict[str, Cell] = {
        "date": f"{outcome.day}",
        "change": outcome.change.to(language),
        "currency": outcome.after.currency or outcome.before.currency,
        "reading": outcome.reading.to(language),
    }
    for side, sums in zip(_SIDES, (outcome.before, outcome.after), strict=True):
        row |= {f"{metric}_{side}": value for metric, value in exhibits.cells(sums, metrics).items()}
    return row
