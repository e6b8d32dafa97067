"""Finds the request for a new campaign, and its name, which may be made of any words at all."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from adsteward.reading.atoms import is_han
from adsteward_intent.mentions import is_campaign_noun, is_plural_noun
from adsteward_intent.tokens import NOTHING, Kind, Phrase, Token, Trait

_CLAUSE_ENDS = (Kind.BREAK, Kind.BUT, Kind.QUESTION_MARK, Kind.BECAUSE)
_NAME_ENDS = (*_CLAUSE_ENDS, Kind.BUDGET, Kind.MONEY, Kind.CONDITION, Kind.FUTURE, Kind.NAMED, Kind.SINCE)
_LEAD_INS = (Kind.TO, Kind.AND, Kind.ARTICLE, Kind.PREPOSITION, Kind.REQUEST, Kind.DASH, Kind.EVERY, Kind.SOCIAL)
_SENTENCE_WORDS = (
    *(Kind.REQUEST, Kind.SPEAKER, Kind.OTHER_PERSON, Kind.PRONOUN, Kind.COPULA, Kind.HEDGE, Kind.NOT, Kind.PAST),
    *(Kind.CORRECTION, Kind.ALSO, Kind.EVERY, Kind.UNSUPPORTED, Kind.COMPARE, Kind.ASK, Kind.WHICH),
)
_SEPARATORS = (Kind.AND, Kind.BREAK)
_SUMS = (Kind.NUMBER, Kind.MONEY)
_REACH = 40
"""How many tokens a name, or the way to it, may take."""


def mark_new_campaigns(tokens: Sequence[Token], text: str) -> list[Token]:
    """Turns the verb into NEW_CAMPAIGN, with the fewest campaigns that it asks for, and each name into NEW_NAME."""
    marked: list[Token] = []
    index, is_series, speaks_of_copy = 0, False, any(Trait.CLONE in token.traits for token in tokens)
    while index < len(tokens):
        token = tokens[index]
        ahead = tokens[index + 1 : index + _REACH]
        if _opens(token, marked[-3:], ahead):
            span, is_series, counted = _find_name(ahead), _is_series(ahead), _count_length(ahead)
            count = max(ahead[0].number * counted, Decimal(1 + is_series))
            marked.append(Token(Kind.NEW_CAMPAIGN, token.start, token.end, token.text, number=count))
            if span:
                ahead, span, index = ahead[counted:], range(span.start - counted, span.stop - counted), index + counted
        elif span := _next_in_series(token, marked, ahead, is_series):
            marked += [token, Token(Kind.NEW_CAMPAIGN, token.end, token.end)]
        else:
            is_copy = speaks_of_copy and any(Trait.CLONE in word.traits for word in marked[-_REACH:])
            if (
                is_copy
                and Trait.NAMING in token.traits
                and not any(word.kind is Kind.NEW_NAME for word in marked[-_REACH:])
            ):
                token = replace(token, kind=Kind.NAMED)  # "clone c2 as Spring"
            marked.append(token)
            is_naming = token.kind is Kind.NAMED and (is_copy or not _names_old_campaign(ahead))
            span = _name_from(ahead, 0) if is_naming else None
        index += 1
        if span:
            first, last = ahead[span.start], ahead[span.stop - 1]
            name = text[first.start : last.end]
            name = name[1:-1].strip() if len(span) == 1 and first.value == "quoted" else name
            doubt = "wordy" if _is_wordy(ahead[span.start : span.stop]) else ""
            marked += [*_without_purpose(ahead[: span.start]), Token(Kind.NEW_NAME, first.start, last.end, name, doubt)]
            index += span.stop
    return marked


def _without_purpose(lead: Sequence[Token]) -> list[Token]:
    """In "a campaign for Black Friday, called BF", what it is for changes nothing."""
    noun = next((at for at, token in enumerate(lead) if is_campaign_noun(token)), len(lead))
    if not Phrase(tuple(lead)).has(Kind.NAMED) or not any(token.value == "for" for token in lead[noun + 1 : noun + 2]):
        return list(lead)
    end = next((at for at in range(noun, len(lead)) if lead[at].kind in (Kind.NAMED, *_CLAUSE_ENDS)), len(lead))
    return [token for at, token in enumerate(lead) if not (noun < at < end and token.kind is Kind.UNKNOWN)]


def _is_series(ahead: Sequence[Token]) -> bool:
    """`Two new campaigns`, or 两个计划."""
    noun = next((at for at, token in enumerate(ahead[:4]) if is_campaign_noun(token)), None)
    return noun is not None and (is_plural_noun(ahead[noun]) or _count_length(ahead) > 0)


def _count_length(ahead: Sequence[Token]) -> int:
    """How many tokens say how many campaigns."""
    first = ahead[0]
    is_count = Trait.BOTH in first.traits or (first.kind is Kind.NUMBER and 1 < first.number < 10)
    return int(is_count and any(map(is_campaign_noun, ahead[1:4])))


def _next_in_series(separator: Token, marked: Sequence[Token], ahead: Sequence[Token], is_series: bool) -> range | None:
    """Once a new campaign has its budget, the next name with an amount is another."""
    if separator.kind not in _SEPARATORS or not ahead or ahead[0].kind in _SEPARATORS:
        return None
    parts = [token.kind for token in marked[-_REACH:] if token.kind in (Kind.NEW_CAMPAIGN, Kind.NEW_NAME, *_SUMS)]
    if len(parts) < 3 or parts[-3:-1] != [Kind.NEW_CAMPAIGN, Kind.NEW_NAME] or parts[-1] not in _SUMS:
        return None
    clause = ahead[: next((at for at, word in enumerate(ahead) if word.kind in _CLAUSE_ENDS), len(ahead))]
    named = next((at + 1 for at, token in enumerate(clause[:4]) if token.kind is Kind.NAMED), 0)
    is_another = named and clause[0].kind in (Kind.NUMBER, Kind.PARTICLE, Kind.ARTICLE)  # "and one called Fall"
    if not (is_series or is_another) or not (span := _name_from(clause, named)):
        return None
    is_order = any(word.mention.exact or word.kind is Kind.PRONOUN for word in clause[: span.stop]) or (
        clause[0].kind in (Kind.ACTION, Kind.LIGHT_VERB, Kind.REQUEST) and not clause[0].text.istitle()
    )
    return span if not is_order and any(word.kind in _SUMS for word in ahead[span.stop : span.stop + 6]) else None


def _names_old_campaign(ahead: Sequence[Token]) -> bool:
    return bool(ahead) and ahead[0].mention.exact


def _opens(token: Token, behind: Sequence[Token], ahead: Sequence[Token]) -> bool:
    if token.kind not in (Kind.ACTION, Kind.LIGHT_VERB, Kind.NEW) or not ahead:
        return False
    clause = ahead[: next((at for at, word in enumerate(ahead) if word.kind in _CLAUSE_ENDS), len(ahead))]
    has_noun = any(is_campaign_noun(word) or word.kind is Kind.NAMED for word in clause)
    if token.value == "create":
        is_other = any(word.text.islower() and Trait.WRITE_UP in word.traits for word in clause[:4])  # "a daily report"
        is_other |= any(Trait.WEEKLY in word.traits or Trait.DAILY in word.traits for word in clause)
        return has_noun or (not is_other and any(word.kind in (Kind.BUDGET, Kind.EVERY, Kind.NAMED) for word in ahead))
    if token.kind is Kind.NEW:
        is_old = any(Trait.DEFINITE in word.traits for word in behind[-1:])
        is_object = any(word.kind in (Kind.ACTION, Kind.NEW_CAMPAIGN, Kind.SHOW, Kind.ASK) for word in behind)
        return is_campaign_noun(ahead[0]) and not is_old and not is_object
    is_indefinite = ahead[0].kind in (Kind.ARTICLE, Kind.NEW) or ahead[0].value == "more"
    is_indefinite |= bool(_count_length(ahead)) and ahead[1].kind is Kind.NEW
    is_about_money = any(word.kind in (Kind.NUMBER, Kind.MONEY, Kind.SHARE) for word in ahead[1:2])
    can_create = token.kind is Kind.LIGHT_VERB or token.value in ("add", "resume", "set")
    return can_create and is_indefinite and has_noun and not is_about_money


def _find_name(ahead: Sequence[Token]) -> range | None:
    """After "called"; else after "campaign"; else before it."""
    for at, token in enumerate(ahead):
        if token.kind is Kind.NAMED:
            return _name_from(ahead, at + 1)
        if token.value == "quoted":
            return range(at, at + 1)
        if token.kind is Kind.ACTION and token.value == "create":
            break
    places = range(_count_length(ahead), len(ahead))
    start = next((at for at in places if ahead[at].kind not in (Kind.ARTICLE, Kind.NEW)), len(ahead))
    if start and ahead[start - 1].kind is Kind.NEW and ahead[start - 1].text.istitle():  # New Year
        start -= 1
    noun = next((at for at, token in enumerate(ahead) if is_campaign_noun(token) or token.kind in _NAME_ENDS), None)
    if noun is None or not is_campaign_noun(ahead[noun]):
        return _name_from(ahead, start)
    return _name_from(ahead[:noun], start) or _name_from(ahead, noun + 1 + _is_comma(ahead, noun + 1))


def _is_comma(tokens: Sequence[Token], at: int) -> bool:
    return at < len(tokens) and tokens[at].value in (",", "，")


def _name_from(tokens: Sequence[Token], start: int) -> range | None:
    start += _complaint_length(tokens[start:])
    while start < len(tokens) and _comes_before_name(tokens[start]):
        start += 1
    if start < len(tokens) and tokens[start].value == "quoted":
        return range(start, start + 1)
    end = next((at for at in range(start, len(tokens)) if _ends_name(tokens, at)), len(tokens))
    while end > start and _is_lead_in(tokens[end - 1]):
        end -= 1
    is_amount = end == start + 1 and tokens[start].kind is Kind.NUMBER
    return range(start, end) if end > start and not is_amount else None


def _comes_before_name(token: Token) -> bool:
    is_courtesy = token.kind in (Kind.REQUEST, Kind.SOCIAL) and token.text.islower()
    return is_courtesy or token.kind is Kind.DASH or _only_introduces(token)


def _is_wordy(name: Sequence[Token]) -> bool:
    """Whether it may have run on into the sentence around it. A capital letter shows that a word belongs."""
    plain = [token for token in name if token.text.islower() or (len(token.text) > 1 and is_han(token.text))]
    words, first = Phrase(tuple(plain)), Phrase(tuple(token for token in plain[:1] if token is name[0]))
    is_description = first.has(Kind.DIMENSION) or first.says(Trait.DEFINITE, Trait.LIKENESS)
    is_sentence = (
        is_description or words.has(*_SENTENCE_WORDS) or words.says(Trait.ONLY) or Phrase(tuple(name)).says(Trait.COLON)
    )
    is_sentence |= any(before.text == "on" and token.kind is Kind.PERIOD for before, token in itertools.pairwise(name))
    return words.says(Trait.DEFERRAL) or (len(name) > 1 and is_sentence)


def _complaint_length(tokens: Sequence[Token]) -> int:
    """In 名字打错了，是春季 and "the name is wrong, it's Spring", the name comes after the complaint."""
    end = next((at for at, token in enumerate(tokens) if token.kind in _CLAUSE_ENDS), len(tokens))
    said = Phrase(tuple(tokens[:end]))
    if not (said.has(Kind.CORRECTION) and said.only(Kind.CORRECTION, Kind.COPULA, Kind.PAST)):
        return 0
    lead = (Kind.COPULA, Kind.CORRECTION, Kind.NAMED, Kind.PRONOUN, Kind.ACTION, Kind.TENTHS, Kind.TO)
    after = next((at for at in range(end + 1, len(tokens)) if tokens[at].kind not in lead), len(tokens))
    return after if after > end + 1 else len(tokens)


def _is_lead_in(token: Token) -> bool:
    return (
        (token.kind in _LEAD_INS or Trait.INSTEAD in token.traits) and not token.text.istitle()
    ) or _only_introduces(token)


def _only_introduces(token: Token) -> bool:
    return Trait.INTRODUCES in token.traits and not token.text.istitle()


def _ends_name(tokens: Sequence[Token], at: int) -> bool:
    before, token, after = (tokens[index] if 0 <= index < len(tokens) else NOTHING for index in (at - 1, at, at + 1))
    if token.kind is Kind.NUMBER:
        is_introduced = before.kind in (Kind.TO, Kind.EVERY) or _only_introduces(before)
        is_labelled = after.kind is Kind.EVERY or (after.kind is Kind.BUDGET and _is_last_number(tokens, at))
        return is_introduced or (is_labelled and _is_last_number(tokens, at))
    if token.kind is Kind.AND:
        return after.kind in (Kind.ACTION, Kind.LIGHT_VERB, Kind.ALSO, Kind.SHOW) and not after.text.istitle()
    if token.kind in (Kind.CONDITION, Kind.FUTURE):  # "After Dark" and 节后促销 are names
        return token.text.islower() or (len(token.text) > 1 and not token.text.isascii())
    is_other_budget = token.kind is Kind.UNSUPPORTED and token.value == "long_budget"
    is_other_budget |= token.kind is Kind.SUBJECT and token.value == "goal" and not token.text.istitle()
    is_other_budget |= token.kind is Kind.MONTH_MARK and after.kind is Kind.BUDGET
    return token.kind in _NAME_ENDS or is_other_budget or (Trait.LINK in token.traits and is_campaign_noun(after))


def _is_last_number(tokens: Sequence[Token], at: int) -> bool:
    return not any(token.kind in (Kind.NUMBER, Kind.MONEY) for token in tokens[at + 1 : at + 5])
