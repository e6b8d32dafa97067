"""Finding what has spent a stop-loss's amount without a conversion."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import Connection

from adsteward.identity import Workspace
from adsteward.money import Money
from adsteward.periods import DAY, Period
from adsteward.runtime import Runtime
from adsteward.text import Text
from adsteward_approval.mandates import queries
from adsteward_approval.mandates.types import Bounds, StopLoss
from adsteward_approval.queries import executed_changes
from adsteward_campaigns.accounts.queries import list_accounts
from adsteward_campaigns.queries import find_nodes, list_campaigns
from adsteward_performance.alerts.queries import campaigns_with_broken_tracking
from adsteward_performance.queries import Question, Sums, read

CAMPAIGNS_A_QUERY = 100
_ROUNDING = Decimal("0.01")

Days = dict[date, Sums]


class Watched(NamedTuple):
    id: str
    campaign_id: str
    label: str
    running: bool
    counts_after: date


class Loss(NamedTuple):
    node: Watched
    spent: Money
    period: Period

    @property
    def told(self) -> Text:
        label, start, end = self.node.label, self.period.start, self.period.end
        return Text(
            f"{label} spent {self.spent} from {start} to {end}, with no conversion.",
            f"{label} 在 {start} 至 {end} 花费 {self.spent}，没有转化。",
        )


@dataclass
class Findings:
    losses: list[Loss] = field(default_factory=list)
    resting: list[str] = field(default_factory=list)
    """What has spent lately and is paused. Whoever starts it again is not to be overruled for that spend."""


def loss_of(rule: StopLoss, node: Watched, days: Mapping[date, Sums], today: date) -> Loss | None:
    """A conversion on any of the days saves it, even on one whose spend does not count."""
    if any(_conversions(sums) != 0 for sums in days.values()):
        return None
    last = today - rule.grace_days * DAY
    first = max(last - (rule.days - 1) * DAY, node.counts_after + DAY)
    parts = [part for day, sums in days.items() if first <= day <= last for part in sums.parts]
    spent = Sums([part for part in parts if part.currency == rule.currency]).value("spend") or Decimal(0)
    return Loss(node, Money(spent, rule.currency), Period(first, last)) if spent >= rule.spend else None


async def find(runtime: Runtime, workspace: Workspace, rule: StopLoss, bounds: Bounds, since: datetime) -> Findings:
    """`since` is when the rule began."""
    now = runtime.now()
    today, found = workspace.day_of(now), Findings()
    period = Period(today - (rule.grace_days + rule.days - 1) * DAY, today)
    watched, doubted = await runtime.db.read(_watched, workspace, rule, bounds, since, now)
    campaign_ids = list(watched)
    for start in range(0, len(campaign_ids), CAMPAIGNS_A_QUERY):
        some = tuple(campaign_ids[start : start + CAMPAIGNS_A_QUERY])
        totals = parts = await _days(runtime, workspace, Question(period, ("campaign", "date"), some))
        if rule.level != "campaign":
            parts = await _days(runtime, workspace, Question(period, ("campaign", rule.level, "date"), some))
        for campaign_id, by_node in parts.items():
            whole = totals[campaign_id].get(campaign_id, {})
            trusted = campaign_id not in doubted and _is_complete(whole, list(by_node.values()), today)
            for node in watched[campaign_id]:
                if not (days := by_node.get(node.id)):
                    continue
                if not node.running:
                    found.resting += [node.id] if max(days) > node.counts_after else []
                elif trusted and (loss := loss_of(rule, node, days, today)):
                    found.losses.append(loss)
    return found


def _is_complete(campaign: Days, parts: Sequence[Days], today: date) -> bool:
    """Whether its data is fresh, and has no conversion that is unknown or that belongs to an unknown part."""
    if not campaign or max(campaign) < today - DAY:
        return False
    for day, sums in campaign.items():
        split = sum(_conversions(days[day]) or 0 for days in parts if day in days)
        if (total := _conversions(sums)) is None or total - split > _ROUNDING:
            return False
    return True


def _conversions(sums: Sums) -> Decimal | None:
    return None if sums.knows_in_part("conversions") else sums.value("conversions")


async def _days(runtime: Runtime, workspace: Workspace, question: Question) -> dict[str, dict[str, Days]]:
    """By campaign, and by the grouping before the date."""
    found: defaultdict[str, dict[str, Days]] = defaultdict(dict)
    for key, sums in (await read(runtime, workspace.id, question)).groups.items():
        if isinstance(day := key[-1], date) and key[-2]:
            found[str(key[0])].setdefault(str(key[-2]), {})[day] = sums
    return found


def _watched(
    connection: Connection, workspace: Workspace, rule: StopLoss, bounds: Bounds, since: datetime, now: datetime
) -> tuple[dict[str, list[Watched]], set[str]]:
    """What the rule could pause, by campaign, and the campaigns whose figures can't be trusted."""
    campaigns = {c.id: c for c in list_campaigns(connection, workspace.id) if not c.read_only and bounds.covers(c.id)}
    after = queries.marks(connection, workspace.id)
    recently = max(since, now - (rule.days + rule.grace_days + 1) * DAY)
    for executed in executed_changes(connection, workspace.id, recently, now + DAY):
        if (own := executed.fields).get("status") == "active" and executed.campaign_id:
            node_id = own.get("ad_id") or own.get("ad_group_id") or executed.campaign_id
            after[node_id] = max(after.get(node_id, date.min), workspace.day_of(executed.at))
    outside = queries.restarted_outside(connection, workspace.id, recently)
    watched = defaultdict(list)
    for each in find_nodes(connection, workspace.id, rule.level):
        if campaign := campaigns.get(each.campaign_id):
            running = each.node.status == campaign.status == "active"
            restarted = outside.get((campaign.id, each.node.name))
            day = max(after.get(each.id, date.min), workspace.day_of(restarted) if restarted else date.min)
            watched[campaign.id].append(Watched(each.id, campaign.id, each.label, running, day))
    stale = {each.id for each in list_accounts(connection, workspace.id) if each.is_stale(now) or not each.writable}
    doubted = {id_ for id_, campaign in campaigns.items() if campaign.account in stale}
    return watched, doubted | campaigns_with_broken_tracking(connection, workspace.id)
