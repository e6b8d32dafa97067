"""Every feature through the API, MCP, the command line and the console, in a small workspace and in a large one.

`python -m benchmarks.interfaces [CAMPAIGNS [SEED [PATTERN]]]` sizes the large one, and times only what matches.
Routes and tools come from the access tests' list, which must name them all; commands and pages come from their source.
CPU is that of the server and its API client. A command's or the browser's own shows only in the wall time.
"Loop" is the most CPU that the event loop spent at a stretch, while every other user waited.
"""

import asyncio
import itertools
import re
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
from playwright.async_api import async_playwright

from adsteward.warehouse import EMBEDDED
from adsteward_cli import main as cli
from adsteward_cli import wiring
from adsteward_gateway.console import BUNDLE
from adsteward_gateway.mcp.toolset import Offered
from adsteward_performance import store
from benchmarks import _stock
from tests.console.conftest import OFFLINE
from tests.security.calling import body_of, filled, over_mcp, request
from tests.security.expectations import MEMBERS_TOOLS, ROUTES, VISITOR
from tests.security.world import REPORT, run_world
from tests.support import catalog, leads
from tests.support.api import new_id, set_budget
from tests.support.processes import Installation
from tests.support.shop import another

SMALL, LARGE = 5, 1_000
APPROVALS, PRODUCTS, ORDERS, LEADS = 0.5, 10, 50, 2
"""For each campaign."""
ROUNDS, ENOUGH_SECONDS = 3, 4
IDLE_SECONDS, IDLE_SHARE, LONGEST_SETTLING_SECONDS = 0.03, 0.25, 10

_BID_RUN = "POST /bidding/runs, to the inbox"  # timed once: the next would find no new day
_KINDS = {"GET": "API reads", "POST": "API writes", "MCP": "MCP calls", "adsteward": "commands", "page": "pages"}
_HEADLINES = {
    "GET /campaigns": "a page of campaigns",
    "GET /products?query=jacket": "a search of products",
    "POST /approvals, up to 200 budgets, to executed": "up to 200 budgets, from proposal to execution",
    "GET /analysis/pacing": "pacing",
    "GET /performance": "the totals of all days",
    "POST /alerts/check": "the alerts check",
    "GET /analysis/explanation": "why CPA moved",
    "GET /analysis/waste": "wasted spend",
    "POST /briefings, weekly": "the weekly report",
    _BID_RUN: "a bid run",
    "page /insights": "the Insights page",
    "adsteward ask": "adsteward ask",
}
"""The rows of the table in docs/benchmarks.md."""
_SECTIONS = BUNDLE.parents[1] / "web/src/app/sections.ts"
_COMMANDS = {
    "ask": ["spend by campaign in the last 30 days"],
    "import": ["{report}", "--dry-run"],
    "approvals list": ["--all"],
    "approvals show": ["{executed_id}"],
    "approvals comment": ["{executed_id}", "Seen."],
    "audit export": ["{report}.jsonl"],
    "audit verify": [],
    "workspace list": [],
}
_IS_SHOWN = """() => document.querySelector('main h1, main textarea')
    && !document.querySelector('.mantine-Skeleton-root')"""


class Cost(NamedTuple):
    cpu: float
    wall: float
    loop: float


def main(campaigns=LARGE, seed=0, pattern=""):
    with tempfile.TemporaryDirectory() as folder:
        failed = asyncio.run(_compare(Path(folder), int(campaigns), int(seed), pattern))
    if failed:
        sys.exit(f"  Failed: {'; '.join(failed)}")


async def _compare(folder, campaigns, seed, pattern):
    async with run_world(folder / "home", f"{EMBEDDED}{folder}/clickhouse") as world, _signed_in(world) as page:
        (await world.owner.call("DELETE", "/integrations/oa")).ok()
        (await world.owner.call("PUT", "/bidding/settings", {"schedule": None})).ok()  # or it would run on the hour
        _stock.collect_garbage_as_served(world.product.runtime)
        features = {
            **_routes(world),
            **_tools(world),
            **_writes(world),
            **_commands(world, folder),
            **_pages(world, page),
        }
        features = {label: use for label, use in features.items() if re.search(pattern, label)}
        small = await _measure_all(world, features, SMALL, seed)
        large = await _measure_all(world, features, campaigns, seed)
    timed = {label: (small[label], large[label]) for label in features if label in small and label in large}
    _report(timed, campaigns)
    return [label for label in features if label not in timed]


