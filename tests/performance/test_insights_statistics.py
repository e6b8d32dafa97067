import math
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control

from adsteward.periods import Period
from adsteward_performance.insights.lag import Lag
from adsteward_performance.insights.negatives import ConvertingTerms
from adsteward_performance.insights.statistics import Rate, against_rival, discoveries, p_so_few

LAST = date(2026, 3, 31)
a_day = st.tuples(st.integers(0, 500), st.integers(1, 10_000), st.integers(0, 500), st.integers(1, 10_000))


@given(st.lists(a_day, min_size=3, max_size=20))
def test_swapping_the_arms_inverts_the_ratio_and_its_interval_is_finite(days):
    a, a_shown, b, b_shown = np.array(days, dtype=float).T
    first, second = Rate(a, a_shown, a), Rate(b, b_shown, b)
    there, back = against_rival(first, second), against_rival(second, first)
    assert there.value == pytest.approx(-back.value, abs=1e-9)
    assert 0 < there.margin(0.025) == pytest.approx(back.margin(0.025))


def test_a_shift_of_traffic_to_good_days_is_no_difference():
    shown, rates = np.array([9000.0, 5000, 1000]), np.array([0.05, 0.02, 0.01])
    first, second = (Rate(each * rates, each, each * rates) for each in (shown, shown[::-1]))
    assert against_rival(first, second).ratio == pytest.approx(1)


def test_a_zero_is_less_surprising_against_a_rate_from_few_conversions_or_among_many():
    exact, rough = p_so_few(np.zeros(2), np.full(2, 5.0), np.array([math.inf, 10]))
    assert (exact, rough) == pytest.approx((math.exp(-5), (10 / 15) ** 10))
    assert (discoveries([exact]), discoveries([exact, *[1.0] * 99])[0]) == ([True], False)


@given(st.integers(0, 90), st.integers(0, 120), st.integers(1, 120))
def test_the_provisional_bands_hold_each_unsettled_day_once(lag_days, back, length):
    lag, period = Lag(lag_days, LAST), Period.last_days(length, LAST + timedelta(1 - back))
    in_bands = [day for band in lag.provisional(period) for day in band.dates()]
    assert in_bands == [day for day in period.dates() if lag.reported(day) < 1]


@pytest.mark.parametrize(
    ("term", "protector"),
    [
        ("TRAIL  shoes", "Trail shoes"),
        ("cheap trail shoes", "Trail shoes"),
        ("shoes", "Trail shoes"),
        ("男士冲锋衣", "冲锋衣"),
        ("rail shoe", None),
        ("冲浪板", None),
        ("?!", None),
    ],
)
def test_terms_are_matched_by_whole_words(term, protector):
    assert ConvertingTerms(["Trail shoes", "冲锋衣"]).protecting(term) == protector


@given(st.lists(st.sampled_from([0.0, 0.0011, 0.0093, 0.0171, 0.0319, 0.049, 0.2, 1.0]), min_size=1, max_size=12))
def test_discoveries_are_those_of_scipy(p_values):
    assert discoveries(p_values) == list(false_discovery_control(p_values) <= 0.05)
