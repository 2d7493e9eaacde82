"""What each cut on a two-class model's total would accept, catch and cost."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from lpmodels.choquet.classifier import ChoquisticClassifier
from lpmodels.core.estimator import Estimator, require_fitted
from lpmodels.core.totals import Totals
from lpmodels.inputs.arrays import finite_vector, row_weights
from lpmodels.inputs.classes import class_factors, class_position
from lpmodels.inputs.parameters import check_number
from lpmodels.lad.classifier import LADClassifier
from lpmodels.reports.plots import class_positions
from lpmodels.solvers.printing import WholeTable

_TIE = 1e-9  # totals closer than this differ by rounding only


def cutoff_table(
    estimator: Estimator,
    X: Any,
    y: Any,
    *,
    sample_weight: Any = None,
    for_class: Any = None,
    costs: Mapping[Any, float] | None = None,
    cuts: Any = None,
) -> pd.DataFrame:
    """What each cut on a two-class model's total would accept, catch and cost.

    The event is the class to keep out, such as a default. A row is accepted if its total is the cut
    or safer. The total is that of ``scorecard()``, and for a Choquet model the event's log-odds.

    Parameters
    ----------
    estimator : LADClassifier or ChoquisticClassifier
        A fitted or loaded model of two classes.
    X, y
        Rows with their classes, best those that the fit has not seen.
    sample_weight : array, optional
        A weight for each row.
    for_class : label, optional
        The event. By default it is the class whose risk the card gives.
    costs : dict, optional
        What an error on a row of each class costs, where a class left out costs 1. By default it
        is the model's ``class_weight``, if that is a dict.
    cuts : int or list, optional
        The totals to try, or a number of about equal steps in the share accepted. By default every
        total in X is tried. The model's own cut is always there.

    Returns
    -------
    DataFrame
        A row for each ``cut``, the strictest first, with the event's ``probability`` at that total,
        the share ``accepted``, the ``event_rate`` among those, the share of events that are refused
        (``sensitivity``), that of other rows that are accepted (``specificity``), any ``cost`` per
        row, and ``model_cut``, which is True for the cut of ``predict``.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(20, 60)})
    >>> y = X["age"] >= 50
    >>> model = lp.LADClassifier(nu=0.5, max_degree=1, cuts={"age": [49]}).fit(X, y)
    >>> table = lp.cutoff_table(model, X, y)
    >>> table.loc[table.model_cut, ["accepted", "event_rate", "sensitivity"]].values.tolist()
    [[0.75, 0.0, 1.0]]
    """
    require_fitted(estimator, "cutoff_table", LADClassifier, ChoquisticClassifier)
    classes = estimator.classes_
    if len(classes) != 2:
        raise ValueError(
            f"A cut parts two classes, and this model has {len(classes)}. Fit one class against "
            "the rest."
        )
    totals: Totals = estimator._totals(X, for_class)
    weights = row_weights(sample_weight, len(totals.values))
    is_event = class_positions(estimator, y, len(weights)) == totals.event

    # Times its sign, a total rises with the risk, so a cut accepts all that lie at or below it.
    sign, kept = np.sign(totals.slope), weights > 0
    order = np.flatnonzero(kept)[np.argsort(sign * totals.values[kept], kind="stable")]
    risks, weights, is_event = sign * totals.values[order], weights[order], is_event[order]
    own = _own_cut(totals, sign)
    tried = _tried(cuts, risks, weights, sign)
    tried = np.sort(np.append(tried[np.abs(tried - own) > _TIE], own))
    accepted = np.searchsorted(risks, tried + _TIE, side="right")
    accepted[tried == own] = np.count_nonzero(~totals.refused[kept])

    events, others = (np.append(0.0, np.cumsum(weights * x)) for x in (is_event, ~is_event))
    missed, passed, everyone = events[accepted], others[accepted], events[-1] + others[-1]
    whole = totals.whole and not (tried % 1).any()
    with np.errstate(invalid="ignore"):  # a share of no rows is NaN
        table = WholeTable(
            {
                "cut": (sign * tried).astype(int) if whole else sign * tried + 0.0,
                "probability": expit(totals.slope * sign * tried + totals.offset),
                "accepted": (missed + passed) / everyone,
                "event_rate": missed / (missed + passed),
                "sensitivity": 1 - missed / events[-1],
                "specificity": passed / others[-1],
            }
        )
    if (cost := error_costs(estimator, costs)) is not None:
        of_event, of_other = cost[totals.event], cost[1 - totals.event]
        table["cost"] = (of_event * missed + of_other * (others[-1] - passed)) / everyone
    table["model_cut"] = tried == own
    table.attrs = {"event": classes.tolist()[totals.event], "high_is_risky": bool(sign > 0)}
    return table


def error_costs(estimator: Estimator, costs: Any = None) -> np.ndarray | None:
    """What an error on a row of each of ``classes_`` costs, if the caller or the fit has said."""
    if costs is None:
        given = estimator._given.get("class_weight")
        if not isinstance(given, Mapping):
            return None
        return class_factors(given, estimator.classes_, np.ones(len(estimator.classes_)))
    if not isinstance(costs, Mapping):
        raise ValueError(f"costs must be a dict like {{'bad': 5, 'good': 1}}, not {costs!r}.")
    found = np.ones(len(estimator.classes_))
    for label, cost in costs.items():
        check_number(f"costs[{label!r}]", cost, least=0)
        found[class_position(estimator.classes_, label, "costs")] = cost
    return found


def _own_cut(totals: Totals, sign: float) -> float:
    """The riskiest total that ``predict`` accepts, times the sign."""
    cut = round(sign * totals.cut, 12)
    if totals.tie_is_refused:
        cut -= 3 * _TIE
    return float(np.floor(cut + _TIE)) if totals.whole else cut


def _tried(cuts: Any, risks: np.ndarray, weights: np.ndarray, sign: float) -> np.ndarray:
    """The cuts that were asked for, times the sign. ``risks`` are in rising order."""
    if np.ndim(cuts):
        return np.unique(sign * finite_vector(cuts, len(cuts), "cuts"))
    check_number("cuts", cuts, least=1, whole=True, also=[None])
    last = np.flatnonzero(np.diff(risks, append=np.inf) > _TIE)  # row of each distinct total
    if cuts is None or cuts >= len(risks):
        return risks[last]
    shares = weights.cumsum()[last]
    steps = np.arange(1, cuts + 1) / cuts * shares[-1]
    return np.unique(risks[last[np.searchsorted(shares, steps * (1 - _TIE))]])
