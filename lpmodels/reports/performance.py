"""Predictions as figures that a reader can judge."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from matplotlib.axes import Axes

from lpmodels.common.limits import FEWEST_ROWS
from lpmodels.reports.figures import INK, prepared

_MOST_CELLS = 40  # along each side of a plot


@dataclass(frozen=True)
class Scored:
    """Rows of positive weight with their outcomes, and ``held_out.predictions`` for them."""

    truth: np.ndarray
    predicted: np.ndarray
    weights: np.ndarray
    subjects: np.ndarray | None = None  # their numbers, where rows share them

    @property
    def owners(self) -> np.ndarray:
        """Each row's subject, which without groups is the row itself."""
        return np.arange(len(self.weights)) if self.subjects is None else self.subjects

    @property
    def classes(self) -> int:
        """0 for a regression."""
        return self.predicted.shape[1] - 1

    def take(self, rows: np.ndarray) -> Self:
        subjects = None if self.subjects is None else self.subjects[rows]
        return type(self)(self.truth[rows], self.predicted[rows], self.weights[rows], subjects)

    def standard_error(self, influences: np.ndarray) -> float:
        """From each row's influence on an estimate. Those of one subject add up first."""
        return float(np.linalg.norm(np.bincount(self.owners, influences)))


class Estimate(NamedTuple):
    """A value and its standard error. Either is NaN where the rows do not give it."""

    value: float
    error: float = np.nan


class Measure(NamedTuple):
    name: str
    meaning: str
    of: Callable[[Scored], Estimate]
    form: str = ""  # a format, where significant digits do not suit
    chance: float | None = None  # its value for any constant, where that is fixed


def mean(values: np.ndarray, rows: Scored, weights: np.ndarray | None = None) -> Estimate:
    """By the rows' own weights, unless others are given."""
    weights = rows.weights if weights is None else weights
    centre = np.average(values, weights=weights)
    return Estimate(centre, rows.standard_error(weights * (values - centre) / weights.sum()))


def _hits(rows: Scored) -> np.ndarray:
    return (rows.truth == rows.predicted[:, 0]).astype(float)


def _costs(rows: Scored, costs: np.ndarray) -> np.ndarray:
    return costs[rows.truth] * (1 - _hits(rows))


def _errors(rows: Scored) -> np.ndarray:
    return np.abs(rows.truth - rows.predicted[:, 0])


def _balanced(rows: Scored) -> np.ndarray:
    return rows.weights / np.bincount(rows.truth, rows.weights)[rows.truth]


def _brier(rows: Scored) -> Estimate:
    errors = rows.predicted[:, 1:] - np.eye(rows.classes)[rows.truth]
    return mean((errors**2).sum(axis=1) / 2, rows)


