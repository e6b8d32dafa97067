"""The job log, and the proposals that leave with its commit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import orjson
from sqlalchemy import Connection, bindparam, delete, insert, select, update

from adsteward.db.database import insert_all_new
from adsteward.identity import Workspace
from adsteward.ids import new_id
from adsteward.runtime import Runtime
from adsteward.text import Language, Text, sentences
from adsteward.wire.v1 import envelope_pb2
from adsteward.wire.v1.changes_pb2 import ProposalAnswered, ProposeChanges, WithdrawChanges
from adsteward_approval.mandates.queries import in_force
from adsteward_approval.queries import pending_ids
from adsteward_bidding import grids, queries, schedule
from adsteward_bidding.evidence import on_its_platform
from adsteward_bidding.queries import Standing
from adsteward_bidding.tables import bid_campaigns, bid_grids, bid_runs
from adsteward_bidding.types import ACTOR, LOG_DAYS, BidRun, BidSettings, Grid
from adsteward_campaigns.modifiers.queries import bid_controls

ONE_BY_ONE = 5
"""Up to so many campaigns get an approval each. More share them, so that one run can't flood an inbox."""
BATCH = 100
VALID_FOR = timedelta(hours=1)
LONGEST_NOTE = 1_000

OFF = Text("Bid tuning is turned off for it.", "该计划已关闭出价优化。")
SHADOW = Text("Shadow mode: nothing was proposed.", "影子模式：仅记录，未提交审批。")
WAITING = Text(
    "Its latest whole day is behind a proposal already. The next step needs a new one.",
    "最近一个完整日的数据已用于上一次提案，需要新的完整日数据才能再次调整。",
)
_WITHDRAWN = Text(
    "Bid tuning took it back, since a campaign's bids have been frozen. The Bidding page says why.",
    "有计划的出价已被冻结，出价优化撤回了该提案。原因见「智能出价」页。",
)
_BEFORE_ANYONE_LOOKED = datetime.fromtimestamp(0, UTC)


@dataclass
class Entry:
    run: BidRun
    change: dict[str, Any] | None = None
    """To propose."""
    account: str = ""
    observed: Grid | None = None
    """What an ad account's platform has in force."""
    unattended: bool = False
    """Whether a mandate may apply it."""


def record(
    connection: Connection, runtime: Runtime, workspace: Workspace, entries: Sequence[Entry], language: Language | None
) -> list[BidRun]:
    if not entries:
        return []
    grids.lock_bids(connection, workspace.id)
    now, standings = runtime.now(), queries.standings(connection, workspace.id)
    schedule.enrol(connection, workspace, now)
    settings = queries.get_settings(connection, workspace.id)
    for entry in entries:
        if entry.change:
            _reconsider(entry, standings.get(entry.run.campaign_id, Standing()), settings)
    _note_platforms(connection, workspace.id, [entry.observed for entry in entries if entry.observed], now)
    _withdraw_frozen(connection, runtime, workspace.id, entries)

    language = language or schedule.language_of(connection, workspace.id)
    rows = {entry.run.id: _row(workspace, entry.run) for entry in entries}
    for mandate_id, batch in _batches(connection, workspace, [entry for entry in entries if entry.change], now):
        command = ProposeChanges(
            workspace_id=workspace.id,
            actor=ACTOR,
            key=new_id("bids"),
            changes_json=orjson.dumps([entry.change for entry in batch]).decode(),
            note=batch[0].run.reason.to(language)[:LONGEST_NOTE] if len(batch) == 1 else "",
            language=language,
            mandate_id=mandate_id,
            through_mcp=batch[0].run.trigger == "mcp",
            valid_until_seconds=int((now + VALID_FOR).timestamp()),
        )
        runtime.outbox.add(connection, command)
        for place, entry in enumerate(batch):
            rows[entry.run.id] |= {"proposal_key": command.key, "place": place}
    connection.execute(insert(bid_runs), list(rows.values()))
    _mark(connection, workspace, entries, standings)
    return [entry.run for entry in entries]


def hear_answer(connection: Connection, answer: ProposalAnswered) -> None:
    """A refused change has not used its evidence, so it can be proposed again."""
    grids.lock_bids(connection, answer.workspace_id)
    sent = bid_runs.c.workspace_id == answer.workspace_id, bid_runs.c.proposal_key == answer.key
    for place, why in answer.refusals.items():
        refused = update(bid_runs).where(*sent, bid_runs.c.place == place, bid_runs.c.outcome == "proposed")
        refused = refused.values(outcome="failed", reason=asdict(Text(why.en, why.zh)), worded_by_model=False)
        if run := connection.execute(refused.returning(bid_runs.c.campaign_id, bid_runs.c.evidence_through)).first():
            freed = update(bid_campaigns).filter_by(
                workspace_id=answer.workspace_id, campaign_id=run.campaign_id, acted_through=run.evidence_through
            )
            connection.execute(freed.values(acted_through=run.evidence_through - timedelta(1)))
    if answer.approval_id:
        accepted = bid_runs.c.place.not_in(list(answer.refusals)), bid_runs.c.approval_id.is_(None)
        connection.execute(update(bid_runs).where(*sent, *accepted).values(approval_id=answer.approval_id))
    for rest in answer.carried_over:
        moved = update(bid_runs).filter_by(workspace_id=answer.workspace_id, approval_id=rest.from_approval_id)
        moved = moved.where(bid_runs.c.campaign_id.in_(list(rest.campaign_ids)))
        connection.execute(moved.values(approval_id=rest.to_approval_id))


