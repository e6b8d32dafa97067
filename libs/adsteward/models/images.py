"""Pictures from an OpenAI-compatible `/images/generations` endpoint."""

import base64
from collections.abc import Set
from typing import Any, Literal

import aiohttp
import orjson
from yarl import URL

from adsteward import images, outbound
from adsteward.models.chat import ModelUnavailable
from adsteward.settings import Endpoint
from adsteward.telemetry import genai

Shape = Literal["square", "tall", "wide"]

PAINT_SECONDS = 180
MAX_REPLY_BYTES = images.MAX_BYTES * 4 // 3

_SQUARE = "1024x1024"
_SIZES: dict[Shape, str] = {"square": _SQUARE, "tall": "1024x1536", "wide": "1536x1024"}


async def generate(
    session: aiohttp.ClientSession, endpoint: Endpoint, prompt: str, shape: Shape, allowed_hosts: Set[str]
) -> bytes:
    """The bytes as the vendor sent them, still to be checked. Raises a `Problem`.

    Nothing that may have been charged for is sent twice. The only repeat follows a refusal, with the one size that
    every model knows.
    """
    with genai.model_call("generate_content", endpoint.model, endpoint) as span:
        span.set_attribute("gen_ai.output.type", "image")
        return await _generate(session, endpoint, prompt, shape, allowed_hosts)


async def _generate(
    session: aiohttp.ClientSession, endpoint: Endpoint, prompt: str, shape: Shape, allowed_hosts: Set[str]
) -> bytes:
    status, body = await _order(session, endpoint, prompt, _SIZES[shape])
    if status in (400, 422) and shape != "square":
        status, body = await _order(session, endpoint, prompt, _SQUARE)
    if status != 200:  # its words are not passed on, since some vendors repeat the key in them
        raise ModelUnavailable(
            f"The image model refused the request (HTTP {status}).", f"图片模型拒绝了请求（HTTP {status}）。"
        )
    if len(body) > MAX_REPLY_BYTES:
        raise ModelUnavailable("The image model's reply is too large.", "图片模型的回复过大。")
    try:
        reply = orjson.loads(body)
        first: dict[str, Any] = (reply.get("data") or reply["images"])[0]
        address = first.get("url") or ""
        if encoded := first.get("b64_json") or (address if address.startswith("data:") else ""):
            return base64.b64decode(encoded.rpartition(",")[2])
        url = URL(endpoint.base_url).join(URL(first["url"]))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ModelUnavailable("The image model's reply held no picture.", "图片模型的回复里没有图片。") from None
    # The address is the vendor's word, so it is guarded and gets no key. Only the model's own server may be private.
    server = URL(endpoint.base_url)
    own = {server.host or ""} if (url.host, url.port) == (server.host, server.port) else set()
    return await images.download(str(url), {*allowed_hosts, *own})


async def _order(session: aiohttp.ClientSession, endpoint: Endpoint, prompt: str, size: str) -> tuple[int, bytes]:
    # No `response_format`: some models refuse it, and either form of reply will do.
    order = {"model": endpoint.model, "prompt": prompt, "n": 1, "size": size}
    try:
        async with session.post(
            f"{endpoint.base_url}/images/generations",
            json=order,
            headers=endpoint.headers,
            timeout=aiohttp.ClientTimeout(total=PAINT_SECONDS, sock_connect=outbound.CONNECT_SECONDS),
            allow_redirects=False,
        ) as reply:
            return reply.status, await outbound.read_up_to(reply, MAX_REPLY_BYTES + 1)
    except (TimeoutError, aiohttp.ClientError):
        raise ModelUnavailable("The image model did not answer.", "图片模型没有响应。") from None
