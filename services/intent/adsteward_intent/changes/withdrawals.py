"""Taking a proposal back, in whole or in part.

A proposal that its user no longer wants can still be approved by someone else, so doubt is enough to withdraw one.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from adsteward.agent.tool import Call
from adsteward_intent import replies
from adsteward_intent.changes.corrections import MARKERS, field_of, is_addition, is_emphatic, proposal_call
from adsteward_intent.changes.orders import STATUSES, Mood, mood_of, speaks_of_change, verbs_of
from adsteward_intent.chat import Chat, changes_of
from adsteward_intent.message import Message
from adsteward_intent.questions import Incomplete
from adsteward_intent.reports.reader import with_figures
from adsteward_intent.reports.remarks import asks_for_figures
from adsteward_intent.tokens import AMOUNTS, FIGURES, INQUIRY, Kind, Mention, Phrase, Token, Trait
from adsteward_intent.types import Json, Understanding, Unsure, aside

WITHDRAW = Call(name="cancel_proposal")

_SETTLING = ("propose_changes", "propose_stop_loss", "emergency_pause", "undo_change", WITHDRAW.name)
_QUESTIONS = (Kind.QUESTION, Kind.QUESTION_MARK, Kind.ASK, Kind.WHICH, Kind.HEDGE)
_REFUSALS = (Kind.NO, Kind.NOT, Kind.KEEP, Kind.CANCEL, Kind.EXCEPT)
_PARTICULARS = (*AMOUNTS, Kind.CAMPAIGN, Kind.NEW_NAME, Kind.DEVICE, Kind.AGE, Kind.CHANNEL, Kind.STATUS)
_PROSE = (Kind.CHATTER, Kind.COPULA, Kind.PAST, Kind.NOT, Kind.ACTION, Kind.CONDITION)
_TERMS = (Kind.FUTURE, Kind.CONDITION, Kind.PERIOD, Kind.UNIT, Kind.EVERY, Kind.CURRENCY)


def read_taking_back(message: Message, chat: Chat) -> Understanding | None:
    """A question about figures that comes with it is answered too, if it can be."""
    asked = [
        clause
        for clause in message.clauses
        if asks_for_figures(clause) and clause.has(*INQUIRY) and not clause.has(Kind.CANCEL, Kind.KEEP, Kind.NOT)
    ]
    rest = [clause for clause in message.clauses if clause not in asked]
    said = message.of_clauses(rest) if asked and chat.fresh_proposal else message
    reading = _read_sparing(said, chat) or _read_withdrawal(said, chat)
    if reading and reading.calls and said is not message:
        with suppress(Unsure, Incomplete):
            return with_figures(reading, message, chat, asked)
        return replace(reading, complete=False)
    return reading if said is message else None


def _read_withdrawal(message: Message, chat: Chat) -> Understanding | None:
    words = message.whole
    if not words.has(Kind.CANCEL):
        return None
    last = max(at for at, clause in enumerate(message.clauses) if clause.has(Kind.CANCEL))
    said = sum(message.clauses[last + 1 :], message.clauses[last])
    if words.has(*FIGURES) and (said.has(*INQUIRY) or not chat.fresh_proposal):
        return None
    if any(map(_is_new_order, message.clauses[last if chat.proposal else 0 :])):
        return None
    if any(map(_forbids_withdrawal, message.clauses)):
        return aside("keep_proposal", replies.NOTED, complete=False)
    if said.has(*_QUESTIONS) and not said.is_polite and not chat.fresh_proposal:
        raise Unsure(replies.STILL_PENDING if chat.standing_proposal else replies.NOT_UNDERSTOOD, {"aside": True})
    is_explicit = said.has(Kind.APPROVALS)
    named = _named(said)
    if said.has(Kind.CAMPAIGN) and not is_explicit and not (chat.proposal and named == set(chat.subject)):
        raise Unsure(replies.RESTATE_CHANGE)  # "cancel c1" could also be a wish to stop the campaign
    around = (Kind.CANCEL, Kind.APPROVALS, Kind.PRONOUN, Kind.BREAK, Kind.NO, Kind.CORRECTION, Kind.LAST)
    is_shrug = not is_explicit and all(Trait.SHRUG in token.traits for token in said.all(Kind.CANCEL))
    complete = words.only(*around) and not (is_shrug and chat.is_led_by_model)
    if (is_shrug and not chat.fresh_proposal) or (chat.awaits_answer and not is_explicit):
        return Understanding("no_change", reply=replies.NOTED, outcome="answered", complete=complete)
    return Understanding(WITHDRAW.name, [WITHDRAW], complete=complete)


def _forbids_withdrawal(clause: Phrase) -> bool:
    return clause.has(Kind.CANCEL) and clause.all(Kind.CANCEL, Kind.NOT, Kind.CONDITION)[0].kind is not Kind.CANCEL


def _is_new_order(clause: Phrase) -> bool:
    """As in "never mind, pause c3". In "cancel the pause", the change is what is withdrawn."""
    is_withdrawn = clause.has(Kind.CANCEL) and not clause.says(Trait.SHRUG)
    is_change = speaks_of_change(clause) or clause.has(*AMOUNTS)
    return is_change and not is_withdrawn and not clause.has(Kind.NOT, Kind.KEEP, Kind.PAST)


def _read_sparing(message: Message, chat: Chat) -> Understanding | None:
    """`Don't pause it` and `leave c2 as it is` take back the changes that they speak of."""
    if not (standing := changes_of(chat.standing_proposal)) or message.whole.says(Trait.ONLY):
        return None
    clauses = [_with_places_named(clause, standing) for clause in message.clauses]
    if message.whole.has(Kind.CANCEL) and len(standing) > 1:
        clauses = [clause for clause in clauses if not _retains(clause)]
    sparing = [clause for clause in clauses if _spares(clause)]
    if any(_is_new_order(clause) or clause.has(Kind.CAMPAIGN) for clause in clauses if clause not in sparing):
        return None
    is_all = any(clause.has(Kind.CANCEL) and clause.has(Kind.ALL) and not _named(clause) for clause in sparing)
    pointed = [clause for clause in sparing if _named(clause) or is_all or chat.fresh_proposal]
    in_latest = spared(pointed, standing)
    earlier = spared([clause for clause in pointed if _named(clause) or is_all], chat.earlier_changes)
    left = [change for change in standing if change not in in_latest]
    if undoing := [_as_it_is(change, chat) for change in earlier if "campaign_id" in change]:
        call = proposal_call([*(left if in_latest else ()), *undoing], corrects=bool(in_latest))
        return Understanding("withdraw_changes", [call], state={"aside": True})
    if not in_latest or (not left and message.whole.has(Kind.CANCEL) and not any(map(_named, pointed))):
        return None
    return Understanding("withdraw_changes", [proposal_call(left, corrects=True) if left else WITHDRAW])


def _retains(clause: Phrase) -> bool:
    """`Keep the budget change` is the opposite of `keep the budget`."""
    is_of_change = clause.values(Kind.ACTION) == ["set"] or "vague" in clause.values(Kind.PRONOUN)
    is_plain = clause.only(Kind.KEEP, Kind.BUDGET, Kind.ACTION, Kind.PRONOUN)
    return clause.has(Kind.KEEP) and clause.says(Trait.RETENTION) and is_of_change and is_plain


def _with_places_named(clause: Phrase, changes: Sequence[Json]) -> Phrase:
    """`The second one` is the campaign of the proposal's second change."""
    places = {str(place): change.get("campaign_id") for place, change in (*enumerate(changes, 1), (-1, changes[-1]))}

    def named(token: Token) -> Token:
        campaign_id = places.get(token.value) if token.kind is Kind.POSITION and len(changes) > 1 else None
        return replace(token, kind=Kind.CAMPAIGN, mention=Mention((campaign_id,), ())) if campaign_id else token

    return Phrase(tuple(map(named, clause)))