def _rankings(rows: Scored) -> list[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
    """For each class that the rows let one tell from the rest: which rows are of it, the rank of
    each row's probability, and the shares of the class and of the rest at each rank."""
    present, found = np.unique(rows.truth), []
    for each in present[rows.classes == 2 :] if len(present) > 1 else ():
        own = rows.truth == each
        ranks = np.unique(rows.predicted[:, 1 + each], return_inverse=True)[1]
        ours, rest = (np.bincount(ranks, rows.weights * side) for side in (own, ~own))
        found.append((own, ranks, ours / ours.sum(), rest / rest.sum()))
    return found


def _auc(rows: Scored) -> Estimate:
    """The mean over the classes. The standard error is DeLong's, from each row's placement."""
    areas, influences = [], []
    for own, ranks, ours, rest in _rankings(rows):
        beats, beaten_by = rest.cumsum() - rest / 2, 1 - ours.cumsum() + ours / 2
        areas.append(ours @ beats)
        shares = rows.weights / np.where(own, rows.weights @ own, rows.weights @ ~own)
        influences.append(shares * (np.where(own, beats[ranks], beaten_by[ranks]) - areas[-1]))
    if not areas:
        return Estimate(np.nan)
    return Estimate(float(np.mean(areas)), rows.standard_error(np.mean(influences, axis=0)))


def _ks(rows: Scored) -> Estimate:
    gaps = [np.abs((ours - rest).cumsum()).max() for *_, ours, rest in _rankings(rows)]
    return Estimate(float(np.mean(gaps)) if gaps else np.nan)


_SHARE = ".1%"
_OF_CLASSES = (
    Measure(
        "Balanced accuracy",
        "share predicted rightly, with all classes counting equally",
        lambda rows: mean(_hits(rows), rows, _balanced(rows)),
        _SHARE,
    ),
    Measure("Accuracy", "share of rows predicted rightly", lambda r: mean(_hits(r), r), _SHARE),
    Measure("Brier score", "squared error of the probabilities, from 0 (best) to 1", _brier),
    Measure("AUC", "chance that a row of a class outranks a row outside it", _auc, ".3f", 0.5),
    Measure("KS", "widest gap between the scores of a class and of the rest", _ks, ".3f", 0.0),
)
_OF_NUMBERS = (
    Measure(
        "Mean absolute error",
        "in the target's units; lower is better",
        lambda rows: mean(_errors(rows), rows),
    ),
    Measure(
        "Mean squared error",
        "stresses large errors; lower is better",
        lambda rows: mean(_errors(rows) ** 2, rows),
    ),
)


def measures(rows: Scored, costs: np.ndarray | None = None) -> tuple[Measure, ...]:
    """Those that apply, the headline first. ``costs`` are those of an error on each class."""
    if not rows.classes:
        return _OF_NUMBERS
    if costs is None:
        return _OF_CLASSES
    meaning = "of the errors, in the costs that were given; lower is better"
    cost = Measure("Cost per row", meaning, lambda r: mean(_costs(r, costs), r))
    return (cost, *_OF_CLASSES)


def best_constant(rows: Scored, costs: np.ndarray) -> Scored:
    """The rows, all predicted as the class that makes the errors on them cost least."""
    predicted = rows.predicted.copy()
    predicted[:, 0] = np.argmax(costs * np.bincount(rows.truth, rows.weights, rows.classes))
    return replace(rows, predicted=predicted)


def beats(model: Scored, guess: Scored, costs: np.ndarray | None = None) -> bool:
    """Whether it leads in the first measure by two standard errors of the paired difference."""
    if costs is not None:
        gain = mean(_costs(guess, costs) - _costs(model, costs), model)
    elif model.classes:
        gain = mean(_hits(model) - _hits(guess), model, _balanced(model))
    else:
        gain = mean(_errors(guess) - _errors(model), model)
    return bool(gain.value > 2 * gain.error)


def confusion(rows: Scored) -> np.ndarray:
    """Rows counted by true class (down) and predicted class (across)."""
    counts = np.zeros((rows.classes,) * 2, int)
    np.add.at(counts, (rows.truth, rows.predicted[:, 0].astype(int)), 1)
    return counts


def have_enough(bins: np.ndarray, owners: np.ndarray, size: int) -> np.ndarray:
    """Whether each of ``size`` bins holds rows of so many subjects that it may be shown."""
    return np.bincount(np.unique([bins, owners], axis=1)[0], minlength=size) >= FEWEST_ROWS


def plot_predictions(rows: Scored, title: str, ax: Axes) -> None:
    """Predictions against true values, as counts. A point would give away its row's target."""
    truth, predicted = rows.truth, rows.predicted[:, 0]
    prepared(ax, title)
    cells = int(np.clip(np.sqrt(len(truth) / (2 * FEWEST_ROWS)), 2, _MOST_CELLS))
    counts, across, up = np.histogram2d(truth, predicted, cells)
    column, row = np.digitize(truth, across[1:-1]), np.digitize(predicted, up[1:-1])
    enough = have_enough(row * cells + column, rows.owners, cells**2)
    shown = np.ma.masked_where(~enough.reshape(cells, cells), counts.T)
    ax.pcolormesh(across, up, shown, cmap="Blues", vmin=0, vmax=max(counts.max(), FEWEST_ROWS))
    ax.axline((across[0], across[0]), slope=1, color=INK, linestyle="--", linewidth=1)
    ax.set(xlabel="True value", ylabel="Prediction")
