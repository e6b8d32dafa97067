import re

from playwright.async_api import expect

from tests.console.browsing import button, field, go_to, say, stock, turn_ends


async def test_a_question_leads_to_a_proposal_that_is_approved_and_executed(browsers, any_product):
    workspace = await any_product.workspace()
    await stock(workspace)
    page = await browsers.signed_out()
    await page.goto(await any_product.sign_in_link(workspace))
    await expect(page.get_by_role("textbox")).to_be_visible()
    assert page.url == f"{any_product.origin}/"

    await button(page, "How did c2 do in the last 7 days?").click()
    answer = page.get_by_role("article")
    await expect(answer).to_contain_text("147.00 USD")
    await answer.get_by_role("button", name="How this was answered").click()
    await expect(answer).to_contain_text("query_performance")
    await button(answer, "Yes").click()
    await expect(page.get_by_role("img", name="Spend by day").locator("svg")).to_be_visible()
    await turn_ends(page)

    card = (await say(page, "Set the daily budget of c2 to 750")).get_by_role("region", name="Proposal")
    await expect(card).to_contain_text(re.compile(r"Pending.*Before500\.00\sUSDAfter750\.00\sUSD"))
    assert (await workspace.campaigns())["c2"]["daily_budget"] == "500.00"

    inbox = await page.context.new_page()
    await inbox.goto(any_product.origin)
    await go_to(inbox, "Approvals 1")
    await inbox.get_by_role("link", name="Sale (c2)").click()
    await button(inbox, "Approve").click()
    await expect(inbox.get_by_role("region", name="Audit trail")).to_contain_text("Executed")

    await expect(page.get_by_role("log")).to_contain_text("Approved by Owner, and executed.")
    await expect(card).to_contain_text("Executed")
    assert (await workspace.campaigns())["c2"]["daily_budget"] == "750.00"


async def test_chats_are_reloaded_renamed_pinned_archived_and_deleted(browsers, product, workspace):
    page = await browsers.signed_in(product, workspace)
    chats = page.get_by_role("navigation", name="Chats")
    titles = chats.locator("a[href^='/chats/']")

    async def choose(title, option):
        await button(chats, f"Options for {title}").click()
        await page.get_by_role("menuitem", name=option).click()

    await say(page, "hello")
    await chats.get_by_role("link", name="New chat").click()
    await expect(page.get_by_role("article")).to_have_count(0)
    await say(page, "list campaigns")
    await page.reload()
    await expect(page.get_by_role("article")).to_contain_text("list campaigns")
    await expect(titles).to_have_text(["list campaigns", "hello"])

    await choose("hello", "Pin")
    await expect(titles).to_have_text(["hello", "list campaigns"])
    await choose("hello", "Rename")
    await field(page, "Title").fill("Greeting")
    await page.keyboard.press("Enter")
    await choose("Greeting", "Archive")
    await expect(titles).to_have_text(["list campaigns"])

    await choose("list campaigns", "Delete chat")
    await button(page.get_by_role("dialog"), "Delete chat").click()
    await expect(titles).to_have_count(0)
    await expect(page).to_have_url(f"{product.origin}/")
    await chats.get_by_text("Archived").click()
    await expect(titles).to_have_text(["Greeting"])


async def test_the_selected_campaign_carries_into_the_chat_and_survives_a_reload(browsers, product, workspace):
    await stock(workspace)
    page = await browsers.signed_in(product, workspace)
    await go_to(page, "Campaigns")
    await page.get_by_role("link", name="Sale").click()
    await page.get_by_role("link", name="Trend and breakdown").click()
    await expect(page.get_by_role("button", name="Spend")).to_contain_text("147.00 USD")
    await go_to(page, "Chat")
    await page.reload()

    await expect(await say(page, "spend in the last 7 days")).to_contain_text("147.00 USD")
    await button(page, "Clear the selected campaign").click()
    await page.get_by_role("link", name="New chat").click()
    await expect(page.get_by_role("article")).to_have_count(0)
    await expect(await say(page, "spend in the last 7 days")).to_contain_text("220.50 USD")


async def test_a_chinese_browser_is_served_in_chinese_and_its_ime_sends_nothing(browsers, product, workspace):
    await stock(workspace)
    page = await browsers.signed_in(product, workspace, locale="zh-CN")
    await field(page, "消息").fill("you na xie")
    await field(page, "消息").dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    await expect(field(page, "消息")).to_have_value("you na xie")

    await button(page, "有哪些投放计划").click()
    await expect(page.get_by_role("table")).to_contain_text("Sale")
    await turn_ends(page)
    await button(await say(page, "把 c2 的日预算调到 600"), "批准").click()
    await expect(page.get_by_role("log")).to_contain_text("变更已执行")

    await button(page, "语言").click()
    await page.get_by_role("menuitem", name="English").click()
    await page.reload()
    await expect(field(page, "Message")).to_be_visible()


async def test_a_message_that_fails_is_kept_for_a_retry(browsers, product, workspace):
    page = await browsers.signed_in(product, workspace)
    browsers.expect_errors("status of 503", "Redis is down.")
    await page.route("**/agent", lambda route: route.fulfill(status=503, json={"detail": "Redis is down."}), times=1)

    await expect(await say(page, "hello")).to_contain_text("Redis is down.")
    await expect(field(page, "Message")).to_have_value("hello")

    await button(page, "Try again").click()
    await expect(page.get_by_role("button", name="How this was answered")).to_be_visible()
    await expect(page.get_by_role("article")).to_have_count(1)
    await expect(field(page, "Message")).to_be_empty()


async def test_a_guided_turn_shows_what_it_has_and_what_it_needs(browsers, product, workspace):
    page = await browsers.signed_in(product, workspace)
    await expect(await say(page, "create a campaign named Launch")).to_contain_text("Name: LaunchAmount needed")
