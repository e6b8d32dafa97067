"""Connecting ad accounts, and keeping their tokens fresh and secret."""

import asyncio
import logging

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from sqlalchemy import select
from yarl import URL

from adsteward.db.schema import metadata
from adsteward.telemetry import tracing
from adsteward.text import Text
from adsteward_campaigns.accounts import sessions
from adsteward_campaigns.platforms.errors import Busy, Refused, SignedOut
from adsteward_campaigns.platforms.known import PLATFORMS
from adsteward_campaigns.tables import platform_logins
from tests.support.accounts import allow_writes, app_of, connect, later, run_without_reports, settled, sync, token_of
from tests.support.api import Client, eventually
from tests.support.channels import notices
from tests.support.model import OPEN_QUESTION, calls, says
from tests.support.platforms import mock_of

WITH_REFRESH_TOKENS = [name for name in PLATFORMS if name != "meta"]


@pytest.fixture(scope="module")
async def product(tmp_path_factory, clickhouse_url):
    async with run_without_reports(tmp_path_factory.mktemp("accounts"), clickhouse_url) as running:
        yield running


@pytest.fixture
async def mock(request):
    async with mock_of(getattr(request, "param", "google")) as running:
        running.add_campaign("Spring")
        yield running


async def consent(client, mock):
    """What the platform sends back, once the owner has agreed."""
    page = (await client.post("/ad-logins/consent", app_of(mock)))["url"]
    back = URL((await Client(mock.origin).call("GET", page, allow_redirects=False)).headers["Location"])
    assert str(back.with_query(None)) == (await client.get("/ad-platforms"))["redirect_uri"]
    return {"query": dict(back.query)}


async def choose(client, login, *remote_ids):
    return await client.call("POST", "/ad-accounts", {"login_id": login["id"], "remote_ids": remote_ids})


async def connect_by_consent(client, mock):
    login = await client.post("/ad-logins/answer", await consent(client, mock))
    return await settled(client, (await choose(client, login, mock.account_id)).ok()["items"][0])


def read(product, workspace, account, work=lambda connector: connector.account()):
    return sessions.call(product.runtime, workspace.workspace_id, account["id"], work)


def refreshes(mock):
    return sum(kind == "oauth" for kind, *_ in mock.calls)


async def stored_logins(product, workspace):
    statement = select(platform_logins).where(platform_logins.c.workspace_id == workspace.workspace_id)
    return await product.runtime.db.read(lambda connection: connection.execute(statement).all())


@pytest.mark.parametrize("mock", PLATFORMS, indirect=True)
async def test_an_account_connected_by_consent_is_read_only_until_an_owner_allows_writes(workspace, mock):
    account = await connect_by_consent(workspace, mock)
    assert (account["state"], account["writes_enabled"], account["campaigns"]) == ("connected", False, 1)
    campaign = (await workspace.campaigns())["c1"]
    assert (campaign["read_only"], campaign["platform"], campaign["account"]) == (True, mock.platform, account["id"])
    assert campaign["remote_id"] == mock.at("campaign")[0].id

    (await allow_writes(workspace, account)).ok()
    assert (await workspace.campaigns())["c1"]["read_only"] is False


async def test_a_consent_counts_once_and_only_for_the_owner_workspace_and_browser_that_asked(product, workspace, mock):
    answer = await consent(workspace, mock)
    other_browser = Client(workspace.origin, workspace.token)
    other_owner, other_workspace = await workspace.add_member("owner"), await product.workspace()
    other_owner.cookies |= workspace.cookies
    other_workspace.cookies |= workspace.cookies
    for stranger in (other_browser, other_owner, other_workspace):
        assert (await stranger.call("POST", "/ad-logins/answer", answer)).status == 404

    login = await workspace.post("/ad-logins/answer", answer)
    assert (await workspace.call("POST", "/ad-logins/answer", answer)).status == 404
    assert (await choose(other_owner, login, mock.account_id)).status == 404
    assert (await choose(workspace, login, "1234")).status == 422
    assert (await choose(workspace, login, mock.account_id)).status == 201
    assert (await choose(workspace, login, mock.account_id)).status == 404


