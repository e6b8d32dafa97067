"""What an agent needs from a chat model."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

import orjson

from adsteward.errors import Unavailable
from adsteward.ids import digest

Message = dict[str, Any]
"""One chat-completions message."""
ToolSpec = dict[str, Any]
"""One tool, in chat-completions form."""

Channel = Literal["text", "reasoning", "retract"]
Listener = Callable[[Channel, str], None]
"""Hears a reply as it comes. `retract` means that the text so far turned out to be reasoning."""


class ModelUnavailable(Unavailable):
    """The model is down, too slow, or refused the request."""


class ReplyBrokeOff(ModelUnavailable):
    """It began to answer, so asking again may help."""


@dataclass(slots=True)
class ToolCall:
    """A call as a model makes it: its arguments may not even be JSON."""

    id: str
    name: str
    arguments_json: str
    extra_content: Any = None
    """A vendor's own addition, which it wants back unchanged."""

    def arguments(self) -> dict[str, Any] | None:
        """None unless they are a JSON object, or nothing at all."""
        try:
            arguments = orjson.loads(self.arguments_json.strip() or "{}")
        except ValueError:
            return None
        return arguments if isinstance(arguments, dict) else None


@dataclass
class Completion:
    text: str = ""
    reasoning: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    model: str = ""
    input_tokens: int = 0
    output_tokens: int = 0

    def as_message(self) -> Message:
        message: Message = {"role": "assistant", "content": self.text}
        if self.reasoning:
            message["reasoning_content"] = self.reasoning
        if self.calls:
            message["tool_calls"] = [_call_in_message(call) for call in self.calls]
        return message


class ChatModel(Protocol):
    @property
    def name(self) -> str: ...

    async def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec], listener: Listener) -> Completion:
        """Raises `ModelUnavailable`."""


def unheard(channel: Channel, text: str) -> None:
    """The listener for a reply that nobody watches."""


class EncodedTools(NamedTuple):
    json: bytes
    digest: str


_encoded = deque[tuple[list[ToolSpec], EncodedTools]](maxlen=16)


def encoded(tools: Sequence[ToolSpec]) -> EncodedTools:
    """Every call of a model sends one of a few long lists, whose specs never change."""
    listed = list(tools)
    for known, found in _encoded:
        if known == listed:
            return found
    found = EncodedTools(orjson.dumps(listed), digest(listed))
    _encoded.appendleft((listed, found))
    return found


def estimate_tokens(value: object) -> int:
    """Errs high: a token is about four bytes of English, and three of Chinese or JSON."""
    return len(orjson.dumps(value)) // 3


def _call_in_message(call: ToolCall) -> dict[str, Any]:
    # Some servers refuse a history with such a name or such arguments, which would break the chat for good.
    function = {
        "name": re.sub(r"[^A-Za-z0-9_-]", "_", call.name)[:64],
        "arguments": call.arguments_json if call.arguments() else "{}",
    }
    extra = {"extra_content": call.extra_content} if call.extra_content else {}
    return {"id": call.id, "type": "function", "function": function, **extra}
