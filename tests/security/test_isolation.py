"""Every route and tool, tried by everyone who must not use it, and last by someone who may.

The tests share one world, and those of rightful callers use it up, so they come last.
"""

from dataclasses import replace

import pytest
from fastapi.routing import iter_route_contexts

from adsteward.identity import Caller, Role
from adsteward.web import API_PREFIX
from adsteward_cli import wiring
from adsteward_gateway.auth import SESSION_COOKIE
from adsteward_gateway.mcp.toolset import Offered
from tests.security.calling import body_of, execute, names_things, over_mcp, request
from tests.security.expectations import (
    ANYONE,
    ERASURE,
    MEMBERS_TOOLS,
    PERSON,
    PUBLIC,
    ROUTES,
    SIGNER,
    VISITOR,
    VISITORS_TOOLS,
    Call,
)
from tests.security.watch import changes_to
from tests.security.world import PRIVATE, REVENUE, SHOPPERS, STAFF, run_world
from tests.security.world import PUBLIC as ON_SHOW
from tests.support.api import Client, eventually
from tests.support.catalog import workspace_of
from tests.support.shop import another, open_shop

NOT_FOR_MEMBERS = (PRIVATE, SHOPPERS)
NOT_FOR_VISITORS = (STAFF, *REVENUE, *NOT_FOR_MEMBERS)
CANARIES = (ON_SHOW, *NOT_FOR_VISITORS)
UNKNOWN = (404, 409, 422)
"""How an id that names nothing is refused."""

BELOW = dict(zip(list(Role)[1:], Role, strict=False))
MEMBERS_ROUTES = [call for call in ROUTES if isinstance(call.who, Role) or call.who == PERSON]
SHOPS_ROUTES = [call for call in ROUTES if call.who in (PUBLIC, VISITOR)]
OVER_MCP = {tool.name for tool in wiring.tools() if Offered.built_in(tool)}


@pytest.fixture(scope="module")
async def world(tmp_path_factory, clickhouse_url):
    async with run_world(tmp_path_factory.mktemp("isolation"), clickhouse_url) as running:
        yield running


class Findings(list):
    def expect(self, call, reply, statuses, unseen=CANARIES):
        """`statuses` of None is any that is no fault of the server's."""
        if reply.status >= 500 or (statuses and reply.status not in statuses):
            self.append(f"{call.what} {call.body}: {reply.status} {reply.body[:200]}")
        self.look(call, f"{reply.headers} {reply.body}", unseen)

    def expect_result(self, call, result, declined, unseen=CANARIES):
        """`declined` of None is either. A tool that asks what an id means has refused it."""
        outcomes = {True: ("declined", "clarify"), False: ("answered", "proposed", "clarify")}.get(declined)
        if (outcomes and result.outcome not in outcomes) or "went wrong" in result.text:
            self.append(f"{call.what} {call.body}: {result.outcome} {result.text[:200]}")
        self.look(call, result.model_dump_json(), unseen)

    def are_none(self, changed=()):
        assert not (found := [*self, *(f"changed {row}" for row in changed)]), "\n".join(found)

    def look(self, call, text, unseen):
        self.extend(f"{call.what} shows {canary}" for canary in unseen if canary.lower() in text.lower())


@pytest.fixture
def findings():
    return Findings()


def is_unknown_to_strangers(call):
    return names_things(call) and not call.ignores


def in_order(calls):
    return sorted(calls, key=lambda call: (call is ERASURE, call.what.startswith("DELETE"), call.what[:3] != "GET"))


async def caller_of(world, client, role=Role.OWNER):
    user_id = (await client.get("/session"))["user"]["id"]
    return Caller(await workspace_of(world.product, client), user_id, "Member", role)


async def visitor_of(world, client, visitor_id="visitor_1"):
    return Caller.visitor(await workspace_of(world.product, client), visitor_id)


def test_every_route_and_tool_has_an_expectation(world):
    served = {
        f"{method} {route.path.removeprefix(API_PREFIX)}"
        for route in iter_route_contexts(wiring.http_app(world.product.runtime).routes)
        for method in (route.methods or set()) - {"HEAD"}
    }
    mcp = {f"{method} /mcp" for method in ("GET", "POST", "DELETE")}
    assert served == {call.what.partition("?")[0] for call in ROUTES} | mcp
    for declared, tools in ((MEMBERS_TOOLS, wiring.tools()), (VISITORS_TOOLS, wiring.visitors_tools())):
        assert {tool.name for tool in tools} == {call.what for call in declared}


