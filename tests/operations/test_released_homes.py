"""What users stored with a released version opens, whole, under today's code. `store_home.py` makes the homes."""

import hashlib

import pytest

from tests.operations.homes import HOMES, PASSWORD, command_at, losses, running, unpack
from tests.support.api import Client, eventually


@pytest.fixture(scope="module", params=sorted(path.name.removesuffix(".tar.xz") for path in HOMES.iterdir()))
async def opened(request, tmp_path_factory):
    here, known = unpack(request.param, tmp_path_factory.mktemp("released"))
    async with running(here, command_at(known["at"])) as origin:
        yield Client(origin, known["token"], known["workspace_id"]), known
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
