"""Which model does which job."""

from collections.abc import Callable
from copy import copy
from typing import Literal, Self
from urllib.request import getproxies

import aiohttp

from adsteward.models.chat import ChatModel
from adsteward.models.openai_chat import OpenAIChat
from adsteward.models.wrappers import ToolsInPrompt, WithFallback
from adsteward.prompts import Prompts
from adsteward.settings import Endpoint, EndpointRole, Settings
from adsteward.telemetry import genai

ChatRole = Literal["chat", "cheap", "vision"]

_TRIED_IN_ORDER: dict[ChatRole, tuple[EndpointRole, ...]] = {
    "chat": ("chat", "fallback"),
    "cheap": ("cheap", "chat", "fallback"),
    "vision": ("vision", "chat"),
}


class Models:
    def __init__(self, settings: Settings, prompts: Prompts) -> None:
        self._session: aiohttp.ClientSession | None = None
        self._models: dict[EndpointRole, ChatModel] = {}
        send_reasoning = {"auto": None, "on": True, "off": False}[settings.llm_send_reasoning]
        for role in {role for chain in _TRIED_IN_ORDER.values() for role in chain}:
            if endpoint := settings.endpoint(role):
                model = OpenAIChat(self.session, endpoint, settings.llm_timeout_seconds, send_reasoning)
                self.use(role, ToolsInPrompt(model, prompts) if settings.llm_tools == "prompt" else model, endpoint)

    def use(self, role: EndpointRole, model: ChatModel, endpoint: Endpoint | None = None) -> None:
        self._models[role] = genai.watched(model, endpoint)

    @property
    def is_empty(self) -> bool:
        return not self._models

    def own(self, role: EndpointRole) -> ChatModel | None:
        """The model that was given this very role."""
        return self._models.get(role)

    def for_role(self, role: ChatRole) -> ChatModel | None:
        """The role's model, backed by the others that can stand in for it."""
        chain = [self._models[other] for other in _TRIED_IN_ORDER[role] if other in self._models]
        return WithFallback(chain) if len(chain) > 1 else next(iter(chain), None)

    def through(self, wrap: Callable[[ChatModel], ChatModel | None]) -> Self:
        """The same roles, with each model wrapped, or left out. It needs no closing."""
        self.session()  # shared, so that the copy opens none of its own
        wrapped = copy(self)
        wrapped._models = {role: other for role, model in self._models.items() if (other := wrap(model))}
        return wrapped

    def session(self) -> aiohttp.ClientSession:
        """For the operator's own endpoints only: it does not guard against private addresses."""
        if not self._session:
            has_proxy = bool(getproxies().keys() - {"no"})  # looking for one takes two threads for each request
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0), trust_env=has_proxy, cookie_jar=aiohttp.DummyCookieJar()
            )
        return self._session

    async def close(self) -> None:
        if self._session:
            await self._session.close()
