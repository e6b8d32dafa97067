"""Reading performance data. The rule that reports are never added together lives here, and in `columns`."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache, wraps
from itertools import groupby
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import numpy as np

from adsteward.periods import DAY, Period
from adsteward.runtime import Runtime
from adsteward.warehouse import LARGEST_COLUMNS_KEPT
from adsteward_campaigns.queries import first_names
from adsteward_performance.columns import PART_COLUMNS, ColumnReading, Parts, chosen_rows, is_split_by
from adsteward_performance.sql.queries import PERIOD_REPORT, Report, Search, check_size
from adsteward_performance.tables import WAREHOUSE_SCHEMA
from adsteward_performance.types import (
    ALL_TIME,
    CALENDAR,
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

CAMPAIGN_DAYS_AT_A_TIME = 15_000
STORED_ROWS_AT_A_TIME = 1_000_000
LONGEST_SHARED_DAYS = 70

_MANY_VALUED: frozenset[Grouping] = frozenset({"ad_group", "ad", "creative", *TERMS})
_FEW_EXACT_ROWS, _FEW_ROWS = 200, 2_000  # which take less than handing them to a thread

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
    search = await Search.begin(runtime, workspace_id, question)
    found, unsplit = await _read(search)
    groups = await _soon(len(found.parts.table) <= _FEW_EXACT_ROWS, found.parts.exact, *question.group_by)
    return Reading(
        groups=groups,
        unsplit=unsplit.exact()[()] if len(unsplit.table) else Sums(),
        days=found.days,
        has_period_totals=found.has_period_totals,
        unused_periods=found.unused_periods,
    )


async def read_columns(runtime: Runtime, workspace_id: str, question: Question) -> ColumnReading:
    """The same groups as `read`, for when they are many and few will be shown. What is unsplit is not read."""
    found, _ = await _read(await Search.begin(runtime, workspace_id, replace(question, with_unsplit=False)))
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
    ids = tuple(campaign_ids) or ("",)
    question = Question(period, ("campaign", *levels, "date"), ids, {}, hours_together, with_unsplit=False)
    search = await Search.begin(runtime, workspace_id, question)
    pieces = []
    for piece in map(search.within, _pieces(period, at_a_time // len(ids))):
        if (sums := await _sums_without_choosing(piece, limited=False)) is None:
            sums = await _chosen_sums(piece)
        pieces.append(_split(sums, question)[0].select([*PART_COLUMNS, *question.group_by]))
    return await _soon(sum(map(len, pieces)) <= _FEW_ROWS, Parts.joined, pieces)


async def read_exposure(runtime: Runtime, workspace_id: str, question: Question) -> dict[Key, Exposure]:
    """For each group that has daily rows with a reach. Only files give one."""
    search = await Search.begin(runtime, workspace_id, question)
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
    search = await Search.begin(runtime, workspace_id, Question(campaign_ids=campaign_ids))
    rows = f"SELECT date, days FROM performance_rows WHERE {search.scope} AND known > 0"
    if not search.has_period_reports:  # then the two ends of the stored order tell it, however much lies between
        rows = " UNION ALL ".join(f"({rows} ORDER BY date {way} LIMIT 1)" for way in ("ASC", "DESC"))
    [(count, first, last)] = await search.rows(f"SELECT count(), min(date), max(date + days - 1) FROM ({rows})")
    return Period(first, last) if count else None


def _pieces(period: Period, days: int) -> Iterator[Period]:
    step = max(days, 1)
    for offset in range(0, max(period.days, 1), step):
        yield Period(period.start + offset * DAY, period.start + (min(offset + step, period.days) - 1) * DAY)


async def _soon(is_quick: bool, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return work(*args, **kwargs) if is_quick else await asyncio.to_thread(work, *args, **kwargs)


async def _count_campaigns(search: Search) -> int:
    _, count = await search.runtime.db.read(first_names, search.workspace_id, 1)
    return max(count, 1)


@dataclass
class _CampaignDays:
    """The chosen reports' sums for every campaign, on the days that have been asked about."""

    days: set[date] = field(default_factory=set)
    tables: list["pa.Table"] = field(default_factory=list)
    reports: set[Report] = field(default_factory=set)
    """All that those days have, chosen or not."""
    reading: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def sums(self, search: Search) -> "pa.Table | None":
        """None if they don't answer the question, or if that is cheaper to ask by itself."""
        question = search.question
        if question.filters or {*question.group_by} - {"campaign", "date"}:
            return None
        campaigns = await _count_campaigns(search)
        if not 0 < question.period.days <= LONGEST_SHARED_DAYS or 0 < len(question.campaign_ids) < campaigns / 2:
            return None
        async with self.reading:
            for is_held, run in groupby(question.period.dates(), self.days.__contains__):
                if not is_held:
                    await self._read(search, list(run), CAMPAIGN_DAYS_AT_A_TIME // campaigns)
        return await asyncio.to_thread(_asked_about, list(self.tables), question)

    def possible_reports(self, question: Question) -> list[Report] | None:
        """None unless all of its days have been read."""
        if not (0 < question.period.days <= len(self.days) and self.days.issuperset(question.period.dates())):
            return None
        return [each for each in self.reports if question.with_unsplit or is_split_by(each[0], question.dimensions)]

    async def _read(self, asked: Search, days: list[date], at_a_time: int) -> None:
        search = await Search.begin(asked.runtime, asked.workspace_id, Question(Period(days[0], days[-1])))
        for piece in _pieces(search.question.period, at_a_time):
            sums = await search.within(piece).sums_by_report()
            table, reports = await _soon(len(sums) <= _FEW_ROWS, _chosen_and_all, sums)
            self.tables.append(table)
            self.reports.update(reports)
            self.days.update(piece.dates())


def _chosen_and_all(sums: "pa.Table") -> tuple["pa.Table", list[Report]]:
    return chosen_rows(sums, ()), Parts(sums).grouped("shape", "import_id").keys


def _asked_about(tables: Sequence["pa.Table"], question: Question) -> "pa.Table":
    import pyarrow as pa
    import pyarrow.compute as pc

    wanted = (pc.field("date") >= question.period.start) & (pc.field("date") <= question.period.end)
    if question.campaign_ids:
        wanted &= pc.field("campaign").isin(question.campaign_ids)
    return pa.concat_tables(tables).filter(wanted)


async def _sums_without_choosing(search: Search, *, limited: bool) -> "pa.Table | None":
    """From shared days, or of the only report. With `usable`, and with `date` or a list of `days`."""
    question, reports = search.question, None
    if (shared := _shared.get()) is not None:
        if (sums := await shared[search.workspace_id].sums(search)) is not None:
            return sums
        reports = shared[search.workspace_id].possible_reports(question)
    # Choosing costs little for a few groups. For many, it pays to ask first whether there is a choice.
    many = _MANY_VALUED.intersection(question.dimensions) if limited else question.dimensions
    if many and (reports is None or len(reports) > 1):
        reports = await search.some_reports()
    return None if reports is None or len(reports) > 1 else await search.sums_of(reports, limited=limited)


async def _chosen_sums(search: Search) -> "pa.Table":
    sums = await search.sums_by_report()
    return await _soon(len(sums) <= _FEW_ROWS, chosen_rows, sums, search.question.dimensions)


async def _pieces_with_data(search: Search) -> list[Period]:
    """Choosing needs a row for each campaign and day, so a long period is read in pieces, which bounds the memory."""
    question = search.question
    campaigns = len(question.campaign_ids) or await _count_campaigns(search)
    if campaigns * question.period.days <= CAMPAIGN_DAYS_AT_A_TIME:
        return [question.period]
    pieces: defaultdict[int, list[date]] = defaultdict(list)
    stored = 0
    for day, count in await search.rows_by_day():
        pieces[stored // STORED_ROWS_AT_A_TIME].append(day)
        stored += count
    return [Period(days[0], days[-1]) for days in pieces.values()] or [question.period]


@dataclass(frozen=True)
class _Tally:
    """The groups of daily reports so far. Each table has `PART_COLUMNS` and the groupings."""

    counted: "pa.Table"
    unsplit: "pa.Table"
    days: frozenset[date]

    def __len__(self) -> int:
        return len(self.counted) + len(self.unsplit)


async def _tally(search: Search) -> _Tally:
    async def add(earlier: _Tally | None, sums: "pa.Table") -> _Tally:
        tally = await _soon(len(sums) + len(earlier or ()) <= _FEW_ROWS, _added, earlier, sums, search.question)
        check_size(tally)
        return tally

    async def piece_by_piece() -> _Tally:
        first, *rest = map(search.within, await _pieces_with_data(search))
        tally = await add(None, await _chosen_sums(first))
        for piece in rest:
            tally = await add(tally, await _chosen_sums(piece))
        return tally

    if (sums := await _sums_without_choosing(search, limited=True)) is not None:
        return await add(None, sums)
    key = repr((search.question, search.parameters))
    return await search.runtime.warehouse.kept(key, piece_by_piece, LARGEST_COLUMNS_KEPT)


def _added(earlier: _Tally | None, sums: "pa.Table", question: Question) -> _Tally:
    counted, unsplit = _split(sums, question)
    columns = [*PART_COLUMNS, *question.group_by]
    if "days" in sums.column_names:  # ClickHouse has added them up
        numbers = counted["days"].combine_chunks().flatten().unique().to_pylist()
        days = frozenset(ALL_TIME.start + number * DAY for number in numbers)
        return _Tally(counted.select(columns), unsplit.select(columns), days)

    def plus(before: "pa.Table", rows: "pa.Table") -> "pa.Table":
        return Parts.joined([before, rows.select(columns)]).added_up(*question.group_by).table if len(rows) else before

    nothing = sums.select(columns).slice(0, 0)
    earlier = _Tally(nothing, nothing, frozenset()) if earlier is None else earlier
    days = earlier.days.union(counted["date"].unique().to_pylist())
    return _Tally(plus(earlier.counted, counted), plus(earlier.unsplit, unsplit), days)


async def _read(search: Search) -> tuple[ColumnReading, Parts]:
    """The groups, and what is unsplit."""
    question, tally = search.question, await _tally(search)
    tables, coverage = [(tally.counted, tally.unsplit)], Coverage(days=set(tally.days))
    if search.has_period_reports:
        periods, coverage.unused_periods = await asyncio.to_thread(_choose_periods, await search.slices(), question)
        tables.append(await asyncio.to_thread(_split_periods, await search.period_sums(), periods, question))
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

    reports = Parts(sums).grouped(*PERIOD_REPORT)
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
