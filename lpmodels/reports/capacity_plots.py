"""Plots of a capacity and its criteria. Each draws on ``ax`` or on a new figure."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lpmodels.choquet.capacity.capacity import Capacity
from lpmodels.choquet.classifier import ChoquisticClassifier
from lpmodels.choquet.features.criterion import Criterion, in_use
from lpmodels.choquet.ranges import NoRanges
from lpmodels.choquet.ranker import ChoquetRanker
from lpmodels.choquet.regressor import ChoquetRegressor
from lpmodels.choquet.result.utilities import knot_value
from lpmodels.common.exceptions import ModelWarning
from lpmodels.core.estimator import Estimator, require_fitted
from lpmodels.reports.figures import INK, colour, label, prepared
from lpmodels.solvers.result import SolverError, Status

CAPACITY_SIZE = (6.0, 5.0)
_KINDS = ChoquisticClassifier, ChoquetRegressor, ChoquetRanker
RANGE_SECONDS = 20.0  # for the ranges of a plot
_MOST_BARS = 20
_MOST_CELLS = 12
_MOST_PANELS = 12

Ranges = dict[tuple[str, ...], Sequence[float]]  # of a criterion, or of a pair


def plot_shapley(
    estimator: Estimator, *, level: float | None = 0.9, ax: Axes | None = None
) -> Axes:
    """A bar for each of the 20 largest Shapley values.

    Parameters
    ----------
    estimator : Choquet estimator or Capacity
        A fitted model, or a capacity alone.
    level : float or None
        A proved fit also shows its ``shapley_ranges`` at this level. None leaves them out.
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
    >>> X = pd.DataFrame({"maths": [1, 2, 3] * 3, "art": [1] * 3 + [2] * 3 + [3] * 3})
    >>> model = lp.ChoquetRegressor(penalty=0.1).fit(X, X.min(axis=1))
    >>> lp.plot_shapley(model, level=None).figure.savefig("importance.png")
    """
    capacity = _capacity(estimator, "plot_shapley")
    ranges = _ranges(estimator, shown_criteria(capacity), level)
    return draw_shapley(capacity, ranges, range_name(estimator, level), ax)


def plot_interactions(
    estimator: Estimator, *, level: float | None = 0.9, ax: Axes | None = None
) -> Axes:
    """The interaction index of each pair, among the 12 criteria that interact most.

    Parameters
    ----------
    estimator : Choquet estimator or Capacity
        A fitted model, or a capacity alone.
    level : float or None
        For a proved fit, the cells below the diagonal hold the ``interaction_ranges`` at this
        level. None leaves them out.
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
    >>> X = pd.DataFrame({"maths": [1, 2, 3] * 3, "art": [1] * 3 + [2] * 3 + [3] * 3})
    >>> model = lp.ChoquetRegressor(penalty=0.1).fit(X, X.min(axis=1))
    >>> lp.plot_interactions(model, level=None).figure.savefig("interactions.png")
    """
    capacity = _capacity(estimator, "plot_interactions")
    ranges = _ranges(estimator, shown_pairs(capacity), level)
    return draw_interactions(capacity, ranges, range_name(estimator, level), ax)


def range_name(estimator: Any, level: float | None) -> str:
    by_likelihood = isinstance(estimator, Capacity) or estimator._fitted.loss != "variance"
    return f"{level:.0%} range" if level and by_likelihood else "range"


def shown_criteria(capacity: Capacity) -> list[tuple[str, ...]]:
    return [(name,) for name in capacity.shapley().nlargest(_MOST_BARS).index]


def shown_pairs(capacity: Capacity) -> list[tuple[str, ...]]:
    """Those whose cell holds a number."""
    names, cells = _cells(capacity)
    return [(names[i], names[j]) for i, j in np.argwhere(np.triu(np.abs(cells) >= 0.005))]


def draw_shapley(capacity: Capacity, ranges: Ranges, words: str, ax: Axes | None) -> Axes:
    values = capacity.shapley()
    shown = values.nlargest(_MOST_BARS)
    ax = prepared(ax, _title("Importance", len(shown), len(values)), CAPACITY_SIZE)
    places, name = range(len(shown)), "Shapley value"
    errors = None
    if ranges:
        errors = np.abs(np.transpose([ranges[(each,)] for each in shown.index]) - shown.to_numpy())
        name += f", with its {words}"
    style: dict[str, Any] = {"height": 0.65, "color": (colour(0), 0.6 if ranges else 1.0)}
    bars = ax.barh(places, shown, xerr=errors, ecolor=INK, capsize=3, **style)
    ax.bar_label(bars, [f"{value:z.3f}" for value in shown], padding=4, fontsize="small")
    ax.set_yticks(places, map(label, shown.index))
    ax.set(xlabel=name, ylim=(len(shown) - 0.4, -0.6), xmargin=0.12)
    return ax


def draw_interactions(capacity: Capacity, ranges: Ranges, words: str, ax: Axes | None) -> Axes:
    names, cells = _cells(capacity)
    ax = prepared(ax, _title("Interactions", len(names), len(capacity.criteria)), CAPACITY_SIZE)
    reach = max(np.abs(cells).max(), 0.01)
    pairs = np.ma.masked_array(cells, np.eye(len(names), dtype=bool))
    mesh = ax.pcolormesh(pairs, cmap="RdBu", vmin=-reach, vmax=reach, edgecolors="white")
    size = "small" if len(names) <= 8 else "x-small"
    for i, j in np.argwhere(np.abs(cells) >= 0.005):
        numbers = ranges[names[j], names[i]] if ranges and i > j else [cells[i, j]]
        text = "\n".join(f"{x:z.2f}".replace("0.", ".") for x in numbers)
        ink = "white" if abs(cells[i, j]) > 0.6 * reach else INK
        ax.text(j + 0.5, i + 0.5, text, ha="center", va="center", color=ink, fontsize=size)
    middles, labels = np.arange(len(names)) + 0.5, [label(name, 22) for name in names]
    ax.set_xticks(middles, labels, rotation=45, ha="right", rotation_mode="anchor")
    ax.set_yticks(middles, labels)
    ax.set_ylim(len(names), 0)
    ax.set_xlabel(f"Below the diagonal: the ends of the {words}" if ranges else "")
    ax.tick_params(length=0, labelsize="small")
    ax.spines[:].set_visible(False)
    ax.figure.colorbar(mesh, ax=ax, label="substitutes  ←  index  →  complements")
    return ax


def plot_utilities(estimator: Estimator, *, ax: Axes | None = None) -> Axes:
    """Each criterion's utility, learned or fixed, against its raw values.

    Parameters
    ----------
    estimator : Choquet estimator
        A fitted model.
    ax : matplotlib Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib Axes
        Its ``child_axes`` are a panel for each of the 12 criteria of largest Shapley value.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"maths": [1, 2, 3] * 3, "art": [1] * 3 + [2] * 3 + [3] * 3})
    >>> model = lp.ChoquetRegressor(penalty=0.1).fit(X, X.min(axis=1))
    >>> len(lp.plot_utilities(model).child_axes)
    2
    """
    require_fitted(estimator, "plot_utilities", *_KINDS)
    shapley, used = estimator.capacity_.shapley(), in_use(estimator._fitted.criteria)
    shown = sorted(used, key=lambda each: -shapley[each.name])[:_MOST_PANELS]
    ax = prepared(ax, _title("Utilities", len(shown), len(used)), utilities_size(len(used)))
    ax.set_axis_off()
    across, down = _grid(len(shown))
    for at, criterion in enumerate(shown):
        left, top = (at % across + 0.14) / across, 1 - (at // across + 0.06) / down
        panel = ax.inset_axes((left, top - 0.62 / down, 0.8 / across, 0.62 / down))
        _draw_utility(criterion, panel)
    return ax


def utilities_size(criteria: int) -> tuple[float, float]:
    across, down = _grid(min(criteria, _MOST_PANELS))
    return 2.5 * across, 0.4 + 1.9 * down


def _grid(panels: int) -> tuple[int, int]:
    across = min(panels, 3 if panels in (5, 6, 9) else 4)
    return across, -(-panels // across)


def _draw_utility(criterion: Criterion, ax: Axes) -> None:
    ax.plot(criterion.knots, criterion.utilities, marker="o", markersize=3, color=colour(0))
    if criterion.levels or criterion.kind != "number":
        knots = criterion.knots
        knots = knots if criterion.levels and len(knots) <= 4 else (knots[0], knots[-1])
        ax.set_xticks(knots, [label(knot_value(criterion, knot), 10) for knot in knots])
    else:
        ax.locator_params(axis="x", nbins=4)
    ax.set(xlabel=label(criterion.name), ylim=(-0.05, 1.05), yticks=[0, 0.5, 1])
    ax.tick_params(labelsize="x-small")
    ax.spines[["top", "right"]].set_visible(False)


def _cells(capacity: Capacity) -> tuple[list[str], np.ndarray]:
    indices = capacity.interactions()
    kept = np.sort(np.argsort(-indices.abs().max().to_numpy(), kind="stable")[:_MOST_CELLS])
    return indices.index[kept].tolist(), indices.to_numpy()[np.ix_(kept, kept)]


def _capacity(estimator: Estimator, function: str) -> Capacity:
    if isinstance(estimator, Capacity):
        return estimator
    require_fitted(estimator, function, *_KINDS)
    if not estimator.gamma_:
        raise ValueError("gamma is 0, so no criterion matters. Lower penalty, or check directions.")
    return estimator.capacity_


def _ranges(estimator: Any, indices: list[tuple[str, ...]], level: float | None) -> Ranges:
    """None of a bare capacity, a loaded model or one that is unproved or observed."""
    if level is None or getattr(estimator, "_problem", None) is None:
        return {}
    if estimator._fitted.fit.status != Status.OPTIMAL or estimator.constraints_ == "observed":
        return {}
    try:
        return dict(zip(indices, estimator._ranges(indices, level, RANGE_SECONDS), strict=True))
    except (NoRanges, SolverError) as error:
        warnings.warn(f"The plot has no ranges. {error}", ModelWarning, stacklevel=3)
        return {}


def _title(subject: str, shown: int, total: int) -> str:
    return subject if shown == total else f"{subject}: top {shown} of {total} criteria"
