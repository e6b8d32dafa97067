"""Homes that released versions wrote, and `adsteward up` on them."""

import asyncio
import json
import subprocess
import sys
import tarfile
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import aiohttp

from tests.support.api import Client, eventually
from tests.support.processes import Installation
from tests.support.servers import free_port

HOMES = Path(__file__).with_name("released")
ANSWERS = "answers.json"
PASSWORD = "correct horse battery"

_AT_ANOTHER_TIME = """
import functools, sys
from datetime import UTC, datetime
from adsteward_cli import main, wiring
offset = datetime.fromisoformat(sys.argv.pop(1)) - datetime.now(UTC)
wiring.running = functools.partial(wiring.running, now=lambda: datetime.now(UTC) + offset)
main.main()
"""


def unpack(version, folder):
    """The installation, and what that version knew of it."""
    with tarfile.open(HOMES / f"{version}.tar.xz") as archive:
        archive.extractall(folder, filter="tar")
    here = Installation(folder / "home", public_url="http://ads.example.com")
    return here, json.loads((folder / ANSWERS).read_text())


def command_at(moment):
    """`adsteward`, with its clock set back so that nothing in a stored home has expired."""
    return [sys.executable, "-c", _AT_ANOTHER_TIME, moment]


@asynccontextmanager
async def running(here, command):
    """The origin of `up`. It is a process of its own, since a process can open only one chDB folder."""
    origin = f"http://127.0.0.1:{(port := free_port())}"

    async def is_ready():
        assert up.returncode is None, here.log.read_text()
        with suppress(aiohttp.ClientError):
            return (await Client(origin).call("GET", f"{origin}/readyz")).status == 200

    with here.log.open("a") as log:
        arguments = [*command, "up", "--port", str(port)]
        up = await asyncio.create_subprocess_exec(*arguments, env=here.env, stdout=log, stderr=subprocess.STDOUT)
        try:
            await eventually(is_ready, 180)
            yield origin
        finally:
            with suppress(ProcessLookupError):
                up.terminate()
            await up.wait()


def losses(then, now, place=""):
    """Where `now` no longer says what `then` did. It may have gained fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [loss for key in then for loss in losses(then[key], now.get(key, "<missing>"), f"{place} {key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [loss for n, pair in enumerate(zip(then, now, strict=True)) for loss in losses(*pair, f"{place} {n}")]
    return [] if then == now else [f"{place}: {then!r} is now {now!r}"]
