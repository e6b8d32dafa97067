import json
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from adsteward.agent.tool import ToolContext
from adsteward.identity import Caller, Role, Workspace
from adsteward.periods import Period
from adsteward_performance.insights.gathering import gather
from adsteward_performance.insights.proposals import together
from adsteward_performance.insights.tools import TOOLS
from tests.support.accounts import connect
from tests.support.api import create, new_id, set_budget, set_status
from tests.support.platforms import google

USUAL = {"spend": 200, "impressions": 20_000, "clicks": 400, "conversions": 10}
WINNER = {"spend": 490, "conversions": 50}


def ago(days):
    return datetime.now(UTC).date() - timedelta(days)


def rows(campaign_id, days=range(1, 29), **figures):
    """A figure may be a function of how many days ago it was."""
    return [
        {"date": str(ago(back)), "campaign_id": campaign_id}
        | {name: value(back) if callable(value) else value for name, value in (USUAL | figures).items()}
        for back in days
    ]


def ad(ad_id, days=range(1, 29), campaign_id="c1", **figures):
    return rows(campaign_id, days, ad_group_id="g", ad_id=ad_id, **figures)


async def stock(client, *parts):
    await client.post("/performance", {"rows": [row for part in parts for row in part]})


async def upload(client, header, lines):
    (await client.upload("/imports", "report.csv", "\n".join([header, *lines]).encode(), currency="USD")).ok()


async def aim(client, path="", **values):
    (await client.call("PUT", f"/goals{path}", values)).ok()


async def promote(client, first, last, *campaign_ids):
    days = {"start_date": str(ago(first)), "end_date": str(ago(last))}
    await client.post("/goals/promotions", {"name": "Sale", "campaign_ids": campaign_ids, **days})


async def subjects(client, path, **params):
    return [each["subject"] for each in (await client.get(f"/analysis/{path}", **params))["findings"]]


@pytest.fixture
async def shop(shop):
    await shop.apply(set_status("active", "c1"), set_status("active", "c2"))
    return shop


@pytest.fixture
def call(product):
    async def call(client, name, role=Role.OPERATOR, language="en", **arguments):
        caller = Caller(Workspace(client.workspace_id, "Shop", "USD", "UTC", False), "user", "Owner", role)
        [tool] = (tool for tool in TOOLS if tool.name == name)
        return await tool.call(ToolContext(product.runtime, caller, language, "thread", "turn"), json.dumps(arguments))

    return call


async def test_a_winner_at_its_budget_gets_a_modest_raise_that_is_not_repeated(shop, call):
    await stock(shop, rows("c1", **WINNER), rows("c2"))
    result = await call(shop, "find_budget_limited")
    assert result.text.splitlines()[0] == "Doing well and limited by budget: Brand (c1)."
    assert "CPA 9.80 USD against 20.00 USD for the other campaigns" in result.text
    assert result.offer.call.model_dump() == {
        "name": "propose_changes",
        "arguments": {"changes": [set_budget("600.00")]},
    }
    assert (await call(shop, "find_budget_limited", Role.VIEWER)).offer is None
    await shop.apply(set_budget(525))
    [finding] = (await shop.get("/analysis/budget-limited"))["findings"]
    assert (finding["changes"], "changed within a week" in finding["advice"]) == ([], True)
    await shop.apply(*result.offer.call.arguments["changes"])
    assert await subjects(shop, "budget-limited") == []


@pytest.mark.parametrize(
    ("figures", "goal"),
    [
        ({"spend": 300}, {}),
        ({"spend": 900, "conversions": 100}, {}),
        ({}, {"target_cpa": 9}),
        ({"conversions": 1}, {"target_cpa": 550}),
        ({"revenue": 900}, {"target_cpa": 30, "target_roas": 2}),
        ({"conversions": None}, {}),
        ({"conversions": lambda back: 50 * (back > 3)}, {}),
    ],
    ids=["unspent", "since cut", "misses target", "may be chance", "misses one target", "unknown", "went silent"],
)
async def test_what_is_not_a_limited_winner(shop, figures, goal):
    await stock(shop, rows("c1", **WINNER | figures), rows("c2"))
    await aim(shop, **goal)
    assert await subjects(shop, "budget-limited") == []


async def test_a_yes_in_chat_proposes_the_raise(shop):
    await stock(shop, rows("c1", **WINNER), rows("c2"))
    thread = new_id()
    turn = await shop.say("Which campaigns are limited by budget?", thread)
    assert turn.text.endswith("Shall I propose raising the budget of Brand (c1)?")
    assert (await shop.say("yes", thread)).outcome == "proposed"
    [approval] = await shop.pending()
    assert approval["changes"][0]["daily_budget"] == "600.00"


