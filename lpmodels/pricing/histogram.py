"""Pricing on histograms, for both signs at once: a beam search, and an exhaustive one.

They take a charge that follows coverage, and no condition on purity. With many rows, the bounds of
``bnb`` prune next to nothing, and valuing every conjunction in bulk is far quicker.
"""

import math
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from lpmodels.kernels.histograms import Terms, add_rows, extend, packed, sweep
from lpmodels.pricing.conjunction import Conjunction, conjunction_of, literals_of
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.pricing.problem import Admissible
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.rounds import Priced

_LEAST_WIDTH, _MOST_WIDTH = 32, 200  # conjunctions that are extended in a step, and columns a round
_CHILDREN = 2  # of one parent
_NEAR, _MOST_WAITING = 0.1, 2000  # a sweep also lists what comes within this share of its charge
_SWEPT = 3  # the literals that one sweep adds

Literals = tuple[int, ...]
Finds = dict[tuple[int, ...], tuple[float, int, Literals]]  # a value, 1 if it lowers, the literals


def sweep_work(table: BinaryTable, degree: int) -> float:
    """Roughly the steps of one exhaustive search, each of about a nanosecond."""
    attributes, literals, swept = len(table.widths), 2 * len(table.names), min(degree, _SWEPT)
    rows = 2.0 * table.rows * math.comb(attributes + degree - 1, degree)
    rows *= (literals / max(attributes, 1) / 2) ** (degree - swept)
    return rows + math.comb(literals + degree - 1, degree)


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
        self._by_attribute = table.bins.astype(np.int16)
        self._limits, literals = limits, 2 * len(table.names)
        mass = np.ones(table.rows) if limits[1].mass is None else limits[1].mass
        self._shares, self._longest = mass / mass.sum(), limits[1].max_degree or literals
        self._degree = min(literals, self._longest if degree is None else degree)
        self._waiting, self._width, self._ordered = (
            list[Literals](),
            _LEAST_WIDTH,
            table.ordered.tolist(),
        )
        self._random, self._attribute = np.random.default_rng(0), table.attribute.tolist()

    def _terms(self, prices: Prices) -> Terms:
        allowed = np.zeros((2, 2 * len(self._table.names)), bool)
        for sign in prices.floors:
            own = self._limits[sign].literals
            allowed[int(sign < 0)] = True if own is None else own
        least = self._limits[1].min_coverage - 1e-9 / self._table.rows
        return Terms((1.0 - self._discount) ** 2, float(prices.literal_cost), least, allowed)

    def guess(self, prices: Prices, rules: Iterable[Conjunction]) -> Priced:
        """Add a literal to the best conjunctions so far, or swap one, starting also from ``rules``.

        The bounds are the best value found, and so prove nothing.
        """
        table, terms = self._table, self._terms(prices)
        rows, unit = packed(prices.weights, self._shares)
        whole = np.zeros(len(table.names) + 2 * len(table.widths), np.int64)
        add_rows(self._bins.codes, rows, np.arange(table.rows, dtype=np.uint32), whole)
        restarts = [literals_of(c) for c in rules if isinstance(c, Conjunction)]
        self._width = width = int(np.clip(len(restarts) // 3, _LEAST_WIDTH, _MOST_WIDTH))
        restarts = [restarts[at] for at in self._random.permutation(len(restarts))[: width // 2]]
        restarts += self._waiting[: width // 2]
        del self._waiting[: width // 2]
        parents = list(dict.fromkeys([(), *(x for c in restarts for x in self._parents(c))]))
        finds = Finds()
        seen = set(parents)
        for _ in range(min(self._longest, 2 * _SWEPT) + 1):
            padded = np.full((len(parents), max(map(len, parents))), -1, np.int32)
            for at, parent in enumerate(parents):
                padded[at, : len(parent)] = parent
            values, choices = extend(
                self._bins, self._by_attribute, rows, whole, unit, padded, terms
            )
            ranked = np.argsort(-values, axis=1)
            for parent, best, value, choice in zip(parents, ranked, values, choices, strict=True):
                for a in best[: _CHILDREN if parent else width].tolist():
                    literal, lowers = divmod(int(choice[a]), 2)
                    self._record(finds, float(value[a]), lowers, (*parent, literal))
            parents = []
            for _, _, literals in sorted(finds.values(), reverse=True):
                parents += [x for x in self._parents(literals) if x not in seen]
                seen.update(self._parents(literals))
                if len(parents) >= width:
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
            kind = ~(2 * a + (literal & 1)) if self._ordered[a] else literal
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
                degree = len(prefix) + 1 + (a >= 0) + (b >= 0)
                least = floor - _NEAR * (floor + terms.cost * degree)
                slots = self._table.widths[a] if a >= 0 else 1
                best, found = np.full(slots, least), np.full((slots, 4), -1)
                sweep(bins, own, starts, a, b, degree, signs, terms, best, found)
                for value, (*path, lowers) in zip(best.tolist(), found.tolist(), strict=True):
                    if lowers >= 0:
                        self._record(finds, value, lowers, [*prefix, *(x for x in path if x >= 0)])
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
            own_bins = self._by_attribute[a, inside]
            order = inside[np.argsort(own_bins, kind="stable")]
            starts = np.append(0, np.bincount(own_bins, minlength=table.widths[a] + 1).cumsum())
            bins, own = self._bins._replace(codes=self._bins.codes[order]), rows[order]
            for b in range(a, attributes):
                yield bins, own, starts, a, b

    def _priced(self, prices: Prices, finds: Finds, least: float) -> Priced:
        """The finds that are not taken are kept for the next beam search to start from."""
        floor, cost = min(prices.floors.values()), prices.literal_cost
        best = sorted(finds.values(), reverse=True)
        columns = [
            Column(1 - 2 * lowers, conjunction_of(literals))
            for value, lowers, literals in best[: self._width]
            if value > prices.floors[1 - 2 * lowers]
        ]
        self._waiting = [literals for _, _, literals in best[len(columns) :]] + self._waiting
        del self._waiting[_MOST_WAITING:]
        values = (
            floor + (value - floor) * (floor + cost) / (floor + cost * len(literals))
            if self.relative and floor + cost
            else value
            for value, _, literals in best
        )
        bound = max(least, max(values, default=least))
        return Priced(columns=columns, bounds=[max(bound, x) for x in prices.floors.values()])
