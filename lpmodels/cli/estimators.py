"""The estimator that a model's name stands for."""

from typing import Any

import lpmodels

ESTIMATORS = {
    "choquistic": "ChoquisticClassifier",
    "margin": "LADClassifier",
    "lar": "LADRegressor",
}


def new_estimator(model: str) -> Any:
    return getattr(lpmodels, ESTIMATORS[model])(verbose=True)


def require_two_classes(y: Any) -> None:
    """More classes make a model each, and a file holds one."""
    if y.nunique() > 2:
        raise ValueError(
            f"Column {y.name!r} has {y.nunique()} classes, and this export takes two. Merge them, "
            "or use to_pyomo in Python."
        )
