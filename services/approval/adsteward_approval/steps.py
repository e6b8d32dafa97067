"""What happens to an approval with no person acting: when its time comes, and when its result does."""

from datetime import timedelta

from adsteward.changes import ParseChanges
from adsteward.wire.v1.changes_pb2 import ChangeExecuted
from adsteward_approval import decisions, notices, queries, results, reverts, timing
from adsteward_approval.ledger import Ledger, traced
from adsteward_approval.types import Status

PAUSE_AFTER_A_FAULT = timedelta(minutes=5)


def hear_result(ledger: Ledger, event: ChangeExecuted, parse: ParseChanges) -> None:
    if (done := results.record(ledger, event)) is not None:
        reverts.follow_result(ledger, ledger.get(event.approval_id), done, parse)


def take_due_step(ledger: Ledger, approval_id: str, parse: ParseChanges) -> None:
    if not queries.is_due(ledger.connection, approval_id, ledger.now):  # another replica has taken it
        return
    approval = ledger.get(approval_id)
    match approval.status:
        case Status.PENDING if timing.has_expired(approval, ledger.now):
            ledger.expire(approval)
        case Status.PENDING:
            with traced(approval, "reminder"):
                ledger.ask(approval, notices.REMINDER)
            ledger.plan_next_step(approval)
        case Status.APPROVED if approval.via == "revert":
            reverts.start(ledger, approval, parse)
        case Status.APPROVED:
            if not decisions.reopen_if_short(ledger, decisions.quorum_of(ledger), approval):
                ledger.hand_over(approval)
        case _:
            ledger.order_again(approval)


def postpone(ledger: Ledger, approval_id: str) -> None:
    ledger.update(approval_id, due_at=ledger.now + PAUSE_AFTER_A_FAULT)
