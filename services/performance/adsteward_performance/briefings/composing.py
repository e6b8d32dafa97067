"""Making a briefing: its sections, in order, in both languages."""

from dataclasses import dataclass
from datetime import date
from typing import Self

from sqlalchemy import Connection

from adsteward.identity import Caller, Workspace
from adsteward.periods import DAY, Period
from adsteward.rate_limits import RateLimit
from adsteward.runtime import Runtime
from adsteward.schemas import Body
from adsteward.text import Language, Text, joined, sentences
from adsteward.warehouse import repeatable_reads
from adsteward_performance import answers, queries, wording
from adsteward_performance.alerts.queries import Alert, alerts_in
from adsteward_performance.briefings import causes, proposals, standing, store
from adsteward_performance.briefings.figures import Results
from adsteward_performance.briefings.outcomes import Outcomes, read_outcomes
from adsteward_performance.briefings.timing import period_of
from adsteward_performance.briefings.types import (
    KIND_NAMES,
    LANGUAGES,
    Briefing,
    BriefingFinding,
    Document,
    Edition,
    Facts,
    Kind,
)
from adsteward_performance.insights.gathering import gather
from adsteward_performance.insights.requests import USUAL_DAYS
from adsteward_performance.insights.types import Finding
from adsteward_performance.schemas import DateSpan, Figures

MOST_FINDINGS: dict[Kind, int] = {"daily": 3, "weekly": 10}
NAMED_FINDINGS = 3

_MAKING = RateLimit("make a briefing", per_minute=20)

_Day = date


class BriefingRequest(Body):
    kind: Kind
    date: _Day | None = None
    """Any day of the wanted day or week. By default, the last complete one."""


async def make_on_request(runtime: Runtime, caller: Caller, asked: BriefingRequest, language: Language) -> Briefing:
    workspace = caller.workspace
    period = period_of(asked.kind, asked.date, workspace.day_of(runtime.now()))
    await _MAKING.spend(runtime, workspace.id, caller.user_id)
    document, now = await _compose(runtime, workspace, asked.kind, period), runtime.now()

    def save_and_show(connection: Connection) -> Briefing:  # together, since a dry run rolls the save back
        return store.show(connection, workspace, store.save(connection, workspace.id, document, now), language, now)

    return await runtime.db.write(save_and_show)


async def make(runtime: Runtime, workspace: Workspace, kind: Kind, period: Period) -> str:
    """Stores it, and gives its id."""
    document = await _compose(runtime, workspace, kind, period)
    return await runtime.db.write(store.save, workspace.id, document, runtime.now())


@queries.sharing_days
async def _compose(runtime: Runtime, workspace: Workspace, kind: Kind, period: Period) -> Document:
    # Read first, so that a change made while the proposals are computed outdates them.
    states = await runtime.db.scan(proposals.campaign_states, workspace.id)
    draft = await _Draft.read(runtime, await Results.read(runtime, workspace, kind, period))
    with repeatable_reads():  # the editions ask the same questions, and must agree
        editions = {language: await draft.edition(runtime, language) for language in LANGUAGES}
    proposed_for = {
        change["campaign_id"] for each in editions.values() for finding in each.findings for change in finding.changes
    }
    return Document(
        facts=draft.facts(),
        editions=editions,
        campaign_states={campaign_id: states[campaign_id] for campaign_id in proposed_for & states.keys()},
    )


@dataclass(frozen=True)
class _Draft:
    results: Results
    data_span: Period | None
    alerts: list[Alert]
    outcomes: Outcomes
    finding_period: Period | None
    """Findings and pacing rest on today's budgets, so a period long past has neither."""
    findings: list[Finding]

    @classmethod
    async def read(cls, runtime: Runtime, results: Results) -> Self:
        workspace, period, yesterday = results.workspace, results.period, results.today - DAY
        span = await queries.data_span(runtime, workspace.id)
        alerts = await runtime.db.read(alerts_in, workspace.id, period)
        outcomes = await read_outcomes(runtime, workspace, period, min(span.end if span else date.min, yesterday))
        if not (results.by_currency and proposals.is_recent(period.end, results.today)):
            return cls(results, span, alerts, outcomes, None, [])
        days = Period.last_days(USUAL_DAYS, min(period.end, yesterday) + DAY)
        findings = await gather(runtime, workspace, days)
        return cls(results, span, alerts, outcomes, days, findings[: MOST_FINDINGS[results.kind]])

    def facts(self) -> Facts:
        results, workspace = self.results, self.results.workspace
        return Facts(
            kind=results.kind,
            period=DateSpan.of(results.period),
            baseline=results.baseline and DateSpan.of(results.baseline),
            finding_period=self.finding_period and DateSpan.of(self.finding_period),
            workspace_name=workspace.name,
            timezone=workspace.timezone,
            simulated=workspace.demo,
            totals_by_currency=Figures.by_currency(results.pair.after.totals),
            data_arrived_at=results.arrived_at,
        )

    async def edition(self, runtime: Runtime, language: Language) -> Edition:
        results = self.results
        pacing = await standing.read_pacing(runtime, results, language) if self.finding_period else None
        sections = [standing.alerts_section(self.alerts, results.kind, language)]
        if results.by_currency:
            headline, notes = results.headline(), results.notes()
            sections += [
                await causes.why(runtime, results, language),
                *results.sections(language),
                *([standing.pacing_section(pacing, results.kind, language)] if pacing else []),
                await standing.profit_section(runtime, results, language),
            ]
        else:
            headline, *notes = answers.no_data(results.pair.after, self.data_span)
        sections.append(self.outcomes.section(language))
        findings = [_finding(each, language) for each in self.findings]
        name, days = KIND_NAMES[results.kind], wording.days(results.period)
        return Edition(
            title=Text(f"{name.en}, {days.en}", f"{name.zh}（{days.zh}）").to(language),
            headline=headline.to(language),
            highlights=[section.gist for section in sections if section.gist]
            + [Text(f"{each.title}.", f"{each.title}。").to(language) for each in findings[:NAMED_FINDINGS]],
            basis=self._basis().to(language),
            notes=[note.to(language) for note in notes],
            totals=results.totals(language),
            findings=(standing.pacing_finding(pacing, language) if pacing else []) + findings,
            sections=[section for section in sections if section.lines or section.views],
        )

    def _basis(self) -> Text:
        results, timezone, parts = self.results, self.results.workspace.timezone, []
        if results.baseline:
            days = wording.days(results.baseline)
            parts.append(Text(f"Compared with {days.en}.", f"对比 {days.zh}。"))
        parts.append(Text(f"Time zone: {timezone}.", f"时区：{timezone}。"))
        if results.by_currency:
            codes = joined(map(wording.same, results.by_currency), zh="、")
            parts.append(Text(f"Currency: {codes.en}.", f"币种：{codes.zh}。"))
        if results.arrived_at:
            at = results.workspace.minute_of(results.arrived_at)
            parts.append(Text(f"Data last arrived {at}.", f"数据更新于 {at}。"))
        return sentences(parts)


def _finding(finding: Finding, language: Language) -> BriefingFinding:
    return BriefingFinding(
        title=finding.title.to(language),
        evidence=finding.evidence.to(language),
        advice=finding.advice and finding.advice.to(language),
        changes=finding.changes,
    )
