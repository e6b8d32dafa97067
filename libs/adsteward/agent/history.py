"""How much of a chat a model is shown. No I/O."""

from collections.abc import Sequence

from adsteward.agent.records import LoggedTurn
from adsteward.models.chat import Message, estimate_tokens


def within_budget(turns: Sequence[LoggedTurn], tokens: int) -> list[Message]:
    """The latest turns that fit. One that doesn't loses all its tool calls and results, so no pair is ever split."""
    messages: list[Message] = []
    for turn in reversed(turns):
        kept = turn.log
        if (size := estimate_tokens(kept)) > tokens:
            kept = [message for message in kept if message["role"] != "tool" and "tool_calls" not in message]
            size = estimate_tokens(kept)
        if (tokens := tokens - size) < 0:
            break
        messages[:0] = kept
    return messages
