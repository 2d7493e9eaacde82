"""The specialised solver that section 6 of the paper asks for, and its extension to any order.

By (14) the problem is a logistic regression on minima and maxima of criteria, with non-negative
weights. Each round takes one Newton step on the terms in use, drops the idle ones and adds those
of steepest gradient. The same gradient gives the bound.

A statement G w >= 0 is a stiff spring between G w and a slack s >= 0. Its force is the multiplier.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lpmodels.choquet.chain import Chain
from lpmodels.choquet.fitting import CUT_SHORT, Fit, judge
from lpmodels.choquet.likelihood import Likelihood
from lpmodels.choquet.mixture import as_mixture, as_solution
from lpmodels.choquet.optimality import dual_point, lower_bound, strict_bound
from lpmodels.choquet.pricers import Duals, PairPricer, TermPricer
from lpmodels.choquet.problem import Problem, Solution
from lpmodels.choquet.terms import Term
from lpmodels.progress import report
from solvers.clock import Clock
from solvers.column_generation import (
    MasterSolution,
    Outcome,
    Priced,
    Pricer,
    Round,
    generate_columns,
)
from solvers.native.newton import minimise
from solvers.native.threads import one_blas_thread
from solvers.result import Status

_GAP = 1e-9  # per unit of weight; far inside the certificate's, since the last steps are cheap
_SEARCH_GAP = 3e-8  # the same where each of them takes an exact search
_FEW_TERMS = 60  # below this, a second step costs less than the round around it
_MOST_IDLE_ROUNDS = 300  # without a new term; by then gamma is only creeping towards infinity
_SLOPE = 1e-12  # per unit of weight; a gentler one counts as 0
_STIFFNESS = 1e6  # per unit of the objective, so that it never drowns the likelihood's curvature


def fit_newton(
    problem: Problem,
    clock: Clock,
    max_iter: int | None,
    start: Solution | None = None,
    pricing: str = "bnb",
) -> Fit:
    """Descend from ``start``, such as the solution for another penalty, or from equal weights."""
    start = start or problem.equal_weights()
    solution, outcome, bound = descend(problem, start, clock, max_iter, _gap(problem), pricing)
    unproven = outcome.status if outcome.status in CUT_SHORT else Status.STALLED
    if unproven == Status.INTERRUPTED:
        clock = Clock(0)
    fit = judge(problem, solution, unproven, len(outcome.history), bound=bound, clock=clock)
    timed_out = fit.status == Status.STALLED and clock.expired  # during the proof
    return replace(fit, status=Status.TIME_LIMIT) if timed_out else fit


def descend(
    problem: Problem,
    start: Solution,
    clock: Clock,
    max_iter: int | None,
    gap: float,
    pricing: str | None,
) -> tuple[Solution, Outcome, float | None]:
    """Newton's steps, until the bound is within ``gap`` per unit of weight.

    The last result is the bound, where proving it again would take another exact search.
    """
    master: Chain | MixtureMaster
    pricer: Pricer
    if problem.formulation.constraints == "observed":
        if not problem.levels.ordered_within(clock):
            return start, Outcome(status=Status.TIME_LIMIT, solution=None, bound=0, history=()), 0.0
        master = pricer = Chain(problem, start)
    else:
        master = MixtureMaster(problem, start)
        pairwise = problem.formulation.pairwise
        pricer = PairPricer(problem) if pairwise else TermPricer(problem, pricing)
    with one_blas_thread():
        outcome = generate_columns(
            master,
            pricer,
            gap=0.0,
            absolute_gap=gap * problem.weight,
            time_limit=clock.left,
            max_iter=max_iter,
            callback=_report,
        )
    # The springs' duals are not the residuals of the solution, from which verify proves the bound.
    if isinstance(master, Chain) or problem.formulation.pairwise or problem.formulation.knowledge:
        return master.solution(), outcome, None
    return master.solution(), outcome, max(outcome.bound, master.latest_bound)


def _gap(problem: Problem) -> float:
    return _GAP if problem.formulation.pairwise else _SEARCH_GAP


@dataclass(frozen=True, eq=False)
class _Sprung:
    """The likelihood of the first ``count`` scores, and half the squares of the rest."""

    likelihood: Likelihood
    count: int

    def value(self, scores: np.ndarray) -> float:
        stretch = scores[self.count :]
        return self.likelihood.value(scores[: self.count]) + float(stretch @ stretch) / 2

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        slopes, curvatures = self.likelihood.derivatives(scores[: self.count])
        stretch = scores[self.count :]
        return np.append(slopes, stretch), np.append(curvatures, np.ones(len(stretch)))


class MixtureMaster:
    """The likelihood over some terms. ``point`` is the best mixture so far, and its rises."""

    maximize = False

    def __init__(self, problem: Problem, start: Solution) -> None:
        self.problem, self.point = problem, as_mixture(problem, start)
        self.latest_bound, self._idle = 0.0, 0
        self._criteria = np.zeros((len(problem.names), problem.shifts.shape[1]))  # 0 on the widths
        self._criteria[:, : len(problem.X)] = problem.X.T
        self._root = (_STIFFNESS * problem.weight) ** 0.5

    def solution(self) -> Solution:
        return as_solution(self.problem, *self.point)

    def solve(self, time_limit: float | None) -> MasterSolution:
        """A Newton step or two. Free thresholds, then slacks, follow the terms at no cost."""
        problem, (mixture, rises) = self.problem, self.point
        count, shifts, weights = len(mixture), problem.shifts, list(mixture.values())
        moving, scores = count + problem.cuts * problem.free_threshold, shifts.shape[1]
        G = self._root * problem.formulation.knowledge.rows(mixture)
        columns = np.zeros((moving + len(G), scores + len(G)))
        for j, term in enumerate(mixture):
            columns[j, :scores] = term.values(self._criteria)
            if term.cut is not None:
                columns[j, :scores] += shifts[term.cut]
        columns[count:moving, :scores] = shifts[: moving - count]
        columns[:count, scores:], columns[moving:, scores:] = G.T, -np.eye(len(G))
        order = np.arange(len(columns))
        descent = minimise(
            columns.T,
            _Sprung(problem.likelihood, scores) if len(G) else problem.likelihood,
            np.append(problem.prices(mixture), np.zeros(len(columns) - count)),
            np.concatenate([weights, rises[: moving - count], np.maximum(G @ weights, 0)]),
            free=(count <= order) & (order < moving),
            tolerance=_SLOPE * problem.weight,
            time_limit=time_limit,
            max_iter=2 if problem.formulation.pairwise and count < _FEW_TERMS else 1,
        )
        mixture = dict(zip(mixture, descent.w[:count].tolist(), strict=True))
        self.point = mixture, descent.w[count:moving] if problem.free_threshold else rises
        provisional = descent.status == Status.ITERATION_LIMIT and self._idle < _MOST_IDLE_ROUNDS
        duals = Duals(
            u=dual_point(problem, -descent.row_gradients[:scores]),
            multipliers=np.maximum(-self._root * descent.row_gradients[scores:], 0),
            used=[term for term, weight in mixture.items() if weight > 0],
            settled=not provisional,
        )
        self._root = min(self._root, (_STIFFNESS * descent.objective) ** 0.5)
        return MasterSolution(objective=descent.objective, duals=duals, provisional=provisional)

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        """A bound with a tolerance speaks only for its own point, so it comes only at the end."""
        problem, u, gain = self.problem, solution.duals.u, max(priced.bounds)
        self.latest_bound = lower_bound(problem, u, gain, gamma=sum(self.point[0].values()))
        closed = solution.objective - self.latest_bound <= _gap(problem) * problem.weight
        return self.latest_bound if closed else strict_bound(problem, u, gain)

    def add(self, columns: Sequence[Term]) -> int:
        mixture, rises = self.point
        used = {term: weight for term, weight in mixture.items() if weight > 0}
        self.point = dict.fromkeys(columns, 0.0) | used, rises
        added = sum(term not in mixture for term in columns)
        self._idle = 0 if added else self._idle + 1
        return added


def _report(latest: Round) -> None:
    report(
        f"Newton round {latest.round}: objective {latest.objective:.6g}, bound {latest.bound:.6g}"
    )
