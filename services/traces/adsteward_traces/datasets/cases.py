"""An approved sample as a case for `adsteward eval`.

The evaluation has an account of its own, with other figures. So a case expects the sample's calls and not its answer,
and the sample's campaigns become that account's.
"""

import re
from datetime import date
from typing import Any

from sqlalchemy import Connection

from adsteward.agent.tool import Call
from adsteward.errors import Conflict
from adsteward.identity import Caller
from adsteward.schemas import Reply
from adsteward.text import Language
from adsteward_campaigns.queries import list_campaigns
from adsteward_traces.datasets import workshop
from adsteward_traces.datasets.conversation import calls_in, is_refusal, said_by
from adsteward_traces.datasets.redaction import redacted
from adsteward_traces.datasets.types import json_or_text
from adsteward_traces.types import AD_AGENT

SEEDED_CAMPAIGNS = 5

_OUR_ID = re.compile(r"\b[a-z]+_[0-9a-f]{26}\b")


class ExpectedCalls(Reply):
    calls: list[Call]
    asked_on: date


class EvaluationCase(Reply):
    id: str
    lang: Language
    turns: list[str]
    expect: ExpectedCalls


def case_of(connection: Connection, caller: Caller, sample_id: str) -> EvaluationCase:
    row, trace, sample = workshop.read(connection, caller, sample_id)
    if row.review != "approved":
        raise Conflict("Approve the sample before you make a case of it.", "请先通过该样本，再生成评测用例。")
    if trace.agent != AD_AGENT:
        raise Conflict("Only the ad agent's runs can be evaluated.", "只有广告助手的运行记录可以用于评测。")
    answers = (message for message in sample.messages if message["role"] == "tool")
    failed = {message["tool_call_id"] for message in answers if is_refusal(json_or_text(message["content"]))}
    calls = [call["function"] for call in calls_in(sample.messages) if call["id"] not in failed]
    if any(_OUR_ID.search(call["arguments"]) for call in calls):
        raise Conflict(
            "This run acts on a record that the evaluation's account does not have.", "该运行涉及评测账户里没有的记录。"
        )
    seeded = _Seeded({each.id: each.name for each in list_campaigns(connection, caller.workspace.id)})
    expected = [
        Call(name=call["name"], arguments=redacted(seeded.within(json_or_text(call["arguments"])))) for call in calls
    ]
    turns = [redacted(seeded.in_text(text)) for text in said_by("user", [*sample.history, *sample.messages])]
    expect = ExpectedCalls(calls=expected, asked_on=caller.workspace.day_of(trace.asked_at))
    return EvaluationCase(id=trace.id, lang=trace.language, turns=turns, expect=expect)


class _Seeded:
    """Gives each campaign that is mentioned, by its id or whole name, the next id of the evaluation's account."""

    def __init__(self, names: dict[str, str]) -> None:
        self._ids = {name.lower(): own for own, name in names.items()} | {own: own for own in names}
        self._given: dict[str, str] = {}

    def within(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            if value.get("kind") == "create_campaign":  # it may exist by now, but did not when it was asked for
                self._ids.pop(str(value.get("name")).lower(), None)
            return {name: self.within(each, name) for name, each in value.items()}
        if isinstance(value, list):
            return [self.within(each, key) for each in value]
        return self.in_text(value) if isinstance(value, str) and key.startswith("campaign") else value

    def in_text(self, text: str) -> str:
        present = sorted((each for each in self._ids if each in text.lower()), key=len, reverse=True)
        mention = rf"(?<![a-z0-9])(?:{'|'.join(map(re.escape, present)) or '(?!)'})(?![a-z0-9])"
        return re.sub(mention, self._replace, text, flags=re.IGNORECASE)

    def _replace(self, mention: re.Match[str]) -> str:
        seeded = self._given.setdefault(self._ids[mention[0].lower()], f"c{len(self._given) + 1}")
        if len(self._given) > SEEDED_CAMPAIGNS:
            raise Conflict(
                f"A case can name at most {SEEDED_CAMPAIGNS} campaigns.",
                f"一个用例最多涉及 {SEEDED_CAMPAIGNS} 个计划。",
            )
        return seeded
