"""IPOPT, by the first route that runs: PATH, the IDAES folder, or casadi's library."""

import re
from contextlib import suppress
from dataclasses import replace

from lpmodels.solvers.backends import ampl
from lpmodels.solvers.backends.base import Answer, Request, Route, scratch
from lpmodels.solvers.backends.executables import find, idaes_folder
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.result import SolverError, Status

VERSION_FLAG = "--version"
_DEFAULTS = {
    "tol": 1e-9,
    "constr_viol_tol": 1e-8,
    "acceptable_tol": 1e-7,
    "acceptable_constr_viol_tol": 1e-7,
    "acceptable_compl_inf_tol": 1e-7,
    "acceptable_dual_inf_tol": 1e-5,
    "bound_relax_factor": 1e-10,
}
_STATUSES = {  # by the wording of the executable, or of the library
    "optimal solution found|solve succeeded|acceptable level": Status.LOCALLY_OPTIMAL,
    "feasible point (for square problem )?found": Status.LOCALLY_OPTIMAL,
    "infeasible": Status.INFEASIBLE,
    "diverging": Status.UNBOUNDED,
    "time exceeded|walltime": Status.TIME_LIMIT,
    "iterations exceeded": Status.ITERATION_LIMIT,
    "too small|restoration (phase )?failed|error in step": Status.STALLED,
    "user requested|nonipopt exception": Status.INTERRUPTED,
}


def locate() -> Route | None:
    route = find("ipopt", "PATH", VERSION_FLAG)
    route = route or find("ipopt", "idaes", VERSION_FLAG, idaes_folder())
    if route is None:
        from lpmodels.solvers.backends import casadi_ipopt

        return casadi_ipopt.locate()
    return route


def run(problem: Problem, request: Request) -> Answer:
    answer = _attempt(problem, request)
    if answer.status == Status.STALLED and problem.convex and "mu_strategy" not in request.options:
        # Where the optima reach to infinity, the monotone barrier drifts after them.
        options = request.options | {"mu_strategy": "adaptive"}
        with suppress(SolverError):
            again = _attempt(problem, replace(request, options=options))
            if again.status in (Status.OPTIMAL, Status.INTERRUPTED):
                return again
    return answer


def _attempt(problem: Problem, request: Request) -> Answer:
    if request.route.executable is None:
        from lpmodels.solvers.backends import casadi_ipopt

        answer = casadi_ipopt.run(problem, request, _DEFAULTS)
    else:
        answer = _run_executable(problem, request)
    return _interpreted(problem, answer)


def _interpreted(problem: Problem, answer: Answer) -> Answer:
    """IPOPT's findings are local, so they prove something only of a convex problem."""
    words = answer.message.lower().replace("_", " ")
    status = next((s for text, s in _STATUSES.items() if re.search(text, words)), None)
    if status is None:
        raise SolverError(
            f"ipopt ended with '{answer.message}'. "
            "Check the model's starting values and scaling, or try another solver."
        )
    if status == Status.LOCALLY_OPTIMAL and problem.convex:
        status = Status.OPTIMAL
    if status in (Status.INFEASIBLE, Status.UNBOUNDED) and not problem.convex:
        message = f"{answer.message} (no proof: the model is not known to be convex)"
        return Answer(Status.STALLED, iterations=answer.iterations, message=message)
    return replace(answer, status=status)


def _run_executable(problem: Problem, request: Request) -> Answer:
    release = tuple(int(part) for part in request.route.version.split("."))
    time_option = "max_wall_time" if release >= (3, 14) else "max_cpu_time"
    with scratch() as folder:
        settings = request.settings(_DEFAULTS, time_option)
        (folder / "ipopt.opt").write_text("".join(f"{k} {v}\n" for k, v in settings.items()))
        return ampl.run(problem, request, folder, {})
