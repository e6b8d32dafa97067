"""Each analysis over HTTP, in the demo's workspace and in a large one.

`python -m benchmarks.analyses [CAMPAIGNS]` sizes the large one. "Stall" is the longest that the event loop, and so
every other user, had to wait.
"""

import asyncio
import itertools
import statistics
import sys
import tempfile
import time
from pathlib import Path

import uvloop

from adsteward.warehouse import EMBEDDED
from adsteward_performance import store
from adsteward_performance.alerts import watching
from benchmarks._stock import ADS, TERMS, add_campaigns, add_reports, collect_garbage_as_served
from benchmarks._timing import Timings
from tests.support.product import run_product

CAMPAIGNS, DEMO_CAMPAIGNS = 1_000, 5
ROUNDS = 5

REQUESTS = {
    "pacing": ("GET", "/analysis/pacing"),
    "winners": ("GET", "/analysis/budget-limited"),
    "waste": ("GET", "/analysis/waste"),
    "fatigue": ("GET", "/analysis/fatigue"),
    "A/B": ("GET", "/analysis/ab-test"),
    "alerts check": ("POST", "/alerts/check"),
    "weekly report": ("POST", "/briefings", {"kind": "weekly"}),
}


def main(campaigns=CAMPAIGNS):
    with tempfile.TemporaryDirectory() as folder:
        uvloop.run(_measure(Path(folder), campaigns))


async def _measure(folder, campaigns):
    async with run_product(folder / "home", f"{EMBEDDED}{folder}/clickhouse") as product:
        collect_garbage_as_served(product.runtime)
        for count in (DEMO_CAMPAIGNS, campaigns):
            client = await _account(product, count)
            print(f"  {count:,} campaigns, {count * ADS:,} ads, {count * TERMS:,} search terms")
            for label, request in REQUESTS.items():
                await _time(product.runtime, client, label, request)


async def _account(product, campaigns):
    runtime, client = product.runtime, await product.workspace()
    await add_campaigns(product, client, range(1, campaigns + 1))
    await add_reports(runtime, client, campaigns, ("ad", "device", "search_term"))
    await watching.sweep(runtime)  # or it would run beside the first analysis
    return client


async def _time(runtime, client, label, request):
    (await client.call(*request)).ok()  # loads what is imported late
    timings, cpu, stalls = Timings(), [], []
    for _ in range(ROUNDS):
        await store.prepare(runtime)  # counts as a write, so no earlier result is reused
        before, asking = time.process_time(), asyncio.create_task(client.call(*request))
        with timings.timed():
            stalls.append(await _longest_stall(asking))
        cpu.append(time.process_time() - before)
        asking.result().ok()
    wall, cpu, stall = (1000 * statistics.median(each) for each in (timings, cpu, stalls))
    print(f"    {label:16}{wall:8.0f} ms median{cpu:8.0f} ms CPU{stall:7.0f} ms stall")


async def _longest_stall(task):
    moments = [time.perf_counter()]
    while not task.done():
        await asyncio.wait([task], timeout=0.005)
        moments.append(time.perf_counter())
    return max(later - earlier for earlier, later in itertools.pairwise(moments))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else CAMPAIGNS)