async def _measure_all(world, features, campaigns, seed):
    """A feature that fails is left out, so that it does not cost the others' figures."""
    print(f"  timing {len(features)} features with {campaigns:,} campaigns", flush=True)
    await _grow(world, campaigns, seed)
    costs = {}
    for label, use in features.items():
        try:
            costs[label] = await _measure(world, label, use, campaigns == SMALL)
        except Exception as error:
            print(f"  {label} failed: {error!r}", flush=True)
    return costs


async def _grow(world, campaigns, seed):
    product, owner = world.product, world.owner
    added = range(len(await owner.campaigns()) + 1, campaigns + 1)
    await _stock.add_campaigns(product, owner, added)
    await _stock.add_reports(product.runtime, owner, campaigns, seed=seed)
    await _stock.add_approvals(owner, added[: round(APPROVALS * campaigns)])
    await _stock.add_products(owner, PRODUCTS * campaigns)
    await _stock.add_orders(product.runtime, owner, ORDERS * campaigns, seed)
    await _stock.add_leads(product, owner, LEADS * campaigns, campaigns, seed)


def _routes(world):
    """Every read that succeeds."""

    async def get(call):
        reply = await request(world, call, world.visitor if call.who == VISITOR else world.person)
        assert reply.status < 400, (call.what, reply.body)

    return {call.what: partial(get, call) for call in ROUTES if call.what.startswith("GET") and not call.gives}


def _tools(world):
    """Every tool that MCP offers. Those that read are asked about the whole account."""
    offered = {tool.name: tool for tool in wiring.tools() if Offered.built_in(tool)}

    async def call_tool(call):
        arguments = body_of(world, call) or {}
        if offered[call.what].read_only:
            arguments.pop("campaign_ids", None)
        (await over_mcp(world.owner, "tools/call", name=call.what, arguments=arguments)).ok()

    calls = {f"MCP {call.what}": partial(call_tool, call) for call in MEMBERS_TOOLS if call.what in offered}
    return {"MCP tools/list": partial(over_mcp, world.owner, "tools/list"), **calls}


def _writes(world):
    owner, amounts = world.owner, itertools.count(1_900)

    async def change_a_budget():
        await owner.apply(set_budget(next(amounts)))

    async def change_many_budgets():
        amount, ids = (
            next(amounts),
            [id_ for id_, each in (await owner.campaigns()).items() if each["account"] == "local"],
        )
        await owner.apply(*(set_budget(amount, id_) for id_ in ids))

    async def import_a_report():
        (
            await owner.upload("/imports", "report.csv", REPORT.format("Campaign 5").encode() + b"\n" * next(amounts))
        ).ok()

    async def tune_bids():
        await owner.post("/bidding/runs", {})
        while (await owner.get("/bidding/progress"))["state"] == "running":  # noqa: ASYNC110
            await asyncio.sleep(0.2)
        await _stock.wait_for_approvals(world.product.runtime)

    rows = [{"date": "2026-03-02", "campaign_id": "c1", "hour": hour, "spend": 5} for hour in range(24)]
    return {
        "POST /alerts/check": partial(owner.post, "/alerts/check"),
        "POST /briefings, daily": partial(owner.post, "/briefings", {"kind": "daily"}),
        "POST /briefings, weekly": partial(owner.post, "/briefings", {"kind": "weekly"}),
        _BID_RUN: tune_bids,
        "POST /approvals, to executed": change_a_budget,
        "POST /approvals, up to 200 budgets, to executed": change_many_budgets,
        "POST /performance": partial(owner.post, "/performance", {"rows": rows}),
        "POST /imports": import_a_report,
        "POST /products": partial(catalog.add, owner),
        "POST /memories": lambda: owner.post("/memories", {"text": f"My parcel is {new_id()}"}),
        "POST /shops/{slug}/leads": lambda: leads.leave(owner, world.visitor),
        "POST /shops/{slug}/visits": lambda: another(world.visitor).land(),
        "POST /shops/{slug}/agent": partial(world.visitor.say, "a green jacket under 200"),
    }


