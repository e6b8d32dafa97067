"""Gauges of what waits in the stores. They are read at each scrape, and describe the whole installation."""

from collections.abc import Awaitable, Callable, Mapping
from datetime import UTC, datetime
from typing import TypeVar

from prometheus_client.core import GaugeMetricFamily
from sqlalchemy import Connection, func, select

from adsteward.bus.lag import consumer_lag
from adsteward.bus.tables import dead_letters, outbox
from adsteward.runtime import Runtime

Labels = TypeVar("Labels", bound=tuple[str, ...])
Reading = Callable[[Runtime], Awaitable[list[GaugeMetricFamily]]]


def gauge(name: str, meaning: str, labels: list[str], values: Mapping[Labels, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"adsteward_{name}", meaning, labels=labels)
    for key, value in values.items():
        family.add_metric(key, value)
    return family


def age(since: datetime | None, now: datetime) -> float:
    """In seconds, and 0 if nothing waits."""
    return max(0, (now - since).total_seconds()) if since else 0


async def of_the_broker(runtime: Runtime) -> list[GaugeMetricFamily]:
    lag = await consumer_lag(runtime.settings, runtime.redis)
    return [gauge("consumer_lag_messages", "Messages that a group has yet to handle.", ["topic", "group"], lag)]


async def of_the_tables(runtime: Runtime) -> list[GaugeMetricFamily]:
    return await runtime.db.scan(_read_tables)


def unsent(connection: Connection) -> tuple[int, datetime | None]:
    """How many messages the outbox holds, and since when."""
    count, oldest = connection.execute(select(func.count(), func.min(outbox.c.created_at))).one()
    return count, oldest


def letters_by_group(connection: Connection) -> dict[str, int]:
    group = dead_letters.c.service
    return dict(connection.execute(select(group, func.count()).group_by(group).order_by(group)).all())


def _read_tables(connection: Connection) -> list[GaugeMetricFamily]:
    count, oldest = unsent(connection)
    letters = {(group,): number for group, number in letters_by_group(connection).items()}
    return [
        gauge("outbox_messages", "Messages in the outbox.", [], {(): count}),
        gauge("outbox_oldest_seconds", "The age of the oldest of them.", [], {(): age(oldest, datetime.now(UTC))}),
        gauge("dead_letters", "Messages that a group has given up on.", ["group"], letters),
    ]
