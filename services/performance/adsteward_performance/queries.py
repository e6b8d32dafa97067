"""Reading performance data. The rule that reports are never added together lives here."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterator, Sequence, Sized
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache, partial, wraps
from itertools import groupby
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import numpy as np
from sqlalchemy import Connection, bindparam, select

from adsteward.db.prepared import Prepared
from adsteward.errors import Invalid
from adsteward.periods import DAY, Period
from adsteward.runtime import Runtime
from adsteward.warehouse import Rows
from adsteward_campaigns.queries import first_names
from adsteward_performance.columns import PART_COLUMNS, ColumnReading, Parts, regrouped
from adsteward_performance.tables import WAREHOUSE_SCHEMA, imports
from adsteward_performance.types import (
    ALL_TIME,
    CALENDAR,
    MEASURES,
    SPLIT_COLUMNS,
    SYNCED,
    TERMS,
    Coverage,
    Exposure,
    Grouping,
    Key,
    Question,
    Reading,
    ReportSlice,
    Sums,
    ages_in,
)

if TYPE_CHECKING:
    import pyarrow as pa

__all__ = ["Parts", "Question", "Reading", "Sums", "data_span", "read", "read_columns", "read_days", "read_exposure"]

P = ParamSpec("P")
T = TypeVar("T")

MAX_GROUPS = 200_000
CAMPAIGN_DAYS_AT_A_TIME = 15_000
LONGEST_SHARED_DAYS = 70

_KEYS: dict[Grouping, str] = {
    "date": "toDate32(date)",  # some versions of ClickHouse give Arrow a plain `Date` as a number
    "week": "toDate32(toMonday(date))",
    "month": "toDate32(toStartOfMonth(date))",
    "campaign": "campaign_id",
    **SPLIT_COLUMNS,
}
_MANY_VALUED: frozenset[Grouping] = frozenset({"ad_group", "ad", "creative", *TERMS})
_QUICKER_THAN_A_THREAD = 200  # rows
# A workspace's slice is too small to share out: on two threads, merging their work takes longer than they save.
_ONE_THREAD = "SETTINGS max_threads = 1"
_SUMS = ", ".join(f"sum(assumeNotNull({name})) AS {name}_sum" for name in MEASURES)
_DAYS = "groupUniqArray(toUInt16(date))"  # as numbers, which are read far faster than dates
_USABLE = "hasAll(splitByChar(' ', shape), {dimensions:Array(String)})"
_DAILY = "days = 1 AND date BETWEEN {start:Date} AND {end:Date}"
_TOUCHING = "known > 0 AND date <= {end:Date} AND date + days > {start:Date}"

_PERIOD_REPORT = ("campaign_id", "first_day", "length", "import_id")

_VISIBLE_IMPORTS = Prepared(
    select(imports.c.id, imports.c.daily).where(
        imports.c.workspace_id == bindparam("workspace_id"),
        imports.c.visible,
        imports.c.start_date <= bindparam("end"),
        imports.c.end_date >= bindparam("start"),
    )
)


_shared: ContextVar["defaultdict[str, _CampaignDays] | None"] = ContextVar("days by workspace", default=None)


def sharing_days(analysis: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, Coroutine[Any, Any, T]]:
    """For one whose questions overlap. While it runs, a day's sums by campaign are read from ClickHouse only once."""

    @wraps(analysis)
    async def run(*args: P.args, **kwargs: P.kwargs) -> T:
        outer = _shared.get()
        token = _shared.set(defaultdict(_CampaignDays) if outer is None else outer)
        try:
            return await analysis(*args, **kwargs)
        finally:
            _shared.reset(token)

    return run


