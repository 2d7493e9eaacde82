"""Many categories with no order. Ordered by their mean outcomes, even noise would seem to fit.

So each category's mean is shrunk by the variance between categories, as in a one-way model of
random effects, and those that stay near the overall mean share one place on the scale.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from lpmodels.choquet.features.criterion import Criterion, in_use
from lpmodels.tuning.trends import mid_ranks

_FEW_LEVELS = 10  # so few cannot fit much noise
_CHANCE = 0.05  # the level of the F test that the categories differ


def pooled(
    criteria: Sequence[Criterion],
    many: Sequence[str],
    columns: Mapping[Any, pd.Series],
    ranks: np.ndarray,
    counts: np.ndarray,
    scale: str,
) -> list[Criterion]:
    """The criteria, with those named in ``many`` ordered by what the others leave unexplained."""
    others = [
        each.heights_of(columns[each.name])
        for each in criteria
        if not each.unused and each.name not in many
    ]
    X, roots = np.column_stack([np.ones(len(ranks)), *others]), np.sqrt(counts)
    residuals = ranks - X @ np.linalg.lstsq(X * roots[:, None], ranks * roots, rcond=None)[0]
    found = [
        _pooled(each, columns[each.name], residuals, counts, scale) if each.name in many else each
        for each in criteria
    ]
    return found if in_use(found) else list(criteria)  # a model needs a criterion, if only noise


def has_many_levels(criterion: Criterion, column: pd.Series) -> bool:
    """Whether the criterion has many categories, and the column itself gives them no order."""
    ordered = isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered
    return criterion.inferred and not ordered and len(criterion.levels or ()) > _FEW_LEVELS


def _pooled(
    criterion: Criterion, column: pd.Series, residuals: np.ndarray, counts: np.ndarray, scale: str
) -> Criterion:
    levels, positions = criterion.levels or (), criterion.numbers(column)
    known = ~np.isnan(positions)
    level = positions[known].astype(int)
    effects = _effects(level, residuals[known], counts[known]).round(12)
    if np.ptp(effects) == 0:
        return Criterion(name=criterion.name, fill=0.0, unused="noise")
    order, sizes = np.argsort(effects, kind="stable"), np.bincount(level, counts[known])
    heights = (mid_ranks(effects, sizes) if scale == "quantile" else effects)[order]
    return replace(
        criterion,
        levels=tuple(levels[at] for at in order),
        knots=tuple(map(float, range(len(levels)))),
        heights=tuple(((heights - heights[0]) / np.ptp(heights)).tolist()),
        fill=float(sizes[order].cumsum().searchsorted(sizes.sum() / 2 - 1e-9)),
    )


def _effects(level: np.ndarray, outcomes: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each category's shrunk mean, or 0 if that lies within its standard error of 0."""
    sizes, total = np.bincount(level, counts), counts.sum()
    outcomes = outcomes - np.average(outcomes, weights=counts)
    means, none = np.bincount(level, counts * outcomes) / sizes, np.zeros(len(sizes))
    between_freedom, within_freedom = len(sizes) - 1, total - len(sizes)
    if within_freedom < 1:
        return none
    between = sizes @ means**2 / between_freedom
    within = counts @ (outcomes - means[level]) ** 2 / within_freedom
    if fdtrc(between_freedom, within_freedom, between / max(within, 1e-12)) > _CHANCE:
        return none
    variance = (between - within) * between_freedom / (total - sizes @ sizes / total)
    trusted = variance / (variance + within / sizes)
    clear = (trusted * means) ** 2 > variance * (1 - trusted)
    return np.where(clear, trusted * means, 0.0)