async def test_a_promotion_makes_no_winner(shop):
    await stock(shop, rows("c1", spend=490, conversions=lambda back: 80 if back <= 14 else 20), rows("c2"))
    assert await subjects(shop, "budget-limited") == ["Brand (c1)"]
    await promote(shop, 14, 1, "c1")
    assert await subjects(shop, "budget-limited") == []


async def test_raises_share_what_is_left_of_the_monthly_budget(product, shop, monkeypatch):
    today = datetime(2026, 6, 11, 12, tzinfo=UTC)
    monkeypatch.setattr(product.clock, "offset", today - datetime.now(UTC))
    days = [{"date": f"2026-06-{day:02}"} for day in range(1, 11)]
    await stock(shop, [USUAL | WINNER | day | {"campaign_id": id_} for day in days for id_ in ("c1", "c2")])
    # 9,800 is spent and the budgets take 20,000 more, which leaves 140 for each of 20 days.
    for monthly_budget, raised in [(32_600, ["600.00", "540.00"]), (29_800, [])]:
        await aim(shop, target_cpa=20, monthly_budget=monthly_budget)
        findings = (await shop.get("/analysis/budget-limited"))["findings"]
        assert [change["daily_budget"] for each in findings for change in each["changes"]] == raised
    assert "no room" in findings[0]["advice"]


async def test_a_report_shows_a_cap_as_level_spend_and_gets_no_proposal(workspace):
    lines = [f"{ago(back)},Capped,{100 + back % 3},20" for back in range(1, 29)]
    lines += [f"{ago(back)},Free,{100 + 40 * (back % 4)},40" for back in range(1, 29)]
    await upload(workspace, "Day,Campaign,Cost,Conversions", lines)
    await aim(workspace, target_cpa=10)
    [finding] = (await workspace.get("/analysis/budget-limited"))["findings"]
    assert (finding["subject"].startswith("Capped"), finding["changes"]) == (True, [])


async def test_a_campaign_that_never_converts_is_counted_once_and_can_be_paused(shop, call):
    await stock(shop, ad("a"), ad("b", campaign_id="c2", conversions=0), ad("c", campaign_id="c2", conversions=0))
    result = await call(shop, "find_waste")
    assert result.text.splitlines()[0] == "11,200.00 USD looks wasted, on Summer (c2)."
    assert result.offer.call.arguments == {"changes": [set_status("paused", "c2")]}
    assert (await call(shop, "find_waste", language="zh")).text.startswith("疑似空耗 11,200.00 USD")
    old = await call(shop, "find_waste", start_date=str(ago(28)), end_date=str(ago(10)))
    assert (old.data["count"], old.offer) == (1, None)


async def test_a_zero_is_waste_only_once_its_conversions_were_due(shop):
    idle = {"spend": 140, "conversions": 0}
    await stock(shop, ad("good"), ad("old", [20], **idle), ad("new", [1], **idle), ad("small", spend=1, conversions=0))
    reply = await shop.get("/analysis/waste")
    assert [(each["subject"], each["at_stake"], each["changes"]) for each in reply["findings"]] == [
        ("old", "140.00", [])
    ]
    assert f"days from {ago(7)} on are provisional" in reply["text"]
    assert await subjects(shop, "waste", lag_days=0) == ["new", "old"]


@pytest.mark.parametrize(
    ("first", "second", "note"),
    [
        ({}, {"conversions": None}, "the data has no conversions"),
        ({}, {"conversions": lambda back: 10 * (back > 28)}, "Check the conversion tracking"),
        ({}, {"conversions": lambda back: 10 * (back > 20)}, "Check the conversion tracking"),
        ({"conversions": 0}, {"conversions": 0}, "Check the conversion tracking"),
    ],
    ids=["unknown", "stopped before", "stopped within", "never tracked"],
)
async def test_unknown_or_untracked_conversions_are_not_waste(shop, first, second, note):
    await stock(shop, rows("c1", range(1, 40), **first), rows("c2", range(1, 40), **second))
    await aim(shop, target_cpa=20)
    reply = await shop.get("/analysis/waste")
    assert (reply["findings"], note in reply["text"]) == ([], True)


async def test_a_campaign_that_used_to_convert_gets_no_proposal_to_pause(shop):
    await stock(shop, rows("c1"), rows("c2", conversions=0), rows("c2", [40], conversions=1))
    [finding] = (await shop.get("/analysis/waste"))["findings"]
    assert (finding["changes"], finding["advice"]) == ([], "Check its conversion tracking before pausing it.")
    assert "no conversions in the whole campaign" in (await shop.get("/analysis/waste", by="ad"))["text"]