async def test_a_late_or_declined_consent_connects_nothing(product, workspace, mock):
    answer = await consent(workspace, mock)
    with later(product, minutes=16):
        assert "expired" in (await workspace.call("POST", "/ad-logins/answer", answer)).detail
    declined = {"state": (await consent(workspace, mock))["query"]["state"], "error": "access_denied"}
    assert "not granted" in (await workspace.call("POST", "/ad-logins/answer", {"query": declined})).detail
    assert await stored_logins(product, workspace) == []


async def test_every_account_of_a_login_is_offered(workspace):
    async with mock_of("meta", other_accounts=40, page_size=25) as mock:
        login = await workspace.post("/ad-logins", token_of(mock))
    assert len({account["remote_id"] for account in login["accounts"]}) == 41


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"platform": "myspace"}, "choose one of"),
        ({"access_token": "", "refresh_token": ""}, "Paste"),
        ({"access_token": "two\nlines"}, "access_token"),
        ({"client_secret": ""}, "id and secret"),
        ({"options": {"colour": "red"}}, "options are"),
        ({"api_origin": "ftp://127.0.0.1"}, "https://"),
        ({"access_token": "wrong", "refresh_token": "wrong"}, "Google"),
    ],
)
async def test_bad_credentials_are_refused_with_the_reason(workspace, mock, fields, complaint):
    reply = await workspace.call("POST", "/ad-logins", token_of(mock) | fields)
    assert (reply.status, complaint in reply.detail) == (422, True), reply.detail


async def test_the_demo_takes_no_real_account(product, mock):
    demo = await product.workspace(demo=True)
    assert (await demo.call("POST", "/ad-logins", token_of(mock))).status == 409
    assert (await demo.call("POST", "/ad-logins/consent", app_of(mock))).status == 409
    assert mock.calls == []


async def test_only_this_workspaces_owners_manage_an_account(product, workspace, mock):
    path = f"/ad-accounts/{(await connect(workspace, mock))['id']}"
    approver, viewer = await workspace.add_member("approver"), await workspace.add_member("viewer")
    stranger = await product.workspace()
    managing = [("PATCH", path, {"writes_enabled": False}), ("DELETE", path)]
    for request in [*managing, ("POST", "/ad-logins", token_of(mock)), ("POST", "/ad-logins/consent", app_of(mock))]:
        assert (await approver.call(*request)).status == 403
    for request in [*managing, ("GET", path), ("POST", f"{path}/sync")]:
        assert (await stranger.call(*request)).status == 404
    assert (await viewer.call("POST", f"{path}/sync")).status == 403
    assert (await viewer.get(path))["writes_enabled"] is True
    assert (await stranger.get("/ad-accounts"))["items"] == []


async def test_disconnecting_deletes_the_credentials_and_reconnecting_keeps_the_ids(product, workspace, mock):
    account = await connect(workspace, mock)
    (await workspace.call("DELETE", f"/ad-accounts/{account['id']}")).ok()
    assert await stored_logins(product, workspace) == []
    assert (await workspace.campaigns())["c1"]["read_only"] is True
    assert (await allow_writes(workspace, account)).status == 409
    with pytest.raises(SignedOut):
        await read(product, workspace, account)

    again = await connect(workspace, mock, writes=False)
    assert (again["id"], again["writes_enabled"], list(await workspace.campaigns())) == (account["id"], False, ["c1"])

    async def audited():
        entries = sorted((await workspace.get("/audit"))["items"], key=lambda entry: entry["number"])
        return len(entries) >= 4 and [(entry["actor"], entry["action"]) for entry in entries]

    actions = ["account_connected", "account_writes_enabled", "account_disconnected", "account_connected"]
    assert await eventually(audited) == [("Owner", action) for action in actions]


