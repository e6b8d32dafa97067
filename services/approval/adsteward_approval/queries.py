from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select

from adsteward.changes import Preview
from adsteward.errors import NotFound
from adsteward.identity import Caller
from adsteward.schemas import Page, PageRequest
from adsteward_approval.tables import approvals, comments, policies
from adsteward_approval.types import OPEN_STATUSES, STATUS_NAMES, Approval, Comment, Policy, Status

__all__ = [
    "OPEN_STATUSES",
    "STATUS_NAMES",
    "Approval",
    "ExecutedChange",
    "Status",
    "executed_changes",
    "get_approval",
    "may_write",
    "traceparent_of",
]

_IS_OPEN = approvals.c.status.in_(OPEN_STATUSES)


@dataclass
class ExecutedChange:
    approval_id: str
    at: datetime
    kind: str
    campaign_id: str | None
    """None for a new campaign, and for a change to something else."""
    fields: dict[str, Any]
    """As stored. A busy account has thousands of changes, and few are needed whole."""

    @cached_property
    def change(self) -> Preview:
        return Preview.model_validate(self.fields)


def get_approval(connection: Connection, workspace_id: str, approval_id: str) -> Approval:
    if found := _latest(connection, workspace_id, approvals.c.id == approval_id):
        return found[0]
    raise NotFound("There is no such approval.", "没有这条审批。")


def traceparent_of(connection: Connection, workspace_id: str, approval_id: str) -> str | None:
    this = (approvals.c.workspace_id == workspace_id, approvals.c.id == approval_id)
    traceparent: str | None = connection.scalar(select(approvals.c.traceparent).where(*this))
    return traceparent


def statuses(connection: Connection, workspace_id: str, approval_ids: Sequence[str]) -> dict[str, Status]:
    among = approvals.c.workspace_id == workspace_id, approvals.c.id.in_(approval_ids)
    return {
        row.id: Status(row.status)
        for row in connection.execute(select(approvals.c.id, approvals.c.status).where(*among))
    }


def may_write(connection: Connection, workspace_id: str, approval_id: str) -> bool:
    """The owner of a change asks this just before each outside write."""
    this = (approvals.c.workspace_id == workspace_id, approvals.c.id == approval_id)
    row = connection.execute(select(approvals.c.status, approvals.c.halted).where(*this)).first()
    return row is not None and row.status == Status.EXECUTING and not row.halted


def list_approvals(
    connection: Connection, workspace_id: str, statuses: Sequence[Status], page: PageRequest
) -> Page[Approval]:
    """The latest first. No statuses means all."""
    conditions: list[ColumnElement[bool]] = [approvals.c.status.in_(statuses)] if statuses else []
    if page.cursor:
        conditions.append(approvals.c.id < page.cursor)
    found = _latest(connection, workspace_id, *conditions, limit=page.limit + 1)
    return Page[Approval].of(found, page, lambda approval: approval.id)


def pending(connection: Connection, workspace_id: str) -> list[Approval]:
    return _latest(connection, workspace_id, approvals.c.status == Status.PENDING)


def pending_ids(connection: Connection, workspace_id: str, proposer_id: str) -> list[str]:
    own = select(approvals.c.id).filter_by(workspace_id=workspace_id, proposer_id=proposer_id, status=Status.PENDING)
    return list(connection.scalars(own))


def scheduled(connection: Connection, workspace_id: str) -> list[Approval]:
    return _latest(connection, workspace_id, approvals.c.status == Status.APPROVED)


def in_flight(connection: Connection, workspace_id: str) -> list[Approval]:
    """Those that were handed over, and whose result is still awaited."""
    handed_over = approvals.c.status.in_([Status.EXECUTING, Status.UNKNOWN])
    return _latest(connection, workspace_id, handed_over, approvals.c.due_at.is_not(None))


def open_under_mandate(connection: Connection, workspace_id: str, mandate_id: str) -> list[Approval]:
    return _latest(connection, workspace_id, approvals.c.mandate_id == mandate_id, _IS_OPEN)


def undoing(connection: Connection, workspace_id: str, approval_ids: Sequence[str]) -> list[Approval]:
    """The undos and reverts of these approvals, the latest first."""
    return _latest(connection, workspace_id, approvals.c.undoes.in_(approval_ids))


