"""Rows from outside producers, on real Kafka."""

import asyncio
import json
import os
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from aiokafka import AIOKafkaProducer, TopicPartition
from sqlalchemy import select

from adsteward.bus.batches import BatchReader
from adsteward.bus.kafka_cluster import servers_of
from adsteward.errors import Unavailable
from adsteward.ids import new_id
from adsteward.settings import Settings
from adsteward.wire.v1.performance_pb2 import IngestRows
from adsteward_performance.ingestion import consumer, keys, rejections
from adsteward_performance.tables import ingest_rejections
from tests.support.api import Client, create, eventually

DAY = {"date": "2026-03-02", "campaign_id": "c1"}
PARTITION = TopicPartition(consumer.TOPIC, 0)
EXAMPLE = Path(__file__).parents[2] / "examples" / "kafka_producer.py"


def as_json(key, *rows, **more):
    return json.dumps({"ingest_key": key, "rows": [DAY | row for row in rows], **more}).encode()


def as_protobuf(key, *rows, **more):
    return IngestRows(ingest_key=key, rows=[DAY | row for row in rows], **more).SerializeToString()


@dataclass
class Topic:
    producer: AIOKafkaProducer
    reader: BatchReader

    async def send(self, *bodies, to=PARTITION):
        """The offset after the last."""
        receipts = [await self.producer.send(to.topic, body, partition=to.partition) for body in bodies]
        return (await asyncio.gather(*receipts))[-1].offset + 1

    async def is_committed(self, offset):
        position = (await self.reader.committed()).get(PARTITION)
        return bool(position) and position.offset >= offset

    async def deliver(self, *bodies):
        offset = await self.send(*bodies)
        await eventually(lambda: self.is_committed(offset))


@dataclass
class Shop:
    client: Client
    key: str
    key_id: str

    async def totals(self):
        return (await self.client.get("/performance"))["totals"]

    async def spend(self):
        return (await self.totals())["spend"]

    async def rejected(self):
        return (await self.client.get("/ingest/rejections"))["items"][::-1]


async def open_shop(product):
    client = await product.workspace()
    await client.apply(create("Brand"))
    issued = await client.post("/ingest/keys", {"name": "Feed"})
    return Shop(client, issued["key"], issued["id"])


@pytest.fixture(scope="module")
async def topic(cluster_product, kafka_url):
    async with AIOKafkaProducer(bootstrap_servers=servers_of(kafka_url), max_request_size=2**24) as producer:
        yield Topic(producer, BatchReader(Settings(kafka_url=kafka_url), consumer.TOPIC, consumer.GROUP))


@pytest.fixture
async def shop(cluster_product):
    return await open_shop(cluster_product)


async def stored_letters(product):
    return await product.runtime.db.read(lambda connection: connection.execute(select(ingest_rejections)).all())


async def test_the_key_decides_the_workspace_in_either_format(cluster_product, topic, shop):
    other = await open_shop(cluster_product)
    await topic.deliver(
        as_json(shop.key, {"hour": 1, "spend": 0.1}),
        as_protobuf(other.key, {"spend": "7"}),
        as_protobuf(shop.key, {"hour": 0, "spend": "0.2", "clicks": 0}),
    )
    totals = await shop.totals()
    assert [totals["spend"], totals["clicks"], totals["impressions"], await other.spend()] == ["0.30", 0, None, "7.00"]


async def test_repeats_restatements_and_other_shapes_never_double_count(topic, shop):
    await shop.client.post("/performance", {"rows": [DAY | {"device": "desktop", "spend": 99}]})
    by_device = as_json(shop.key, {"device": "Mobile phones", "spend": 5}, {"device": "desktop", "spend": 4})
    restated = as_protobuf(shop.key, {"device": "MOBILE", "spend": "3"})
    await topic.deliver(by_device, by_device, restated, as_json(shop.key, {"age": "18-24", "spend": 7}))
    assert await shop.spend() == "7.00"


async def test_a_batch_that_is_stored_in_parts_counts_whole_and_in_order(topic, shop, monkeypatch):
    monkeypatch.setattr(consumer, "PARSE_BYTES", 200)
    monkeypatch.setattr(consumer, "INSERT_BYTES", 500)
    rows = [{"hour": number % 5, "spend": number} for number in range(10)]
    await topic.deliver(*(as_json(shop.key, row, observed_at_micros=1) for row in rows))
    assert await shop.spend() == "35.00"


