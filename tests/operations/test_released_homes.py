"""What users stored with a released version opens, whole, under today's code. `store_home.py` makes the homes."""

import asyncio
import hashlib
import stat

import pytest

from tests.operations.commands import Operator, contents
from tests.operations.homes import HOMES, PASSWORD, command_at, losses, running, unpack
from tests.support import servers
from tests.support.api import Client, eventually
from tests.support.pictures import run_s3
from tests.support.processes import Installation
from tests.support.product import run_product

SETTLED = {
    *("approvals", "audit_log", "credentials", "ingest_keys", "mandates", "outbox", "passages"),
    *("alert_watches", "briefing_schedules", "runs"),  # a running installation's timers move on
}


@pytest.fixture(scope="module", params=sorted(path.name.removesuffix(".tar.xz") for path in HOMES.iterdir()))
async def opened(request, tmp_path_factory):
    here, known = unpack(request.param, tmp_path_factory.mktemp("released"))
    async with running(here, command_at(known["at"])) as origin:
        yield Client(origin, known["token"], known["workspace_id"]), known | {"home": here.home}
    assert "Traceback" not in here.log.read_text()


async def test_the_api_says_all_that_the_release_said(opened):
    owner, known = opened
    assert losses(known["answers"], {path: await owner.get(path) for path in known["answers"]}) == []
    for photo, digest in known["photos"].items():
        assert hashlib.sha256((await owner.call("GET", f"/photos/{photo}")).body).hexdigest() == digest


async def test_a_member_signs_in_with_their_password(opened):
    member = Client(opened[0].origin)
    await member.post("/session", {"email": "viewer@example.com", "password": PASSWORD})
    assert [each["name"] for each in (await member.get("/session"))["workspaces"]] == ["Trail Shop"]


async def test_search_finds_what_was_indexed(opened):
    owner, _ = opened
    assert "45 days" in (await owner.get("/knowledge", query="returned boots"))["items"][0]["text"]
    assert [each["title"] for each in (await owner.get("/products", query="jacket"))["items"]] == ["Rain Jacket"]


async def test_the_doctor_reads_a_running_laptop(opened):
    report = (await Operator(opened[1]["home"]).run("doctor")).output
    for sound in ("opens every stored secret (2)", "Rows: 16", "chain is sound", "adsteward answers there"):
        assert sound in report


async def test_a_running_laptop_moves_to_a_cluster_and_back(opened, new_place, postgresql_url, tmp_path):
    owner, known = opened
    laptop, first, second, third = Operator(known["home"]), tmp_path / "1", tmp_path / "2", tmp_path / "3"
    (script := laptop.home / "custom" / "工具" / "serve.sh").parent.mkdir(parents=True)
    script.write_text("#!/bin/sh\n")
    script.chmod(0o755)
    assert "Performance rows: 16. Files: 2. Customisations: 1." in await laptop.output("backup", first)
    assert stat.S_IMODE(first.stat().st_mode) == 0o600
    before, key = await laptop.tables(), (laptop.home / "secret.key").read_text()

    async with run_s3() as s3:
        with servers.qdrant() as qdrant_url:
            database_url = servers.new_database(postgresql_url)
            cluster = new_place(database_url=database_url, qdrant_url=qdrant_url, secret_key=key, **s3)
            await cluster.output("restore", first, "--keep-tokens")
            moved = await cluster.tables()
            assert {name for name in before if moved[name] != before[name]} <= SETTLED
            assert set(before["audit_log"]) < set(moved["audit_log"])
            assert await cluster.troubles() == (0, {})
            await cluster.output("backup", second, "--with-key")

            settings = cluster.settings | {"public_url": "http://ads.example.com"}
            async with run_product(cluster.home, **settings) as product:
                there = Client(product.origin, owner.token)
                for path, answer in known["answers"].items():
                    if path.startswith(
                        ("/performance", "/analysis", "/leads", "/products", "/chats/first", "/documents")
                    ):
                        assert losses(answer, await there.get(path), path) == []
                assert (await there.get("/audit/verification"))["sound"]

                async def searched():
                    return (await there.get("/knowledge", query="returned boots"))["items"]

                assert "45 days" in (await eventually(searched))[0]["text"]

    back = Installation(tmp_path / "back")
    await asyncio.to_thread(back.output, "restore", second, "--keep-tokens")
    returned = await Operator(back.home).tables()
    assert {name for name in moved if returned[name] != moved[name]} == {"audit_log", "outbox"}
    assert set(moved["audit_log"]) < set(returned["audit_log"])
    assert (back.home / "secret.key").read_text() == key
    await asyncio.to_thread(back.output, "backup", third)
    assert contents(first) == contents(second) == contents(third)


async def test_a_chat_goes_on_and_its_pending_change_is_approved_onto_the_same_audit_chain(opened):
    owner, known = opened
    chat = known["answers"]["/chats"]["items"][-1]["id"]
    assert "Brand Search" in str((await owner.say("list my campaigns", chat)).events)
    turns = (await owner.get(f"/chats/{chat}/turns"))["items"]
    assert len(turns) == len(known["answers"][f"/chats/{chat}/turns"]["items"]) + 1

    async def traced():
        return len((await owner.get("/traces"))["items"]) > len(known["answers"]["/traces"]["items"])

    await eventually(traced)
    pending = (await owner.pending())[0]["id"]
    (await owner.decide(pending, "approve")).ok()
    assert (await owner.closed(pending))["status"] == "executed"
    assert (await owner.campaigns())["c1"]["daily_budget"] == "650.00"
    chain = await owner.get("/audit/verification")
    assert (chain["sound"], chain["entries"] > known["answers"]["/audit/verification"]["entries"]) == (True, True)
