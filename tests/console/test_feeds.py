from playwright.async_api import expect

from tests.console.browsing import MARKUP, PHONE, button, field, fits_the_screen

SHEET = f"Name\tPrice (UK)\tPrice (USA)\tCost\nLamp {MARKUP}\tGBP 40\tUSD 52.50\t9\nCord\tGBP 4\task\t1\n"


async def test_a_doubt_is_settled_in_the_preview_and_the_file_is_imported(browsers, product, workspace):
    page = await browsers.signed_in(product, workspace, "/products", **PHONE)
    browsers.expect_errors("status of 422")
    async with page.expect_file_chooser() as chooser:
        await button(page, "Import products").first.click()
    await (await chooser.value).set_files({"name": "lamps.tsv", "mimeType": "text/plain", "buffer": SHEET.encode()})

    dialog = page.get_by_role("dialog")
    await expect(dialog).to_contain_text("several price columns")
    await field(dialog, "Price column").select_option("Price (USA)")
    await expect(dialog).to_contain_text("52.50 USD")
    await expect(dialog).to_contain_text('Row 3 is skipped. Price (USA): "ask" is not a price.')
    assert await fits_the_screen(page)
    assert (await workspace.get("/products"))["items"] == []

    await button(dialog, "Import").click()
    await expect(page.get_by_text("Imported 1 product.")).to_be_visible()
    await expect(page.get_by_role("main")).to_contain_text(f"Lamp {MARKUP}")
