"""Cuts a message into tokens.

Chinese has no spaces, and a campaign's name may hold any word, so readings overlap. Every reading of every stretch has
a cost, and the cheapest path through the message wins: few tokens, and as few unknown ones as can be.
"""

import re
from collections.abc import Iterator
from functools import cache

from adsteward.reading import numerals
from adsteward.reading.atoms import Atom, is_han, split
from adsteward_intent.directory import Directory, Words
from adsteward_intent.tokens import GLUE, Kind, Token, Trait
from adsteward_intent.vocabulary import vocabulary

# The costs of readings.
MARK = 10
CAMPAIGN_ID, WHOLE_NAME, PART_OF_NAME = 89, 90, 95
WORD, FILLER = 100, 101
LONE_CHARACTER = 103
"""One Chinese character, which is likelier to belong to a longer word."""
MISSPELT_NAME = 105
SHADOWED = 110
"""A name that is also a word of the vocabulary, or a weekday that overlaps one."""
UNKNOWN = 150
COMMON_PHRASE = 210
"""One of no known meaning, which gives way to two words that have one."""
STOLEN = 310
"""A phrase with a word that belongs to its neighbour."""

_CAMPAIGN_ID = re.compile(r"c\d+")
PART_ID = re.compile(r"[ag]\d+")
_DIGIT_DATE = re.compile(r"\d+[-/]\d+([-/]\d+)?|\d+\.\d+\.\d+")
_QUOTES = {'"': '"', "'": "'", "“": "”", "「": "」", "『": "』", "《": "》", "【": "】"}
_LONGEST_QUOTE = 60
# A campaign that is called just "Search" wins over the channel. One called "Today" must be quoted.
_YIELD_TO_NAMES = (Kind.CHANNEL, Kind.DEVICE, Kind.CHATTER, Kind.SUBJECT, Kind.UNSUPPORTED, Kind.UNKNOWN)
_UNITS = (Kind.UNIT, Kind.MONTH_MARK, Kind.WEEKDAY, Kind.WEEKEND, Kind.NUMERAL)
_DATES = (Kind.DAYS_AGO, Kind.LAST, Kind.BEFORE_LAST, Kind.EARLIER, Kind.PREVIOUS)

Reading = tuple[int, int, Token]
"""Where it ends, what it costs, and what it is."""


def lex(text: str, directory: Directory) -> list[Token]:
    return _Lexer(text, directory).cheapest_path()


@cache
def _plain(kind: Kind, value: str) -> Token:
    """For a meaning of the vocabulary."""
    return Token(kind, value=value)


