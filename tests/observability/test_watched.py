"""`adsteward up` at work, as its collector and its scraper see it."""

import asyncio
import json
import re
from contextlib import AsyncExitStack, closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status

from adsteward.bus.tables import dead_letters
from adsteward.db.database import Database, insert_new
from adsteward_approval.tables import approvals
from tests.support.accounts import connect
from tests.support.api import create, eventually, run_input, set_status
from tests.support.assistants import over_http
from tests.support.channels import run_robot
from tests.support.mandates import grant
from tests.support.model import OPEN_QUESTION, calls, run_model, says
from tests.support.monitors import PROVISIONED, Scrape, alert_rules, attributes, evaluate, promtool, run_collector
from tests.support.office import run_office
from tests.support.platforms import mock_of
from tests.support.processes import Installation
from tests.support.product import new_workspace
from tests.support.servers import free_port

CANARY = "xanthic"
TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736"
USAGE = {"choices": [], "usage": {"prompt_tokens": 1000, "completion_tokens": 100}}
ENDING = ("change executing", "approval ChangeExecuted", "change executed", "memory ApprovalClosed")


async def embed(request):
    texts = (await request.json())["input"]
    return web.json_response({"data": [{"index": n, "embedding": [1, len(text)]} for n, text in enumerate(texts)]})


@pytest.fixture(scope="module")
async def watched(tmp_path_factory):
    async with AsyncExitStack() as stack:
        collector, model = [await stack.enter_async_context(run()) for run in (run_collector, run_model)]
        embeddings = web.Application()
        embeddings.router.add_post("/embeddings", embed)
        embedder, port = await stack.enter_async_context(TestServer(embeddings)), free_port()
        installation = Installation(
            tmp_path_factory.mktemp("watched") / "home",
            metrics_port=port,
            allowed_private_hosts="127.0.0.1",
            llm_base_url=model.base_url,
            llm_model="scripted",
            llm_api_key=f"sk-{CANARY}",
            fallback_model="unpriced",
            model_prices=json.dumps({"scripted": {"input": "2", "output": "10"}}),
            embedding_base_url=embedder.make_url(""),
            embedding_model="small",
        )
        installation.env |= {
            "OTEL_EXPORTER_OTLP_ENDPOINT": collector.endpoint,
            "OTEL_BSP_SCHEDULE_DELAY": "100",
            "OTEL_EXPORTER_OTLP_TIMEOUT": "5",
        }
        server = installation.started("up")
        origin = (await asyncio.to_thread(server.__enter__)).origin
        stack.push_async_callback(asyncio.to_thread, server.__exit__, None, None, None)  # it flushes to this loop
        db = stack.enter_context(closing(Database(f"sqlite:///{installation.home}/records.db")))
        yield SimpleNamespace(
            collector=collector,
            model=model,
            db=db,
            scrape=lambda: Scrape.of(port),
            workspace=lambda: new_workspace(db, origin, lambda: datetime.now(UTC)),
        )


@pytest.fixture(scope="module")
async def worked(watched):
    """The scrape after turns, changes and mistakes, with the canary wherever a user or a model can put it."""
    client, model = await watched.workspace(), watched.model
    await client.apply(create(f"Spring {CANARY}"))
    tools = calls(
        ("recall_memories", {"query": CANARY}),
        ("get_campaign", {"campaign_id": CANARY}),
        ("query_performance", {"start_date": CANARY}),
        (CANARY, {}),
        ("analyst", {"task": CANARY}),
    )
    model.will([*tools, USAGE], [*says(CANARY), USAGE], [*says(f"It is {CANARY}."), USAGE])
    await client.post("/memories", {"text": f"Our brand is {CANARY}."})
    headers = {"traceparent": f"00-{TRACE_ID}-00f067aa0ba902b7-01", "baggage": f"user={CANARY}"}
    await client.call("POST", "/agent", run_input(f"{OPEN_QUESTION} {CANARY}", "chat-1"), headers=headers)
    model.will(401, [*says("The fallback answers."), USAGE])
    await client.say(OPEN_QUESTION)
    model.will([says(f"Half of {CANARY}")[0], {"error": {"message": CANARY}}])
    assert (await client.say(OPEN_QUESTION)).error
    await client.say("list my campaigns")
    model.check()
    async with over_http(client) as assistant:
        await assistant.call_tool(CANARY, {})
        await assistant.call_tool("get_campaign", {"campaign_id": CANARY})
    for method, path in [("GET", f"/approvals/{CANARY}?q={CANARY}"), ("GET", f"/{CANARY}"), ("PURGE", "/approvals")]:
        await client.call(method, path, headers={"User-Agent": CANARY})
    await client.call("POST", "/approvals", {"changes": CANARY})
    await client.propose(create("Waiting"))
    letter = {"id": "1", "workspace_id": "", "service": "memory", "topic": "", "envelope": b"", "reason": CANARY}
    await watched.db.write(insert_new, dead_letters, **letter, created_at=datetime.now(UTC))
    await watched.collector.find("POST /approvals", {"http.response.status_code": 422})

    async def settled():
        scrape = await watched.scrape()
        return [scrape.total(name) for name in ("turns_total", "turns_running", "reading_ok")] == [4, 0, 3] and scrape

    return await eventually(settled)


