from datetime import timedelta

import pytest
from sqlalchemy import select

from adsteward_gateway.tables import credentials, invitations, users
from tests.support.api import Client, create, new_id
from tests.support.product import run_product

PASSWORD = "correct horse battery"


@pytest.fixture
async def owner(any_product):
    return await any_product.workspace()


def address():
    return f"{new_id()}@example.com"


async def sign_in(product, email, password=PASSWORD):
    client = Client(product.origin)
    return client, await client.call("POST", "/session", {"email": email, "password": password})


async def test_a_sign_in_link_works_once_and_is_no_token(any_product, owner):
    secret = (await any_product.sign_in_link(owner)).partition("#")[2]
    assert (await Client(any_product.origin, secret).call("GET", "/session")).status == 401
    browser = Client(any_product.origin)
    reply = await browser.call("POST", "/session/link", {"secret": secret})
    assert "httponly" in reply.headers["Set-Cookie"].lower()
    assert (await browser.get("/session"))["workspace_id"] == owner.workspace_id
    assert (await Client(any_product.origin).call("POST", "/session/link", {"secret": secret})).status == 401


async def test_there_is_no_password_until_one_is_chosen(any_product):
    email = address()
    owner = await any_product.workspace(email=email)
    assert (await sign_in(any_product, email))[1].status == 401
    details = {"email": email, "password": PASSWORD}
    assert (await owner.call("PUT", "/account/password", details)).status == 403
    person = await any_product.session(owner)
    assert (await person.call("PUT", "/account/password", details | {"password": "short"})).status == 422
    (await person.call("PUT", "/account/password", details)).ok()
    assert (await sign_in(any_product, email.upper()))[1].status == 204
    assert (await sign_in(any_product, email, "not the password"))[1].status == 401


async def test_changing_a_password_takes_the_old_one_and_ends_other_sessions(any_product, owner):
    email = address()
    here = await owner.add_member("viewer", email)
    elsewhere, _ = await sign_in(any_product, email)
    details = {"email": email, "password": "a new long password"}
    assert (await here.call("PUT", "/account/password", details)).status == 403
    (await here.call("PUT", "/account/password", details | {"current_password": PASSWORD})).ok()
    assert [(await client.call("GET", "/session")).status for client in (here, elsewhere)] == [200, 401]


async def test_signing_out_ends_the_session_on_the_server(any_product, owner):
    person = await any_product.session(owner)
    copy = Client(any_product.origin, cookies=dict(person.cookies))
    await person.call("DELETE", "/session")
    assert (await copy.call("GET", "/session")).status == 401


async def test_an_invitation_works_once_and_never_opens_an_existing_account(any_product, owner):
    email = address()
    await (await any_product.workspace()).add_member("owner", email)
    secret = (await owner.post("/invitations", {"email": email, "role": "viewer"}))["url"].partition("#")[2]
    guest = Client(any_product.origin)
    assert (await guest.post("/invitations/preview", {"secret": secret}))["has_account"]
    assert (
        await guest.call("POST", "/invitations/accept", {"secret": secret, "password": "a guess at it"})
    ).status == 401
    await guest.post("/invitations/accept", {"secret": secret, "password": PASSWORD})
    assert {workspace["role"] for workspace in (await guest.get("/session"))["workspaces"]} == {"owner", "viewer"}
    assert (await guest.call("POST", "/invitations/accept", {"secret": secret, "password": PASSWORD})).status == 404


async def test_a_token_does_no_more_than_its_role_or_its_users_and_goes_when_they_do(any_product, owner):
    member = await owner.add_member("operator")
    user_id = (await member.get("/session"))["user"]["id"]
    assert (await member.call("POST", "/tokens", {"name": "more", "role": "approver"})).status == 403
    tokens = [await member.post("/tokens", {"name": role, "role": role}) for role in ("viewer", "operator")]
    reader, writer = (Client(any_product.origin, token["token"]) for token in tokens)

    assert (await writer.call("POST", "/tokens", {"name": "heir"})).status == 403

    async def proposes(client):
        return (await client.call("POST", "/approvals", {"changes": [create(new_id())]})).status

    assert (await proposes(reader), await proposes(writer)) == (403, 201)
    await owner.call("PATCH", f"/members/{user_id}", {"role": "viewer"})
    assert await proposes(writer) == 403
    await member.call("DELETE", f"/tokens/{tokens[0]['id']}")
    assert await proposes(reader) == 401
    await owner.call("DELETE", f"/members/{user_id}")
    assert (await proposes(writer), await proposes(member)) == (401, 404)


