"""Learn each column's criterion: its order of categories, scale, direction, blank and codes."""

import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from lpmodels.choquet.features.criterion import Criterion
from lpmodels.choquet.features.knots import given_knots, on_knots
from lpmodels.choquet.features.placing import placed, with_expected
from lpmodels.choquet.features.pooling import has_many_levels, pooled
from lpmodels.choquet.features.special import found_codes, given_codes
from lpmodels.common.exceptions import ModelWarning
from lpmodels.inputs.columns import identifier_columns, warn_of_constants
from lpmodels.inputs.frames import check_category_count, level_text, levels_in, numeric_column
from lpmodels.inputs.parameters import check_choice, is_auto
from lpmodels.inputs.quantities import kind_of

_QUANTILES = np.linspace(0, 1, 21)


@dataclass(frozen=True, kw_only=True)
class Learner:
    """The parameters that turn columns into criteria. ``given`` holds the directions.

    ``special`` is None if codes are to be found.
    """

    scale: str | None
    given: dict[str, Any]
    knots: dict[str, Any]
    learns_blanks: bool
    special: dict[str, list[float]] | None
    pool_levels: bool

    @classmethod
    def checked(
        cls,
        names: list[str],
        *,
        scale: Any,
        directions: Any,
        blanks: Any,
        special: Any,
        pool_levels: Any,
        knots: Any = None,
    ) -> Self:
        """For the columns of these names. A learned scale starts as the quantile scale."""
        check_choice("blanks", blanks, ("learned", "median"))
        check_choice("pool_levels", pool_levels, [False, True])
        codes = given_codes(special, names)
        if scale is None and (any((codes or {}).values()) or blanks == "median"):
            raise ValueError(
                "scale=None takes complete columns as they are, so special and blanks do not "
                "apply. Leave that out, or choose a scale."
            )
        return cls(
            scale="quantile" if scale == "learned" else scale,
            given=_given_directions(directions, names),
            knots=given_knots(knots, names),
            learns_blanks=blanks == "learned",
            special=codes,
            pool_levels=pool_levels,
        )

    def identifiers(self, columns: Mapping[Any, pd.Series]) -> list[str]:
        """With a warning. A column that a parameter names is none."""
        named = self.given | self.knots | (self.special or {})
        return identifier_columns(columns, named)

    def require_directions(
        self, columns: Mapping[Any, pd.Series], identifiers: Collection[str]
    ) -> None:
        """For a fit with nothing to infer them from."""
        varied = [name for name, column in columns.items() if column.nunique(dropna=False) > 1]
        lacking = [name for name in varied if name not in self.given and name not in identifiers]
        if lacking and self.scale is not None:
            raise ValueError(
                f"pairs is empty, so nothing says whether more of {lacking[0]!r} is better. Give "
                "pairs, or every column in directions."
            )

    def criteria(
        self,
        columns: Mapping[Any, pd.Series],
        ranks: np.ndarray | None,
        weights: np.ndarray,
        unit: float,
        identifiers: Collection[str] = (),
    ) -> tuple[Criterion, ...]:
        """From rows of positive weight. ``unit`` is the weight of one observation."""
        ranks, counts = None if self.scale is None else ranks, weights / unit
        criteria = [
            Criterion(name=name, fill=0.0, unused="identifier")
            if name in identifiers
            else self._criterion(column, ranks, weights, counts)
            for name, column in columns.items()
        ]
        if self.scale is None:
            for each in criteria:
                each.scaled(columns[each.name])  # refuses a cell outside [0, 1]
            return tuple(criteria)
        many = [each.name for each in criteria if has_many_levels(each, columns[each.name])]
        if self.pool_levels and many and ranks is not None:
            criteria = pooled(criteria, many, columns, ranks, counts, self.scale)
        return self.with_expected(placed(criteria, columns, ranks, counts), columns, weights)

    def with_expected(
        self, criteria: Collection[Criterion], columns: Mapping[Any, pd.Series], weights: np.ndarray
    ) -> tuple[Criterion, ...]:
        """The criteria, with a height for the cells that these columns do not have."""
        if not self.learns_blanks:
            return tuple(criteria)
        return tuple(with_expected(each, columns[each.name], weights) for each in criteria)

    def _criterion(
        self, column: pd.Series, ranks: np.ndarray | None, weights: np.ndarray, counts: np.ndarray
    ) -> Criterion:
        """Its blank and its codes are yet to be placed."""
        given = self.given.get(column.name)
        criterion = _unscaled(column, given, ranks, weights)
        values = criterion.numbers(column)
        if self.scale is None:
            return replace(criterion, unused="constant" if values.min() == values.max() else None)
        criterion = replace(
            criterion,
            special=tuple((code, 0.0) for code in self._codes(criterion, values, counts)),
            blank=0.0 if self.learns_blanks and np.isnan(values).any() else None,
        )
        inferring = given is None and not criterion.inferred
        criterion = _scaled(criterion, values, self.scale, ranks if inferring else None, weights)
        if criterion.name in self.knots:
            return on_knots(criterion, self.knots[criterion.name])
        return criterion

    def _codes(self, criterion: Criterion, values: np.ndarray, counts: np.ndarray) -> list[float]:
        numbers = criterion.levels is None and criterion.kind == "number"
        if self.special is None:
            return found_codes(values, counts) if numbers else []
        if self.special.get(criterion.name) and not numbers:
            raise ValueError(
                f"special needs numbers, and column {criterion.name!r} holds none. Convert the "
                "column, or take it out of special."
            )
        return self.special.get(criterion.name, [])


def warn_of_unused(criteria: Collection[Criterion], stacklevel: int = 4) -> None:
    warn_of_constants([each.name for each in criteria if each.unused == "constant"])
    if noise := [repr(each.name) for each in criteria if each.unused == "noise"]:
        warnings.warn(
            f"Many categories that differ no more than by chance, and so left out: column "
            f"{', '.join(noise)}. To keep one, list its categories in directions.",
            ModelWarning,
            stacklevel=stacklevel,
        )


def _scaled(
    criterion: Criterion,
    values: np.ndarray,
    scale: str,
    ranks: np.ndarray | None,
    weights: np.ndarray,
) -> Criterion:
    """With a scale for the ordinary values and, given the rows' ``ranks``, a direction."""
    known = criterion.ordinary(values)
    distinct, group = np.unique(values[known], return_inverse=True)
    if len(distinct) == 1 and criterion.places:  # such as a box that is ticked or left blank
        return replace(criterion, knots=(distinct.item(),), heights=(0.0,), fill=distinct.item())
    if len(distinct) < 2:
        return replace(criterion, fill=0.0, blank=None, special=(), unused="constant")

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
    if ranks is not None:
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
    """``given`` is +1, -1, a list of categories or None, and ``ranks`` orders the rows' classes."""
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
