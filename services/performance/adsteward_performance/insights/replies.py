"""Findings in one language, for the API and the agent alike."""

import math
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Self

from pydantic import Field

from adsteward.agent.tool import Call, Offer, ToolContext, ToolResult
from adsteward.agent.views import Cell, Chart, Column, Table, View
from adsteward.identity import Role, Workspace
from adsteward.money import Money
from adsteward.runtime import Runtime
from adsteward.schemas import Reply
from adsteward.text import SIMULATED, Language, Text, joined, lines, sentences
from adsteward_performance import exhibits, wording
from adsteward_performance.insights import fatigue, proposals, waste, winners
from adsteward_performance.insights.account import Account
from adsteward_performance.insights.gathering import by_money
from adsteward_performance.insights.requests import Scope, WasteRequest
from adsteward_performance.insights.types import ChangeRequest, Finding, Kind, Level, Survey, Trend
from adsteward_performance.queries import sharing_days
from adsteward_performance.schemas import DateSpan

MOST_LISTED = 100
MOST_TOLD = 5

_NONE: dict[Kind, Text] = {
    "budget_limited": Text("No clear winner is held back by its budget.", "没有发现效果明显好、却受预算限制的计划。"),
    "waste": Text("No spend is clearly wasted.", "没有发现明确的空耗。"),
    "fatigue": Text("No creative is clearly wearing out.", "没有发现明显衰退的素材。"),
}
_NEEDS: dict[Kind, Text] = {
    "budget_limited": Text(
        "It takes a running campaign with 5 days of daily figures and 10 conversions, "
        "and a target or other campaigns to measure it against.",
        "需要投放中的计划至少有 5 天的分日数据和 10 个转化，并且有目标或其他计划作参照。",
    ),
    "waste": Text(
        "It takes a report with spend and conversions at that level, such as a search terms report.",
        "需要该层级含消耗和转化数的报表，例如搜索词报告。",
    ),
    "fatigue": Text(
        "It takes a report by ad and day, with 10 days and 100 clicks for an ad and for others beside it.",
        "需要分广告、分日的报表，且该广告和同组广告各有至少 10 天数据和 100 次点击。",
    ),
}

_VERBS = {
    "set_budget": Text("raising the budget of", "提高预算"),
    "set_status": Text("pausing", "暂停"),
    "set_negative_keywords": Text("excluding", "添加否定词"),
}


class Insight(Reply):
    kind: Kind
    campaign_id: str
    level: Level
    subject: str
    subject_id: str | None = None
    """Set for a worn-out ad or creative, which the studio can make a successor of."""
    ad_group_id: str | None = None
    """Its ad group, if the report has one."""
    title: str
    evidence: str
    advice: str | None
    at_stake: Decimal
    """Spend that was wasted, or that a larger budget would have added."""
    currency: str
    changes: list[ChangeRequest]
    """For POST /approvals. Empty where no proposal follows."""
    chart: Chart | None


class NegativeKeywords(Reply):
    campaign_id: str
    campaign: str
    terms: list[str]


class Answer(Reply):
    text: str
    """The result first, then the main evidence and the notes."""
    headline: str
    notes: list[str]
    found: bool
    """False when the data can't answer; the text then says why."""
    period: DateSpan
    simulated: bool

    @classmethod
    def of(cls, account: Account, told: Sequence[Text], notes: Sequence[Text], language: Language, **rest: Any) -> Self:
        days = wording.days(account.period)
        closing = [Text(f"Days read: {days.en}.", f"数据范围：{days.zh}。")] + [SIMULATED] * account.workspace.demo
        return cls(
            text=lines([*told, *notes, *closing]).to(language),
            headline=told[0].to(language),
            notes=[note.to(language) for note in notes],
            period=DateSpan.of(account.period),
            simulated=account.workspace.demo,
            **rest,
        )


class Insights(Answer):
    count: int
    findings: list[Insight]
    """The most money first, up to 100."""
    negative_keywords: list[NegativeKeywords] = Field(default_factory=list)
    """All the wasteful search terms that are safe to exclude."""

    def as_tool_result(self, context: ToolContext) -> ToolResult:
        told = self.findings[:MOST_TOLD]
        data = self.model_dump(mode="json", include={"headline", "notes", "found", "period", "simulated", "count"})
        data["findings"] = [each.model_dump(mode="json", exclude={"chart"}) for each in self.findings[: 4 * MOST_TOLD]]
        views: list[View] = [each.chart for each in told[:2] if each.chart]
        if len(self.findings) > 1:
            views.append(self._table(context.language))
        if self.negative_keywords:
            views.append(self._negatives(context.language))
            data["negative_keywords"] = views[-1].model_dump()["rows"][:MOST_LISTED]
        return ToolResult(text=self.text, data=data, views=views, offer=_offer(context, told), empty=not self.found)

    def _table(self, language: Language) -> Table:
        return Table(
            title=Text("Findings", "发现").to(language),
            columns=[
                Column(key="title", label=Text("Finding", "发现").to(language)),
                Column(key="at_stake", label=Text("At stake", "涉及金额").to(language), format="money"),
            ],
            rows=[{"title": f.title, "at_stake": f"{f.at_stake}", "currency": f.currency} for f in self.findings],
            simulated=self.simulated,
        )

    def _negatives(self, language: Language) -> Table:
        return Table(
            title=Text("Negative keywords to add", "建议添加的否定词").to(language),
            columns=[
                Column(key=name, label=wording.capitalised(wording.GROUPING_NAMES[name]).to(language))
                for name in ("search_term", "campaign")
            ],
            rows=[{"search_term": t, "campaign": each.campaign} for each in self.negative_keywords for t in each.terms],
            simulated=self.simulated,
        )


