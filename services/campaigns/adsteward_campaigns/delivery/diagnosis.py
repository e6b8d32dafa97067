"""The answer to "why isn't this spending?", from the mirror and the last week's figures."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from adsteward.identity import Workspace
from adsteward.money import Money
from adsteward.periods import Period
from adsteward.runtime import Runtime
from adsteward.schemas import Reply
from adsteward.text import SIMULATED, Language, Text, lines
from adsteward_campaigns import queries
from adsteward_campaigns.accounts.queries import list_accounts
from adsteward_campaigns.accounts.types import Account, local_account
from adsteward_campaigns.delivery.causes import Cause, Recent, causes_of
from adsteward_campaigns.tables import NODE_TABLES
from adsteward_campaigns.types import LEVELS, Campaign, Mirrored
from adsteward_performance.queries import Question, Sums, read

DAYS = 7
MOST_LINES = 12

_NOTHING_FOUND = Text(
    "Its status, review results, dates and budget show no obstacle. If it spends too little, look at its bids and how "
    "narrow its audience is.",
    "状态、审核、投放日期和预算都没有问题。如果消耗偏少，请检查出价是否偏低、定向是否过窄。",
)


class Obstacle(Reply):
    campaign_id: str
    text: str
    stops: bool
    """Whether nothing can be spent. If not, it only holds spend back."""


class Diagnosis(Reply):
    text: str
    """The main cause first."""
    obstacles: list[Obstacle]


@dataclass(frozen=True)
class _Case:
    account: Account
    campaign: Mirrored
    below: list[Mirrored]


async def diagnose(runtime: Runtime, workspace: Workspace, campaign_id: str | None, language: Language) -> Diagnosis:
    """With no campaign, all that are switched on."""
    now, only = runtime.now(), (campaign_id,) if campaign_id else ()
    named = await runtime.db.read(queries.get_campaign, workspace.id, campaign_id) if campaign_id else None
    cases = await runtime.db.scan(_cases, workspace, campaign_id)
    week = await read(
        runtime, workspace.id, Question(Period.last_days(DAYS, workspace.day_of(now)), ("campaign",), only)
    )
    recents = {str(key[0]): _recent(sums, len(week.days)) for key, sums in week.groups.items()}
    found = {
        case.campaign.id: causes_of(
            case.account,
            case.campaign,
            case.below,
            recents.get(case.campaign.id, Recent()),
            now.astimezone(ZoneInfo(case.account.timezone)).date(),
            workspace.demo,
        )
        for case in cases
    }
    told = _one(named, found.get(named.id), recents.get(named.id, Recent())) if named else _all(cases, found)
    accounts = {case.account.id: case.account for case in cases if not case.account.local}
    told += [_freshness(account, workspace, now) for account in accounts.values()]
    told += [SIMULATED] * workspace.demo
    return Diagnosis(
        text=lines(told).to(language),
        obstacles=[
            Obstacle(campaign_id=id_, text=cause.text.to(language), stops=cause.stops)
            for id_, causes in found.items()
            for cause in causes
        ],
    )


def _cases(connection: Connection, workspace: Workspace, campaign_id: str | None) -> list[_Case]:
    accounts = {each.id: each for each in (local_account(workspace), *list_accounts(connection, workspace.id))}
    table = NODE_TABLES["campaign"]
    wanted = table.c.id == campaign_id if campaign_id else table.c.status == "active"
    below = defaultdict(list)
    for level in LEVELS[1:]:
        under = [NODE_TABLES[level].c.campaign_id == campaign_id] if campaign_id else []
        for item in queries.find_nodes(connection, workspace.id, level, *under):
            below[item.campaign_id].append(item)
    found = queries.find_nodes(connection, workspace.id, "campaign", wanted)
    return [_Case(accounts[each.account], each, below[each.id]) for each in found]


def _recent(sums: Sums, days: int) -> Recent:
    spend = sums.value("spend")
    return Recent(None if spend is None else spend / days, sums.value("cpa"), sums.value("roas"))


def _one(campaign: Campaign, causes: list[Cause] | None, recent: Recent) -> list[Text]:
    if causes is None:
        told = [
            Text(
                f"{campaign.label} is known only from a report, so its status, review results and budget can't be "
                "read. Connect its ad account to see them.",
                f"{campaign.label} 只来自导入的报表，无法读取状态、审核结果和预算。连接它的广告账户后即可查看。",
            )
        ]
    elif causes and causes[0].stops:
        first = causes[0].text
        told = [Text(f"It can't spend. {first.en}", f"无法投放：{first.zh}"), *_bullets([c.text for c in causes[1:]])]
    elif causes:
        held = Text(f"{campaign.label} is switched on, but held back:", f"{campaign.label} 已开启，但受到限制：")
        told = [held, *_bullets([cause.text for cause in causes])]
    else:
        told = [
            Text(f"Nothing on record stops {campaign.label}.", f"没有发现阻止 {campaign.label} 投放的原因。"),
            _NOTHING_FOUND,
        ]
    if any(cause.gives_spend for cause in causes or []):
        return told
    if recent.daily_spend is None:
        return [*told, Text(f"It has no figures for the last {DAYS} days.", f"最近 {DAYS} 天没有它的数据。")]
    spent = Money(recent.daily_spend, campaign.currency)
    return [*told, Text(f"It spent {spent} a day in the last {DAYS} days.", f"最近 {DAYS} 天日均消耗 {spent}。")]


def _all(cases: list[_Case], found: dict[str, list[Cause]]) -> list[Text]:
    if not cases:
        return [Text("No campaign whose status is known is switched on.", "已知状态的计划都没有开启。")]
    worst = [(case.campaign, found[case.campaign.id][0]) for case in cases if found[case.campaign.id]]
    worst.sort(key=lambda pair: not pair[1].stops)
    count, stopped = len(cases), sum(cause.stops for _, cause in worst)
    heading = Text(
        f"Campaigns switched on: {count:,}. Unable to spend: {stopped:,}. Held back: {len(worst) - stopped:,}.",
        f"已开启 {count:,} 个计划，其中 {stopped:,} 个无法投放，{len(worst) - stopped:,} 个受到限制。",
    )
    return [heading, *_bullets([_under(campaign.label, cause.text) for campaign, cause in worst])]


def _under(label: str, text: Text) -> Text:
    return text if text.en.startswith(label) else Text(f"{label}: {text.en}", f"{label}：{text.zh}")


def _bullets(texts: list[Text]) -> list[Text]:
    more = len(texts) - MOST_LINES
    shown = [*texts[:MOST_LINES], *[Text(f"and {more:,} more", f"另有 {more:,} 项")] * (more > 0)]
    return [Text(f"• {text.en}", f"• {text.zh}") for text in shown]


def _freshness(account: Account, workspace: Workspace, now: datetime) -> Text:
    name, at = account.label, workspace.minute_of(account.synced_at or now)
    old = Text(" It may have changed since.", "此后可能已有变化。") if account.is_stale(now) else Text("", "")
    return Text(
        f"{name.en} was last read at {at}.{old.en}",
        f"{name.zh}最近一次同步于 {at}。{old.zh}",
    )
