import asyncio
from datetime import timedelta

import aiohttp

from adsteward.agent import run_stream
from adsteward.agent.records import LoggedTurn
from adsteward.errors import Unavailable
from adsteward.ids import new_id
from adsteward.wire.v1.turns_pb2 import Caller, Intent, RunTurn, ToolCall, Turn, TurnFinished
from adsteward_memory import transcripts
from adsteward_planner import leases
from adsteward_planner.queries import unfinished
from tests.support.api import create, eventually, run_input
from tests.support.product import run_product
from tests.support.servers import free_port

CREATE = '{"changes": [{"kind": "create_campaign", "name": "Late", "daily_budget": 5}]}'


async def order_for(product, client, thread, age=timedelta()):
    user_id = (await client.get("/session"))["user"]["id"]
    caller = Caller(user_id=user_id, role="owner", workspace_id=client.workspace_id, currency="USD", timezone="UTC")
    turn = Turn(id=new_id("turn"), caller=caller, thread_id=thread, text="create it", asked_at=product.clock() - age)
    intent = Intent(language="en", calls=[ToolCall(id="call_1", name="propose_changes", arguments_json=CREATE)])
    return RunTurn(workspace_id=client.workspace_id, thread_id=thread, turn=turn, intent=intent)


async def turns_of(client, thread, count=1):
    async def probe():
        items = (await client.call("GET", f"/chats/{thread}/turns")).json().get("items", [])
        return len(items) >= count and items

    return await eventually(probe)


async def test_a_turn_delivered_twice_runs_once(product, workspace):
    order = await order_for(product, workspace, "twice")
    for _ in range(2):
        await product.runtime.bus.publish(order)
    await turns_of(workspace, "twice")
    await product.runtime.bus.publish(order)
    await workspace.say("list my campaigns", "twice")
    assert (len(await turns_of(workspace, "twice")), len(await workspace.pending())) == (2, 1)


async def test_a_turn_that_arrives_after_its_user_gave_up_proposes_nothing(product, workspace):
    await product.runtime.bus.publish(await order_for(product, workspace, "late", timedelta(minutes=5)))
    assert (await turns_of(workspace, "late"))[0]["outcome"] == "error"
    assert await workspace.pending() == []


async def test_a_turn_whose_planner_died_ends_with_a_clear_error(product, workspace):
    order = await order_for(product, workspace, "orphan")
    await product.runtime.db.write(leases.take, order, product.clock() - leases.LEASE)
    assert "interrupted" in (await turns_of(workspace, "orphan"))[0]["error"]


async def test_the_bus_goes_on_when_redis_comes_back_empty(tmp_path, clickhouse_url):
    async with run_product(tmp_path, clickhouse_url) as product:
        client = await product.workspace()
        await product.runtime.redis.flushall()
        await client.apply(create("Afterwards"))
        assert "Afterwards" in (await client.say("list my campaigns")).text


def failing_once(work):
    outages = [Unavailable("down", "down")]

    def fail_once(*arguments, **named):
        if outages:
            raise outages.pop()
        return work(*arguments, **named)

    fail_once.outages = outages
    return fail_once


async def has_no_lease(product, workspace):
    user_id = (await workspace.get("/session"))["user"]["id"]
    return not await product.runtime.db.read(unfinished, workspace.workspace_id, user_id)


async def test_an_answer_that_ends_while_the_database_is_down_is_stored_when_it_is_back(
    product, workspace, monkeypatch
):
    monkeypatch.setattr(leases, "release", release := failing_once(leases.release))
    monkeypatch.setattr(transcripts, "add_turn", add_turn := failing_once(transcripts.add_turn))
    turn = await workspace.say("list my campaigns", "outage")
    assert (await workspace.get("/runs"))["items"] == []
    await eventually(lambda: has_no_lease(product, workspace))
    assert (turn.outcome, release.outages, add_turn.outages) == ("answered", [], [])
    assert [each["answer"] for each in await turns_of(workspace, "outage")] == [turn.text]


async def test_an_answer_that_ends_while_the_bus_is_down_waits_in_the_outbox(product, workspace, monkeypatch):
    publish = product.runtime.bus.publish

    async def refuse_the_end(message):
        if isinstance(message, TurnFinished):
            raise Unavailable("down", "down")
        await publish(message)

    monkeypatch.setattr(product.runtime.bus, "publish", refuse_the_end)
    turn = await workspace.say("list my campaigns", "no-bus")
    assert (turn.outcome, (await turns_of(workspace, "no-bus"))[0]["answer"]) == ("answered", turn.text)


async def test_an_answer_stands_though_its_planner_died_before_releasing_the_lease(product, workspace):
    order = await order_for(product, workspace, "stands")
    record = LoggedTurn(question="create it", answer="Done.", language="en", outcome="answered").model_dump_json()
    names = {"workspace_id": order.workspace_id, "thread_id": "stands", "turn": order.turn}
    await product.runtime.bus.publish(TurnFinished(**names, record_json=record.encode()))
    await product.runtime.db.write(leases.take, order, product.clock() - leases.LEASE)
    await eventually(lambda: has_no_lease(product, workspace))
    await workspace.say("list my campaigns", "stands")
    _, first = await turns_of(workspace, "stands", 2)
    assert (first["answer"], first["error"]) == ("Done.", None)
    assert (await workspace.get(f"/traces/{order.turn.id}"))["outcome"] == "answered"


async def test_the_wait_for_a_turn_to_begin_counts_from_the_question(product):
    key, waited = run_stream.RunKey("ws", "user", new_id("turn")), run_stream.START_WITHIN_SECONDS + 5
    frames = [frame async for frame in run_stream.follow(product.runtime.redis, key, "en", 300, waited=waited)]
    assert len(frames) == 1
    assert b"did not answer in time" in frames[0]


async def test_a_client_that_left_before_the_first_event_can_follow_its_turn(product, workspace, monkeypatch):
    publish, held = product.runtime.bus.publish, asyncio.Queue()

    async def hold_the_order(message):
        await (held.put if isinstance(message, RunTurn) else publish)(message)

    monkeypatch.setattr(product.runtime.bus, "publish", hold_the_order)
    headers = {"Authorization": f"Bearer {workspace.token}"}
    async with aiohttp.ClientSession(f"{workspace.origin}/api/v1/", headers=headers) as session:
        async with session.post("agent", json=run_input("list my campaigns")) as reply:
            path = f"runs/{reply.headers['X-Turn-Id']}/events"
        order = await held.get()
        async with session.get(path, raise_for_status=True) as reply:
            await publish(order)
            assert b"RUN_FINISHED" in await reply.read()


async def test_a_chat_goes_on_without_clickhouse_and_says_what_is_missing(tmp_path):
    async with run_product(tmp_path, f"http://127.0.0.1:{free_port()}/adsteward") as product:
        client = await product.workspace()
        await client.apply(create("Spring"))
        assert "Spring" in (await client.say("list my campaigns")).text
        assert "not available" in (await client.say("spend yesterday")).text
