"""The HTTP side of a conversation, which members' and visitors' AG-UI endpoints share."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

from fastapi import Header
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel
from starlette.types import Receive, Scope, Send

from adsteward.agent import run_stream
from adsteward.agent.cancellation import request_cancellation
from adsteward.agent.run_stream import RunKey
from adsteward.errors import Invalid, NotFound, TooLarge
from adsteward.identity import Caller
from adsteward.ids import new_id
from adsteward.runtime import Runtime
from adsteward.text import Language
from adsteward.wire.v1.turns_pb2 import Turn, UnderstandTurn

ClientId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.:-]{0,127}$")]
LastEventId = Annotated[str | None, Header(pattern=run_stream.EVENT_ID)]


class _AgUiModel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, use_attribute_docstrings=True)


class ContentPart(_AgUiModel):
    type: str
    text: str = ""


class InputMessage(_AgUiModel):
    role: str
    content: str | list[ContentPart] | dict[str, Any] | None = None


class ForwardedProps(_AgUiModel):
    campaign_id: ClientId | None = None
    """The campaign that a question is about when it names none."""


class RunAgentInput(_AgUiModel):
    """The part of AG-UI's input that is read. The server keeps the history, so only the last user message counts."""

    thread_id: ClientId
    run_id: ClientId
    messages: list[InputMessage]
    forwarded_props: ForwardedProps | None = None

    def question(self, longest: int) -> str:
        content = next((message.content for message in reversed(self.messages) if message.role == "user"), None)
        if isinstance(content, list):
            content = "\n".join(part.text for part in content)
        # No store takes a NUL or half a surrogate pair.
        text = content.replace("\0", "").encode(errors="replace").decode().strip() if isinstance(content, str) else ""
        if not text:
            raise Invalid("The run has no user message with text.", "消息内容为空。")
        if len(text) > longest:
            raise TooLarge(
                f"The message has {len(text):,} characters, and the limit is {longest:,}.",
                f"消息有 {len(text):,} 个字符，上限是 {longest:,} 个。",
            )
        return text


class EventStream(StreamingResponse):
    media_type = "text/event-stream"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """As Starlette's, which stops when the client leaves, without the cost of its task group."""
        with suppress(TimeoutError):
            async with asyncio.timeout(None) as streaming:

                async def stop_when_left() -> None:
                    await self.listen_for_disconnect(receive)
                    streaming.reschedule(0)

                listening = asyncio.create_task(stop_when_left())
                try:
                    await self.stream_response(send)
                finally:
                    listening.cancel()


async def start_turn(
    runtime: Runtime,
    caller: Caller,
    language: Language,
    run: RunAgentInput,
    longest: int,
    *,
    dry_run: bool = False,
    worker: str | None = None,
    mask: Callable[[str], str] = str,
) -> EventStream:
    """`longest` is the limit on the message's characters. What `mask` takes out of it goes no further."""
    selected = run.forwarded_props and not caller.is_visitor and run.forwarded_props.campaign_id
    turn = Turn(
        id=new_id("turn"),
        caller=caller.to_wire(),
        thread_id=new_id("dry") if dry_run else run.thread_id,  # no chat has that id, so it reaches none
        run_id=run.run_id,
        text=mask(run.question(longest)),
        campaign_id=selected or None,
        preferred_language=language,
        asked_at=runtime.now(),
        dry_run=dry_run,
        worker=worker,
    )
    asked, key = time.monotonic(), RunKey.of(turn)
    run_stream.begin(runtime.redis, key)
    await runtime.bus.publish(UnderstandTurn(workspace_id=caller.workspace.id, thread_id=turn.thread_id, turn=turn))
    return _stream(runtime, key, language, waited=time.monotonic() - asked)


async def resume_turn(runtime: Runtime, caller: Caller, language: Language, last_event_id: str) -> EventStream:
    return await follow_turn(runtime, caller, language, last_event_id.partition(":")[0], last_event_id)


async def follow_turn(
    runtime: Runtime, caller: Caller, language: Language, turn_id: str, after: str | None
) -> EventStream:
    key = RunKey(caller.workspace.id, caller.user_id, turn_id)
    if not await runtime.redis.exists(key.stream):
        raise NotFound("This run's events are gone. Its chat has the answer.", "该轮的事件已过期，回答可在对话中查看。")
    return _stream(runtime, key, language, after)


async def cancel_turn(runtime: Runtime, caller: Caller, turn_id: str) -> None:
    await request_cancellation(runtime, RunKey(caller.workspace.id, caller.user_id, turn_id))


def _stream(
    runtime: Runtime, key: RunKey, language: Language, after: str | None = None, waited: float = 0
) -> EventStream:
    events = run_stream.follow(runtime.redis, key, language, runtime.settings.max_seconds, after, waited)
    return EventStream(events, headers={"X-Turn-Id": key.turn_id, "X-Accel-Buffering": "no"})
