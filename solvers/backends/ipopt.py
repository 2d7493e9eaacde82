"""IPOPT, by the first route that runs: PATH, the IDAES folder, or casadi's library."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from solvers.backends.base import Answer, Request, Route, scratch
from solvers.backends.executables import execute, failure, find, idaes_folder
from solvers.formats.nl import write_nl
from solvers.problem import Problem
from solvers.result import SolverError, Status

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
        from solvers.backends import casadi_ipopt

        return casadi_ipopt.locate()
    return route


def run(problem: Problem, request: Request) -> Answer:
    if request.route.executable is None:
        from solvers.backends import casadi_ipopt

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
        written = write_nl(problem, folder / "model.nl")
        settings = request.settings(_DEFAULTS, time_option)
        (folder / "ipopt.opt").write_text("".join(f"{k} {v}\n" for k, v in settings.items()))
        try:
            output = execute(request, ["model.nl", "-AMPL"], folder)
        except SolverError as error:
            _check_options(str(error))
            raise
        _check_options(output)
        try:
            message, duals, x = _read_sol((folder / "model.sol").read_text())
            x = _reordered(x, written.variables, problem.variables, problem.start)
            duals = _reordered(duals, written.constraints, problem.rows, [0.0] * len(problem.rows))
        except (OSError, LookupError, ValueError) as error:
            raise failure("ipopt gave no readable answer", output) from error
    count = re.search(r"Number of Iterations\.*: (\d+)", output)
    iterations = int(count[1]) if count else None
    return Answer(Status.STALLED, x, problem.sign * duals, iterations=iterations, message=message)


def _check_options(output: str) -> None:
    if complaint := re.search(r".*(not a valid (option|setting)|Option.* is of type).*", output):
        raise ValueError(f"ipopt does not accept an option: {complaint[0].strip()}")


def _read_sol(text: str) -> tuple[str, np.ndarray, np.ndarray]:
    """The message, the duals and the values in an AMPL solution file."""
    message, body = text.split("\nOptions\n")
    words = body.split()
    start = int(words[0]) + 5
    _, m, _, n = map(int, words[start - 4 : start])
    numbers = np.array(words[start : start + m + n], dtype=float)
    return message.strip(), numbers[:m], numbers[m:]


def _reordered(values: np.ndarray, written: list[Any], wanted: list[Any], rest: Any) -> np.ndarray:
    known = dict(zip(map(id, written), values, strict=True))
    return np.array([known.get(id(item), other) for item, other in zip(wanted, rest, strict=True)])
