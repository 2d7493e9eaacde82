"""Learn each column's criterion: its order of categories, scale, median and direction."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from lpmodels.choquet.features.criterion import Criterion
from lpmodels.choquet.features.knots import given_knots, on_knots
from lpmodels.inputs.columns import identifier_columns, warn_of_constants
from lpmodels.inputs.frames import check_category_count, level_text, levels_in, numeric_column
from lpmodels.inputs.parameters import is_auto
from lpmodels.inputs.quantities import kind_of

_QUANTILES = np.linspace(0, 1, 21)


@dataclass(frozen=True)
class Learner:
    """A scale, and the directions and knots that were given, by column."""

    scale: str | None
    given: dict[str, Any]
    knots: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def checked(cls, scale: Any, directions: Any, names: list[str], knots: Any = None) -> Self:
        """A learned scale starts as the quantile scale."""
        scale = "quantile" if scale == "learned" else scale
        return cls(scale, _given_directions(directions, names), given_knots(knots, names))

    def criteria(
        self, columns: Mapping[Any, pd.Series], ranks: np.ndarray | None, weights: np.ndarray
    ) -> tuple[Criterion, ...]:
        """From rows of positive weight. Warns of the columns that are left out."""
        named = self.given | self.knots
        identifiers = identifier_columns({n: x for n, x in columns.items() if n not in named})
        criteria = tuple(
            Criterion(name=name, fill=0.0, unused="identifier")
            if name in identifiers
            else self.criterion(column, ranks, weights)
            for name, column in columns.items()
        )
        for criterion in criteria if self.scale is None else ():
            criterion.scaled(columns[criterion.name])  # refuses a cell outside [0, 1]
        warn_of_constants([each.name for each in criteria if each.unused == "constant"])
        return criteria

    def criterion(
        self, column: pd.Series, ranks: np.ndarray | None, weights: np.ndarray
    ) -> Criterion:
        ranks = None if self.scale is None else ranks
        found = _learned(column, self.given.get(column.name), self.scale, ranks, weights)
        return on_knots(found, self.knots[found.name]) if found.name in self.knots else found


def _learned(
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
    weights = weights[known]
    total = weights.sum()
    shares = np.bincount(group, weights) / total
    up_to = shares.cumsum()
    mid_ranks = up_to - shares / 2
    knots = np.array([0, len(distinct) - 1])
    if scale == "quantile":
        knots = np.union1d(knots, up_to.searchsorted(_QUANTILES[1:-1] - 1e-12))
    heights = (mid_ranks[knots] - mid_ranks[0]) / (mid_ranks[-1] - mid_ranks[0])
    inferred: dict[str, Any] = {}
    if given is None and ranks is not None and not criterion.inferred:
        covariance = (mid_ranks[group] - 0.5) @ (ranks[known] * weights) / total
        inferred = {"direction": -1 if covariance < -1e-12 else 1, "inferred": True}
    return replace(
        criterion,
        knots=tuple(distinct[knots].tolist()),
        heights=tuple(heights.tolist()),
        fill=float(distinct[up_to.searchsorted(0.5 - 1e-12)]),
        **inferred,
    )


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
    kind = kind_of(column)
    criterion = Criterion(name=name, direction=-1 if given == -1 else 1, kind=kind or "number")
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
        return replace(criterion, levels=tuple(map(level_text, column.cat.categories)))
    if kind or not _holds_categories(column):
        return criterion
    criterion = replace(criterion, levels=tuple(levels := levels_in(column)))
    check_category_count(name, len(levels))
    if len(levels) <= 2:
        return criterion
    if ranks is None or given is not None:
        raise ValueError(
            f"Column {name!r} has {len(levels)} categories with no order, such as {levels[:3]}. "
            "List them in directions, in the order that raises y, or make the column an ordered "
            "categorical. An order is inferred only from y, with a scale and no given direction."
        )
    order = _by_mean_rank(criterion.numbers(column), ranks, weights)
    return replace(criterion, levels=tuple(levels[i] for i in order), inferred=True)


def _holds_categories(column: pd.Series) -> bool:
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


def _given_directions(directions: Any, names: list[str]) -> dict[str, Any]:
    if directions is None or is_auto(directions):
        return {}
    if isinstance(directions, Mapping | pd.Series):
        given = {str(name): direction for name, direction in directions.items()}
    elif isinstance(directions, list | tuple | np.ndarray) and len(directions) == len(names):
        given = dict(zip(names, directions, strict=True))
    else:
        raise ValueError(
            f"directions must be 'auto', a dict by column name, or a list with an entry for each "
            f"of the {len(names)} columns, not {directions!r}."
        )
    for name, direction in given.items():
        if name not in names:
            raise ValueError(f"directions names {name!r}, which is not among the columns {names}.")
        if isinstance(direction, list | tuple):
            if not direction or len(set(map(level_text, direction))) < len(direction):
                raise ValueError(f"directions[{name!r}] must list each category once.")
        elif np.ndim(direction) or direction not in (1, -1):
            raise ValueError(
                f"directions[{name!r}] must be +1, -1 or a list of categories in rising order, "
                f"not {direction!r}."
            )
    return given
