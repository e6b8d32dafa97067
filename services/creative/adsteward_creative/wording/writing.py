"""Copy and a picture's description, from a model or from the inputs' own words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Self

import orjson
from pydantic import BaseModel, Field, model_validator

from adsteward.models.chat import ChatModel
from adsteward.models.structured import ask_for_json
from adsteward.prompts import Prompts
from adsteward.text import LANGUAGE_NAMES, Language, Text
from adsteward_creative.types import AdCopy, CopyField, prose
from adsteward_creative.typeset.ad import USUAL_BUTTON
from adsteward_creative.wording import limits, offers, review

VARIANTS = 4
MODEL_SECONDS = 90

_SENTENCE_END = re.compile(r"(?<=[。！？])|(?<=[.!?])\s+|\n")
_CLAUSE_END = re.compile(r"[,:;] |[，：；]")
_SCENE = Text("A bright, natural advertising photograph on this theme: {}", "一张明亮、自然的广告摄影作品，主题是：{}")


@dataclass(frozen=True)
class Passage:
    """One input. The copy's facts come from these alone."""

    title: str
    text: str = ""


@dataclass(frozen=True)
class Material:
    language: Language
    platform: str | None
    passages: Sequence[Passage]
    wish: str = ""
    """The user's words, which may be copy or an instruction."""
    prices: Sequence[Decimal] = ()
    currency: str | None = None
    audience: str = ""
    best_headlines: Sequence[str] = ()
    worn_headline: str = ""

    def made_up(self, copy: AdCopy) -> set[str]:
        """A past ad's offer may have ended, so it supports nothing."""
        given = "\n".join([self.wish, *(f"{each.title}\n{each.text}" for each in self.passages)])
        return offers.unsupported(" | ".join(getattr(copy, field) for field in review.FIELDS), given, self.prices)


@dataclass(frozen=True)
class Draft:
    picture_description: str
    variants: list[AdCopy]
    """Those with no flag first."""


class _Reply(BaseModel):
    picture: Annotated[str, prose(1500), Field(min_length=1)]
    variants: list[AdCopy] = Field(min_length=1)


async def by_model(model: ChatModel, prompts: Prompts, material: Material) -> Draft:
    """Variants that are too long or make up an offer are dropped. Raises `ModelUnavailable` if none is ever left."""

    class Usable(_Reply):
        @model_validator(mode="after")
        def _keep_usable(self) -> Self:
            tidy = [AdCopy(**{name: _one_line(text) for name, text in each}) for each in self.variants]
            self.variants = [each for each in tidy if not _fault(each, material)]
            if not self.variants:
                raise ValueError(" ".join(dict.fromkeys(_fault(each, material) for each in tidy)))
            return self

    most: dict[str, int | None] = {
        field: limits.most_characters(field, material.platform, material.language) for field in review.FIELDS
    }
    values = {"language": LANGUAGE_NAMES[material.language], "variants": VARIANTS, **most, "body": most["body"] or 90}
    inputs = {
        "wish": material.wish,
        "facts": material.passages,
        "prices": [f"{price:f} {material.currency}" for price in material.prices],
        "audience": material.audience,
        "best_headlines": material.best_headlines,
        "worn_out_headline": material.worn_headline,
    }
    messages = [
        {"role": "system", "content": prompts.render("write_ad", values)},
        {"role": "user", "content": orjson.dumps(inputs).decode()},
    ]
    reply = await ask_for_json(model, messages, Usable, seconds=MODEL_SECONDS)
    return Draft(reply.picture, _best(reply.variants, material))


def from_inputs(material: Material) -> Draft:
    """Adds nothing but a button. There may be no variant."""
    wish = _sentences(material.wish)
    passages = list(material.passages) or [Passage(each, " ".join(wish[1:])) for each in wish[:1]]
    variants = [copy for passage in passages for copy in _variants_of(passage, material)]
    if not (material.wish or variants):
        past = (limits.shortened(each, "headline", material.platform) for each in material.best_headlines)
        variants = [AdCopy(headline=each) for each in past if each and not offers.offers(each)]
    button = USUAL_BUTTON.to(material.language)
    fresh = (each for each in variants if each.headline != material.worn_headline)
    chosen = _best([each.model_copy(update={"button": button}) for each in fresh], material)
    theme = passages[0].title if passages else chosen[0].headline if chosen else ""
    return Draft(scene_for(theme, material.language), chosen)


def scene_for(theme: str, language: Language) -> str:
    return _SCENE.to(language).format(theme)


def _variants_of(passage: Passage, material: Material) -> Iterator[AdCopy]:
    """Only a title is ever cut: half a sentence could lose an offer's condition."""
    platform, sentences = material.platform, _sentences(passage.text)
    title = _bare(passage.title)
    if not offers.offers(title):
        title = limits.shortened(title, "headline", platform)
    title = title[:1].upper() + title[1:] if title.islower() else title
    if not limits.fits(title, "headline", platform):
        yield from _on_two_lines(title, _opening(sentences, "body", material), platform)
    for headline in filter(None, [title, *map(_bare, sentences)]):
        if limits.fits(headline, "headline", platform):
            others = [each for each in sentences if _bare(each) != headline]
            beneath = map(_bare, others if headline == title else [title, *others])
            subline = next((each for each in beneath if each and limits.fits(each, "subline", platform)), "")
            yield AdCopy(headline=headline, subline=subline, body=_opening(sentences, "body", material))


def _on_two_lines(title: str, body: str, platform: str | None) -> Iterator[AdCopy]:
    """The subject above, and the whole of its offer beneath, with any condition."""
    subject, *rest = _CLAUSE_END.split(title, maxsplit=1)
    offer = "".join(rest).strip()
    fits = limits.fits(subject, "headline", platform) and limits.fits(offer, "subline", platform)
    if fits and offer and subject.strip() and not offers.offers(subject):
        yield AdCopy(headline=subject, subline=offer, body=body)


def _opening(sentences: Sequence[str], field: CopyField, material: Material) -> str:
    text = ""
    for sentence in sentences:
        longer = f"{text}{'' if text.endswith(('。', '！', '？')) else ' '}{sentence}".strip()
        if not limits.fits(longer, field, material.platform) or len(longer) > 250:
            break
        text = longer
    return text


def _fault(copy: AdCopy, material: Material) -> str:
    if not copy.headline or copy.headline == material.worn_headline:
        return "Each variant needs a new headline."
    if long := [field for field in review.FIELDS if not limits.fits(getattr(copy, field), field, material.platform)]:
        return f"Too long: {', '.join(long)}."
    if made_up := material.made_up(copy):
        return f"The inputs do not give: {', '.join(sorted(made_up))}."
    return ""


def _best(variants: Sequence[AdCopy], material: Material) -> list[AdCopy]:
    distinct = {each.headline: each for each in reversed(variants)}
    in_order = [distinct[headline] for headline in dict.fromkeys(each.headline for each in variants)]
    return sorted(in_order, key=lambda each: bool(review.flags(each, material.platform, "en")))[:VARIANTS]


def _sentences(text: str) -> list[str]:
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := _one_line(part))][:12]


def _one_line(text: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def _bare(sentence: str) -> str:
    return sentence.rstrip(".。")
