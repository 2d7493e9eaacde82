"""The specialised solver that section 6 of the paper asks for, for the convex form with k <= 2.

By (14) the problem is a logistic regression on the terms x_i, min(x_i, x_j) and max(x_i, x_j), with
non-negative weights. Each round takes one Newton step on the terms in use, drops the idle ones and
adds those of steepest gradient. The same gradient gives the bound.
"""

from collections.abc import Sequence

import numpy as np

from lpmodels.choquet.fitting import CUT_SHORT, Fit, judge
from lpmodels.choquet.mixture import Term, as_mixture, as_solution
from lpmodels.choquet.optimality import (
    dual_point,
    extreme_gains,
    lower_bound,
    strict_bound,
    threshold_gains,
)
from lpmodels.choquet.problem import Problem, Solution
from lpmodels.progress import report
from solvers.clock import Clock
from solvers.column_generation import MasterSolution, Outcome, Priced, Round, generate_columns
from solvers.native.newton import minimise
from solvers.native.threads import one_blas_thread
from solvers.result import Status

_GAP = 1e-9  # per unit of weight; far inside the certificate's, since the last steps are cheap
_SLOPE = 1e-12  # per unit of weight; a gentler one counts as 0
_TERMS_A_ROUND = 50  # or one for each criterion, if that is more


def fit_newton(
    problem: Problem, clock: Clock, max_iter: int | None, start: Solution | None = None
) -> Fit:
    """Descend from ``start``, such as the solution for another penalty, or from equal weights."""
    solution, outcome = descend(problem, start or problem.equal_weights(), clock, max_iter, _GAP)
    unproven = outcome.status if outcome.status in CUT_SHORT else Status.STALLED
    return judge(problem, solution, unproven, len(outcome.history))


def descend(
    problem: Problem, start: Solution, clock: Clock, max_iter: int | None, gap: float
) -> tuple[Solution, Outcome]:
    """Newton's steps, until the bound is within ``gap`` per unit of weight."""
    master = MixtureMaster(problem, *as_mixture(problem, start))
    with one_blas_thread():
        outcome = generate_columns(
            master,
            PairPricer(problem),
            gap=0.0,
            absolute_gap=gap * problem.weight,
            time_limit=clock.left,
            max_iter=max_iter,
            callback=_report,
        )
    return as_solution(problem, *master.point), outcome


class MixtureMaster:
    """The likelihood over some terms. ``point`` is the best mixture so far, and its rises."""

    maximize = False

    def __init__(self, problem: Problem, mixture: dict[Term, float], rises: np.ndarray) -> None:
        self.point = mixture, rises
        self._problem = problem
        self._criteria = np.zeros((len(problem.names), problem.shifts.shape[1]))  # 0 on the widths
        self._criteria[:, : len(problem.X)] = problem.X.T

    def solve(self, time_limit: float | None) -> MasterSolution:
        """One Newton step. Free thresholds are the last columns, and have no cost."""
        problem, (mixture, rises) = self._problem, self.point
        count, shifts = len(mixture), problem.shifts
        columns = np.empty((count + problem.cuts * problem.free_threshold, shifts.shape[1]))
        for j, term in enumerate(mixture):
            columns[j] = term.values(self._criteria)
            if term.cut is not None:
                columns[j] += shifts[term.cut]
        columns[count:] = shifts[: len(columns) - count]
        free = np.arange(len(columns)) >= count
        descent = minimise(
            columns.T,
            problem.likelihood,
            problem.penalty * ~free,
            np.array([*mixture.values(), *rises][: len(columns)]),
            free=free,
            tolerance=_SLOPE * problem.weight,
            time_limit=time_limit,
            max_iter=1,
        )
        mixture = dict(zip(mixture, descent.w[:count].tolist(), strict=True))
        self.point = mixture, descent.w[count:] if problem.free_threshold else rises
        return MasterSolution(
            objective=descent.objective,
            duals=dual_point(problem, -descent.row_gradients),
            provisional=descent.status == Status.ITERATION_LIMIT,
        )

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        """A bound with a tolerance speaks only for its own point, so it comes only at the end."""
        problem, u, gain = self._problem, solution.duals, max(priced.bounds)
        bound = lower_bound(problem, u, gain, gamma=sum(self.point[0].values()))
        closed = solution.objective - bound <= _GAP * problem.weight
        return bound if closed else strict_bound(problem, u, gain)

    def add(self, columns: Sequence[Term]) -> int:
        mixture, rises = self.point
        used = {term: weight for term, weight in mixture.items() if weight > 0}
        self.point = dict.fromkeys(columns, 0.0) | used, rises
        return sum(term not in mixture for term in columns)


class PairPricer:
    """Finds the terms of one or two criteria that gain more from the residuals than the penalty."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def price(self, duals: np.ndarray, time_limit: float | None) -> Priced:
        problem, count = self._problem, len(self._problem.names)
        of_cut = threshold_gains(problem, duals)
        cuts = sorted(of_cut, key=lambda cut: -of_cut[cut])
        gains = extreme_gains(problem.X, duals[: len(problem.X)], problem.formulation.k).ravel()
        best = np.argsort(-gains, kind="stable")[: max(_TERMS_A_ROUND, count)].tolist()
        # The best term comes with every cut, so that all thresholds can move in one step.
        pairs = [(index, cuts[0]) for index in best] + [(best[0], cut) for cut in cuts[1:]]
        terms = []
        for index, cut in pairs:
            if gains[index] + of_cut[cut] > problem.penalty:
                i, j = divmod(index, count)
                terms.append(Term((i,) if i == j else (min(i, j), max(i, j)), i > j, cut))
        return Priced(columns=terms, bounds=[float(gains[best[0]] + of_cut[cuts[0]])])


def _report(latest: Round) -> None:
    report(
        f"Newton step {latest.round}: objective {latest.objective:.6g}, bound {latest.bound:.6g}"
    )
