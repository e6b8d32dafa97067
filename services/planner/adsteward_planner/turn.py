"""Running one turn: by the local parser's calls when it understood everything, and else by the model."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, timedelta
from functools import partial

import orjson

from adsteward.agent import run_stream
from adsteward.agent.agent import Agent
from adsteward.agent.cancellation import Cancellations
from adsteward.agent.events import TextRetracted, load_events
from adsteward.agent.figures import MODEL_WRITTEN
from adsteward.agent.profiles import Profiles
from adsteward.agent.recording import TraceSpan
from adsteward.agent.records import LoggedTurn
from adsteward.agent.run import CapReached, Run, RunOptions, outcome_of
from adsteward.agent.tool import DEFAULT_SECONDS, ToolListing, ToolResult
from adsteward.errors import Conflict, Problem, for_a_visitor, unexpected
from adsteward.identity import Caller
from adsteward.ids import new_id
from adsteward.models.chat import ChatModel, ModelUnavailable, ToolCall
from adsteward.redis_client import REDIS_DOWN, redis_unavailable
from adsteward.runtime import Runtime
from adsteward.text import Text, language_of
from adsteward.wire.v1 import turns_pb2
from adsteward.wire.v1.turns_pb2 import CallTools, RunTurn, ToolsCalled
from adsteward_memory.queries import ChatKey, recent_turns
from adsteward_planner.direct import answer_directly, planned
from adsteward_planner.skill_commands import read_skill_command
from adsteward_tool_executor.queries import McpListing, list_mcp_tools, open_to

log = logging.getLogger(__name__)

MCP_REFRESH_SECONDS = 2
PICK_UP_SECONDS = 20
"""Longer than Kafka takes to give a dead executor's calls to another."""

_WITHOUT_MODEL = Text("This reply was made without it.", "以上回答未经过模型。")


