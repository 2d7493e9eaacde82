"""What a rule model's parameters and saved state meant in format versions 1 and 2.

This is a frozen copy of the rules of those versions. It must not follow today's defaults.
"""

from typing import Any

from lpmodels.core.records import with_one_kind
from lpmodels.inputs.parameters import is_auto
from lpmodels.inputs.quantities import spelled

_SHARED_DEFAULTS = {
    "loss": "auto",
    "penalty": "auto",
    "literal_cost": "auto",
    "linear": False,
    "coverage_discount": "auto",
    "max_degree": "auto",
    "max_cuts": "auto",
    "cuts": None,
    "is_missing": "auto",
    "category_sets": "auto",
    "max_rules": None,
    "directions": None,
    "exclude": None,
    "min_coverage": 0.0,
    "solver": "auto",
    "pricing": "bnb",
    "gap": "auto",
    "time_limit": None,
    "max_iter": None,
    "solver_options": None,
    "random_state": 0,
    "warm": True,
    "n_jobs": None,
    "verbose": False,
}
_CLASSIFIER_DEFAULTS = {
    "C": None,
    "nu": None,
    "log_odds": "auto",
    "threshold": "middle",
    "class_weight": "auto",
    "positive_class": None,
    "points": None,
    "min_purity": 0.0,
}
_REGRESSOR_DEFAULTS = {"signed": True, "quantile": None, "delta": "auto"}
_HINGES = ("hinge", "squared_hinge")
_SMOOTH = ("logistic", "huber", "squared", "poisson")


def older_parameters(estimator: str, given: dict[str, Any]) -> dict[str, Any]:
    """Today's parameters for the same problem, with all that one implied of another spelled out."""
    classifier = estimator == "LADClassifier"
    old = _SHARED_DEFAULTS | (_CLASSIFIER_DEFAULTS if classifier else _REGRESSOR_DEFAULTS) | given
    if (monotone := old.pop("monotone", None)) is not None:
        old["directions"] = monotone
    new = old | (_classifier_settings(old) if classifier else _regressor_settings(old))

    loss, pricing = new["loss"], str(new["pricing"]).lower()
    fewest_patterns = loss == "hamming" and new.get("min_purity") == 1
    tuned = not _strengths(new) and not fewest_patterns
    searched = loss in _SMOOTH and not new.get("min_purity") and pricing in ("auto", "bnb", "beam")
    meant = {
        "literal_cost": "penalty" if tuned and loss not in _HINGES else 0.0,
        "coverage_discount": "auto" if tuned and searched else 0.0,
        "is_missing": tuned,
        "category_sets": tuned,
        "max_cuts": "fine" if tuned else "coarse",
        "gap": "auto" if tuned == (loss in _SMOOTH) else 0.01 if tuned else 1e-6,
    }
    if pricing in ("auto", "bnb"):  # only a tuned penalty let the beam search stand in
        new["pricing"] = "auto" if tuned else "bnb"
    return new | {name: value for name, value in meant.items() if is_auto(new[name])}


def _strengths(given: dict[str, Any]) -> list[str]:
    """Which of the parameters that regularise a loss hold a number."""
    values = {name: given.get(name) for name in ("C", "nu", "penalty")}
    return [name for name, value in values.items() if value is not None and not is_auto(value)]


def _names_general_solver(old: dict[str, Any]) -> bool:
    return str(old["solver"]).lower() not in ("auto", "newton")


def _classifier_settings(old: dict[str, Any]) -> dict[str, Any]:
    strengths, loss = _strengths(old), old["loss"]
    if is_auto(loss) and strengths:
        loss = "logistic" if strengths == ["penalty"] else "hinge"
    elif is_auto(loss):
        implied = is_auto(old["nu"]) or old["threshold"] == "zero" or _names_general_solver(old)
        loss = "hinge" if implied and not old["points"] else "logistic"
    new: dict[str, Any] = {"loss": loss}

    if is_auto(old["nu"]) and (strengths or loss not in _HINGES):
        new["nu"] = None  # it was ignored
    if loss == "hamming":
        new["warm"] = True  # so was this
        if not strengths and old["max_rules"] is not None:
            new["penalty"] = 0.0
    if is_auto(old["log_odds"]) and loss == "logistic":
        new["log_odds"] = not strengths or bool(old["points"])

    weighs_objective = "C" in strengths or loss == "hamming"
    if old["threshold"] == "zero" and not weighs_objective:
        new["class_weight"] = "auto"  # it could not move the cut, and so did nothing
    elif is_auto(old["class_weight"]) and loss == "logistic":
        new["class_weight"] = "balanced"
    return new


