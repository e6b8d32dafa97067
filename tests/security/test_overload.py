"""Each limit is lowered to what a test can reach, and then met with real requests."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import timedelta

import pytest
from click.testing import CliRunner

from adsteward_cli import http_server, wiring
from adsteward_cli.main import main
from adsteward_gateway import accounts, admission, intake
from adsteward_shop.leads import routes as lead_routes
from adsteward_shop.storefront import access
from adsteward_shop.storefront.routes import chat
from tests.support.api import Client, eventually, new_id, run_input
from tests.support.leads import FORM
from tests.support.model import OPEN_QUESTION, says
from tests.support.shop import another, open_shop

JSON = {"Content-Type": "application/json"}


@asynccontextmanager
async def another_gateway(product):
    """A replica whose limits a test may change. Gives a new workspace's client there, and the limits."""
    app, owner = wiring.http_app(product.runtime), await product.workspace()
    with http_server.listen("127.0.0.1", 0) as listener:
        async with http_server.serving(app, listener):
            yield replace(owner, origin="http://{}:{}".format(*listener.getsockname())), app.state.admission


@pytest.fixture(scope="module")
async def gateway(model_product):
    async with another_gateway(model_product) as running:
        yield running


@pytest.fixture
def owner(gateway):
    return gateway[0]


@pytest.fixture
async def limits(gateway):
    yield gateway[1]
    await all_are_free(gateway[1])


async def all_are_free(limits):
    await until(lambda: not any(getattr(places, "taken", 0) for places in vars(limits).values()))


async def until(condition):
    async def probe():
        return condition()

    await eventually(probe)


def is_overload(reply, what):
    assert (reply.status, reply.json()["code"], reply.headers["Retry-After"]) == (503, "overloaded", "5")
    return what in reply.detail


async def slowly(first, rest):
    yield first
    await rest.wait()
    yield b"{}"


@pytest.mark.parametrize(
    ("kind", "path"), [("requests", "/campaigns"), ("analyses", "/analysis/waste"), ("analyses", "/audit/export")]
)
async def test_a_full_gateway_refuses_that_kind_alone_and_stays_healthy(owner, limits, monkeypatch, kind, path):
    monkeypatch.setattr(getattr(limits, kind), "most", 0)
    assert is_overload(await owner.call("GET", path), f"too many {kind}")
    assert is_overload(await owner.call("GET", path, headers={"Accept-Language": "zh"}), "服务器繁忙")
    assert (await owner.say("list my campaigns")).outcome == "answered"
    for check in ("/healthz", "/readyz"):
        assert (await owner.call("GET", owner.origin + check)).status == 200


async def test_a_turn_past_the_limit_is_never_started_and_a_client_that_leaves_frees_its_place(
    owner, limits, model, monkeypatch
):
    monkeypatch.setattr(limits.streams, "most", 1)
    answer, refused_chat = asyncio.Event(), new_id()
    model.will([answer, *says("Done.")])
    first = asyncio.create_task(owner.say(OPEN_QUESTION))
    await until(lambda: model.requests)
    assert is_overload(await owner.call("POST", "/agent", run_input("hello", refused_chat)), "conversations")
    first.cancel()
    await all_are_free(limits)
    answer.set()
    assert (await owner.say("list my campaigns")).outcome == "answered"
    assert (await owner.call("GET", f"/chats/{refused_chat}")).status == 404


async def test_one_token_starts_200_turns_at_once(model_product, owner, limits, monkeypatch):
    monkeypatch.setattr(model_product.runtime.settings, "rate_limits", "on")
    replies = await asyncio.gather(*(owner.call("POST", "/agent", run_input("list my campaigns")) for _ in range(200)))
    assert {reply.status for reply in replies} == {200}


async def test_visitors_cannot_crowd_out_members(owner, limits, monkeypatch):
    visitor = await open_shop(owner)
    for places in (limits.visitors_requests, limits.visitors_streams):
        monkeypatch.setattr(places, "most", 0)
    assert is_overload(await visitor.call("GET", "/products"), "visitors")
    assert is_overload(await visitor.call("POST", "/agent", run_input("hello")), "visitors")
    assert (await owner.get("/shop"))["open"]


