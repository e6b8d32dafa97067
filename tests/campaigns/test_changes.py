"""The kinds of change: what each previews, refuses, writes and undoes."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adsteward.keywords import normalised
from adsteward.wire.v1.campaigns_pb2 import StartDemo
from adsteward_campaigns import simulation
from adsteward_campaigns.platforms.types import Negative
from tests.support.accounts import connect
from tests.support.api import create, eventually, set_budget, set_status
from tests.support.platforms import google, meta


@pytest.fixture
async def on_google():
    async with google.Mock() as mock:
        yield mock


@pytest.fixture
async def on_meta():
    async with meta.Mock() as mock:
        yield mock


def change(kind, campaign_id="c1", **fields):
    return {"kind": kind, "campaign_id": campaign_id, **fields}


async def preview(client, change):
    return (await client.post("/approvals", {"changes": [change]}))["changes"][0]


async def refusal(client, *changes):
    reply = await client.call("POST", "/approvals", {"changes": changes})
    assert 400 <= reply.status < 500, reply.body
    return reply.detail


async def undo(client, approval):
    await client.apply(*(each for change in approval["changes"] for each in change["undo"]))


async def test_a_budget_goes_to_the_level_that_owns_it(workspace, on_meta):
    only = on_meta.add_ad_group(on_meta.add_campaign("One", None), "Only", daily_budget=100)
    several = on_meta.add_campaign("Two", None)
    for name in ("Young", "Old"):
        on_meta.add_ad_group(several, name, daily_budget=100)
    on_meta.add_ad_group(on_meta.add_campaign("Central"), "Follower")
    on_meta.add_campaign("Flight", None, lifetime_budget=9000)
    await connect(workspace, on_meta)

    approval = await workspace.apply(change("adjust_budget", by_percent=20))
    assert (approval["changes"][0]["ad_group_id"], on_meta[only].daily_budget) == ("g01", 120)
    await undo(workspace, approval)
    assert on_meta[only].daily_budget == 100
    assert "Young (g02), Old (g03)" in await refusal(workspace, set_budget(50, "c2"))
    assert "spends that of Central (c3)" in await refusal(workspace, set_budget(50, "c3", ad_group_id="g04"))
    assert "9,000.00 USD for its whole run" in await refusal(workspace, set_budget(50, "c4"))
    assert "has no ad group g02" in await refusal(workspace, set_budget(50, ad_group_id="g02"))
    pause = await preview(workspace, set_status("paused", "c2"))
    assert [(each["budget"], each["running_after"]) for each in pause["spending"]] == [("g02", False), ("g03", False)]


async def test_a_shared_budget_lists_every_campaign_and_takes_one_change(workspace, on_google):
    for name in ("Spring", "Summer", "Autumn"):
        on_google.add_campaign(name, vendor={"budget_id": "77"})
    await connect(workspace, on_google)
    assert "set the same thing" in await refusal(workspace, set_budget(600), set_budget(700, "c2"))
    assert (await preview(workspace, set_status("paused")))["spending"][0]["running_after"]
    approval = await workspace.apply(set_budget(600))
    assert "Summer (c2), Autumn (c3)" in approval["changes"][0]["warning"]["en"]
    assert {Decimal(each["daily_budget"]) for each in (await workspace.campaigns()).values()} == {600}


async def test_amounts_are_in_the_accounts_currency_not_the_workspaces(workspace):
    async with meta.Mock(currency="JPY") as mock:
        mock.add_campaign(daily_budget=4000)
        await connect(workspace, mock)
        assert "billed in JPY, not USD" in await refusal(workspace, set_budget(1000, currency="USD"))
        assert "finer than 1 JPY" in await refusal(workspace, set_budget("1000.50"))
        assert (await preview(workspace, set_budget(1000)))["currency"] == "JPY"


async def test_one_ad_is_switched_alone_with_a_warning_under_a_paused_parent(workspace, on_google):
    group = on_google.add_ad_group(on_google.add_campaign(), status="paused")
    ad = on_google.add_ad(group, status="paused")
    await connect(workspace, on_google)
    approval = await workspace.apply(change("set_status", ad_id="a01", status="active"))
    assert "Everyone (g01)" in approval["changes"][0]["warning"]["en"]
    assert [(write.id, write.values) for write in on_google.writes] == [(ad, {"status": "active"})]


async def test_a_target_is_set_only_where_the_strategy_has_it(workspace, on_google):
    campaign = on_google.add_campaign(takes_target="target_roas", target=4)
    await connect(workspace, on_google)
    assert "has no target CPA" in await refusal(workspace, change("set_target", target_cpa=20))
    assert "4 means 400%" in await refusal(workspace, change("set_target", target_roas=0))
    assert (await preview(workspace, change("set_target", target_roas=450)))["warning"]
    approval = await workspace.apply(change("set_target", target_roas="4.5"))
    assert on_google[campaign].target == Decimal("4.5")
    await undo(workspace, approval)
    assert on_google[campaign].target == 4


async def test_negative_keywords_keep_the_others_and_undo_removes_only_what_was_added(workspace, on_google):
    before = {Negative("Free", "exact"), Negative("Jobs", "exact"), Negative("cheap tea", "phrase")}
    campaign = on_google.add_campaign(negatives=set(before))
    await connect(workspace, on_google)
    approval = await workspace.apply(change("set_negative_keywords", add=["free", " Cheap  ＴＥＡ"], remove=["jobs"]))
    assert on_google[campaign].negatives ^ before == {Negative("cheap tea", "exact"), Negative("Jobs", "exact")}
    await undo(workspace, approval)
    assert on_google[campaign].negatives ^ before == {Negative("jobs", "exact"), Negative("Jobs", "exact")}
    assert "can't be a keyword" in await refusal(workspace, change("set_negative_keywords", add=["x" * 81]))
    assert "none in both" in await refusal(workspace, change("set_negative_keywords", add=["a"], remove=["A"]))


@given(st.text())
def test_a_normalised_keyword_stays_as_it_is(text):
    assert normalised(normalised(text)) == normalised(text)


@pytest.mark.parametrize("vendor", [google, meta], ids=["google", "meta"])
async def test_a_clone_starts_paused_and_is_never_made_twice(workspace, vendor):
    async with vendor.Mock() as mock:
        mock.add_campaign()
        await connect(workspace, mock)
        clone = change("clone_campaign", name="Spring II")
        twin = await workspace.propose(clone)
        assert "What is copied" in (await workspace.apply(clone))["changes"][0]["warning"]["en"]
        (await workspace.decide(twin, "approve")).ok()
        assert (await workspace.closed(twin))["status"] == "failed"
        assert [(each.status, each.daily_budget) for each in mock.at("campaign")] == [("active", 500), ("paused", 500)]


async def test_a_new_campaign_goes_to_the_one_account_that_takes_changes(workspace, on_google, on_meta):
    account = await connect(workspace, on_google)
    assert "Tea House (Google Ads)" in (await workspace.apply(create("Winter")))["changes"][0]["summary"]["en"]
    assert [each.status for each in on_google.at("campaign")] == ["paused"]
    other = await connect(workspace, on_meta)
    asked = await refusal(workspace, create("Summer"))
    assert account["id"] in asked
    assert other["id"] in asked


async def test_what_an_account_cannot_do_is_refused_when_proposed(product, workspace, on_google, on_meta):
    on_google.add_campaign()
    on_meta.add_campaign()
    account = await connect(workspace, on_google, writes=False)
    await connect(workspace, on_meta)
    assert "is read-only" in await refusal(workspace, set_status("paused"))
    assert "is read-only" in await refusal(workspace, create("New") | {"account_id": account["id"]})
    assert "can't change negative" in await refusal(workspace, change("set_negative_keywords", "c2", add=["free"]))
    theirs = {"changes": [create("New") | {"account_id": account["id"]}]}
    assert (await (await product.workspace()).call("POST", "/approvals", theirs)).status == 404


async def test_the_local_account_takes_every_kind(product):
    client = await product.workspace()
    await client.apply(create("Brand"))
    await client.apply(change("set_target", target_cpa=20), change("set_negative_keywords", add=["free"]))
    await undo(client, await client.apply(change("set_target", target_roas=3)))
    await client.apply(change("clone_campaign", name="Copy", daily_budget=50))
    copy = await client.get("/campaigns/c2")
    assert (copy["takes_target"], Decimal(copy["target"]), Decimal(copy["daily_budget"])) == ("target_cpa", 20, 50)
    assert copy["negatives"] == [{"text": "free", "match": "exact"}]


async def test_a_local_clone_takes_its_ads_as_they_are_switched(product, monkeypatch):
    monkeypatch.setattr(simulation, "HISTORY_DAYS", 1)
    client = await product.workspace(demo=True)
    await product.runtime.bus.publish(StartDemo(workspace_id=client.workspace_id))
    await eventually(client.campaigns)
    await client.apply(change("set_status", ad_id="a01", status="paused"))
    approval = await client.apply(change("clone_campaign", name="Copy"))
    assert approval["changes"][0]["simulated"]
    trees = [await client.get(f"/campaigns/{id_}") for id_ in ("c1", list(await client.campaigns())[-1])]
    source, copy = ([(ad["name"], ad["status"]) for each in tree["ad_groups"] for ad in each["ads"]] for tree in trees)
    assert (copy, copy[0][1], trees[1]["status"]) == (source, "paused", "paused")
