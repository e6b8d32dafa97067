"""What an impression in each cell costs, and what it brings."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from adsteward_bidding.model.history import Cell, Floats, History
from adsteward_bidding.model.pooling import Estimate, Prior, pool_means, pool_rates
from adsteward_bidding.model.readings import log_prices
from adsteward_bidding.model.response import Response

RATE_HALF_LIFE_DAYS = 90
PRICE_HALF_LIFE_DAYS = 21
CARRIED_OVER = (0.2, 0.6, 0.95)
"""How much of the old differences between cells may have survived a change of regime."""
ORDER_VARIANCE = 1.5
"""Of one order's value, relative to the mean, until the orders show otherwise."""

# Rivals bid more for better visitors, so a dear click tends to convert better. The data corrects these slopes.
PRICE_SLOPE, CTR_SLOPE, SLOPE_DOUBT = 0.9, -0.2, 0.25
ORDER_SHARE = 0.25
"""Of that tendency, what shows in order values and not in conversion rates."""

# Cells that look alike in price and clicks are likely to convert alike, and to sell for the same.
RATE_SPREAD, ORDER_SPREAD, SPREAD_DOUBT = 0.8, 0.6, 0.35


@dataclass(frozen=True)
class Worth:
    """For one impression in each cell, at a multiplier of 1."""

    price: Floats
    conversions: Floats
    revenue: Floats
    conversions_doubt: Floats
    revenue_doubt: Floats
    """Standard deviations of the logarithms."""


def learn_worth(eras: list[History], reported: list[Floats], prices: list[Estimate], cells: tuple[Cell, ...]) -> Worth:
    """`eras` is the whole history, or its parts before and since a change. `reported` corrects each day for lag."""
    dearness = prices[0].mean - prices[0].mean.mean()
    ctr = _ctr(eras, Prior(cells, 0.2, doubt=1.5, traits=dearness[:, None]))
    traits = np.column_stack([dearness, ctr.mean - ctr.mean.mean()])
    tendency = traits @ [PRICE_SLOPE, CTR_SLOPE]
    spread = 0.03 + np.hypot(prices[0].spread, ctr.spread) * RATE_SPREAD

    def prior(share: float, relative_spread: float) -> Prior:
        return Prior(
            cells,
            relative_spread * spread,
            SPREAD_DOUBT,
            mean=share * tendency,
            traits=np.sqrt(share) * SLOPE_DOUBT * traits,
        )

    cvr = _cvr(eras[0], reported[0], prior(1 - ORDER_SHARE, 1))
    if len(eras) > 1:
        cvr = _cvr_after_change(eras[1], reported[1], cvr, cells)
    order = _order_value(eras, prior(ORDER_SHARE, ORDER_SPREAD))
    conversions, doubt = ctr.expected * cvr.expected, ctr.variance + cvr.variance
    return Worth(
        prices[-1].expected, conversions, conversions * order.expected, np.sqrt(doubt), np.sqrt(doubt + order.variance)
    )


def learn_price(history: History, cells: tuple[Cell, ...], response: Response) -> Estimate:
    logs, precision = log_prices(history)
    logs = logs - np.log(response.paid(history.alpha))
    precision = precision * history.fading(PRICE_HALF_LIFE_DAYS)[:, None]
    total = precision.sum(0)
    return pool_means((logs * precision).sum(0) / (total + 1e-12), total, Prior(cells, 0.2, doubt=1.5))


def _ctr(eras: list[History], prior: Prior) -> Estimate:
    clicks, impressions = (np.vstack([getattr(era, name) for era in eras]) for name in ("clicks", "impressions"))
    fading = 0.5 ** (np.arange(len(clicks))[::-1] / RATE_HALF_LIFE_DAYS)
    return pool_rates(fading @ clicks, fading @ impressions, prior)


def _cvr(history: History, reported: Floats, prior: Prior) -> Estimate:
    fading = history.fading(RATE_HALF_LIFE_DAYS)
    return pool_rates(fading @ history.conversions, (fading * reported) @ history.clicks, prior)


def _cvr_after_change(history: History, reported: Floats, old: Estimate, cells: tuple[Cell, ...]) -> Estimate:
    differences = old.mean - old.mean.mean()
    whole = float(np.sqrt(differences.var() + old.variance.mean()))
    tried = [
        _cvr(history, reported, Prior(cells, 0.03 + whole * np.sqrt(1 - kept**2), doubt=0.3, mean=kept * differences))
        for kept in CARRIED_OVER
    ]
    weights = softmax([each.evidence for each in tried])
    mean = weights @ [each.mean for each in tried]
    return replace(tried[0], mean=mean, variance=weights @ [each.variance + (each.mean - mean) ** 2 for each in tried])


def _order_value(eras: list[History], prior: Prior) -> Estimate:
    """Sums of a few orders are skewed, so this fits their mean and not the mean of their logarithms."""
    orders, revenue = (np.vstack([getattr(era, name) for era in eras]) for name in ("conversions", "revenue"))
    revenue = np.where(orders > 0, np.maximum(revenue, 0), 0)
    usual = (revenue.sum() + 1e-9) / (orders.sum() + 1e-9)
    sold = orders > 0
    scatter = ((revenue[sold] / usual - orders[sold]) ** 2 / np.maximum(orders[sold], 1)).sum()
    variance = (scatter + 50 * ORDER_VARIANCE) / (sold.sum() + 50)
    estimate = pool_rates(revenue.sum(0) / usual / variance, orders.sum(0) / variance, prior)
    return replace(estimate, mean=estimate.mean + np.log(usual))
