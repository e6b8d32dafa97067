"""Reads questions about figures. A figure other than the one asked for is worse than none."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from adsteward_intent import replies
from adsteward_intent.chat import Chat
from adsteward_intent.gaps import Gap
from adsteward_intent.mentions import is_campaign_noun
from adsteward_intent.message import Message
from adsteward_intent.questions import Incomplete, ask_about_name, ask_for_campaign, campaigns_of, decline
from adsteward_intent.reports import follow_ups, rewording
from adsteward_intent.reports.query import TOTALS, Query
from adsteward_intent.reports.ranking import pick_ranked
from adsteward_intent.reports.remarks import (
    ASKING,
    SCOPES,
    SHAPES,
    asks_for_figures,
    questions_and_remarks,
    with_help_from,
)
from adsteward_intent.strangers import may_set_subject, unknown_name
from adsteward_intent.tokens import AMOUNTS, FIGURES, NOTHING, Kind, Phrase, Token, Trait
from adsteward_intent.types import Json, Understanding, Unsure

MOST_CALLS = 4

_COUNTS = {"impressions", "clicks", "conversions"}
_CALENDAR = (
    *(Kind.UNCLEAR_PERIOD, Kind.UNIT, Kind.MONTH_MARK, Kind.DAY_MARK, Kind.AGO, Kind.SINCE, Kind.BEFORE_LAST),
    *(Kind.MONTH, Kind.QUARTER, Kind.WEEKDAY),
)
_ACCOUNTED = (
    *FIGURES,
    *SCOPES,
    *SHAPES,
    *ASKING,
    *(Kind.BY, Kind.AND, Kind.BREAK, Kind.COPULA, Kind.PAST, Kind.PRONOUN, Kind.FOLLOW_UP, Kind.ALSO, Kind.YES),
    *(Kind.LIGHT_VERB, Kind.AVERAGE, Kind.RECENT, Kind.FROM, Kind.STATUS, Kind.EXCEPT, Kind.UNIT, Kind.DETAIL),
)


def read_report(message: Message, chat: Chat) -> Understanding | None:
    if not _is_report(message.whole, chat):
        return None
    questions, remarks = questions_and_remarks(message.clauses)
    queries: list[Query] = []
    for question in questions[: MOST_CALLS + 1]:
        question = rewording.reworded(with_help_from(remarks, question, chat.context.today), chat)
        _refuse_the_unanswerable(question, message, chat)
        if (
            "one" in question.values(Kind.PRONOUN)
            and not question.has(Kind.CAMPAIGN)
            and any(may_set_subject(remark) and not remark.has(*FIGURES) for remark in remarks)
        ):
            raise ask_for_campaign(question, message, chat.context.campaigns)
        queries.append(_query(question, message, chat, queries[-1] if queries else None))
    calls = [call for query in queries for call in query.calls(chat.context.today)]
    if len(calls) > MOST_CALLS:
        raise Unsure(replies.WHICH_FIGURE)
    stands_alone = message.whole.has(*FIGURES) and not message.whole.has(Kind.PRONOUN, Kind.FOLLOW_UP, Kind.POSITION)
    is_comparison = len(calls) > len(queries) or (message.whole.has(Kind.COMPARE) and not queries[-1].group_by)
    complete = message.whole.only(*_ACCOUNTED) and not is_comparison and (stands_alone or not chat.is_led_by_model)
    state = {"sense": queries[-1].sense} if queries[-1].sense else {}
    return Understanding(
        "query_performance", calls, complete=complete, entities=entities_of(calls[0].arguments), state=state
    )


def with_figures(reading: Understanding, message: Message, chat: Chat, clauses: Sequence[Phrase]) -> Understanding:
    """`Pause c1 and show me c2's spend` does both."""
    asking = [clause for clause in clauses if asks_for_figures(clause) and clause.has(Kind.ASK, Kind.SHOW, Kind.WHICH)]
    if not asking:
        return reading
    report = read_report(message.of_clauses(asking), chat)
    return replace(reading, calls=[*(report.calls if report else ()), *reading.calls], complete=False)


def entities_of(arguments: Json) -> Json:
    return {
        name: value[: replies.MOST_CANDIDATES] if isinstance(value, list) else value
        for name, value in arguments.items()
    }


def _is_report(words: Phrase, chat: Chat) -> bool:
    if words.has(*FIGURES, Kind.SUBJECT) or (
        "make" in words.values(Kind.LIGHT_VERB) and words.has(Kind.ASK, Kind.WHICH)
    ):
        return True
    if words.has(Kind.BUDGET) and words.has(Kind.ALSO):
        return False
    if rewording.is_fragment(words, chat):
        return True
    if not words.has(*SCOPES, *SHAPES) and not (chat.query and words.says(Trait.TOTAL)):
        return False
    is_plain = not words.has(Kind.CHATTER, Kind.UNKNOWN) and (
        bool(chat.query) or not words.has(Kind.NOT, Kind.KEEP, Kind.DONE)
    )
    is_narrowing = chat.query is not None and words.has(Kind.DEVICE, Kind.AGE) and not words.has(Kind.NOT, Kind.COPULA)
    return words.has(Kind.ASK, Kind.WHICH, Kind.SHOW, Kind.FOLLOW_UP, Kind.RANK, Kind.BY) or is_plain or is_narrowing


def _refuse_the_unanswerable(question: Phrase, message: Message, chat: Chat) -> None:
    if topics := question.values(Kind.UNSUPPORTED):
        raise decline(topics[0])
    if question.has(Kind.SUBJECT):
        raise decline("analysis")
    if question.has(Kind.FUTURE) and not question.has(Kind.PERIOD):
        raise decline("forecast")
    if stranger := unknown_name(question):
        raise ask_about_name(stranger, message, chat.context.campaigns)
    refuse_unclear_periods(question, message)
    if question.has(*AMOUNTS):
        raise decline("threshold")
    if _is_other_ratio(question):
        raise decline("metric")
    metrics = set(Query.of_clause(question, []).metrics)
    # "What percentage clicked?" and 转化要多少钱 name a count, and ask for something else.
    wants_rate = question.says(Trait.RATE) or question.has(Kind.PERCENT, Kind.PERCENT_OF)
    if metrics and metrics <= _COUNTS and (question.says(Trait.MONEY) or (wants_rate and metrics != {"impressions"})):
        raise Unsure(replies.WHICH_FIGURE)
    if question.has(Kind.AVERAGE) and metrics & TOTALS:
        raise decline("average")
    if set(question.values(Kind.EVERY)) & {"quarter", "year", "fortnight"}:
        raise decline("dimension")


def refuse_unclear_periods(question: Phrase, message: Message) -> None:
    is_swap = question.says(Trait.SWAP)
    for before, token in question.pairs():
        is_grain = token.kind is Kind.UNIT and question.has(Kind.RANK, Kind.LIMIT, Kind.WHICH)
        is_stray = token.kind is Kind.FRONT and not question.has(Kind.PERIOD, Kind.RANK)
        if (token.kind in _CALENDAR and not is_grain) or is_stray:
            raise Incomplete([(Gap.at("period", message, token.start, token.end), replies.WHICH_PERIOD)])
        # "Before March" and "up to March" are not March. 换成三月 is.
        is_open_ended = before.kind in (Kind.CONDITION, Kind.EXCEPT, Kind.TO) and not is_swap
        is_open_ended &= Trait.PLACE not in before.traits
        is_bound = (before.kind, token.kind) == (Kind.PERIOD, Kind.CONDITION)
        if (token.kind is Kind.PERIOD and is_open_ended) or is_bound:
            raise Unsure(replies.WHICH_PERIOD)


def _is_other_ratio(question: Phrase) -> bool:
    """`Revenue per click` is not CPC, and `clicks per order` is not CPA."""
    return any(
        (token.kind is Kind.RATIO and token.value != "roas" and before.value in {*TOTALS, "make"} - {"spend"})
        or (token.kind is Kind.BY and before.kind is Kind.METRIC and after.kind is Kind.METRIC)
        for (before, token), (_, after) in itertools.pairwise([*question.pairs(), (NOTHING, NOTHING)])
    )


def _query(question: Phrase, message: Message, chat: Chat, previous: Query | None) -> Query:
    question, ids = with_campaigns_read(question, message, chat)
    query = Query.of_clause(question, ids)
    earlier = previous or (Query.of_call(chat.query.arguments, chat.notes.get("sense", "")) if chat.query else None)
    if question.has(Kind.EARLIER):
        query = follow_ups.one_period_earlier(query, earlier, question)
    if earlier:
        query = follow_ups.continued(query, earlier, question, chat)
    is_unranked = question.has(Kind.WHICH) and not query.sense and not question.has(Kind.BY, Kind.SHOW)
    if is_unranked or (query.sense in ("highest", "lowest") and not query.sort_by):
        raise Unsure(replies.WHICH_RANKING)
    # In "what did it gross?", the unknown word may be the figure.
    is_unknown = question.has(Kind.UNKNOWN) and not question.has(*FIGURES) and not question.says(Trait.HOW)
    is_unnamed = (question.says(Trait.QUANTITY) or is_unknown) and not query.metrics and not question.has(Kind.OVERVIEW)
    if is_unnamed or (question.has(Kind.BY) and not query.group_by and not query.sense and not query.filters):
        raise Unsure(replies.WHICH_FIGURE)
    is_across_campaigns = "campaign" in query.group_by or (query.sense and not query.group_by)
    if "campaign" in query.filters or is_across_campaigns or follow_ups.is_about_all(question):
        return query
    return follow_ups.with_implied_campaign(query, question, message, chat)


def with_campaigns_read(question: Phrase, message: Message, chat: Chat) -> tuple[Phrase, list[str]]:
    """The question without what it rules out ("not c2", "except c2"), and the campaigns that it is about."""
    directory = chat.context.campaigns
    kept: list[Token] = []
    dropped: list[Token] = []
    is_dropping = False
    for token in question:
        is_alike = not dropped or dropped[-1].kind is token.kind
        if is_dropping and is_alike and token.kind in (*SCOPES, Kind.METRIC) and token.kind is not Kind.ALL:
            dropped.append(token)
        else:
            kept.append(token)
            is_dropping = token.kind in (Kind.NOT, Kind.EXCEPT) or (
                is_dropping and token.kind in (Kind.FILLER, Kind.AND)
            )
    question, ruled_out = Phrase(tuple(kept)), Phrase(tuple(dropped))
    if question.has(Kind.EXCEPT) and (not dropped or not ruled_out.only(Kind.CAMPAIGN)):
        raise decline("dimension")
    ids = campaigns_of(question.all(Kind.CAMPAIGN), message, directory)
    if not ids and question.has(Kind.POSITION) and not (ids := pick_ranked(question, chat)):
        raise ask_for_campaign(question, message, directory)
    statuses = question.values(Kind.STATUS) if any(map(is_campaign_noun, question)) else []
    if not ids and (statuses or question.has(Kind.EXCEPT)):
        left_out = campaigns_of(ruled_out.all(Kind.CAMPAIGN), message, directory)
        fitting = [each.id for each in directory.by_id.values() if not statuses or each.status in statuses]
        if not (ids := [campaign_id for campaign_id in fitting if campaign_id not in left_out]):
            raise ask_for_campaign(question, message, directory)
    return question, ids
