"""The estimator that a model's name stands for."""

from typing import TYPE_CHECKING, Any

from lpmodels.kinds import KINDS, kind_of

if TYPE_CHECKING:
    from lpmodels.estimator import Estimator


def new_estimator(model: str) -> "Estimator":
    return KINDS[model].load()(verbose=True)


def with_slides_loss(estimator: "Estimator") -> "Estimator":
    """A rule model's estimator, with the slides' LP wherever its flags leave the loss open."""
    flags = estimator.get_params()
    if flags["loss"] != "auto":
        return estimator
    if kind_of(estimator).name == "margin":
        return estimator.set_params(loss="hinge" if flags["penalty"] == "auto" else "logistic")
    named = flags["quantile"] is not None or flags["delta"] != "auto"
    return estimator if named else estimator.set_params(loss="absolute")


def nonlinear_kind(estimator: "Estimator") -> str:
    """The name of the estimator's model if only .nl can hold it, and otherwise ""."""
    posed = estimator._posed()
    return posed.loss if posed.kind == "nonlinear" else ""


def require_two_classes(y: Any) -> None:
    """More classes make a model each, and a file holds one."""
    if y.nunique() > 2:
        raise ValueError(
            f"Column {y.name!r} has {y.nunique()} classes, and this export takes two. Merge them, "
            "or use to_pyomo in Python."
        )
