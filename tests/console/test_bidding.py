import re
from itertools import product as combinations

from playwright.async_api import expect

from tests.bidding.test_budgets import ago, rows, stock, winner
from tests.console.browsing import MARKUP, PHONE, button, field, fits_the_screen
from tests.support.api import create, set_status

GOOD_CELL = re.compile("^25-34 · Desktop · 08:00–12:00")


def cube():
    """Four weeks of c1, in which desktop converts four times as well as mobile."""
    return [
        {"date": ago(back), "campaign_id": "c1", "age": age, "device": device, "hour": hour}
        | {"impressions": 2000, "clicks": 40, "spend": 20, "conversions": sales, "revenue": 50 * sales}
        for back, age, (device, sales), hour in combinations(
            range(1, 29), ("25-34", "35-44"), (("mobile", 1), ("desktop", 4)), range(0, 24, 4)
        )
    ]


async def open_bids(browsers, product, workspace, **options):
    await workspace.apply(create(MARKUP), create("Summer"))
    await workspace.apply(set_status("active", "c1"), set_status("active", "c2"))
    return await browsers.signed_in(product, workspace, "/bidding?campaign=c1", **options)


async def approve_and_return(page):
    await button(page, "Approve").click()
    await expect(page.get_by_text("Executed", exact=True).first).to_be_visible()
    await page.get_by_role("link", name="See the evidence").click()


async def test_a_run_is_approved_and_its_multipliers_show_on_the_page(browsers, product, workspace):
    page = await open_bids(browsers, product, workspace, **PHONE)
    await expect(page.get_by_role("region", name="Multipliers")).to_contain_text("by age, device or hour")
    await expect(page.get_by_role("note")).to_contain_text("Frozen")

    await stock(workspace, cube())
    await page.reload()
    cell = page.get_by_role("button", name=GOOD_CELL)
    await expect(cell).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    await page.get_by_role("radiogroup").get_by_text("Present").click()
    await expect(cell).to_contain_text("1.00▲")
    await button(page, "Run now").click()
    await page.get_by_role("link", name="Review").click()
    await expect(page.get_by_role("table", name="Old and new multipliers")).to_be_visible()
    assert await fits_the_screen(page)
    [approval] = await workspace.pending()
    raised = approval["changes"][0]["multipliers"]["25-34/desktop/08-12"]
    assert float(raised) > 1

    await approve_and_return(page)
    await expect(cell).to_have_text(re.compile(f"^{float(raised):.2f}"))
    await expect(page.get_by_role("region", name="Runs")).to_contain_text("Executed")
    assert await fits_the_screen(page)

    await button(page, "Set base bids").click()
    await field(page, "Device").select_option("desktop")
    await page.get_by_role("textbox", name="Base bid").fill("2")
    await page.keyboard.press("Enter")
    await approve_and_return(page)
    await cell.click()
    await expect(page.get_by_role("dialog")).to_contain_text(f"Effective bid{2 * float(raised):.2f} USD")
    await expect(page.get_by_role("dialog")).to_contain_text("90% interval")


async def test_settings_are_saved_and_a_split_of_budgets_is_proposed(browsers, product, workspace):
    page = await open_bids(browsers, product, workspace)
    await button(page, "Settings").click()
    await field(page, "Schedule").select_option("never")
    await page.get_by_label("Largest step").fill("10")
    await button(page, "Save").click()
    await expect(page.get_by_role("dialog")).to_be_hidden()
    settings = (await workspace.get("/bidding/settings"))["settings"]
    assert (settings["schedule"], settings["step_percent"]) == (None, 10)

    await stock(workspace, winner(), rows("c2"))
    await page.get_by_role("tab", name="Budgets").click()
    await expect(page.get_by_role("row", name=MARKUP)).to_contain_text("▲ 600.00")
    await button(page, "Propose").click()
    await expect(page.get_by_role("link", name="View the approval")).to_be_visible()
    [approval] = await workspace.pending()
    assert len(approval["changes"]) == 2
