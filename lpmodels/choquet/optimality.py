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
from scipy import sparse
from scipy.optimize import linprog

from lpmodels.choquet.mobius import minima, subsets
from lpmodels.choquet.problem import Problem, Solution
from solvers.native.pair_minima import pair_minima
from solvers.result import SolverError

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


def certify(problem: Problem, solution: Solution) -> Certificate:
    """Check the convex optimality conditions at a feasible solution."""
    scores = problem.scores(solution)
    u = dual_point(problem, -problem.likelihood.derivatives(scores)[0])
    objective = problem.likelihood.value(scores) + problem.penalty * solution.gamma
    bound = min(lower_bound(problem, u, best_gain(problem, u), solution.gamma), objective)
    optimal = bool(objective - bound <= GAP * max(objective, _FLOOR * problem.weight))
    return Certificate(objective=objective, bound=bound, optimal=optimal, scores=scores)


def dual_point(problem: Problem, residuals: np.ndarray) -> np.ndarray:
    """The u on which to price and bound. No move of a free threshold may gain from it."""
    if not problem.free_threshold:
        return residuals
    u = _balanced(residuals[: len(problem.X)])
    of_widths = -problem.shifts[1:, : len(u)] @ u
    return np.append(u, of_widths) if (of_widths >= 0).all() else np.zeros_like(residuals)


def lower_bound(problem: Problem, u: np.ndarray, gain: float, gamma: float) -> float:
    """The bound from a dual point, of which no capacity and threshold gain more than ``gain``."""
    excess = max(0.0, gain - problem.penalty)
    if excess <= DUAL_TOLERANCE * problem.weight:
        return max(0.0, problem.likelihood.entropy(u) - gamma * excess)
    return strict_bound(problem, u, gain)


def strict_bound(problem: Problem, u: np.ndarray, gain: float) -> float:
    """The bound without a tolerance: u is scaled down until it gains no more than the penalty."""
    return problem.likelihood.entropy(u * problem.penalty / gain if gain > problem.penalty else u)


def best_gain(problem: Problem, u: np.ndarray) -> float:
    """The greatest sum_r u_r (C(x_r) - beta) over the problem's capacities and beta in [0, 1]."""
    X, k = problem.X, problem.formulation.k
    of_rows = u[: len(X)]
    best = extreme_gains(X, of_rows, k).max() if k <= 2 else _best_capacity(X, of_rows, k)
    return float(best) + max(threshold_gains(problem, u).values())


def threshold_gains(problem: Problem, u: np.ndarray) -> dict[int | None, float]:
    """What the extreme thresholds gain: beta = 1 from some cut on, or from None."""
    gains: dict[int | None, float] = {None: 0.0}
    if not problem.free_threshold:
        gains.update(enumerate((problem.shifts @ u).tolist()))
    return gains


def extreme_gains(X: np.ndarray, u: np.ndarray, k: int) -> np.ndarray:
    """What (14)'s extreme points gain: x_i on the diagonal, minima above it and maxima below."""
    order = np.arange(X.shape[1])
    if k == 1:
        return np.where(order[:, None] == order, u @ X, -np.inf)
    of_minima = pair_minima(X, u)
    singles = of_minima.diagonal()
    return np.where(order[:, None] > order, singles[:, None] + singles - of_minima, of_minima)


def _best_capacity(X: np.ndarray, u: np.ndarray, k: int) -> float:
    """The linear program over (10) and (11), with subsets as bit masks."""
    count = X.shape[1]
    terms = list(subsets(range(count), k))
    gains = u @ minima(X, terms)
    T = np.array([sum(1 << i for i in term) for term in terms])
    A = np.arange(1 << count)[:, None]
    inside = sparse.csr_array((A & T) == T, dtype=float)
    rows = sparse.vstack([inside[A[:, 0] >> i & 1 == 1] * (T >> i & 1) for i in range(count)])
    scale = np.abs(gains).max() or 1.0
    result = linprog(
        -gains / scale,
        A_ub=-rows,
        b_ub=np.zeros(rows.shape[0]),
        A_eq=np.ones((1, len(terms))),
        b_eq=[1.0],
        bounds=(None, None),
        options={"dual_feasibility_tolerance": 1e-10},
    )
    if not result.success:
        raise SolverError(f"The check of optimality failed: {result.message}")
    return float(-result.fun * scale)


def _balanced(u: np.ndarray) -> np.ndarray:
    """Shrink the heavier sign until the residuals sum to 0, as a free threshold demands."""
    up, down = np.maximum(u, 0), np.maximum(-u, 0)
    common = min(up.sum(), down.sum())
    return common * (up / up.sum() - down / down.sum()) if common else np.zeros_like(u)
