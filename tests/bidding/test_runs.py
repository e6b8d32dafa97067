"""From figures to proposals."""

import asyncio
import json
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest
from sqlalchemy import update

from adsteward.changes import parser_for
from adsteward.errors import Forbidden
from adsteward.identity import Role
from adsteward.wire.v1.changes_pb2 import ProposeChanges
from adsteward_approval import service_proposals
from adsteward_bidding import evidence, handlers, journal, progress, runs, tools, tuning
from adsteward_bidding.changes import KINDS
from adsteward_bidding.tables import bid_grids, bid_runs, bid_settings
from adsteward_bidding.types import BidProgress
from adsteward_campaigns.queries import list_campaigns
from adsteward_gateway.queries import get_workspace
from tests.support.api import eventually, set_status
from tests.support.bidding import GOOD, POOR, approve, cells, cube, ended, run, send, set_bids, summed_by, whole_day
from tests.support.mandates import day, start_campaigns
from tests.support.model import says
from tests.support.tools import call_tool


@pytest.fixture
async def shop(workspace):
    """Its figures lack the last whole day."""
    await start_campaigns(workspace, "Shoes")
    await send(workspace, cube(days=range(2, 12)))
    return workspace


async def scheduled_run(product, client):
    """On two replicas at once. Gives the whole log."""
    await product.runtime.db.write(
        lambda connection: connection.execute(
            update(bid_settings).filter_by(workspace_id=client.workspace_id).values(next_run_at=product.clock())
        )
    )
    await asyncio.gather(handlers.sweep(product.runtime), handlers.sweep(product.runtime))
    return [each["outcome"] for each in (await client.get("/bidding/runs"))["items"]]


async def grant(client, **bounds):
    usual = {"kinds": ["set_bids"], "direction": "any", "changes_per_day": 10, "end_date": day(9)}
    approval = await client.post("/mandates", {"name": "Tuning", "holder": "bidding", "bounds": usual | bounds})
    assert (await approve(client, approval["id"]))["status"] == "executed"


async def test_a_run_proposes_one_step_and_changes_nothing_before_approval(any_product):
    shop = await any_product.workspace()
    await start_campaigns(shop, "Shoes")
    await send(shop, cube())
    logged = (await run(shop))["c1"]
    moves = {move["key"]: Decimal(move["new"]) for move in logged["moves"]}
    assert Decimal("0.8") <= moves[POOR] < 1 < moves[GOOD] <= Decimal("1.2")
    assert not any("tablet" in key for key in moves)
    assert logged["effect"]["result_after"] > logged["effect"]["result_before"]
    [approval] = await shop.pending()
    assert (approval["id"], approval["proposer_id"]) == (logged["approval_id"], "bidding")
    assert "Estimated for a day: revenue +" in approval["changes"][0]["summary"]["en"]

    good = (await cells(shop))[GOOD]
    assert (good["multiplier"], good["spend"], good["conversions"], good["revenue"]) == ("1.00", "200.00", 60, "900.00")
    assert good["return_low"] < good["estimated_return"] < good["return_high"]
    assert good["estimated_return"] == pytest.approx(4.5, rel=0.2)
    assert (await approve(shop, approval["id"]))["status"] == "executed"
    assert Decimal((await cells(shop))[GOOD]["multiplier"]) == moves[GOOD]
    assert (await run(shop))["c1"]["outcome"] == "waiting"


