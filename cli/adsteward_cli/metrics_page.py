"""`/metrics`, which has a port of its own and asks for no credentials."""

import asyncio
import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from fastapi import FastAPI, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Metric, generate_latest

from adsteward.runtime import Runtime
from adsteward.telemetry import backlogs
from adsteward.telemetry.backlogs import Reading, gauge
from adsteward_approval.backlog import of_approvals

log = logging.getLogger(__name__)

READING_SECONDS = 5

_READINGS: dict[str, dict[str, Reading]] = {
    "gateway": {"broker": backlogs.of_the_broker, "outbox": backlogs.of_the_tables},
    "approval": {"approvals": of_approvals},
}


@dataclass(frozen=True)
class _Found:
    families: Sequence[Metric]

    def collect(self) -> Sequence[Metric]:
        return self.families


def metrics_app(runtime: Runtime, services: Collection[str], registry: CollectorRegistry) -> FastAPI:
    app = FastAPI(openapi_url=None)
    readings = {name: reading for service in services for name, reading in _READINGS.get(service, {}).items()}

    async def read(name: str) -> Sequence[Metric]:
        """A store that is down leaves its gauges out, since unknown is not zero."""
        try:
            return await asyncio.wait_for(readings[name](runtime), READING_SECONDS)
        except Exception as error:
            log.warning("The metrics of the %s could not be read: %r", name, error)
            return []

    @app.get("/metrics")
    async def page() -> Response:
        found = dict(zip(readings, await asyncio.gather(*map(read, readings)), strict=True))
        families = [
            gauge("service_up", "The services in this process.", ["name"], {(name,): 1 for name in services}),
            gauge("reading_ok", "Whether a store answered.", ["reading"], {(n,): bool(found[n]) for n in found}),
            *(family for some in found.values() for family in some),
        ]
        body = generate_latest(registry) + generate_latest(_Found(families))
        return Response(body, media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return app
