"""The master of a smooth loss, solved by Newton's method only as closely as each round needs."""

import copy
from dataclasses import dataclass
from typing import Self

import numpy as np

from lpmodels.core.engines import Accepts, Need
from lpmodels.kernels.cover_lp import CoverRows
from lpmodels.kernels.covers import SignedCovers
from lpmodels.kernels.newton import Descent, minimise
from lpmodels.lad.engines.arrays import DescentMaster, cover_rows, weights_from
from lpmodels.lad.engines.pool import WARM, greatest_gain
from lpmodels.lad.engines.sparsify import eliminations
from lpmodels.lad.models.margin import SquaredMarginProblem
from lpmodels.lad.models.problem import RuleProblem
from lpmodels.lad.models.regression import PenalisedProblem
from lpmodels.losses.base import Smooth
from lpmodels.solvers.generation.rounds import MasterSolution, Priced
from lpmodels.solvers.result import Status

# A column's threshold is the value in pricing at which its reduced cost is 0. In those units:
_THETA = 0.1  # a guess at the margin's threshold
_FIRST, _FINEST = 0.05, 1e-9  # Newton's tolerance, which is then a tenth of the best reduced cost
_SHRINKING = 1 / 30, 0.8  # the least and the greatest factor on that tolerance in one round
_PROMISING = 0.3  # a column without weight stays if its reduced cost is this near 0
_PENALTY = 5  # the weight of the quadratic penalty on (3), as a multiple of the sum of C
_FLATTEST = 0.02  # of the usual curvature, added so that a Hessian can be inverted
_STEPS, _FEW_STEPS, _MANY_COLUMNS = 100, 2, 100  # Newton's in a round; fewer where each is dear
_MOST_IDLE = 100  # such columns, unless more would improve the master
_UPDATES = 4  # of the multipliers of (3), in one round


def is_smooth(problem: RuleProblem) -> bool:
    """Whether Newton's method can solve the problem's master."""
    if isinstance(problem, PenalisedProblem):
        return isinstance(problem.loss, Smooth)
    return isinstance(problem, SquaredMarginProblem)