async def test_another_api_origin_needs_the_credentials_again_and_turns_writes_off(workspace, mock):
    account = await connect(workspace, mock)
    assert (await connect(workspace, mock, writes=False))["writes_enabled"] is True
    async with mock_of("google") as proxy:
        edit = {"writes_enabled": True, "api_origin": proxy.origin}
        assert (await workspace.call("PATCH", f"/ad-accounts/{account['id']}", edit)).status == 422
        moved = await connect(workspace, proxy, writes=False)
    assert (moved["id"], moved["api_origin"], moved["writes_enabled"]) == (account["id"], proxy.origin, False)


async def test_another_time_zone_or_currency_is_flagged(product):
    workspace = await product.workspace("EUR", "Europe/Berlin")
    async with mock_of("google", currency="EUR", timezone="Europe/Paris") as alike:
        account = await connect(workspace, alike)
    assert (account["other_currency"], account["other_timezone"]) == (False, False)
    async with mock_of("meta", currency="JPY", timezone="Africa/Lagos") as other:  # Berlin's time, but only in winter
        other.add_campaign(daily_budget=1000)
        account = await connect(workspace, other)
    assert (account["other_currency"], account["other_timezone"]) == (True, True)
    assert (await workspace.campaigns())["c1"]["currency"] == "JPY"


@pytest.mark.parametrize("mock", WITH_REFRESH_TOKENS, indirect=True)
async def test_many_callers_with_an_expired_token_refresh_it_once(product, workspace, mock):
    account = await connect(workspace, mock)
    for expected in (1, 2):  # the second needs the refresh token that the first stored
        mock.expire_tokens()
        await asyncio.gather(*(read(product, workspace, account) for _ in range(6)))
        assert refreshes(mock) == expected


async def test_accounts_share_a_login_until_the_last_is_disconnected(product, workspace):
    async with mock_of("google", others={"1112223333": {"descriptiveName": "Outlet"}}) as mock:
        token, accounts = token_of(mock), []
        for remote_id in (mock.account_id, "1112223333"):
            login = await workspace.post("/ad-logins", token)
            accounts.append(await settled(workspace, (await choose(workspace, login, remote_id)).ok()["items"][0]))
        mock.expire_tokens()
        await asyncio.gather(*(read(product, workspace, account) for account in accounts))
        assert refreshes(mock) == 1
        for account, left in zip(accounts, (1, 0), strict=True):
            await workspace.call("DELETE", f"/ad-accounts/{account['id']}")
            assert len(await stored_logins(product, workspace)) == left


async def test_a_token_is_refreshed_ahead_of_expiry_and_used_meanwhile_if_that_fails(product, workspace, mock):
    account = await connect_by_consent(workspace, mock)
    mock.calls.clear()
    await read(product, workspace, account)
    assert refreshes(mock) == 0
    with later(product, minutes=56):
        mock.fail_next("server_error", on="oauth")
        await read(product, workspace, account)
        await read(product, workspace, account)
    assert [fault for kind, _, fault in mock.calls if kind == "oauth"] == ["server_error", None]


async def test_a_refresh_outlives_a_caller_that_is_cancelled(product, workspace, mock, monkeypatch):
    account, platform = await connect(workspace, mock), PLATFORMS["google"]
    [before], refresh = await stored_logins(product, workspace), platform.refresh

    async def cancelling(*arguments):
        caller.cancel()
        return await refresh(*arguments)

    monkeypatch.setattr(platform, "refresh", cancelling)
    mock.expire_tokens()
    caller = asyncio.create_task(read(product, workspace, account))

    async def replaced():
        return (await stored_logins(product, workspace))[0].sealed != before.sealed

    assert await eventually(replaced)
    assert caller.cancelled()


@pytest.mark.parametrize("mock", PLATFORMS, indirect=True)
async def test_throttling_is_not_taken_for_a_bad_token_and_the_pause_is_kept(product, workspace, mock):
    account = await connect(workspace, mock)
    mock.calls.clear()
    mock.fail_next("throttle", on="read")
    for _ in range(2):
        with pytest.raises(Busy):
            await read(product, workspace, account)
    assert [fault for *_, fault in mock.calls] == ["throttle"]
    assert (await workspace.call("POST", f"/ad-accounts/{account['id']}/sync")).status == 429
    with later(product, minutes=10):
        assert (await read(product, workspace, account)).id == mock.account_id