async def test_a_redelivered_row_never_undoes_a_newer_one(cluster_product, topic, shop, monkeypatch):
    records, read = [], consumer._read
    with monkeypatch.context() as watching:
        watching.setattr(consumer, "_read", lambda batch: records.extend(batch) or read(batch))
        await topic.deliver(*(as_json(shop.key, {"spend": spend}, {"hour": 24}) for spend in (9, 8, 7)))
    await consumer.ingest(cluster_product.runtime, records[:-1])
    assert (await shop.spend(), len(await shop.rejected())) == ("7.00", 3)

    await shop.client.post("/performance", {"rows": [DAY | {"spend": 6}]})
    await consumer.ingest(cluster_product.runtime, records)
    assert await shop.spend() == "6.00"


async def test_a_new_reader_goes_on_from_the_commit_with_the_same_stamps(topic, kafka_url):
    name, seen = new_id("topic"), asyncio.Queue()

    async def take(count, handle):
        reading = asyncio.create_task(BatchReader(Settings(kafka_url=kafka_url), name, "tests").run(handle))
        taken = [await asyncio.wait_for(seen.get(), 30) for _ in range(count)]
        return reading, taken

    async def note(batch):
        for record in batch:
            seen.put_nowait(record)

    async def stall(batch):
        await note(batch)
        await asyncio.Event().wait()

    async def stop(reading):
        reading.cancel()
        await asyncio.wait([reading])

    reader = BatchReader(Settings(kafka_url=kafka_url), name, "tests")
    await reader.create_topic()
    await topic.send(b"a", b"b", b"c", to=TopicPartition(name, 0))
    reading, uncommitted = await take(3, stall)
    await stop(reading)
    reading, again = await take(3, note)
    await eventually(reader.committed)
    await stop(reading)
    await topic.send(b"d", to=TopicPartition(name, 0))
    reading, [later] = await take(1, note)
    await stop(reading)
    assert (again, later.body) == (uncommitted, b"d")
    assert again[0].stamp < again[1].stamp < again[2].stamp < later.stamp


async def test_figures_observed_earlier_lose_even_when_they_are_sent_later(topic, shop):
    now = time.time_ns() // 1000
    await topic.deliver(
        as_json(shop.key, {"spend": 2}, observed_at_micros=now),
        as_protobuf(shop.key, {"spend": "1"}, observed_at_micros=now - 1),
        as_json(shop.key, {"spend": 3}, observed_at_micros=now * 1000),
    )
    assert await shop.spend() == "2.00"
    assert ["future" in each["reason"] for each in await shop.rejected()] == [True]


async def test_nothing_is_committed_or_lost_while_clickhouse_is_down(cluster_product, topic, shop, monkeypatch):
    attempts = asyncio.Queue()

    async def refuse(*_):
        attempts.put_nowait(None)
        raise Unavailable("down", "down")

    with monkeypatch.context() as outage:
        outage.setattr(cluster_product.runtime.warehouse, "run", refuse)
        offset = await topic.send(as_json(shop.key, {"spend": 5}))
        for _ in range(2):
            await asyncio.wait_for(attempts.get(), 30)
        assert not await topic.is_committed(offset)
    await eventually(lambda: topic.is_committed(offset))
    assert (await shop.spend(), await shop.rejected()) == ("5.00", [])


@pytest.mark.parametrize("encode", [as_json, as_protobuf])
async def test_a_bad_row_is_rejected_with_its_reason_and_its_neighbours_go_on(cluster_product, topic, shop, encode):
    faults = [{"spend": "-1"}, {"campaign_id": "c9"}, {"date": "2026-02-30"}, {"channel": "a\0b"}]
    bad = [{"spend": "100"} | fault for fault in faults]
    await topic.deliver(
        encode(shop.key, {"hour": 1, "spend": "1"}), encode(shop.key, *bad, {"hour": 2, "spend": "2"}), encode(shop.key)
    )
    assert await shop.spend() == "3.00"
    rejected = await shop.rejected()
    assert [(each["row_index"], json.loads(each["row"])) for each in rejected] == list(enumerate(DAY | r for r in bad))
    assert all(f"{name}:" in each["reason"] for [name], each in zip(faults, rejected, strict=True))
    assert (await (await cluster_product.workspace()).get("/ingest/rejections"))["items"] == []


