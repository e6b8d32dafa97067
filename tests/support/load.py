"""Steady, mixed work as clients do it, and a ledger of what each was promised."""

import asyncio
import itertools
import json
import re
import time
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer
from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError

from adsteward.errors import unexpected
from adsteward_performance.ingestion.consumer import TOPIC
from tests.support.accounts import connect, ids_of
from tests.support.api import Turn, new_id, run_input, set_budget
from tests.support.model import OPEN_QUESTION, calls, says
from tests.support.platforms import mock_of

STORY = [f"{word} " for word in 4 * ["The", "week", "was", "calm", "and", "nothing", "needs", "your", "care", "now."]]
WORD_SECONDS = 0.04
JOBS_FOR_A_CHAT = 10
CAMPAIGNS = 40
BUDGET = 5000
CALM_SECONDS = 3
GIVE_UP_SECONDS = 180
STORED_WITHIN_SECONDS = 30
OPEN = ("pending", "approved", "executing")
WRITES = {"executed": (1,), "rejected": (0,), "unknown": (0, 1)}
"""How often a change with this status may be on the platform. It is `unknown` if its worker died around the write."""


def yesterday():
    return str(datetime.now(UTC).date() - timedelta(days=1))


class PacedModel:
    """Asks for yesterday's figures, then tells `STORY`. While `going` is clear, it stops halfway."""

    def __init__(self):
        self.settings, self.requests, self.going = {}, 0, asyncio.Event()
        self.going.set()

    async def complete(self, request):
        body = await request.json()
        self.requests += 1
        if not body.get("tools"):  # about a chat that has gone idle
            reply = says('{"facts": []}')
        elif body["messages"][-1]["role"] == "tool":
            reply = says(*STORY)
        else:
            reply = calls(("query_performance", {"start_date": yesterday(), "end_date": yesterday()}))
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        with suppress(ConnectionError):
            await response.prepare(request)
            for number, part in enumerate(reply):
                if number == len(STORY) // 2:
                    await self.going.wait()
                await response.write(f"data: {json.dumps(part)}\n\n".encode())
                await asyncio.sleep(WORD_SECONDS)
        return response


@asynccontextmanager
async def run_paced_model():
    model, app = PacedModel(), web.Application(client_max_size=2**24)
    app.router.add_post("/v1/chat/completions", model.complete)
    async with TestServer(app) as server:
        model.settings = {"llm_base_url": server.make_url("/v1"), "llm_model": "paced"}
        yield model


class Stream(Turn):
    """A turn as its events come, at whichever gateway."""

    def __init__(self, question, thread):
        super().__init__([])
        self.question, self.thread = question, thread
        self.turn_id = self._last_event_id = None

    @property
    def has_ended(self):
        return bool(self.events) and self.events[-1]["type"] in ("RUN_FINISHED", "RUN_ERROR")

    async def read(self, client, until=lambda: False):
        """Ask, or go on from the last event once the turn has been accepted. Returns the HTTP status."""
        headers = {"Authorization": f"Bearer {client.token}"}
        headers |= {"Last-Event-ID": self._last_event_id} if self._last_event_id else {}
        async with aiohttp.ClientSession(f"{client.origin}/api/v1/", headers=headers) as session:
            if self.turn_id:
                request = session.get(f"runs/{self.turn_id}/events")
            else:
                request = session.post("agent", json=run_input(self.question, self.thread))
            async with request as reply:
                if reply.status == 200:
                    self.turn_id = reply.headers["X-Turn-Id"]
                    while not until() and (frame := await reply.content.readuntil(b"\n\n")).endswith(b"\n\n"):
                        self.events += Turn.of(frame).events
                        if numbered := re.search(rb"^id: (.+)", frame, re.MULTILINE):
                            self._last_event_id = numbered[1].decode()
                return reply.status


@dataclass
class Job:
    kind: str
    began: float
    ended: float | None = None
    outcome: str = ""
    """`done`, `refused` if it was never accepted, or the error that its user was given."""


