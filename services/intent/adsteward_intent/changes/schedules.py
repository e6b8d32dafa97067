"""Orders with a day to start or to end. The days are taken out, and the rest must be one plain order.

Whatever this leaves unread still holds its words of time, for which the other readers refuse it.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time

from adsteward.agent.tool import Call
from adsteward.periods import DAY
from adsteward_intent.changes.days import coming_days
from adsteward_intent.changes.orders import regroup, speaks_of_change, verbs_of
from adsteward_intent.changes.reader import read_change
from adsteward_intent.changes.settings import read_setting
from adsteward_intent.chat import Chat, changes_of, objects
from adsteward_intent.message import Message, read_message
from adsteward_intent.questions import Incomplete, decline
from adsteward_intent.tokens import NOTHING, Kind, Phrase, Token, Trait
from adsteward_intent.types import Json, Understanding, Unsure

_DAYS = (Kind.FUTURE, Kind.PERIOD, Kind.UNCLEAR_PERIOD)
_OTHER_TIMES = (Kind.LAST, Kind.BEFORE_LAST, Kind.THIS, Kind.DAYS_AGO, Kind.FUTURE, Kind.WEEKDAY, Kind.MONTH)
_SEPARATORS = (Kind.BREAK, Kind.AND, Kind.BUT)
_HARMLESS = (Trait.DEFINITE, Trait.LINK, Trait.INTRODUCES, Trait.TIMELESS, Trait.NOW)
_UNDOING = (Trait.UNDO, Trait.RESTORE, Trait.RESUMES_OR_RESTORES)
_LAST_HOUR = 24


class _Inexact(Exception):
    """The words of time may mean more than one thing."""


@dataclass
class _Schedule:
    start: date | None = None
    end: date | None = None
    """The day at whose first moment the values are put back."""
    ends_by_resuming: bool = False
    used: list[Token] = field(default_factory=list)

    def begin(self, day: date) -> None:
        if self.start or self.end:
            raise _Inexact
        self.start = day

    def finish(self, day: date) -> None:
        if self.end or (self.start and day <= self.start):
            raise _Inexact
        self.end = day

    @property
    def arguments(self) -> Json:
        days = {"run_at": self.start, "revert_at": self.end}
        return {name: datetime.combine(day, time()).isoformat() for name, day in days.items() if day}


def read_scheduled(message: Message, chat: Chat) -> Understanding | None:
    words, context = message.whole, chat.context
    if not words.has(*_DAYS) or words.has(Kind.NEW_CAMPAIGN, Kind.NEW_NAME):
        return None
    if "negatives" in words.values(Kind.SUBJECT):
        return None  # the day may be part of a keyword: "black friday"
    tokens = coming_days.apply(message.lexed, message.text, context.today)
    try:
        schedule = _schedule_of(tokens)
    except _Inexact:
        return None
    if not schedule.used:
        return None
    rest = read_message(_blanked(message.text, schedule.used), context.campaigns, context.today)
    if not _is_timeless(rest.whole, schedule):
        return None
    if (reading := _read_order(rest, message, chat)) is None:
        return None
    arguments = dict(reading.calls[0].arguments)
    changes = objects(arguments["changes"])
    if schedule.ends_by_resuming and any(change.get("status") != "paused" for change in changes):
        raise decline("schedule")
    if chat.has_just_proposed and changes_of(chat.proposal) == changes:  # the same again, now with its day
        arguments["corrects_previous"] = True
    call = Call(name="propose_changes", arguments=arguments | schedule.arguments)
    return replace(reading, calls=[call], entities=reading.entities | schedule.arguments)


def _read_order(rest: Message, message: Message, chat: Chat) -> Understanding | None:
    """In "pause c1 and resume c5 tomorrow", the day may be that of one order or of both."""
    if sum(map(speaks_of_change, regroup(rest.clauses))) > 1:
        return None
    try:
        reading = read_setting(rest, chat) or read_change(rest, chat)
    except Unsure:
        return None
    except Incomplete as incomplete:
        # The day may belong to a name that is unknown: "pause Black Friday".
        is_unknown = rest.whole.has(Kind.UNKNOWN) or not all(each.mention.ids for each in rest.whole.all(Kind.CAMPAIGN))
        if is_unknown or not rest.whole.has(Kind.ACTION) or rest.whole.has(Kind.METRIC, Kind.RATIO):
            return None
        # The answer completes the request with its days.
        incomplete.gaps = [(replace(gap, request=message.text), question) for gap, question in incomplete.gaps]
        raise
    is_whole = reading is not None and reading.complete and [call.name for call in reading.calls] == ["propose_changes"]
    return reading if is_whole else None


def _schedule_of(tokens: Sequence[Token]) -> _Schedule:
    schedule = _Schedule()
    for at, clause in enumerate(_stretches(tokens)):
        days = clause.all(Kind.COMING_DAY)
        if at and len(days) == 1 and (ending := _ending(clause)):
            schedule.finish(_date(days[0]))
            schedule.ends_by_resuming = ending == "resume"
            schedule.used += clause
        elif days:
            _read_days(clause, schedule)
    if any(token.kind in _OTHER_TIMES and token not in schedule.used for token in tokens):
        raise _Inexact
    return schedule


def _stretches(tokens: Sequence[Token]) -> Iterator[Phrase]:
    """Each with the separators before it."""
    cuts = [
        at for at in range(1, len(tokens)) if tokens[at].kind in _SEPARATORS and tokens[at - 1].kind not in _SEPARATORS
    ]
    return (Phrase(tuple(tokens[start:end])) for start, end in itertools.pairwise([0, *cuts, len(tokens)]))


def _ending(clause: Phrase) -> str | None:
    """What "and put it back on Monday" or 周一恢复 does."""
    said = Phrase(tuple(token for token in clause if token.traits.isdisjoint(_UNDOING)))
    is_bare = said.only(Kind.COMING_DAY, Kind.PRONOUN, Kind.ACTION, Kind.LIGHT_VERB, Kind.PARTICLE, *_SEPARATORS)
    if not is_bare or not all(map(_is_harmless, said)) or "for" in said.values(Kind.PREPOSITION):
        return None
    if clause.says(*_UNDOING):
        return None if verbs_of(said) else "revert"
    return "resume" if verbs_of(said) == ["resume"] else None


def _read_days(clause: Phrase, schedule: _Schedule) -> None:
    """A range holds its last day, as a report's does. A lone "until Monday" ends as Monday begins."""
    tokens = [NOTHING, *clause, NOTHING]
    for before, day, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if day.kind is not Kind.COMING_DAY:
            continue
        is_end = before.kind in (Kind.TO, Kind.DASH) or Trait.THROUGH in before.traits
        is_onset = before.kind in (Kind.FROM, Kind.SINCE) or Trait.ONSET in before.traits
        is_bound = before.kind in (Kind.BY, Kind.PREPOSITION, Kind.ARTICLE) and not is_onset
        is_attribute = Trait.LINK in after.traits and not is_end  # 明天的预算
        if (is_bound and not is_end) or is_attribute or Trait.BETWEEN in before.traits:
            raise _Inexact
        if not is_end:
            schedule.begin(_date(day))
        elif schedule.start or Trait.THROUGH in before.traits:
            schedule.finish(_date(day) + DAY)
        elif Trait.UNTIL in before.traits or not before.text.isascii():
            schedule.finish(_date(day))
        else:
            raise _Inexact  # "move it to Friday"
        schedule.used += [day, *[before] * (is_end or is_onset), *[after] * (after.kind is Kind.TO_DATE)]


def _date(day: Token) -> date:
    if day.period is None:
        raise _Inexact
    return day.period.start


def _is_harmless(token: Token) -> bool:
    """Elsewhere "morning" is a greeting, and "only" or "around" changes nothing."""
    if token.kind is Kind.FILLER:
        return not token.traits.isdisjoint(_HARMLESS)
    return token.kind is not Kind.SOCIAL or token.value == "thanks"


def _is_timeless(rest: Phrase, schedule: _Schedule) -> bool:
    may_be_hour = any(
        token.kind is Kind.NUMBER
        and (Trait.PLACE in before.traits or (token.number <= _LAST_HOUR and before.kind is not Kind.TO))
        for before, token in rest.pairs()
    )
    is_also_now = schedule.start is not None and rest.says(Trait.NOW)
    return all(map(_is_harmless, rest)) and not (may_be_hour or is_also_now)


def _blanked(text: str, tokens: Sequence[Token]) -> str:
    """Spaces keep the offsets of the other words."""
    characters = list(text)
    for token in tokens:
        characters[token.start : token.end] = " " * (token.end - token.start)
    return "".join(characters)
