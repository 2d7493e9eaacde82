"""A block whose cost and coefficients are linear in its variables."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from lpmodels.solvers.checks.answers import violation
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.blocks.base import Block, Found
from lpmodels.solvers.generation.blocks.boxes import Best, best_in_boxes
from lpmodels.solvers.generation.blocks.lattice import MOST_CELLS, whole_points
from lpmodels.solvers.generation.blocks.milp import MilpSearch
from lpmodels.solvers.generation.blocks.packing import PackingSearch, recognised
from lpmodels.solvers.generation.columns import Column, Prices
from lpmodels.solvers.generation.tree.decisions import NodeLimits
from lpmodels.solvers.model.arrays import named, with_rows, without_idle_rows
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.model.tightening import implied_bounds
from lpmodels.solvers.registry import normal_name

_DENSE = 40_000  # cells of the link, up to which a dense product is the quicker
_MOST_LISTED = 20_000  # columns within the gap
_MOST_COMPLEMENTS = 20  # further columns of one call
_ROUNDING = 1e-12  # of the terms of a variable's gain


class LinearBlock(Block):
    """The points x of ``problem``. One costs ``problem.offset + problem.c @ x``, and adds
    ``constants + link @ x`` to the master's rows.

    A knapsack or a stable set is priced by a kernel, unless a solver or its options are named.
    """

    def __init__(
        self,
        problem: Problem,
        link: sparse.csr_array,
        constants: np.ndarray,
        *,
        least: float = 0.0,
        most: float = math.inf,
        solver: str = "auto",
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.link, self.constants, self.least, self.most = link, constants, least, most
        self.problem = problem = _with_implied_bounds(problem)
        super().__init__(problem.lower, problem.upper, problem.integer)
        small = link.shape[0] * link.shape[1] <= _DENSE
        self._link = link.toarray() if small else link
        self._transposed = self._link.T if small else sparse.csr_array(link.T)
        self._endless = np.flatnonzero(np.isinf(problem.upper - problem.lower))
        self._entry_sizes = abs(link).sum(axis=0)[self._endless]
        self._has_constants = bool(constants.any())
        self.limited = np.zeros(
            len(problem.c), bool
        )  # variables that the rows want only so much of

        costly = problem.c != 0
        cheapest = np.where(problem.c > 0, problem.lower, problem.upper)
        self.least_cost = problem.offset + float(problem.c[costly] @ cheapest[costly])
        costs = np.append(problem.c, problem.offset)
        self.whole_costs = bool(problem.integer[costly].all() and (costs == costs.round()).all())
        zero = np.zeros(len(problem.c))
        adds = problem.offset or self._has_constants
        inside = (problem.lower <= 0).all() and (problem.upper >= 0).all()
        self.may_idle = bool(inside and not adds and not violation(problem, zero, tolerance=0.0))
        self.mixes = problem.convex and not problem.sos

        self._milp = MilpSearch(replace(problem, offset=0.0), solver, options)
        packing = recognised(problem) if normal_name(solver) == "auto" and not options else None
        self.search = None if packing is None else PackingSearch(packing)

    def restrict(self, limits: NodeLimits) -> None:
        super().restrict(limits)
        self._copies = limits.most[self.number]
        if self.search is not None and not self.search.takes(self.pairs):
            self.search = None
        if self.search is not None:
            self.search.restrict(self.pairs)

    def gains(self, prices: Prices) -> tuple[np.ndarray, float]:
        """A column's gain for a unit of each variable, and its constant part."""
        constant = float(self.constants @ prices.rows) if self._has_constants else 0.0
        gains = self._transposed @ prices.rows
        if prices.cost_weight:
            return gains - self.problem.c, constant - self.problem.offset
        return gains, constant

    def price(self, prices: Prices, enough: float, clock: Clock) -> Found:
        gains, constant = self.gains(prices)
        if len(self._endless):  # rounding alone would make a ray of a direction that gains nothing
            size = self._entry_sizes * np.abs(prices.rows).max(initial=0.0)
            gains[self._endless[np.abs(gains[self._endless]) <= _ROUNDING * size]] = 0.0
        boxes = [(prices.boxes[k], box) for k, box in self.boxes if prices.boxes[k]]
        if boxes:
            best = best_in_boxes(
                lambda lower, upper: self._best(gains, lower, upper, math.inf, clock),
                *(self.lower, self.upper, boxes, clock),
            )
        else:
            best = self._best(gains, self.lower, self.upper, enough - constant, clock)
        points = best.points
        if points and best.gain + constant > enough:
            points = [*points, *self._complements(gains, points[0], enough - constant)]
        columns = [self.column(point) for point in points]
        if best.ray is not None:
            columns.insert(0, self.column(best.ray, ray=True))
        return Found(columns, best.bound + constant)

    def _best(
        self, gains: np.ndarray, lower: np.ndarray, upper: np.ndarray, enough: float, clock: Clock
    ) -> Best:
        if self.search is not None and (
            best := self.search.best(gains, lower, upper, enough, clock)
        ):
            return best
        self._milp.restrict(self.pairs)
        return self._milp.best(gains, lower, upper, clock)

    def _complements(self, gains: np.ndarray, point: np.ndarray, enough: float) -> list[np.ndarray]:
        """More points that improve, each of other items than those before it."""
        points: list[np.ndarray] = []
        if self.search is None or self._copies < 2:
            return points
        upper = self.upper
        while len(points) < min(_MOST_COMPLEMENTS, self._copies - 1):
            used = self.limited & (point > self.lower)
            upper = np.where(used, self.lower, upper)
            best = self.search.quick(gains, self.lower, upper)
            if not used.any() or best.gain <= enough:
                break
            points.append(point := best.points[0])
        return points

    def listed(self, prices: Prices, within: float, clock: Clock) -> list[Column] | None:
        problem, (gains, constant) = self.problem, self.gains(prices)
        if problem.opaque or not problem.integer.all() or math.prod(problem.A.shape) > MOST_CELLS:
            return None
        A = problem.A.toarray()
        limits = np.r_[problem.row_upper, -problem.row_lower, within + constant]
        points = whole_points(np.vstack([A, -A, -gains]), limits, self.lower, self.upper, clock)
        if points is None or len(points) > _MOST_LISTED:
            return None
        return [self.column(1.0 * x) for x in points if not (problem.sos and violation(problem, x))]

    def point_behind(self, column: Column, clock: Clock) -> np.ndarray | None:
        """A point that has this column's cost and coefficients, if the block has one."""
        problem, entries = self.problem, -self.constants
        entries[column.rows] += column.coefficients
        wanted = np.append(entries, column.cost - problem.offset)
        terms = sparse.vstack([self.link, sparse.csr_array(problem.c[None])], format="csr")
        matching = with_rows(problem, named("entry", len(wanted)), (wanted, wanted), terms)
        return self._milp.any_point(without_idle_rows(matching)[0], clock)

    def column(self, point: np.ndarray, ray: bool = False) -> Column:
        cost, entries = float(self.problem.c @ point), self._link @ point
        if not ray:
            cost += self.problem.offset
            entries = entries + self.constants if self._has_constants else entries
        rows = entries.nonzero()[0]
        key = (ray, (point + 0.0).tobytes())
        return Column(self.number, key, cost, rows, entries[rows], point, ray)


def _with_implied_bounds(problem: Problem) -> Problem:
    """With the bounds that its rows set on its integer variables, where it has none or one."""
    loose = problem.integer & np.isinf(problem.upper - problem.lower)
    singletons = (np.diff(problem.A.indptr) == 1).any()
    if not (loose.any() or singletons) or not len(problem.rows):
        return problem
    lower, upper = implied_bounds(problem)
    lower = np.where(problem.integer, lower, problem.lower)
    return replace(problem, lower=lower, upper=np.where(problem.integer, upper, problem.upper))
