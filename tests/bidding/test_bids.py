"""Setting bids, reading them, and the settings."""

import asyncio
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from aiokafka import AIOKafkaConsumer
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from hypothesis import given
from hypothesis import strategies as st

from adsteward.bus.envelopes import route_of
from adsteward.bus.kafka_cluster import KafkaCluster, servers_of
from adsteward.wire.v1.bidding_pb2 import BidsChanged
from adsteward.wire.v1.envelope_pb2 import Envelope
from adsteward_approval.tables import approvals
from adsteward_bidding import execution, limits
from adsteward_bidding.tables import bid_grids
from adsteward_bidding.types import BidSettings, Grid
from tests.support.bidding import GOOD, POOR, approve, cells, ended, set_bids
from tests.support.mandates import start_campaigns


@pytest.fixture
async def shop(workspace):
    await start_campaigns(workspace, "Shoes")
    return workspace


async def test_an_effective_bid_is_exact_and_an_unset_one_is_unknown(shop):
    await shop.apply(set_bids(multipliers={GOOD: "1.13", POOR: "0.9"}, base_bids={GOOD: "0.070001"}))
    bids = await shop.get("/bidding/bids/c1")
    by_key = {"{audience}/{device}/{daypart}".format(**cell): cell["bid"] for cell in bids["cells"]}
    assert (by_key[GOOD], by_key[POOR], bids["revision"], bids["currency"]) == ("0.07910113", None, 1, "USD")
    assert (await shop.get("/bidding/bids"))["items"] == [bids]


async def test_an_undo_takes_a_whole_step_back(shop):
    done = await shop.apply(set_bids(multipliers={POOR: "0.8"}, base_bids={POOR: "2"}))
    undo = await shop.post(f"/approvals/{done['id']}/undo")
    assert undo["changes"][0]["warning"] is None
    assert (await approve(shop, undo["id"]))["status"] == "executed"
    cell = (await cells(shop))[POOR]
    assert (cell["multiplier"], cell["base_bid"]) == ("1.00", None)


async def test_an_undo_warns_of_a_later_change_and_the_log_has_plain_ranges(shop):
    done = await shop.apply(set_bids(multipliers={GOOD: "1.1", POOR: "0.9"}))
    await shop.apply(set_bids(multipliers={"18-24/mobile/00-04": "1.1"}, base_bids={POOR: "2"}))
    undo = await shop.post(f"/approvals/{done['id']}/undo")
    assert "changed since" in undo["changes"][0]["warning"]["en"]
    entries = (await shop.get("/audit", approval_id=done["id"]))["items"]
    logged = [(each["field"], each["before"], each["after"]) for each in entries[0]["details"]["changes"]]
    assert logged == [("multipliers", "1.00", "0.90 – 1.10"), ("changed_cells", None, "2")]


async def test_forgotten_revisions_open_no_way_back_to_one(product, shop):
    for multiplier in ("0.8", "0.64"):
        await shop.apply(set_bids(multipliers={POOR: multiplier}))
    forget = bid_grids.delete().filter_by(workspace_id=shop.workspace_id, revision=1)
    await product.runtime.db.write(lambda connection: connection.execute(forget))
    assert (await shop.call("POST", "/approvals", {"changes": [set_bids(multipliers={POOR: "1"})]})).status == 409


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"multipliers": {GOOD: "1.21"}}, 409),
        ({"multipliers": {GOOD: "0.79"}}, 409),
        ({"multipliers": {GOOD: "1.1"}, "revision": 3}, 409),
        ({"multipliers": {GOOD: "1.001"}}, 422),
        ({"multipliers": {GOOD: "NaN"}}, 422),
        ({"multipliers": {"25-34/tv/08-12": "1.1"}}, 422),
        ({"base_bids": {GOOD: "0"}}, 422),
        ({}, 422),
    ],
)
async def test_anyones_proposal_is_checked(shop, fields, status):
    assert (await shop.call("POST", "/approvals", {"changes": [set_bids(**fields)]})).status == status


async def test_it_is_applied_only_over_the_grid_and_within_the_limits_that_hold(shop):
    overtaken = await shop.propose(set_bids(multipliers={GOOD: "1.1"}))
    await shop.apply(set_bids(base_bids={POOR: "1"}))
    assert "have changed since" in (await approve(shop, overtaken))["report"]["en"]
    too_high = await shop.propose(set_bids(multipliers={GOOD: "1.2"}))
    (await shop.call("PUT", "/bidding/settings", {"highest": "1.1"})).ok()
    assert (await approve(shop, too_high))["status"] == "failed"
    assert (await cells(shop))[GOOD]["multiplier"] == "1.00"


