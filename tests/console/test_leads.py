from playwright.async_api import expect

from tests.console.browsing import MARKUP, button, field, go_to, stock
from tests.support.leads import figures_become, leave, link_to
from tests.support.shop import open_shop


async def test_a_lead_is_followed_up_won_counted_for_its_campaign_and_deleted(browsers, product, workspace):
    await stock(workspace)
    shop = await open_shop(workspace)
    await leave(workspace, shop, await link_to(workspace, "c2"), name=MARKUP)
    page = await browsers.signed_in(product, workspace)
    await go_to(page, "Leads")
    await page.get_by_role("link", name=MARKUP).click()
    await button(page, "Draft a follow-up").click()
    await expect(field(page, "Message to send")).to_contain_text(f"Hello {MARKUP}")

    await page.get_by_role("radiogroup", name="Status").get_by_text("Won").click()
    await page.get_by_label("Won for").fill("1250.50")
    await button(page, "Save").click()
    await figures_become(workspace, ("c2", 1, 1, "1250.50"))
    await page.get_by_role("link", name="Sale", exact=True).click()
    figures = page.get_by_role("region", name="Leads from the shop")
    await expect(figures).to_contain_text("Leads1Won1Won value1,250.50 USDCost per lead147.00 USD")

    await figures.get_by_role("link", name="See the leads").click()
    await page.get_by_role("link", name=MARKUP).click()
    await button(page, "Delete").click()
    await button(page, "Delete for good").click()
    await expect(page.get_by_text("No leads yet")).to_be_visible()
    await page.get_by_role("link", name="What buyers asked for").click()
    await expect(page.get_by_text("No requests yet")).to_be_visible()

    await leave(workspace, shop, name="First")
    await leave(workspace, shop, name="Second")
    await go_to(page, "Leads")
    await page.get_by_role("link", name="Second").click()
    await page.get_by_role("link", name="Lead 1").click()
    await expect(page.get_by_role("region", name="Contact")).to_contain_text("First")
