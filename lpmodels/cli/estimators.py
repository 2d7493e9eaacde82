"""The estimator that a model's name stands for."""

from typing import TYPE_CHECKING, Any

from lpmodels.cli.flags import given_parameters
from lpmodels.fitted.kinds import KINDS

if TYPE_CHECKING:
    from lpmodels.core.estimator import Estimator


def new_estimator(model: str, flags: dict[str, Any]) -> "Estimator":
    """With the flags that were typed. Labels stay text until the table is read."""
    kind = KINDS[model]
    estimator = kind.load()(verbose=True)
    given = given_parameters(flags, estimator.get_params(), model)
    return estimator.set_params(**kind.parameters(given))


def nonlinear_kind(estimator: "Estimator") -> str:
    """The name of the estimator's model if only .nl can hold it, and otherwise ""."""
    posed = estimator._posed()
    return posed.loss if posed.kind == "nonlinear" else ""


def require_two_classes(estimator: "Estimator", y: Any) -> None:
    """Unless they share one score, more classes make a model each, and a file holds one."""
    from lpmodels.lad.spec import ORDERED_LOSSES

    if y.nunique() > 2 and estimator._posed().loss not in ORDERED_LOSSES:
        raise ValueError(
            f"Column {y.name!r} has {y.nunique()} classes, and this export takes two. Merge them, "
            "or use to_pyomo in Python."
        )
