"""Many sums at once, as columns. Statistics take floats from them, and what is shown takes exact `Sums`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from adsteward_performance.types import (
    MEASURES,
    MONEY,
    STORED_PLACES,
    SYNCED,
    Coverage,
    Grouping,
    Key,
    Measure,
    Part,
    Sums,
)

if TYPE_CHECKING:
    import pyarrow as pa

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

PART_COLUMNS = ("currency", "known", *MEASURES)
AS_COMPLETE = 0.99
"""Reports round their rows, so one with this share of the greatest spend is as complete."""


@dataclass(frozen=True)
class Parts:
    """A row for each `Part`: the columns in `PART_COLUMNS`, and one named for each grouping."""

    table: "pa.Table"

    @classmethod
    def joined(cls, tables: Sequence["pa.Table"]) -> Self:
        import pyarrow as pa

        return cls(pa.concat_tables(tables, promote_options="default").combine_chunks())

    def __getitem__(self, measure: Measure) -> Floats:
        """NaN in a row that does not know it."""
        if measure not in self._floats:
            # Arrow's conversion may be off in the last bit, which matters beside a threshold.
            amounts = self.table[measure].cast("float64", safe=False).to_numpy().round(STORED_PLACES)
            knows = self.table["known"].to_numpy() >> MEASURES.index(measure) & 1
            self._floats[measure] = np.where(knows, amounts, np.nan)
        return self._floats[measure]

    def days_since(self, start: date) -> Indices:
        days: Indices = (self.table["date"].to_numpy() - np.datetime64(start)).astype(np.intp)
        return days

    def grouped(self, *columns: str) -> "Groups":
        return reduce(Groups.split, map(self._grouped_by, columns))

    def added_up(self, *columns: str) -> Self:
        """With one row for each group's `Part`."""
        keys = ["currency", "known", *columns]
        sums = self.table.group_by(keys, use_threads=False).aggregate([(name, "sum") for name in MEASURES])
        return type(self)(sums.rename_columns([*keys, *MEASURES]).select([*PART_COLUMNS, *columns]))

    def total(self, rows: Indices) -> Sums:
        import pyarrow.compute as pc

        kinds, sums = self._kinds.numbers[rows], Sums()
        for kind in dict.fromkeys(kinds.tolist()):
            (currency, known), alike = self._kinds.keys[kind], self._amounts.take(rows[kinds == kind])
            sums.parts.append(Part.of(currency, known, [pc.sum(each).as_py() for each in alike.columns]))
        return sums

    def exact(self, *columns: str) -> dict[Key, Sums]:
        """Every group's sums. This takes far longer for each row than anything else here."""
        groups: dict[Key, Sums] = {}
        for currency, known, *rest in zip(
            *(self.table[name].to_pylist() for name in (*PART_COLUMNS, *columns)), strict=True
        ):
            groups.setdefault(tuple(rest[len(MEASURES) :]), Sums()).parts.append(Part.of(currency, known, rest))
        return groups

    def _grouped_by(self, column: str) -> "Groups":
        values = self.table[column].combine_chunks().dictionary_encode()
        return Groups(self, (column,), *_numbered(values.indices.to_numpy().astype(np.intp)))

    @cached_property
    def currencies(self) -> "Groups":
        return self.grouped("currency")

    @cached_property
    def _kinds(self) -> "Groups":
        return self.grouped("currency", "known")

    @cached_property
    def _amounts(self) -> "pa.Table":
        return self.table.select(MEASURES)

    @cached_property
    def _floats(self) -> dict[Measure, Floats]:
        return {}


def is_split_by(shape: str, dimensions: Collection[Grouping]) -> bool:
    return set(shape.split()).issuperset(dimensions)


