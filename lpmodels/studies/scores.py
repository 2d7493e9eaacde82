"""How well a fitted estimator predicts a run's held-out rows."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from lpmodels.choquet.ranker import ChoquetRanker
from lpmodels.studies.runs import Row, Run, Skip

_LEAST_PROBABILITY = np.finfo(float).eps  # as in scikit-learn, so that no row costs infinity


def pairs_of(y: pd.Series) -> np.ndarray:
    """A ranker's pairs: each row and the next in a fixed shuffle, if their targets differ."""
    if y.dtype.kind not in "biuf":
        raise Skip("choquet-pairs needs a numeric target, in which more is better")
    order, values = np.random.default_rng(0).permutation(len(y)), y.to_numpy(float)
    pairs = np.column_stack([order[:-1], order[1:]])
    first, second = values[pairs].T
    return np.where((first > second)[:, None], pairs, pairs[:, ::-1])[first != second]


def scores(estimator: Any, run: Run) -> Row:
    assert run.split is not None
    if not len(run.split.test):
        return {}
    X, y = run.split.part(run.split.test)
    truth, predicted = np.asarray(y), np.ravel(estimator.predict(X))
    if isinstance(estimator, ChoquetRanker):
        pairs = pairs_of(y)
        return {"error_rate": 1 - estimator.score(X, pairs)} if len(pairs) else {}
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
