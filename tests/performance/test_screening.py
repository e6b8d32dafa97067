"""The topic checks whole columns, and must agree with the API, which checks row by row."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from adsteward.errors import Invalid
from adsteward.wire.v1 import performance_pb2
from adsteward.wire.v1.performance_pb2 import IngestRows
from adsteward_performance import feed_table
from adsteward_performance.feed import PerformanceRow, fields_of
from adsteward_performance.ingestion import messages, screening
from adsteward_performance.ingestion.rows import ArrowRows

GOOD = {"date": "2026-03-02", "campaign_id": "c1", "clicks": 1}
TEXTS = [
    *("", " ", " c1 ", "c9", "Mobile", "a\0", "x" * 201, "2026-02-30", "1969-12-31", "2026-03-02T00:00:00", "NaN"),
    *("0", "-0", "7", "-7", "1.5", "1.", "1e3", "1_0", "１", "1\n", "0.0000005", "9" * 12, "9" * 12 + ".5", "9" * 50),
    *("0000-01-01", "sNaN", "0e999999999", "1e-999999999", "1e" + "9" * 30, "9" * 5000),
]
INTEGERS = st.sampled_from([0, 1, -1, 23, 24, 256, 86400, 10**12 - 1, 10**12, 2**53 + 1, 2**63, 2**64 - 1])
FLOATS = st.sampled_from([0.0, -0.0, 0.1, 0.1 + 0.2, 2.0, -1.5, 1e-7, 1e11, 1e300]) | st.floats(0, 1e12)
KINDS = [st.sampled_from(TEXTS), INTEGERS, FLOATS, INTEGERS | FLOATS, st.sampled_from([True, [], {}, 1, "1", 1.0])]


def large(text):
    return text.encode(errors="surrogateescape").ljust(messages.ARROW_BYTES.start)


def assert_agrees_with_the_api(rows):
    text = json.dumps({"ingest_key": "key", "rows": rows})
    for body in (text.encode(), large(text)):
        assert_read_as_the_api_would(messages.read(body).contents()[0], rows)


def assert_read_as_the_api_would(read, rows):
    accepted = {}
    for place, row in enumerate(rows):
        with suppress(ValidationError):
            if (checked := PerformanceRow.model_validate(row)).campaign_id == "c1":
                accepted[place] = checked
    columns, strays = read.columns([read])
    table, valid = screening.screen(columns, len(rows), ["c1"])
    valid[strays] = False
    assert list(valid.nonzero()[0]) == list(accepted)
    assert table.filter(valid).to_pylist() == feed_table.of_rows(list(accepted.values())).to_pylist()
    assert len(feed_table.as_stored(table.filter(valid), {"c1": "USD"})) == len(accepted)


@settings(max_examples=400)
@given(
    name=st.sampled_from([*PerformanceRow.model_fields, "misspelt"]),
    values=st.one_of([st.lists(kind | st.none(), min_size=1, max_size=3) for kind in KINDS]),
)
def test_the_topic_takes_the_same_rows_and_values_as_the_api(name, values):
    assert_agrees_with_the_api([GOOD, *(GOOD | {name: value} for value in values)])


_WIRE_ROWS = st.fixed_dictionaries(
    {},
    optional={
        "date": st.sampled_from(["2026-03-02", "", "soon"]),
        "campaign_id": st.sampled_from(["c1", "c1", "", "c9"]),
        "device": st.sampled_from(["", "Mobile"]),
        "hour": st.sampled_from([0, 23, 24, 2**32 - 1]),
        "clicks": st.sampled_from([0, 7, 2**64 - 1]),
        "spend": st.sampled_from(["", "0", "1.5", "NaN"]),
    },
)


@given(rows=st.lists(_WIRE_ROWS | _WIRE_ROWS.map(GOOD.__or__), min_size=1, max_size=4))
def test_protobuf_rows_are_taken_as_the_api_would_whichever_fields_each_has(rows):
    sent = IngestRows(ingest_key="key", rows=rows)
    read, _ = messages.read(sent.SerializeToString()).contents()
    assert_read_as_the_api_would(read, [*map(fields_of, sent.rows)])


@pytest.mark.parametrize(
    ("tail", "clicks"), [(b"\x58\x09", 9), (b"\x5a\x01\x09", 1)], ids=["repeated", "of another wire type"]
)
def test_an_oddly_encoded_figure_never_slides_into_the_next_row(tail, clicks):
    other = {"date": "2026-03-03", "campaign_id": "c1", "spend": "5"}
    first, second = (performance_pb2.PerformanceRow(**row).SerializeToString() for row in (GOOD, other))
    body = b"\x0a\x01k" + b"".join(b"\x12%c%b" % (len(row), row) for row in (first + tail, second))
    assert_read_as_the_api_would(messages.read(body).contents()[0], [GOOD | {"clicks": clicks}, other])


def test_what_is_no_row_at_all_is_refused():
    assert_agrees_with_the_api([None, [], "row", 1, {}, GOOD])
    assert_agrees_with_the_api([{}])
    assert_agrees_with_the_api([None, GOOD])


def test_a_large_message_is_parsed_into_columns_and_keeps_its_rows_as_sent():
    row = GOOD | {"spend": "-1.50"}
    rows, observed = messages.read(
        large(json.dumps({"ingest_key": "key", "rows": [GOOD, row], "observed_at_micros": 7}))
    ).contents()
    assert (type(rows), rows.as_sent(1), observed) == (ArrowRows, row, 7)


@pytest.mark.parametrize(
    "text",
    [
        '{"ingest_key": "a", "rows": [{}]}\n{"ingest_key": "b", "rows": [{}]}',
        '{"ingest_key": "a", "rows": [{"ad_id": "\udcff"}]}',
        '{"ingest_key": "a", "rows": [{"ad_id": "\\udc00"}]}',
        '{"ingest_key": "a", "rows": [{}]}\0and more',
        '{"ingest_key": "a", "rows": [{}]',
        '{"ingest_key": "a", "rows": [{"ad_id": ' + "[" * 100_000,
    ],
    ids=["two objects", "not UTF-8", "half a character", "a tail", "cut short", "deep"],
)
def test_a_large_message_must_be_one_json_object_too(text):
    with pytest.raises(Invalid, match="neither a JSON object"):
        messages.read(large(text))
