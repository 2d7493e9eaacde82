"""GLPK's executable, glpsol."""

import math
import re

import numpy as np

from lpmodels.solvers.backends.base import Answer, Request, Route, scratch
from lpmodels.solvers.backends.executables import execute, failure, find
from lpmodels.solvers.formats.mps import write_mps
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.model.scaling import is_wide
from lpmodels.solvers.result import SolverError, Status

VERSION_FLAG = "--version"
_STATUSES = {  # the first that the log holds
    "TIME LIMIT EXCEEDED": Status.TIME_LIMIT,
    "HAS NO (PRIMAL |INTEGER )?FEASIBLE SOLUTION": Status.INFEASIBLE,
    "HAS UNBOUNDED (PRIMAL )?SOLUTION": Status.UNBOUNDED,
    "HAS NO DUAL FEASIBLE SOLUTION": Status.INFEASIBLE_OR_UNBOUNDED,
    "MIP GAP TOLERANCE REACHED": Status.OPTIMAL,
    "OPTIMAL (LP )?SOLUTION FOUND": Status.OPTIMAL,
}


def locate() -> Route | None:
    return find("glpsol", "PATH", VERSION_FLAG)


def run(problem: Problem, request: Request) -> Answer:
    with scratch() as folder:
        write_mps(problem, folder / "model.mps")
        arguments = ["--freemps", "model.mps", "--write", "answer.txt", "--nopresol"]
        if problem.discrete and is_wide(problem):
            # GLPK's own scaling, which its presolver always applies, would lose the small costs.
            arguments += ["--noscale", "--nointopt"]
        try:
            output = execute(request, arguments + _flags(request), folder)
        except SolverError as error:
            if complaint := re.search(r"^(Invalid|No .* specified).*", str(error), re.MULTILINE):
                raise ValueError(f"glpk does not accept an option: {complaint[0]}") from None
            raise
        try:
            lines = [line.split() for line in (folder / "answer.txt").read_text().splitlines()]
            return _answer(problem, lines, output)
        except (OSError, LookupError, ValueError, StopIteration) as error:
            raise failure("glpk gave no readable answer", output) from error


def _flags(request: Request) -> list[str]:
    flags = []
    for name, value in request.settings({}, "tmlim").items():
        if value is not False:
            text = str(math.ceil(value) if name == "tmlim" else value)
            flags += [f"--{name}"] if value is True else [f"--{name}", text]
    return flags


def _answer(problem: Problem, lines: list[list[str]], output: str) -> Answer:
    found, status = next((m, s) for text, s in _STATUSES.items() if (m := re.search(text, output)))
    summary = next(line for line in lines if line[0] == "s")
    place = 3 if summary[1] == "bas" else 2  # a basic solution has the basis status first
    x = np.array([float(line[place]) for line in lines if line[0] == "j"])[: len(problem.variables)]
    if not problem.discrete:
        duals = np.array([float(line[-1]) for line in lines if line[0] == "i"])
        return Answer(status, x, duals, message=found[0])
    if status == Status.UNBOUNDED:  # only the relaxation is known to be unbounded
        return Answer(Status.INFEASIBLE_OR_UNBOUNDED, message=found[0])
    bounds = re.findall(r">= +(-?\d\S+)", output)
    if summary[4] == "o":  # optimal, so the objective is the bound
        bounds.append(summary[-1])
    bound = float(bounds[-1]) if bounds else None
    counts = re.findall(r"\((\d+); (\d+)\)", output)  # of the open nodes and the closed ones
    nodes = int(counts[-1][1]) if counts else None
    point = x if summary[4] in "of" else None
    return Answer(status, point, bound=bound, message=found[0], nodes=nodes)
