"""Pricing for minima and maxima of any number of criteria.

A term gains sum_r u_r term(x_r) from the residuals u, less the cost of its size, plus its slack in
each statement times that statement's multiplier. As max_T(x) = 1 - min_T(1 - x), both kinds are a
search for the set T of greatest sum_r u_r min_T(x_r). That is (S1) of the LAD slides on the rows'
level sets, with positive literals only; the native search takes min in place of "and".
"""

import heapq
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from lpmodels.choquet.levels import LevelSets
from lpmodels.choquet.mobius import Subset
from lpmodels.choquet.problem import Problem
from lpmodels.choquet.terms import Term
from lpmodels.pricing.pricer import searcher
from lpmodels.pricing.problem import Limits, Request
from lpmodels.pricing.table import BinaryTable
from solvers.clock import Clock
from solvers.native.capped_sums import capped_sums

_BEAM = 10  # sets of each size that the heuristic extends, besides those in use


class Finds:
    """The best terms above a floor, and a bound on the gain of any term."""

    def __init__(self, floor: float, most: int) -> None:
        self.gains: dict[Term, float] = {}
        self.best = self._open = floor
        self._least, self._most = floor, most

    @property
    def bound(self) -> float:
        return max(self.best, self._open)

    def leave(self, bound: float) -> None:
        """Note terms that were not searched, and gain no more than this."""
        self._open = max(self._open, bound)

    def offer(self, sets: np.ndarray, maximum: bool, gains: np.ndarray) -> None:
        above = np.flatnonzero(gains > self._least)
        if not len(above):
            return
        for s in above[np.argsort(-gains[above], kind="stable")[: self._most]]:
            T = tuple(sorted(sets[s].tolist()))
            self.gains[Term(T, maximum and len(T) > 1)] = float(gains[s])
        kept = heapq.nlargest(self._most, self.gains.items(), key=lambda find: find[1])
        self.gains, self.best = dict(kept), kept[0][1]
        self._least = kept[-1][1] if len(kept) == self._most else self._least


@dataclass(frozen=True, eq=False)
class Side:
    """The minima or the maxima: a set gains ``offset`` and the ``u`` of its lines' minimum."""

    problem: Problem
    maximum: bool
    lines: np.ndarray
    u: np.ndarray
    offset: float
    multipliers: np.ndarray

    def extend(self, T: Subset, added: np.ndarray, finds: Finds) -> np.ndarray:
        """Offer T with each row of one or two more criteria, and return the gains."""
        sets = np.empty((len(added), len(T) + added.shape[1]), np.int64)
        sets[:, : len(T)], sets[:, len(T) :] = T, added
        gains = self._sums(T, self.u, added) + self.offset - self.cost(sets.shape[1])
        statements = self.problem.formulation.knowledge.statements
        for statement, multiplier in zip(statements, self.multipliers, strict=True):
            gains += multiplier * statement.slack(sets, self.maximum)
        finds.offer(sets, self.maximum, gains)
        return gains

    def ceilings(self, T: Subset, added: np.ndarray) -> np.ndarray:
        """For each added criterion, a bound on every set that holds it, T and more."""
        of_rows = self._sums(T, np.maximum(self.u, 0), added)
        of_statements = self.multipliers.sum() / (len(T) + 1)
        return of_rows + self.offset + of_statements - self.cost(len(T) + 2)

    def cost(self, size: int) -> float:
        return self.problem.penalty * self.problem.formulation.interaction_cost * (size - 1)

    def _sums(self, T: Subset, u: np.ndarray, added: np.ndarray) -> np.ndarray:
        cap = Term(T).values(self.lines) if T else np.full(len(u), np.inf)
        return capped_sums(self.lines, cap, u, np.ascontiguousarray(added[:, [0, -1]]))


