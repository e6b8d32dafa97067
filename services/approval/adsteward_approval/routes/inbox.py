from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Header, Query, Response
from pydantic import Field

from adsteward.changes import Change, change_list, parser_for
from adsteward.identity import Caller
from adsteward.runtime import Runtime
from adsteward.schemas import Body, Page, Reply
from adsteward.web import Approver, AppRuntime, Operator, Paging, PreferredLanguage, Viewer
from adsteward_approval import decisions, evidence, proposals, queries, remarks
from adsteward_approval.inbox import InboxItem, item_of, items_of
from adsteward_approval.ledger import Ledger, in_ledger
from adsteward_approval.types import Approval, Comment, Decision, Remark, Status

router = APIRouter(tags=["approvals"])


class DecisionRequest(Body):
    decision: Decision
    reason: Remark | None = None
    """The proposer is told a rejection's. An approval's becomes a comment."""


class NoteRequest(Body):
    note: Remark


class NewComment(Body):
    text: Annotated[Remark, Field(min_length=1)]


class ApprovalCount(Reply):
    pending: int


def proposal_router(kinds: Sequence[type[Change]]) -> APIRouter:
    """The routes that depend on the kinds of change that services have registered."""
    proposing = APIRouter(tags=["approvals"])
    changes_type, parse = change_list(kinds), parser_for(kinds)

    class NewApproval(Body):
        changes: changes_type  # type: ignore[valid-type]
        note: Remark | None = None
        """For the approver."""
        run_at: datetime | None = None
        """When to run it, once approved. A time without an offset is the workspace's."""
        revert_at: datetime | None = None
        """When to put back what it changed."""
        dry_run: bool | None = None
        """Reply 200 with what the approver would see, and store nothing."""

    @proposing.post("/approvals", status_code=201)
    async def propose(
        runtime: AppRuntime,
        caller: Operator,
        language: PreferredLanguage,
        body: NewApproval,
        response: Response,
        idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
    ) -> InboxItem:
        """All the changes are approved together."""
        figures = await evidence.gather(runtime, caller.workspace, body.changes)
        proposal = proposals.Proposal(
            caller,
            body.changes,
            language,
            note=body.note,
            evidence=figures,
            run_at=body.run_at,
            revert_at=body.revert_at,
        )
        if body.dry_run:
            response.status_code = 200
            return await in_ledger(runtime, caller.workspace.id, _dry_run, proposal)
        approval = await in_ledger(runtime, caller.workspace.id, proposals.propose, proposal, idempotency_key or None)
        return await _item(runtime, caller, approval)

    @proposing.post("/approvals/{approval_id}/undo", status_code=201)
    async def undo(runtime: AppRuntime, caller: Operator, language: PreferredLanguage, approval_id: str) -> InboxItem:
        """Propose to put back what it changed. Asking again gives the same proposal, while that is open."""
        done = await runtime.db.read(queries.get_approval, caller.workspace.id, approval_id)
        figures = await evidence.gather(runtime, caller.workspace, done.done)
        approval = await in_ledger(
            runtime,
            caller.workspace.id,
            proposals.propose_undo,
            done,
            caller,
            parse,
            language=language,
            evidence=figures,
        )
        return await _item(runtime, caller, approval)

    return proposing


@router.get("/approvals")
async def list_approvals(
    runtime: AppRuntime, caller: Viewer, page: Paging, status: Annotated[list[Status] | None, Query()] = None
) -> Page[InboxItem]:
    """The latest first."""
    found = await runtime.db.scan(queries.list_approvals, caller.workspace.id, status or [], page)
    return Page[InboxItem](items=await runtime.db.read(items_of, caller, found.items), next_cursor=found.next_cursor)


@router.get("/approvals/count")
async def count_approvals(runtime: AppRuntime, caller: Viewer) -> ApprovalCount:
    """For a badge. A page of the list may hold thousands of changes."""
    return ApprovalCount(pending=await runtime.db.read(queries.count_pending, caller.workspace.id))


@router.get("/approvals/{approval_id}")
async def get_approval(runtime: AppRuntime, caller: Viewer, approval_id: str) -> InboxItem:
    return await _item(runtime, caller, await runtime.db.read(queries.get_approval, caller.workspace.id, approval_id))


@router.post("/approvals/{approval_id}/decision")
async def decide(runtime: AppRuntime, caller: Approver, approval_id: str, body: DecisionRequest) -> InboxItem:
    """It stays pending until enough people have approved. Repeating a decision changes nothing."""
    approval = await in_ledger(
        runtime, caller.workspace.id, decisions.decide, caller, approval_id, body.decision, body.reason
    )
    return await _item(runtime, caller, approval)


@router.post("/approvals/{approval_id}/cancel")
async def cancel(runtime: AppRuntime, caller: Operator, approval_id: str) -> InboxItem:
    """For its proposer or an owner, until it is being executed."""
    approval = await in_ledger(runtime, caller.workspace.id, decisions.cancel, caller, approval_id)
    return await _item(runtime, caller, approval)


@router.put("/approvals/{approval_id}/note")
async def set_approval_note(runtime: AppRuntime, caller: Operator, approval_id: str, body: NoteRequest) -> InboxItem:
    """For its proposer, until someone decides. It replaces `suggested_note`."""
    approval = await in_ledger(runtime, caller.workspace.id, remarks.set_note, caller, approval_id, body.note)
    return await _item(runtime, caller, approval)


@router.get("/approvals/{approval_id}/comments")
async def list_approval_comments(runtime: AppRuntime, caller: Viewer, page: Paging, approval_id: str) -> Page[Comment]:
    """The earliest first."""
    await runtime.db.read(queries.get_approval, caller.workspace.id, approval_id)
    found = await runtime.db.read(queries.list_comments, caller.workspace.id, approval_id)
    return Page[Comment].of(found[page.cursor_number() :], page, lambda comment: str(comment.number))


@router.post("/approvals/{approval_id}/comments", status_code=201)
async def add_approval_comment(runtime: AppRuntime, caller: Operator, approval_id: str, body: NewComment) -> Comment:
    return await in_ledger(runtime, caller.workspace.id, remarks.add_comment, caller, approval_id, body.text)


async def _item(runtime: Runtime, caller: Caller, approval: Approval) -> InboxItem:
    return await runtime.db.read(item_of, caller, approval)


def _dry_run(ledger: Ledger, proposal: proposals.Proposal) -> InboxItem:
    approval = proposals.draft(ledger, proposal, proposals.previews_of(ledger, proposal))
    powers = dict.fromkeys(["can_approve", "can_reject", "can_cancel", "can_edit_note"], False)
    return item_of(ledger.connection, proposal.caller, approval).model_copy(
        update=powers | {"id": "", "objection": None}
    )
