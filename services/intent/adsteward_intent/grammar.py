"""Rules that join tokens into larger ones, such as `last number unit` into a period."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Concatenate, TypeVar

from adsteward_intent.tokens import NOTHING, Kind, Token, Trait

Builder = Callable[Concatenate[date, ...], Token | None]
B = TypeVar("B", bound=Builder)

_MOST_FILLERS = 2


@dataclass(frozen=True, slots=True)
class _Slot:
    choices: frozenset[tuple[Kind, str]]
    optional: bool

    @classmethod
    def parse(cls, text: str) -> "_Slot":
        choices = (choice.partition(":") for choice in text.removesuffix("?").split("|"))
        return cls(frozenset((Kind(kind), value) for kind, _, value in choices), text.endswith("?"))

    def accepts(self, token: Token) -> bool:
        return (token.kind, "") in self.choices or (token.kind, token.value) in self.choices


class Grammar:
    """One pass from left to right. At each token, the first rule that matches and builds something wins."""

    def __init__(self) -> None:
        self._rules: dict[Kind, list[tuple[list[_Slot], Builder]]] = defaultdict(list)

    def rule(self, pattern: str) -> Callable[[B], B]:
        """A pattern is a row of `kind` or `kind:value`, with `|` for a choice and `?` for an optional part.

        Fillers between the parts are passed over. The builder gets today's date and a token for each part, `NOTHING`
        for an absent one, and may decline by returning None.
        """
        slots = [_Slot.parse(part) for part in pattern.split()]
        first_required = next(index for index, slot in enumerate(slots) if not slot.optional)

        def register(build: B) -> B:
            for kind in {kind for slot in slots[: first_required + 1] for kind, _ in slot.choices}:
                self._rules[kind].append((slots, build))
            return build

        return register

    def apply(self, tokens: Sequence[Token], text: str, today: date) -> list[Token]:
        if self._rules.keys().isdisjoint([token.kind for token in tokens]):
            return list(tokens)
        joined, index = [], 0
        while index < len(tokens):
            token, end = tokens[index], index + 1
            for slots, build in self._rules.get(token.kind, ()):
                if (match := _match(slots, tokens, index)) and (built := build(today, *match[0])):
                    end = match[1]
                    first, last = token.start, tokens[end - 1].end
                    traits = built.traits.union(*(part.traits for part in match[0]))
                    token = replace(built, start=first, end=last, text=text[first:last], traits=traits)
                    break
            joined.append(token)
            index = end
        return joined


def _match(slots: Sequence[_Slot], tokens: Sequence[Token], index: int) -> tuple[list[Token], int] | None:
    parts = []
    for slot in slots:
        at = index
        while at < min(len(tokens), index + _MOST_FILLERS) and _is_skipped(tokens[at]):
            at += 1
        if at < len(tokens) and slot.accepts(tokens[at]):
            parts.append(tokens[at])
            index = at + 1
        elif slot.optional:
            parts.append(NOTHING)
        else:
            return None
    return parts, index


def _is_skipped(token: Token) -> bool:
    return token.kind is Kind.FILLER or Trait.OF in token.traits
