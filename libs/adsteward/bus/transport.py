"""What the bus needs from a broker."""

import logging
from collections.abc import Awaitable, Callable
from typing import Protocol

Receiver = Callable[[bytes], Awaitable[None]]

CHAT_TOPICS = "adsteward.chat."
"""The prefix of the topics that hold users' words."""

LATEST_TOPICS = "adsteward.latest."
"""The prefix of the topics that keep each key's latest message for good."""

QUIET_SECONDS = 30


class _OncePerOutage(logging.Filter):
    """Every subscriber reports every failed read, each with its traceback."""

    quiet_until = 0.0

    def filter(self, record: logging.LogRecord) -> bool:
        if record.created < self.quiet_until:
            return False
        self.quiet_until = record.created + QUIET_SECONDS
        record.msg, record.args = (
            "The broker reports: %s (%s)",
            (record.getMessage(), record.exc_info and record.exc_info[1]),
        )
        record.exc_info = None
        return True


broker_log = logging.getLogger(__name__)
broker_log.addFilter(_OncePerOutage())


class Transport(Protocol):
    def subscribe(self, topic: str, group: str, receive: Receiver) -> None:
        """Before `start`. One member of the group gets each message, including those sent before the group existed.

        A message is acknowledged only once `receive` has returned. Otherwise it comes again.
        """

    async def send(self, topic: str, key: str, body: bytes) -> None:
        """Returns once the message is stored, or handled. Raises `Unavailable` when it can't be reached."""

    async def start(self) -> None: ...

    async def stop(self) -> None: ...

    async def ping(self) -> None: ...
