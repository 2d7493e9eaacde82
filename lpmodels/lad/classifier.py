"""The large-margin LAD classifier."""

import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pyomo.environ as pyo
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from lpmodels import progress
from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.classes import encode_classes
from lpmodels.inputs.parameters import check_choice
from lpmodels.inputs.solved import require_solved
from lpmodels.lad.estimator import RuleEstimator
from lpmodels.lad.fitting import RuleFit, distinct_rows, fit_rules, judge
from lpmodels.lad.margin import MarginProblem
from lpmodels.lad.margin_model import margin_weights, slack_costs
from lpmodels.lad.problem import scores_of


class LADClassifier(ClassifierMixin, RuleEstimator):
    """Weighted rules with the widest margin, by column generation on (MP)."""

    def __init__(
        self,
        *,
        C: float | None = None,
        nu: float | None = None,
        max_degree: int | None = 2,
        max_cuts: int | None = 9,
        threshold: str = "middle",
        solver: str = "auto",
        pricing: str = "bnb",
        gap: float = 1e-6,
        time_limit: float | None = None,
        max_iter: int | None = None,
        solver_options: Mapping[str, Any] | None = None,
        random_state: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.C = C
        self.nu = nu
        self.max_degree = max_degree
        self.max_cuts = max_cuts
        self.threshold = threshold
        self.solver = solver
        self.pricing = pricing
        self.gap = gap
        self.time_limit = time_limit
        self.max_iter = max_iter
        self.solver_options = solver_options
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        check_choice("threshold", self.threshold, ["middle", "zero"])
        settings = self._settings()
        table, weights = self._binarize(X, sample_weight)
        self.classes_, labels = encode_classes(y, weights)
        if len(self.classes_) > 2:
            raise ValueError(f"y has {len(self.classes_)} classes, and the margin separates two.")
        nu = 0.4 if self.C is None and self.nu is None else self.nu
        costs = slack_costs(labels == 1, weights, self.C, nu)
        self._problem, self._row_weights = MarginProblem(table, labels == 1, costs), weights
        with progress.showing(self.verbose, "column generation"):
            merged = MarginProblem(*distinct_rows(table, labels == 1, costs))
            return self._keep(fit_rules(merged, settings))

    def _keep(self, fit: RuleFit) -> Self:
        self._adopt(fit, self._problem.table, self._row_weights)
        self.r_, self.s_ = self._problem.margins(scores_of(self._problem.table, fit.weights))
        self.cut_ = (self.r_ - self.s_) / 2 if self.threshold == "middle" else 0.0
        if fit.bound < 1e-7:
            warnings.warn(
                "No rule is worth having: the best margin is 0, so the model is arbitrary. Raise "
                "nu (or lower C) or max_degree; if that fails, the columns carry no signal.",
                ModelWarning,
                stacklevel=3,
            )
        return self

    def discriminant(self, X: Any) -> np.ndarray:
        """The slides' Delta."""
        return self._scores(X)

    def decision_function(self, X: Any) -> np.ndarray:
        """Delta less the cut; positive for ``classes_[1]``."""
        scores = self._scores(X) - self.cut_
        return np.where(np.abs(scores) < 1e-9, 0.0, scores)

    def predict(self, X: Any) -> np.ndarray:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def decide(self, X: Any) -> np.ndarray:
        """The slides' rule: like ``predict``, but None for a row that lies on the cut."""
        decisions = self.predict(X).astype(object)
        decisions[self.decision_function(X) == 0] = None
        return decisions

    def to_pyomo(self) -> pyo.ConcreteModel:
        """(MP) over the fitted rules and the training rows, holding the solution."""
        check_is_fitted(self)
        return self._problem.holding(self._fit.weights)

    def from_pyomo(self, model: pyo.ConcreteModel) -> Self:
        """Take over the solution of a model from ``to_pyomo`` that was edited and solved."""
        check_is_fitted(self)
        require_solved(model, "margin_master")
        return self._keep(judge(self._problem, margin_weights(model), self._fit, self.gap))

    def summary(self) -> str:
        """The rules with their weights and coverage, then objective, bound and status."""
        check_is_fitted(self)
        low, high = self.classes_
        return self._summary(f"{high} if the weights sum to more than {self.cut_:.4g}, else {low}")
