from datetime import UTC, datetime, timedelta

import openpyxl
from playwright.async_api import expect

from tests.console.browsing import MARKUP, PHONE, button, field, fits_the_screen, go_to, stock
from tests.support.api import eventually
from tests.support.channels import notices


async def test_a_daily_brief_is_made_downloaded_sent_and_printed(browsers, product, workspace, tmp_path):
    await stock(workspace, ("Brand", MARKUP))
    yesterday = datetime.now(UTC).date() - timedelta(1)
    page = await browsers.signed_in(product, workspace)
    await go_to(page, "Reports")
    await button(page, "Make one").click()
    await page.get_by_role("dialog").get_by_text("Daily brief").click()
    await button(page, "Make it").click()

    await expect(page.get_by_role("heading", level=1)).to_have_text(f"Daily brief, {yesterday}")
    await expect(page.get_by_role("region", name="Totals (USD)")).to_contain_text("Spend31.50 USD")
    await expect(page.get_by_role("table")).to_contain_text(MARKUP)
    async with page.expect_download() as download:
        await button(page, "Excel").click()
    file = await download.value
    assert file.suggested_filename == f"daily-brief-{yesterday}.xlsx"
    await file.save_as(tmp_path / "brief.xlsx")
    assert openpyxl.load_workbook(tmp_path / "brief.xlsx").sheetnames == ["Summary", "Trend", "Campaigns"]
    await button(page, "Send now").click()
    assert len(await notices(workspace, 1, "report")) == 1

    await page.emulate_media(media="print")
    await expect(page.get_by_role("navigation")).to_have_count(0)
    await expect(page.get_by_role("button")).to_have_count(0)
    await expect(page.get_by_role("table")).to_contain_text("Brand (c1)")


async def test_the_schedule_and_a_weekly_report_on_a_phone_in_chinese(browsers, product, workspace):
    await stock(workspace)
    await workspace.post("/briefings", {"kind": "weekly"})
    page = await browsers.signed_in(product, workspace, "/reports", locale="zh-CN", **PHONE)

    await page.locator("label", has_text="周报").click()
    await field(page, "周报的发送日").select_option(label="周五")
    await field(page, "周报的发送时间").select_option(label="17:00")

    async def saved():
        return (await workspace.get("/briefings/schedule"))["weekly"] == {"enabled": True, "hour": 17, "weekday": 5}

    await eventually(saved)
    assert await fits_the_screen(page)
    await page.get_by_role("link", name="周报").click()
    await expect(page.get_by_role("region", name="投放计划")).to_contain_text("Sale（c2）")
    assert await fits_the_screen(page)
