"""The large-margin LAD classifier."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
import pyomo.environ as pyo
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from lpmodels import sql
from lpmodels.inputs.classes import (
    class_factors,
    class_position,
    encode_classes,
    known_classes,
    positive_position,
)
from lpmodels.inputs.parameters import check_choice, is_auto
from lpmodels.lad.calibration import Calibration
from lpmodels.lad.decision import TIE, Decision
from lpmodels.lad.estimator import RuleEstimator
from lpmodels.lad.fitted import Fitted
from lpmodels.lad.fitting import Settings
from lpmodels.lad.margin_model import margin_weights
from lpmodels.lad.parameters import classifier_objective, settings_of
from lpmodels.lad.penalised_model import penalised_weights
from lpmodels.lad.queries import best_class_sql, score_sql
from lpmodels.lad.restrictions import Restrictions
from lpmodels.lad.task import Classification
from lpmodels.pricing.table import BinaryTable


class LADClassifier(ClassifierMixin, RuleEstimator):
    """Weighted rules for classes, by column generation: the slides' (MP), or a logistic loss.

    Parameters
    ----------
    C, nu : float or None
        Either asks for (MP): the cost of a violation, or the share of each class that may fall
        inside its margin. ``nu="auto"`` is tuned.
    loss : "auto", "hinge", "squared_hinge" or "logistic"
        "auto" is "hinge" given C, nu, a general solver or ``threshold="zero"``, else "logistic".
    penalty : float or "auto"
        The price of a unit of weight under the logistic loss.
    threshold : "middle" or "zero"
        Where the discriminant is cut: in the middle of the margin, or at 0 as on the slides.
    class_weight : "auto", "balanced", dict or None
        What an error on a row of each class costs. "auto" is None with C, else "balanced".
    positive_class : label or None
        Of two classes, the one for which positive weights speak. None is the last.
    max_degree, max_cuts : int, "auto" or None
        The most literals in a rule, and the most cuts in a number column. None is no limit.
    literal_cost : float or "auto"
        The extra price of a unit of weight for each literal. "auto" is a tuned penalty, else 0.
    max_rules, monotone, exclude, min_coverage, min_purity
        Limits on the rules: their number; {column: +1 or -1}; columns that they may not use; the
        least share of all rows that each covers; the least share of those that are of its class.
    solver, solver_options, pricing
        The master's solver and its options; "bnb" or a MILP solver to search for rules.
    gap, time_limit, max_iter
        Stop at this relative distance from the bound, after these seconds, or after these rounds.
    random_state, verbose
        The seed of the inner folds; whether a long fit shows progress on standard error.

    Attributes
    ----------
    rules_, intercept_, cut_
        The model.
    objective_, bound_, status_, history_
        Its objective, the proven bound, why the fit stopped, and a row for each round.
    best_params_, path_
        The parameters that fit this model again without tuning; the candidates that were tried.
    """

    def __init__(
        self,
        *,
        C: float | None = None,
        nu: float | str | None = None,
        loss: str = "auto",
        penalty: float | str = "auto",
        literal_cost: float | str = "auto",
        max_degree: int | str | None = "auto",
        max_cuts: int | str | None = "auto",
        threshold: Literal["middle", "zero"] = "middle",
        class_weight: Mapping[Any, float] | str | None = "auto",
        positive_class: Any = None,
        max_rules: int | None = None,
        monotone: Mapping[Any, int] | None = None,
        exclude: Collection[Any] | None = None,
        min_coverage: float = 0.0,
        min_purity: float = 0.0,
        solver: str = "auto",
        pricing: str = "bnb",
        gap: float | str = "auto",
        time_limit: float | None = None,
        max_iter: int | None = None,
        solver_options: Mapping[str, Any] | None = None,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.C = C
        self.nu = nu
        self.loss = loss
        self.penalty = penalty
        self.literal_cost = literal_cost
        self.max_degree = max_degree
        self.max_cuts = max_cuts
        self.threshold = threshold
        self.class_weight = class_weight
        self.positive_class = positive_class
        self.max_rules = max_rules
        self.monotone = monotone
        self.exclude = exclude
        self.min_coverage = min_coverage
        self.min_purity = min_purity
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
        settings, objective = settings_of(self), classifier_objective(self)
        tuned = is_auto(objective.value) or is_auto(self.max_degree)
        table, weights, restrictions = self._binarize(X, sample_weight, tuned and groups is None)
        self.classes_ = encode_classes(y, weights)[0]
        task = self._task(table, y, weights, restrictions)
        if len(task.positives) > 1:
            settings = self._shared_among(len(task.positives), settings)
        self._decision = self._decision_for(task)
        return self._train(task, settings, objective.value, groups)._warn()

    def discriminant(self, X: Any) -> np.ndarray:
        """The slides' Delta: for ``positive_class_``, or a column for each of more classes."""
        scores = self._scores(X)
        return scores[:, 0] if self._decision.binary else scores

    def decision_function(self, X: Any) -> np.ndarray:
        """Delta less the cut. Of two classes, it is positive for ``classes_[1]``."""
        scores = self.discriminant(X) - self.cut_
        if self._decision.binary:
            scores[np.abs(scores) < TIE] = 0.0
        return 0.0 - scores if self._decision.positives == (0,) else scores

    def predict(self, X: Any) -> np.ndarray:
        """The side of the cut, or the class of the highest score. A tie goes to the first."""
        scores = self.decision_function(X)
        return self.classes_[self._decision.winners(scores)]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Probabilities calibrated on held-out rows, with the classes as common as in training."""
        return np.exp(self.predict_log_proba(X))

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """The logarithm of ``predict_proba``."""
        outputs = self._scores(X) - [rules.middle for rules in self._fitted.sets]
        return self._calibration().log_probabilities(outputs)[:, self._decision.order]

    def decide(self, X: Any) -> np.ndarray:
        """The slides' rule: like ``predict``, but None for a row in a tie."""
        scores = self.decision_function(X)
        decisions = self.classes_[self._decision.winners(scores)].astype(object)
        decisions[self._decision.ties(scores)] = None
        return decisions

    def explain(self, X: Any, *, for_class: Any = None) -> pd.DataFrame:
        """A column for each rule, and the intercept. A row's entries sum to Delta less the cut.

        With more than two classes that is the score of ``for_class``, or of the predicted one.
        """
        check_is_fitted(self)
        cuts = np.atleast_1d(self.cut_)
        if self._decision.binary or for_class is not None:
            output = self._output(for_class)
            return self._reasons(X, output, -cuts[output])
        predicted = self.predict(X)
        parts = [
            self._reasons(X, output, -cuts[output]).mul(predicted == label, axis=0)
            for output, label in enumerate(self.classes_)
        ]
        return pd.concat(parts, axis=1).T.groupby(level=0, sort=False).sum().T

    def to_sql(self, *, output: str = "prediction", for_class: Any = None) -> str:
        """A SQLite expression for the prediction, or for the score that ``explain`` sums to."""
        check_is_fitted(self)
        check_choice("output", output, sql.OUTPUTS)
        pairs = zip(self._fitted.sets, np.atleast_1d(self.cut_), strict=True)
        row = sql.Row(self._source.missing)
        scores = [score_sql(self._attributes, rules, -cut, row) for rules, cut in pairs]
        if output == "score":
            return row.select(scores[self._output(for_class)])
        scores = ["0.0", *scores] if self._decision.binary else scores
        ordered = [scores[at] for at in self._decision.order]
        return row.select(best_class_sql(ordered, self.classes_.tolist(), TIE))

    def to_pyomo(self, *, for_class: Any = None) -> pyo.ConcreteModel:
        """The master over the fitted rules and the training rows, holding the solution."""
        return self._to_pyomo(self._output(for_class))

    def from_pyomo(self, model: pyo.ConcreteModel, *, for_class: Any = None) -> Self:
        """Take over the solution of a model from ``to_pyomo`` that was edited and solved."""
        output = self._output(for_class)
        if self.loss_ == "logistic":
            return self._from_pyomo(model, output, "logistic_master", penalised_weights)
        return self._from_pyomo(model, output, "margin_master", margin_weights)

    def summary(self) -> str:
        """The rules with their weights and coverage, then objective, bound and status."""
        check_is_fitted(self)
        decision, cuts, lines = self._decision, np.atleast_1d(self.cut_).round(12) + 0.0, []
        if not decision.binary:
            lines.append("The prediction is the class whose weights exceed its cut by the most.\n")
        for rules, positive, cut in zip(self._fitted.sets, decision.positives, cuts, strict=True):
            label = self.classes_[positive]
            heading = f"Class {label}, with the cut {cut:.4g}"
            if decision.binary:
                other = self.classes_[1 - positive]
                heading = f"{label} if the weights sum to more than {cut:.4g}, else {other}"
            lines += [heading, *self._rule_lines(rules)]
        return "\n".join(lines + self._closing_lines())

    def _task(
        self, table: BinaryTable, y: Any, weights: np.ndarray, restrictions: Restrictions
    ) -> Classification:
        objective, classes = classifier_objective(self), self.classes_
        labels = known_classes(y, weights, classes)
        positive = positive_position(classes, self.positive_class)
        usual = None if objective.parameter == "C" else "balanced"
        class_weight = usual if is_auto(self.class_weight) else self.class_weight
        return Classification(
            table=table,
            attributes=self._attributes,
            restrictions=restrictions,
            y=labels,
            weights=weights,
            positives=(positive,) if len(classes) == 2 else tuple(range(len(classes))),
            parameter=objective.parameter,
            factors=class_factors(class_weight, classes, np.bincount(labels, weights)),
            loss=objective.loss,
            literal_cost=objective.literal_cost,
        )

    def _decision_for(self, task: Classification) -> Decision:
        """Only C lets the classes weigh differently. Otherwise class weights move the cut."""
        moved = task.parameter != "C" and not isinstance(self.class_weight, str)
        shifts = tuple(np.log(task.factors).tolist()) if moved else None
        return Decision(task.positives, self.threshold, shifts)

    def _shared_among(self, classes: int, settings: Settings) -> Settings:
        if self.monotone:
            raise ValueError("monotone is for two classes: with more, the rest has no direction.")
        if self.max_rules is not None and self.max_rules < classes:
            raise ValueError(f"max_rules must allow a rule for each of the {classes} classes.")
        return replace(settings, max_rules=self.max_rules and self.max_rules // classes)

    def _keep(self, fitted: Fitted) -> Self:
        super()._keep(fitted)
        decision, sets = self._decision, fitted.sets
        self.nu_ = fitted.value if fitted.parameter == "nu" else None
        labels = self.classes_.tolist()
        self.positive_class_ = labels[decision.positives[0]] if decision.binary else None
        self.r_, self.s_ = self._each([s.r for s in sets]), self._each([s.s for s in sets])
        self.cut_ = self._each(decision.cuts([s.middle for s in sets], self._calibration))
        return self

    def _output(self, for_class: Any) -> int:
        check_is_fitted(self)
        if self._decision.binary != (for_class is None):
            raise ValueError("Give for_class if there are more than two classes, and only then.")
        return 0 if for_class is None else class_position(self.classes_, for_class, "for_class")

    def _calibration(self) -> Calibration:
        """A loaded model has it already. Another's is fitted on first need."""
        return self._decision.calibration or self._known_training().calibration(self._fitted)

    def _stacked(self, frames: list[pd.DataFrame]) -> pd.DataFrame:
        if self._decision.binary:
            return frames[0]
        stacked = pd.concat(frames, keys=self.classes_.tolist(), names=["class"])
        return stacked.reset_index(level=0).reset_index(drop=True)
