"""Xpress, through its Python package."""

import numpy as np
import xpress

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

ERRORS = (xpress.SolverError, xpress.ModelError, xpress.InterfaceError)
_DEFAULTS = {"miprelstop": GAP, "mipabsstop": GAP, "miprelcutoff": 0.0, "mipaddcutoff": -GAP}
_QUADRATIC = {"bargapstop": GAP}  # by default, the barrier may stop 1e-5 from the optimum
_FINDINGS = {
    xpress.SolStatus.OPTIMAL: Status.OPTIMAL,
    xpress.SolStatus.INFEASIBLE: Status.INFEASIBLE,
    xpress.SolStatus.UNBOUNDED: Status.INFEASIBLE_OR_UNBOUNDED,  # a ray, but perhaps no point
}
_STOPS = {
    xpress.StopType.MIPGAP: Status.OPTIMAL,
    xpress.StopType.TIMELIMIT: Status.TIME_LIMIT,
    xpress.StopType.ITERLIMIT: Status.ITERATION_LIMIT,
    xpress.StopType.NODELIMIT: Status.ITERATION_LIMIT,
    xpress.StopType.SOLLIMIT: Status.ITERATION_LIMIT,
    xpress.StopType.WORKLIMIT: Status.ITERATION_LIMIT,
    xpress.StopType.MEMORYERROR: Status.ITERATION_LIMIT,
    xpress.StopType.CTRLC: Status.INTERRUPTED,
}


def locate() -> Route:
    return Route("xpress", xpress.__version__)


def run(problem: Problem, request: Request) -> Answer:
    model = xpress.problem()
    model.setControl("outputlog", int(request.log))
    with scratch() as folder:
        write_mps(problem, folder / "model.mps")
        model.readProb(str(folder / "model.mps"))
    defaults = _DEFAULTS | (_QUADRATIC if problem.quadratic else {})
    configure("xpress", model.setControl, request.settings(defaults, "timelimit", "threads"))
    if problem.incumbent is not None:
        model.addMipSol(problem.incumbent.tolist(), list(range(len(problem.c))))
    _, finding = model.optimize()
    facts = model.attributes
    status = _FINDINGS.get(finding) or known_status("xpress", _STOPS, facts.stopstatus)
    has_point = finding in (xpress.SolStatus.OPTIMAL, xpress.SolStatus.FEASIBLE)
    solved = status == Status.OPTIMAL and not problem.discrete
    return Answer(
        status,
        np.array(model.getSolution()[: len(problem.variables)]) if has_point else None,
        np.array(model.getDuals() if problem.rows else []) if solved else None,
        facts.bestbound if problem.discrete else None,
        facts.simplexiter,
        nodes=facts.nodes if problem.discrete else None,
    )
