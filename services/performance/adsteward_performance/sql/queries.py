"""The SQL behind a question about performance data."""

from collections.abc import Collection, Sequence, Sized
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING, Any

import numpy as np
from sqlalchemy import Connection, bindparam, select

from adsteward.db.prepared import Prepared
from adsteward.errors import Invalid
from adsteward.periods import DAY, Period
from adsteward.runtime import Runtime
from adsteward.warehouse import Rows
from adsteward_performance.columns import PART_COLUMNS, is_split_by
from adsteward_performance.tables import WAREHOUSE_SCHEMA, imports
from adsteward_performance.types import (
    ALL_TIME,
    MEASURES,
    SPLIT_COLUMNS,
    Grouping,
    Question,
    ReportSlice,
)

if TYPE_CHECKING:
    import pyarrow as pa

MAX_GROUPS = 200_000

_KEYS: dict[Grouping, str] = {
    "date": "toDate32(date)",  # some versions of ClickHouse give Arrow a plain `Date` as a number
    "week": "toDate32(toMonday(date))",
    "month": "toDate32(toStartOfMonth(date))",
    "campaign": "campaign_id",
    **SPLIT_COLUMNS,
}
# A workspace's slice is too small to share out: on two threads, merging their work takes longer than they save.
_ONE_THREAD = "SETTINGS max_threads = 1"
_SUMS = ", ".join(f"sum(assumeNotNull({name}))" for name in MEASURES)
_DAYS = "groupUniqArray(toUInt16(date))"  # as numbers, which are read far faster than dates
_USABLE = "hasAll(splitByChar(' ', shape), {dimensions:Array(String)})"
_DAILY = "days = 1 AND date BETWEEN {start:Date} AND {end:Date}"
_TOUCHING = "known > 0 AND date <= {end:Date} AND date + days > {start:Date}"

PERIOD_REPORT = ("campaign_id", "first_day", "length", "import_id")

Report = tuple[str, str]
"""A shape and an import's id."""

_VISIBLE_IMPORTS = Prepared(
    select(imports.c.id, imports.c.daily).where(
        imports.c.workspace_id == bindparam("workspace_id"),
        imports.c.visible,
        imports.c.start_date <= bindparam("end"),
        imports.c.end_date >= bindparam("start"),
    )
)


