from playwright.async_api import expect

from tests.console.browsing import button, field
from tests.support.accounts import connect
from tests.support.painter import run_painter
from tests.support.pictures import picture
from tests.support.platforms import meta

LINK = "https://tea.example/products/teapot"


async def test_a_photo_becomes_a_product_a_creative_and_an_approved_ad(browsers, product, workspace):
    async with meta.Mock() as mock:
        mock.add_ad(mock.add_ad_group(mock.add_campaign()))
        await connect(workspace, mock)
        page = await browsers.signed_in(product, workspace, "/products/from-photos")
        photo = {"name": "teapot.jpg", "mimeType": "image/jpeg", "buffer": picture(size=(640, 640))}
        await page.get_by_role("main").locator("input[type=file]").first.set_input_files(photo)
        await expect(page.get_by_role("img", name="Photo 1")).to_be_visible()
        await field(page, "Note").fill("Celadon teapot, price 48")
        await button(page, "Write a draft").click()
        await expect(page.get_by_text("This draft comes from your note.")).to_be_visible()
        await button(page, "Save and list").click()
        await page.get_by_role("link", name="Make an ad").click()

        await page.get_by_role("textbox", name="Ad group").click()
        await page.get_by_role("option", name="Spring › Everyone").click()
        await page.get_by_role("radio", name="Feed").click()
        await button(page, "Step by step").click()
        await expect(field(page, "Price")).to_have_value("48.00")
        await field(page, "Headline").fill("最好的茶壶")
        await expect(page.get_by_text("Advertising Law")).to_be_visible()
        await field(page, "Headline").fill("Tea for four")
        await field(page, "Link").fill(LINK)
        await button(page, "Choose the picture").click()
        await expect(page.get_by_role("radio", name="Product photo")).to_be_checked()
        await button(page, "Make the ad").click()

        await button(page, "Bind to an ad group").click()
        await expect(page.get_by_role("textbox", name="Facebook Page id")).to_have_value(mock.page_id)
        await button(page, "Send for approval").click()
        shown = page.get_by_role("img", name="The ad's picture")
        await expect(shown).to_have_js_property("naturalWidth", 1080)
        await expect(page.get_by_role("definition").filter(has_text=LINK)).to_be_visible()
        seen = await (await page.request.get(product.origin + await shown.get_attribute("src"))).body()
        assert mock.writes == []
        await button(page, "Approve").click()
        assert (await workspace.closed(page.url.rpartition("/")[2]))["status"] == "executed"

    [written] = mock.writes
    link_data = mock[written.id].vendor["creative"]["object_story_spec"]["link_data"]
    assert (mock[written.id].status, link_data["name"], link_data["link"]) == ("paused", "Tea for four", LINK)
    assert mock.images[link_data["image_hash"]] == seen
    [creative] = (await workspace.get("/creatives"))["items"]
    assert creative["background"] == "product_photo"


async def test_a_picture_is_generated_and_an_entry_is_added_and_edited(browsers, product, workspace, monkeypatch):
    async with run_painter(product, monkeypatch) as painter:
        page = await browsers.signed_in(product, workspace, "/studio/pictures")
        await page.get_by_label("Describe a picture").fill("A tent at dawn")
        await page.get_by_text("Wide", exact=True).click()
        await button(page, "Generate").click()
        await expect(page.get_by_role("img", name="A tent at dawn")).to_have_js_property("naturalWidth", 64)
    assert [(order["prompt"], order["size"]) for order in painter.orders] == [("A tent at dawn", "1536x1024")]

    await page.get_by_role("tab", name="Content").click()
    await button(page, "Add entry").click()
    dialog = page.get_by_role("dialog")
    await dialog.get_by_label("Title").fill("Winter")
    await dialog.get_by_label("Copy").fill("Warm coats.")
    await button(dialog, "Save").click()
    await button(page, "Edit entry: Winter").click()
    await dialog.get_by_label("Title").fill("Spring")
    await button(dialog, "Save").click()
    await expect(button(page, "Edit entry: Spring")).to_be_visible()
    assert [each["text"] for each in (await workspace.get("/content"))["items"]] == ["Warm coats."]
