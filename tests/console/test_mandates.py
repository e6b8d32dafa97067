from playwright.async_api import expect

from tests.console.browsing import MARKUP, PHONE, button, fits_the_screen
from tests.support.mandates import grant, start_campaigns


async def test_a_member_requests_uses_and_revokes_a_mandate(browsers, product, workspace):
    await start_campaigns(workspace, MARKUP)
    browsers.expect_errors("409")
    page = await browsers.signed_in(product, workspace, "/mandates")
    await button(page, "Request a mandate").click()
    await page.get_by_role("menuitem", name="Bounded changes").click()
    await button(page, "Send for approval").click()
    await expect(page.get_by_text("One step is at most 20%.")).to_be_visible()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Request for a mandate")
    [approval] = await workspace.pending()
    (await workspace.decide(approval["id"], "approve")).ok()
    await workspace.closed(approval["id"])

    await page.goto(f"{product.origin}/mandates")
    card, dialog = page.get_by_role("region", name="Bounded changes"), page.get_by_role("dialog")
    await button(card, "Make a change").click()
    await dialog.get_by_label("Campaign").click()
    await page.get_by_role("option", name=f"{MARKUP} (c1)").click()
    await dialog.get_by_label("New value").fill("300")
    await button(dialog, "Apply now").click()
    await expect(dialog).to_contain_text("one step is at most 20%")
    await dialog.get_by_label("New value").fill("450")
    await button(dialog, "Apply now").click()
    await expect(card).to_contain_text("500.00 USD → 450.00 USD")
    await expect(card).to_contain_text("Executed")

    await button(card, "Revoke").click()
    await button(dialog, "Revoke").click()
    await expect(page.get_by_text("No mandate is in force")).to_be_visible()


async def test_the_emergency_button_pauses_everything_from_a_phone(browsers, product, workspace):
    await start_campaigns(workspace, "Brand", "Sale")
    await grant(workspace)
    page = await browsers.signed_in(product, workspace, "/mandates", **PHONE)
    await button(page, "Pause campaigns").click()
    await button(page, "Pause now").click()
    await expect(page.get_by_role("region", name="Emergency pause")).to_contain_text("Executed")
    assert {each["status"] for each in (await workspace.campaigns()).values()} == {"paused"}
    assert await fits_the_screen(page)
