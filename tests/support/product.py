"""The whole product in the test's process, on real stores and a real port."""

import asyncio
import tempfile
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from adsteward.db.database import Database
from adsteward.identity import Role
from adsteward.runtime import Runtime
from adsteward.settings import Settings
from adsteward_cli import http_server, wiring
from adsteward_cli.configuration import with_embedded_stores
from adsteward_gateway import accounts, credentials, workspaces
from tests.support.api import Client, new_id


class Clock:
    """The real time, plus an offset."""

    def __init__(self):
        self.offset = timedelta()

    def __call__(self):
        return datetime.now(UTC) + self.offset


@dataclass
class Product:
    runtime: Runtime
    origin: str
    clock: Clock

    async def workspace(self, currency="USD", timezone="UTC", *, demo=False, email=None):
        return await new_workspace(self.runtime.db, self.origin, self.clock, currency, timezone, demo=demo, email=email)

    async def sign_in_link(self, client):
        user_id = (await client.get("/session"))["user"]["id"]
        link = await self.runtime.db.write(credentials.issue, credentials.Kind.LINK, user_id, self.runtime.now())
        return credentials.link_url(self.origin, "sign-in", link.secret)

    async def session(self, client):
        """The same user, signed in by cookie."""
        person = Client(self.origin, workspace_id=client.workspace_id)
        await person.post("/session/link", {"secret": (await self.sign_in_link(client)).partition("#")[2]})
        return person


async def new_workspace(db, origin, clock, currency="USD", timezone="UTC", *, demo=False, email=None):
    """A client with the token of a new workspace's only member."""
    wanted = workspaces.NewWorkspace(name="Shop", currency=currency, timezone=timezone)

    def create(connection):
        now = clock()
        owner = accounts.create_user(connection, "Owner", email or f"{new_id()}@example.com", None, now)
        workspace = workspaces.create_workspace(connection, wanted, owner, now, demo=demo)
        token = credentials.issue(
            connection, credentials.Kind.TOKEN, owner, now, workspace_id=workspace.id, role=Role.OWNER, name="Test"
        )
        return Client(origin, token.secret, workspace.id)

    return await db.write(create)


_migrated = []


async def _empty_records():
    """A SQLite file with every table. A process runs the migrations once for all of its products."""
    if not _migrated:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "records.db")
            with closing(Database(f"sqlite:///{path}")) as db:
                await db.migrate()
            _migrated.append(await asyncio.to_thread(path.read_bytes))
    return _migrated[0]


@asynccontextmanager
async def run_product(home, clickhouse_url, services=wiring.SERVICES, **overrides):
    home.mkdir(exist_ok=True)
    if "database_url" not in overrides and not (records := home / "records.db").exists():
        records.write_bytes(await _empty_records())
    defaults = {
        "rate_limits": "off",
        "allowed_private_hosts": "127.0.0.1",
        "clickhouse_url": clickhouse_url,
        "embedding_model": "off",
    }
    clock, alone = Clock(), services == wiring.SERVICES and "redis_url" not in overrides
    with http_server.listen("127.0.0.1", 0) as listener:
        origin = "http://{}:{}".format(*listener.getsockname())
        async with (
            with_embedded_stores(Settings(home=home, **defaults | overrides), origin) as settings,
            wiring.running(settings, services, clock, alone=alone) as runtime,
            http_server.serving(wiring.http_app(runtime, services), listener),
        ):
            yield Product(runtime, origin, clock)
