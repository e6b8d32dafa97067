"""Order exports: what is read, what counts once, and the profit that follows."""

import csv
import io
from asyncio import to_thread
from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from adsteward.agent.tool import ToolContext
from adsteward.errors import Invalid
from adsteward.identity import Caller, Role, Workspace
from adsteward_performance.orders.export import read_export
from adsteward_performance.orders.formats import is_order_export
from adsteward_performance.orders.tools import TOOLS
from adsteward_performance.orders.types import OrderOptions
from adsteward_performance.types import ReportOptions

SAMPLES = Path(__file__).with_name("order_samples")
SHOPIFY = "Name,Created at,Financial Status,Currency,Total,Taxes,Shipping,Refunded Amount\n"
ANALYTICS = "Date,Order #,Status,Items sold,Net sales\n"
ADS = "Day,Campaign,Currency code,Cost,Conversions,Conv. value\n"
WOOCOMMERCE = ["woocommerce_analytics.csv", "woocommerce_advanced_export.csv", "woocommerce_webtoffee.csv"]

quick = settings(max_examples=40, deadline=None, derandomize=True)


def sample(name):
    return (SAMPLES / name).read_text("utf-8")


def order(number, day, total, status="paid", refunded=0, currency="USD"):
    return f"#{number},2026-03-{day:02} 12:00:00 +0000,{status},{currency},{total},0,0,{refunded}\n"


def ads(days, currency="USD", campaign="Brand"):
    return ADS + "".join(f"2026-03-{day:02},{campaign},{currency},100,2,500\n" for day in days)


def read(content, zone="UTC", paid=(), **options):
    content = content.encode() if isinstance(content, str) else content
    return read_export(io.BytesIO(content), OrderOptions(zone, ReportOptions(**options), paid))


def totals(export):
    return {code: (each.orders, str(each.revenue), str(each.refunded)) for code, each in export.totals.items()}


async def upload(client, text, **options):
    return await client.upload("/orders/imports", "orders.csv", text.encode(), **options)


async def advertise(client, text):
    (await client.upload("/imports", "ads.csv", text.encode())).ok()


async def sold(client, **query):
    found = (await client.get("/analysis/profit", **query))["totals"]
    return found and (found["orders"], found["revenue"])


@pytest.fixture
async def advertised(workspace):
    await advertise(workspace, ads(range(1, 21)))
    return workspace


def test_shopify_revenue_is_without_tax_shipping_refunds_and_unpaid_orders():
    export = read(sample("shopify.csv"))
    assert totals(export) == {"USD": (5, "1510.50", "90.00")}
    assert (export.left_out, export.unpaid_statuses, export.warnings) == (2, {"pending": 1}, [])
    assert "example" not in str(export.rows.to_pylist()).lower()


@pytest.mark.parametrize("name", WOOCOMMERCE)
def test_every_woocommerce_export_gives_the_same_revenue(name):
    export = read(sample(name))
    assert (export.platform, totals(export), export.warnings) == ("WooCommerce", {"EUR": (3, "1450.50", "50.00")}, [])


@pytest.mark.parametrize("name", ["shopify.csv", *WOOCOMMERCE])
def test_a_file_that_a_spreadsheet_saved_again_reads_the_same(name):
    header, *body = csv.reader(io.StringIO(sample(name)))
    rows = [["Orders, March 2026"], [], header, *reversed(body), [""] * len(header), header]
    rows.append(["Total", *["2518"] * (len(header) - 1)])
    rows[-1][header.index(read(sample(name)).columns["date"])] = "Total"
    text, book, workbook = io.StringIO(), Workbook(), io.BytesIO()
    csv.writer(text, delimiter=";").writerows(rows)
    for row in rows:
        book.active.append([float(cell) if cell.replace(".", "").isdigit() else cell for cell in row])
    book.save(workbook)
    expected = read(sample(name))
    for content in (text.getvalue().encode("utf-16"), workbook.getvalue()):
        assert read(content).rows.sort_by("number").sort_by("date") == expected.rows.sort_by("number").sort_by("date")


