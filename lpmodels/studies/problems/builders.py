"""Runs that solve a user's own Pyomo model."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from inspect import signature
from pathlib import Path
from typing import Any

import pyomo.environ as pyo

from lpmodels.datasets.combinatorial import random_assignment, random_colouring
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.model.admission import check_is_model
from lpmodels.solvers.model.building import building
from lpmodels.solvers.registry import BRANCH_AND_PRICE, normal_name, require
from lpmodels.solvers.result import SolverError, Status
from lpmodels.solvers.solve import solve
from lpmodels.studies.measuring import Meter, examine
from lpmodels.studies.runs import Run, Skip

_SOLVING = {"solver", "solver_options", "pricing"}  # what a master and a pricer get from the grid


def check(run: Run) -> None:
    builder, keywords = _call(run)
    if run.problem == "column_generation":
        keywords |= dict.fromkeys(_SOLVING & signature(builder).parameters.keys())
    data = () if run.split is None else ("X", "y")
    try:
        signature(builder).bind(*data, **keywords)
    except TypeError as error:
        raise ValueError(
            f"the builder cannot take (X, y) from data, if any, and the parameters: {error}"
        ) from None


def classifies(run: Run) -> bool:
    return False


def posed(run: Run) -> dict[str, Any]:
    return _call(run)[1]


def perform(run: Run, meter: Meter) -> None:
    solve_built(bound_builder(run), run, meter)


def models(run: Run) -> list[Any]:
    return [bound_builder(run)()]


def solve_built(
    build: Callable[[], Any], run: Run, meter: Meter, blocks: Path | None = None
) -> Any:
    """Build a model and solve it within one time limit, then check it."""
    try:
        require(run.solver, installed="executable" not in run.options, whole_model=True)
    except ValueError as error:
        raise Skip(str(error)) from None
    warm_up(run.solver)
    with meter.timing():
        clock = Clock(run.time_limit)
        with building(pause=False):
            model = build()
        check_is_model(model)
        try:
            result = solve(
                model,
                run.solver,
                blocks=blocks,
                time_limit=clock.left,
                solver_options=run.options,
                gap=run.gap,
                seed=run.solver_seed,
                log=True,
            )
        except ValueError as error:
            raise Skip(str(error)) from None
    if result.status == Status.INTERRUPTED:  # so that the run is not kept as finished
        raise KeyboardInterrupt
    meter.row |= {
        "status": result.status,
        "reason": "" if result.status == "optimal" else result.message,
        "claimed_objective": result.objective,
        "bound": result.bound,
        "iterations": result.iterations,
        "nodes": result.nodes,
        "solver_version": result.version,
    }
    meter.row |= examine(model, solved=result.objective is not None)
    return model


@cache
def warm_up(solver: str) -> None:
    """A tiny solve loads the solver. If it fails, the run itself will say why."""
    with suppress(ValueError, SolverError):
        solve(tiny_model(solver), solver)
        if normal_name(solver) == BRANCH_AND_PRICE:  # its other kernel prices stable sets
            solve(random_colouring(12), solver)


def tiny_model(solver: str = "auto") -> pyo.ConcreteModel:
    if normal_name(solver) == BRANCH_AND_PRICE:
        return random_assignment(3, 9)
    model = pyo.ConcreteModel()
    model.x = pyo.Var([0, 1], bounds=(0, 1))
    model.cost = pyo.Objective(expr=model.x[0] + 2 * model.x[1])
    model.cover = pyo.Constraint(expr=model.x[0] + model.x[1] >= 1.5)
    return model


def _call(run: Run) -> tuple[Callable[..., Any], dict[str, Any]]:
    assert run.code is not None
    builder = run.code.load()
    seed = {"seed": run.seed} if "seed" in signature(builder).parameters else {}
    return builder, seed | run.parameters


def bound_builder(run: Run) -> Callable[[], Any]:
    builder, keywords = _call(run)
    return partial(builder, *(run.training() if run.split else ()), **keywords)
