"""One Redis connection for all of a process's turns and messages.

A command on a pooled connection of its own, and a blocked read for each stream, cost a third of a turn. Here commands
that are asked together leave together, and nothing blocks: a writer rings a key's bell, and its watchers read again.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, cast

import hiredis
from redis import exceptions
from redis.asyncio.connection import AbstractConnection, DefaultParser

from adsteward.ids import new_id

log = logging.getLogger(__name__)

Command = tuple[str | bytes | int, ...]
OnReplies = Callable[[list[Any]], None]
"""Gets a reply or an exception for each command."""

SILENCE_SECONDS = 15
DEFER_SECONDS = 0.25

_INCOMPLETE: Any = object()
_packed = cast(Callable[[Command], bytes], hiredis.pack_command)


class SharedConnection(asyncio.Protocol):
    """It connects when it is needed. Replies are as RESP3 gives them, and errors are redis-py's."""

    def __init__(self, address: AbstractConnection) -> None:
        self._address: Any = address
        self._name = new_id("ringer").encode()
        self._transport: asyncio.Transport | None = None
        self._connecting: asyncio.Task[None] | None = None
        self._unsent: list[bytes] = []
        self._deferred: list[Command] = []
        self._expected = deque[tuple[int, OnReplies]]()
        self._replies: list[Any] = []
        self._watches: dict[bytes, list[Watch]] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._heard_at = 0.0
        self._is_admitted, self._has_bells, self._is_closed = False, True, False

    async def run(self, *commands: Command, ring: str | None = None) -> list[Any]:
        """`ring` is a key that the commands add to. Its watchers in this process read it in the same round trip."""
        future: asyncio.Future[list[Any]] = asyncio.get_running_loop().create_future()
        if ring is None:
            self.send(commands, lambda replies: _settle(future, replies))
        else:  # a bell that is refused undoes nothing, so it is no failure
            self.send((*commands, ("PUBLISH", ring, self._name)), lambda replies: _settle(future, replies[:-1]))
            self._ring(ring.encode())
        return await future

    def send(self, commands: Sequence[Command], on_replies: OnReplies) -> None:
        if self._is_closed:
            on_replies([_closed()] * len(commands))
            return
        if not self._expected:
            self._heard_at = asyncio.get_running_loop().time()
        data = b"".join(map(_packed, (*self._deferred, *commands)))
        for count, listener in ((len(self._deferred), _ignore), (len(commands), on_replies)):
            if count:
                self._expected.append((count, listener))
        self._deferred.clear()
        self._keep_time()
        if self._transport and self._is_admitted and not self._transport.is_closing():
            self._transport.write(data)
        else:
            self._unsent.append(data)
            if not (self._transport or self._connecting):
                self._connecting = asyncio.create_task(self._connect())

    def defer(self, *command: str | bytes | int) -> None:
        """For a command that may be lost, such as an acknowledgement. It goes before the next one, or soon."""
        self._deferred.append(command)
        self._keep_time()

    @contextmanager
    def watching(self, key: str) -> Iterator["Watch"]:
        watch, channel = Watch(self), key.encode()
        self.defer("SUBSCRIBE", channel)  # so it precedes the first read
        watches = self._watches.setdefault(channel, [])
        watches.append(watch)
        try:
            yield watch
        finally:
            watches.remove(watch)
            if not watches:
                del self._watches[channel]
                self.defer("UNSUBSCRIBE", channel)

    async def close(self) -> None:
        if self._transport:
            with suppress(exceptions.RedisError, TimeoutError):
                await asyncio.wait_for(self.run(("PING",)), 1)  # takes what is deferred with it
        self._is_closed = True
        for pending in (self._timer, self._connecting):
            if pending:
                pending.cancel()
        if self._transport:
            self._transport.abort()
        self._fail(_closed())
        self._ring_all()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._reader = hiredis.Reader(replyError=self._error_of, notEnoughData=_INCOMPLETE)
        address = self._address
        sign_in = ("AUTH", address.username or "default", address.password) if address.password else ()
        greeting: list[Command] = [("HELLO", 3, *sign_in), *([("SELECT", address.db)] if address.db else [])]
        try_a_bell = [("PUBLISH", self._name, self._name), ("SUBSCRIBE", self._name), ("UNSUBSCRIBE", self._name)]
        self._send_first([*greeting, *try_a_bell], partial(self._admit, len(greeting)))

    def data_received(self, data: bytes) -> None:
        self._heard_at = asyncio.get_running_loop().time()
        self._reader.feed(data)
        while self._transport and (reply := self._reader.gets()) is not _INCOMPLETE:
            if type(reply) is hiredis.PushNotification and reply[0] == b"message":
                if reply[2] != self._name:
                    self._ring(reply[1])
            elif self._expected:
                self._replies.append(reply)
                if len(self._replies) == self._expected[0][0]:
                    replies, self._replies = self._replies, []
                    self._expected.popleft()[1](replies)

    def connection_lost(self, exc: Exception | None) -> None:
        self._transport, self._is_admitted = None, False
        self._fail(exceptions.ConnectionError(f"The connection to Redis was lost: {exc or 'closed'}"))
        self._ring_all()  # they may miss a bell

    async def _connect(self) -> None:
        loop, address, failure = asyncio.get_running_loop(), self._address, "it hung up"
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                if path := getattr(address, "path", None):
                    await loop.create_unix_connection(lambda: self, path)
                else:
                    tls = address.ssl_context.get() if hasattr(address, "ssl_context") else None
                    await loop.create_connection(lambda: self, address.host, address.port, ssl=tls)
        except Exception as error:  # whatever it is, its waiters must hear
            failure = repr(error)
        self._connecting = None
        if not self._transport:
            self._fail(exceptions.ConnectionError(f"Redis can't be reached: {failure}"))

    def _admit(self, greetings: int, replies: list[Any]) -> None:
        """Commands wait for this, since after a refusal they would run as another user or in another database."""
        if not self._transport or self._transport.is_closing():
            return
        if refusal := _error_in(replies[:greetings]):
            self._transport.abort()
            self._fail(exceptions.ConnectionError(f"Redis refused the connection: {refusal}"))
            return
        if refusal := _error_in(replies[greetings:]):
            log.warning("Redis refuses Pub/Sub, so it is polled and turns are slower: %s", refusal)
        self._is_admitted, self._has_bells = True, not refusal
        if self._watches:
            self._send_first([("SUBSCRIBE", channel) for channel in self._watches], _ignore)
        self._transport.write(b"".join(self._unsent))
        self._unsent.clear()

    def _send_first(self, commands: Sequence[Command], on_replies: OnReplies) -> None:
        """Ahead of those that wait to be sent."""
        self._expected.appendleft((len(commands), on_replies))
        cast(asyncio.Transport, self._transport).write(b"".join(map(_packed, commands)))

    def _error_of(self, message: str) -> Exception:
        error: Exception = DefaultParser.parse_error(message)  # type: ignore[no-untyped-call]
        if isinstance(error, exceptions.ReadOnlyError) and self._transport:
            self._transport.abort()  # after a failover, the address leads to the new primary
        return error

    def _fail(self, error: Exception) -> None:
        expected, self._expected, self._replies = self._expected, deque(), []
        self._unsent.clear()
        for count, on_replies in expected:
            on_replies([error] * count)

    def _ring(self, channel: bytes) -> None:
        for watch in self._watches.get(channel, ()):
            watch.ring()

    def _ring_all(self) -> None:
        for channel in self._watches:
            self._ring(channel)

    def _keep_time(self) -> None:
        if not (self._timer or self._is_closed):
            self._timer = asyncio.get_running_loop().call_later(DEFER_SECONDS, self._tick)

    def _tick(self) -> None:
        self._timer = None
        if self._deferred:
            self.send((), _ignore)
        if not self._has_bells and self._watches:
            self._keep_time()
            self._ring_all()
        if self._expected:
            self._keep_time()
            if self._transport and asyncio.get_running_loop().time() - self._heard_at > SILENCE_SECONDS:
                self._transport.abort()


