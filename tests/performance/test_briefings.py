import io
import json
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import openpyxl
import pytest
from sqlalchemy import insert

from adsteward.agent.tool import ToolContext
from adsteward.identity import Caller, Role, Workspace
from adsteward_cli.wiring import SERVICES
from adsteward_performance import feed
from adsteward_performance.alerts.tables import alerts
from adsteward_performance.briefings import store
from adsteward_performance.briefings.tools import TOOLS
from tests.support.api import create, new_id, set_budget, set_status
from tests.support.channels import run_mail_server
from tests.support.product import run_product

NOW = datetime(2026, 6, 10, 12, tzinfo=UTC)
"""A Wednesday."""
LAST_WEEK = {"start_date": "2026-06-01", "end_date": "2026-06-07"}
CHINESE = {"Accept-Language": "zh-CN"}


@pytest.fixture(scope="module")
async def product(tmp_path_factory, clickhouse_url):
    """One of its own and without periodic jobs, since these tests move its clock."""
    services = set(SERVICES) - {"performance"}
    async with run_product(tmp_path_factory.mktemp("briefings"), clickhouse_url, services) as running:
        yield running


@pytest.fixture(autouse=True)
def travel(product):
    def to(moment):
        product.clock.offset = moment - datetime.now(UTC)

    to(NOW)
    return to


def days(first, last, campaign_id="c1", **figures):
    first, last = date.fromisoformat(first), date.fromisoformat(last)
    usual = {"spend": "100.10", "impressions": 10_000, "clicks": 200, "conversions": 10, "revenue": 400}
    return [
        {"date": str(first + timedelta(offset)), "campaign_id": campaign_id, **usual, **figures}
        for offset in range((last - first).days + 1)
    ]


async def record(client, *batches):
    await client.post("/performance", {"rows": [row for batch in batches for row in batch]})


async def make(client, kind="weekly", headers=None, **more):
    return (await client.call("POST", "/briefings", {"kind": kind, **more}, headers=headers)).ok()


def sections(briefing):
    return {section["topic"]: section for section in briefing["sections"]}


def rows(briefing, topic):
    return sections(briefing)[topic]["views"][0]["rows"]


async def workbook(client, briefing, **params):
    reply = await client.call("GET", f"/briefings/{briefing['id']}/xlsx", params=params)
    assert reply.status == 200, reply.body
    return openpyxl.load_workbook(io.BytesIO(reply.body)), reply.headers


@pytest.fixture
async def trading(shop):
    """Summer's conversions halved last week."""
    await record(
        shop,
        days("2026-05-18", "2026-06-09"),
        days("2026-05-18", "2026-05-31", "c2", conversions=20),
        days("2026-06-01", "2026-06-09", "c2"),
    )
    return shop


async def test_a_weekly_report_sets_last_week_against_the_one_before_and_says_why(trading):
    report = await make(trading)

    assert (report["period"], report["title"]) == (LAST_WEEK, "Weekly report, 2026-06-01 to 2026-06-07")
    assert report["headline"] == (
        "Spend 1,401.40 USD (0%), conversions 140 (-33.33%), CPA 10.01 USD (+50.00%), ROAS 4.00 (0%)."
    )
    assert report["basis"].startswith(
        "Compared with 2026-05-25 to 2026-05-31. Time zone: UTC. Currency: USD. Data last arrived 2026-06-10 12:0"
    )
    assert report["totals_by_currency"] == (await trading.get("/performance", **LAST_WEEK))["totals_by_currency"]
    assert report["highlights"][0].startswith("Mainly because CVR fell for Summer (c2)")
    assert len(sections(report)["why"]["lines"]) == 2
    assert [(row["campaign"], row["cpa_change"]) for row in rows(report, "campaigns")] == [
        ("Brand (c1)", 0),
        ("Summer (c2)", 100),
    ]
    assert sum(Decimal(row["spend"]) for row in rows(report, "days")) == Decimal("1401.40")
    assert not {"changes", "pacing", "profit"} & set(sections(report))


