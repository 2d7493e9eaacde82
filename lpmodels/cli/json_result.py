"""What ``lpmodels fit --json`` prints."""

import json
import math
from itertools import combinations
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lpmodels.fitted.kinds import kind_of

if TYPE_CHECKING:
    from lpmodels.core.estimator import Estimator

VERSION = 1
_TUNED = (
    *("loss", "nu", "penalty", "delta", "literal_cost", "max_degree", "gap"),
    *("k", "scale", "pull", "threshold", "constraints", "solver"),
)
_OFFSETS = {"classes": ["beta"], "scores": ["intercept"], "pairs": []}

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def to_json(estimator: "Estimator", model: str, **further: Any) -> str:
    from lpmodels.core.estimator import source_of

    fitted = vars(estimator)
    result = {
        "version": VERSION,
        "model": model,
        "target": source_of(estimator).target,
        "status": estimator.status_,
        "objective": estimator.objective_,
        "bound": estimator.bound_,
        "used": {name: fitted[f"{name}_"] for name in _TUNED if f"{name}_" in fitted},
    }
    if kind_of(estimator).classifies:
        result["classes"] = estimator.classes_
        result["positive_class"] = estimator.positive_class_
    if kind_of(estimator).estimator == "LADClassifier":
        result["cut"] = estimator.cut_
        if estimator.thresholds_ is not None:
            result |= {"class_order": estimator.class_order_, "thresholds": estimator.thresholds_}
    result |= _capacity(estimator) if kind_of(estimator).family == "choquet" else _rules(estimator)
    return json.dumps(_plain(result | further), indent=2)


def _plain(value: Any) -> Any:
    """Arrays as lists, and null for the numbers that JSON lacks."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _capacity(estimator: "Estimator") -> dict[str, Any]:
    capacity = estimator.capacity_
    indices, fitted = capacity.interactions(), vars(estimator)
    offset = {name: fitted[f"{name}_"] for name in _OFFSETS[kind_of(estimator).target]}
    learned = {"utilities": fitted["utilities_"].to_dict("records")} if "pull_" in fitted else {}
    return {
        "gamma": estimator.gamma_,
        **offset,
        "directions": estimator.directions_,
        "shapley": capacity.shapley().to_dict(),
        "interactions": [
            {"criteria": pair, "index": indices.at[pair]}
            for pair in combinations(capacity.criteria, 2)
            if indices.at[pair]
        ],
    } | learned


def _rules(estimator: "Estimator") -> dict[str, Any]:
    rules = estimator.rules_.filter(
        ["class", "rule", "weight", "hazard_ratio", "coverage", "degree"]
    )
    terms = {"terms": estimator.terms_.to_dict("records")} if estimator.linear else {}
    return {"intercept": estimator.intercept_, "rules": rules.to_dict("records")} | terms
