"""CPLEX, through its Python package."""

from functools import reduce
from typing import Any

import cplex
import numpy as np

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

ERRORS = (cplex.exceptions.CplexError,)
_DEFAULTS = {
    "mip.tolerances.mipgap": GAP,
    "mip.tolerances.absmipgap": GAP,
    "mip.tolerances.integrality": 1e-8,
    "barrier.qcpconvergetol": GAP,
}
_CODES = {  # CPX_STAT_* below 100, CPXMIP_* above
    Status.OPTIMAL: (1, 101, 102),
    Status.INFEASIBLE: (3, 103),
    Status.UNBOUNDED: (2, 118),
    Status.INFEASIBLE_OR_UNBOUNDED: (4, 119),
    Status.TIME_LIMIT: (11, 107, 108),
    Status.ITERATION_LIMIT: (10, 25, 104, 105, 106, 111, 112, 131, 132),
    Status.STALLED: (5, 6, 12, 21, 22, 115),
    Status.INTERRUPTED: (13, 113, 114),
}
_STATUSES = {code: status for status, codes in _CODES.items() for code in codes}


def locate() -> Route:
    return Route("cplex", cplex.__version__)


def run(problem: Problem, request: Request) -> Answer:
    with scratch() as folder, cplex.Cplex() as model:
        if not request.log:
            for stream in ("log", "results", "warning", "error"):
                getattr(model, f"set_{stream}_stream")(None)
        write_mps(problem, folder / "model.mps")
        model.read(str(folder / "model.mps"))
        configure(
            "cplex",
            lambda name, value: reduce(getattr, name.split("."), model.parameters).set(value),
            request.settings(_DEFAULTS, "timelimit", "threads"),
        )
        if problem.incumbent is not None:
            start = [list(range(len(problem.c))), problem.incumbent.tolist()]
            model.MIP_starts.add(start, model.MIP_starts.effort_level.auto)
        model.solve()
        found = model.solution
        status = known_status("cplex", _STATUSES, found.get_status())
        if status == Status.INTERRUPTED and _reached_target(model, request):
            status = Status.STALLED
        has_point = found.get_solution_type() != found.type.none
        solved = status == Status.OPTIMAL and not problem.discrete
        return Answer(
            status,
            np.array(found.get_values()[: len(problem.variables)]) if has_point else None,
            _duals(found, problem) if solved else None,
            found.MIP.get_best_objective() if problem.discrete and has_point else None,
            found.progress.get_num_iterations(),
            found.get_status_string(),
            found.progress.get_num_nodes_processed() if problem.discrete else None,
        )


def _duals(found: Any, problem: Problem) -> np.ndarray:
    """Of a quadratic row, CPLEX gives only the product of its dual with its gradient."""
    duals, x = np.zeros(len(problem.rows)), np.array(found.get_values()[: len(problem.c)])
    if linear := [i for i in range(len(duals)) if i not in problem.other_rows]:
        duals[linear] = found.get_dual_values()
    for k, (i, row) in enumerate(problem.quadratic_rows.items()):
        slope = (problem.A[[i]] + row.linear).toarray().ravel() + 2 * (row.Q.tocsr() @ x)
        product = found.get_quadratic_dualslack(k)
        duals[i] = slope[product.ind] @ product.val / (slope @ slope or 1.0)
    return duals


def _reached_target(model: cplex.Cplex, request: Request) -> bool:
    """CPLEX gives a stop at the objective that was asked for the same code as Ctrl-C."""
    target, found = request.options.get("mip.limits.lowerobjstop"), model.solution
    if target is None or found.get_solution_type() == found.type.none:
        return False
    return found.get_objective_value() <= target + 1e-6 * (1 + abs(target))
