"""Where a learned utility may bend, and the criteria that the learned rises give."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.choquet.features.criterion import Criterion
from lpmodels.choquet.models.utilities import Segments
from lpmodels.inputs.frames import named_column
from lpmodels.inputs.quantities import measured_cuts

_BENDS = 7  # of the quantile scale's knots, with both ends
_MOST_GIVEN = 100


def given_knots(knots: Any, names: Sequence[str]) -> dict[str, Collection[Any]]:
    """The parameter ``knots`` by column name."""
    if not isinstance(knots, Mapping | None):
        raise ValueError(f"knots must be a dict like {{'price': [10, 20, 50]}}, not {knots!r}.")
    found = {}
    for column, own in (knots or {}).items():
        listed = isinstance(own, Collection) and not isinstance(own, str | Mapping)
        if not listed or not 1 <= len(own) <= _MOST_GIVEN:
            raise ValueError(f"knots[{column!r}] must list 1 to {_MOST_GIVEN} values, not {own!r}.")
        found[named_column(column, pd.Index(names), "knots")] = own
    return found


def on_knots(criterion: Criterion, knots: Collection[Any]) -> Criterion:
    """The quantile scale, read at the user's knots, and at the column's ends if beyond them."""
    name = criterion.name
    if criterion.levels is not None:
        raise ValueError(
            f"knots needs numbers or dates, and column {name!r} holds categories. Convert the "
            "column, or take it out of knots."
        )
    given = measured_cuts(name, knots, criterion.kind, "knots")
    values = np.union1d(given, [min(*given, criterion.knots[0]), max(*given, criterion.knots[-1])])
    heights = np.interp(values, criterion.knots, criterion.heights)
    return replace(criterion, knots=tuple(values.tolist()), heights=tuple(heights.tolist()))


def segments_of(criteria: Sequence[Criterion], given: Collection[str]) -> Segments:
    """All the knots of a column that is in ``given``, and evenly spaced ones of any other."""
    chosen = []
    for each in criteria:
        levels = np.union1d(each.utilities, [0.0, 1.0])
        spaced = np.linspace(0, len(levels) - 1, _BENDS).round().astype(int)
        chosen.append(levels if each.name in given else levels[np.unique(spaced)])
    return Segments(chosen)


def rises_between(
    quantile: Sequence[Criterion], learned: Sequence[Criterion], segments: Segments
) -> np.ndarray:
    """The rises with which ``with_rises`` turns the first criteria into the second."""
    rises = []
    for before, after, knots in zip(quantile, learned, segments.knots, strict=True):
        old, new = (x.directed([*x.heights, *x.places.values()]) for x in (before, after))
        rises.append(np.diff(np.interp(knots, np.sort(old), np.sort(new))))
    return np.concatenate(rises)


def with_rises(
    criteria: Sequence[Criterion], segments: Segments, rises: np.ndarray
) -> list[Criterion]:
    """The criteria, from the quantile scale to these utilities."""
    learned = []
    for each, knots, heights in zip(criteria, segments.knots, segments.heights(rises), strict=True):
        at_knots, at_places = (
            each.directed(np.interp(each.directed(own), knots, heights)).clip(0, 1)
            for own in (each.heights, [*each.places.values()])
        )
        learned.append(each.with_heights(np.maximum.accumulate(at_knots), at_places))
    return learned