def follow_platforms(connection: Connection, workspace_id: str, changed: set[str], now: datetime) -> None:
    """Modifiers were set on a platform. The model must know from when."""
    grids.lock_bids(connection, workspace_id)
    controls = bid_controls(connection, workspace_id)
    observed = [
        on_its_platform(
            controls[campaign_id], [(a, d, p) for a, d, p in (k.split("/") for k in grid.multipliers)], grid
        )
        for campaign_id, grid in queries.grids(connection, workspace_id, changed).items()
    ]
    _note_platforms(connection, workspace_id, [grid for grid in observed if grid], now)


def forget_old(connection: Connection, now: datetime) -> None:
    oldest = now - timedelta(LOG_DAYS)
    connection.execute(delete(bid_runs).where(bid_runs.c.at < oldest))
    connection.execute(delete(bid_grids).where(bid_grids.c.until < oldest))


def _reconsider(entry: Entry, standing: Standing, settings: BidSettings) -> None:
    """While the run was at work, another may have come first, or someone may have changed the mode."""
    run, mode = entry.run, standing.mode_of(entry.run.trigger, settings)
    entry.unattended = (standing.mode or settings.mode) == "propose" and run.trigger not in ("model", "mcp")
    if mode == "off" or standing.has_used(run.evidence_through):
        outcome, reason = ("off", OFF) if mode == "off" else ("waiting", WAITING)
        changed = {"outcome": outcome, "reason": reason, "moves": [], "effect": None, "worded_by_model": False}
        entry.change, entry.run = None, run.model_copy(update=changed)
    elif mode == "shadow":
        entry.change, run.outcome, run.reason = None, "shadow", sentences([run.reason, SHADOW])


def _withdraw_frozen(connection: Connection, runtime: Runtime, workspace_id: str, entries: Sequence[Entry]) -> None:
    """What is pending for them rests on evidence that is no longer trusted."""
    frozen = {entry.run.campaign_id for entry in entries if entry.run.outcome == "frozen"}
    if not (frozen and (pending := pending_ids(connection, workspace_id, ACTOR))):
        return
    proposed = select(bid_runs.c.approval_id, bid_runs.c.campaign_id).filter_by(workspace_id=workspace_id)
    campaigns: dict[str, list[str]] = defaultdict(list)
    for approval_id, campaign_id in connection.execute(proposed.where(bid_runs.c.approval_id.in_(pending))):
        if campaign_id in frozen:
            campaigns[approval_id].append(campaign_id)
    reason = envelope_pb2.Text(**asdict(_WITHDRAWN))
    for approval_id, ids in campaigns.items():
        command = WithdrawChanges(
            workspace_id=workspace_id, actor=ACTOR, approval_id=approval_id, campaign_ids=ids, reason=reason
        )
        runtime.outbox.add(connection, command)


def _note_platforms(connection: Connection, workspace_id: str, observed: list[Grid], now: datetime) -> None:
    stored = queries.grids(connection, workspace_id, [grid.campaign_id for grid in observed]) if observed else {}
    for grid in observed:
        last = stored.get(grid.campaign_id)
        if last is None or last.multipliers != grid.multipliers:
            newer = grid.model_copy(update={"revision": last.revision + 1 if last else 1})
            grids.put_in_force(connection, workspace_id, newer, now if last else _BEFORE_ANYONE_LOOKED)


def _batches(
    connection: Connection, workspace: Workspace, entries: list[Entry], now: datetime
) -> Iterator[tuple[str, list[Entry]]]:
    """Each has one account, and one mandate or none. The approval service checks the mandate."""
    mandates = [each for each in in_force(connection, workspace.id, now) if each.terms.holder == ACTOR]
    groups: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        kind, campaign_id = entry.change and entry.change["kind"], entry.run.campaign_id
        covering = (m.id for m in mandates if kind in m.terms.bounds.kinds and m.terms.bounds.covers(campaign_id))
        groups[next(covering, "") if entry.unattended else "", entry.account].append(entry)
    size = 1 if len(entries) <= ONE_BY_ONE else BATCH
    for (mandate_id, _), group in groups.items():
        for start in range(0, len(group), size):
            yield mandate_id, group[start : start + size]


def _row(workspace: Workspace, run: BidRun) -> dict[str, object]:
    return run.model_dump(exclude={"moves", "approval_status"}) | {
        "workspace_id": workspace.id,
        "moves": [move.stored for move in run.moves],
        "proposal_key": None,
        "place": None,
    }


def _mark(connection: Connection, workspace: Workspace, entries: Sequence[Entry], before: dict[str, Standing]) -> None:
    keys = [{"workspace_id": workspace.id, "campaign_id": entry.run.campaign_id} for entry in entries]
    insert_all_new(connection, bid_campaigns, keys)
    own = bid_campaigns.c.workspace_id == workspace.id, bid_campaigns.c.campaign_id == bindparam("campaign")
    marks = [
        {
            "campaign": run.campaign_id,
            "last_run_id": run.id,
            "acted_through": run.evidence_through if change else before.get(run.campaign_id, Standing()).acted_through,
        }
        for run, change in ((entry.run, entry.change) for entry in entries)
    ]
    connection.execute(update(bid_campaigns).where(*own), marks)