def _as_it_is(change: Json, chat: Chat) -> Json:
    """Only the latest proposal can be withdrawn outright. An earlier one gives way to a later word on its field."""
    campaign = chat.context.campaigns.by_id[change["campaign_id"]]
    if change["kind"] == "set_status":
        return {**change, "status": campaign.status}
    return {"kind": "set_budget", "campaign_id": campaign.id, "daily_budget": str(campaign.daily_budget)}


def spared(clauses: Sequence[Phrase], changes: Sequence[Json]) -> list[Json]:
    """Those of the changes that the clauses take back."""
    sparing = [clause for clause in clauses if _spares(clause)]
    return [change for change in changes if any(_touches(c, change) and _opposes(c, change) for c in sparing)]


def _spares(clause: Phrase) -> bool:
    if clause.has(Kind.CANCEL):
        return not _forbids_withdrawal(clause) and not clause.has(Kind.EXCEPT, Kind.ASK)
    is_negated = speaks_of_change(clause) and mood_of(clause) is Mood.NEGATED
    is_kept = clause.has(Kind.KEEP) and not clause.has(Kind.NOT, Kind.EXCEPT, Kind.APPROVALS, *_QUESTIONS)
    is_dropped = clause.has(Kind.CAMPAIGN) and clause.has(Kind.NO) and clause.tokens[0].kind is not Kind.NO  # c2不要了
    return (is_negated or is_kept or (is_dropped and clause.only(Kind.CAMPAIGN, Kind.NO))) and not clause.says(
        Trait.REST
    )


