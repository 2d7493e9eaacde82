"""The linear terms that a table's columns offer, and the numbers from which they are valued."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lpmodels.inputs.quantities import measured
from lpmodels.lad.features.attributes import Attribute, Cuts
from lpmodels.pricing.linear import LinearTerm
from lpmodels.pricing.table import BinaryTable

_QUANTILES = np.array([0.025, 0.25, 0.5, 0.75, 0.975])  # the ends are RuleFit's
_MEDIAN = 2


def learn_terms(
    attributes: Iterable[Attribute], frame: pd.DataFrame, weights: np.ndarray
) -> tuple[LinearTerm, ...]:
    """For each column that is cut, a term between each two of its quantiles."""
    terms: list[LinearTerm] = []
    for each in attributes:
        if each.quantity is not None:
            terms += _terms(frame[each.name], each.quantity, each.source.codes, weights)
    return tuple(terms)


def with_terms(table: BinaryTable, terms: Sequence[LinearTerm], frame: pd.DataFrame) -> BinaryTable:
    """Cells beyond all of a column's terms are clipped at once, so that more rows are equal."""
    numbers = {}
    for name, group in itertools.groupby(sorted(terms, key=lambda t: t.column), lambda t: t.column):
        own = list(group)
        values = _ordinary(frame[name], own[0].kind, own[0].codes)
        values = np.where(np.isnan(values), own[0].missing, values)
        numbers[name] = values.clip(min(t.low for t in own), max(t.high for t in own))
    return replace(table, terms=tuple(terms), numbers=numbers) if terms else table


def _ordinary(column: pd.Series, kind: str, codes: tuple[float, ...]) -> np.ndarray:
    """The cells as numbers, with NaN for a blank or a special code."""
    values = measured(column, kind)
    if not codes:
        return values
    finder = Cuts(str(column.name), (), kind, codes=codes)
    return np.where(finder.bins(column) > finder.missing_bin, np.nan, values)


def _terms(
    column: pd.Series, kind: str, codes: tuple[float, ...], weights: np.ndarray
) -> Iterator[LinearTerm]:
    """One with no value strictly between its ends would be a rule, and is left out."""
    values = _ordinary(column, kind, codes)
    known = ~np.isnan(values) & (weights > 0)
    distinct, group = np.unique(values[known], return_inverse=True)
    if len(distinct) < 3:
        return
    up_to = np.bincount(group, weights[known]).cumsum() / weights[known].sum()
    quantiles = distinct[up_to.searchsorted(_QUANTILES - 1e-12)].tolist()
    ends = sorted(set(quantiles))
    if len(ends) < 2 or not math.isfinite(ends[-1] - ends[0]):
        return
    rounded = dict(zip(ends, _rounded(ends), strict=True))
    for low, high in itertools.combinations(ends, 2):
        if distinct.searchsorted(high) - distinct.searchsorted(low) > 1:
            yield LinearTerm(
                column=str(column.name),
                low=rounded[low],
                high=rounded[high],
                missing=rounded[quantiles[_MEDIAN]],
                kind=kind,
                codes=codes,
            )


def _rounded(ends: list[float]) -> list[float]:
    """To few digits. None moves by more than a twentieth of the way to its nearest neighbour."""
    gaps = np.diff(ends)
    nearest = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
    digits = 1 - np.floor(np.log10(nearest)).astype(int)
    return [round(end, places) + 0.0 for end, places in zip(ends, digits.tolist(), strict=True)]
