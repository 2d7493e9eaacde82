"""The terms that would improve a mixture."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from lpmodels.choquet.gains import extreme_gains, threshold_gains
from lpmodels.choquet.optimality import DUAL_TOLERANCE
from lpmodels.choquet.problem import Problem
from lpmodels.choquet.search import BooleanSearch, Finds, TermSearch, search_work
from lpmodels.choquet.terms import Term
from solvers.clock import Clock
from solvers.column_generation import Priced

_TERMS_A_ROUND = 50  # or one for each criterion, if that is more
_QUICK = 30_000_000  # cells that an exact search reads as soon as the heuristic would end


@dataclass(frozen=True, kw_only=True, eq=False)
class Duals:
    """The residuals, each statement's multiplier, the terms in use, and whether Newton is done."""

    u: np.ndarray
    multipliers: np.ndarray
    used: Collection[Term]
    settled: bool


class PairPricer:
    """Finds the terms of one or two criteria that gain more from the residuals than the penalty."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def price(self, duals: Duals, time_limit: float | None) -> Priced:
        problem, count = self._problem, len(self._problem.names)
        gains = extreme_gains(problem.X, duals.u[: len(problem.X)], problem.formulation.k).ravel()
        best, of_cut = {}, threshold_gains(problem, duals.u)
        ranked = np.argsort(-gains, kind="stable")[: max(_TERMS_A_ROUND, count)]
        for index in ranked[gains[ranked] + max(of_cut.values()) > problem.penalty].tolist():
            i, j = divmod(index, count)
            best[Term((i,) if i == j else (min(i, j), max(i, j)), i > j)] = float(gains[index])
        return _priced(problem, of_cut, best, float(gains.max()))


class TermPricer:
    """Terms of any size: a heuristic while it finds some, then the exact search ``pricing``.

    With None, a large search stays heuristic, and its "bound" is only the best gain that it saw.
    """

    def __init__(self, problem: Problem, pricing: str | None) -> None:
        self._problem, self._proves = problem, pricing is not None
        if pricing is None or pricing == "bnb":
            self._search, self._quick = TermSearch(problem), search_work(problem) <= _QUICK
        else:
            self._search, self._quick = BooleanSearch(problem, pricing), False

    def price(self, duals: Duals, time_limit: float | None) -> Priced:
        problem, clock = self._problem, Clock(time_limit)
        of_cut = threshold_gains(problem, duals.u)
        floor = problem.penalty - max(of_cut.values())
        finds = Finds(floor, max(_TERMS_A_ROUND, len(problem.names)))
        sides = list(self._search.sides(duals.u, duals.multipliers))
        for side in () if self._quick else sides:
            self._search.guess(side, duals.used, finds)
        new = finds.gains.keys() - {term._replace(cut=None) for term in duals.used}
        gaining = finds.best - floor > DUAL_TOLERANCE * problem.weight
        if self._quick or (self._proves and not (gaining and (new or not duals.settled))):
            for side in sides:
                self._search.prove(side, finds, clock)
        elif self._proves:
            for side in sides:
                self._search.prove(side, finds, Clock(0))  # the root's bound
        return _priced(problem, of_cut, finds.gains, finds.bound)


def _priced(
    problem: Problem, of_cut: dict[int | None, float], gains: dict[Term, float], bound: float
) -> Priced:
    """The best term comes with every cut, so that all thresholds can move in one step."""
    cuts, terms = sorted(of_cut, key=lambda cut: -of_cut[cut]), list(gains)
    pairs = [(term, cuts[0]) for term in terms] + [(t, cut) for t in terms[:1] for cut in cuts[1:]]
    columns = [t._replace(cut=cut) for t, cut in pairs if gains[t] + of_cut[cut] > problem.penalty]
    return Priced(columns=columns, bounds=[bound + of_cut[cuts[0]]])
