"""Making a declared call as someone: over HTTP, through the tool executor, or through MCP."""

import json
import re
from datetime import timedelta

from adsteward.agent.tool import ToolResult
from adsteward.ids import new_id
from adsteward.wire.v1.turns_pb2 import CallTools, ToolCall, ToolsCalled, Turn
from tests.security.world import form

_NAME = re.compile(r"\{(\w+)(?::path)?\}")
_AT_THE_ROOT = ("/healthz", "/readyz", "/mcp", "/s/")
_NOBODYS = {"today", "next_month", "now", "slug", "page", "number", "price_api"}


def names_things(call):
    """Whether it holds an id of something in the world's workspace."""
    return bool(set(_NAME.findall(f"{call.what} {'' if callable(call.body) else call.body}")) - _NOBODYS)


def filled(value, ids):
    match value:
        case str():
            return _NAME.sub(lambda name: ids.get(name[1], name[0]), value)
        case list():
            return [filled(each, ids) for each in value]
        case dict():
            return {filled(key, ids): filled(each, ids) for key, each in value.items()}
    return value


def ids_for(world, call, **instead):
    renamed = {name: world.ids[ours] for name, ours in (call.ids or {}).items()}
    return world.ids | {"now": world.product.clock().isoformat()} | renamed | instead


def body_of(world, call):
    return filled(call.body(world) if callable(call.body) else call.body, ids_for(world, call))


async def request(world, call, client, headers=None, **instead):
    method, path = filled(call.what, ids_for(world, call, **instead)).split(" ", 1)
    url = f"{client.origin}{'' if path.startswith(_AT_THE_ROOT) else '/api/v1'}{path}"
    body = body_of(world, call)
    if body and any(isinstance(value, bytes) for value in body.values()):
        return await client.call(method, url, data=form(body), headers=headers)
    return await client.call(method, url, body, headers=headers, allow_redirects=False)


async def execute(world, call, caller):
    """As the planner does for a user's own words, in the chat that has the id of the owner's."""
    runtime, now = world.product.runtime, world.product.clock()
    order = CallTools(
        workspace_id=caller.workspace.id,
        request_id=new_id("req"),
        turn=Turn(id=new_id("turn"), caller=caller.to_wire(), thread_id=world.ids["chat_id"], asked_at=now),
        language="en",
        calls=[ToolCall(id=new_id("call"), name=call.what, arguments_json=json.dumps(body_of(world, call) or {}))],
        deadline=now + timedelta(minutes=1),
        tokens_left=100_000,
    )
    return ToolResult.model_validate_json((await runtime.bus.ask(order, ToolsCalled, 120)).results_json[0])


async def over_mcp(client, method, headers=None, **params):
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    headers = {"Accept": "application/json", **(headers or {})}
    return await client.call("POST", f"{client.origin}/mcp", message, headers=headers)
