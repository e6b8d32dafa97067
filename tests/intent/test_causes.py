import pytest

from adsteward.periods import DAY, Period
from tests.intent.harness import TODAY, Conversation

LAST_7_DAYS, LAST_WEEK = Period.last_days(7, TODAY), Period.week_of(TODAY - 7 * DAY)


@pytest.mark.parametrize(
    ("text", "metric", "period", "more"),
    [
        ("Why did CPA go up?", "cpa", LAST_7_DAYS, {}),
        ("why has the cost per conversion increased", "cpa", LAST_7_DAYS, {}),
        ("what caused the drop in ROAS for Brand Search last week", "roas", LAST_WEEK, {"campaign_ids": ["c1"]}),
        ("成本为什么涨了", "cpa", LAST_7_DAYS, {}),
        ("上周c2的ROI为什么掉了", "roas", LAST_WEEK, {"campaign_ids": ["c2"]}),
    ],
)
def test_a_why_about_cpa_or_roas_is_explained_unless_a_model_can(text, metric, period, more):
    found = Conversation().say(text)
    dates = {"start_date": str(period.start), "end_date": str(period.end)}
    assert [(call.name, call.arguments) for call in found.calls] == [
        ("explain_change", dates | more | {"metric": metric})
    ]
    assert not found.complete


@pytest.mark.parametrize(
    "text",
    [
        "why did clicks drop",
        "why is CPA up on mobile",
        "why did you pause c1, its CPA was fine",
        "why did Zebra's CPA rise",
    ],
)
def test_any_other_why_gets_no_explanation_of_something_else(text):
    assert "explain_change" not in [call.name for call in Conversation().say(text).calls]


@pytest.mark.parametrize("before", ["daily spend last week", "top 3 campaigns by ROAS last week"])
def test_a_why_keeps_the_period_of_a_trend_or_ranking_and_not_its_shape(before):
    [call] = Conversation().say(before, "why did CPA go up?").calls
    assert (call.name, call.arguments) == (
        "explain_change",
        {"metric": "cpa", "start_date": "2026-05-11", "end_date": "2026-05-17"},
    )
