"""Every service in one process."""

import asyncio
import locale
import os
import socket
import time

import click
from sqlalchemy import Connection

from adsteward.runtime import Runtime
from adsteward.settings import Settings
from adsteward.text import Language, language_of
from adsteward.wire.v1.campaigns_pb2 import StartDemo
from adsteward_campaigns.queries import list_campaigns, market_is_open
from adsteward_cli import http_server, monitoring, wiring
from adsteward_cli.configuration import with_embedded_stores
from adsteward_cli.demo_shop import fill_demo_shop
from adsteward_cli.home import Address, Home
from adsteward_cli.operations.sharing import sharing
from adsteward_gateway import accounts, credentials, workspaces
from adsteward_gateway.credentials import Kind
from adsteward_gateway.queries import list_memberships
from adsteward_performance.queries import data_span
from adsteward_shop.storefront.settings import open_demo_shop

DEMO_SECONDS = 60

_DEMOS = {
    "en": {"name": "Demo (simulated)", "currency": "USD", "timezone": "UTC"},
    "zh": {"name": "演示（模拟数据）", "currency": "CNY", "timezone": "Asia/Shanghai"},
}


async def run_everything(settings: Settings, listener: socket.socket, demo: bool) -> None:
    origin = "http://{}:{}".format(*listener.getsockname())
    async with (
        with_embedded_stores(settings, origin) as filled,
        monitoring.running(
            filled, "adsteward", wiring.SERVICES, listener.getsockname()[0], alone=not settings.redis_url
        ) as runtime,
        sharing(Home(settings.home), runtime.warehouse),
    ):
        session, link = await runtime.db.write(_admit_owner, runtime)
        if demo:
            await _open_demo(runtime)
        Home(settings.home).announce(Address(origin, session))
        async with http_server.serving(wiring.http_app(runtime), listener):
            model = settings.llm_model or "none, so the built-in parser answers"
            click.echo(f"adsteward is running. Data: {settings.home}. Model: {model}. Ctrl-C stops it.")
            click.echo(f"Sign in (this link works once, for an hour):\n\n    {link}\n")
            await http_server.until_stopped()


def _admit_owner(connection: Connection, runtime: Runtime) -> tuple[str, str]:
    now = runtime.now()
    owner = accounts.local_owner(connection, now, _system_language())
    credentials.revoke_all(connection, owner, Kind.COMMAND_LINE)
    session, link = (credentials.issue(connection, kind, owner, now) for kind in (Kind.COMMAND_LINE, Kind.LINK))
    return session.secret, credentials.link_url(runtime.public_url, "sign-in", link.secret)


async def _open_demo(runtime: Runtime) -> None:
    def demo_workspace(connection: Connection) -> str:
        for membership in list_memberships(connection, accounts.LOCAL_OWNER):
            if membership.demo:
                return membership.id
        wanted = workspaces.NewWorkspace(**_DEMOS[_system_language()])
        return workspaces.create_workspace(connection, wanted, accounts.LOCAL_OWNER, runtime.now(), demo=True).id

    workspace_id = await runtime.db.write(demo_workspace)
    if not await runtime.db.read(market_is_open, workspace_id):
        await _open_market(runtime, workspace_id)
    await runtime.db.write(open_demo_shop, workspace_id)
    runtime.tasks.spawn(fill_demo_shop(runtime, workspace_id))  # it takes seconds, which nobody need wait for


async def _open_market(runtime: Runtime, workspace_id: str) -> None:
    click.echo("Simulating 90 days of the demo's market…")
    await runtime.bus.publish(StartDemo(workspace_id=workspace_id))
    deadline = time.monotonic() + DEMO_SECONDS
    while not await _history_has_arrived(runtime, workspace_id) and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.1)


async def _history_has_arrived(runtime: Runtime, workspace_id: str) -> bool:
    """Campaigns' histories arrive whole and in order, so the last one's is enough."""
    if not await runtime.db.read(market_is_open, workspace_id):
        return False
    last = (await runtime.db.read(list_campaigns, workspace_id))[-1]
    return await data_span(runtime, workspace_id, (last.id,)) is not None


def _system_language() -> Language:
    """The variables count even where their locale is not installed, as on most servers."""
    named = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    return language_of(next(filter(None, named), None) or locale.getlocale()[0] or "")
