"""Plots of a fitted estimator. Each draws on ``ax`` or on a new figure, and returns the Axes."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from lpmodels.choquet.base import ChoquetEstimator
from lpmodels.choquet.classifier import ChoquisticClassifier
from lpmodels.core.estimator import Estimator, require_fitted
from lpmodels.inputs.arrays import one_per_row
from lpmodels.inputs.frames import prediction_frame
from lpmodels.lad.classifier import LADClassifier
from lpmodels.lad.regressor import LADRegressor
from lpmodels.lad.result.scale import card_scale
from lpmodels.lad.survival import LADSurvival
from lpmodels.reports.figures import INK, colour, label, prepared
from lpmodels.reports.performance import have_enough
from lpmodels.reports.proof import is_rounded
from lpmodels.solvers.generation.rounds import Outcome

_MOST_IN_LEGEND = 10
_ALIKE = 0.95  # of the largest size


def class_positions(estimator: Estimator, y: Any, rows: int) -> np.ndarray:
    """Where each row's class stands in ``classes_``."""
    labels = one_per_row(y, rows, "y")
    positions = pd.Index(estimator.classes_, dtype=object).get_indexer(labels.astype(object))
    if (positions < 0).any():
        row = positions.argmin()
        raise ValueError(
            f"y holds {labels.tolist()[row]!r} at position {row}, which is not among the model's "
            f"classes {estimator.classes_.tolist()}. Correct it or leave the row out."
        )
    return positions


def class_ranking(estimator: Estimator) -> np.ndarray:
    """Positions in ``classes_``, with the positive or highest class last."""
    if isinstance(estimator, ChoquisticClassifier):
        return pd.Index(estimator.classes_).get_indexer(estimator.class_order_)
    return np.argsort(estimator.classes_ == estimator.positive_class_, kind="stable")


def plot_discriminant(estimator: Estimator, X: Any, y: Any, *, ax: Axes | None = None) -> Axes:
    """A histogram of a classifier's scores for each true class, with the cut between classes.

    Parameters
    ----------
    estimator : LADClassifier or ChoquisticClassifier
        A fitted model.
    X, y
        The rows to score, and their true classes.
    ax : matplotlib Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib Axes
        The plot.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(20, 60)})
    >>> y = X["age"] >= 40
    >>> model = lp.LADClassifier(nu=0.5, max_degree=1).fit(X, y)
    >>> lp.plot_discriminant(model, X, y).figure.savefig("scores.png")
    """
    require_fitted(estimator, "plot_discriminant", LADClassifier, ChoquisticClassifier)
    return plot_scores(estimator, X, y, ax=ax)


def plot_scores(
    estimator: Estimator, X: Any, y: Any, owners: np.ndarray | None = None, *, ax: Axes | None
) -> Axes:
    """Given each row's subject in ``owners``, a bin of only a few of them is left blank."""
    classes = class_positions(estimator, y, len(prediction_frame(estimator, X, ())))
    scores, cuts, name = _scores(estimator, X, classes)
    ax = prepared(ax, "Scores by true class")
    edges = _bin_edges(scores, cuts)
    shown = np.ones(len(edges) - 1, bool)
    if owners is not None:
        shown = have_enough(np.digitize(scores, edges[1:-1]), owners, len(shown))
    for k, position in enumerate(class_ranking(estimator)[::-1]):
        counts = np.histogram(scores[classes == position], edges)[0] * shown
        text = f"class {label(estimator.classes_[position])}"
        ax.stairs(counts, edges, fill=True, fc=(colour(k), 0.4), ec=colour(k), lw=1.2, label=text)
    word = "threshold β" if isinstance(estimator, ChoquisticClassifier) else "cut"
    for j, cut in enumerate(cuts):
        ax.axvline(cut, color=INK, linestyle="--", linewidth=1, label=None if j else word)
    ax.set(xlabel=name, ylabel="Rows")
    ax.yaxis.set_major_locator(_whole_numbers())
    return _with_legend(ax)


def _scores(
    estimator: Estimator, X: Any, classes: np.ndarray
) -> tuple[np.ndarray, np.ndarray, str]:
    """A number for each row, the cuts on that scale, and the scale's name."""
    if isinstance(estimator, ChoquisticClassifier):
        utilities = estimator.capacity_.choquet(np.asarray(estimator.scaler_.transform(X)))
        cuts = np.atleast_1d(estimator.beta_)
        return utilities, cuts[(cuts >= 0) & (cuts <= 1)], "Utility C(x)"
    if is_rounded(estimator):
        total = card_scale(estimator._fitted)
        return total(estimator.discriminant(X)), total(np.atleast_1d(estimator.cut_)), "Total"
    if len(estimator.classes_) == 2:
        return estimator.discriminant(X), np.atleast_1d(estimator.cut_), "Discriminant Δ"
    scores = estimator.decision_function(X)
    own = classes[:, None] == np.arange(len(estimator.classes_))
    lead = scores[own] - np.where(own, -np.inf, scores).max(axis=1)
    return lead, np.zeros(1), "Lead of the true class over its best rival"