class _Lexer:
    def __init__(self, text: str, directory: Directory) -> None:
        self.text = text
        self.directory = directory
        self.vocabulary = vocabulary()
        self.atoms = split(text)
        self.words = [self._mended(atom.text) for atom in self.atoms]
        self.meanings = [self.vocabulary.meanings.get((word,)) for word in self.words]

    def cheapest_path(self) -> list[Token]:
        best: dict[int, tuple[int, int, Token]] = {}
        for start in range(len(self.atoms)):
            so_far = best[start][0] if start else 0
            for end, cost, token in self._readings(start):
                if end not in best or so_far + cost < best[end][0]:
                    best[end] = (so_far + cost, start, token)
        tokens, end = [], len(self.atoms)
        while end:
            _, start, token = best[end]
            first, last = self.atoms[start].start, self.atoms[end - 1].end
            typed, traits = self.text[first:last], self._traits(start, end)
            tokens.append(Token(token.kind, first, last, typed, token.value, token.number, None, token.mention, traits))
            end = start
        return tokens[::-1]

    def _traits(self, start: int, end: int) -> frozenset[Trait]:
        words, known = tuple(self.words[start:end]), self.vocabulary.traits
        if words == ("'s",):  # an atom only after a word, so no vocabulary file can spell it
            return frozenset({Trait.LINK})
        return known.get(words) or known.get(tuple(word for word in words if word != "-"), frozenset())

    def _readings(self, start: int) -> Iterator[Reading]:
        word = self.words[start]
        for end, number in (*numerals.figures_at(self.atoms, start), *numerals.words_at(self.meanings, start)):
            yield end, WORD + is_han(word), Token(Kind.NUMBER, number=number)
        for end, (kind, value) in self.vocabulary.phrases_at(self.words, start):
            yield end, self._cost(kind, start, end), _plain(kind, value)
        yield from self._names(start)
        if word in _QUOTES:
            yield from self._quotation(start)
        if _CAMPAIGN_ID.fullmatch(word):
            yield start + 1, CAMPAIGN_ID, Token(Kind.CAMPAIGN, value="id", mention=self.directory.with_id(word))
        elif PART_ID.fullmatch(word):
            yield start + 1, WORD, Token(Kind.PART, value=word)
        elif word.startswith("apr_"):
            yield start + 1, WORD, Token(Kind.APPROVALS, value=word)
        elif _DIGIT_DATE.fullmatch(word):
            yield start + 1, WORD, Token(Kind.DIGIT_DATE, value=word)
        elif word[0].isalnum():
            yield start + 1, UNKNOWN, _plain(Kind.UNKNOWN, "common" if self.vocabulary.inflects(word) else "")
        elif self.meanings[start] is None:
            yield start + 1, MARK, _plain(Kind.FILLER, "")

    def _cost(self, kind: Kind, start: int, end: int) -> int:
        if end == start + 1 and is_han(self.words[start]) and kind not in GLUE:
            return LONE_CHARACTER
        if kind is Kind.UNKNOWN and end > start + 1 and not self._traits(start, end):
            return COMMON_PHRASE
        if kind is Kind.SUBJECT and self._follows_date_word(start):
            return STOLEN
        if kind is Kind.WEEKDAY and self._runs_on(end):
            return SHADOWED
        if self._steals_a_word(kind, start, end):
            return STOLEN
        return FILLER if kind is Kind.FILLER else WORD

    def _steals_a_word(self, kind: Kind, start: int, end: int) -> bool:
        """手机上上周 is last week on phones, and "came last week" is no ranking."""
        is_before_unit = any(meaning.kind in _UNITS for _, meaning in self.vocabulary.phrases_at(self.words, end))
        if kind is Kind.BEFORE_LAST or (kind is Kind.LAST and not is_before_unit):
            return Trait.SURFACE in self.vocabulary.traits.get(tuple(self.words[max(start - 2, 0) : start]), ())
        is_before_count = "".join(self.words[end : end + 1]).isdigit()
        last = self.meanings[end - 1]
        if kind is Kind.METRIC and end > start + 1 and last is not None and last.kind is Kind.COMPARE:  # 点击比昨天
            return any(meaning.kind in _DATES for _, meaning in self.vocabulary.phrases_at(self.words, end))
        ends_with_last = end > start + 1 and last is not None and last.kind is Kind.LAST
        return kind in (Kind.RANK, Kind.ALSO) and ends_with_last and (is_before_unit or is_before_count)

    def _follows_date_word(self, start: int) -> bool:
        """The 月 of 上月环比 belongs to 上."""
        first, before = self.meanings[start], self.meanings[start - 1] if start else None
        is_dated = before is not None and before.kind in (Kind.LAST, Kind.THIS, Kind.NUMERAL, Kind.ARTICLE)
        is_dated |= start > 0 and self.words[start - 1].isdigit()
        return is_han(self.words[start]) and first is not None and first.kind in _UNITS and is_dated

    def _runs_on(self, end: int) -> bool:
        """Whether a weekday's last character may begin the next word: 上周一共 is not last Monday."""
        following = next((meaning.kind for meaning in self.meanings[end : end + 1] if meaning), None)
        others = (*self.vocabulary.phrases_at(self.words, end - 1), *numerals.figures_at(self.atoms, end - 1))
        is_word = any(other > end for other, _ in others)
        return is_han(self.words[end - 1]) and following is not Kind.TO_DATE and (is_word or following is Kind.ARTICLE)

    def _names(self, start: int) -> Iterator[Reading]:
        for end, words, mention in self.directory.mentions_at(self.words, start):
            token = Token(Kind.CAMPAIGN, mention=mention)
            if mention.exact:
                meaning = self.vocabulary.meanings.get(words)
                yield end, WHOLE_NAME if not meaning or meaning.kind in _YIELD_TO_NAMES else SHADOWED, token
            elif self._is_distinctive(words):
                yield end, PART_OF_NAME, token
        if is_han(self.words[start]):
            for end, words, mention in self.directory.misspelt_at(self.words, start):
                is_meant = self.vocabulary.spells(tuple(self.words[start:end]))
                if not is_meant and (mention.exact or self._is_distinctive(words)):
                    yield end, MISSPELT_NAME, Token(Kind.CAMPAIGN, mention=mention)

    def _is_distinctive(self, words: Words) -> bool:
        """Whether a part of a name says enough to stand for it."""
        if not (words[0][0].isalnum() and words[-1][0].isalnum()):
            return False
        meanings = self.vocabulary.meanings
        if any(map(is_han, words)):
            kinds = [meaning.kind if (meaning := meanings.get((word,))) else None for word in words]
            is_glue = (kinds[0] is Kind.FILLER and len(words) == 2) or GLUE.issuperset(kinds)
            # The 再 of 双11大促再加500 does not begin 再营销.
            overruns = kinds[-1] and self.directory.ends_name(words[:-1]) and not self.directory.ends_name(words)
            return len(words) > 1 and not is_glue and not overruns and not self.vocabulary.spells(words)
        return any(len(word) > 2 and word.isalpha() and not self.vocabulary.knows(word) for word in words)

    def _quotation(self, start: int) -> Iterator[Reading]:
        closing = _QUOTES[self.words[start]]
        ahead = self.words[start + 2 : start + _LONGEST_QUOTE]
        if closing in ahead and not self._is_apostrophe(self.atoms[start]):
            end = start + 2 + ahead.index(closing)
            quoted = self.text[self.atoms[start].end : self.atoms[end].start].strip()
            if quoted:
                yield end + 1, WORD, Token(Kind.CAMPAIGN, value="quoted", mention=self.directory.named(quoted))

    def _is_apostrophe(self, atom: Atom) -> bool:
        before = self.text[atom.start - 1 : atom.start]
        return atom.text == "'" and before.isascii() and before.isalnum()

    def _mended(self, word: str) -> str:
        if not (3 <= len(word) <= 30 and word.isalpha()) or word in self.vocabulary.words or self.directory.uses(word):
            return word
        if names := self.directory.speller.guesses(word):
            return names[0] if len(names) == 1 else word
        guesses = self.vocabulary.speller.guesses(word) if len(word) > 3 else []
        meanings = {self.vocabulary.meanings.get((guess,)) for guess in guesses}
        if {meaning.kind for meaning in meanings if meaning} == {Kind.ACTION} and word.endswith(("s", "ed")):
            # "stops" and "slashed" tell of a change, and do not ask for one
            return guesses[0] if len(word) < len(guesses[0]) else word
        return guesses[0] if len(meanings) == 1 else word
