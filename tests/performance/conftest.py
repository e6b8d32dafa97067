import json
from pathlib import Path

import pytest

from adsteward.agent.tool import ToolContext
from adsteward.identity import Caller, Role, Workspace
from adsteward_gateway import credentials
from adsteward_performance.tools import TOOLS
from tests.support.api import create
from tests.support.processes import Installation


@pytest.fixture
async def shop(workspace):
    """A workspace with campaigns c1 and c2."""
    await workspace.apply(create("Brand"), create("Summer"))
    return workspace


@pytest.fixture
def ask(product):
    """Calls `query_performance` in a client's workspace."""

    async def call(client, language="en", demo=False, **arguments):
        caller = Caller(Workspace(client.workspace_id, "Shop", "USD", "UTC", demo), "user", "Owner", Role.VIEWER)
        context = ToolContext(product.runtime, caller, language, "thread", "turn")
        return await TOOLS[0].call(context, json.dumps(arguments))

    return call


@pytest.fixture
def sample():
    return lambda name: Path(__file__).with_name("samples").joinpath(name).read_bytes()


@pytest.fixture
async def in_demo(product, tmp_path):
    """The command line, signed in as `adsteward up --demo` leaves it. It blocks, so run it on a thread."""
    owner = (await (await product.workspace(demo=True)).get("/session"))["user"]["id"]
    session = await product.runtime.db.write(credentials.issue, credentials.Kind.COMMAND_LINE, owner, product.clock())
    return Installation(tmp_path / "home", url=product.origin, token=session.secret)
