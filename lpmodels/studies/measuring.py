"""What a run costs, and what its model says of the point that it holds."""

import itertools
import os
import platform
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import pyomo.environ as pyo
from pyomo.core.expr.visitor import identify_variables

from lpmodels.solvers.checks import answers
from lpmodels.solvers.generation.rounds import Round
from lpmodels.solvers.model.building import built_seconds
from lpmodels.solvers.model.problem import Problem, read_problem
from lpmodels.solvers.registry import definition, locate, normal_name, require
from lpmodels.studies.runs import Row, Run


class Meter:
    """Fills a run's row, and tells the supervisor when the timed part begins and ends."""

    def __init__(self, announce: Callable[[str, Row], None]) -> None:
        self.row: Row = {}
        self._announce = announce

    @contextmanager
    def timing(self) -> Iterator[None]:
        self._announce("running", self.row)
        _reset_peak()
        built, cpu, start = built_seconds(), _cpu_seconds(), time.perf_counter()
        try:
            yield
        finally:
            seconds, build = time.perf_counter() - start, built_seconds() - built
            self.row |= {"seconds": seconds, "cpu_seconds": _cpu_seconds() - cpu}
            self.row |= {"build_seconds": build, "solve_seconds": seconds - build}
            self.row["peak_mb"] = _peak_mb()
            self._announce("checking", self.row)


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _reset_peak() -> None:
    if sys.platform == "linux" and os.access("/proc/self/clear_refs", os.W_OK):
        Path("/proc/self/clear_refs").write_text("5")


def _peak_mb() -> float:
    """The kernel's high-water mark. Where it cannot be reset, the supervisor's samples serve."""
    if sys.platform != "linux" or not os.access("/proc/self/clear_refs", os.W_OK):
        return 0.0
    _, found, rest = Path("/proc/self/status").read_text().partition("VmHWM:")
    return int(rest.split()[0]) / 1024 if found else 0.0


def hardware() -> str:
    """Only Linux names the processor's model, in a file."""
    cpus = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpus.read_text() if cpus.exists() else "")
    processor = model[1] if model else platform.processor() or platform.machine()
    memory = psutil.virtual_memory().total / 2**30
    return f"{processor}, {psutil.cpu_count()} threads, {memory:.0f} GB, {platform.system()}"


def record_rounds(histories: Sequence[Sequence[Round]]) -> Row:
    """The totals of column generation. Only a single problem has one bound over time."""
    rounds = [each for history in histories for each in history]
    if not rounds:
        return {}
    for each in rounds:
        print(f"round {each.round}: objective {each.objective:.9g}, bound {each.bound:.9g}")
    seconds = itertools.accumulate(each.master_seconds + each.pricing_seconds for each in rounds)
    points = [[at, each.objective, each.bound] for at, each in zip(seconds, rounds, strict=True)]
    return {
        "rounds": len(rounds),
        "master_seconds": sum(each.master_seconds for each in rounds),
        "pricing_seconds": sum(each.pricing_seconds for each in rounds),
        "history": points if len(histories) == 1 else [],
    }


def seeded_options(run: Run) -> dict[str, Any]:
    """For a master, which takes its solver's seed as an option. Seed 0 leaves the default."""
    known = definition(run.solver) if run.seed and run.solver != "auto" else None
    return (known.translated(None, run.solver_seed) if known else {}) | run.options


def solver_version(name: str) -> str:
    """Empty for the package's own solvers."""
    if name in ("newton", "bnb"):
        return ""
    route = locate(
        "ipopt" if name == "alternating" else require(name, installed=False, whole_model=True)
    )
    return route.version if route else ""


def pricing_version(*names: str) -> str:
    """Each named pricing solver with its version, as in "cbc 2.10.5, highs 1.16.1"."""
    named = sorted(set(map(normal_name, names)) - {"", "auto", "bnb"})
    return ", ".join(f"{name} {solver_version(name)}".strip() for name in named)


def sizes(problem: Problem) -> Row:
    """Free variables, rows that can bind, and the variables in each of those rows."""
    linear = problem.A.tolil().rows
    nonzeros = problem.A.nnz
    for i, term in problem.other_rows.items():
        others = set(map(id, identify_variables(term, include_fixed=False)))
        nonzeros += len(others - {id(problem.variables[j]) for j in linear[i]})
    return {
        "sense": "min" if problem.sign > 0 else "max",
        "variables": len(problem.variables),
        "constraints": len(problem.rows),
        "nonzeros": nonzeros,
    }


def examine(model: Any, solved: bool) -> Row:
    """A model's sizes and, if it holds a point, that point's feasibility and objective."""
    problem = read_problem(model, sos=True)
    if not solved:
        return sizes(problem)
    x = np.array([variable.value for variable in problem.variables], float)
    fault = answers.outside_domain(problem, x) or answers.violation(problem, x)
    objective = 0.0 if problem.objective is None else pyo.value(problem.objective, exception=False)
    reason = {"reason": f"The point violates {fault}."} if fault else {}
    return sizes(problem) | {"feasible": not fault, "objective": objective} | reason
