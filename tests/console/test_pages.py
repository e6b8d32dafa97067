import pytest
from playwright.async_api import expect

from tests.console.browsing import MARKUP, PHONE, button, fits_the_screen, go_to, say, stock
from tests.support.api import set_budget

BROKEN_AMOUNTS = r"""[...document.querySelectorAll("td")].filter(cell => {
    const text = new Range();
    text.selectNodeContents(cell.querySelector("div") ?? cell);
    const lines = new Set([...text.getClientRects()].map(box => Math.round(box.bottom / 10)));
    return /^[\d,.]+\sUSD$/.test(cell.textContent) && lines.size > 1;
}).map(cell => cell.textContent)"""
# As the back button does it, which is several times faster than loading each page anew.
NAVIGATE = "path => { history.pushState(null, '', path); dispatchEvent(new PopStateEvent('popstate')); }"
SETTINGS = ["account", "workspace", "members", "approvals", "tokens", "channels", "ingestion"]


@pytest.mark.parametrize(
    "screen",
    [{}, PHONE | {"locale": "zh-CN", "color_scheme": "dark"}],
    ids=["desktop-light-english", "phone-dark-chinese"],
)
async def test_every_page_loads_cleanly_and_fits_the_screen(browsers, product, workspace, screen):
    await stock(workspace, ["Brand", "Unbroken" * 20])
    approval_id = await workspace.propose(set_budget("987654.32", "c2"))
    await workspace.post("/memories", {"text": "Unbroken" * 20})
    (await workspace.upload("/documents", f"{'Unbroken' * 20}.md", b"Be kind.", type="unbroken" * 5)).ok()
    page = await browsers.signed_in(product, workspace, **screen)
    await expect(page.locator("html")).to_have_attribute(
        "data-mantine-color-scheme", screen.get("color_scheme", "light")
    )

    paths = ["campaigns", "campaigns/c2", "performance", "approvals", f"approvals/{approval_id}", "status"]
    analyses = ["goals", "profit", "insights", "alerts", "reports", "notices", "bidding"]
    for path in [*paths, *analyses, "mandates", "audit", "accounts", "memory", "knowledge"] + [
        f"settings/{tab}" for tab in SETTINGS
    ]:
        await page.evaluate(NAVIGATE, f"/{path}")
        await expect(page.get_by_role("heading", level=1)).to_be_visible()
        await expect(page.locator(".mantine-Skeleton-root")).to_have_count(0)
        assert await fits_the_screen(page), path
        assert await page.evaluate(BROKEN_AMOUNTS) == [], path


async def test_a_campaign_name_made_of_html_stays_text(browsers, product, workspace):
    await stock(workspace, ["Brand", MARKUP])
    page = await browsers.signed_in(product, workspace)

    async def shown_as_text(scope):
        await expect(scope).to_contain_text(MARKUP)
        await expect(page.locator("u, img[src=x]")).to_have_count(0)

    ranking = await say(page, "spend by campaign in the last 7 days")
    await button(ranking, "As a table").click()
    await shown_as_text(ranking.get_by_role("table"))
    chart = ranking.get_by_role("img", name="Spend")
    await chart.locator("svg").hover(position={"x": 200, "y": 25})
    await expect(chart).to_contain_text("147.00 USD")  # only the tooltip has the amount
    await shown_as_text(chart)
    await shown_as_text((await say(page, "set the budget of c2 to 600")).get_by_role("region", name="Proposal"))

    for section in ("Campaigns", "Performance", "Approvals"):
        await go_to(page, section)
        await expect(page.get_by_role("heading", name=section, level=1)).to_be_visible()
        await shown_as_text(page.get_by_role("main"))
