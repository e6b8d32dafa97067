"""When a ratio rests on too little to be ranked or compared."""

from adsteward_performance.types import RATIOS, Measure, Metric, Sums

# Chance alone moves a count of 30 by about a fifth.
ENOUGH: dict[Measure, int] = {"conversions": 30, "clicks": 30, "impressions": 1000}
RESTS_ON: dict[Metric, Measure] = {
    "ctr": "clicks",
    "cpc": "clicks",
    "cpm": "impressions",
    "cvr": "conversions",
    "cpa": "conversions",
    "roas": "conversions",
}


def is_thin(sums: Sums, metric: Metric) -> bool:
    """A sum is never thin, and nor is a ratio whose volume is unknown."""
    if metric not in RATIOS:
        return False
    count = sums.value(RESTS_ON[metric])
    return count is not None and count < ENOUGH[RESTS_ON[metric]]


def has_few_conversions(*sides: Sums) -> bool:
    return any(is_thin(sums, "cpa") for sums in sides)


def is_thin_ratio(sums: Sums, metric: Metric) -> bool:
    """As `is_thin`, of a ratio that has a value."""
    return is_thin(sums, metric) and sums.value(metric) is not None


def thin_ratios(sums: Sums) -> list[Metric]:
    return [metric for metric in RATIOS if is_thin_ratio(sums, metric)]
