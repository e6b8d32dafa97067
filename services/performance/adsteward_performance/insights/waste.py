"""Spend that should have brought conversions by now, and did not."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, partial
from typing import NamedTuple, get_args

import numpy as np

from adsteward.errors import Invalid
from adsteward.money import Money
from adsteward.periods import Period
from adsteward.runtime import Runtime
from adsteward.text import Text
from adsteward_performance import queries, wording
from adsteward_performance.columns import ColumnReading, Parts
from adsteward_performance.insights import proposals, tracking
from adsteward_performance.insights.account import Account, history_of
from adsteward_performance.insights.lag import USUAL_LAG_DAYS, Lag
from adsteward_performance.insights.negatives import ConvertingTerms
from adsteward_performance.insights.series import with_cpa
from adsteward_performance.insights.statistics import FALSE_DISCOVERIES, discoveries, p_so_few
from adsteward_performance.insights.types import Finding, Level, Survey
from adsteward_performance.sql.queries import MAX_GROUPS
from adsteward_performance.types import TERMS, Grouping, Question, Sums

LEVELS: tuple[Level, ...] = get_args(Level)
FEWEST_FOR_A_RATE = 10
FAR_OVER_TARGET = 3
WORTH_TESTING = -math.log(FALSE_DISCOVERIES)
"""With fewer conversions expected, not even a zero is unlikely. Leaving these out spares the rest their number."""

_TARGET, _OWN, _ACCOUNT = (
    Text("the target CPA", "目标转化成本"),
    Text("the campaign's CPA", "该计划的转化成本"),
    Text("the account's CPA", "账户的转化成本"),
)


class Spender(NamedTuple):
    """A campaign, or something in one, all of whose rows know their spend and conversions."""

    campaign_id: str
    id: str
    settled: float
    """Its spend, less the share whose conversions are still to come."""
    conversions: float
    revenue: float
    sums: Callable[[], Sums]
    """The exact figures, which only a finding needs."""


@dataclass(frozen=True)
class _Yardstick:
    cpa: Decimal
    conversions: float
    """How many it rests on. A target is exact."""
    name: Text


async def find(runtime: Runtime, account: Account, by: Level | None = None, lag_days: int = USUAL_LAG_DAYS) -> Survey:
    lag = Lag(lag_days, account.last_day)
    wanted = [by] if by else LEVELS
    read = dict(
        zip(wanted, await asyncio.gather(*(_read(runtime, account, level, lag) for level in wanted)), strict=True)
    )
    levels = {level: spenders for level, spenders in read.items() if spenders is not None}
    survey = await asyncio.to_thread(judge, account, levels, lag)
    survey.notes += [_too_many(level) for level in wanted if level not in levels]
    if by and survey.examined and not survey.findings:
        survey.notes.insert(0, _only_at(by))
    if any(finding.negative_keyword for finding in survey.findings):
        converting = await _converting_terms(runtime, account)
        survey.findings = await asyncio.to_thread(lambda: [_protected(each, converting) for each in survey.findings])
    return survey


def judge(account: Account, levels: Mapping[Level, Sequence[Spender]], lag: Lag) -> Survey:
    doubted = tracking.doubted(account, lag)
    yardsticks = _yardsticks(account, doubted)
    survey = Survey()
    found: defaultdict[str, defaultdict[Level, list[Finding]]] = defaultdict(lambda: defaultdict(list))
    # In a campaign that never converts, no part is worse than another.
    converting = {id_: each for id_, each in yardsticks.items() if account.totals[id_].value("conversions")}
    for level, spenders in levels.items():
        campaigns = yardsticks if level == "campaign" else converting
        judged = [each for each in spenders if each.campaign_id in campaigns and each.settled > 0]
        survey.examined += len(judged)
        for spender in _wasteful(level, judged, yardsticks):
            found[spender.campaign_id][level].append(_finding(account, level, spender, yardsticks[spender.campaign_id]))
    # Levels cut the same money in different ways, so each campaign is shown at the one that finds the most.
    for by_level in found.values():
        survey.findings += max(by_level.values(), key=lambda findings: sum(each.at_stake.amount for each in findings))
    if "campaign" not in levels:
        yardsticks = converting
    survey.notes = _unjudged(account, doubted, yardsticks) + (lag.note(account.period) if survey.examined else [])
    if any(len(by_level) > 1 for by_level in found.values()):
        survey.notes.append(
            Text(
                "No money is counted twice: each campaign is shown at one level. Ask for a level to see all of it.",
                "为避免重复计算，每个计划只按一个层级列出。指定层级可查看该层级的全部结果。",
            )
        )
    return survey


def _wasteful(level: Level, spenders: Sequence[Spender], yardsticks: Mapping[str, _Yardstick]) -> list[Spender]:
    tested, cases = [], []
    for spender in spenders:
        yardstick = yardsticks[spender.campaign_id]
        if (expected := spender.settled / float(yardstick.cpa)) < WORTH_TESTING:
            continue
        seen = spender.conversions
        if not (seen or spender.revenue):
            cases.append((0.0, expected, yardstick.conversions))
        elif seen and yardstick.name == _TARGET and level not in TERMS:
            cases.append((seen, expected / FAR_OVER_TARGET, yardstick.conversions))
        else:
            cases.append((0.0, 0.0, math.inf))  # never flagged, but one of those that were looked at
        tested.append(spender)
    believed = discoveries(p_so_few(*np.array(cases).T)) if cases else []
    return [spender for spender, real in zip(tested, believed, strict=True) if real]


def _yardsticks(account: Account, doubted: set[str]) -> dict[str, _Yardstick]:
    """A promotion converts better than other days, so its days set no standard."""
    own = {
        id_: with_cpa(account.daily[id_].total(account.ordinary_days(id_)) if id_ in account.daily else totals)
        for id_, totals in account.totals.items()
        if id_ not in doubted and totals.knows("cpa")
    }
    accounts = Sums.of(own.values()).by_currency()
    found = {}
    for id_, sums in own.items():
        target = account.goals.of(id_).target_cpa
        yardstick = (
            _Yardstick(target, math.inf, _TARGET)
            if target
            else _measured(sums, _OWN) or _measured(accounts.get(account.campaigns[id_].currency, Sums()), _ACCOUNT)
        )
        if yardstick:
            found[id_] = yardstick
    return found


def _measured(sums: Sums, name: Text) -> _Yardstick | None:
    cpa, conversions = sums.value("cpa"), sums.value("conversions") or 0
    return _Yardstick(cpa, float(conversions), name) if cpa and conversions >= FEWEST_FOR_A_RATE else None


def _unjudged(account: Account, doubted: set[str], yardsticks: Mapping[str, _Yardstick]) -> list[Text]:
    reasons: defaultdict[Text, list[Text]] = defaultdict(list)
    for id_ in (id_ for id_ in account.asked if id_ not in yardsticks):
        if id_ in doubted:
            reason = Text(
                "conversions stopped or never came. Check the conversion tracking before pausing anything",
                "转化中断或从未回传，请先检查转化追踪，再考虑暂停",
            )
        elif account.totals[id_].value("conversions") == 0:
            reason = Text("there are no conversions in the whole campaign", "整个计划都没有转化")
        elif account.totals[id_].knows("cpa"):
            reason = Text("too few conversions to go by. Set a target CPA", "转化太少，没有参照，请设置目标转化成本")
        else:
            reason = Text("the data has no conversions or no spend", "数据中没有转化数或消耗")
        reasons[reason].append(wording.same(account.campaigns[id_].label))
    whose = {reason: wording.listed(labels) for reason, labels in reasons.items()}
    return [Text(f"Not judged: {who.en}: {why.en}.", f"未判断 {who.zh}：{why.zh}。") for why, who in whose.items()]


def _only_at(level: Level) -> Text:
    """A campaign that is sound as a whole may still hold a wasteful ad."""
    name = wording.GROUPING_NAMES[level]
    return Text(
        f"That is by {name.en} alone. Ask “where are we wasting money?” to look at every level.",
        f"以上只按{name.zh}判断。问「哪里在空耗」可以检查所有层级。",
    )


def _too_many(level: Level) -> Text:
    name = wording.GROUPING_NAMES[level]
    return Text(
        f"Over {MAX_GROUPS:,} rows by {name.en} were not read. Ask for fewer days or campaigns.",
        f"按{name.zh}的数据超过 {MAX_GROUPS:,} 行，未作分析。请缩小日期或投放计划的范围。",
    )


def _finding(account: Account, level: Level, spender: Spender, yardstick: _Yardstick) -> Finding:
    campaign, sums = account.campaigns[spender.campaign_id], spender.sums()
    subject, what = account.name(level, campaign.id, spender.id), wording.capitalised(wording.GROUPING_NAMES[level])
    who = Text(f"{what.en} “{subject}” in {campaign.label}", f"{campaign.label} 的{what.zh}「{subject}」")
    who = Text(subject, f"{subject} ") if level == "campaign" else who
    spend, conversions = sums.value("spend") or Decimal(0), sums.value("conversions") or Decimal(0)
    spent, seen, cpa = wording.figure(sums, "spend"), wording.figure(sums, "conversions"), yardstick.cpa
    expected, usual = f"{spender.settled / float(cpa):,.0f}", Money(cpa, campaign.currency)
    if conversions:
        fault, remedy = Text("costs far more than the target", "成本远超目标"), proposals.cut_back()
    elif level == "campaign" and account.earlier.get(campaign.id, Sums()).value("conversions"):
        fault, remedy = Text("has stopped converting", "不再有转化"), proposals.check_tracking()
    else:
        fault = Text("spends without converting", "有消耗但没有转化")
        remedy = proposals.stop(account, campaign, level, spender.id)
    return Finding(
        kind="waste",
        campaign_id=campaign.id,
        level=level,
        subject=subject,
        title=Text(f"{who.en} {fault.en}", f"{who.zh}{fault.zh}"),
        evidence=Text(
            f"Spend {spent.en}, conversions {seen.en}. "
            f"At {yardstick.name.en} of {usual}, about {expected} would have been reported by now.",
            f"消耗 {spent.zh}，转化数 {seen.zh}。按{yardstick.name.zh} {usual} 计算，到现在应有约 {expected} 个转化。",
        ),
        at_stake=Money(spend - conversions * cpa, campaign.currency),
        changes=remedy.changes,
        advice=remedy.advice,
        negative_keyword=subject if level == "search_term" else None,
    )


def _protected(finding: Finding, converting: ConvertingTerms | None) -> Finding:
    if finding.negative_keyword and not converting:
        advice = Text(
            "Before excluding it, check that no similar term converts: there are too many to look through.",
            "搜索词太多，无法逐一核对。添加否定词前，请确认没有相近的词带来转化。",
        )
        return replace(finding, negative_keyword=None, advice=advice, changes=[])
    if not (finding.negative_keyword and converting and (term := converting.protecting(finding.negative_keyword))):
        return finding
    advice = Text(
        f"It is kept off the negative keywords, since “{term}” converts. Check its bid and landing page.",
        f"由于「{term}」有转化，未将它列为否定词。请检查出价和落地页。",
    )
    return replace(finding, negative_keyword=None, advice=advice, changes=[])


async def _read(runtime: Runtime, account: Account, level: Level, lag: Lag) -> list[Spender] | None:
    """None if there are too many. Recent days are read in two bands and not one by one: there may be 100,000 terms."""
    if not account.asked:
        return []
    groupings: tuple[Grouping, ...] = ("campaign",) if level == "campaign" else ("campaign", level)

    async def read(period: Period) -> ColumnReading:
        question = Question(period, groupings, tuple(account.asked))
        return await queries.read_columns(runtime, account.workspace.id, question)

    try:
        whole = await read(account.period)
        if not (span := whole.span):
            return []
        if whole.has_period_totals or span.end < account.period.end:
            lag = replace(lag, last_day=min(span.end, lag.last_day))
        bands = {band: (await read(band)).parts for band in lag.provisional(account.period)}
    except Invalid:  # too many groups, which must not cost the other levels
        return None
    return await asyncio.to_thread(_spenders, account, groupings, whole.parts, bands, lag, span)


def _spenders(
    account: Account, groupings: Sequence[Grouping], whole: Parts, bands: Mapping[Period, Parts], lag: Lag, span: Period
) -> list[Spender]:
    groups = whole.grouped(*groupings)
    spend = groups.values("spend")
    settled = np.append(spend, 0)  # the last takes what only a band has
    for band, parts in bands.items():
        recent, to_come = parts.grouped(*groupings), 1 - lag.reported(min(band.end, lag.last_day))
        settled[recent.places_in(groups)] -= recent.values("spend") * to_come
    shares = _settled_shares(account, lag, span)
    settled = np.minimum(settled[:-1], spend * [shares[key[0]] for key in groups.keys])
    known = np.isfinite(groups.added(whole["spend"] + whole["conversions"]))
    figures = zip(
        settled.tolist(), groups.values("conversions").tolist(), groups.values("revenue").tolist(), strict=True
    )
    return [
        Spender(key[0], key[-1], *own, partial(groups.total, number))
        for number, (key, own) in enumerate(zip(groups.keys, figures, strict=True))
        if key[-1] and known[number]
    ]


def _settled_shares(account: Account, lag: Lag, span: Period) -> dict[str, float]:
    """Of an even spend over each campaign's days. It covers period reports, and files that end before the others."""

    @cache
    def share(lag: Lag, days: Period) -> float:
        return sum(map(lag.reported, days.dates())) / days.days

    def of(campaign_id: str) -> float:
        if not (series := account.daily.get(campaign_id)):
            return share(lag, span)
        last = min(series.span.end, span.end)
        ended = last < account.period.end and account.campaigns[campaign_id].read_only
        days = Period(min(max(series.span.start, span.start), last), last)
        return share(replace(lag, last_day=min(last, lag.last_day)) if ended else lag, days)

    return {id_: of(id_) for id_ in account.asked}


async def _converting_terms(runtime: Runtime, account: Account) -> ConvertingTerms | None:
    """In any campaign, from 90 days before the period until today. None if there are too many terms to read."""
    days = Period(history_of(account.period).start, max(account.today, account.period.end))
    terms: set[str] = set()
    # A period report may displace another in a longer period, so then the period itself is read as well.
    for period in (days, account.period):
        try:
            reading = await queries.read_columns(runtime, account.workspace.id, Question(period, ("search_term",)))
        except Invalid:
            return None
        terms.update(reading.parts.table["search_term"].filter(reading.parts["conversions"] > 0).to_pylist())
        if not reading.has_period_totals:
            break
    return await asyncio.to_thread(lambda: ConvertingTerms(sorted(terms)))
