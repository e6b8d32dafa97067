"""The product speaks English and Chinese, and keeps both wordings side by side."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import StringConstraints

Language = Literal["en", "zh"]
LANGUAGE_NAMES: dict[Language, str] = {"en": "English", "zh": "Simplified Chinese"}

Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f]*$")
]
"""One line of a user's text."""


@dataclass(frozen=True, slots=True)
class Text:
    en: str
    zh: str

    def to(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en


SIMULATED = Text("These figures are simulated.", "以上为模拟数据。")


def language_of(tag: str) -> Language:
    """The language to speak for a tag such as `zh-CN`, or an Accept-Language header."""
    return "zh" if tag.lower().startswith("zh") else "en"


def joined(texts: Iterable[Text], en: str = ", ", zh: str = "，") -> Text:
    parts = list(texts)
    return Text(en.join([part.en for part in parts]), zh.join([part.zh for part in parts]))


def lines(texts: Iterable[Text]) -> Text:
    return joined(texts, "\n", "\n")


def sentences(texts: Iterable[Text]) -> Text:
    return joined(texts, " ", "")
