"""Who is acting, and in which workspace."""

from dataclasses import dataclass
from datetime import date, datetime, time
from enum import StrEnum
from typing import Self
from zoneinfo import ZoneInfo

from adsteward.errors import Forbidden
from adsteward.wire.v1 import turns_pb2


class Role(StrEnum):
    """Each role can do all that the ones before it can."""

    VIEWER = "viewer"
    OPERATOR = "operator"
    APPROVER = "approver"
    OWNER = "owner"

    def covers(self, other: "Role") -> bool:
        return _RANKS[self] >= _RANKS[other]


class NoRole(StrEnum):
    """What a shop's visitor has. It is not a `Role`, so no member can be given it, and it covers none."""

    VISITOR = "visitor"

    def covers(self, other: Role) -> bool:
        return False


_RANKS = {role: rank for rank, role in enumerate(Role)}
_CHINESE = {Role.VIEWER: "查看者", Role.OPERATOR: "操作员", Role.APPROVER: "审批人", Role.OWNER: "所有者"}


@dataclass(frozen=True, slots=True)
class Workspace:
    id: str
    name: str
    currency: str
    timezone: str
    demo: bool
    """Whether its traffic is simulated. Real and simulated figures never share a workspace."""

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(ZoneInfo(self.timezone)).date()

    def start_of(self, day: date) -> datetime:
        return datetime.combine(day, time(), ZoneInfo(self.timezone))

    def minute_of(self, moment: datetime) -> str:
        """Such as `2026-03-02 14:05`."""
        return f"{moment.astimezone(ZoneInfo(self.timezone)):%Y-%m-%d %H:%M}"


@dataclass(frozen=True, slots=True)
class Caller:
    workspace: Workspace
    user_id: str
    """A member's id, or a visitor's."""
    name: str
    role: Role | NoRole
    by_token: bool = False

    @classmethod
    def visitor(cls, workspace: Workspace, visitor_id: str) -> Self:
        return cls(workspace, visitor_id, "", NoRole.VISITOR)

    @property
    def is_visitor(self) -> bool:
        return isinstance(self.role, NoRole)

    def require(self, role: Role) -> None:
        if isinstance(self.role, NoRole):
            raise Forbidden("This is only for the shop's staff.", "仅限店铺员工使用。")
        if not self.role.covers(role):
            raise Forbidden(
                f"This needs the {role} role, and yours is {self.role}.",
                f"此操作需要{_CHINESE[role]}角色，你的角色是{_CHINESE[self.role]}。",
            )

    def require_eraser(self) -> None:
        """A viewer's token is given to a dashboard or an assistant in the belief that it can destroy nothing."""
        if self.by_token and not self.role.covers(Role.OPERATOR):
            raise Forbidden(
                "A token with the viewer role can't delete or overwrite this. Sign in, or use a stronger token.",
                "查看者角色的令牌不能删除或改写此内容。请登录后操作，或使用权限更高的令牌。",
            )

    def to_wire(self) -> turns_pb2.Caller:
        return turns_pb2.Caller(
            user_id=self.user_id,
            user_name=self.name,
            role=self.role,
            workspace_id=self.workspace.id,
            workspace_name=self.workspace.name,
            currency=self.workspace.currency,
            timezone=self.workspace.timezone,
            demo=self.workspace.demo,
            by_token=self.by_token,
        )

    @classmethod
    def from_wire(cls, wire: turns_pb2.Caller) -> Self:
        workspace = Workspace(wire.workspace_id, wire.workspace_name, wire.currency, wire.timezone, wire.demo)
        role = NoRole.VISITOR if is_visitor(wire) else Role(wire.role)
        return cls(workspace, wire.user_id, wire.user_name, role, wire.by_token)


def is_visitor(wire: turns_pb2.Caller) -> bool:
    """Whoever has no member's role is a visitor."""
    return wire.role not in _RANKS
