import asyncio
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from tests.console.browsing import MARKUP, PHONE, button, field, fits_the_screen, stock
from tests.support.api import eventually
from tests.support.model import chunk, says
from tests.support.pictures import picture
from tests.support.shop import open_shop

BLOCK_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('Blocked') }})"


@asynccontextmanager
async def run_own_site(pages):
    """The merchant's site, with a strict policy. To a browser `localhost` is another site than the product's."""

    async def serve(request):
        headers = {"Content-Security-Policy": "default-src http://127.0.0.1:* 'self'"}
        return web.Response(
            text=f"<!doctype html>{pages.get(request.path, '')}", content_type="text/html", headers=headers
        )

    app = web.Application()
    app.router.add_get("/{path:.*}", serve)
    async with TestServer(app) as server:
        yield f"http://localhost:{server.port}"


async def list_jackets(merchant, site):
    for title, price in ((f"Trail Jacket {MARKUP}", "89.50"), ("Summit Jacket", "240")):
        jacket = {"title": title, "price": price, "category": "Jackets", "link": f"{site}/jacket", "stock": 3}
        await merchant.post("/products", jacket | {"status": "listed"})


async def ask(shop, text):
    await field(shop, "Message").fill(text)
    await button(shop, "Send").click()


async def test_an_ad_brings_a_lead_that_shows_in_its_campaigns_figures(browsers, product, workspace):
    await stock(workspace)
    console = await browsers.signed_in(product, workspace, "/storefront")
    await button(console, "Open the shop").click()
    await expect(button(console, "Close the shop")).to_be_visible()
    await console.get_by_role("textbox", name="Campaign").click()
    await console.get_by_role("option", name="Sale (c2)").click()
    link = field(console, "Landing link")
    await expect(link).not_to_have_value("")

    phone = await browsers.signed_out(**PHONE)
    async with run_own_site({}) as site:
        await list_jackets(workspace, site)
        await phone.goto(await link.input_value())
        await phone.get_by_role("link", name="Ask the assistant").click()
        await ask(phone, "a jacket under 100")
        picks = phone.get_by_role("list", name="Picks").get_by_role("link")
        await expect(picks).to_have_text([f"Trail Jacket {MARKUP}$89.50"])
        assert await fits_the_screen(phone)

        await picks.click()
        async with phone.expect_popup() as store:
            await phone.get_by_role("link", name="Buy").click()
        await (await store.value).wait_for_url(f"{site}/jacket?utm_source=adsteward&utm_medium=cpc&utm_campaign=c2")

    await phone.go_back()
    await button(phone, "Have the shop contact me").click()
    await field(phone, "Name").fill("Buyer")
    await phone.get_by_role("checkbox").check()
    await button(phone, "Send to the shop").click()
    await expect(phone.get_by_role("alert")).to_contain_text("Give a phone number")
    await field(phone, "E-mail").fill("buyer@example.com")
    await button(phone, "Send to the shop").click()
    await expect(phone.get_by_role("status")).to_contain_text("The shop has your details")

    [lead] = (await workspace.get("/leads"))["items"]
    assert (lead["campaign_id"], [each["price"] for each in lead["products"]]) == ("c2", ["89.50"])
    assert (await workspace.get("/shop"))["buy_clicks"] == 1

    async def counted():
        return any(row["leads"] for row in (await workspace.get("/performance/leads"))["rows"])

    await eventually(counted)
    await console.goto(f"{product.origin}/campaigns/c2")
    figures = console.get_by_role("region", name="Leads from the shop")
    await expect(figures).to_contain_text("Leads1Won0")
    await expect(figures).to_contain_text("Cost per lead147.00 USD")


