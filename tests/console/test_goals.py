from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from tests.console.browsing import MARKUP, PHONE, button, field, fits_the_screen
from tests.support.api import create, eventually, set_status


@pytest.fixture
async def spending(product, workspace):
    """On the 11th of next June, c1 has spent 400 of its 500 on each of the last 35 days."""
    now = datetime.now(UTC)
    then = datetime(now.year + 1, 6, 11, 12, tzinfo=UTC)
    product.clock.offset = then - now
    await workspace.apply(create("Brand"))
    await workspace.apply(set_status("active"))
    day = {"campaign_id": "c1", "spend": 400, "conversions": 20, "revenue": 1600}
    rows = [day | {"date": str(then.date() - timedelta(back))} for back in range(1, 36)]
    await workspace.post("/performance", {"rows": rows})

    async def stored():
        return (await workspace.get("/performance"))["totals"]["conversions"] == 700

    await eventually(stored)
    yield workspace
    product.clock.offset = timedelta()


async def test_from_suggested_goals_on_a_phone_to_a_proposal(browsers, product, spending):
    page = await browsers.signed_in(product, spending, **PHONE)
    card = page.get_by_role("region", name="Are we on target?")
    await expect(card).to_contain_text("12,000.00 USD")
    await expect(page.get_by_role("textbox")).to_be_in_viewport()

    await button(card, "Set goals").click()
    await expect(field(page, "Target CPA")).to_have_value("20.00")
    await field(page, "Monthly budget").fill("10100")
    await button(page, "Save").click()
    await expect(card).to_contain_text("Heading over budget")
    await expect(card).to_contain_text("Met · Target 20.00 USD")

    await card.get_by_role("link", name="Details").click()
    proposal = page.get_by_role("region", name="To come closer to the budget")
    await expect(proposal).to_contain_text("500.00 USD → 300.00 USD")
    assert await fits_the_screen(page)
    await proposal.get_by_role("button").click()
    await expect(proposal.get_by_role("link")).to_be_visible()
    [approval] = await spending.pending()
    assert approval["changes"][0]["daily_budget"] == "300.00"


async def test_campaign_goals_promotions_and_rates_are_edited_on_the_page(browsers, product, workspace):
    await workspace.apply(create("Brand"))
    page = await browsers.signed_in(product, workspace, "/goals")
    own, calendar, rates = (
        page.get_by_role("region", name=name) for name in ("Campaign goals", "Promotion calendar", "Exchange rates")
    )
    dialog = page.get_by_role("dialog")

    await button(own, "Add").click()
    await field(dialog, "Campaign").click()
    await page.get_by_role("option", name="Brand (c1)").click()
    await field(dialog, "Target ROAS").fill("3.5")
    await button(dialog, "Save").click()
    await expect(own).to_contain_text("Target ROAS 3.50")

    await button(calendar, "Add").click()
    await field(dialog, "Name").fill(MARKUP)
    await field(dialog, "First day").fill("2026-11-10")
    await field(dialog, "Last day").fill("2026-11-12")
    await button(dialog, "Save").click()
    await expect(calendar).to_contain_text(MARKUP)

    await button(rates, "Add").click()
    await field(dialog, "1 EUR in USD").fill("1.08")
    await button(dialog, "Save").click()
    await button(rates, "Remove 1 EUR = 1.08 USD").click()
    await button(dialog, "Remove").click()
    await expect(rates).to_contain_text("None yet.")