async def test_a_daily_brief_is_short_and_sets_the_workspaces_yesterday_against_the_same_weekday(product):
    client = await product.workspace("JPY", "Pacific/Auckland")
    await client.apply(*(create(f"Campaign {number}") for number in range(1, 13)))
    await record(client, *(days("2026-06-01", "2026-06-10", f"c{n}", spend=100 * n) for n in range(1, 13)))

    brief = await make(client, "daily", CHINESE)

    assert (brief["title"], brief["baseline"]["start_date"]) == ("日报（2026-06-10）", "2026-06-03")
    assert brief["headline"].startswith("消耗 7,800 JPY（0%）")
    assert list(sections(brief)) == ["trend", "campaigns"]
    listed = rows(brief, "campaigns")
    assert (len(listed), listed[0]["campaign"], listed[-1]["campaign"]) == (10, "Campaign 12（c12）", "其余 3 个计划")
    assert sum(int(row["spend"]) for row in listed) == 7800


async def test_an_unfinished_period_is_never_set_against_a_whole_one(trading):
    await record(trading, days("2026-06-10", "2026-06-10", spend=5))

    week, today = await make(trading, date="2026-06-10"), await make(trading, "daily", date="2026-06-10")

    assert week["period"] == {"start_date": "2026-06-08", "end_date": "2026-06-09"}
    assert week["baseline"] == {"start_date": "2026-06-01", "end_date": "2026-06-02"}
    assert (today["baseline"], today["totals"][0]["change_percent"]) == (None, None)
    assert "Today is not over yet." in today["notes"]


async def test_with_no_data_it_says_so_and_gives_no_zeros(trading):
    report = await make(trading, date="2026-03-04")

    assert report["headline"] == "There is no data for all campaigns from 2026-03-02 to 2026-03-08."
    assert report["notes"] == ["The data covers 2026-05-18 to 2026-06-09."]
    assert (report["totals"], report["totals_by_currency"], report["sections"]) == ([], {}, [])
    assert (await workbook(trading, report))[0].sheetnames == ["Summary"]


async def test_currencies_are_never_added_and_what_a_report_lacks_is_left_out(trading):
    content = b"Day,Campaign,Currency,Cost,Clicks\n2026-06-02,Paris,EUR,50.00,7\n2026-06-03,Paris,EUR,25.00,3\n"
    (await trading.upload("/imports", "paris.csv", content)).ok()

    report = await make(trading)

    assert report["headline"].startswith("Spend 75.00 EUR. Spend 1,401.40 USD (0%)")
    assert report["totals_by_currency"] == (await trading.get("/performance", **LAST_WEEK))["totals_by_currency"]
    assert [each["column"]["key"] for each in report["totals"] if each["currency"] == "EUR"] == [
        "spend",
        "clicks",
        "cpc",
    ]
    assert [chart["currency"] for chart in sections(report)["trend"]["views"]] == ["EUR", "USD"]
    assert "CVR fell for Summer" in sections(report)["why"]["gist"]
    book, _ = await workbook(trading, report)
    assert [cell.number_format for cell in book["Campaigns"]["B"][1:3]] == ['#,##0.00 "EUR"', '#,##0.00 "USD"']


async def test_it_stays_as_it_was_made_and_unchanged_data_makes_no_copy(trading, travel):
    first = await make(trading)
    travel(NOW + timedelta(hours=1))
    await record(trading, days("2026-06-01", "2026-06-07"))
    assert (await make(trading, headers=CHINESE, date="2026-06-05"))["id"] == first["id"]

    await record(trading, days("2026-06-07", "2026-06-07", spend=900))
    second = await make(trading)

    assert second["headline"] != first["headline"] == (await trading.get(f"/briefings/{first['id']}"))["headline"]
    page = await trading.get("/briefings", limit=1)
    rest = await trading.get("/briefings", cursor=page["next_cursor"])
    assert [item["id"] for item in page["items"] + rest["items"]] == [second["id"], first["id"]]
    assert (await trading.get("/briefings", kind="daily"))["items"] == []


async def test_changes_come_with_what_followed_them(shop, travel):
    for day, change in ((1, set_budget(600)), (4, set_budget(700, "c2")), (7, set_budget(800, "c2"))):
        travel(NOW.replace(day=day))
        await shop.apply(change)
    travel(NOW)
    await record(
        shop,
        days("2026-05-25", "2026-06-01"),
        days("2026-06-02", "2026-06-09", spend=150),
        days("2026-05-25", "2026-06-09", "c2", conversions=1),
    )

    first, second, third = rows(await make(shop), "changes")

    assert (first["date"], first["change"]) == ("2026-06-01", "Daily budget of Brand (c1): 500.00 USD → 600.00 USD")
    assert [first[key] for key in ("spend_before", "spend_after", "cpa_before", "cpa_after", "reading")] == [
        "600.60",
        "900.00",
        "10.01",
        "15.00",
        "6 days",
    ]
    assert second["reading"] == "5 days, thin data, other changes too"
    assert third["reading"] == "Too early to say, 2 days, other changes too"


