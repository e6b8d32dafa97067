from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, bindparam, func, or_, select

from adsteward.db.prepared import Prepared, Remembered
from adsteward.errors import Conflict, NotFound
from adsteward.keywords import normalised
from adsteward_campaigns.platforms.types import Level, Node
from adsteward_campaigns.tables import NODE_TABLES, ad_accounts, ad_groups, ads, campaigns, markets
from adsteward_campaigns.types import (
    ID_PREFIXES,
    LEVELS,
    LOCAL_ACCOUNT,
    Ad,
    AdGroup,
    AdGroupChoice,
    Campaign,
    CampaignTree,
    Creative,
    Mirrored,
)

__all__ = ["LOCAL_ACCOUNT", "Campaign", "get_campaign", "list_campaigns", "names_below_campaigns", "unknown_campaign"]

NODE = TypeAdapter(Node)

_WRITABLE = (campaigns.c.account == LOCAL_ACCOUNT) | ad_accounts.c.writes_enabled.is_(True)
_IN_WORKSPACE = (
    select(
        campaigns,
        ad_accounts.c.name.label("account_name"),
        ad_accounts.c.platform,
        (~_WRITABLE | (campaigns.c.status == "removed")).label("read_only"),
    )
    .outerjoin(ad_accounts, ad_accounts.c.id == campaigns.c.account)
    .where(campaigns.c.workspace_id == bindparam("workspace_id"))
    .order_by(campaigns.c.number)
)
_CAMPAIGNS = Remembered(_IN_WORKSPACE, lambda row: Campaign.model_validate(_fields(row._asdict())))
_ONE_CAMPAIGN = Prepared(_IN_WORKSPACE.where(campaigns.c.id == bindparam("id")))
_NODES = {
    level: select(table)
    .where(table.c.workspace_id == bindparam("workspace_id"), table.c.remote_id.is_not(None))
    .order_by(table.c.number)
    for level, table in NODE_TABLES.items()
}
_ONE_NODE = {level: Prepared(_NODES[level].where(NODE_TABLES[level].c.id == bindparam("id"))) for level in LEVELS}
_NAMES = Prepared(
    select(campaigns.c.id, campaigns.c.name, func.count().over().label("total"))
    .where(campaigns.c.workspace_id == bindparam("workspace_id"), campaigns.c.status != "removed")
    .order_by(campaigns.c.number)
    .limit(bindparam("limit"))
)


class AdState(NamedTuple):
    id: str
    ad_group_id: str
    creative_id: str | None
    running: bool
    """Whether it and its ad group are switched on."""


class RunningAd(NamedTuple):
    id: str
    campaign_id: str
    creative_id: str | None
    link: str | None


def list_campaigns(connection: Connection, workspace_id: str) -> list[Campaign]:
    """All of them, removed ones too, in order of creation. The caller must not change them."""
    return _CAMPAIGNS.read(connection, workspace_id=workspace_id)


def campaigns_after(connection: Connection, workspace_id: str, number: int, limit: int) -> list[Campaign]:
    statement = _IN_WORKSPACE.where(campaigns.c.number > number).limit(limit)
    rows = connection.execute(statement, {"workspace_id": workspace_id}).mappings()
    return [Campaign.model_validate(_fields(row)) for row in rows]


def first_names(connection: Connection, workspace_id: str, limit: int) -> tuple[dict[str, str], int]:
    """The names of the first campaigns by id, and how many campaigns there are. Removed ones are left out."""
    rows = _NAMES.rows(connection, workspace_id=workspace_id, limit=limit)
    return {row.id: row.name for row in rows}, rows[0].total if rows else 0


def get_campaign(connection: Connection, workspace_id: str, campaign_id: str) -> Campaign:
    return Campaign.model_validate(_campaign_fields(connection, workspace_id, campaign_id))


def market_is_open(connection: Connection, workspace_id: str) -> bool:
    return connection.execute(select(markets).where(markets.c.workspace_id == workspace_id)).first() is not None


def unknown_campaign(campaign_id: str) -> NotFound:
    return NotFound(f"There is no campaign {campaign_id} here.", f"这里没有投放计划 {campaign_id}。")


