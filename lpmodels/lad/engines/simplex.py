"""The LP's dual in HiGHS, with a warm basis, smoothed duals, few columns and aggregated rows."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lpmodels.core.engines import Accepts, Need
from lpmodels.core.estimator import Solving
from lpmodels.kernels.cover_lp import CoverLP
from lpmodels.lad.engines.arrays import cover_rows, is_cover_lp, observations, weights_from
from lpmodels.lad.engines.pool import WARM, Engine
from lpmodels.lad.models.problem import ZERO_WEIGHT, RuleProblem
from lpmodels.pricing.pricer import Column
from lpmodels.solvers.backends.warm_highs import BASIC
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.rounds import MasterSolution, Priced
from lpmodels.solvers.generation.smoothing import DualSmoothing

_SMOOTHING = 0.7  # Wentges's: the share of the best bound's duals in those that are priced
_IDLE_ROUNDS = 2  # a column that had no weight for this long is dropped
_SINGLES = 3  # for each column of a start: the observations that are not aggregated


class SimplexMaster(Engine):
    """The margin and the LAR linear programs, by the simplex method on their duals."""

    accepts = Accepts(solvers=("auto", "highs"), needs=(Need(lambda p, _: is_cover_lp(p)), WARM))
    solver = "highs"

    def __init__(self, problem: RuleProblem, solving: Solving) -> None:
        super().__init__(problem, solving)
        thetas = cover_rows(problem, self.pool).theta.max() + 1
        self._lp = CoverLP(observations(problem).group, thetas, solving.solver_options)
        self._idle = np.zeros(len(self.pool.columns), int)

    def retarget(self, problem: RuleProblem) -> None:
        super().retarget(problem)
        self._sense = 1.0 if problem.maximize else -1.0
        self._smoothing, self._best_objective = DualSmoothing(_SMOOTHING), -math.inf
        self._unsmoothed = self.pool.prices(np.zeros(problem.table.rows))

    def start_from(self, columns: Sequence[Column], v: np.ndarray, residuals: np.ndarray) -> None:
        """Before the first solve, take the columns, duals and residuals of a good model."""
        self._idle = np.r_[self._idle, np.zeros(self.pool.add(columns), int)]
        self._smoothing.centre = v
        self._lp.regroup(residuals, singles=_SINGLES * len(columns) + 1)

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        data, rows = observations(self.standard), cover_rows(self.standard, self.pool)
        if (answer := self._lp.solve(data, rows, Clock(time_limit))) is None:
            return None
        v, multipliers = answer
        split = self._lp.split(data, rows, multipliers)
        found = self.solution(
            weights_from(self.pool, multipliers, ZERO_WEIGHT), v, provisional=split
        )
        self._unsmoothed = found.duals
        if self._smoothing.active:
            v = self._smoothing.smoothed(found.duals.weights)
            found = replace(found, duals=self.pool.prices(v), provisional=True)
        self._drop_idle(len(multipliers) - len(self.pool.columns), self._sense * found.objective)
        return found

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        bound = super().bound(solution, priced)
        self._smoothing.offer(solution.duals.weights, -self._sense * bound)
        return bound

    def add(self, columns: Sequence[Column]) -> int:
        added = self.pool.add(columns)
        self._idle = np.r_[self._idle, np.zeros(added, int)]
        gains = self.pool.gains(self._unsmoothed)[len(self.pool.columns) - added :]
        self._smoothing.mispriced = not (gains > 1e-9).any()
        return added

    def _drop_idle(self, own: int, objective: float) -> None:
        """Columns go only in a round that beat the best objective, so none can cycle."""
        self._idle = np.where(self._lp.row_status[own:] == BASIC, self._idle + 1, 0)
        if objective > self._best_objective + 1e-12:
            kept = self.pool.keep(self._idle < _IDLE_ROUNDS)
            self._idle, self._best_objective = self._idle[kept], objective
            self._lp.row_status = self._lp.row_status[np.r_[np.ones(own, bool), kept]]