@pytest.fixture
async def wasteful(shop, travel):
    """Summer spends, and converts nothing."""
    travel(NOW - timedelta(40))
    await shop.apply(set_status("active"), set_status("active", "c2"))
    travel(NOW)
    await record(
        shop, days("2026-05-04", "2026-06-09"), days("2026-05-04", "2026-06-09", "c2", conversions=0, revenue=0)
    )
    return shop


async def test_a_proposal_is_withheld_once_its_campaign_has_changed_or_its_figures_are_old(wasteful, travel):
    report = await make(wasteful)

    async def offered():
        [finding] = (await wasteful.get(f"/briefings/{report['id']}"))["findings"]
        assert finding["outdated"] == (not finding["changes"])
        return finding["changes"]

    await wasteful.apply(set_budget(400))
    assert await offered() == [set_status("paused", "c2")]
    travel(NOW + timedelta(12))
    assert await offered() == []
    assert (await make(wasteful, date="2026-06-01"))["findings"] == []
    travel(NOW)
    await wasteful.apply(set_budget(400, "c2"))
    assert await offered() == []


async def test_the_tool_leads_with_the_figures_links_to_both_forms_and_offers_the_top_proposal(product, wasteful):
    async def call(role):
        caller = Caller(Workspace(wasteful.workspace_id, "Shop", "USD", "UTC", False), "user", "Ann", role)
        context = ToolContext(product.runtime, caller, "en", "thread", "turn")
        return await TOOLS[0].call(context, json.dumps({"kind": "daily"}))

    result = await call(Role.OPERATOR)

    assert "http" not in result.text
    assert result.text.startswith("Daily brief, 2026-06-09. Spend 200.20 USD (0%), conversions 10 (0%)")
    [listed] = (await wasteful.get("/briefings"))["items"]
    assert result.data["page"] == f"{product.origin}/reports/{listed['id']}?workspace={wasteful.workspace_id}"
    assert result.views[-1].path == f"/reports/{listed['id']}"
    assert (await wasteful.call("GET", result.data["xlsx"])).body.startswith(b"PK")
    assert result.offer.call.model_dump() == {
        "name": "propose_changes",
        "arguments": {"changes": [set_status("paused", "c2")]},
    }
    assert (await call(Role.VIEWER)).offer is None
    assert listed["sent_at"] is None


async def test_goals_orders_and_alerts_each_add_their_section(product, trading):
    (await trading.call("PUT", "/goals", {"monthly_budget": 3000, "margin_percent": 40})).ok()
    orders = "Name,Created at,Financial Status,Currency,Total,Taxes,Shipping,Refunded Amount\n" + "".join(
        f"#{day},2026-06-{day:02} 12:00:00 +0000,paid,USD,1000,0,0,0\n" for day in range(1, 9)
    )
    (await trading.upload("/orders/imports", "orders.csv", orders.encode())).ok()
    words = {"title": {"en": "No conversions", "zh": "没有转化"}, "text": {"en": "Check the tag.", "zh": "请检查。"}}
    alert = {"workspace_id": trading.workspace_id, "status": "resolved", "kind": "conversions_lost", "raised_at": NOW}
    alert |= {"finding": {"campaign_ids": ["c1"], "ongoing": False, **words}}
    incidents = [alert | {"id": new_id(), "start_date": day, "end_date": day} for day in (date(2026, 6, 5), NOW.date())]
    await product.runtime.db.write(lambda connection: connection.execute(insert(alerts), incidents))

    report = await make(trading)

    pacing, profit = await trading.get("/analysis/pacing"), await trading.get("/analysis/profit", **LAST_WEEK)
    assert {pacing["text"].split("\n")[0], profit["text"].split("\n")[0]} < set(report["highlights"])
    assert "Profit after ads was 1,398.60 USD" in sections(report)["profit"]["gist"]
    assert sections(report)["alerts"]["lines"] == ["No conversions (2026-06-05). Check the tag. Since resolved."]
    views = [view for section in report["sections"] for view in section["views"]]
    assert len((await workbook(trading, report))[0].sheetnames) == 1 + len(views)


