"""Reading performance data beside a running `up`.

Only one process can open chDB, so `up` exports it on a socket in the home, which only the home's owner can open. A
request is a line. The answer is parts, each after its length, and an empty one at the end.
"""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from adsteward.errors import Unavailable
from adsteward.settings import Settings
from adsteward.tasks import Tasks
from adsteward.warehouse import EMBEDDED, Warehouse
from adsteward_cli.configuration import clickhouse_url
from adsteward_cli.home import Home
from adsteward_cli.operations import performance
from adsteward_cli.operations.performance import Summary
from adsteward_cli.operations.stores import chdb_folder, is_unmade

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

log = logging.getLogger(__name__)

SOCKET = "up.sock"
SILENCE_SECONDS = 60
_LENGTH_BYTES = 8

Take = Callable[[bytes], object]


@dataclass(frozen=True)
class PerformanceData:
    export: Callable[[str, Take], Awaitable[None]]

    async def summary(self) -> Summary:
        found: list[bytes] = []
        await self.export(performance.SUMMARY, found.append)
        return Summary.model_validate_json(found[0]) if found else Summary()


@contextmanager
def performance_data(settings: Settings) -> Iterator[PerformanceData]:
    """Wherever it is. While chDB is open here, `up` refuses to start."""
    home, folder = Home(settings.home), chdb_folder(settings)
    with ExitStack() as stack:
        if folder and home.running():
            yield PerformanceData(lambda what, take: asyncio.to_thread(_ask, home.path / SOCKET, what, take))
        elif is_unmade(folder):
            yield PerformanceData(lambda what, take: asyncio.sleep(0))
        else:
            if folder and home.path.exists():
                home.create()
                stack.enter_context(home.claimed())
            yield directly(stack.enter_context(closing(Warehouse(clickhouse_url(settings)))))


def directly(warehouse: Warehouse) -> PerformanceData:
    return PerformanceData(lambda what, take: warehouse.run(partial(_hand_over, warehouse.url, what, take)))


@asynccontextmanager
async def sharing(home: Home, warehouse: Warehouse) -> AsyncIterator[None]:
    path, tasks = home.path / SOCKET, Tasks()

    async def answer_next() -> None:
        peer, _ = await asyncio.get_running_loop().sock_accept(listener)
        tasks.spawn(warehouse.run(partial(_answer, warehouse.url, peer))).add_done_callback(lambda _: peer.close())

    with socket.socket(socket.AF_UNIX) as listener:
        if warehouse.url.startswith(EMBEDDED) and _listen(listener, path):
            tasks.every(0, answer_next)
        try:
            yield
        finally:
            await tasks.close()
            path.unlink(missing_ok=True)


def _listen(listener: socket.socket, path: Path) -> bool:
    try:
        path.unlink(missing_ok=True)
        listener.bind(str(path))
    except OSError as error:  # a socket's path has at most about 100 bytes
        log.warning("A backup will need adsteward to be stopped, since %s can't be opened: %s", path, error)
        return False
    listener.listen()
    listener.setblocking(False)
    return True


def _hand_over(url: str, what: str, take: Take, client: "Client") -> None:
    for content in performance.export(client, url, what):
        take(content)


def _answer(url: str, peer: socket.socket, client: "Client") -> None:
    def send(content: bytes) -> None:
        peer.sendall(len(content).to_bytes(_LENGTH_BYTES) + content)

    peer.settimeout(SILENCE_SECONDS)
    try:
        with peer.makefile() as request:
            _hand_over(url, request.readline(200).strip(), send, client)
        send(b"")
    except OSError as error:
        log.warning("A reader of performance data left early: %s", error)


def _ask(path: Path, what: str, take: Take) -> None:
    for content in _answers(path, what):
        take(content)


def _answers(path: Path, what: str) -> Iterator[bytes]:
    try:
        with socket.socket(socket.AF_UNIX) as peer, peer.makefile("rb") as answer:

            def read(size: int) -> bytes:
                if len(content := answer.read(size)) < size:
                    raise ConnectionResetError
                return content

            peer.settimeout(SILENCE_SECONDS)
            peer.connect(str(path))
            peer.sendall(f"{what}\n".encode())
            while size := int.from_bytes(read(_LENGTH_BYTES)):
                yield read(size)
    except OSError:
        raise Unavailable(
            "The running adsteward did not hand over its performance data. Stop it, and try again.",
            "正在运行的 adsteward 没有提供效果数据。请先停止它，再重试。",
        ) from None
