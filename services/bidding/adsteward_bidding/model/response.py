"""How impressions and spend answer a multiplier.

The candidates are auctions against a log-normal top rival, with any win rate, spread of rivals and pricing rule.
The days at different multipliers say which of them the campaign is in.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np
from scipy.special import log_ndtr, softmax

from adsteward_bidding.model.history import Cell, Floats, History
from adsteward_bidding.model.pooling import Prior, pool_means
from adsteward_bidding.model.readings import PRICE_NOISE, log_impressions, log_prices, without_levels

LOG_ALPHAS = np.linspace(np.log(0.1), np.log(10), 185)

KEENNESS_SPREAD = 0.2
_MISFIT = 0.1
"""No auction is exactly a candidate. This is the doubt left in a slope, however much data there is."""


@dataclass(frozen=True)
class Response:
    """Each curve is a logarithm against `LOG_ALPHAS`, and zero at a multiplier of 1."""

    log_wins: Floats
    log_cost: Floats
    keenness: Floats | float = 1.0
    """How much more steeply than the campaign's each cell's impressions answer. What they cost answers alike."""

    def wins(self, alpha: Floats) -> Floats:
        return np.exp(self.keenness * _at(alpha, self.log_wins))

    def cost(self, alpha: Floats) -> Floats:
        return self.wins(alpha) * self.paid(alpha)

    def paid(self, alpha: Floats) -> Floats:
        """For one impression."""
        return np.exp(_at(alpha, self.log_cost - self.log_wins))

    def alpha_worth(self, price: Floats) -> Floats:
        """The multiplier at which one more impression costs `price` times the average one at a multiplier of 1."""
        log_paid = self.log_cost - self.log_wins
        markup = np.gradient(log_paid) / np.gradient(self.log_wins)  # since the other impressions get dearer too
        marginal = np.maximum.accumulate(log_paid + np.log1p(markup))
        usual = _along(np.log(price), marginal, markup)
        return np.exp(_along(np.log(price * (1 + usual) / (1 + usual / self.keenness)), marginal, LOG_ALPHAS))


def _at(alpha: Floats, curve: Floats) -> Floats:
    return _along(np.log(alpha), LOG_ALPHAS, curve)


def _along(points: Floats, xs: Floats, ys: Floats) -> Floats:
    """Interpolates cell by cell: numpy starts each search where the last ended, and a cell's points lie close."""
    return np.asarray(np.interp(np.transpose(points), xs, ys).T)


def learn_response(eras: list[History], cells: tuple[Cell, ...]) -> Response:
    """Levels may differ between eras. Throttling by the budget hits all cells alike, so days' effects take it out."""
    wins, cost, belief, win_shapes, price_shapes = _candidates()
    fit = belief
    win_slopes, price_slopes = _summed(map(_win_slopes, eras)), _summed(map(_price_slopes, eras))
    for shapes, (information, score) in ((win_shapes, win_slopes), (price_shapes, price_slopes)):
        doubt = np.linalg.inv(np.eye(2) + np.diag([_MISFIT, 4 * _MISFIT]) ** 2 @ information).T
        fit = fit + shapes @ (doubt @ score) - 0.5 * ((shapes @ (doubt @ information)) * shapes).sum(1)
    weights = softmax(fit)
    log_wins = weights @ wins * _stretch(weights @ win_shapes, *win_slopes)
    log_paid = weights @ (cost - wins) * _stretch(weights @ price_shapes, *price_slopes)
    response = Response(log_wins, log_wins + log_paid)
    return replace(response, keenness=_keenness(eras, cells, response))


def _summed(slopes: Iterable[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    information, score = zip(*slopes, strict=True)
    return np.sum(information, axis=0), np.sum(score, axis=0)


def _stretch(shape: Floats, information: Floats, score: Floats) -> float:
    """How much steeper the days are than the likeliest candidates."""
    missed = (score - information @ shape)[0] / (information[0, 0] + _MISFIT**-2)
    return float(np.clip(1 + missed / shape[0], 0.2, 3))


def _keenness(eras: list[History], cells: tuple[Cell, ...], common: Response) -> Floats:
    """A cell that wins few of its auctions gains most from a higher bid."""
    seen = [(*log_impressions(era), np.log(common.wins(era.alpha))) for era in eras]
    answers = [without_levels(answer[None], precision, by_day=False)[0] * precision for _, precision, answer in seen]
    information = (np.vstack(answers) * np.vstack([answer for _, _, answer in seen])).sum(0)
    keenness = np.ones(len(cells))
    for _ in range(2):  # a day's level and the slopes depend on each other
        left = [without_levels((logs - keenness * answer)[None], precision)[0] for logs, precision, answer in seen]
        score = (np.vstack(answers) * np.vstack(left)).sum(0)
        slopes = keenness + score / (information + 1e-12)
        keenness = pool_means(slopes, information, Prior(cells, KEENNESS_SPREAD)).mean
    return np.clip(keenness, 0.4, 2.5)


def _win_slopes(history: History) -> tuple[Floats, Floats]:
    logs, precision = log_impressions(history)
    return _regress(logs, history.alpha, precision, by_day=True)


def _price_slopes(history: History) -> tuple[Floats, Floats]:
    logs, precision = log_prices(history)
    shared = 1 / (1 + PRICE_NOISE**2 * precision.sum(1, keepdims=True) / 4)  # a day's prices move together
    within = _regress(logs, history.alpha, precision, by_day=True)
    across = _regress(logs, history.alpha, precision * shared, by_day=False)
    return within[0] + across[0], within[1] + across[1]


def _regress(logs: Floats, alpha: Floats, precision: Floats, *, by_day: bool) -> tuple[Floats, Floats]:
    """The information and score for a quadratic in the log multiplier, with each cell's own level taken out."""
    bid = np.log(alpha)
    flat = without_levels(np.stack([bid, bid**2, logs]), precision, by_day=by_day).reshape(3, -1)
    products = (flat * precision.ravel()) @ flat.T
    return products[:2, :2], products[:2, 2]


@cache
def _candidates() -> tuple[Floats, Floats, Floats, Floats, Floats]:
    """Curves of wins and cost, the log prior, and each curve as a quadratic over the usual multipliers."""
    grid = product(np.linspace(-2.5, 1.5, 17), np.geomspace(0.35, 2, 11), (0.0, 0.5, 1.0))
    standing, rivals, first_price = (np.array(each)[:, None] for each in zip(*grid, strict=True))

    def won(shift: Floats | float) -> Floats:
        return np.asarray(log_ndtr(standing - shift + LOG_ALPHAS / rivals) - log_ndtr(standing - shift))

    wins = won(0.0)
    cost = first_price * (wins + LOG_ALPHAS) + (1 - first_price) * won(rivals)
    belief = -0.5 * ((standing + 0.5) ** 2 / 0.8**2 + np.log(rivals / 0.8) ** 2 / 0.4**2).ravel()
    usual = (np.log(0.5) <= LOG_ALPHAS) & (np.log(1.5) >= LOG_ALPHAS)
    fitting = np.linalg.pinv(np.vander(LOG_ALPHAS[usual], 3, increasing=True))[1:].T
    return wins, cost, belief, wins[:, usual] @ fitting, (cost - wins)[:, usual] @ fitting