async def test_an_e_mail_carries_the_workbook_in_its_channels_language(trading):
    async with run_mail_server() as mail:
        await mail.connect(trading, "zh", kinds=["report"])
        report = await make(trading)
        await trading.post(f"/briefings/{report['id']}/send")
        [message] = await mail.received()

    [attachment] = message.iter_attachments()
    assert "周报（2026-06-01 至 2026-06-07）" in message["Subject"]
    assert f"/reports/{report['id']}" in message.get_body(["plain"]).get_content()
    assert attachment.get_filename() == "周报-2026-06-01.xlsx"
    assert openpyxl.load_workbook(io.BytesIO(attachment.get_content())).sheetnames[0] == "概要"


async def test_the_workbook_has_real_numbers_and_dates_and_a_chart(trading):
    book, headers = await workbook(trading, await make(trading))

    assert book.sheetnames[0] == "Summary"
    assert ("Spend", 1401.4, 1401.4, 0) in book["Summary"].values
    sheet = book["Day by day"]
    assert [cell.value for cell in sheet[2][:3]] == [datetime(2026, 6, 1), 200.2, 20]  # noqa: DTZ001
    assert (sheet.freeze_panes, sheet["A2"].number_format) == ("B2", "yyyy-mm-dd")
    assert (book["Campaigns"]["F3"].value, book["Campaigns"]["F3"].number_format[:6]) == (1, "+0.00%")
    assert len(book["Trend"]._charts) == 1
    assert 'filename="weekly-report-2026-06-01.xlsx"' in headers["Content-Disposition"]


async def test_a_users_text_is_never_a_formula_and_breaks_no_workbook(workspace):
    await workspace.apply(create("=SUM(1,2)"), create("Odd \uffff name"))
    await record(workspace, days("2026-06-01", "2026-06-07"), days("2026-06-01", "2026-06-07", "c2"))

    book, headers = await workbook(workspace, await make(workspace), language="zh")

    assert [cell.value for cell in book["投放计划"]["A"][1:]] == ["=SUM(1,2)（c1）", "Odd \ufffd name（c2）"]
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n", "d"}
    assert headers["Content-Disposition"].endswith("filename*=UTF-8''%E5%91%A8%E6%8A%A5-2026-06-01.xlsx")


async def test_simulated_figures_are_labelled(product):
    demo = await product.workspace(demo=True)
    await demo.apply(create("Brand"))
    await feed.record(
        product.runtime, demo.workspace_id, [feed.PerformanceRow(**row) for row in days(*LAST_WEEK.values())]
    )

    report = await make(demo)

    assert report["simulated"]
    book, _ = await workbook(demo, report)
    assert all("These figures are simulated." in [cell.value for cell in sheet["A"]] for sheet in book)


async def test_anyone_may_read_and_only_operators_send_or_schedule(product, trading):
    viewer, stranger = await trading.add_member("viewer"), await product.workspace()
    path = f"/briefings/{(await make(viewer))['id']}"

    assert (await viewer.call("POST", f"{path}/send")).status == 403
    assert (await viewer.call("PUT", "/briefings/schedule", {"daily": {"enabled": True}})).status == 403
    for method, end in (("GET", ""), ("GET", "/xlsx"), ("POST", "/send")):
        assert (await stranger.call(method, path + end)).status == 404
    assert (await stranger.get("/briefings"))["items"] == []
    assert "report" not in [notice["kind"] for notice in (await trading.get("/notices"))["items"]]


@pytest.mark.parametrize("day", ["2026-06-15", "9999-12-31", "0001-01-01"])
async def test_a_day_out_of_range_is_refused(workspace, day):
    for kind in ("daily", "weekly"):
        reply = await workspace.call("POST", "/briefings", {"kind": kind, "date": day})
        assert (reply.status, reply.detail) == (422, "Choose a day from 2000-01-01 to today, 2026-06-10.")


async def test_old_ones_are_removed_and_those_that_were_sent_last_longer(product, trading):
    sent, _ = await make(trading), await make(trading, "daily")
    await trading.post(f"/briefings/{sent['id']}/send")

    async def left_after(age):
        await product.runtime.db.write(store.remove_old, NOW + timedelta(age))
        return [item["kind"] for item in (await trading.get("/briefings"))["items"]]

    assert [await left_after(age) for age in (89, 91, 401)] == [["daily", "weekly"], ["weekly"], []]
