from datetime import timedelta

from adsteward.errors import Unavailable
from adsteward.ids import new_id
from adsteward.wire.v1.turns_pb2 import Caller, Intent, RunTurn, ToolCall, Turn
from adsteward_planner import leases
from tests.support.api import create, eventually
from tests.support.product import run_product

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


async def test_an_answer_that_ends_while_the_database_is_down_is_stored_when_it_is_back(workspace, monkeypatch):
    release, outages = leases.release, [Unavailable("down", "down")]

    def fail_once(*arguments):
        if outages:
            raise outages.pop()
        return release(*arguments)

    monkeypatch.setattr(leases, "release", fail_once)
    turn = await workspace.say("list my campaigns", "outage")
    assert (turn.outcome, outages) == ("answered", [])
    assert (await turns_of(workspace, "outage"))[0]["answer"] == turn.text
