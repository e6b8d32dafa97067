"""Thin cells borrow from their audience, device and daypart.

A cell's log effect is a sum of one term for each of the three, of known traits of the cell, and of a term of its own.
How much cells differ is unknown, so every estimate is averaged over a range of spreads, by how well each fits the data.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from adsteward_bidding.model.history import Cell, Floats

SPREADS = np.geomspace(0.02, 1.2, 10)
OWN_SHARE = 0.2
"""Of the variance between cells. The three dimensions share the rest."""
SMOOTH_SHARE = 0.7
"""Of the variance between dayparts, what neighbouring ones have in common."""
NEWTON_STEPS = 4


@dataclass(frozen=True)
class Prior:
    cells: tuple[Cell, ...]
    spread: float
    """The likeliest standard deviation between cells."""
    doubt: float = 0.6
    """The standard deviation of that guess's logarithm."""
    mean: Floats | float = 0.0
    traits: Floats | None = None
    """Cells by traits, each scaled so that its coefficient has a standard deviation of 1."""


@dataclass(frozen=True)
class Estimate:
    """Of each cell's logarithm."""

    mean: Floats
    variance: Floats
    """Leaves out the doubt that all cells share, which moves no bid against another."""
    spread: float
    evidence: float
    """The log likelihood of the data, up to a constant."""

    @property
    def expected(self) -> Floats:
        return np.exp(self.mean + self.variance / 2)


def pool_rates(events: Floats, exposure: Floats, prior: Prior) -> Estimate:
    """Events for a unit of exposure, such as conversions for a click."""
    level = np.log((events.sum() + 0.5) / (exposure @ np.exp(prior.mean + np.zeros(len(events))) + 1e-9))
    design, rates = _Design(prior), np.tile(level + prior.mean + np.zeros(len(events)), (len(SPREADS), 1))
    for _ in range(NEWTON_STEPS):
        expected = exposure * np.exp(rates) + 1e-12
        # A step is cut short where a cell is far from its guess, since the full one would overshoot.
        step = np.minimum(events / expected - 1, np.where(expected > 1, 1.5, np.inf))
        seen, before = rates + step, rates
        solution = _Solution(design, seen - level, expected)
        rates = solution.means + level
    poisson = (events * rates - exposure * np.exp(rates)).sum(1)
    approximated = -0.5 * (expected * (before + step - rates) ** 2).sum(1)
    return design.average(rates, solution.variance(), solution.fit() + poisson - approximated)


def pool_means(logs: Floats, precision: Floats, prior: Prior) -> Estimate:
    """`logs` are measured directly, each with its own precision, which may be zero."""
    level = precision @ (logs - prior.mean) / (precision.sum() + 1e-12)
    design = _Design(prior)
    solution = _Solution(design, *(np.tile(each, (len(SPREADS), 1)) for each in (logs - level, precision)))
    return design.average(solution.means + level, solution.variance(), solution.fit())


class _Design:
    """Works on all spreads at once: its arrays have a row for each."""

    def __init__(self, prior: Prior) -> None:
        self.prior = prior
        shared = _dimension_terms(prior.cells)
        traits = np.zeros((len(shared), 0)) if prior.traits is None else prior.traits
        self.terms = np.column_stack([np.ones(len(shared)), traits, shared])
        self.precision = np.ones((len(SPREADS), self.terms.shape[1]))
        self.precision[:, 1 + traits.shape[1] :] = 1 / ((1 - OWN_SHARE) * SPREADS[:, None] ** 2)
        self.information = self.precision[:, :, None] * np.eye(self.terms.shape[1])
        self.own = OWN_SHARE * SPREADS[:, None] ** 2

    def average(self, means: Floats, variance: Floats, fit: Floats) -> Estimate:
        distance = np.log(SPREADS / self.prior.spread) / self.prior.doubt
        believed = -2.5 * np.log1p(distance**2 / 4)  # heavy tails, so that the data can overrule the guess
        believed -= np.logaddexp.reduce(believed)
        evidence = float(np.logaddexp.reduce(fit + believed))
        weights = np.exp(fit + believed - evidence)
        mean = weights @ means
        return Estimate(mean, weights @ (variance + (means - mean) ** 2), float(weights @ SPREADS), evidence)


class _Solution:
    """The posterior for each spread. Only the last of Newton's steps needs more of it than the means."""

    def __init__(self, design: _Design, seen: Floats, precision: Floats) -> None:
        self._design, terms = design, design.terms
        self._residual = residual = seen - design.prior.mean
        self._kept = kept = 1 / (1 + design.own * precision)  # of the shared estimate, against the cell's own data
        self._weight = weight = precision * kept
        self._information = (terms.T * weight[:, None, :]) @ terms + design.information
        self._score = (weight * residual) @ terms
        self._coefficients = np.linalg.solve(self._information, self._score[:, :, None])[:, :, 0]
        self.means: Floats = design.prior.mean + kept * (self._coefficients @ terms.T) + (1 - kept) * residual

    def variance(self) -> Floats:
        centred = self._design.terms - self._design.terms.mean(0)
        shared = np.einsum("sct,ct->sc", centred @ np.linalg.inv(self._information), centred)
        return np.asarray(self._design.own * self._kept + self._kept**2 * shared)

    def fit(self) -> Floats:
        """Each spread's log likelihood."""
        complexity = np.linalg.slogdet(self._information)[1] - np.log(self._design.precision).sum(1)
        misfit = (self._weight * self._residual**2).sum(1) - (self._score * self._coefficients).sum(1)
        return np.asarray(-0.5 * (complexity - np.log(self._kept).sum(1) + misfit))


@lru_cache(maxsize=64)
def segments(cells: tuple[Cell, ...]) -> tuple[Floats, ...]:
    """For each dimension, cells by its values: 1 where the cell has the value."""
    return tuple(
        np.array([[label == value for value in dict.fromkeys(labels)] for label in labels], float)
        for labels in zip(*cells, strict=True)
    )


@lru_cache(maxsize=64)
def _dimension_terms(cells: tuple[Cell, ...]) -> Floats:
    audiences, devices, dayparts = segments(cells)
    count = dayparts.shape[1]
    apart = np.pi * (np.arange(count)[:, None] - np.arange(count)) / count
    likeness = SMOOTH_SHARE * np.exp(-3 * np.sin(apart) ** 2) + (1 - SMOOTH_SHARE) * np.eye(count)
    terms: Floats = np.column_stack([audiences, devices, dayparts @ np.linalg.cholesky(likeness)]) / np.sqrt(3)
    return terms
