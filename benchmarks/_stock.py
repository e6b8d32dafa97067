"""Filling a workspace with campaigns, months of reports, approvals, products, orders and leads."""

import csv
import io
import random
from datetime import timedelta
from decimal import Decimal

from sqlalchemy import select

from adsteward.identity import Caller
from adsteward.ids import new_id
from adsteward.periods import DAY
from adsteward_bidding.tables import bid_runs
from adsteward_campaigns import registry
from adsteward_cli import http_server
from adsteward_performance import store
from adsteward_shop.leads import taking
from adsteward_shop.leads.types import Contact
from adsteward_shop.storefront.queries import Visit
from benchmarks.catalog import feed
from tests.support.api import eventually, set_budget
from tests.support.catalog import workspace_of

ADS, TERMS = 4, 50
"""Of each campaign."""
DAYS, TERM_DAYS, CUBE_DAYS = 120, 28, 42

# The reports compete for each campaign and day. A term has a row once a week. One campaign in 20 is cheap and at its
# budget, one ad in 100 wears out, one term in 500 never converts, and the last two weeks convert worse and worse.
_FILL = """
    INSERT INTO performance_rows (
        workspace_id, date, campaign_id, currency, shape, line, ad_group_id, ad_id, creative_id, device, age, hour,
        search_term, impressions, clicks, spend, conversions, revenue, version
    )
    WITH number % {each:UInt32} AS part, number % ({each:UInt32} * {campaigns:UInt32}) AS item,
        intDiv(item, {each:UInt32}) + 1 AS campaign, intDiv(number, {each:UInt32} * {campaigns:UInt32}) AS ago,
        cityHash64(number, {seed:UInt32}, 0) % 1000 / 1000 AS chance,
        cityHash64(number, {seed:UInt32}, 1) % 1000 / 1000 AS luck,
        {by:String} = 'ad' AS is_ad, {by:String} = 'cube' AS is_cube, {by:String} = 'search_term' AS is_term,
        is_term AND item % 500 = 7 AS is_dead, if(campaign % 20 = 0, 480, 300) * (0.9 + chance / 5) AS whole,
        whole / if(is_term, 10, {each:UInt32}) * if(is_dead, 4, 1) AS cost,
        cost / if(campaign % 20 = 0, 15, 25) * least(0.6 + ago / 35, 1) * if(is_cube, 0.5 + part % 3 / 2, 1) AS due,
        if(is_dead, 0, floor(due + luck)) AS won
    SELECT {workspace_id:String}, {last:Date} - toUInt16(ago), concat('c', campaign), 'USD', {shape:String}, part,
        if(is_ad, concat('group', campaign), ''), if(is_ad, concat('ad', item), ''), if(is_ad, concat('cr', item), ''),
        if(is_cube OR {by:String} = 'device', ['mobile', 'desktop', 'tablet'][part % 3 + 1], ''),
        if(is_cube, ['18-24', '25-34', '35-44', '45+'][intDiv(part, 3) % 4 + 1], ''),
        if(is_cube, intDiv(part, 12) * 4, 0),
        if(is_term, concat('teapot ', item), ''),
        toUInt64(cost * 100), toUInt64(cost * (1.8 + luck / 2) * if(item % 100 = 1, least(0.5 + ago / 56, 1), 1)),
        toDecimal64(cost, 2), won, won * 60, {version:UInt64}
    FROM numbers({each:UInt32} * {campaigns:UInt32} * {days:UInt32})
    WHERE NOT is_term OR (item + ago) % 7 = 0
"""
REPORTS = {
    "ad": (["ad_group", "ad", "creative"], ADS, DAYS),
    "device": (["device"], 3, DAYS),
    "search_term": (["search_term"], TERMS, TERM_DAYS),
    "cube": (["age", "device", "hour"], 4 * 3 * 6, CUBE_DAYS),
}
"""Each one's dimensions, its rows for a campaign and day, and its days."""


async def add_campaigns(product, client, numbers):
    """Active, at 500 a day. `numbers` are those that their ids will have."""
    new = [registry.NewCampaign("local", f"Campaign {number}", "active", Decimal(500), "USD") for number in numbers]
    await product.runtime.db.write(registry.add_campaigns, await workspace_of(product, client), new, product.clock())
    (await client.call("PUT", "/goals", {"monthly_budget": 20_000 * numbers[-1], "target_cpa": 25})).ok()


async def add_reports(runtime, client, campaigns, reports=tuple(REPORTS), seed=0):
    await store.prepare(runtime)
    for by in reports:
        dimensions, each, days = REPORTS[by]
        parameters = {
            "workspace_id": client.workspace_id,
            "last": runtime.now().date() - DAY,
            "version": store.version_at(runtime.now()),
            "shape": store.shape_of("feed", dimensions),
        } | {"campaigns": campaigns, "by": by, "each": each, "days": days, "seed": seed}
        await runtime.warehouse.run(lambda warehouse, parameters=parameters: warehouse.command(_FILL, parameters))


async def add_approvals(client, numbers):
    """One for each of these campaigns. A fifth stay pending."""
    for number in numbers:
        approval_id = await client.propose(set_budget(510, f"c{number}"))
        if number % 5:
            (await client.decide(approval_id, "reject" if number % 2 else "approve")).ok()


async def add_products(client, count):
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(feed(count))
    (await client.upload("/products/imports", "feed.tsv", text.getvalue().encode())).ok()


async def add_orders(runtime, client, count, seed):
    chance, today = random.Random(seed), runtime.now().date()
    lines = (
        f"#{number},{today - chance.randint(1, DAYS) * DAY} 12:00:00 +0000,paid,USD,{chance.randint(20, 200)}\n"
        for number in range(2, count + 2)
    )
    text = "Name,Created at,Financial Status,Currency,Total\n" + "".join(lines)
    (await client.upload("/orders/imports", f"{count}.csv", text.encode())).ok()


async def add_leads(product, client, count, campaigns, seed):
    chance, runtime, workspace = random.Random(seed), product.runtime, await workspace_of(product, client)

    def keep(connection):
        for number in range(count):
            visitor, at = Caller.visitor(workspace, new_id("visitor")), runtime.now() - timedelta(60 * chance.random())
            ids = {"id": new_id("visit"), "workspace_id": workspace.id, "visitor_id": visitor.user_id}
            visit = Visit(**ids, campaign_id=f"c{chance.randint(1, campaigns)}", started_at=at)
            contact = Contact(name=f"Buyer {number}", email=f"{visitor.user_id}@example.com")
            enquiry = taking.Enquiry(visitor, visit, contact, "Is it in stock?", [], "en", "mobile", at)
            taking.keep(connection, runtime, enquiry, notify=False)

    await runtime.db.write(keep)


async def wait_for_approvals(runtime):
    """Until every proposal of a bid run is in the inbox."""
    unanswered = select(bid_runs.c.id).filter_by(outcome="proposed", approval_id=None).limit(1)

    async def all_arrived():
        return not await runtime.db.read(lambda connection: connection.scalar(unanswered))

    await eventually(all_arrived, 300)


def collect_garbage_as_served(runtime):
    """With the collector's defaults, each full collection would stall the loop for longer than any request does."""
    runtime.tasks.spawn(http_server.until_stopped())