async def test_a_stranger_who_sends_slowly_holds_no_place(owner, limits, monkeypatch):
    monkeypatch.setattr(limits.requests, "most", 1)
    rest, arrived, receive = asyncio.Event(), [], intake.Intake.receive
    monkeypatch.setattr(intake.Intake, "receive", lambda self: arrived.append(self) or receive(self))
    slow = asyncio.create_task(Client(owner.origin).call("POST", "/session", data=slowly(b" ", rest), headers=JSON))
    await until(lambda: len(arrived) == 2)
    await owner.get("/campaigns")
    rest.set()
    assert (await slow).status == 422


async def test_uploads_are_limited_and_one_that_stalls_is_dropped(owner, limits, monkeypatch):
    monkeypatch.setattr(limits.uploads, "most", 1)
    rest, large = asyncio.Event(), b" " * (intake.MAX_ANONYMOUS_BYTES + 1)
    first = asyncio.create_task(owner.call("POST", "/performance", data=slowly(large, rest), headers=JSON))
    await until(lambda: limits.uploads.taken)
    for content in (b"Small.", large * 3):
        assert is_overload(await owner.upload("/documents", "a.txt", content), "uploads")
    rest.set()
    assert (await first).status == 422

    monkeypatch.setattr(intake, "STALL_SECONDS", 0.05)
    assert (await owner.call("POST", "/performance", data=slowly(large, asyncio.Event()), headers=JSON)).status == 408


async def test_password_checks_do_not_queue_without_end(owner, monkeypatch):
    monkeypatch.setattr(accounts.PASSWORD_CHECKS, "most", 0)
    guess = {"email": "nobody@example.com", "password": "a guess"}
    assert is_overload(await Client(owner.origin).call("POST", "/session", guess), "sign-ins")


async def test_a_backlog_in_the_database_refuses_new_requests_and_finishes_the_rest(model_product, owner, monkeypatch):
    db, loop, go_on = model_product.runtime.db, asyncio.get_running_loop(), asyncio.Event()
    monkeypatch.setattr(admission, "MOST_DATABASE_JOBS", 50)
    stuck = db.write(lambda _: asyncio.run_coroutine_threadsafe(go_on.wait(), loop).result())
    backlog = asyncio.gather(stuck, *(db.write(lambda _: True) for _ in range(49)))
    try:
        assert is_overload(await owner.call("PATCH", "/workspace", {"name": "Later"}), "database")
        assert (await owner.call("GET", f"{owner.origin}/healthz")).status == 200
    finally:
        go_on.set()
    assert all(await backlog)


async def test_a_backlog_in_the_warehouse_refuses_queries(model_product, monkeypatch):
    owner = await model_product.workspace()
    monkeypatch.setattr(model_product.runtime.warehouse.queries, "most", 0)
    assert is_overload(await owner.call("GET", "/performance"), "performance data")


@pytest.mark.parametrize(
    ("module", "name", "path", "body"),
    [
        (access, "VISITS_AT_A_SHOP", "/visits", {}),
        (chat, "TURNS_AT_A_SHOP", "/agent", run_input("")),
        (lead_routes, "FORMS_AT_A_SHOP", "/leads", FORM),
    ],
)
async def test_a_shop_has_limits_across_addresses(model_product, monkeypatch, module, name, path, body):
    shop, elsewhere = [await open_shop(await model_product.workspace()) for _ in range(2)]
    visitors = [shop, another(shop), elsewhere]
    for visitor in visitors:
        await visitor.land()
    monkeypatch.setattr(model_product.runtime.settings, "rate_limits", "on")
    monkeypatch.setattr(module, name, replace(getattr(module, name), per_minute=1))
    clock = model_product.clock
    monkeypatch.setattr(clock, "offset", clock.offset + timedelta(seconds=65 - clock().second))  # 5 s into a window
    first, second, third = [
        await visitor.call("POST", path, body, headers={"X-Forwarded-For": f"192.0.2.{number}"})
        for number, visitor in enumerate(visitors)
    ]
    assert first.status == third.status != second.status == 429
    assert 0 < int(second.headers["Retry-After"]) <= 55


async def test_the_command_line_says_that_the_server_is_busy(owner, limits, monkeypatch):
    monkeypatch.setattr(limits.requests, "most", 0)
    env = {"ADSTEWARD_URL": owner.origin, "ADSTEWARD_TOKEN": owner.token}
    done = await asyncio.to_thread(CliRunner().invoke, main, ["approvals", "list"], env=env)
    assert (done.exit_code, "too many requests. Try again in a few seconds." in done.output) == (1, True)
