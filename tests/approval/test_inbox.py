import asyncio

import pytest

from adsteward.wire.v1.changes_pb2 import ChangeApproved
from adsteward_approval.ledger import in_ledger
from tests.support.api import create, new_id, set_budget, set_status


async def budget_of(client):
    return (await client.campaigns())["c1"]["daily_budget"]


async def test_a_proposal_shows_before_and_after_and_changes_nothing_until_approved(owner):
    approval = await owner.post("/approvals", {"changes": [set_budget(800.5)]})
    [change] = approval["changes"]
    assert (change["kind"], change["campaign_id"], change["daily_budget"]) == ("set_budget", "c1", "800.50")
    assert change["diff"] == [{"field": "daily_budget", "before": "500.00", "after": "800.50", "currency": "USD"}]
    assert await budget_of(owner) == "500.00"

    await owner.decide(approval["id"], "approve")
    assert (await owner.closed(approval["id"]))["status"] == "executed"
    assert await budget_of(owner) == "800.50"
    trail = (await owner.get("/audit", approval_id=approval["id"]))["items"]
    assert [entry["action"] for entry in trail] == ["executed", "approved", "proposed"]


async def test_a_relative_change_is_approved_as_an_absolute_one(owner):
    approval = await owner.apply({"kind": "adjust_budget", "campaign_id": "c1", "by_percent": "-33.333"})
    assert [(change["kind"], change["daily_budget"]) for change in approval["changes"]] == [("set_budget", "333.34")]


async def test_a_value_that_changed_meanwhile_fails_the_whole_approval(owner):
    outdated = await owner.propose(create("Second"), set_status("active"), set_budget(1000))
    await owner.apply(set_budget(600))
    await owner.decide(outdated, "approve")
    approval = await owner.closed(outdated)
    assert approval["status"] == "failed"
    assert "saw 500.00 USD, and it is now 600.00 USD" in approval["report"]["en"]
    assert [(c["name"], c["status"], c["daily_budget"]) for c in (await owner.campaigns()).values()] == [
        ("Brand", "paused", "600.00")
    ]


async def test_of_two_opposite_decisions_at_once_exactly_one_stands(owner):
    approval_id = await owner.propose(set_budget(900))
    approve, reject = await asyncio.gather(owner.decide(approval_id, "approve"), owner.decide(approval_id, "reject"))
    assert sorted([approve.status, reject.status]) == [200, 409]
    expected = ("executed", "900.00") if approve.status == 200 else ("rejected", "500.00")
    assert ((await owner.closed(approval_id))["status"], await budget_of(owner)) == expected


async def test_a_cancelled_proposal_cannot_be_approved(owner):
    approval_id = await owner.propose(set_budget(900))
    assert (await owner.post(f"/approvals/{approval_id}/cancel"))["status"] == "cancelled"
    assert (await owner.decide(approval_id, "approve")).status == 409


async def test_the_count_is_of_this_workspaces_pending_approvals(any_product, owner):
    first, _ = [await owner.propose(create(name)) for name in ("Spring", "Autumn")]
    assert await owner.get("/approvals/count") == {"pending": 2}
    await owner.post(f"/approvals/{first}/cancel")
    assert await owner.get("/approvals/count") == {"pending": 1}
    assert await (await any_product.workspace()).get("/approvals/count") == {"pending": 0}


async def test_an_order_on_the_bus_applies_nothing_unapproved_and_nothing_twice(any_product, owner):
    waiting, done = await owner.propose(set_budget(900)), (await owner.apply(create("Once")))["id"]
    barrier = await owner.propose(create("Barrier"))
    for approval_id in (waiting, done, done):
        await any_product.runtime.bus.publish(ChangeApproved(workspace_id=owner.workspace_id, approval_id=approval_id))
    await owner.decide(barrier, "approve")
    await owner.closed(barrier)
    assert [campaign["name"] for campaign in (await owner.campaigns()).values()] == ["Brand", "Once", "Barrier"]
    assert await budget_of(owner) == "500.00"


async def test_an_approval_whose_message_was_lost_is_still_executed(any_product, owner):
    approval_id = await owner.propose(set_budget(900))
    await in_ledger(
        any_product.runtime,
        owner.workspace_id,
        lambda ledger: ledger.update(approval_id, status="executing", due_at=ledger.now),
    )
    assert (await owner.closed(approval_id))["status"] == "executed"


