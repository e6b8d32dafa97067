"""A completion, put together from a chat-completions stream. Vendors leave out, null or empty nearly any field."""

from typing import Any

import orjson

from adsteward.ids import new_id
from adsteward.models.chat import Completion, ToolCall
from adsteward.models.markup import Sieve, as_json_text


class Assembly:
    """Raises `ValueError` for a stream that can't be read or that stops short."""

    def __init__(self, sieve: Sieve) -> None:
        self._sieve = sieve
        self._calls: list[ToolCall] = []
        self._by_index: dict[int | None, ToolCall] = {}
        self._usage: dict[str, Any] = {}
        self._partial_line = b""
        self._ended = False
        self.characters = 0
        """Of text, reasoning and arguments so far."""

    @property
    def is_writing(self) -> bool:
        """Whether prose is under way. Calls are short, and a turn waits for their end."""
        return bool(self.characters) and not (self._calls or self._ended)

    def feed(self, block: bytes) -> None:
        *lines, self._partial_line = (self._partial_line + block).split(b"\n")
        text = ""
        try:
            for line in filter(None, lines):
                if not line.startswith(b"data:"):
                    continue
                if (data := line[5:].strip()) in (b"[DONE]", b""):
                    self._ended = self._ended or bool(data)
                    continue
                chunk = orjson.loads(data)
                choice = (chunk.get("choices") or [{}])[0]
                if chunk.get("error") or chunk.get("usage") or choice.get("finish_reason"):
                    self._note_ending(chunk, choice.get("finish_reason"))
                if delta := choice.get("delta"):
                    text += delta.get("content") or ""
                    if len(delta) > 1 or "content" not in delta:
                        self._add_more_than_text(delta)
        except (TypeError, AttributeError, KeyError) as error:
            raise ValueError("a chunk has an unknown shape") from error
        finally:  # what came before a fault is heard, however the network has cut the stream
            if text:
                self._sieve.feed(text)
                self.characters += len(text)

    def finish(self, model: str) -> Completion:
        self.feed(b"\n")
        if not self._ended:
            raise ValueError("the stream stopped short")
        sieve = self._sieve
        sieve.finish()
        # Whether there are calls is known only now: the finish reason and any text before them prove nothing.
        calls = [call for call in self._calls or sieve.calls if call.name]
        ids = set()
        for call in calls:
            call.id = new_id("call") if not call.id or call.id in ids else call.id
            ids.add(call.id)
        tokens = (self._usage.get(name) or 0 for name in ("prompt_tokens", "completion_tokens"))
        return Completion(sieve.text, sieve.reasoning, calls, model, *tokens)

    def _note_ending(self, chunk: dict[str, Any], reason: str | None) -> None:
        if chunk.get("error"):
            raise ValueError("the stream reports an error")
        if reason in ("length", "content_filter"):
            raise ValueError(f"the server cut it short: {reason}")
        self._usage = chunk.get("usage") or self._usage
        self._ended = self._ended or bool(reason)

    def _add_more_than_text(self, delta: dict[str, Any]) -> None:
        if reasoning := delta.get("reasoning_content") or delta.get("reasoning"):
            self._sieve.think(reasoning)
            self.characters += len(reasoning)
        for piece in delta.get("tool_calls") or ():
            self._add_to_call(piece)

    def _add_to_call(self, piece: dict[str, Any]) -> None:
        function, index = piece.get("function") or {}, piece.get("index")
        call_id, name = piece.get("id") or "", function.get("name") or ""
        call = self._by_index.get(index)
        if call is None or _starts_another(call, call_id, name):
            call = self._by_index[index] = ToolCall("", "", "")
            self._calls.append(call)
        call.id, call.name = call.id or call_id, call.name or name
        arguments = as_json_text(function.get("arguments") or "")
        call.arguments_json += arguments
        self.characters += len(arguments)
        call.extra_content = piece.get("extra_content") or call.extra_content


def _starts_another(call: ToolCall, call_id: str, name: str) -> bool:
    """Some vendors give parallel calls one index, or none, and some give no ids either."""
    if call_id and call.id:
        return call_id != call.id
    is_whole = bool(call.arguments_json) and call.arguments() is not None
    return bool(name and call.name) and (name != call.name or is_whole)
