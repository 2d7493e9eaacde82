"""What the two LAD estimators share."""

import warnings
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyomo.environ as pyo
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lpmodels import progress
from lpmodels.estimator import NO_ROWS, Estimator, restrictions_line, warn_unproved
from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.frames import training_frame
from lpmodels.inputs.groups import group_numbers, warn_of_repeats
from lpmodels.inputs.solved import require_solved
from lpmodels.lad.binarizer import (
    binarizer_of,
    binary_table,
    later_table,
    learn_attributes,
    rule_text,
)
from lpmodels.lad.diagnosis import concerns
from lpmodels.lad.fitted import Fitted, RuleSet, rule_set
from lpmodels.lad.fitting import Settings, judge
from lpmodels.lad.problem import Weights, scores_of
from lpmodels.lad.restrictions import Restrictions
from lpmodels.lad.task import Task
from lpmodels.lad.training import Training
from lpmodels.limits import TESTS
from lpmodels.pricing.table import BinaryTable
from lpmodels.tuning import path_frame
from solvers.column_generation import Round
from solvers.result import Status

_RESTRICTIONS = (
    "max_rules",
    "monotone",
    "exclude",
    "min_coverage",
    "min_purity",
    "signed",
    "quantile",
    "class_weight",
    "max_cuts",
)


class RuleEstimator(Estimator):
    max_degree: int | str | None
    max_cuts: int | str | None
    gap: float | str
    max_rules: int | None

    def _binarize(
        self, X: Any, sample_weight: Any, split_by_row: bool
    ) -> tuple[BinaryTable, np.ndarray, Restrictions]:
        frame = training_frame(self, X, TESTS)
        weights = row_weights(sample_weight, len(frame))
        limits = Restrictions.of(self, frame.columns)
        usable = frame.drop(columns=list(limits.exclude)) if limits.exclude else frame
        self._attributes = learn_attributes(usable, weights, self.max_cuts, limits.monotone)
        if split_by_row and self._attributes:
            warn_of_repeats(frame[[each.name for each in self._attributes]])
        return binary_table(self._attributes, frame), weights, limits

    def _train(self, task: Task, settings: Settings, value: Any, groups: Any) -> Self:
        training = Training(task, settings, self.random_state, group_numbers(groups, task.weights))
        with progress.showing(self.verbose, "column generation"):
            fitted = training.run(value, self.max_degree, self.gap)
            self._training: Training | None = training
            try:
                return self._keep(fitted)
            except KeyboardInterrupt:  # in the folds that calibrate a moved cut
                sets = tuple(replace(rules, status=Status.INTERRUPTED) for rules in fitted.sets)
                return self._keep(replace(fitted, sets=sets))

    def _keep(self, fitted: Fitted) -> Self:
        """Set every fitted attribute."""
        self._fitted, sets = fitted, fitted.sets
        self.binarizer_ = binarizer_of(self, self._attributes, self._given["max_cuts"])
        self.max_degree_, self.gap_, self.loss_ = fitted.degree, fitted.gap, fitted.loss
        self.literal_cost_, self.solver_ = fitted.literal_cost, fitted.solver
        self.penalty_ = fitted.value if fitted.parameter == "penalty" else None
        self.best_params_ = fitted.parameters
        self.path_ = path_frame(fitted.path, fitted.metric, self.best_params_)
        self.objective_ = self._each([s.objective for s in sets])
        self.bound_ = self._each([s.bound for s in sets])
        self.intercept_ = self._each([s.intercept for s in sets])
        self.status_ = next((s.status for s in sets if s.status != "optimal"), Status.OPTIMAL)
        self.n_iter_ = sum(len(s.history) for s in sets)
        rounds = [field.name for field in fields(Round)]
        self.history_ = self._stacked(
            [pd.DataFrame(map(vars, s.history), columns=rounds) for s in sets]
        )
        self.rules_ = self._stacked([self._listed(s) for s in sets])
        return self

    def _warn(self) -> Self:
        positive = getattr(self, "positive_class_", None)
        task = self._known_training().merged
        for message in concerns(task, self._fitted, self.max_rules, positive):
            warnings.warn(message, ModelWarning, stacklevel=3)
        if self.status_ not in (Status.OPTIMAL, Status.FEASIBLE):
            warn_unproved(self.status_, self._proof())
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
        return later_table(self, self._attributes, X)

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
            raise ValueError(NO_ROWS)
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
        task = self._known_training().task
        limits = task.limits(output, self.max_degree_)
        rules = {c: w for c, w in fit.weights.items() if c.degree}
        if not all(limits[1 if w > 0 else -1].admit(c, task.table) for c, w in rules.items()):
            fit = replace(fit, status=Status.FEASIBLE)  # the proof is not about such rules
        sets[output] = rule_set(problem, fit, task.weights)
        return self._keep(replace(self._fitted, sets=tuple(sets)))

    def _rule_lines(self, rules: RuleSet) -> list[str]:
        rows = [
            (r.weight, r.coverage, t) for r, t in zip(rules.rules, self._texts(rules), strict=True)
        ]
        rows += [(rules.intercept, 1.0, "always (intercept)")] if rules.intercept else []
        lines = [f"{weight:+10.4g}  {share:6.1%}  {text}" for weight, share, text in rows]
        return ["", f"{'weight':>10}  {'covers':>6}  rule", *lines, ""]

    def _closing_lines(self) -> list[str]:
        fitted, budget = self._fitted, []
        if self._given["max_rules"] is not None and self.status_ == Status.FEASIBLE:
            loss = np.sum(np.abs(self.bound_ - self.objective_))
            budget = [f"The best model within max_rules is at most {loss:.4g} better in objective."]
        tuned = " (chosen by cross-validation)" * bool(fitted.path)
        cost = f", literal_cost {fitted.literal_cost:g}" * bool(fitted.literal_cost)
        setting = f"{fitted.parameter} {fitted.value:g}{cost}, max_degree {fitted.degree}{tuned}"
        return [
            *budget,
            *restrictions_line(self, _RESTRICTIONS),
            f"{self.loss_} loss, {setting}, gap {self.gap_:g}",
            f"{self._proof()}, status {self.status_}",
        ]

    def _proof(self) -> str:
        """With several rule sets, the sums over them."""
        summed = "summed over the classes, " * (len(self._fitted.sets) > 1)
        return f"{summed}objective {np.sum(self.objective_):.8g}, bound {np.sum(self.bound_):.8g}"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
