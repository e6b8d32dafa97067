"""A run's events in the AG-UI protocol."""

from typing import Any, Literal

from adsteward.agent import events
from adsteward.agent.figures import MODEL_WRITTEN
from adsteward.agent.records import RecordJson
from adsteward.identity import is_visitor
from adsteward.wire.v1.turns_pb2 import Turn

AgUiEvent = dict[str, Any]
Speech = Literal["TEXT", "REASONING"]

_SHOWN_TO_VISITORS = (
    events.TextDelta,
    events.Planned,
    events.StepStarted,
    events.StepFinished,
    events.ToolCalled,
    events.ToolProgress,
    events.ToolReturned,
)


def run_error(message: str, code: str | None = None) -> AgUiEvent:
    return {"type": "RUN_ERROR", "message": message} | ({"code": code} if code else {})


def run_ended(turn: Turn, record: RecordJson) -> AgUiEvent:
    if record["error"]:
        return run_error(record["error"], record["error_code"])
    detail = "products" if _goes_to_visitor(turn) else "usage"
    result = {"outcome": record["outcome"], "turn_id": turn.id, detail: record[detail]}
    return {"type": "RUN_FINISHED", "threadId": turn.thread_id, "runId": turn.run_id, "result": result}


class Encoder:
    """Opens and closes AG-UI's messages as the kind of event changes, and joins deltas that wait together."""

    def __init__(self, turn: Turn) -> None:
        self._turn_id = turn.id
        self._to_visitor = _goes_to_visitor(turn)
        self._events: list[AgUiEvent] = [{"type": "RUN_STARTED", "threadId": turn.thread_id, "runId": turn.run_id}]
        self._speaking: Speech | None = None
        self._message_count = 0

    def add(self, event: events.Event) -> None:
        if self._to_visitor and not isinstance(event, _SHOWN_TO_VISITORS):
            return
        match event:
            case events.TextDelta(text):
                self._speak("TEXT", text)
            case events.ReasoningDelta(text):
                self._speak("REASONING", text)
            case events.TextRetracted():
                self._retract()
            case events.ModelUsed() | events.Failed():
                pass  # the run's last event reports these
            case events.InnerRunEnded():
                pass
            case _:
                self.end_message()
                self._events += self._translate(event)

    def end_message(self) -> None:
        if self._speaking:
            self._about_message(f"{self._speaking}_MESSAGE_END")
            if self._speaking == "REASONING":
                self._about_message("REASONING_END")
            self._speaking = None

    def take(self) -> list[AgUiEvent]:
        taken, self._events = self._events, []
        return taken

    def _translate(self, event: events.Event) -> list[AgUiEvent]:
        match event:
            case events.Planned(plan):
                return [_custom("plan", (plan.for_a_visitor() if self._to_visitor else plan).model_dump(mode="json"))]
            case events.StepStarted(name):
                return [{"type": "STEP_STARTED", "stepName": name}]
            case events.StepFinished(name):
                return [{"type": "STEP_FINISHED", "stepName": name}]
            case events.ToolCalled(call):
                return [
                    {"type": "TOOL_CALL_START", "toolCallId": call.id, "toolCallName": call.name},
                    {"type": "TOOL_CALL_ARGS", "toolCallId": call.id, "delta": call.arguments_json or "{}"},
                    {"type": "TOOL_CALL_END", "toolCallId": call.id},
                ]
            case events.ToolProgress(call_id, text):
                return [_custom("tool_progress", {"toolCallId": call_id, "text": text})]
            case events.ToolReturned(call, result):
                ids = {"messageId": f"{self._turn_id}.{call.id}", "toolCallId": call.id}
                unchecked = self._to_visitor and MODEL_WRITTEN in result.data_json
                content = "{}" if unchecked else result.data_json
                returned = {"type": "TOOL_CALL_RESULT", **ids, "role": "tool", "content": content}
                return [returned, *(_custom("view", view.model_dump(mode="json")) for view in result.views)]
            case events.SpanChanged(span):
                return [_custom("span", dict(vars(span)))]
            case events.SkillLoaded(name):
                return [_custom("skill", {"name": name})]
            case events.Debug(level, message):
                return [_custom("debug", {"level": level, "message": message})]
        return []

    def _speak(self, speech: Speech, text: str) -> None:
        if self._speaking != speech:
            self.end_message()
            self._speaking = speech
            self._message_count += 1
            if speech == "REASONING":
                self._about_message("REASONING_START")
            self._about_message(f"{speech}_MESSAGE_START", role="assistant" if speech == "TEXT" else "reasoning")
        elif self._events:
            self._events[-1]["delta"] += text
            return
        self._about_message(f"{speech}_MESSAGE_CONTENT", delta=text)

    def _retract(self) -> None:
        if self._speaking != "TEXT":
            return
        if len(self._events) >= 2 and self._events[-2]["type"] == "TEXT_MESSAGE_START":  # none of it has left yet
            del self._events[-2:]
            self._speaking = None
        else:
            self.end_message()
            self._events.append(_custom("retract", {"messageId": self._message_id}))

    @property
    def _message_id(self) -> str:
        return f"{self._turn_id}.{self._message_count}"

    def _about_message(self, event_type: str, **fields: str) -> None:
        self._events.append({"type": event_type, "messageId": self._message_id, **fields})


def _goes_to_visitor(turn: Turn) -> bool:
    """In the playground, a member plays the visitor."""
    return is_visitor(turn.caller) and not turn.dry_run


def _custom(name: str, value: object) -> AgUiEvent:
    return {"type": "CUSTOM", "name": name, "value": value}