@pytest.mark.parametrize("fault", ["throttle", "server_error", "drop"])
async def test_a_refresh_that_fails_for_now_neither_signs_out_nor_looks_like_a_lost_write(
    product, workspace, mock, fault
):
    account = await connect(workspace, mock)
    mock.expire_tokens()
    mock.fail_next(fault, on="oauth")
    with pytest.raises(Busy):
        await read(product, workspace, account)
    assert (await workspace.get(f"/ad-accounts/{account['id']}"))["state"] == "connected"


@pytest.mark.parametrize("mock", PLATFORMS, indirect=True)
async def test_a_revoked_login_is_told_once_and_not_called_again(product, workspace, mock):
    account = await connect(workspace, mock)
    mock.revoke()
    found = await asyncio.gather(*(read(product, workspace, account) for _ in range(3)), return_exceptions=True)
    assert {type(each) for each in found} == {SignedOut}
    mock.calls.clear()
    with pytest.raises(SignedOut):
        await read(product, workspace, account)
    assert mock.calls == []
    [notice] = await notices(workspace, 1)
    assert notice["path"] == "/accounts"
    assert (await workspace.get(f"/ad-accounts/{account['id']}"))["state"] == "signed_out"
    assert (await connect(workspace, mock))["state"] == "connected"
    assert len(await notices(workspace, 1)) == 1


async def test_an_error_that_quotes_the_secret_loses_it(product, workspace, mock):
    async def quoting(_):
        raise Refused(Text(f"Bad {mock.app.client_secret}", mock.app.client_secret))

    with pytest.raises(Refused, match=r"^Bad \*\*\*$") as caught:
        await read(product, workspace, await connect(workspace, mock), quoting)
    assert caught.value.text == Text("Bad ***", "***")


@pytest.mark.parametrize("mock", PLATFORMS, indirect=True)
async def test_credentials_reach_no_store_log_trace_error_or_prompt(model_product, model, mock, caplog, monkeypatch):
    spans, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(spans))
    monkeypatch.setattr(tracing, "tracer", provider.get_tracer("test"))
    caplog.set_level(logging.INFO)
    workspace, runtime = await model_product.workspace(), model_product.runtime

    answer = await consent(workspace, mock)
    seen = [await redis_values(runtime.redis)]
    login = await workspace.post("/ad-logins/answer", answer)
    seen += [login, await redis_values(runtime.redis)]
    account = await settled(workspace, (await choose(workspace, login, mock.account_id)).ok()["items"][0])
    for fault in ("expired_token", "refusal", "server_error"):
        mock.fail_next(fault, on="read", times=1 if fault == "expired_token" else 5)
        seen.append(await sync(workspace, account))
        seen.append((await workspace.call("POST", "/ad-logins", token_of(mock))).body)
        mock.heal()
    assert seen[-2]["sync_error"]
    secrets = {mock.app.client_secret, *mock.access_tokens, *mock.refresh_tokens}
    secrets |= {value for name, value in answer["query"].items() if "code" in name}
    mock.revoke()
    seen += [await sync(workspace, account), await notices(workspace, 1)]
    model.will(calls(("list_campaigns", {}), ("get_campaign", {"campaign_id": "c1"})), says("Done."))
    await workspace.say(OPEN_QUESTION)

    def every_row(connection):
        return [[tuple(row) for row in connection.execute(select(table))] for table in metadata.sorted_tables]

    traces = [span.to_json() for span in spans.get_finished_spans()]
    assert "/ad-logins/answer" in str(traces)
    assert mock.account_name in str(model.requests)
    seen += [traces, caplog.text, model.requests, await runtime.db.read(every_row), await redis_values(runtime.redis)]
    everything = str(seen)
    assert [secret for secret in secrets if secret in everything] == []


async def redis_values(redis):
    """Strings, and the bus's streams."""
    found = []
    for key in await redis.keys():
        match await redis.type(key):
            case b"string":
                found.append((key, await redis.get(key)))
            case b"stream":
                found.append((key, await redis.xrange(key)))
    return found
