from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, computed_field, model_validator

from adsteward.changes import Preview
from adsteward.identity import Caller
from adsteward.ids import MCP_THREAD
from adsteward.money import Currency, Money
from adsteward.schemas import Body, Reply
from adsteward.text import Language, Text

Decision = Literal["approve", "reject"]
Remark = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1_000, pattern=r"^[^\x00]*$")]
"""A note, a comment or a reason."""
Limit = Annotated[Decimal, Field(ge=0, lt=10**15, decimal_places=4)]


class Status(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    REJECTED = "rejected"
    CANCELLED = "cancelled"
    EXPIRED = "expired"
    EXECUTING = "executing"
    EXECUTED = "executed"
    PARTIALLY_EXECUTED = "partially_executed"
    UNKNOWN = "unknown"
    FAILED = "failed"


OPEN_STATUSES = (Status.PENDING, Status.APPROVED, Status.EXECUTING)

STATUS_NAMES = {
    Status.PENDING: Text("waiting for approval", "待审批"),
    Status.APPROVED: Text("approved", "已批准"),
    Status.REJECTED: Text("rejected", "已拒绝"),
    Status.CANCELLED: Text("cancelled", "已取消"),
    Status.EXPIRED: Text("expired", "已过期"),
    Status.EXECUTING: Text("being executed", "执行中"),
    Status.EXECUTED: Text("executed", "已执行"),
    Status.PARTIALLY_EXECUTED: Text("partly executed", "部分执行"),
    Status.UNKNOWN: Text("of unknown outcome", "结果未知"),
    Status.FAILED: Text("failed", "执行失败"),
}


@dataclass(frozen=True)
class Actor:
    """A member, or someone with no account here: an OA's approver, or adsteward itself."""

    name: str
    user_id: str | None = None

    @classmethod
    def of(cls, caller: Caller) -> Self:
        return cls(caller.name, caller.user_id)


SYSTEM = Actor("adsteward")


class Effect(Reply):
    """How much more a month's budgets allow, in one currency. Negative for less."""

    amount: Decimal
    currency: str


class RecentFigures(Reply):
    """Null is unknown."""

    campaign_id: str
    name: str
    currency: str | None
    spend: Decimal | None
    conversions: float | None
    cpa: Decimal | None
    roas: float | None


class Evidence(Reply):
    """The recent figures of the campaigns that an approval touches, as they were when it was proposed."""

    start_date: date
    end_date: date
    campaigns: list[RecentFigures]


class Vote(Reply):
    """One member's approval."""

    user_id: str
    name: str
    at: datetime
    only_member: bool = False


class Outcome(Reply):
    """What became of one change. `failed` includes one that was not tried."""

    status: Literal["executed", "failed", "unknown"]
    report: Text | None = None


class Approval(Reply):
    id: str
    workspace_id: str
    status: Status
    title: str
    """In the proposer's language."""
    changes: list[Preview]
    proposer_id: str
    """`adsteward`, which is no user, for what it proposed itself."""
    proposer_name: str
    via: Literal["inbox", "oa", "mandate", "revert"]
    """Where it is approved. A `revert` was approved with the approval that it `undoes`."""
    mandate_id: str | None = None
    undoes: str | None = None
    """The approval whose changes it puts back."""
    note: str | None = None
    """From the proposer, who has seen it."""
    evidence: Evidence | None = None
    monthly_effect: list[Effect] = []
    """One for each currency in which it touches a budget."""
    votes: list[Vote] = []
    decided_by: str | None = None
    report: Text | None = None
    """What was done, or why nothing was."""
    outcomes: list[Outcome] = []
    """One for each change, once there is a result."""
    halted: bool = False
    """Whether it was told to stop while it was being executed."""
    oa_approvers: int = Field(default=1, exclude=True)
    """How many people an OA's decision stands for: those asked for, and then those whom a vendor names."""
    oa_error: str | None = None
    """Why the last try to reach the OA failed. It is tried again."""
    created_at: datetime
    updated_at: datetime
    expires_at: datetime | None = None
    """When it expires, if it is still pending."""
    run_at: datetime | None = None
    revert_at: datetime | None = None
    executed_at: datetime | None = None
    """When its owner first gave a result."""

    # Chats are private.
    language: Language = Field(exclude=True)
    chat_id: str | None = Field(default=None, exclude=True)
    turn_id: str | None = Field(default=None, exclude=True)
    draft_note: str | None = Field(default=None, exclude=True)

    traceparent: str | None = Field(default=None, exclude=True)
    """Of its proposal. Its later steps join that trace."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def through_mcp(self) -> bool:
        """Whether an outside assistant asked for it."""
        return self.chat_id == MCP_THREAD

    @property
    def done(self) -> list[Preview]:
        """The changes that are known to have been made."""
        return [c for c, outcome in zip(self.changes, self.outcomes, strict=False) if outcome.status == "executed"]

    @property
    def path(self) -> str:
        return f"/approvals/{self.id}"


class Comment(Reply):
    number: int
    author: str
    text: str
    at: datetime


class Cap(Body):
    currency: Currency
    daily_budget: Limit | None = None
    """The most that one daily budget may be."""
    total_daily_budget: Limit | None = None
    """The most that the running daily budgets may add up to."""


class Threshold(Body):
    currency: Currency
    monthly_effect: Limit
    approvers: int = Field(ge=2, le=10)
    """How many people must approve a monthly effect above `monthly_effect`."""


class ApprovalPolicy(Body):
    self_approval: bool = False
    """Whether members may approve their own proposals. A workspace's only member always may."""
    caps: list[Cap] = Field(default=[], max_length=50)
    thresholds: list[Threshold] = Field(default=[], max_length=50)
    expiry_hours: int = Field(default=72, ge=1, le=720)
    reminder_hours: int | None = Field(default=24, ge=1, le=720)
    """The pause between reminders. Null for none."""

    @model_validator(mode="after")
    def _is_unambiguous(self) -> Self:
        if len({cap.currency for cap in self.caps}) < len(self.caps):
            raise ValueError("give each currency's caps once")
        amounts = [(each.monthly_effect, each.currency) for each in self.thresholds]
        amounts += [(limit, c.currency) for c in self.caps for limit in (c.daily_budget, c.total_daily_budget) if limit]
        for amount, currency in amounts:
            if Money(amount, currency).rounded() != amount:
                raise ValueError(f"{amount} is finer than the minor unit of {currency}")
        return self


class Policy(ApprovalPolicy):
    oa: str | None = None
    """The provider of the OA in which approvals are decided."""

    @property
    def rules(self) -> ApprovalPolicy:
        return ApprovalPolicy(**self.model_dump(exclude={"oa"}))
