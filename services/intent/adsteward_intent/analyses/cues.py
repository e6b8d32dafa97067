"""A cue is a set of typed words that, in any order, ask for an analysis.

It is written as parts with spaces between them. A part lists its choices with `|`, and `!` forbids it. A choice is a
kind, a `kind:value` or a trait.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from adsteward_intent.tokens import Kind, Phrase, Token, Trait

_NAMES = frozenset({*Kind, *Trait})


@dataclass(frozen=True)
class Choices:
    names: frozenset[str]

    @classmethod
    def of(cls, written: str) -> Self:
        names = frozenset(filter(None, written.split("|")))
        if unknown := {name.partition(":")[0] for name in names} - _NAMES:
            raise ValueError(f"{sorted(unknown)} are neither kinds nor traits")
        return cls(names)

    def __contains__(self, token: Token) -> bool:
        return not self.names.isdisjoint((token.kind, f"{token.kind}:{token.value}", *token.traits))

    def found_in(self, words: Phrase) -> bool:
        return not self.names.isdisjoint(words.names)


@dataclass(frozen=True)
class Cue:
    wanted: tuple[Choices, ...]
    forbidden: Choices

    @classmethod
    def of(cls, written: str) -> Self:
        parts = written.split()
        forbidden = "|".join(part[1:] for part in parts if part.startswith("!"))
        return cls(tuple(Choices.of(part) for part in parts if not part.startswith("!")), Choices.of(forbidden))

    def found_in(self, words: Phrase) -> bool:
        return not any(map(words.names.isdisjoint, self._wanted_names)) and not self.forbidden.found_in(words)

    @cached_property
    def _wanted_names(self) -> list[frozenset[str]]:
        return [part.names for part in self.wanted]
