"""``verify``: recheck a fitted model's claims from the data."""

from typing import Any

from lpmodels.estimator import Estimator, as_fitted, require_fitted
from lpmodels.inputs.parameters import check_number
from lpmodels.verdict import Verification
from solvers.clock import Clock


def verify(
    estimator: Estimator,
    X: Any,
    y: Any,
    *,
    sample_weight: Any = None,
    time_limit: float | None = None,
) -> Verification:
    """Recheck feasibility, the objective and the bound on the training data, given in any order.

    The solver of the fit takes no part. ``time_limit`` caps the search that the bound needs.
    """
    check_number("time_limit", time_limit, above=0, also=[None])
    require_fitted(estimator, "verify")
    return Verification(tuple(as_fitted(estimator)._checks(X, y, sample_weight, Clock(time_limit))))


def require_training_data(
    estimator: Estimator, X: Any, y: Any, sample_weight: Any, function: str
) -> None:
    """The objective comes before the bound, so this takes no search."""
    checks = as_fitted(estimator)._checks(X, y, sample_weight, Clock(0))
    objective = next(check for check in checks if check.name == "objective")
    if not objective.passed:
        raise ValueError(
            f"{function} needs the X, y and sample_weight of the fit, but the objective is "
            f"{objective.detail}."
        )
