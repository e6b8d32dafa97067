"""The agent can propose, undo, withdraw and look. It has no tool that approves."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Annotated

from pydantic import Field

from adsteward.agent.tool import Propose, Tool, ToolContext, ToolResult
from adsteward.agent.views import ApprovalCard, View
from adsteward.changes import Change, ParseChanges, change_list, parser_for
from adsteward.errors import Conflict
from adsteward.identity import Role
from adsteward.schemas import Page, PageRequest
from adsteward.text import Text, lines
from adsteward_approval import decisions, evidence, notices, progress, proposals, queries
from adsteward_approval.inbox import items_of
from adsteward_approval.ledger import Ledger, in_ledger
from adsteward_approval.types import STATUS_NAMES, Approval, Remark, Status

LISTED = 5

_WITHDRAW = Text("Shall I withdraw this chat's last proposal?", "要撤回这个对话里最近的提案吗？")
_NOTE_DRAFTED = Text(
    "A note for the approver is drafted on the card. Only you see it until you share it.",
    "卡片上有一条给审批人的说明草稿，在你确认之前只有你能看到。",
)
_NEXT_STEP = {
    "inbox": Text("Nothing changes until it is approved in the inbox.", "在审批页批准之前，不会有任何改动。"),
    "oa": Text("Nothing changes until it is approved in your OA system.", "在 OA 系统批准之前，不会有任何改动。"),
}


def tools_for(offered: Sequence[type[Change]], kinds: Sequence[type[Change]]) -> list[Tool]:
    """The agent proposes the `offered` kinds, and can undo any."""
    parse = parser_for(kinds)

    async def propose_changes(
        context: ToolContext,
        changes: list[Change],
        corrects_previous: Annotated[
            bool, Field(description="True when the user is correcting this chat's last proposal, which is cancelled.")
        ] = False,
        run_at: Annotated[datetime | None, Field(description="A later start, in local time with no offset.")] = None,
        revert_at: Annotated[datetime | None, Field(description="When to put the values back, likewise.")] = None,
        note: Annotated[Remark | None, Field(description="The user's reason, for the approver.")] = None,
    ) -> ToolResult:
        """Propose changes that the user has asked for, as one approval. Nothing changes until a person approves it."""
        proposal = replace(_proposal(context, changes), run_at=run_at, revert_at=revert_at, draft_note=note)
        return await _propose(context, proposal, corrects_previous, parse)

    async def undo_change(context: ToolContext, approval_id: str | None = None) -> ToolResult:
        """Propose to put back what an executed approval changed. By default, the last one."""
        runtime, caller = context.runtime, context.caller
        done: Approval | None
        if approval_id:
            done = await runtime.db.read(queries.get_approval, caller.workspace.id, approval_id)
        elif not (done := await runtime.db.read(queries.last_executed, caller, context.thread_id)):
            raise Conflict(
                "Nothing has been executed, so there is nothing to undo.", "还没有执行过任何变更，无需撤销。"
            )
        undo = await in_ledger(
            runtime,
            caller.workspace.id,
            proposals.propose_undo,
            done,
            caller,
            parse,
            language=context.language,
            chat_id=context.thread_id,
            turn_id=context.turn_id,
            evidence=await evidence.gather(runtime, caller.workspace, done.done),
        )
        return _describe(context, proposals.ChatResult(undo))

    propose_changes.__annotations__["changes"] = change_list(offered)
    return [
        Tool(
            propose_changes,
            Role.OPERATOR,
            read_only=False,
            effect="proposes",
            chat_arguments=["corrects_previous"],
        ),
        Tool(undo_change, Role.OPERATOR, read_only=False, effect="proposes"),
        Tool(cancel_proposal, Role.OPERATOR, read_only=False, confirmation=_WITHDRAW),
        Tool(list_approvals),
    ]


def proposer_for(kinds: Sequence[type[Change]]) -> Propose:
    parse = parser_for(kinds)
    return lambda context, changes, corrects: _propose(context, _proposal(context, changes), corrects, parse)


async def cancel_proposal(context: ToolContext) -> ToolResult:
    """Withdraw the last proposal of this chat, if it has not run yet."""

    def cancel_last(ledger: Ledger) -> Approval:
        if not (in_chat := queries.proposed_in_chat(ledger.connection, context.caller, context.thread_id)):
            raise Conflict("This chat has no proposal to withdraw.", "这个对话里没有可以撤回的提案。")
        return decisions.cancel(ledger, context.caller, in_chat[0].id)

    approval = await in_ledger(context.runtime, context.caller.workspace.id, cancel_last)
    text = Text(f"Withdrawn, and nothing was changed: {approval.title}", f"已撤回，没有任何改动：{approval.title}")
    return ToolResult(
        text=text.to(context.language),
        data={"approval_id": approval.id, "status": approval.status, "title": approval.title},
    )


async def list_approvals(
    context: ToolContext, status: Status | None = None, approval_id: str | None = None
) -> ToolResult:
    """The latest approvals, or one: status, who has approved and who can, link, expiry, schedule and result."""
    runtime, caller = context.runtime, context.caller
    if approval_id:
        page = Page[Approval](items=[await runtime.db.read(queries.get_approval, caller.workspace.id, approval_id)])
    else:
        statuses = [status] if status else []
        page = await runtime.db.scan(queries.list_approvals, caller.workspace.id, statuses, PageRequest(LISTED))
    items = await runtime.db.read(items_of, caller, page.items)
    parts = [progress.describe(item, caller.workspace, runtime.public_url) for item in items]
    if items and not approval_id:
        parts.insert(0, Text("The latest approvals:", "最近的审批："))
    elif not items and status:
        name = STATUS_NAMES[status]
        parts = [Text(f"No approval is {name.en}.", f"没有{name.zh}的审批。")]
    elif not items:
        parts = [Text("Nothing has been proposed yet.", "还没有任何审批。")]
    if page.next_cursor:
        parts.append(Text("The approvals page has earlier ones.", "更早的记录请查看审批页。"))
    facts = [progress.facts(item, caller.workspace, runtime.public_url) for item in items]
    return ToolResult(
        text=lines(parts).to(context.language),
        data={"approvals": facts, "more": page.next_cursor is not None},
        views=[ApprovalCard(approval_id=item.id) for item in items if item.status == Status.PENDING],
    )


def _proposal(context: ToolContext, changes: Sequence[Change]) -> proposals.Proposal:
    return proposals.Proposal(context.caller, changes, context.language, context.thread_id, context.turn_id)


async def _propose(
    context: ToolContext, proposal: proposals.Proposal, corrects_previous: bool, parse: ParseChanges
) -> ToolResult:
    runtime, workspace = context.runtime, context.caller.workspace
    context.caller.require(Role.OPERATOR)
    proposal = replace(proposal, evidence=await evidence.gather(runtime, workspace, proposal.changes))
    result = await in_ledger(runtime, workspace.id, proposals.propose_in_chat, proposal, corrects_previous, parse)
    return _describe(context, result)


def _describe(context: ToolContext, result: proposals.ChatResult) -> ToolResult:
    parts: list[Text] = []
    views: list[View] = []
    if approval := result.approval:
        parts.append(Text("Proposed for approval:", "已提交审批："))
        for change in approval.changes:
            parts.append(Text(f"• {change.summary.en}", f"• {change.summary.zh}"))
            parts += [change.warning] if change.warning else []
        parts += notices.schedule(approval, context.caller.workspace)
        parts += [_NOTE_DRAFTED] if approval.draft_note else []
        parts.append(_NEXT_STEP[approval.via])
        views.append(ApprovalCard(approval_id=approval.id))
    parts += [
        Text(f"{change.subject} is already set that way.", f"{change.subject} 已经是这个设置，无需修改。")
        for change in result.needless
    ]
    parts += [
        Text(f"Cancelled the earlier proposal: {old.title}", f"已取消之前的提案：{old.title}")
        for old in result.replaced
    ]
    if old := result.too_late:
        parts.append(
            Text(f"This was approved already, and stands: {old.title}", f"这一项已被批准，仍然有效：{old.title}")
        )
    text = lines(parts)
    data = {"approval_id": approval.id if approval else None, "result": text.en}
    return ToolResult(
        text=text.to(context.language), data=data, views=views, outcome="proposed" if approval else "answered"
    )
