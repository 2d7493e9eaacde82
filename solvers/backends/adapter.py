"""Any solver that Pyomo knows, and any AMPL executable, as a back end."""

import logging
import math
import subprocess
from dataclasses import dataclass, replace
from io import StringIO
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pyomo.environ as pyo
from pyomo.common.log import LoggingIntercept
from pyomo.opt import TerminationCondition as End
from pyomo.opt.base.solvers import UnknownSolver
from pyomo.solvers.plugins.solvers.persistent_solver import PersistentSolver

from lpmodels.solvers.backends import ampl
from lpmodels.solvers.backends.base import Answer, Request, Route, known_status, scratch
from lpmodels.solvers.backends.definitions import AMPL_NAMES, Definition
from lpmodels.solvers.backends.executables import find, idaes_folder
from lpmodels.solvers.checks import answers
from lpmodels.solvers.clock import Overdue
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.model.restating import restated
from lpmodels.solvers.result import SolverError, Status

_ENDS = {
    Status.OPTIMAL: (End.optimal, End.globallyOptimal, End.locallyOptimal),
    Status.FEASIBLE: (End.feasible,),
    Status.INFEASIBLE: (End.infeasible,),
    Status.UNBOUNDED: (End.unbounded,),
    Status.INFEASIBLE_OR_UNBOUNDED: (End.infeasibleOrUnbounded,),
    Status.TIME_LIMIT: (End.maxTimeLimit,),
    Status.ITERATION_LIMIT: (End.maxIterations, End.maxEvaluations, End.resourceInterrupt),
    Status.STALLED: (
        *(End.minFunctionValue, End.minStepLength, End.other, End.unknown),
        *(End.noSolution, End.intermediateNonInteger),
    ),
    Status.INTERRUPTED: (End.userInterrupt,),
}
_STATUSES = {end: status for status, ends in _ENDS.items() for end in ends}
_NO_OPTIMUM = (Status.INFEASIBLE, Status.UNBOUNDED, Status.INFEASIBLE_OR_UNBOUNDED)
_AT_THE_LIMIT = 0.9  # the share of its time after which an unexplained stop is put down to time


