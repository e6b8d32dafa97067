from playwright.async_api import expect

from tests.console.browsing import MARKUP, PHONE, button, field, fits_the_screen, go_to
from tests.support.accounts import connect, sync
from tests.support.platforms import mock_of


async def test_an_owner_signs_in_to_a_platform_allows_changes_and_disconnects(browsers, product, workspace):
    page = await browsers.signed_in(product, workspace)
    dialog, card = page.get_by_role("dialog"), page.get_by_role("region", name="Tea House")
    async with mock_of("google", others={"1112223333": {"descriptiveName": "Outlet"}}) as mock:
        mock.add_campaign("Spring")
        await go_to(page, "Ad accounts")
        await button(page, "Connect an account").click()
        await field(dialog, "Platform").select_option("google")
        await expect(field(dialog, "Redirect address")).to_have_value(f"{product.origin}/accounts")
        await dialog.get_by_label("App id").fill(mock.app.client_id)
        await dialog.get_by_label("App secret").fill(mock.app.client_secret)
        await dialog.get_by_label("API address").fill(mock.origin)
        await button(dialog, "Go to the platform").click()

        await dialog.get_by_label("Tea House").check()
        await expect(page).to_have_url(f"{product.origin}/accounts")
        await button(dialog, "Connect").click()
        await expect(card).to_contain_text("Campaigns1")
        await expect(page.get_by_role("region", name="Outlet")).to_have_count(0)

        await card.get_by_role("switch").click()
        await expect(dialog).to_contain_text("real money")
        assert (await workspace.campaigns())["c1"]["read_only"] is True
        await button(dialog, "Allow changes").click()
        await expect(card.get_by_role("switch")).to_be_checked()

        mock.add_campaign("Autumn")
        await button(card, "Sync now").click()
        await expect(card).to_contain_text("Campaigns2")

    await button(card, "More for Tea House").click()
    await page.get_by_role("menuitem", name="Disconnect").click()
    await button(dialog, "Disconnect").click()
    await expect(card).to_contain_text("Disconnected")
    await expect(card.get_by_role("switch")).not_to_be_checked()


async def test_a_signed_out_account_is_reconnected_with_a_token_on_a_phone(browsers, product, workspace):
    browsers.expect_errors("422")
    async with mock_of("meta", account_name=MARKUP, timezone="Asia/Tokyo") as mock:
        account = await connect(workspace, mock)
        mock.revoke()
        await sync(workspace, account)
        page = await browsers.signed_in(product, workspace, "/accounts", locale="zh-CN", **PHONE)
        dialog, card = page.get_by_role("dialog"), page.get_by_role("region", name=MARKUP)
        await expect(card).to_contain_text("授权失效")
        await expect(card.get_by_role("note")).to_contain_text("Asia/Tokyo")
        assert await fits_the_screen(page)

        await button(card, "重新连接").click()
        await dialog.get_by_text("粘贴令牌").click()
        await field(dialog, "访问令牌").fill("wrong")
        await button(dialog, "查找账户").click()
        await expect(dialog.get_by_role("alert")).to_be_visible()
        await field(dialog, "访问令牌").fill(mock.issue_tokens().access)
        await button(dialog, "查找账户").click()
        await button(dialog, "连接").click()
        await expect(card).to_contain_text("已连接")
    await workspace.call("DELETE", f"/ad-accounts/{account['id']}")