class Planner:
    def __init__(self, runtime: Runtime, profiles: Profiles) -> None:
        self._runtime = runtime
        self._profiles = profiles
        self._mcp_tools: list[McpListing] = []
        self._cancellations = Cancellations(runtime)
        runtime.tasks.every(MCP_REFRESH_SECONDS, self._refresh_mcp_tools)

    async def run(self, order: RunTurn) -> Run:
        """Streams the turn's events. Whatever goes wrong, it returns, and the run has a record."""
        runtime, turn, caller = self._runtime, order.turn, Caller.from_wire(order.turn.caller)
        stream = run_stream.Writer(runtime.redis, turn)
        language = language_of(order.intent.language)
        options = replace(RunOptions.of(runtime.settings), for_visitor=caller.is_visitor)
        waited_ms = max(0, round((runtime.now() - turn.asked_at.ToDatetime(UTC)).total_seconds() * 1000, 1))
        run = Run(turn.text, language, partial(self._call_tools, caller, order), stream.emit, options, waited_ms)
        try:
            async with stream:
                understanding = TraceSpan(id="understand", kind="understand", name=order.intent.name, start_ms=0)
                run.timeline.end(understanding, duration_ms=waited_ms)
                try:
                    async with (
                        asyncio.timeout(runtime.settings.max_seconds),
                        self._cancellations.watching(run_stream.RunKey.of(turn)),
                    ):
                        await self._answer(run, caller, order)
                except Exception as error:
                    run.fail(self._explain(error, caller, turn.dry_run))
                run.stop_spans()
        except REDIS_DOWN as error:
            run.record.outcome, run.record.error = "error", self._explain(error, caller).text.to(language)
        if not (caller.is_visitor or turn.dry_run):
            await self._after_run(caller, turn.thread_id, run.record)
        return run

    async def _answer(self, run: Run, caller: Caller, order: RunTurn) -> None:
        runtime = await self._profiles.runtime_for(self._runtime, caller, order.turn)
        for plugin in runtime.plugins:
            await plugin.before_run(caller, run)
        if caller.is_visitor:
            intent = order.intent
            run.record.parser_state = orjson.loads(intent.state_json or "{}")  # a need outlasts a model's turn
        else:
            intent = read_skill_command(runtime, run, order.intent)
        if intent.complete or (model := runtime.models.for_role("chat")) is None:
            return await answer_directly(run, intent)
        run.emit(planned(intent, "react", model=model.name))
        try:
            return await self._ask_model(runtime, run, model, caller, order)
        except ModelUnavailable as problem:
            if run.is_speaking:  # the user has seen half an answer
                raise
            run.emit(TextRetracted())
            run.debug("warning", problem.text.en)
            if results := [result for result in run.results if _speaks_for_itself(result)]:
                # Starting again could repeat a proposal, and the tools have words of their own.
                run.emit(planned(intent, "direct", steps=[call.name for call in run.record.calls]))
                run.conclude_with(results)
                run.record.outcome = outcome_of(results) or "answered"
            else:
                await answer_directly(run, intent)
            if not caller.is_visitor:
                run.say(f"({problem.text.to(run.language)} {_WITHOUT_MODEL.to(run.language)})")

    async def _ask_model(self, runtime: Runtime, run: Run, model: ChatModel, caller: Caller, order: RunTurn) -> None:
        if store := runtime.conversation_store:
            history = await store.history(caller, order.thread_id)
        else:
            history = await recent_turns(runtime, ChatKey.of_turn(order.turn))
        instructions = await self._profiles.of(caller).instructions(runtime, run, caller, order)
        tools = list(self._listings(caller).values())
        agent = Agent(model, runtime.prompts, instructions, tools, runtime.settings.history_tokens)
        await agent.answer(run, history, may_plan=order.intent.mode == "plan")

    def _listings(self, caller: Caller) -> dict[str, ToolListing]:
        return self._profiles.listings(self._runtime, caller, open_to(self._mcp_tools, caller.workspace.id))

    async def _call_tools(
        self, caller: Caller, order: RunTurn, calls: Sequence[ToolCall], run: Run
    ) -> list[ToolResult]:
        listings = self._listings(caller)
        seconds = max(listings[call.name].seconds if call.name in listings else DEFAULT_SECONDS for call in calls)
        request = CallTools(
            workspace_id=order.workspace_id,
            request_id=new_id("req"),
            turn=order.turn,
            language=order.intent.language,
            calls=[turns_pb2.ToolCall(id=c.id, name=c.name, arguments_json=c.arguments_json) for c in calls],
            deadline=self._runtime.now() + timedelta(seconds=PICK_UP_SECONDS),
            by_model=bool(run.record.plan and run.record.plan.model),
            tokens_left=run.tokens_left,
            findings_json=orjson.dumps(run.findings),
            parser_state_json=orjson.dumps(run.record.parser_state),
        )

        def pass_on(progress: bytes) -> None:
            for event in load_events(progress):
                run.emit(event)

        reply = await self._runtime.bus.ask(request, ToolsCalled, PICK_UP_SECONDS + seconds, pass_on)
        return [ToolResult.model_validate_json(result) for result in reply.results_json]

    async def _after_run(self, caller: Caller, chat_id: str, record: LoggedTurn) -> None:
        store = self._runtime.conversation_store
        hooks = [plugin.after_run(caller, record) for plugin in self._runtime.plugins]
        for hook in [store.append(caller, chat_id, record), *hooks] if store else hooks:
            try:
                await asyncio.wait_for(hook, DEFAULT_SECONDS)
            except Exception:
                log.exception("A plugin failed after a turn")

    async def _refresh_mcp_tools(self) -> None:
        self._mcp_tools = await self._runtime.db.read(list_mcp_tools)

    def _explain(self, error: Exception, caller: Caller, dry_run: bool = False) -> Problem:
        problem = self._as_problem(error)
        if dry_run and problem.code == "cancelled":
            return Conflict("The dry run was stopped.", "试运行已停止。", code=problem.code)
        return for_a_visitor(problem) if caller.is_visitor else problem

    def _as_problem(self, error: Exception) -> Problem:
        if isinstance(error, Problem):
            return error
        if isinstance(error, REDIS_DOWN):
            return redis_unavailable()
        if isinstance(error, TimeoutError):
            seconds = self._runtime.settings.max_seconds
            return CapReached(
                f"This reached the limit of {seconds:g} seconds for one turn.",
                f"已达到单轮 {seconds:g} 秒的上限。",
                code="time_cap",
            )
        log.error("A turn failed", exc_info=error)
        return unexpected()


def _speaks_for_itself(result: ToolResult) -> bool:
    return bool(result.text) and not result.fruitless and MODEL_WRITTEN not in result.data