@pytest.mark.parametrize(
    ("row", "code", "option"),
    [
        ("#1,03/04/2026 10:00,paid,USD,10,0,0,0", "needs_date_order", {"date_order": "day_first"}),
        ("#1,2026-04-03,paid,USD,1.234,0,0,0", "needs_decimal_mark", {"decimal_mark": "comma"}),
        ("#1,2026-04-03,paid,,$10,0,0,0", "needs_currency", {"currency": "USD"}),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(row, code, option):
    with pytest.raises(Invalid, match=next(iter(option))) as refusal:
        read(SHOPIFY + row)
    assert refusal.value.code == code
    assert str(read(SHOPIFY + row, **option).period.start) == "2026-04-03"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("", "no orders"),
        (order(1, 1, "ten"), 'Row 2, column "Total"'),
        (order(1, 1, -5), "is negative"),
        (order(1, 1, 5) + order(2, 1, ""), "Row 3.*no row with a total"),
        (order(1, 1, 5) + order(1, 1, 6), "Row 3.*earlier row too"),
        (order(1, 1, 5) + "#2,2026-03-0", "Row 3.*cut short"),
        ("5.1E+12,2026-03-01,paid,USD,5,0,0,0", "not an order number"),
        (",2026-03-01,paid,USD,5,0,0,0", "not an order number"),
        ("#1,soon,paid,USD,5,0,0,0", "is not a date"),
    ],
)
def test_a_fault_is_named_by_its_row(rows, message):
    with pytest.raises(Invalid, match=message):
        read(SHOPIFY + rows)


def test_a_refund_that_cannot_be_read_is_not_taken_for_none():
    with pytest.raises(Invalid, match="not a list of refunds"):
        read(sample("woocommerce_webtoffee.csv").replace("amount:50.00", "fifty"))
    with pytest.raises(Invalid, match="not an amount"):
        read(sample("woocommerce_analytics.csv").replace(",-50,", ",n/a,"))


def test_a_status_that_is_not_known_counts_only_when_it_is_named():
    text = SHOPIFY + order(1, 1, 5, "Packed") + order(2, 1, 7, "pending") + order(3, 1, 9, "voided")
    assert totals(read(text)) == {}
    assert '"Packed"' in read(text).warnings[0].en
    named = read(text, paid=("packed", " pending", "voided"))
    assert (totals(named), named.warnings) == ({"USD": (2, "12.00", "0.00")}, [])


def test_only_an_order_export_is_taken_for_one():
    for folder, expected in ((SAMPLES, True), (SAMPLES.with_name("samples"), False)):
        for path in folder.glob("*.csv"):
            lines = path.read_text("utf-8", errors="ignore").replace("\0", "").splitlines()
            assert any(map(is_order_export, csv.reader(lines))) == expected, path


