"""What applies to every request: a size limit and browser protections."""

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from adsteward.errors import TooLarge
from adsteward.web import API_PREFIX
from adsteward_gateway import problems
from adsteward_gateway.auth import principal_of

MIB = 2**20
MAX_BODY_BYTES = 16 * MIB
MAX_UPLOAD_BYTES = 256 * MIB
MAX_ANONYMOUS_BYTES = 1 * MIB
MAX_VISITORS_UPLOAD_BYTES = 10 * MIB

_PROTECTIONS = [
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
        b"frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope)
        limit = _body_limit(request)
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            before, received = received, received + len(message.get("body", b""))
            if received > limit:
                raise _too_large(limit)
            if before <= MAX_ANONYMOUS_BYTES < received and not _is_public(request):
                await principal_of(request)  # routes check credentials only once the whole body is in
            return message

        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = list(message.get("headers", ()))
                own = {name for name, _ in headers}  # a shop's pages have a policy of their own
                message["headers"] = [*headers, *(header for header in _PROTECTIONS if header[0] not in own)]
                if scope["path"].startswith("/api/"):
                    MutableHeaders(scope=message).setdefault("cache-control", "no-store")
            await send(message)

        too_large = int(request.headers.get("content-length", 0)) > limit
        app = await problems.respond(request, _too_large(limit)) if too_large else self._app
        return await app(scope, receive_within_limit, send_protected)


def _is_public(request: Request) -> bool:
    return bool(request.scope["path"].startswith(f"{API_PREFIX}/shops/"))


def _body_limit(request: Request) -> int:
    is_upload = request.headers.get("content-type", "").startswith("multipart/")
    if _is_public(request):
        return MAX_VISITORS_UPLOAD_BYTES if is_upload else MAX_ANONYMOUS_BYTES
    return MAX_UPLOAD_BYTES if is_upload else MAX_BODY_BYTES


def _too_large(limit: int) -> TooLarge:
    return TooLarge(f"The request is over the limit of {limit // MIB} MiB.", f"请求超过了 {limit // MIB} MiB 的上限。")
