"""Rivals whose own classes give no probabilities, or distorted ones, for fair comparisons."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.svm import SVC


def linear_svm() -> Any:
    """With Platt's scaling."""
    return CalibratedClassifierCV(SVC(kernel="linear"), ensemble=False)


def rule_fit() -> Any:
    """With the probabilities of its logistic regression.

    imodels turns a log-odds s into expit(2s - 1), which would count against it in the log loss.
    """
    from imodels import RuleFitClassifier

    class RuleFit(RuleFitClassifier):
        def predict_proba(self, X: Any) -> np.ndarray:
            positive = expit(self._predict_continuous_output(np.asarray(X)))
            return np.column_stack([1 - positive, positive])

    return RuleFit(random_state=0)
