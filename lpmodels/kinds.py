"""The one table of estimators, for saved files, studies and the command line."""

from typing import TYPE_CHECKING, Literal, NamedTuple

import lpmodels

if TYPE_CHECKING:  # the command line's help must not wait for scikit-learn
    from lpmodels.estimator import Estimator


class Kind(NamedTuple):
    name: str  # on the command line and in a study
    estimator: str  # in ``lpmodels`` and in a saved file
    family: Literal["choquet", "rules"]
    target: Literal["classes", "scores", "pairs"]

    @property
    def classifies(self) -> bool:
        return self.target == "classes"

    def load(self) -> type["Estimator"]:
        return getattr(lpmodels, self.estimator)


KINDS = {
    kind.name: kind
    for kind in (
        Kind("choquistic", "ChoquisticClassifier", "choquet", "classes"),
        Kind("choquet-scores", "ChoquetRegressor", "choquet", "scores"),
        Kind("choquet-pairs", "ChoquetRanker", "choquet", "pairs"),
        Kind("margin", "LADClassifier", "rules", "classes"),
        Kind("lar", "LADRegressor", "rules", "scores"),
    )
}


if TYPE_CHECKING:
    ModelName = str
else:
    ModelName = Literal[tuple(KINDS)]  # for typer and pydantic


def kind_of(estimator: "Estimator") -> Kind:
    names = {base.__name__ for base in type(estimator).__mro__}
    return next(kind for kind in KINDS.values() if kind.estimator in names)
