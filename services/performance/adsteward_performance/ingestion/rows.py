"""A message's rows as each parser leaves them, and many messages' rows as columns."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from typing import Any, Self

import orjson
import pyarrow as pa

from adsteward_performance import feed
from adsteward_performance.ingestion.transposing import transposed

Columns = dict[str, list[Any] | pa.Array]
"""For each field that some row has, every row's value or None."""


class Rows(ABC):
    def __init__(self, parsed: Sequence[Any]) -> None:
        self.parsed = parsed

    def __len__(self) -> int:
        return len(self.parsed)

    @abstractmethod
    def as_sent(self, index: int) -> object: ...

    @classmethod
    @abstractmethod
    def columns(cls, many: Sequence[Self]) -> tuple[Columns, list[int]]:
        """Also the places of the rows that have a field which no row may have."""


class JsonRows(Rows):
    def as_sent(self, index: int) -> object:
        return self.parsed[index]

    @classmethod
    def columns(cls, many: Sequence[Self]) -> tuple[Columns, list[int]]:
        rows = [row if isinstance(row, dict) else {} for each in many for row in each.parsed]
        known, given = set(feed.PerformanceRow.model_fields), set().union(*rows)
        strays = [place for place, row in enumerate(rows) if not known.issuperset(row)] if given - known else []
        return {name: list(map(dict.get, rows, repeat(name))) for name in given & known}, strays


class ArrowRows(Rows):
    def __init__(self, parsed: pa.StructArray, body: bytes) -> None:
        super().__init__(parsed)
        self._body = body

    def as_sent(self, index: int) -> object:
        return self._sent[index]

    @classmethod
    def columns(cls, many: Sequence[Self]) -> tuple[Columns, list[int]]:
        rows = pa.concat_arrays([each.parsed for each in many])
        named = zip(rows.type.names, rows.flatten(), strict=True)
        return {name: column for name, column in named if column.null_count < len(column)}, []

    @cached_property
    def _sent(self) -> Any:
        return orjson.loads(self._body)["rows"]


class ProtobufRows(Rows):
    def as_sent(self, index: int) -> object:
        return feed.fields_of(self.parsed[index])

    @classmethod
    def columns(cls, many: Sequence[Self]) -> tuple[Columns, list[int]]:
        return transposed([row for each in many for row in each.parsed]), []
