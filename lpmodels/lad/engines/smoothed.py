"""A head start for a large LP: Newton's method on the same problem with its loss smoothed.

The smoothed loss's gradient is feasible for the LP's dual, so its bounds are the LP's own. It also
moves little from round to round, so fewer rounds are needed, each linear in the rows. If the gap
asked for is narrower than that can prove, the simplex method takes over the columns.

The constants were set by timing. They change the speed, and never the optimum.
"""

from collections.abc import Sequence

import numpy as np

from lpmodels.core.engines import Accepts, Need
from lpmodels.core.estimator import Solving
from lpmodels.kernels.smoothed_lp import solve_smoothed
from lpmodels.lad.engines.arrays import (
    DescentMaster,
    cover_rows,
    is_cover_lp,
    observations,
    weights_from,
)
from lpmodels.lad.engines.pool import WARM, greatest_gain
from lpmodels.lad.engines.simplex import SimplexMaster
from lpmodels.lad.models.problem import ZERO_WEIGHT, RuleProblem
from lpmodels.lad.models.regression import PenalisedProblem
from lpmodels.pricing.pricer import Column
from lpmodels.solvers.backends.warm_highs import WarmHighs
from lpmodels.solvers.generation.rounds import MasterSolution, Priced

_FEWEST_ROWS = {"margin_master": 4000, "lar_master": 300}  # with fewer, the simplex is quicker
_HANDOVER_GAP = 0.004  # the relative gap at which the simplex method takes over
_NARROWEST = 1e-5  # the width of smoothing at which it does so all the same
_WIDER = 4  # the factor on that width at each step along a path
# A column's threshold is the value in pricing at which its reduced cost is 0. In those units:
_THETA = 0.1  # a first guess at the margin's threshold
_PENALTY = 500  # the weight of the quadratic penalty on (3)
_TOLERANCES = 5e-4, 0.3  # the range of Newton's tolerance, a tenth of the best reduced cost
_PROMISING = 0.1  # a column without weight stays if its reduced cost is this near 0
# The width is halved when the smoothing's own error explains too much of the gap:
_MOSTLY, _PARTLY, _MATERIAL = 0.7, 0.1, 0.007  # over the first share, or the second and this error


def _is_large_lp(problem: RuleProblem, _: Solving) -> bool:
    interpolates = isinstance(problem, PenalisedProblem) and not problem.penalty
    if interpolates or not is_cover_lp(problem):
        return False
    return problem.table.rows > _FEWEST_ROWS[problem.model_name]


class SmoothedMaster(DescentMaster):
    """``solver`` is "newton" until HiGHS has taken over."""

    accepts = Accepts(solvers=("auto",), needs=(Need(_is_large_lp), WARM))

    def __init__(self, problem: RuleProblem, solving: Solving) -> None:
        WarmHighs(solving.solver_options or {})  # refuses a wrong option before any work
        self._width = 1.0
        super().__init__(problem, solving)

    def retarget(self, problem: RuleProblem) -> None:
        super().retarget(problem)
        self.solver, self._width = "newton", min(1.0, _WIDER * self._width)
        floors = self.pool.prices(np.zeros(problem.table.rows)).floors
        self._threshold = max(floors.values()) or _THETA
        self._tolerance = self._threshold / 10
        self._v: np.ndarray | None = None
        self._simplex: SimplexMaster | None = None

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        if self._simplex is not None:
            return self._simplex.solve(time_limit)
        v, point, self._residuals = solve_smoothed(
            observations(self.standard),
            cover_rows(self.standard, self.pool),
            self.last_point(),
            width=self._width,
            penalty=_PENALTY * self._threshold,
            tolerance=self._tolerance / self.units.dual,
            time_limit=time_limit,
        )
        found = self.solution(weights_from(self.pool, point, ZERO_WEIGHT), v, provisional=True)
        floors = np.array([found.duals.floors[sign] for sign, _ in self.pool.columns])
        self.move_to(point, self.pool.gains(found.duals) > -_PROMISING * floors)
        return found

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        if self._simplex is not None:
            return self._simplex.bound(solution, priced)
        self._v, floors = solution.duals.weights, list(solution.duals.floors.values())
        bound, size = super().bound(solution, priced), max(abs(solution.objective), 1e-300)
        self._gap = abs(bound - solution.objective) / size
        self._error = abs(self.problem.bound(self._v, floors) - solution.objective) / size
        self._threshold = max(float(np.mean(floors)), 1e-9)
        gain = greatest_gain(solution.duals, priced) / self._threshold
        self._tolerance = self._threshold * float(np.clip(gain / 10, *_TOLERANCES))
        return bound

    def add(self, columns: Sequence[Column]) -> int:
        if self._simplex is not None:
            return self._simplex.add(columns)
        added = self.pool.add(columns)
        if self._v is None:
            return added
        if self._gap <= _HANDOVER_GAP or self._width < _NARROWEST:
            self.solver, self._simplex = "highs", SimplexMaster(self.problem, self.solving)
            self._simplex.start_from(self.pool.columns, self._v, self._residuals)
        elif not added or self._error > min(
            _MOSTLY * self._gap, max(_PARTLY * self._gap, _MATERIAL)
        ):
            self._width /= 2
        return added
