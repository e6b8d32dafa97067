"""Runs the approvals that are due, in the background. Any number of replicas may."""

import asyncio
from contextlib import suppress

from adsteward.errors import Unavailable
from adsteward.runtime import Runtime
from adsteward.tasks import Lanes
from adsteward.telemetry import tracing
from adsteward_approval.queries import traceparent_of
from adsteward_campaigns.execution import engine, record
from adsteward_campaigns.execution.calls import Calls

SWEEP_SECONDS: float = 1
AT_ONCE = 32


class Workers:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._lanes = Lanes(runtime.tasks, self._work, AT_ONCE)

    async def sweep(self) -> None:
        for approval_id in await self._runtime.db.read(record.due, self._runtime.now(), 2 * AT_ONCE):
            self.start(approval_id)

    def start(self, approval_id: str) -> None:
        """With no room, it is left for a sweep."""
        self._lanes.start(approval_id)

    async def _work(self, approval_id: str) -> None:
        runtime = self._runtime
        if (leased := await runtime.db.write(record.Leased.claim, runtime, approval_id)) is None:
            return
        renewing = runtime.tasks.spawn(_keep_renewing(leased))
        try:
            traceparent = await runtime.db.read(traceparent_of, leased.workspace.id, approval_id)
            with (
                suppress(engine.LeaseLost),
                tracing.resumed(traceparent, "change execution", {"adsteward.approval.id": approval_id}),
            ):
                await leased.release(await engine.advance(leased, Calls(runtime, leased.workspace)))
        finally:
            renewing.cancel()


async def _keep_renewing(leased: record.Leased) -> None:
    with suppress(engine.LeaseLost, Unavailable):
        while True:
            await asyncio.sleep(record.LEASE_SECONDS / 3)
            await leased.renew()
