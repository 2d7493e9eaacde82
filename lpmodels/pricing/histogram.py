"""Pricing on histograms, for both signs at once: a beam search, and an exhaustive one.

They take a charge that follows coverage, and no condition on purity. With many rows, the bounds of
``bnb`` prune next to nothing, and valuing every conjunction in bulk is far quicker.
"""

import math
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from lpmodels.pricing.conjunction import Conjunction, conjunction_of, literals_of
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.pricing.problem import Admissible
from lpmodels.pricing.table import BinaryTable
from solvers.clock import Clock
from solvers.column_generation import Priced
from solvers.native.histograms import Terms, add_rows, extend, packed, sweep

_RESTARTS = 60  # parents taken from the rules in use, in one round
_BEAM = 12  # conjunctions that are extended in each step
_CHILDREN = 3  # of one parent
_MOST_FINDS = 60
_SWEPT = 3  # the literals that one sweep adds

Literals = tuple[int, ...]
Finds = dict[tuple[int, ...], tuple[float, int, Literals]]  # a value, 1 if it lowers, the literals


def sweep_work(table: BinaryTable, degree: int) -> float:
    """Roughly the steps of one exhaustive search, each of about a nanosecond."""
    attributes, literals, swept = len(table.widths), 2 * len(table.names), min(degree, _SWEPT)
    rows = 2 * table.rows * math.comb(attributes + degree - 1, degree)
    rows *= (literals / max(attributes, 1) / 2) ** (degree - swept)
    return rows + math.comb(literals + degree - 1, degree)


