"""Predictions for rows that the fit has not seen, by cross-validation within a time limit."""

import warnings
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.exceptions import ConvergenceWarning

from lpmodels.common import progress
from lpmodels.common.exceptions import ModelWarning
from lpmodels.core.estimator import Estimator
from lpmodels.inputs.frames import prediction_frame
from lpmodels.inputs.groups import subjects_of
from lpmodels.reports.performance import Scored
from lpmodels.reports.proof import is_rounded
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Status
from lpmodels.tuning.folds import FOLDS, held_out_weights

_FEW_ROWS = 30
_FINISHED = Status.OPTIMAL, Status.FEASIBLE  # a budget or a beam search ends as the second


@dataclass(frozen=True, kw_only=True)
class Sample:
    """The user's rows. ``truth`` is y as numbers: for classes, their positions."""

    X: pd.DataFrame
    y: pd.Series | pd.DataFrame
    groups: np.ndarray | None = None
    truth: np.ndarray
    weights: np.ndarray
    unit: ClassVar[str] = "rows"

    @property
    def subjects(self) -> np.ndarray | None:
        return subjects_of(self.groups)

    @property
    def owners(self) -> np.ndarray:
        """Each observation's subject, which without groups is the observation itself."""
        return np.arange(len(self.weights)) if self.subjects is None else self.subjects

    def beside(self, predicted: np.ndarray, chosen: np.ndarray) -> Scored:
        """These observations, with the predictions for them."""
        subjects = None if self.subjects is None else self.subjects[chosen]
        return Scored(self.truth[chosen], predicted, self.weights[chosen], subjects)

    def training(self, chosen: np.ndarray) -> tuple[Any, Any]:
        """What ``fit`` takes for these observations."""
        return self.X.iloc[chosen], self.y.iloc[chosen]

    def predictions(self, model: Any, chosen: np.ndarray, classes: Any) -> np.ndarray:
        return predictions(model, self.X.iloc[chosen], classes)

    def strata(self, classes: Any) -> np.ndarray:
        """The groups of observations that each fold should have its share of."""
        return np.zeros(len(self.truth), int) if classes is None else self.truth

    def guess(self, train: np.ndarray, test: np.ndarray, classes: Any) -> np.ndarray:
        """The training part's median, or its commonest class with the classes' shares."""
        dummy = DummyRegressor(strategy="median") if classes is None else DummyClassifier()
        dummy.fit(train[:, None], self.truth[train], sample_weight=self.weights[train])
        positions = None if classes is None else np.arange(len(classes))
        return predictions(dummy, test[:, None], positions)


@dataclass(frozen=True, kw_only=True)
class HeldOut:
    """Predictions, in the form of ``predictions``, for the rows at the positions ``rows``."""

    rows: np.ndarray
    model: np.ndarray
    baseline: np.ndarray
    cautions: list[str]


def model_columns(estimator: Estimator, X: Any) -> pd.DataFrame:
    """X as the clones must see it: without the columns that the model lacks."""
    frame = prediction_frame(estimator, X, ())
    named = hasattr(estimator, "feature_names_in_")
    return frame if named else frame.set_axis(range(frame.shape[1]), axis=1)


def predictions(model: Any, X: Any, classes: np.ndarray | None) -> np.ndarray:
    """Column 0 is the prediction on the scale of ``truth``; any others are probabilities."""
    if classes is None:
        return model.predict(X)[:, None]
    probabilities = model.predict_proba(X)[:, pd.Index(model.classes_).get_indexer(classes)]
    return np.column_stack([pd.Index(classes).get_indexer(model.predict(X)), probabilities])


def cross_validate(model: Estimator, sample: Sample, time_limit: float | None) -> HeldOut:
    """Refit clones, tuning included. Raises ValueError if the rows do not allow that."""
    classes = model.classes_ if is_classifier(model) else None
    strata = sample.strata(classes)
    folds = (
        held_out_weights(
            strata, 1.0 * (sample.weights > 0), 0, groups=sample.groups, every_fold=True
        )
        > 0
    )
    scored = folds.any(axis=0)
    if len(folds) < FOLDS:
        units = sample.unit if sample.groups is None else "groups"
        raise ValueError(f"There are too few {units} for {FOLDS} folds.")
    if classes is not None and len(np.unique(strata[scored])) < 2:
        raise ValueError("Fewer than two classes have more than one row.")
    clock, parts, statuses = Clock(time_limit), [], list[Status]()
    for fold in range(FOLDS):
        if fold and clock.left is not None and clock.left < 2 * clock.elapsed / fold:
            break  # tuning may use half of a fit's time, and must not be hurried
        progress.report(f"Refitting for held-out performance: fold {fold + 1} of {FOLDS}")
        train, test = np.flatnonzero(~folds[fold]), np.flatnonzero(folds[fold])
        fitted = _refit(model, sample, train, clock)
        with warnings.catch_warnings():  # of levels that only this fold has
            warnings.simplefilter("ignore", ModelWarning)
            predicted = sample.predictions(fitted, test, classes)
        parts.append((test, predicted, sample.guess(train, test, classes)))
        statuses.append(fitted.status_)
    rows, predicted, baseline = map(np.concatenate, zip(*parts, strict=True))
    cautions = _cautions(statuses, int(np.count_nonzero(sample.weights[~scored])))
    if len(rows) < _FEW_ROWS:
        cautions.append(f"Only {len(rows)} {sample.unit} were scored, so these figures are rough.")
    if edits := model._edits():
        cautions.append(f"The refits lack the edit ({edits}), so they score the unedited model.")
    if len(parts) == 1 and clock.elapsed > (time_limit or np.inf) / 2:
        cautions.append("The time limit may have cut the refit short, which would hurt its score.")
    return HeldOut(rows=rows, model=predicted, baseline=baseline, cautions=cautions)


def _refit(model: Estimator, sample: Sample, rows: np.ndarray, clock: Clock) -> Any:
    fresh = clone(model)
    if clock.left is not None:
        fresh.set_params(time_limit=min(model.time_limit or np.inf, max(clock.left, 1e-3)))
    groups = None if sample.groups is None else sample.groups[rows]
    with warnings.catch_warnings():  # they concern a clone; the page counts its status instead
        warnings.simplefilter("ignore", ModelWarning)
        warnings.simplefilter("ignore", ConvergenceWarning)
        fresh.fit(*sample.training(rows), sample.weights[rows], groups)
    if fresh.status_ == Status.INTERRUPTED:
        raise KeyboardInterrupt
    if not is_rounded(model):
        return fresh
    scale = model._fitted.rounding.scale
    event = model.classes_[scale.event]
    return fresh.rounded(
        pdo=scale.pdo, base_score=scale.base_score, base_odds=scale.base_odds, for_class=event
    )


def _cautions(statuses: list[Status], alone: int) -> list[str]:
    cautions = []
    if len(statuses) < FOLDS:
        cautions.append(f"The report's time limit allowed {len(statuses)} of the {FOLDS} folds.")
    if unproved := [status for status in statuses if status not in _FINISHED]:
        reasons = ", ".join(sorted(set(unproved)))
        cautions.append(f"{len(unproved)} of the refits ended without a proof ({reasons}).")
    if alone:
        cautions.append(
            f"Classes of a single row or group cannot be held out. Rows not scored: {alone}."
        )
    return cautions
