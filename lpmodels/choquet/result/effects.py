"""Each criterion's Shapley value in a row's Choquet integral, against a typical row.

The players are the criteria. Those in a coalition take the row's values, and the rest the typical
row's. Since the integral is monotone, a criterion below its typical value never gets credit.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations

import numpy as np

from lpmodels.choquet.capacity.capacity import Capacity
from lpmodels.choquet.capacity.observed import ObservedCapacity
from lpmodels.choquet.features.criterion import Criterion

_ROUNDING = 1e-11  # the typical row has 12 digits
MOST_ENUMERATED = 8  # criteria in a term
_SAMPLED_ORDERS = 16  # for more, each also reversed


def mean_row(rows: np.ndarray, weights: np.ndarray) -> tuple[float, ...]:
    """Of scaled rows. Rounding keeps it the same in any order of the rows."""
    return tuple((weights @ rows / weights.sum()).round(12).clip(0, 1).tolist())


def median_row(criteria: Sequence[Criterion]) -> list[float]:
    """For a file without the means. An unscaled criterion has no median, and stands at 0.5."""
    units = [0.5 if x.fill is None else np.interp(x.fill, x.knots, x.heights) for x in criteria]
    return [float(u if x.direction > 0 else 1 - u) for u, x in zip(units, criteria, strict=True)]


def criterion_effects(capacity: Capacity, rows: np.ndarray, typical: Sequence[float]) -> np.ndarray:
    """A row of the result sums to the integral of that row, less that of the typical one."""
    if isinstance(capacity, ObservedCapacity):  # whose terms are too many to list
        effects = _shapley(capacity._integral, capacity._used, rows, np.array(typical))
    else:
        effects = np.zeros(rows.shape)
        for term, mass in capacity._terms.items():
            at, extreme = list(term.members), np.max if term.maximum else np.min
            own = rows[:, at], np.array(typical)[at]
            effects[:, at] += mass * _shapley(partial(extreme, axis=1), range(len(at)), *own)
    return np.where(np.abs(effects) > _ROUNDING, effects, 0.0)


def _shapley(
    f: Callable[[np.ndarray], np.ndarray],
    players: Sequence[int],
    rows: np.ndarray,
    typical: np.ndarray,
) -> np.ndarray:
    """Exact for few players. For more it is a mean over some orders, with the right sum."""
    count, effects = len(players), np.zeros(rows.shape)

    def value(coalition: Sequence[int]) -> np.ndarray:
        return f(np.where(np.isin(np.arange(len(typical)), coalition), rows, typical))

    if count > MOST_ENUMERATED:
        orders = np.random.default_rng(0).permuted(np.tile(players, (_SAMPLED_ORDERS, 1)), axis=1)
        for order in (*orders, *orders[:, ::-1]):
            effects[:, order] += np.diff([value(order[:n]) for n in range(count + 1)], axis=0).T
        return effects / (2 * _SAMPLED_ORDERS)
    shares = [1 / (count * math.comb(count - 1, size)) for size in range(count)]
    for size in range(count + 1):
        for coalition in combinations(players, size):
            worth = value(coalition)
            for i in players:
                effects[:, i] += worth * (shares[size - 1] if i in coalition else -shares[size])
    return effects