class NewtonMaster(DescentMaster):
    """Every solution is provisional until the tolerance is at its finest."""

    accepts = Accepts(
        solvers=("auto", "newton"),
        needs=(
            Need(
                lambda problem, _: is_smooth(problem),
                "solver='newton' needs a smooth loss. Name one, or a solver such as 'highs'.",
            ),
            Need(
                WARM.is_met,
                "warm=False solves the Pyomo model, which newton cannot. Leave one out.",
            ),
        ),
        options_refusal="newton takes no solver_options. Name a general solver to pass some.",
    )
    solver = "newton"
    _last: Descent | None = None  # which ended on the present point

    def retarget(self, problem: RuleProblem) -> None:
        super().retarget(problem)
        self._tolerance, self._threshold, self._targets = _FIRST, _THETA, np.array([1.0, -1.0])
        if isinstance(problem, PenalisedProblem):
            least = problem.penalty + problem.literal_cost or problem.slope
            self._threshold = min(least, problem.slope * problem.table.rows)

    def solve(self, time_limit: float | None) -> MasterSolution:
        problem, rows = self.standard, cover_rows(self.standard, self.pool)
        tolerance = self._tolerance * self._threshold / self.units.dual
        provisional = self._tolerance > _FINEST
        if isinstance(problem, SquaredMarginProblem):
            v, point = self._widest_margin(problem, rows, tolerance, time_limit)
            found = self.solution(weights_from(self.pool, point, 0.0), v, provisional=provisional)
            gains = self.pool.gains(found.duals)
        else:
            self._last = last = self._descent(rows, tolerance, time_limit)
            point, (_, score, dual) = last.w, self.units
            weights, objective = weights_from(self.pool, point, 0.0), score * dual * last.objective
            provisional |= last.status == Status.ITERATION_LIMIT
            found = self.solution(weights, -last.row_gradients, objective, provisional=provisional)
            gains = -dual * last.gradient[self._own :] / self.pool.factors
        gains = np.where(point[self._own :] > 0, -np.inf, gains)
        least = np.sort(gains)[-_MOST_IDLE:].min(initial=0.0)
        self.move_to(point, gains >= max(least, -_PROMISING * self._threshold))
        return found

    def _descent(self, rows: CoverRows, tolerance: float, time_limit: float | None) -> Descent:
        problem = self.standard
        assert isinstance(problem, PenalisedProblem) and isinstance(problem.loss, Smooth)
        # Few steps are enough while pricing still changes the columns.
        dear = np.count_nonzero(self._point) > _MANY_COLUMNS and len(rows.sign) > len(self._point)
        return minimise(
            self.pool.matrix(kept=self._gram),
            problem.loss,
            rows.upper,
            self.last_point(),
            tolerance=tolerance,
            free=rows.lower == rows.upper,
            absorbed=problem.loss.absorbed,
            sizes=problem.loss.weights,
            after=self._last,
            time_limit=time_limit,
            max_iter=_FEW_STEPS if dear else _STEPS,
        )

    def with_fewer_rules(self, allowance: float) -> Self | None:
        """A copy without as many as should cost no more than this; None if that is none."""
        problem = self.standard
        assert isinstance(problem, PenalisedProblem) and isinstance(problem.loss, Smooth)
        self.move_to(self.last_point(), np.zeros(len(self.pool.columns), bool))
        A, point = self.pool.matrix(), self.last_point()
        scores = A @ point
        curvatures = problem.loss.derivatives(scores)[1]
        H = A.gram(
            curvatures + _FLATTEST * (curvatures.mean() or 1.0), problem.loss.absorbed(scores)
        )
        steps = eliminations(H + 1e-6 * np.diag(H.diagonal()), point, fixed=self._own)
        left, dropped = allowance / self.units.score / self.units.dual, []
        for j, cost in steps:
            if (left := left - cost) < 0:
                break
            dropped.append(j)
        other, point[dropped] = copy.copy(self), 0.0
        other.pool, other._gram = copy.copy(self.pool), copy.copy(self._gram)
        other.move_to(point, np.zeros(len(self.pool.columns), bool))
        other._last = None
        return other if dropped else None

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        wanted = greatest_gain(solution.duals, priced) / self._threshold / 10
        self._tolerance = max(np.clip(wanted, *np.multiply(_SHRINKING, self._tolerance)), _FINEST)
        return super().bound(solution, priced)

    def _widest_margin(
        self, problem: SquaredMarginProblem, rows: CoverRows, tolerance: float, limit: float | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """v and the point, with the method of multipliers for (3), whose sums are two more rows."""
        A = SignedCovers(rows.words, problem.table.rows, rows.sign)
        A = A.with_rows(rows.theta[:, None] == [0, 1])
        point, penalty = self.last_point(), _PENALTY * float(problem.costs.sum())
        for _ in range(_UPDATES):
            loss = _SquaredHinge(2.0 * problem.y - 1, problem.costs, self._targets, penalty)
            descent = minimise(
                A, loss, rows.upper, point, tolerance=tolerance, time_limit=limit, max_iter=50
            )
            point, miss = descent.w, np.array([1.0, -1.0]) - descent.scores[-2:]
            self._targets = self._targets + miss
            if np.abs(miss).max() * penalty < tolerance or descent.status == "time_limit":
                break
        return -descent.row_gradients[:-2], point


@dataclass(frozen=True, eq=False)
class _SquaredHinge:
    """Of each row's score less its margin, then a quadratic penalty on sum(alpha), -sum(beta)."""

    signs: np.ndarray
    costs: np.ndarray
    targets: np.ndarray
    penalty: float

    def value(self, scores: np.ndarray) -> float:
        violations, miss = np.maximum(-self.signs * scores[:-2], 0), scores[-2:] - self.targets
        return float(self.costs @ violations**2 + self.penalty * miss @ miss) / 2

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        curvatures = np.append(self.costs * (self.signs * scores[:-2] <= 0), [self.penalty] * 2)
        return curvatures * np.append(scores[:-2], scores[-2:] - self.targets), curvatures