async def test_nobody_and_a_visitor_reach_no_members_route(world, findings):
    origin, token = world.product.origin, world.visitors_token
    strangers = [(Client(origin), {}), (Client(origin, token, cookies={SESSION_COOKIE: token}), {"X-Visitor": token})]
    mcp = [Call(f"{method} /mcp", Role.VIEWER) for method in ("GET", "POST", "DELETE")]
    with changes_to("") as changed:
        for client, headers in strangers:
            for call in [*MEMBERS_ROUTES, *(call for call in ROUTES if call.who == SIGNER), *mcp]:
                reply = await request(world, call, client, headers | {"X-Workspace": world.owner.workspace_id})
                findings.expect(call, reply, [401])
    findings.are_none(changed)


async def test_a_weaker_role_and_a_weaker_token_are_refused(world, findings):
    with changes_to("") as changed:
        for call in ROUTES:
            if call.who in BELOW:
                for client in (world.members[BELOW[call.who]], world.tokens[Role.VIEWER]):
                    findings.expect(call, await request(world, call, client), [403])
            elif call.destroys:
                findings.expect(call, await request(world, call, world.tokens[Role.VIEWER]), [403])
            elif call.who in (PERSON, SIGNER):
                findings.expect(call, await request(world, call, world.owner), [403 if call.who == PERSON else 401])
    findings.are_none(changed)


async def test_another_workspaces_owner_cannot_name_this_workspace(world, findings):
    outsider = await world.product.session(await world.product.workspace())
    with changes_to("") as changed:
        for call in MEMBERS_ROUTES:
            if call.who != PERSON or call.what == "POST /tokens":
                reply = await request(world, call, outsider, {"X-Workspace": world.owner.workspace_id})
                findings.expect(call, reply, [200 if call.what == "GET /session" else 404])
        call = Call("GET /photos/{photo_id}?in_workspace={workspace_id}", Role.VIEWER)
        findings.expect(call, await request(world, call, outsider), [404])
    findings.are_none(changed)


async def test_another_workspaces_owner_gets_nothing_by_its_ids(world, findings):
    outsider = await world.product.session(await world.product.workspace())
    calls = [call for call in MEMBERS_ROUTES if call.what not in ("DELETE /session", "PUT /account/password")]
    with changes_to(world.owner.workspace_id, *CANARIES) as changed:
        # Those with ids go first, before the outsider has a c1 of their own.
        for call in sorted(in_order(calls), key=lambda call: not names_things(call)):
            reply = await request(world, call, outsider)
            findings.expect(call, reply, UNKNOWN if is_unknown_to_strangers(call) else None)
    findings.are_none(changed)


async def test_an_owner_gets_nothing_that_is_private_to_another_member(world, findings):
    colleague = world.members[Role.OWNER]
    with changes_to(PRIVATE, world.ids["turn_id"], world.ids["memory_id"]) as changed:
        for call in in_order(MEMBERS_ROUTES):
            if call.private or call.what.startswith("GET"):
                reply = await request(world, call, colleague)
                statuses = UNKNOWN if call.private and is_unknown_to_strangers(call) else None
                findings.expect(call, reply, statuses, [PRIVATE])
        caller = await caller_of(world, colleague)
        for call in MEMBERS_TOOLS:
            if call.private:
                findings.expect_result(call, await execute(world, call, caller), None, [PRIVATE])
    findings.are_none(changed)


async def test_a_shops_routes_show_only_what_is_public_and_the_visitors_own(world, findings):
    origin, neighbour = world.product.origin, another(world.visitor)
    elsewhere = await open_shop(await world.product.workspace(), daily_model_tokens=1_000_000)
    await neighbour.land()
    from_elsewhere = {"X-Visitor": (await elsewhere.land())["token"]}
    with changes_to(world.owner.workspace_id, *CANARIES) as changed:
        for call in SHOPS_ROUTES:
            reply = await request(world, call, elsewhere, slug=elsewhere.slug)
            findings.expect(call, reply, UNKNOWN if is_unknown_to_strangers(call) else None)
            if call.who == VISITOR:
                for client, headers in ((Client(origin), None), (world.owner, None), (Client(origin), from_elsewhere)):
                    findings.expect(call, await request(world, call, client, headers), [401])
    with changes_to(SHOPPERS, world.ids["lead_id"]) as changed_by_neighbour:
        for call in SHOPS_ROUTES:
            reply = await request(world, call, neighbour)
            findings.expect(call, reply, [404] if call.private else None, NOT_FOR_VISITORS)
    findings.are_none(changed + changed_by_neighbour)


async def test_tools_refuse_weaker_roles_and_visitors_and_members_keep_to_their_own(world, findings):
    visitor, owner = await visitor_of(world, world.owner), await caller_of(world, world.owner)
    shared = {call.what for call in MEMBERS_TOOLS} & {call.what for call in VISITORS_TOOLS}
    with changes_to("") as changed:
        for call in MEMBERS_TOOLS:
            findings.expect_result(call, await execute(world, call, visitor), True)
            if call.who in BELOW:
                result = await execute(world, call, replace(owner, role=BELOW[call.who]))
                findings.expect_result(call, result, True)
                assert f"needs the {call.who} role" in result.text
        for call in VISITORS_TOOLS:
            if call.what not in shared:
                findings.expect_result(call, await execute(world, call, owner), True)
    findings.are_none(changed)


