"""Proposals that other services send over the bus, in the name of a system actor."""

from collections.abc import Container, Iterable
from dataclasses import replace

import orjson
from sqlalchemy import select

from adsteward.changes import Change, ParseChanges, Preview
from adsteward.errors import Conflict, Problem, Unavailable
from adsteward.identity import Caller, Role
from adsteward.ids import MCP_THREAD
from adsteward.runtime import Runtime
from adsteward.text import Text, language_of
from adsteward.wire.v1 import envelope_pb2
from adsteward.wire.v1.changes_pb2 import CarriedOver, ProposalAnswered, ProposeChanges, WithdrawChanges
from adsteward_approval import evidence, proposals
from adsteward_approval.ledger import Ledger, in_ledger
from adsteward_approval.mandates import use
from adsteward_approval.mandates.types import SYSTEM_ACTORS
from adsteward_approval.proposals import Proposal
from adsteward_approval.tables import approvals
from adsteward_approval.types import Actor, Approval, Status
from adsteward_gateway.queries import get_workspace

_REPLACED = Text("A newer proposal replaced it.", "已被更新的提案取代。")


async def take(runtime: Runtime, parse: ParseChanges, command: ProposeChanges) -> None:
    """Each try is a transaction of its own, so that one that is refused leaves no record and sends no message."""
    workspace = await runtime.db.read(get_workspace, command.workspace_id)
    language, changes = language_of(command.language), parse(orjson.loads(command.changes_json))
    caller = Caller(workspace, command.actor, SYSTEM_ACTORS[command.actor].to(language), Role.OPERATOR)
    figures = await evidence.gather(runtime, workspace, changes)
    chat_id = MCP_THREAD if command.through_mcp else None
    proposal = Proposal(caller, changes, language, chat_id, note=command.note, evidence=figures)
    for mandate_id in dict.fromkeys([command.mandate_id, ""]):
        try:
            await in_ledger(runtime, workspace.id, _open, runtime, parse, command, proposal, mandate_id)
            return
        except Unavailable:
            raise
        except Problem as problem:
            refusal = problem.text
    await runtime.bus.publish(_answer(command, "", dict.fromkeys(range(len(changes)), refusal)))


def withdraw(ledger: Ledger, runtime: Runtime, parse: ParseChanges, command: WithdrawChanges) -> None:
    old = ledger.get(command.approval_id)
    if (old.status, old.proposer_id) != (Status.PENDING, command.actor):
        return
    caller = Caller(ledger.workspace, old.proposer_id, old.proposer_name, Role.OPERATOR)
    targets = {seen.target for seen in old.changes if seen.own_fields().get("campaign_id") in command.campaign_ids}
    if targets and (rest := _cancel(ledger, parse, old, caller, targets, Text(command.reason.en, command.reason.zh))):
        runtime.outbox.add(ledger.connection, ProposalAnswered(workspace_id=command.workspace_id, carried_over=[rest]))


def _open(
    ledger: Ledger, runtime: Runtime, parse: ParseChanges, command: ProposeChanges, proposal: Proposal, mandate_id: str
) -> None:
    if _was_taken(ledger, command):
        return
    if ledger.now.timestamp() > command.valid_until_seconds:
        raise Conflict("The proposal reached the approval service too late.", "提案送达审批服务时已过期。")
    wanted: dict[str, Change] = {}
    previews: dict[str, Preview] = {}
    refusals: dict[int, Text] = {}
    for place, change in enumerate(proposal.changes):
        try:
            preview = change.preview(ledger.connection, ledger.workspace)
            wanted[preview.target], previews[preview.target] = change, preview
        except Problem as problem:
            refusals[place] = problem.text
    approval_id, carried = "", []
    if wanted:
        overtaken = _pending_for(ledger, command.actor, wanted)
        carried = [_cancel(ledger, parse, old, proposal.caller, wanted, _REPLACED) for old in overtaken]
        proposal = replace(proposal, changes=list(wanted.values()), previews=list(previews.values()))
        if mandate_id:
            approval_id = use.make(ledger, mandate_id, proposal, command.key).id
        else:
            approval_id = proposals.propose(ledger, proposal, command.key).id
    runtime.outbox.add(ledger.connection, _answer(command, approval_id, refusals, filter(None, carried)))


def _pending_for(ledger: Ledger, actor: str, targets: Container[str]) -> list[Approval]:
    """Batches are large, so only those that hold one of the targets are read whole."""
    statement = select(approvals.c.id, approvals.c.changes).filter_by(
        workspace_id=ledger.workspace_id, proposer_id=actor, status=Status.PENDING
    )
    rows = ledger.connection.execute(statement).all()
    return [ledger.get(row.id) for row in rows if any(change["target"] in targets for change in row.changes)]


def _cancel(
    ledger: Ledger, parse: ParseChanges, old: Approval, caller: Caller, targets: Container[str], reason: Text
) -> CarriedOver | None:
    """The rest of its batch stays pending, in an approval of its own."""
    ledger.move(old, Status.CANCELLED, Actor.of(caller), reason)
    rest = [seen for seen in old.changes if seen.target not in targets]
    kept = [change for seen in rest if _still_holds(ledger, seen, change := parse([seen.own_fields()])[0])]
    if not kept:
        return None
    ids = [getattr(change, "campaign_id", "") for change in kept]
    figures = old.evidence and old.evidence.model_copy(
        update={"campaigns": [each for each in old.evidence.campaigns if each.campaign_id in ids]}
    )
    new = proposals.propose(ledger, Proposal(caller, kept, old.language, old.chat_id, evidence=figures), None)
    return CarriedOver(from_approval_id=old.id, to_approval_id=new.id, campaign_ids=ids)


def _still_holds(ledger: Ledger, seen: Preview, change: Change) -> bool:
    """From other values than it was worked out for, it could be a larger step than the limits allow."""
    try:
        return change.preview(ledger.connection, ledger.workspace).diff == seen.diff
    except Problem:
        return False


def _was_taken(ledger: Ledger, command: ProposeChanges) -> bool:
    """Then its answer left with the same commit."""
    statement = select(approvals.c.id).where(
        approvals.c.workspace_id == ledger.workspace_id,
        approvals.c.proposer_id == command.actor,
        approvals.c.idempotency_key.in_([command.key, f"{command.mandate_id}:{command.key}"]),
    )
    return ledger.connection.scalar(statement) is not None


def _answer(
    command: ProposeChanges, approval_id: str, refusals: dict[int, Text], carried: Iterable[CarriedOver] = ()
) -> ProposalAnswered:
    return ProposalAnswered(
        workspace_id=command.workspace_id,
        key=command.key,
        approval_id=approval_id,
        refusals={place: envelope_pb2.Text(en=text.en, zh=text.zh) for place, text in refusals.items()},
        carried_over=carried,
    )
