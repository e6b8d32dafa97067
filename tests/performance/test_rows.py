"""Rows from the API and the bus, and the figures that they give."""

import random
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adsteward.periods import Period
from adsteward.wire.v1.performance_pb2 import PerformanceRow, RecordPerformance
from adsteward_performance import queries
from tests.support.api import create, eventually

DAY = {"date": "2026-03-02", "campaign_id": "c1"}


async def send(client, *rows):
    reply = await client.call("POST", "/performance", {"rows": [DAY | row for row in rows]})
    assert reply.status == 202, reply.body


async def totals(client, **query):
    return (await client.get("/performance", **query))["totals"]


async def test_money_is_exact_and_ratios_come_from_sums(shop):
    await send(
        shop,
        {"impressions": 1000, "clicks": 1, "spend": 0.1, "conversions": 0.5, "revenue": "1.2"},
        {"impressions": 1000, "clicks": 99, "spend": 0.2, "conversions": 1, "revenue": 0, "campaign_id": "c2"},
    )
    assert await totals(shop) == {
        "currency": "USD",
        "impressions": 2000,
        "clicks": 100,
        "spend": "0.30",
        "conversions": 1.5,
        "revenue": "1.20",
        "ctr": 5,
        "cpc": "0.003",
        "cpm": "0.15",
        "cvr": 1.5,
        "cpa": "0.20",
        "roas": 4,
    }


async def test_a_row_replaces_one_with_the_same_date_and_dimensions(shop):
    await send(shop, {"device": "Mobile phones", "spend": 1}, {"device": "mobile", "spend": 50})
    await send(shop, {"device": "desktop", "spend": 40})
    assert (await totals(shop))["spend"] == "90.00"
    await send(shop, {"device": "MOBILE", "spend": 20})
    assert (await totals(shop))["spend"] == "60.00"


async def test_a_ratio_uses_only_rows_that_know_both_its_parts(shop):
    await send(shop, {"spend": 10, "revenue": 30}, {"spend": 90, "campaign_id": "c2"})
    found = await shop.get("/performance")
    assert [found["totals"][name] for name in ("spend", "roas", "clicks", "cpc")] == ["100.00", 3, None, None]
    assert "revenue" in found["notes"][0]


async def test_a_rounding_difference_does_not_lose_the_report_that_has_conversions(shop):
    await send(shop, {"spend": 100, "conversions": 4}, {"spend": "100.01", "hour": 0})
    assert (await totals(shop))["cpa"] == "25.00"


async def test_no_data_is_null_and_the_reply_says_where_data_is(shop):
    await send(shop, {"spend": 5})
    found = await shop.get("/performance", start_date="2026-04-01", end_date="2026-04-30")
    assert set(found["totals"].values()) == {None}
    assert found["data_span"] == {"start_date": "2026-03-02", "end_date": "2026-03-02"}


async def test_groups_are_named_ranked_and_cut_but_totals_are_whole(shop):
    await send(shop, {"spend": 10, "conversions": 0}, {"spend": 30, "conversions": 2, "campaign_id": "c2"})
    found = await shop.get("/performance", group_by="campaign", sort_by="cpa", order="lowest", limit=1)
    assert [(row["campaign_id"], row["campaign_name"], row["cpa"]) for row in found["rows"]] == [
        ("c2", "Summer", "15.00")
    ]
    assert (found["row_count"], found["totals"]["spend"]) == (2, "40.00")


async def test_weeks_start_on_monday(shop):
    await send(shop, *({"date": day, "clicks": 1} for day in ("2026-03-01", "2026-03-02", "2026-03-08")))
    rows = (await shop.get("/performance", group_by=["week", "month"]))["rows"]
    assert [(row["week"], row["month"], row["clicks"]) for row in rows] == [
        ("2026-02-23", "2026-03-01", 1),
        ("2026-03-02", "2026-03-01", 2),
    ]


@pytest.mark.parametrize(
    ("ages", "clicks", "notes"),
    [(["45+"], 1100, 0), (["18-24", "65+"], 1001, 0), (["18-30"], 1, 1), (["unknown"], 10000, 0)],
)
async def test_an_age_filter_takes_the_bands_inside_it(shop, ages, clicks, notes):
    bands = ["18-24", "25-44", "45-64", "65+", "unknown"]
    await send(shop, *({"age": band, "clicks": 10**n} for n, band in enumerate(bands)))
    found = await shop.get("/performance", age=ages)
    assert (found["totals"]["clicks"], len(found["notes"])) == (clicks, notes)


@pytest.mark.parametrize(
    "fault",
    [{"campaign_id": "c9"}, {"spend": -1}, {"spend": "NaN"}, {"hour": 24}, {"date": "3026-01-01"}, {"spend": None}],
)
async def test_a_bad_row_is_named_and_nothing_is_stored(shop, fault):
    reply = await shop.call("POST", "/performance", {"rows": [DAY | {"spend": 1}, DAY | {"spend": 1} | fault]})
    assert (reply.status, "rows.1" in reply.detail) == (422, True), reply.body
    assert (await totals(shop))["spend"] is None


async def test_workspaces_never_see_each_others_rows(product, shop):
    await send(shop, {"spend": 5, "channel": "x' OR 1=1 --\\"})
    other = await product.workspace()
    assert (await other.call("GET", "/performance", params={"campaign_id": "c1"})).status == 404
    assert (await totals(other, channel="x' OR 1=1 --\\"))["spend"] is None
    assert (await totals(shop, channel="x' OR 1=1 --\\"))["spend"] == "5.00"


