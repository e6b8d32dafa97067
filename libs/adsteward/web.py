"""What a service's routes ask for: the runtime, the caller and a page of a list."""

from collections.abc import Awaitable, Callable
from ipaddress import IPv6Address, IPv6Network
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import Depends, Query, Request, Response

from adsteward.errors import Forbidden
from adsteward.identity import Caller, Role
from adsteward.runtime import Runtime
from adsteward.schemas import PageRequest
from adsteward.text import Language, language_of

API_PREFIX = "/api/v1"
MAX_PAGE = 200
A_PICTURE: dict[int | str, dict[str, Any]] = {200: {"content": {"image/jpeg": {}, "image/png": {}}}}


async def _runtime(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


async def _language(request: Request) -> Language:
    return language_of(request.headers.get("accept-language", ""))


def _caller_with(role: Role) -> Callable[[Request], Awaitable[Caller]]:
    async def caller_of(request: Request) -> Caller:
        caller: Caller = await request.app.state.authenticate(request)
        caller.require(role)
        return caller

    return caller_of


AppRuntime = Annotated[Runtime, Depends(_runtime)]
PreferredLanguage = Annotated[Language, Depends(_language)]
Viewer = Annotated[Caller, Depends(_caller_with(Role.VIEWER))]
Operator = Annotated[Caller, Depends(_caller_with(Role.OPERATOR))]
Approver = Annotated[Caller, Depends(_caller_with(Role.APPROVER))]
Owner = Annotated[Caller, Depends(_caller_with(Role.OWNER))]


async def _eraser(caller: Viewer) -> Caller:
    caller.require_eraser()
    return caller


Eraser = Annotated[Caller, Depends(_eraser)]
"""For deleting or overwriting what is the user's own."""


async def _page_request(
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = 50,
    cursor: Annotated[str | None, Query(max_length=200, pattern=r"^[\w.:-]*$")] = None,
) -> PageRequest:
    return PageRequest(limit, cursor or None)


Paging = Annotated[PageRequest, Depends(_page_request)]


def refuse_other_sites(request: Request) -> None:
    """A browser sends the cookie with any page's request, even that of another port on this host."""
    if request.method in ("GET", "HEAD") or (origin := request.headers.get("origin")) is None:
        return
    if origin != request.app.state.runtime.settings.public_url and urlsplit(origin).netloc != request.url.netloc:
        raise Forbidden("This request came from another site.", "该请求来自其他站点。")


def client_address(request: Request) -> str:
    """For rate limits. One IPv6 customer has a whole /64, which counts as one address."""
    host = request.client.host if request.client else ""
    try:
        address = IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))


def private_picture(content: bytes, download_as: str | None = None) -> Response:
    """A JPEG or PNG that never changes, which only the caller's browser may keep."""
    kind = "png" if content.startswith(b"\x89PNG") else "jpeg"
    headers = {"Cache-Control": "private, max-age=86400", "Vary": "Cookie, Authorization, X-Workspace"}
    if download_as:
        headers["Content-Disposition"] = f'attachment; filename="{download_as}.{kind}"'
    return Response(content, media_type=f"image/{kind}", headers=headers)
