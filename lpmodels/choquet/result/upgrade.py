"""What a Choquet model's parameters and saved state meant in format versions 1 and 2.

The defaults and rules here are frozen: they describe stored files, and not today's estimators.
"""

from typing import Any

from lpmodels.core.records import with_one_kind
from lpmodels.inputs.parameters import is_auto

_SHARED_DEFAULTS = {
    "constraints": "auto",
    "k": 2,
    "penalty": "auto",
    "interaction_cost": 0.0,
    "scale": "auto",
    "pull": "auto",
    "directions": "auto",
    "pricing": "bnb",
}
_OWN_DEFAULTS: dict[str, dict[str, Any]] = {
    "ChoquisticClassifier": {"form": "convex", "threshold": "auto"},
    "ChoquetRegressor": {"loss": "squared"},
    "ChoquetRanker": {"margin": None, "min_importance": 0.0},
}


def older_parameters(estimator: str, given: dict[str, Any]) -> dict[str, Any]:
    """Today's parameters for the same problem."""
    parameters = _SHARED_DEFAULTS | _OWN_DEFAULTS[estimator] | given
    least_variance = parameters.get("margin") is not None
    tuned = is_auto(parameters["penalty"]) and not least_variance

    if is_auto(parameters["scale"]):
        parameters["scale"] = "quantile" if tuned else "minmax"
    if is_auto(parameters.get("threshold")):
        parameters["threshold"] = "free" if tuned and parameters["form"] == "convex" else "bounded"
    if str(parameters["pricing"]).lower() not in ("bnb", "auto"):
        if is_auto(parameters["constraints"]):
            parameters["constraints"] = "minmax"
        if least_variance:  # which priced nothing
            parameters["pricing"] = "bnb"
    if parameters["interaction_cost"] and parameters["penalty"] == 0:  # which only chose the set
        parameters["interaction_cost"] = 0.0
        if is_auto(parameters["constraints"]):
            parameters["constraints"] = "minmax"

    scaling: dict[str, Any] = {"special": None, "pool_levels": False}
    if parameters["scale"] is not None:
        scaling["blanks"] = "median"
    return scaling | parameters


def older_file(
    estimator: str, parameters: dict[str, Any], state: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A file's parameters and state, as today's version has them.

    What was tuned becomes the value that was chosen, since today's folds may choose another.
    """
    parameters = older_parameters(estimator, parameters)
    if is_auto(parameters["penalty"]) and parameters.get("margin") is None:
        parameters["penalty"] = state["penalty"]
    if is_auto(parameters["k"]):
        parameters["k"] = state["k"]
    if is_auto(parameters["pull"]) and state.get("learned"):
        parameters["pull"] = float(state["learned"]["pull"])

    apart: dict[str, Any] = {"blank": None, "expected": None, "special": []}
    criteria = [apart | with_one_kind(each) for each in state["criteria"]]
    # A column that a parameter names is never left out, as more identifiers are today.
    doubtful = [each["name"] for each in criteria if _may_seem_an_identifier(each)]
    parameters["special"] = {name: [] for name in doubtful} or None
    absent = {"edit": None, "learned": None, "loss": "logistic", "min_importance": 0.0}
    return parameters, absent | state | {"criteria": criteria}


def _may_seem_an_identifier(criterion: dict[str, Any]) -> bool:
    """Whether a criterion in use has many categories, or spans many whole numbers."""
    knots = criterion["knots"]
    if criterion["unused"] or criterion["kind"] != "number":
        return False
    return knots[-1] - knots[0] >= 9 and all(float(knot).is_integer() for knot in knots)
