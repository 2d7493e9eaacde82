"""Newton's method on a mixture of minima and maxima of criteria.

This is the specialised solver that Hüllermeier and Fallah Tehrani ask for in their section 6,
extended to any order. By their (14), the problem is a logistic regression on minima and maxima of
criteria, with non-negative weights. Each round takes one Newton step on the terms in use, drops the
idle ones and adds those of steepest gradient. The same gradient gives the bound.

A statement G w >= 0 becomes a quadratic penalty on G w - s, for a slack s >= 0. The penalty's slope
is the statement's multiplier. The penalty is then shifted by it, as in the method of
multipliers, which removes the violation that a penalty alone would leave.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lpmodels.choquet.capacity.mobius import Subset
from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.engines.pricers import TermDuals
from lpmodels.choquet.models.bound import (
    dual_point,
    lower_bound,
    strict_bound,
    threshold_gains,
)
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.solution import Solution
from lpmodels.choquet.models.term_search import TermPrices
from lpmodels.kernels.newton import Descent, minimise
from lpmodels.losses.likelihood import Likelihood
from lpmodels.solvers.generation.rounds import MasterSolution, Priced
from lpmodels.solvers.result import Status

FINAL_GAP = 1e-9  # per unit of weight; far inside the certificate's, since the last steps are cheap
_SEARCH_GAP = 3e-8  # the same where each of them takes an exact search
_FEW_TERMS = 60  # below this, more steps cost less than the rounds around them
_STEPS = 4  # in a round of so few terms
_MOST_IDLE_ROUNDS = 300  # without a new term; by then gamma is only creeping towards infinity
_SLOPE = 1e-12  # per unit of weight; a gentler one counts as 0
_QUADRATIC = 1e6  # the penalty's factor, per unit of the objective, so as not to drown the loss
_NEARLY_MET = 0.1  # of the objective: once the violation costs less, the multipliers are updated


def final_gap(problem: ChoquetProblem) -> float:
    """The gap, per unit of weight, at which a fit ends."""
    return FINAL_GAP if problem.formulation.pairwise else _SEARCH_GAP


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
        self.latest_bound = 0.0
        self._idle = 0  # rounds in a row without a new term
        self._criteria = np.ascontiguousarray(problem.X.T)
        self._sqrt_factor = self._sqrt_factor_at(problem.loss_unit)
        self._shift = np.zeros(len(problem.formulation.knowledge.statements))

    def _sqrt_factor_at(self, objective: float) -> float:
        return (_QUADRATIC * objective) ** 0.5 / self.problem.score_unit

    def solution(self) -> Solution:
        return as_solution(self.problem, *self.point)

    def solve(self, time_limit: float | None) -> MasterSolution:
        """New multipliers take one more descent, since the bound feels the least violation."""
        shift = self._shift
        found = self._descend(time_limit)
        if np.array_equal(shift, self._shift):
            return found
        return self._descend(time_limit)

    def _descend(self, time_limit: float | None) -> MasterSolution:
        """A few Newton steps, and the duals at the point where they end."""
        problem = self.problem
        mixture, rises = self.point
        terms, scores = len(mixture), problem.shifts.shape[1]
        G = self._sqrt_factor * problem.formulation.knowledge.rows(mixture)

        descent = self._newton_steps(G, time_limit)
        weights = descent.w[:terms]
        mixture = dict(zip(mixture, weights.tolist(), strict=True))
        if problem.free_threshold:
            rises = descent.w[terms : terms + problem.cuts]
        self.point = mixture, rises

        objective = descent.objective
        unfinished = descent.status == Status.ITERATION_LIMIT
        slopes = descent.row_gradients[scores:]  # of the statements' penalties
        self.multipliers = np.maximum(-self._sqrt_factor * slopes, 0)
        if len(G):  # a violation is charged at twice its multiplier, which is more than it gains
            cost = float(np.maximum(-slopes, 0) @ np.abs(G @ weights))
            objective += 2 * cost - float(slopes @ slopes) / 2
            if cost <= _NEARLY_MET * objective:
                self._shift = self.multipliers
                unfinished = unfinished or cost > FINAL_GAP / 10 * problem.loss_unit
        self._sqrt_factor = min(self._sqrt_factor, self._sqrt_factor_at(descent.objective))

        provisional = unfinished and self._idle < _MOST_IDLE_ROUNDS
        u = dual_point(problem, -descent.row_gradients[:scores])
        duals = TermDuals(
            u=u,
            prices=TermPrices.of(problem, problem.to_rows(u), self.multipliers),
            of_cut=threshold_gains(problem, u),
            cost=problem.penalty,
            used=[term for term, weight in mixture.items() if weight > 0],
            settled=not provisional,
        )
        return MasterSolution(objective=objective, duals=duals, provisional=provisional)

    def _newton_steps(self, G: np.ndarray, time_limit: float | None) -> Descent:
        """The variables are the terms' weights, any free thresholds, and the statements' slacks.

        Each has a column, with an entry for each score and then one for each row of G.
        """
        problem = self.problem
        mixture, rises = self.point
        terms, scores, statements = len(mixture), problem.shifts.shape[1], len(G)
        thresholds = problem.cuts if problem.free_threshold else 0
        first_slack = terms + thresholds

        columns = np.zeros((first_slack + statements, scores + statements))
        for j, term in enumerate(mixture):
            columns[j, :scores] = problem.to_scores(term.values(self._criteria))
            if term.cut is not None:
                columns[j, :scores] += problem.shifts[term.cut]
        columns[:terms, scores:] = G.T
        columns[terms:first_slack, :scores] = problem.shifts[:thresholds]
        columns[first_slack:, scores:] = -np.eye(statements)
        free = np.zeros(len(columns), bool)
        free[terms:first_slack] = True

        weights, shift = list(mixture.values()), self._shift / self._sqrt_factor
        slacks = np.maximum(G @ weights - shift, 0)
        few_terms = problem.formulation.pairwise and terms < _FEW_TERMS
        return minimise(
            columns.T,
            _Penalised(problem.likelihood, scores, shift) if statements else problem.likelihood,
            np.append(problem.prices(mixture), np.zeros(thresholds + statements)),
            np.concatenate([weights, rises[:thresholds], slacks]),
            free=free,
            tolerance=_SLOPE * problem.gain_unit,
            time_limit=time_limit,
            max_iter=_STEPS if few_terms else 1,
        )

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        """The driver keeps the best bound of all rounds. One that uses the dual tolerance assumes
        that this gamma is the optimum's, so it is given only once it closes the gap."""
        problem, u, gain = self.problem, solution.duals.u, max(priced.bounds)
        self.latest_bound = lower_bound(problem, u, gain, gamma=sum(self.point[0].values()))
        closed = solution.objective - self.latest_bound <= final_gap(problem) * problem.loss_unit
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
        if w >= 0:
            weights[T, maximum] += w
        else:  # -min(x_i, x_j) = max(x_i, x_j) - x_i - x_j
            weights[T, True] -= w
            for i in T:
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
    return used, rises if problem.free_threshold else np.zeros(len(rises))