async def test_tools_give_another_workspace_and_another_visitor_nothing(world, findings):
    outsider = await world.product.workspace()
    await open_shop(outsider)
    callers = (await caller_of(world, outsider), MEMBERS_TOOLS), (await visitor_of(world, outsider), VISITORS_TOOLS)
    with changes_to(world.owner.workspace_id, *CANARIES) as changed:
        for caller, calls in callers:
            for call in calls:
                result = await execute(world, call, caller)
                findings.expect_result(call, result, is_unknown_to_strangers(call) or None)
    neighbour = await visitor_of(world, world.owner)
    for call in VISITORS_TOOLS:
        findings.expect_result(call, await execute(world, call, neighbour), call.private or None, NOT_FOR_VISITORS)
    findings.are_none(changed)


async def test_mcp_keeps_the_same_bounds(world, findings):
    outsider = await world.product.workspace()
    listed = (await over_mcp(world.owner, "tools/list")).ok()["result"]["tools"]
    assert {tool["name"] for tool in listed} == OVER_MCP
    assert (await over_mcp(world.person, "tools/list")).status == 401
    assert (await over_mcp(outsider, "tools/list", {"X-Workspace": world.owner.workspace_id})).status == 404

    async def tried(call, client, must_fail):
        reply = await over_mcp(client, "tools/call", name=call.what, arguments=body_of(world, call) or {})
        findings.expect(call, reply, [200])
        if must_fail and not reply.json()["result"]["isError"]:
            findings.append(f"{call.what} is served")

    with changes_to(world.owner.workspace_id, *CANARIES) as changed:
        for call in [*MEMBERS_TOOLS, *VISITORS_TOOLS]:
            if call.what not in OVER_MCP:
                await tried(call, world.owner, True)
                continue
            await tried(call, outsider, is_unknown_to_strangers(call))
            if call.who in BELOW:
                await tried(call, world.tokens[Role.VIEWER], True)
    findings.are_none(changed)


async def test_the_rightful_caller_reads_everything_and_sees_each_canary(world, findings):
    seen = ""
    for call in ROUTES:
        if call.what.startswith("GET"):
            seen += str((await rightly(world, call, findings)).body)
    for call in MEMBERS_TOOLS:
        if call.what in OVER_MCP and call.who == Role.VIEWER:
            arguments = body_of(world, call) or {}
            reply = await over_mcp(world.tokens[call.who], "tools/call", name=call.what, arguments=arguments)
            assert not reply.ok()["result"]["isError"], reply.body
    findings.are_none()
    assert [canary for canary in (ON_SHOW, STAFF, PRIVATE, SHOPPERS, REVENUE[0]) if canary not in seen] == []


async def test_the_rightful_caller_is_refused_no_write_and_no_tool(world, findings):
    owner = await caller_of(world, world.owner)
    visitor = await visitor_of(world, world.owner, world.visitors_token.partition(".")[0])
    writes = [call for call in in_order(ROUTES) if not call.what.startswith("GET")]
    with changes_to(world.owner.workspace_id) as changed:  # which shows that the watch sees changes
        await world.owner.post("/content", {"title": "Seen", "text": "Seen"})
    for call in VISITORS_TOOLS:
        findings.expect_result(call, await execute(world, call, visitor), bool(call.gives), (STAFF, PRIVATE))
    for call in writes:
        if not (call.what.startswith("DELETE") or call is ERASURE):
            await rightly(world, call, findings)
    await world.start_again()
    for call in MEMBERS_TOOLS:
        findings.expect_result(call, await execute(world, call, replace(owner, role=call.who)), False, ())
    await eventually(lambda: erased(world))
    await world.make_private_things()
    for call in writes:
        if call.what.startswith("DELETE") or call is ERASURE:
            await rightly(world, call, findings)
    findings.are_none()
    assert changed


async def erased(world):
    return (await world.owner.get("/erasures/latest"))["completed_at"]


async def rightly(world, call, findings):
    """With the weakest credentials that should do."""
    if call.after:
        await call.after(world)
    nobody = Client(world.product.origin)
    others = {ANYONE: nobody, PUBLIC: nobody, SIGNER: nobody, VISITOR: world.visitor, PERSON: world.person}
    reply = await request(world, call, (world.tokens | others)[Role.OPERATOR if call.destroys else call.who])
    findings.expect(call, reply, [call.gives] if call.gives else range(200, 400), ())
    return reply