class TermSearch:
    """A beam search, and an exact branch and bound."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._count, self._k = len(problem.names), problem.formulation.k
        self._lines = np.ascontiguousarray(problem.X.T), np.ascontiguousarray(1 - problem.X.T)

    def sides(self, u: np.ndarray, multipliers: np.ndarray) -> Iterator[Side]:
        u = u[: len(self._problem.X)]
        yield Side(self._problem, False, self._lines[0], u, 0.0, multipliers)
        if self._k > 1:
            yield Side(self._problem, True, self._lines[1], -u, float(u.sum()), multipliers)

    def guess(self, side: Side, used: Collection[Term], finds: Finds) -> None:
        """Grow the best sets of each size by one criterion, and vary the terms in use by one."""
        everyone = np.arange(self._count)
        known = {t.members for t in used if t.maximum == side.maximum or len(t.members) == 1}
        known |= {T[:p] + T[p + 1 :] for T in known for p in range(len(T))}
        beam: set[Subset] = {()}
        for size in range(self._k):
            grown: dict[Subset, float] = {}
            for T in sorted(beam | {T for T in known if len(T) == size}):
                added = np.delete(everyone, T)
                gains = side.extend(T, added[:, None], finds)
                for a in np.argsort(-gains, kind="stable")[:_BEAM].tolist():
                    grown[tuple(sorted((*T, int(added[a]))))] = gains[a]
            beam = set(heapq.nlargest(_BEAM, grown, key=grown.__getitem__))

    def prove(self, side: Side, finds: Finds, clock: Clock) -> None:
        """Depth first, each set growing by later criteria. The last two sizes are one sweep."""
        pending: list[tuple[float, Subset]] = [(math.inf, ())]
        while pending:
            ceiling, T = pending.pop()
            if ceiling <= finds.best:
                continue
            if T and clock.expired:
                finds.leave(max([ceiling, *(other for other, _ in pending)]))
                return
            later = np.arange(T[-1] + 1 if T else 0, self._count)[:, None]
            side.extend(T, later, finds)
            if len(T) + 2 == self._k:
                side.extend(T, _pairs(len(later)) + later[0], finds)
            elif len(T) + 2 < self._k:
                ceilings = side.ceilings(T, later[:-1]).tolist()
                pending += zip(ceilings, [(*T, i) for i in later[:-1, 0].tolist()], strict=True)


class BooleanSearch(TermSearch):
    """The exact search by a LAD pricer, on the level sets. It knows no statements."""

    def __init__(self, problem: Problem, solver: str) -> None:
        super().__init__(problem)
        self._solver = solver

    @cached_property
    def _tables(self) -> list[tuple[LevelSets, BinaryTable]]:
        """For each side, the level sets and then the empty one."""
        levels = [LevelSets.of(lines.T) for lines in self._lines]
        empty = np.zeros(self._count)
        return [
            (each, BinaryTable.from_matrix(np.vstack([each.members, empty]))) for each in levels
        ]

    def prove(self, side: Side, finds: Finds, clock: Clock) -> None:
        levels, table = self._tables[side.maximum]
        weights, cost = side.u @ levels.heights, side.cost(2)
        # Every T covers the full set, whose weight lifts the floor above a pricer's "never", 0.
        # Only the empty T covers the empty set, whose weight rules it out.
        lift = max(side.offset + cost - finds.best, 0.0)
        weights[-1] += lift
        shift = side.offset + cost - lift
        request = Request(
            weights=np.append(weights, -max(weights.sum(), 0.0)),
            limits=Limits(max_degree=self._k, literals=np.arange(2 * self._count) % 2 == 0),
            floor=max(finds.best - shift, 0.0),
            literal_cost=cost,
        )
        found = searcher(table, self._solver).find(request, clock)
        for conjunction in found.values:
            if T := conjunction.ones:
                side.extend(T[:-1], np.array([T[-1:]]), finds)
        finds.leave(found.bound + shift)


def search_work(problem: Problem) -> int:
    """The cells of all the terms, which an exact search reads at worst."""
    return problem.formulation.terms(len(problem.names)) * len(problem.X)


@lru_cache(maxsize=128)
def _pairs(count: int) -> np.ndarray:
    return np.column_stack(np.triu_indices(count, 1))
