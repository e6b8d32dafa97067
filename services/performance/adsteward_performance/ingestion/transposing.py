"""Protobuf rows as columns, with no Python call for each value.

Encoded messages that are laid end to end read as one. Read with every field declared `repeated`, they keep each value.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import pyarrow as pa
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from adsteward.wire.v1.performance_pb2 import PerformanceRow


def transposed(rows: Sequence[PerformanceRow]) -> dict[str, pa.Array]:
    """For each field that some row has. The rows must hold no unknown fields, which could be read as known ones."""
    merged = _all_repeated().FromString(b"".join(map(PerformanceRow.SerializeToString, rows)))
    return {
        field.name: pa.array(
            values[:] if len(values) == len(rows) else _with_gaps(rows, field.name),
            pa.string() if field.type == FieldDescriptor.TYPE_STRING else pa.uint64(),
        )
        for field, values in merged.ListFields()
    }


def _with_gaps(rows: Sequence[PerformanceRow], name: Any) -> list[Any]:
    if PerformanceRow.DESCRIPTOR.fields_by_name[name].has_presence:  # a zero may be a figure or the lack of one
        return [getattr(row, name) if row.HasField(name) else None for row in rows]
    return [getattr(row, name) or None for row in rows]


@cache
def _all_repeated() -> type[Message]:
    file = descriptor_pb2.FileDescriptorProto(name="columns.proto", syntax="proto3")
    columns = file.message_type.add(name="Columns")
    for field in PerformanceRow.DESCRIPTOR.fields:
        columns.field.add(name=field.name, number=field.number, type=field.type, label="LABEL_REPEATED")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Columns"))
