import re
from datetime import timedelta

from playwright.async_api import expect

from tests.console.browsing import MARKUP, PHONE, button, field, fits_the_screen, stock
from tests.support.api import create, set_status


async def test_a_promotion_is_previewed_approved_discussed_and_undone(browsers, product, workspace):
    await stock(workspace)
    await workspace.apply(set_status("active"))
    page = await browsers.signed_in(product, workspace, "/campaigns/c1", **PHONE)
    await button(page, "Change budget").click()
    form = page.get_by_role("dialog")
    await form.get_by_label("Daily budget").fill("600")
    await field(form, "Note for the approver").fill(MARKUP)
    await button(form, "Schedule").click()
    await field(form, "Revert at").fill(f"{product.runtime.now() + timedelta(days=2):%Y-%m-%dT%H:%M}")
    await button(form, "Preview").click()
    await expect(form.get_by_role("region", name="What the approver sees")).to_contain_text("+3,040.00")
    assert await workspace.pending() == []

    await form.locator("[type=submit]").click()
    await expect(form).to_be_hidden()
    await expect(page.get_by_role("note")).to_contain_text(MARKUP)
    await expect(page.get_by_role("region", name="Recent figures")).to_contain_text("73.50")
    await field(page, "Your comment").fill("Stock is ready")
    await button(page, "Comment").click()
    await expect(page.get_by_role("paragraph").filter(has_text="Stock is ready")).to_be_visible()
    assert await fits_the_screen(page)

    await button(page, "Approve").click()
    await expect(page.get_by_role("link", name="Revert", exact=True)).to_be_visible()
    trail = page.get_by_role("region", name="Audit trail")
    await expect(trail).to_contain_text(re.compile(r"Reverts at: \w{3} \d+, \d{4}"))
    await button(page, "Undo").click()
    await expect(page.get_by_role("link", name="See the change that this undoes")).to_be_visible()
    [undo] = await workspace.pending()
    assert undo["changes"][0]["daily_budget"] == "500.00"
    undone = page.get_by_role("link", name="What it undoes")
    await expect(undone).to_have_attribute("href", f"/approvals/{undo['undoes']}")


async def test_a_long_batch_is_folded_and_an_owner_sets_a_cap(browsers, product, workspace):
    approval_id = await workspace.propose(*(create(f"Store {number}") for number in range(12)))
    page = await browsers.signed_in(product, workspace, f"/approvals/{approval_id}")
    await expect(page.get_by_text("All of it is applied, or none.")).to_be_visible()
    await button(page, "Show all 12 changes").click()
    await expect(page.get_by_text("Store 11", exact=True)).to_be_visible()

    await page.goto(f"{product.origin}/settings/approvals")
    limits = page.get_by_role("region", name="Limits and deadlines")
    await button(limits, "Add a cap").click()
    await field(limits, "One daily budget").fill("750.50")
    await button(limits, "Save the limits").click()
    await expect(page.get_by_text("The approval policy was saved.")).to_be_visible()
    assert (await workspace.get("/approval-policy"))["caps"][0]["daily_budget"] == "750.50"
