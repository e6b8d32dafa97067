"""Many sums at once, as columns. Statistics take floats from them, and what is shown takes exact `Sums`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from adsteward_performance.types import MEASURES, MONEY, STORED_PLACES, Coverage, Key, Measure, Part, Question, Sums

if TYPE_CHECKING:
    import pyarrow as pa

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

PART_COLUMNS = ("currency", "known", *MEASURES)


@dataclass(frozen=True)
class Parts:
    """A row for each `Part`: the columns in `PART_COLUMNS`, and one named for each grouping."""

    table: "pa.Table"

    @classmethod
    def joined(cls, tables: Sequence["pa.Table"]) -> Self:
        import pyarrow as pa

        return cls(pa.concat_tables(tables).combine_chunks())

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
        numbers = firsts = np.zeros(len(self.table), np.intp)
        for name in columns:
            values = self.table[name].combine_chunks().dictionary_encode()
            pairs = numbers * len(values.dictionary) + values.indices.to_numpy()
            firsts, numbers = _numbered(pairs)
        return Groups(
            self, list(zip(*(self.table[name].take(firsts).to_pylist() for name in columns), strict=True)), numbers
        )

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


def regrouped(tables: Sequence["pa.Table"], question: Question) -> "pa.Table":
    """Sums by campaign and date, cut down to the question's and added up as it groups them."""
    import pyarrow as pa
    import pyarrow.compute as pc

    sums = pa.concat_tables(tables)
    names = ["usable", "days", "matched", *PART_COLUMNS, *question.group_by]
    wanted = (pc.field("date") >= question.period.start) & (pc.field("date") <= question.period.end)
    if question.campaign_ids:
        wanted &= pc.field("campaign").isin(question.campaign_ids)
    sums = sums.filter(wanted)
    sums = sums.append_column("day", sums["date"].cast("int32"))
    keys = ["usable", "matched", "currency", "known", *question.group_by]
    groups = sums.group_by(keys, use_threads=False).aggregate([("day", "distinct"), *((m, "sum") for m in MEASURES)])
    return groups.rename_columns([*keys, "days", *MEASURES]).select(names).cast(sums.select(names).schema)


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
    keys: list[tuple[Any, ...]]
    numbers: Indices
    """For each row, its place in `keys`."""

    def added(self, amounts: Floats) -> Floats:
        """One sum for each group, from one amount for each row."""
        return np.bincount(self.numbers, amounts, len(self.keys)).astype(float)

    def values(self, measure: Measure) -> Floats:
        """As `Sums.value` gives them, with zero for None."""
        values = self.added(np.nan_to_num(self.parts[measure]))
        if measure in MONEY:
            currencies, one_of_each = self.parts.currencies.numbers, np.zeros(len(self.keys), np.intp)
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
        return order, np.searchsorted(self.numbers[order], np.arange(len(self.keys) + 1))


@dataclass(kw_only=True)
class ColumnReading(Coverage):
    parts: Parts
