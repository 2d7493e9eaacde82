"""The ``bnb`` pricer: a greedy heuristic, then the compiled exact search, in slices of work."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from lpmodels.kernels.conjunction_search import Search
from lpmodels.kernels.threads import threads_for
from lpmodels.pricing.conjunction import Conjunction, conjunction_of
from lpmodels.pricing.problem import PricedConjunctions, PricingProblem
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.clock import Clock

_SLICE = 10_000_000  # steps between looks at the clock and at Ctrl-C: some milliseconds
_PARTS = 2  # of a large search. Fixed, so that the columns found do not depend on the machine
_DIVES = 4
_LISTING_SLICES = 2000  # some seconds
_MOST_FINDS = 30


def search_work(rows: int, attributes: int, literals: int, degree: float) -> float:
    """Roughly the steps of one exact search."""
    pair_work = (rows * attributes**2 + literals**2) / 2
    return pair_work * (literals / 12) ** min(max(degree - 2, 0), 8)


class BranchAndBound:
    """Solves (S1) and (S2) on one table, again and again."""

    def __init__(self, table: BinaryTable) -> None:
        self._table, self._bins = table, table.encoded()
        self._patience = 2.0  # slices that a search which may stop early gets all the same

    def find(self, request: PricingProblem, clock: Clock) -> PricedConjunctions:
        terms, _ = conditions = request.limits.conditions(self._table.rows)
        rows, literals, degree = self._scope(request, terms)
        if degree == 0:
            return PricedConjunctions({}, request.floor)
        large = search_work(len(rows), len(self._table.widths), len(literals), degree) > _SLICE
        dive = large and not len(terms)
        finds = self._dive(request, rows, literals, degree, clock) if dive else {}
        parts = _PARTS if large and degree > 1 else 1
        searches = [
            Search(
                self._bins,
                request.weights,
                rows,
                literals,
                degree=degree,
                floor=request.floor,
                cost=request.literal_cost,
                conditions=conditions,
                spread=0.0 if request.exact else 1.0,
                incumbent=max(finds.values(), default=-math.inf),
                part=part,
                parts=parts,
            )
            for part in range(parts)
        ]
        self._run(
            searches, request.floor, math.inf if request.exact or degree <= 2 else None, clock
        )
        most = 1 if request.exact else _MOST_FINDS
        for search in searches:
            finds |= {conjunction_of(path): value for value, path in search.finds(most)}
        return PricedConjunctions(_best(finds, most), max(search.bound for search in searches))

    def listed(self, request: PricingProblem, most: int, clock: Clock) -> list[Conjunction] | None:
        """Every conjunction above the floor that no shorter one dominates. None if there are more
        than ``most``, if time runs out, or if the search is too long to be worth its list."""
        conditions = request.limits.conditions(self._table.rows)
        rows, literals, degree = self._scope(request, conditions[0])
        if degree == 0:
            return []
        search = Search(
            self._bins,
            request.weights,
            rows,
            literals,
            degree=degree,
            floor=request.floor,
            cost=request.literal_cost,
            conditions=conditions,
            room=most + 1,
        )
        for _ in range(_LISTING_SLICES):
            search.advance(_SLICE)
            if search.full or clock.expired:
                break
            if search.done:
                return [conjunction_of(path) for _, path in search.finds(most)]
        return None

    def _scope(self, request: PricingProblem, terms: np.ndarray) -> tuple[Any, Any, int]:
        """The rows that count, the literals allowed, and the greatest degree of any use."""
        rows = np.flatnonzero(terms[0] if len(terms) else request.weights)
        literals = np.arange(2 * len(self._table.names), dtype=np.int32)
        if request.limits.literals is not None:
            literals = literals[request.limits.literals]
        return (
            rows,
            literals,
            int(min(len(literals), len(rows), _or_inf(request.limits.max_degree))),
        )

    def _run(
        self, searches: list[Search], floor: float, slices: float | None, clock: Clock
    ) -> None:
        """Advance the searches to their end, the time limit or, with a find in hand, ``slices``."""
        left = self._patience if slices is None else slices
        own = 1 if len(searches) == 1 or threads_for() > 1 else len(searches)  # this thread's
        with ThreadPoolExecutor(_PARTS - 1) as pool:  # starts no thread unless it is given work
            while True:
                others = [pool.submit(search.advance, _SLICE) for search in searches[own:]]
                for search in searches[:own]:
                    search.advance(_SLICE)
                for other in others:
                    other.result()
                if all(search.done for search in searches) or clock.expired:
                    return
                left -= 1
                if left <= 0 and any(
                    search.best > floor * (1 + 1e-7) + 1e-9 for search in searches
                ):
                    self._patience *= 1.3  # only a search that ends gives a useful bound
                    return

    def _dive(
        self,
        request: PricingProblem,
        rows: np.ndarray,
        literals: np.ndarray,
        degree: int,
        clock: Clock,
    ) -> dict[Conjunction, float]:
        """A beam search that adds one literal at a time to the few best conjunctions."""
        if degree <= 2:
            return {}
        beam: list[tuple[float, list[int]]] = [(-math.inf, [])]
        finds: dict[Conjunction, float] = {}
        for _ in range(degree):
            grown = []
            for value, path in beam:
                inside = rows[self._table.cover(conjunction_of(path))[rows]]
                paid = request.literal_cost * len(path)
                step = Search(
                    self._bins,
                    request.weights,
                    inside,
                    literals,
                    degree=1,
                    floor=value + paid,
                    cost=request.literal_cost,
                )
                step.advance(_SLICE)
                grown += [(gain - paid, path + more) for gain, more in step.finds(_DIVES)]
            finds |= {conjunction_of(path): value for value, path in grown if value > request.floor}
            beam = sorted(grown, reverse=True)[:_DIVES]
            if not beam or clock.expired:
                break
        return finds


def _or_inf(limit: int | None) -> float:
    return math.inf if limit is None else limit


def _best(finds: dict[Conjunction, float], most: int) -> dict[Conjunction, float]:
    return dict(sorted(finds.items(), key=lambda find: (-find[1], find[0].degree))[:most])
