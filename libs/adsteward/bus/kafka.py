"""The bus on Apache Kafka."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from aiokafka import TopicPartition
from aiokafka.errors import KafkaError
from faststream import AckPolicy
from faststream.kafka import KafkaBroker
from faststream.message import StreamMessage

from adsteward.bus.kafka_cluster import KafkaCluster, kafka_unavailable
from adsteward.bus.transport import CHAT_TOPICS, LATEST_TOPICS, Receiver, broker_log
from adsteward.settings import Settings

MAX_MESSAGE_BYTES = 16 * 2**20
RETENTION_MS = 7 * 24 * 3_600_000
CHAT_RETENTION_MS = 30 * 60_000
SEND_SECONDS = 10
STOP_SECONDS = 8
COMMIT_SECONDS = 1
RETRY_MS = 500
"""At the default of 100, waiting for a dead broker takes more CPU than working does."""

_DRIVER_LOGS = ("", ".cluster", ".conn", ".consumer.fetcher", ".consumer.group_coordinator", ".producer.sender")


class Kafka:
    def __init__(self, settings: Settings) -> None:
        for name in _DRIVER_LOGS:  # without Kafka, each consumer writes dozens of lines a second
            logging.getLogger(f"aiokafka{name}").filters = broker_log.filters
        self.cluster = KafkaCluster(settings)
        self._broker = KafkaBroker(
            self.cluster.servers,
            security=self.cluster.security,
            acks="all",
            enable_idempotence=True,
            max_request_size=MAX_MESSAGE_BYTES,
            retry_backoff_ms=RETRY_MS,
            apply_types=False,
            logger=broker_log,
            decoder=_undecoded,
            graceful_timeout=2,
        )
        self._subscribed: set[str] = set()
        self._existing: set[str] = set()

    def subscribe(self, topic: str, group: str, receive: Receiver) -> None:
        self._subscribed.add(topic)
        self._broker.subscriber(
            topic,
            group_id=f"{topic}.{group}",  # a group for each topic, so that one rebalance stops only one
            auto_offset_reset="earliest",
            ack_policy=AckPolicy.MANUAL,  # the default commits before handling
            max_partition_fetch_bytes=MAX_MESSAGE_BYTES,
            no_reply=True,
        )(_committing(receive))

    async def send(self, topic: str, key: str, body: bytes) -> None:
        try:
            async with asyncio.timeout(SEND_SECONDS):
                await self._create({topic})
                await self._broker.publish(body, topic, key=key.encode())
        except (KafkaError, TimeoutError) as error:
            raise kafka_unavailable(error) from error

    async def start(self) -> None:
        try:
            await self._create(self._subscribed)
            await self._broker.start()
        except KafkaError as error:
            raise kafka_unavailable(error) from error

    async def stop(self) -> None:
        with suppress(TimeoutError):  # the producer would wait for ever to send what a dead broker has not taken
            await asyncio.wait_for(self._broker.stop(), STOP_SECONDS)

    async def ping(self) -> None:
        # The broker's own ping only tells whether the producer is open.
        async with self.cluster.admin() as admin:
            await admin.describe_cluster()

    async def _create(self, topics: set[str]) -> None:
        if missing := topics - self._existing:
            await self.cluster.create_topics({name: topic_config(name) for name in missing})
            self._existing |= missing


def topic_config(topic: str) -> dict[str, str]:
    config: dict[str, int | str] = {"max.message.bytes": MAX_MESSAGE_BYTES, "retention.ms": RETENTION_MS}
    if topic.startswith(CHAT_TOPICS):
        # Kafka deletes only whole segments, so with its five-minute check an erased chat is gone within an hour.
        config |= {"retention.ms": CHAT_RETENTION_MS, "segment.ms": CHAT_RETENTION_MS // 2}
    if topic.startswith(LATEST_TOPICS):
        config |= {"cleanup.policy": "compact", "retention.ms": -1}
    return {name: str(value) for name, value in config.items()}


def _committing(receive: Receiver) -> Callable[[Any], Awaitable[None]]:
    """Commits after a partition's last message, and now and then in a backlog, which a commit for each would slow."""
    due = 0.0

    async def handle(message: Any) -> None:
        nonlocal due
        try:
            await receive(bytes(message.body))
        except Exception:
            await message.nack()
            raise
        record, consumer = message.raw_message, message.consumer
        partition = TopicPartition(record.topic, record.partition)
        more_wait = partition in consumer.assignment() and (consumer.highwater(partition) or 0) > record.offset + 1
        if not more_wait or time.monotonic() > due:
            await message.ack()  # and all before it, since they are handled one at a time
            due = time.monotonic() + COMMIT_SECONDS

    return handle


async def _undecoded(message: StreamMessage[Any]) -> StreamMessage[Any]:
    """FastStream's own decoder would try the bytes as JSON."""
    return message
