"""The specialised solver that section 6 of the paper asks for, and its extension to any order.

By (14) the problem is a logistic regression on minima and maxima of criteria, with non-negative
weights. Each round takes one Newton step on the terms in use, drops the idle ones and adds those
of steepest gradient. The same gradient gives the bound.

A statement G w >= 0 becomes a quadratic penalty on G w - s, for a slack s >= 0. The penalty's slope
is the statement's multiplier. The penalty is then shifted by it, as in the method of
multipliers, which removes the violation that a penalty alone would leave.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lpmodels.choquet.capacity.mobius import Subset
from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.engines.chain import Chain
from lpmodels.choquet.engines.pricers import Duals, MinMaxPricer, PairPricer
from lpmodels.choquet.engines.simplex import AbsoluteErrorMaster
from lpmodels.choquet.models.bound import (
    Fit,
    certify,
    dual_point,
    lower_bound,
    strict_bound,
    threshold_gains,
)
from lpmodels.choquet.models.likelihood import Likelihood
from lpmodels.choquet.models.problem import ChoquetProblem, Formulation, Solution
from lpmodels.choquet.models.sets.observed import Observed
from lpmodels.choquet.models.term_search import TermPrices
from lpmodels.common.progress import report
from lpmodels.core.proof import CUT_SHORT
from lpmodels.kernels.newton import minimise
from lpmodels.kernels.threads import one_blas_thread
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.driver import generate_columns
from lpmodels.solvers.generation.rounds import MasterSolution, Outcome, Priced, Pricer, Round
from lpmodels.solvers.result import Status

_GAP = 1e-9  # per unit of weight; far inside the certificate's, since the last steps are cheap
_SEARCH_GAP = 3e-8  # the same where each of them takes an exact search
_FEW_TERMS = 60  # below this, more steps cost less than the rounds around them
_STEPS = 4  # in a round of so few terms
_MOST_IDLE_ROUNDS = 300  # without a new term; by then gamma is only creeping towards infinity
_SLOPE = 1e-12  # per unit of weight; a gentler one counts as 0
_QUADRATIC = 1e6  # the penalty's factor, per unit of the objective, so as not to drown the loss
_NEARLY_MET = 0.1  # of the objective: once the violation costs less, the multipliers are updated


def accepts(formulation: Formulation) -> bool:
    """Mixtures of terms, the values of level sets, and any linear program. The rest needs its
    Pyomo model."""
    capacities = formulation.capacities
    known = capacities.mixes_terms(formulation.k) or isinstance(capacities, Observed)
    return formulation.margin is None and (known or not formulation.smooth)


def prove(
    problem: ChoquetProblem,
    solution: Solution,
    otherwise: Status,
    iterations: int = 0,
    *,
    clock: Clock | None = None,
) -> Fit:
    """``certify`` for a point from anywhere. Without derivatives, it takes a search for duals."""
    bound = None
    if not problem.formulation.smooth:
        bound = descend(problem, solution, clock or Clock(None), None, _GAP, "bnb")[2]
    return certify(problem, solution, otherwise, iterations, bound=bound, clock=clock)


def fit_newton(
    problem: ChoquetProblem,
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
    fit = certify(problem, solution, unproven, len(outcome.history), bound=bound, clock=clock)
    timed_out = fit.status == Status.STALLED and clock.expired  # during the proof
    status = Status.TIME_LIMIT if timed_out else fit.status
    return replace(fit, status=status, history=outcome.history)


def descend(
    problem: ChoquetProblem,
    start: Solution,
    clock: Clock,
    max_iter: int | None,
    gap: float,
    pricing: str | None,
) -> tuple[Solution, Outcome, float | None]:
    """Newton's steps, until the bound is within ``gap`` per unit of weight.

    The last result is the bound, where proving it again would take another exact search.
    A loss without derivatives takes the simplex method in their place.
    """
    master: Chain | MixtureMaster | AbsoluteErrorMaster
    pricer: Pricer
    if isinstance(problem.capacities, Observed) and not problem.levels.ordered_within(clock):
        return start, Outcome(status=Status.TIME_LIMIT, solution=None, bound=0, history=()), 0.0
    if not problem.formulation.smooth:
        master = pricer = AbsoluteErrorMaster(problem, start, pricing)
    elif isinstance(problem.capacities, Observed):
        master = pricer = Chain(problem, start)
    else:
        master = MixtureMaster(problem, start)
        pairwise = problem.formulation.pairwise
        pricer = PairPricer(problem) if pairwise else MinMaxPricer(problem, pricing)
    with one_blas_thread():
        outcome = generate_columns(
            master,
            pricer,
            gap=0.0,
            absolute_gap=gap * problem.loss_unit,
            time_limit=clock.left,
            max_iter=max_iter,
            callback=report_round,
        )
    if isinstance(master, AbsoluteErrorMaster):
        return master.solution(), outcome, max(outcome.bound, 0.0)
    # With statements, these duals belong to the point before its repair. verify has only the
    # repaired point, so the bound that is claimed must be derived from that one.
    if isinstance(master, Chain) or problem.formulation.pairwise or problem.formulation.knowledge:
        return master.solution(), outcome, None
    return master.solution(), outcome, max(outcome.bound, master.latest_bound)


def _gap(problem: ChoquetProblem) -> float:
    return _GAP if problem.formulation.pairwise else _SEARCH_GAP


@dataclass(frozen=True, eq=False)
class _Penalised:
    """The likelihood of the first ``count`` scores, and half the squares of the rest, shifted."""

    likelihood: Likelihood
    count: int
    shift: np.ndarray

    def value(self, scores: np.ndarray) -> float:
        violation = scores[self.count :] - self.shift
        return self.likelihood.value(scores[: self.count]) + float(violation @ violation) / 2

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        slopes, curvatures = self.likelihood.derivatives(scores[: self.count])
        violation = scores[self.count :] - self.shift
        return np.append(slopes, violation), np.append(curvatures, np.ones(len(violation)))


class MixtureMaster:
    """The likelihood over some terms. ``point`` is the best mixture so far, and its rises."""

    maximize = False

    def __init__(self, problem: ChoquetProblem, start: Solution) -> None:
        self.problem, self.point = problem, as_mixture(problem, start)
        self.latest_bound, self._idle = 0.0, 0
        self._criteria = np.ascontiguousarray(problem.X.T)
        self._sqrt_factor = self._sqrt_factor_at(problem.loss_unit)
        self._shift = np.zeros(len(problem.formulation.knowledge.statements))

    def _sqrt_factor_at(self, objective: float) -> float:
        return (_QUADRATIC * objective) ** 0.5 / self.problem.score_unit

    def solution(self) -> Solution:
        return as_solution(self.problem, *self.point)

    def solve(self, time_limit: float | None) -> MasterSolution:
        """New multipliers take one more descent, since the bound feels the least violation."""
        shift, found = self._shift, self._descend(time_limit)
        return found if np.array_equal(shift, self._shift) else self._descend(time_limit)

    def _descend(self, time_limit: float | None) -> MasterSolution:
        """A few Newton steps. Free thresholds, then slacks, follow the terms at no cost."""
        problem, (mixture, rises) = self.problem, self.point
        count, shifts, weights = len(mixture), problem.shifts, list(mixture.values())
        moving, scores = count + problem.cuts * problem.free_threshold, shifts.shape[1]
        G = self._sqrt_factor * problem.formulation.knowledge.rows(mixture)
        columns = np.zeros((moving + len(G), scores + len(G)))
        for j, term in enumerate(mixture):
            columns[j, :scores] = problem.to_scores(term.values(self._criteria))
            if term.cut is not None:
                columns[j, :scores] += shifts[term.cut]
        columns[count:moving, :scores] = shifts[: moving - count]
        columns[:count, scores:], columns[moving:, scores:] = G.T, -np.eye(len(G))
        order, shift = np.arange(len(columns)), self._shift / self._sqrt_factor
        descent = minimise(
            columns.T,
            _Penalised(problem.likelihood, scores, shift) if len(G) else problem.likelihood,
            np.append(problem.prices(mixture), np.zeros(len(columns) - count)),
            np.concatenate([weights, rises[: moving - count], np.maximum(G @ weights - shift, 0)]),
            free=(count <= order) & (order < moving),
            tolerance=_SLOPE * problem.gain_unit,
            time_limit=time_limit,
            max_iter=_STEPS if problem.formulation.pairwise and count < _FEW_TERMS else 1,
        )
        mixture = dict(zip(mixture, descent.w[:count].tolist(), strict=True))
        self.point = mixture, descent.w[count:moving] if problem.free_threshold else rises
        objective, unfinished = descent.objective, descent.status == Status.ITERATION_LIMIT
        u, slopes = (
            dual_point(problem, -descent.row_gradients[:scores]),
            descent.row_gradients[scores:],
        )
        self.multipliers = np.maximum(-self._sqrt_factor * slopes, 0)
        if len(G):  # a violation is charged at twice its multiplier, which is more than it gains
            cost = float(np.maximum(-slopes, 0) @ np.abs(G @ descent.w[:count]))
            objective += 2 * cost - float(slopes @ slopes) / 2
            if cost <= _NEARLY_MET * objective:
                self._shift = self.multipliers
                unfinished = unfinished or cost > _GAP / 10 * problem.loss_unit
        provisional = unfinished and self._idle < _MOST_IDLE_ROUNDS
        duals = Duals(
            u=u,
            prices=TermPrices.of(problem, problem.to_rows(u), self.multipliers),
            of_cut=threshold_gains(problem, u),
            cost=problem.penalty,
            used=[term for term, weight in mixture.items() if weight > 0],
            settled=not provisional,
        )
        self._sqrt_factor = min(self._sqrt_factor, self._sqrt_factor_at(descent.objective))
        return MasterSolution(objective=objective, duals=duals, provisional=provisional)

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        """The driver keeps the best bound of all rounds. One that uses the dual tolerance assumes
        that this gamma is the optimum's, so it is given only once it closes the gap."""
        problem, u, gain = self.problem, solution.duals.u, max(priced.bounds)
        self.latest_bound = lower_bound(problem, u, gain, gamma=sum(self.point[0].values()))
        closed = solution.objective - self.latest_bound <= _gap(problem) * problem.loss_unit
        return self.latest_bound if closed else strict_bound(problem, u, gain)

    def add(self, columns: Sequence[Term]) -> int:
        mixture, rises = self.point
        used = {term: weight for term, weight in mixture.items() if weight > 0}
        self.point = dict.fromkeys(columns, 0.0) | used, rises
        added = sum(term not in mixture for term in columns)
        self._idle = 0 if added else self._idle + 1
        return added


