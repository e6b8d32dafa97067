"""The day on which the market changed, if it did."""

import numpy as np

from adsteward_bidding.model.history import Cell, Floats, History
from adsteward_bidding.model.pooling import segments
from adsteward_bidding.model.readings import log_impressions, log_prices, without_levels
from adsteward_bidding.model.response import Response

PRICE_SHIFT, TRAFFIC_SHIFT, RATE_SHIFT = 0.03, 0.1, 0.25
"""The size of a move, in a segment's log price, impressions or conversion rate, that counts as a change."""
RESPONSE_DOUBT = 0.3
"""No segment answers its bids just as modelled. This is the likely error, as a share of the modelled answer."""
SURE = 6
"""The log odds that a day needs, since every day is tried."""
SHORTEST_FIRST_ERA = 5


def change_day(history: History, cells: tuple[Cell, ...], response: Response) -> int | None:
    """Looks for segments that moved against each other and stayed there, by more than their new bids explain."""
    if len(history) <= SHORTEST_FIRST_ERA:
        return None
    members, wins = np.column_stack(segments(cells)), response.wins(history.alpha)
    prices = _odds_beside_bids(*log_prices(history), response.paid(history.alpha), members, PRICE_SHIFT)
    traffic = _odds_beside_bids(*log_impressions(history), wins, members, TRAFFIC_SHIFT)
    rates = _odds(*_steps(*_rate_surprises(history, members)), RATE_SHIFT)
    odds = (np.logaddexp([prices, traffic, rates], 0) - np.log(2)).sum(0)  # any of them may have moved
    day = SHORTEST_FIRST_ERA + int(np.argmax(odds[SHORTEST_FIRST_ERA - 1 :]))
    return day if odds[day - 1] > SURE and history.spend[:day].any() and history.spend[day:].any() else None


def _odds_beside_bids(logs: Floats, precision: Floats, modelled: Floats, members: Floats, shift: float) -> Floats:
    """Each segment has a slope of its own on the modelled answer, and a step counts only for what that leaves."""
    answer = np.log(modelled)
    left, answer = without_levels(np.stack([logs - answer, answer]), precision)
    precision = precision / _noise((left * precision) @ members, precision @ members, least=0.2)
    score, information = _steps((left * precision) @ members, precision @ members)
    shared, _ = _steps((answer * precision) @ members, precision @ members)
    slope_information = (precision * answer**2).sum(0) @ members + RESPONSE_DOUBT**-2
    slope = (precision * answer * left).sum(0) @ members / slope_information
    return _odds(score - shared * slope, information - shared**2 / slope_information, shift)


def _rate_surprises(history: History, members: Floats) -> tuple[Floats, Floats]:
    seen = history.conversions
    expected = history.clicks * (seen.sum(0) + 1e-9) / (history.clicks.sum(0) + 1e-9)
    expected *= seen.sum(1, keepdims=True) / (expected.sum(1, keepdims=True) + 1e-12)
    surprises, precision = (seen - expected) @ members, expected @ members
    noise = _noise(surprises, precision, least=1)
    return surprises / noise, precision / noise


def _noise(surprises: Floats, precision: Floats, least: float) -> float:
    """Steps from one day to the next show the real noise, and a lasting change adds only one large step."""
    deviates = surprises / np.sqrt(precision + 1e-9)
    paired = (precision[1:] > 1) & (precision[:-1] > 1)
    return float(max((np.diff(deviates, axis=0)[paired] ** 2).sum() / (2 * paired.sum() + 1e-9), least))


def _steps(surprises: Floats, precision: Floats) -> tuple[Floats, Floats]:
    """For each day but the first, the score and information of a step in each segment from that day on."""
    earlier = precision.cumsum(0)[:-1] / (precision.sum(0) + 1e-9)
    return earlier * surprises.sum(0) - surprises.cumsum(0)[:-1], earlier * (1 - earlier) * precision.sum(0)


def _odds(score: Floats, information: Floats, shift: float) -> Floats:
    """The log Bayes factor of a shift in every segment."""
    signal = shift**2 * np.maximum(information, 0)
    return np.asarray(0.5 * (score**2 * shift**2 / (1 + signal) - np.log1p(signal)).sum(1))
