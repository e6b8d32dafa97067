import asyncio

from click.testing import CliRunner

from adsteward_cli.main import main
from tests.support.api import create


async def run(product, client, *arguments):
    env = {"ADSTEWARD_URL": product.origin, "ADSTEWARD_TOKEN": client.token}
    done = await asyncio.to_thread(CliRunner().invoke, main, arguments, env=env, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


async def test_a_button_and_a_creative_become_addresses_in_the_workspace(product, workspace):
    await workspace.apply(create("Brand"))
    where = f"?workspace={workspace.workspace_id}\n"
    assert f"{product.origin}/audit{where}" in await run(product, workspace, "ask", "who changed c1?")
    made = await run(product, workspace, "ask", "make an ad for warm coats")
    [creative] = (await workspace.get("/creatives"))["items"]
    assert f"{product.origin}/creatives/{creative['id']}{where}" in made


async def test_the_command_that_approves_names_the_workspace_that_was_asked(product, workspace):
    await workspace.apply(create("Brand"))
    said = await run(product, workspace, "ask", "-w", workspace.workspace_id, "set the budget of c1 to 600")
    _, *command = said.splitlines()[-1].split()
    assert command[-2:] == ["-w", workspace.workspace_id]
    assert "is now 600.00 USD" in await run(product, workspace, *command)
