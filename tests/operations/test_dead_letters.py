import json

from adsteward.bus.envelopes import wrap
from adsteward.bus.lag import consumer_lag
from adsteward.telemetry.backlogs import unsent
from adsteward.wire.v1.bidding_pb2 import BidsChanged
from adsteward.wire.v1.changes_pb2 import ChangeApproved
from adsteward.wire.v1.turns_pb2 import RunTurn, TurnFinished
from tests.operations.commands import Operator
from tests.operations.letters import bury, notice
from tests.support.api import create, eventually, set_budget


async def test_a_replay_reaches_only_the_service_that_failed_and_comes_back_if_it_fails(any_product):
    product, workspace = any_product, await any_product.workspace()
    operator = Operator(product.runtime.settings.home, database_url=product.runtime.settings.database_url)
    # Every owner of changes fails on an approval that does not exist, so each that gets this leaves a letter.
    order = ChangeApproved(workspace_id=workspace.workspace_id, approval_id="apr_1")
    letters = [await bury(product, order, "bidding"), await bury(product, notice(workspace, "Late"), "notifications")]
    await workspace.post(f"/dead-letters/{letters[0]}/replay")
    assert "Queued: 1." in await operator.output("dead-letters", "replay", letters[1])
    assert (await workspace.call("POST", f"/dead-letters/{letters[0]}/replay")).status == 404

    async def handled():
        return (await workspace.get("/notices"))["items"] and (await workspace.get("/dead-letters"))["items"]

    await eventually(handled)
    await workspace.apply({"kind": "create_campaign", "name": "Behind it", "daily_budget": 5})
    [back] = (await workspace.get("/dead-letters"))["items"]
    assert (back["service"], back["message"], back["references"]) == (
        "bidding",
        "ChangeApproved",
        {"approval_id": "apr_1"},
    )
    assert back["reason"].startswith("NotFound('")


async def test_a_replayed_order_is_not_applied_again(any_product):
    runtime, workspace = any_product.runtime, await any_product.workspace()
    await workspace.apply(create("One"))
    raised = await workspace.apply(set_budget(600))
    await workspace.apply(set_budget(500))  # so that the raise would fit again
    order = ChangeApproved(workspace_id=workspace.workspace_id, approval_id=raised["id"])
    await workspace.post(f"/dead-letters/{await bury(any_product, order, 'campaigns')}/replay")

    async def is_handled():
        waiting, _ = await runtime.db.read(unsent)
        return not waiting and not (await consumer_lag(runtime.settings, runtime.redis))[wrap(order).topic, "campaigns"]

    await eventually(is_handled)
    assert (await workspace.campaigns())["c1"]["daily_budget"] == "500.00"
    assert (await workspace.get("/dead-letters"))["items"] == []


async def test_an_owner_sees_only_their_workspaces_letters_and_no_words_of_a_chat(product, workspace):
    ours = {"workspace_id": workspace.workspace_id}
    turn = await bury(product, RunTurn(**ours, turn={"text": "my diary says"}), "planner", "Invalid('my diary says')")
    finished, bids = await bury(product, TurnFinished(**ours), "memory"), await bury(product, BidsChanged(**ours))
    first = await workspace.get("/dead-letters", limit=2)
    listed = first["items"] + (await workspace.get("/dead-letters", cursor=first["next_cursor"]))["items"]
    assert [(each["id"], bool(each["obstacle"])) for each in listed] == [(turn, True), (finished, False), (bids, True)]
    assert "diary" not in str(listed)
    assert (await workspace.call("GET", "/dead-letters?cursor=x")).status == 422
    assert "only be discarded" in (await workspace.call("POST", f"/dead-letters/{turn}/replay")).detail

    stranger, approver = await product.workspace(), await workspace.add_member("approver")
    assert (await stranger.get("/dead-letters"))["items"] == []
    assert (await approver.call("GET", "/dead-letters")).status == 403
    for method, path in [("GET", finished), ("POST", f"{finished}/replay"), ("DELETE", finished)]:
        assert [(await each.call(method, f"/dead-letters/{path}")).status for each in (stranger, approver)] == [
            404,
            403,
        ]
    assert (await workspace.call("DELETE", f"/dead-letters/{turn}")).status == 204
    assert (await workspace.get("/status"))["dead_letters"] == 2


async def test_the_operator_lists_replays_and_discards_from_the_command_line(product, workspace):
    operator, ours = Operator(product.runtime.settings.home), ("-w", workspace.workspace_id)
    turn = await bury(product, RunTurn(workspace_id=workspace.workspace_id), "planner")
    late = await bury(product, notice(workspace, "Late"), "notifications", "KeyError('kind')")
    listed = await operator.output("dead-letters", "list", *ours, "--json")
    assert [json.loads(line)["reason"] for line in listed.splitlines()] == ["ValueError", "KeyError('kind')"]
    misspelt = (await operator.run("dead-letters", "list", "--service", "planer")).output
    assert ("No dead letter matches." in misspelt, "Left out" in misspelt) == (True, True)
    assert "KeyError" in await operator.output("dead-letters", "show", late)
    assert "no such" in await operator.refusal("dead-letters", "discard", late, "misspelt")
    replayed = await operator.run("dead-letters", "replay", "--all", *ours)
    assert (replayed.exit_code, f"{turn} stays" in replayed.output, "Queued: 1." in replayed.output) == (1, True, True)
    assert "Discarded: 1." in await operator.output("dead-letters", "discard", "--all", "--yes", *ours)
    assert "No dead letter matches" in await operator.output("dead-letters", "list", *ours)
