"""The campaigns, ad groups and ads that a change names, from the mirror."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select

from adsteward.errors import Conflict, NotFound
from adsteward.identity import Workspace
from adsteward.text import Text, joined
from adsteward_campaigns import queries
from adsteward_campaigns.accounts.queries import account_of
from adsteward_campaigns.accounts.types import Account
from adsteward_campaigns.platforms.types import Level, Node
from adsteward_campaigns.tables import NODE_TABLES, ad_groups, ads, campaigns
from adsteward_campaigns.types import Mirrored

NAMED = 10


@dataclass(frozen=True)
class Item:
    id: str
    node: Node
    account: Account
    parent: "Item | None" = None

    @property
    def label(self) -> str:
        own = f"{self.node.name} ({self.id})"
        return f"{self.ancestors[0].node.name} › {own}" if self.parent else own

    @property
    def ancestors(self) -> list["Item"]:
        return [*self.parent.ancestors, self.parent] if self.parent else []

    @property
    def ad_group_id(self) -> str | None:
        return self.id if self.node.level == "ad_group" else None

    @property
    def has_budget(self) -> bool:
        return bool(self.node.daily_budget or self.node.lifetime_budget)


def find(
    connection: Connection,
    workspace: Workspace,
    campaign_id: str,
    ad_group_id: str | None = None,
    ad_id: str | None = None,
) -> Item:
    """The lowest of those named, if it can be changed."""
    account = account_of(connection, workspace, campaign_id)
    account.check_writable()
    item = _item(queries.get_node(connection, workspace.id, campaign_id), account)
    ad = _below(connection, item, "ad", ad_id) if ad_id else None
    if group_id := ad_group_id or (ad and ad.parent_id):
        item = _item(_below(connection, item, "ad_group", group_id), account, item)
    if ad and ad.parent_id != item.id:
        raise NotFound(f"{item.label} has no ad {ad.id}.", f"{item.label} 下没有广告 {ad.id}。")
    return _item(ad, account, item) if ad else item


def ad_groups_of(connection: Connection, campaign: Item) -> list[Item]:
    where = ad_groups.c.campaign_id == campaign.id, ad_groups.c.status != "removed"
    found = queries.find_nodes(connection, campaign.account.workspace_id, "ad_group", *where)
    return [_item(each, campaign.account, campaign) for each in found]


def sharing_budget(connection: Connection, item: Item) -> list[Item]:
    if item.node.budget_id is None:
        return []
    workspace_id = item.account.workspace_id
    found = queries.sharing_budget(connection, workspace_id, queries.get_node(connection, workspace_id, item.id))
    return [_item(each, item.account) for each in found]


def campaign_named(connection: Connection, account: Account, name: str) -> Mirrored | None:
    """In any letter case."""
    names = select(campaigns.c.id, campaigns.c.name).where(
        campaigns.c.workspace_id == account.workspace_id,
        campaigns.c.account == account.id,
        campaigns.c.status != "removed",
    )
    wanted = name.casefold()
    for id_, taken in connection.execute(names).all():
        if taken.casefold() == wanted:
            return queries.get_node(connection, account.workspace_id, id_)
    return None


def ad_named(connection: Connection, workspace_id: str, ad_group_id: str, name: str) -> Mirrored | None:
    where = ads.c.ad_group_id == ad_group_id, ads.c.name == name, ads.c.status != "removed"
    return next(iter(queries.find_nodes(connection, workspace_id, "ad", *where)), None)


def by_remote_id(connection: Connection, account: Account, level: Level, remote_id: str) -> Mirrored | None:
    table = NODE_TABLES[level]
    where = table.c.account == account.id, table.c.remote_id == remote_id
    return next(iter(queries.find_nodes(connection, account.workspace_id, level, *where)), None)


def labels(items: Sequence[Item], most: int = NAMED) -> Text:
    named = [f"{each.node.name} ({each.id})" for each in items[:most]] + ["…"] * (len(items) > most)
    return joined((Text(label, label) for label in named), zh="、")


def _below(connection: Connection, campaign: Item, level: Level, id_: str) -> Mirrored:
    table = NODE_TABLES[level]
    where = table.c.id == id_, table.c.campaign_id == campaign.id
    if found := queries.find_nodes(connection, campaign.account.workspace_id, level, *where):
        return found[0]
    what = Text("ad", "广告") if level == "ad" else Text("ad group", "广告组")
    raise NotFound(f"{campaign.label} has no {what.en} {id_}.", f"{campaign.label} 下没有{what.zh} {id_}。")


def _item(mirrored: Mirrored, account: Account, parent: Item | None = None) -> Item:
    if mirrored.node.status == "removed":
        raise Conflict(
            f"{mirrored.label} has been removed on its platform.",
            f"{mirrored.label} 已在广告平台上被删除。",
            code="read_only",
        )
    return Item(mirrored.id, mirrored.node, account, parent)
