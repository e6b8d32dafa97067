"""Services that run for good, with the spans and the metrics that are configured."""

from collections.abc import AsyncIterator, Collection
from contextlib import AsyncExitStack, asynccontextmanager

from adsteward.runtime import Runtime
from adsteward.settings import Settings
from adsteward.telemetry import metrics, tracing
from adsteward_cli import http_server, wiring


@asynccontextmanager
async def running(
    settings: Settings, name: str, services: Collection[str], host: str, *, alone: bool = False
) -> AsyncIterator[Runtime]:
    """Other commands do without this, so that they can run beside a server with the same settings."""
    async with AsyncExitStack() as stack:
        port = settings.metrics_port
        listener = stack.enter_context(http_server.listen(host, port, "ADSTEWARD_METRICS_PORT")) if port else None
        stack.enter_context(tracing.exporting(name))
        stack.enter_context(metrics.collecting(settings))
        runtime = await stack.enter_async_context(wiring.running(settings, services, alone=alone))
        if listener and metrics.active:
            from adsteward_cli.metrics_page import metrics_app  # keeps the client library out of every other start

            app = metrics_app(runtime, services, metrics.active.registry)
            await stack.enter_async_context(http_server.serving(app, listener))
        yield runtime
