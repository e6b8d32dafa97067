"""The typed pieces of a message."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum, auto
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from adsteward.periods import Period


class Kind(StrEnum):
    """Most kinds are keys of the vocabulary files, which show what they mean."""

    # Words that carry no request
    FILLER = auto()
    CHATTER = auto()
    UNKNOWN = auto()
    ARTICLE = auto()
    SPEAKER = auto()
    OTHER_PERSON = auto()
    SOCIAL = auto()

    # Structure
    BREAK = auto()
    QUESTION_MARK = auto()
    AND = auto()
    BUT = auto()
    BECAUSE = auto()
    ALSO = auto()
    FOLLOW_UP = auto()
    PREPOSITION = auto()
    TO = auto()
    FROM = auto()
    BY = auto()
    EXCEPT = auto()

    # Mood
    REQUEST = auto()
    COPULA = auto()
    NOT = auto()
    KEEP = auto()
    CONDITION = auto()
    HEDGE = auto()
    PAST = auto()
    DONE = auto()
    FUTURE = auto()
    QUESTION = auto()
    WHICH = auto()
    ASK = auto()
    SHOW = auto()

    # Answers and proposals
    YES = auto()
    NO = auto()
    CORRECTION = auto()
    CANCEL = auto()
    APPROVE = auto()
    APPROVALS = auto()

    # Campaigns
    CAMPAIGN = auto()
    PRONOUN = auto()
    POSITION = auto()
    ALL = auto()
    STATUS = auto()
    BUDGET = auto()
    DETAIL = auto()
    PART = auto()
    """The id of an ad group or an ad."""

    # Changes
    ACTION = auto()
    PARTICIPLE = auto()
    IDIOM = auto()
    LIGHT_VERB = auto()
    PARTICLE = auto()
    NEW = auto()
    NAMED = auto()
    NEW_CAMPAIGN = auto()
    NEW_NAME = auto()

    # Reports
    METRIC = auto()
    RATIO = auto()
    OVERVIEW = auto()
    DIMENSION = auto()
    EVERY = auto()
    DEVICE = auto()
    CHANNEL = auto()
    AGE = auto()
    RANK = auto()
    SUPERLATIVE = auto()
    LIMIT = auto()
    COMPARE = auto()
    AVERAGE = auto()
    SUBJECT = auto()
    UNSUPPORTED = auto()

    # Quantities, and their parts
    NUMBER = auto()
    MONEY = auto()
    SHARE = auto()
    FACTOR = auto()
    NUMERAL = auto()
    SCALE = auto()
    FRACTION = auto()
    CURRENCY = auto()
    PERCENT = auto()
    PERCENT_OF = auto()
    TENTHS = auto()
    DISCOUNT = auto()
    TIMES = auto()
    PLUS = auto()
    DASH = auto()
    AGE_MARK = auto()
    OR_OLDER = auto()
    OLDER_THAN = auto()

    # Periods, and their parts
    PERIOD = auto()
    COMING_DAY = auto()
    UNCLEAR_PERIOD = auto()
    ALL_TIME = auto()
    DIGIT_DATE = auto()
    DAYS_AGO = auto()
    EARLIER = auto()
    CURRENT = auto()
    PREVIOUS = auto()
    THIS = auto()
    LAST = auto()
    RECENT = auto()
    FRONT = auto()
    BEFORE_LAST = auto()
    AGO = auto()
    SINCE = auto()
    TO_DATE = auto()
    UNIT = auto()
    WEEKDAY = auto()
    WEEKEND = auto()
    MONTH = auto()
    QUARTER = auto()
    MONTH_MARK = auto()
    DAY_MARK = auto()
    ORDINAL_MARK = auto()


class Trait(StrEnum):
    """A shade of meaning that a word has besides its kind. The `traits` table of a vocabulary file explains each."""

    DEFINITE = auto()
    LINK = auto()
    COLON = auto()
    OF = auto()
    PLACE = auto()
    SURFACE = auto()
    BETWEEN = auto()
    ALTERNATIVE = auto()
    RECIPIENT = auto()
    INTRODUCES = auto()
    WEAK = auto()
    INTERNATIONAL = auto()
    PLURAL = auto()
    SOME = auto()
    BOTH = auto()
    REST = auto()
    TOTAL = auto()
    CUMULATIVE = auto()
    SHARED = auto()
    WHOLE = auto()
    PRICE = auto()
    HOW = auto()
    QUANTITY = auto()
    MONEY = auto()
    RATE = auto()
    PER = auto()
    WAITING = auto()
    HIGHEST = auto()
    LOWEST = auto()
    BEST = auto()
    WORST = auto()
    DEAREST = auto()
    CHEAPEST = auto()
    FOLD = auto()
    WISH = auto()
    GO_AHEAD = auto()
    AGAIN = auto()
    CLOCK = auto()
    GENERATION = auto()
    CONTRAST = auto()
    SWAP = auto()
    INSTEAD = auto()
    APOLOGY = auto()
    SHRUG = auto()
    ASSENT = auto()
    OKAY = auto()
    CONSENT = auto()
    PRAISE = auto()
    OBJECTION = auto()
    RESERVATION = auto()
    DEFERRAL = auto()
    UNDECIDED = auto()
    ONLY = auto()
    SAME_AMOUNT = auto()
    SEQUENCE = auto()
    ANALYSIS = auto()
    REMEMBER = auto()
    RECALL = auto()
    ERASE = auto()
    MEMORIES = auto()
    CHATS = auto()
    DOCUMENTS = auto()
    LIBRARY = auto()
    DISCUSSED = auto()
    SEARCH = auto()
    TELLS = auto()
    HOW_TO = auto()
    RULE = auto()
    UNWANTED = auto()
    ADDITION = auto()
    INCLUSION = auto()
    TOPIC = auto()
    RETENTION = auto()
    ABORT = auto()
    LIKENESS = auto()
    COMPARATIVE = auto()

    # Setting up
    IMPORTING = auto()
    CONNECTING = auto()
    INVITING = auto()

    # Analyses
    WASTE = auto()
    UNCONVERTED = auto()
    LIMITED = auto()
    WORN = auto()
    UNUSUAL = auto()
    PROFITABLE = auto()
    SIGNIFICANT = auto()
    DAILY = auto()
    WEEKLY = auto()
    WRITE_UP = auto()
    BLENDED = auto()
    REMAINDER = auto()
    ENOUGH = auto()
    MONTH_END = auto()
    CEILING = auto()
    DESERVING = auto()
    FUNDS = auto()
    SCALING = auto()
    PIECE = auto()
    AHEAD = auto()
    SCANT = auto()
    WHETHER = auto()
    TEMPO = auto()
    USELESS = auto()
    EXCLUSION = auto()
    TRACKING = auto()
    FAULTY = auto()
    SOUND = auto()
    MOVED = auto()
    DIFFERENCE = auto()
    AGAINST = auto()
    AGAINST_LAST = auto()
    APART = auto()
    TUNE = auto()
    TARGETING = auto()
    EVENLY = auto()

    # Schedules
    COMING = auto()
    UNTIL = auto()
    THROUGH = auto()
    NOW = auto()
    TIMELESS = auto()
    ONSET = auto()

    # Settings
    CLONE = auto()
    NAMING = auto()
    BID_TARGET = auto()
    OF_COST = auto()
    OF_RETURN = auto()
    REMOVAL = auto()
    MATCH_TYPE = auto()

    # Undoing
    UNDO = auto()
    RESTORE = auto()
    RESUMES_OR_RESTORES = auto()
    EDIT = auto()

    # History and delivery
    WHO = auto()
    WHEN = auto()
    CHANGELOG = auto()
    LACKING = auto()
    DELIVERY = auto()
    STALLED = auto()
    AD_REVIEW = auto()
    VERDICT = auto()

    # Safety nets
    EMERGENCY = auto()
    KILL_SWITCH = auto()
    STOP_LOSS = auto()
    MANDATE = auto()
    HABIT = auto()
    WHATEVER = auto()
    REVERSED = auto()


AMOUNTS = frozenset({Kind.NUMBER, Kind.MONEY, Kind.SHARE, Kind.FACTOR})
FIGURES = frozenset({Kind.METRIC, Kind.RATIO, Kind.OVERVIEW})
FINDINGS = (Trait.WASTE, Trait.UNCONVERTED, Trait.LIMITED, Trait.WORN, Trait.UNUSUAL, Trait.PROFITABLE)
"""What an analysis may find of a campaign or an ad."""
INQUIRY = frozenset({Kind.ASK, Kind.WHICH, Kind.SHOW})
GLUE = frozenset({Kind.FILLER, Kind.ARTICLE, Kind.SPEAKER, Kind.REQUEST, Kind.PREPOSITION, Kind.SOCIAL, Kind.DONE})
"""What may stand around an answer or a fragment without adding to it."""


class Meaning(NamedTuple):
    kind: Kind
    value: str = ""


@dataclass(frozen=True, slots=True)
class Mention:
    """The campaigns that some words may refer to."""

    ids: tuple[str, ...]
    """The best reading. One id, unless the words are ambiguous or plural; none for an unknown name."""
    family: tuple[str, ...]
    """Every campaign whose name holds the words."""
    exact: bool = False
    """An id or a whole name."""
    plural: bool = False

    @property
    def settled(self) -> bool:
        return len(self.ids) == 1 or (self.plural and bool(self.ids))


NO_MENTION = Mention((), ())
NO_TRAITS = frozenset[Trait]()


@dataclass(frozen=True, slots=True)
class Token:
    kind: Kind
    start: int = 0
    end: int = 0
    """Offsets into the message as it was typed."""
    text: str = ""
    value: str = ""
    number: Decimal = Decimal(0)
    period: Period | None = None
    mention: Mention = NO_MENTION
    traits: frozenset[Trait] = NO_TRAITS

    @property
    def is_strange(self) -> bool:
        """Whether it is unknown even as an ordinary word, and so may be a name."""
        return self.kind is Kind.UNKNOWN and (self.value != "common" or (self.start > 0 and self.text.istitle()))


_KIND, _TRAITS = attrgetter("kind"), attrgetter("traits")


class Phrase:
    """A run of tokens: a clause, or a whole message."""

    def __init__(self, tokens: tuple[Token, ...]) -> None:
        self.tokens = tokens
        self.kinds = frozenset(map(_KIND, tokens))
        self.traits = NO_TRAITS.union(*map(_TRAITS, tokens))

    def __iter__(self) -> Iterator[Token]:
        return iter(self.tokens)

    def __add__(self, other: "Phrase") -> "Phrase":
        return Phrase(self.tokens + other.tokens)

    @cached_property
    def names(self) -> frozenset[str]:
        """Its kinds, its traits and each `kind:value`, as cues name them."""
        return self.traits.union(self.kinds, [f"{token.kind}:{token.value}" for token in self.tokens if token.value])

    def has(self, *kinds: Kind) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def says(self, *traits: Trait) -> bool:
        return not self.traits.isdisjoint(traits)

    def saying(self, *traits: Trait) -> list[Token]:
        return [token for token in self.tokens if not token.traits.isdisjoint(traits)]

    @property
    def is_polite(self) -> bool:
        """Whether its question is a request: "could you pause c1?"."""
        return "ask" in self.values(Kind.REQUEST)

    def only(self, *kinds: Kind) -> bool:
        """Whether it holds nothing but these and glue."""
        return not self.kinds.difference(GLUE, kinds)

    def all(self, *kinds: Kind) -> list[Token]:
        return [token for token in self.tokens if token.kind in kinds] if not self.kinds.isdisjoint(kinds) else []

    def values(self, *kinds: Kind) -> list[str]:
        if self.kinds.isdisjoint(kinds):
            return []
        return list(dict.fromkeys([token.value for token in self.tokens if token.kind in kinds]))

    def affirmed(self) -> "Phrase":
        """Without what follows "not" or "except"."""
        return Phrase(tuple(token for before, token in self.pairs() if before.kind not in (Kind.NOT, Kind.EXCEPT)))

    def pairs(self) -> Iterator[tuple[Token, Token]]:
        """Each token but the fillers, after the one before it."""
        return pairwise(self._meaningful)

    @cached_property
    def _meaningful(self) -> list[Token]:
        return [NOTHING, *(token for token in self.tokens if token.kind not in (Kind.FILLER, Kind.ARTICLE))]


NOTHING = Token(Kind.BREAK)
"""Stands for what lies beyond either end of a phrase, and for an optional part that is absent."""
