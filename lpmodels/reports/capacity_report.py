"""The report's account of a Choquet model."""

from functools import partial
from typing import Any

import numpy as np

from lpmodels.choquet.base import ChoquetEstimator
from lpmodels.choquet.ranges import NoRanges
from lpmodels.choquet.result import summary
from lpmodels.reports import capacity_plots as plots
from lpmodels.reports.figures import embedded
from lpmodels.solvers.result import SolverError

_LEVEL = 0.9


def capacity_values(estimator: ChoquetEstimator) -> dict[str, Any]:
    """The values that ``choquet.html`` shows."""
    capacity, fitted = estimator.capacity_, estimator._fitted
    values = {
        "criteria": summary.importances(fitted, estimator._on_data()),
        "raised": summary.raised(fitted),
        "target": fitted.target,
        "learned": fitted.learned is not None,
        "pairs": summary.interacting_pairs(capacity),
        "sampled": summary.sampled(capacity),
        "groups": summary.groups(capacity),
        "thresholds": np.atleast_1d(getattr(estimator, "beta_", [])).tolist(),
        "problems": [{"owner": None, "objective": estimator.objective_, "bound": estimator.bound_}],
    }
    return values | (_pictures(estimator) if estimator.gamma_ else {})


def _pictures(estimator: ChoquetEstimator) -> dict[str, Any]:
    capacity, size = (
        estimator.capacity_,
        plots.utilities_size(len(estimator._known_problem().names)),
    )
    ranges, reasons = dict[tuple[str, ...], Any](), dict[str, None]()
    pictures = {"utilities": embedded(lambda ax: plots.plot_utilities(estimator, ax=ax), size)}
    words = plots.range_name(estimator, _LEVEL)
    for name, indices, draw in (
        ("shapley", plots.shown_criteria(capacity), plots.draw_shapley),
        ("interactions", plots.shown_pairs(capacity), plots.draw_interactions),
    ):
        try:
            ends = estimator._ranges(indices, _LEVEL, plots.RANGE_SECONDS)
            found = dict(zip(indices, ends.tolist(), strict=True))
        except (NoRanges, SolverError) as error:
            found, reasons[str(error)] = {}, None
        pictures[name] = embedded(partial(draw, capacity, found, words), plots.CAPACITY_SIZE)
        ranges |= found
    return {"pictures": pictures, "ranges": ranges, "no_ranges": [*reasons]}
