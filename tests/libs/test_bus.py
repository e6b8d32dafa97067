"""One contract for both buses."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from faststream.redis.parser import BinaryMessageFormatV1
from opentelemetry import trace
from sqlalchemy import select, update

from adsteward import redis_client
from adsteward.bus import bus as bus_module
from adsteward.bus import outbox as outbox_module
from adsteward.bus import redis_streams
from adsteward.bus.bus import Bus
from adsteward.bus.kafka import Kafka
from adsteward.bus.outbox import Outbox
from adsteward.bus.redis_streams import RedisStreams
from adsteward.bus.tables import dead_letters, outbox
from adsteward.bus.transport import CHAT_TOPICS
from adsteward.db.database import Database
from adsteward.errors import Conflict, Invalid, Unavailable
from adsteward.settings import Settings
from adsteward.tasks import Tasks
from adsteward.wire.v1.campaigns_pb2 import FileCampaignsRegistered, RegisterFileCampaigns
from adsteward.wire.v1.changes_pb2 import ChangeApproved, ChangeProposed
from adsteward_cli.child_redis import child_redis
from tests.support.api import eventually, new_id


class Isolated:
    """A transport whose topics belong to one test."""

    def __init__(self, transport, prefix):
        self.inner, self.prefix = transport, prefix
        self.start, self.stop = transport.start, transport.stop

    def subscribe(self, topic, group, receive):
        self.inner.subscribe(self.prefix + topic, group, receive)

    async def send(self, topic, key, body):
        await self.inner.send(self.prefix + topic, key, body)


class World:
    def __init__(self, make_transport, redis, db):
        self.redis, self.db = redis, db
        self._make_transport, self._prefix = make_transport, f"{new_id()}."

    @asynccontextmanager
    async def replica(self, *subscriptions):
        bus = Bus(Isolated(self._make_transport(), self._prefix), self.redis, self.db, backoff=(0.01, 0.02))
        for subscription in subscriptions:
            bus.subscribe(*subscription)
        await bus.transport.start()
        try:
            yield bus
        finally:
            await bus.transport.stop()

    async def rows(self, table):
        return await self.db.read(lambda connection: connection.execute(select(table)).all())


class Inbox(list):
    async def handle(self, message):
        self.append(message.approval_id)

    async def holds(self, count):
        async def probe():
            return len(self) >= count

        await eventually(probe)


@pytest.fixture(scope="module")
async def embedded_redis_url(tmp_path_factory):
    async with child_redis(tmp_path_factory.mktemp("redis")) as url:
        yield url


@pytest.fixture(params=["redis", "kafka"])
def kafka_or_none(request):
    return request.getfixturevalue("kafka_url") if request.param == "kafka" else None


@pytest.fixture
async def world(kafka_or_none, embedded_redis_url, tmp_path):
    db = Database(f"sqlite:///{tmp_path}/records.db")
    await db.migrate()
    async with redis_client.connect(embedded_redis_url) as redis:

        def transport():
            return Kafka(Settings(kafka_url=kafka_or_none)) if kafka_or_none else RedisStreams(redis, 1_000)

        yield World(transport, redis, db)
    db.close()


def approved(name):
    return ChangeApproved(workspace_id="ws", approval_id=name)


async def test_a_message_sent_before_any_consumer_exists_is_delivered(world):
    async with world.replica() as sender:
        await sender.publish(approved("early"))
    inbox = Inbox()
    async with world.replica(("a", ChangeApproved, inbox.handle)):
        await inbox.holds(1)
    assert inbox == ["early"]


async def test_each_service_gets_only_the_types_that_it_asked_for(world):
    approvals, proposals = Inbox(), Inbox()
    async with world.replica(("a", ChangeApproved, approvals.handle), ("b", ChangeProposed, proposals.handle)) as bus:
        await bus.publish(ChangeProposed(workspace_id="ws", approval_id="one"))
        await bus.publish(approved("two"))
        await approvals.holds(1)
        await proposals.holds(1)
    assert (proposals, approvals) == (["one"], ["two"])


async def test_messages_with_one_key_stay_in_order(world):
    seen = Inbox()

    async def handle(message):
        seen.append(message.workspace_id)

    async with world.replica(("a", ChangeApproved, handle)) as bus:
        for number in range(50):
            await bus.publish(ChangeApproved(workspace_id=str(number), approval_id="same"))
        await seen.holds(50)
    assert seen == [str(number) for number in range(50)]


async def test_a_message_that_a_stopped_replica_was_handling_goes_to_the_next(world):
    started, inbox = asyncio.Event(), Inbox()

    async def hang(_):
        started.set()
        await asyncio.Event().wait()

    async with world.replica(("a", ChangeApproved, hang)) as bus:
        await bus.publish(approved("unfinished"))
        await asyncio.wait_for(started.wait(), 30)
    async with world.replica(("a", ChangeApproved, inbox.handle)):
        await inbox.holds(1)
    assert inbox == ["unfinished"]


async def test_a_backlog_that_a_replica_leaves_halfway_is_finished_by_the_next(world):
    halfway, inbox, names = asyncio.Event(), Inbox(), [str(number) for number in range(40)]

    async def hang_halfway(message):
        if len(inbox) == len(names) // 2:
            halfway.set()
            await asyncio.Event().wait()
        await inbox.handle(message)

    async def has_all():
        return set(inbox) == set(names)

    async with world.replica() as sender:
        for name in names:
            await sender.publish(approved(name))
    async with world.replica(("a", ChangeApproved, hang_halfway)):
        await asyncio.wait_for(halfway.wait(), 60)
    async with world.replica(("a", ChangeApproved, inbox.handle)):
        await eventually(has_all)


async def test_a_passing_failure_is_retried_and_an_outage_is_waited_out(world):
    failures, inbox = [ValueError(), *[Unavailable("down", "down")] * 10], Inbox()

    async def handle(message):
        if failures:
            raise failures.pop()
        await inbox.handle(message)

    async with world.replica(("a", ChangeApproved, handle)) as bus:
        await bus.publish(approved("patient"))
        await inbox.holds(1)
    assert await world.rows(dead_letters) == []


@pytest.mark.parametrize(("error", "tries"), [(ValueError("bug"), 3), (Invalid("bad", "bad"), 1)])
async def test_a_message_that_keeps_failing_is_dead_lettered_and_the_next_goes_on(world, error, tries):
    seen = Inbox()

    async def handle(message):
        seen.append(message.workspace_id)
        if message.workspace_id == "poison":
            raise error

    async with world.replica(("a", ChangeApproved, handle)) as bus:
        for workspace_id in ("poison", "sound"):
            await bus.publish(ChangeApproved(workspace_id=workspace_id, approval_id="same"))
        await seen.holds(tries + 1)
    assert seen == ["poison"] * tries + ["sound"]
    [letter] = await world.rows(dead_letters)
    assert (letter.workspace_id, letter.service, letter.reason) == ("poison", "a", repr(error))


async def test_bytes_that_are_no_message_are_dead_lettered(world):
    async with world.replica(("a", ChangeApproved, Inbox().handle)) as bus:
        await bus.transport.send("adsteward.changes.v1", "key", b"\xff\xff not protobuf")
        [letter] = await eventually(lambda: world.rows(dead_letters))
    assert letter.envelope == b"\xff\xff not protobuf"


async def test_the_trace_crosses_the_hop(world):
    traces = Inbox()

    async def handle(_):
        traces.append(trace.get_current_span().get_span_context().trace_id)

    async with world.replica(("a", ChangeApproved, handle)) as bus:
        with trace.use_span(trace.NonRecordingSpan(trace.SpanContext(0xABC, 0xDEF, is_remote=False))):
            await bus.publish(approved("traced"))
        await traces.holds(1)
    assert traces == [0xABC]


async def test_a_command_gets_its_own_reply_or_refusal_or_times_out(world):
    async def handle(order):
        if order.platform == "full":
            await bus.refuse(order, Conflict("No room.", "满了。"))
        elif order.platform != "silent":
            await bus.reply(order, FileCampaignsRegistered(campaign_ids=[order.platform]))

    def ask(platform, seconds=30):
        order = RegisterFileCampaigns(workspace_id="ws", request_id=new_id(), platform=platform)
        return bus.ask(order, FileCampaignsRegistered, seconds)

    async with world.replica(("a", RegisterFileCampaigns, handle)) as bus:
        replies = await asyncio.gather(ask("one"), ask("two"))
        assert [reply.campaign_ids for reply in replies] == [["one"], ["two"]]
        with pytest.raises(Conflict, match="No room"):
            await ask("full")
        with pytest.raises(Unavailable):
            await ask("silent", 0.2)


async def test_a_command_is_given_up_when_its_handler_falls_silent_and_awaited_while_it_pulses(world, monkeypatch):
    monkeypatch.setattr(bus_module, "PULSE_SECONDS", 0.05)
    monkeypatch.setattr(bus_module, "SILENCE_SECONDS", 2)
    monkeypatch.setattr("adsteward.bus.replies.LOOK_AGAIN_SECONDS", 0.1)
    living, dead = (RegisterFileCampaigns(workspace_id="ws", request_id=new_id()) for _ in range(2))
    async with world.replica() as bus:
        with bus.working_on(living):
            asking = asyncio.create_task(bus.ask(living, FileCampaignsRegistered, 3600, pytest.fail))
            with pytest.raises(Unavailable):
                await bus.ask(dead, FileCampaignsRegistered, 3600)
            await asyncio.sleep(0.3)
        await bus.reply(living, FileCampaignsRegistered(campaign_ids=["c1"]))
        assert (await asking).campaign_ids == ["c1"]


async def test_replicas_that_sweep_at_once_send_a_backlog_once(world, monkeypatch):
    sent, long_ago = [], datetime.now(UTC) - timedelta(hours=1)
    monkeypatch.setattr(outbox_module, "ABANDONED_AFTER", timedelta(minutes=10))

    async def send(envelope):
        sent.append(envelope.id)

    async def emptied():
        return not await world.rows(outbox)

    async with world.replica() as bus, AsyncExitStack() as stack:
        monkeypatch.setattr(bus, "send", send)
        for number in range(10):
            await world.db.write(Outbox(world.db, bus).add, approved(str(number)))
        await world.db.write(lambda connection: connection.execute(update(outbox).values(created_at=long_ago)))
        stack.push_async_callback((tasks := Tasks()).close)
        for _ in range(3):
            Outbox(world.db, bus).start(tasks)
        await eventually(emptied)
    assert len(sent) == len(set(sent)) == 10


async def test_the_outbox_sends_what_commits_and_nothing_else_even_after_a_crash(world, monkeypatch):
    monkeypatch.setattr(outbox_module, "ABANDONED_AFTER", timedelta(seconds=0.5))
    inbox = Inbox()

    def roll_back(connection, box):
        box.add(connection, approved("rolled back"))
        raise Conflict("no", "no")

    async def emptied():
        return not await world.rows(outbox)

    async with world.replica(("a", ChangeApproved, inbox.handle)) as bus, AsyncExitStack() as stack:
        crashed, live, tasks = Outbox(world.db, bus), Outbox(world.db, bus), Tasks()
        stack.push_async_callback(tasks.close)
        await world.db.write(crashed.add, approved("left behind"))
        live.start(tasks)
        with pytest.raises(Conflict):
            await world.db.write(roll_back, live)
        await world.db.write(live.add, approved("committed"))
        await inbox.holds(2)
        await eventually(emptied)
    assert set(inbox) == {"committed", "left behind"}


async def test_a_redis_stream_is_trimmed_only_of_what_every_group_has_handled(embedded_redis_url):
    topic = new_id()
    async with redis_client.connect(embedded_redis_url) as redis:
        transport = RedisStreams(redis)
        transport.subscribe(topic, "quick", Inbox().handle)
        ids = [await redis.xadd(topic, {"n": n}) for n in range(4)]
        for group, read, acknowledged in (("quick", 4, 4), ("slow", 3, 2)):
            await redis.xgroup_create(topic, group, id="0")
            await redis.xreadgroup(group, "c", {topic: ">"}, count=read)
            await redis.xack(topic, group, *ids[:acknowledged])
        await transport.trim()
        assert [entry_id for entry_id, _ in await redis.xrange(topic)] == ids[2:]


async def test_a_message_that_0_1_left_in_a_redis_stream_is_handled(embedded_redis_url):
    topic, bodies = new_id(), asyncio.Queue()
    framed = await BinaryMessageFormatV1.encode(message=b"\x00body", reply_to=None, headers=None, correlation_id="id")
    async with redis_client.connect(embedded_redis_url) as redis:
        await redis.xadd(topic, {"__data__": framed})
        transport = RedisStreams(redis)
        transport.subscribe(topic, "a", bodies.put)
        await transport.start()
        assert await bodies.get() == b"\x00body"
        await transport.stop()


class Alone:
    """The only process, with two groups on a chat's topic."""

    def __init__(self, redis, reclaim_after_ms=1_000):
        self.redis, self.topic, self.seen = redis, f"{CHAT_TOPICS}{new_id()}", {"a": [], "b": []}
        self.reclaim_after_ms = reclaim_after_ms
        self.may_finish = asyncio.Event()

    @asynccontextmanager
    async def running(self):
        transport = RedisStreams(self.redis, self.reclaim_after_ms, alone=True)
        for group in self.seen:
            transport.subscribe(self.topic, group, partial(self._receive, group))
        await transport.start()
        try:
            yield lambda body, key="key": transport.send(self.topic, key, body)
        finally:
            await transport.stop()

    async def until_handed_over(self, send):
        async def probe():
            stored = await self.redis.xlen(self.topic)
            await send(b"probe")
            return await self.redis.xlen(self.topic) == stored

        await eventually(probe)
        assert [seen[-1] for seen in self.seen.values()] == [b"probe", b"probe"]
        for seen in self.seen.values():
            seen.clear()

    async def _receive(self, group, body):
        if (group, body) == ("b", b"slow"):
            await self.may_finish.wait()
        self.seen[group].append(body)


