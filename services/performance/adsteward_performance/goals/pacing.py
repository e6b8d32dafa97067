"""Are we on target this month?"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from adsteward.identity import Workspace
from adsteward.periods import DAY, Period
from adsteward.runtime import Runtime
from adsteward.text import SIMULATED, Language, Text, lines
from adsteward_performance import queries, wording
from adsteward_performance.findings import Findings, find
from adsteward_performance.goals import telling
from adsteward_performance.goals.queries import get_goals
from adsteward_performance.goals.schemas import BudgetProposal, CampaignPace, Pacing, PacingRequest
from adsteward_performance.goals.standing import Standing
from adsteward_performance.goals.steering import NewBudget, steer
from adsteward_performance.goals.tracks import Track, read_tracks
from adsteward_performance.goals.types import Goal, Goals
from adsteward_performance.schemas import DateSpan
from adsteward_performance.types import Question, Sums

__all__ = ["Pacing", "PacingRequest", "pace"]


@queries.sharing_days
async def pace(runtime: Runtime, workspace: Workspace, asked: PacingRequest, language: Language) -> Pacing:
    today = workspace.day_of(runtime.now())
    month, campaign_ids = Period.month_of(asked.month or today), tuple(dict.fromkeys(asked.campaign_ids or ()))
    goals = await runtime.db.read(get_goals, workspace.id)
    so_far = await find(runtime, workspace, Question(month.until(today), ("campaign",), campaign_ids), ["spend"], None)
    state = _Month(month, today, goals, so_far)
    too_far = month.start > Period.month_of(today).end + DAY
    can_tell = so_far.totals.knows("spend") or (not too_far and not so_far.totals and state.days_left > 0)
    if can_tell and (tracks := await read_tracks(runtime, so_far, goals, month, today)):
        return await asyncio.to_thread(state.report, tracks, language)
    if too_far:
        return state.no_report(
            Text("A forecast reaches only to the end of next month.", "最多只能预测到下月底。"), language
        )
    return state.no_report(_no_data(month, await queries.data_span(runtime, workspace.id, campaign_ids)), language)


def _no_data(month: Period, span: Period | None) -> Text:
    name = f"{month.start:%Y-%m}"
    if not span:
        return Text(f"There is no spend to pace for {name}.", f"{name} 没有消耗数据，无法判断进度。")
    days = wording.days(span)
    return Text(
        f"There is no spend to pace for {name}. The data covers {days.en}.",
        f"{name} 没有消耗数据，无法判断进度。现有数据的范围是 {days.zh}。",
    )


@dataclass(frozen=True)
class _Month:
    period: Period
    today: date
    goals: Goals
    so_far: Findings

    @property
    def days_left(self) -> int:
        return min(max((self.period.end - self.today).days + 1, 0), self.period.days)

    @property
    def campaign_ids(self) -> tuple[str, ...]:
        return self.so_far.question.campaign_ids

    def no_report(self, reason: Text, language: Language) -> Pacing:
        told = [reason, *(telling.goals_alone(self._goal()) or [telling.HOW_TO_SET]), *self._caveats(Sums())]
        return self._reply(lines(told).to(language), found=False)

    def report(self, tracks: list[Track], language: Language) -> Pacing:
        goal, demo = self._goal(), self.so_far.workspace.demo
        own = [self._standing([track], self._own_goal(track)) for track in tracks]
        own.sort(key=lambda each: (each.goal.currency, -each.pace.forecast, each.tracks[0].campaign.id))
        campaigns = [
            CampaignPace(**dict(each.pace), campaign_id=track.campaign.id, campaign_name=track.campaign.name)
            for each in own
            for track in each.tracks
        ]
        totals = self._totals(tracks, goal)
        total = totals[0] if len(totals) == 1 else None
        whose = wording.scope(self.so_far) if self.campaign_ids else None
        told = [telling.headline(each.pace, self.period, self.days_left, whose) for each in totals]
        told += telling.details(total) if total else []
        told += telling.strays(campaigns) if len(campaigns) > 1 else []
        if goal.margin_percent or not total or total.goal != goal:  # else the figures have named them all
            told += telling.goals_alone(goal)
        if not goal.monthly_budget:
            told.append(telling.HOW_TO_SET)
        notes = self._notes(tracks, goal, total)
        budgets = self._steer(own, total)
        return self._reply(lines([*told, *notes, *([SIMULATED] if demo else [])]).to(language)).model_copy(
            update={
                "total": total.pace if total else None,
                "campaigns": campaigns,
                "notes": [note.to(language) for note in notes],
                "proposal": _proposal(budgets, language) if budgets else None,
                "views": [
                    *(telling.chart(each, self.period, language, simulated=demo) for each in totals),
                    telling.table(campaigns, language, simulated=demo),
                ],
            }
        )

    def _reply(self, text: str, *, found: bool = True) -> Pacing:
        month = DateSpan.of(self.period)
        return Pacing(
            text=text, found=found, month=month, days_left=self.days_left, simulated=self.so_far.workspace.demo
        )

    def _goal(self) -> Goal:
        """Chosen campaigns have a budget if each has one, and the targets that they all share."""
        if not self.campaign_ids:
            return self.goals.workspace
        first, *others = own = [self.goals.of(each) for each in self.campaign_ids]
        if any(each.currency != first.currency for each in others):
            return self.goals.workspace.model_copy(update={"monthly_budget": None})
        shared = {name: value for name, value in first if all(getattr(each, name) == value for each in others)}
        budgets = [each.monthly_budget for each in own if each.monthly_budget]
        return Goal.model_validate(shared | {"monthly_budget": sum(budgets) if len(budgets) == len(own) else None})

    def _own_goal(self, track: Track) -> Goal:
        return _in_currency(self.goals.of(track.campaign.id), track.currency)

    def _totals(self, tracks: list[Track], goal: Goal) -> list[Standing]:
        """One in the goal's currency, or where a rate is missing one for each currency."""
        currencies = {track.currency for track in tracks}
        if currencies == {goal.currency}:
            return [self._standing(tracks, goal)]
        converted = self.goals.convert(self.so_far.totals).sums
        has_rates = goal.currency == self.goals.workspace.currency and all(map(self.goals.rate, currencies))
        if has_rates and converted is not None:
            return [replace(self._standing(tracks, goal), so_far=converted, rates=self.goals.rates)]
        # A budget for all of them is no measure for a part.
        goal = goal.model_copy(update={"monthly_budget": None})
        return [
            self._standing([track for track in tracks if track.currency == currency], _in_currency(goal, currency))
            for currency in sorted(currencies)
        ]

    def _standing(self, tracks: Sequence[Track], goal: Goal) -> Standing:
        margins = {track.campaign.id: self.goals.of(track.campaign.id).margin_percent for track in tracks}
        return Standing(tracks, goal, Sums.of(track.so_far for track in tracks), {}, margins, self.days_left)

    def _notes(self, tracks: list[Track], goal: Goal, total: Standing | None) -> list[Text]:
        currencies = {track.currency for track in tracks}
        label = self.goals.rates_label(currencies) if currencies != {goal.currency} else None
        doubts = telling.doubts(tracks, self.period, total.pace if total else None)
        return [*([label] if label else []), *doubts, *self._caveats(total.so_far if total else self.so_far.totals)]

    def _caveats(self, totals: Sums) -> list[Text]:
        """Without the usual one about days that have no data, since `doubts` says more."""
        findings = replace(self.so_far, totals=totals, reading=replace(self.so_far.reading, days=set()))
        return wording.caveats(findings, ["cpa", "roas"])

    def _steer(self, own: list[Standing], total: Standing | None) -> list[NewBudget]:
        """Nothing is raised unless it is known how much of the workspace's budget is spent."""
        if not self.period.start <= self.today <= self.period.end:
            return []
        sees_all = total is not None and total.goal == self.goals.workspace and not self.campaign_ids
        from_the_first = all(each.tracks[0].data_starts <= self.period.start for each in own)
        may_raise = from_the_first and (sees_all or not self.goals.workspace.monthly_budget)
        return steer(own, None if self.campaign_ids else total, may_raise=may_raise)


def _in_currency(goal: Goal, currency: str) -> Goal:
    """What of a goal holds for amounts in this currency."""
    if goal.currency == currency:
        return goal
    return Goal(currency=currency, target_roas=goal.target_roas, margin_percent=goal.margin_percent)


def _proposal(budgets: list[NewBudget], language: Language) -> BudgetProposal:
    return BudgetProposal(
        summary=[each.summary.to(language) for each in budgets], changes=[each.change for each in budgets]
    )