async def test_a_new_day_replaces_the_pending_proposal_and_keeps_the_rest_of_its_batch(workspace, monkeypatch):
    monkeypatch.setattr(journal, "ONE_BY_ONE", 1)
    await start_campaigns(workspace, "Shoes", "Hats")
    await send(workspace, cube(days=range(2, 12)) + cube("c2"))
    first = await run(workspace)
    assert first["c1"]["approval_id"] == first["c2"]["approval_id"]
    await send(workspace, cube(days=[1]))
    second = await run(workspace)
    assert (second["c1"]["outcome"], second["c2"]["outcome"]) == ("proposed", "waiting")
    assert (await workspace.get(f"/approvals/{first['c1']['approval_id']}"))["status"] == "cancelled"
    pending = [[change["run_id"] for change in each["changes"]] for each in await workspace.pending()]
    assert pending == [[second["c1"]["id"]], [first["c2"]["id"]]]
    rest = (await workspace.pending())[1]
    assert [each["campaign_id"] for each in rest["evidence"]["campaigns"]] == ["c2"]
    logged = {each["id"]: each for each in (await workspace.get("/bidding/runs"))["items"]}
    assert logged[first["c2"]["id"]]["approval_id"] == rest["id"]
    assert logged[first["c1"]["id"]]["approval_status"] == "cancelled"


async def test_a_freeze_withdraws_the_pending_proposal_and_keeps_the_rest_of_its_batch(workspace, monkeypatch):
    monkeypatch.setattr(journal, "ONE_BY_ONE", 1)
    await start_campaigns(workspace, "Shoes", "Hats")
    await send(workspace, cube() + cube("c2"))
    first = await run(workspace)
    monkeypatch.setattr(evidence, "campaigns_with_broken_tracking", lambda *_: {"c1"})
    assert (await run(workspace))["c1"]["code"] == "tracking"

    async def carried_over():
        logged = {each["id"]: each for each in (await workspace.get("/bidding/runs"))["items"]}
        return [logged[first[id_]["id"]]["approval_status"] for id_ in ("c1", "c2")] == ["cancelled", "pending"]

    await eventually(carried_over)
    [rest] = await workspace.pending()
    assert [change["campaign_id"] for change in rest["changes"]] == ["c2"]


async def test_poor_evidence_freezes_its_campaign_and_a_fault_stops_no_other(workspace, monkeypatch):
    await start_campaigns(
        workspace, "None", "Stale", "Thin", "Broken", "Paused", "Faulty", "Fine", "Off", "Blind", "Silent"
    )
    await workspace.apply(set_status("paused", "c5"))
    (await workspace.call("PUT", "/bidding/campaigns/c8/mode", {"mode": "off"})).ok()
    rows = cube("c2", range(4, 14)) + cube("c3", range(1, 4)) + cube("c4") + cube("c6") + cube("c7")
    rows += cube("c9", range(4, 14)) + [row | {"conversions": None} for row in cube("c9", range(1, 4))]
    rows += cube("c10", range(4, 14)) + cube("c10", range(1, 4), {"mobile": 0, "desktop": 0})
    await send(workspace, rows)
    plan = tuning.Tuner.plan
    monkeypatch.setattr(evidence, "campaigns_with_broken_tracking", lambda *_: {"c4"})
    monkeypatch.setattr(tuning.Tuner, "plan", lambda self: 1 / 0 if self.case.campaign.id == "c6" else plan(self))
    ids = [f"c{number}" for number in range(1, 11)]
    logged = await run(workspace, *ids)
    assert [logged[id_]["code"] or logged[id_]["outcome"] for id_ in ids] == [
        "no_data", "stale", "thin", "tracking", "stopped", "failed", "proposed", "off", "stale", "tracking",
    ]  # fmt: skip
    assert (await workspace.get("/bidding/campaigns/c2"))["frozen"] == logged["c2"]["reason"]


async def test_moves_too_small_to_matter_are_not_proposed(shop):
    (await shop.call("PUT", "/bidding/settings", {"lowest": "0.99", "highest": "1"})).ok()
    assert ((await run(shop))["c1"]["outcome"], await shop.pending()) == ("unchanged", [])


async def test_a_promotion_day_is_no_evidence(shop):
    await run(shop)
    await shop.post(
        "/goals/promotions", {"name": "Sale", "start_date": str(whole_day(1)), "end_date": str(whole_day(1))}
    )
    await send(shop, cube(days=[1]))
    assert (await run(shop))["c1"]["outcome"] == "waiting"
    assert (await cells(shop))[GOOD]["conversions"] == 60


