"""How often a model's stream is read. Waking for each token of many streams would take all of a process's time."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp

FEW_STREAMS = 8
PAUSE_FOR_EACH_SECONDS = 0.001
LONGEST_PAUSE_SECONDS = 0.15


class Pacing:
    """A few streams are read as they come. With more, each waits between reads, and its tokens come in bunches."""

    def __init__(self) -> None:
        self._streams = 0

    @contextmanager
    def counted(self) -> Iterator[None]:
        self._streams += 1
        try:
            yield
        finally:
            self._streams -= 1

    async def pause(self, reply: aiohttp.ClientResponse) -> None:
        transport = reply.connection and reply.connection.transport
        if self._streams <= FEW_STREAMS or not transport or transport.is_closing():
            return
        transport.pause_reading()
        try:
            await asyncio.sleep(min(self._streams * PAUSE_FOR_EACH_SECONDS, LONGEST_PAUSE_SECONDS))
        finally:
            if not transport.is_closing():
                transport.resume_reading()
