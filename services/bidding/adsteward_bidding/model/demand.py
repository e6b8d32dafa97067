"""What tomorrow's traffic would cost with no budget. A day that reached the budget only shows that it was more."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_ndtr, softmax

from adsteward_bidding.model.history import Floats, History
from adsteward_bidding.model.response import Response

HALF_LIFE_DAYS = 25
MIX_HALF_LIFE_DAYS = 14
DAILY_NOISE = 0.065
WEEKDAY_SWINGS = np.array([0.05, 0.05, 0.02, 0.02])
"""The likely size of the first two harmonics of a week."""
HIDDEN_DEMAND = 0.6
"""The mean log excess over the budget, for a campaign that has always reached it."""
HIDDEN_AFTER_A_CHANGE = 0.12
"""The same, when the last era's bids were about right until the market moved."""
_LEVELS = np.linspace(-0.5, 1.5, 101)
_DEVIATES = np.linspace(-2.5, 2.5, 11)


@dataclass(frozen=True)
class Demand:
    traffic: Floats
    """Each cell's impressions at a multiplier of 1."""
    scales: Floats
    chances: Floats
    """What tomorrow may multiply that by, and how likely each is."""


@dataclass(frozen=True)
class _Days:
    """The days of one era on which something was spent."""

    seen: Floats
    """The logarithm of spend over what the multipliers alone would explain, less `base`."""
    base: float
    capped: NDArray[np.bool_]
    ages: Floats

    def belief(self, week: Floats, noise: float, hidden: float) -> Floats:
        """How likely each of `_LEVELS` is."""
        gaps = (_LEVELS[:, None] + week - self.seen) / noise
        fits = -0.5 * gaps**2
        fits[:, self.capped] = log_ndtr(gaps[:, self.capped])
        fit = fits @ _fading(self.ages)
        fit -= np.maximum(_LEVELS, 0) / hidden
        return np.asarray(softmax(fit))


def learn_demand(eras: list[History], budgets: Floats, prices: list[Floats], response: Response) -> Demand:
    """Each era has its own level, and all share the week's pattern. `budgets` has each day's, or infinity."""
    ends = np.cumsum([len(era) for era in eras])
    traffics = [_mix(era, response) for era in eras]
    days = [
        _days(era, budgets[end - len(era) : end], response.cost(era.alpha) @ (traffic * price), ends[-1] - end)
        for era, end, traffic, price in zip(eras, ends, traffics, prices, strict=True)
    ]
    waves, capped = np.vstack([_waves(each.ages) for each in days]), np.concatenate([each.capped for each in days])
    swings, noise = np.zeros(len(WEEKDAY_SWINGS)), DAILY_NOISE
    hidden = [HIDDEN_DEMAND, HIDDEN_AFTER_A_CHANGE]
    for _ in range(4):
        beliefs = [each.belief(_waves(each.ages) @ swings, noise, hidden[n]) for n, each in enumerate(days)]
        left = [each.seen - belief @ _LEVELS for each, belief in zip(days, beliefs, strict=True)]
        swings, noise = _weekdays(np.concatenate(left), capped, waves, swings, noise)
    belief = beliefs[-1]
    likely = belief > 1e-4
    chances = np.outer(belief[likely], np.exp(-(_DEVIATES**2) / 2)).ravel()
    tomorrow = days[-1].base + _waves(np.array([-1.0])) @ swings
    scales = np.exp(tomorrow + _LEVELS[likely, None] + noise * _DEVIATES).ravel()
    return Demand(traffics[-1], scales, chances / chances.sum())


def _days(era: History, budgets: Floats, modelled: Floats, days_ago: int) -> _Days:
    ran = era.spend.any(1)
    spend, ages = era.spend[ran].sum(1), era.ages[ran] + days_ago
    # A capped day misses its budget a little, and by more when it has few impressions.
    slack = 0.005 + 2 * np.sqrt(0.5 / np.maximum(era.impressions[ran].sum(1), 1))
    seen = np.log(spend / modelled[ran])
    base = float(np.average(seen, weights=_fading(ages)))
    return _Days(seen - base, base, spend >= budgets[ran] * (1 - slack), ages)


def _fading(ages: Floats) -> Floats:
    return np.asarray(0.5 ** ((ages - ages[-1]) / HALF_LIFE_DAYS))


def _waves(ages: Floats) -> Floats:
    angle = 2 * np.pi * ages / 7
    return np.column_stack([np.cos(angle), np.sin(angle), np.cos(2 * angle), np.sin(2 * angle)])


def _mix(history: History, response: Response) -> Floats:
    """Each day has its own scale, which is what throttling changes."""
    wins, fading = response.wins(history.alpha), history.fading(MIX_HALF_LIFE_DAYS)
    days = np.ones(len(history))
    for _ in range(3):
        traffic = (fading @ history.impressions + 0.1) / ((fading * days) @ wins)
        days = (history.impressions.sum(1) + 1e-9) / (wins @ traffic)
    return traffic


def _weekdays(
    left: Floats, capped: NDArray[np.bool_], waves: Floats, swings: Floats, noise: float
) -> tuple[Floats, float]:
    """One Newton step, in which a capped day pulls only as far as it is surprising."""
    week = waves @ swings
    gap = (week - left) / noise
    excess = np.exp(-0.5 * gap**2 - log_ndtr(gap)) / np.sqrt(2 * np.pi)
    pull = np.where(capped, noise * excess, left - week)
    known = np.where(capped, np.clip(excess * (excess + gap), 0, 1), 1)
    information = (waves.T * known) @ waves + np.diag((noise / WEEKDAY_SWINGS) ** 2)
    swings = np.linalg.solve(information, waves.T @ (pull - pull.mean() + known * week))
    misses = np.minimum((left - waves @ swings)[capped == 0] ** 2, (3 * noise) ** 2)
    return swings, float(np.sqrt((misses.sum() + 10 * DAILY_NOISE**2) / (len(misses) + 10)))
