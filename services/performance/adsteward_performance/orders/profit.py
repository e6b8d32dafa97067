"""Blended return and profit: what the shop really sold, against all that the ads cost."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from pydantic import Field

from adsteward.agent.tool import ToolResult
from adsteward.agent.views import View
from adsteward.errors import Invalid
from adsteward.identity import Workspace
from adsteward.periods import DAY, Period
from adsteward.runtime import Runtime
from adsteward.schemas import Body, Reply
from adsteward.text import Language, Text, lines
from adsteward_performance import queries
from adsteward_performance.analysis.pairs import Day
from adsteward_performance.gaps import account_gaps
from adsteward_performance.goals.queries import get_goals
from adsteward_performance.orders import exhibits, records, wording
from adsteward_performance.orders.blend import Blend, ratio
from adsteward_performance.orders.matching import Step, match
from adsteward_performance.schemas import DateSpan

USUAL_DAYS = 30
MOST_DAILY_POINTS = 92


class ProfitRequest(Body):
    start_date: Day | None = None
    """With neither date, the last 30 days that the orders cover. With only the end, from the first order."""
    end_date: Day | None = None
    """With only the start, up to yesterday."""
    group_by: Step | None = None
    """By default `date`, or `week` past 92 days."""

    def resolve(self, orders: Period | None, today: date) -> Period:
        if self.start_date and self.end_date and self.end_date < self.start_date:
            raise Invalid("The start is later than the end.", "开始日期晚于结束日期。")
        if self.start_date:
            return Period(self.start_date, self.end_date or max(self.start_date, today - DAY))
        if self.end_date:
            return Period(min(orders.start, self.end_date) if orders else self.end_date, self.end_date)
        usual = Period.last_days(USUAL_DAYS, orders.end + DAY if orders else today)
        return Period(max(usual.start, orders.start), usual.end) if orders else usual


class Profit(Reply):
    text: str
    """The findings in words, the main one first, and then the notes."""
    found: bool
    """False when the data can't answer; the text then says why."""
    period: DateSpan
    """As asked."""
    order_span: DateSpan | None
    """The first and last day that imported orders cover, whatever was asked."""
    days_covered: int = 0
    """The days of the period that both orders and ad data cover. Every figure is of these alone."""
    totals: Blend | None = None
    """Null while an exchange rate is missing."""
    totals_by_currency: dict[str, Blend] = Field(default_factory=dict)
    """Not converted, and with no ratios."""
    missing_rates: list[str] = Field(default_factory=list)
    margin_percent: Decimal | None = None
    break_even_roas: float | None = None
    notes: list[str] = Field(default_factory=list)
    """What is left out, and the exchange rates that were used."""
    views: list[View] = Field(default_factory=list)

    def as_tool_result(self) -> ToolResult:
        unwanted = {"views", "notes", *(["totals_by_currency"] if self.totals else [])}
        data = self.model_dump(mode="json", exclude=unwanted)
        return ToolResult(text=self.text, data=data, views=self.views, empty=not self.found)


@queries.sharing_days
async def profit(runtime: Runtime, workspace: Workspace, asked: ProfitRequest, language: Language) -> Profit:
    coverage = await runtime.db.read(records.coverage, workspace)
    order_span = Period(min(days), max(days)) if (days := coverage.days) else None
    period = asked.resolve(order_span, workspace.day_of(runtime.now()))
    matched = await match(runtime, workspace.id, coverage, period)

    def reply(findings: Sequence[Text], notes: Sequence[Text] = (), **figures: object) -> Profit:
        return Profit.model_validate(
            {
                "text": lines([*findings, *notes]).to(language),
                "found": bool(matched.days),
                "period": DateSpan.of(period),
                "order_span": order_span and DateSpan.of(order_span),
                "days_covered": len(matched.days),
                "notes": [note.to(language) for note in notes],
                **figures,
            }
        )

    if not coverage.import_ids:
        return reply([wording.NOT_IN_DEMO if workspace.demo else wording.NO_ORDERS])
    if not matched.days:
        ad_span = await queries.data_span(runtime, workspace.id)
        return reply(wording.no_common_days(period, order_span, ad_span), wording.caveats(period, matched, coverage))

    goals = await runtime.db.read(get_goals, workspace.id)
    ledger, margin = matched.total, goals.workspace.margin_percent
    currencies, covered = ledger.currencies, Period(min(matched.days), max(matched.days))
    mixed = len(currencies) > 1
    apart = {currency: ledger.amounts(currency) for currency in currencies}
    label = goals.rates_label(currencies) if mixed else None
    gaps = await account_gaps(runtime, workspace.id, matched.days)
    notes = [*filter(None, [label]), *gaps, *wording.caveats(period, matched, coverage)]
    break_even = ratio(Decimal(100), margin)
    common = {"totals_by_currency": apart, "margin_percent": margin, "break_even_roas": break_even}
    if mixed and (missing := [currency for currency in currencies if not goals.rate(currency)]):
        table = exhibits.by_currency(apart.values(), language)
        return reply(wording.apart(apart.values(), covered), notes, **common, missing_rates=missing, views=[table])

    currency = goals.workspace.currency if mixed else currencies[0]
    totals = (ledger.converted(goals) if mixed else ledger).blend(currency, margin)
    step = asked.group_by or ("date" if covered.days <= MOST_DAILY_POINTS else "week")
    parts = matched.by(step) if matched.daily else {}
    trend = {day: (part.converted(goals) if mixed else part).blend(currency, margin) for day, part in parts.items()}
    views = exhibits.trend(trend, step, totals, language, converted=mixed)
    findings = wording.findings(totals, covered, margin, break_even, converted=mixed, lacks_spend=bool(gaps))
    return reply(findings, notes, **common, totals=totals, views=views)
