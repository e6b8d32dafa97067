"""A reading made ready to show: named, ranked and cut to size. The API and the tool both start from here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from adsteward.errors import Invalid
from adsteward.identity import Workspace
from adsteward.periods import Period
from adsteward.runtime import Runtime
from adsteward.text import Text
from adsteward_campaigns.queries import Campaign, list_campaigns, names_below_campaigns, unknown_campaign
from adsteward_performance import queries, spellings
from adsteward_performance.freshness import stale_notes
from adsteward_performance.types import (
    ALL_TIME,
    CALENDAR,
    MONEY,
    NEED_ONE_CURRENCY,
    Grouping,
    Key,
    Metric,
    Order,
    Question,
    Reading,
    Sums,
)

MAX_GROUPINGS = 4
IN_TIME_ORDER: tuple[Grouping, ...] = (*CALENDAR, "hour")

_BELOW_CAMPAIGNS: tuple[Grouping, ...] = ("ad_group", "ad", "creative")
_SPELLINGS = {"device": spellings.device, "age": spellings.age, "channel": spellings.channel}


@dataclass(frozen=True)
class Ranking:
    metric: Metric
    order: Order = "highest"


@dataclass(frozen=True)
class Group:
    key: Key
    sums: Sums


@dataclass(frozen=True)
class Findings:
    workspace: Workspace
    question: Question
    reading: Reading
    ranking: Ranking | None
    totals: Sums
    groups: list[Group]
    """All of them, in order."""
    names: Mapping[Grouping, Mapping[str, str]]
    staleness: list[Text]

    @property
    def period(self) -> Period | None:
        """The days asked about, with an open end closed by the data."""
        asked, found = self.question.period, self.reading.span
        if not found:
            return None if asked.start == ALL_TIME.start or asked.end == ALL_TIME.end else asked
        return Period(
            found.start if asked.start == ALL_TIME.start else asked.start,
            found.end if asked.end == ALL_TIME.end else asked.end,
        )

    def fields(self, group: Group) -> dict[str, str | int]:
        """A group's key as JSON, with a name beside each id."""
        fields: dict[str, str | int] = {}
        for grouping, value in zip(self.question.group_by, group.key, strict=True):
            if grouping in self.names:
                fields |= {f"{grouping}_id": str(value), f"{grouping}_name": self.name(grouping, str(value))}
            else:
                fields[grouping] = value if isinstance(value, int) else str(value)
        return fields

    def name(self, grouping: Grouping, id_: str) -> str:
        """A report's ad groups and ads have ids such as `c3/Spring`, which hold their names."""
        if known := self.names.get(grouping, {}).get(id_):
            return known
        campaign_id, _, name = id_.partition("/")
        return name if name and campaign_id in self.names["campaign"] else id_


def question_of(
    start: date | None,
    end: date | None,
    group_by: Sequence[Grouping] | None,
    campaign_ids: Sequence[str] | None,
    filters: Mapping[Grouping, Sequence[str] | None],
) -> Question:
    if start and end and start > end:
        raise Invalid(f"The start date {start} is after the end date {end}.", f"开始日期 {start} 晚于结束日期 {end}。")
    groupings = tuple(dict.fromkeys(group_by or ()))
    if len(groupings) > MAX_GROUPINGS:
        raise Invalid(f"Group by at most {MAX_GROUPINGS} things.", f"最多只能按 {MAX_GROUPINGS} 个维度分组。")
    return Question(
        Period(start or ALL_TIME.start, end or ALL_TIME.end),
        groupings,
        tuple(dict.fromkeys(campaign_ids or ())),
        {name: tuple(map(_SPELLINGS.get(name, str), values)) for name, values in filters.items() if values},
    )


async def find(
    runtime: Runtime, workspace: Workspace, question: Question, metrics: Iterable[Metric], ranking: Ranking | None
) -> Findings:
    """A group with several currencies becomes one for each, unless none of `metrics` involves money."""
    campaigns = await runtime.db.read(list_campaigns, workspace.id)
    names = await _names(runtime, workspace.id, campaigns, question)
    for campaign_id in question.campaign_ids:
        if campaign_id not in names["campaign"]:
            raise unknown_campaign(campaign_id)
    reading = await queries.read(runtime, workspace.id, question)
    groups = [Group(key, sums) for key, sums in sorted(reading.groups.items())] if question.group_by else []
    if not NEED_ONE_CURRENCY.isdisjoint(metrics):
        groups = [replace(group, sums=sums) for group in groups for sums in group.sums.by_currency().values()]
    if ranking:
        groups.sort(key=lambda group: _rank(group.sums, ranking))
    asked = [each for each in campaigns if not question.campaign_ids or each.id in question.campaign_ids]
    staleness = await stale_notes(runtime, workspace, asked, question.period)
    return Findings(workspace, question, reading, ranking, Sums.of(reading.groups.values()), groups, names, staleness)


def default_ranking(question: Question, metric: Metric) -> Ranking | None:
    """Times and ages have an order of their own."""
    ordered = not question.group_by or question.group_by[0] in (*IN_TIME_ORDER, "age")
    return None if ordered else Ranking(metric)


def _rank(sums: Sums, ranking: Ranking) -> tuple[bool, str, Decimal]:
    """A group without the figure comes last either way, and amounts are ranked only within their currency."""
    value = sums.value(ranking.metric)
    if value is None:
        return True, "", Decimal(0)
    currency = sums.currency if ranking.metric in MONEY else None
    return False, currency or "", -value if ranking.order == "highest" else value


async def _names(
    runtime: Runtime, workspace_id: str, campaigns: list[Campaign], question: Question
) -> dict[Grouping, Mapping[str, str]]:
    names: dict[Grouping, Mapping[str, str]] = {"campaign": {each.id: each.name for each in campaigns}}
    if wanted := [name for name in _BELOW_CAMPAIGNS if name in question.dimensions]:
        below = await runtime.db.scan(names_below_campaigns, workspace_id)
        names.update({name: below[name] for name in wanted})
    return names
