"""The large-margin LAD classifier."""

import warnings
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyomo.environ as pyo
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from lpmodels import sql
from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.classes import (
    class_factors,
    class_position,
    encode_classes,
    known_classes,
    positive_position,
)
from lpmodels.inputs.parameters import check_choice, check_number, is_auto
from lpmodels.lad.calibration import Calibration
from lpmodels.lad.estimator import NO_RULE, SMOOTH_SOLVERS, RuleEstimator
from lpmodels.lad.fitted import Fitted
from lpmodels.lad.fitting import Settings
from lpmodels.lad.margin_model import margin_weights
from lpmodels.lad.penalised_model import penalised_weights
from lpmodels.lad.queries import best_class_sql, score_sql
from lpmodels.lad.restrictions import Restrictions
from lpmodels.lad.task import Classification
from lpmodels.lad.training import Training
from lpmodels.pricing.table import BinaryTable

_TIE = 1e-9  # scores closer than this are equal


class LADClassifier(ClassifierMixin, RuleEstimator):
    """Weighted rules with the widest margin, by column generation on (MP)."""

    _saved_calibration: Calibration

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
        threshold: str = "middle",
        class_weight: Mapping[Any, float] | str | None = None,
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        settings = self._settings()
        check_choice("threshold", self.threshold, ["middle", "zero"])
        loss, self._parameter, value = self._objective()
        table, weights, restrictions = self._binarize(X, sample_weight)
        self.classes_ = encode_classes(y, weights)[0]
        count, positive = len(self.classes_), positive_position(self.classes_, self.positive_class)
        self._positives = (positive,) if count == 2 else tuple(range(count))
        if count > 2:
            settings = self._shared_among(count, settings)
        task = self._task(table, y, weights, restrictions)
        # Only C lets the classes weigh differently. Otherwise class weights move the cut.
        moved = self._parameter != "C" and isinstance(self.class_weight, Mapping)
        self._shifts = tuple(np.log(task.factors).tolist()) if moved else None
        self._train(Training(task, settings, self.random_state), value)
        if loss == "logistic" and self.rules_.empty and self.status_ == "optimal":
            warnings.warn(NO_RULE, ModelWarning, stacklevel=2)
        elif loss != "logistic" and np.min(self.bound_) < 1e-7:
            warnings.warn(
                "No rule is worth having: the best margin is 0, so the model is arbitrary. Raise "
                "nu (or lower C) or max_degree; if that fails, the columns carry no signal.",
                ModelWarning,
                stacklevel=2,
            )
        return self

    def _task(
        self, table: BinaryTable, y: Any, weights: np.ndarray, restrictions: Restrictions
    ) -> Classification:
        (loss, parameter, value), classes = self._objective(), self.classes_
        labels = known_classes(y, weights, classes)
        return Classification(
            table=table,
            attributes=self._attributes,
            restrictions=restrictions,
            y=labels,
            weights=weights,
            positives=self._positives,
            parameter=parameter,
            factors=class_factors(self.class_weight, classes, np.bincount(labels, weights)),
            loss=loss,
            literal_cost=self._literal_cost(value if loss == "logistic" else 0),
        )

    def _objective(self) -> tuple[str, str, Any]:
        """The loss, and the name and value of the parameter that regularises it."""
        check_choice("loss", self.loss, ["auto", "hinge", "squared_hinge", "logistic"])
        check_number("C", self.C, above=0, also=[None])
        check_number("nu", self.nu, above=0, most=1, also=["auto", None])
        check_number("penalty", self.penalty, least=0, also=["auto"])
        numbers = {"C": self.C, "nu": self.nu, "penalty": self.penalty}
        given = [name for name, x in numbers.items() if x is not None and not is_auto(x)]
        if len(given) > 1:
            raise ValueError(
                f"Give a number for one of {given[0]} and {given[1]}, and not for both."
            )
        # Tuning nu, naming an LP solver or the slides' cut asks for the slides' LP.
        slides = is_auto(self.nu) or self.solver not in SMOOTH_SOLVERS or self.threshold == "zero"
        margin = given != ["penalty"] if given else slides
        loss = self.loss if not is_auto(self.loss) else "hinge" if margin else "logistic"
        name = given[0] if given else "penalty" if loss == "logistic" else "nu"
        if (name == "penalty") != (loss == "logistic"):
            raise ValueError(
                "penalty belongs to loss='logistic', and C and nu to the other losses."
            )
        return loss, name, numbers[name] if given else "auto"

    def _shared_among(self, classes: int, settings: Settings) -> Settings:
        if self.monotone:
            raise ValueError("monotone is for two classes: with more, the rest has no direction.")
        if self.max_rules is not None and self.max_rules < classes:
            raise ValueError(f"max_rules must allow a rule for each of the {classes} classes.")
        return replace(settings, max_rules=self.max_rules and self.max_rules // classes)

    def _keep(self, fitted: Fitted) -> Self:
        super()._keep(fitted)
        self.nu_ = fitted.value if self._parameter == "nu" else None
        self.penalty_ = fitted.value if self._parameter == "penalty" else None
        self.positive_class_ = self.classes_[self._positives[0]] if self._binary else None
        self.r_ = self._each([rules.r for rules in fitted.sets])
        self.s_ = self._each([rules.s for rules in fitted.sets])
        cuts = self._middles() if self.threshold == "middle" else np.zeros(len(fitted.sets))
        if self._shifts is not None and self.threshold == "middle":
            calibration = self._calibration()
            odds = np.add(calibration.offsets, np.array(self._shifts)[self._order])
            cuts -= (np.diff(odds) if self._binary else odds - odds.mean()) / calibration.slope
        self.cut_ = self._each(cuts.tolist())
        return self

    def discriminant(self, X: Any) -> np.ndarray:
        """The slides' Delta: for ``positive_class_``, or a column for each of more classes."""
        scores = self._scores(X)
        return scores[:, 0] if self._binary else scores

    def decision_function(self, X: Any) -> np.ndarray:
        """Delta less the cut. Of two classes, it is positive for ``classes_[1]``."""
        scores = self.discriminant(X) - self.cut_
        scores[np.abs(scores) < _TIE] = 0.0
        return 0.0 - scores if self._positives == (0,) else scores

    def predict(self, X: Any) -> np.ndarray:
        """The side of the cut, or the class of the highest score. A tie goes to the first."""
        scores = self.decision_function(X)
        if self._binary:
            return self.classes_[(scores > 0).astype(int)]
        return self.classes_[np.argmax(scores >= scores.max(axis=1, keepdims=True) - _TIE, axis=1)]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Probabilities calibrated on held-out rows, with the classes as common as in training."""
        outputs = self._scores(X) - self._middles()
        return self._calibration().probabilities(outputs)[:, self._order]

    def decide(self, X: Any) -> np.ndarray:
        """The slides' rule: like ``predict``, but None for a row in a tie."""
        decisions, scores = self.predict(X).astype(object), self.decision_function(X)
        lead = np.abs(scores) if self._binary else np.diff(np.sort(scores))[:, -1]
        decisions[lead < _TIE] = None
        return decisions

    def explain(self, X: Any, *, for_class: Any = None) -> pd.DataFrame:
        """A column for each rule, and the intercept. A row's entries sum to Delta less the cut.

        With more than two classes that is the score of ``for_class``, or of the predicted one.
        """
        check_is_fitted(self)
        cuts = np.atleast_1d(self.cut_)
        if self._binary or for_class is not None:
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
        scores = [score_sql(self._attributes, rules, -cut) for rules, cut in pairs]
        if output == "score":
            return scores[self._output(for_class)]
        scores = ["0.0", *scores] if self._binary else scores
        return best_class_sql([scores[at] for at in self._order], self.classes_.tolist(), _TIE)

    def to_pyomo(self, *, for_class: Any = None) -> pyo.ConcreteModel:
        """(MP) over the fitted rules and the training rows, holding the solution."""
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
        lines = []
        cuts = np.atleast_1d(self.cut_)
        for rules, positive, cut in zip(self._fitted.sets, self._positives, cuts, strict=True):
            heading = f"{self.classes_[positive]} if the weights sum to more than {cut:.4g}"
            other = f"else {self.classes_[1 - positive]}" if self._binary else "by the most"
            lines += [f"{heading}, {other}", *self._rule_lines(rules)]
        return "\n".join(lines + self._closing_lines(self._parameter))

    @property
    def _binary(self) -> bool:
        return len(self._positives) == 1

    @property
    def _order(self) -> list[int]:
        """Between the order of ``classes_`` and the one that has the positive class last."""
        return [1, 0] if self._positives == (0,) else list(range(len(self.classes_)))

    def _output(self, for_class: Any) -> int:
        check_is_fitted(self)
        if self._binary != (for_class is None):
            raise ValueError("Give for_class if there are more than two classes, and only then.")
        return 0 if self._binary else class_position(self.classes_, for_class, "for_class")

    def _middles(self) -> np.ndarray:
        return np.array([(rules.r - rules.s) / 2 for rules in self._fitted.sets])

    def _calibration(self) -> Calibration:
        if self._training is None:
            return self._saved_calibration
        return self._training.calibration(self._fitted)

    def _stacked(self, frames: list[pd.DataFrame]) -> pd.DataFrame:
        if self._binary:
            return frames[0]
        stacked = pd.concat(frames, keys=self.classes_.tolist(), names=["class"])
        return stacked.reset_index(level=0).reset_index(drop=True)