async def test_an_order_grants_nothing_and_a_repeated_one_changes_nothing(product, shop):
    async def order():
        await product.runtime.db.write(execution.take, product.runtime, shop.workspace_id, approval_id)
        return (await shop.get("/bidding/bids/c1"))["revision"]

    approval_id = await shop.propose(set_bids(multipliers={GOOD: "1.1"}))
    assert await order() == 0
    await approve(shop, approval_id)
    unheard = approvals.update().filter_by(id=approval_id).values(status="executing")
    await product.runtime.db.write(lambda connection: connection.execute(unheard))
    assert await order() == 1
    assert (await shop.closed(approval_id))["status"] == "executed"


async def test_the_compacted_topic_ends_with_the_latest_grid(cluster_product, kafka_url):
    shop, topic = await cluster_product.workspace(), route_of(BidsChanged).topic
    await start_campaigns(shop, "Shoes")
    await shop.apply(set_bids(base_bids={GOOD: "2.5"}))
    await shop.apply(set_bids(multipliers={GOOD: "1.1"}))
    key, heard = f"{shop.workspace_id}/c1", []
    async with AIOKafkaConsumer(topic, bootstrap_servers=servers_of(kafka_url), auto_offset_reset="earliest") as reader:

        async def hear(count):
            async with asyncio.timeout(30):
                while len(heard) < count:
                    if (record := await reader.getone()).key == key.encode():
                        heard.append(BidsChanged.FromString(Envelope.FromString(record.value).body.value))

        await hear(2)
        await cluster_product.runtime.bus.publish(heard[0])
        await hear(4)
    assert [each.revision for each in heard] == [1, 2, 1, 2]
    assert [cell.bid for cell in heard[-1].cells if cell.bid] == ["2.750"]
    async with KafkaCluster(cluster_product.runtime.settings).admin() as admin:
        [reply] = await admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, topic)])
    assert {name: value for name, value, *_ in reply.resources[0][4]}["cleanup.policy"] == "compact"


async def test_roles_and_workspaces(product, shop):
    viewer, operator, stranger = (
        await shop.add_member("viewer"),
        await shop.add_member("operator"),
        await product.workspace(),
    )
    mode, run = (
        ("PUT", "/bidding/campaigns/c1/mode", {"mode": "off"}),
        ("POST", "/bidding/runs", {"campaign_ids": ["c1"]}),
    )
    for call in (mode, run, ("PUT", "/bidding/settings", {})):
        assert (await viewer.call(*call)).status == 403
    for call in (mode, run, ("GET", "/bidding/campaigns/c1"), ("GET", "/bidding/bids/c1")):
        assert (await stranger.call(*call)).status == 404
    for guarded in ({"step_percent": 50}, {"aim": "target"}):
        assert (await operator.call("PUT", "/bidding/settings", guarded)).status == 403
    for call in (("PUT", "/bidding/settings", {"mode": "propose", "lowest": "0.5"}), mode, run):
        (await operator.call(*call)).ok()
    await ended(viewer)
    [listed] = (await viewer.get("/bidding/campaigns"))["items"]
    assert (listed["mode"], listed["last_run"]["outcome"]) == ("off", "off")
    assert (await stranger.get("/bidding/runs"))["items"] == []


async def test_bad_settings_are_refused_and_lose_nothing(workspace):
    saved = (await workspace.call("PUT", "/bidding/settings", {"schedule": "30 6 * * MON", "lowest": "1"})).ok()
    schedules = [{"schedule": each} for each in ("", "hourly", "* * * * * *", "61 * * * *", "0 0 30 2 *")]
    for bad in [*schedules, {"highest": "1"}, {"lowest": "0"}, {"step_percent": 0}]:
        assert (await workspace.call("PUT", "/bidding/settings", bad)).status == 422, bad
    assert await workspace.get("/bidding/settings") == saved


def test_the_schedule_is_in_the_workspaces_zone():
    settings, now = BidSettings(schedule="30 2 * * *"), datetime(2027, 3, 14, tzinfo=UTC)
    assert settings.next_run(now, "Asia/Shanghai") == datetime(2027, 3, 14, 18, 30, tzinfo=UTC)
    assert settings.next_run(now, "America/New_York") == datetime(2027, 3, 14, 7, tzinfo=UTC)  # 2:30 is skipped


@given(st.decimals("0.1", "10", places=2), st.integers(1, 50), st.floats(allow_nan=False, allow_infinity=False))
def test_no_move_passes_the_step_or_goes_further_from_the_bounds(old, step, wanted):
    settings, grid = BidSettings(step_percent=step), Grid(campaign_id="c1", multipliers={GOOD: old})
    for move in limits.moves_towards(settings, grid, {GOOD: wanted}):
        assert abs(move.new - old) * 100 <= old * step
        assert min(old, Decimal("0.5")) <= move.new <= max(old, Decimal("1.5"))
