"""The list of traces under every filter, the summary and one trace, over HTTP; and what recording costs a turn.

All the traces are one member's and their shop's visitors', so that no filter on the caller makes the work smaller.
`python -m benchmarks.traces [TRACES]` chooses their number.
"""

import asyncio
import random
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

from sqlalchemy import func, insert, select

from adsteward.ids import new_id
from adsteward.warehouse import EMBEDDED
from adsteward.wire.v1.turns_pb2 import TurnFinished
from adsteward_cli import wiring
from adsteward_shop.privacy import without_details
from adsteward_traces.arrivals import Arrivals
from adsteward_traces.tables import trace_bodies, traces
from benchmarks._timing import Timings
from tests.support.api import create
from tests.support.product import run_product

TRACES = 100_000
ROUNDS = 12
RECORDED = 500

_TOOLS = ["query_performance", "list_campaigns", "propose_changes", "explain_change", "get_pacing"]


def main(count=TRACES):
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(_measure(Path(folder), count))


async def _measure(folder, count):
    services = [name for name in wiring.SERVICES if name != "traces"]  # so that its work can be timed alone
    async with run_product(folder / "home", f"{EMBEDDED}{folder / 'clickhouse'}", services) as product:
        client, runtime = await product.workspace(), product.runtime
        await client.apply(*(create(f"Campaign {number}") for number in range(10)))
        await _record(runtime, await _finished_turn(runtime, client))
        await runtime.db.write(_fill, count - RECORDED, runtime.now())
        first = await client.get("/traces")
        long_ago = str((runtime.now() - timedelta(days=70)).date())
        filters = {
            "no filter": {},
            "a chat": {"chat_id": "chat7"},
            "an agent": {"agent": "shop"},
            "an intent that none has": {"intent": "nothing"},
            "a mode": {"mode": "plan"},
            "a tool": {"tools": "get_pacing"},
            "a tool that none called": {"tools": "tune_bids"},
            "a rare outcome": {"outcome": "cancelled"},
            "a rare rating": {"rating": "down"},
            "one day, long ago": {"start": long_ago, "end": long_ago},
            "five filters": {
                "agent": "ads",
                "mode": "react",
                "tools": "get_pacing",
                "outcome": "error",
                "rating": "up",
            },
        }
        print(f"  {count:,} traces")
        for path in ("/traces", "/traces/summary"):
            for label, params in filters.items():
                await _time(f"{path}, {label}", client, path, params)
        await _time("/traces, the next page", client, "/traces", {"cursor": first["next_cursor"]})
        stored = await runtime.db.read(lambda connection: connection.scalar(select(func.max(trace_bodies.c.id))))
        await _time("one trace", client, f"/traces/{stored}", {})


async def _time(label, client, path, params):
    timings, used = Timings(), time.process_time()
    for _ in range(ROUNDS):
        with timings.timed():
            await client.get(path, **params)
    timings.report(f"{label:44}{1000 * (time.process_time() - used) / ROUNDS:5.0f} ms CPU")


async def _finished_turn(runtime, client):
    """The message that ends a real turn."""
    with patch.object(runtime.bus, "publish", wraps=runtime.bus.publish) as publish:
        await client.say("list my campaigns")
    [finished] = [call.args[0] for call in publish.call_args_list if isinstance(call.args[0], TurnFinished)]
    return finished


async def _record(runtime, finished):
    arrivals = Arrivals(runtime, wiring.profiles(), without_details)
    await arrivals.take(finished)
    await arrivals.write_when_due()  # the first also builds the tools' schemas
    used = time.process_time()
    for number in range(1, RECORDED):
        finished.turn.id = new_id("turn")
        await arrivals.take(finished)
        if number % 10 == 9:
            await arrivals.write_when_due()
    each = 1000 * (time.process_time() - used) / RECORDED
    print(f"  storing a turn with one call, in batches of ten: {each:.2f} ms of CPU, without the bus's delivery")


def _fill(connection, count, now):
    real, chance = connection.execute(select(traces).limit(1)).one()._asdict(), random.Random(0)

    def row(number):
        mode = chance.choices(["direct", "guided", "react", "plan"], [60, 10, 25, 5])[0]
        used_model = mode in ("react", "plan")
        visitor = {"agent": "shop", "reader_id": "", "user_id": f"visitor{number // 9}"}
        return real | {
            "id": new_id("turn"),
            "chat_id": f"chat{number // 10}",
            "asked_at": now - timedelta(days=80 * (1 - number / count)),
            "mode": mode,
            "intent": chance.choice(["report", "change", "list", "clarify"]),
            "outcome": chance.choices(["answered", "proposed", "error", "cancelled"], [900, 90, 9, 0.2])[0],
            "tools_called": f" {' '.join(chance.sample(_TOOLS, chance.randrange(1, 3)))} ",
            "used_model": used_model,
            "input_tokens": used_model * chance.randrange(30_000),
            "output_tokens": used_model * chance.randrange(900),
            "cost": used_model * chance.randrange(10**8),
            "duration_ms": round(chance.lognormvariate(8 if used_model else 3, 0.6)),
            "rating": chance.choices([None, "up", "down"], [990, 10, 0.2])[0],
            **(visitor if number % 3 == 0 else {}),
        }

    connection.execute(insert(traces), [row(number) for number in range(count)])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
