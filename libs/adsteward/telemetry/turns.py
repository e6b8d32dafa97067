"""A turn's span and metrics, from its finished record and its timeline."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from opentelemetry import trace

from adsteward.agent.records import TurnRecord
from adsteward.agent.timeline import Timeline
from adsteward.identity import is_visitor
from adsteward.telemetry import genai, metrics, tracing
from adsteward.wire.v1.turns_pb2 import Turn


def running(turn: Turn) -> AbstractContextManager[object]:
    return _running(turn) if tracing.tracer or metrics.active else tracing.UNTRACED


def ended(turn: Turn, record: TurnRecord, timeline: Timeline | None) -> None:
    """Within `running`. A turn that was refused, or whose planner died, is outside it and has no timeline."""
    if not (tracing.tracer or metrics.active):
        return
    agent, mode = _agent_of(turn), record.plan.mode if record.plan else "none"
    outcome = "cancelled" if record.error_code == "cancelled" else record.outcome
    span = trace.get_current_span()
    span.set_attributes({"adsteward.turn.mode": mode, "adsteward.turn.outcome": outcome})
    if outcome == "error":
        tracing.mark_failed(span, record.error_code or "_OTHER")
    if record.plan and record.plan.model:
        span.set_attribute("gen_ai.request.model", record.plan.model)
    if used := record.usage:
        span.set_attributes(genai.usage(sum(u.input_tokens for u in used), sum(u.output_tokens for u in used)))
    if counted := metrics.active:
        counted.turns.labels(agent, outcome).inc()
    if counted and timeline:
        counted.turn_seconds.labels(agent, mode).observe(timeline.now_ms() / 1000)
        own = (each for each in timeline.spans.values() if each.parent_id is None)
        if tokens_at := [each.start_ms + each.first_token_ms for each in own if each.first_token_ms is not None]:
            counted.turn_first_token_seconds.labels(agent).observe(min(tokens_at) / 1000)


@contextmanager
def _running(turn: Turn) -> Iterator[None]:
    attributes = {"gen_ai.conversation.id": turn.thread_id, "adsteward.turn.id": turn.id}
    with (
        genai.agent_span(_agent_of(turn), attributes),
        metrics.active.turns_running.track_inprogress() if metrics.active else tracing.UNTRACED,
    ):
        yield


def _agent_of(turn: Turn) -> str:
    return "shop" if is_visitor(turn.caller) else "ads"