async def test_a_viewer_reads_but_does_not_write(shop):
    viewer = await shop.add_member("viewer")
    assert (await viewer.call("GET", "/performance")).status == 200
    assert (await viewer.call("POST", "/performance", {"rows": []})).status == 403


async def test_real_rows_stay_out_of_the_demo(product):
    reply = await (await product.workspace(demo=True)).call("POST", "/performance", {"rows": []})
    assert (reply.status, reply.json()["code"]) == (409, "demo_workspace")


async def test_a_repeated_or_late_message_changes_nothing(product, shop):
    async def publish(observed, **row):
        rows = [PerformanceRow(**DAY, **row)]
        await product.runtime.bus.publish(
            RecordPerformance(workspace_id=shop.workspace_id, rows=rows, observed_at_micros=observed)
        )

    for observed, spend in ((1, "5"), (2, "7"), (2, "7"), (1, "5")):
        await publish(observed, hour=0, spend=spend)
    await publish(3, hour=1, spend="1", clicks=1)

    async def arrived():
        return (found := await totals(shop))["clicks"] and found

    assert (await eventually(arrived))["spend"] == "8.00"


_ROWS = st.lists(
    st.fixed_dictionaries(
        {
            "date": st.sampled_from(["2026-03-02", "2026-03-03"]),
            "campaign_id": st.sampled_from(["c1", "c2"]),
            "spend": st.integers(1, 9),
        },
        optional={"device": st.sampled_from(["mobile", "tablet"]), "age": st.sampled_from(["18-24", "65+"])},
    ),
    min_size=1,
    max_size=14,
)


def spend_by_the_rule(rows, needed, keep):
    """The latest row for each key, in the shape with most spend among those that have the needed dimensions."""
    shapes = defaultdict(lambda: defaultdict(dict))
    for row in rows:
        key = {name: row[name] for name in ("age", "device") if name in row}
        if needed <= key.keys():
            shapes[row["campaign_id"], row["date"]][tuple(key)][tuple(key.values())] = row

    def completeness(shape):
        names, rows = shape
        return sum(row["spend"] for row in rows.values()), -len(" ".join(names))

    chosen = [max(each.items(), key=completeness)[1] for each in shapes.values()]
    return sum(row["spend"] for shape in chosen for row in shape.values() if keep(row)) or None


@settings(max_examples=20)
@given(rows=_ROWS)
async def test_a_query_reads_one_shape_for_each_campaign_and_day(product, rows):
    shop = await product.workspace()
    await shop.apply(create("A"), create("B"))
    await send(shop, *rows[::2])
    await send(shop, *rows[1::2])
    for query, needed, keep in [
        ({}, set(), bool),
        ({"group_by": "age"}, {"age"}, bool),
        ({"device": "mobile", "group_by": "date"}, {"device"}, lambda row: row["device"] == "mobile"),
    ]:
        spend = (await totals(shop, **query))["spend"]
        assert (spend and Decimal(spend)) == spend_by_the_rule(rows[::2] + rows[1::2], needed, keep)


async def test_an_analysis_leaves_no_sums_from_before_a_write_for_later_questions(product, shop):
    question = queries.Question(Period(date(2026, 3, 1), date(2026, 3, 3)), ("device",))

    async def spend(question):
        reading = await queries.read(product.runtime, shop.workspace_id, question)
        return queries.Sums.of(reading.groups.values()).value("spend")

    @queries.sharing_days
    async def analysis():
        await spend(queries.Question(question.period))
        await send(shop, {"device": "mobile", "age": "65+", "spend": 9})
        return await spend(queries.Question(question.period)), await spend(question)

    await send(shop, {"device": "mobile", "spend": 5})
    assert await analysis() == (5, 5)
    assert (await spend(queries.Question(question.period)), await spend(question)) == (9, 9)


async def test_shared_days_and_small_pieces_answer_as_one_query_does(product, shop, monkeypatch):
    chance, first = random.Random(0), date(2026, 3, 1)
    splits = [{}, {"device": "mobile"}, {"device": "tablet", "clicks": 3}, {"age": "65+", "conversions": "0.5"}]
    rows = [
        {"date": str(first + timedelta(day)), "campaign_id": id_, "spend": f"{chance.randint(1, 999) / 100}", **split}
        for day in range(9)
        for id_ in ("c1", "c2")
        for split in chance.sample(splits, chance.randint(0, 3))
    ]
    await send(shop, *rows)
    questions = [
        queries.Question(Period(first + timedelta(start), first + timedelta(end)), group_by, campaign_ids)
        for start, end in ((3, 4), (1, 7), (20, 21))
        for group_by, campaign_ids in (((), ()), (("date", "campaign"), ()), (("campaign",), ("c2",)))
    ]
    questions += [queries.Question(group_by=("week",)), queries.Question(questions[3].period, ("device",))]

    async def answers():
        readings = [await queries.read(product.runtime, shop.workspace_id, question) for question in questions]
        return [
            (each.days, {key: sorted(map(repr, sums.parts)) for key, sums in each.groups.items()}) for each in readings
        ]

    expected = await answers()
    assert any(groups for _, groups in expected)
    assert await queries.sharing_days(answers)() == expected
    monkeypatch.setattr(queries, "CAMPAIGN_DAYS_AT_A_TIME", 6)
    monkeypatch.setattr(queries, "STORED_ROWS_AT_A_TIME", 5)
    await send(shop, rows[0])  # after a write, no result is reused
    assert await answers() == expected
