"""Delivery: at least once, with retries, and a dead letter for what keeps failing."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any, Protocol, TypeVar, cast

from google.protobuf.message import DecodeError, Message

from adsteward.bus.envelopes import route_of, wrap
from adsteward.bus.replies import RepliesInMemory, RepliesInRedis
from adsteward.bus.tables import dead_letters
from adsteward.bus.transport import Transport
from adsteward.db.database import Database, insert_new
from adsteward.errors import Conflict, Problem, Unavailable
from adsteward.ids import digest
from adsteward.redis_client import REDIS_DOWN, Redis
from adsteward.telemetry import tracing
from adsteward.wire.v1.envelope_pb2 import Answer, Envelope

log = logging.getLogger(__name__)

M = TypeVar("M", bound=Message)
Handler = Callable[[M], Awaitable[None]]
Handlers = dict[str, tuple[type[Message], Handler[Any]]]

BACKOFF_SECONDS = (0.1, 0.5, 2.0)
PULSE_SECONDS = 3
SILENCE_SECONDS = 25
"""After this long with no reply, progress or pulse, whoever took a request is taken to have died."""


class Request(Protocol):
    workspace_id: str
    request_id: str


class Bus:
    def __init__(
        self,
        transport: Transport,
        redis: Redis,
        db: Database,
        backoff: Sequence[float] = BACKOFF_SECONDS,
        *,
        alone: bool = False,
    ) -> None:
        """`alone` says that no other process takes messages."""
        self._replies = RepliesInMemory() if alone else RepliesInRedis(redis)
        self.transport = transport
        self._redis = redis
        self._db = db
        self._backoff = backoff
        self._handlers: dict[tuple[str, str], Handlers] = {}

    def subscribe(self, service: str, message_type: type[M], handler: Handler[M]) -> None:
        """Have one replica of `service` handle each such message.

        The handler must be quick, since later messages wait for it, and safe to repeat or to run late. While a store
        is down it is retried without end. A `Problem` is dead-lettered at once, and any other error after retries.
        """
        topic = route_of(message_type).topic
        if (service, topic) not in self._handlers:

            async def receive(body: bytes) -> None:
                await self._receive(service, topic, body)

            self.transport.subscribe(topic, service, receive)
        handlers = self._handlers.setdefault((service, topic), {})
        handlers[message_type.DESCRIPTOR.full_name] = (message_type, handler)

    async def publish(self, message: Message) -> None:
        """Send now. A message that follows a record change goes through the outbox instead."""
        await self.send(wrap(message))

    async def send(self, envelope: Envelope) -> None:
        await self.transport.send(envelope.topic, envelope.key, envelope.SerializeToString())

    async def ask(
        self, request: Request, reply_type: type[M], seconds: float, on_progress: Callable[[bytes], None] | None = None
    ) -> M:
        """Send a command and wait for its handler's `reply`."""
        with self._replies.expecting(_reply_key(request)) as next_answers:
            heard_at = time.monotonic()
            await self.publish(cast(Message, request))
            deadline = time.monotonic() + seconds
            while (left := min(deadline, heard_at + SILENCE_SECONDS) - time.monotonic()) > 0:
                for answer in await next_answers(left):
                    if answer.HasField("refusal"):
                        raise Conflict(answer.refusal.en, answer.refusal.zh)
                    if answer.HasField("reply"):
                        return reply_type.FromString(answer.reply)
                    if on_progress and answer.progress:
                        on_progress(answer.progress)
                    heard_at = time.monotonic()
        raise Unavailable("A service did not answer in time. Try again.", "服务没有及时响应，请重试。")

    @contextmanager
    def working_on(self, request: Request) -> Iterator[None]:
        """Keep `ask` waiting through slow work. Quick work sends nothing."""
        loop, key = asyncio.get_running_loop(), _reply_key(request)

        def pulse() -> None:
            self._replies.put_soon(key, Answer())
            timers[0] = loop.call_later(PULSE_SECONDS, pulse)

        timers = [loop.call_later(PULSE_SECONDS, pulse)]
        try:
            yield
        finally:
            timers.pop().cancel()

    async def claim(self, envelope: Envelope, seconds: float) -> bool:
        """False if a replica has set about sending it within `seconds`. While Redis is down, every replica may."""
        try:
            return bool(await self._redis.set(f"sending:{envelope.id}", "", nx=True, px=int(1000 * seconds)))
        except REDIS_DOWN:
            return True

    async def reply(self, request: Request, reply: Message) -> None:
        await self._replies.put(_reply_key(request), Answer(reply=reply.SerializeToString()))

    async def report_progress(self, request: Request, progress: bytes) -> None:
        await self._replies.put(_reply_key(request), Answer(progress=progress))

    async def refuse(self, request: Request, conflict: Conflict) -> None:
        """Have `ask` raise this."""
        await self._replies.put(_reply_key(request), Answer(refusal=asdict(conflict.text)))

    async def _receive(self, service: str, topic: str, body: bytes) -> None:
        envelope = Envelope()
        try:
            envelope.ParseFromString(body)
            if envelope.only_for not in ("", service):  # another service's dead letter, replayed
                return
            if subscription := self._handlers[service, topic].get(envelope.body.TypeName()):
                message_type, handler = subscription
                with tracing.consuming(service, envelope):
                    message = message_type.FromString(envelope.body.value)
                    await self._retrying(lambda: handler(message))
        except Exception as error:
            log.exception("%s could not handle a message on %s, and keeps it as a dead letter", service, topic)
            letter = {
                "id": digest(service, envelope.id or body.hex()),
                "workspace_id": envelope.workspace_id,
                "service": service,
                "topic": topic,
                "envelope": body,
                "reason": repr(error),
                "created_at": datetime.now(UTC),
            }
            await self._retrying(lambda: self._db.write(insert_new, dead_letters, **letter))

    async def _retrying(self, attempt: Callable[[], Awaitable[object]]) -> None:
        pauses = iter(self._backoff)
        while True:
            try:
                await attempt()
                return
            except (Unavailable, *REDIS_DOWN) as outage:
                log.warning("A message waits: %s", outage)
                await asyncio.sleep(self._backoff[-1])
            except (Problem, DecodeError):
                raise
            except Exception:
                if (pause := next(pauses, None)) is None:
                    raise
                await asyncio.sleep(pause)


def _reply_key(request: Request) -> str:
    return f"reply:{request.workspace_id}:{request.request_id}"
