"""A bound on a master's optimum over all columns, from a bound on any column's gain."""

import math


def farley_bound(value: float, gain: float, least_cost: float, floor: float = 0.0) -> float:
    """Farley's (1990) bound on a minimisation whose columns each cost at least ``least_cost``.

    Let ``value`` be the Lagrangian's without any column, which at the restricted master's duals is
    that master's optimum, and let no column gain more than ``gain``. If the objective's other terms
    come to at least ``floor``, the columns of an optimum z sum to at most (z - floor) / least_cost.
    So z >= value - gain (z - floor) / least_cost, which is solved here for z.
    """
    if gain <= 0:
        return value
    if least_cost <= 0 or not math.isfinite(gain) or not math.isfinite(floor):
        return -math.inf
    return (least_cost * value + gain * floor) / (least_cost + gain)
