"""The product as separate processes, with two replicas of the gateway, the planner, approval and campaigns.

One file, so that one process starts the cluster, and the crashes come last.
"""

import asyncio
import json
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from aiokafka import AIOKafkaProducer
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from sqlalchemy import update

from adsteward_approval.tables import approvals
from adsteward_cli.configuration import NEEDED_BY_SERVE
from adsteward_cli.operations import surroundings
from adsteward_performance.ingestion.consumer import TOPIC
from tests.operations.commands import Operator
from tests.support import catalog
from tests.support.accounts import connect
from tests.support.api import Client, create, eventually, new_id, run_input, set_budget
from tests.support.cluster import run_cluster
from tests.support.load import STORY, Stream, open_load, run_paced_model, yesterday
from tests.support.model import OPEN_QUESTION
from tests.support.office import run_office
from tests.support.platforms import mock_of
from tests.support.shop import open_shop

TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736"
OPERATORS_SETTINGS = {*NEEDED_BY_SERVE, "kafka_url", "callback_url"} - {"secret_key"}


@pytest.fixture(scope="module")
async def collector():
    spans, app = [], web.Application()

    async def receive(request):
        for resource in ExportTraceServiceRequest.FromString(await request.read()).resource_spans:
            spans.extend(span for scope in resource.scope_spans for span in scope.spans)
        return web.Response()

    app.router.add_post("/v1/traces", receive)
    async with TestServer(app) as server:
        yield str(server.make_url("/v1/traces")), spans


@pytest.fixture(scope="module")
async def model():
    async with run_paced_model() as running:
        yield running


@pytest.fixture(scope="module")
async def cluster(tmp_path_factory, model, collector):
    env = {"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": collector[0], "OTEL_BSP_SCHEDULE_DELAY": "1000"}
    async with run_cluster(tmp_path_factory.mktemp("cluster"), env=env, **model.settings) as running:
        yield running


@pytest.fixture
async def clients(cluster):
    return await cluster.workspace()


@pytest.fixture
async def platform(clients):
    """An ad account, whose campaign is c1."""
    async with mock_of("google", currency="USD") as mock:
        mock.add_campaign()
        await connect(clients[0], mock)
        yield mock


@pytest.fixture
async def half_told(clients, model):
    """A turn that its client left at the first gateway, and whose model waits halfway."""
    model.going.clear()
    stream = Stream(OPEN_QUESTION, new_id())
    await stream.read(clients[0], until=lambda: stream.text)
    assert not stream.has_ended, stream.events
    yield stream
    model.going.set()


@pytest.fixture
def operator(cluster):
    """With the cluster's stores and addresses, and settings that suit production."""
    named = {name: cluster.installation.env[f"ADSTEWARD_{name.upper()}"] for name in OPERATORS_SETTINGS}
    return Operator(cluster.installation.home, **named, secret_key=64 * "k")


async def test_the_doctor_finds_nothing_wrong_with_a_new_cluster(cluster, operator, monkeypatch):
    monkeypatch.setattr(surroundings, "LITTLE_DISK", 0)
    (cluster.installation.home.parent / "files").mkdir(exist_ok=True)
    report = await operator.output("doctor")
    assert ("All 12 that read Kafka are running." in report, "All is well." in report) == (True, True)


async def test_rows_from_the_api_and_the_topic_answer_a_question_without_the_model(cluster, clients, model):
    first, second = clients
    await first.apply(create("Spring"))
    row = {"date": yesterday(), "campaign_id": "c1"}
    await first.post("/performance", {"rows": [row | {"device": "mobile", "spend": "12.40"}]})
    key = (await second.post("/ingest/keys", {"name": "Feed"}))["key"]
    async with AIOKafkaProducer(bootstrap_servers=cluster.stores["Kafka"].url.removeprefix("kafka://")) as producer:
        message = {"ingest_key": key, "rows": [row | {"device": "desktop", "spend": "30.05"}]}
        await producer.send_and_wait(TOPIC, json.dumps(message).encode())

    async def both_are_stored():
        return (await second.get("/performance"))["totals"]["spend"] == "42.45"

    await eventually(both_are_stored)
    asked = model.requests
    assert "42.45" in (await second.say("spend yesterday")).text
    assert model.requests == asked


async def test_a_models_answer_is_resumed_whole_at_the_other_gateway(clients, model, half_told):
    model.going.set()
    await half_told.read(clients[1])
    assert (half_told.validated().outcome, half_told.text.split()) == ("answered", "".join(STORY).split())
    assert len(half_told.all("TOOL_CALL_RESULT")) == 1
    [stored] = (await clients[0].get(f"/chats/{half_told.thread}/turns"))["items"]
    assert stored["answer"].split() == half_told.text.split()


async def test_a_turn_is_cancelled_at_the_other_gateway(clients, half_told):
    await clients[1].post(f"/runs/{half_told.turn_id}/cancel")
    await half_told.read(clients[0])
    assert half_told.events[-1]["code"] == "cancelled"


