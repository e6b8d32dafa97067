"""Any server that speaks OpenAI's chat completions.

Plain aiohttp and orjson, since the SDK's typed chunks cost more than the rest of a turn.
"""

import asyncio
import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import aiohttp
import orjson

from adsteward.models.chat import (
    Completion,
    Listener,
    Message,
    ModelUnavailable,
    ReplyBrokeOff,
    ToolSpec,
    encoded,
    estimate_tokens,
)
from adsteward.models.chunks import Assembly
from adsteward.models.markup import Sieve
from adsteward.models.pacing import Pacing
from adsteward.settings import Endpoint

log = logging.getLogger(__name__)

RETRY_STATUSES = {408, 429, 500, 502, 503, 504}
RETRY_PAUSE_SECONDS = 0.5
MAX_REPLY_BYTES = 32 * 2**20
MAX_REPLY_CHARACTERS = 60_000
"""Stops a model that loops. Counted here, since vendors disagree on the name and the range of `max_tokens`."""

_WANTS_REASONING_BACK = re.compile(r"deepseek|kimi|moonshot", re.IGNORECASE)
_MAY_OMIT_THINK_TAG = re.compile(
    r"qwen3(?!.*(?:instruct|coder|max|plus|flash))|qwq|\br1\b|think|glm-?z|minimax", re.IGNORECASE
)
_HINTS = {401: "check its API key", 403: "check its API key", 404: "check its base URL and name"}


@dataclass
class OpenAIChat:
    session: Callable[[], aiohttp.ClientSession]
    endpoint: Endpoint
    silence_seconds: float = 60
    send_reasoning: bool | None = None
    """Whether earlier reasoning goes back with the history. None decides by the vendor."""
    _omits_think_tag: bool = field(default=False, init=False)
    _pacing: Pacing = field(default_factory=Pacing, init=False)

    @property
    def name(self) -> str:
        return self.endpoint.model

    async def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec], listener: Listener) -> Completion:
        body = {
            "model": self.name,
            "messages": self._for_vendor(messages),
            "stream": True,
            "stream_options": {"include_usage": True},
            **({"tools": orjson.Fragment(encoded(tools).json)} if tools else {}),
        }
        sieve = Sieve(listener, may_open_thinking=self._omits_think_tag or bool(_MAY_OMIT_THINK_TAG.search(self.name)))
        try:
            async with await self._post(orjson.dumps(body)) as reply:
                with self._pacing.counted():
                    completion = await self._read(reply, Assembly(sieve))
        except TimeoutError:
            raise ModelUnavailable(
                f"The model did not answer within {self.silence_seconds:g} seconds.",
                f"模型在 {self.silence_seconds:g} 秒内没有响应。",
            ) from None
        except aiohttp.ClientError as error:
            log.warning("The model %s could not be reached: %s", self.name, type(error).__name__)
            raise ModelUnavailable("The model could not be reached.", "无法连接到模型。") from None
        self._omits_think_tag |= sieve.opened_thinking
        if not completion.input_tokens:  # the caps must hold with a server that reports no usage
            completion.input_tokens = estimate_tokens(body)
            completion.output_tokens = estimate_tokens(completion.as_message())
        return completion

    def _for_vendor(self, messages: Sequence[Message]) -> Sequence[Message]:
        wanted = self.send_reasoning
        if wanted is None:
            wanted = bool(_WANTS_REASONING_BACK.search(f"{self.endpoint.base_url} {self.name}"))
        if wanted:  # such a vendor refuses a tool call without the field, even one that the parser made
            return [{"reasoning_content": ""} | message if "tool_calls" in message else message for message in messages]
        return [_without_reasoning(message) if "reasoning_content" in message else message for message in messages]

    async def _post(self, body: bytes) -> aiohttp.ClientResponse:
        url = f"{self.endpoint.base_url}/chat/completions"
        headers = {"Content-Type": "application/json", **self.endpoint.headers}
        timeout = aiohttp.ClientTimeout(sock_connect=min(10, self.silence_seconds), sock_read=self.silence_seconds)

        async def post() -> aiohttp.ClientResponse:
            return await self.session().post(url, data=body, headers=headers, timeout=timeout)

        try:
            if (reply := await post()).status not in RETRY_STATUSES:
                return reply
            reply.release()
            await asyncio.sleep(RETRY_PAUSE_SECONDS)
        except aiohttp.ServerDisconnectedError:
            pass  # a kept-alive connection that the server had closed
        return await post()

    async def _read(self, reply: aiohttp.ClientResponse, assembly: Assembly) -> Completion:
        if (status := reply.status) != 200:
            said = (await reply.content.read(500)).decode(errors="replace")
            key = self.endpoint.api_key.get_secret_value() if self.endpoint.api_key else "\0"
            log.warning("The model %s answered HTTP %s: %s", self.name, status, said.replace(key, "[key]"))
            hint = f": {_HINTS[status]}" if status in _HINTS else ""
            raise ModelUnavailable(
                f"The model's server answered HTTP {status}{hint}.", f"模型服务返回了 HTTP {status}。"
            )
        try:
            async for block in reply.content.iter_any():
                if reply.content.total_bytes > MAX_REPLY_BYTES or assembly.characters > MAX_REPLY_CHARACTERS:
                    raise ModelUnavailable("The model's reply ran on, and was stopped.", "模型的回复过长，已停止。")
                assembly.feed(block)
                if assembly.is_writing:
                    await self._pacing.pause(reply)
            return assembly.finish(self.name)
        except ValueError as error:
            log.warning("The reply of %s could not be read: %s", self.name, error)
            raise ReplyBrokeOff(
                "The model's reply broke off, or could not be read.", "模型的回复中断或无法解析。"
            ) from None


def _without_reasoning(message: Message) -> Message:
    return {key: value for key, value in message.items() if key != "reasoning_content"}