def chosen_rows(sums: "pa.Table", dimensions: Collection[Grouping]) -> "pa.Table":
    """The chosen reports' rows of `Search.sums_by_report`, with `usable`: whether a report has the dimensions."""
    parts = Parts(sums)
    days, shapes = parts.grouped("campaign", "date"), parts.grouped("shape")
    reports = days.split(shapes).split(parts.grouped("import_id"))
    day, shape = days.numbers[reports.firsts], shapes.numbers[reports.firsts]

    names = [name for (name,) in shapes.keys]
    plainest = sorted(names, key=lambda name: (len(name), name))
    usable = np.array([is_split_by(name, dimensions) for name in names], bool)[shape]
    synced = np.array([name == SYNCED for name in names], bool)[shape]
    plainness = -np.array([plainest.index(name) for name in names], int)[shape]
    version, known = reports.folded(np.maximum, "version"), reports.folded(np.bitwise_or, "known")
    spent = reports.added(np.nan_to_num(parts["spend"])).round(STORED_PLACES)
    shown = reports.added(np.nan_to_num(parts["impressions"]))

    # A newer file hides the older ones of its shape, also on a day for which it has no figures.
    latest = _best(np.arange(len(reports)), day * len(names) + shape, version)
    rivals = latest[known[latest] > 0]
    contest, greatest = (2 * day + usable)[rivals], np.zeros(2 * len(days))
    np.maximum.at(greatest, contest, spent[rivals])
    complete = rivals[synced[rivals] | (spent[rivals] >= AS_COMPLETE * greatest[contest])]
    won = np.zeros(len(reports), bool)
    won[_best(complete, day, usable, synced, np.bitwise_count(known), spent, shown, plainness)] = True

    rows = sums.drop_columns(["shape", "import_id", "version"]).append_column("usable", [usable[reports.numbers]])
    return rows.filter(won[reports.numbers])


def _best(among: Indices, groups: Indices, *merits: NDArray[Any]) -> Indices:
    """One of each group: the greatest by the first merit, and in a tie by the next."""
    ranked = among[np.lexsort([each[among] for each in (*reversed(merits), groups)])]
    return np.compress(np.diff(groups[ranked], append=-1) != 0, ranked)


def _numbered(values: Indices) -> tuple[Indices, Indices]:
    """As `np.unique` gives a row for each distinct value and each row's rank. Small values need no sorting."""
    if values.max(initial=0) > 4 * len(values):
        return np.unique(values, return_index=True, return_inverse=True)[1:]
    present = np.bincount(values) > 0
    numbers, rows = (np.cumsum(present) - 1)[values], np.zeros(present.sum(), np.intp)
    rows[numbers] = np.arange(len(values))
    return rows, numbers


@dataclass(frozen=True)
class Groups:
    parts: Parts
    columns: tuple[str, ...]
    firsts: Indices
    """One row of each group."""
    numbers: Indices
    """For each row, its place in `keys`."""

    def __len__(self) -> int:
        return len(self.firsts)

    @cached_property
    def keys(self) -> list[tuple[Any, ...]]:
        return list(zip(*(self.parts.table[name].take(self.firsts).to_pylist() for name in self.columns), strict=True))

    def keys_in(self, rows: Indices) -> list[tuple[Any, ...]]:
        return [self.keys[number] for number in np.flatnonzero(np.bincount(self.numbers[rows]))]

    def places_in(self, others: "Groups") -> Indices:
        """Each group's number among others of the same columns, or -1."""
        keys = [each.parts.table.select(self.columns).take(each.firsts) for each in (others, self)]
        both = Parts.joined(keys).grouped(*self.columns)
        places = np.full(len(both), -1)
        places[both.numbers[: len(others)]] = np.arange(len(others))
        return places[both.numbers[len(others) :]]

    def split(self, by: "Groups") -> "Groups":
        return Groups(self.parts, self.columns + by.columns, *_numbered(self.numbers * len(by) + by.numbers))

    def added(self, amounts: Floats) -> Floats:
        """One sum for each group, from one amount for each row."""
        return np.bincount(self.numbers, amounts, len(self)).astype(float)

    def folded(self, by: np.ufunc, column: str) -> NDArray[Any]:
        """A column's values in each group, combined from zero on."""
        values = self.parts.table[column].to_numpy()
        folded = np.zeros(len(self), values.dtype)
        by.at(folded, self.numbers, values)
        return folded

    def values(self, measure: Measure) -> Floats:
        """As `Sums.value` gives them, with zero for None."""
        values = self.added(np.nan_to_num(self.parts[measure]))
        if measure in MONEY:
            currencies, one_of_each = self.parts.currencies.numbers, np.zeros(len(self), np.intp)
            one_of_each[self.numbers] = currencies
            values[self.numbers[currencies != one_of_each[self.numbers]]] = 0
        return values

    def rows(self, number: int) -> Indices:
        order, bounds = self._sorted
        return order[bounds[number] : bounds[number + 1]]

    def total(self, number: int) -> Sums:
        return self.parts.total(self.rows(number))

    @cached_property
    def _sorted(self) -> tuple[Indices, Indices]:
        order = np.argsort(self.numbers, kind="stable")
        return order, np.searchsorted(self.numbers[order], np.arange(len(self) + 1))


@dataclass(kw_only=True)
class ColumnReading(Coverage):
    parts: Parts
