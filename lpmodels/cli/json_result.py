"""What ``lpmodels fit --json`` prints."""

import json
import math
from itertools import combinations
from typing import Any

VERSION = 1


def to_json(estimator: Any, model: str, target: Any) -> str:
    bound = estimator.bound_
    result = {
        "version": VERSION,
        "model": model,
        "target": target,
        "status": estimator.status_,
        "objective": estimator.objective_,
        "bound": bound if bound is not None and math.isfinite(bound) else None,
    }
    if model != "lar":
        result["classes"] = estimator.classes_.tolist()
    if model == "margin":
        result["cut"] = estimator.cut_
    result |= _capacity(estimator) if model == "choquistic" else _rules(estimator)
    return json.dumps(result, indent=2)


def _capacity(estimator: Any) -> dict[str, Any]:
    capacity = estimator.capacity_
    indices = capacity.interactions()
    return {
        "gamma": estimator.gamma_,
        "beta": estimator.beta_,
        "directions": estimator.directions_,
        "shapley": capacity.shapley().to_dict(),
        "interactions": [
            {"criteria": pair, "index": indices.at[pair]}
            for pair in combinations(capacity.criteria, 2)
            if indices.at[pair]
        ],
    }


def _rules(estimator: Any) -> dict[str, Any]:
    rules = estimator.rules_[["rule", "weight", "coverage", "degree"]]
    return {"intercept": float(estimator.intercept_), "rules": rules.to_dict("records")}
