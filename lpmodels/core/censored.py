"""Estimates from censored times: Harrell's concordance, and the Kaplan-Meier curve."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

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
