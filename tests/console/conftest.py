import shutil

import pytest
from playwright.async_api import async_playwright, expect

from adsteward_gateway.console import BUNDLE
from tests.support.servers import unavailable

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
PATIENCE_MS = 30_000

# A violation that a script catches, such as a probe for eval, is otherwise not logged.
LOG_VIOLATIONS = "addEventListener('securitypolicyviolation', event => console.error(event.violatedDirective))"

# One spinner, skeleton or caret has Chromium draw the page 60 times a second, with no graphics card to do it.
KEEP_STILL = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("*, ::before, ::after { animation: none !important; caret-animation: manual !important }");
    document.adoptedStyleSheets.push(sheet);
}"""

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
async def browser():
    # The shell has the same engine, and draws no window with a toolbar for each profile.
    if not (chromium := shutil.which("chromium-headless-shell") or shutil.which("chromium")):
        unavailable("there is no chromium on PATH")
    if not BUNDLE.is_dir():
        unavailable("the console is not built")
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=chromium, args=[*OFFLINE, "--disable-gpu"])
        yield launched
        await launched.close()


class Browsers:
    """Separate browser profiles, and everything that went wrong in them."""

    def __init__(self, browser):
        self._browser = browser
        self.contexts, self.faults, self._expected = [], [], []

    async def signed_out(self, **options):
        defaults = {"locale": "en-US", "timezone_id": "UTC", "reduced_motion": "reduce"}
        context = await self._browser.new_context(**defaults | options)
        self.contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", self._note)
        context.on("weberror", lambda failure: self.faults.append(str(failure.error)))
        await context.add_init_script(LOG_VIOLATIONS)
        await context.add_init_script(KEEP_STILL)
        return await context.new_page()

    async def signed_in(self, product, client, path="/", **options):
        """Opens `path`. Following the sign-in link in the page would load the console once or twice more."""
        page = await self.signed_out(**options)
        secret = (await product.sign_in_link(client)).partition("#")[2]
        await page.request.post(
            f"{product.origin}/api/v1/session/link", data={"secret": secret}, fail_on_status_code=True
        )
        await page.goto(f"{product.origin}{path}")
        if path == "/":
            await expect(page.get_by_role("textbox")).to_be_visible()
        return page

    def expect_errors(self, *fragments):
        """For a test that provokes a refusal, which Chromium logs as an error."""
        self._expected += fragments

    def _note(self, message):
        expected = any(fragment in message.text for fragment in self._expected)
        if message.type == "error" and not expected:
            self.faults.append(f"{message.text} ({message.location['url']})")


@pytest.fixture
async def browsers(browser):
    """Fails the test on any console error, uncaught exception or violation of the content security policy."""
    opened = Browsers(browser)
    yield opened
    for context in opened.contexts:
        await context.close()
    assert opened.faults == []
