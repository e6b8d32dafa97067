from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import pytest

from adsteward.identity import Workspace
from adsteward.text import Text
from adsteward_campaigns.accounts.types import local_account
from adsteward_campaigns.delivery.causes import Recent, causes_of
from adsteward_campaigns.delivery.tools import TOOLS
from adsteward_campaigns.platforms.types import Node
from adsteward_campaigns.types import Mirrored
from tests.support.accounts import connect
from tests.support.api import create, eventually, set_status
from tests.support.platforms import mock_of
from tests.support.tools import call_tool

TODAY = date(2026, 3, 10)
ACCOUNT = replace(local_account(Workspace("w", "Shop", "USD", "UTC", False)), id="acct", platform="meta")


def item(id_, parent=None, status="active", **fields):
    level = {"c": "campaign", "g": "ad_group", "a": "ad"}[id_[0]]
    return Mirrored(id_, "c1", parent, "acct", Node(level, id_, parent, id_.upper(), status, **fields), 0)


def causes(campaign=None, below=(), recent=None, account=ACCOUNT):
    found = causes_of(account, item("c1", **campaign or {}), below, recent or Recent(), TODAY, simulated=False)
    return [(cause.stops, cause.text.en) for cause in found]


@pytest.mark.parametrize(
    ("campaign", "expected"),
    [
        ({"status": "paused"}, [(True, "C1 (c1) is paused.")]),
        ({"end_date": date(2026, 3, 9)}, [(True, "C1 (c1) ended on 2026-03-09. Extend it on the platform.")]),
        ({"start_date": date(2026, 3, 11)}, [(True, "C1 (c1) does not start until 2026-03-11.")]),
        ({"start_date": TODAY, "end_date": TODAY}, []),
        ({"budget_campaigns": 3}, [(False, "It shares its budget with 2 more.")]),
    ],
)
def test_a_campaigns_own_switch_and_dates_come_first(campaign, expected):
    assert causes(campaign) == expected


def test_a_rejected_ad_stops_a_campaign_only_when_no_other_can_run():
    group, rejected = item("g1", "c1"), item("a1", "g1", review="rejected", review_reasons=("Alcohol",))
    said = "A1 (a1) was rejected in review (Alcohol). Edit it or appeal on the platform."
    paused = item("a2", "g1", "paused")
    assert causes(below=[group, rejected, paused]) == [(True, said), (True, "A2 (a2) is paused.")]
    assert causes(below=[group, rejected, paused, item("a3", "g1")]) == [(False, said)]
    assert causes(below=[item("g1", "c1", "paused"), item("a3", "g1")]) == [(True, "G1 (g1) is paused.")]
    assert causes(below=[group]) == []


def test_a_spent_budget_is_the_limit_and_otherwise_a_target_may_be():
    campaign = {"daily_budget": Decimal(100), "takes_target": "target_cpa", "target": Decimal(10)}
    [(_, spent)] = causes(campaign, recent=Recent(Decimal(97), cpa=Decimal(20)))
    [(_, target)] = causes(campaign, recent=Recent(Decimal(12), cpa=Decimal(20)))
    assert spent == "It spends 97.00 USD a day of its 100.00 USD budget, so the budget is the limit."
    assert target.startswith("C1 (c1) aims at a CPA of 10.00 USD, and gets 20.00 USD.")


def test_the_accounts_trouble_goes_before_the_campaigns():
    suspended = replace(ACCOUNT, obstacles=(Text("The account is suspended.", "账户已停用。"),))
    assert causes({"status": "paused"}, account=suspended)[0] == (True, "The account is suspended.")


async def test_a_platforms_review_result_reaches_the_answer(product, workspace):
    async with mock_of("google") as mock:
        group = mock.add_ad_group(mock.add_campaign("Wine"))
        mock.add_ad(group, "Merlot", review="rejected", review_reasons=("Alcohol",))
        mock.add_ad(mock.add_ad_group(mock.add_campaign("Tea")))
        await connect(workspace, mock)
    first = (await call_tool(product, workspace, TOOLS[0], "zh", campaign_id="c1")).text.splitlines()[0]
    assert first.startswith("无法投放：Merlot")
    assert "Alcohol" in first
    whole = await workspace.get("/analysis/delivery")
    assert whole["text"].startswith("Campaigns switched on: 2. Unable to spend: 1. Held back: 0.")
    assert {each["campaign_id"] for each in whole["obstacles"]} == {"c1"}


@pytest.mark.parametrize("spend", [490, 120])
async def test_an_answer_gives_the_daily_spend_once(product, workspace, spend):
    await workspace.apply(create("Brand", 500))
    today = product.runtime.now().date()
    rows = [{"date": str(today - timedelta(days=age)), "campaign_id": "c1", "spend": spend} for age in range(1, 8)]
    await workspace.apply(set_status("active"))
    await workspace.post("/performance", {"rows": rows})

    async def mentions():
        return (await workspace.get("/analysis/delivery", campaign_id="c1"))["text"].count(f"{spend}.00 USD")

    assert await eventually(mentions) == 1


async def test_local_and_imported_campaigns_say_why_little_is_known(product, workspace):
    await workspace.apply(create("Brand"))
    await workspace.apply(set_status("active"))
    (await workspace.upload("/imports", "a.csv", b"Day,Campaign,Cost\n2026-03-02,Paris,100\n", currency="EUR")).ok()
    assert "reaches no ad platform" in (await workspace.get("/analysis/delivery", campaign_id="c1"))["text"]
    assert "known only from a report" in (await workspace.get("/analysis/delivery", campaign_id="c2"))["text"]
    stranger = await product.workspace()
    assert (await stranger.call("GET", "/analysis/delivery?campaign_id=c1")).status == 404
