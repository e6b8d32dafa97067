"""The only code that writes approvals. Each write is audited, and its message leaves with its commit."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, partial
from typing import Concatenate, ParamSpec, TypeVar

from pydantic_core import to_jsonable_python
from sqlalchemy import JSON, Connection, insert, update

from adsteward.changes import Preview
from adsteward.db.database import after_commit, insert_new, lock
from adsteward.errors import Conflict
from adsteward.identity import Workspace
from adsteward.ids import new_id
from adsteward.runtime import Runtime
from adsteward.telemetry import metrics, tracing
from adsteward.text import Text
from adsteward.wire.v1.changes_pb2 import ApprovalClosed, ChangeApproved, ChangeProposed
from adsteward_approval import notices, queries, rules, spending, timing
from adsteward_approval.audit import log
from adsteward_approval.budgets import expected_budgets
from adsteward_approval.oa import requests
from adsteward_approval.tables import approvals, policies
from adsteward_approval.types import OPEN_STATUSES, SYSTEM, Actor, Approval, Status
from adsteward_gateway.queries import get_workspace

P = ParamSpec("P")
T = TypeVar("T")

_UNDECIDED = Text("Nobody decided in time, so nothing was changed.", "到期前无人审批，没有任何改动。")
_WINDOW_MISSED = Text("Its time had passed before it could start.", "还没来得及执行，预定的时间就已经过去。")


class Ledger:
    """One workspace's approvals, for one transaction. Nobody else writes them meanwhile."""

    def __init__(self, runtime: Runtime, connection: Connection, workspace_id: str) -> None:
        lock(connection, f"approvals:{workspace_id}")
        self.connection = connection
        self.workspace_id = workspace_id
        self.now = runtime.now()
        self.policy = queries.get_policy(connection, workspace_id)
        self._outbox = runtime.outbox

    @cached_property
    def workspace(self) -> Workspace:
        return get_workspace(self.connection, self.workspace_id)

    def get(self, approval_id: str) -> Approval:
        return queries.get_approval(self.connection, self.workspace_id, approval_id)

    def add(self, approval: Approval, idempotency_key: str | None, request_digest: str) -> None:
        row = _row(dict(approval)) | {"idempotency_key": idempotency_key, "request_digest": request_digest}
        due_at = timing.next_step(approval, self.policy, self.now)
        with traced(approval, "proposed"):
            self.connection.execute(insert(approvals), row | {"due_at": due_at, "traceparent": tracing.traceparent()})
            if approval.via == "oa":
                requests.open_request(self.connection, approval, self.now)
            elif approval.via == "inbox":
                self.ask(approval, notices.REQUEST)
            self._outbox.add(self.connection, ChangeProposed(workspace_id=self.workspace_id, approval_id=approval.id))
        links = {"mandate_id": approval.mandate_id, "undoes": approval.undoes}
        schedule = {"run_at": approval.run_at, "revert_at": approval.revert_at}
        details = to_jsonable_python({name: value for name, value in (links | schedule).items() if value})
        details |= {"through": "MCP"} if approval.through_mcp else {}
        proposer = Actor(approval.proposer_name, approval.proposer_id)
        self.audit(proposer, "proposed", approval.id, title=approval.title, **details)

    def move(
        self,
        approval: Approval,
        status: Status,
        actor: Actor,
        report: Text | None = None,
        *,
        decided_by: str | None = None,
        details: Mapping[str, object] | None = None,
    ) -> Approval:
        """Returns it as it then stands: one that is approved goes straight on, unless it is scheduled or expired."""
        rules.check_move(approval.status, status)
        if status == Status.APPROVED and timing.has_expired(approval, self.now):
            return self.expire(approval)
        values: dict[str, object] = {"status": status, "report": report, "updated_at": self.now, "draft_note": None}
        if approval.status == Status.PENDING and status != Status.EXPIRED:
            values["decided_by"] = decided_by or actor.name
        elif status == Status.PENDING:
            expires_at = timing.expiry(self.policy, self.now, approval.run_at, approval.revert_at)
            values |= {"decided_by": None, "expires_at": expires_at}
        due_at = timing.next_step(approval.model_copy(update=values), self.policy, self.now)
        self.update(approval.id, **values, due_at=due_at)
        if status != Status.EXECUTING or approval.run_at:  # else it is one step with the decision
            self.audit(actor, status, approval.id, title=approval.title, **(details or {}))
        if approval.via == "oa":
            requests.note_status(self.connection, approval, status, self.now)
        moved = self.get(approval.id)
        with traced(moved, status):
            self._announce(approval.status, moved)
        after_commit(self.connection, partial(metrics.count_change, status))
        if status == Status.APPROVED and (moved.run_at is None or moved.run_at <= self.now):
            return self.hand_over(moved)
        return moved

    def expire(self, approval: Approval) -> Approval:
        return self.move(approval, Status.EXPIRED, SYSTEM, _UNDECIDED)

    def hand_over(self, approval: Approval) -> Approval:
        """Give an approved one to the owner of its changes, if its window and the caps still allow it."""
        if timing.has_missed_its_window(approval, self.now):
            return self.move(approval, Status.EXPIRED, SYSTEM, _WINDOW_MISSED)
        try:
            self.check_caps(approval.changes)
        except Conflict as over:
            return self.move(approval, Status.FAILED, SYSTEM, over.text, details={"reason": over.code})
        return self.move(approval, Status.EXECUTING, SYSTEM)

    def halt(self, approval: Approval, actor: Actor, reason: Text) -> Approval:
        """Cancel it if it has not been handed over, and else stop its further writes. One that has ended stays."""
        if approval.status in (Status.PENDING, Status.APPROVED):
            return self.move(approval, Status.CANCELLED, actor, reason)
        if approval.status == Status.EXECUTING and not approval.halted:
            self.update(approval.id, halted=True, report=reason)
            self.audit(actor, "halted", approval.id, title=approval.title)
        return self.get(approval.id)

    def order_again(self, approval: Approval) -> None:
        if timing.has_missed_its_window(approval, self.now):
            self.halt(approval, SYSTEM, _WINDOW_MISSED)
        self.plan_next_step(approval)
        with traced(approval, "ordered again"):
            self._order(approval)

    def plan_next_step(self, approval: Approval) -> None:
        self.update(approval.id, due_at=timing.next_step(approval, self.policy, self.now))

    def check_caps(self, changes: Sequence[Preview]) -> None:
        if self.policy.caps and any(change.spending for change in changes):
            spending.check_caps(self.policy.caps, changes, expected_budgets(self.connection, self.workspace_id))

    def ask(self, approval: Approval, heading: Text) -> None:
        self.notify(approval, new_id("ask"), heading, notices.request_body(approval, self.workspace))

    def notify(self, approval: Approval, key: str, heading: Text, body: Text) -> None:
        self._outbox.add(self.connection, notices.notice(approval, key, heading, body))

    def update(self, approval_id: str, **values: object) -> None:
        this = (approvals.c.workspace_id == self.workspace_id, approvals.c.id == approval_id)
        self.connection.execute(update(approvals).where(*this).values(_row(values)))

    def set_policy(self, **values: object) -> None:
        insert_new(self.connection, policies, workspace_id=self.workspace_id, rules={})
        self.connection.execute(update(policies).where(policies.c.workspace_id == self.workspace_id).values(values))
        self.policy = queries.get_policy(self.connection, self.workspace_id)

    def audit(self, actor: Actor, action: str, approval_id: str | None = None, **details: object) -> None:
        log.append(self.connection, self.workspace_id, self.now, actor, action, approval_id, details)

    def _order(self, approval: Approval) -> None:
        self._outbox.add(self.connection, ChangeApproved(workspace_id=self.workspace_id, approval_id=approval.id))

    def _announce(self, was: Status, approval: Approval) -> None:
        if approval.status == Status.EXECUTING:
            self._order(approval)
        elif approval.status == Status.PENDING:
            self.ask(approval, notices.REQUEST)
        elif approval.status not in OPEN_STATUSES:
            self._outbox.add(self.connection, ApprovalClosed(workspace_id=self.workspace_id, approval_id=approval.id))
        if heading := notices.heading_for_ending(was, approval):
            self.notify(approval, approval.status, heading, approval.report or heading)


def traced(approval: Approval, step: str) -> AbstractContextManager[object]:
    """What is sent in this block joins the proposal's trace, whichever request or sweep takes the step."""
    attributes = {"adsteward.approval.id": approval.id, "adsteward.approval.via": approval.via}
    return tracing.resumed(approval.traceparent, f"change {step}", attributes)


def _row(values: Mapping[str, object]) -> dict[str, object]:
    return {
        name: to_jsonable_python(value) if isinstance(approvals.c[name].type, JSON) else value
        for name, value in values.items()
    }


async def in_ledger(
    runtime: Runtime, workspace_id: str, work: Callable[Concatenate[Ledger, P], T], /, *args: P.args, **kwargs: P.kwargs
) -> T:
    return await runtime.db.write(lambda connection: work(Ledger(runtime, connection, workspace_id), *args, **kwargs))
