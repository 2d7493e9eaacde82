"""The key under which a finished run is kept, and so when it is reused."""

from dataclasses import replace
from typing import Any

from lpmodels.choquet.spec import ChoquetSpec
from lpmodels.fitted.kinds import KINDS, kind_of
from lpmodels.lad.spec import classifier_spec, regressor_spec
from lpmodels.studies.problems import fits, rivals
from lpmodels.studies.runs import Run


def own_estimator(run: Run) -> Any:
    """The estimator of this package that the run fits, or None if it does other work."""
    if run.problem in KINDS:
        return fits.estimator_of(run)
    own = rivals.own_class(run)
    return own(**run.parameters) if own else None


def key_of(run: Run) -> str:
    """A fit counts by its class, its loss and every parameter, whether written or not."""
    estimator = own_estimator(run)
    if estimator is None:
        return run.id
    parameters = estimator.get_params()
    if run.problem in KINDS and "loss" in parameters:
        parameters["loss"] = fits.loss(run) or parameters["loss"]
    return replace(run, problem=type(estimator).__name__, parameters=parameters).id


def same_problem(one: Run, other: Run) -> bool:
    """Whether the parameters of two fits resolve alike, however the problem is then solved."""
    return _problem(own_estimator(one)) == _problem(own_estimator(other))


def _problem(estimator: Any) -> dict[str, Any]:
    kind, given = kind_of(estimator), estimator.get_params()
    if kind.family == "choquet":
        fields = vars(ChoquetSpec.of(given))
    else:
        fields = vars(classifier_spec(given) if kind.classifies else regressor_spec(given))
    return {name: value for name, value in fields.items() if name not in ("solving", "gap")}
