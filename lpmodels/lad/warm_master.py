"""The tuned master: the dual LP in HiGHS, with a warm basis, smoothed duals and few rows."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lpmodels.lad.pool import ColumnPool
from lpmodels.lad.problem import RuleProblem, net_weights
from lpmodels.pricing.pricer import Column
from solvers.clock import Clock
from solvers.column_generation import MasterSolution, Priced
from solvers.native.cover_lp import CoverLP
from solvers.native.warm_lp import BASIC

_SMOOTHING = 0.7  # share of the duals of the best bound in those that are priced
_IDLE_ROUNDS = 2  # a column that had no weight for this long is dropped


class WarmMaster:
    solver = "highs"

    def __init__(self, problem: RuleProblem, options: Mapping[str, Any] | None) -> None:
        self._pool = pool = ColumnPool(problem)
        data, rows = pool.dual(problem)
        self._lp = CoverLP(data.group, rows.theta.max() + 1, options)
        self._idle = np.zeros(len(pool.columns), int)
        self.retarget(problem)

    def retarget(self, problem: RuleProblem) -> None:
        """Go on to the same rows under another parameter, keeping columns, groups and basis."""
        self._pool.literal_cost = problem.literal_cost
        self.problem, self.maximize = problem, problem.maximize
        self._sense = 1.0 if problem.maximize else -1.0
        self._centre: np.ndarray | None = None
        self._best_bound, self._best_objective = math.inf, -math.inf
        self._mispriced = False
        self._unsmoothed = self._pool.prices(problem, np.zeros(problem.table.rows))

    def start_from(self, columns: Sequence[Column], v: np.ndarray, residuals: np.ndarray) -> None:
        """Before the first solve, take the columns, duals and residuals of a good model."""
        self._idle = np.r_[self._idle, np.zeros(self._pool.add(columns), int)]
        self._centre = v
        self._lp.regroup(residuals, singles=3 * len(columns) + 1)

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        problem, pool = self.problem, self._pool
        data, rows = pool.dual(problem)
        answer = self._lp.solve(data, rows, Clock(time_limit))
        if answer is None:
            return None
        v, multipliers = problem.feasible(answer[0]), answer[1]
        own = len(multipliers) - len(pool.columns)
        weights = problem.read_dual(multipliers[:own], net_weights(pool.columns, multipliers[own:]))
        objective = problem.objective(weights, pool.scores(weights))
        split = self._lp.split(data, rows, multipliers)
        self._unsmoothed = pool.prices(problem, v)

        smoothed = self._centre is not None and not self._mispriced
        if self._centre is not None and smoothed:
            v = _SMOOTHING * self._centre + (1 - _SMOOTHING) * v
        prices = pool.prices(problem, v) if smoothed else self._unsmoothed
        self._drop_idle(own, improved=self._sense * objective > self._best_objective + 1e-12)
        self._best_objective = max(self._best_objective, self._sense * objective)
        return MasterSolution(
            objective=objective, duals=prices, values=weights, provisional=smoothed or split
        )

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        bound = self.problem.bound(solution.duals.weights, priced.bounds)
        if self._sense * bound < self._best_bound:
            self._best_bound, self._centre = self._sense * bound, solution.duals.weights
        return bound

    def add(self, columns: Sequence[Column]) -> int:
        pool, prices = self._pool, self._unsmoothed
        added = pool.add(columns)
        self._idle = np.r_[self._idle, np.zeros(added, int)]
        gains = (pool.values(prices.weights) - pool.floors(prices))[len(pool.columns) - added :]
        self._mispriced = not (gains > 1e-9).any()
        return added

    def _drop_idle(self, own: int, improved: bool) -> None:
        """Columns go only in a round that beat the best objective, so none can cycle."""
        self._idle = np.where(self._lp.row_status[own:] == BASIC, self._idle + 1, 0)
        if improved:
            kept = self._pool.keep(self._idle < _IDLE_ROUNDS)
            self._idle = self._idle[kept]
            self._lp.row_status = self._lp.row_status[np.r_[np.ones(own, bool), kept]]
