"""The gauges that are read from the stores, with work that really waits."""

from datetime import UTC, datetime, timedelta

import pytest
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from prometheus_client import CollectorRegistry, generate_latest

from adsteward import redis_client
from adsteward.bus.kafka_cluster import KafkaCluster
from adsteward.bus.lag import consumer_lag
from adsteward.settings import Settings
from adsteward.telemetry import metrics
from adsteward_cli import http_server
from adsteward_cli.child_redis import child_redis
from adsteward_cli.metrics_page import metrics_app
from adsteward_gateway import admission
from tests.support import servers
from tests.support.api import create, eventually
from tests.support.monitors import Scrape
from tests.support.product import run_product

SERVICES = ("gateway", "approval")  # nobody executes


@pytest.fixture(scope="module")
async def stalled(tmp_path_factory, clickhouse_url, postgresql_url):
    home, database_url = tmp_path_factory.mktemp("stalled"), servers.new_database(postgresql_url)
    async with run_product(home, clickhouse_url, SERVICES, database_url=database_url) as product:
        with http_server.listen("127.0.0.1", 0) as listener:
            async with http_server.serving(metrics_app(product.runtime, SERVICES, CollectorRegistry()), listener):
                yield product, listener.getsockname()[1]


async def test_a_change_is_late_from_its_approval_or_its_time_and_a_proposal_from_its_start(stalled):
    product, port = stalled
    client = await product.workspace()

    async def hours_waited_after(hours):
        product.clock.offset += timedelta(hours=hours)
        scrape = await Scrape.of(port)
        names = ("approval_oldest_pending_seconds", "change_oldest_unexecuted_seconds")
        return [round(scrape.total(name) / 3600) for name in names]

    assert await hours_waited_after(0) == [0, 0]
    run_at = (datetime.now(UTC) + timedelta(days=30)).isoformat()
    scheduled = await client.post("/approvals", {"changes": [create("Later")], "run_at": run_at})
    (await client.decide(scheduled["id"], "approve")).ok()
    approval_id = await client.propose(create("Now"))
    assert await hours_waited_after(5) == [5, 0]
    (await client.decide(approval_id, "approve")).ok()
    assert await hours_waited_after(2) == [0, 2]
    scrape = await Scrape.of(port)
    assert [scrape.total("approvals", status=each) for each in ("pending", "approved", "executing")] == [0, 1, 1]


async def test_a_broker_that_is_down_leaves_its_gauge_out_and_the_others_in(stalled, monkeypatch):
    product, port = stalled
    monkeypatch.setattr(product.runtime.settings, "kafka_url", f"kafka://127.0.0.1:{servers.free_port()}")
    scrape = await Scrape.of(port)
    assert [scrape.total("reading_ok", reading=each) for each in ("broker", "outbox", "approvals")] == [0, 1, 1]
    assert scrape.total("consumer_lag_messages") is None


async def test_a_refusal_for_overload_is_told_from_others(stalled, monkeypatch):
    product, _ = stalled
    client = await product.workspace()
    monkeypatch.setattr(admission, "MOST_DATABASE_JOBS", 0)
    with metrics.collecting(Settings(metrics_port=9464)):
        assert (await client.call("GET", "/approvals")).status == 503
        counted = Scrape(generate_latest(metrics.active.registry).decode())
    assert counted.total("refusals_total", reason="overloaded") == counted.total("refusals_total") == 1


async def test_lag_on_redis_is_what_is_unread_or_unacknowledged(tmp_path):
    topic = "adsteward.changes.v1"
    async with child_redis(tmp_path) as url, redis_client.connect(url) as redis:
        ids = [await redis.xadd(topic, {"body": ""}) for _ in range(5)]
        for group in ("dead", "slow"):
            await redis.xgroup_create(topic, group, id="0")
        await redis.xreadgroup("slow", "one", {topic: ">"}, count=3)
        await redis.xack(topic, "slow", *ids[:2])
        assert await consumer_lag(Settings(), redis) == {(topic, "dead"): 5, (topic, "slow"): 3}
        await redis.xdel(topic, ids[3])  # Redis now loses count
        assert await consumer_lag(Settings(), redis) == {(topic, "dead"): 4, (topic, "slow"): 2}


async def test_lag_on_kafka_counts_partitions_without_a_commit_and_groups_without_a_member(kafka_url):
    settings, topic = Settings(kafka_url=kafka_url), "adsteward.lagging.v1"
    cluster = KafkaCluster(settings)
    await cluster.create_topics({topic: {}})
    async with AIOKafkaProducer(**cluster.options) as producer:
        for partition in (0, 0, 0, 1, 1):
            await producer.send_and_wait(topic, b"row", partition=partition)
    async with AIOKafkaConsumer(**cluster.options, group_id=f"{topic}.reader", enable_auto_commit=False) as consumer:
        consumer.assign([TopicPartition(topic, 0)])
        await consumer.commit({TopicPartition(topic, 0): 2})

    async def lag():
        return (await consumer_lag(settings, None)).get((topic, "reader"))

    assert await eventually(lag) == 3
