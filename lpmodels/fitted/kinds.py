"""The one table of models by name, for saved files, studies and the command line."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import lpmodels

if TYPE_CHECKING:  # the command line's help must not wait for scikit-learn
    from lpmodels.core.estimator import Estimator


class Kind(NamedTuple):
    """An estimator with its own defaults or, if ``losses`` has any, one model that it can fit."""

    name: str  # on the command line and in a study
    estimator: str  # in ``lpmodels`` and in a saved file
    family: Literal["choquet", "rules"]
    target: Literal["classes", "scores", "events", "pairs"]
    losses: tuple[str, ...] = ()  # the first is the default
    lacks: tuple[str, ...] = ()  # the estimator's parameters that only other losses have

    @property
    def classifies(self) -> bool:
        return self.target == "classes"

    def load(self) -> type["Estimator"]:
        return getattr(lpmodels, self.estimator)

    def parameters(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The estimator's parameters, with the loss that the name stands for."""
        if not self.losses:
            return dict(given)
        loss = given.get("loss", "auto")
        strays = [name for name in given if name in self.lacks]
        if loss not in ("auto", *self.losses):
            strays.insert(0, f"loss={loss!r}")
        if strays:
            general = _BY_ESTIMATOR[self.estimator].name
            raise ValueError(
                f"{self.name} has the {' or '.join(self.losses)} loss, and takes no {strays[0]}. "
                f"Leave that out, or use {general} in place of {self.name}."
            )
        return {**given, "loss": self.losses[0] if loss == "auto" else loss}


KINDS = {
    kind.name: kind
    for kind in (
        Kind("classifier", "LADClassifier", "rules", "classes"),
        Kind("regressor", "LADRegressor", "rules", "scores"),
        Kind("survival", "LADSurvival", "rules", "events"),
        Kind(
            "margin",
            "LADClassifier",
            "rules",
            "classes",
            losses=("hinge", "squared_hinge"),
            lacks=("penalty", "points", "linear", "log_odds", "coverage_discount", "class_order"),
        ),
        Kind(
            "lar",
            "LADRegressor",
            "rules",
            "scores",
            losses=("absolute",),
            lacks=("quantile", "delta"),
        ),
        Kind("choquistic", "ChoquisticClassifier", "choquet", "classes"),
        Kind("choquet-scores", "ChoquetRegressor", "choquet", "scores"),
        Kind("choquet-pairs", "ChoquetRanker", "choquet", "pairs"),
    )
}
_BY_ESTIMATOR = {kind.estimator: kind for kind in KINDS.values() if not kind.losses}


if TYPE_CHECKING:
    ModelName = str
else:
    ModelName = Literal[tuple(KINDS)]  # for typer and pydantic


def kind_of(estimator: "Estimator") -> Kind:
    names = {base.__name__ for base in type(estimator).__mro__}
    return next(kind for kind in _BY_ESTIMATOR.values() if kind.estimator in names)


def model_name(estimator: "Estimator") -> str:
    """The most exact name for what a fitted estimator holds."""
    general, loss = kind_of(estimator), getattr(estimator, "loss_", None)
    for kind in KINDS.values():
        if kind.estimator == general.estimator and loss in kind.losses:
            return kind.name
    return general.name