@sharing_days
async def budget_limited(runtime: Runtime, workspace: Workspace, asked: Scope, language: Language) -> Insights:
    account = await asked.read(runtime, workspace, winners.FEWEST_DAYS)
    return _reply(account, "budget_limited", await winners.find(runtime, account), language)


@sharing_days
async def wasted(runtime: Runtime, workspace: Workspace, asked: WasteRequest, language: Language) -> Insights:
    account = await asked.read(runtime, workspace)
    return _reply(account, "waste", await waste.find(runtime, account, asked.by, asked.lag_days), language)


@sharing_days
async def fatigued(runtime: Runtime, workspace: Workspace, asked: Scope, language: Language) -> Insights:
    account = await asked.read(runtime, workspace, fatigue.FEWEST_DAYS, with_earlier=False)
    return _reply(account, "fatigue", await fatigue.find(runtime, account), language)


def chart_of(trend: Trend, account: Account, currency: str, language: Language) -> Chart:
    figure = exhibits.column(trend.metric, language)

    def cell(value: float) -> Cell:
        if math.isnan(value):
            return None
        return f"{Money(Decimal(value), currency).rounded()}" if figure.format == "money" else round(value, 2)

    keys = [f"line{number}" for number in range(len(trend.lines))]
    return Chart(
        kind="line",
        title=Text(f"{figure.label} by day", f"每日{figure.label}").to(language),
        x=Column(key="date", label=Text("Day", "日期").to(language)),
        series=[
            Column(key=key, label=name.to(language), format=figure.format)
            for key, name in zip(keys, trend.lines, strict=True)
        ],
        rows=[
            {"date": f"{day}", **dict(zip(keys, map(cell, values), strict=True))}
            for day, *values in zip(trend.days, *trend.lines.values(), strict=True)
        ],
        currency=currency,
        simulated=account.workspace.demo,
    )


def _reply(account: Account, kind: Kind, survey: Survey, language: Language) -> Insights:
    findings = by_money(account, survey.findings)
    told, notes = [_headline(kind, findings, survey)], survey.notes
    if not survey.examined and not notes:
        notes = [_NEEDS[kind]]
    for each in findings[:MOST_TOLD]:
        title = Text(f"• {each.title.en}.", f"• {each.title.zh}。")
        told.append(sentences(filter(None, [title, each.evidence, each.advice])))
    if survey.examined and not all(account.ordinary_days(id_).all() for id_ in account.asked):
        notes.append(Text("Promotion days are not taken as the standard.", "促销日不作为判断基准。"))
    terms: defaultdict[str, list[str]] = defaultdict(list)
    for each in findings:
        if each.negative_keyword:
            terms[each.campaign_id].append(each.negative_keyword)
    return Insights.of(
        account,
        told,
        notes,
        language,
        found=bool(survey.examined),
        count=len(findings),
        findings=[_insight(account, each, language) for each in findings[:MOST_LISTED]],
        negative_keywords=[
            NegativeKeywords(campaign_id=id_, campaign=account.campaigns[id_].label, terms=listed)
            for id_, listed in terms.items()
        ],
    )


def _headline(kind: Kind, findings: Sequence[Finding], survey: Survey) -> Text:
    if not survey.examined:
        return Text("There is not enough data to tell.", "数据不足，暂时无法判断。")
    if not findings:
        return _NONE[kind]
    names = wording.listed([wording.same(each.subject) for each in findings])
    if kind == "budget_limited":
        return Text(f"Doing well and limited by budget: {names.en}.", f"效果好但受预算限制：{names.zh}。")
    if kind == "fatigue":
        return Text(f"Wearing out: {names.en}.", f"正在衰退的素材：{names.zh}。")
    totals: defaultdict[str, Decimal] = defaultdict(Decimal)
    for each in findings:
        totals[each.at_stake.currency] += each.at_stake.amount
    money = joined((wording.same(f"{Money(amount, code)}") for code, amount in totals.items()), " and ", "、")
    return Text(f"{money.en} looks wasted, on {names.en}.", f"疑似空耗 {money.zh}：{names.zh}。")


def _insight(account: Account, finding: Finding, language: Language) -> Insight:
    currency = finding.at_stake.currency
    return Insight(
        kind=finding.kind,
        campaign_id=finding.campaign_id,
        level=finding.level,
        subject=finding.subject,
        subject_id=finding.subject_id,
        ad_group_id=finding.ad_group_id,
        title=finding.title.to(language),
        evidence=finding.evidence.to(language),
        advice=finding.advice.to(language) if finding.advice else None,
        at_stake=finding.at_stake.rounded(),
        currency=currency,
        changes=finding.changes,
        chart=chart_of(finding.trend, account, currency, language) if finding.trend else None,
    )


def _offer(context: ToolContext, told: Sequence[Insight]) -> Offer | None:
    """Only what the answer spelt out, and the question names it again, since a model may reword the answer."""
    ready = [each for each in told if each.changes]
    if not (ready and context.caller.role.covers(Role.OPERATOR)):
        return None
    subjects = defaultdict(list)
    for each in ready:
        subjects[_VERBS[each.changes[0]["kind"]]].append(wording.same(each.subject))
    named = {verb: joined(names, zh="、") for verb, names in subjects.items()}
    what = joined(
        (Text(f"{verb.en} {names.en}", f"为 {names.zh} 提交{verb.zh}") for verb, names in named.items()), ", and ", "、"
    )
    changes = proposals.together(change for each in ready for change in each.changes)
    return Offer(
        question=Text(f"Shall I propose {what.en}?", f"要{what.zh}的审批吗？").to(context.language),
        call=Call(name="propose_changes", arguments={"changes": changes}),
    )
