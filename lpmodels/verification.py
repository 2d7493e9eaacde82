"""``verify``: recheck a fitted model's claims from the data."""

from collections.abc import Iterator
from typing import Any

from lpmodels.estimator import as_fitted, require_fitted
from lpmodels.inputs.parameters import check_number
from lpmodels.lad import verification as lad
from lpmodels.lad.estimator import RuleEstimator
from lpmodels.verdict import Check, Verification
from solvers.clock import Clock


def verify(
    estimator: Any, X: Any, y: Any, *, sample_weight: Any = None, time_limit: float | None = None
) -> Verification:
    """Recheck feasibility, the objective and the bound on the training data, given in any order.

    The solver of the fit takes no part. ``time_limit`` caps the search that the bound needs.
    """
    check_number("time_limit", time_limit, above=0, also=[None])
    require_fitted(estimator, "verify")
    return Verification(tuple(_checks(estimator, X, y, sample_weight, Clock(time_limit))))


def require_training_data(
    estimator: Any, X: Any, y: Any, sample_weight: Any, function: str
) -> None:
    """The objective comes before the bound, so this takes no search."""
    checks = _checks(estimator, X, y, sample_weight, Clock(0))
    objective = next(check for check in checks if check.name == "objective")
    if not objective.passed:
        raise ValueError(
            f"{function} needs the X, y and sample_weight of the fit, but the objective is "
            f"{objective.detail}."
        )


def _checks(estimator: Any, X: Any, y: Any, sample_weight: Any, clock: Clock) -> Iterator[Check]:
    checks = lad.checks if isinstance(estimator, RuleEstimator) else type(estimator)._checks
    return checks(as_fitted(estimator), X, y, sample_weight, clock)
