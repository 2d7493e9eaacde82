"""The bands in which a score or a column is watched for drift, and the rows in each.

A column's bands come from its own values, since a model's may be too few to show a shift.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from lpmodels.common.limits import FEWEST_ROWS
from lpmodels.core.records import Histogram, Statistics
from lpmodels.inputs.frames import level_positions
from lpmodels.inputs.quantities import measured, spelled

_BANDS = 10  # of a quantity
_MOST_LEVELS = 20  # with a band each; more would raise the index by chance alone
_ENOUGH = FEWEST_ROWS - 1e-6  # observations, which are sums of fractions
_NEAR = 0.0151  # the share of the rows by which a decile may move to a rounder number
_SINGLE = 1e-6  # of a value: the most that a float32 moves it, with room to spare
_NOISE = 1e-9  # of the largest score: sums that lie closer differ by rounding only


class Rows(NamedTuple):
    """Each row's weight, and how many independent observations it holds."""

    weights: np.ndarray
    observations: np.ndarray


@dataclass(frozen=True)
class Quantity:
    """A column of a kind in ``inputs.quantities``, whose special codes measure nothing."""

    name: str
    kind: str = "number"
    codes: tuple[float, ...] = ()

    def histogram(self, column: pd.Series, rows: Rows) -> Histogram:
        values = measured(column, self.kind)
        ordinary = ~np.isnan(values) & ~np.isin(values, self.codes) & (rows.weights > 0)
        distinct, of_each = _distinct(values, rows, ordinary)
        edges = _deciles(distinct, of_each, noise=0.0)
        if self.kind == "number":
            edges = sorted({*edges, *_fences(distinct, of_each.observations)})
        counts = _counts(values, rows.weights, edges, self.codes)
        return Histogram(name=self.name, edges=tuple(edges), codes=self.codes, counts=counts)

    def counts(self, bands: Histogram, column: pd.Series, weights: np.ndarray) -> Sequence[float]:
        return _counts(measured(column, self.kind), weights, bands.edges, bands.codes)

    def labels(self, bands: Histogram) -> list[str]:
        edges = [spelled(edge, self.kind) for edge in bands.edges]
        ranges = ["any value"]
        if edges:
            between = [f"{low} to under {high}" for low, high in pairwise(edges)]
            ranges = [f"under {edges[0]}", *between, f"{edges[-1]} or more"]
        return [*ranges, *(f"code {spelled(code, self.kind)}" for code in bands.codes), "(missing)"]


@dataclass(frozen=True)
class Category:
    """A column of categories, with the levels that the model knows. No other is ever named."""

    name: str
    levels: tuple[str, ...]

    def histogram(self, column: pd.Series, rows: Rows) -> Histogram:
        weights, observations = self._by_level(column, *rows)
        largest = np.argsort(-weights[:-2], kind="stable")[:_MOST_LEVELS]
        common = sorted(at for at in largest if observations[at] >= _ENOUGH)
        levels = tuple(self.levels[at] for at in common)
        return Histogram(name=self.name, levels=levels, counts=self._pooled(weights, levels))

    def counts(self, bands: Histogram, column: pd.Series, weights: np.ndarray) -> Sequence[float]:
        [by_level] = self._by_level(column, weights)
        return self._pooled(by_level, bands.levels or ())

    def labels(self, bands: Histogram) -> list[str]:
        return [*(bands.levels or ()), "(a rare level)", "(an unknown level)", "(missing)"]

    def _by_level(self, column: pd.Series, *amounts: np.ndarray) -> list[np.ndarray]:
        """Their sums for each known level, then for the unknown ones, then for the blanks."""
        size = len(self.levels) + 2
        positions = level_positions(column, self.levels) % size  # a blank's is -1
        return [np.bincount(positions, each, size) for each in amounts]

    def _pooled(self, by_level: np.ndarray, named: Sequence[str]) -> tuple[float, ...]:
        known = dict(zip(self.levels, by_level[:-2].tolist(), strict=True))
        own = [known.pop(level) for level in named]
        return (*own, sum(known.values()), *by_level[-2:].tolist())


@dataclass(frozen=True)
class Score(Quantity):
    """A model's score. A rounded model shows its bands in points, which ``points`` gives."""

    points: Callable[[float], float] | None = None

    def labels(self, bands: Histogram) -> list[str]:
        if self.points is None or not bands.edges:
            return super().labels(bands)
        edges = [f"{self.points(edge):.1f}" for edge in bands.edges]
        if self.points(1) > self.points(0):
            between = [f"{low} to {high}" for low, high in pairwise(edges)]
            return [f"under {edges[0]}", *between, f"over {edges[-1]}", "(missing)"]
        between = [f"{low} to {high}" for high, low in pairwise(edges)]
        return [f"over {edges[0]}", *between, f"under {edges[-1]}", "(missing)"]


Watched = Quantity | Category


def column_histograms(
    columns: Iterable[Watched], frame: pd.DataFrame, rows: Rows
) -> tuple[Histogram, ...]:
    return tuple(each.histogram(frame[each.name], rows) for each in columns)