def as_solution(
    problem: ChoquetProblem, mixture: Mapping[Term, float], rises: np.ndarray
) -> Solution:
    """The mixture, with each threshold's further rise over the one before it."""
    weights: dict[Term, float] = defaultdict(float)
    rises = rises.copy()
    for term, weight in mixture.items():
        if term.cut is not None:
            rises[term.cut] += weight
        weights[Term(term.members, term.maximum)] += weight
    return problem.solution(weights, rises.cumsum())


def as_mixture(problem: ChoquetProblem, solution: Solution) -> tuple[dict[Term, float], np.ndarray]:
    """The inverse of ``as_solution``. The rises are 0 unless the threshold is free."""
    weights: dict[tuple[Subset, bool], float] = defaultdict(float)
    for (T, maximum, _), share in solution.capacity._terms.items():
        w = solution.gamma * share
        weights[T, maximum or w < 0] += abs(w)  # -min(x_i, x_j) = max(x_i, x_j) - x_i - x_j
        for i in T if w < 0 else ():
            weights[(i,), False] += w
    rises = np.diff(solution.b, prepend=0.0)
    left = [] if problem.free_threshold else rises.tolist()
    mixture: dict[Term, float] = {}
    for (T, maximum), weight in weights.items():
        for cut, rise in enumerate(left):
            shifted = mixture[Term(T, maximum, cut)] = max(min(weight, rise), 0.0)
            left[cut], weight = rise - shifted, weight - shifted
        mixture[Term(T, maximum, None)] = weight
    used = {term: weight for term, weight in mixture.items() if weight > 0}
    return used, rises * problem.free_threshold


def report_round(latest: Round) -> None:
    report(f"Round {latest.round}: objective {latest.objective:.6g}, bound {latest.bound:.6g}")
