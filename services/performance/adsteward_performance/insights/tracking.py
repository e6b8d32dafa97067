"""Campaigns whose lack of conversions says more about their tracking than about their ads. No I/O."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from adsteward_performance.insights.account import Account
from adsteward_performance.insights.lag import Lag
from adsteward_performance.insights.series import Floats, with_cpa
from adsteward_performance.types import Sums

UNLIKELY = 0.001


def doubted(account: Account, lag: Lag) -> set[str]:
    """Those that went silent, and all of an ad account that went silent or has never had a conversion."""
    reported = np.array([lag.reported(day) for day in account.days])
    histories = {id_: history for id_ in account.totals if (history := _history(account, id_, reported)) is not None}
    found = {id_ for id_, history in histories.items() if _went_silent([history])}
    ad_accounts: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for id_ in histories:
        ad_accounts[account.campaigns[id_].account, account.campaigns[id_].currency].append(id_)
    for members in ad_accounts.values():
        theirs = [histories[id_] for id_ in members]
        if not any(conversions[1:].any() for conversions, _ in theirs) or _went_silent(theirs):
            found.update(members)
    return found


def _history(account: Account, campaign_id: str, reported: Floats) -> Floats | None:
    """Conversions and settled spend: first the days before the period as one, and then each day of it."""
    totals, earlier = account.totals[campaign_id], account.earlier.get(campaign_id, Sums())
    if not totals.knows("cpa"):
        return None
    if series := account.daily.get(campaign_id):
        known = np.isfinite(series["conversions"] + series["spend"])
        days = np.where(known, [series["conversions"], series["spend"] * reported], 0)
    else:
        days = _pair(totals)[:, None] / len(reported) * [np.ones_like(reported), reported]
    return np.column_stack([_pair(earlier), days])


def _pair(sums: Sums) -> Floats:
    known = with_cpa(sums)
    return np.array([float(known.value("conversions") or 0), float(known.value("spend") or 0)])


def _went_silent(histories: Sequence[Floats]) -> bool:
    """Whether some run of the period's days has no conversions, when it holds too much of the spend for that."""
    conversions, spend = np.sum(histories, axis=0)
    runs = np.bincount(np.cumsum(conversions[1:] > 0), weights=np.where(conversions[1:] > 0, 0, spend[1:]))
    if not (longest := runs.max()):
        return False
    # The chance that every conversion fell outside the run, allowing for the runs that there were to choose from.
    return bool(np.count_nonzero(runs) * max(1 - longest / spend.sum(), 0) ** conversions.sum() < UNLIKELY)