async def test_conversions_stand_in_for_unknown_revenue_and_a_target_must_exist(workspace):
    await start_campaigns(workspace, "Leads")
    await send(workspace, cube(revenue=None))
    grid = await workspace.get("/bidding/campaigns/c1")
    assert (grid["measure"], grid["cells"][0]["revenue"]) == ("conversions", None)
    (await workspace.call("PUT", "/bidding/settings", {"aim": "target"})).ok()
    assert (await run(workspace))["c1"]["code"] == "no_target"
    (await workspace.call("PUT", "/goals", {"target_cpa": "3"})).ok()
    effect = (await run(workspace))["c1"]["effect"]
    assert effect["spend_after"] / effect["result_after"] < effect["spend_before"] / effect["result_before"]
    assert effect["spend_after"] < grid["effect"]["spend_after"]


@pytest.mark.parametrize("dimensions", [("age", "device", "hour"), ("device",)])
async def test_separate_reports_are_enough(workspace, dimensions):
    await start_campaigns(workspace, "Shoes")
    for dimension in dimensions:
        await send(workspace, summed_by(dimension, cube()))
    assert (await workspace.get("/bidding/campaigns/c1"))["source"] == "separate_reports"
    await approve(workspace, (await run(workspace))["c1"]["approval_id"])
    grid = await cells(workspace)
    assert Decimal(grid[POOR]["multiplier"]) < 1 < Decimal(grid[GOOD]["multiplier"])


async def test_a_campaign_from_a_file_gets_advice_only(workspace):
    lines = [
        f"{row['date']},Shoes,{row['device']},{row['impressions']},{row['clicks']},{row['spend']},{row['conversions']}"
        for row in summed_by("device", cube())
    ]
    report = "\n".join(["Day,Campaign,Device,Impressions,Clicks,Cost,Conversions", *lines])
    (await workspace.upload("/imports", "report.csv", report.encode(), currency="USD")).ok()
    logged = (await run(workspace))["c1"]
    assert (logged["outcome"], bool(logged["moves"]), await workspace.pending()) == ("advice", True, [])
    assert (await workspace.get("/bidding/campaigns/c1"))["delivery"] == "advice_only"
    assert (await workspace.call("POST", "/approvals", {"changes": [set_bids(multipliers={GOOD: 1.1})]})).status == 409


async def test_the_model_is_told_what_was_in_force_on_each_day(product, shop):
    await shop.apply(set_bids(multipliers={GOOD: "1.2"}, base_bids={POOR: "1"}))
    await shop.apply(set_bids(base_bids={POOR: "2"}))

    def backdate(connection):
        for revision, ago in ((1, 6), (2, 3)):
            since = product.clock().replace(hour=0, minute=0) - (product.clock().date() - whole_day(ago))
            own = update(bid_grids).filter_by(workspace_id=shop.workspace_id, revision=revision)
            connection.execute(own.values(since=since))

    await product.runtime.db.write(backdate)
    workspace = await product.runtime.db.read(get_workspace, shop.workspace_id)
    campaigns = await product.runtime.db.read(list_campaigns, workspace.id)
    [[case]] = [cases async for cases in evidence.read_histories(product.runtime, workspace, campaigns)]
    alpha, members = case.evidence.history.alpha, case.evidence.members
    assert alpha[:, members[GOOD]].tolist() == [1] * 5 + [1.2] * 6
    assert alpha[-6:, members[POOR]].tolist() == [0.5] * 3 + [1] * 3


async def test_scheduled_runs_only_record_until_proposing_is_turned_on(product, shop):
    await send(shop, cube(days=[1]))
    idle = await product.workspace()
    await handlers.keep_up(product.runtime)
    assert (await shop.get("/bidding/settings"))["next_run_at"]
    assert (await idle.get("/bidding/settings"))["next_run_at"] is None
    for _ in range(2):
        assert await scheduled_run(product, shop) == ["shadow"]
    assert await shop.pending() == []
    (await shop.call("PUT", "/bidding/settings", {"mode": "propose"})).ok()
    for _ in range(2):
        assert await scheduled_run(product, shop) == ["proposed", "shadow"]
    assert (await shop.call("PUT", "/bidding/settings", {"schedule": None})).ok()["next_run_at"] is None