@dataclass(frozen=True)
class Search:
    """The SQL for one question. Only names from this service enter its text: every value is a parameter.

    Each query for sums ends its rows with: matched, currency, known, the five sums, and the keys.
    """

    runtime: Runtime
    workspace_id: str
    question: Question
    parameters: dict[str, object]
    daily_files: int
    has_period_reports: bool

    @classmethod
    async def begin(cls, runtime: Runtime, workspace_id: str, question: Question) -> "Search":
        start, end = _storable(question.period.start), _storable(question.period.end)
        within = {"workspace_id": workspace_id, "start": start, "end": end}
        files = await runtime.db.read(_visible_imports, within)
        parameters: dict[str, object] = {
            **within,
            "import_ids": ["", *files],
            "campaign_ids": list(question.campaign_ids),
            "dimensions": question.dimensions,
            **{f"{name}_values": list(values) for name, values in question.filters.items()},
        }
        return cls(runtime, workspace_id, question, parameters, sum(files.values()), not all(files.values()))

    def within(self, days: Period) -> "Search":
        """For some of its days, with the same files visible."""
        ends = {"start": _storable(days.start), "end": _storable(days.end)}
        return replace(self, question=replace(self.question, period=days), parameters=self.parameters | ends)

    @property
    def scope(self) -> str:
        scope = "workspace_id = {workspace_id:String} AND import_id IN {import_ids:Array(String)}"
        return scope + (" AND campaign_id IN {campaign_ids:Array(String)}" if self.question.campaign_ids else "")

    async def rows(self, sql: str) -> Rows:
        found = await self.runtime.warehouse.select(f"{sql} LIMIT {MAX_GROUPS + 1}", self.parameters, WAREHOUSE_SCHEMA)
        check_size(found)
        return found

    async def some_reports(self) -> list[Report]:
        """Two of the daily reports, or all if there are fewer."""
        found = await self.rows(f"SELECT * FROM (SELECT DISTINCT shape, import_id FROM {self._daily_rows} LIMIT 2)")
        return [(shape, import_id) for shape, import_id in found]

    async def rows_by_day(self) -> Rows:
        """Each day that has daily rows, in order, and how many are stored."""
        return await self.rows(f"SELECT date, count() FROM {self._daily_rows} GROUP BY date ORDER BY date")

    async def sums_of(self, only: Collection[Report], *, limited: bool) -> "pa.Table":
        """Of the one daily report, if there is any. With `usable`, and if `limited` with each group's `days`."""
        shape, _ = next(iter(only), ("", ""))
        report = {"shape": shape, "import_ids": [import_id for _, import_id in only]}
        sql = self._sums([_DAYS] * limited, [], _DAILY, "shape = {shape:String}")
        search = replace(self, parameters=self.parameters | report)
        sums = await search._columns(sql, ["days"] * limited, limited=limited)
        return sums.append_column("usable", [np.full(len(sums), is_split_by(shape, self.question.dimensions))])

    async def sums_by_report(self) -> "pa.Table":
        """For each campaign and day too, whatever the question groups by. With `shape`, `import_id` and `version`."""
        groupings: list[Grouping] = ["campaign", "date", *self.question.group_by]
        search = replace(self, question=replace(self.question, group_by=tuple(dict.fromkeys(groupings))))
        sql = search._sums(["shape", "import_id", "max(version)"], ["shape", "import_id"], _DAILY, self._shapes)
        return await search._columns(sql, ["shape", "import_id", "version"], limited=False)

    async def period_sums(self) -> "pa.Table":
        """With the columns in `PERIOD_REPORT`."""
        report = ["campaign_id", "date", "days", "import_id"]
        sql = self._sums(["campaign_id", "toDate32(date)", "days", "import_id"], report, f"{_TOUCHING} AND days > 1")
        return await self._columns(sql, PERIOD_REPORT, limited=True)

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
            check_size(found)
        names = [*leading, "matched", *PART_COLUMNS, *self.question.group_by]
        return found.rename_columns([*names, "band"] if "age" in self.question.filters else names)

    @property
    def _daily_rows(self) -> str:
        return f"performance_rows WHERE {self.scope} AND {_DAILY} AND {self._shapes}"

    @property
    def _shapes(self) -> str:
        return _USABLE if self.question.dimensions and not self.question.with_unsplit else "true"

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

    def _sums(self, leading: list[str], grouped_by: list[str], condition: str, shapes: str = "true") -> str:
        # Filters are a key and no condition, since a report is chosen by all of its rows.
        keys = [f"{expression} AS {key}" for key, expression in self._keys.items()]
        return f"""
            SELECT {", ".join([*leading, f"{self._matched} AS matched", "currency", "known", _SUMS, *keys])}
            FROM performance_rows FINAL
            {"" if shapes == "true" else f"PREWHERE {shapes}"}
            WHERE {self.scope} AND {condition}
            GROUP BY {", ".join([*grouped_by, "matched", "currency", "known", *self._keys])}
        """


def _storable(day: date) -> date:
    return min(max(day, ALL_TIME.start), ALL_TIME.end)


def _visible_imports(connection: Connection, within: dict[str, Any]) -> dict[str, bool]:
    return {row.id: row.daily for row in _VISIBLE_IMPORTS.rows(connection, **within)}


def check_size(groups: Sized) -> None:
    if len(groups) > MAX_GROUPS:
        raise Invalid(
            f"That makes more than {MAX_GROUPS:,} groups. Ask for fewer days, campaigns or groupings.",
            f"分组超过 {MAX_GROUPS:,} 个。请缩小日期、投放计划或分组的范围。",
        )
