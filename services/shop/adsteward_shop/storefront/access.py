"""What a public route under `/shops/{slug}` asks for: the open shop, and the visitor.

A visitor is a signed id, good at one shop. A member's cookie or token is never read here.
"""

import hmac
import re
from datetime import timedelta
from typing import Annotated

from fastapi import Depends, Request, Response

from adsteward.errors import Unauthenticated
from adsteward.identity import Caller
from adsteward.ids import made_at, new_id
from adsteward.rate_limits import RateLimit
from adsteward.runtime import Runtime
from adsteward.web import AppRuntime, client_address, refuse_other_sites
from adsteward_shop.storefront import links, queries
from adsteward_shop.storefront.types import Shop, Visitor

COOKIE, HEADER = "adsteward_visitor", "X-Visitor"
LIFETIME = timedelta(days=90)

REQUESTS_FROM_AN_ADDRESS = RateLimit("shop_requests", per_minute=1_200)
VISITS_FROM_AN_ADDRESS = RateLimit("shop_visits", per_minute=60, per_day=10_000)
VISITS_AT_A_SHOP = RateLimit("visits_at_a_shop", per_minute=6_000)

_TOKEN = re.compile(r"(visitor_[0-9a-f]{26})\.[0-9a-f]{64}")
_SLUG = re.compile(r"[a-z0-9-]{3,40}")


async def open_shop(request: Request, runtime: AppRuntime, slug: str) -> Shop:
    refuse_other_sites(request)  # an embedded shop is a frame of this site, so no other has cause to write
    await REQUESTS_FROM_AN_ADDRESS.spend(runtime, client_address(request))
    if not _SLUG.fullmatch(slug):
        raise queries.no_such_shop()
    return await runtime.db.read(queries.get_open_shop, slug)


OpenShop = Annotated[Shop, Depends(open_shop)]


async def _visitor_if_known(request: Request, runtime: AppRuntime, shop: OpenShop) -> Visitor | None:
    if not (token := _TOKEN.fullmatch(request.headers.get(HEADER) or request.cookies.get(COOKIE, ""))):
        return None
    visitor = Visitor(shop, Caller.visitor(shop.workspace, token[1]))
    is_ours = hmac.compare_digest(token[0], token_of(runtime, visitor))
    return visitor if is_ours and runtime.now() - made_at(token[1]) < LIFETIME else None


MaybeVisitor = Annotated[Visitor | None, Depends(_visitor_if_known)]


async def _known_visitor(visitor: MaybeVisitor) -> Visitor:
    if visitor is None:
        raise no_visitor()
    return visitor


KnownVisitor = Annotated[Visitor, Depends(_known_visitor)]


def no_visitor() -> Unauthenticated:
    return Unauthenticated("This visit has ended. Reload the page.", "本次访问已结束，请刷新页面。", code="no_visitor")


def new_visitor(shop: Shop) -> Visitor:
    return Visitor(shop, Caller.visitor(shop.workspace, new_id("visitor")))


def token_of(runtime: Runtime, visitor: Visitor) -> str:
    visitor_id = visitor.caller.user_id
    return f"{visitor_id}.{runtime.vault.fingerprint(f'visitor:{visitor.shop.workspace.id}:{visitor_id}')}"


def hand_token(runtime: Runtime, response: Response, visitor: Visitor) -> str:
    response.headers[HEADER] = token = token_of(runtime, visitor)
    response.set_cookie(
        COOKIE,
        token,
        max_age=int(LIFETIME.total_seconds()),
        path=links.api_path(visitor.shop.settings.slug),
        httponly=True,
        samesite="lax",
        secure=runtime.public_url.startswith("https:"),
    )
    return token
