"""What is kept of a finished turn."""

from typing import Any, Literal, Self

from pydantic import Field

from adsteward.agent.tool import Call, Offer, Outcome, ShownProduct
from adsteward.agent.views import View
from adsteward.models.chat import Message
from adsteward.schemas import Reply
from adsteward.text import Language

Mode = Literal["direct", "guided", "react", "plan"]
StepState = Literal["waiting", "running", "done", "failed", "skipped"]


class PlanStep(Reply):
    id: str
    goal: str
    needs: list[str]
    state: StepState


class Plan(Reply):
    """How a turn was understood, and how it is run."""

    intent: str
    entities: dict[str, Any] = Field(default_factory=dict)
    mode: Mode
    """The local parser answers `direct` and `guided` turns in plain text. A model writes Markdown for the others."""
    steps: list[str] = Field(default_factory=list)
    """The tools that a direct turn calls."""
    graph: list[PlanStep] = Field(default_factory=list)
    """The steps of a plan, a model's or a parser's."""
    model: str | None = None

    def for_a_visitor(self) -> Self:
        return self.model_copy(update={"model": None})


class Usage(Reply):
    """One model call. Tokens are estimated if the server reports none."""

    model: str
    input_tokens: int
    output_tokens: int


class CallRecord(Call):
    id: str
    result: dict[str, Any]
    outcome: Outcome


class TurnRecord(Reply):
    question: str
    """Empty for a notice, which the product adds to a chat by itself."""
    answer: str
    language: Language
    outcome: Outcome | Literal["error", "notice"]
    error: str | None = None
    """Why the turn could not finish."""
    error_code: str | None = None
    """Such as `cancelled`, `token_cap` or `time_cap`."""
    usage: list[Usage] = Field(default_factory=list)
    plan: Plan | None = None
    calls: list[CallRecord] = Field(default_factory=list)
    views: list[View] = Field(default_factory=list)
    products: list[ShownProduct] = Field(default_factory=list)
    """Those that a visitor was shown, in order."""
    offer: Offer | None = None
    skills: list[str] = Field(default_factory=list)
    """Those that this turn loaded. They stay loaded for the chat."""
    parser_state: dict[str, Any] = Field(default_factory=dict)
    """The local parser's own notes, such as a question that it is waiting to have answered."""


class LoggedTurn(TurnRecord):
    log: list[Message] = Field(default_factory=list)
    """The turn as a model sees it on later turns. It is kept apart from what the chat shows."""


RecordJson = dict[str, Any]
"""A `LoggedTurn` with all its fields, as JSON."""