def get_tree(connection: Connection, workspace_id: str, campaign_id: str) -> CampaignTree:
    campaign = _campaign_fields(connection, workspace_id, campaign_id)

    def shown(level: Level) -> list[dict[str, Any]]:
        table = NODE_TABLES[level]
        below = select(table).where(table.c.workspace_id == workspace_id, table.c.campaign_id == campaign_id)
        rows = connection.execute(below.order_by(table.c.number)).mappings()
        return [_fields(row) for row in rows if row["status"] != "removed" or campaign["status"] == "removed"]

    groups = {group["id"]: AdGroup(**group, ads=[]) for group in shown("ad_group")}
    for ad in shown("ad"):
        creative = Creative(id=ad.get("creative_id", ""), headline=ad.get("headline", ""), format=ad.get("format", ""))
        if group := groups.get(ad["ad_group_id"]):
            group.ads.append(Ad(**ad, creative=creative))
    tree = CampaignTree.model_validate({"negatives": [], **campaign, "ad_groups": list(groups.values())})
    tree.negatives.sort()
    return tree


def search_ad_groups(connection: Connection, workspace_id: str, query: str, limit: int) -> list[AdGroupChoice]:
    """Those whose name or campaign's name holds the query, after the one whose id it is. None that is removed."""
    named = (table.c.name.icontains(query, autoescape=True) for table in (ad_groups, campaigns))
    statement = (
        select(ad_groups.c.id, ad_groups.c.name, ad_groups.c.campaign_id, campaigns.c.name.label("campaign_name"))
        .join(campaigns)
        .where(ad_groups.c.workspace_id == workspace_id, or_(ad_groups.c.id == query, campaigns.c.id == query, *named))
        .where(ad_groups.c.status != "removed", campaigns.c.status != "removed")
        .order_by(ad_groups.c.id != query, campaigns.c.number, ad_groups.c.number)
    )
    return [AdGroupChoice.model_validate(dict(row)) for row in connection.execute(statement.limit(limit)).mappings()]


def names_below_campaigns(connection: Connection, workspace_id: str) -> dict[str, dict[str, str]]:
    """Names by id, under the keys `ad_group`, `ad` and `creative`."""
    groups = connection.execute(
        select(ad_groups.c.id, ad_groups.c.name).where(ad_groups.c.workspace_id == workspace_id)
    )
    creative = (ads.c.details[key].as_string().label(key) for key in ("creative_id", "headline"))
    found = connection.execute(select(ads.c.id, ads.c.name, *creative).where(ads.c.workspace_id == workspace_id)).all()
    return {
        "ad_group": {row.id: row.name for row in groups},
        "ad": {row.id: row.name for row in found},
        "creative": {row.creative_id: row.headline or row.name for row in found if row.creative_id},
    }


def ad_states(connection: Connection, workspace_id: str) -> dict[str, list[AdState]]:
    """By campaign."""
    running = (ads.c.status == "active") & (ad_groups.c.status == "active")
    statement = (
        select(ads.c.campaign_id, ads.c.id, ads.c.ad_group_id, ads.c.details["creative_id"].as_string(), running)
        .join(ad_groups)
        .where(ads.c.workspace_id == workspace_id)
    )
    found: dict[str, list[AdState]] = {}
    for row in connection.execute(statement.order_by(ads.c.number)):
        found.setdefault(row.campaign_id, []).append(AdState._make(row[1:]))
    return found


def running_ads(connection: Connection, workspace_id: str) -> list[RunningAd]:
    """Those that are switched on, as are their ad group and campaign."""
    details = (ads.c.details[key].as_string() for key in ("creative_id", "link"))
    statement = select(ads.c.id, ads.c.campaign_id, *details).select_from(ads.join(ad_groups).join(campaigns))
    active = (table.c.status == "active" for table in NODE_TABLES.values())
    rows = connection.execute(statement.where(ads.c.workspace_id == workspace_id, *active).order_by(ads.c.number))
    return [RunningAd._make(row) for row in rows]


def exact_negatives(connection: Connection, workspace_id: str) -> dict[str, set[str]]:
    """By campaign, normalised."""
    statement = select(campaigns.c.id, campaigns.c.details["negatives"]).where(campaigns.c.workspace_id == workspace_id)
    return {
        id_: {normalised(each["text"]) for each in negatives if each["match"] == "exact"}
        for id_, negatives in connection.execute(statement)
        if negatives
    }


def get_node(connection: Connection, workspace_id: str, node_id: str) -> Mirrored:
    """Any campaign, ad group or ad, by our id. A campaign known only from a file has no node, and is a `Conflict`."""
    level = next((level for level in LEVELS[1:] if node_id.startswith(ID_PREFIXES[level])), LEVELS[0])
    if found := _ONE_NODE[level].rows(connection, workspace_id=workspace_id, id=node_id):
        return _mirrored(level, found[0]._asdict())
    if level == "campaign":
        raise known_only_from_file(get_campaign(connection, workspace_id, node_id))
    raise NotFound(f"There is no ad group or ad {node_id} here.", f"这里没有广告组或广告 {node_id}。")


