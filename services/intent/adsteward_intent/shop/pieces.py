"""Cuts a request into the words that shape it, and the name or theme between them, which may hold any word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache, lru_cache

from adsteward.reading.atoms import split
from adsteward_intent.lexer import PART_ID
from adsteward_intent.message import Message
from adsteward_intent.tokens import Phrase
from adsteward_intent.vocabulary import Spelling, entries

LONGEST_PHRASE = 6

_CREATIVE_ID = re.compile(r"(?<![a-z0-9])(?:crv_[0-9a-f]{26}|cr\d+)(?![a-z0-9])", re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]+"|“[^”]+”|「[^」]+」|《[^》]+》')
_MARKS = frozenset(".,，。!?:、")


class Role(StrEnum):
    """But for the ids, `QUOTED` and `OTHER`, each is a key of the files in vocabulary/shop."""

    OTHER = auto()
    QUOTED = auto()
    GROUP_ID = auto()
    AD_ID = auto()
    STUDIO_ID = auto()

    POLITE = auto()
    SMALL = auto()
    FOR = auto()
    OF = auto()
    TO = auto()
    BY = auto()
    IN = auto()
    IT = auto()
    IS = auto()
    OBJECT = auto()

    MAKE = auto()
    AD = auto()
    PICTURE = auto()
    SUCCESSOR = auto()
    PLACEMENT = auto()
    GROUP = auto()
    SAYING = auto()
    BIND = auto()

    PRODUCT = auto()
    SHOW = auto()
    FIND = auto()
    LEFT = auto()
    SET = auto()
    MOVE = auto()
    UNIT = auto()
    FIELD = auto()
    AVAILABILITY = auto()
    LISTING = auto()
    STATUS = auto()
    LACKS = auto()
    ORDER = auto()


@dataclass(frozen=True, slots=True)
class Piece:
    role: Role
    value: str
    start: int
    end: int


@dataclass(frozen=True)
class Pieces:
    text: str
    all: Sequence[Piece]

    def __bool__(self) -> bool:
        return bool(self.all)

    def __getitem__(self, part: slice) -> "Pieces":
        return Pieces(self.text, self.all[part])

    def __add__(self, later: "Pieces") -> "Pieces":
        return Pieces(self.text, [*self.all, *later.all])

    @property
    def typed(self) -> str:
        return self.text[self.all[0].start : self.all[-1].end].strip('"“”「」《》') if self.all else ""

    def has(self, *roles: Role) -> bool:
        return any(piece.role in roles for piece in self.all)

    def only(self, *roles: Role) -> bool:
        return all(piece.role in roles for piece in self.all)

    def values(self, *roles: Role) -> list[str]:
        return list(dict.fromkeys(piece.value for piece in self.all if piece.role in roles))

    def opening(self, *roles: Role) -> tuple["Pieces", "Pieces"]:
        """The run of these at its start, and the rest."""
        at = next((at for at, piece in enumerate(self.all) if piece.role not in roles), len(self.all))
        return self[:at], self[at:]

    def closing(self, *roles: Role) -> tuple["Pieces", "Pieces"]:
        """The rest, and the run of these at its end."""
        at = max((at + 1 for at, piece in enumerate(self.all) if piece.role not in roles), default=0)
        return self[:at], self[at:]

    def split_at(self, role: Role) -> tuple["Pieces", "Pieces"]:
        """What comes before the first of this role, and what after."""
        at = next((at for at, piece in enumerate(self.all) if piece.role is role), len(self.all))
        return self[:at], self[at + 1 :]

    def tokens_in(self, message: Message) -> Phrase:
        """The same stretch of the text, as the main vocabulary reads it."""
        start, end = (self.all[0].start, self.all[-1].end) if self.all else (0, 0)
        return Phrase(tuple(token for token in message.whole if start < token.end <= end))

    def without_edges(self, *roles: Role) -> "Pieces":
        return self.opening(*roles)[1].closing(*roles)[0]


@lru_cache(maxsize=1)  # four readers ask about each message
def cut(text: str) -> Pieces:
    """The longest phrase wins. Courtesies and marks at either end are left out."""
    whole = {match.start(): match for pattern in (_CREATIVE_ID, _QUOTED) for match in pattern.finditer(text)}
    atoms, pieces, at = split(text), list[Piece](), 0
    words = tuple(atom.text for atom in atoms)
    while at < len(atoms):
        start = atoms[at].start
        if match := whole.get(start):
            name = match[0].lower()
            role = Role.QUOTED if match.re is _QUOTED else Role.STUDIO_ID if name.startswith("crv") else Role.AD_ID
            pieces.append(Piece(role, name, start, match.end()))
        else:
            count, role, value = _phrase(words[at : at + LONGEST_PHRASE])
            pieces.append(Piece(role, value, start, atoms[at + count - 1].end))
        while at < len(atoms) and atoms[at].start < pieces[-1].end:
            at += 1
    return Pieces(text, pieces).without_edges(Role.POLITE)


def _phrase(words: Spelling) -> tuple[int, Role, str]:
    for count in range(len(words), 0, -1):
        if meaning := _roles().get(words[:count]):
            return count, *meaning
    if PART_ID.fullmatch(word := words[0]):
        return 1, Role.GROUP_ID if word.startswith("g") else Role.AD_ID, word
    return 1, Role.POLITE if word in _MARKS else Role.OTHER, word


@cache
def _roles() -> dict[Spelling, tuple[Role, str]]:
    return {phrase: (Role(key), value) for key, value, phrase in entries("shop")}
