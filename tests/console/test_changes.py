from playwright.async_api import expect

from adsteward_campaigns.platforms.types import Negative
from tests.console.browsing import PHONE, button, field, fits_the_screen
from tests.support.accounts import allow_writes, connect
from tests.support.platforms import google, meta


async def approve(page, workspace):
    await button(page, "Send for approval").click()
    await expect(page.get_by_role("region", name="Audit trail")).to_be_visible()
    approval_id = page.url.rpartition("/")[2]
    (await workspace.decide(approval_id, "approve")).ok()
    assert (await workspace.closed(approval_id))["status"] == "executed"
    await page.go_back()
    await expect(page.get_by_role("region", name="Audit trail")).to_have_count(0)
    await expect(page.get_by_role("dialog")).to_have_count(0)


async def test_a_target_keywords_and_a_new_campaign_reach_the_platform(browsers, product, workspace):
    async with google.Mock(currency="EUR") as mock:
        campaign = mock.add_campaign(takes_target="target_cpa", target=20, negatives={Negative("jobs", "exact")})
        await connect(workspace, mock)
        page = await browsers.signed_in(product, workspace, "/campaigns/c1")
        await expect(page.get_by_text("Tea House · Google Ads")).to_be_visible()

        await button(page, "Change target").click()
        await field(page, "Target CPA").fill("25.50")
        await approve(page, workspace)
        await button(page, "Change keywords").click()
        await field(page, "Add").fill("Free tea\n\n tea recipes ")
        await page.get_by_role("dialog").get_by_text("Remove", exact=True).click()
        await page.get_by_role("option", name="jobs").click()
        await field(page, "Add").click()
        await approve(page, workspace)
        assert mock[campaign].target == 25.5
        assert {each.text for each in mock[campaign].negatives} == {"free tea", "tea recipes"}

        await page.goto(f"{product.origin}/campaigns")
        await button(page, "New campaign").click()
        await expect(page.get_by_role("dialog").get_by_text("EUR")).to_be_visible()
        await field(page, "Name").fill("Winter")
        await field(page, "Daily budget").fill("80")
        await approve(page, workspace)
        assert [each.name for each in mock.at("campaign")] == ["Spring", "Winter"]


async def test_only_what_the_account_supports_is_offered_at_the_level_that_owns_it(browsers, product, workspace):
    async with meta.Mock() as mock:
        group = mock.add_ad_group(mock.add_campaign(daily_budget=None), daily_budget=100)
        ad = mock.add_ad(group)
        account = await connect(workspace, mock)
        page = await browsers.signed_in(product, workspace, "/campaigns/c1", **PHONE)
        await expect(button(page, "Clone")).to_be_visible()
        for name in ("Change budget", "Change keywords"):
            await expect(button(page, name)).to_have_count(0)
        assert await fits_the_screen(page)

        await button(page, "Change budget: Everyone (g01)").click()
        await field(page, "Daily budget").fill("120")
        await approve(page, workspace)
        await button(page, "Pause: Green tea (a01)").click()
        await approve(page, workspace)
        assert (mock[group].daily_budget, mock[ad].status) == (120, "paused")

        (await allow_writes(workspace, account, False)).ok()
        await page.reload()
        await expect(page.get_by_role("note")).to_contain_text("Its ad account is read-only")
        await expect(page.get_by_role("button", name="Pause")).to_have_count(0)
