"""From a request to the user, and the workspace, that it acts as."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from fastapi import Depends, Request
from sqlalchemy import Connection, and_, bindparam, func, or_, select

from adsteward.db.prepared import Prepared
from adsteward.errors import Forbidden, NotFound, Unauthenticated
from adsteward.identity import Caller, Role, Workspace
from adsteward.ids import hash_of
from adsteward.runtime import Runtime
from adsteward.web import refuse_other_sites
from adsteward_gateway.credentials import Kind
from adsteward_gateway.tables import credentials, members, users, workspaces

SESSION_COOKIE = "adsteward_session"
WORKSPACE_HEADER = "X-Workspace"

_CHOSEN_WORKSPACE = func.coalesce(credentials.c.workspace_id, bindparam("workspace_id"), users.c.current_workspace_id)
_PRINCIPAL = Prepared(
    select(
        credentials.c.id,
        credentials.c.kind,
        credentials.c.role.label("token_role"),
        credentials.c.user_id,
        users.c.name,
        members.c.role,
        members.c.workspace_id,
        workspaces.c.name.label("workspace_name"),
        workspaces.c.currency,
        workspaces.c.timezone,
        workspaces.c.demo,
    )
    .join_from(credentials, users)
    .outerjoin(members, and_(members.c.user_id == users.c.id, members.c.workspace_id == _CHOSEN_WORKSPACE))
    .outerjoin(workspaces, workspaces.c.id == members.c.workspace_id)
    .where(credentials.c.secret_hash == bindparam("secret_hash"), credentials.c.kind != Kind.LINK)
    .where(or_(credentials.c.expires_at.is_(None), credentials.c.expires_at > bindparam("now")))
)


@dataclass(frozen=True)
class Principal:
    credential_id: str
    kind: Kind
    user_id: str
    caller: Caller | None
    """None when the user is no member of the chosen workspace."""


async def principal_of(request: Request) -> Principal:
    runtime: Runtime = request.app.state.runtime
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" and (secret := request.cookies.get(SESSION_COOKIE, "")):
        refuse_other_sites(request)
    return await runtime.db.read(_find_principal, secret.strip(), _chosen_workspace(request), runtime.now())


async def authenticate(request: Request) -> Caller:
    return _caller_of(request, await principal_of(request))


async def authenticate_program(request: Request) -> Caller:
    """By a bearer token alone. The console's session is refused, in its cookie or out of it."""
    refuse_other_sites(request)
    if request.headers.get("authorization", "").lower().startswith("bearer "):
        principal = await principal_of(request)
        if principal.kind != Kind.SESSION:
            return _caller_of(request, principal)
    raise Unauthenticated(
        "Send an API token as `Authorization: Bearer`.", "请通过 `Authorization: Bearer` 提供 API 令牌。"
    )


def _caller_of(request: Request, principal: Principal) -> Caller:
    caller = principal.caller
    if caller is None or _chosen_workspace(request) not in (None, caller.workspace.id):
        raise no_such_workspace()
    return caller


def _chosen_workspace(request: Request) -> str | None:
    """An `<img>` can send no header, so a GET may name the workspace in its query."""
    in_query = request.query_params.get("in_workspace") if request.method == "GET" else None
    return request.headers.get(WORKSPACE_HEADER) or in_query or None


async def _person_of(request: Request) -> Principal:
    principal = await principal_of(request)
    if principal.kind == Kind.TOKEN:
        raise Forbidden(
            "An API token works only inside its workspace. Sign in to do this.",
            "API 令牌只能在所属工作区内使用，请登录后再操作。",
        )
    return principal


AnyPrincipal = Annotated[Principal, Depends(principal_of)]
Person = Annotated[Principal, Depends(_person_of)]


def no_such_workspace() -> NotFound:
    return NotFound("You are not a member of that workspace.", "你不是该工作区的成员。", code="no_workspace")


def _find_principal(connection: Connection, secret: str, workspace_id: str | None, now: datetime) -> Principal:
    if not (found := _PRINCIPAL.rows(connection, secret_hash=hash_of(secret), workspace_id=workspace_id, now=now)):
        raise Unauthenticated("Sign in, or send a valid API token.", "请先登录，或提供有效的 API 令牌。")
    [row], caller = found, None
    if row.role:
        workspace = Workspace(row.workspace_id, row.workspace_name, row.currency, row.timezone, row.demo)
        role, ceiling = Role(row.role), Role(row.token_role or row.role)
        weaker = ceiling if role.covers(ceiling) else role
        caller = Caller(workspace, row.user_id, row.name, weaker, by_token=row.kind == Kind.TOKEN)
    return Principal(row.id, Kind(row.kind), row.user_id, caller)
