"""Messages that commit together with the records that they are about."""

import asyncio
import logging
from datetime import UTC, datetime, timedelta

from google.protobuf.message import Message
from sqlalchemy import Connection, delete, insert, select

from adsteward.bus.bus import Bus
from adsteward.bus.envelopes import wrap
from adsteward.bus.tables import outbox
from adsteward.db.database import Database, after_commit
from adsteward.errors import Unavailable
from adsteward.tasks import Tasks
from adsteward.wire.v1.envelope_pb2 import Envelope

log = logging.getLogger(__name__)

SWEEP_SECONDS = 1
ABANDONED_AFTER = timedelta(seconds=3)
BATCH = 200


class Outbox:
    """Sends each message straight after its commit. A sweep sends what a crash or an outage left behind."""

    def __init__(self, db: Database, bus: Bus) -> None:
        self._db = db
        self._bus = bus
        self._committed = asyncio.Queue[Envelope]()
        self._sent: list[str] = []

    def add(self, connection: Connection, message: Message) -> None:
        """Send `message` if, and only if, the transaction commits."""
        envelope = wrap(message)
        row = {"id": envelope.id, "envelope": envelope.SerializeToString(), "created_at": datetime.now(UTC)}
        connection.execute(insert(outbox), row)
        after_commit(connection, lambda: self._committed.put_nowait(envelope))

    def start(self, tasks: Tasks) -> None:
        tasks.every(SWEEP_SECONDS, self._relay)
        tasks.every(SWEEP_SECONDS, self._sweep)

    async def forget_sent(self) -> None:
        """Delete in batches: a crash before that only repeats messages, which handlers allow for."""
        while batch := self._sent[:BATCH]:
            await self._db.write(_delete, batch)
            del self._sent[: len(batch)]

    async def _relay(self) -> None:
        while True:
            envelope = await self._committed.get()
            try:
                await self._send(envelope)
            except Unavailable as outage:
                log.warning("Messages stay in the outbox: %s", outage)
                self._committed = asyncio.Queue()

    async def _sweep(self) -> None:
        await self.forget_sent()
        while bodies := await self._db.read(_abandoned):
            for envelope in map(Envelope.FromString, bodies):
                # Every process sweeps, and a broker that has fallen behind must not get each message from them all.
                if not await self._bus.claim(envelope, ABANDONED_AFTER.total_seconds()):
                    return
                await self._send(envelope)
            await self.forget_sent()

    async def _send(self, envelope: Envelope) -> None:
        await self._bus.send(envelope)
        self._sent.append(envelope.id)


def _abandoned(connection: Connection) -> list[bytes]:
    old = outbox.c.created_at < datetime.now(UTC) - ABANDONED_AFTER
    return list(connection.scalars(select(outbox.c.envelope).where(old).order_by(outbox.c.id).limit(BATCH)))


def _delete(connection: Connection, ids: list[str]) -> None:
    connection.execute(delete(outbox).where(outbox.c.id.in_(ids)))
