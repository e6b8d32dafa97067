"""What a run's model calls cost. No I/O."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from adsteward.settings import ModelPrice
from adsteward_traces.types import COST_PLACES


def cost_in_units(model_spans: Iterable[Mapping[str, Any]], prices: Mapping[str, ModelPrice]) -> int | None:
    """None if a model has no price, or a call broke off with its tokens uncounted. A refused call costs nothing."""
    total = Decimal(0)
    for span in model_spans:
        if span["state"] == "failed" and span["first_token_ms"] is None:
            continue
        if span["state"] != "done" or (price := prices.get(span["name"])) is None:
            return None
        total += price.of(span["input_tokens"], span["output_tokens"])
    return int(total.scaleb(COST_PLACES))