async def test_messages_stay_in_order_whether_they_are_handed_over_or_stored(embedded_redis_url):
    async with redis_client.connect(embedded_redis_url) as redis, (alone := Alone(redis)).running() as send:
        await alone.until_handed_over(send)
        bodies = [b"%d" % number for number in range(100)]
        await asyncio.gather(*map(send, bodies[:50]))
        for body in bodies[50:]:
            await send(body)

        async def has_all():
            return all(len(seen) == len(bodies) for seen in alone.seen.values())

        await eventually(has_all)
    assert alone.seen == {"a": bodies, "b": bodies}


async def test_a_slow_message_holds_up_its_own_chat_and_no_other(embedded_redis_url, monkeypatch):
    monkeypatch.setattr(redis_streams, "HAND_OVER_SECONDS", 60)
    async with redis_client.connect(embedded_redis_url) as redis, (alone := Alone(redis, 600_000)).running() as send:
        await alone.until_handed_over(send)
        held = asyncio.gather(send(b"slow"), send(b"behind it"))
        await asyncio.sleep(0)
        await send(b"elsewhere", "another key")
        assert alone.seen["b"] == [b"elsewhere"]
        alone.may_finish.set()
        await held
    assert alone.seen["b"] == [b"elsewhere", b"slow", b"behind it"]


async def test_a_message_that_is_slow_in_hand_is_stored_and_outlasts_its_process(embedded_redis_url, monkeypatch):
    monkeypatch.setattr(redis_streams, "HAND_OVER_SECONDS", 0.05)
    monkeypatch.setattr(redis_streams, "DRAIN_SECONDS", 0)
    async with redis_client.connect(embedded_redis_url) as redis:
        async with (alone := Alone(redis)).running() as send:
            await alone.until_handed_over(send)
            await send(b"slow")
        assert alone.seen["b"] == []
        alone.may_finish.set()

        async def is_handled():
            return b"slow" in alone.seen["b"]

        async with alone.running():
            await eventually(is_handled)