async def test_an_idempotency_key_makes_one_approval_and_fits_one_request(owner):
    key = {"Idempotency-Key": new_id()}
    replies = await asyncio.gather(
        *(owner.call("POST", "/approvals", {"changes": [create("A")]}, headers=key) for _ in range(4))
    )
    assert len({reply.ok()["id"] for reply in replies}) == 1
    assert (await owner.call("POST", "/approvals", {"changes": [create("B")]}, headers=key)).status == 422


async def test_bad_changes_are_refused_with_their_cause(owner):
    for changes, status, cause in [
        ([set_budget(0)], 422, "more than zero"),
        ([set_budget("-5")], 422, "more than zero"),
        ([set_budget("12.345")], 422, "finer than 0.01 USD"),
        ([set_budget("1e400")], 422, "1,000,000.00 USD"),
        ([set_budget("NaN")], 422, "finite"),
        ([set_budget(600, currency="eur")], 422, "billed in USD, not EUR"),
        ([set_budget(600, budget=1)], 422, "Extra inputs"),
        ([set_budget(600, "c9")], 404, "no campaign c9"),
        ([set_budget(600), set_budget(700)], 422, "same thing"),
        ([create("brand")], 409, "already a campaign named Brand (c1)"),
        ([create("two\nlines")], 422, "name"),
        ([{"kind": "delete_everything"}], 422, "delete_everything"),
        ([], 422, "at least 1"),
    ]:
        reply = await owner.call("POST", "/approvals", {"changes": changes})
        assert (reply.status, cause in reply.detail) == (status, True), reply.detail
    assert await owner.pending() == []


async def test_a_surprising_jump_carries_a_warning(owner):
    approval = await owner.post("/approvals", {"changes": [set_budget(50_000)]})
    assert "100 times" in approval["changes"][0]["warning"]["en"]


async def test_with_two_members_nobody_approves_their_own_proposal_unless_the_owner_allows_it(owner):
    approver = await owner.add_member("approver")
    mine, theirs = await owner.propose(set_budget(600)), await approver.propose(set_status("active"))
    assert (await owner.decide(mine, "approve")).status == 403
    assert not (await owner.get(f"/approvals/{mine}"))["can_approve"]
    assert (await approver.decide(mine, "approve")).status == 200

    assert (await approver.call("PUT", "/approval-policy", {"self_approval": True})).status == 403
    assert (await approver.decide(theirs, "approve")).status == 403
    await owner.call("PUT", "/approval-policy", {"self_approval": True})
    assert (await approver.decide(theirs, "approve")).status == 200
    assert "policy_changed" in [entry["action"] for entry in (await owner.get("/audit"))["items"]]


@pytest.mark.parametrize(("role", "can_propose"), [("viewer", False), ("operator", True)])
async def test_weaker_roles_cannot_decide_or_cancel_for_others(owner, role, can_propose):
    member, approval_id = await owner.add_member(role), await owner.propose(set_budget(600))
    assert (await member.call("POST", "/approvals", {"changes": [set_budget(700)]})).status == (
        201 if can_propose else 403
    )
    assert (await member.decide(approval_id, "approve")).status == 403
    assert (await member.decide(approval_id, "reject")).status == 403
    assert (await member.call("POST", f"/approvals/{approval_id}/cancel")).status == 403


async def test_another_workspace_sees_and_decides_nothing(any_product, owner):
    approval_id, other = await owner.propose(set_budget(600)), await any_product.workspace()
    assert (await other.call("GET", f"/approvals/{approval_id}")).status == 404
    assert (await other.decide(approval_id, "approve")).status == 404
    assert (await other.call("POST", f"/approvals/{approval_id}/cancel")).status == 404
    assert (await other.call("GET", "/campaigns/c1")).status == 404
    assert (await other.get("/audit", approval_id=approval_id))["items"] == []


@pytest.mark.parametrize(("path", "count"), [("/approvals", 2), ("/campaigns", 12), ("/audit", 6)])
async def test_lists_page_to_the_end(owner, path, count):
    await owner.apply(*(create(f"Campaign {number}") for number in range(11)))
    items, cursor = [], ""
    while cursor is not None:
        page = await owner.get(path, limit=1, cursor=cursor)
        items, cursor = items + page["items"], page["next_cursor"]
    assert items == (await owner.get(path))["items"]
    assert len(items) == count