class Load:
    """`clients` are one user, at each gateway. `violations` holds every promise that was broken."""

    def __init__(self, clients, platform, producer):
        self.jobs, self.violations = [], []
        self._clients, self._platform, self._producer = itertools.cycle(clients), platform, producer
        self._running, self._numbers = set(), itertools.count(1)
        self._free_campaigns = asyncio.Queue()
        self._streams, self._proposed, self._decided, self._batches = [], {}, {}, set()

    async def prepare(self):
        client = next(self._clients)
        for number in range(CAMPAIGNS):
            self._platform.add_campaign(f"Campaign {number}", BUDGET)
        await connect(client, self._platform)
        for ids in (await ids_of(client)).items():
            self._free_campaigns.put_nowait(ids)
        self._ingest_key = (await client.post("/ingest/keys", {"name": "Load"}))["key"]

    @asynccontextmanager
    async def running(self, jobs_a_second):
        """Jobs begin on time, however many are still waiting. Leaving waits for them, and checks what is stored."""
        rows = self._produce_rows if self._producer else self._post_rows
        mix = [self._ask_model, self._change, self._ask_model, self._post_rows]
        mix += [self._ask_parser, self._ask_model, rows, self._propose_in_chat]

        async def begin_jobs():
            for work in itertools.cycle(mix):
                self._running.add(task := asyncio.create_task(self._do(work)))
                task.add_done_callback(self._running.discard)
                await asyncio.sleep(1 / jobs_a_second)

        beginning = asyncio.create_task(begin_jobs())
        try:
            yield
            beginning.cancel()
            await asyncio.gather(*self._running)
        finally:
            for task in (beginning, *self._running):
                task.cancel()
        await self._audit()

    async def until_calm(self):
        """Until all earlier jobs have ended, and those of `CALM_SECONDS` in a row have all been done."""
        deadline = time.monotonic() + GIVE_UP_SECONDS
        while time.monotonic() < deadline:
            first = len(self.jobs)
            await asyncio.sleep(CALM_SECONDS)
            jobs = self.jobs[first:]
            await asyncio.gather(*self._running)
            if all(job.outcome == "done" for job in jobs):
                return
        self.violations.append(f"jobs still fail after {GIVE_UP_SECONDS} s: {Counter(job.outcome for job in jobs)}")

    async def _do(self, work):
        kinds = {self._change: "change", self._post_rows: "rows", self._produce_rows: "rows"}
        self.jobs.append(job := Job(kinds.get(work, "turn"), time.monotonic()))
        try:
            async with asyncio.timeout(GIVE_UP_SECONDS):
                job.outcome = await work(next(self._numbers))
        except (TimeoutError, AssertionError) as fault:
            job.outcome = "broken"
            self.violations.append(f"{work.__name__}: {fault!r}")
        job.ended = time.monotonic()

    async def _ask_model(self, number):
        stream = Stream(f"{OPEN_QUESTION} Take {number}.", f"chat-{number // JOBS_FOR_A_CHAT}")
        if (outcome := await self._converse(stream)) == "done":
            assert stream.text.split() == "".join(STORY).split(), stream.text
        return outcome

    async def _ask_parser(self, number):
        return await self._converse(Stream(f"spend in the last {2 + number % 90} days", new_id()))

    async def _propose_in_chat(self, number):
        name = f"Idea {number}"
        self._proposed[name] = stream = Stream(f'create a campaign named "{name}" with a daily budget of 500', new_id())
        return await self._converse(stream)

    async def _converse(self, stream):
        """A turn is asked once. Once accepted, it is followed to its end, wherever a gateway answers."""
        self._streams.append(stream)
        while not stream.has_ended:
            with suppress(aiohttp.ClientError):
                status = await stream.read(next(self._clients))
                assert status in (200, 503) or (status, stream.events) == (404, []), status  # 404: not yet begun
            if not stream.turn_id:
                return "refused"
            if not stream.has_ended:
                await asyncio.sleep(0.5)
        if stream.events[-1]["type"] == "RUN_ERROR":
            assert stream.error != unexpected().text.en, stream.error
            return stream.error
        assert unexpected().text.en not in stream.text, stream.text
        return "done"

    async def _change(self, number):
        remote_id, campaign_id = campaign = await self._free_campaigns.get()
        body, decision = {"changes": [set_budget(BUDGET + number, campaign_id)]}, "approve" if number % 5 else "reject"
        proposed = await self._insist("POST", "/approvals", body, headers={"Idempotency-Key": new_id()})
        path = f"/approvals/{proposed['id']}"
        await asyncio.gather(*(self._insist("POST", f"{path}/decision", {"decision": decision}) for _ in range(2)))
        while (approval := await self._insist("GET", path))["status"] in OPEN:  # noqa: ASYNC110
            await asyncio.sleep(0.5)
        assert approval["status"] in {"approve": ("executed", "unknown"), "reject": ("rejected",)}[decision], approval
        self._decided[remote_id, Decimal(BUDGET + number)] = approval["status"]
        if approval["status"] == "unknown":  # for five minutes, later changes of its campaign would wait
            return "unknown"
        self._free_campaigns.put_nowait(campaign)
        return "done"

    async def _post_rows(self, number):
        await self._insist("POST", "/performance", {"rows": _rows(number)})
        self._batches.add(number)
        return "done"

    async def _produce_rows(self, number):
        message = json.dumps({"ingest_key": self._ingest_key, "rows": _rows(number)}).encode()
        try:
            await self._producer.send_and_wait(TOPIC, message)
        except KafkaError:
            return "refused"
        self._batches.add(number)
        while not (await self._insist("GET", f"/performance?ad_id=ad{number}"))["totals"]["clicks"]:  # noqa: ASYNC110
            await asyncio.sleep(1)
        return "done"

    async def _insist(self, *request, **options):
        """For calls that are safe to repeat."""
        while True:
            with suppress(aiohttp.ClientError):
                if (reply := await next(self._clients).call(*request, **options)).status != 503:
                    return reply.ok()
            await asyncio.sleep(0.5)

    async def _all(self, path):
        items, params = [], {"limit": 200}
        while params.get("cursor", True):
            page = await self._insist("GET", path, params=params)
            items, params = items + page["items"], params | {"cursor": page["next_cursor"]}
        return items

    async def _audit(self):
        """A turn whose client was given an error may be stored later. What is doubled stays so."""
        for check in (self._audit_chats, self._audit_approvals, self._audit_rows):
            deadline = time.monotonic() + STORED_WITHIN_SECONDS
            while (faults := [fault async for fault in check()]) and time.monotonic() < deadline:  # noqa: ASYNC110
                await asyncio.sleep(2)
            self.violations += faults
        if count := (await self._insist("GET", "/status"))["dead_letters"]:
            self.violations.append(f"{count} dead letters")

    async def _audit_chats(self):
        stored = {}
        for chat in await self._all("/chats"):
            for turn in await self._all(f"/chats/{chat['id']}/turns"):
                stored.setdefault((chat["id"], turn["question"]), []).append(turn)
        for stream in self._streams:
            copies = stored.get((stream.thread, stream.question), [])
            if stream.all("RUN_FINISHED"):
                if [(turn["id"], turn["answer"].split()) for turn in copies] != [(stream.turn_id, stream.text.split())]:
                    yield f"{stream.turn_id} said {stream.text!r}, and its chat has {copies}"
            elif len(copies) > 1 or (stream.turn_id and not copies):
                yield f"{stream.turn_id} ended with {stream.events[-1:]}, and is in its chat {len(copies)} times"

    async def _audit_approvals(self):
        changes = [approval["changes"][0] for approval in await self._all("/approvals")]
        names = Counter(change["name"] for change in changes if change["kind"] == "create_campaign")
        for name, stream in self._proposed.items():
            if names[name] > 1 or (stream.all("RUN_FINISHED") and stream.outcome == "proposed" and not names[name]):
                yield f"{name} was proposed {names[name]} times"
        if (count := len(changes) - names.total()) != len(self._decided):
            yield f"{len(self._decided)} proposals made {count} approvals"
        written = Counter((each.id, each.values["daily_budget"]) for each in self._platform.writes)
        for effect in {*written, *self._decided}:
            if written[effect] not in WRITES.get(status := self._decided.get(effect), ()):
                yield f"{effect} is {status}, and was written {written[effect]} times"
        steps = Counter((entry["approval_id"], entry["action"]) for entry in await self._all("/audit"))
        if repeated := [step for step, count in steps.items() if step[0] and count > 1]:
            yield f"the audit log repeats {repeated}"
        if not (await self._insist("GET", "/audit/verification"))["sound"]:
            yield "the audit log's chain is broken"

    async def _audit_rows(self):
        groups = (await self._insist("GET", "/performance?group_by=ad&limit=10000"))["rows"]
        clicks = {group["ad_id"]: group["clicks"] for group in groups}
        for number in self._batches:
            if (found := clicks.get(f"ad{number}")) != len(_rows(number)):
                yield f"batch {number} has {found} of its {len(_rows(number))} clicks"


def _rows(number):
    row = {"date": yesterday(), "campaign_id": "c1", "ad_id": f"ad{number}", "clicks": 1, "spend": "1.25"}
    return [row | {"hour": hour} for hour in range(24)]


@asynccontextmanager
async def open_load(clients, kafka_url=None):
    """In the clients' workspace, which must be new and in USD."""
    async with AsyncExitStack() as stack:
        platform = mock_of("google", currency="USD")
        await stack.enter_async_context(platform)
        producer = kafka_url and await stack.enter_async_context(
            AIOKafkaProducer(bootstrap_servers=kafka_url.removeprefix("kafka://"), enable_idempotence=True)
        )
        load = Load(clients, platform, producer)
        await load.prepare()
        yield load
