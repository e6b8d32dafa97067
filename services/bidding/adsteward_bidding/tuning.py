"""From one campaign's evidence to its moves. No I/O. It loads scipy, so it is imported late."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from adsteward.text import Text, sentences
from adsteward_bidding import limits, wording
from adsteward_bidding.evidence import Case, Freeze
from adsteward_bidding.model.history import Floats
from adsteward_bidding.model.planning import Aim, Limits, learn
from adsteward_bidding.platforms.delivery import deliver
from adsteward_bidding.types import BidEffect, BidMove, BidSettings, Measure

LEAST_MOVE = 0.01
"""Of the multipliers, on average and weighted by spend."""
RECENT_DAYS = 7
INTERVAL = 1.645
"""Standard deviations on either side of 90%."""

NO_TARGET = Freeze(
    "no_target",
    Text(
        "The aim is to hold a target, and its goal has no target CPA, nor a target ROAS with revenue to measure it. "
        "Targets hold only for the platform's conversions, not for leads.",
        "优化目标是保持目标值，但该计划没有目标 CPA，也没有可用收入数据衡量的目标 ROI。"
        "目标值只适用于平台转化，不适用于线索。",
    ),
)


@dataclass(frozen=True)
class Plan:
    moves: list[BidMove]
    effect: BidEffect
    matters: bool
    keeps_target: bool
    """Whether it is expected to reach the target, or else to come as near as the best moves do."""
    advice_only: Text | None = None
    """Why the moves would have no effect."""
    platform_changes: list[dict[str, Any]] | None = None
    """None for a campaign of the local account."""


def aim_of(case: Case, settings: BidSettings) -> Aim | None:
    """With no budget of its own, a campaign is held to what it has been spending."""
    assert case.evidence
    spend, measure = case.evidence.history.spend.sum(1), case.evidence.measure
    budget = case.budget or float(spend[spend > 0][-RECENT_DAYS:].mean())
    if settings.aim == "revenue":
        return Aim(budget, measure)
    if settings.results != "platform":  # a goal's targets are for the platform's figures
        return None
    if case.target_roas and measure == "revenue":
        return Aim(budget, "revenue", float(case.target_roas))
    return Aim(budget, "conversions", 1 / float(case.target_cpa)) if case.target_cpa else None


class Tuner:
    def __init__(self, case: Case, settings: BidSettings, aim: Aim) -> None:
        assert case.evidence
        self.case, self.evidence, self.settings, self.aim = case, case.evidence, settings, aim
        self.beliefs = learn(case.evidence.history, case.evidence.cells, case.evidence.budgets)
        self._limits = Limits(float(settings.lowest), float(settings.highest), settings.step_percent / 100)
        self._spend = case.evidence.history.spend.sum(0)

    @property
    def measure(self) -> Measure:
        return self.aim.measure

    @cached_property
    def returns(self) -> tuple[Floats, Floats, Floats]:
        """For each cell, what a unit of spend brings at its present multiplier, and the interval's two ends."""
        worth, response, alpha = self.beliefs.worth, self.beliefs.response, self.case.alpha
        mean = getattr(worth, self.measure) / worth.price / response.paid(alpha)
        doubt = getattr(worth, f"{self.measure}_doubt")
        median = mean * np.exp(-(doubt**2) / 2)
        return mean, median * np.exp(-INTERVAL * doubt), median * np.exp(INTERVAL * doubt)

    def plan(self, suggested: Mapping[int, float] | None = None) -> Plan:
        """The best moves, or else the suggested ones by cell. Either way they are clipped to the same limits."""
        case, alpha = self.case, self.case.alpha
        low, high = (np.where(self._spend > 0, end, alpha) for end in self._limits.around(alpha))
        wanted = best = self.beliefs.best(self.aim, low, high)
        if suggested is not None:
            wanted = np.clip([suggested.get(number, old) for number, old in enumerate(alpha)], low, high)
        delivery = deliver(case.controls, self.evidence.cells, wanted, self._spend, self._limits)
        applied = delivery.mode == "applied"
        wanted = delivery.alphas if applied else wanted
        ratios = (wanted / alpha).tolist()
        moves = limits.moves_towards(
            self.settings,
            case.grid,
            {key: float(case.grid.multiplier(key)) * ratios[number] for key, number in self.evidence.members.items()},
        )
        outlook = self.beliefs.outlook(np.array([alpha, wanted, best]), self.aim)
        _, reached, reachable = outlook.result / outlook.spend
        keeps = bool(reached >= min(self.aim.least_return, reachable))
        effect = BidEffect(
            measure=self.measure,
            results=self.settings.results,
            currency=case.campaign.currency,
            spend_before=outlook.spend[0],
            spend_after=outlook.spend[1],
            result_before=outlook.result[0],
            result_after=outlook.result[1],
        )
        outside = any(not self.settings.lowest <= move.old <= self.settings.highest for move in moves)
        matters = bool(moves) and (outside or np.average(abs(wanted / alpha - 1), weights=self._spend) >= LEAST_MOVE)
        if not applied:
            return Plan(moves, effect, bool(matters), keeps, advice_only=delivery.reason)
        if case.controls.in_house:
            return Plan(moves, effect, bool(matters), keeps)
        return Plan(moves, effect, bool(matters and delivery.changes), keeps, platform_changes=delivery.changes)

    def rationale(self, plan: Plan) -> Text:
        history, period = self.evidence.history, self.evidence.period
        conversions, lag = f"{history.conversions.sum():,.0f}", f"{self.beliefs.lag_days:.1f}"
        parts = [
            wording.moves_in_words(plan.moves),
            wording.effect_in_words(plan.effect),
            Text(
                f"Based on {conversions} conversions from {period.start} to {period.end}, with a lag of {lag} days.",
                f"依据 {period.start} 至 {period.end} 的 {conversions} 次转化，转化延迟约 {lag} 天。",
            ),
        ]
        if days := self.beliefs.days_since_change:
            parts.append(
                Text(
                    f"The market changed within the last {days + 1} days, so earlier days count for less.",
                    f"市场在最近 {days + 1} 天内发生了变化，更早的数据权重较低。",
                )
            )
        return sentences(parts)
