"""Runs that fit one of the package's estimators."""

from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from lpmodels.core.estimator import Estimator
from lpmodels.datasets.generated import monotone_table
from lpmodels.fitted.kinds import KINDS
from lpmodels.inputs.parameters import check_choice, is_auto
from lpmodels.lad.engines.choose import engine_for
from lpmodels.lad.engines.newton import NewtonMaster
from lpmodels.lad.engines.reference import PyomoMaster
from lpmodels.lad.engines.simplex import SimplexMaster
from lpmodels.lad.engines.smoothed import SmoothedMaster
from lpmodels.lad.models.margin import MARGIN_PROBLEMS
from lpmodels.solvers.result import SolverError
from lpmodels.studies.measuring import (
    Meter,
    examine,
    pricing_version,
    record_rounds,
    seeded_options,
    solver_version,
)
from lpmodels.studies.runs import Row, Run, Skip, digest
from lpmodels.studies.scores import pairs_of, scores

CHOQUET = [name for name, kind in KINDS.items() if kind.family == "choquet"]
_FACTORS = {"solver", "solver_options", "pricing", "time_limit", "verbose"}
_SAME_OPTIMUM = {"constraints", "form", "gap", "max_iter", "n_jobs", "random_state", "warm"}
_TUNED = ("penalty_", "nu_", "max_degree_", "literal_cost_", "loss_", "threshold_", "scale_")
_ALGORITHMS: dict[Any, str] = {
    SimplexMaster: "simplex on the dual",
    SmoothedMaster: "smoothed Newton",
    NewtonMaster: "Newton",
    PyomoMaster: "Pyomo master",
    "newton": "Newton",
    "simplex": "simplex on the dual",
    "alternating": "alternating",
}


def check(run: Run) -> None:
    kind = KINDS[run.problem]
    estimator = kind.load()()
    for name in run.parameters:
        if name in _FACTORS - {"verbose"}:
            raise ValueError(f"{name} is not a parameter here; use the grid's own keys")
        check_choice("A parameter's name", name, sorted(estimator.get_params().keys() - _FACTORS))
    estimator.set_params(**kind.parameters(run.parameters))._posed()


def classifies(run: Run) -> bool:
    return KINDS[run.problem].classifies


def posed(run: Run) -> dict[str, Any]:
    estimator = estimator_of(run)
    defaults = type(estimator)().get_params()  # left out, so that a new parameter changes no id
    given = {k: v for k, v in estimator.get_params().items() if v != defaults[k]}
    values = {k: v for k, v in given.items() if k not in _FACTORS | _SAME_OPTIMUM}
    if run.problem not in CHOQUET:
        values["loss"] = loss(run)
    if KINDS[run.problem].estimator == "LADClassifier":
        values["threshold"] = None  # the cut is no part of the problem
    return values


def loss(run: Run) -> str:
    """Empty if the parameters are refused."""
    try:
        return estimator_of(run)._posed().loss
    except ValueError:
        return ""


def like_for_like(run: Run, pricers: list[str]) -> dict[str, Any]:
    """The run's parameters, with every solver of the grid given the same Pyomo model."""
    held: dict[str, Any] = {}
    if run.parameters.get("loss") != "hamming":  # which has no other master
        held["warm"] = False
    if run.problem in CHOQUET and set(pricers) - {"bnb", "auto"}:
        held["constraints"] = "minmax"
    given = {k: v for k, v in run.parameters.items() if k not in held or not is_auto(v)}
    return held | given


def factors(run: Run) -> dict[str, Any]:
    """The estimator's parameters that come from the grid's own keys."""
    given = {
        "solver": run.solver,
        "solver_options": seeded_options(run) or None,
        "time_limit": run.time_limit,
        "random_state": run.seed,
    }
    if run.pricing:
        given["pricing"] = run.pricing
    if run.gap is not None and run.problem not in CHOQUET:
        given["gap"] = run.gap
    return given


def estimator_of(run: Run) -> Any:
    kind = KINDS[run.problem]
    return kind.load()().set_params(**factors(run) | kind.parameters(run.parameters))


