"""Runs calls in parallel. Whatever a tool does, each call gets a result that a user or a model can act on."""

import asyncio
import logging
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pydantic import ValidationError

from adsteward.agent.metering import metered
from adsteward.agent.tool import Tool, ToolContext, ToolResult
from adsteward.errors import Problem, describe_invalid, for_a_visitor, unexpected
from adsteward.models.chat import ToolCall
from adsteward.telemetry import genai
from adsteward.text import Text

log = logging.getLogger(__name__)

MAX_CALLS_IN_A_ROUND = 16

_TOO_MANY = Text(f"Make at most {MAX_CALLS_IN_A_ROUND} calls at once.", f"一次最多调用 {MAX_CALLS_IN_A_ROUND} 个工具。")
_TIMED_OUT = Text("That took too long, and was stopped.", "操作超时，已停止。")


async def call_tools(tools: Mapping[str, Tool], context: ToolContext, calls: Sequence[ToolCall]) -> list[ToolResult]:
    allowed, excess = calls[:MAX_CALLS_IN_A_ROUND], calls[MAX_CALLS_IN_A_ROUND:]
    results = await asyncio.gather(*(_timed(tools.get(call.name), context, call) for call in allowed))
    return [*results, *(ToolResult.refusal(_TOO_MANY, context.language) for _ in excess)]


async def _timed(tool: Tool | None, context: ToolContext, call: ToolCall) -> ToolResult:
    started = time.perf_counter()
    result = await _call(tool, context, call)
    result.took_ms = round((time.perf_counter() - started) * 1000, 1)
    return result


async def _call(tool: Tool | None, context: ToolContext, call: ToolCall) -> ToolResult:
    if tool is None:
        return ToolResult.no_such_tool(call.name, context.language)
    try:
        with genai.tool_call(tool, call):
            async with asyncio.timeout(tool.seconds):
                own = replace(context, call_id=call.id)
                # A worker's run counts its own model calls.
                return await tool.call(own if tool.is_worker else metered(own), call.arguments_json)
    except Problem as problem:
        refusal = problem
    except ValidationError as error:
        refusal = describe_invalid(error.errors())
    except TimeoutError:
        return ToolResult.refusal(_TIMED_OUT, context.language)
    except Exception:
        log.exception("The tool %s failed", tool.name)
        refusal = unexpected()
    return ToolResult.refusal((for_a_visitor(refusal) if context.caller.is_visitor else refusal).text, context.language)
