"""Estimates from censored times: Harrell's concordance, and the Kaplan-Meier curve."""

from decimal import ROUND_CEILING, Context
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from lpmodels.common.limits import FEWEST_ROWS

_Z = float(ndtri(0.975))


class Pairs(NamedTuple):
    """For each row, the weight of its partners in comparable pairs, and in concordant ones."""

    comparable: np.ndarray
    concordant: np.ndarray


def pairs_of(
    events: np.ndarray, times: np.ndarray, risks: np.ndarray, weights: np.ndarray
) -> Pairs:
    """Two rows are comparable if one had the event while the other was still without it.

    They are concordant if that one has the higher risk. Equal risks count as half.
    """
    order = 2 * _ranks(times) + ~events  # at one time, the events come first
    ranks, of_events = _ranks(risks), weights * events
    later, later_concordant = _later_partners(order, ranks, weights)
    earlier, earlier_concordant = _later_partners(
        order.max() - order, ranks.max() - ranks, of_events
    )
    return Pairs(events * later + earlier, events * later_concordant + earlier_concordant)


def concordance(
    events: np.ndarray, times: np.ndarray, risks: np.ndarray, weights: np.ndarray
) -> float:
    """The concordant share of the comparable pairs (Harrell 1982), or NaN if there are none."""
    comparable, concordant = (weights @ x for x in pairs_of(events, times, risks, weights))
    return float(concordant / comparable) if comparable > 0 else np.nan


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]


def _later_partners(order: np.ndarray, ranks: np.ndarray, weights: np.ndarray) -> Pairs:
    """The weight of the rows later in ``order``, and of those among them with a lower rank.

    A lower rank agrees in its leading bits, and then has a 0 for a 1. So each bit takes one sort.
    """
    lower = _later_in_group(ranks, order, weights) / 2
    for bit in range(int(ranks.max()).bit_length()):
        is_set = (ranks >> bit) & 1
        lower += is_set * _later_in_group(ranks >> (bit + 1), order, weights * (1 - is_set))
    return Pairs(_later_in_group(np.zeros_like(ranks), order, weights), lower)


def _later_in_group(groups: np.ndarray, order: np.ndarray, weights: np.ndarray) -> np.ndarray:
    span = order.max() + 1
    keys, own = np.unique(groups * span + order, return_inverse=True)
    so_far = np.bincount(own, weights).cumsum()
    last_of_group = np.searchsorted(keys, (groups + 1) * span) - 1
    return so_far[last_of_group] - so_far[own]


class Curve(NamedTuple):
    """The share still without the event after each time, with its 95% interval."""

    times: np.ndarray
    survival: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def at(self, steps: "Steps") -> "Curve":
        """With only these steps, from 0 to their end."""
        times = np.r_[0.0, steps.times, steps.end]
        last = np.r_[0, np.searchsorted(self.times, steps.times, side="right") - 1]
        return Curve(times, *(each[np.append(last, last[-1])] for each in self[1:]))


def kaplan_meier(
    events: np.ndarray, times: np.ndarray, weights: np.ndarray, observations: float
) -> Curve:
    """At 0 and at each row's time. The positive weights stand for so many ``observations``.

    The interval is Greenwood's, on the scale of log(-log(survival)).
    """
    distinct, own = np.unique(times, return_inverse=True)
    counts = weights * observations / weights.sum()
    happened = np.bincount(own, counts * events)
    at_risk = np.bincount(own, counts)[::-1].cumsum()[::-1]
    survival = np.cumprod(1 - happened / at_risk)
    with np.errstate(divide="ignore", invalid="ignore"):  # at a survival of 1 or 0
        variance = np.cumsum(happened / (at_risk * (at_risk - happened)))
        power = np.exp(np.nan_to_num(_Z * np.sqrt(variance) / -np.log(survival)).clip(max=50))
    shares = survival, survival**power, survival ** (1 / power)
    return Curve(np.append(0.0, distinct), *(np.append(1.0, each) for each in shares))


class Steps(NamedTuple):
    """Where a curve may be stated without telling of one subject, and where it ends."""

    times: np.ndarray
    end: float


def pooled_steps(
    events: np.ndarray, times: np.ndarray, counts: np.ndarray, subjects: np.ndarray | None = None
) -> Steps:
    """A step once five more events have happened. Those left over prolong the last step.

    A time that five events share tells of nobody, and stays. Each row stands for ``counts``
    observations, but a subject's rows of one time count once.
    """
    kept = counts > 0
    distinct, sizes = _sizes(times, counts, subjects, kept & events)
    end = _end_of_follow_up(*_sizes(times, counts, subjects, kept))
    following, steps, held = np.append(distinct, np.inf)[1:], [], 0.0
    for time, size, limit in zip(distinct.tolist(), sizes, following, strict=True):
        held += size
        if round(held, 6) >= FEWEST_ROWS:
            steps.append(time if size >= FEWEST_ROWS else _rounded_up(time, limit))
            held = 0.0
    if held:
        last = _rounded_up(float(distinct[-1]), np.inf)
        if not steps:
            steps.append(last)
        elif steps[-1] not in distinct[sizes >= FEWEST_ROWS]:
            steps[-1] = max(steps[-1], min(last, end))
    return Steps(np.array(steps), max([end, *steps]))


def _sizes(
    times: np.ndarray, counts: np.ndarray, subjects: np.ndarray | None, chosen: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The distinct times of the chosen rows, and how many have each."""
    if subjects is not None:
        once = np.unique([times[chosen], subjects[chosen]], axis=1)[0]
        return np.unique(once, return_counts=True)
    distinct, own = np.unique(times[chosen], return_inverse=True)
    return distinct, np.bincount(own, counts[chosen]).round(6)


def _rounded_up(time: float, limit: float) -> float:
    """To two significant digits, or to as many more as keep it below ``limit``."""
    for digits in range(2, 17):
        rounded = float(Context(digits, ROUND_CEILING).create_decimal(repr(time)))
        if rounded < limit:
            return rounded
    return time


def _end_of_follow_up(distinct: np.ndarray, sizes: np.ndarray) -> float:
    """The mean of the five longest times. One that five share tells of nobody, and stays."""
    enough = np.searchsorted(sizes[::-1].cumsum().round(6), FEWEST_ROWS) + 1
    longest, sizes = distinct[-enough:], sizes[-enough:]
    return float(longest[0] if sizes[0] >= FEWEST_ROWS else longest.mean())