async def test_the_assistant_works_on_the_merchants_own_site_until_the_shop_closes(browsers, product, workspace):
    await stock(workspace, ["Brand"])
    page, pages = await browsers.signed_out(), {}
    browsers.expect_errors("429", "404")
    async with run_own_site(pages) as site:
        await list_jackets(workspace, site)
        slug = (await open_shop(workspace, embed_sites=[site], greeting=MARKUP)).slug
        pages["/"] = pages["/help"] = f'<script src="{product.origin}/embed.js" data-shop="{slug}" async></script>'
        launcher, shop = button(page, "Shopping assistant"), page.frame_locator("iframe")

        await page.goto(f"{site}/?campaign=c1&utm_source=search&session=private")
        await expect(launcher).to_be_visible()
        await page.goto(f"{site}/help")
        await launcher.click()
        await expect(page.locator("iframe")).to_have_attribute(
            "src", f"{product.origin}/s/{slug}/assistant?campaign=c1&utm_source=search"
        )
        await expect(shop.get_by_role("log")).to_contain_text(MARKUP)

        await page.route("**/agent", lambda route: route.fulfill(status=429), times=1)
        await ask(shop, "a jacket over 200")
        await expect(shop.get_by_role("alert")).to_contain_text("Wait a minute")
        await button(shop, "Try again").click()
        await expect(shop.get_by_role("article")).to_contain_text(["Summit Jacket"])
        await expect(shop.get_by_role("log")).to_have_attribute("aria-busy", "false")
        await button(shop, "Close").click()
        await expect(launcher).to_be_focused()

        await page.reload()
        await launcher.click()
        await expect(shop.get_by_role("article")).to_contain_text(["Summit Jacket"])
        assert (await workspace.get("/shop"))["visits"] == 1

        await workspace.call("PUT", "/shop", {"open": False})
        await ask(shop, "cheaper")
        await expect(shop.get_by_role("heading", name="This shop is closed")).to_be_visible()

        await page.reload()
        await launcher.click()
        await expect(shop.get_by_role("heading", name="This shop is closed")).to_be_visible()


async def test_offers_and_quotations_are_drawn_once_where_storage_is_blocked(browsers, product, workspace):
    phone = await browsers.signed_out(**PHONE)
    await phone.add_init_script(BLOCK_STORAGE)
    offers = [{"marketplace": "JD", "price": "85", "currency": "USD"}]
    await workspace.post("/products", {"title": "Trail Jacket", "price": "90", "status": "listed", "offers": offers})
    await workspace.upload("/documents", "Terms.md", b"# Return policy\nReturn it in 30 days.", public="true")
    async with run_own_site({}) as site:  # it answers with a page, which is no JSON
        source = {"kind": "json", "name": "Price API", "marketplace": "pdd", "url": site + "/?q={query}"}
        paths = {"items": "goods", "title": "name", "price": "price"}
        await workspace.post(
            "/price-sources", source | {"url": source["url"].replace("localhost", "127.0.0.1"), "paths": paths}
        )
        await phone.goto(f"{product.origin}/s/{(await open_shop(workspace)).slug}/assistant")
        await button(phone, "What is your return policy?").click()
        await expect(phone.get_by_role("article")).to_have_text(
            "What is your return policy?Return it in 30 days.Source: Terms > Return policy"
        )
        await expect(phone.get_by_role("log")).to_have_attribute("aria-busy", "false")
        await ask(phone, "compare prices for the Trail Jacket")
        answer = phone.get_by_role("article").nth(1)
        await expect(answer.locator(".answer")).to_have_text("Trail Jacket, in this shop: 90.00 USD.")
        await expect(answer).to_contain_text("No answer from Price API")


async def test_a_model_reads_a_photo_offers_no_link_outlasts_a_reload_and_can_be_stopped(
    browsers, model_product, model
):
    merchant, phone = await model_product.workspace(), await browsers.signed_out(**PHONE)
    await list_jackets(merchant, "https://store.example")
    await phone.goto(f"{model_product.origin}/s/{(await open_shop(merchant)).slug}/assistant")
    await expect(button(phone, "Search by photo")).to_be_visible()

    model.will(says('{"subject": "Jacket", "attributes": {}}'))
    await phone.locator("input[type=file]").set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": picture()}
    )
    await expect(phone.get_by_role("list", name="Picks")).to_contain_text("Summit Jacket")

    reloaded, stopped = asyncio.Event(), asyncio.Event()
    words = says("**Gladly.** [Pay here](https://pay.example) ![](https://pay.example/a.png) <u>now</u>")
    model.will([chunk(content=""), reloaded, *words], [chunk(content="Half"), stopped])
    await ask(phone, "Would my grumpy uncle ever forgive me?")
    await eventually(lambda: asyncio.sleep(0, len(model.requests) == 2))
    await phone.reload()
    await expect(button(phone, "Stop")).to_be_visible()
    reloaded.set()
    answer = phone.get_by_role("article").nth(1)
    await expect(answer.locator("strong")).to_have_text("Gladly.")
    await expect(answer).to_contain_text("<u>now</u>")
    await expect(answer.locator("a, img, u")).to_have_count(0)

    await expect(phone.get_by_role("log")).to_have_attribute("aria-busy", "false")
    await ask(phone, "Would my grumpy aunt ever forgive me?")
    await eventually(lambda: asyncio.sleep(0, len(model.requests) == 3))
    await button(phone, "Stop").click()
    last = phone.get_by_role("article").nth(2)
    await expect(last).to_have_text("Would my grumpy aunt ever forgive me?Stopped.")
    stopped.set()
    await phone.reload()
    await expect(last).to_have_text("Would my grumpy aunt ever forgive me?Stopped.")
