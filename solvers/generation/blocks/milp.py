"""Pricing a block by a general solver, on arrays that were read once."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from lpmodels.solvers.backends.base import Answer
from lpmodels.solvers.checks import answers
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.blocks.boxes import NOTHING, Best
from lpmodels.solvers.generation.tree.decisions import Pair
from lpmodels.solvers.model.arrays import named, with_rows, without_idle_rows
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.result import SolverError, Status
from lpmodels.solvers.solve import solve_problem

_NEGLIGIBLE = 1e-10  # of the largest gain
_FLAT = 1e-7  # of the same: a ray that gains less gains only by the duals' rounding
_MOST_POINTS = 5  # of one call
_MOST_TILTS = 10


class MilpSearch:
    """Gives the best point with the others that the solver met, or a ray if there is no best."""

    def __init__(self, problem: Problem, solver: str, options: Mapping[str, Any] | None) -> None:
        self._root = self._problem = without_idle_rows(problem)[0]  # or they pass for unmet
        self._solver, self._options = solver, options
        self._pairs: Sequence[Pair] = []

    def restrict(self, pairs: Sequence[Pair]) -> None:
        """Each pair is a row: x + y <= 1, or x - y = 0."""
        if pairs == self._pairs:
            return
        self._pairs, entries = pairs, np.zeros((len(pairs), len(self._root.variables)))
        for row, pair in zip(entries, pairs, strict=True):
            row[pair.first], row[pair.second] = 1, -1 if pair.together else 1
        apart = np.array([not pair.together for pair in pairs], float)
        limits = np.where(apart, -np.inf, 0.0), apart
        rows = named("pair", len(pairs))
        self._problem = with_rows(self._root, rows, limits, sparse.csr_array(entries))

    def best(self, gains: np.ndarray, lower: np.ndarray, upper: np.ndarray, clock: Clock) -> Best:
        unit = float(np.abs(gains).max(initial=0.0)) or 1.0  # solvers' tolerances are absolute
        costs = np.where(np.abs(gains) > _NEGLIGIBLE * unit, -gains / unit, 0.0)
        problem = replace(self._problem, model=None, lower=lower, upper=upper, c=costs)
        for _ in range(_MOST_TILTS):
            answer = self._solved(problem, clock)
            if answer.status not in (Status.UNBOUNDED, Status.INFEASIBLE_OR_UNBOUNDED):
                return self._points(problem, answer, gains, unit)
            any_point = self._solved(replace(problem, c=0 * costs), clock)
            if any_point.x is None or (ray := self._ray(problem, clock)) is None:
                return NOTHING if any_point.status == Status.INFEASIBLE else Best([], 0.0, math.inf)
            if problem.c @ ray < -_FLAT:
                return Best([any_point.x], float(gains @ any_point.x), math.inf, ray)
            problem = replace(problem, c=problem.c - (problem.c @ ray) * ray / (ray @ ray))
        raise SolverError(f"{self._solver} calls a pricing problem unbounded, but finds no ray.")

    def any_point(self, problem: Problem, clock: Clock) -> np.ndarray | None:
        """Of some other problem, by this block's solver."""
        return self._solved(replace(problem, model=None, c=0 * problem.c), clock).x

    def _solved(self, problem: Problem, clock: Clock) -> Answer:
        return solve_problem(problem, self._solver, clock, self._options, pricing=True)[2]

    def _points(self, problem: Problem, answer: Answer, gains: np.ndarray, unit: float) -> Best:
        if answer.status == Status.INFEASIBLE:
            return NOTHING
        if answer.x is None and answer.status == Status.STALLED:
            raise SolverError(f"{self._solver} failed on a pricing problem. {answer.message}")
        bound = math.inf if answer.bound is None else -unit * answer.bound
        if answer.x is None:
            return Best([], -math.inf, bound)
        gain = float(gains @ answer.x)
        if answer.status == Status.OPTIMAL and bound == math.inf:
            bound = gain
        others = (answers.nearest_in_domain(problem, x) for x in answer.pool[::-1][:_MOST_POINTS])
        feasible = [x for x in others if not answers.violation(problem, x, tolerance=1e-9)]
        return Best([answer.x, *feasible], gain, max(gain, bound))

    def _ray(self, problem: Problem, clock: Clock) -> np.ndarray | None:
        """The direction of the greatest gain in which no limit of the LP relaxation is ever met."""
        if problem.opaque or problem.sos:
            raise ValueError("The pricing model is unbounded and not linear. Bound its variables.")
        cone = replace(
            problem,
            lower=np.where(np.isfinite(problem.lower), 0.0, -1.0),
            upper=np.where(np.isfinite(problem.upper), 0.0, 1.0),
            row_lower=np.where(np.isfinite(problem.row_lower), 0.0, -np.inf),
            row_upper=np.where(np.isfinite(problem.row_upper), 0.0, np.inf),
            integer=np.zeros_like(problem.integer),
        )
        ray = self._solved(cone, clock).x
        if ray is None or not ray.any():
            return None
        return np.where(np.abs(ray) > _NEGLIGIBLE, ray, 0.0)
