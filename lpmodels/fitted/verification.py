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
    """Recheck feasibility, the objective and the bound on the training data, given in any order.

    No solver's word is taken. A rule model without a certificate is solved again for its duals,
    which are then checked like stored ones. ``time_limit`` caps that, and the search for the bound.
    """
    check_number("time_limit", time_limit, above=0, also=[None])
    require_fitted(estimator, "verify")
    return Verification(tuple(as_fitted(estimator)._checks(X, y, sample_weight, Clock(time_limit))))
