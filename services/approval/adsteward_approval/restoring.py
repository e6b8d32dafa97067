"""Ending what was open when a backup was made, since it may have been decided, executed or revoked afterwards."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime

from sqlalchemy import select

from adsteward.ids import new_id
from adsteward.runtime import Runtime
from adsteward.text import Text, lines
from adsteward.wire.v1.notifications_pb2 import NOTICE_KIND_ALERT, Notify
from adsteward_approval.ledger import Ledger
from adsteward_approval.mandates import lifetime
from adsteward_approval.mandates.queries import in_force
from adsteward_approval.tables import approvals
from adsteward_approval.timing import local_time
from adsteward_approval.types import OPEN_STATUSES, SYSTEM, Approval, Outcome, Status

RESTORED = "restored"
STOP_LOSSES = "stop-losses revoked"

_TITLE = Text("Restored from a backup", "已从备份恢复")
_CALLED_OFF = Text("Cancelled by a restore", "因恢复备份而取消")
_REVOKED = Text("Revoked by a restore", "因恢复备份而撤销")
_MAY_BE_DONE = Text(
    "It was still open in the backup that was restored, and may have been decided or executed since. It will not run "
    "now. Check the present values, and propose it again if it is still needed.",
    "恢复所用的备份中，这条审批尚未结束，之后可能已被处理或执行。它不会再执行。请核对当前的值，如仍需要请重新提案。",
)
_GRANT_AGAIN = Text(
    "It may have been used up or revoked since the backup. Nothing is changed under it until you request it again.",
    "备份之后，这项授权可能已用完或被撤销。重新申请之前，不会再依据它做任何变更。",
)
_STOP_LOSS_OFF = Text("A stop-loss no longer protects you", "止损规则已不再生效")
_UNPROTECTED = Text(
    "The restore revoked it. Your ads go on spending, and it will not pause them. To be protected again, have an owner "
    "allow changes on the ad accounts, and request the stop-loss again.",
    "恢复备份时撤销了这条规则。广告仍在继续花费，它不会再暂停任何投放。如需继续保护，请先由所有者重新允许广告账户的变更，"
    "再重新申请止损规则。",
)


def settle(ledger: Ledger, runtime: Runtime, backed_up_at: datetime, read_only: Mapping[str, str]) -> Counter[str]:
    """`read_only` names, by id, the ad accounts that have just had their writes turned off."""
    ended, when = Counter[str](), local_time(ledger.workspace, backed_up_at)
    ledger.audit(SYSTEM, RESTORED, title=when, backed_up_at=backed_up_at)
    for account_id, name in read_only.items():
        ledger.audit(SYSTEM, "account_writes_disabled", account=name, account_id=account_id)
    unsettled = approvals.c.status.in_(OPEN_STATUSES) | approvals.c.due_at.is_not(None)
    found = select(approvals.c.id).where(approvals.c.workspace_id == ledger.workspace_id, unsettled)
    for approval_id in ledger.connection.scalars(found.order_by(approvals.c.id)).all():
        ended[_end(ledger, ledger.get(approval_id))] += 1
    for mandate in in_force(ledger.connection, ledger.workspace_id, ledger.now):
        lifetime.revoke_granted_by(ledger, mandate.approval_id, SYSTEM)
        heading, body, kind = (
            (_STOP_LOSS_OFF, _UNPROTECTED, STOP_LOSSES)
            if mandate.terms.stop_loss
            else (_REVOKED, _GRANT_AGAIN, "mandates revoked")
        )
        title = Text(f"{heading.en}: {mandate.terms.name}", f"{heading.zh}：{mandate.terms.name}")
        runtime.outbox.add(ledger.connection, lifetime.notice(mandate, RESTORED, title, body))
        ended[kind] += 1
    notice = Notify(
        workspace_id=ledger.workspace_id,
        key=new_id(RESTORED),
        kind=NOTICE_KIND_ALERT,
        title=asdict(_TITLE),
        body=asdict(_summary(when, ended, bool(read_only))),
        path="/approvals",
    )
    runtime.outbox.add(ledger.connection, notice)
    return ended


def _end(ledger: Ledger, approval: Approval) -> str:
    if approval.status in (Status.PENDING, Status.APPROVED):
        ledger.move(approval, Status.CANCELLED, SYSTEM, _MAY_BE_DONE, details={"reason": RESTORED})
        ledger.notify(approval, RESTORED, _CALLED_OFF, _MAY_BE_DONE)
        return "open approvals cancelled"
    if approval.status == Status.EXECUTING:
        unknown = [Outcome(status="unknown")] * len(approval.changes)
        ledger.update(approval.id, outcomes=unknown, executed_at=approval.updated_at)
        ledger.move(ledger.get(approval.id), Status.UNKNOWN, SYSTEM, _MAY_BE_DONE, details={"reason": RESTORED})
    else:
        ledger.notify(approval, RESTORED, _TITLE, _MAY_BE_DONE)
    ledger.update(approval.id, halted=True, due_at=None)  # it is never ordered or looked up again
    return "approvals left with an unknown outcome"


def _summary(when: str, ended: Counter[str], stopped_writes: bool) -> Text:
    parts = [
        Text(
            f"This workspace is as it was at {when}. Changes made on ad platforms since then still stand there. "
            "Check the members and the approval policy, and repeat any erasure that was asked for since.",
            f"本工作区已回到 {when} 的状态，此后在广告平台上做出的变更仍然有效。"
            "请核对成员和审批规则，并重新执行此后提出的数据删除。",
        )
    ]
    if ended[STOP_LOSSES]:
        parts.append(
            Text(
                "No stop-loss protects your ads until it is requested again.",
                "重新申请之前，没有任何止损规则保护你的广告。",
            )
        )
    if ended:
        parts.append(
            Text(
                "Open approvals, scheduled reverts, mandates and stop-losses have ended. Each has a notice of its own.",
                "未结束的审批、定时恢复、授权和止损规则均已终止，每一项都有单独的通知。",
            )
        )
    if stopped_writes:
        parts.append(
            Text(
                "Ad accounts are read-only until an owner allows changes again.",
                "广告账户已设为只读，需由所有者重新允许变更。",
            )
        )
    return lines(parts)