def _touches(clause: Phrase, change: Json) -> bool:
    """Whether a clause may be about the campaign and the field that a change sets."""
    target, field = field_of(change)
    if clause.has(Kind.NEW_CAMPAIGN):
        names = [token.text for token in clause.all(Kind.NEW_NAME)]
        return field == "create_campaign" and (target in names or (not names and clause.has(Kind.NOT, Kind.CANCEL)))
    if clause.has(Kind.CAMPAIGN) and target not in _named(clause):
        return False
    verbs = set(verbs_of(clause)) - {"set"}
    is_about_status = clause.has(Kind.STATUS) or bool(verbs & STATUSES.keys())
    is_about_budget = clause.has(Kind.BUDGET, *AMOUNTS) or bool(verbs - STATUSES.keys())
    return is_about_status == is_about_budget or is_about_status == (field == "set_status")


def _opposes(clause: Phrase, change: Json) -> bool:
    """`Keep it paused` is no objection to a pause, nor `don't resume it`."""
    if clause.has(Kind.KEEP):
        is_same_amount = any(str(token.number) == change.get("daily_budget") for token in clause.all(*AMOUNTS))
        return change.get("status") not in clause.values(Kind.STATUS) and not is_same_amount
    statuses = [STATUSES[verb] for verb in verbs_of(clause) if verb in STATUSES]
    return not statuses or change.get("status") in statuses


def _named(words: Phrase) -> set[str]:
    return {each for token in words.all(Kind.CAMPAIGN) for each in token.mention.ids}


def withdrawn_if_doubted(reading: Understanding, message: Message, chat: Chat) -> Understanding:
    """After a proposal, what may be a correction but made none withdraws it, and asks."""
    proposal = chat.fresh_proposal
    is_settled = (
        chat.is_all_decided
        or reading.name == "keep_proposal"
        or (reading.name in ("diagnose_delivery", "change_history") and reading.complete)
        or any(call.name in _SETTLING for call in reading.calls)
    )
    if proposal is None or is_settled or not _casts_doubt(message, changes_of(proposal), reading, chat):
        return reading
    calls = [WITHDRAW, *_undoing_of_earlier(message.whole, chat)]
    is_plain = message.whole.only(Kind.NOT, Kind.EXCEPT, Kind.CAMPAIGN, Kind.BREAK, *MARKERS)
    if len(calls) > 1 and is_plain and len(message.whole.all(Kind.CAMPAIGN)) == 1:  # "not c1"
        return Understanding("withdraw_changes", calls[1:], state={"aside": True})
    if reading.state.keys() & {"gap", "confirm"}:
        return replace(reading, calls=calls, complete=False)
    again = proposal_call(changes_of(proposal), corrects=False).model_dump()
    state: Json = {"aside": True, **({"withdrawn": again} if changes_of(proposal) else {})}
    reply = reading.reply if reading.outcome == "declined" and not message.whole.has(*_REFUSALS) else None
    question = replies.WITHDRAWN_IN_DOUBT if changes_of(proposal) else replies.RESTATE_IN_FULL
    return Understanding("clarify", calls, reply or question, "clarify", state=state)