@dataclass(frozen=True)
class Adapter:
    """Has ``locate`` and ``run``, like the module of a built-in solver."""

    name: str
    definition: Definition

    def locate(self) -> Route | None:
        source, flag = self.definition.source, ampl.VERSION_FLAG
        if isinstance(source, Path):
            return find(str(source), "given", flag)
        if isinstance(source, str) and source in AMPL_NAMES and source not in pyo.SolverFactory:
            return find(source, "PATH", flag) or find(source, "idaes", flag, idaes_folder())
        with LoggingIntercept(StringIO(), "pyomo", logging.WARNING):  # of what is not installed
            interface = self._interface()
            if isinstance(interface, UnknownSolver):
                return None
            if not interface.available(exception_flag=False):
                return None
            version = interface.version() if hasattr(interface, "version") else None
        parts = version if isinstance(version, tuple | list) else [version or ""]
        return Route("pyomo", ".".join(map(str, parts)))

    def run(self, problem: Problem, request: Request) -> Answer:
        definition, left, start = self.definition, request.clock.left, request.clock.elapsed
        settings = request.settings(dict(definition.options), definition.time_option)
        if request.route.executable is None:
            answer = self._through_pyomo(problem, request, settings)
        else:
            with scratch() as folder:
                answer = ampl.run(problem, request, folder, settings)
        late = left is not None and request.clock.elapsed - start >= _AT_THE_LIMIT * left
        if late and answer.status in (Status.STALLED, Status.ITERATION_LIMIT, Status.FEASIBLE):
            answer = replace(answer, status=Status.TIME_LIMIT)
        elif answer.status == Status.STALLED and answer.x is None and not request.options:
            raise SolverError(f"{self.name} failed: {answer.message}")
        tight = not request.options and definition.gap_option not in request.translated
        return self._interpreted(problem, answer, tight)

    def _interpreted(self, problem: Problem, answer: Answer, tight: bool) -> Answer:
        """Cut a claim down to what this solver could know."""
        status = answer.status
        if "duals" not in self.definition.abilities:
            answer = replace(answer, duals=None)
        if not (problem.convex or (self.definition.is_global and answer.bound is not None)):
            if status in _NO_OPTIMUM and not self.definition.is_global:
                message = f"{answer.message} (no proof: the model is not known to be convex)"
                return Answer(Status.STALLED, message=message)
            if status == Status.OPTIMAL:
                status = Status.FEASIBLE if problem.discrete else Status.LOCALLY_OPTIMAL
            return replace(answer, status=status, bound=None)
        if status == Status.UNBOUNDED and problem.discrete:  # perhaps only the relaxation is
            return replace(answer, status=Status.INFEASIBLE_OR_UNBOUNDED)
        proved = status == Status.OPTIMAL and self.definition.exact and tight
        if proved and answer.x is not None and answer.bound is None:
            answer = replace(answer, bound=answers.objective_at(problem, answer.x))
        return answer if problem.convex else replace(answer, duals=None)

    def _interface(self) -> Any:
        source = self.definition.source
        interface = source() if callable(source) else pyo.SolverFactory(source)
        if not (hasattr(type(interface), "solve") and hasattr(type(interface), "available")):
            raise ValueError(
                f"The factory of {self.name!r} must return a solver as SolverFactory does, "
                f"not {type(interface).__name__}."
            )
        return interface

    def _through_pyomo(self, problem: Problem, request: Request, settings: dict) -> Answer:
        model, interface = restated(problem), self._interface()
        if "duals" in self.definition.abilities and not problem.discrete:
            model.dual = pyo.Suffix(direction=pyo.Suffix.IMPORT)
        keywords = self._keywords(interface, request, settings)
        if "linear_presolve" in getattr(getattr(interface, "config", None), "writer_config", ()):
            interface.config.writer_config.linear_presolve = False  # it would lose duals
        try:
            if problem.incumbent is not None and getattr(interface, "warm_start_capable", bool)():
                keywords["warmstart"] = True
            if isinstance(interface, PersistentSolver):
                interface.set_instance(model)
            results = interface.solve(model, **keywords)
            return self._answer(problem, model, results)
        except subprocess.TimeoutExpired:
            raise Overdue from None
        except (SolverError, MemoryError):
            raise
        except Exception as error:  # each interface has errors of its own
            raise SolverError(f"{self.name} failed: {type(error).__name__}: {error}") from error

    def _keywords(self, interface: Any, request: Request, settings: dict) -> dict[str, Any]:
        left = None if self.definition.time_option else request.clock.left
        seconds = None if left is None else max(left, 1e-3)
        if hasattr(interface, "CONFIG") and not hasattr(interface, "options"):
            # MindtPy and the other algorithms written in Pyomo take options as keywords.
            usual = {"tee": request.log, "time_limit": seconds and math.ceil(seconds)}
            return {k: v for k, v in usual.items() if v and k in interface.CONFIG} | settings
        given = {"options": settings, "timelimit": seconds}
        return {"tee": request.log, "load_solutions": False} | {k: v for k, v in given.items() if v}

    def _answer(self, problem: Problem, model: Any, results: Any) -> Answer:
        end = results.solver.termination_condition
        status, x, duals = known_status(self.name, _STATUSES, end), None, None
        if status in _NO_OPTIMUM:
            return Answer(status, message=str(end))
        if len(results.solution):
            results.solver.status = pyo.SolverStatus.ok  # or Pyomo warns, or refuses to load
            model.solutions.load_from(results)
        # Some interfaces put their point straight into the variables.
        if len(results.solution) or status in (Status.OPTIMAL, Status.FEASIBLE):
            x = np.array([variable.value for variable in model.x.values()], dtype=float)
        if hasattr(model, "dual") and (len(model.dual) or not problem.rows):
            duals = np.array([model.dual.get(row, 0.0) for row in model.rows.values()])
        bound = results.problem.lower_bound
        known = isinstance(bound, Real) and np.isfinite(float(bound))
        return Answer(status, x, duals, float(bound) if known else None, message=str(end))