def _regressor_settings(old: dict[str, Any]) -> dict[str, Any]:
    loss = old["loss"]
    if is_auto(loss) and old["quantile"] is not None:
        loss = "quantile"
    elif is_auto(loss):
        implied = bool(_strengths(old)) or not old["signed"] or _names_general_solver(old)
        loss = "absolute" if implied and is_auto(old["delta"]) else "huber"
    return {  # another loss ignored the last two
        "loss": loss,
        "quantile": old["quantile"] if loss == "quantile" else None,
        "delta": old["delta"] if loss == "huber" else "auto",
    }


def older_file(
    estimator: str, parameters: dict[str, Any], state: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A file's parameters and state, as today's version has them.

    Tuning and the choice of cuts are no longer what they were. So the parameters name what those
    chose, and fitting them again poses the file's own problem.
    """
    columns = [with_one_kind(each) if "cuts" in each else each for each in state["attributes"]]
    model, new = state["model"], older_parameters(estimator, parameters)
    chosen = {
        model["parameter"]: model["value"],
        "literal_cost": model["literal_cost"],
        "coverage_discount": model.get("discount", 0.0),
        "max_degree": model["degree"],
        "gap": model["gap"],
        "is_missing": any(each.get("is_missing") for each in columns),
    }
    if new["loss"] == "huber":
        chosen["delta"] = model["delta"]
    if new["loss"] == "logistic" and not _names(parameters, "log_odds"):
        new["log_odds"] = model.get("log_odds", False)
    if any(each.get("partial") for each in model["sets"]):
        new["pricing"] = "beam"
    # A number that the user gave stays, so that verify still holds the state to it.
    new |= {name: value for name, value in chosen.items() if not _names(parameters, name)}
    new["cuts"] = _cuts(state["columns"], columns, new["cuts"] or {})
    if new["category_sets"] is not False or not any(each.get("parts") for each in columns):
        new["category_sets"] = _sets(columns) or False
    if new["max_cuts"] == "fine":
        new["max_cuts"] = "coarse"  # under which no cut or column is dropped
    balanced = estimator == "LADClassifier" and new["class_weight"] == "balanced"
    balanced |= model["parameter"] == "nu" and is_auto(new["class_weight"])
    return new, state | {"attributes": columns, "model": model | {"balanced": balanced}}


def _names(parameters: dict[str, Any], name: str) -> bool:
    """Whether the user gave this parameter a value. For nu, None left it to tuning."""
    value = parameters.get(name, "auto")
    return not is_auto(value) and not (name == "nu" and value is None)


def _sets(tested: list[dict[str, Any]]) -> dict[str, list[list[str | None]]]:
    """The parameter ``category_sets`` that gives each column the file's own levels and sets."""
    sets = {}
    for each in tested:
        if len(each.get("levels", ())) > 2 and not each["in_order"]:
            levels = [*each["levels"], None]
            parts = each.get("parts") or [0] * len(levels)
            pairs = list(zip(levels, parts, strict=True))
            sets[each["name"]] = [[x for x, at in pairs if at == part] for part in sorted({*parts})]
    return sets


def _cuts(
    names: list[str], tested: list[dict[str, Any]], given: dict[Any, Any]
) -> dict[Any, list[Any]]:
    """The parameter ``cuts`` that gives each column the file's own cuts, or leaves it untested."""
    categories = {each["name"] for each in tested if not each.get("cuts")}
    own = {str(key) if str(key) in names else names[key] for key in given}
    cuts: dict[Any, list[Any]] = {name: [] for name in names if name not in categories | own}
    for each in tested:
        if each["name"] in cuts:
            kind = each["kind"]
            cuts[each["name"]] = [x if kind == "number" else spelled(x, kind) for x in each["cuts"]]
    return given | cuts
