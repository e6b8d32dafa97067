"""Workspaces, members, invitations and API tokens."""

from fastapi import APIRouter

from adsteward.identity import Role
from adsteward.rate_limits import RateLimit
from adsteward.schemas import Body, Page
from adsteward.text import Name
from adsteward.web import AppRuntime, Owner, Paging, Viewer
from adsteward_gateway import credentials, invitations, queries, workspaces
from adsteward_gateway.auth import AnyPrincipal, Person
from adsteward_gateway.types import ApiToken, Email, Invitation, Member, Membership

CREATIONS = RateLimit("team", per_minute=30)

router = APIRouter(tags=["team"])


class Renaming(Body):
    name: Name


class RoleChange(Body):
    role: Role


class NewInvitation(Body):
    email: Email
    role: Role


class SentInvitation(Invitation):
    url: str
    """Shown only now. Pass it to the person yourself."""


class NewToken(Body):
    name: Name
    role: Role = Role.VIEWER
    """The most that the token may do. It never does more than its user may at the time."""


class IssuedToken(ApiToken):
    token: str
    """Shown only now."""


@router.post("/workspaces", status_code=201)
async def create_workspace(runtime: AppRuntime, person: Person, body: workspaces.NewWorkspace) -> Membership:
    """The caller owns it, and it becomes their current one."""
    await CREATIONS.spend(runtime, person.user_id)
    workspace = await runtime.db.write(workspaces.create_workspace, body, person.user_id, runtime.now())
    return Membership(id=workspace.id, demo=workspace.demo, role=Role.OWNER, **dict(body))


@router.patch("/workspace", status_code=204)
async def rename_workspace(runtime: AppRuntime, caller: Owner, body: Renaming) -> None:
    await runtime.db.write(workspaces.rename_workspace, caller.workspace.id, body.name)


@router.get("/members")
async def list_members(runtime: AppRuntime, caller: Viewer, page: Paging) -> Page[Member]:
    members = await runtime.db.read(queries.list_members, caller.workspace.id)
    return Page[Member].among(members, page, lambda member: member.user_id)


@router.patch("/members/{user_id}", status_code=204)
async def set_role(runtime: AppRuntime, caller: Owner, user_id: str, body: RoleChange) -> None:
    await runtime.db.write(workspaces.set_role, caller.workspace.id, user_id, body.role)


@router.delete("/members/{user_id}", status_code=204)
async def remove_member(runtime: AppRuntime, caller: Owner, user_id: str) -> None:
    await runtime.db.write(workspaces.remove_member, caller.workspace.id, user_id)


@router.get("/invitations")
async def list_invitations(runtime: AppRuntime, caller: Owner, page: Paging) -> Page[Invitation]:
    found = await runtime.db.read(queries.list_invitations, caller.workspace.id, runtime.now())
    return Page[Invitation].among(found, page, lambda invitation: invitation.id)


@router.post("/invitations", status_code=201)
async def invite(runtime: AppRuntime, caller: Owner, body: NewInvitation) -> SentInvitation:
    await CREATIONS.spend(runtime, caller.user_id)
    invitation, secret = await runtime.db.write(invitations.invite, caller, body.email, body.role, runtime.now())
    return SentInvitation(**dict(invitation), url=credentials.link_url(runtime.public_url, "join", secret))


@router.delete("/invitations/{invitation_id}", status_code=204)
async def withdraw_invitation(runtime: AppRuntime, caller: Owner, invitation_id: str) -> None:
    await runtime.db.write(invitations.withdraw, caller.workspace.id, invitation_id)


@router.get("/tokens")
async def list_tokens(runtime: AppRuntime, caller: Viewer, page: Paging) -> Page[ApiToken]:
    """The caller's own, in this workspace."""
    return Page[ApiToken].among(await runtime.db.read(queries.list_tokens, caller), page, lambda token: token.id)


@router.post("/tokens", status_code=201)
async def create_token(runtime: AppRuntime, _: Person, caller: Viewer, body: NewToken) -> IssuedToken:
    """Only when signed in, so that revoking a token leaves none that it made."""
    caller.require(body.role)
    await CREATIONS.spend(runtime, caller.user_id)
    now = runtime.now()
    issued = await runtime.db.write(
        credentials.issue, credentials.Kind.TOKEN, caller.user_id, now, workspace_id=caller.workspace.id, **dict(body)
    )
    return IssuedToken(id=issued.id, token=issued.secret, created_at=now, **dict(body))


@router.delete("/tokens/{token_id}", status_code=204)
async def revoke_token(runtime: AppRuntime, principal: AnyPrincipal, caller: Viewer, token_id: str) -> None:
    """A token with the viewer role can revoke only itself."""
    if token_id != principal.credential_id:
        caller.require_eraser()
    await runtime.db.write(credentials.revoke_token, caller, token_id)
