import re

from sqlalchemy import func, select

from adsteward.db.schema import metadata
from tests.support.api import Turn, create, run_input, set_budget
from tests.support.catalog import add
from tests.support.model import OPEN_QUESTION, calls, says, tool_results
from tests.support.traces import trace_of


async def try_out(client, agent, text, thread=None):
    reply = await client.call("POST", f"/playground/agents/{agent}/run", run_input(text, thread))
    assert reply.status == 200, reply.body
    return Turn.of(reply.body).validated()


async def rows_of(product, client):
    """How many rows the workspace has in each table that a turn could write."""

    def count(connection):
        return {
            name: connection.scalar(select(func.count()).where(table.c.workspace_id == client.workspace_id))
            for name, table in metadata.tables.items()
            if "workspace_id" in table.c and name in _WATCHED
        }

    return await product.runtime.db.read(count)


_WATCHED = ("approvals", "audit_log", "chats", "turns", "memories", "goals", "briefings", "needs", "leads", "creatives")


async def test_it_lists_each_agent_with_its_own_tools_and_skills(workspace):
    viewer = await workspace.add_member("viewer")
    agents = {agent["id"]: agent for agent in (await viewer.get("/playground/agents"))["items"]}
    tools = {name: {tool["name"] for tool in agent["tools"]} for name, agent in agents.items()}
    assert {"propose_changes", "analyst"} <= tools["ads"] - tools["shop"] - tools["analyst"]
    assert "query_performance" in tools["analyst"]
    assert "weekly-review" in [skill["name"] for skill in agents["ads"]["skills"]]
    assert {name: agent["can_run"] for name, agent in agents.items()} == {"ads": True, "shop": False, "analyst": False}
    for agent, status in (("shop", 403), ("propose_changes", 404)):
        assert (await viewer.call("POST", f"/playground/agents/{agent}/run", run_input("hi"))).status == status
    assert "operator role" in (await try_out(viewer, "ads", "create a campaign named Spring with a budget of 50")).text


async def test_every_built_in_tool_and_skill_is_described_in_chinese(workspace):
    agents = (await workspace.call("GET", "/playground/agents", headers={"Accept-Language": "zh-CN"})).ok()["items"]
    entries = [each for agent in agents for each in (agent, *agent["tools"], *agent["skills"])]
    assert [each["name"] for each in entries if not re.match("[一-鿿]", each["description"])] == []


async def test_a_dry_run_shows_what_it_would_propose_and_leaves_only_its_trace(product, workspace):
    await workspace.apply(create("Brand Search"))
    await add(workspace, "Trail Backpack")
    await workspace.say("set the budget of Brand Search to 700", "real")
    before = await rows_of(product, workspace)
    assert before.keys() == set(_WATCHED)

    turn = await try_out(workspace, "ads", "set the budget of Brand Search to 600", "real")
    assert turn.text.startswith("Dry run: nothing was proposed")
    assert ("600.00" in turn.text, turn.custom("view"), turn.outcome) == (True, [], "answered")
    assert "would call remember" in (await try_out(workspace, "ads", "remember that I report on Mondays")).text
    report = await try_out(workspace, "ads", "weekly report for last week")
    assert report.custom("view")[-1]["path"].startswith("/reports/")
    shopping = await try_out(workspace, "shop", "a backpack under 100")
    assert shopping.custom("span")

    trace = await trace_of(workspace, shopping)
    assert (trace["agent"], trace["dry_run"]) == ("shop", True)
    assert await rows_of(product, workspace) == before
    assert len(await workspace.pending()) == 1
    assert [(await workspace.get("/traces/summary", dry_run=dry))["runs"] for dry in ("false", "true")] == [1, 4]
    assert not (await (await workspace.add_member("owner")).get("/traces", dry_run="true"))["items"]


async def test_a_model_can_write_nothing_in_a_dry_run_and_a_worker_runs_alone(model_product, model):
    client = await model_product.workspace()
    await client.apply(create("Brand Search"))
    before = await rows_of(model_product, client)
    writes = calls(("propose_changes", {"changes": [set_budget(9)]}), ("remember", {"text": "Hi"}), ("remember", {}))
    model.will(writes, says("Tried."), calls(("list_campaigns", {})), says("There is one."))
    await try_out(client, "ads", OPEN_QUESTION)
    proposal, memory, invalid = tool_results(model.requests[-1])
    assert "9.00" in proposal["would_propose"]["result"]
    assert (memory["arguments"], "error" in invalid) == ({"text": "Hi"}, True)

    trace = await trace_of(client, await try_out(client, "analyst", "pause Brand Search"))
    assert (trace["agent"], trace["answer"], len(trace["inner_runs"])) == ("analyst", "There is one.", 1)
    assert await rows_of(model_product, client) == before
