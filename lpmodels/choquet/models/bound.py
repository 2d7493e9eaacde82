"""A lower bound on the optimum from any solution, by duality and without the solver's word.

For p in [0, 1], softplus(z) >= p z + H(p), with H the entropy. With the residuals
u = positives - counts * p, every feasible point therefore has

    objective >= sum_r counts_r H(p_r) + gamma * (penalty - sum_r u_r (C(x_r) - beta)).

The entropy alone is a bound if no capacity and threshold gain more from u than the penalty. At an
optimum the fitted probabilities meet that condition, and the bound equals the objective.
With ordered classes, the width of each middle class has a residual and an entropy too. Another
loss has its own dual in the place of the entropy, and pairs pass their residuals on to their rows.
"""

from dataclasses import dataclass

import numpy as np

from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.solution import Solution
from lpmodels.core.edits import Edit
from lpmodels.core.proof import CUT_SHORT, Proof, judge
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Status

GAP = 1e-5  # relative to the objective
DUAL_TOLERANCE = 1e-7  # on the gain, per unit of weight
_LEAST_OBJECTIVE = 0.01  # per unit of weight: below this the gap is absolute
_SMALL_EXCESS = 0.01  # of the penalty: scaling u down by so little costs the bound little


@dataclass(frozen=True, kw_only=True)
class Fit(Proof):
    """A feasible solution and what is proved of it, in the problem with any ``edit``."""

    solution: Solution
    iterations: int
    edit: Edit | None = None


def certify(
    problem: ChoquetProblem,
    solution: Solution,
    otherwise: Status,
    iterations: int = 0,
    *,
    bound: float | None = None,
    clock: Clock | None = None,
) -> Fit:
    """Recompute the objective and, unless it is known, a bound. They may prove more than
    ``otherwise``, except of a local optimum."""
    scores = problem.scores(solution)
    objective = problem.objective(solution)
    if bound is None:
        bound = problem.own_bound(solution)
    if bound is None:
        u = dual_point(problem, -problem.likelihood.derivatives(scores)[0])
        bound = lower_bound(problem, u, best_gain(problem, u, clock), solution.gamma)
    allowed = slack(problem, objective)
    proof = judge(objective, bound, maximize=False, allowed=allowed, otherwise=otherwise)
    status = otherwise if otherwise == Status.LOCALLY_OPTIMAL else proof.status
    if problem.penalty == 0 and otherwise not in CUT_SHORT and problem.separates(scores):
        status = Status.UNBOUNDED  # every row is on its own side, so a larger gamma fits better
    return Fit(
        solution=solution,
        objective=objective,
        bound=proof.bound,
        status=status,
        iterations=iterations,
    )


def best_gain(problem: ChoquetProblem, u: np.ndarray, clock: Clock | None = None) -> float:
    """A bound on sum_r u_r (C(x_r) - beta), less the cost of the terms' sizes, over the problem's
    capacities and beta in [0, 1]. It is the greatest value, unless time runs out."""
    best = problem.capacities.best_gain(problem, problem.to_rows(u), clock or Clock(None))
    return float(best) + max(threshold_gains(problem, u).values())


def threshold_gains(problem: ChoquetProblem, u: np.ndarray) -> dict[int | None, float]:
    """What the extreme thresholds gain: beta = 1 from some cut on, or from None."""
    gains: dict[int | None, float] = {None: 0.0}
    if not problem.free_threshold:
        gains.update(enumerate((problem.shifts @ u).tolist()))
    return gains


def slack(problem: ChoquetProblem, objective: float) -> float:
    """How far from the bound an objective still counts as optimal."""
    return GAP * max(objective, _LEAST_OBJECTIVE * problem.loss_unit)


def dual_point(problem: ChoquetProblem, residuals: np.ndarray) -> np.ndarray:
    """The u on which to price and bound. No move of a free threshold may gain from it."""
    return problem.balanced(residuals) if problem.free_threshold else residuals


def lower_bound(problem: ChoquetProblem, u: np.ndarray, gain: float, gamma: float) -> float:
    """The bound from a dual point, of which no capacity and threshold gain more than ``gain``.

    Scaling u down loses too much where the penalty is next to 0. There alone, a tiny excess is
    charged at this gamma instead, as if the optimum's were no larger. Squashed criteria may need
    a far larger one, so the excess must be tiny beside their ``resolution``.
    """
    excess = max(0.0, gain - problem.penalty)
    scaling_loses_much = excess > _SMALL_EXCESS * problem.penalty
    tiny = excess <= DUAL_TOLERANCE * problem.gain_unit * problem.resolution
    if scaling_loses_much and tiny:
        return max(0.0, problem.likelihood.entropy(u) - gamma * excess)
    return strict_bound(problem, u, gain)


def strict_bound(problem: ChoquetProblem, u: np.ndarray, gain: float) -> float:
    """The bound without a tolerance: u is scaled down until it gains no more than the penalty."""
    if not gain > problem.penalty:
        return problem.likelihood.entropy(u)
    if problem.penalty == 0:
        return problem.likelihood.least
    return problem.likelihood.entropy(u * problem.penalty / gain)
