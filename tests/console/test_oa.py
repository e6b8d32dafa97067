from playwright.async_api import expect

from tests.console.browsing import PHONE, button, field, fits_the_screen
from tests.support.api import create, eventually
from tests.support.office import run_office


async def test_an_owner_connects_a_webhook_with_a_secret_made_in_the_browser(browsers, product, workspace):
    approval_id = await workspace.propose(create("Brand"))
    page = await browsers.signed_in(product, workspace, "/settings/approvals")
    await button(page, "Connect an OA").click()
    dialog = page.get_by_role("dialog")
    await field(dialog, "System").select_option("webhook")
    await expect(dialog).to_contain_text("Every pending approval will be cancelled")
    async with run_office() as office:
        await dialog.get_by_label("Webhook URL").fill(office.url)
        await button(dialog, "Save").click()
        await expect(button(page, "Disconnect")).to_be_visible()
    assert (await workspace.closed(approval_id))["status"] == "cancelled"


async def test_an_owner_mends_the_template_connects_dingtalk_and_maps_a_member(browsers, product, workspace):
    browsers.expect_errors("422")
    page = await browsers.signed_in(product, workspace, "/settings/approvals", **PHONE)
    await button(page, "Connect an OA").click()
    dialog = page.get_by_role("dialog")
    await field(dialog, "System").select_option("dingtalk")
    async with run_office("dingtalk") as office:
        for label, value in {
            "Client ID": office.app_id,
            "Client Secret": office.app_secret,
            "Process code": office.template_id,
            "Default submitter": "nobody",
            "API address": office.origin,
        }.items():
            await dialog.get_by_label(label).fill(value)
        missing = office.template.pop()
        await button(dialog, "Save").click()
        await expect(dialog).to_contain_text("Add a single-line text field named “adsteward ID”")
        office.template.append(missing)
        await button(dialog, "Save").click()
        await expect(button(page, "Disconnect")).to_be_visible()

        approval_id = await workspace.propose(create("Brand"))

        async def failed():
            return (await workspace.get("/integrations/oa"))["last_failure"]

        await eventually(failed)
        await page.reload()
        await expect(page.get_by_text("The OA refused: user")).to_be_visible()
        assert await fits_the_screen(page)
        await field(page, "OA user id of Owner").fill("boss")
        await page.keyboard.press("Enter")
        assert (await office.request_for(approval_id)).originator == "boss"
        await workspace.call("DELETE", "/integrations/oa")