async def test_finding_no_waste_at_one_level_does_not_clear_the_others(shop):
    await stock(shop, ad("good"), ad("old", [20], spend=140, conversions=0))
    whole, every_level = await shop.get("/analysis/waste", by="campaign"), await shop.get("/analysis/waste")
    assert (whole["findings"], "by campaign alone" in whole["text"]) == ([], True)
    assert (len(every_level["findings"]), " alone" in every_level["text"]) == (1, False)


async def test_a_cost_far_over_the_target_counts_only_its_excess(shop):
    await stock(shop, ad("good"), ad("dear", conversions=lambda back: int(back % 14 == 0)))
    await aim(shop, target_cpa=20)
    [finding] = (await shop.get("/analysis/waste", by="ad"))["findings"]
    assert (finding["subject"], finding["at_stake"]) == ("dear", "5560.00")


async def test_search_terms_near_a_converting_one_stay_off_the_negatives(workspace, call):
    terms = {"trail shoes": (2000, 100), "free maps": (400, 0), "red trail shoes": (300, 0), "shoes": (250, 0)}
    terms |= {f"rare {number}": (10, 0) for number in range(200)}
    lines = [f"{ago(15)},Search,{term},{cost},{conversions}" for term, (cost, conversions) in terms.items()]
    await upload(workspace, "Day,Campaign,Search term,Cost,Conversions", lines)
    await aim(workspace, target_cpa=10)
    reply = await workspace.get("/analysis/waste", by="search_term")
    assert [each["subject"] for each in reply["findings"]] == ["free maps", "red trail shoes", "shoes"]
    assert [each["terms"] for each in reply["negative_keywords"]] == [["free maps"]]
    assert (await call(workspace, "find_waste")).views[-1].rows[0]["search_term"] == "free maps"


async def test_a_search_terms_report_needs_no_daily_rows(workspace):
    report = b"Campaign,Search term,Cost,Conversions\nSearch,boots,2000,100\nSearch,free maps,400,0"
    days = {"start_date": str(ago(14)), "end_date": str(ago(1))}
    (await workspace.upload("/imports", "terms.csv", report, currency="USD", **days)).ok()
    assert await subjects(workspace, "waste") == ["free maps"]


def falling(back):
    return 200 + 8 * back


@pytest.mark.parametrize(
    ("ads", "tired"),
    [
        (lambda: [ad("a", clicks=falling), ad("b")], ["a"]),
        (lambda: [ad("a", clicks=falling), ad("b", clicks=falling)], []),
        (lambda: [ad("a"), ad("b", clicks=lambda back: 800 - 15 * back)], []),
        (lambda: [ad("a", range(8, 29), clicks=falling), ad("b")], []),
        (lambda: [ad("a", clicks=falling)], []),
    ],
    ids=["one falls", "all fall", "a sibling rises", "stopped already", "alone"],
)
async def test_fatigue_is_a_fall_against_siblings(shop, ads, tired):
    await stock(shop, *ads())
    assert await subjects(shop, "fatigue") == tired


async def test_the_end_of_a_promotion_is_not_fatigue(shop):
    await stock(shop, ad("a", clicks=lambda back: 800 if back > 18 else 400), ad("b"))
    assert await subjects(shop, "fatigue") == ["a"]
    await promote(shop, 28, 19)
    assert await subjects(shop, "fatigue") == []


async def test_a_lone_ad_is_tired_when_its_frequency_rises_too(workspace):
    lines = [f"{ago(back)},Social,Film,200,20000,{falling(back)},{10_000 + 300 * back}" for back in range(1, 29)]
    await upload(workspace, "Day,Campaign name,Ad name,Amount spent,Impressions,Clicks,Reach", lines)
    [finding] = (await workspace.get("/analysis/fatigue", start_date=str(ago(28))))["findings"]
    assert finding["subject"] == "Film"
    assert finding["evidence"].endswith("CPM: 10.00 USD, then 10.00 USD. Daily frequency: 1.22, then 1.63.")


async def test_an_ab_test_uses_only_the_days_when_both_ran(shop, call):
    await stock(shop, ad("a", conversions=lambda back: 10 if back <= 14 else 90), ad("b", range(1, 15), conversions=20))
    [contest] = (await shop.get("/analysis/ab-test"))["contests"]
    assert (contest["verdict"], contest["days"], contest["difference_percent"]) == ("better", 14, -50.0)
    assert (contest["control_value"], contest["variant_value"]) == ("20.00", "10.00")
    assert (contest["low_percent"], contest["high_percent"]) == (-59.2, -38.8)  # exp(±1.96 √(1/140 + 1/280)) / 2
    assert (await call(shop, "read_ab_test", ids=["b", "A"])).text.startswith("“a” loses to “b” on CPA.")
    assert (await shop.get("/analysis/ab-test", metric="ctr"))["contests"][0]["verdict"] == "no_difference"


