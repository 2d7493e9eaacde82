"""LAD-based regression."""

from collections.abc import Collection, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
import pyomo.environ as pyo
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted

from lpmodels import sql
from lpmodels.inputs.arrays import finite_vector
from lpmodels.inputs.parameters import check_choice, is_auto
from lpmodels.lad.estimator import RuleEstimator
from lpmodels.lad.fitted import Fitted
from lpmodels.lad.losses import regression_constants
from lpmodels.lad.parameters import regressor_objective, settings_of
from lpmodels.lad.penalised_model import penalised_weights
from lpmodels.lad.queries import score_sql
from lpmodels.lad.restrictions import Restrictions
from lpmodels.lad.task import Regression
from lpmodels.pricing.table import BinaryTable


class LADRegressor(RegressorMixin, RuleEstimator):
    """Weighted rules for numbers, by column generation: the slides' LAR, or another loss.

    Parameters
    ----------
    penalty : float or "auto"
        The price of a unit of weight.
    signed : bool
        Whether weights may be negative. The slides' are not.
    loss : "auto", "absolute", "squared", "huber" or "quantile"
        "auto" follows ``quantile`` or ``delta`` if one is given. Otherwise it is "absolute" given
        a penalty, a general solver or ``signed=False``, else "huber".
    quantile, delta
        The quantile to predict; the residual at which Huber's loss turns linear.
    max_degree, max_cuts : int, "auto" or None
        The most literals in a rule, and the most cuts in a number column. None is no limit.
    literal_cost : float or "auto"
        The extra price of a unit of weight for each literal. "auto" is a tuned penalty, else 0.
    max_rules, monotone, exclude, min_coverage
        Limits on the rules: their number; {column: +1 or -1}; columns that they may not use; the
        least share of all rows that each covers.
    solver, solver_options, pricing
        The master's solver and its options; "bnb" or a MILP solver to search for rules.
    gap, time_limit, max_iter
        Stop at this relative distance from the bound, after these seconds, or after these rounds.
    random_state, verbose
        The seed of the inner folds; whether a long fit shows progress on standard error.

    Attributes
    ----------
    rules_, intercept_
        The model.
    objective_, bound_, status_, history_
        Its objective, the proven bound, why the fit stopped, and a row for each round.
    best_params_, path_
        The parameters that fit this model again without tuning; the candidates that were tried.
    """

    def __init__(
        self,
        *,
        penalty: float | str = "auto",
        signed: bool = True,
        loss: str = "auto",
        quantile: float | None = None,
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Fit to a raw table. A weight of 2 counts a row twice.

        Rows with the same label in ``groups``, such as a patient's, stay in one inner fold.
        """
        self._begin(y)
        settings, objective = settings_of(self), regressor_objective(self)
        tuned = is_auto(objective.value) or is_auto(self.max_degree)
        table, weights, restrictions = self._binarize(X, sample_weight, tuned and groups is None)
        task = self._task(table, y, weights, restrictions)
        return self._train(task, settings, objective.value, groups)._warn()

    def _task(
        self, table: BinaryTable, y: Any, weights: np.ndarray, restrictions: Restrictions
    ) -> Regression:
        y, objective = finite_vector(y, table.rows, "y"), regressor_objective(self)
        quantile, delta = regression_constants(y, weights, self.quantile, self.delta)
        return Regression(
            table=table,
            attributes=self._attributes,
            restrictions=restrictions,
            y=y,
            weights=weights,
            signed=self.signed,
            loss=objective.loss,
            quantile=quantile,
            delta=delta,
            literal_cost=objective.literal_cost,
        )

    def _keep(self, fitted: Fitted) -> Self:
        self.delta_ = fitted.delta
        return super()._keep(fitted)

    def predict(self, X: Any) -> np.ndarray:
        """The intercept plus the weights of the rules that hold."""
        return self._scores(X)[:, 0]

    def explain(self, X: Any) -> pd.DataFrame:
        """A column for each rule, and the intercept. A row's entries sum to its prediction."""
        return self._reasons(X, 0, 0.0)

    def to_sql(self, *, output: str = "prediction") -> str:
        """A SQLite expression for the prediction, which is also the score."""
        check_is_fitted(self)
        check_choice("output", output, sql.OUTPUTS)
        row = sql.Row(self._source.missing)
        return row.select(score_sql(self._attributes, self._fitted.sets[0], 0.0, row))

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
        return "\n".join([heading, *rules, *self._closing_lines()])
