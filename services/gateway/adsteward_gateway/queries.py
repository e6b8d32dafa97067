from datetime import datetime

from sqlalchemy import Connection, bindparam, select

from adsteward.db.prepared import Remembered
from adsteward.identity import Caller, Workspace
from adsteward_gateway.tables import credentials, invitations, members, users, workspaces
from adsteward_gateway.types import ApiToken, Invitation, Member, Membership, User

_USER = Remembered(
    select(users).where(users.c.id == bindparam("user_id")),
    lambda row: User.model_validate({**row._asdict(), "has_password": row.password_hash is not None}),
)


def get_workspace(connection: Connection, workspace_id: str) -> Workspace:
    row = connection.execute(select(workspaces).where(workspaces.c.id == workspace_id)).one()
    return Workspace(row.id, row.name, row.currency, row.timezone, row.demo)


def get_user(connection: Connection, user_id: str) -> User:
    [user] = _USER.read(connection, user_id=user_id)
    return user


def list_memberships(connection: Connection, user_id: str) -> list[Membership]:
    statement = select(workspaces, members.c.role).join(members).where(members.c.user_id == user_id)
    rows = connection.execute(statement.order_by(workspaces.c.id)).mappings()
    return [Membership.model_validate(dict(row)) for row in rows]


def list_members(connection: Connection, workspace_id: str) -> list[Member]:
    statement = select(members, users.c.name, users.c.email).join(users).where(members.c.workspace_id == workspace_id)
    rows = connection.execute(statement.order_by(members.c.user_id)).mappings()
    return [Member.model_validate(dict(row)) for row in rows]


def list_invitations(connection: Connection, workspace_id: str, now: datetime) -> list[Invitation]:
    statement = select(invitations).where(invitations.c.workspace_id == workspace_id, invitations.c.expires_at > now)
    return [Invitation.model_validate(dict(row)) for row in connection.execute(statement).mappings()]


def list_tokens(connection: Connection, caller: Caller) -> list[ApiToken]:
    statement = select(credentials).where(
        credentials.c.user_id == caller.user_id, credentials.c.workspace_id == caller.workspace.id
    )
    return [ApiToken.model_validate(dict(row)) for row in connection.execute(statement).mappings()]
