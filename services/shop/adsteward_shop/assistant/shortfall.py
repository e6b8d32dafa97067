"""When nothing meets a need: what would have to give, and whether the budget was meant."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from adsteward.runtime import Runtime
from adsteward.text import Text, joined, lines
from adsteward_shop.assistant.cards import price_of
from adsteward_shop.assistant.listings import Listing
from adsteward_shop.assistant.ranking import is_open
from adsteward_shop.assistant.refining import lifted
from adsteward_shop.assistant.searching import candidates
from adsteward_shop.assistant.shelves import Shop
from adsteward_shop.assistant.types import PRICE, Lean, Need
from adsteward_shop.assistant.wording import CATEGORY, PRICE_LABEL, both, in_a_line, money, slot_label, slots_of
from adsteward_shop.catalog.types import Product
from adsteward_shop.verticals import DEFAULT

MOST_TRIED, MOST_NAMED = 6, 3


@dataclass(frozen=True)
class Way:
    """A need that something does meet."""

    given_up: Text
    need: Need
    nearest: Product


@dataclass(frozen=True)
class Shortfall:
    text: Text
    ways: list[Way]


async def shortfall_of(runtime: Runtime, shop: Shop, need: Need) -> Shortfall:
    async def way(given_up: Text, wider: Need) -> Way | None:
        toward = "more" if wider.min_price != need.min_price and need.ceiling is None else "less"
        found = await candidates(runtime, shop, wider.but(lean=wider.lean or Lean(on=PRICE, toward=toward)))
        return Way(given_up, wider, _nearest(need, found)) if found else None

    line = in_a_line(shop, need)
    parts = [Text(f"Nothing here meets all of this: {line.en}.", f"没有同时满足这些条件的商品：{line.zh}。")]
    if len(slots_of(shop, need)) <= 1:
        parts = [Text(f"I found nothing for “{line.en}”.", f"没有找到“{line.zh}”。")]
    everything = await candidates(runtime, shop, need, sold_out_too=True)
    gone = [each.product for each in everything if not is_open(need) or any(map(each.mentions, need.query))]
    if gone := [each for each in gone if each.availability == "sold_out"]:
        parts.append(Text(f"{gone[0].title} would, but it is sold out.", f"{gone[0].title} 符合条件，但已售罄。"))
    tried = list(_widenings(shop, need))[:MOST_TRIED]
    ways = [each for each in await asyncio.gather(*(way(*each) for each in tried)) if each][:MOST_NAMED]
    if not ways and len(tried) > 1:
        bare = Need(vertical=need.vertical, names=need.names, one_of=_only(need, CATEGORY))
        all_of_it = joined((given_up for given_up, _ in tried), " and ", "和")
        ways = [each for each in [await way(all_of_it, bare)] if each]
    parts += map(_offered, ways)
    return Shortfall(lines(parts if ways else [*parts, what_is_sold(shop)]), ways)


def kinds_sold(shop: Shop) -> list[Text]:
    """A few of each shelf."""
    found = []
    for name, shelf in shop.shelves.items():
        is_whole = name != DEFAULT and (len(shop.shelves) > 1 or len(shelf.categories) < 2)
        found += [shelf.vertical.label] if is_whole else list(map(both, shelf.categories[:8]))
    return found[:8]


def what_is_sold(shop: Shop) -> Text:
    if not shop.facts.verticals:
        return Text("This shop has nothing on sale just now.", "本店暂时没有在售商品。")
    if not (kinds := joined(kinds_sold(shop), zh="、")).en:
        return Text("Try another word for it.", "可以换个说法试试。")
    return Text(f"This shop has: {kinds.en}.", f"本店有：{kinds.zh}。")


def doubt_about(shop: Shop, need: Need) -> tuple[Text, Need] | None:
    """A question about a budget that can hardly be meant, and the need to search for if the answer is yes."""
    currency, vertical = need.currency or shop.currency, shop.vertical(need.vertical)
    if need.has_budget and shop.facts.prices and currency not in shop.facts.prices:
        question = Text(
            f"Prices here are in {shop.currency}, not {currency}. Do you mean that amount in {shop.currency}?",
            f"本店以 {shop.currency} 标价，我不做 {currency} 的汇率换算。您说的金额是按 {shop.currency} 算吗？",
        )
        return question, need.but(currency=None)
    amount, usual = need.around or need.ceiling, vertical.budgets.get(currency)
    lowest, highest = shop.facts.prices.get(currency, (Decimal(0), Decimal(0)))
    if amount is None or not highest:
        return None
    floor = Decimal(usual.min or 0) if usual else lowest / 10
    if amount < floor and (amount < lowest or len(shop.shelves) > 1):
        said = money(amount, currency)
        question = Text(
            f"{said} is far below what these cost. Is a digit missing? Give me a budget, or say yes for the cheapest.",
            f"{said} 远低于这类商品的价格，是不是少写了一位？请告诉我预算，或回复“好的”看看最便宜的。",
        )
        return question, lifted(need, PRICE).but(lean=Lean(on=PRICE, toward="less", utmost=True))
    if amount > (Decimal(usual.max) if usual and usual.max else highest * 1000):
        said = money(amount, currency)
        question = Text(
            f"{said} is far above what these cost. Do you mean it? Say yes, or tell me your budget.",
            f"{said} 远高于这类商品的价格，确定是这个预算吗？请回复“是的”，或告诉我新的预算。",
        )
        return question, need.but(around=None, max_price=amount)
    return None


def _widenings(shop: Shop, need: Need) -> Iterator[tuple[Text, Need]]:
    if need.has_budget and not (
        need.lean and need.lean.on == PRICE and need.lean.toward == "less" and need.lean.beyond
    ):
        yield Text("the budget", "预算"), lifted(need, PRICE).but(lean=need.lean)
    if need.lean and need.lean.beyond is not None:
        label = PRICE_LABEL if need.lean.on == PRICE else slot_label(shop, need, need.lean.on)
        widest = need.lean.model_copy(update={"beyond": None, "utmost": True})
        yield Text(f"the {label.en.lower()}", label.zh), need.but(lean=widest)
    for key in dict.fromkeys((*need.ranges, *need.one_of, *need.none_of)):
        if key != CATEGORY:
            label = slot_label(shop, need, key)
            yield Text(f"the {label.en.lower()}", label.zh), lifted(need, key)
    for field in ("features", "without"):
        for word in getattr(need, field):
            yield both(f"“{word}”"), need.but(**{field: [each for each in getattr(need, field) if each != word]})
    if need.on_sale:
        yield Text("the discount", "折扣"), need.but(on_sale=False)
    if need.names and "brand" in need.one_of and any(map(str.isdigit, need.names[-1])):
        yield Text("the model", "型号"), need.but(names=need.names[:-1])


def _only(need: Need, key: str) -> dict[str, list[str]]:
    return {key: need.one_of[key]} if key in need.one_of else {}


def _nearest(need: Need, found: list[Listing]) -> Product:
    target = need.ceiling or need.min_price or 0
    return min((each.product for each in found), key=lambda each: (each.price is None, abs((each.price or 0) - target)))


def _offered(way: Way) -> Text:
    title, price = way.nearest.title, price_of(way.nearest)
    return Text(
        f"• If you are flexible on {way.given_up.en}: {title}, {price.en}",
        f"• 如果放宽{way.given_up.zh}：{title}，{price.zh}",
    )
