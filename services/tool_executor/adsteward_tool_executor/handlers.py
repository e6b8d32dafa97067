from contextlib import suppress
from datetime import UTC

import orjson

from adsteward.agent.batches import Batches
from adsteward.agent.cancellation import Cancellations
from adsteward.agent.dry_runs import rehearsed
from adsteward.agent.events import Event, dump_events
from adsteward.agent.profiles import Profiles
from adsteward.agent.run_stream import RunKey
from adsteward.agent.tool import Propose, ToolContext
from adsteward.agent.toolbox import call_tools
from adsteward.errors import Conflict
from adsteward.identity import Caller
from adsteward.models.chat import ToolCall
from adsteward.runtime import Runtime
from adsteward.text import language_of
from adsteward.wire.v1.changes_pb2 import ChangeApproved
from adsteward.wire.v1.turns_pb2 import CallTools, ToolsCalled
from adsteward_tool_executor import execution
from adsteward_tool_executor.mcp_config import read_config
from adsteward_tool_executor.mcp_servers import McpServer, forget_other_servers
from adsteward_tool_executor.registry import Registry

RECONNECT_SECONDS = 5


async def start(runtime: Runtime, profiles: Profiles, propose: Propose) -> None:
    configs = read_config(runtime.settings.customizations / "mcp.json")
    await runtime.db.write(forget_other_servers, list(configs))
    servers = [McpServer(runtime, name, config) for name, config in configs.items()]
    for server in servers:
        runtime.tasks.every(RECONNECT_SECONDS, server.stay_connected)
    registry, cancellations = Registry(runtime, profiles, servers, propose), Cancellations(runtime)

    # Both work in the background, so that a slow tool holds up nobody else. Their senders notice a crash.

    async def call(request: CallTools) -> None:
        if request.deadline.ToDatetime(UTC) > runtime.now():
            runtime.tasks.spawn(_answer(runtime, registry, cancellations, request))

    async def execute(event: ChangeApproved) -> None:
        runtime.tasks.spawn(execution.execute(runtime, registry, event.workspace_id, event.approval_id))

    runtime.bus.subscribe("tool_executor", CallTools, call)
    runtime.bus.subscribe("tool_executor", ChangeApproved, execute)


async def _answer(runtime: Runtime, registry: Registry, cancellations: Cancellations, request: CallTools) -> None:
    turn, pending = request.turn, list[Event]()

    async def relay() -> None:
        if pending:
            batch = dump_events(pending)
            pending.clear()
            await runtime.bus.report_progress(request, batch)

    def emit(event: Event) -> None:
        pending.append(event)
        batches.schedule()

    caller, language = Caller.from_wire(turn.caller), language_of(request.language)
    share = request.tokens_left // len(request.calls)
    theirs, findings = (
        await registry.profiles.runtime_for(runtime, caller, turn),
        orjson.loads(request.findings_json or b"{}"),
    )
    context = ToolContext(
        theirs,
        caller,
        language,
        turn.thread_id,
        turn.id,
        request.by_model,
        share,
        emit=emit,
        findings=findings,
        parser_state=orjson.loads(request.parser_state_json or b"{}"),
    )
    calls = [ToolCall(call.id, call.name, call.arguments_json) for call in request.calls]
    tools = registry.for_caller(caller)
    if turn.dry_run:
        tools = {name: rehearsed(tool) for name, tool in tools.items()}
    with runtime.bus.working_on(request), suppress(Conflict):  # cancelled, which the planner knows too
        async with Batches(relay) as batches, cancellations.watching(RunKey.of(turn)):
            results = await call_tools(tools, context, calls)
        reply = ToolsCalled(results_json=[result.model_dump_json().encode() for result in results])
        await runtime.bus.reply(request, reply)