async def read(runtime: Runtime, workspace_id: str, question: Question) -> Reading:
    """Sum one report for each campaign and day."""
    search = await _Search.begin(runtime, workspace_id, question)
    found, unsplit = await _read(search)
    exact = partial(found.parts.exact, *question.group_by)
    groups = exact() if len(found.parts.table) <= _QUICKER_THAN_A_THREAD else await asyncio.to_thread(exact)
    return Reading(
        groups=groups,
        unsplit=unsplit.exact()[()] if len(unsplit.table) else Sums(),
        days=found.days,
        has_period_totals=found.has_period_totals,
        unused_periods=found.unused_periods,
    )


async def read_columns(runtime: Runtime, workspace_id: str, question: Question) -> ColumnReading:
    """The same groups as `read`, for when they are many and few will be shown. What is unsplit is not read."""
    found, _ = await _read(await _Search.begin(runtime, workspace_id, question, usable_only=True))
    return found


async def read_days(
    runtime: Runtime,
    workspace_id: str,
    period: Period,
    campaign_ids: Sequence[str],
    levels: Sequence[Grouping] = (),
    at_a_time: int = CAMPAIGN_DAYS_AT_A_TIME,
    *,
    hours_together: int = 1,
) -> Parts:
    """Daily rows by campaign, `levels` and date, however many. Reading in pieces bounds ClickHouse's memory."""
    # No id is empty, and a question that names no campaign would be about all of them.
    question = Question(period, ("campaign", *levels, "date"), tuple(campaign_ids) or ("",), {}, hours_together)
    pieces = []
    for days in _pieces(period, at_a_time // len(question.campaign_ids)):
        search = await _Search.begin(runtime, workspace_id, replace(question, period=days), usable_only=True)
        pieces.append(_split(await search.daily_sums(limited=False), question)[0])
    return Parts.joined(pieces)


async def read_exposure(runtime: Runtime, workspace_id: str, question: Question) -> dict[Key, Exposure]:
    """For each group that has daily rows with a reach. Only files give one."""
    search = await _Search.begin(runtime, workspace_id, question)
    ages = question.filters.get("age")
    groups: dict[Key, Exposure] = {}
    for impressions, reach, *keys in await search.exposures() if search.daily_files else ():
        if not ages or all(_band_against(keys.pop(), ages)):
            earlier = groups.get(tuple(keys), Exposure(0, 0))
            groups[tuple(keys)] = Exposure(earlier.impressions + impressions, earlier.summed_reach + reach)
    return groups


async def workspaces_split_by(runtime: Runtime, dimensions: Sequence[Grouping], since: date) -> list[str]:
    """Those with daily rows from that day on that are split by any of these."""
    sql = """
        SELECT DISTINCT workspace_id FROM performance_rows
        WHERE days = 1 AND date >= {since:Date} AND hasAny(splitByChar(' ', shape), {dimensions:Array(String)})
    """
    rows = await runtime.warehouse.select(sql, {"since": since, "dimensions": list(dimensions)}, WAREHOUSE_SCHEMA)
    return [workspace_id for (workspace_id,) in rows]


async def data_span(runtime: Runtime, workspace_id: str, campaign_ids: tuple[str, ...] = ()) -> Period | None:
    """From the first day that has data to the last."""
    search = await _Search.begin(runtime, workspace_id, Question(campaign_ids=campaign_ids))
    rows = f"SELECT date, days FROM performance_rows WHERE {search.scope} AND known > 0"
    if not search.has_period_reports:  # then the two ends of the stored order tell it, however much lies between
        rows = " UNION ALL ".join(f"({rows} ORDER BY date {way} LIMIT 1)" for way in ("ASC", "DESC"))
    [(count, first, last)] = await search.rows(f"SELECT count(), min(date), max(date + days - 1) FROM ({rows})")
    return Period(first, last) if count else None


def _pieces(period: Period, days: int) -> Iterator[Period]:
    step = max(days, 1)
    for offset in range(0, max(period.days, 1), step):
        yield Period(period.start + offset * DAY, period.start + (min(offset + step, period.days) - 1) * DAY)


@dataclass
class _CampaignDays:
    """The chosen reports' sums for every campaign, on the days that have been asked about."""

    days: set[date] = field(default_factory=set)
    tables: list["pa.Table"] = field(default_factory=list)
    reading: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def sums(self, runtime: Runtime, workspace_id: str, question: Question) -> "pa.Table | None":
        """None if they don't answer the question, or if that is cheaper to ask by itself."""
        if question.filters or {*question.group_by} - {"campaign", "date"}:
            return None
        _, campaigns = await runtime.db.read(first_names, workspace_id, 1)
        if not 0 < question.period.days <= LONGEST_SHARED_DAYS or 0 < len(question.campaign_ids) < campaigns / 2:
            return None
        async with self.reading:
            for is_held, run in groupby(question.period.dates(), self.days.__contains__):
                if not is_held:
                    await self._read(runtime, workspace_id, list(run), CAMPAIGN_DAYS_AT_A_TIME // max(campaigns, 1))
        return await asyncio.to_thread(regrouped, list(self.tables), question)

    async def _read(self, runtime: Runtime, workspace_id: str, days: list[date], at_a_time: int) -> None:
        for piece in _pieces(Period(days[0], days[-1]), at_a_time):
            search = await _Search.begin(runtime, workspace_id, Question(piece, ("campaign", "date")))
            self.tables.append(await search.stored_sums(limited=False))
            self.days.update(piece.dates())


@dataclass(frozen=True)
class _Search:
    """The SQL for one question. Only names from this service enter its text: every value is a parameter.

    Each query for sums ends its rows with: matched, currency, known, the five sums, and the keys.
    """

    runtime: Runtime
    question: Question
    parameters: dict[str, object]
    daily_files: int
    has_period_reports: bool
    usable_only: bool
    """Whether to pass over daily reports that are not split as the question needs. They never displace one that is."""

    @classmethod
    async def begin(
        cls, runtime: Runtime, workspace_id: str, question: Question, *, usable_only: bool = False
    ) -> "_Search":
        start, end = (
            min(max(day, ALL_TIME.start), ALL_TIME.end) for day in (question.period.start, question.period.end)
        )
        within = {"workspace_id": workspace_id, "start": start, "end": end}
        files = await runtime.db.read(_visible_imports, within)
        parameters: dict[str, object] = {
            **within,
            "import_ids": ["", *files],
            "campaign_ids": list(question.campaign_ids),
            "dimensions": question.dimensions,
            **{f"{name}_values": list(values) for name, values in question.filters.items()},
        }
        return cls(runtime, question, parameters, sum(files.values()), not all(files.values()), usable_only)

    @property
    def scope(self) -> str:
        scope = "workspace_id = {workspace_id:String} AND import_id IN {import_ids:Array(String)}"
        return scope + (" AND campaign_id IN {campaign_ids:Array(String)}" if self.question.campaign_ids else "")

    async def rows(self, sql: str) -> Rows:
        found = await self.runtime.warehouse.select(f"{sql} LIMIT {MAX_GROUPS + 1}", self.parameters, WAREHOUSE_SCHEMA)
        _check_size(found)
        return found

    async def daily_sums(self, *, limited: bool = True) -> "pa.Table":
        """With the columns `usable`, whether a row's report is, and `days`."""
        shared, workspace_id = _shared.get(), str(self.parameters["workspace_id"])
        sums = None if shared is None else await shared[workspace_id].sums(self.runtime, workspace_id, self.question)
        if sums is None:
            return await self.stored_sums(limited=limited)
        if limited:
            _check_size(sums)
        return sums

    async def stored_sums(self, *, limited: bool) -> "pa.Table":
        search, sql = self, self._sums_of_chosen_reports()
        # Choosing costs little for a few groups. For many, it pays to ask first whether there is a choice.
        dimensions = self.question.dimensions
        many = _MANY_VALUED.intersection(dimensions) if limited else dimensions
        if many and len(reports := await self._some_reports()) < 2:
            shape, import_id = reports[0] if reports else ("", "")
            search = replace(
                self, parameters=self.parameters | {"shape": shape, "import_ids": [import_id][: len(reports)]}
            )
            sql = self._sums(f"{_USABLE} AS usable, {_DAYS}", "usable", _DAILY, "shape = {shape:String}")
        return await search._columns(sql, ["usable", "days"], limited=limited)

    async def period_sums(self) -> "pa.Table":
        """With the columns in `_PERIOD_REPORT`."""
        report = "campaign_id, date, days, import_id"
        sql = self._sums("campaign_id, toDate32(date), days, import_id", report, f"{_TOUCHING} AND days > 1")
        return await self._columns(sql, _PERIOD_REPORT, limited=True)

    async def slices(self) -> list[ReportSlice]:
        """The period reports, and the daily ones of the same campaigns."""
        found = await self.rows(f"""
            SELECT campaign_id, date, days, shape, import_id, {_USABLE}, sum(assumeNotNull(spend)), max(version)
            FROM performance_rows
            WHERE {self.scope} AND {_TOUCHING} AND campaign_id IN (
                SELECT campaign_id FROM performance_rows WHERE {self.scope} AND {_TOUCHING} AND days > 1
            )
            GROUP BY campaign_id, date, days, shape, import_id
        """)
        return [ReportSlice(id_, Period(day, day + (days - 1) * DAY), *rest) for id_, day, days, *rest in found]

    async def exposures(self) -> Rows:
        """Impressions, reach and the keys, from the least split report: it counts the fewest people twice."""
        keys = [f"{expression} AS {key}" for key, expression in self._keys.items()]
        return await self.rows(f"""
            WITH latest_of_each_shape AS (
                SELECT campaign_id, date, shape, import_id, max(reach) AS reached, max(version) AS newest
                FROM performance_rows
                WHERE {self.scope} AND {_DAILY} AND {_USABLE}
                GROUP BY campaign_id, date, shape, import_id
                ORDER BY newest DESC
                LIMIT 1 BY campaign_id, date, shape
            )
            SELECT {", ".join(["sum(assumeNotNull(impressions))", "sum(reach)", *keys])}
            FROM performance_rows
            WHERE {self.scope} AND {_DAILY} AND {self._matched} AND reach > 0 AND impressions > 0
                AND (campaign_id, date, import_id) IN (
                    SELECT campaign_id, date, import_id FROM latest_of_each_shape WHERE reached > 0
                    ORDER BY countSubstrings(shape, ' '), newest DESC
                    LIMIT 1 BY campaign_id, date
                )
            GROUP BY ALL
            HAVING count() > 0
        """)

    async def _columns(self, sql: str, leading: Sequence[str], *, limited: bool) -> "pa.Table":
        sql = f"{sql} {f'LIMIT {MAX_GROUPS + 1}' if limited else ''} {_ONE_THREAD}"
        found = await self.runtime.warehouse.select_columns(sql, self.parameters, WAREHOUSE_SCHEMA)
        if limited:
            _check_size(found)
        names = [*leading, "matched", *PART_COLUMNS, *self.question.group_by]
        return found.rename_columns([*names, "band"] if "age" in self.question.filters else names)

    async def _some_reports(self) -> Rows:
        """Two of the daily reports, or all if there are fewer."""
        rows = f"FROM performance_rows WHERE {self.scope} AND {_DAILY} AND {self._shapes}"
        return await self.rows(f"SELECT * FROM (SELECT DISTINCT shape, import_id {rows} LIMIT 2)")

    @property
    def _shapes(self) -> str:
        return _USABLE if self.usable_only and self.question.dimensions else "true"

    @property
    def _matched(self) -> str:
        exact = (name for name in self.question.filters if name != "age")
        return " AND ".join(f"{SPLIT_COLUMNS[name]} IN {{{name}_values:Array(String)}}" for name in exact) or "true"

    @property
    def _keys(self) -> dict[str, str]:
        """An age filter adds the band as a last key, and is applied afterwards."""
        by_age: list[Grouping] = ["age"] if "age" in self.question.filters else []
        hours = self.question.hours_together
        keys = _KEYS | {"hour": f"hour - hour % {hours:d}"} if hours > 1 else _KEYS
        return {f"key{n}": keys[name] for n, name in enumerate([*self.question.group_by, *by_age])}

    def _sums(self, leading: str, grouped_by: str, condition: str, shapes: str = "true") -> str:
        # Filters are a key and no condition, since a report is chosen by all of its rows.
        keys = [f"{expression} AS {key}" for key, expression in self._keys.items()]
        return f"""
            SELECT {leading}, {self._matched} AS matched, currency, known, {", ".join([_SUMS, *keys])}
            FROM performance_rows FINAL
            {"" if shapes == "true" else f"PREWHERE {shapes}"}
            WHERE {self.scope} AND {condition}
            GROUP BY {", ".join([grouped_by, "matched", "currency", "known", *self._keys])}
        """

    def _sums_of_chosen_reports(self) -> str:
        report = "campaign_id, date, shape, import_id"
        sums = [f"{name}_sum" for name in MEASURES]
        fields = ["matched", "currency", "known", *sums, *self._keys]
        outputs = (f"sum(part.{n})" if name in sums else f"part.{n}" for n, name in enumerate(fields, 1))
        return f"""
            WITH latest_of_each_shape AS (
                SELECT campaign_id, date, shape, {_USABLE} AS usable, bitCount(groupBitOr(known)) AS measures,
                    toFloat64(sum(spend_sum)) AS spent, sum(impressions_sum) AS shown,
                    groupArray(({", ".join(fields)})) AS parts
                FROM ({self._sums(f"{report}, max(version) AS newest", report, _DAILY, self._shapes)})
                GROUP BY {report}
                ORDER BY max(newest) DESC
                LIMIT 1 BY campaign_id, date, shape
            ), most_complete AS (
                SELECT date, usable, parts
                FROM latest_of_each_shape
                WHERE measures > 0
                -- Reports round their rows, so one within 1% of the greatest spend is as complete.
                QUALIFY shape = '{SYNCED}' OR spent >= 0.99 * max(spent) OVER (PARTITION BY campaign_id, date, usable)
                ORDER BY usable DESC, shape = '{SYNCED}' DESC,
                    measures DESC, spent DESC, shown DESC, length(shape), shape
                LIMIT 1 BY campaign_id, date
            )
            SELECT usable, {_DAYS}, {", ".join(outputs)}
            FROM most_complete ARRAY JOIN parts AS part
            GROUP BY ALL
        """


def _visible_imports(connection: Connection, within: dict[str, Any]) -> dict[str, bool]:
    return {row.id: row.daily for row in _VISIBLE_IMPORTS.rows(connection, **within)}


def _check_size(groups: Sized) -> None:
    if len(groups) > MAX_GROUPS:
        raise Invalid(
            f"That makes more than {MAX_GROUPS:,} groups. Ask for fewer days, campaigns or groupings.",
            f"分组超过 {MAX_GROUPS:,} 个。请缩小日期、投放计划或分组的范围。",
        )


async def _read(search: _Search) -> tuple[ColumnReading, Parts]:
    """The groups, and what is unsplit."""
    question, sums = search.question, await search.daily_sums()
    tables = [_split(sums, question)]
    numbers = tables[0][0]["days"].combine_chunks().flatten().unique().to_pylist()
    coverage = Coverage(days={ALL_TIME.start + number * DAY for number in numbers})
    if search.has_period_reports:
        chosen, coverage.unused_periods = await asyncio.to_thread(_choose_periods, await search.slices(), question)
        tables.append(await asyncio.to_thread(_split_periods, await search.period_sums(), chosen, question))
        for first, length in Parts(tables[1][0]).grouped("first_day", "length").keys:
            coverage.days |= set(Period(first, first + (length - 1) * DAY).dates())
            coverage.has_period_totals = True
    counted, unsplit = zip(*tables, strict=True)
    columns = [*PART_COLUMNS, *question.group_by]
    parts, rest = (Parts.joined([table.select(columns) for table in each]) for each in (counted, unsplit))
    return ColumnReading(parts=parts, **vars(coverage)), rest


def _split(sums: "pa.Table", question: Question) -> tuple["pa.Table", "pa.Table"]:
    """The rows that count, and those whose report is not split as the question needs."""
    usable, matched, known = (sums[name].to_numpy().astype(bool) for name in ("usable", "matched", "known"))
    if ages := question.filters.get("age"):
        bands = [_band_against(band, ages) for band in sums["band"].to_pylist()]
        touches, inside = np.array(bands, bool).reshape(-1, 2).T
        matched &= touches
        usable &= inside | ~matched
    if (counted := known & usable & matched).all():
        return sums, sums.slice(0, 0)
    return sums.filter(counted), sums.filter(known & ~usable)


@lru_cache(maxsize=1024)
def _band_against(band: str, wanted: tuple[str, ...]) -> tuple[bool, bool]:
    """Whether some of the band is wanted, and whether all of it is."""
    if band in wanted:
        return True, True
    ages, wanted_ages = set(ages_in(band)), {age for each in wanted for age in ages_in(each)}
    return bool(ages & wanted_ages), ages <= wanted_ages


def _split_periods(
    sums: "pa.Table", chosen: dict[Key, ReportSlice], question: Question
) -> tuple["pa.Table", "pa.Table"]:
    """As `_split`, of the chosen reports alone."""
    import pyarrow as pa

    reports = Parts(sums).grouped(*_PERIOD_REPORT)
    found = [chosen.get(key) for key in reports.keys]
    usable = pa.array([bool(each and each.usable) for each in found], pa.bool_())
    sums = sums.append_column("usable", usable.take(reports.numbers))
    return _split(sums.filter(np.array([each is not None for each in found], bool)[reports.numbers]), question)


def _choose_periods(slices: list[ReportSlice], question: Question) -> tuple[dict[Key, ReportSlice], set[Period]]:
    """A period's figures cannot be shared out among its days, so it counts whole or not at all. Daily rows go first."""
    taken: defaultdict[tuple[str, bool], set[date]] = defaultdict(set)
    latest: dict[tuple[str, Period, str], ReportSlice] = {}
    for each in sorted(slices, key=lambda each: each.version):
        if each.period.days == 1:
            taken[each.campaign_id, each.usable].add(each.period.start)
        else:
            latest[each.campaign_id, each.period, each.shape] = each
    chosen: dict[Key, ReportSlice] = {}
    unused = []
    for each in sorted(latest.values(), key=lambda each: (each.usable, each.spend, each.version), reverse=True):
        days = set(each.period.dates())
        rivals = taken[each.campaign_id, True] | taken[each.campaign_id, each.usable]
        if _fits(each.period, question) and days.isdisjoint(rivals):
            chosen[each.campaign_id, each.period.start, each.period.days, each.import_id] = each
            taken[each.campaign_id, each.usable] |= days
        else:
            unused.append(each)
    # One whose days are all counted from other reports is not missed.
    asked = question.period
    return chosen, {
        each.period
        for each in unused
        if set(replace(each.period.until(asked.end), start=max(each.period.start, asked.start)).dates())
        - taken[each.campaign_id, True]
        - taken[each.campaign_id, False]
    }


def _fits(period: Period, question: Question) -> bool:
    """Whether it lies inside the question's days, and inside one group of them."""
    first = period.start
    bounds = {"date": Period(first, first), "week": Period.week_of(first), "month": Period.month_of(first)}
    limits = [question.period, *(bounds[name] for name in question.group_by if name in CALENDAR)]
    return all(limit.start <= period.start and period.end <= limit.end for limit in limits)