class Watch:
    """Stands in for a blocking read of one key."""

    def __init__(self, connection: SharedConnection) -> None:
        self._connection = connection
        self._command: Command = ()
        self._reader: asyncio.Future[list[Any]] | None = None
        self._rung, self._asking, self._is_late = True, False, False

    async def read(self, command: Command, seconds: float) -> Any:
        """The command's first reply that is not empty, or the empty one that it gives after `seconds`."""
        loop = asyncio.get_running_loop()
        self._command, self._reader, self._is_late = command, loop.create_future(), False
        timer = loop.call_later(seconds, self._give_up)
        try:
            self._ask()
            return (await self._reader)[0]
        finally:
            timer.cancel()

    @property
    def has_read_all(self) -> bool:
        """Whether its reader is waiting, and nothing has been added since it last found nothing."""
        return bool(self._reader and not (self._reader.done() or self._rung or self._asking))

    def ring(self) -> None:
        """There may be more to read. A reader that has left some behind calls this itself."""
        self._rung = True
        self._ask()

    def _give_up(self) -> None:
        self._is_late = True
        self.ring()

    def _ask(self) -> None:
        if self._rung and not self._asking and self._reader and not self._reader.done():
            self._rung, self._asking = False, True
            self._connection.send([self._command], self._take)

    def _take(self, replies: list[Any]) -> None:
        self._asking = False
        if self._reader and (replies[0] or self._is_late):
            self._rung |= _error_in(replies) is not None
            _settle(self._reader, replies)
        else:
            self._ask()


def _settle(future: asyncio.Future[list[Any]], replies: list[Any]) -> None:
    if future.done():  # its waiter was cancelled
        return
    if error := _error_in(replies):
        future.set_exception(error)
    else:
        future.set_result(replies)


def _error_in(replies: list[Any]) -> Exception | None:
    for reply in replies:
        if isinstance(reply, Exception):
            return reply
    return None


def _closed() -> Exception:
    return exceptions.ConnectionError("The connection to Redis is closed")


def _ignore(_: list[Any]) -> None:
    pass
