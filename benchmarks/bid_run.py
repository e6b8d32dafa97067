"""One bid run over many campaigns, from ClickHouse to approvals in the inbox.

`python -m benchmarks.bid_run [CAMPAIGNS]` chooses how many. Each has a row for every hour, age and device of 42 days.
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import uvloop

from adsteward.warehouse import EMBEDDED
from adsteward_bidding import evidence, runs
from adsteward_campaigns.queries import list_campaigns
from adsteward_gateway.queries import get_workspace
from adsteward_performance import store
from benchmarks._stock import collect_garbage_as_served, wait_for_approvals
from tests.support.api import create, set_status
from tests.support.product import run_product

CAMPAIGNS = 1_000
ROWS_A_DAY = 24 * 4 * 3

_FILL = """
    INSERT INTO performance_rows (
        workspace_id, date, campaign_id, currency, shape, hour, age, device,
        impressions, clicks, spend, conversions, revenue, version
    )
    WITH intDiv(number, 288) AS slot, cityHash64(number) AS chance,
        chance % 100 < 10 + cityHash64(slot % {campaigns:UInt32}, number % 12) % 30 AS sold
    SELECT {workspace_id:String}, {first:Date} + toUInt16(intDiv(slot, {campaigns:UInt32})),
        concat('c', slot % {campaigns:UInt32} + 1), 'USD', 'feed age device hour', intDiv(number, 12) % 24,
        ['18-24', '25-34', '35-44', '45+'][intDiv(number, 3) % 4 + 1], ['mobile', 'desktop', 'tablet'][number % 3 + 1],
        200 + chance % 41, 4 + chance % 3, toDecimal64(1.65, 6), sold, sold * 30, 1
    FROM numbers({count:UInt64})
"""


def main(campaigns=CAMPAIGNS):
    with tempfile.TemporaryDirectory() as folder:
        uvloop.run(_measure(Path(folder), campaigns))


async def _measure(folder, campaigns):
    async with run_product(folder / "home", f"{EMBEDDED}{folder}/clickhouse") as product:
        runtime, client = product.runtime, await product.workspace()
        for first in range(1, campaigns + 1, 200):
            numbers = range(first, min(first + 200, campaigns + 1))
            await client.apply(*(create(f"Campaign {number}") for number in numbers))
            await client.apply(*(set_status("active", f"c{number}") for number in numbers))
        workspace = await runtime.db.read(get_workspace, client.workspace_id)
        period = evidence.window(workspace, runtime.now())
        count = campaigns * period.days * ROWS_A_DAY
        values = {"workspace_id": workspace.id, "first": period.start, "campaigns": campaigns, "count": count}
        await store.prepare(runtime)
        await runtime.warehouse.run(lambda warehouse: warehouse.command(_FILL, values), store.WAREHOUSE_SCHEMA)
        print(f"  {campaigns:,} campaigns, {count:,} rows")

        listed = await runtime.db.read(list_campaigns, workspace.id)
        collect_garbage_as_served(runtime)
        for label, trigger in (("a run", "page"), ("the next scheduled run", "schedule")):
            began, cpu = time.perf_counter(), time.process_time()
            outcomes = Counter(run.outcome for run in await runs.tune(runtime, workspace, trigger, listed))
            await wait_for_approvals(runtime)
            seconds, cpu = time.perf_counter() - began, time.process_time() - cpu
            print(f"  {label}: {seconds:.1f} s, {cpu:.1f} s of CPU; logged {dict(outcomes)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
