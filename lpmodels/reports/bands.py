"""Forecasts against outcomes in parts of a table: bands of the score, or a column's values."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from lpmodels.common.limits import FEWEST_ROWS
from lpmodels.lad.result.counts import Outcomes
from lpmodels.reports.figures import INK, colour, prepared
from lpmodels.reports.performance import Scored
from lpmodels.tuning.observations import row_counts

_OTHERS = "(all others)"
_BANDS = 10
_RANGES = 5  # into which a column of many numbers or dates is cut
_MOST_VALUES = 36  # of a column: three years of months


@dataclass(frozen=True, kw_only=True)
class Part:
    """Some rows' mean forecast, and their mean outcome with its 95% interval."""

    rows: Scored
    least: float
    most: float
    forecast: float
    observed: float
    low: float
    high: float
    total: float  # of the outcomes

    @property
    def off(self) -> bool:
        return not self.low <= self.forecast <= self.high


def forecasts(rows: Scored, positive: int | None) -> tuple[np.ndarray, np.ndarray]:
    """What the model expects of each row, and what came: the target, the ``positive`` one of two
    classes, or that the likeliest of more classes is right."""
    if not rows.classes:
        return rows.predicted[:, 0], rows.truth
    chances = rows.predicted[:, 1:]
    named = chances.argmax(axis=1) if positive is None else np.full(len(chances), positive)
    return chances[np.arange(len(named)), named], rows.truth == named


def part_of(rows: Scored, positive: int | None) -> Part:
    expected, outcomes = forecasts(rows, positive)
    counts = row_counts(rows.weights)
    seen = Outcomes(outcomes, rows.weights, counts, rows.subjects).tally(rows.weights > 0)
    assert seen.mean is not None
    return Part(
        rows=rows,
        least=expected.min(),
        most=expected.max(),
        forecast=np.average(expected, weights=rows.weights),
        observed=seen.mean,
        low=-np.inf if seen.low is None else seen.low,
        high=np.inf if seen.high is None else seen.high,
        total=outcomes @ rows.weights,
    )


def _band_numbers(values: np.ndarray, weights: np.ndarray, most: int) -> np.ndarray:
    """Bands of about equal weight that keep equal values together. Few values get one each."""
    ranks = np.unique(values, return_inverse=True)[1]
    shares = np.bincount(ranks, weights) / weights.sum()
    if len(shares) <= most:
        return ranks
    return np.floor(most * (shares.cumsum() - shares / 2)).astype(int)[ranks]


def _count(owners: np.ndarray, chosen: np.ndarray) -> int:
    return len(np.unique(owners[chosen]))


def _without_small(numbers: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Each band of few subjects joined to the next, or the last to the one before it."""
    joined, band, first = np.zeros(numbers.max() + 1, int), 0, 0
    for number in range(len(joined)):
        joined[number] = band
        if _count(owners, (first <= numbers) & (numbers <= number)) >= FEWEST_ROWS:
            band, first = band + 1, number + 1
    return np.minimum(joined, max(band - 1, 0))[numbers]


def bands_of(values: np.ndarray, rows: Scored, most: int) -> np.ndarray:
    """Each row's band, counted from the lowest values. None has only a few subjects."""
    rounded = values.astype(np.float32)  # equal sums may differ by rounding
    return _without_small(_band_numbers(rounded, rows.weights, most), rows.owners)


def score_bands(rows: Scored, positive: int | None) -> list[Part]:
    """From the highest forecasts down."""
    numbers = bands_of(forecasts(rows, positive)[0], rows, _BANDS)
    return [part_of(rows.take(numbers == each), positive) for each in np.unique(numbers)[::-1]]


def segments(column: pd.Series) -> pd.Categorical:
    """Each row's value in words. Many numbers or dates become ranges, and rare texts are pooled."""
    known = column.dropna()
    if known.nunique() <= _MOST_VALUES:
        codes, values = pd.factorize(known, sort=True)
        names = list(map(_spelled, values))
    elif known.dtype.kind in "iufmM":
        numbers = _band_numbers(known.rank().to_numpy(float), np.ones(len(known)), _RANGES)
        codes, ranges = pd.factorize(numbers, sort=True)[0], known.groupby(numbers)
        names = [f"{_spelled(x.min())} to {_spelled(x.max())}" for _, x in ranges]
    else:
        common = known.value_counts().index[: _MOST_VALUES - 1]
        codes = pd.Index(common, object).get_indexer(known.astype(object)) % _MOST_VALUES
        names = [*map(_spelled, common), _OTHERS]
    every = np.full(len(column), len(names))
    every[column.notna()] = codes
    labels = np.array([*names, "(missing)"], object)
    return pd.Categorical(labels[every], pd.unique(labels))


def _spelled(value: object) -> str:
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def by_segment(rows: Scored, labels: pd.Categorical, positive: int | None) -> dict[str, Part]:
    parts = members(labels, rows.owners)
    return {name: part_of(rows.take(own), positive) for name, own in parts.items()}


def members(labels: pd.Categorical, owners: np.ndarray) -> dict[str, np.ndarray]:
    """Values of few subjects are pooled, with the next smallest ones until the pool has enough."""
    sizes = pd.Series(owners).groupby(labels, observed=True).nunique()
    pooled: list[str] = []
    for name, size in sizes.sort_values(kind="stable").items():
        if size < FEWEST_ROWS or 0 < _count(owners, labels.isin(pooled)) < FEWEST_ROWS:
            pooled.append(name)
    found = {name: labels == name for name in sizes.index if name not in pooled}
    if pooled:
        found[_OTHERS] = labels.isin([*pooled, _OTHERS])
    return found


def plot_calibration(bands: Mapping[str, list[Part]], ax: Axes) -> None:
    """Each band's outcome, with its interval, against its forecast."""
    prepared(ax, "Calibration")
    for k, (name, parts) in enumerate(bands.items()):
        x, y, low, high = np.transpose([(p.forecast, p.observed, p.low, p.high) for p in parts])
        ax.plot(x, y, marker="o", markersize=4, linewidth=1, color=colour(k), label=name.lower())
        ax.vlines(x, low, high, color=colour(k), linewidth=1, alpha=0.5)
    ax.axline((x[0], x[0]), slope=1, color=INK, linestyle="--", linewidth=1)
    ax.set(xlabel="Predicted", ylabel="Observed")
    if parts[0].rows.classes:
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(PercentFormatter(1))
    ax.legend(fontsize="small", edgecolor="none")
