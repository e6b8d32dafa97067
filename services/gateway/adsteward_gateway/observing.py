"""A span and metrics for each request. They name its route, never its path or query, which may hold secrets."""

import time
from http import HTTPMethod

from opentelemetry.trace import SpanKind
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from adsteward.telemetry import metrics, tracing

_PROBES = ("/healthz", "/readyz")
_TRACE_HEADERS = (b"traceparent", b"tracestate")


class Observer:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in _PROBES:
            return await self._app(scope, receive, send)
        sender = {name.decode(): value.decode("latin-1") for name, value in scope["headers"] if name in _TRACE_HEADERS}
        if not (sender or tracing.tracer or metrics.active):
            return await self._app(scope, receive, send)
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "_OTHER"
        started, has_begun = time.perf_counter(), False

        def note(status: int) -> None:
            """As the response begins, since a stream lasts as long as its turn or its download."""
            route = _route_of(scope)
            span.update_name(f"{method} {route}")
            span.set_attributes({"http.route": route, "http.response.status_code": status})
            if status >= 500:
                tracing.mark_failed(span, str(status))
            if counted := metrics.active:
                counted.requests.labels(method, route, status).inc()
                counted.response_seconds.labels(method, route).observe(time.perf_counter() - started)

        async def send_noted(message: Message) -> None:
            nonlocal has_begun
            if message["type"] == "http.response.start":
                has_begun = True
                note(message["status"])
            await send(message)

        with tracing.span(method, {"http.request.method": method}, SpanKind.SERVER, sender) as span:
            try:
                await self._app(scope, receive, send_noted)
            except Exception:
                if not has_begun:  # the answer to an unexpected error is sent from further out
                    note(500)
                raise


def _route_of(scope: Scope) -> str:
    """`other` is the console's files, unknown paths, and what was refused before it was routed."""
    return getattr(scope.get("route"), "path", None) or "other"
