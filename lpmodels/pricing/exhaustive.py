"""The search of every conjunction, by the sweeps of ``kernels.sweep``."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lpmodels.kernels.conjunction_kernels import Bins
from lpmodels.kernels.histograms import Terms
from lpmodels.kernels.sweep import NONE, histogram_of, stages_of, sweep
from lpmodels.kernels.threads import in_threads, threads_for
from lpmodels.pricing.finds import Finds
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.clock import Clock

SWEPT = 3  # the literals that one sweep adds
_NEAR = 0.1  # it also lists what comes within this share of its charge


def sweep_work(table: BinaryTable, degree: int) -> float:
    """Roughly the steps of one exhaustive search, each of about a nanosecond."""
    attributes, literals, swept = len(table.widths), 2 * len(table.names), min(degree, SWEPT)
    rows = 2.0 * table.rows * math.comb(attributes + degree - 1, degree)
    rows *= (literals / max(attributes, 1) / 2) ** (degree - swept)
    return rows + math.comb(literals + degree - 1, degree)


@dataclass(frozen=True, kw_only=True, eq=False)
class ExhaustiveSearch:
    """Of the conjunctions of up to ``degree`` literals. ``rows`` has their weights and shares."""

    table: BinaryTable
    bins: Bins
    rows: np.ndarray
    terms: Terms
    floor: float
    degree: int
    clock: Clock

    def finds(self) -> Finds:
        """Many that are near the floor or above it. Unless time runs out, the best is one."""
        parts = [Finds.none()]
        for prefix, inside in self._prefixes((), np.flatnonzero(self.rows.any(axis=1))):
            if self.clock.expired:
                break
            parts += _Sweeps(self, prefix, inside).finds()
        return Finds.joined(parts)

    def _prefixes(
        self, prefix: tuple[int, ...], inside: np.ndarray
    ) -> Iterator[tuple[tuple[int, ...], np.ndarray]]:
        """The first literals of the longer conjunctions, and the rows that they cover."""
        yield prefix, inside
        if len(prefix) + SWEPT < self.degree:
            for literal in range(prefix[-1] + 1 if prefix else 0, 2 * len(self.table.names)):
                fewer = inside[self.table.holds(literal)[inside]]
                most = np.abs(self.rows[fewer, 0]).sum() / self.terms.narrow**0.5
                if len(fewer) < len(inside) and most > self.floor:
                    yield from self._prefixes((*prefix, literal), fewer)


class _Sweeps:
    """Those that add three literals to a prefix, or up to three to none."""

    def __init__(
        self, search: ExhaustiveSearch, prefix: tuple[int, ...], inside: np.ndarray
    ) -> None:
        self._search, self._prefix, self._inside = search, prefix, inside
        self._bins = search.bins._replace(codes=search.bins.codes.take(inside, axis=0))
        self._rows, allowed = search.rows.take(inside, axis=0), search.terms.allowed
        signs = np.all(allowed[:, prefix], axis=1, keepdims=True)
        self._terms = search.terms._replace(allowed=allowed & signs)
        self._wholes: dict[int, np.ndarray] = {}

    def finds(self) -> list[Finds]:
        table, degree, prefix = self._search.table, self._search.degree, self._prefix
        attributes = len(table.widths)
        singles, pairs = (NONE, range(NONE, 0)), (NONE, range(attributes))
        calls = [] if prefix else [singles, pairs][:degree]
        if degree >= SWEPT:
            later = range(table.attribute[prefix[-1] >> 1] if prefix else 0, attributes)
            self._wholes = {b: histogram_of(self._bins, self._rows, b) for b in later}
            calls += [(a, range(a, attributes)) for a in later]
        work = sweep_work(table, min(degree, SWEPT)) * len(self._rows) / table.rows
        return in_threads(self._best, calls, threads_for(work))

    def _best(self, a: int, seconds: range) -> Finds:
        """With a literal of a, one of each of the ``seconds`` in turn, and a last one."""
        search, bins, rows = self._search, self._bins, self._rows
        table, known, stages = search.table, len(rows), None
        entries = 2 * len(table.names) if NONE in seconds else table.widths.max()
        if a != NONE:
            own = table.bins[a, self._inside].astype(np.int16)
            order, sizes = own.argsort(kind="stable"), np.bincount(own, None, table.widths[a] + 2)
            bins, rows = bins._replace(codes=bins.codes.take(order, axis=0)), rows.take(order, 0)
            known, stages = known - int(sizes[-1]), stages_of(bins, a, sizes)
            entries = len(stages)

        cost = self._terms.cost * (len(self._prefix) + 1 + (a != NONE) + (NONE not in seconds))
        least = (1 - _NEAR) * max(search.floor + cost, 0)
        squares = np.full((len(seconds), entries), least**2)
        found = np.full((len(seconds), entries, SWEPT + 1), NONE)
        for at, b in enumerate(seconds):
            if search.clock.expired:
                break
            whole = self._wholes[b] if b in self._wholes else histogram_of(bins, rows, b)
            sweep(bins, rows, known, stages, b, whole, self._terms, squares[at], found[at])

        hits = found[..., SWEPT] != NONE
        prefixes = np.tile(np.array(self._prefix, int), (hits.sum(), 1))
        literals = np.hstack([prefixes, found[hits, :SWEPT]])
        return Finds(np.sqrt(squares[hits]) - cost, found[hits, SWEPT], literals)
