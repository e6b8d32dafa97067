"""What a real browser does with the product's cookies and policies, on its pages and on another site's."""

from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from adsteward_gateway.admission import Admission
from tests.console.browsing import go_to, send
from tests.console.conftest import browser, browsers  # noqa: F401
from tests.support.api import create, new_id
from tests.support.catalog import add
from tests.support.shop import open_shop

# Another port is the same site, so the browser sends it the cookie and only the server can refuse. `localhost` is not.
HOSTS = ("127.0.0.1", "localhost")

POST_FORM = """([action, enctype, name, value]) => {
    const form = Object.assign(document.createElement("form"), { action, enctype, method: "post" });
    form.append(Object.assign(document.createElement("input"), { name, value }));
    document.body.append(form);
    form.submit();
}"""
FETCH = """([url, options]) => fetch(url, { credentials: "include", ...options }).then(
    reply => reply.type === "opaque" ? "opaque" : reply.text(), () => "blocked")"""
INJECT = """async (site) => {
    const violations = [];
    const all = new Promise(resolve => addEventListener("securitypolicyviolation", event => {
        if (violations.push(event.effectiveDirective) === 5) resolve();
    }));
    const script = fields => document.body.append(Object.assign(document.createElement("script"), fields));
    script({ textContent: "window.ran = true" });
    script({ src: `${site}/script.js` });
    document.body.insertAdjacentHTML("beforeend", `<img src="${site}/beacon" onerror="window.ran = true">`);
    fetch(`${site}/beacon`).catch(() => {});
    await all;
    return [window.ran ?? false, violations.sort()];
}"""


@asynccontextmanager
async def run_other_site():
    """Gives its port, and the paths that were asked for."""
    asked = []

    async def serve(request):
        asked.append(request.path)
        return web.Response(text="<!doctype html><body>", content_type="text/html")

    app = web.Application()
    app.router.add_get("/{path:.*}", serve)
    async with TestServer(app) as server:
        yield server.port, asked


@pytest.fixture
async def page(browsers, product, workspace):  # noqa: F811
    return await browsers.signed_in(product, workspace)


@pytest.fixture
def provoke(browsers):  # noqa: F811
    """From here on the browser may log what it blocks. Until then, a violation of the policy fails the test."""
    return lambda: browsers.expect_errors("")


async def post_form(page, site, url, enctype, name="a", value="b"):
    await page.goto(site)
    async with page.expect_response(url) as reply:
        await page.evaluate(POST_FORM, [url, enctype, name, value])
    await page.wait_for_url(url)
    return (await reply.value).status


async def test_another_site_can_neither_write_nor_read_nor_sign_in(page, product, workspace, provoke):
    api, pending = f"{product.origin}/api/v1", await workspace.propose(create("Brand"))
    cancel, cookies = f"{api}/approvals/{pending}/cancel", await page.context.cookies()
    secret = (await product.sign_in_link(await product.workspace())).partition("#")[2]
    sign_in = {"method": "POST", "body": f'{{"secret": "{secret}"}}'}
    provoke()
    async with run_other_site() as (port, _):
        for host, refusal in zip(HOSTS, (403, 401), strict=True):
            site = f"http://{host}:{port}"
            for enctype in ("application/x-www-form-urlencoded", "multipart/form-data", "text/plain"):
                assert await post_form(page, site, cancel, enctype) == refusal
            assert await post_form(page, site, f"{api}/session/link", "text/plain", sign_in["body"], "") == 403
            await page.goto(site)
            for url, options, outcome in [
                (cancel, {"method": "POST", "mode": "no-cors"}, "opaque"),
                (cancel, {"method": "POST", "mode": "no-cors", "referrerPolicy": "no-referrer"}, "opaque"),
                (f"{api}/session/link", sign_in | {"mode": "no-cors"}, "opaque"),
                (f"{api}/session/link", sign_in | {"headers": {"Content-Type": "application/json"}}, "blocked"),
                (f"{api}/session", {"method": "DELETE"}, "blocked"),
                (f"{api}/session", {}, "blocked"),
                (f"{api}/session", {"headers": {"Authorization": f"Bearer {workspace.token}"}}, "blocked"),
            ]:
                assert await page.evaluate(FETCH, [url, options]) == outcome
    assert ([each["id"] for each in await workspace.pending()], await page.context.cookies()) == ([pending], cookies)

    await page.goto(f"{product.origin}/healthz")  # the same requests work from the product's own pages
    await page.evaluate(FETCH, [cancel, {"method": "POST"}])
    assert await workspace.pending() == []


async def test_scripts_see_no_cookie_and_injected_ones_do_not_run(page, product, workspace, provoke):
    await add(workspace)
    slug, shop = (await open_shop(workspace)).slug, await page.context.new_page()
    async with shop.expect_response("**/visits"):
        await shop.goto(f"{product.origin}/s/{slug}")
    await expect(shop.get_by_text("Rain Jacket").first).to_be_visible()
    flags = {each["name"]: (each["httpOnly"], each["sameSite"], each["path"]) for each in await page.context.cookies()}
    assert flags == {
        "adsteward_session": (True, "Lax", "/"),
        "adsteward_visitor": (True, "Lax", f"/api/v1/shops/{slug}"),
    }

    provoke()
    blocked = ["connect-src", "img-src", "script-src-attr", "script-src-elem", "script-src-elem"]
    async with run_other_site() as (port, asked):
        for each in (page, shop):
            assert await each.evaluate("document.cookie") == ""
            assert await each.evaluate(INJECT, f"http://127.0.0.1:{port}") == [False, blocked]
    assert asked == []


async def test_only_a_shop_can_be_framed_and_only_by_the_sites_it_names(page, product, workspace, provoke):
    async def framed(site, path):
        await page.goto(site)
        await page.set_content(f'<iframe src="{product.origin}{path}"></iframe>')  # it waits for the frame's load
        return page.frames[1].url.startswith(product.origin)

    provoke()
    async with run_other_site() as (port, _):
        stranger, named = (f"http://{host}:{port}" for host in HOSTS)
        shop = f"/s/{(await open_shop(workspace, slug=new_id(), embed_sites=[named])).slug}/assistant"
        tried = [(named, shop), (stranger, shop), (named, "/approvals"), (stranger, "/approvals")]
        assert [await framed(*each) for each in tried] == [True, False, False, False]


async def test_the_console_says_that_the_server_is_busy(page, provoke, monkeypatch):
    def none_left(admission, path):
        monkeypatch.setattr(admission.streams, "most", 0)
        monkeypatch.setattr(admission.requests, "most", 0)
        return places_for(admission, path)

    places_for = Admission.places_for
    provoke()
    monkeypatch.setattr(Admission, "places_for", none_left)
    await send(page, "list my campaigns")
    await expect(page.get_by_text("busy with too many conversations. Try again in a few seconds.")).to_be_visible()
    await go_to(page, "Campaigns")
    await expect(page.get_by_text("busy with too many requests. Try again in a few seconds.").first).to_be_visible()
