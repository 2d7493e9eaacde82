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


def model_name(estimator: Any) -> str:
    return next(name for name, kind in ESTIMATORS.items() if kind == type(estimator).__name__)


def with_slides_loss(estimator: Any) -> Any:
    """A rule model's estimator, with the slides' LP wherever its flags leave the loss open."""
    flags = estimator.get_params()
    if flags["loss"] != "auto":
        return estimator
    if model_name(estimator) == "margin":
        return estimator.set_params(loss="hinge" if flags["penalty"] == "auto" else "logistic")
    named = flags["quantile"] is not None or flags["delta"] != "auto"
    return estimator if named else estimator.set_params(loss="absolute")


def nonlinear_kind(estimator: Any) -> str:
    """The name of the estimator's model if only .nl can hold it, and otherwise ""."""
    from lpmodels.lad.parameters import classifier_objective

    model = model_name(estimator)
    if model == "margin" and classifier_objective(estimator).loss == "logistic":
        return "logistic"
    return model if model == "choquistic" else ""


def require_two_classes(y: Any) -> None:
    """More classes make a model each, and a file holds one."""
    if y.nunique() > 2:
        raise ValueError(
            f"Column {y.name!r} has {y.nunique()} classes, and this export takes two. Merge them, "
            "or use to_pyomo in Python."
        )
