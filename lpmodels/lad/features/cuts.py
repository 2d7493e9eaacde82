"""Where to cut a number column."""

import math

import numpy as np

from lpmodels.limits import CUTS


def choose_cuts(
    values: np.ndarray, weights: np.ndarray, most: int | None, name: str
) -> tuple[float, ...]:
    """A cut between each two neighbouring values, or ``most`` of them at equal shares of weight."""
    known = ~np.isnan(values)
    distinct, position = np.unique(values[known], return_inverse=True)
    gaps = np.arange(len(distinct) - 1)
    CUTS.check(min(len(gaps), most or len(gaps)), f"Column {name!r} would get", "Lower max_cuts.")
    if most is not None and len(gaps) > most:
        mass = np.bincount(position, weights[known])
        for _ in range(most):  # a value that many rows share must not use up the cuts
            share = mass.sum() / (most + 1)
            if mass.max() <= 1.05 * share:
                break
            mass = np.minimum(mass, share)
        below = np.cumsum(mass) / mass.sum()
        wanted = np.arange(1, most + 1) / (most + 1)
        gaps = np.unique(np.searchsorted((below[:-2] + below[1:-1]) / 2, wanted - 1e-12))
    whole = bool((distinct == np.floor(distinct)).all())
    return tuple(_between(float(distinct[g]), float(distinct[g + 1]), whole) for g in gaps)


def _between(low: float, high: float, whole: bool) -> float:
    """A number of few digits near the middle, with ``low <= cut < high``."""
    middle, quarter = low / 2 + high / 2, high / 4 - low / 4
    if whole and high - low <= 3:
        middle = float(math.floor(middle))
    elif quarter > 0:
        coarsest = -math.floor(math.log10(quarter)) - 2
        rounded = (round(middle, digits) for digits in range(max(coarsest, -307), coarsest + 4))
        middle = next((cut for cut in rounded if abs(cut - middle) <= quarter), middle)
    return middle + 0.0 if low <= middle < high else low
