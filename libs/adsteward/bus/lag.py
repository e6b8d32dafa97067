"""How far each group is behind. The broker is asked, so a group shows even when none of its members is alive."""

import asyncio
from contextlib import AsyncExitStack

from redis.asyncio import Redis

from adsteward.bus.envelopes import bus_topics
from adsteward.settings import Settings

Lag = dict[tuple[str, str], int]
"""Messages that are unread or unacknowledged, by topic and group."""

MOST_COUNTED = 2_000


async def consumer_lag(settings: Settings, redis: Redis) -> Lag:
    return await (_on_kafka(settings) if settings.kafka_url else _on_redis(redis))


async def _on_redis(redis: Redis) -> Lag:
    lag: Lag = {}
    for topic in bus_topics():
        for group in await redis.xinfo_groups(topic) if await redis.exists(topic) else ():
            if (unread := group.get("lag")) is None:  # Redis 6 does not count, and later ones can lose count
                unread = len(await redis.xrange(topic, b"(" + group["last-delivered-id"], count=MOST_COUNTED) or ())
            lag[topic, group["name"].decode()] = unread + group["pending"]
    return lag


async def _on_kafka(settings: Settings) -> Lag:
    """A group's id is its topic and its name, also for the ingestion topic."""
    from aiokafka import AIOKafkaConsumer, TopicPartition  # in the `cluster` extra

    from adsteward.bus.kafka_cluster import KafkaCluster

    cluster, lag = KafkaCluster(settings), Lag()
    async with AsyncExitStack() as stack:
        admin = await stack.enter_async_context(cluster.admin())
        ours = {topic for topic in await admin.list_topics() if topic.startswith("adsteward.")}
        ids = [group_id for group_id, *_ in await admin.list_consumer_groups() if group_id.rpartition(".")[0] in ours]
        if not ids:
            return lag
        parts = [
            TopicPartition(topic["topic"], part["partition"])
            for topic in await admin.describe_topics(list(ours))
            for part in topic["partitions"]
        ]
        consumer = AIOKafkaConsumer(**cluster.options)
        stack.push_async_callback(consumer.stop)
        await consumer.start()
        # The ends come first, so that what is sent and handled meanwhile never looks like lag.
        starts, ends = await consumer.beginning_offsets(parts), await consumer.end_offsets(parts)
        commits = await asyncio.gather(*map(admin.list_consumer_group_offsets, ids))
        for group_id, committed in zip(ids, commits, strict=True):
            topic, _, group = group_id.rpartition(".")
            done = {part: at.offset for part, at in committed.items()}
            own = (part for part in parts if part.topic == topic)
            lag[topic, group] = sum(max(0, ends[part] - max(starts[part], done.get(part, 0))) for part in own)
    return lag
