"""The specialised solver that section 6 of the paper asks for, for the convex form with k <= 2.

By (14) the problem is a logistic regression on the terms x_i, min(x_i, x_j) and max(x_i, x_j), with
non-negative weights. Each round takes one Newton step on the terms in use, drops the idle ones and
adds those of steepest gradient. The same gradient gives the bound.
"""

from collections.abc import Sequence

import numpy as np

from lpmodels.choquet.fitting import CUT_SHORT, Fit, judge
from lpmodels.choquet.mixture import Term, as_mixture, as_solution
from lpmodels.choquet.optimality import dual_point, extreme_gains, lower_bound, strict_bound
from lpmodels.choquet.problem import Problem, Solution
from lpmodels.progress import report
from solvers.clock import Clock
from solvers.column_generation import MasterSolution, Priced, Round, generate_columns
from solvers.native.newton import LogisticLoss, minimise
from solvers.native.threads import one_blas_thread
from solvers.result import Status

_GAP = 1e-9  # per unit of weight; far inside the certificate's, since the last steps are cheap
_SLOPE = 1e-12  # per unit of weight; a gentler one counts as 0
_TERMS_A_ROUND = 50  # or one for each criterion, if that is more


def fit_newton(
    problem: Problem, clock: Clock, max_iter: int | None, start: Solution | None = None
) -> Fit:
    """Descend from ``start``, such as the solution for another penalty, or from equal weights."""
    master = MixtureMaster(problem, *as_mixture(problem, start or problem.equal_weights()))
    with one_blas_thread():
        outcome = generate_columns(
            master,
            PairPricer(problem),
            gap=0.0,
            absolute_gap=_GAP * problem.counts.sum(),
            time_limit=clock.left,
            max_iter=max_iter,
            callback=_report,
        )
    unproven = outcome.status if outcome.status in CUT_SHORT else Status.STALLED
    return judge(problem, as_solution(problem, *master.point), unproven, len(outcome.history))


class MixtureMaster:
    """The likelihood over some terms. ``point`` is the best mixture so far, and its b."""

    maximize = False

    def __init__(self, problem: Problem, mixture: dict[Term, float], b: float) -> None:
        self.point = mixture, b
        self._problem = problem
        self._criteria = np.ascontiguousarray(problem.X.T)
        self._loss = LogisticLoss(problem.positives, problem.negatives)

    def solve(self, time_limit: float | None) -> MasterSolution:
        """One Newton step. A free threshold is a last column, of -1 and without a cost."""
        problem, (mixture, b) = self._problem, self.point
        count = len(mixture)
        columns = np.empty((count + problem.free_threshold, len(problem.X)))
        for j, term in enumerate(mixture):
            columns[j] = term.values(self._criteria)
        columns[count:] = -1.0
        free = np.arange(len(columns)) >= count
        descent = minimise(
            columns.T,
            self._loss,
            problem.penalty * ~free,
            np.array([*mixture.values(), b][: len(columns)]),
            free=free,
            tolerance=_SLOPE * problem.counts.sum(),
            time_limit=time_limit,
            max_iter=1,
        )
        weights, b = descent.w[:count].tolist(), float(descent.w[count:].sum())
        self.point = dict(zip(mixture, weights, strict=True)), b
        return MasterSolution(
            objective=descent.objective,
            duals=dual_point(problem, -descent.row_gradients),
            provisional=descent.status == Status.ITERATION_LIMIT,
        )

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        """A bound with a tolerance speaks only for its own point, so it comes only at the end."""
        problem, u, gain = self._problem, solution.duals, max(priced.bounds)
        bound = lower_bound(problem, u, gain, gamma=sum(self.point[0].values()))
        closed = solution.objective - bound <= _GAP * problem.counts.sum()
        return bound if closed else strict_bound(problem, u, gain)

    def add(self, columns: Sequence[Term]) -> int:
        mixture, b = self.point
        used = {term: weight for term, weight in mixture.items() if weight > 0}
        self.point = dict.fromkeys(columns, 0.0) | used, b
        return sum(term not in mixture for term in columns)


class PairPricer:
    """Finds the terms of one or two criteria that gain more from the residuals than the penalty."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def price(self, duals: np.ndarray, time_limit: float | None) -> Priced:
        problem, count = self._problem, len(self._problem.names)
        of_threshold = 0.0 if problem.free_threshold else max(0.0, -float(duals.sum()))
        gains = extreme_gains(problem.X, duals, problem.formulation.k).ravel() + of_threshold
        best = np.argsort(-gains, kind="stable")[: max(_TERMS_A_ROUND, count)]
        terms = []
        for index in best[gains[best] > problem.penalty].tolist():
            i, j = divmod(index, count)
            members = (i,) if i == j else (min(i, j), max(i, j))
            terms.append(Term(members, i > j, int(of_threshold > 0)))
        return Priced(columns=terms, bounds=[float(gains[best[0]])])


def _report(latest: Round) -> None:
    report(
        f"Newton step {latest.round}: objective {latest.objective:.6g}, bound {latest.bound:.6g}"
    )
