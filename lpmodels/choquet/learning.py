"""Learn a column's criterion: its order of categories, scale, median and direction."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.choquet.criterion import Criterion, levels_in
from lpmodels.inputs.frames import level_text, numeric_column

_QUANTILES = np.linspace(0, 1, 21)


def learn_criterion(
    column: pd.Series, given: Any, scale: str | None, ranks: np.ndarray | None, weights: np.ndarray
) -> Criterion:
    """``given`` is +1, -1, a list of categories or None, and ``ranks`` orders the rows' classes."""
    criterion = _unscaled(column, given, ranks, weights)
    values = criterion.numbers(column)
    if scale is None:
        return replace(criterion, unused="constant" if values.min() == values.max() else None)
    known = ~np.isnan(values)
    distinct, group = np.unique(values[known], return_inverse=True)
    if len(distinct) < 2:
        return replace(criterion, fill=0.0, unused="constant")
    shares = np.bincount(group, weights[known]) / weights[known].sum()
    up_to = shares.cumsum()
    mid_ranks = up_to - shares / 2
    knots = np.array([0, len(distinct) - 1])
    if scale == "quantile":
        knots = np.union1d(knots, up_to.searchsorted(_QUANTILES[1:-1] - 1e-12))
    heights = (mid_ranks[knots] - mid_ranks[0]) / (mid_ranks[-1] - mid_ranks[0])
    criterion = replace(
        criterion,
        knots=tuple(distinct[knots].tolist()),
        heights=tuple(heights.tolist()),
        fill=float(distinct[up_to.searchsorted(0.5 - 1e-12)]),
    )
    if given is not None or ranks is None or criterion.inferred:
        return criterion
    covariance = (mid_ranks[group] - 0.5) @ (ranks * weights)[known] / weights[known].sum()
    return replace(criterion, direction=-1 if covariance < -1e-12 else 1, inferred=True)


def holds_dates(column: pd.Series) -> bool:
    """Whether the cells are dates, or all text that starts like 2024-01-31."""
    kind = pd.api.types.infer_dtype(column)
    if kind == "string":
        cells = column.dropna()
        return len(cells) > 0 and bool(cells.str.match(r"\d{4}-\d\d-\d\d($|[ T]\d\d:)").all())
    return kind in ("date", "datetime", "datetime64")


def _unscaled(
    column: pd.Series, given: Any, ranks: np.ndarray | None, weights: np.ndarray
) -> Criterion:
    name = str(column.name)
    if isinstance(given, list | tuple):
        criterion = Criterion(name=name, levels=tuple(map(level_text, given)))
        if unknown := criterion.unknown(column):
            raise ValueError(
                f"Column {name!r} holds {unknown[0]!r}, which is not among its categories "
                f"{list(given)}. Add it to directions, or correct the cell."
            )
        return criterion
    criterion = Criterion(
        name=name, direction=-1 if given == -1 else 1, dates=column.dtype.kind == "M"
    )
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
        return replace(criterion, levels=tuple(map(level_text, column.cat.categories)))
    if not _holds_categories(column):
        return criterion
    criterion = replace(criterion, levels=tuple(levels := levels_in(column)))
    if len(levels) <= 2:
        return criterion
    if ranks is None or given is not None:
        raise ValueError(
            f"Column {name!r} has {len(levels)} categories with no order, such as {levels[:3]}. "
            "List them from worst to best in directions, or make the column an ordered "
            "categorical. An order is inferred only from y, with a scale and no given direction."
        )
    order = _by_mean_rank(criterion.numbers(column), ranks, weights)
    return replace(criterion, levels=tuple(levels[i] for i in order), inferred=True)


def _holds_categories(column: pd.Series) -> bool:
    if column.dtype.kind != "O":
        return False
    if isinstance(column.dtype, pd.CategoricalDtype):
        return True
    try:
        numeric_column(column)
    except ValueError:
        return True
    return False


def _by_mean_rank(codes: np.ndarray, ranks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each category gets one more row, of the overall mean, so that rare ones stay in between."""
    known = ~np.isnan(codes)
    group, excess = codes[known].astype(int), ranks - np.average(ranks, weights=weights)
    means = np.bincount(group, (excess * weights)[known]) / (np.bincount(group, weights[known]) + 1)
    return np.argsort(means.round(12), kind="stable")
