import re
from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from adsteward.wire.v1.campaigns_pb2 import StartDemo
from adsteward_campaigns import simulation
from tests.support.api import create, eventually, set_budget


async def test_the_performance_page_says_what_changed_and_why(browsers, product, workspace):
    await workspace.apply(create("Brand"))
    day = {"campaign_id": "c1", "spend": 1000, "impressions": 100_000, "clicks": 2000}
    today = datetime.now(UTC).date()
    rows = [day | {"date": str(today - timedelta(back)), "conversions": count} for back, count in ((45, 100), (15, 50))]
    await workspace.post("/performance", {"rows": rows})
    page = await browsers.signed_in(product, workspace, "/performance")
    panel = page.get_by_role("region", name="Against the period before")

    await panel.get_by_text("What changed?").click()
    await expect(panel).to_contain_text("Conversions 50, down 50.00% from 100.")
    await panel.get_by_text("Why did CPA move?").click()
    await expect(panel).to_contain_text("Mainly because CVR fell: CPA 20.00 USD, up 100.00% from 10.00 USD.")


async def test_a_creative_in_the_tree_opens_its_figures_and_changes_are_marked(browsers, product, monkeypatch):
    monkeypatch.setattr(simulation, "HISTORY_DAYS", 31)
    demo = await product.workspace(demo=True)
    await product.runtime.bus.publish(StartDemo(workspace_id=demo.workspace_id))
    await eventually(lambda: has_figures(demo, "c2"))
    creative = (await demo.get("/campaigns/c2"))["ad_groups"][0]["ads"][0]["creative"]
    await demo.apply(set_budget(4321, "c2"))
    page = await browsers.signed_in(product, demo, "/campaigns/c2")
    await page.get_by_role("link", name=creative["headline"]).click()

    await expect(page.get_by_role("main")).to_contain_text(f"Creative: {creative['headline']}")
    today = datetime.now(UTC).date()
    days = {"start_date": str(today - timedelta(30)), "end_date": str(today - timedelta(1))}
    clicks = (await demo.get("/performance", creative_id=creative["id"], **days))["totals"]["clicks"]
    card = page.get_by_role("button", name=f"Clicks {clicks:,}")
    await expect(card.locator("[data-sparkline] path")).to_have_attribute("d", re.compile("^M.*L"))

    await page.get_by_label("Period", exact=True).select_option("thisMonth")
    await expect(page.get_by_role("list", name="Executed changes")).to_contain_text("4,321.00")


async def has_figures(client, campaign_id):
    rows = (await client.get("/performance", group_by="campaign"))["rows"]
    return campaign_id in {row["campaign_id"] for row in rows}


async def test_the_trend_says_what_it_leaves_out_and_only_answerable_questions_show(browsers, product, workspace):
    daily = "Day,Campaign,Currency,Cost\n2025-03-01,Search,USD,10\n2025-03-02,Search,USD,10"
    period = "Reporting starts,Reporting ends,Campaign name,Amount spent (USD)\n2025-03-01,2025-03-31,Social,3100"
    for report in (daily, period):
        (await workspace.upload("/imports", "report.csv", report.encode())).ok()
    page = await browsers.signed_in(product, workspace, "/performance")
    await expect(page.get_by_role("note").filter(has_text="2025-03-31 has no daily rows")).to_be_visible()
    await expect(page.get_by_text("What changed?")).to_be_visible()
    await expect(page.get_by_text("Why did CPA move?")).to_have_count(0)
