"""The terms that would improve a mixture."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from lpmodels.choquet.capacity.terms import Term, term_count
from lpmodels.choquet.models.bound import DUAL_TOLERANCE
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.term_search import (
    BestTerms,
    BooleanSearch,
    TermPrices,
    TermSearch,
    extreme_gains,
)
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.rounds import Priced

_TERMS_A_ROUND = 50  # or one for each criterion, if that is more
_QUICK = 30_000_000  # cells that an exact search reads as soon as the heuristic would end


@dataclass(frozen=True, kw_only=True, eq=False)
class TermDuals:
    """What a master tells its pricer. A term improves it if the term's gain at these ``prices``,
    plus that of its thresholds, exceeds ``cost``. ``settled`` says that the master is solved."""

    u: np.ndarray
    prices: TermPrices
    of_cut: dict[int | None, float]
    cost: float
    used: Collection[Term]
    settled: bool


class PairPricer:
    """Finds the terms of one or two criteria that gain more from the residuals than the penalty."""

    def __init__(self, problem: ChoquetProblem) -> None:
        self._problem = problem

    def price(self, duals: TermDuals, time_limit: float | None) -> Priced:
        problem, count = self._problem, len(self._problem.names)
        gains = extreme_gains(problem.X, duals.prices.u, problem.formulation.k).ravel()
        best, of_cut = {}, duals.of_cut
        ranked = np.argsort(-gains, kind="stable")[: max(_TERMS_A_ROUND, count)]
        for index in ranked[gains[ranked] + max(of_cut.values()) > problem.penalty].tolist():
            i, j = divmod(index, count)
            members = tuple(sorted({i, j}))
            best[Term(members, maximum=i > j)] = float(gains[index])  # as extreme_gains has it
        return _priced(duals, best, float(gains.max()))


class MinMaxPricer:
    """Terms of any size: a heuristic while it finds some, then the exact search ``pricing``.

    With None, a large search stays heuristic, and its "bound" is only the best gain that it saw.
    """

    def __init__(self, problem: ChoquetProblem, pricing: str | None) -> None:
        self._problem, self._proves = problem, pricing is not None
        if pricing is None or pricing == "bnb":
            cells = term_count(len(problem.names), problem.formulation.k) * len(problem.X)
            self._search, self._quick = TermSearch(problem), cells <= _QUICK
        else:
            self._search, self._quick = BooleanSearch(problem, pricing), False

    def price(self, duals: TermDuals, time_limit: float | None) -> Priced:
        problem, clock = self._problem, Clock(time_limit)
        threshold = duals.cost - max(duals.of_cut.values())
        finds = BestTerms(threshold, max(_TERMS_A_ROUND, len(problem.names)))
        sides = list(self._search.sides(duals.prices))
        if self._quick:
            for side in sides:
                self._search.prove(side, finds, clock)
            return _priced(duals, finds.gains, finds.bound)

        for side in sides:
            self._search.guess(side, duals.used, finds)
        if self._proves:
            new = finds.gains.keys() - {term._replace(cut=None) for term in duals.used}
            gaining = finds.best - threshold > DUAL_TOLERANCE * problem.gain_unit
            if gaining and (new or not duals.settled):
                clock = Clock(0)  # the master has work to do, so the root's bound is enough
            for side in sides:
                self._search.prove(side, finds, clock)
        return _priced(duals, finds.gains, finds.bound)


def _priced(duals: TermDuals, gains: dict[Term, float], bound: float) -> Priced:
    """The best term comes with every cut, so that all thresholds can move in one step."""
    of_cut = duals.of_cut
    best_cut, *other_cuts = sorted(of_cut, key=lambda cut: -of_cut[cut])
    candidates = [(term, best_cut) for term in gains]
    if gains:
        best_term = next(iter(gains))
        candidates += [(best_term, cut) for cut in other_cuts]
    columns = [
        Term(term.members, term.maximum, cut)
        for term, cut in candidates
        if gains[term] + of_cut[cut] > duals.cost
    ]
    return Priced(columns=columns, bounds=[bound + of_cut[best_cut]])
