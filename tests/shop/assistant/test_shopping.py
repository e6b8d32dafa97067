"""Whole conversations, through the public endpoint."""

import json

import pytest

from adsteward_shop.catalog.types import ProductInput
from tests.shop.assistant.conftest import goods, stocked
from tests.support.api import new_id
from tests.support.model import calls, says
from tests.support.shop import another


async def talk(shop, script):
    visitor, thread = another(shop), new_id()
    return [await visitor.say(text, thread) for text in script.split(" | ")]


def titles(turn):
    return [each["title"] for each in turn.events[-1]["result"]["products"]]


def view(turn, kind):
    return next(each for each in turn.custom("view") if each["kind"] == kind)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("a rucksack, no more than seventy bucks | not black", {"Fell Daypack Moss", "Red Canvas Rucksack"}),
        ("black bakpack | what about gren?", {"Fell Daypack Moss"}),
        ("black backpack under 50 | now I want a lamp", {"Arc Desk Lamp", "Tall Floor Lamp"}),
        ("desk", {"Oak Writing Desk"}),
        ("wireless headphones, 50 max", {"Bean Earbuds"}),
        ("sweater in medium under 70", {"Merino Sweater"}),
        ("sweater size L under 70", set()),
        ("anything on sale?", {"Wool Scarf"}),
        ("a jacket and a lamp under 80", {"Men's Denim Jacket", "Arc Desk Lamp"}),
        ("红色背包", {"Red Canvas Rucksack"}),
    ],
)
async def test_only_what_meets_the_need_is_shown(general, script, expected):
    assert set(titles((await talk(general, script))[-1])) == expected


async def test_nothing_that_fits_names_what_would_have_to_give(general):
    refused, widened = await talk(general, "red jackets under 100 | yes")
    assert titles(refused) == []
    assert "If you are flexible on the budget: Storm Rain Jacket, 110.00 USD" in refused.text
    assert titles(widened) == ["Storm Rain Jacket"]
    assert "Dome Tent would, but it is sold out" in (await talk(general, "do you sell tents?"))[0].text


async def test_products_are_compared_and_asked_about_by_their_place(general):
    listed, compared, asked = await talk(general, "cheapest headphones | compare the last two | is the first wireless?")
    assert titles(listed) == ["Bean Earbuds", "Studio Headphones", "Pulse Wireless Headphones"]
    assert [step["needs"] for step in compared.custom("plan")[-1]["graph"]] == [[], [], ["product_1", "product_2"]]
    price = view(compared, "comparison")["rows"][0]
    assert (price["values"], price["best"]) == (["59.00 USD", "99.00 USD"], [0])
    assert titles(asked) == ["Studio Headphones"]
    assert "says nothing of “wireless”" in asked.text


async def test_a_vague_wish_gets_three_questions_and_then_picks_with_reasons(demo):
    turns = await talk(demo, "想买个手机 | 两三千 | 拍照 | 都可以 | 便宜一点 | 那小米14呢")
    assert [view(turn, "guidance")["stage"] for turn in turns[:4]] == ["ask", "ask", "ask", "recommend"]
    first, cheaper = (view(turn, "products")["products"] for turn in turns[3:5])
    assert all(2000 <= float(card["price"]) <= 3000 and card["reasons"] and card["evidence"] for card in first)
    assert max(float(card["price"]) for card in cheaper) < min(float(card["price"]) for card in first)
    assert titles(turns[-1])[0].startswith("小米14 1")


async def test_an_implausible_budget_gets_a_question(demo):
    asked, agreed = await talk(demo, "50块的手机 | 好的")
    assert (asked.outcome, titles(asked)) == ("clarify", [])
    assert titles(agreed)[0].startswith("红米14C")


async def test_a_model_orders_what_the_filters_passed_and_adds_nothing(model_product, model, monkeypatch):
    shop, models = await stocked(model_product, goods()), model_product.runtime.models
    monkeypatch.setitem(models._models, "cheap", models.own("chat"))
    need = {"names": ["backpack"], "max_price": 50, "concepts": ["sport"]}
    model.will(calls(("search_products", need)), says('{"order": [7, 1, 1, -1]}'), says("The first suits you."))
    by_model, by_parser = await talk(shop, "my nephew scrambles up crags, backpack under 50 | not black, for a gift")
    offered = [each["title"] for each in json.loads(model.requests[1]["messages"][-1]["content"])["products"]]
    assert sorted(offered) == ["Fell Daypack", "Fell Daypack Moss"]
    assert titles(by_model) == offered[::-1]
    assert titles(by_parser) == ["Fell Daypack Moss"]


async def test_a_model_cannot_drop_or_loosen_what_the_shopper_surely_said(model_product, model):
    shop = await stocked(model_product, goods())
    searches = [{"names": ["daypack"], "max_price": 500}, {"names": ["backpack"]}, {"names": ["backpack"]}]
    model.will(*(step for each in searches for step in (calls(("search_products", each)), says("Here you are."))))
    said, remembered, lifted = await talk(
        shop, "a backpack under $50, not black, to impress a geologist | he is finicky | money is immaterial"
    )
    assert titles(said) == titles(remembered) == ["Fell Daypack Moss"]
    assert "Summit Backpack" in titles(lifted)


async def test_each_of_several_things_keeps_its_own_budget_on_a_models_turn(model_product, model):
    shop = await stocked(model_product, goods())
    model.will(calls(*(("search_products", {"names": [name]}) for name in ("jacket", "lamp"))), says("Here you are."))
    (turn,) = await talk(shop, "a jacket under $80 and a lamp under $40")
    assert set(titles(turn)) == {"Men's Denim Jacket", "Arc Desk Lamp"}


async def test_a_storage_size_is_read_from_the_title(product):
    names = ["小米14 12GB+256GB", "小米14 16GB+512GB"]
    phones = [ProductInput(title=name, vertical="phones", price=3999, status="listed") for name in names]
    assert titles((await talk(await stocked(product, phones, currency="CNY"), "小米14 256GB"))[0]) == names[:1]
