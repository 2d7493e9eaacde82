"""Pricing on histograms, for both signs at once: a beam search, and an exhaustive one.

They take a charge that follows coverage, and no condition on purity. With many rows, the bounds of
``bnb`` prune next to nothing, and valuing every conjunction in bulk is far quicker.
"""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from lpmodels.kernels.histograms import Terms, add_rows, extend, packed
from lpmodels.pricing.conjunction import (
    NO_LITERAL,
    Conjunction,
    conjunction_of,
    literal_matrix,
    literals_of,
)
from lpmodels.pricing.exhaustive import SWEPT, ExhaustiveSearch
from lpmodels.pricing.finds import Finds, Likeness, stacked
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.pricing.problem import Admissible
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.rounds import Priced

_LEAST_WIDTH, _MOST_WIDTH = 32, 200  # conjunctions that are extended in a step
_COLUMNS = 3  # that a round may add, for each of those
_CHILDREN = 2  # of one parent
_MOST_WAITING = 2000


class HistogramPricer:
    """``price`` is exact up to ``degree`` literals, which by default is all that are allowed.

    With ``relative``, a bound is that of one literal that exceeds its charge in the same ratio.
    """

    relative = False

    def __init__(
        self,
        table: BinaryTable,
        limits: Mapping[int, Admissible],
        discount: float,
        degree: int | None = None,
    ) -> None:
        self._table, self._bins, self._discount = table, table.encoded(), discount
        if len(table.names) + 2 * len(table.widths) < 2**16:  # memory's speed is the limit
            self._bins = self._bins._replace(codes=self._bins.codes.astype(np.uint16))
        self._likeness = Likeness(table)
        self._limits, literals = limits, 2 * len(table.names)
        mass = np.ones(table.rows) if limits[1].mass is None else limits[1].mass
        self._shares, self._longest = mass / mass.sum(), limits[1].max_degree or literals
        self._degree = min(literals, self._longest if degree is None else degree)
        self._waiting, self._width = literal_matrix([]), _LEAST_WIDTH
        self._random = np.random.default_rng(0)

    def _terms(self, prices: Prices) -> Terms:
        allowed = np.zeros((2, 2 * len(self._table.names) + 1), bool)
        for sign in prices.floors:
            own = self._limits[sign].literals
            allowed[int(sign < 0)] = True if own is None else np.append(own, True)
        least = self._limits[1].min_coverage - 1e-9 / self._table.rows
        return Terms((1.0 - self._discount) ** 2, float(prices.literal_cost), least, allowed)

    def guess(self, prices: Prices, rules: Iterable[Conjunction]) -> Priced:
        """Add a literal to the best conjunctions so far, or swap one, starting also from ``rules``.

        The bounds are the best value found, and so prove nothing.
        """
        table, terms = self._table, self._terms(prices)
        rows, unit = packed(prices.weights, self._shares)
        whole = np.zeros(len(table.names) + 2 * len(table.widths), np.int64)
        add_rows(self._bins.codes, rows, np.arange(table.rows, dtype=np.uint32), len(rows), whole)
        restarts = [c for c in rules if type(c) is Conjunction]
        self._width = width = min(max(len(restarts) // 3, _LEAST_WIDTH), _MOST_WIDTH)
        drawn = self._random.permutation(len(restarts))[: width // 2].tolist()
        own = literal_matrix([(), *(literals_of(restarts[at]) for at in drawn)])
        starts = stacked(own, self._waiting[: width // 2])
        self._waiting = self._waiting[width // 2 :]

        parents, seen = self._likeness.parents(starts, self._longest, np.zeros(0, np.int64))
        finds = Finds.none()
        for _ in range(min(self._longest, 2 * SWEPT) + 1):
            if not len(parents):
                break
            children = self._children(parents, rows, whole, unit, terms)
            finds = self._likeness.best_of_each(Finds.joined([finds, children]))
            parents, seen = self._likeness.parents(finds.literals, self._longest, seen, width)
        found = self._priced(prices, finds, -math.inf)
        admitted = found.columns
        if terms.least_share > 0:  # fixed point may round a share up to the limit
            admitted = [x for x in admitted if self._limits[x.sign].admit(x.conjunction, table)]
        return Priced(columns=admitted, bounds=found.bounds)

    def _children(
        self, parents: np.ndarray, rows: np.ndarray, whole: np.ndarray, unit: float, terms: Terms
    ) -> Finds:
        """Each parent with its best further literals. The empty one has more than the others."""
        signs = np.ascontiguousarray(terms.allowed[:, parents].all(axis=2).T)
        words, degrees = (
            self._table.words_of_literals(parents),
            1 + (parents != NO_LITERAL).sum(axis=1),
        )
        values, choices = extend(self._bins, words, signs, rows, whole, terms)
        ranked = np.argsort(-values, axis=1, kind="stable")
        wanted = np.arange(values.shape[1]) < np.where(degrees > 1, _CHILDREN, self._width)[:, None]
        parent, rank = np.nonzero(wanted)
        attribute = ranked[parent, rank]
        value, choice = values[parent, attribute], choices[parent, attribute]
        children = Finds(
            unit * value - terms.cost * degrees[parent],
            choice & 1,
            np.column_stack([parents[parent], choice >> 1]),
        )
        return self._likeness.simplified(children.take(value > 0))

    def price(self, duals: Prices, time_limit: float | None) -> Priced:
        """Value every conjunction. If time runs out, the bound is that of covering any rows."""
        clock, floor = Clock(time_limit), min(duals.floors.values())
        finds = ExhaustiveSearch(
            table=self._table,
            bins=self._bins,
            rows=np.column_stack([duals.weights, self._shares]),
            terms=self._terms(duals),
            floor=floor,
            degree=self._degree,
            clock=clock,
        ).finds()
        if clock.expired:
            floor = float(np.abs(duals.weights).sum() / (1 - self._discount))
        return self._priced(duals, self._likeness.simplified(finds), floor)

    def _priced(self, prices: Prices, finds: Finds, least: float) -> Priced:
        """The finds that are not taken are kept for the next beam search to start from."""
        floor, cost = min(prices.floors.values()), prices.literal_cost
        values = finds.values
        if self.relative and floor + cost:
            values = floor + (values - floor) * (floor + cost) / (floor + cost * finds.degrees)
        bound = float(values.max(initial=least))
        best = self._likeness.best_of_each(finds)
        columns = [
            Column(1 - 2 * lowers, conjunction_of([x for x in literals if x != NO_LITERAL]))
            for value, lowers, literals in zip(
                *(x[: _COLUMNS * self._width].tolist() for x in best), strict=True
            )
            if value > prices.floors[1 - 2 * lowers]
        ]
        self._waiting = stacked(best.literals[len(columns) :], self._waiting)[:_MOST_WAITING]
        return Priced(columns=columns, bounds=[max(bound, x) for x in prices.floors.values()])
