from playwright.async_api import expect

from adsteward.wire.v1.turns_pb2 import RunTurn
from tests.console.browsing import PHONE, button, fits_the_screen
from tests.operations.letters import bury, notice


async def test_an_owner_replays_one_dead_letter_and_discards_another(browsers, product, workspace):
    await bury(product, notice(workspace, "Late"), "notifications")
    await bury(product, RunTurn(workspace_id=workspace.workspace_id), "planner")
    page = await browsers.signed_in(product, workspace, **PHONE)
    await page.goto(f"{product.origin}/status")
    letters = page.get_by_role("region", name="Dead letters")
    await expect(letters).to_contain_text("It can't be replayed")
    assert await fits_the_screen(page)
    await button(letters, "Replay").click()
    await expect(page.get_by_text("Sent again.")).to_be_visible()
    await expect(button(letters, "Discard")).to_have_count(1)
    await button(letters, "Discard").click()
    await button(page.get_by_role("dialog"), "Discard").click()
    await expect(letters).to_have_count(0)
