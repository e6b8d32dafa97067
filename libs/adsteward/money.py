"""Exact amounts in a named currency."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, lru_cache
from typing import Annotated

from babel.numbers import get_currency_precision, is_currency
from pydantic import AfterValidator


def currency_code(text: str) -> str:
    code = text.strip().upper()
    if not is_currency(code):
        raise ValueError(f"{text!r} is not an ISO 4217 currency code, such as USD or CNY")
    return code


Currency = Annotated[str, AfterValidator(currency_code)]


@cache
@lru_cache(maxsize=512)
def minor_unit(currency: str) -> Decimal:
    """0.01 for USD, 1 for JPY."""
    return Decimal(1).scaleb(-get_currency_precision(currency))


@dataclass(frozen=True, slots=True)
class Money:
    amount: Decimal
    currency: str

    def rounded(self) -> Decimal:
        """The amount to the currency's minor unit, halves away from zero."""
        return self.amount.quantize(minor_unit(self.currency), ROUND_HALF_UP)

    def __str__(self) -> str:
        # The code, since $ and ¥ each stand for several currencies.
        return f"{self.rounded():,} {self.currency}"
