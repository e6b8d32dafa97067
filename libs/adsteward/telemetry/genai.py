"""Calls to models and tools, as spans in OpenTelemetry's GenAI conventions and as metrics."""

import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from opentelemetry.trace import Span, SpanKind
from pydantic import ValidationError
from yarl import URL

from adsteward.errors import Problem
from adsteward.models.chat import Channel, ChatModel, Completion, Listener, Message, ToolCall, ToolSpec
from adsteward.settings import Endpoint
from adsteward.telemetry import metrics, tracing

if TYPE_CHECKING:
    from prometheus_client import Counter, Histogram

    from adsteward.agent.tool import Tool

Operation = Literal["chat", "embeddings", "generate_content"]

MAX_ID_CHARACTERS = 128


def watched(model: ChatModel, endpoint: Endpoint | None) -> ChatModel:
    """The model itself while nobody watches. It has no `endpoint` if a plugin brought it."""
    if metrics.active:
        metrics.active.expect_model(model.name)
    return _Watched(model, endpoint) if tracing.tracer or metrics.active else model


def model_call(operation: Operation, model: str, endpoint: Endpoint | None) -> AbstractContextManager[Span]:
    return _model_call(operation, model, endpoint) if tracing.tracer or metrics.active else tracing.UNTRACED


def tool_call(tool: "Tool", call: ToolCall) -> AbstractContextManager[Span]:
    """It takes the tool that was found, since the call's name is whatever a model wrote."""
    return _tool_call(tool, call) if tracing.tracer or metrics.active else tracing.UNTRACED


def agent_span(name: str, attributes: tracing.Attributes) -> AbstractContextManager[Span]:
    own = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name}
    return tracing.span(f"invoke_agent {name}", {**own, **attributes})


def usage(input_tokens: int, output_tokens: int) -> tracing.Attributes:
    return {"gen_ai.usage.input_tokens": input_tokens, "gen_ai.usage.output_tokens": output_tokens}


@dataclass(frozen=True)
class _Watched:
    model: ChatModel
    endpoint: Endpoint | None

    @property
    def name(self) -> str:
        return self.model.name

    async def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec], listener: Listener) -> Completion:
        started = time.perf_counter()
        first_token: float | None = None

        def listen(channel: Channel, text: str) -> None:
            nonlocal first_token
            first_token = first_token or time.perf_counter() - started
            listener(channel, text)

        with _model_call("chat", self.name, self.endpoint) as span:
            span.set_attribute("gen_ai.request.stream", True)
            reply = await self.model.complete(messages, tools, listen)
            span.set_attributes(usage(reply.input_tokens, reply.output_tokens))
            span.set_attribute("gen_ai.response.finish_reasons", ["tool_calls" if reply.calls else "stop"])
            if first_token:
                span.set_attribute("gen_ai.response.time_to_first_chunk", first_token)
        if counted := metrics.active:
            counted.count_usage(self.name, reply.input_tokens, reply.output_tokens)
            if first_token:
                counted.model_first_token_seconds.labels(self.name).observe(first_token)
        return reply


@contextmanager
def _model_call(operation: Operation, model: str, endpoint: Endpoint | None) -> Iterator[Span]:
    attributes: dict[str, str | int] = {
        "gen_ai.operation.name": operation,
        "gen_ai.provider.name": "openai" if endpoint else "adsteward",  # it names the protocol, whoever serves it
        "gen_ai.request.model": model,
    }
    if endpoint:
        url = URL(endpoint.base_url)
        attributes |= {"server.address": url.host or "", "server.port": url.port or 0}
    with (
        tracing.span(f"{operation} {model}", attributes, SpanKind.CLIENT if endpoint else SpanKind.INTERNAL) as span,
        _timed(counted.model_calls, counted.model_seconds, operation, model)
        if (counted := metrics.active)
        else tracing.UNTRACED,
    ):
        yield span


@contextmanager
def _tool_call(tool: "Tool", call: ToolCall) -> Iterator[Span]:
    attributes = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": tool.name,
        "gen_ai.tool.type": "function",
        "gen_ai.tool.call.id": call.id[:MAX_ID_CHARACTERS],
    }
    counted = metrics.active
    with (
        tracing.span(f"execute_tool {tool.name}", attributes) as span,
        _timed(counted.tool_calls, counted.tool_seconds, tool.name) if counted else tracing.UNTRACED,
        agent_span(tool.name, {}) if tool.is_worker else tracing.UNTRACED,
    ):
        yield span


@contextmanager
def _timed(calls: "Counter", seconds: "Histogram", *labels: str) -> Iterator[None]:
    outcome = "cancelled"
    try:
        with seconds.labels(*labels).time():
            yield
        outcome = "ok"
    except Exception as error:
        is_refusal = isinstance(error, ValidationError) or (isinstance(error, Problem) and error.status < 500)
        outcome = "refused" if is_refusal else "error"
        raise
    finally:
        calls.labels(*labels, outcome).inc()