async def test_the_log_is_kept_for_ninety_days(product, shop):
    await run(shop)
    for age, left in ((89, 1), (91, 0)):
        aged = update(bid_runs).filter_by(workspace_id=shop.workspace_id).values(at=product.clock() - timedelta(age))
        await product.runtime.db.write(lambda connection, aged=aged: connection.execute(aged))
        await product.runtime.db.write(journal.forget_old, product.clock())
        assert len((await shop.get("/bidding/runs"))["items"]) == left


async def test_a_mandate_applies_what_it_covers_and_the_rest_waits(workspace):
    await start_campaigns(workspace, "Shoes", "Hats", "Bags")
    await send(workspace, cube() + cube("c2") + cube("c3"))
    await grant(workspace, campaign_ids=["c1", "c2"], changes_per_day=1)
    (await workspace.call("PUT", "/bidding/settings", {"mode": "propose"})).ok()
    logged = await run(workspace)
    done = await workspace.closed(logged["c1"]["approval_id"])
    assert (done["status"], done["via"]) == ("executed", "mandate")
    assert {each["changes"][0]["campaign_id"] for each in await workspace.pending()} == {"c2", "c3"}


async def test_in_shadow_mode_no_mandate_applies_a_run_that_a_person_asks_for(shop):
    await grant(shop)
    assert (await run(shop))["c1"]["approval_status"] == "pending"


@pytest.fixture
def gate(monkeypatch):
    """Holds runs just before their end, for longer than a person waits."""
    reached, opened = asyncio.Event(), asyncio.Event()

    async def reworded(*_):
        reached.set()
        await opened.wait()
        return {}

    monkeypatch.setattr(runs.adviser, "reworded", reworded)
    monkeypatch.setattr(runs, "PATIENCE_SECONDS", 0)
    yield reached, opened
    opened.set()


async def test_a_long_run_goes_on_alone_and_heeds_a_mode_set_meanwhile(product, shop, gate, monkeypatch):
    reached, opened = gate
    assert (await shop.get("/bidding/progress"))["state"] == "idle"
    reply = await shop.call("POST", "/bidding/runs", {})
    assert (reply.status, reply.json()["state"]) == (202, "running")
    await reached.wait()
    assert await shop.get("/bidding/progress") == {"state": "running", "campaigns": 1, "judged": 1, "counts": {}}
    assert (await (await product.workspace()).get("/bidding/progress"))["state"] == "idle"
    monkeypatch.setattr(runs, "PATIENCE_SECONDS", 30)
    assert (await shop.call("POST", "/bidding/runs", {})).status == 409

    (await shop.call("PUT", "/bidding/settings", {"mode": "off"})).ok()
    opened.set()
    assert ((await ended(shop))["counts"], await shop.pending()) == ({"off": 1}, [])


async def test_a_scheduled_run_waits_its_turn_and_a_run_that_died_is_told(product, shop):
    (await shop.call("PUT", "/bidding/settings", {})).ok()
    async with (lease := progress.Lease(product.runtime, shop.workspace_id)).held():
        await lease.report(BidProgress(state="running"))
        assert await scheduled_run(product, shop) == []
        assert (await shop.get("/bidding/settings"))["next_run_at"] < product.clock().isoformat()
    assert (await shop.get("/bidding/progress"))["state"] == "failed"
    await handlers.sweep(product.runtime)
    assert (await ended(shop))["counts"] == {"shadow": 1}


async def test_no_member_can_hold_a_mandate_for_bids(workspace):
    bounds = {"kinds": ["set_bid_modifiers"], "direction": "any", "changes_per_day": 1, "end_date": day(9)}
    terms = {"name": "Mine", "holder": (await workspace.get("/session"))["user"]["id"], "bounds": bounds}
    assert (await workspace.call("POST", "/mandates", terms)).status == 422


