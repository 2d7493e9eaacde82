"""What the two LAD estimators share."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import asdict, fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyomo.environ as pyo
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lpmodels import progress
from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.frames import prediction_frame, training_frame
from lpmodels.inputs.parameters import check_number, is_auto
from lpmodels.inputs.solved import require_solved
from lpmodels.lad.binarizer import binarizer_of, binary_table, learn_attributes, rule_text
from lpmodels.lad.fitted import Fitted, RuleSet, rule_set
from lpmodels.lad.fitting import Settings, judge
from lpmodels.lad.problem import Weights, scores_of
from lpmodels.lad.restrictions import Restrictions
from lpmodels.lad.training import Training
from lpmodels.pricing.pricer import require_pricer
from lpmodels.pricing.table import BinaryTable
from lpmodels.tuning import path_frame
from solvers.clock import Clock
from solvers.column_generation import Round
from solvers.registry import require
from solvers.result import Status

SMOOTH_SOLVERS = ("auto", "newton", "ipopt")
NO_RULE = (
    "No rule is worth having, so the model is a constant. Lower penalty or raise max_degree; if "
    "that fails, the columns carry no signal."
)


class RuleEstimator(BaseEstimator):
    max_degree: int | str | None
    max_cuts: int | str | None
    solver: str
    pricing: str
    gap: float | str
    time_limit: float | None
    max_iter: int | None
    solver_options: Mapping[str, Any] | None
    literal_cost: float | str
    max_rules: int | None
    random_state: Any
    verbose: bool

    def _settings(self) -> Settings:
        self.__dict__.pop("_fitted", None)  # a fit that fails leaves no mix of two models
        check_number("max_degree", self.max_degree, least=1, whole=True, also=["auto", None])
        check_number("max_cuts", self.max_cuts, least=1, whole=True, also=["auto", None])
        check_number("literal_cost", self.literal_cost, least=0, also=["auto"])
        check_number("max_rules", self.max_rules, least=1, whole=True, also=[None])
        check_number("gap", self.gap, least=0, also=["auto"])
        check_number("time_limit", self.time_limit, above=0, also=[None])
        check_number("max_iter", self.max_iter, least=1, whole=True, also=[None])
        if not isinstance(self.solver_options, Mapping | None):
            raise ValueError(f"solver_options must be a dict, not {self.solver_options!r}.")
        if self.solver != "newton":
            require(self.solver, duals=True)
        return Settings(
            max_rules=self.max_rules,
            solver=self.solver,
            options=self.solver_options,
            pricing=require_pricer(self.pricing),
            gap=0.0,
            max_iter=self.max_iter,
            clock=Clock(self.time_limit),
        )

    def _binarize(self, X: Any, sample_weight: Any) -> tuple[BinaryTable, np.ndarray, Restrictions]:
        frame = training_frame(self, X)
        weights = row_weights(sample_weight, len(frame))
        limits = Restrictions.of(self, frame.columns)
        usable = frame.drop(columns=list(limits.exclude)) if limits.exclude else frame
        self._attributes = learn_attributes(usable, weights, self.max_cuts, limits.monotone)
        return binary_table(self._attributes, frame), weights, limits

    def _literal_cost(self, penalty: Any) -> float | None:
        """None, which ties it to the penalty, only if both are left to tuning."""
        if is_auto(self.literal_cost):
            return None if is_auto(penalty) else 0.0
        return float(self.literal_cost)

    def _train(self, training: Training, value: Any) -> Self:
        with progress.showing(self.verbose, "column generation"):
            fitted = training.run(value, self.max_degree, self.gap)
            self._training: Training | None = training
            return self._keep(fitted)._warn()

    def _keep(self, fitted: Fitted) -> Self:
        """Set every fitted attribute."""
        self._fitted, sets = fitted, fitted.sets
        self.binarizer_ = binarizer_of(self, self._attributes, self.max_cuts)
        self.max_degree_, self.gap_, self.loss_ = fitted.degree, fitted.gap, fitted.loss
        self.literal_cost_ = fitted.literal_cost
        self.path_ = path_frame(fitted.path, fitted.metric)
        self.objective_ = self._each([s.objective for s in sets])
        self.bound_ = self._each([s.bound for s in sets])
        self.intercept_ = self._each([s.intercept for s in sets])
        self.status_ = next((s.status for s in sets if s.status != "optimal"), Status.OPTIMAL)
        self.n_iter_ = sum(len(s.history) for s in sets)
        rounds = [field.name for field in fields(Round)]
        self.history_ = self._stacked(
            [pd.DataFrame(map(asdict, s.history), columns=rounds) for s in sets]
        )
        self.rules_ = self._stacked([self._listed(s) for s in sets])
        return self

    def _warn(self) -> Self:
        if self.status_ not in (Status.OPTIMAL, Status.FEASIBLE):
            warnings.warn(
                f"Column generation stopped ({self.status_}): {self._proof()}. The model is the "
                "best found, and is not proved optimal.",
                ConvergenceWarning,
                stacklevel=4,
            )
        return self

    def _each(self, values: list[float]) -> Any:
        return values[0] if len(values) == 1 else np.array(values)

    def _stacked(self, frames: list[pd.DataFrame]) -> pd.DataFrame:
        return frames[0]

    def _listed(self, rules: RuleSet) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "rule": pd.Series(self._texts(rules), dtype=str),
                "weight": np.array([rule.weight for rule in rules.rules]),
                "coverage": np.array([rule.coverage for rule in rules.rules]),
                "degree": np.array([rule.conjunction.degree for rule in rules.rules], int),
                "conjunction": [rule.conjunction for rule in rules.rules],
            }
        )

    def _texts(self, rules: RuleSet) -> list[str]:
        return [rule_text(self._attributes, rule.conjunction) for rule in rules.rules]

    def _table(self, X: Any) -> BinaryTable:
        check_is_fitted(self)
        return binary_table(self._attributes, prediction_frame(self, X))

    def _scores(self, X: Any) -> np.ndarray:
        """A column for each rule set."""
        table = self._table(X)
        return np.column_stack([scores_of(table, rules.weights) for rules in self._fitted.sets])

    def _reasons(self, X: Any, output: int, shift: float) -> pd.DataFrame:
        table, rules = self._table(X), self._fitted.sets[output]
        covers = table.covers(rule.conjunction for rule in rules.rules).T
        parts = np.where(covers, [rule.weight for rule in rules.rules], 0.0)
        return pd.DataFrame(
            np.column_stack([parts, np.full(table.rows, rules.intercept + shift)]),
            columns=[*self._texts(rules), "intercept"],
            index=X.index if isinstance(X, pd.DataFrame) else None,
        )

    def _known_training(self) -> Training:
        check_is_fitted(self)
        if self._training is None:
            raise ValueError("A loaded model holds no training rows. Fit it again to get them.")
        return self._training

    def _problem(self, output: int) -> Any:
        return self._known_training().task.problems(self._fitted.value)[output]

    def _to_pyomo(self, output: int) -> pyo.ConcreteModel:
        return self._problem(output).holding(self._fitted.sets[output].weights)

    def _from_pyomo(
        self, model: Any, output: int, name: str, read: Callable[[Any], Weights]
    ) -> Self:
        problem, sets = self._problem(output), list(self._fitted.sets)
        require_solved(model, name)
        problem.table.labelled(read(model))  # refuses the conjunctions of another table
        fit = judge(problem, read(model), sets[output].fit, self.gap_)
        sets[output] = rule_set(problem, fit, self._known_training().task.weights)
        return self._keep(replace(self._fitted, sets=tuple(sets)))

    def _rule_lines(self, rules: RuleSet) -> list[str]:
        rows = [
            (r.weight, r.coverage, t) for r, t in zip(rules.rules, self._texts(rules), strict=True)
        ]
        rows += [(rules.intercept, 1.0, "always")] if rules.intercept else []
        lines = [f"{weight:+10.4g}  {share:6.1%}  {text}" for weight, share, text in rows]
        return ["", f"{'weight':>10}  {'covers':>6}  rule", *lines, ""]

    def _closing_lines(self, parameter: str) -> list[str]:
        budget = []
        if self.max_rules is not None and self.status_ == Status.FEASIBLE:
            loss = np.sum(np.abs(self.bound_ - self.objective_))
            budget = [f"The best model within max_rules is at most {loss:.4g} better in objective."]
        tuned = " (chosen by cross-validation)" * bool(self._fitted.path)
        setting = f"{parameter} {self._fitted.value:g}, max_degree {self.max_degree_}{tuned}"
        return [
            *budget,
            f"{self.loss_} loss, {setting}, gap {self.gap_:g}",
            f"{self._proof()}, status {self.status_}",
        ]

    def _proof(self) -> str:
        return "; ".join(
            f"objective {s.objective:.8g}, bound {s.bound:.8g}" for s in self._fitted.sets
        )

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
