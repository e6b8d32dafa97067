from playwright.async_api import expect

from tests.console.browsing import MARKUP, PHONE, button, field, fits_the_screen
from tests.performance.test_insights import WINNER, ad, falling, rows, stock
from tests.support.api import create, set_status


async def test_findings_lead_to_an_approval_and_a_test_can_be_picked(browsers, product, workspace):
    page = await browsers.signed_in(product, workspace, "/insights", **PHONE)
    await expect(page.get_by_role("region", name="Wasted spend")).to_contain_text("import a search terms report")

    await workspace.apply(create(MARKUP), create("Summer"))
    await workspace.apply(set_status("active", "c1"), set_status("active", "c2"))
    tired, steady = ad("Tired", campaign_id="c2", clicks=falling), ad("Steady", campaign_id="c2")
    await stock(workspace, rows("c1", **WINNER), tired, steady)
    await page.reload()
    await expect(page.get_by_role("region", name="Creative fatigue")).to_contain_text("“Tired” in Summer (c2)")

    reader = page.get_by_role("region", name="A/B test")
    await field(reader, "Metric").select_option("ctr")
    picker = reader.get_by_label("Control, then variants")
    await expect(reader).to_contain_text("on CTR.")
    for name in ("Tired", "Steady"):
        await picker.evaluate("input => input.scrollIntoView({ block: 'center' })")
        await picker.fill(name)
        await page.get_by_role("option", name=name).click()
    await expect(reader).to_contain_text("“Steady” beats “Tired” on CTR.")
    await page.keyboard.press("Escape")
    assert await fits_the_screen(page)

    winners = page.get_by_role("region", name="Winners limited by budget")
    await expect(winners).to_contain_text(f"{MARKUP} (c1) from 500.00 USD to 600.00 USD")
    await button(winners, "Propose").click()
    await winners.get_by_role("link", name="View the approval").click()
    [approval] = await workspace.pending()
    await expect(page).to_have_url(f"{product.origin}/approvals/{approval['id']}")
