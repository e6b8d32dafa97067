"""Reading a producer's message, as JSON or protobuf. Its rows are not judged here."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

import orjson
import pyarrow as pa
import pyarrow.json
from google.protobuf.message import DecodeError
from pydantic import Field, ValidationError

from adsteward.errors import Invalid, describe_invalid
from adsteward.schemas import Body
from adsteward.wire.v1.performance_pb2 import IngestRows
from adsteward_performance import feed
from adsteward_performance.feed_table import COLUMN_TYPES
from adsteward_performance.ingestion.rows import ArrowRows, JsonRows, ProtobufRows, Rows

# Below these sizes Arrow's set-up costs more than it saves, and above them it could take much memory.
ARROW_BYTES = range(2**15, 2**22)
PROTOBUF_WEIGHT = 6

_JSON = re.compile(rb"\s*\{")
_ROW = pa.struct(COLUMN_TYPES | {"date": pa.string()})
_WHOLE = pyarrow.json.ReadOptions(use_threads=False, block_size=ARROW_BYTES.stop)
_STRICT = pyarrow.json.ParseOptions(
    explicit_schema=pa.schema({"ingest_key": pa.string(), "rows": pa.list_(_ROW), "observed_at_micros": pa.uint64()}),
    unexpected_field_behavior="error",
)


class _Heading(Body):
    ingest_key: str
    rows: list[Any] = Field(max_length=feed.MAX_ROWS)
    observed_at_micros: int | None = Field(default=None, ge=0)


class Message(NamedTuple):
    ingest_key: str
    fields: dict[str, Any]
    is_json: bool

    def contents(self) -> tuple[Rows, int | None]:
        """Its rows, and when they were observed. Raises `Invalid`."""
        if isinstance(self.fields.get("rows"), ArrowRows):
            return self.fields["rows"], self.fields["observed_at_micros"]
        try:
            heading = _Heading.model_validate(self.fields)
        except ValidationError as error:
            raise describe_invalid(error.errors()) from error
        return (JsonRows if self.is_json else ProtobufRows)(heading.rows), heading.observed_at_micros


def weight(body: bytes) -> int:
    """In bytes of JSON that take about as much memory to parse."""
    return len(body) if _JSON.match(body) else PROTOBUF_WEIGHT * len(body)


def read(body: bytes) -> Message:
    """Raises `Invalid` where there is no key to be found."""
    is_json = bool(_JSON.match(body))
    try:
        fields = (_arrow_fields(body) or orjson.loads(body)) if is_json else _protobuf_fields(body)
    except (orjson.JSONDecodeError, DecodeError) as error:
        raise Invalid(
            "The message is neither a JSON object nor an IngestRows protobuf.",
            "消息既不是 JSON 对象，也不是 IngestRows 格式的 protobuf。",
        ) from error
    if not (isinstance(key := fields.get("ingest_key"), str) and key):
        raise Invalid("The message has no ingest_key.", "消息缺少 ingest_key。")
    return Message(key, fields, is_json)


def _arrow_fields(body: bytes) -> dict[str, Any] | None:
    """Parses straight into columns, which is twice as fast. None unless every value has its field's own type."""
    if len(body) in ARROW_BYTES:
        with suppress(pa.ArrowInvalid):
            found = pyarrow.json.read_json(pa.BufferReader(body), _WHOLE, _STRICT)
            found.validate(full=True)  # the parser does not check UTF-8
            rows = found["rows"].chunk(0).flatten()
            if len(found) == 1 and 0 < len(rows) <= feed.MAX_ROWS:
                return {**found.drop_columns("rows").to_pylist()[0], "rows": ArrowRows(rows, body)}
    return None


def _protobuf_fields(body: bytes) -> dict[str, Any]:
    sent = IngestRows.FromString(body)
    sent.DiscardUnknownFields()
    return {"ingest_key": sent.ingest_key, "rows": list(sent.rows), "observed_at_micros": sent.observed_at_micros}
