"""Rows a second from Kafka to ClickHouse, beside a plain aiokafka-and-insert loop."""

import asyncio
import json
import os
import random
import statistics
import tempfile
import time
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from itertools import islice, product
from pathlib import Path

import uvloop
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

from adsteward.bus.batches import BATCH_BYTES, BatchReader
from adsteward.bus.kafka_cluster import servers_of
from adsteward.ids import new_id
from adsteward.settings import Settings
from adsteward.warehouse import EMBEDDED
from adsteward.wire.v1.performance_pb2 import IngestRows
from adsteward_performance import store
from adsteward_performance.ingestion import consumer
from tests.support import servers
from tests.support.api import create
from tests.support.product import run_product

ROWS = 500_000
ROWS_PER_MESSAGE = 1000
CAMPAIGNS = 20
ROUNDS = 5
PLAIN = "plain loop, JSON"


def main():
    print(f"  {os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f} before")
    with tempfile.TemporaryDirectory() as folder, servers.kafka() as kafka_url:
        uvloop.run(_compare(Path(folder), kafka_url))
    print(f"  load average {os.getloadavg()[0]:.1f} after")


async def _compare(folder, kafka_url):
    async with run_product(folder / "home", f"{EMBEDDED}{folder}/clickhouse") as running:
        runtime, client = running.runtime, await running.workspace()
        await client.apply(*(create(f"Campaign {number}") for number in range(CAMPAIGNS)))
        key = (await client.post("/ingest/keys", {"name": "Benchmark"}))["key"]
        as_json = await _fill(kafka_url, lambda rows: json.dumps({"ingest_key": key, "rows": rows}).encode())
        as_protobuf = await _fill(kafka_url, lambda rows: IngestRows(ingest_key=key, rows=rows).SerializeToString())
        drains = {
            PLAIN: partial(_plain_loop, runtime, kafka_url, as_json, client.workspace_id),
            "adsteward, JSON": partial(_adsteward, runtime, kafka_url, as_json),
            "adsteward, protobuf": partial(_adsteward, runtime, kafka_url, as_protobuf),
        }
        spend, rates = sum(Decimal(row["spend"]) for row in _rows()), defaultdict(list)
        await store.prepare(runtime)
        for _, (label, drain) in product(range(ROUNDS), drains.items()):
            await runtime.warehouse.run(lambda clickhouse: clickhouse.command("TRUNCATE TABLE performance_rows"))
            start = time.perf_counter()
            await drain()
            rates[label].append(ROWS / (time.perf_counter() - start))
            stored = await runtime.warehouse.select("SELECT count(), sum(spend) FROM performance_rows FINAL", {})
            assert tuple(stored[0]) == (ROWS, spend), stored
    for label, each in rates.items():
        rate = statistics.median(each)
        times = rate / statistics.median(rates[PLAIN])
        print(f"  {label:24}{rate:10,.0f} rows/s median ({min(each):,.0f} to {max(each):,.0f})   {times:.2f}x")


def _rows():
    chance = random.Random(0)
    days = [str(date(2026, 1, 1) + timedelta(number)) for number in range(365)]
    keys = product(days, range(CAMPAIGNS), range(10), range(24), ("mobile", "desktop", "tablet"))
    for day, campaign, ad, hour, device in islice(keys, ROWS):
        yield {
            "date": day,
            "campaign_id": f"c{campaign + 1}",
            "hour": hour,
            "ad_id": f"ad{campaign}-{ad}",
            "device": device,
            "impressions": chance.randrange(100_000),
            "clicks": chance.randrange(1000),
            "spend": f"{chance.uniform(0, 1000):.2f}",
            "conversions": f"{chance.uniform(0, 50):.1f}",
            "revenue": f"{chance.uniform(0, 5000):.2f}",
        }


async def _fill(kafka_url, encode):
    topic, rows, number = new_id("rows"), _rows(), 0
    settings = Settings(kafka_url=kafka_url)
    await BatchReader(settings, topic, "").create_topic()
    async with AIOKafkaProducer(bootstrap_servers=servers_of(kafka_url), enable_idempotence=True) as producer:
        while some := list(islice(rows, ROWS_PER_MESSAGE)):
            await producer.send_and_wait(topic, encode(some), partition=number % settings.kafka_partitions)
            number += 1
    return topic


async def _adsteward(runtime, kafka_url, topic):
    left, done = ROWS // ROWS_PER_MESSAGE, asyncio.Event()

    async def handle(batch):
        nonlocal left
        await consumer.ingest(runtime, batch)
        left -= len(batch)
        if not left:
            done.set()

    reading = asyncio.create_task(BatchReader(Settings(kafka_url=kafka_url), topic, new_id("group")).run(handle))
    await asyncio.wait_for(done.wait(), 300)
    reading.cancel()
    await asyncio.wait([reading])


async def _plain_loop(runtime, kafka_url, topic, workspace_id):
    """What one would write first: fetch, parse, insert, commit. It gets batches as large, and checks nothing."""
    names = ["workspace_id", "currency", "shape", "version", *next(_rows())]
    left = ROWS
    async with AIOKafkaConsumer(
        topic,
        bootstrap_servers=servers_of(kafka_url),
        group_id=new_id("group"),
        enable_auto_commit=False,
        auto_offset_reset="earliest",
        fetch_max_bytes=BATCH_BYTES,
        max_partition_fetch_bytes=BATCH_BYTES,
    ) as kafka:
        while left:
            rows = [
                (
                    *(workspace_id, "USD", "feed ad device hour", record.timestamp * 1000),
                    *(date.fromisoformat(row["date"]), row["campaign_id"], row["hour"], row["ad_id"], row["device"]),
                    *(row["impressions"], row["clicks"]),
                    *(Decimal(row["spend"]), Decimal(row["conversions"]), Decimal(row["revenue"])),
                )
                for records in (await kafka.getmany(timeout_ms=1000)).values()
                for record in records
                for row in json.loads(record.value)["rows"]
            ]
            if rows:
                await runtime.warehouse.run(lambda client, rows=rows: client.insert("performance_rows", rows, names))
                await kafka.commit()
                left -= len(rows)
