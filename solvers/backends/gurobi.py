"""Gurobi, through gurobipy."""

from functools import partial
from typing import Any

import gurobipy
import numpy as np
from gurobipy import GRB

from lpmodels.solvers.backends.base import (
    GAP,
    Answer,
    Request,
    Route,
    configure,
    known_status,
    scratch,
)
from lpmodels.solvers.formats.mps import write_mps
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.result import Status

ERRORS = (gurobipy.GurobiError,)
_DEFAULTS = {"MIPGap": GAP, "MIPGapAbs": GAP, "IntFeasTol": 1e-8}
_QUADRATIC_ROWS = {"QCPDual": 1, "BarQCPConvTol": GAP}
_STATUSES = {
    GRB.OPTIMAL: Status.OPTIMAL,
    GRB.INFEASIBLE: Status.INFEASIBLE,
    GRB.UNBOUNDED: Status.UNBOUNDED,
    GRB.INF_OR_UNBD: Status.INFEASIBLE_OR_UNBOUNDED,
    GRB.TIME_LIMIT: Status.TIME_LIMIT,
    GRB.WORK_LIMIT: Status.ITERATION_LIMIT,
    GRB.ITERATION_LIMIT: Status.ITERATION_LIMIT,
    GRB.NODE_LIMIT: Status.ITERATION_LIMIT,
    GRB.SOLUTION_LIMIT: Status.ITERATION_LIMIT,
    GRB.MEM_LIMIT: Status.ITERATION_LIMIT,
    GRB.CUTOFF: Status.STALLED,
    GRB.USER_OBJ_LIMIT: Status.STALLED,
    GRB.SUBOPTIMAL: Status.STALLED,
    GRB.INTERRUPTED: Status.INTERRUPTED,
}
_WORDS = {getattr(GRB.Status, name): name for name in dir(GRB.Status) if name.isupper()}


def locate() -> Route:
    return Route("gurobipy", ".".join(map(str, gurobipy.gurobi.version())))


def run(problem: Problem, request: Request) -> Answer:
    defaults = _DEFAULTS | (_QUADRATIC_ROWS if problem.other_rows else {})
    with scratch() as folder, gurobipy.Env(params={"OutputFlag": int(request.log)}) as env:
        write_mps(problem, folder / "model.mps")
        with gurobipy.read(str(folder / "model.mps"), env) as model:
            settings = request.settings(defaults, "TimeLimit", "Threads")
            configure("gurobi", partial(_set, model), settings)
            if problem.incumbent is not None:
                model.setAttr(
                    "Start", model.getVars()[: len(problem.c)], problem.incumbent.tolist()
                )
            model.optimize()
            status = known_status("gurobi", _STATUSES, model.Status)
            solved = status == Status.OPTIMAL and not problem.discrete
            return Answer(
                status,
                np.array(model.X[: len(problem.variables)]) if model.SolCount else None,
                _duals(model, problem) if solved else None,
                getattr(model, "ObjBound", None) if problem.discrete else None,
                int(model.IterCount + model.BarIterCount),
                _WORDS[model.Status],
                int(model.NodeCount) if problem.discrete else None,
            )


def _duals(model: gurobipy.Model, problem: Problem) -> np.ndarray | None:
    quadratic = np.isin(np.arange(len(problem.rows)), list(problem.other_rows))
    duals = np.zeros(len(problem.rows))
    try:
        duals[~quadratic] = model.getAttr("Pi", model.getConstrs())
        duals[quadratic] = [row.QCPi for row in model.getQConstrs()]
    except (gurobipy.GurobiError, AttributeError):  # the barrier ended too far from the optimum
        return None
    return duals


def _set(model: gurobipy.Model, name: str, value: Any) -> None:
    if model.getParamInfo(name) is None:  # setParam would only print a warning
        raise KeyError(name)
    model.setParam(name, value)
