"""Where blanks and special codes lie on their criteria's scales.

An additive logistic model explains the rows' ranks by every criterion, with an indicator for each
blank and code. An indicator's coefficient, divided by its criterion's slope, is how far from the
criterion's mean that cell lies. A place may be beyond all of the column's values, which then
cover only a part of [0, 1].
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from lpmodels.choquet.features.criterion import Criterion

_RIDGE = 0.05  # the precision of each coefficient's prior, which keeps separable rows finite
_CLEAR = 2.0  # standard errors
_MOST_STEPS = 50
_Key = tuple[str, int | None]  # a criterion, and one of its places or else its slope


@dataclass(frozen=True)
class _Estimate:
    value: float = 0.0
    error: float = 1.0


def placed(
    criteria: Sequence[Criterion],
    columns: Mapping[Any, pd.Series],
    ranks: np.ndarray | None,
    counts: np.ndarray,
) -> list[Criterion]:
    """The criteria, with a place for each code, and for the blank where one is to be learned."""
    if not any(each.places for each in criteria):
        return list(criteria)
    means, design = {}, dict[_Key, np.ndarray]()
    for each in criteria:
        if each.unused:
            continue
        values = each.numbers(columns[each.name])
        ordinary = each.ordinary(values)
        heights = np.interp(values[ordinary], each.knots, each.heights)
        means[each.name] = float(np.average(heights, weights=counts[ordinary]))
        design[each.name, None] = np.zeros(len(values))
        design[each.name, None][ordinary] = each.direction * (heights - means[each.name])
        for at, code in enumerate(each.places):
            cells = np.isnan(values) if code is None else values == code
            design[each.name, at] = each.direction * cells
    estimates = dict.fromkeys(design, _Estimate())
    if ranks is not None and np.ptp(ranks) > 0:
        found = _additive_fit(np.column_stack([*design.values()]), ranks, counts)
        estimates = dict(zip(design, found, strict=True))
    absent = {key for key, column in design.items() if not column.any()}
    return [
        _with_places(each, means[each.name], estimates, absent) if each.places else each
        for each in criteria
    ]


def with_expected(criterion: Criterion, column: pd.Series, weights: np.ndarray) -> Criterion:
    """A cell that training never had gets the mean height of those that it had."""
    if criterion.unused or criterion.fill is None:
        return criterion
    mean = np.average(criterion.heights_of(column), weights=weights)
    return replace(criterion, expected=float(mean.round(12).clip(0, 1)))


def _with_places(
    criterion: Criterion, mean: float, estimates: Mapping[_Key, _Estimate], absent: set[_Key]
) -> Criterion:
    """``absent`` holds the given codes that no row has."""
    of_criterion = estimates[criterion.name, None]
    slope = max(of_criterion.value, of_criterion.error)  # a flat criterion sends no cell far away
    top, places = criterion.heights[-1], []
    for at, code in enumerate(criterion.places):
        effect = estimates[criterion.name, at]
        place, doubt = mean + effect.value / slope, _CLEAR * effect.error / slope
        if (criterion.name, at) in absent:
            places.append(mean)
        elif code is not None and not criterion.knots[0] <= code <= criterion.knots[-1]:
            end = 0.0 if code < criterion.knots[0] else top  # where it lies if it is a real value
            places.append(place if abs(place - end) > doubt else end)
        else:
            places.append(_inside_unless_clear(place, doubt, mean, top))

    low, high = min(0.0, *places), max(top, *places)
    if low == high:
        return Criterion(name=criterion.name, fill=0.0, unused="constant")
    return criterion.with_heights(
        (np.array(criterion.heights) - low) / (high - low), (np.array(places) - low) / (high - low)
    )


def _inside_unless_clear(place: float, doubt: float, mean: float, top: float) -> float:
    """The place, drawn towards the mean by its doubt, and kept on the scale if that may be so."""
    if place < -doubt or place > top + doubt:
        return place
    offset = place - mean
    trusted = offset**2 / (offset**2 + (doubt / _CLEAR) ** 2)
    return min(max(mean + trusted * offset, 0.0), top)


def _additive_fit(X: np.ndarray, ranks: np.ndarray, counts: np.ndarray) -> list[_Estimate]:
    """Quasi-binomial regression of the ranks, taken as shares, by Newton's method.

    scikit-learn's takes no shares as outcomes, and gives no standard errors.
    """
    shares = (ranks - ranks.min()) / np.ptp(ranks)
    X = np.column_stack([X, np.ones(len(X))])
    w, prior = np.zeros(X.shape[1]), _RIDGE * np.eye(X.shape[1])
    for _ in range(_MOST_STEPS):
        p = expit(X @ w)
        variances = p * (1 - p)
        hessian = X.T @ (X * (counts * variances)[:, None]) + prior
        step = np.linalg.solve(hessian, X.T @ (counts * (shares - p)) - _RIDGE * w)
        w += step / max(1.0, np.abs(X @ step).max() / 4)  # a longer step may overshoot
        if np.abs(step).max() < 1e-10:
            break
    dispersion = counts @ (shares - p) ** 2 / (counts @ variances)
    dispersion *= counts.sum() / max(counts.sum() - len(w), 1.0)
    errors = np.sqrt(np.clip(dispersion, 1e-6, 1.0) * np.linalg.inv(hessian).diagonal())
    return [_Estimate(*pair) for pair in zip(w[:-1].tolist(), errors[:-1].tolist(), strict=True)]
