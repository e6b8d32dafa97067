"""What applies to every request: limits of size and load, and browser protections."""

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from adsteward.errors import Problem
from adsteward_gateway import problems
from adsteward_gateway.admission import Admission
from adsteward_gateway.intake import Intake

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
    def __init__(self, app: ASGIApp, admission: Admission) -> None:
        self._app = app
        self._admission = admission

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope)
        intake = Intake(self._admission, request, receive)

        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = list(message.get("headers", ()))
                own = {name for name, _ in headers}  # a shop's pages have a policy of their own
                message["headers"] = [*headers, *(header for header in _PROTECTIONS if header[0] not in own)]
                if scope["path"].startswith("/api/"):
                    MutableHeaders(scope=message).setdefault("cache-control", "no-store")
            await send(message)

        try:
            intake.admit()
        except Problem as refusal:
            return await (await problems.respond(request, refusal))(scope, receive, send_protected)
        try:
            return await self._app(scope, intake.receive, send_protected)
        finally:
            intake.leave()