async def test_unreadable_messages_and_unknown_keys_are_rejected_and_no_key_is_kept(cluster_product, topic, shop):
    good, unknown = as_json(shop.key, {"spend": 1}), "a-secret-of-some-other-system"
    before = await stored_letters(cluster_product)
    await topic.deliver(
        *(good[:-5], b"\xff\xff", b"", as_json(unknown, {"spend": 9}), as_json(shop.client.token, {"spend": 9})),
        as_json(shop.key, {"spend": 9}, **{shop.key: 1, "\0": 1}),
        as_json(shop.key, {"spend": 9, "ingest_key": shop.key}, {"spend": 9, "campaign_id": shop.key}),
        as_json(shop.key, *[{"spend": 9}] * 10_001),
        good,
    )
    letters = [each for each in await stored_letters(cluster_product) if each not in before]
    assert [each.workspace_id for each in letters].count(rejections.NO_WORKSPACE) == 5
    assert [each["row_index"] for each in await shop.rejected()] == [None, 0, 1, None]
    text = repr([tuple(each) for each in letters])
    assert [secret for secret in (shop.key, shop.client.token, unknown) if secret in text] == []
    assert await shop.spend() == "1.00"


async def test_a_message_that_trips_a_fault_stops_no_other(topic, shop, monkeypatch):
    monkeypatch.setattr(consumer, "_fault_of", lambda row: 1 / 0)
    await topic.deliver(as_json(shop.key, {"hour": 24}), as_json(shop.key, {"spend": 1}))
    assert (await shop.spend(), [each["row_index"] for each in await shop.rejected()]) == ("1.00", [None])


async def test_a_revoked_key_writes_nothing_and_its_workspace_is_told(topic, shop):
    (await shop.client.call("DELETE", f"/ingest/keys/{shop.key_id}")).ok()
    await topic.deliver(as_json(shop.key, {"spend": 1}))
    [letter] = (await shop.client.call("GET", "/ingest/rejections", headers={"Accept-Language": "zh"})).ok()["items"]
    assert (letter["key_name"], letter["reason"], await shop.spend()) == ("Feed", "接入密钥已被吊销。", None)


async def test_a_flood_of_bad_input_keeps_only_the_latest(cluster_product, topic, shop, monkeypatch):
    monkeypatch.setattr(rejections, "KEPT", 5)
    for _ in range(2):
        await topic.deliver(as_json(shop.key, *[{"channel": "x" * 5000}] * 20), *[b"\xff"] * 20)
    rejected = await shop.rejected()
    assert [each["row_index"] for each in rejected] == [15, 16, 17, 18, 19]
    assert {len(each["row"]) for each in rejected} == {rejections.LONGEST_TEXT}
    assert sum(not each.workspace_id for each in await stored_letters(cluster_product)) == 5


async def test_the_demo_takes_no_real_rows(cluster_product, topic):
    demo, runtime = await cluster_product.workspace(demo=True), cluster_product.runtime
    assert (await demo.call("POST", "/ingest/keys", {"name": "Feed"})).json()["code"] == "demo_workspace"
    issued = await runtime.db.write(keys.issue, demo.workspace_id, "Feed", runtime.now())
    await topic.deliver(as_json(issued.key, {"spend": 1}))
    [letter] = (await demo.get("/ingest/rejections"))["items"]
    assert "only simulated figures" in letter["reason"]


async def test_a_producer_may_compress_its_messages(kafka_url, shop):
    async with AIOKafkaProducer(bootstrap_servers=servers_of(kafka_url), compression_type="gzip") as producer:
        await producer.send_and_wait(consumer.TOPIC, as_json(shop.key, {"spend": 1}))
    assert await eventually(shop.spend) == "1.00"


async def test_the_example_producer_sends_rows_that_count(kafka_url, shop):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, EXAMPLE, *servers_of(kafka_url)),
        env=os.environ | {"ADSTEWARD_INGEST_KEY": shop.key},
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
    )
    lines = "".join(json.dumps(DAY | {"hour": hour, "spend": "1.25"}) + "\n" for hour in range(4))
    assert (await process.communicate(lines.encode()))[0] == b"Rows sent: 4\n"
    assert await eventually(shop.spend) == "5.00"
