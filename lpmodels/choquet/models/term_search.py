"""Pricing for minima and maxima of any number of criteria.

A term gains sum_r u_r term(x_r) from the residuals u, and something from its size and indices.
As max_T(x) = 1 - min_T(1 - x), both kinds are a
search for the set T of greatest sum_r u_r min_T(x_r). That is the rule models' pricing
problem, on the rows' level sets and with positive literals only. The native search takes min in
place of "and".
"""

import heapq
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations
from typing import Any, Self

import numpy as np

from lpmodels.choquet.capacity.levels import RowLevelSets
from lpmodels.choquet.capacity.mobius import Subset
from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.models.cone import maximise
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.kernels.capped_sums import capped_sums
from lpmodels.kernels.pair_minima import pair_minima
from lpmodels.pricing.pricer import searcher
from lpmodels.pricing.problem import Admissible, PricingProblem
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.clock import Clock

_BEAM = 10  # sets of each size that the heuristic extends, besides those in use
_TERMS_AN_LP = 200  # that each linear program of ``best_mixture`` gains
_NEGLIGIBLE = 1e-10  # per unit of weight: a solver's rounding of a price that is 0


@dataclass(frozen=True, kw_only=True, eq=False)
class TermPrices:
    """What a unit of a term's weight gains: ``u`` times its values, and a ``constant``, less
    ``size_cost`` for each criterion after the first, plus the prices of its indices."""

    u: np.ndarray
    size_cost: float
    constant: float = 0.0
    shapley: np.ndarray | None = None
    interaction: np.ndarray | None = None  # symmetric; given if and only if shapley is

    @classmethod
    def of(cls, problem: ChoquetProblem, u: np.ndarray, multipliers: Any = ()) -> Self:
        """From a residual for each row of X, and a multiplier for each statement."""
        prices = cls(u=u, size_cost=problem.penalty * problem.formulation.interaction_cost)
        if not (statements := problem.formulation.knowledge.statements):
            return prices
        count, constant = len(problem.names), 0.0
        shapley, pairs = np.zeros(count), np.zeros((count, count))
        for (kind, i, j, margin), multiplier in zip(statements, multipliers, strict=True):
            constant -= multiplier * margin
            if kind == "more_important":
                shapley[[i, j]] += multiplier, -multiplier
            elif kind in ("major", "minor"):
                shapley[i] += multiplier if kind == "major" else -multiplier
            else:
                pairs[i, j] += multiplier if kind == "complements" else -multiplier
        return replace(prices, constant=constant, shapley=shapley, interaction=pairs + pairs.T)


class BestTerms:
    """The ``most`` best terms that gain more than a threshold, and a bound on any term's gain."""

    def __init__(self, threshold: float, most: int) -> None:
        self.gains: dict[Term, float] = {}
        self.best = self._open = threshold
        self._least, self._most = threshold, most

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
    """The minima or the maxima, with the prices turned so that both are minima of ``lines``."""

    maximum: bool
    lines: np.ndarray
    prices: TermPrices

    def extend(self, T: Subset, added: np.ndarray, finds: BestTerms) -> np.ndarray:
        """Offer T with each row of one or two more criteria, and return the gains."""
        p, size = self.prices, len(T) + added.shape[1]
        sets = np.empty((len(added), size), np.int64)
        sets[:, : len(T)], sets[:, len(T) :] = T, added
        gains = self._sums(T, p.u, added) + p.constant - p.size_cost * (size - 1)
        if p.shapley is not None and p.interaction is not None:
            gains += p.shapley[sets].mean(axis=1)
            for a, b in combinations(range(size), 2):
                gains += p.interaction[sets[:, a], sets[:, b]] / (size - 1)
        finds.offer(sets, self.maximum, gains)
        return gains

    def ceilings(self, T: Subset, added: np.ndarray) -> np.ndarray:
        """For each added criterion, a bound on every set that holds it, T and more."""
        p = self.prices
        of_size = max(-p.size_cost * (len(T) + 1), -p.size_cost * (len(self.lines) - 1))
        return (
            self._sums(T, np.maximum(p.u, 0), added)
            + p.constant
            + of_size
            + self.of_indices(len(T) + 2)
        )

    def of_indices(self, size: int) -> float:
        """The most that a set of this size or more, and at least 2, gains from its indices."""
        if (shapley := self.prices.shapley) is None or (pairs := self.prices.interaction) is None:
            return 0.0
        return shapley.clip(0).sum() / size + np.triu(pairs).clip(0).sum() / (size - 1)

    def _sums(self, T: Subset, u: np.ndarray, added: np.ndarray) -> np.ndarray:
        cap = Term(T).values(self.lines) if T else np.full(len(u), np.inf)
        return capped_sums(self.lines, cap, u, np.ascontiguousarray(added[:, [0, -1]]))


