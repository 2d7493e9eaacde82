"""``verify``: recheck a fitted model's claims from the data."""

from typing import Any

from sklearn.utils.validation import check_is_fitted

from lpmodels.choquet import verification as choquet
from lpmodels.choquet.estimator import ChoquisticClassifier
from lpmodels.inputs.parameters import check_number
from lpmodels.lad import verification as lad
from lpmodels.lad.estimator import RuleEstimator
from lpmodels.verdict import Verification
from solvers.clock import Clock


def verify(
    estimator: Any, X: Any, y: Any, *, sample_weight: Any = None, time_limit: float | None = None
) -> Verification:
    """Recheck feasibility, the objective and the bound on the training data, given in any order.

    The solver of the fit takes no part. ``time_limit`` caps the search that the bound needs.
    """
    check_number("time_limit", time_limit, above=0, also=[None])
    if not isinstance(estimator, RuleEstimator | ChoquisticClassifier):
        raise ValueError(f"verify takes an lpmodels estimator, not {type(estimator).__name__}.")
    check_is_fitted(estimator)
    checks = lad.checks if isinstance(estimator, RuleEstimator) else choquet.checks
    return Verification(tuple(checks(estimator, X, y, sample_weight, Clock(time_limit))))
