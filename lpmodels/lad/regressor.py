"""LAD-based regression."""

import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pyomo.environ as pyo
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted

from lpmodels import progress
from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.arrays import finite_vector
from lpmodels.inputs.parameters import check_choice, check_number
from lpmodels.inputs.solved import require_solved
from lpmodels.lad.estimator import RuleEstimator
from lpmodels.lad.fitting import RuleFit, distinct_rows, fit_rules, judge
from lpmodels.lad.lar import LarProblem
from lpmodels.lad.lar_model import lar_weights


class LADRegressor(RegressorMixin, RuleEstimator):
    """Weighted rules with the least absolute residual, by column generation."""

    def __init__(
        self,
        *,
        penalty: float = 4.0,
        signed: bool = True,
        max_degree: int | None = 2,
        max_cuts: int | None = 9,
        solver: str = "auto",
        pricing: str = "bnb",
        gap: float = 1e-6,
        time_limit: float | None = None,
        max_iter: int | None = None,
        solver_options: Mapping[str, Any] | None = None,
        random_state: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.penalty = penalty
        self.signed = signed
        self.max_degree = max_degree
        self.max_cuts = max_cuts
        self.solver = solver
        self.pricing = pricing
        self.gap = gap
        self.time_limit = time_limit
        self.max_iter = max_iter
        self.solver_options = solver_options
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        check_number("penalty", self.penalty, least=0)
        check_choice("signed", self.signed, [False, True])
        settings = self._settings()
        table, weights = self._binarize(X, sample_weight)
        y = finite_vector(y, table.rows, "y")
        self._problem = LarProblem(table, y, weights, self.penalty, self.signed)
        with progress.showing(self.verbose, "column generation"):
            merged = LarProblem(*distinct_rows(table, y, weights), self.penalty, self.signed)
            return self._keep(fit_rules(merged, settings))

    def _keep(self, fit: RuleFit) -> Self:
        self._adopt(fit, self._problem.table, self._problem.row_weights)
        if self.rules_.empty and fit.status == "optimal":
            warnings.warn(
                "No rule is worth having, so the model is a constant. Lower penalty or raise "
                "max_degree; if that fails, the columns carry no signal.",
                ModelWarning,
                stacklevel=3,
            )
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self._scores(X)

    def to_pyomo(self) -> pyo.ConcreteModel:
        """The LAR master over the fitted rules and the training rows, holding the solution."""
        check_is_fitted(self)
        return self._problem.holding(self._fit.weights)

    def from_pyomo(self, model: pyo.ConcreteModel) -> Self:
        """Take over the solution of a model from ``to_pyomo`` that was edited and solved."""
        check_is_fitted(self)
        require_solved(model, "lar_master")
        return self._keep(judge(self._problem, lar_weights(model), self._fit, self.gap))

    def summary(self) -> str:
        """The rules with their weights and coverage, then objective, bound and status."""
        check_is_fitted(self)
        return self._summary("The prediction is the sum of the weights of the rules that hold.")