@pytest.fixture
async def client(watched, worked):
    """After the work, which counts on being the first."""
    return await watched.workspace()


async def test_one_trace_spans_a_turn_in_the_genai_conventions(watched, worked):
    agent = await watched.collector.find("invoke_agent ads", {"gen_ai.conversation.id": "chat-1"})
    assert agent.trace_id.hex() == TRACE_ID
    hops = ("POST /agent", "intent UnderstandTurn", "planner RunTurn", "tool_executor CallTools", "memory TurnFinished")
    inner = ("chat scripted", "embeddings small", "execute_tool get_campaign", "invoke_agent analyst")
    trace = await watched.collector.trace_of(agent, *hops, *inner)
    chat, tool = trace["chat scripted"], trace["execute_tool get_campaign"]

    assert (chat.parent_span_id, chat.kind) == (agent.span_id, Span.SPAN_KIND_CLIENT)
    assert trace["invoke_agent analyst"].parent_span_id == trace["execute_tool analyst"].span_id
    assert attributes(agent).items() >= {
        ("gen_ai.operation.name", "invoke_agent"),
        ("gen_ai.agent.name", "ads"),
        ("gen_ai.usage.input_tokens", 3000),
    }
    wanted = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai",
        "gen_ai.request.model": "scripted",
        "gen_ai.usage.input_tokens": 1000,
        "gen_ai.usage.output_tokens": 100,
        "server.address": "127.0.0.1",
    }
    assert attributes(chat).items() >= wanted.items()
    assert attributes(tool)["gen_ai.tool.name"] == "get_campaign"
    assert (tool.status.code, attributes(tool)["error.type"]) == (Status.STATUS_CODE_ERROR, "NotFound")


async def test_no_text_reaches_a_span_or_a_label(watched, worked):
    await watched.collector.find("chat scripted", {"error.type": "ReplyBrokeOff"})
    await watched.collector.find("execute_tool query_performance", {"error.type": "ValidationError"})
    await watched.collector.find("GET /approvals/{approval_id}", {"http.response.status_code": 404})
    assert CANARY.encode() not in watched.collector.received.lower()
    assert not any(span.events or span.status.message for span in watched.collector.spans)
    assert CANARY not in worked.text.lower()
    assert "_OTHER" in worked.values("http_requests_total", "method")


async def change_trace(watched, approval_id, *names):
    proposed = await watched.collector.find("change proposed", {"adsteward.approval.id": approval_id})
    return await watched.collector.trace_of(proposed, *ENDING, *names)


def linked(watched, span):
    return [each.name for each in watched.collector.spans for link in span.links if link.span_id == each.span_id]


async def test_a_change_stays_in_its_turns_trace_through_the_inbox_to_its_notice(watched, client):
    async with run_robot() as robot:
        await robot.connect(client)
        await client.say("Create a campaign called Autumn with a daily budget of 500")
        [approval] = await client.pending()
        (await client.decide(approval["id"], "approve")).ok()
        trace = await change_trace(watched, approval["id"], "POST /agent", "change approved", "notice delivery")
    assert linked(watched, trace["change approved"]) == ["POST /approvals/{approval_id}/decision"]


async def test_a_change_stays_in_its_trace_through_an_oa(watched, client):
    async with run_office() as office:
        await office.connect(client)
        approval_id = await client.propose(create("Autumn"))
        (await office.call_back(approval_id)).ok()
        trace = await change_trace(watched, approval_id, "POST /approvals", "change OA call", "change approved")
    [callback] = linked(watched, trace["change approved"])
    assert "callback" in callback


async def test_a_change_stays_in_its_trace_until_a_sweep_starts_it(watched, client):
    run_at = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    approval_id = (await client.post("/approvals", {"changes": [create("Autumn")], "run_at": run_at}))["id"]
    (await client.decide(approval_id, "approve")).ok()
    now = datetime.now(UTC)
    await watched.db.write(
        lambda connection: connection.execute(
            approvals.update().where(approvals.c.id == approval_id).values(run_at=now, due_at=now)
        )
    )
    trace = await change_trace(watched, approval_id, "POST /approvals", "change approved")
    assert trace["change executing"].parent_span_id == trace["change proposed"].span_id


