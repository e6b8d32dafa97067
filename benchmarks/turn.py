"""CPU for a model's turn, and the time of a turn among 200 at once, beside Agno's.

Agno is installed into .cache/agno. TURN_CASES may name some of steady, fresh and paced.
"""

import asyncio
import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

import aiohttp
import psutil
import uvloop

from benchmarks._process import cpu_seconds
from benchmarks._server import new_workspace
from benchmarks._timing import Timings
from benchmarks._turn_model import DAYS, FIRST_DAY, IDEAL_SECONDS, WORDS
from tests.support.api import create, eventually, new_id, run_input
from tests.support.processes import Installation

PEER = ["agno==3.1.10", "openai==3.77.0", "fastapi", "uvicorn", "uvloop", "httptools"]
ROUNDS, CHATS, TURNS_IN_A_CHAT = 5, 20, 7
CAMPAIGNS, MEMORIES = 13, 200
CROWDS, CROWD_SECONDS = (50, 100, 200), 20

_WHO = ["a new marketing lead", "our accountant", "a doubtful investor", "the founder", "a rival's analyst"]
_WHAT = ["worry about", "make of", "praise in", "question about", "learn from", "conclude from"]
_TOPICS = ["returns", "weekend traffic", "stock levels", "brand terms", "shipping", "discounts", "new customers"]


def _questions(seed):
    chance = random.Random(seed)
    while True:
        who, what, topic = map(chance.choice, (_WHO, _WHAT, _TOPICS))
        yield f"What would {who} {what} the last {chance.randint(2, 90)} days of our ads, bearing {topic} in mind?"


@dataclass
class Server:
    name: str
    pid: int
    session: aiohttp.ClientSession
    costs: list[float] = field(default_factory=list)

    async def ask(self, question, thread):
        async with self.session.post("/api/v1/agent", json=run_input(question, thread)) as reply:
            stream = await reply.text()
        assert all(part in stream for part in ("Range", "RUN_FINISHED")), stream
        assert stream.count("steady") >= WORDS.count("steady "), stream

    def cpu_seconds(self):
        return sum(
            cpu_seconds(each.pid) for each in [psutil.Process(self.pid), *psutil.Process(self.pid).children(True)]
        )


def main():
    python = _install_peer()
    for case in os.environ.get("TURN_CASES", "steady fresh paced").split():
        with _serving(sys.executable, "-m", "benchmarks._turn_model", case) as (_, model):
            uvloop.run(_compare(case, f"{model}/v1", python))


def _install_peer():
    folder = Path(".cache/agno").absolute()
    if not folder.exists():
        venv.create(folder, with_pip=True)
    subprocess.run([folder / "bin/pip", "install", "-q", "--disable-pip-version-check", *PEER], check=True)
    return folder / "bin/python"


@contextmanager
def _serving(*command):
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield process.pid, f"http://127.0.0.1:{int(process.stdout.readline())}"
        finally:
            process.kill()


async def _compare(case, model_url, python):
    questions = _questions(case) if case != "steady" else itertools.repeat(next(_questions(case)))
    with _serving(python, "-P", Path(__file__).with_name("_turn_agno.py"), model_url) as (pid, origin):
        async with _adsteward(model_url, with_memories=case == "fresh") as ours, _session(origin) as session:
            servers = [ours, Server("Agno", pid, session)]
            for server in servers:
                await server.ask(next(questions), new_id())
            await (_crowds(servers, questions) if case == "paced" else _one_at_a_time(case, servers, questions))


def _session(origin, **headers):
    return aiohttp.ClientSession(origin, headers=headers, connector=aiohttp.TCPConnector(limit=0))


@asynccontextmanager
async def _adsteward(model_url, with_memories):
    with tempfile.TemporaryDirectory() as folder:
        here = Installation(Path(folder, "home"), llm_base_url=model_url, llm_model="scripted")
        if with_memories:
            del here.env["ADSTEWARD_EMBEDDING_MODEL"]
        with here.started("up") as up:
            client = await new_workspace(here, up)
            await _stock(client, with_memories)
            headers = {"Authorization": f"Bearer {client.token}", "X-Workspace": client.workspace_id}
            async with _session(up.origin, **headers) as session:
                yield Server("adsteward", up.pid, session)


async def _stock(client, with_memories):
    await client.apply(*(create(f"Range {number}") for number in range(CAMPAIGNS)))
    figures = {"impressions": 8_000, "clicks": 300, "spend": 120, "conversions": 9, "revenue": 400}
    days = [str(FIRST_DAY + timedelta(number)) for number in range(DAYS)]
    rows = [figures | {"campaign_id": f"c{number + 1}", "date": day} for number in range(CAMPAIGNS) for day in days]
    await client.post("/performance", {"rows": rows})

    async def embeds():
        await client.post("/memories", {"text": "We close on public holidays."})
        return (await client.get("/status"))["embedding_state"] == "ready"

    if with_memories:
        await eventually(embeds, 600)
        for number, (who, topic) in enumerate(
            itertools.islice(itertools.cycle(itertools.product(_WHO, _TOPICS)), MEMORIES)
        ):
            await client.post("/memories", {"text": f"In week {number}, {who} asked us to watch {topic}."})
    await asyncio.sleep(3)


async def _one_at_a_time(case, servers, questions):
    for _, server in itertools.product(range(ROUNDS), servers):
        before = server.cpu_seconds()
        for thread in [new_id() for _ in range(CHATS)]:
            for _ in range(TURNS_IN_A_CHAT):
                await server.ask(next(questions), thread)
        await asyncio.sleep(0.5)  # traces are written afterwards
        server.costs.append(1000 * (server.cpu_seconds() - before) / (CHATS * TURNS_IN_A_CHAT))
    ours, theirs = (statistics.median(server.costs) for server in servers)
    print(f"  {case:8}{ours:6.1f} ms of CPU for a turn, Agno {theirs:.1f} ms: {theirs / ours:.2f}x")


async def _crowds(servers, questions):
    print(f"  paced: a turn with no overhead takes {IDEAL_SECONDS:.1f} s")
    for size, server in itertools.product(CROWDS, servers):
        timings, before, until = Timings(), server.cpu_seconds(), time.monotonic() + CROWD_SECONDS
        await asyncio.gather(
            *(_keep_asking(server, questions, timings, number / size, until) for number in range(size))
        )
        cost = 1000 * (server.cpu_seconds() - before) / len(timings)
        timings.report(f"{server.name}, {size} clients, {cost:.1f} ms of CPU for a turn")


async def _keep_asking(server, questions, timings, phase, until):
    await asyncio.sleep(phase * IDEAL_SECONDS)
    for number in itertools.takewhile(lambda _: time.monotonic() < until, itertools.count()):
        if number % TURNS_IN_A_CHAT == 0:
            thread = new_id()
        with timings.timed():
            await server.ask(next(questions), thread)
