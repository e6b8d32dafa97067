"""Serving HTTP until the process is told to stop."""

import asyncio
import errno
import gc
import logging
import resource
import signal
import socket
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import click
import uvicorn
import uvloop
from fastapi import FastAPI

DRAIN_SECONDS = 3
OPEN_FILES = 65_536
"""A turn holds about four sockets, and the usual limit of 1,024 would fail turns before any is refused."""
YOUNG_OBJECTS = 20_000
"""Between collections. The default of 700 slows a large import."""


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # uvicorn would raise the signal again on leaving, before the stores are closed


def listen(host: str, port: int, chosen_with: str = "--port") -> socket.socket:
    """Bind before anything else starts, so that a busy port is reported at once."""
    try:
        return socket.create_server((host, port), backlog=2048)
    except OSError as error:
        reason = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
        advice = f"Choose another with {chosen_with}."
        raise click.ClickException(f"Can't listen on {host}:{port}: {reason}. {advice}") from None


@asynccontextmanager
async def serving(app: FastAPI, listener: socket.socket) -> AsyncIterator[None]:
    config = uvicorn.Config(
        app,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=DRAIN_SECONDS,
    )
    server = _Server(config)
    task = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await task


async def until_stopped() -> None:
    gc.freeze()  # what start-up made lives for ever, so the collector need not look at it again
    gc.set_threshold(YOUNG_OBJECTS)
    await asyncio.Event().wait()


def run(main: Coroutine[object, object, None]) -> None:
    """Run `main`, and cancel it on Ctrl-C, on SIGTERM or when the terminal closes."""
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    _allow_open_files()

    async def supervised() -> None:
        task = asyncio.create_task(main)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, lambda: task.cancelling() or task.cancel())
        with suppress(asyncio.CancelledError):
            await task

    uvloop.run(supervised())


def _allow_open_files() -> None:
    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if ceiling == resource.RLIM_INFINITY else min(OPEN_FILES, ceiling)
    if 0 <= allowed < wanted:
        with suppress(ValueError, OSError):  # macOS has a lower ceiling than it reports
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))