async def test_a_change_under_a_mandate_is_one_trace_to_the_platform(watched, client):
    async with mock_of("meta") as platform:
        platform.add_campaign()
        await connect(client, platform)
        approval = await client.post(f"{await grant(client)}/changes", {"changes": [set_status("paused")]})
        trace = await change_trace(watched, approval["id"], "POST /mandates/{mandate_id}/changes", "change execution")
    assert attributes(trace["change proposed"])["adsteward.approval.via"] == "mandate"


async def test_the_metrics_count_what_was_done(worked):
    total = worked.total
    assert [total("turns_total", agent="ads", outcome=each) for each in ("answered", "error")] == [3, 1]
    assert [total("turn_seconds_count", mode=each) for each in ("direct", "react")] == [1, 3]
    assert total("turn_first_token_seconds_count") == 3
    assert [total("model_calls_total", model="scripted", outcome=each) for each in ("ok", "error")] == [3, 2]
    assert [total("model_tokens_total", model="scripted", direction=way) for way in ("input", "output")] == [3000, 300]
    assert total("model_cost_total", model="scripted", currency="USD") == pytest.approx(0.009)
    assert total("model_tokens_total", model="unpriced") == 1100
    assert total("model_cost_total", model="unpriced") is None
    assert total("tool_calls_total", tool="get_campaign", outcome="refused") == 2
    assert total("http_requests_total", method="POST", route="/agent", status="200") == 4
    assert (total("changes_total", status="executed"), total("approvals", status="pending")) == (1, 1)
    assert total("approval_oldest_pending_seconds") > 0
    assert total("dead_letters", group="memory") == 1
    assert total("consumer_lag_messages", topic="adsteward.changes.v1", group="campaigns") is not None


async def test_metrics_are_well_formed_documented_and_not_on_the_public_port(worked, client):
    promtool("check", "metrics", stdin=worked.text)
    manual = (PROVISIONED.parents[1] / "docs/observability.md").read_text()
    assert [name for name in re.findall(r"# TYPE adsteward_(\w+)", worked.text) if f"`{name}`" not in manual] == []
    assert b"adsteward_" not in (await client.call("GET", f"{client.origin}/metrics")).body


def panel_queries():
    files = (PROVISIONED / "grafana/dashboards").glob("*.json")
    panels = [panel for file in files for panel in json.loads(file.read_text())["panels"]]
    return [(target["expr"], target.get("legendFormat", "")) for panel in panels for target in panel.get("targets", ())]


def test_panels_and_rules_name_only_metrics_and_labels_that_are_emitted(worked):
    rules = [(rule["expr"], rule["annotations"]["summary"]) for rule in alert_rules().values()]
    for query, caption in [*panel_queries(), *rules]:
        known = {"job", "instance"}
        for metric, matchers in re.findall(r"\b((?:adsteward|process)_\w+)(?:\{(.*?)\})?", query):
            series = [sample.labels for sample in worked.samples if sample.name == metric]
            assert series, query
            known |= series[0].keys()
            for label, value in re.findall(r'(\w+)(?:=~|!=|=)"(.*?)"', matchers):
                emitted = {labels[label] for labels in series}
                # The work has no server error and no tool that crashes.
                assert set(value.split("|")) <= emitted | {"5..", "error"}, query
        grouped = ",".join(re.findall(r"\b(?:by|on) \((.*?)\)", query))
        captioned = re.findall(r"\{\{ ?(?:\$labels\.)?(\w+)", caption)
        assert {*re.findall(r"\w+", grouped), *captioned} <= known, query


def test_every_panel_finds_data_in_a_real_scrape(worked, tmp_path):
    def as_series(sample):
        labels = "".join(f"{name}={json.dumps(value)}," for name, value in sample.labels.items())
        return {"series": f'{sample.name}{{{labels}job="a",instance="b"}}', "values": f"0+{sample.value:f}x5"}

    def finds_data(query):
        query = re.sub(r"\$__(rate_interval|range)", "5m", query)
        return {"expr": f"group(({query}) >= 0)", "eval_time": "5m", "exp_samples": [{"labels": "{}", "value": 1}]}

    checks = [finds_data(query) for query, _ in panel_queries()]
    assert len(checks) > 30
    evaluate(
        tmp_path, [{"interval": "1m", "input_series": [*map(as_series, worked.samples)], "promql_expr_test": checks}]
    )
