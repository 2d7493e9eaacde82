"""A problem over a pool's columns as arrays, for the engines that need no Pyomo model.

There is a variable v_i for each observation, as in the LP's dual. The first rows are the problem's
own: the margins r and s, or the intercept. A row for each column follows. A row's multiplier is
the value of that variable in the master.
"""

import numpy as np

from lpmodels.core.estimator import Solving
from lpmodels.kernels.bits import as_words
from lpmodels.kernels.cover_lp import CoverRows, Observations
from lpmodels.kernels.gram import CoverGram
from lpmodels.lad.engines.pool import ColumnPool, Engine
from lpmodels.lad.models.margin import MarginProblem
from lpmodels.lad.models.problem import RuleProblem, RuleWeights, net_weights
from lpmodels.lad.models.regression import PenalisedProblem
from lpmodels.losses.residual import Absolute
from lpmodels.pricing.conjunction import ALWAYS


def is_cover_lp(problem: RuleProblem) -> bool:
    """Whether it is one of the two linear programs whose duals are here."""
    lar = type(problem) is PenalisedProblem and isinstance(problem.loss, Absolute)
    return lar or type(problem) is MarginProblem


def observations(problem: RuleProblem) -> Observations:
    if isinstance(problem, MarginProblem):
        y = problem.y.astype(float)
        return Observations(reward=0 * y, scale=problem.costs, low=y - 1, high=y, group=problem.y)
    assert isinstance(problem, PenalisedProblem)
    loss, one = problem.loss, np.ones(problem.table.rows)
    low, high = (end * one for end in loss.dual_limits())
    return Observations(reward=loss.y, scale=loss.weights, low=low, high=high, group=0 * one)


def cover_rows(problem: RuleProblem, pool: ColumnPool) -> CoverRows:
    signs, free = pool.signs, np.full(len(pool.signs), -np.inf)
    if isinstance(problem, MarginProblem):
        return CoverRows(
            words=np.vstack([as_words(problem.y), as_words(~problem.y), pool.words]),
            sign=np.r_[-1.0, 1.0, signs],
            lower=np.r_[-np.inf, -np.inf, free],
            upper=np.r_[-1.0, -1.0, problem.literal_cost * pool.degrees],
            theta=np.r_[-1, -1, signs < 0],
        )
    assert isinstance(problem, PenalisedProblem)
    return CoverRows(
        words=pool.with_intercept(),
        sign=np.append(1.0, signs),
        lower=np.append(0.0 if problem.signed else -np.inf, free),
        upper=np.append(0.0, problem.charges(pool.degrees) * pool.factors),
        theta=np.full(1 + len(signs), -1),
        positions=1 + np.flatnonzero(pool.linear),
        values=pool.numbers,
    )


def weights_from(pool: ColumnPool, multipliers: np.ndarray, zero: float) -> RuleWeights:
    own = len(multipliers) - len(pool.columns)
    weights = net_weights(pool.columns, multipliers[own:], zero)
    if isinstance(pool.problem, MarginProblem):
        return weights
    return weights | {ALWAYS: float(multipliers[0]) + weights.get(ALWAYS, 0.0)}


class DescentMaster(Engine):
    """An engine that goes on from its last point: a multiplier for each of the rows above."""

    def __init__(self, problem: RuleProblem, solving: Solving) -> None:
        super().__init__(problem, solving)
        self._point = 0.5 * (cover_rows(problem, self.pool).theta >= 0)  # which meets (3)
        self._own = len(self._point) - len(self.pool.columns)
        self._gram = CoverGram()

    def last_point(self) -> np.ndarray:
        """With no weight on the columns added since."""
        return np.pad(self._point, (0, self._own + len(self.pool.columns) - len(self._point)))

    def move_to(self, point: np.ndarray, promising: np.ndarray) -> None:
        """Keep the point, and of the columns those that have weight or are ``promising``."""
        kept = self.pool.keep((point[self._own :] > 0) | promising)
        kept = np.append(np.ones(self._own, bool), kept)
        self._point = point[kept]
        self._gram.keep(kept)