async def test_a_change_approved_at_both_gateways_at_once_is_applied_once(clients, platform):
    approval_id = await clients[0].propose(set_budget(600))
    for reply in await asyncio.gather(*(client.decide(approval_id, "approve") for client in clients)):
        reply.ok()
    assert (await clients[1].closed(approval_id))["status"] == "executed"
    assert [write.values["daily_budget"] for write in platform.writes] == [600]
    assert set((await steps_of(clients[0], approval_id)).values()) == {1}


async def test_both_replicas_sweep_and_each_scheduled_change_starts_once(cluster, clients):
    client, now = clients[0], datetime.now(UTC)
    names, ids = [f"Sale {number}" for number in range(8)], []
    for name in names:
        wanted = {"changes": [create(name)], "run_at": (now + timedelta(hours=1)).isoformat()}
        ids.append((await client.post("/approvals", wanted))["id"])
        (await client.decide(ids[-1], "approve")).ok()
    an_hour_on = update(approvals).where(approvals.c.id.in_(ids)).values(run_at=now, due_at=now)
    await cluster.db.write(lambda connection: connection.execute(an_hour_on))
    for approval_id in ids:
        assert (await client.closed(approval_id))["status"] == "executed"
        assert set((await steps_of(client, approval_id)).values()) == {1}
    assert sorted(campaign["name"] for campaign in (await client.campaigns()).values()) == names


async def test_a_memory_and_a_document_are_found_from_the_other_gateway(clients):
    first, second = clients
    for text in ("Our target CPA is 45", "We never advertise on Sundays"):
        await first.post("/memories", {"text": text})
    assert [each["text"] for each in (await second.get("/memories", query="target"))["items"]] == [
        "Our target CPA is 45"
    ]
    (await first.upload("/documents", "returns.md", b"Refunds take five days.")).ok()
    assert "five days" in json.dumps(await second.get("/knowledge", query="refund"))


async def test_a_visitor_finds_a_product(clients):
    await catalog.add(clients[0], "Rain Jacket")
    await catalog.add(clients[0], "Wool Socks")
    visitor = await open_shop(clients[1])
    await visitor.land()
    turn = await visitor.say("rain jacket")
    assert [each["title"] for each in turn.events[-1]["result"]["products"]] == ["Rain Jacket"], turn.events


async def test_a_change_goes_from_chat_through_an_oa_to_execution_and_a_trace_follows_every_hop(cluster, collector):
    created = await asyncio.to_thread(cluster.installation.output, "workspace", "create", "Shop", "--json")
    client = Client(cluster.of("gateway")[0].origin, json.loads(created)["token"])
    async with run_office() as office:
        await office.connect(client)
        headers = {"traceparent": f"00-{TRACE_ID}-00f067aa0ba902b7-01"}
        await client.call("POST", "/agent", run_input("加一个投放计划，名字叫拉新，日预算 5000"), headers=headers)
        [approval] = await client.pending()
        assert (await office.request_for(approval["id"]))["callback_url"].startswith(cluster.of("approval")[1].origin)
        (await office.call_back(approval["id"])).ok()
    assert (await client.closed(approval["id"]))["status"] == "executed"
    assert "拉新" in (await client.say("有哪些投放计划")).text

    hops = {
        "intent UnderstandTurn",
        "planner RunTurn",
        "tool_executor CallTools",
        "memory TurnFinished",
        "approval ChangeProposed",
    }

    async def all_hops_are_in_the_trace():
        return hops <= {span.name for span in collector[1] if span.trace_id.hex() == TRACE_ID}

    await eventually(all_hops_are_in_the_trace)


async def test_under_load_no_crash_loses_or_doubles_anything(cluster, clients):
    """`python -m benchmarks faults` kills each part by itself, and times the recovery."""
    async with open_load(clients, cluster.stores["Kafka"].url) as load, load.running(jobs_a_second=1.5):
        for names in (("PostgreSQL", "Redis", "Kafka"), ("gateway", "planner", "approval", "campaigns", "intent")):
            await asyncio.sleep(2)  # for jobs to be under way
            await asyncio.gather(*(cluster.crash(name, seconds=0.5) for name in names))
        await load.until_calm()
    assert load.violations == []
    assert all(replica.is_alive() for replica in cluster.replicas)


async def test_the_doctor_names_a_service_once_its_last_replica_has_stopped(cluster, operator):
    await asyncio.gather(
        *(asyncio.to_thread(each.stop) for each in [*cluster.of("planner"), cluster.of("campaigns")[0]])
    )

    async def is_named():
        return "These are not running: planner." in (await operator.run("doctor")).output

    await eventually(is_named)


async def steps_of(client, approval_id):
    return Counter(entry["action"] for entry in (await client.get("/audit", approval_id=approval_id))["items"])
