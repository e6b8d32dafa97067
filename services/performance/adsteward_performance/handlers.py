import asyncio
from functools import partial

from adsteward.runtime import Runtime
from adsteward.wire.v1.leads_pb2 import LeadRestated
from adsteward.wire.v1.performance_pb2 import RecordPerformance, ReplaceReport
from adsteward_performance import feed, importing, queries
from adsteward_performance.leads import ledger

SWEEP_SECONDS = 600


async def start(runtime: Runtime) -> None:
    runtime.bus.subscribe("performance", RecordPerformance, partial(_record, runtime))
    runtime.bus.subscribe("performance", ReplaceReport, partial(_replace, runtime))
    runtime.bus.subscribe("performance", LeadRestated, lambda lead: runtime.db.write(ledger.restate, lead))
    runtime.tasks.spawn(_warm_up(runtime))
    runtime.tasks.every(SWEEP_SECONDS, partial(importing.sweep, runtime))
    if runtime.settings.kafka_url:
        from adsteward_performance.ingestion import consumer  # Kafka's driver is in the `cluster` extra

        await consumer.start(runtime)


async def _record(runtime: Runtime, message: RecordPerformance) -> None:
    rows = await asyncio.to_thread(feed.checked, message.rows)
    await feed.record(runtime, message.workspace_id, rows, message.observed_at_micros or None)


async def _replace(runtime: Runtime, report: ReplaceReport) -> None:
    from adsteward_performance import syncing  # pyarrow is slow to load

    await syncing.replace_report(runtime, report)


async def _warm_up(runtime: Runtime) -> None:
    """Load the engine and make the tables now, so that the first question does not wait for it."""
    await queries.read(runtime, "", queries.Question())
