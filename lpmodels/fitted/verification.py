"""``verify``: recheck a fitted model's claims from the data."""

from typing import Any

from lpmodels.core.estimator import Estimator, as_fitted, require_fitted
from lpmodels.core.verdict import Verification
from lpmodels.inputs.parameters import check_number
from lpmodels.solvers.clock import Clock


def verify(
    estimator: Estimator,
    X: Any,
    y: Any,
    *,
    sample_weight: Any = None,
    time_limit: float | None = None,
) -> Verification:
    """Recheck a model's feasibility, objective and bound from its training data.

    No solver's word is taken. A rule model without a certificate is solved again for its duals,
    which are then checked like stored ones.

    Parameters
    ----------
    estimator : estimator
        A fitted or loaded model.
    X, y, sample_weight
        Those of the fit, with the rows in any order.
    time_limit : float, optional
        Seconds for that solve, and for the search for the bound.

    Returns
    -------
    Verification
        Each claim of the model, and whether it was confirmed.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(20, 60)})
    >>> y = X["age"] >= 40
    >>> model = lp.LADClassifier(nu=0.5, max_degree=1).fit(X, y)
    >>> lp.verify(model, X, y).optimal
    True
    """
    check_number("time_limit", time_limit, above=0, also=[None])
    require_fitted(estimator, "verify")
    return Verification(tuple(as_fitted(estimator)._checks(X, y, sample_weight, Clock(time_limit))))