async def test_a_repeated_or_late_command_opens_no_second_approval(product, shop):
    changes = json.dumps([set_bids(multipliers={GOOD: "1.1"}), set_bids("c404", multipliers={GOOD: "1.1"})])
    for key, seconds in (("a", 60), ("a", 60), ("b", -60)):
        command = ProposeChanges(workspace_id=shop.workspace_id, actor="bidding", key=key, changes_json=changes)
        command.valid_until_seconds = int(product.clock().timestamp()) + seconds
        await service_proposals.take(product.runtime, parser_for(KINDS), command)
    proposed = [each for each in (await shop.get("/approvals"))["items"] if each["proposer_id"] == "bidding"]
    assert [(each["status"], len(each["changes"])) for each in proposed] == [("pending", 1)]


async def test_a_refused_proposal_is_logged_and_leaves_its_evidence_unused(shop, monkeypatch):
    with monkeypatch.context() as full_inbox:
        full_inbox.setattr(service_proposals.proposals, "MAX_PENDING", 0)
        logged = (await run(shop))["c1"]
    assert (logged["outcome"], "waiting already" in logged["reason"]["en"]) == ("failed", True)
    assert (await run(shop))["c1"]["outcome"] == "proposed"


async def test_the_chat_looks_and_tunes(product, shop, monkeypatch):
    monkeypatch.setattr(runs, "PATIENCE_SECONDS", 30)
    tune, look = tools.TOOLS
    assert "not been tuned" in (await call_tool(product, shop, look)).text
    assert len((await call_tool(product, shop, look, campaign_id="c1")).views[0].rows) == tools.LISTED
    with pytest.raises(Forbidden):
        await call_tool(product, shop, tune)
    result = await call_tool(product, shop, replace(tune, role=Role.VIEWER), "zh")
    assert (result.outcome, "出价系数上调" in result.text) == ("proposed", True)
    assert result.views[0].approval_id == (await shop.pending())[0]["id"]


@pytest.mark.parametrize(("words", "kept"), [("Phones go up, to 1.20.", True), ("Revenue will rise 77.7%.", False)])
async def test_a_models_moves_are_clipped_and_its_figures_checked(model_product, model, monkeypatch, words, kept):
    models = model_product.runtime.models
    monkeypatch.setitem(models._models, "cheap", models.own("chat"))
    shop = await model_product.workspace()
    await start_campaigns(shop, "Shoes")
    await send(shop, cube())
    (await shop.call("PUT", "/bidding/settings", {"strategy": "model"})).ok()
    moves = {GOOD: 9, POOR: -3, "nowhere": 1.1}
    model.will(says(json.dumps({"c1": moves})), says(json.dumps({"c1": {"en": words, "zh": "上调手机的系数。"}})))
    logged = (await run(shop))["c1"]
    assert {move["key"]: move["new"] for move in logged["moves"]} == {GOOD: "1.20", POOR: "0.80"}
    assert (logged["strategy"], logged["worded_by_model"], logged["reason"]["en"] == words) == ("model", kept, kept)


@pytest.mark.parametrize("answer", ["I would rather not.", json.dumps({"c1": {GOOD: 0.8, POOR: 1.2}})])
async def test_a_model_that_fails_or_misses_the_target_leaves_the_statistics(model_product, model, answer):
    shop = await model_product.workspace()
    await start_campaigns(shop, "Shoes")
    await send(shop, cube())
    (await shop.call("PUT", "/bidding/settings", {"strategy": "model", "aim": "target"})).ok()
    (await shop.call("PUT", "/goals", {"target_roas": "3.2"})).ok()
    model.will(says(answer))
    logged = (await run(shop))["c1"]
    assert (logged["outcome"], logged["strategy"], logged["worded_by_model"]) == ("proposed", "statistics", False)