def known_only_from_file(campaign: Campaign) -> Conflict:
    return Conflict(
        f"{campaign.label} is known only from an imported report, so it is read-only. Change it on its platform.",
        f"{campaign.label} 来自导入的报表，是只读的，请到对应的广告平台修改。",
        code="read_only",
    )


def nodes_below(connection: Connection, workspace_id: str, campaign_id: str) -> list[Mirrored]:
    """A campaign's ad groups, then its ads. Removed ones are included."""
    return [
        found
        for level in LEVELS[1:]
        for found in find_nodes(connection, workspace_id, level, NODE_TABLES[level].c.campaign_id == campaign_id)
    ]


def sharing_budget(connection: Connection, workspace_id: str, of: Mirrored) -> list[Mirrored]:
    """The other campaigns that spend from the same budget."""
    if of.node.budget_id is None:
        return []
    same = campaigns.c.account == of.account, campaigns.c.budget_id == of.node.budget_id
    others = campaigns.c.id != of.id, campaigns.c.status != "removed"
    return find_nodes(connection, workspace_id, "campaign", *same, *others)


def budget_name(account: str, budget_id: str | None, owner_id: str) -> str:
    """The same for campaigns that share a budget."""
    return f"{account} budget {budget_id}" if budget_id else owner_id


def daily_budgets(connection: Connection, workspace_id: str) -> dict[str, tuple[str, Decimal, list[dict[str, bool]]]]:
    """By `budget_name`, the currency and amount of each, and its `Spending.spenders`."""
    found: dict[str, tuple[str, Decimal, list[dict[str, bool]]]] = {}
    above = campaigns.c.currency, campaigns.c.id.label("campaign_id"), campaigns.c.status.label("campaign_status")
    for owners, source in ((campaigns, campaigns), (ad_groups, ad_groups.join(campaigns))):
        columns = owners.c.id, owners.c.account, owners.c.budget_id, owners.c.daily_budget, owners.c.status
        statement = select(*columns, *above).select_from(source)
        statement = statement.where(owners.c.workspace_id == workspace_id, owners.c.daily_budget.is_not(None))
        # Active ones first, since a removed campaign may hold an old amount of a budget that it shared.
        for row in connection.execute(statement.order_by(owners.c.status)):
            name = budget_name(row.account, row.budget_id, row.id)
            _, _, spenders = found.setdefault(name, (row.currency, row.daily_budget, []))
            spenders.append({row.campaign_id: row.campaign_status == "active", row.id: row.status == "active"})
    return found


def find_nodes(connection: Connection, workspace_id: str, level: Level, *where: ColumnElement[bool]) -> list[Mirrored]:
    rows = connection.execute(_NODES[level].where(*where), {"workspace_id": workspace_id})
    names = list(rows.keys())  # zipping is several times quicker than SQLAlchemy's mappings
    return [_mirrored(level, dict(zip(names, row, strict=True))) for row in rows]


def our_ids(connection: Connection, workspace_id: str, account_id: str) -> dict[Level, dict[str, str]]:
    """For each level, our ids by the platform's. Removed ones are included."""

    def at(level: Level) -> dict[str, str]:
        table = NODE_TABLES[level]
        in_account = table.c.workspace_id == workspace_id, table.c.account == account_id
        rows = connection.execute(select(table.c.remote_id, table.c.id).where(*in_account))
        return {row.remote_id: row.id for row in rows}

    return {level: at(level) for level in LEVELS}


def _campaign_fields(connection: Connection, workspace_id: str, campaign_id: str) -> dict[str, Any]:
    if found := _ONE_CAMPAIGN.rows(connection, workspace_id=workspace_id, id=campaign_id):
        return _fields(found[0]._asdict())
    raise unknown_campaign(campaign_id)


def _fields(row: Mapping[Any, Any]) -> dict[str, Any]:
    return {**row["details"], **row}


def _mirrored(level: Level, row: Mapping[str, Any]) -> Mirrored:
    node = NODE.validate_python({"parent_id": None, **_fields(row), "level": level, "id": row["remote_id"]})
    parent_id = row.get("ad_group_id") or row.get("campaign_id")
    return Mirrored(row["id"], row.get("campaign_id", row["id"]), parent_id, row["account"], node, row["revision"])
