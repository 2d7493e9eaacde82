"""Runs of column generation on a user's own master and pricer."""

import math
from collections.abc import Callable
from functools import partial
from inspect import signature
from typing import Any

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.driver import generate_columns
from lpmodels.solvers.generation.model_master import ModelMaster
from lpmodels.solvers.generation.model_pricer import ModelPricer
from lpmodels.solvers.model.building import building
from lpmodels.solvers.registry import require
from lpmodels.studies.measuring import (
    Meter,
    pricing_version,
    record_rounds,
    seeded_options,
    solver_version,
)
from lpmodels.studies.problems import builders
from lpmodels.studies.runs import Run, Skip

check, classifies, posed = builders.check, builders.classifies, builders.posed


def perform(run: Run, meter: Meter) -> None:
    build = _bound(run)
    gap: dict[str, Any] = {} if run.gap is None else {"gap": run.gap}
    for solver in {run.solver, run.pricing}:
        builders.warm_up(solver)
    with meter.timing():
        clock = Clock(run.time_limit)
        with building(pause=False):
            master, pricer = _pair(build())
        outcome = generate_columns(
            master, pricer, time_limit=clock.left, integer=run.integer, **gap
        )
    meter.row |= record_rounds([outcome.history]) | {
        "status": outcome.status,
        "sense": "max" if master.maximize else "min",
        "objective": outcome.objective,
        "claimed_objective": outcome.objective,
        "bound": outcome.bound if math.isfinite(outcome.bound) else None,
        "iterations": len(outcome.history),
        "algorithm": "Pyomo master" if isinstance(master, ModelMaster) else type(master).__name__,
        "solver_version": "" if run.solver == "auto" else solver_version(run.solver),
        "pricing_version": pricing_version(run.pricing, *_own_solvers(pricer)),
    }


def models(run: Run) -> list[Any]:
    raise Skip("A master without all its columns is not the instance, so there is no file.")


def _bound(run: Run) -> Callable[[], Any]:
    """The builder with the solvers that the study names. One that it cannot take is not run."""
    assert run.code is not None
    try:
        require(run.solver, duals=True, installed="executable" not in run.options)
        if run.pricing != "bnb":
            require(run.pricing)
    except ValueError as error:
        raise Skip(str(error)) from None
    takes = signature(run.code.load()).parameters
    named = {"solver": run.solver, "pricing": run.pricing, "solver_options": run.options}
    for name, value in named.items():
        if value not in ("auto", {}) and name not in takes:
            raise Skip(f"{run.code.name} has no argument {name}, so {value!r} cannot reach it.")
    named["solver_options"] = seeded_options(run)
    given = {name: named[name] for name in named if name in takes and name not in run.parameters}
    return partial(builders.bound_builder(run), **given)


def _own_solvers(pricer: Any) -> list[str]:
    """The solvers that the builder gave to its pricing models."""
    if isinstance(pricer, list | tuple):
        return [name for each in pricer for name in _own_solvers(each)]
    return [pricer.solver] if isinstance(pricer, ModelPricer) else []


def _pair(built: Any) -> tuple[Any, Any]:
    if not isinstance(built, tuple) or len(built) != 2:
        raise ValueError(f"The builder must return (master, pricer), not a {type(built).__name__}.")
    return built
