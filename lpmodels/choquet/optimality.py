"""A lower bound on the optimum from any solution, by duality and without the solver's word.

For p in [0, 1], softplus(z) >= p z + H(p), with H the entropy. With the residuals
u = positives - counts * p, every feasible point therefore has

    objective >= sum_r counts_r H(p_r) + gamma * (penalty - sum_r u_r (C(x_r) - beta)).

The entropy alone is a bound if no capacity and threshold gain more from u than the penalty. At an
optimum the fitted probabilities meet that condition, and the bound equals the objective.
With ordered classes, the width of each middle class has a residual and an entropy too.
"""

from dataclasses import dataclass

import numpy as np

from lpmodels.choquet.gains import best_gain
from lpmodels.choquet.problem import Problem, Solution
from solvers.clock import Clock

GAP = 1e-5  # relative to the objective, or to _FLOOR per unit of weight if that is more
DUAL_TOLERANCE = 1e-7  # on the gain, per unit of weight
_FLOOR = 0.01


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """A solution's objective, a lower bound on all others, and whether the two meet."""

    objective: float
    bound: float
    optimal: bool
    scores: np.ndarray


def certify(
    problem: Problem, solution: Solution, bound: float | None = None, clock: Clock | None = None
) -> Certificate:
    """Check the convex optimality conditions at a feasible solution, unless a bound is known."""
    scores = problem.scores(solution)
    objective = problem.likelihood.value(scores) + problem.charge(solution)
    if bound is None:
        u = dual_point(problem, -problem.likelihood.derivatives(scores)[0])
        bound = lower_bound(problem, u, best_gain(problem, u, clock), solution.gamma)
    optimal = bool(objective - bound <= slack(problem, objective))
    return Certificate(objective=objective, bound=bound, optimal=optimal, scores=scores)


def slack(problem: Problem, objective: float) -> float:
    """How far from the bound an objective still counts as optimal."""
    return GAP * max(objective, _FLOOR * problem.weight)


def dual_point(problem: Problem, residuals: np.ndarray) -> np.ndarray:
    """The u on which to price and bound. No move of a free threshold may gain from it."""
    if not problem.free_threshold:
        return residuals
    u, parted = residuals[: len(problem.X)].copy(), np.zeros(problem.cuts - 1, bool)
    while True:  # a width's residual may not be negative, so such a width parts the thresholds
        block = np.append(0, parted.cumsum())[problem.cut]
        for number in range(parted.sum() + 1):
            u[block == number] = _balanced(u[block == number])
        of_widths = np.where(parted, 0.0, -problem.shifts[1:, : len(u)] @ u)
        if not (of_widths < 0).any():
            return np.append(u, of_widths)
        parted |= of_widths < 0


def lower_bound(problem: Problem, u: np.ndarray, gain: float, gamma: float) -> float:
    """The bound from a dual point, of which no capacity and threshold gain more than ``gain``.

    Scaling u down loses too much where the penalty is next to 0. There alone, a tiny excess is
    charged at this gamma instead, as if the optimum's were no larger. Squashed criteria may need
    a far larger one, so the excess must be tiny beside their ``grain``.
    """
    excess = max(0.0, gain - problem.penalty)
    if 0.01 * problem.penalty < excess <= DUAL_TOLERANCE * problem.weight * problem.grain:
        return max(0.0, problem.likelihood.entropy(u) - gamma * excess)
    return strict_bound(problem, u, gain)


def strict_bound(problem: Problem, u: np.ndarray, gain: float) -> float:
    """The bound without a tolerance: u is scaled down until it gains no more than the penalty."""
    return problem.likelihood.entropy(u * problem.penalty / gain if gain > problem.penalty else u)


def _balanced(u: np.ndarray) -> np.ndarray:
    """Shrink the heavier sign until the residuals sum to 0, as a free threshold demands."""
    up, down = np.maximum(u, 0), np.maximum(-u, 0)
    common = min(up.sum(), down.sum())
    return common * (up / up.sum() - down / down.sum()) if common else np.zeros_like(u)
