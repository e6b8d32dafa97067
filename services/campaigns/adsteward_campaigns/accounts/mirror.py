"""Our copy of each account's tree. For the local account it is the only copy.

A sync and an execution may overlap. Two things keep them apart:

- Each write to the mirror takes the account's next revision. A sync notes the revision before it reads the platform,
  and leaves alone whatever was stored since. So it never puts an old value back.
- An execution calls `expectations.expect` before it sends a write, and `expectations.forget` if that surely failed.
  Whoever then sees the value first, a sync or `store`, takes it as ours.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, select, update

from adsteward.bus.outbox import Outbox
from adsteward.identity import Workspace
from adsteward.ids import new_id
from adsteward.wire.v1.campaigns_pb2 import OutsideChangesSeen
from adsteward_campaigns import queries, registry
from adsteward_campaigns.accounts import expectations
from adsteward_campaigns.accounts.differences import Differences
from adsteward_campaigns.accounts.types import Account
from adsteward_campaigns.platforms.types import Level, Node
from adsteward_campaigns.platforms.writes import Budget
from adsteward_campaigns.tables import NODE_TABLES, ad_accounts, campaigns
from adsteward_campaigns.types import LEVELS, Mirrored

CHANGES_A_MESSAGE = 500

_IN_COLUMNS = {"level", "id", "name", "status", "daily_budget", "budget_id"}
_ABOVE: dict[Level, Level] = {"ad_group": "campaign", "ad": "ad_group"}
_ADVANCE = (
    update(ad_accounts)
    .where(ad_accounts.c.id == bindparam("account"))
    .values(revision=ad_accounts.c.revision + 1)
    .returning(ad_accounts.c.revision)
)


def store(
    connection: Connection,
    workspace: Workspace,
    account: Account,
    node: Node,
    now: datetime,
    outbox: Outbox | None = None,
) -> Mirrored:
    """Add or replace one node, found by its platform's id. Its parent is already stored.

    This records what was just read from a platform: pass `outbox`, and values that no expected write explains are
    reported as outside changes. It also changes the local account (see `differences.applied`), where a new node has
    the id "" and is given one. A shared budget changes for every campaign that shares it.
    """
    saver = _Saver(connection, workspace, account, now)
    known = saver.load(node.level, NODE_TABLES[node.level].c.remote_id == node.id)
    if above := _ABOVE.get(node.level):
        saver.load(above, NODE_TABLES[above].c.remote_id == node.parent_id)
    nodes = [node]
    if node.level == "campaign" and node.budget_id:
        sharing = saver.load("campaign", campaigns.c.budget_id == node.budget_id, campaigns.c.status != "removed")
        nodes += [replace(each.node, daily_budget=node.daily_budget) for each in sharing if each.node.id != node.id]
    for old in known:
        saver.differences.changed(old, node)
    saver.replace(node.level, [each for each in nodes if each.id in saver.known[node.level]])
    [stored] = known or saver.add(node.level, [node])
    if not known:
        saver.differences.appeared(stored.campaign_id, node)
    saver.finish(outbox)
    return queries.get_node(connection, workspace.id, stored.id)


def store_tree(
    connection: Connection, workspace: Workspace, account: Account, tree: Sequence[Node], now: datetime, outbox: Outbox
) -> None:
    """Bring the mirror into line with a whole tree. `account` is as it was before the tree was read."""
    saver = _Saver(connection, workspace, account, now)
    in_account = campaigns.c.workspace_id == workspace.id, campaigns.c.account == account.id
    explored = set(connection.scalars(select(campaigns.c.id).where(*in_account, campaigns.c.explored)))
    gone: set[str] = set()
    for level in LEVELS:
        fresh = {node.id: node for node in tree if node.level == level}
        changed = []
        for old in saver.load(level):
            new = fresh.pop(old.node.id, None) or replace(old.node, status="removed")
            if new != old.node and old.revision <= account.revision:
                changed.append(new)
                if old.parent_id not in gone:
                    saver.differences.changed(old, new)
                if new.status == "removed":
                    gone.add(old.id)
        saver.replace(level, changed)
        if level == "campaign":
            added = saver.adopt(fresh)
            added += saver.add(level, list(fresh.values()))
            registry.check_room(connection, workspace.id, account.id, 0)
        else:
            # One made while the tree was being read may lack its parent. The next sync has both.
            added = saver.add(level, [node for node in fresh.values() if node.parent_id in saver.known[_ABOVE[level]]])
        for each in added:
            if level == "campaign" or each.campaign_id in explored:
                saver.differences.appeared(each.campaign_id, each.node)
    read_whole = (campaigns.c.revision <= account.revision) | (campaigns.c.revision == saver.revision)
    connection.execute(update(campaigns).where(*in_account, ~campaigns.c.explored, read_whole).values(explored=True))
    saver.finish(outbox if account.synced_at else None)


class _Saver:
    """One revision of an account's mirror, written in bulk."""

    def __init__(self, connection: Connection, workspace: Workspace, account: Account, now: datetime) -> None:
        self._connection, self._workspace, self._account, self._now = connection, workspace, account, now
        self.known: dict[Level, dict[str | None, Mirrored]] = {level: {} for level in LEVELS}
        """By the platform's id."""
        registry.lock_campaigns(connection, workspace.id)
        # The local account has no platform, so no sync to keep apart from and no write on its way.
        self.revision: int = 0 if account.local else connection.scalar(_ADVANCE, {"account": account.id}) or 0
        expected = {} if account.local else expectations.pending(connection, account.id, now)
        ids = [write.id for write in expected.values() if isinstance(write, Budget)]
        budgeted = self.load("campaign", campaigns.c.remote_id.in_(ids)) if ids else []
        budget_ids = {each.node.id: each.node.budget_id for each in budgeted}
        self.differences = Differences(account.currency, expected, budget_ids)

    def load(self, level: Level, *where: ColumnElement[bool]) -> list[Mirrored]:
        in_account = NODE_TABLES[level].c.account == self._account.id
        found = queries.find_nodes(self._connection, self._workspace.id, level, in_account, *where)
        self.known[level].update((each.node.id, each) for each in found)
        return found

    def add(self, level: Level, nodes: Sequence[Node]) -> list[Mirrored]:
        places = [self._place(node) for node in nodes]
        rows = [self._columns(node) | place for node, place in zip(nodes, places, strict=True)]
        ids = registry.add_rows(self._connection, self._workspace, level, rows, self._now)
        return [self._remember(*each) for each in zip(ids, nodes, places, strict=True)]

    def adopt(self, new: dict[str, Node]) -> list[Mirrored]:
        """Take out of `new` the campaigns that a file brought in first, where the name leaves no doubt."""
        where = self._connection, self._workspace.id, self._account.platform, self._account.currency
        if not (new and (from_files := registry.file_campaigns(*where))):
            return []
        taken, names = registry.mirrored_names(*where), Counter(node.name for node in new.values())
        matches = {
            from_files[node.name]: new.pop(node.id)
            for node in list(new.values())
            if node.name in from_files and names[node.name] == 1 and node.name not in taken
        }
        self._update("campaign", ({"key": id_, **self._columns(node)} for id_, node in matches.items()))
        return [self._remember(id_, node, {}) for id_, node in matches.items()]

    def replace(self, level: Level, nodes: Sequence[Node]) -> None:
        pairs = [(self.known[level][node.id], node) for node in nodes]
        self._update(level, ({"key": old.id, **self._columns(node)} for old, node in pairs))
        if level == "campaign" and (
            renamed := {old.id: old.node.name for old, new in pairs if old.node.name != new.name}
        ):
            names = select(campaigns.c.id, campaigns.c.former_names)
            rows = self._connection.execute(
                names.where(campaigns.c.workspace_id == self._workspace.id, campaigns.c.id.in_(renamed))
            )
            self._update(level, ({"key": id_, "former_names": sorted({*had, renamed[id_]})} for id_, had in rows))

    def finish(self, outbox: Outbox | None) -> None:
        if self.differences.fulfilled:
            expectations.forget(self._connection, self._account.id, self.differences.fulfilled)
        if outbox is None or self._account.local:
            return
        changes = self.differences.outside
        for start in range(0, len(changes), CHANGES_A_MESSAGE):
            seen = OutsideChangesSeen(
                workspace_id=self._workspace.id,
                id=new_id("seen"),
                account=self._account.label.en,
                changes=changes[start : start + CHANGES_A_MESSAGE],
            )
            outbox.add(self._connection, seen)

    def _place(self, node: Node) -> dict[str, str]:
        if node.level == "campaign":
            return {"currency": self._account.currency}
        parent = self.known[_ABOVE[node.level]][node.parent_id]
        return {"campaign_id": parent.campaign_id, **({"ad_group_id": parent.id} if node.level == "ad" else {})}

    def _remember(self, id_: str, node: Node, place: Mapping[str, str]) -> Mirrored:
        parent_id = place.get("ad_group_id") or place.get("campaign_id")
        mirrored = Mirrored(id_, place.get("campaign_id", id_), parent_id, self._account.id, node, self.revision)
        self.known[node.level][node.id] = mirrored
        return mirrored

    def _columns(self, node: Node) -> dict[str, Any]:
        return {
            "account": self._account.id,
            "remote_id": node.id,
            "name": node.name,
            "status": node.status,
            "daily_budget": node.daily_budget,
            "budget_id": node.budget_id,
            "details": queries.NODE.dump_python(node, mode="json", exclude=_IN_COLUMNS, exclude_defaults=True),
            "revision": self.revision,
        }

    def _update(self, level: Level, rows: Iterable[dict[str, Any]]) -> None:
        table = NODE_TABLES[level]
        if listed := list(rows):
            this = table.c.workspace_id == self._workspace.id, table.c.id == bindparam("key")
            self._connection.execute(update(table).where(*this), listed)
