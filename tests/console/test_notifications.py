import re

from playwright.async_api import expect

from tests.console.browsing import MARKUP, PHONE, button, fits_the_screen, go_to
from tests.support.channels import DingTalk, notices, notify, run_mail_server, run_robot


async def test_a_member_reads_notices_and_follows_their_links(browsers, product, workspace):
    for title in ("Oldest", "Older", MARKUP):
        await notify(product, workspace, title, path="/campaigns")
    await notices(workspace, 3)
    page = await browsers.signed_in(product, workspace)
    section = page.get_by_role("navigation", name="Menu").get_by_role("link", name="Notices")
    await expect(section).to_have_text("Notices3")

    await go_to(page, "Notices")
    await expect(page.get_by_role("article").get_by_role("link")).to_have_text([MARKUP, "Older", "Oldest"])
    await page.get_by_role("link", name="Older").click()
    await expect(page).to_have_url(f"{product.origin}/campaigns")
    await expect(section).to_have_text("Notices2")

    await go_to(page, "Notices")
    await expect(button(page, "Mark as read")).to_have_count(2)
    await button(page, "Mark as read").first.click()
    await expect(section).to_have_text("Notices1")
    await button(page, "Mark all as read").click()
    await expect(section).to_have_text("Notices")


async def test_an_owner_adds_mends_pauses_and_removes_a_robot(browsers, product, workspace):
    browsers.expect_errors("422")
    page = await browsers.signed_in(product, workspace, "/settings/channels")
    dialog, panel = page.get_by_role("dialog"), page.get_by_role("region", name="Channels")

    async def choose(action):
        await button(page, "More for Ops").click()
        await page.get_by_role("menuitem", name=action).click()

    async with run_robot(DingTalk, product.clock, signing_secret="SECright") as robot:
        await button(page, "Add a channel").click()
        await dialog.get_by_label("Type").select_option("dingtalk")
        await dialog.get_by_label("Name").fill("Ops")
        await dialog.get_by_label("Webhook URL").fill(robot.destination["url"])
        await button(dialog, "Save").click()
        await button(page, "Send a test message").click()
        await expect(panel.get_by_role("alert")).to_contain_text("310000 sign not match")

        await choose("Edit")
        await expect(dialog.get_by_label("Webhook URL")).to_have_value("")
        await dialog.get_by_label("Signing secret").fill("SECright")
        await button(dialog, "Save").click()
        await expect(panel.get_by_role("alert")).to_have_count(0)
        await notify(product, workspace)
        await robot.received()

    await choose("Deliveries")
    await expect(dialog).to_contain_text(re.compile("CPA rose.*Sent"))
    await button(dialog, "Close").click()
    await choose("Pause")
    await expect(panel).to_contain_text("Paused")
    await choose("Remove")
    await button(dialog, "Remove").click()
    await expect(panel).to_contain_text("No channels yet")


async def test_an_owner_adds_mail_on_a_phone_in_chinese(browsers, product, workspace):
    page = await browsers.signed_in(product, workspace, "/settings/channels", locale="zh-CN", **PHONE)
    dialog = page.get_by_role("dialog")
    async with run_mail_server() as mail:
        await button(page, "添加渠道").click()
        await dialog.get_by_label("加密方式").select_option("none")
        values = {"名称": "团队", "收件人": "a@example.com，b@example.com", "发件地址": "ads@example.com"}
        for label, value in (values | {"SMTP 服务器": "127.0.0.1", "端口": str(mail.port)}).items():
            await dialog.get_by_label(label).fill(value)
        await button(dialog, "保存").click()
        await button(page, "发送测试消息").click()
        await expect(page.get_by_text("测试消息已发送。")).to_be_visible()
    assert (mail.messages[0]["Subject"], mail.recipients) == ("测试消息", ["a@example.com", "b@example.com"])
    assert await fits_the_screen(page)
