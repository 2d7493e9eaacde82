"""SCIP, through pyscipopt. It solves nonlinear models globally, and gives no duals."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyscipopt

from lpmodels.solvers.backends.base import (
    GAP,
    Answer,
    Request,
    Route,
    configure,
    known_status,
    scratch,
)
from lpmodels.solvers.formats.mps import CONSTANT, write_mps
from lpmodels.solvers.formats.nl import write_nl
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.result import SolverError, Status

_NONLINEAR_GAP = 1e-7  # branching on continuous variables closes a gap only in the limit
_STATUSES = {
    "optimal": Status.OPTIMAL,
    "gaplimit": Status.OPTIMAL,
    "infeasible": Status.INFEASIBLE,
    "unbounded": Status.UNBOUNDED,
    "inforunbd": Status.INFEASIBLE_OR_UNBOUNDED,
    "timelimit": Status.TIME_LIMIT,
    "memlimit": Status.ITERATION_LIMIT,
    "primallimit": Status.STALLED,
    "duallimit": Status.STALLED,
    "userinterrupt": Status.INTERRUPTED,
} | dict.fromkeys(
    ("nodelimit", "totalnodelimit", "stallnodelimit", "sollimit", "bestsollimit", "restartlimit"),
    Status.ITERATION_LIMIT,
)


def locate() -> Route:
    scip = pyscipopt.Model()
    parts = (scip.getMajorVersion(), scip.getMinorVersion(), scip.getTechVersion())
    return Route("pyscipopt", ".".join(map(str, parts)))


def run(problem: Problem, request: Request) -> Answer:
    scip = pyscipopt.Model()
    scip.hideOutput(not request.log)
    linear = not (problem.nonlinear or problem.quadratic)
    with scratch() as folder:
        path = _write(problem, folder, linear)
        with _failures():
            scip.readProblem(str(path))
    gap = GAP if linear else _NONLINEAR_GAP
    defaults = {"limits/gap": gap, "limits/absgap": gap}
    configure("scip", scip.setParam, request.settings(defaults, "limits/time"))
    with _failures():
        if problem.incumbent is not None:
            _offer(scip, problem.incumbent, linear)
        scip.optimizeNogil()
    x = None
    if scip.getNSols():
        best = scip.getBestSol()
        values = {variable.name: scip.getSolVal(best, variable) for variable in scip.getVars()}
        x = np.array([values.get(f"x{j}", start) for j, start in enumerate(problem.start)])
    return Answer(
        known_status("scip", _STATUSES, scip.getStatus()),
        x,
        bound=scip.getDualbound() * (1.0 if linear else problem.sign),
        iterations=scip.getNLPIterations(),
        message=scip.getStatus(),
        nodes=scip.getNTotalNodes() if problem.discrete or not linear else None,
    )


def _offer(scip: pyscipopt.Model, x: np.ndarray, linear: bool) -> None:
    """SCIP adds variables to a nonlinear model, and finds their values itself."""
    values = {f"x{j}": value for j, value in enumerate(x.tolist())} | {CONSTANT: 1.0}
    start = scip.createSol() if linear else scip.createPartialSol()
    for variable in scip.getVars():
        if variable.name in values:
            scip.setSolVal(start, variable, values[variable.name])
    scip.addSol(start)


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # pyscipopt has no class of its own
        raise SolverError(f"scip failed: {error}") from error


def _write(problem: Problem, folder: Path, linear: bool) -> Path:
    """A file in which the problem's variable j is named xj."""
    if linear:
        write_mps(problem, folder / "model.mps")
        return folder / "model.mps"
    written = write_nl(problem, folder / "model.nl")
    names = {id(variable): f"x{j}" for j, variable in enumerate(problem.variables)}
    columns = (names.get(id(v), f"unused{j}") for j, v in enumerate(written.variables))
    (folder / "model.col").write_text("".join(f"{name}\n" for name in columns))
    return folder / "model.nl"
