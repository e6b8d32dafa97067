"""From text to clauses of typed tokens."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from adsteward.reading.atoms import is_han
from adsteward.text import Language
from adsteward_intent import dates, quantities
from adsteward_intent.directory import Directory
from adsteward_intent.echoes import with_amounts_repeated
from adsteward_intent.idioms import with_idioms_settled
from adsteward_intent.lexer import lex
from adsteward_intent.mentions import is_campaign_noun, settle_mentions
from adsteward_intent.naming import mark_new_campaigns
from adsteward_intent.tokens import AMOUNTS, INQUIRY, NOTHING, Kind, Meaning, Phrase, Token, Trait

_PASSES = (quantities.scales, quantities.measures, dates.parts, dates.periods, dates.ranges, quantities.leftovers)
_LISTED = (
    *(Kind.CAMPAIGN, Kind.PART, Kind.METRIC, Kind.RATIO, Kind.DEVICE, Kind.AGE, Kind.CHANNEL, Kind.PERIOD),
    Kind.DIMENSION,
)
_AFTER_NEXT = (Kind.BREAK, Kind.REQUEST, Kind.ACTION, Kind.CAMPAIGN)
_NO_LANGUAGE = (Kind.CAMPAIGN, Kind.PART, Kind.NEW_NAME, Kind.NUMBER, Kind.MONEY, Kind.FACTOR)


@dataclass(frozen=True)
class Message:
    text: str
    whole: Phrase
    clauses: list[Phrase]
    lexed: Sequence[Token]
    """Its tokens before any rule joined them."""

    @property
    def language(self) -> Language | None:
        """That of most of its words, names aside. Unknown words count only when there are no others."""
        words = [
            token
            for token in self.whole
            if token.kind not in _NO_LANGUAGE
            and Trait.INTERNATIONAL not in token.traits
            and any(map(str.isalpha, token.text))
        ]
        words = [token for token in words if token.kind is not Kind.UNKNOWN] or words
        chinese = sum(any(map(is_han, token.text)) for token in words)
        return None if not words else "zh" if 3 * chinese >= len(words) else "en"

    def of_clauses(self, clauses: list[Phrase]) -> "Message":
        """As if it held only these."""
        return Message(self.text, sum(clauses, Phrase(())), clauses, self.lexed)

    def recast(self, others: Mapping[int, Token]) -> "Message":
        """With other tokens in place of those that start at the given offsets."""

        def anew(words: Phrase) -> Phrase:
            return Phrase(tuple(others.get(token.start, token) for token in words))

        return Message(self.text, anew(self.whole), [anew(clause) for clause in self.clauses], self.lexed)


def read_message(text: str, directory: Directory, today: date) -> Message:
    lexed = tokens = lex(text, directory)
    for grammar in _PASSES:
        if grammar is not dates.ranges or not _compares_its_ends(Phrase(tuple(tokens))):
            tokens = grammar.apply(tokens, text, today)
    tokens = settle_mentions(mark_new_campaigns(tokens, text), text, directory)
    tokens = with_amounts_repeated(with_idioms_settled(list(_in_context(tokens))))
    clauses = [_with_wishes_settled(_with_participles_settled(clause)) for clause in _clauses(tokens)]
    return Message(text, Phrase(tuple(tokens)), clauses, lexed)


def _compares_its_ends(words: Phrase) -> bool:
    """In "the difference between March and April" and "compare March to April", they are no range."""
    ends = [token.period.days for token in words.all(Kind.PERIOD) if token.period]
    if len(ends) != 2 or min(ends) == 1 or len(words.all(Kind.CAMPAIGN, Kind.DEVICE, Kind.AGE, Kind.CHANNEL)) > 1:
        return False
    is_asked = words.has(Kind.ASK, Kind.PAST) and words.says(Trait.DIFFERENCE, Trait.MOVED)
    return is_asked or (words.has(Kind.COMPARE) and not words.has(Kind.FROM, Kind.DASH, Kind.DIMENSION))


def _in_context(tokens: Sequence[Token]) -> Iterator[Token]:
    """Settles the words that only their neighbours explain."""
    is_order = Phrase(tuple(tokens)).has(Kind.ACTION, Kind.IDIOM, Kind.BUDGET, *AMOUNTS)
    for before, token, after in zip([NOTHING, *tokens], tokens, [*tokens[1:], NOTHING], strict=False):
        is_weak = Trait.WEAK in token.traits
        meaning = _weak_meaning(before, token, after) if is_weak else _meaning(before, token, after, is_order)
        if token.text.lower() == "write" and Phrase(tuple(tokens)).says(Trait.WRITE_UP):  # a report, and no poem
            meaning = Meaning(Kind.SHOW)
        yield replace(token, kind=meaning.kind, value=meaning.value) if meaning else token


def _meaning(before: Token, token: Token, after: Token, is_order: bool) -> Meaning | None:
    match token.kind:
        case Kind.DASH if after.kind not in AMOUNTS:
            return Meaning(Kind.FILLER if token.text == "-" and before.end == token.start else Kind.BREAK)
        case Kind.PLUS if after.kind not in AMOUNTS:
            return Meaning(Kind.AND)
        case Kind.FILLER if Trait.COLON in token.traits and before.kind is not Kind.UNKNOWN:
            return Meaning(Kind.BREAK) if after.kind in INQUIRY or before.kind is Kind.CHATTER else None
        case Kind.BUT:
            return Meaning(Kind.EXCEPT if before.kind is Kind.ALL or is_campaign_noun(before) else Kind.BREAK)
        case Kind.CONDITION if Trait.ONLY in token.traits and after.kind in _LISTED and not is_order:  # 只要点击
            return Meaning(Kind.FILLER)
        case Kind.MONTH_MARK if after.kind is Kind.BUDGET:  # 月预算, where no date has taken the 月
            return Meaning(Kind.SUBJECT, "goal")
        case Kind.CHATTER if token.text == "WoW":
            return Meaning(Kind.SUBJECT, "period_on_period")
        case Kind.THIS:
            return Meaning(Kind.PRONOUN, "vague")
        case Kind.SUPERLATIVE:  # 最烧钱
            return Meaning(Kind.RANK, "highest") if after.kind is Kind.METRIC else Meaning(Kind.UNSUPPORTED, "advice")
        case Kind.DIMENSION if token.value == "campaign" and before.kind not in (Kind.WHICH, Kind.BY):
            return Meaning(Kind.FILLER) if Kind.CAMPAIGN in (before.kind, after.kind) else None
    return _meaning_in_order(before, token, after)


def _meaning_in_order(before: Token, token: Token, after: Token) -> Meaning | None:
    match token.kind:
        case Kind.ACTION if token.value == "add" and before.kind is after.kind is Kind.CAMPAIGN:  # c1加上c2
            return Meaning(Kind.AND)
        case Kind.YES if Trait.WISH in token.traits and after.kind is Kind.ACTION:  # 可以关了
            return Meaning(Kind.REQUEST, "order")
        case Kind.HEDGE if Trait.WISH in token.traits and before.kind in (Kind.CAMPAIGN, Kind.BUDGET):  # "c1 can stop"
            return Meaning(Kind.REQUEST, "order")
        case Kind.BY if is_han(token.text) and before.kind in (Kind.EVERY, Kind.BUDGET):  # 每天按9500跑
            return Meaning(Kind.TO) if after.kind in (Kind.NUMBER, Kind.MONEY) else None
        case Kind.TO_DATE if before.kind is Kind.ACTION:  # 降到现在的八成
            return Meaning(Kind.TO)
        case Kind.NAMED if after.kind is Kind.CAMPAIGN:
            return Meaning(Kind.FILLER)
    return None


def _weak_meaning(before: Token, token: Token, after: Token) -> Meaning | None:
    follows_subject = before.kind in (Kind.CAMPAIGN, Kind.BUDGET, Kind.PRONOUN, Kind.EVERY)
    match token.kind:
        case Kind.NUMBER if before.kind not in (Kind.TO, Kind.BY):  # "the winter one"
            return Meaning(Kind.FILLER)
        case Kind.CONDITION if follows_subject or before is NOTHING or before.kind is Kind.FILLER:  # c1就停了吧
            return Meaning(Kind.FILLER)
        case Kind.BREAK if follows_subject and after.kind is Kind.ACTION:  # 预算顺便翻倍
            return Meaning(Kind.FILLER)
        case Kind.WHICH if after.kind is not before.kind and before.kind not in (Kind.METRIC, Kind.CHATTER):
            is_choice = after.kind in (Kind.DEVICE, Kind.AGE, Kind.CHANNEL)
            return None if is_choice else Meaning(Kind.CORRECTION if before.kind is Kind.BREAK else Kind.FILLER)
        case Kind.POSITION if before.kind is not Kind.BREAK and Trait.DEFINITE not in before.traits:  # "biggest first"
            return Meaning(Kind.FILLER)
        case Kind.SHOW if before.kind in AMOUNTS:  # 降到五千看看
            return Meaning(Kind.FILLER)
        case Kind.FUTURE if after.kind in _AFTER_NEXT and before.kind is not Kind.COPULA:  # "do c2 next"
            return Meaning(Kind.FOLLOW_UP)
        case Kind.LAST:  # 手机上
            return Meaning(Kind.FILLER)
    return None


def _clauses(tokens: Sequence[Token]) -> Iterator[Phrase]:
    """A question mark stays with the clause that it ends, and "because" with the one that it begins."""
    clause: list[Token] = []
    for index, token in enumerate(tokens):
        if token.kind is Kind.QUESTION_MARK:
            clause.append(token)
        is_end = token.kind in (Kind.BREAK, Kind.QUESTION_MARK, Kind.BECAUSE)
        if _is_second_thought(tokens, index):
            yield Phrase(tuple(clause))
            clause = [token]
        elif is_end or (token.kind is Kind.AND and clause and not _joins_a_list(tokens, index)):
            if clause:
                yield Phrase(tuple(clause))
            clause = [token] if token.kind is Kind.BECAUSE else []
        else:
            clause.append(token)
    if clause:
        yield Phrase(tuple(clause))


def _with_participles_settled(clause: Phrase) -> Phrase:
    """`I'd like it raised` asks for what `it was raised` tells of."""
    if not clause.has(Kind.PARTICIPLE):
        return clause
    is_wish = clause.has(Kind.REQUEST) and not clause.has(Kind.PAST, Kind.COPULA, *INQUIRY)
    kind = Kind.ACTION if is_wish else Kind.PAST
    return Phrase(tuple(replace(token, kind=kind) if token.kind is Kind.PARTICIPLE else token for token in clause))


def _with_wishes_settled(clause: Phrase) -> Phrase:
    """`I don't want it running` asks for a pause."""
    if not clause.says(Trait.UNWANTED) or clause.values(Kind.STATUS) != ["active"] or clause.has(Kind.ACTION):
        return clause
    pause = replace(clause.saying(Trait.UNWANTED)[0], kind=Kind.ACTION, value="pause")
    return Phrase((pause, *(token for token in clause if token.start > pause.start and token.kind is not Kind.STATUS)))


def _is_second_thought(tokens: Sequence[Token], index: int) -> bool:
    """`600 no 650`, with no commas."""
    if not 0 < index < len(tokens) - 1 or tokens[index].kind not in (Kind.NO, Kind.CORRECTION):
        return False
    rest = itertools.dropwhile(lambda token: token.kind in (Kind.NO, Kind.CORRECTION), tokens[index : index + 4])
    return tokens[index - 1].kind in AMOUNTS and next(rest, NOTHING).kind in AMOUNTS


def _joins_a_list(tokens: Sequence[Token], index: int) -> bool:
    behind, ahead = reversed(tokens[max(index - 3, 0) : index]), tokens[index + 1 : index + 4]
    left, right = (
        next((token.kind for token in side if token.kind is not Kind.FILLER), None) for side in (behind, ahead)
    )
    return left is right and left in _LISTED