def _commands(world, folder):
    here = Installation(folder / "client", url=world.product.origin, token=world.owner.token)
    (report := folder / "report.csv").write_text(REPORT.format("Campaign 5"))
    print("  commands that are not timed:", ", ".join(name for name in _names(cli.main) if name not in _COMMANDS))

    def run(name):
        return asyncio.to_thread(
            here.output, *name.split(), *filled(_COMMANDS[name], world.ids | {"report": str(report)})
        )

    return {f"adsteward {name}": partial(run, name) for name in _COMMANDS}


def _names(group):
    for name, command in group.commands.items():
        yield from (f"{name} {each}" for each in _names(command)) if isinstance(command, click.Group) else [name]


@asynccontextmanager
async def _signed_in(world):
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if not (chromium and BUNDLE.is_dir()):
        print("  The console's pages are skipped: they need chromium on PATH, and the console built.")
        yield None
        return
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=[*OFFLINE, "--disable-gpu"])
        page = await browser.new_page(locale="en-US", reduced_motion="reduce")
        page.set_default_timeout(300_000)
        await page.goto(await world.product.sign_in_link(world.owner))
        await page.wait_for_function(_IS_SHOWN)
        await page.goto("about:blank")
        yield page
        await browser.close()


def _pages(world, page):
    """From a fresh load, with the scripts cached, until the heading shows and no placeholder is left."""
    ids = world.ids | {"trace_id": world.ids["turn_id"]}

    async def load(route):
        path = re.sub(r":(\w+)Id", lambda name: ids[f"{name[1]}_id"], route.removesuffix("/:tab?"))
        await page.goto(f"{world.product.origin}{path}")
        await page.wait_for_function(_IS_SHOWN)
        await page.goto("about:blank")  # an open page polls

    routes = re.findall(r'"(/[^"]*)": ', _SECTIONS.read_text()) if page else []
    return {f"page {route}": partial(load, route) for route in routes}


async def _measure(world, label, use, is_first_use):
    """The least CPU of a few rounds, since periodic jobs and late imports share the process."""
    rounds = []
    await _settle()
    for _ in range(1 if label == _BID_RUN else ROUNDS):
        await store.prepare(world.product.runtime)  # counts as a write, so no earlier result is reused
        cpu, start, turns = time.process_time(), time.perf_counter(), [time.thread_time()]
        task = asyncio.ensure_future(use())
        while not task.done():
            await asyncio.wait([task], timeout=0.01)
            turns.append(time.thread_time())
        task.result()
        loop = max(later - earlier for earlier, later in itertools.pairwise(turns))
        rounds.append(Cost(time.process_time() - cpu, time.perf_counter() - start, loop))
        if len(rounds) > is_first_use and rounds[-1].wall > ENOUGH_SECONDS:
            break
    return Cost(*map(min, zip(*rounds, strict=True)))


async def _settle():
    """What the last feature left running would be counted as the next one's."""
    for _ in range(round(LONGEST_SETTLING_SECONDS / IDLE_SECONDS)):
        before = time.process_time()
        await asyncio.sleep(IDLE_SECONDS)
        if time.process_time() - before < IDLE_SHARE * IDLE_SECONDS:
            return


def _report(timed, campaigns):
    def print_table(rows):
        print(f"\n  {'ms':56}{f'{SMALL} campaigns':>16}{f'{campaigns:,} campaigns':>24}{'CPU':>8}")
        print(f"  {'':56}{'CPU':>8}{'wall':>8}{'CPU':>8}{'wall':>8}{'loop':>8}{'ratio':>8}")
        for label, (small, large) in rows:
            figures = "".join(f"{1000 * each:8.0f}" for each in (small.cpu, small.wall, *large))
            print(f"  {label[:56]:56}{figures}{large.cpu / small.cpu:8.1f}")

    print_table(sorted(timed.items(), key=lambda row: -row[1][1].wall))
    medians = [
        (f"the median of {len(pairs)} {name}", map(_median, zip(*pairs, strict=True)))
        for kind, name in _KINDS.items()
        if (pairs := [pair for label, pair in timed.items() if label.startswith(kind)])
    ]
    print_table([*medians, *((name, timed[label]) for label, name in _HEADLINES.items() if label in timed)])


def _median(costs):
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