def _bin_edges(scores: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """Equal bins with an edge at the first cut, so that no bar straddles it."""
    width = (np.ptp(np.r_[scores, cuts]) or 1.0) / np.clip(1.5 * len(scores) ** 0.5, 10, 40)
    anchor = cuts[0] if len(cuts) else 0.0
    first, last = np.floor(
        (np.array([scores.min(), scores.max()]) - anchor) / width + [-1e-6, 1e-6]
    )
    return anchor + width * np.arange(first, last + 2)


def plot_rounds(estimator: Estimator | Outcome, *, ax: Axes | None = None) -> Axes:
    """The objective and the bound in each round of column generation.

    Parameters
    ----------
    estimator : LADClassifier, LADRegressor, LADSurvival or Outcome
        A fitted rule model, or what ``generate_columns`` returned.
    ax : matplotlib Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib Axes
        The plot.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(20, 60)})
    >>> y = X["age"] >= 40
    >>> model = lp.LADClassifier(nu=0.5, max_degree=1).fit(X, y)
    >>> lp.plot_rounds(model).figure.savefig("rounds.png")
    """
    if isinstance(estimator, Outcome):
        history = pd.DataFrame(map(vars, estimator.history))
    else:
        require_fitted(estimator, "plot_rounds", LADClassifier, LADRegressor, LADSurvival)
        history = estimator.history_
    history = history.replace([-np.inf, np.inf], np.nan)
    if history.empty:
        raise ValueError("The model has no rounds to plot. Fit it again, with enough time for one.")
    ax = prepared(ax, "Objective and bound by round")
    several = "class" in history
    runs = history.groupby("class", sort=False) if several else [(None, history)]
    for k, (name, run) in enumerate(reversed(list(runs))):  # the colours of the histograms
        style: dict[str, Any] = {"marker": "o", "markersize": 3}
        text = f"class {label(name)}" if several else "objective"
        ax.plot(run["round"], run["objective"], color=colour(k), label=text, **style)
        style |= {"color": colour(k if several else 1), "label": None if several else "bound"}
        ax.plot(run["round"], run["bound"], linestyle="--", **style)
    objectives, bounds = history["objective"].to_numpy(), history["bound"].to_numpy()
    objectives = objectives[~np.isnan(objectives)]  # phase 1 has none
    reach = 2 * np.abs(objectives).max(initial=0.0)
    if reach > 1e-6 and (np.abs(bounds) > 2 * reach).any():  # early bounds would flatten the rest
        values = np.r_[objectives, bounds[~np.isnan(bounds)].clip(-reach, reach)]
        ax.set_ylim(values.min() - 0.05 * reach, values.max() + 0.05 * reach)
    ax.set(xlabel="Round", ylabel="Objective (solid) and bound (dashed)" if several else "Value")
    ax.xaxis.set_major_locator(_whole_numbers())
    return _with_legend(ax)


def plot_path(estimator: Estimator, *, ax: Axes | None = None) -> Axes:
    """Each tuning candidate's score against its size, or its penalty if the sizes are alike.

    Parameters
    ----------
    estimator : estimator
        A fitted model for which something was tuned.
    ax : matplotlib Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib Axes
        The plot.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(20, 60)})
    >>> y = X["age"] >= 40
    >>> model = lp.LADClassifier(max_degree=1).fit(X, y)
    >>> lp.plot_path(model).figure.savefig("path.png")
    """
    require_fitted(estimator, "plot_path")
    path = estimator.path_
    if path.empty:
        raise ValueError(
            "The model has no path, since nothing was tuned. Fit it with the defaults."
        )
    order = "k" if "k" in path else "max_degree"
    across = _path_axis(path, order)
    ax = prepared(ax, f"{'Size' if across == 'size' else across} against score in tuning")
    runs = (
        path.groupby(order, dropna=False) if order in path and order != across else [(None, path)]
    )
    for k, (degree, run) in enumerate(runs):
        text = "candidates" if pd.isna(degree) else f"{order.removeprefix('max_')} ≤ {degree:g}"
        ax.plot(run[across], run["score"], marker="o", markersize=4, color=colour(k), label=text)
    chosen = path[path["chosen"]]
    ax.plot(chosen[across], chosen["score"], "o", ms=12, mfc="none", mec=INK, label="chosen")
    unit = "Terms" if isinstance(estimator, ChoquetEstimator) else "Rules"
    metric = path.attrs["metric"]
    ax.set_xlabel(f"{unit}, mean over the folds" if across == "size" else across)
    ax.set_ylabel(metric[:1].upper() + metric[1:])
    if across in ("size", order):
        ax.xaxis.set_major_locator(_whole_numbers())
    elif path[across].min() > 0:
        ax.set_xscale("log")
    return _with_legend(ax)


def _path_axis(path: pd.DataFrame, order: str) -> str:
    """The size, unless many candidates are about as large as the largest, as under a budget."""
    alike = (path["size"] >= _ALIKE * path["size"].max()).sum()
    varied = [
        name for name in ("penalty", "nu", order) if name in path and path[name].nunique() > 1
    ]
    return varied[0] if varied and alike > max(1, len(path) / 3) else "size"


def _whole_numbers() -> MaxNLocator:
    return MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)


def _with_legend(ax: Axes) -> Axes:
    if len(ax.get_legend_handles_labels()[1]) <= _MOST_IN_LEGEND:
        ax.legend(fontsize="small", edgecolor="none")
    return ax
