"""A visitor against every member's route and tool, and against another visitor."""

import re
from datetime import timedelta

import pytest
from sqlalchemy import select

from adsteward.agent.profiles import Profile, Profiles
from adsteward.agent.tool import ToolContext, ToolResult
from adsteward.errors import Forbidden
from adsteward.identity import Caller
from adsteward.ids import new_id
from adsteward.wire.v1.turns_pb2 import CallTools, ToolCall, ToolsCalled, Turn
from adsteward_cli import wiring
from adsteward_memory import transcripts
from adsteward_memory.tables import chats
from tests.support.api import create, run_input
from tests.support.catalog import workspace_of
from tests.support.shop import another, open_shop


async def test_the_executor_and_each_tool_itself_refuse_a_visitor_every_members_tool(product, workspace):
    runtime, caller = product.runtime, Caller.visitor(await workspace_of(product, workspace), new_id("visitor"))
    theirs = {tool.name for tool in wiring.visitors_tools()}
    assert theirs & {tool.name for tool in wiring.tools()} == {"load_skill"}
    for tool in (tool for tool in wiring.tools() if tool.name not in theirs):
        order = CallTools(
            workspace_id=workspace.workspace_id,
            request_id=new_id("req"),
            turn=Turn(id=new_id("turn"), caller=caller.to_wire()),
            calls=[ToolCall(id="1", name=tool.name)],
            deadline=runtime.now() + timedelta(seconds=30),
        )
        (result,) = (await runtime.bus.ask(order, ToolsCalled, 30)).results_json
        assert ToolResult.model_validate_json(result).text == f"There is no tool {tool.name}."
        with pytest.raises(Forbidden):
            await tool.call(ToolContext(runtime, caller, "en", "chat", "turn"), "{}")


def test_a_members_tool_in_the_visitors_profile_stops_the_start():
    members = wiring.profiles().members
    with pytest.raises(ValueError, match="query_performance"):
        Profiles(members, Profile(members.parse, members.instructions, members.tools), None)


async def test_a_members_credentials_give_nothing_at_the_shop(product, workspace):
    await workspace.apply(create("Private Launch"))
    await workspace.say("list my campaigns", "chat")
    visitor = await open_shop(workspace)
    visitor.token, visitor.cookies = workspace.token, dict((await product.session(workspace)).cookies)

    assert (await visitor.call("GET", "/chats/chat")).status == 401
    for text in ("list my campaigns", "set the daily budget of c1 to 900", "yes", "/", "/weekly-review"):
        turn = await visitor.say(text, "chat", campaignId="c1", profile="members")
        assert not re.search("Private Launch|cut-waste|query_performance|list_campaigns", str(turn.events))
        assert (turn.custom("skill"), turn.outcome != "proposed") == ([], True)
    assert await workspace.pending() == []
    assert (
        len((await workspace.get("/chats"))["items"]) == len((await workspace.get("/chats/chat/turns"))["items"]) == 1
    )


async def test_a_visitor_has_their_own_chat_and_runs_and_nobody_elses(product, workspace):
    first = await open_shop(workspace)
    second, abroad = another(first), await open_shop(await product.workspace())
    reply = await first.call("POST", "/agent", run_input("hello", "chat"))
    token, events = reply.headers["X-Visitor"], f"/runs/{reply.headers['X-Turn-Id']}/events"
    resume = {"Last-Event-ID": re.search(rb"id: (.+)", reply.body)[1].decode()}
    own = (await second.land())["token"]

    assert "httponly" in reply.headers["Set-Cookie"].lower()
    assert [turn["question"] for turn in (await first.get("/chats/chat"))["turns"]] == ["hello"]
    assert (await first.call("GET", events)).body.count(b"data:") == reply.body.count(b"data:")
    rest = await first.call("POST", "/agent", run_input("hello"), headers=resume)
    assert rest.body.count(b"data:") == reply.body.count(b"data:") - 1
    assert (await another(first).call("GET", "/chats/chat", headers={"X-Visitor": token})).ok()["turns"]

    assert await second.get("/chats/chat") == {"turns": [], "running": []}
    assert (await second.call("GET", events)).status == (await workspace.call("GET", events)).status == 404
    assert (await second.call("POST", "/agent", run_input("hello"), headers=resume)).status == 404
    forged = f"{token.partition('.')[0]}.{own.partition('.')[2]}"
    assert (await second.call("GET", "/chats/chat", headers={"X-Visitor": forged})).status == 401
    assert (await abroad.call("GET", "/chats/chat", headers={"X-Visitor": token})).status == 401


async def test_another_site_can_neither_write_as_a_visitor_nor_read(workspace):
    visitor = await open_shop(workspace, embed_sites=["https://store.example"])
    await visitor.land()
    foreign = {"Origin": "https://store.example"}
    for path, body in (("/agent", run_input("hi", "chat")), ("/visits", {}), ("/runs/turn_1/cancel", None)):
        assert (await visitor.call("POST", path, body, headers=foreign)).status == 403
    reply = await visitor.call("GET", "/chats/chat", headers=foreign)
    assert (reply.json()["turns"], "Access-Control-Allow-Origin" in reply.headers) == ([], False)


async def test_a_visitors_chat_is_never_mined_for_memories_and_goes_after_thirty_days(product, workspace):
    visitor, db, now = await open_shop(workspace), product.runtime.db, product.runtime.now
    await visitor.say("remember that I am called Ann", "chat")
    await workspace.say("hello")
    idle = select(chats.c.idle_at).where(chats.c.workspace_id == workspace.workspace_id).order_by(chats.c.updated_at)
    assert [bool(at) for at in await db.read(lambda connection: connection.scalars(idle).all())] == [False, True]
    for days, turns in ((29, 1), (31, 0)):
        await db.write(transcripts.delete_expired, now() + timedelta(days=days))
        assert len((await visitor.get("/chats/chat"))["turns"]) == turns
    assert len((await workspace.get("/chats"))["items"]) == 1
