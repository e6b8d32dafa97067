"""What the traces service needs of a run. It rides on the message that ends the turn."""

import time
from collections.abc import Sequence

import orjson
from opentelemetry import trace

from adsteward.agent.run import Run
from adsteward.agent.views import ApprovalCard
from adsteward.models.chat import ToolSpec, encoded
from adsteward.wire.v1.turns_pb2 import TurnFinished

RESEND_SECONDS = 600
"""So that a list whose message was lost, or that has expired, is stored again."""


class Recorder:
    def __init__(self) -> None:
        self._sent: set[str] = set()
        self._forget_at = 0.0

    def attach(self, run: Run, finished: TurnFinished) -> None:
        recording, context = run.recording, trace.get_current_span().get_span_context()
        cards = (view for result in run.results if result.outcome == "proposed" for view in result.views)
        finished.recording_json = orjson.dumps(
            {
                "duration_ms": round(run.timeline.now_ms()),
                "spans": [vars(span) for span in run.timeline.spans.values()],
                "system": recording.system,
                "history": recording.history,
                "tools": None if recording.tools is None else self._named(recording.tools, finished),
                "memories": recording.memories,
                "inner_runs": [
                    vars(inner) | {"tools": self._named(inner.tools, finished)} for inner in recording.inner_runs
                ],
                "approvals": [view.approval_id for view in cards if isinstance(view, ApprovalCard)],
                "otel_trace_id": trace.format_trace_id(context.trace_id) if context.is_valid else None,
            }
        )

    def _named(self, tools: Sequence[ToolSpec], finished: TurnFinished) -> str:
        if (now := time.monotonic()) > self._forget_at:
            self._sent, self._forget_at = set(), now + RESEND_SECONDS
        tools_json, name = encoded(tools)
        if name not in self._sent:
            finished.tools_json[name] = tools_json
            self._sent.add(name)
        return name
