"""From a batch of the topic to ClickHouse. Storing a batch again changes nothing."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import orjson
import pyarrow as pa
from pydantic import ValidationError

from adsteward.bus.batches import RETRY_SECONDS, BatchReader, Record
from adsteward.errors import Invalid, Problem, describe_invalid, unexpected
from adsteward.ids import new_id
from adsteward.runtime import Runtime
from adsteward.text import Text
from adsteward_performance import feed, feed_table, store
from adsteward_performance.ingestion import keys, messages, rejections, screening
from adsteward_performance.ingestion.keys import Sender
from adsteward_performance.ingestion.messages import Message
from adsteward_performance.ingestion.rejections import Rejected
from adsteward_performance.ingestion.rows import Rows

log = logging.getLogger(__name__)

TOPIC = "adsteward.performance.v1"
GROUP = "performance"
CLOCK_SKEW_MICROS = 300 * 10**6
INSERT_BYTES = 8 * 2**20
PARSE_BYTES = 2 * 2**20  # so that the parsed rows are still in the processor's cache when they are checked

_UNKNOWN_KEY = Text("The ingest key is unknown.", "接入密钥不存在。")


class _Admitted(NamedTuple):
    record: Record
    sender: Sender
    rows: Rows
    version: int


async def start(runtime: Runtime) -> None:
    reader = BatchReader(runtime.settings, TOPIC, GROUP)
    await reader.create_topic()
    runtime.tasks.every(RETRY_SECONDS, partial(reader.run, partial(ingest, runtime)))


async def ingest(runtime: Runtime, batch: Sequence[Record]) -> None:
    """When this returns, each row is stored or rejected. It raises only when a store fails."""
    constants = {"batch_id": new_id("batch"), "arrived_at": runtime.now()}
    in_order = asyncio.Lock()  # among equal versions, the last insert wins

    async def insert(tables: Sequence[pa.Table]) -> None:
        async with in_order:
            await store.insert(runtime, pa.concat_tables(tables).combine_chunks(), **constants)

    async with asyncio.TaskGroup() as inserts:  # ClickHouse sorts one part while the next is parsed
        for part in _cut(batch, INSERT_BYTES):
            if tables := [table for piece in _cut(part, PARSE_BYTES) for table in await _prepare(runtime, piece)]:
                inserts.create_task(insert(tables))


def _cut(records: Sequence[Record], size: int) -> Iterator[Sequence[Record]]:
    start = taken = 0
    for end, record in enumerate(records, 1):
        taken += messages.weight(record.body)
        if taken >= size or end == len(records):
            yield records[start:end]
            start, taken = end, 0


async def _prepare(runtime: Runtime, records: Sequence[Record]) -> list[pa.Table]:
    """The rows to store. The rest become dead letters."""
    readable, rejected = await asyncio.to_thread(_read, records)
    senders = await runtime.db.read(keys.senders, {message.ingest_key for _, message in readable})
    admitted, refused = await asyncio.to_thread(_admit, readable, senders)
    rejected += refused
    tables = []
    for (workspace_id, _), group in admitted.items():
        currencies = await feed.currencies_of(runtime, workspace_id)
        sifted, bad_rows = await asyncio.to_thread(_sift_despite_faults, group, currencies)
        tables += [table.append_column("workspace_id", pa.repeat(workspace_id, len(table))) for table in sifted]
        rejected += bad_rows
    if rejected:
        await runtime.db.write(rejections.keep, rejected)
    if strangers := sum(each.sender is None for each in rejected):
        log.warning("%d messages on %s were unreadable or had an unknown key: see ingest_rejections", strangers, TOPIC)
    return tables


def _read(batch: Sequence[Record]) -> tuple[list[tuple[Record, Message]], list[Rejected]]:
    readable, rejected = [], []
    for record in batch:
        try:
            readable.append((record, messages.read(record.body)))
        except Invalid as fault:
            rejected.append(Rejected(record, None, fault.text))
    return readable, rejected


def _admit(
    readable: Sequence[tuple[Record, Message]], senders: Mapping[str, Sender]
) -> tuple[dict[tuple[str, type[Rows]], list[_Admitted]], list[Rejected]]:
    """The messages that may write, by workspace and parser."""
    admitted, rejected = defaultdict(list), []
    for record, message in readable:
        if not (sender := senders.get(message.ingest_key)):
            rejected.append(Rejected(record, None, _UNKNOWN_KEY))
            continue
        try:
            checked = _check(record, sender, message)
        except Problem as fault:
            rejected.append(Rejected(record, sender, fault.text))
        else:
            admitted[sender.workspace.id, type(checked.rows)].append(checked)
    return admitted, rejected


def _check(record: Record, sender: Sender, message: Message) -> _Admitted:
    if sender.revoked:
        raise Invalid("The ingest key has been revoked.", "接入密钥已被吊销。")
    feed.refuse_demo(sender.workspace)
    rows, observed = message.contents()
    if observed and observed > record.stamp + CLOCK_SKEW_MICROS:  # nothing could restate its rows
        raise Invalid("observed_at_micros is in the future.", "observed_at_micros 晚于当前时间。")
    return _Admitted(record, sender, rows, observed or record.stamp)


def _sift_despite_faults(
    group: Sequence[_Admitted], currencies: Mapping[str, str]
) -> tuple[list[pa.Table], list[Rejected]]:
    """A message that trips a fault of ours is rejected alone, since it would stop the topic for every workspace."""
    try:
        table, rejected = _sift(group, currencies)
    except MemoryError:
        raise
    except Exception:
        if len(group) == 1:
            log.exception("A message on %s could not be checked", TOPIC)
            return [], [Rejected(group[0].record, group[0].sender, unexpected().text)]
        each = [_sift_despite_faults([message], currencies) for message in group]
        return [table for tables, _ in each for table in tables], [one for _, some in each for one in some]
    return [table], rejected


def _sift(group: Sequence[_Admitted], currencies: Mapping[str, str]) -> tuple[pa.Table, list[Rejected]]:
    """One workspace's valid rows as they are stored, and as many of the others as would be kept."""
    group = sorted(group, key=lambda each: each.record.appended_ms)
    counts = np.array([len(each.rows) for each in group])
    columns, strays = group[0].rows.columns([each.rows for each in group])
    table, valid = screening.screen(columns, int(counts.sum()), list(currencies))
    valid[strays] = False
    origins, starts = np.repeat(np.arange(len(group)), counts), counts.cumsum() - counts
    rejected = []
    for place in np.flatnonzero(~valid)[-rejections.KEPT :]:
        origin, index = group[origins[place]], int(place - starts[origins[place]])
        row = origin.rows.as_sent(index)
        rejected.append(Rejected(origin.record, origin.sender, _fault_of(row), index, _shown(row)))
    versions = np.array([each.version for each in group], np.uint64)[origins[valid]]
    stored = feed_table.as_stored(table.filter(valid) if rejected else table, currencies)
    return stored.append_column("version", pa.array(versions)), rejected


def _fault_of(row: object) -> Text:
    try:
        campaign = feed.no_such_campaign(feed.PerformanceRow.model_validate(row).campaign_id)
    except ValidationError as error:
        return describe_invalid(error.errors()).text
    return Text(f"campaign_id: {campaign.en}", f"campaign_id：{campaign.zh}")


def _shown(row: object) -> str | None:
    try:
        return orjson.dumps(row).decode()
    except orjson.JSONEncodeError:  # it reads deeper nesting than it writes
        return None