async def test_a_workspace_keeps_an_owner_and_a_former_owners_invitations_lapse(owner):
    user_id = (await owner.get("/session"))["user"]["id"]
    assert (await owner.call("DELETE", f"/members/{user_id}")).status == 409
    successor = await owner.add_member("owner")
    await owner.post("/invitations", {"email": address(), "role": "owner"})
    (await successor.call("PATCH", f"/members/{user_id}", {"role": "viewer"})).ok()
    assert (await successor.get("/invitations"))["items"] == []


async def test_a_viewer_erases_when_signed_in_and_their_token_can_end_only_itself(product, workspace):
    viewer = await workspace.add_member("viewer")
    own, other = [await viewer.post("/tokens", {"name": name, "role": "viewer"}) for name in ("own", "other")]
    program = Client(product.origin, own["token"])
    memory = await viewer.post("/memories", {"text": "We sell tea"})
    for path in (f"/memories/{memory['id']}", f"/tokens/{other['id']}"):
        assert [(await each.call("DELETE", path)).status for each in (program, viewer)] == [403, 204]
    assert (await program.call("DELETE", f"/tokens/{own['id']}")).status == 204
    assert (await program.call("GET", "/session")).status == 401


async def test_a_viewers_token_can_neither_ask_for_an_erasure_in_a_chat_nor_confirm_its_users(product, workspace):
    viewer = await workspace.add_member("viewer")
    program = Client(product.origin, (await viewer.post("/tokens", {"name": "bot", "role": "viewer"}))["token"])
    await viewer.post("/memories", {"text": "We sell tea"})
    assert "viewer role can't" in (await program.say("erase my memories", "first")).text
    await viewer.say("erase my memories", "second")
    assert "viewer role can't" in (await program.say("yes", "second")).text
    assert len((await viewer.get("/memories"))["items"]) == 1
    for words in ("erase my memories", "yes"):
        await viewer.say(words, "third")
    assert (await viewer.get("/memories"))["items"] == []


async def test_a_session_chooses_among_its_own_workspaces_and_a_token_has_just_one(any_product, owner):
    person, stranger = await any_product.session(owner), await any_product.workspace()
    second = await person.post("/workspaces", {"name": "二店", "currency": "cny", "timezone": "Asia/Shanghai"})
    assert (second["currency"], (await person.get("/session"))["workspace_id"]) == ("CNY", second["id"])

    async def reaches(client, workspace_id):
        return (await client.call("GET", "/campaigns", headers={"X-Workspace": workspace_id})).status

    assert [await reaches(person, w) for w in (owner.workspace_id, stranger.workspace_id)] == [200, 404]
    assert await reaches(owner, second["id"]) == 404
    assert [workspace["id"] for workspace in (await owner.get("/session"))["workspaces"]] == [owner.workspace_id]


async def test_no_secret_is_stored_as_it_is(any_product, owner):
    member = await owner.add_member("viewer")
    invitation = await owner.post("/invitations", {"email": address(), "role": "viewer"})
    stored = await any_product.runtime.db.read(
        lambda connection: repr(
            [connection.execute(select(table)).all() for table in (credentials, invitations, users)]
        )
    )
    for secret in (owner.token, PASSWORD, invitation["url"].partition("#")[2], *member.cookies.values()):
        assert secret not in stored


async def test_guessing_is_limited_credentials_expire_and_https_makes_the_cookie_secure(tmp_path, clickhouse_url):
    settings = {"rate_limits": "on", "public_url": "https://ads.example.com"}
    async with run_product(tmp_path, clickhouse_url, ["gateway"], **settings) as product:
        owner, email = await product.workspace(), address()
        member, link = await owner.add_member("viewer", email), await product.sign_in_link(owner)
        product.clock.offset = timedelta(seconds=60 - product.clock().second)  # the start of a window
        assert "Secure" in (await sign_in(product, email))[1].headers["Set-Cookie"]
        statuses = [(await sign_in(product, email, "a wrong guess"))[1].status for _ in range(10)]
        assert statuses == [401] * 9 + [429]

        product.clock.offset = timedelta(days=31)
        assert (await member.call("GET", "/session")).status == 401
        assert (await member.call("POST", "/session/link", {"secret": link.partition("#")[2]})).status == 401
        assert (await owner.call("GET", "/session")).status == 200
