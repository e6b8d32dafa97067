"""What can be asked of performance data, and the arithmetic of the answers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple, Self, get_args

from adsteward.errors import Invalid
from adsteward.periods import Period
from adsteward.sheets.notation import DecimalMark, Encoding

Measure = Literal["impressions", "clicks", "spend", "conversions", "revenue"]
Metric = Literal[Measure, "ctr", "cpc", "cpm", "cvr", "cpa", "roas"]
Grouping = Literal[
    "date", "week", "month", "hour", "campaign", "ad_group", "ad", "creative", "channel", "device", "age",
    "keyword", "search_term",
]  # fmt: skip
Order = Literal["highest", "lowest"]
Device = Literal["mobile", "desktop", "tablet"]
DateOrder = Literal["day_first", "month_first"]
ReportField = Literal[
    "date", "start", "end", "hour", "campaign", "ad_group", "ad", "creative", "channel", "device", "age", "currency",
    Measure, "reach", "frequency", "result_kind", "keyword", "search_term", "segment",
]  # fmt: skip
Columns = Mapping[str, str]
"""A header for each field of a report."""

MEASURES: tuple[Measure, ...] = get_args(Measure)
METRICS: tuple[Metric, ...] = get_args(Metric)
MONEY: frozenset[Metric] = frozenset({"spend", "revenue", "cpc", "cpm", "cpa"})
NEED_ONE_CURRENCY: frozenset[Metric] = MONEY | {"roas"}

CALENDAR: tuple[Grouping, ...] = ("date", "week", "month")
DIMENSION_COLUMNS: dict[Grouping, str] = {
    "hour": "hour",
    "ad_group": "ad_group_id",
    "ad": "ad_id",
    "creative": "creative_id",
    "channel": "channel",
    "device": "device",
    "age": "age",
}
"""What a row from any source may be split by, within its campaign and day."""
TERMS: tuple[Grouping, ...] = ("keyword", "search_term")
"""What only a file's rows may be split by. A row that names none has empty text."""
SPLIT_COLUMNS: dict[Grouping, str] = DIMENSION_COLUMNS | {name: name for name in TERMS}

ALL_TIME = Period(date(1970, 1, 1), date(2069, 12, 31))
"""The days that can be stored."""

STORED_PLACES = 6
LARGEST_AMOUNT = 10**12 - 1
OLDEST_AGE = 120
OTHER_PLATFORM = "other"
SYNCED = "api"
"""The source of a platform's own reports. Alone, it is the shape of its campaign totals, which nothing overrules."""

Key = tuple[str | int | date, ...]
"""A group's value for each grouping. A week or month is its first day."""


class Ratio(NamedTuple):
    numerator: Measure
    denominator: Measure
    scale: int = 1


RATIOS: dict[Metric, Ratio] = {
    "ctr": Ratio("clicks", "impressions", 100),
    "cpc": Ratio("spend", "clicks"),
    "cpm": Ratio("spend", "impressions", 1000),
    "cvr": Ratio("conversions", "clicks", 100),
    "cpa": Ratio("spend", "conversions"),
    "roas": Ratio("revenue", "spend"),
}


def inputs_of(metric: Metric) -> tuple[Metric, Metric]:
    return RATIOS[metric][:2] if metric in RATIOS else (metric, metric)


@dataclass(frozen=True)
class Question:
    period: Period = ALL_TIME
    group_by: tuple[Grouping, ...] = ()
    campaign_ids: tuple[str, ...] = ()
    filters: Mapping[Grouping, tuple[str, ...]] = field(default_factory=dict)
    """The values to keep for some dimensions, spelt as they are stored. An age is any range, such as `25-44`."""
    hours_together: int = 1
    """Grouped by hour, so many make one group, whose key is its first."""
    with_unsplit: bool = True
    """Whether to read the daily reports that are not split as it needs. They never displace one that is."""

    @property
    def dimensions(self) -> list[Grouping]:
        """What a report must be split by to answer this."""
        return [name for name in SPLIT_COLUMNS if name in self.group_by or name in self.filters]


@dataclass(frozen=True)
class ReportOptions:
    """What a user says of a file that does not say it itself."""

    currency: str | None = None
    period: Period | None = None
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None
    encoding: Encoding | None = None
    columns: Columns = field(default_factory=dict)
    """Corrections to the columns that would be read. An empty header leaves its field unread."""
    saved_columns: Mapping[str, Columns] = field(default_factory=dict)
    """Whole mappings, by the signature of the headers that each is for."""


