from playwright.async_api import expect

from tests.console.browsing import MARKUP, PHONE, button, drop, field, fits_the_screen, go_to
from tests.performance.test_orders import ANALYTICS, ads, advertise, sample, upload


async def test_orders_are_previewed_imported_and_removed(browsers, product, workspace):
    await advertise(workspace, ads(range(10, 20)))
    (await workspace.call("PUT", "/goals", {"margin_percent": 40})).ok()
    page = await browsers.signed_in(product, workspace)
    await go_to(page, "Profit")
    await expect(page.get_by_text("See what your ads really earn")).to_be_visible()

    await drop(page, "march.csv", sample("shopify.csv"))
    dialog = page.get_by_role("dialog")
    await expect(dialog).to_contain_text("1,510.50 USD")
    await dialog.get_by_label("pending").check()
    await expect(dialog).to_contain_text("1,540.50 USD")
    await field(dialog, "Shop name").fill(MARKUP)
    await button(page, "Import").click()

    await expect(page.get_by_role("group", name="Summary")).to_contain_text("216.20 USD")
    await expect(page.get_by_role("region", name="Claimed against real")).to_contain_text("33.33% more")
    await expect(page.get_by_role("region", name="Order imports")).to_contain_text(MARKUP)
    await page.get_by_role("radiogroup", name="Step").get_by_text("Week").click()
    await expect(page.get_by_role("table", name="Figures by week")).to_contain_text("1,480.50 USD")

    await button(page, "Remove march.csv").click()
    await button(page, "Remove import").click()
    await expect(page.get_by_text("See what your ads really earn")).to_be_visible()


async def test_a_missing_currency_and_then_its_rate_are_asked_for_on_a_phone(browsers, product, workspace):
    await advertise(workspace, ads([1]))
    page = await browsers.signed_in(product, workspace, "/profit", **PHONE)
    browsers.expect_errors("status of 422")
    await expect(button(page, "Import orders")).to_be_visible()

    await drop(page, "orders.csv", f"{ANALYTICS}2026-03-01 10:00,7,completed,1,100\n")
    await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("currency")
    await field(page, "The file's currency").select_option("EUR")
    await button(page, "Import").click()

    await expect(page.get_by_role("table", name="Each currency apart")).to_contain_text("100.00 EUR")
    await expect(page.get_by_role("link", name="Set a rate for EUR")).to_be_visible()
    assert await fits_the_screen(page)


async def test_orders_without_ad_data_lead_to_importing_a_report(browsers, product, workspace):
    (await upload(workspace, sample("shopify.csv"))).ok()
    page = await browsers.signed_in(product, workspace)
    await go_to(page, "Profit")
    await expect(page.get_by_role("main")).to_contain_text("There is no ad data yet")
    await expect(button(page.get_by_role("main"), "Import a report")).to_be_visible()
