"""How well a fitted estimator predicts a run's held-out rows."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from lpmodels.studies.runs import Row, Run

_LEAST_PROBABILITY = np.finfo(float).eps  # as in scikit-learn, so that no row costs infinity


def scores(estimator: Any, run: Run) -> Row:
    assert run.split is not None
    if not len(run.split.test):
        return {}
    X, y = run.split.part(run.split.test)
    truth, predicted = np.asarray(y), np.ravel(estimator.predict(X))
    if is_classifier(estimator):
        right = pd.Series(truth == predicted)
        recalls = right.groupby(truth).mean()
        row = {"error_rate": 1 - right.mean(), "balanced_accuracy": recalls.mean()}
        if hasattr(estimator, "predict_proba"):
            own = (estimator.predict_proba(X) * (truth[:, None] == estimator.classes_)).sum(axis=1)
            row["log_loss"] = -np.log(np.maximum(own, _LEAST_PROBABILITY)).mean()
        return row
    varied = np.ptp(truth) > 0 and np.ptp(predicted) > 0
    return {
        "mean_absolute_error": np.abs(truth - predicted).mean(),
        "correlation": np.corrcoef(truth, predicted)[0, 1] if varied else None,
    }