class Part(NamedTuple):
    """The sums of rows that have one currency and know the same measures."""

    currency: str
    amounts: Mapping[Metric, Decimal]

    @classmethod
    def of(cls, currency: str, known: int, sums: Sequence[Decimal | int]) -> Self:
        """`sums` begins with the measures in their order, and `known` has a bit for each."""
        return cls(currency, {name: Decimal(sums[bit]) for bit, name in enumerate(MEASURES) if known >> bit & 1})


@dataclass(slots=True)
class Sums:
    """Keeps unlike rows apart, so that currencies are never added and an unknown is never taken for zero."""

    parts: list[Part] = field(default_factory=list)

    @classmethod
    def of(cls, many: Iterable["Sums"]) -> Self:
        merged: dict[tuple[str, ...], Part] = {}
        for sums in many:
            for currency, amounts in sums.parts:
                kind = (currency, *amounts)
                if earlier := merged.get(kind):
                    amounts = {name: amount + earlier.amounts[name] for name, amount in amounts.items()}
                merged[kind] = Part(currency, amounts)
        return cls(list(merged.values()))

    def __bool__(self) -> bool:
        return bool(self.parts)

    @property
    def currency(self) -> str | None:
        """None if there are several."""
        if len(self.parts) == 1:
            return self.parts[0].currency
        currencies = {part.currency for part in self.parts}
        return currencies.pop() if len(currencies) == 1 else None

    def by_currency(self) -> dict[str, "Sums"]:
        currencies = sorted({part.currency for part in self.parts})
        return {currency: Sums([part for part in self.parts if part.currency == currency]) for currency in currencies}

    def value(self, metric: Metric) -> Decimal | None:
        """None if no row knows it, if it would add currencies, or if it would divide by zero."""
        if len(self.parts) == 1 and metric not in RATIOS:
            return self.parts[0].amounts.get(metric)
        known = self._knowing(metric)
        if not known or (metric in NEED_ONE_CURRENCY and not self.currency):
            return None
        if ratio := RATIOS.get(metric):
            denominator = _total(known, ratio.denominator)
            return ratio.scale * _total(known, ratio.numerator) / denominator if denominator else None
        return _total(known, metric)

    def knows(self, metric: Metric) -> bool:
        return bool(self._knowing(metric))

    def knows_in_part(self, metric: Metric) -> bool:
        return 0 < len(self._knowing(metric)) < len(self.parts)

    def _knowing(self, metric: Metric) -> list[Part]:
        first, second = inputs_of(metric)
        return [part for part in self.parts if first in part.amounts and second in part.amounts]


def _total(parts: list[Part], metric: Metric) -> Decimal:
    return sum((part.amounts[metric] for part in parts), Decimal(0))


@dataclass(kw_only=True)
class Coverage:
    """The days and reports that an answer rests on."""

    days: set[date] = field(default_factory=set)
    """The days that the groups cover."""
    has_period_totals: bool = False
    """Whether some of the groups' figures come from period reports, which have no daily rows."""
    unused_periods: set[Period] = field(default_factory=set)
    """Period reports that touch the question's days but cannot be counted whole."""

    @property
    def span(self) -> Period | None:
        return Period(min(self.days), max(self.days)) if self.days else None


@dataclass(kw_only=True)
class Reading(Coverage):
    """What the data says to a question."""

    groups: dict[Key, Sums] = field(default_factory=dict)
    unsplit: Sums = field(default_factory=Sums)
    """What is left out because no report splits it as the question needs."""


class Exposure(NamedTuple):
    """The sums of daily rows that give their reach."""

    impressions: int
    summed_reach: int
    """Not a count of people: one person is in it once for each day and row that reached them."""

    @property
    def daily_frequency(self) -> Decimal:
        """The average daily frequency. A platform's frequency for the whole period is this or more."""
        return Decimal(self.impressions) / self.summed_reach


class ReportSlice(NamedTuple):
    """What one report holds for one campaign and one day, or one period."""

    campaign_id: str
    period: Period
    shape: str
    import_id: str
    usable: bool
    """Whether it is split as the question needs."""
    spend: Decimal
    version: int


def period_between(start: date | None, end: date | None) -> Period | None:
    """None if neither is given."""
    if not (start or end):
        return None
    if not (start and end and start <= end):
        raise Invalid(
            "Give both ends of a period, the start no later than the end.",
            "请同时给出起止日期，且开始日期不晚于结束日期。",
        )
    return Period(start, end)


def ages_in(band: str) -> range:
    """The ages in a band such as `18-24` or `65+`. There are none in a band such as `unknown`."""
    first, _, last = band.removesuffix("+").partition("-")
    if not (first.isdecimal() and (last.isdecimal() or band.endswith("+"))):
        return range(0)
    return range(int(first), min(int(last) if last.isdecimal() else OLDEST_AGE, OLDEST_AGE) + 1)
