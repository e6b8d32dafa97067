"""Finding the figures in English and Chinese text, apart from dates, lengths of time and list numbers. No I/O."""

import re
from dataclasses import dataclass
from decimal import Decimal

CONTEXT = 24
"""This many characters on either side of a number settle what it is."""

_POWERS = {"k": 3, "thousand": 3, "千": 3, "w": 4, "万": 4, "m": 6, "million": 6, "百万": 6, "千万": 7, "亿": 8}
_POWERS |= {"b": 9, "bn": 9, "billion": 9}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
_CURRENCY = r"[$€£¥￥]|(?-i:USD|EUR|GBP|CNY|RMB|JPY)"
_UP_TO = r" ?(?:[-–~至到]|to|through) ?"

NUMBER = re.compile(
    r"(?=[\d零一二两三四五六七八九十百千万亿])(?:"  # so that ordinary text is passed over quickly
    r"(?<![0-9])(?:(?<![A-Za-z])|(?<=[A-Z]{3}))(?:"
    r"(?P<date>\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/]\d{4}|\d\d?:\d\d|20\d\d-[01]\d(?!\d)"
    r"|(?:[01]\d-[0-3]\d|[01]?\d/[0-3]?\d)(?!\d|[.,]\d| ?[%％]))"
    r"|(?P<digits>\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?)"
    r"(?:(?P<power>(?:bn|[kwmb])(?![a-z])| ?(?:[百千]万|千(?!次)|万|亿)| (?:thousand|million|billion)\b)"
    r"|(?P<percent> ?[%％]))?"
    r")|(?P<chinese>[零一二两三四五六七八九十百千万亿]+))",
    re.IGNORECASE,
)
_MONEY_BEFORE = re.compile(rf"(?:{_CURRENCY}) ?$")
_UNIT_AFTER = re.compile(
    rf" ?(?:{_CURRENCY}|[美日欧港]?[元块]|次|个?(?:转化|点击|订单)|dollars|yuan|conversions|clicks|orders|leads)",
    re.IGNORECASE,
)
_LABEL_BEFORE = re.compile(
    rf"(?:\b{_MONTH} (?:\d\d?{_UP_TO})?|\b(?:top|step|option|page|no\.) |UTC[-+]"
    r"|(?<![目之此当])前 ?|[第双#\[] ?|^#+ )$",
    re.IGNORECASE | re.MULTILINE,
)
_LABEL_AFTER = re.compile(
    rf"(?:{_UP_TO}\d\d?)?(?:(?:st|nd|rd|th)\b| {_MONTH}"
    r"|[- ](?:(?:full|whole|complete) )?(?:hour|day|week|month|year)s?\b"
    r"| ?[ap]m\b| ?(?:个?(?:自然|完整)?[年月日号天周点岁]|个?小时)|\ufe0f?\u20e3"
    r"| (?:suggestions|ideas|options|steps|reasons|things)\b| ?[个条](?:建议|原因))",
    re.IGNORECASE,
)
_LIST_PLACE = re.compile(r"[ \t>#*-]*\d\d?[.)、](?!\d)|\| *\d\d? *\|")
_IN_BRACKETS = re.compile(r"(?<=[(（])\d[)）]")
_PER_THOUSAND = re.compile(r"(?<=per )1,?000\b|(?<=每)1,?000|618(?= ?(?:大促|活动))")
_CHINESE_AMOUNT = re.compile(r"[一二两三四五六七八九十].*[十百千万亿].*|十.+")


@dataclass(frozen=True, slots=True)
class Figure:
    value: Decimal
    step: Decimal
    """Between values that are written this way: 100 for 57.5k."""
    percent: bool = False


def figure_of(number: re.Match[str]) -> Figure | None:
    """Whatever it is for."""
    text, start, end = number.string, number.start(), number.end()
    if digits := number["digits"]:
        power = _POWERS.get((number["power"] or "").strip().lower(), 0)
        step = Decimal(1).scaleb(power - len(digits.partition(".")[2]))
        return Figure(Decimal(digits.replace(",", "")).scaleb(power), step, bool(number["percent"]))
    if number["date"]:  # unless it is a range of amounts, such as 10-25 dollars
        return Figure(Decimal(re.split(r"\D", number[0])[-1]), Decimal(1)) if _UNIT_AFTER.match(text, end) else None
    is_percent, is_tenths = (
        text.endswith("百分之", 0, start),
        text.startswith("成", end) and text[end + 1 : end + 2] not in "交本功",
    )
    if (is_percent or is_tenths or _CHINESE_AMOUNT.fullmatch(number[0])) and (value := _chinese_value(number[0])):
        return Figure(value * 10, Decimal(10), True) if is_tenths else Figure(value, Decimal(1), is_percent)
    return None


def is_claim(number: re.Match[str], figure: Figure) -> bool:
    """Whether it states a quantity, and is not a date, a length of time, a place in a list or part of an address."""
    text, start, end = number.string, number.start(), number.end()
    line_start = text.rfind("\n", 0, start) + 1
    word = text[max(line_start, text.rfind(" ", 0, start) + 1) : start]
    if word.isascii() and ("://" in word or re.search(r"[A-Za-z]_\w*$", word)):
        return False
    before = max(0, start - CONTEXT)
    if figure.percent or _MONEY_BEFORE.search(text, before, start) or _UNIT_AFTER.match(text, end):
        return not _PER_THOUSAND.match(text, start)
    if number["chinese"] or _PER_THOUSAND.match(text, start):
        return False
    if not number[0].isdigit():
        return True
    if _LABEL_AFTER.match(text, end, end + CONTEXT) and (figure.value <= 366 or text.startswith("年", end)):
        return False
    place = _LIST_PLACE.match(text, line_start)
    is_label = (
        (place and place.end() > end) or _IN_BRACKETS.match(text, start) or _LABEL_BEFORE.search(text, before, start)
    )
    return not (is_label and figure.value <= 31)


def _chinese_value(numeral: str) -> Decimal | None:
    from cn2an import cn2an  # slow to import, and seldom needed

    try:
        return Decimal(str(cn2an(numeral, "normal")))
    except (ValueError, KeyError):
        return None