def _undoing_of_earlier(words: Phrase, chat: Chat) -> list[Call]:
    """What is doubted may name a campaign of a proposal before the latest."""
    latest = {change.get("campaign_id") for change in changes_of(chat.standing_proposal)}
    named = _named(words) - latest if words.has(*_REFUSALS) else set()
    undoing = [_as_it_is(change, chat) for change in chat.earlier_changes if change.get("campaign_id") in named]
    return [proposal_call(undoing, corrects=False)] if undoing else []


def _casts_doubt(message: Message, changes: Sequence[Json], reading: Understanding, chat: Chat) -> bool:
    about_it = [clause for clause in message.clauses if not _is_about_something_else(clause, changes)]
    words = Phrase(tuple(token for clause in about_it for token in clause))
    is_question = words.has(*INQUIRY, Kind.QUESTION, Kind.QUESTION_MARK, Kind.FOLLOW_UP)
    is_answered = (is_question and bool(reading.calls)) or (
        words.has(*FIGURES, Kind.SUBJECT) and not words.has(*_PROSE)
    )
    is_answered |= reading.name in ("make_briefing", "task") or all(map(_asks_why_figures_moved, message.clauses))
    if words.says(Trait.OBJECTION):
        return True
    if is_answered and not words.has(Kind.NO, Kind.KEEP, Kind.CANCEL, *AMOUNTS):
        return False
    if words.has(*_REFUSALS, Kind.CORRECTION) or message.whole.says(Trait.INSTEAD):
        return True
    if message.whole.has(Kind.CORRECTION) and not message.whole.has(Kind.ALSO):
        return True
    if not chat.has_just_proposed or words.only(Kind.BREAK, Kind.ALSO, Kind.AND):
        return False
    if words.has(*AMOUNTS) or any(speaks_of_change(c) and not c.has(*INQUIRY, Kind.QUESTION) for c in about_it):
        return True
    is_content = words.has(Kind.SOCIAL, Kind.YES, Kind.APPROVE) or words.says(Trait.PRAISE, Trait.ASSENT)
    is_qualified = words.has(*_PARTICULARS, *_TERMS, Kind.HEDGE) or words.says(Trait.RESERVATION)
    is_about_approval = words.has(Kind.APPROVE, Kind.APPROVALS) and not words.has(*_PARTICULARS)
    is_question &= words.has(*_QUESTIONS, Kind.FOLLOW_UP)  # "I need to check first" asks nothing
    return not (is_about_approval or (is_question and not words.has(Kind.HEDGE)) or (is_content and not is_qualified))


def _asks_why_figures_moved(clause: Phrase) -> bool:
    """Not `why raise it when the CPA is so high`."""
    is_of_the_change = clause.has(Kind.BUDGET, Kind.PRONOUN, Kind.CONDITION) or STATUSES.keys() & verbs_of(clause)
    return "why" in clause.values(Kind.UNSUPPORTED) and clause.has(*FIGURES) and not is_of_the_change


def _is_about_something_else(clause: Phrase, changes: Sequence[Json]) -> bool:
    if clause.says(Trait.REST) and clause.has(Kind.KEEP, Kind.NOT):
        return True
    if _spares(clause):
        return bool(changes) and not spared([clause], changes)
    is_request = speaks_of_change(clause) or (
        clause.has(Kind.CAMPAIGN) and clause.has(Kind.FOLLOW_UP, Kind.QUESTION_MARK) and not clause.has(Kind.UNKNOWN)
    )
    is_marked = clause.has(Kind.NO, Kind.NOT, Kind.CORRECTION) or (is_emphatic(clause) and not is_addition(clause))
    is_marked |= clause.says(Trait.SWAP) and not clause.has(Kind.CAMPAIGN)
    return is_request and not is_marked and not any(_touches(clause, change) for change in changes)
