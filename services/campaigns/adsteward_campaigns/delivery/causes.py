"""What keeps a campaign from spending, and what to do about it. No I/O."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from adsteward.money import Money
from adsteward.text import Text, sentences
from adsteward_campaigns.accounts.types import Account
from adsteward_campaigns.platforms.types import Node
from adsteward_campaigns.types import Mirrored

BUDGET_USED = Decimal("0.9")
TARGET_TOO_FAR = Decimal("1.3")

_LOCAL = Text(
    "It is in the local account, which reaches no ad platform. Connect an ad account to run ads.",
    "它在本地账户中，没有连接任何广告平台。请连接广告账户后再投放。",
)


@dataclass(frozen=True)
class Cause:
    text: Text
    stops: bool
    """Whether nothing can be spent. If not, it only holds spend back."""
    gives_spend: bool = False
    """Whether its text has the daily spend."""


@dataclass(frozen=True)
class Recent:
    """The last seven whole days. None is unknown."""

    daily_spend: Decimal | None = None
    cpa: Decimal | None = None
    roas: Decimal | None = None


def causes_of(
    account: Account, campaign: Mirrored, below: Sequence[Mirrored], recent: Recent, today: date, simulated: bool
) -> list[Cause]:
    """Those that stop it first, from the account down."""
    found = [Cause(each, stops=True) for each in account.obstacles]
    found += _own(campaign, today, stops=True)
    if account.local and not simulated:
        found.append(Cause(_LOCAL, stops=True))
    found += _below([each for each in below if each.node.status != "removed"], today)
    found += _money(campaign, [campaign, *below], recent, account.currency)
    return sorted(found, key=lambda cause: not cause.stops)


def _own(item: Mirrored, today: date, stops: bool) -> Iterator[Cause]:
    """`stops` says whether the campaign stands or falls with this part of it."""
    node, name = item.node, item.label
    if reason := _why_off(item, today):
        yield Cause(reason, stops)
    elif node.review == "limited":
        limited = Text(
            f"{name} was approved with limits{_reasons(node).en}.", f"{name} 审核通过但受限{_reasons(node).zh}。"
        )
        yield Cause(limited, stops=False)
    if node.status == "active":
        for obstacle in node.obstacles:
            yield Cause(Text(f"{name}: {obstacle.en}", f"{name}：{obstacle.zh}"), stops=False)


def _why_off(item: Mirrored, today: date) -> Text | None:
    node, name = item.node, item.label
    if node.status == "removed":
        return Text(f"{name} was removed on the platform.", f"{name} 已在平台上删除。")
    if node.status == "paused":
        return Text(f"{name} is paused.", f"{name} 已暂停。")
    if node.end_date and node.end_date < today:
        return Text(
            f"{name} ended on {node.end_date}. Extend it on the platform.",
            f"{name} 已于 {node.end_date} 结束，请到平台上延长投放日期。",
        )
    if node.start_date and node.start_date > today:
        return Text(f"{name} does not start until {node.start_date}.", f"{name} 要到 {node.start_date} 才开始投放。")
    if node.review == "rejected":
        return Text(
            f"{name} was rejected in review{_reasons(node).en}. Edit it or appeal on the platform.",
            f"{name} 审核未通过{_reasons(node).zh}，请到平台上修改或申诉。",
        )
    if node.review == "pending":
        return Text(f"{name} is still in review.", f"{name} 还在审核中。")
    return None


def _below(items: Sequence[Mirrored], today: date) -> Iterator[Cause]:
    """A paused ad beside one that runs is a choice, and no cause."""
    groups = [each for each in items if each.node.level == "ad_group"]
    live_groups = {group.id for group in groups if not _why_off(group, today)}
    ads = [each for each in items if each.parent_id in live_groups]
    # Some campaigns have no ads on record, such as Performance Max, and so no proof that nothing can run.
    with_ads = {each.parent_id for each in items if each.node.level == "ad"}
    dead = bool(groups) and live_groups <= with_ads and all(_why_off(ad, today) for ad in ads)
    for item in (*groups, *ads):
        if dead or item.node.status == "active":
            yield from _own(item, today, stops=dead)


def _money(campaign: Mirrored, items: Sequence[Mirrored], recent: Recent, currency: str) -> Iterator[Cause]:
    running = [each for each in items if each.node.status == "active"]
    budget = sum((each.node.daily_budget or Decimal(0) for each in running), Decimal(0))
    if budget and recent.daily_spend and recent.daily_spend >= BUDGET_USED * budget:
        spent, whole = Money(recent.daily_spend, currency), Money(budget, currency)
        used = Text(
            f"It spends {spent} a day of its {whole} budget, so the budget is the limit.",
            f"日均消耗 {spent}，日预算 {whole}，预算已基本用完。",
        )
        yield Cause(used, stops=False, gives_spend=True)
        return
    if (others := campaign.node.budget_campaigns - 1) > 0:
        shared = Text(f"It shares its budget with {others} more.", f"它与另外 {others} 个计划共用预算。")
        yield Cause(shared, stops=False)
    yield from (Cause(text, stops=False) for each in running if (text := _out_of_reach(each, recent, currency)))


def _out_of_reach(item: Mirrored, recent: Recent, currency: str) -> Text | None:
    kind, target, name = item.node.takes_target, item.node.target, item.label
    if kind == "target_cpa" and target and recent.cpa and recent.cpa > TARGET_TOO_FAR * target:
        aim, real = Money(target, currency), Money(recent.cpa, currency)
        gap = Text(
            f"{name} aims at a CPA of {aim}, and gets {real}.", f"{name} 的目标转化成本是 {aim}，实际为 {real}。"
        )
    elif kind == "target_roas" and target and recent.roas and target > TARGET_TOO_FAR * recent.roas:
        gap = Text(
            f"{name} aims at a ROAS of {target:.2f}, and gets {recent.roas:.2f}.",
            f"{name} 的目标 ROI 是 {target:.2f}，实际为 {recent.roas:.2f}。",
        )
    else:
        return None
    return sentences([gap, Text("A target out of reach makes the platform bid less.", "目标过高时，平台会减少出价。")])


def _reasons(node: Node) -> Text:
    said = ", ".join(node.review_reasons)
    return Text(f" ({said})", f"（{said}）") if said else Text("", "")
