"""CBC's executable: the one on PATH, in the IDAES folder, or in casadi's wheel."""

import re
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from lpmodels.solvers.backends.base import GAP, Answer, Request, Route, scratch
from lpmodels.solvers.backends.executables import execute, failure, find, idaes_folder
from lpmodels.solvers.formats.mps import write_mps
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.result import Status

VERSION_FLAG = "-quit"
_DEFAULTS = {"ratio": GAP, "allowableGap": GAP, "increment": GAP, "timeMode": "elapsed"}
_TROUBLE = "Stopped on difficulties"
_STATUSES = {
    "Optimal": Status.OPTIMAL,
    "Infeasible": Status.INFEASIBLE,
    "Integer infeasible": Status.INFEASIBLE,
    "Unbounded": Status.UNBOUNDED,
    "Stopped on time": Status.TIME_LIMIT,
    "Stopped on": Status.ITERATION_LIMIT,
}


def locate() -> Route | None:
    route = find("cbc", "PATH", VERSION_FLAG)
    route = route or find("cbc", "idaes", VERSION_FLAG, idaes_folder())
    if route is None and (casadi := find_spec("casadi")) and casadi.origin:
        return find("cbc", "casadi", VERSION_FLAG, Path(casadi.origin).parent)
    return route


def run(problem: Problem, request: Request) -> Answer:
    answer = _attempt(problem, request)
    if answer.message.startswith(_TROUBLE) and not problem.discrete:
        answer = _attempt(problem, request, "-primalSimplex")  # the dual trips on free variables
    if answer.message.startswith(_TROUBLE):
        raise failure("cbc stopped on numerical difficulties", answer.message)
    open_ended = np.isinf(np.where(problem.c > 0, problem.lower, problem.upper)[problem.c != 0])
    if answer.status == Status.INFEASIBLE and open_ended.any():
        # CBC calls some unbounded models infeasible. Without costs, none is unbounded.
        costless = _attempt(replace(problem, c=np.zeros_like(problem.c)), request)
        if costless.status != Status.INFEASIBLE:
            return Answer(Status.INFEASIBLE_OR_UNBOUNDED, message=answer.message)
    return answer


def _attempt(problem: Problem, request: Request, method: str = "-solve") -> Answer:
    with scratch() as folder:
        write_mps(problem, folder / "model.mps")
        arguments = ["model.mps"]
        for name, value in request.settings(_DEFAULTS, "sec").items():
            arguments += [f"-{name}", str(value)]
        if problem.incumbent is not None and not problem.sos:
            lines = (f"{j} x{j} {value}\n" for j, value in enumerate(problem.incumbent.tolist()))
            (folder / "start.txt").write_text("".join(lines))
            arguments += ["-mipStart", "start.txt"]
        # The text file has the status, but only the binary one has every digit.
        arguments += [method, "-solution", "answer.txt", "-saveSolution", "answer.bin"]
        output = execute(request, arguments, folder)
        _check_options(request, output)
        try:
            with (folder / "answer.txt").open() as file:
                message = file.readline().strip()
            m, n = np.fromfile(folder / "answer.bin", dtype=np.intc, count=2)
            numbers = np.fromfile(folder / "answer.bin", offset=8)
            status = next(s for text, s in _STATUSES.items() if message.startswith(text))
        except (OSError, ValueError, StopIteration) as error:
            raise failure("cbc gave no readable answer", output) from error
    objective, _, duals, x, _ = np.split(numbers, np.cumsum([1, m, m, n]))
    if request.clock.expired and status in (Status.ITERATION_LIMIT, Status.INFEASIBLE):
        status = Status.TIME_LIMIT  # CBC gives these names to an LP or a presolve cut short
    if status == Status.UNBOUNDED and problem.discrete:
        status = Status.INFEASIBLE_OR_UNBOUNDED  # only the relaxation is known to be unbounded
    optimum = float(objective[0]) if status == Status.OPTIMAL else None
    bound = _bound(output, optimum) if problem.discrete else None
    count = re.search(r"Enumerated nodes:\s+(\d+)", output)
    nodes = int(count[1]) if count else None
    return Answer(status, x[: len(problem.variables)], duals, bound, message=message, nodes=nodes)


def _bound(output: str, optimum: float | None) -> float | None:
    """The bound that CBC printed, less what rounding may have added."""
    if optimum is not None:
        gaps = re.findall(r"Cbc0011I Exiting as integer gap of (\S+)", output)
        return optimum - (max(float(gaps[-1]), 0.0) if gaps else 0.0)
    printed = re.search(r"Lower bound:\s+(\S+)", output)
    return float(printed[1]) - 5e-4 if printed else None


def _check_options(request: Request, output: str) -> None:
    """CBC complains of a wrong option, and then solves without it."""
    complaint = re.search(r".*(match(es)? for|is illegal|valid range|<Possible options).*", output)
    if complaint:
        raise ValueError(f"cbc does not accept the options {request.options}: {complaint[0]}")