class HistogramPricer:
    """``price`` is exact up to ``degree`` literals, which by default is all that are allowed."""

    def __init__(
        self,
        table: BinaryTable,
        limits: Mapping[int, Admissible],
        discount: float,
        degree: int | None = None,
    ) -> None:
        self._table, self._bins, self._discount = table, table.encoded(), discount
        self._limits, literals = limits, 2 * len(table.names)
        mass = np.ones(table.rows) if limits[1].mass is None else limits[1].mass
        self._shares, self._longest = mass / mass.sum(), limits[1].max_degree or literals
        self._degree = min(literals, self._longest if degree is None else degree)
        self._random, self._attribute = np.random.default_rng(0), table.attribute.tolist()

    def _terms(self, prices: Prices) -> Terms:
        allowed = np.zeros((2, 2 * len(self._table.names)), bool)
        for sign in prices.floors:
            own = self._limits[sign].literals
            allowed[int(sign < 0)] = True if own is None else own
        least = self._limits[1].min_coverage - 1e-9 / self._table.rows
        return Terms((1 - self._discount) ** 2, float(prices.literal_cost), least, allowed)

    def guess(self, prices: Prices, rules: Iterable[Conjunction]) -> Priced:
        """Add a literal to the best conjunctions so far, or swap one, starting also from ``rules``.

        The bounds are the best value found, and so prove nothing.
        """
        table, terms = self._table, self._terms(prices)
        rows, unit = packed(prices.weights, self._shares)
        whole = np.zeros(len(table.names) + 2 * len(table.widths), np.int64)
        add_rows(self._bins.codes, rows, np.arange(table.rows, dtype=np.uint32), whole)
        restarts = list(dict.fromkeys(x for c in rules for x in self._parents(literals_of(c))))
        chosen = self._random.permutation(len(restarts))[:_RESTARTS]
        parents, finds = list(dict.fromkeys([(), *(restarts[at] for at in chosen)])), Finds()
        seen = set(parents)
        for _ in range(min(self._longest, 2 * _SWEPT) + 1):
            padded = np.full((len(parents), max(map(len, parents))), -1, np.int32)
            for at, parent in enumerate(parents):
                padded[at, : len(parent)] = parent
            values, choices = extend(self._bins, table.bins, rows, whole, unit, padded, terms)
            for at, best in enumerate(np.argsort(-values, axis=1)[:, :_CHILDREN].tolist()):
                for a in best[: len(best) if parents[at] else 0] or np.argsort(-values[at])[:_BEAM]:
                    literal, lowers = divmod(int(choices[at, a]), 2)
                    self._record(finds, values[at, a], lowers, (*parents[at], literal))
            parents = []
            for _, _, literals in sorted(finds.values(), reverse=True):
                parents += [x for x in self._parents(literals) if not (x in seen or seen.add(x))]
                if len(parents) >= _BEAM:
                    break
            if not parents:
                break
        found = self._priced(prices, finds, -math.inf)
        admitted = found.columns
        if terms.least_share > 0:  # fixed point may round a share up to the limit
            admitted = [x for x in admitted if self._limits[x.sign].admit(x.conjunction, table)]
        return Priced(columns=admitted, bounds=found.bounds)

    def _parents(self, literals: Literals) -> Iterator[Literals]:
        if len(literals) < self._longest:
            yield literals
        for at in range(len(literals)):
            yield literals[:at] + literals[at + 1 :]

    def _record(self, finds: Finds, value: float, lowers: int, literals: Iterable[int]) -> None:
        """Of conjunctions that differ only in their thresholds, the best is kept."""
        kinds: dict[int, int] = {}
        for literal in sorted(literals):
            a = self._attribute[literal >> 1]
            kind = ~(2 * a + (literal & 1)) if self._table.ordered[a] else literal
            kinds[kind] = kinds.get(kind, literal) if literal & 1 else literal  # the tighter
        key = (lowers, *sorted(kinds))
        if value > finds.get(key, (-math.inf,))[0]:
            finds[key] = value, lowers, tuple(sorted(kinds.values()))

    def price(self, duals: Prices, time_limit: float | None) -> Priced:
        """Value every conjunction. If time runs out, the bound is that of covering any rows."""
        clock, terms, finds = Clock(time_limit), self._terms(duals), Finds()
        floor, rows = min(duals.floors.values()), np.column_stack([duals.weights, self._shares])
        for prefix, inside in self._prefixes((), np.flatnonzero(rows.any(axis=1)), floor, rows):
            signs = terms.allowed[:, list(prefix)].all(axis=1)
            for bins, own, starts, a, b in self._sweeps(prefix, inside, rows):
                if clock.expired:
                    most = np.abs(duals.weights).sum() / (1 - self._discount)
                    return self._priced(duals, finds, float(most))
                best, found = np.array([floor], float), np.full(4, -1)
                degree = len(prefix) + 1 + (a >= 0) + (b >= 0)
                sweep(bins, own, starts, a, b, degree, signs, terms, best, found)
                if found[3] >= 0:
                    literals = [*prefix, *(x for x in found[:3].tolist() if x >= 0)]
                    self._record(finds, best[0], int(found[3]), literals)
        return self._priced(duals, finds, floor)

    def _prefixes(
        self, prefix: Literals, inside: np.ndarray, floor: float, rows: np.ndarray
    ) -> Iterator[tuple[Literals, np.ndarray]]:
        """The first literals of the longer conjunctions, and the rows that they cover."""
        yield prefix, inside
        if len(prefix) + _SWEPT < self._degree:
            for literal in range(prefix[-1] + 1 if prefix else 0, 2 * len(self._table.names)):
                fewer = inside[self._table.holds(literal)[inside]]
                most = np.abs(rows[fewer, 0]).sum() / (1 - self._discount)
                if len(fewer) < len(inside) and most > floor:
                    yield from self._prefixes((*prefix, literal), fewer, floor, rows)

    def _sweeps(self, prefix: Literals, inside: np.ndarray, rows: np.ndarray) -> Iterator[tuple]:
        """The first arguments of ``sweep``. After a prefix, it always adds three literals."""
        table, attributes = self._table, len(self._table.widths)
        if not prefix and self._degree:
            bins = self._bins._replace(codes=self._bins.codes[inside])
            own, starts = rows[inside], np.array([0, len(inside)])
            for b in range(-1, attributes if self._degree > 1 else 0):
                yield bins, own, starts, -1, b
        first = self._attribute[prefix[-1] >> 1] if prefix else 0
        for a in range(first, attributes if self._degree >= _SWEPT else 0):
            own_bins = table.bins[a, inside]
            order = inside[np.argsort(own_bins.astype(np.int16), kind="stable")]
            starts = np.append(0, np.bincount(own_bins, minlength=table.widths[a] + 1).cumsum())
            bins, own = self._bins._replace(codes=self._bins.codes[order]), rows[order]
            for b in range(a, attributes):
                yield bins, own, starts, a, b

    def _priced(self, prices: Prices, finds: Finds, least: float) -> Priced:
        best = sorted(finds.values(), reverse=True)[:_MOST_FINDS]
        columns = [
            Column(1 - 2 * lowers, conjunction_of(literals))
            for value, lowers, literals in best
            if value > prices.floors[1 - 2 * lowers]
        ]
        bound = max(least, best[0][0]) if best else least
        return Priced(columns=columns, bounds=[max(bound, x) for x in prices.floors.values()])
