"""Held-out predictions as figures that a reader can judge."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from lpmodels.reports.figures import INK, colour, prepared
from lpmodels.reports.held_out import HeldOut, Sample

_MOST_POINTS = 1500


@dataclass(frozen=True, kw_only=True)
class Measure:
    """A mean over rows. ``error`` is the standard error of the held-out one."""

    name: str
    meaning: str
    share: bool
    held_out: float
    error: float
    baseline: float
    training: float
    beats_baseline: bool  # by more than two standard errors of the paired difference


def _hits(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return (truth == predicted[:, 0]).astype(float)


def _brier(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    probabilities = predicted[:, 1:]
    return ((probabilities - np.eye(probabilities.shape[1])[truth]) ** 2).sum(axis=1) / 2


def _absolute(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return np.abs(truth - predicted[:, 0])


def _squared(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return _absolute(truth, predicted) ** 2


_OF_CLASSES = {
    "Balanced accuracy": (_hits, "share predicted rightly, with all classes counting equally"),
    "Accuracy": (_hits, "share of rows predicted rightly"),
    "Brier score": (_brier, "squared error of the probabilities, from 0 (best) to 1"),
}
_OF_NUMBERS = {
    "Mean absolute error": (_absolute, "in the target's units; lower is better"),
    "Mean squared error": (_squared, "stresses large errors; lower is better"),
}


def measures(sample: Sample, held: HeldOut, training: np.ndarray) -> list[Measure]:
    """Each measure, the headline first. ``training`` is the model's own ``predictions``."""
    found, truth = [], sample.truth[held.rows]
    for name, (by_row, meaning) in (_OF_CLASSES if training.shape[1] > 1 else _OF_NUMBERS).items():
        weights, all_weights = sample.weights[held.rows], sample.weights
        if name == "Balanced accuracy":
            weights, all_weights = _balanced(truth, weights), _balanced(sample.truth, all_weights)
        ours, trivial = by_row(truth, held.model), by_row(truth, held.baseline)
        gains = ours - trivial if by_row is _hits else trivial - ours
        found.append(
            Measure(
                name=name,
                meaning=meaning,
                share=by_row is _hits,
                held_out=np.average(ours, weights=weights),
                error=_standard_error(ours, weights),
                baseline=np.average(trivial, weights=weights),
                training=np.average(by_row(sample.truth, training), weights=all_weights),
                beats_baseline=np.average(gains, weights=weights)
                > 2 * _standard_error(gains, weights),
            )
        )
    return found


def _balanced(classes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    totals = np.bincount(classes, weights)[classes]
    return weights / np.where(totals > 0, totals, 1)


def _standard_error(values: np.ndarray, weights: np.ndarray) -> float:
    deviations = values - np.average(values, weights=weights)
    return float(np.linalg.norm(weights * deviations) / weights.sum())


def confusion(sample: Sample, held: HeldOut) -> np.ndarray:
    """Held-out rows counted by true class (down) and predicted class (across)."""
    counts = np.zeros((held.model.shape[1] - 1,) * 2, int)
    np.add.at(counts, (sample.truth[held.rows], held.model[:, 0].astype(int)), 1)
    return counts


def plot_predictions(sample: Sample, held: HeldOut, ax: Axes) -> None:
    """Held-out predictions against true values, thinned evenly if there are many."""
    step = -(-len(held.rows) // _MOST_POINTS)
    truth, predicted = sample.truth[held.rows][::step], held.model[::step, 0]
    prepared(ax, "Held-out predictions" + (f" (one row in {step})" if step > 1 else ""))
    ax.plot(truth, predicted, "o", markersize=4, color=colour(0), alpha=0.5, markeredgewidth=0)
    ax.axline((truth[0], truth[0]), slope=1, color=INK, linestyle="--", linewidth=1)
    ax.set(xlabel="True value", ylabel="Prediction")
