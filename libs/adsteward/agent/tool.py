"""A tool is a typed async function. The local parser and the model call the same ones."""

import inspect
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any, Concatenate, Literal, Self, get_type_hints

from pydantic import BaseModel, Field, TypeAdapter, create_model
from pydantic_core import to_json

from adsteward.agent.json_schema import portable_schema
from adsteward.agent.views import View
from adsteward.changes import Change
from adsteward.identity import Caller, Role
from adsteward.ids import MCP_THREAD
from adsteward.models.chat import ToolSpec
from adsteward.runtime import Runtime
from adsteward.schemas import Body, Reply
from adsteward.text import Language, Text

if TYPE_CHECKING:  # events hold tool results
    from adsteward.agent.events import Emit

DEFAULT_SECONDS = 25

_ANY_OBJECT = TypeAdapter(dict[str, Any])

Outcome = Literal["answered", "proposed", "clarify", "declined"]
Effect = Literal["reads", "stores", "proposes", "supersedes"]
"""`stores` keeps a copy of its answer. `proposes` writes only an approval, in SQL, which a dry run can roll back.
`supersedes` has its service propose, and may cancel a proposal that this makes outdated."""


@dataclass(frozen=True)
class ToolContext:
    """All that a tool knows of who is asking. None of it comes from the model."""

    runtime: Runtime
    caller: Caller
    language: Language
    thread_id: str
    turn_id: str
    by_model: bool = False
    """Whether a model chose this call, and so perhaps a stranger's text that the model read."""
    tokens_left: int | None = None
    """This call's share of what the turn may still spend on models."""
    call_id: str = ""
    emit: "Emit" = lambda event: None
    """Streams an event, such as `ToolProgress`, to the user while the tool runs."""
    findings: Mapping[str, dict[str, Any]] = field(default_factory=dict)
    """In a parser's plan, the `data` of the steps that have ended, by their ids. Empty outside one."""
    parser_state: Mapping[str, Any] = field(default_factory=dict)
    """The local parser's notes on this turn, such as the limits that a shopper set."""

    @property
    def through_mcp(self) -> bool:
        return self.thread_id == MCP_THREAD

    @property
    def today(self) -> date:
        return self.caller.workspace.day_of(self.runtime.now())


class Call(Reply):
    name: str
    arguments: dict[str, Any] = Field(default_factory=dict)


class Offer(Reply):
    """A question that ends an answer, and the call that a bare "yes" then makes."""

    question: str
    call: Call
    binding: bool = False
    """If so, it ends a model's turn word for word, so that the user's "yes" is to this question and no other."""


class ShownProduct(Reply):
    id: str
    title: str
    price: Decimal | None
    currency: str


class ToolResult(Reply):
    text: str
    """The answer in the user's language, as plain text. With no model, this is what the user reads."""
    data: dict[str, Any] = Field(default_factory=dict)
    """The facts as JSON. This is what a model reads."""
    views: list[View] = Field(default_factory=list)
    products: list[ShownProduct] = Field(default_factory=list)
    """Those that its views show, in order. They go into `RUN_FINISHED.result.products` and the turn's record."""
    outcome: Outcome = "answered"
    offer: Offer | None = None
    empty: bool = False
    """Whether it found nothing, which makes a model think again."""
    answers_user: bool = False
    """Whether it has streamed the answer itself, which ends the turn."""
    took_ms: float | None = None
    """Set by whoever calls it. The calls of a round return together, so only there can each be timed."""

    @classmethod
    def refusal(cls, reason: Text, language: Language) -> Self:
        return cls(text=reason.to(language), data={"error": reason.en}, outcome="declined")

    @classmethod
    def no_such_tool(cls, name: str, language: Language) -> Self:
        return cls.refusal(Text(f"There is no tool {name}.", f"没有工具 {name}。"), language)

    @property
    def fruitless(self) -> bool:
        return self.empty or self.outcome == "declined"

    @cached_property
    def data_json(self) -> str:
        return to_json(self.data).decode()


ToolFunction = Callable[Concatenate[ToolContext, ...], Awaitable[ToolResult]]
Propose = Callable[[ToolContext, Sequence[Change], bool], Awaitable[ToolResult]]
"""Opens an approval from a chat. The flag says that it corrects the chat's last proposal."""


