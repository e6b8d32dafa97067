"""The tests behind every finding. No I/O. scipy is imported on first use, as it is slow to load."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from adsteward_performance.insights.series import Floats

FALSE_DISCOVERIES = 0.05


@dataclass(frozen=True)
class Estimate:
    """The log of a ratio.

    Counts vary by chance, and days differ by more than that. Each gives a standard error, and the wider result holds.
    """

    value: float
    counting_error: float
    daily_error: float
    freedom: int

    @property
    def ratio(self) -> float:
        return math.exp(self.value)

    def margin(self, tail: float) -> float:
        """How far the true value may lie on one side, with this chance of lying further."""
        from scipy.special import ndtri, stdtrit

        return float(max(ndtri(1 - tail) * self.counting_error, stdtrit(self.freedom, 1 - tail) * self.daily_error))

    def p_above(self, bound: float = 0) -> float:
        """The p-value of the claim that the true value is above `bound`."""
        from scipy.special import ndtr, stdtr

        gap = bound - self.value
        return float(max(ndtr(gap / self.counting_error), stdtr(self.freedom, gap / max(self.daily_error, 1e-12))))

    def inverse(self) -> "Estimate":
        return Estimate(-self.value, self.counting_error, self.daily_error, self.freedom)


@dataclass(frozen=True)
class Rate:
    """Daily gains and what they took, such as conversions and spend."""

    gains: Floats
    exposure: Floats
    counts: Floats
    """How many events the gains came in. These are the gains themselves, except for revenue."""


def against_target(rate: Rate, target: float) -> Estimate:
    gained, days = rate.gains.sum(), len(rate.gains)
    mean = gained / rate.exposure.sum()
    daily_error = _spread(rate.gains - mean * rate.exposure) / gained
    return Estimate(math.log(mean / target), 1 / math.sqrt(rate.counts.sum()), daily_error, days - 1)


def against_rival(rate: Rate, rival: Rate) -> Estimate:
    """The Mantel-Haenszel ratio of two rates. It compares within days, so what a day does to both cancels out."""
    share = rate.exposure / (rate.exposure + rival.exposure)
    # Half an event on each side keeps the ratio finite when one has none.
    padding = 0.0 if rate.gains.any() and rival.gains.any() else 0.5 / len(share)
    ours, theirs = (rate.gains + padding) * (1 - share), (rival.gains + padding) * share
    ratio = ours.sum() / theirs.sum()
    weights = (rate.counts + padding) * (1 - share), (rival.counts + padding) * share
    variance = (share * weights[0] + (1 - share) * weights[1]).sum() / (weights[0].sum() * weights[1].sum())
    return Estimate(math.log(ratio), math.sqrt(variance), _spread(ours - ratio * theirs) / ours.sum(), len(share) - 1)


def drift(days: Floats, counts: Floats, expected: Floats, variance: Floats) -> Estimate:
    """How counts moved against what was expected, from the first day to the last, along a fitted line.

    `variance` is each day's, in the log of the ratio, from counting alone.
    """
    logs = np.log((counts + 0.5) / (expected + 0.5))
    time = (days - days[0]) / (days[-1] - days[0])
    # Weighted least squares by hand: `polyfit` takes five times as long, and there may be thousands of creatives.
    weights = 1 / variance
    total = weights.sum()
    time -= weights @ time / total
    spread = weights @ time**2
    slope, level = weights @ (time * logs) / spread, weights @ logs / total
    error, freedom = 1 / math.sqrt(spread), len(days) - 2
    dispersion = ((logs - level - slope * time) ** 2 / variance).sum() / freedom
    return Estimate(float(slope), error, error * math.sqrt(dispersion), freedom)


def p_so_few(seen: Floats, expected: Floats, evidence: Floats) -> Floats:
    """The chance of so few events. `evidence` is how many events the expected rate rests on; inf for a set rate."""
    from scipy.special import nbdtr, pdtr

    counts, known = np.ceil(seen).astype(int), np.isinf(evidence)
    size = np.where(known, 1, evidence).astype(int)
    return np.asarray(np.where(known, pdtr(counts, expected), nbdtr(counts, size, size / (size + expected))))


def discoveries(p_values: Sequence[float] | Floats) -> list[bool]:
    """Which to believe when many are tested at once (Benjamini-Hochberg)."""
    ordered = np.sort(p_values)  # not by `scipy.stats`, which takes half a second to import
    passing = ordered[ordered * len(ordered) / np.arange(1, len(ordered) + 1) <= FALSE_DISCOVERIES]
    return list((np.asarray(p_values) <= passing.max(initial=-1)).tolist())


def _spread(residuals: Floats) -> float:
    """The standard error of a sum over days."""
    return math.sqrt(len(residuals) * residuals.var(ddof=1))