def last_executed(connection: Connection, caller: Caller, chat_id: str) -> Approval | None:
    """This chat's, or else the workspace's."""
    statement = select(approvals.c.id).where(
        approvals.c.workspace_id == caller.workspace.id,
        approvals.c.status.in_([Status.EXECUTED, Status.PARTIALLY_EXECUTED]),
    )
    statement = statement.order_by(approvals.c.executed_at.desc(), approvals.c.id.desc()).limit(1)
    in_chat = statement.where(approvals.c.proposer_id == caller.user_id, approvals.c.chat_id == chat_id)
    found = connection.scalar(in_chat) or connection.scalar(statement)
    return get_approval(connection, caller.workspace.id, found) if found else None


def list_comments(connection: Connection, workspace_id: str, approval_id: str) -> list[Comment]:
    """The earliest first."""
    statement = select(comments).where(comments.c.workspace_id == workspace_id, comments.c.approval_id == approval_id)
    rows = connection.execute(statement.order_by(comments.c.number)).mappings()
    return [Comment.model_validate(dict(row)) for row in rows]


def count_pending(connection: Connection, workspace_id: str) -> int:
    statement = select(func.count()).where(
        approvals.c.workspace_id == workspace_id, approvals.c.status == Status.PENDING
    )
    return connection.execute(statement).scalar_one()


def proposed_in_chat(connection: Connection, caller: Caller, chat_id: str) -> list[Approval]:
    """The latest first. Reverts are left out, so that withdrawing a proposal never leaves a promotion running."""
    in_chat = (approvals.c.proposer_id == caller.user_id, approvals.c.chat_id == chat_id, approvals.c.via != "revert")
    return _latest(connection, caller.workspace.id, *in_chat, limit=100)


def proposed_by_turn(
    connection: Connection, workspace_id: str, user_id: str, chat_id: str, turn_id: str, named: Sequence[str]
) -> list[Approval]:
    """Those that name the turn, even one that broke off, and those that the turn's results have `named`."""
    in_chat = (approvals.c.proposer_id == user_id, approvals.c.chat_id == chat_id, approvals.c.via != "revert")
    found = _latest(connection, workspace_id, *in_chat, approvals.c.turn_id == turn_id, limit=100)
    others = set(named) - {approval.id for approval in found}
    return found + (_latest(connection, workspace_id, approvals.c.id.in_(others), limit=100) if others else [])


def executed_changes(
    connection: Connection, workspace_id: str, since: datetime, until: datetime
) -> list[ExecutedChange]:
    """The changes made from `since` up to, but not at, `until`. The earliest first."""
    statement = select(approvals.c.id, approvals.c.executed_at, approvals.c.changes, approvals.c.outcomes).where(
        approvals.c.workspace_id == workspace_id, approvals.c.executed_at >= since, approvals.c.executed_at < until
    )
    return [
        ExecutedChange(id_, at, change["kind"], change.get("campaign_id"), change)
        for id_, at, changes, outcomes in connection.execute(
            statement.order_by(approvals.c.executed_at, approvals.c.id)
        )
        for change, outcome in zip(changes, outcomes, strict=True)
        if outcome["status"] == "executed"
    ]


def due(connection: Connection, now: datetime, limit: int) -> list[tuple[str, str, Status]]:
    """The workspace, id and status of approvals that are owed a step, in every workspace."""
    statement = select(approvals.c.workspace_id, approvals.c.id, approvals.c.status).where(approvals.c.due_at <= now)
    rows = connection.execute(statement.order_by(approvals.c.due_at).limit(limit))
    return [(row.workspace_id, row.id, Status(row.status)) for row in rows]


def is_due(connection: Connection, approval_id: str, now: datetime) -> bool:
    statement = select(approvals.c.id).where(approvals.c.id == approval_id, approvals.c.due_at <= now)
    return connection.scalar(statement) is not None


def get_policy(connection: Connection, workspace_id: str) -> Policy:
    if (row := connection.execute(select(policies).where(policies.c.workspace_id == workspace_id)).first()) is None:
        return Policy()
    return Policy(**row.rules, oa=row.oa_provider)


def _latest(
    connection: Connection, workspace_id: str, *conditions: ColumnElement[bool], limit: int | None = None
) -> list[Approval]:
    statement = select(approvals).where(approvals.c.workspace_id == workspace_id, *conditions)
    rows = connection.execute(statement.order_by(approvals.c.id.desc()).limit(limit)).mappings()
    return [Approval.model_validate(dict(row)) for row in rows]
