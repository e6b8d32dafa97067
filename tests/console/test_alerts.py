from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from tests.console.browsing import MARKUP, button, fits_the_screen
from tests.support.api import create, set_status


async def test_an_operator_proposes_a_cap_acknowledges_and_mutes(browsers, product, workspace, monkeypatch):
    await workspace.apply(create(MARKUP, 2000))
    with monkeypatch.context() as long_ago:  # a change made today would end the incident
        long_ago.setattr(product.clock, "offset", -timedelta(40))
        await workspace.apply(set_status("active"))
    today = datetime.now(UTC).date()
    rows = [
        {"date": str(today - timedelta(age)), "campaign_id": "c1", "spend": 1300 if age == 1 else 400, "clicks": 800}
        for age in range(1, 30)
    ]
    await workspace.post("/performance", {"rows": rows})
    page = await browsers.signed_in(product, workspace, "/alerts")

    await button(page, "Check now").click()
    card = page.get_by_role("region", name=f"Spend spiked: {MARKUP}")
    await expect(card).to_contain_text("against 400.00 USD expected")
    await expect(card).to_contain_text("lower the daily budget to 480.00")
    await expect(page.get_by_role("navigation", name="Menu").get_by_role("link", name="Alerts")).to_contain_text("1")
    await card.get_by_role("button", name="Propose").click()
    await expect(card.locator("a[href^='/approvals/']")).to_be_visible()

    await button(card, "Acknowledge").click()
    await expect(page.get_by_text("No open alerts")).to_be_visible()
    await page.get_by_role("tab", name="Acknowledged").click()
    await expect(card).to_contain_text("Acknowledged by Owner")

    await button(page, "Alert settings").click()
    await page.get_by_role("switch").click()
    await expect(page.get_by_text("Alerts are off.")).to_be_visible()
    await page.set_viewport_size({"width": 390, "height": 800})
    assert await fits_the_screen(page)