async def test_a_side_with_no_conversions_loses_without_a_made_up_ratio(shop):
    await stock(shop, ad("a"), ad("b", conversions=0))
    [contest] = (await shop.get("/analysis/ab-test"))["contests"]
    assert contest["summary"] == "“b” loses to “a” on CPA. 0 conversions against 280 over 28 days."
    assert contest["difference_percent"] is None
    for ids, status in [(["a"], 422), (["a", "z"], 404)]:
        assert (await shop.call("GET", "/analysis/ab-test", params={"ids": ids})).status == status


async def test_an_undecided_test_says_how_much_more_it_needs(shop):
    await stock(shop, rows("c1", range(1, 8)), rows("c2", range(1, 8), conversions=12))
    reply = await shop.get("/analysis/ab-test", ids=["Brand", "c2"], metric="cvr")
    assert reply["headline"].startswith("Not enough data yet to tell “Summer (c2)” from “Brand (c1)” on CVR.")
    assert reply["headline"].endswith("it needs about 37 more days.")
    [early] = (await shop.get("/analysis/ab-test", start_date=str(ago(2))))["contests"]
    assert (early["verdict"], early["low_percent"]) == ("not_enough_data", None)


async def test_gathering_puts_the_most_money_first(product, shop):
    await shop.apply(create("Idle"))
    await stock(shop, rows("c1", **WINNER), rows("c3", spend=300, conversions=0))
    await stock(shop, ad("a", campaign_id="c2", clicks=falling), ad("b", campaign_id="c2"))
    workspace = Workspace(shop.workspace_id, "Shop", "USD", "UTC", False)
    findings = await gather(product.runtime, workspace, Period(ago(1), ago(1)))
    assert [each.kind for each in findings] == ["waste", "budget_limited", "fatigue"]
    assert [each.at_stake.amount for each in findings[:2]] == [Decimal(4200), Decimal(1400)]


@pytest.mark.parametrize("path", ["budget-limited", "waste", "fatigue", "ab-test"])
async def test_no_data_and_bad_requests_get_a_reason(workspace, path):
    reply = await workspace.get(f"/analysis/{path}")
    assert (reply["found"], "It takes" in reply["text"] or "it takes" in reply["text"]) == (False, True)
    for query, status in [
        ("campaign_ids=c1", 404),
        ("start_date=2026-03-09&end_date=2026-03-01", 422),
        ("start_date=2020-01-01&end_date=2026-01-01", 422),
    ]:
        assert (await workspace.call("GET", f"/analysis/{path}?{query}")).status == status


async def test_a_wasteful_ad_a_tired_one_and_wasted_terms_come_with_proposals_until_they_are_made(workspace):
    async def proposed(path, **params):
        findings = (await workspace.get(f"/analysis/{path}", **params))["findings"]
        return together(change for each in findings for change in each["changes"])

    async with google.Mock() as mock:
        group = mock.add_ad_group(mock.add_campaign())
        for name in ("Good", "Idle", "Tired"):
            mock.add_ad(group, name)
        await connect(workspace, mock)
        ads = {"a01": {}, "a02": {"conversions": 0}, "a03": {"clicks": falling}}
        await stock(workspace, *(rows("c1", ad_group_id="g01", ad_id=id_, **more) for id_, more in ads.items()))
        terms = {"tea": 10, "jobs": 0, "free mugs": 0, "why?": 0}
        lines = [f"{ago(back)},Spring,{term},100,50,{won}" for term, won in terms.items() for back in range(1, 29)]
        await upload(workspace, "Day,Campaign,Search term,Cost,Clicks,Conversions", lines)

        idle, tired = await proposed("waste", by="ad"), await proposed("fatigue")
        assert (idle, tired) == tuple([set_status("paused") | {"ad_id": id_}] for id_ in ("a02", "a03"))
        [negatives] = await proposed("waste", by="search_term")
        assert sorted(negatives["add"]) == ["free mugs", "jobs"]
        await workspace.apply(*idle, *tired, negatives)
        for path, params in (("waste", {"by": "ad"}), ("waste", {"by": "search_term"}), ("fatigue", {})):
            assert await proposed(path, **params) == []
