import re

from playwright.async_api import expect

from tests.console.browsing import PHONE, button, field, fits_the_screen, go_to
from tests.support.api import create, new_id

PASSWORD = "correct horse battery"


async def test_an_invited_approver_follows_a_link_on_a_phone_and_approves(browsers, product, workspace):
    await workspace.apply(create("Brand"))
    email = f"{new_id()}@example.com"
    owner = await browsers.signed_in(product, workspace)
    await go_to(owner, "Settings")
    await owner.get_by_role("tab", name="Members").click()
    await button(owner, "Invite someone").click()
    await owner.get_by_role("textbox", name="E-mail").fill(email)
    await field(owner, "Role").select_option("approver")
    await button(owner, "Create link").click()
    invitation = await field(owner, "Invitation link").input_value()
    await button(owner, "Done").click()

    phone = await browsers.signed_out(**PHONE)
    await phone.goto(invitation)
    await phone.get_by_label("Your name").fill("Ada")
    await phone.get_by_label("New password").fill(PASSWORD)
    await button(phone, "Accept invitation").tap()
    await expect(field(phone, "Message")).to_be_visible()
    browsers.expect_errors("status of 401")
    await button(phone, "Menu").tap()
    await button(phone, "Signed in as Ada").tap()
    await phone.get_by_role("menuitem", name="Sign out").tap()
    await expect(button(phone, "Sign in")).to_be_visible()

    await go_to(owner, "Campaigns")
    await owner.get_by_role("link", name="Brand").click()
    await button(owner, "Change budget").click()
    await owner.get_by_role("textbox", name="Daily budget").fill("620.50")
    await button(owner, "Send for approval").click()
    await expect(owner.get_by_text("Someone else must approve your proposal.")).to_be_visible()
    await expect(button(owner, "Approve")).to_have_count(0)

    await phone.goto(f"{owner.url}?workspace={workspace.workspace_id}")
    await phone.get_by_label("E-mail").fill(email)
    await phone.locator("[name=password]").fill(PASSWORD)
    await button(phone, "Sign in").tap()
    await expect(phone.get_by_role("main")).to_contain_text(re.compile(r"Before500\.00\sUSDAfter620\.50\sUSD"))
    await expect(button(phone, "Approve")).to_be_in_viewport()
    assert await fits_the_screen(phone)
    await button(phone, "Approve").tap()

    await expect(owner.get_by_text("The daily budget of Brand (c1) is now 620.50 USD.")).to_be_visible()
    await expect(owner.get_by_role("region", name="Audit trail")).to_contain_text("Ada")


async def test_each_tab_keeps_its_workspace_and_a_link_names_its_own(browsers, product, workspace):
    approval_id = await workspace.propose(create("Brand"))
    first = await browsers.signed_in(product, workspace)
    await button(first, "Workspace: Shop").click()
    await first.get_by_role("menuitem", name="New workspace").click()
    await first.get_by_label("Workspace name").fill("Outlet")
    await button(first, "Create workspace").click()
    await expect(button(first, "Workspace: Outlet")).to_be_visible()

    second = await first.context.new_page()
    await second.goto(f"{product.origin}/approvals/{approval_id}?workspace={workspace.workspace_id}")
    await button(second, "Reject").click()
    await button(second.get_by_role("dialog"), "Reject").click()
    await go_to(second, "Approvals")
    await second.get_by_role("tab", name="History").click()
    await second.reload()
    await expect(second.get_by_role("link", name="Brand")).to_contain_text("Rejected")
    await first.reload()
    await expect(button(first, "Workspace: Outlet")).to_be_visible()


async def test_a_viewer_is_offered_no_writes_and_after_removal_a_workspace_of_their_own(browsers, product, workspace):
    await workspace.apply(create("Brand"))
    viewer = await workspace.add_member("viewer")
    page = await browsers.signed_in(product, viewer, "/campaigns/c1")
    await expect(page.get_by_role("heading", name="Brand")).to_be_visible()
    await expect(page.get_by_role("main").get_by_role("button")).to_have_count(0)

    browsers.expect_errors("status of 404")  # the open page polls the inbox
    (await workspace.call("DELETE", f"/members/{(await viewer.get('/session'))['user']['id']}")).ok()
    await page.reload()
    await expect(button(page, "Create workspace")).to_be_visible()