@dataclass(frozen=True)
class ToolListing:
    """What an agent knows of a tool, which may run in another process."""

    spec: ToolSpec
    read_only: bool
    seconds: float
    is_worker: bool = False

    @cached_property
    def name(self) -> str:
        return str(self.spec["function"]["name"])


@dataclass
class Tool:
    """The function's name, docstring and annotations are what a model is told. It refuses by raising a `Problem`."""

    function: ToolFunction
    role: Role = Role.VIEWER
    """The weakest role that may call it."""
    _: KW_ONLY
    read_only: bool = True
    """Plan steps and workers get only tools that write nothing."""
    for_visitors: bool = False
    """Whether a shop's visitor may call it. It must be in the visitors' profile too."""
    for_models: bool = True
    """If not, only a user's "yes" to an `Offer` calls it."""
    seconds: float = DEFAULT_SECONDS
    is_worker: bool = False
    own_tools: Sequence["Tool"] = ()
    """A worker's."""
    confirmation: Text | None = None
    """Asked before a model's call is made, with the arguments in braces. For writes that need no approval."""
    name: str = ""
    description: str = ""
    schema: dict[str, Any] | None = None
    """For arguments that no signature describes. The function then gets them unchecked, as one dict."""
    effect: Effect | None = None
    """All that it does, if that is more than reading. MCP offers no tool that writes and does not say this.

    A dry run calls one that `proposes`, and rolls back its SQL, so such a tool must write nowhere else.
    """
    needs_chat: bool = False
    """Whether it makes sense only inside a turn, so that MCP does not offer it."""
    chat_arguments: Sequence[str] = ()
    """Optional arguments that make sense only in a chat."""

    def __post_init__(self) -> None:
        self.name = self.name or self.function.__name__
        self.description = self.description or inspect.getdoc(self.function) or ""

    @cached_property
    def listing(self) -> ToolListing:
        spec = tool_spec(self.name, self.description, self._arguments if self.schema is None else self.schema)
        return ToolListing(spec, self.read_only, self.seconds, self.is_worker)

    def bind(self, arguments_json: str) -> Callable[[ToolContext], Awaitable[ToolResult]]:
        """Raises pydantic's `ValidationError` for arguments that do not fit."""
        text = arguments_json.strip() or "{}"
        if self.schema is not None:
            raw = _ANY_OBJECT.validate_json(text)
            return lambda context: self.function(context, raw)
        arguments = self._arguments.model_validate_json(text)
        if self._own_model:
            return lambda context: self.function(context, arguments)
        return lambda context: self.function(context, **dict(arguments))

    async def call(self, context: ToolContext, arguments_json: str) -> ToolResult:
        if not (self.for_visitors and context.caller.is_visitor):
            context.caller.require(self.role)
        call = self.bind(arguments_json)
        if context.by_model and not self.for_models:
            return ToolResult.no_such_tool(self.name, context.language)
        if context.by_model and self.confirmation:
            arguments = _ANY_OBJECT.validate_json(arguments_json.strip() or "{}")
            question = self.confirmation.to(context.language).format_map(arguments)
            offer = Offer(question=question, call=Call(name=self.name, arguments=arguments), binding=True)
            return ToolResult(text="", data={"asked_the_user": question}, outcome="clarify", offer=offer)
        return await call(context)

    @cached_property
    def _fields(self) -> dict[str, Any]:
        hints = get_type_hints(self.function, include_extras=True)
        _, *parameters = inspect.signature(self.function).parameters.values()
        return {p.name: (hints[p.name], ... if p.default is p.empty else p.default) for p in parameters}

    @cached_property
    def _own_model(self) -> type[Body] | None:
        """A function may take its arguments as one `Body`, such as the one that its route takes."""
        kinds = [kind for kind, _ in self._fields.values()]
        return kinds[0] if len(kinds) == 1 and inspect.isclass(kinds[0]) and issubclass(kinds[0], Body) else None

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        # Pydantic would search the whole call stack for a source that this model does not have.
        sourceless = {"use_attribute_docstrings": False}
        return self._own_model or create_model(self.name, __base__=Body, __cls_kwargs__=sourceless, **self._fields)


def tool_spec(name: str, description: str, arguments: type[BaseModel] | dict[str, Any]) -> ToolSpec:
    parameters = arguments if isinstance(arguments, dict) else portable_schema(arguments.model_json_schema())
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}