@quick
@given(
    st.datetimes(datetime(2015, 1, 1), datetime(2035, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    st.integers(-48, 56),
    st.sampled_from(["UTC", "Asia/Shanghai", "America/Los_Angeles", "Asia/Kolkata"]),
    st.sampled_from(["%Y-%m-%d %H:%M:%S %z", "%Y-%m-%dT%H:%M:%S%z", "%d %b %Y %I:%M %p %z"]),
)
def test_an_order_falls_on_the_workspaces_day(moment, quarters, zone, spelling):
    written = moment.astimezone(timezone(timedelta(minutes=15 * quarters))).strftime(spelling)
    export = read(f"{SHOPIFY}#1,{written},paid,USD,5,0,0,0", zone)
    assert export.period.start == moment.astimezone(ZoneInfo(zone)).date()


@quick
@given(*[st.decimals(0, 10**9, places=2)] * 4)
def test_revenue_and_refunds_share_out_the_goods(goods, tax, shipping, refund):
    total = goods + tax + shipping
    [row] = read(f"{SHOPIFY}#1,2026-03-01,paid,USD,{total},{tax},{shipping},{refund}").rows.to_pylist()
    assert row["sales"] == goods
    assert abs(row["refunded"] - (goods * min(refund / total, 1) if total else 0)) <= Decimal("0.000001")


async def test_a_later_export_restates_orders_until_it_is_removed(advertised):
    january = SHOPIFY + order(1, 1, 1) + order(2, 2, 10) + order(3, 3, 100) + order(4, 3, 1000, "pending")
    first, again = [(await upload(advertised, january)).ok() for _ in range(2)]
    assert (again["id"], await sold(advertised)) == (first["id"], (3, "111.00"))

    restated = order(2, 2, 10, "voided") + order(3, 3, 100, "partially_refunded", 40) + order(4, 3, 1000)
    later = (await upload(advertised, SHOPIFY + restated + order(5, 4, 10000))).ok()
    (await upload(advertised, january)).ok()
    assert await sold(advertised) == (4, "11061.00")
    assert [item["id"] for item in (await advertised.get("/orders/imports"))["items"]] == [later["id"], first["id"]]

    assert (await advertised.call("DELETE", f"/orders/imports/{later['id']}")).status == 204
    assert await sold(advertised) == (3, "111.00")


async def test_a_refund_in_a_later_file_comes_off_its_order_once(advertised):
    placed, refund = "2026-03-01 10:00,7,completed,2,100\n", "2026-03-09 10:00,7,completed,-1,-30\n"
    (await upload(advertised, ANALYTICS + placed, currency="USD")).ok()
    for rows in (refund, refund + "2026-03-10 10:00,7,completed,0,0\n"):
        result = (await upload(advertised, ANALYTICS + rows, currency="USD")).ok()
        assert "not in this file: 1" in result["warnings"][0]
    stated = "Order Number,Order Date,Order Status,Order Total,Refund Amount\n7,2026-03-01,completed,100,30\n"
    assert await sold(advertised, start_date="2026-03-01", end_date="2026-03-01") == (1, "70.00")
    (await upload(advertised, stated, currency="USD")).ok()
    assert await sold(advertised) == (1, "70.00")


async def test_shops_are_neither_mixed_up_nor_counted_twice(advertised):
    (await upload(advertised, SHOPIFY + order(1, 1, 1) + order(2, 2, 10))).ok()
    other = SHOPIFY + order(1, 5, 100) + order(2, 6, 1000)
    assert (await upload(advertised, other)).json()["code"] == "needs_shop"
    (await upload(advertised, other, shop="Outlet")).ok()
    assert "would count twice" in (await upload(advertised, SHOPIFY + order(2, 2, 10), shop="Main")).detail
    assert (await upload(advertised, SHOPIFY + order(2, 6, 1000), shop="outlet")).ok()["shop"] == "Outlet"
    assert await sold(advertised) == (4, "1111.00")
    assert '"Outlet" are missing for 2' in (await advertised.get("/analysis/profit"))["text"]


async def test_reading_a_file_in_another_way_replaces_its_import(advertised):
    text = SHOPIFY + order(1, 1, 1) + order(2, 1, 10, "pending")
    (await upload(advertised, text)).ok()
    (await upload(advertised, text, paid_statuses="pending")).ok()
    assert await sold(advertised) == (2, "11.00")
    assert len((await advertised.get("/orders/imports"))["items"]) == 1


async def test_who_may_import_and_where(product, advertised):
    text, demo = sample("shopify.csv"), await product.workspace(demo=True)
    assert (await upload(demo, text)).json()["code"] == "demo_workspace"
    assert (await upload(demo, text, dry_run="true")).ok()["totals_by_currency"]["USD"]["revenue"] == "1510.50"
    assert (await upload(advertised, ads([1]))).json()["code"] == "not_orders"
    path = f"/orders/imports/{(await upload(advertised, text)).ok()['id']}"
    viewer, stranger = await advertised.add_member("viewer"), await product.workspace()
    assert [(await upload(viewer, text)).status, (await viewer.call("DELETE", path)).status] == [403, 403]
    assert (await stranger.call("DELETE", path)).status == 404
    assert [(await each.get("/analysis/profit"))["found"] for each in (viewer, stranger, demo)] == [True, False, False]


async def test_profit_is_of_the_days_that_both_sides_cover(product, workspace):
    await advertise(workspace, ads([1, 2, 4, 5]))
    (await upload(workspace, SHOPIFY + order(1, 2, 700) + order(2, 3, 9999) + order(3, 5, 500))).ok()
    assert "Set your margin" in (await workspace.get("/analysis/profit"))["text"]
    (await workspace.call("PUT", "/goals", {"margin_percent": 40})).ok()

    found = await workspace.get("/analysis/profit", start_date="2026-03-01", end_date="2026-03-07")
    assert found["totals"] == {
        "currency": "USD", "orders": 2, "revenue": "1200.00", "refunded": "0.00", "spend": "300.00",
        "claimed_orders": 6, "claimed_revenue": "1500.00", "blended_roas": 4, "cost_per_order": "150.00",
        "claimed_roas": 5, "excess_orders_percent": 200, "excess_revenue_percent": 25, "gross_profit": "480.00",
        "profit": "180.00",
    }  # fmt: skip
    assert found["break_even_roas"] == 2.5
    assert found["text"].startswith("Profit after ads was 180.00 USD and blended ROAS was 4.00 from 2026-03-02 to")
    assert "only 3 of the 7 days" in found["notes"][0]
    assert [row["profit"] for row in found["views"][0]["rows"]] == ["180.00", None, "-100.00", "100.00"]

    caller = Caller(Workspace(workspace.workspace_id, "Shop", "USD", "UTC", False), "user", "Owner", Role.VIEWER)
    context = ToolContext(product.runtime, caller, "zh", "thread", "turn")
    answer = await TOOLS[0].call(context, '{"start_date": "2026-03-04", "end_date": "2026-03-04"}')
    assert answer.text.startswith("2026-03-04：扣除广告费后亏损 100.00 USD")
    assert (await TOOLS[0].call(context, '{"start_date": "2026-04-01"}')).empty


async def test_weeks_add_up_to_the_total(advertised):
    (await upload(advertised, sample("shopify.csv"))).ok()
    weeks = (await advertised.get("/analysis/profit", group_by="week"))["views"][1]["rows"]
    assert [(row["week"], row["revenue"], row["spend"]) for row in weeks] == [
        ("2026-03-09", "1450.50", "300.00"),
        ("2026-03-16", "60.00", "100.00"),
    ]


async def test_currencies_are_added_only_at_the_users_rate(advertised):
    await advertise(advertised, ads([1], "EUR", "Europe"))
    (await upload(advertised, SHOPIFY + order(1, 1, 400) + order(2, 1, 200, currency="EUR"))).ok()
    apart = await advertised.get("/analysis/profit")
    assert (apart["totals"], apart["missing_rates"]) == (None, ["EUR"])
    assert {code: each["revenue"] for code, each in apart["totals_by_currency"].items()} == {
        "EUR": "200.00",
        "USD": "400.00",
    }
    assert "set a rate for EUR" in apart["text"]

    (await advertised.call("PUT", "/goals/rates/EUR", {"rate": "1.5"})).ok()
    found = await advertised.get("/analysis/profit")
    assert (found["totals"]["revenue"], found["totals"]["spend"]) == ("700.00", "250.00")
    assert "1 EUR = 1.5 USD" in found["notes"][0]


async def test_a_period_report_counts_when_the_orders_cover_all_of_it(workspace):
    await advertise(workspace, "Report\n1 March 2026 - 31 March 2026\nCampaign,Currency code,Cost\nBrand,USD,50\n")
    text, march = SHOPIFY + order(1, 2, 100) + order(2, 30, 100), {"start_date": "2026-03-01", "end_date": "2026-03-31"}
    (await upload(workspace, text)).ok()
    assert "no daily rows" in (await workspace.get("/analysis/profit", **march))["text"]
    (await upload(workspace, text, **march)).ok()
    found = await workspace.get("/analysis/profit", **march)
    assert (found["totals"]["blended_roas"], found["totals"]["claimed_orders"], found["views"]) == (4, None, [])


async def test_the_day_of_the_import_is_not_over(product, workspace):
    today = product.runtime.now().date()
    rows = [f"#{age},{today - timedelta(days=age)},paid,USD,5,0,0,0\n" for age in (0, 1)]
    (await upload(workspace, SHOPIFY + "".join(rows))).ok()
    assert (await workspace.get("/analysis/profit"))["order_span"]["end_date"] == str(today - timedelta(days=1))


async def test_the_command_tells_orders_from_ad_reports(in_demo):
    assert "total=Total" in await to_thread(in_demo.output, "import", SAMPLES / "shopify.csv", "--dry-run")
    export = SAMPLES / "woocommerce_analytics.csv"
    imported = await to_thread(in_demo.output, "import", export, "--paid-status", "on-hold")
    assert "My ads (EUR)" in imported
    assert "Imported 4 orders of WooCommerce" in imported
    assert "1480.50 EUR" in imported


@pytest.mark.parametrize(("subtotal", "shipping"), [(120, 12), (100, 10)], ids=["included", "added"])
def test_tax_on_shipping_comes_off_once(subtotal, shipping):
    header = "Name,Created at,Financial Status,Currency,Subtotal,Shipping,Taxes,Total,Refunded Amount\n"
    export = read(f"{header}#1,2026-03-01,partially_refunded,GBP,{subtotal},{shipping},22,132,33")
    assert totals(export) == {"GBP": (1, "75.00", "25.00")}


@pytest.mark.parametrize(
    ("days", "lacking"),
    [
        (range(1, 18), "3 days (2026-03-18 to 2026-03-20)"),
        (range(3, 21), "2 days (2026-03-01 to 2026-03-02)"),
        ([day for day in range(1, 21) if day % 7 > 1], None),
    ],
    ids=["ends early", "starts late", "rests at weekends"],
)
async def test_a_platform_that_lacks_days_is_named(advertised, days, lacking):
    header = "Reporting starts,Reporting ends,Campaign name,Amount spent (USD)\n"
    await advertise(advertised, header + "".join(f"2026-03-{day:02},2026-03-{day:02},Social,50\n" for day in days))
    (await upload(advertised, SHOPIFY + order(1, 1, 900) + order(2, 20, 900))).ok()
    found = await advertised.get("/analysis/profit")
    note = f"Data is missing for {lacking} of Social (c2). Anything spent then is not in these figures."
    expected = [note] if lacking else []
    assert [each for each in found["notes"] if "Social" in each] == expected
    assert found["text"].splitlines()[0].endswith("Some ad spend may be missing.") == bool(lacking)
    if days[0] == 1:
        brief = await advertised.post("/briefings", {"kind": "weekly", "date": "2026-03-20"})
        assert brief["notes"][0] == note
