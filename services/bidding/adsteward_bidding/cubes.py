"""Whole days from the warehouse, as arrays of days by cells. Many campaigns are read at once."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Literal

import numpy as np

from adsteward.periods import Period
from adsteward.runtime import Runtime
from adsteward_bidding.leads import Leads
from adsteward_bidding.model.history import Cell, Floats
from adsteward_bidding.platforms.marginals import ALL, Report, cube_of
from adsteward_bidding.types import AUDIENCE, DAYPART_HOURS, DAYPARTS, DEVICES, MAX_AUDIENCES
from adsteward_performance.queries import Parts, read_days

if TYPE_CHECKING:
    from numpy.typing import NDArray

Dimension = Literal["age", "device", "hour"]
DIMENSIONS: tuple[Dimension, ...] = ("age", "device", "hour")
MEASURES: tuple[Literal["impressions", "clicks", "spend", "conversions", "revenue"], ...] = (
    "impressions", "clicks", "spend", "conversions", "revenue",
)  # fmt: skip
SPEND = MEASURES.index("spend")
RESULTS = slice(MEASURES.index("conversions"), None)
ENOUGH_DAYS = 7


@dataclass(frozen=True)
class Figures:
    source: Literal["cube", "separate_reports"]
    axes: tuple[tuple[str, ...], ...]
    sums: Floats
    """`MEASURES` by days by cells. NaN where a row does not know the measure."""
    currencies: frozenset[str]

    @property
    def cells(self) -> tuple[Cell, ...]:
        audiences, devices, dayparts = self.axes
        return tuple(product(audiences, devices, dayparts))

    @property
    def spent(self) -> "NDArray[np.bool_]":
        """For each day."""
        return np.asarray(np.nansum(self.sums[SPEND], axis=1) > 0)


async def read_figures(
    runtime: Runtime, workspace_id: str, period: Period, campaign_ids: Sequence[str], leads: Leads | None = None
) -> dict[str, Figures]:
    """A campaign's cube, or its separate reports if the cube has a recent gap and they cover more days."""

    async def split_by(dimensions: Sequence[Dimension], among: Sequence[str]) -> dict[str, Figures]:
        if not among:
            return {}
        parts = await read_days(runtime, workspace_id, period, among, dimensions, hours_together=DAYPART_HOURS)
        return await asyncio.to_thread(_by_campaign, parts, dimensions, period, leads)

    found = await split_by(DIMENSIONS, campaign_ids)
    lacking = [id_ for id_ in campaign_ids if id_ not in found or not found[id_].spent[-ENOUGH_DAYS:].all()]
    reports = [await split_by([dimension], lacking) for dimension in DIMENSIONS]
    fuller = [
        id_
        for id_ in lacking
        if any(
            id_ in each and each[id_].spent.sum() > (found[id_].spent.sum() if id_ in found else 0) for each in reports
        )
    ]
    wholes = await split_by([], fuller)
    return found | await asyncio.to_thread(
        lambda: {id_: _fitted([each.get(id_) for each in reports], whole) for id_, whole in wholes.items()}
    )


def _by_campaign(
    parts: Parts, dimensions: Sequence[Dimension], period: Period, leads: Leads | None
) -> dict[str, Figures]:
    if not len(parts.table):
        return {}
    campaigns, days = parts.grouped("campaign"), parts.days_since(period.start)
    amounts = [parts[measure] for measure in MEASURES]
    groups = {dimension: parts.grouped(dimension) for dimension in dimensions}
    labels = {name: [_label(name, value) for (value,) in group.keys] for name, group in groups.items()}
    found = {}
    for number, (campaign_id,) in enumerate(campaigns.keys):
        rows = campaigns.rows(number)
        axes, places, kept, size = [], days[rows], np.ones(len(rows), bool), period.days
        for name, group in groups.items():
            axis = _axis(name, {_label(name, value) for (value,) in group.keys_in(rows)})
            place = np.array([axis.index(each) if each in axis else -1 for each in labels[name]])[group.numbers[rows]]
            axes.append(axis)
            places, kept, size = places * len(axis) + place, kept & (place >= 0), size * len(axis)
        if kept.any():
            places, counted = places[kept], rows[kept]
            sums = np.array([np.bincount(places, each[counted], size) for each in amounts], float)
            currencies = frozenset(currency for (currency,) in parts.currencies.keys_in(rows))
            sums = sums.reshape(len(MEASURES), period.days, -1)
            if leads:
                sums[RESULTS] = leads.shared_out(campaign_id, sums[SPEND], dict(zip(groups, axes, strict=True)))
            found[campaign_id] = Figures("cube", tuple(axes), sums, currencies)
    return found


def _label(dimension: Dimension, value: str | int) -> str:
    if dimension == "hour":
        return DAYPARTS[int(value) // DAYPART_HOURS]
    return "unknown" if dimension == "age" and not re.fullmatch(AUDIENCE, str(value)) else str(value)


def _axis(dimension: Dimension, seen: set[str]) -> tuple[str, ...]:
    """Other devices, such as TV screens, are left out."""
    return {"age": tuple(sorted(seen))[:MAX_AUDIENCES], "device": DEVICES, "hour": DAYPARTS}[dimension]


def _fitted(reports: Sequence[Figures | None], whole: Figures) -> Figures:
    age, device, daypart = (_report(each) if each else None for each in reports)
    cube = cube_of(age, device, daypart, _report(whole))
    sums = np.array([getattr(cube, measure) for measure in MEASURES])
    axes = tuple(tuple(dict.fromkeys(values)) for values in zip(*cube.cells, strict=True))
    # A day that no separate report covers would be split by the usual shares, which says nothing about cells.
    covered = np.any([each.spent for each in reports if each], axis=0)
    sums = np.where(np.isnan(whole.sums), np.nan, sums) * covered[:, None]
    return Figures("separate_reports", axes, sums, whole.currencies)


def _report(figures: Figures) -> Report:
    impressions, clicks, spend, conversions, revenue = (
        None if np.isnan(sums).any() and not np.nansum(sums) else sums for sums in figures.sums
    )
    return Report(figures.axes[0] if figures.axes else (ALL,), impressions, clicks, spend, conversions, revenue)