def score_histograms(scores: np.ndarray, rows: Rows) -> tuple[Histogram, ...]:
    """One for each column of ``scores``."""
    histograms = []
    for values in scores.T:
        distinct, of_each = _distinct(values, rows, rows.weights > 0)
        edges = _deciles(distinct, of_each, noise=_NOISE * np.abs(distinct).max())
        counts = _counts(values, rows.weights, edges, ())
        histograms.append(Histogram(name="score", edges=tuple(edges), counts=counts))
    return tuple(histograms)


def check_histograms(stored: Statistics, columns: Sequence[Watched], scores: int) -> None:
    """A saved model has those of its own columns and scores, or none."""
    fits = (len(stored.scores), len(stored.columns)) in [(0, 0), (scores, len(columns))]
    for bands, column in zip(stored.columns, columns, strict=False):
        if isinstance(column, Category):
            fits &= bands.levels is not None and set(bands.levels) <= set(column.levels)
        else:
            fits &= bands.levels is None
        fits &= bands.name == column.name
    if not fits:
        raise ValueError("the training counts are not those of this model")


def _counts(
    values: np.ndarray, weights: np.ndarray, edges: Sequence[float], codes: Sequence[float]
) -> tuple[float, ...]:
    bands = np.searchsorted(edges, values, side="right")
    for band, code in enumerate(codes, start=len(edges) + 1):
        bands[values == code] = band
    missing = len(edges) + len(codes) + 1
    bands[np.isnan(values)] = missing
    return tuple(np.bincount(bands, weights, missing + 1).tolist())


def _distinct(values: np.ndarray, rows: Rows, kept: np.ndarray) -> tuple[np.ndarray, Rows]:
    """The distinct values of the rows that are kept, in order, with the rows of each."""
    if not np.ptp(rows.weights) and not np.ptp(rows.observations):  # needs no slow argsort
        distinct, times = np.unique(values[kept], return_counts=True)
        return distinct, Rows(times * rows.weights[0], times * rows.observations[0])
    distinct, at = np.unique(values[kept], return_inverse=True)
    return distinct, Rows(*(np.bincount(at, each[kept]) for each in rows))


def _deciles(distinct: np.ndarray, rows: Rows, noise: float) -> list[float]:
    """Round numbers near the deciles. No band is left with only a few rows."""
    gaps = np.flatnonzero(distinct[1:] - noise > distinct[:-1])  # gap g follows the value at g
    lows, highs = distinct[gaps], distinct[gaps + 1]
    shares = rows.weights.cumsum()[gaps] / rows.weights.sum()
    below, total = rows.observations.cumsum()[gaps], rows.observations.sum()
    whole = bool((distinct == distinct.round()).all())
    edges, passed = [], 0.0
    for decile in np.arange(1, _BANDS) / _BANDS if len(gaps) else ():
        near = max(int(np.searchsorted(shares, decile)) - 1, 0)
        near += int(np.abs(shares[near : near + 2] - decile).round(9).argmin())
        # The nearest gap may be so narrow that a number within it gives two rows' values away.
        for edge in _roundings(_edge(float(lows[near]), float(highs[near]), whole)):
            gap = max(int(np.searchsorted(lows, edge)) - 1, 0)
            room = 0.0 if whole else max(noise, _SINGLE * abs(edge))
            inside = lows[gap] + room < edge <= highs[gap] - room
            if inside and abs(shares[gap] - shares[near]) < _NEAR:
                break
        else:
            gap = near
        if min(below[gap] - passed, total - below[gap]) >= _ENOUGH:
            edges.append(edge)
            passed = below[gap]
    return edges


def _fences(distinct: np.ndarray, observations: np.ndarray) -> list[float]:
    """Edges beyond the values, so that a new code such as -999 has a band to itself.

    They are placed from the fifth value at each end, and so tell nothing of the extremes.
    """
    if observations.sum() < 2 * FEWEST_ROWS:
        return []
    low = float(distinct[np.searchsorted(observations.cumsum(), _ENOUGH)])
    high = float(distinct[::-1][np.searchsorted(observations[::-1].cumsum(), _ENOUGH)])
    span = high - low or max(abs(low), 1.0) / 100
    if not math.isfinite(abs(low) + abs(high) + 4 * span):
        return []
    lower = 0.0 if distinct[0] >= 0 else _edge(low - 3 * span, low - span, whole=False)
    upper = _edge(high + span, high + 3 * span, whole=False)
    if low == high:  # nearly constant, so these are the only edges that can show a change
        return [lower, upper]
    return [fence for fence in (lower, upper) if not distinct[0] < fence <= distinct[-1]]


def _edge(low: float, high: float, whole: bool) -> float:
    """A round number above ``low``, up to ``high``. Fractions get room for rounding errors."""
    if whole:
        least, most = low + 1, high
    else:
        least, most = 0.75 * low + 0.25 * high, 0.25 * low + 0.75 * high
    for rounded in _roundings(least / 2 + most / 2):
        if least <= rounded <= most and rounded > low:
            return rounded
    return high


def _roundings(value: float) -> Iterator[float]:
    """The value to one significant digit, to two, and so on until it is itself."""
    for digits in range(17):
        rounded = float(f"{value:.{digits}e}") + 0.0
        yield rounded
        if rounded == value:
            return
