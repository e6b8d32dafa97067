"""From a history to tomorrow's multipliers."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from adsteward_bidding.model.demand import Demand, learn_demand
from adsteward_bidding.model.history import Cell, Floats, History
from adsteward_bidding.model.lag import reported_shares
from adsteward_bidding.model.regimes import change_day
from adsteward_bidding.model.response import Response, learn_response
from adsteward_bidding.model.worth import Worth, learn_price, learn_worth

_SCALES = np.geomspace(0.03, 30, 350)


@dataclass(frozen=True)
class Limits:
    lowest: float = 0.5
    highest: float = 1.5
    step: float = 0.2

    def around(self, alpha: Floats) -> tuple[Floats, Floats]:
        """A multiplier outside the bounds comes back to them by whole steps."""
        low, high = alpha * (1 - self.step), alpha * (1 + self.step)
        return np.clip(self.lowest, low, high), np.clip(self.highest, low, high)


@dataclass(frozen=True)
class Aim:
    """The most revenue or conversions within the budget."""

    budget: float
    """For a day. Infinite if there is none."""
    measure: Literal["revenue", "conversions"] = "revenue"
    least_return: float = 0.0
    """Of the measure, for a unit of spend: a target ROAS, or one over a target CPA."""


@dataclass(frozen=True)
class Outlook:
    """Expected for a day."""

    spend: Floats
    result: Floats


@dataclass(frozen=True)
class Beliefs:
    """All that the history says of a campaign's market."""

    response: Response
    worth: Worth
    demand: Demand
    lag_days: float
    days_since_change: int | None

    def outlook(self, alphas: Floats, aim: Aim) -> Outlook:
        """For one set of multipliers, or for each row of several."""
        shown, scales = self.response.wins(alphas) * self.demand.traffic, self.demand.scales
        cost = (shown * self.response.paid(alphas)) @ self.worth.price
        result = shown @ getattr(self.worth, aim.measure)
        served = np.minimum(scales, aim.budget / np.asarray(cost)[..., None]) @ self.demand.chances
        return Outlook(cost * served, result * served)

    def best(self, aim: Aim, low: Floats, high: Floats) -> Floats:
        """At the best bids, one more unit of spend returns the same in every cell. Only that return is searched for."""
        returns = getattr(self.worth, aim.measure) / self.worth.price
        options = np.clip(self.response.alpha_worth(_SCALES[:, None] * returns / np.median(returns)), low, high)
        options = options[np.diff(options, axis=0, prepend=0).any(1)]  # the limits make most of them alike
        outlook = self.outlook(options, aim)
        on_target = outlook.result >= aim.least_return * outlook.spend
        merit = np.where(on_target, outlook.result, -1) if on_target.any() else outlook.result / outlook.spend
        return np.asarray(options[np.argmax(merit)])


def learn(history: History, cells: tuple[Cell, ...], budgets: Floats) -> Beliefs:
    """The history must have some spend. `budgets` has each day's."""
    reported, lag_days = reported_shares(history)
    response = learn_response([history], cells)
    day = change_day(history, cells, response)
    spans = [slice(day), slice(day, None)] if day else [slice(None)]
    eras = [history[span] for span in spans]
    if day:
        response = learn_response(eras, cells)
    prices = [learn_price(era, cells, response) for era in eras]
    worth = learn_worth(eras, [reported[span] for span in spans], prices, cells)
    demand = learn_demand(eras, budgets, [price.expected for price in prices], response)
    return Beliefs(response, worth, demand, lag_days, day and len(history) - day)
