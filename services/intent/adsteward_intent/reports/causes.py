"""Reads "why did CPA go up?". The question under the "why" is read like any other about figures."""

from dataclasses import replace

from adsteward.agent.tool import Call
from adsteward_intent.chat import Chat
from adsteward_intent.message import Message
from adsteward_intent.reports.reader import read_report
from adsteward_intent.reports.remarks import SHAPES
from adsteward_intent.tokens import FIGURES, Kind, Phrase
from adsteward_intent.types import Understanding

_EXPLAINED = {"cpa", "roas"}
_SCOPE = {"start_date", "end_date", "campaign_ids"}
_SHAPE = ("group_by", "sort_by", "order", "limit")
_MOVES = {"raise", "lower", "add", "subtract", "set"}


def read_why(message: Message, chat: Chat) -> Understanding | None:
    """Never complete, since a model can follow the explanation up."""
    words = message.whole
    is_about_an_order = set(words.values(Kind.ACTION, Kind.PARTICIPLE)) - _MOVES
    if set(words.values(Kind.UNSUPPORTED)) != {"why"} or not words.has(*FIGURES) or is_about_an_order:
        return None
    # Which way it moved is for the data to say.
    moves = (Kind.UNSUPPORTED, Kind.ACTION, Kind.PARTICIPLE, Kind.PARTICLE, Kind.CHATTER, Kind.BREAK, Kind.COPULA)
    question = Phrase(tuple(token for token in words if token.kind not in moves))
    if (
        not (report := read_report(replace(message, whole=question, clauses=[question]), chat))
        or len(report.calls) != 1
    ):
        return None
    inherited = () if question.has(*SHAPES) else _SHAPE  # from the trend or ranking that was asked for before
    scope = {name: value for name, value in report.calls[0].arguments.items() if name not in inherited}
    metrics = _EXPLAINED.intersection(scope.pop("metrics", ()))
    if len(metrics) != 1 or not scope.keys() <= _SCOPE or "start_date" not in scope:
        return None
    arguments = scope | {"metric": metrics.pop()}
    return Understanding("explain_change", [Call(name="explain_change", arguments=arguments)], entities=arguments)