class TermSearch:
    """A beam search, and an exact branch and bound."""

    def __init__(self, problem: ChoquetProblem) -> None:
        self._problem = problem
        self._count, self._k = len(problem.names), problem.formulation.k
        self._lines = np.ascontiguousarray(problem.X.T), np.ascontiguousarray(1 - problem.X.T)

    def sides(self, prices: TermPrices) -> Iterator[Side]:
        yield Side(False, self._lines[0], prices)
        if self._k > 1:
            u, pairs = prices.u, None if prices.interaction is None else -prices.interaction
            turned = replace(prices, u=-u, constant=prices.constant + u.sum(), interaction=pairs)
            yield Side(True, self._lines[1], turned)

    def guess(self, side: Side, used: Collection[Term], finds: BestTerms) -> None:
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

    def prove(self, side: Side, finds: BestTerms, clock: Clock) -> None:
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
    """The exact search by a LAD pricer, on the level sets."""

    def __init__(self, problem: ChoquetProblem, solver: str) -> None:
        super().__init__(problem)
        self._solver, self._levels = solver, [RowLevelSets.of(lines.T) for lines in self._lines]

    def prove(self, side: Side, finds: BestTerms, clock: Clock) -> None:
        p, levels = side.prices, self._levels[side.maximum]
        weights, count = p.u @ levels.heights, self._count
        shapley = np.zeros(count) if p.shapley is None else p.shapley
        pairs = np.zeros((count, count)) if p.interaction is None else p.interaction
        rest = np.abs(shapley).sum() + np.abs(pairs).sum() + max(-p.size_cost, 0) * count
        if rest <= _NEGLIGIBLE * self._problem.gain_unit:
            cost = max(p.size_cost, 0.0)
            self._find(
                side, levels.members, weights, p.constant + cost + rest, self._k, cost, finds, clock
            )
            return
        # An index depends on the size of T, so each size has its own search, in which a reward for
        # each criterion fills T. And i is in T unless T covers the set of all the others.
        reward, others = np.abs(weights).sum() + rest, ~np.eye(count, dtype=bool)
        i, j = np.nonzero(np.triu(pairs))
        sets = np.vstack([others, others[i] & others[j], levels.members])
        for size in range(1, self._k + 1):
            of_one, of_two = shapley / size + reward, pairs / max(size - 1, 1)
            added = np.concatenate([-of_one - of_two.sum(axis=1), of_two[i, j], weights])
            constant = p.constant - p.size_cost * (size - 1) - reward * size
            constant += of_one.sum() + of_two[i, j].sum()
            self._find(side, sets, added, constant, size, 0.0, finds, clock)

    def _find(
        self,
        side: Side,
        sets: np.ndarray,
        weights: np.ndarray,
        constant: float,
        k: int,
        cost: float,
        finds: BestTerms,
        clock: Clock,
    ) -> None:
        """T gains the constant and the weights of the sets that hold it, less a cost a member."""
        # Every T covers the last set, whose weight lifts the threshold above a pricer's least, 0.
        # Only the empty T covers the empty set, whose weight rules it out.
        lift = max(constant - finds.best, 0.0)
        weights[-1] += lift
        request = PricingProblem(
            weights=np.append(weights, -max(weights.sum(), 0.0)),
            limits=Admissible(max_degree=k, literals=np.arange(2 * self._count) % 2 == 0),
            floor=max(finds.best - constant + lift, 0.0),
            literal_cost=cost,
        )
        table = BinaryTable.from_matrix(np.vstack([sets, np.zeros(self._count)]))
        found = searcher(table, self._solver).find(request, clock)
        for conjunction in found.values:
            if T := conjunction.ones:
                side.extend(T[:-1], np.array([T[-1:]]), finds)
        finds.leave(found.bound + constant - lift)


def extreme_gains(X: np.ndarray, u: np.ndarray, k: int) -> np.ndarray:
    """What each term gains: x_i on the diagonal, minima of two above it, and maxima below."""
    order = np.arange(X.shape[1])
    if k == 1:
        return np.where(order[:, None] == order, u @ X, -np.inf)
    of_minima = pair_minima(X, u)
    singles = of_minima.diagonal()
    return np.where(order[:, None] > order, singles[:, None] + singles - of_minima, of_minima)


def best_mixture(problem: ChoquetProblem, u: np.ndarray, clock: Clock) -> float:
    """The best term. Under statements, a linear program over the terms found sets multipliers."""
    knowledge, search = problem.formulation.knowledge, TermSearch(problem)
    terms, multipliers, bound = list(knowledge.interior), np.zeros(len(knowledge)), np.inf
    while True:
        if knowledge:
            gains = np.array([u @ t.values(problem.X.T) for t in terms])
            gains -= problem.prices(terms) - problem.penalty
            multipliers = maximise(gains, knowledge.rows(terms), np.ones(len(terms)), 0.0).duals
        finds = BestTerms(-np.inf, _TERMS_AN_LP)
        for side in search.sides(TermPrices.of(problem, u, multipliers)):
            search.prove(side, finds, clock)
        bound = min(bound, finds.bound)
        if not knowledge or clock.expired or next(iter(finds.gains)) in terms:
            return bound
        terms = list(dict.fromkeys([*terms, *finds.gains]))


@lru_cache(maxsize=128)
def _pairs(count: int) -> np.ndarray:
    return np.column_stack(np.triu_indices(count, 1))
