"""A Kafka topic that outside producers write, read in batches. It has no envelopes, and no embedded counterpart."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.structs import OffsetAndMetadata

from adsteward.bus import kafka
from adsteward.bus.kafka_cluster import KafkaCluster
from adsteward.settings import Settings

log = logging.getLogger(__name__)

BATCH_BYTES = 8 * 2**20
GATHER_BYTES = 2**20
GATHER_MS = 250
RETRY_SECONDS = 1

_TOPIC_CONFIG = {
    "max.message.bytes": str(kafka.MAX_MESSAGE_BYTES),
    "retention.ms": str(kafka.RETENTION_MS),
    "message.timestamp.type": "LogAppendTime",  # producers' clocks can't be compared
    "compression.type": "uncompressed",  # else a producer's codec that the driver lacks would stop the topic
}


class Record(NamedTuple):
    partition: int
    offset: int
    appended_ms: int
    stamp: int
    """When Kafka took it, in microseconds. It rises within a partition, and no redelivery raises it."""
    body: bytes


Handler = Callable[[Sequence[Record]], Awaitable[None]]


class BatchReader:
    def __init__(self, settings: Settings, topic: str, group: str) -> None:
        self._cluster = KafkaCluster(settings)
        self._topic = topic
        self.group = f"{topic}.{group}"
        # The next offset and the last stamp. They are committed together, so that the next reader goes on from both.
        self._positions: dict[TopicPartition, OffsetAndMetadata] = {}

    async def create_topic(self) -> None:
        await self._cluster.create_topics({self._topic: _TOPIC_CONFIG})

    async def run(self, handle: Handler) -> None:
        """Commit each batch once `handle` has returned. It is retried without end, and must be safe to repeat.

        Raises when Kafka fails or gives the partitions to another reader. Running again goes on from the last commit.
        """
        consumer = AIOKafkaConsumer(
            self._topic,
            **self._cluster.options,
            group_id=self.group,
            enable_auto_commit=False,
            retry_backoff_ms=kafka.RETRY_MS,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            fetch_min_bytes=GATHER_BYTES,
            fetch_max_wait_ms=GATHER_MS,
            fetch_max_bytes=BATCH_BYTES,
            max_partition_fetch_bytes=BATCH_BYTES,
        )
        try:
            await consumer.start()
            while True:
                if fetched := await consumer.getmany(timeout_ms=1000):
                    batch = [each for part, records in fetched.items() for each in await self._stamp(part, records)]
                    await self._insist(handle, batch)
                    await consumer.commit({part: self._positions[part] for part in fetched})
        finally:
            await consumer.stop()

    async def committed(self) -> dict[TopicPartition, OffsetAndMetadata]:
        async with self._cluster.admin() as admin:
            return dict(await admin.list_consumer_group_offsets(self.group))

    async def _stamp(self, part: TopicPartition, records: Sequence[ConsumerRecord]) -> list[Record]:
        """Kafka's clock has only milliseconds, so the messages of one are a microsecond apart."""
        position = self._positions.get(part)
        if not position or position.offset != records[0].offset:
            position = (await self.committed()).get(part)
        follows = position and position.offset <= records[0].offset and position.metadata.isdecimal()
        stamp = int(position.metadata) if position and follows else 0
        stamped = []
        for record in records:
            stamp = max(record.timestamp * 1000, stamp + 1)
            stamped.append(Record(record.partition, record.offset, record.timestamp, stamp, record.value or b""))
        self._positions[part] = OffsetAndMetadata(records[-1].offset + 1, str(stamp))
        return stamped

    async def _insist(self, handle: Handler, batch: Sequence[Record]) -> None:
        reported = False
        while True:
            try:
                return await handle(batch)
            except Exception:
                if not reported:
                    log.exception("A batch from %s waits, and will be tried until it is stored", self._topic)
                reported = True
            await asyncio.sleep(RETRY_SECONDS)