def perform(run: Run, meter: Meter) -> None:
    estimator, (X, y) = estimator_of(run), _training(run)
    path = {key: run.parameters.get(key) for key in ("constraints", "form", "loss", "warm")}
    if run.problem not in CHOQUET:
        path["loss"] = loss(run) or None
    _warm_up(
        run.problem, run.solver, run.pricing, **{k: v for k, v in path.items() if v is not None}
    )
    with suppress(ValueError):  # which the fit reports
        meter.row["sense"] = "max" if estimator._posed().maximize else "min"
    with meter.timing():
        _fit(estimator, X, y)
    meter.row |= {
        "status": estimator.status_,
        "claimed_objective": np.sum(estimator.objective_),
        "bound": np.sum(estimator.bound_),
        "iterations": estimator.n_iter_,
        "rules": len(estimator.rules_) + len(estimator.terms_)
        if hasattr(estimator, "rules_")
        else None,
        "gap": getattr(estimator, "gap_", 0.0),
        "tuned": digest([getattr(estimator, name, None) for name in _TUNED]),
        "algorithm": _algorithm(estimator, run),
    }
    fitted = estimator._fitted
    proofs = [fitted.fit] if run.problem in CHOQUET else [s.proof for s in fitted.sets]
    meter.row |= record_rounds([proof.history for proof in proofs])
    if (solver := getattr(estimator, "solver_", run.solver)) != "auto":
        meter.row["solver_version"] = solver_version(solver)
    meter.row["pricing_version"] = pricing_version(estimator.pricing)
    meter.row |= _checked(estimator) if run.check else {"objective": np.sum(estimator.objective_)}
    meter.row |= scores(estimator, run)


def _checked(estimator: Estimator) -> Row:
    """What the Pyomo models say of the fit's point."""
    parts = [examine(model, solved=True) for model in _solved_models(estimator)]
    totals = ("objective", "variables", "constraints", "nonzeros")
    worst = min(parts, key=lambda part: part["feasible"])
    return worst | {total: sum(part[total] for part in parts) for total in totals}


def models(run: Run) -> list[Any]:
    """The choquistic model at the solvers' starting point, or the masters over a fit's rules."""
    estimator = estimator_of(run)
    if run.problem not in CHOQUET:
        return _solved_models(_fit(estimator, *_training(run)))
    try:
        return [estimator._starting_model(*_training(run))]
    except ValueError as error:
        raise Skip(str(error)) from None


def _training(run: Run) -> tuple[Any, Any]:
    X, y = run.training()
    if (KINDS[run.problem].target == "events") != (y.ndim > 1):
        raise Skip("The problem survival, and no other, takes data with an event.")
    if KINDS[run.problem].target == "pairs":
        return X.reset_index(drop=True), pairs_of(y)
    return X, y


def _algorithm(estimator: Any, run: Run) -> str:
    """What solved the final problem of a fit."""
    if run.problem in CHOQUET:
        general = _ALGORITHMS[PyomoMaster] if estimator._fitted.fit.history else "Pyomo model"
        return _ALGORITHMS.get(estimator.solver_, general)
    if estimator.loss_ == "hamming":
        return _ALGORITHMS[PyomoMaster]
    task = estimator._training.merged
    engine = type(engine_for(task.problems(estimator._fitted.value)[0], task.spec.solving))
    finished = engine is SmoothedMaster and estimator.solver_ == "highs"
    return _ALGORITHMS[engine] + (", then simplex" if finished else "")


def _fit(estimator: Estimator, X: Any, y: Any) -> Any:
    try:
        return estimator.fit(X, y)
    except ValueError as error:
        raise Skip(str(error)) from None


def _solved_models(estimator: Estimator) -> list[Any]:
    if np.ndim(estimator.objective_):
        return [estimator.to_pyomo(for_class=label) for label in estimator.classes_]
    return [estimator.to_pyomo()]


@cache
def _warm_up(problem: str, solver: str, pricing: str, **path: Any) -> None:
    """A tiny fit loads the libraries and kernels. If it fails, the run itself will say why."""
    small: dict[str, Any] = {"nu": 0.5} if path.get("loss") in MARGIN_PROBLEMS else {"penalty": 0.1}
    small |= {"pricing": pricing or "bnb"}
    if problem not in CHOQUET:
        small |= {"max_degree": 2, "max_cuts": 1}
    table = monotone_table(24, 3)
    with suppress(ValueError, SolverError):
        estimator = KINDS[problem].load()(solver=solver, max_iter=3, **small, **path)
        X, y = table.iloc[:, :-1], table.iloc[:, -1]
        if KINDS[problem].target == "events":
            y = y.to_frame("time").assign(event=True)
        estimator.fit(X, pairs_of(y) if KINDS[problem].target == "pairs" else y)
