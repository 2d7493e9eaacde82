"""LAD-based regression."""

import warnings
from collections.abc import Collection, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
import pyomo.environ as pyo
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted

from lpmodels import sql
from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.arrays import finite_vector
from lpmodels.inputs.parameters import check_choice, check_number, is_auto
from lpmodels.lad.estimator import NO_RULE, SMOOTH_SOLVERS, RuleEstimator
from lpmodels.lad.fitted import Fitted
from lpmodels.lad.losses import spread
from lpmodels.lad.penalised_model import check_regression, penalised_weights
from lpmodels.lad.queries import score_sql
from lpmodels.lad.restrictions import Restrictions
from lpmodels.lad.task import Regression
from lpmodels.lad.training import Training
from lpmodels.pricing.table import BinaryTable

_DELTA = 0.25  # of the target's spread


class LADRegressor(RegressorMixin, RuleEstimator):
    """Weighted rules with the least absolute residual, by column generation."""

    def __init__(
        self,
        *,
        penalty: float | str = "auto",
        signed: bool = True,
        loss: str = "auto",
        quantile: float = 0.5,
        delta: float | str = "auto",
        literal_cost: float | str = "auto",
        max_degree: int | str | None = "auto",
        max_cuts: int | str | None = "auto",
        max_rules: int | None = None,
        monotone: Mapping[Any, int] | None = None,
        exclude: Collection[Any] | None = None,
        min_coverage: float = 0.0,
        solver: str = "auto",
        pricing: str = "bnb",
        gap: float | str = "auto",
        time_limit: float | None = None,
        max_iter: int | None = None,
        solver_options: Mapping[str, Any] | None = None,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.penalty = penalty
        self.signed = signed
        self.loss = loss
        self.quantile = quantile
        self.delta = delta
        self.literal_cost = literal_cost
        self.max_degree = max_degree
        self.max_cuts = max_cuts
        self.max_rules = max_rules
        self.monotone = monotone
        self.exclude = exclude
        self.min_coverage = min_coverage
        self.solver = solver
        self.pricing = pricing
        self.gap = gap
        self.time_limit = time_limit
        self.max_iter = max_iter
        self.solver_options = solver_options
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        settings = self._settings()
        check_number("penalty", self.penalty, least=0, also=["auto"])
        check_regression(self.signed, self.loss, self.quantile, self.delta, also=["auto"])
        table, weights, restrictions = self._binarize(X, sample_weight)
        task = self._task(table, y, weights, restrictions)
        self._train(Training(task, settings, self.random_state), self.penalty)
        if self.rules_.empty and self.status_ == "optimal":
            warnings.warn(NO_RULE, ModelWarning, stacklevel=2)
        return self

    def _task(
        self, table: BinaryTable, y: Any, weights: np.ndarray, restrictions: Restrictions
    ) -> Regression:
        y = finite_vector(y, table.rows, "y")
        return Regression(
            table=table,
            attributes=self._attributes,
            restrictions=restrictions,
            y=y,
            weights=weights,
            signed=self.signed,
            loss=self._loss(),
            quantile=self.quantile,
            delta=_DELTA * spread(y, weights) if is_auto(self.delta) else float(self.delta),
            literal_cost=self._literal_cost(self.penalty),
        )

    def _loss(self) -> str:
        """A number for the penalty, a named LP solver or the slides' signs ask for their LP."""
        if not is_auto(self.loss):
            return self.loss
        left_open = is_auto(self.penalty) and self.signed and self.solver in SMOOTH_SOLVERS
        return "huber" if left_open else "absolute"

    def _keep(self, fitted: Fitted) -> Self:
        self.penalty_ = fitted.value
        return super()._keep(fitted)

    def predict(self, X: Any) -> np.ndarray:
        return self._scores(X)[:, 0]

    def explain(self, X: Any) -> pd.DataFrame:
        """A column for each rule, and the intercept. A row's entries sum to its prediction."""
        return self._reasons(X, 0, 0.0)

    def to_sql(self, *, output: str = "prediction") -> str:
        """A SQLite expression for the prediction, which is also the score."""
        check_is_fitted(self)
        check_choice("output", output, sql.OUTPUTS)
        return score_sql(self._attributes, self._fitted.sets[0], 0.0)

    def to_pyomo(self) -> pyo.ConcreteModel:
        """The LAR master over the fitted rules and the training rows, holding the solution."""
        return self._to_pyomo(0)

    def from_pyomo(self, model: pyo.ConcreteModel) -> Self:
        """Take over the solution of a model from ``to_pyomo`` that was edited and solved."""
        return self._from_pyomo(model, 0, "lar_master", penalised_weights)

    def summary(self) -> str:
        """The rules with their weights and coverage, then objective, bound and status."""
        check_is_fitted(self)
        heading = "The prediction is the sum of the weights of the rules that hold."
        rules = self._rule_lines(self._fitted.sets[0])
        return "\n".join([heading, *rules, *self._closing_lines("penalty")])
