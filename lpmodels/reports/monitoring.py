"""The choice of a cut and the drift of a test table: their plot, and their part of the report."""

import warnings
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from lpmodels.common.exceptions import ModelWarning
from lpmodels.common.limits import FEWEST_ROWS
from lpmodels.core.estimator import Estimator
from lpmodels.fitted.drift import LEAST_SHARE, band_table, summed
from lpmodels.reports.cutoffs import cutoff_table
from lpmodels.reports.figures import INK, colour, embedded, label, prepared
from lpmodels.reports.held_out import Sample

PLOT_SIZE = (6.0, 4.2)  # inches, with room for the legend
_STEPS = 20  # in the report's table of cuts
_SOME_SHIFT, _LARGE_SHIFT = 0.1, 0.25  # the customary limits of the stability index
_CURVES = {
    "accepted": "Accepted",
    "event_rate": "Event rate among those",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
}
_MOST_MARKERS = 40


def plot_cutoffs(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """The share accepted, event rate, sensitivity, specificity and any cost at each cut.

    Parameters
    ----------
    table : DataFrame
        What ``cutoff_table`` returned, or some of its rows.
    ax : matplotlib Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib Axes
        The plot. A cost has a second axis, on the right.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(20, 60)})
    >>> y = X["age"] >= 40
    >>> model = lp.LADClassifier(nu=0.5, max_degree=1).fit(X, y)
    >>> lp.plot_cutoffs(lp.cutoff_table(model, X, y)).figure.savefig("cuts.png")
    """
    if not isinstance(table, pd.DataFrame) or not {"cut", "model_cut", *_CURVES} <= set(table):
        raise ValueError("plot_cutoffs needs a table of cuts. Give it cutoff_table(model, X, y).")
    event = table.attrs.get("event")
    title = "Choosing a cut" if event is None else f"Cuts against class {label(event)}"
    ax = prepared(ax, title, PLOT_SIZE)
    style: dict[str, Any] = {"marker": "." if len(table) <= _MOST_MARKERS else None}
    lines = []
    for position, (name, words) in enumerate(_CURVES.items()):
        lines += ax.plot(table["cut"], table[name], color=colour(position), label=words, **style)
    if "cost" in table:
        right = ax.twinx()
        lines += right.plot(table["cut"], table["cost"], ":", color=INK, label="Cost", **style)
        right.set(ylabel="Cost per row", ylim=(0, None))
        right.spines["top"].set_visible(False)
    for cut in table["cut"][table["model_cut"]]:
        lines.append(ax.axvline(cut, color=INK, linestyle="--", linewidth=1, label="Model's cut"))
    ax.set(xlabel="Cut: the riskiest total that is accepted", ylim=(-0.02, 1.02))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    below: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.18)}
    ax.legend(handles=lines, ncols=3, frameon=False, fontsize="small", **below)
    return ax


def cutoff_values(estimator: Estimator, training: Sample, test: Sample | None) -> dict[str, Any]:
    """The values that ``cutoffs.html`` shows. Only a model of two classes has a cut."""
    if len(getattr(estimator, "classes_", ())) != 2:
        return {"cutoffs": None}
    rows = test or training
    of_rows = partial(cutoff_table, estimator, rows.X, rows.y)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ModelWarning)  # of new levels, as on predicting these rows
        table = of_rows(sample_weight=rows.weights, cuts=_STEPS)
        counted = (rows.weights > 0) / np.bincount(rows.owners)[rows.owners]  # 1 for each subject
        shares = of_rows(sample_weight=counted, cuts=table["cut"])["accepted"]
    table = table[_far_apart(shares.to_numpy() * counted.sum(), table["model_cut"].to_numpy())]
    return {
        "cutoffs": {
            **table.attrs,
            "rows": table.to_dict("records"),
            "tested": test is not None,
            "cheapest": table["cost"].min() if "cost" in table else None,
            "figure": embedded(lambda ax: plot_cutoffs(table, ax=ax), PLOT_SIZE),
        }
    }


def _far_apart(accepted: np.ndarray, own: np.ndarray) -> np.ndarray:
    """The cuts to show, from how many each accepts. Two close ones would tell of single subjects.

    The model's own is always shown.
    """
    accepted, shown = accepted.round(), own.copy()
    for at in reversed(range(len(accepted))):
        steps = np.abs(accepted[at] - np.append(accepted[shown], 0))
        shown[at] |= not ((steps > 0) & (steps < FEWEST_ROWS)).any()
    return shown


def drift_values(estimator: Estimator, training: Sample, test: Sample | None) -> dict[str, Any]:
    """The values that ``drift.html`` shows. Without a test table, they are the score's bands."""
    rows = test or training
    stored = bool(estimator._saved_statistics().scores)
    against = (None, None) if stored else (training.X, _row_weights(training))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ModelWarning)  # of new levels, which the page shows
        bands = band_table(estimator, rows.X, _row_weights(rows), *against)
    indices = summed(bands).reset_index()
    scores = len(indices) - len(estimator._watched_columns())
    by_size = indices[scores:].sort_values("psi", ascending=False, kind="stable")
    listed = pd.concat([indices[:scores], by_size]).to_dict("records")
    for place, row in enumerate(listed):
        row["verdict"] = _verdict(row["psi"])
        row["opened"] = place < scores or row["psi"] >= _SOME_SHIFT
        row["bands"] = bands.loc[[row["name"]]].to_dict("records")
    return {
        "drift": {
            "rows": listed,
            "tested": test is not None,
            "limits": (_SOME_SHIFT, _LARGE_SHIFT),
            "least": LEAST_SHARE,
        }
    }


def _row_weights(sample: Sample) -> np.ndarray | None:
    """A ranker's weights are those of pairs."""
    return sample.weights if sample.unit == "rows" else None


def _verdict(psi: float) -> str:
    if psi >= _LARGE_SHIFT:
        return "large"
    return "some" if psi >= _SOME_SHIFT else "little"
