"""Leads against spend, as the API and the tool give them."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from adsteward.errors import Invalid
from adsteward.identity import Workspace
from adsteward.money import Money
from adsteward.periods import DAY, Period
from adsteward.runtime import Runtime
from adsteward.schemas import Body, Reply
from adsteward.text import Name
from adsteward_campaigns.queries import Campaign, list_campaigns, names_below_campaigns, unknown_campaign
from adsteward_performance import queries
from adsteward_performance.analysis.pairs import Day
from adsteward_performance.leads.queries import count_leads
from adsteward_performance.leads.types import Split, Tally
from adsteward_performance.schemas import DateSpan
from adsteward_performance.types import Grouping, Key, Question, Sums

USUAL_DAYS = 30

Level = Literal["campaign", "ad_group", "creative"]
Ranked = Literal["won", "won_value", "won_percent", "leads"]

_BELOW: dict[Level, tuple[Split, ...]] = {"campaign": (), "ad_group": ("ad_group_id",), "creative": ("creative_id",)}


class LeadQuestion(Body):
    start_date: Day | None = None
    """By default, the 30 days up to `end_date`."""
    end_date: Day | None = None
    """By default, today."""
    campaign_ids: Annotated[list[Name], Field(max_length=500)] = []
    by: Level = "campaign"
    rank_by: Ranked = "won"


class LeadRow(Reply):
    campaign_id: str | None
    """Null for the leads that came from no ad."""
    part_id: str | None
    """The ad group or creative, if the question is by one and the link named it."""
    name: str | None
    currency: str
    leads: int
    won: int
    won_value: Decimal
    won_percent: float | None
    spend: Decimal | None
    cost_per_lead: Decimal | None
    """Null in the demo, as is `cost_per_win`."""
    cost_per_win: Decimal | None


class LeadFigures(Reply):
    period: DateSpan
    by: Level
    rank_by: Ranked
    rows: list[LeadRow]
    """The highest first, and values within each currency. A campaign with no lead has one only if it was asked for."""
    simulated: bool


async def lead_figures(runtime: Runtime, workspace: Workspace, asked: LeadQuestion) -> LeadFigures:
    end = asked.end_date or workspace.day_of(runtime.now())
    period = Period(asked.start_date or end - (USUAL_DAYS - 1) * DAY, end)
    if period.days < 1:
        raise Invalid("The start is later than the end.", "开始日期晚于结束日期。")
    campaigns = {each.id: each for each in await runtime.db.read(list_campaigns, workspace.id)}
    if unknown := [id_ for id_ in asked.campaign_ids if id_ not in campaigns]:
        raise unknown_campaign(unknown[0])
    splits: list[Split] = ["currency", "campaign_id", *_BELOW[asked.by]]
    tallies = await runtime.db.read(count_leads, workspace.id, period, splits, asked.campaign_ids)
    names: Mapping[str, str] = {}
    if asked.by == "campaign":
        tallies = {(campaigns[id_].currency, id_): Tally() for id_ in asked.campaign_ids} | tallies
    else:
        names = (await runtime.db.scan(names_below_campaigns, workspace.id))[asked.by]
    spent = await _spend(runtime, workspace, period, asked.by, {key[1] for key in tallies} - {None})
    rows = [
        _row(tally, currency, campaigns.get(id_), next(iter(part), None), names, spent.get((id_, *part), Sums()))
        for (currency, id_, *part), tally in tallies.items()
    ]
    if workspace.demo:  # the simulated market's clicks land nowhere, so its spend bought none of these leads
        rows = [row.model_copy(update={"cost_per_lead": None, "cost_per_win": None}) for row in rows]
    rows.sort(key=lambda row: (row.campaign_id is None, *_rank(row, asked.rank_by), -row.leads, row.name or ""))
    return LeadFigures(
        period=DateSpan.of(period), by=asked.by, rank_by=asked.rank_by, rows=rows, simulated=workspace.demo
    )


def _rank(row: LeadRow, by: Ranked) -> tuple[str, Decimal | float]:
    return row.currency if by == "won_value" else "", -(getattr(row, by) or 0)


async def _spend(runtime: Runtime, workspace: Workspace, period: Period, by: Level, ids: set[str]) -> dict[Key, Sums]:
    """None at all if some of it is not split as is asked, since a part of the spend would flatter the cost."""
    if not ids:
        return {}
    groupings: tuple[Grouping, ...] = ("campaign",) if by == "campaign" else ("campaign", by)
    reading = await queries.read(runtime, workspace.id, Question(period, groupings, tuple(ids)))
    return {} if reading.unsplit else reading.groups


def _row(
    tally: Tally, currency: str, campaign: Campaign | None, part_id: str | None, names: Mapping[str, str], sums: Sums
) -> LeadRow:
    spend = sums.value("spend") if sums.currency == currency else None

    def cost(count: int) -> Decimal | None:
        return Money(spend / count, currency).rounded() if spend is not None and count else None

    name = campaign.name if campaign else None
    return LeadRow(
        campaign_id=campaign.id if campaign else None,
        part_id=part_id,
        name=f"{name} / {names.get(part_id, part_id)}" if part_id else name,
        currency=currency,
        leads=tally.leads,
        won=tally.won,
        won_value=Money(tally.won_value, currency).rounded(),
        won_percent=round(100 * tally.won / tally.leads, 2) if tally.leads else None,
        spend=cost(1),
        cost_per_lead=cost(tally.leads),
        cost_per_win=cost(tally.won),
    )
