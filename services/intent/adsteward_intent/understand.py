"""The parser's entry point: a pure function from a message and its context to tool calls or a reply."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from adsteward_intent import dialogue, directions, knowledge, lookups, memories, replies
from adsteward_intent.analyses.reader import read_analysis
from adsteward_intent.changes import safety, withdrawals
from adsteward_intent.changes.reader import read_change
from adsteward_intent.changes.schedules import read_scheduled
from adsteward_intent.changes.settings import read_setting
from adsteward_intent.changes.undoing import read_undo
from adsteward_intent.chat import Chat
from adsteward_intent.inquiries import read_inquiry
from adsteward_intent.message import Message, read_message
from adsteward_intent.questions import Incomplete, decline
from adsteward_intent.reports.causes import read_why
from adsteward_intent.reports.reader import read_report
from adsteward_intent.shop import creatives, products
from adsteward_intent.tasks import needs_a_plan
from adsteward_intent.types import Context, Understanding, Unsure

Reader = Callable[[Message, Chat], Understanding | None]
"""Returns None for a message that is not its kind, and raises `Unsure` or `Incomplete` to ask or to refuse."""

FIRST_READERS: tuple[Reader, ...] = (
    dialogue.read_consent,
    memories.read_remember,
    memories.read_erasure,
    memories.read_recall,
    knowledge.read_search,
    creatives.read_making,
    creatives.read_binding,
    products.read_products,
)
"""Their messages may hold any words, so they are never read as a change, a correction or an answer."""

READERS: tuple[Reader, ...] = (
    dialogue.read_yes_or_no,
    dialogue.read_approval,
    safety.read_emergency,
    safety.read_stop_loss,
    read_undo,
    read_scheduled,
    read_inquiry,
    read_setting,
    withdrawals.read_taking_back,
    read_why,
    directions.read_setting_up,
    knowledge.read_how_or_rule,
    read_analysis,
    read_change,
    lookups.read_approvals,
    lookups.read_campaigns,
    read_report,
    dialogue.read_small_talk,
    knowledge.read_open_question,
)
"""The first to take a message decides it."""

_SKILL = re.compile(r"\s*/[a-zA-Z0-9_-]*")


def understand(text: str, context: Context) -> Understanding:
    chat = Chat(context)
    skill = _SKILL.match(text)
    message = read_message(text[skill.end() :] if skill else text, context.campaigns, context.today)
    language = message.language or chat.language
    if skill and skill[0].strip().lower() == creatives.SKILL:
        return replace(creatives.read_skill(message.text, chat), language=language)
    if skill:
        return Understanding("skill", reply=replies.SKILL_NEEDS_MODEL, outcome="declined", language=language)
    if reading := _read(FIRST_READERS, message, chat):
        return replace(reading, language=language)
    asked: Sequence[str] = ()
    if (gap := chat.gap) and (request := gap.filled_by(message)):
        message, asked = read_message(request, context.campaigns, context.today), gap.asked
        language = chat.language if gap.wanted == "name" else language
        chat = chat.before_questions()
    reading = _read(READERS, message, chat, asked) or Unsure(replies.NOT_UNDERSTOOD).understanding
    if not reading.complete and needs_a_plan(message):
        reading = replace(decline("steps").understanding, name="task", mode="plan")
    return replace(withdrawals.withdrawn_if_doubted(reading, message, chat), language=language)


def _read(readers: Sequence[Reader], message: Message, chat: Chat, asked: Sequence[str] = ()) -> Understanding | None:
    try:
        return next(filter(None, (reader(message, chat) for reader in readers)), None)
    except Unsure as unsure:
        return unsure.understanding
    except Incomplete as incomplete:
        return incomplete.question(asked)
