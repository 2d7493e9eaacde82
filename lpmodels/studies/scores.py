"""How well a fitted estimator predicts a run's held-out rows."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from lpmodels.choquet.ranker import ChoquetRanker
from lpmodels.core.censored import concordance
from lpmodels.inputs.events import events_and_times
from lpmodels.studies.runs import Row, Run, Skip

_LEAST_PROBABILITY = np.finfo(float).eps  # as in scikit-learn, so that no row costs infinity


def pairs_of(y: pd.Series) -> np.ndarray:
    """Positions of each row and the next in a fixed shuffle, if their targets differ."""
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
    if y.ndim > 1:
        share = concordance(*events_and_times(y, len(y)), estimator.predict(X), np.ones(len(y)))
        return {} if np.isnan(share) else {"concordance": share}
    truth, predicted = np.asarray(y), np.ravel(estimator.predict(X))
    if isinstance(estimator, ChoquetRanker):
        X, pairs = X.reset_index(drop=True), pairs_of(y)
        return {"error_rate": 1 - estimator.score(X, pairs)} if len(pairs) else {}
    if is_classifier(estimator):
        row = {
            "error_rate": 1 - np.mean(truth == predicted),
            "balanced_accuracy": _balanced_accuracy(truth, predicted),
        }
        if hasattr(estimator, "predict_proba"):
            row |= _probability_scores(estimator, X, truth, run.training()[1])
        return row
    varied = np.ptp(truth) > 0 and np.ptp(predicted) > 0
    return {
        "mean_absolute_error": np.abs(truth - predicted).mean(),
        "correlation": np.corrcoef(truth, predicted)[0, 1] if varied else None,
    }


def _probability_scores(estimator: Any, X: pd.DataFrame, truth: np.ndarray, y: pd.Series) -> Row:
    """Scores in which an estimator's own decision rule plays no part. ``y`` is the training target.

    The common rule predicts the class whose probability is largest against its share of ``y``,
    which is the Bayes rule for balanced accuracy.
    """
    probabilities, classes = estimator.predict_proba(X), np.asarray(estimator.classes_)
    of_truth = (probabilities * (truth[:, None] == classes)).sum(axis=1)
    shares = (np.asarray(y)[:, None] == classes).mean(axis=0)
    predicted = classes[np.argmax(probabilities / shares, axis=1)]
    return {
        "log_loss": -np.log(np.maximum(of_truth, _LEAST_PROBABILITY)).mean(),
        "common_rule_balanced_accuracy": _balanced_accuracy(truth, predicted),
    }


def _balanced_accuracy(truth: np.ndarray, predicted: np.ndarray) -> float:
    """The mean recall of the classes that occur in ``truth``."""
    return pd.Series(truth == predicted).groupby(truth).mean().mean()
