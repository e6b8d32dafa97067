"""A history as logarithms, each with its precision."""

import numpy as np

from adsteward_bidding.model.history import Floats, History

DAILY_NOISE = 0.1
"""Of a cell's traffic from day to day, beyond chance."""
PRICE_NOISE = 0.04


def log_prices(history: History) -> tuple[Floats, Floats]:
    """The logarithm of what an impression cost on each day, and its precision."""
    paid = (history.impressions > 0) & (history.spend > 0)
    shown = np.where(paid, history.impressions, 1)
    return np.log(np.where(paid, history.spend, 1) / shown), paid / (0.2 / shown + PRICE_NOISE**2)


def log_impressions(history: History) -> tuple[Floats, Floats]:
    usual = history.impressions.mean(0) * history.impressions.any(1, keepdims=True)
    return np.log(history.impressions + 0.5), usual / (1 + DAILY_NOISE**2 * usual) * (usual > 3)


def without_levels(columns: Floats, precision: Floats, *, by_day: bool = True) -> Floats:
    """Takes each cell's own level out of each of several arrays, and each day's."""
    of_cell, of_day = (precision / (precision.sum(axis, keepdims=True) + 1e-12) for axis in (0, 1))
    for _ in range(2 if by_day else 1):
        columns = columns - np.einsum("adc,dc->ac", columns, of_cell)[:, None]
        if by_day:
            columns -= np.einsum("adc,dc->ad", columns, of_day)[:, :, None]
    return columns
