from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from adsteward_creative.composing import price_tag
from adsteward_creative.types import AdCopy, Design
from adsteward_creative.wording import offers, review
from adsteward_creative.wording.writing import Material, Passage, from_inputs


def flags(headline, platform=None):
    return [flag.term or flag.kind for flag in review.flags(AdCopy(headline=headline), platform, "en")]


@pytest.mark.parametrize(
    ("headline", "terms"),
    [
        ("全网最低价", ["最低价"]),
        ("销量第一的国家级好物", ["第一", "国家级"]),
        ("最近最受欢迎", ["最受欢迎"]),
        ("销量ＮＯ.１", ["NO.1"]),
        ("最 好的外套", ["最 好"]),
        ("稳赚不赔", ["稳赚"]),
    ],
)
def test_forbidden_terms_are_flagged(headline, terms):
    assert flags(headline) == terms


@pytest.mark.parametrize(
    "headline",
    [
        "最近上新",
        "最后三天",
        "第一次露营",
        "最高立减50元",
        "最大承重20公斤",
        "最好手洗",
        "第11届",
        "第一时间发货",
        "背包过夜",
        "最终解释",
    ],
)
def test_everyday_words_raise_no_alarm(headline):
    assert flags(headline) == []


def test_a_platforms_own_rules_hold_only_there():
    assert (flags("Click here!!", "google"), flags("Click here!!", "meta")) == (["Click here", "!!"], [])
    assert (flags("The best coat in town", "oceanengine"), flags("The best coat in town", "meta")) == (["best"], [])


def test_each_platform_counts_characters_its_own_way():
    assert [flags("衣" * 16, each) for each in ("google", "meta", "oceanengine")] == [["too_long"], [], []]
    assert [flags("a" * 60, each) for each in ("meta", "oceanengine")] == [["too_long"], []]
    assert (flags("好衣", "oceanengine"), flags("好衣")) == (["too_short"], [])


@pytest.mark.parametrize(
    ("copy", "inputs", "is_given"),
    [
        ("30% off coats", "Save 30% on coats", True),
        ("Only $129", "", True),
        ("8折起", "冬装八折", True),
        ("Fragrance-free", "", True),
        ("30% off coats", "A 30 litre pack", False),
        ("100% off", "100% wool", False),
        ("$129 off", "", False),
        ("Only $99", "", False),
        ("只要九十九元", "", False),
        ("七折", "冬装八折", False),
        ("Free shipping", "Free returns", False),
        ("限时特价", "冲锋衣", False),
        ("Loved by 10,000 hikers", "", False),
    ],
)
def test_an_offer_must_come_from_the_inputs(copy, inputs, is_given):
    assert (not offers.unsupported(copy, inputs, [Decimal("129.00")])) == is_given


WORDS = st.lists(
    st.sampled_from(["Warm ", "coat, ", "for ", "30% off ", "today. ", "保暖", "八折。", "\n"]), max_size=25
)


@hypothesis_settings(max_examples=50)
@given(WORDS, WORDS, st.sampled_from([None, "google", "meta", "oceanengine"]))
def test_copy_from_the_inputs_fits_and_adds_no_offer(title, text, platform):
    material = Material("en", platform, [Passage(" ".join("".join(title).split()), "".join(text))])
    for variant in from_inputs(material).variants:
        assert variant.headline
        assert "too_long" not in [flag.kind for flag in review.flags(variant, platform, "en")]
        assert not material.made_up(variant)


@pytest.mark.parametrize(
    ("wish", "lines"),
    [
        ("Winter jackets, 30% off this week. Free returns.", ("Winter jackets", "30% off this week")),
        ("Hiking boots: 20% off, for members only", ("Hiking boots", "20% off, for members only")),
        ("冬季新款加厚羽绒服，本周会员下单限时八折", ("冬季新款加厚羽绒服", "本周会员下单限时八折")),
        ("30% off all jackets, for members only. New in.", ("New in", "30% off all jackets, for members only")),
    ],
)
def test_an_offer_too_long_for_a_headline_goes_whole_beneath_it(wish, lines):
    first, *_ = from_inputs(Material("en", None, [], wish)).variants
    assert (first.headline, first.subline) == lines


def test_a_past_ads_offer_is_not_repeated():
    material = Material("en", None, [], best_headlines=["40% off boots", "Made to last"])
    assert [each.headline for each in from_inputs(material).variants] == ["Made to last"]


def test_a_price_is_written_as_a_shop_writes_it():
    assert price_tag(Decimal("1299.00"), Design(currency="CNY", language="zh")) == "¥1,299"
    assert price_tag(Decimal("59.9"), Design(currency="USD")) == "$59.90"
