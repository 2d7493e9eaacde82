"""The columns that a master holds, with their covers."""

from collections.abc import Sequence

import numpy as np

from lpmodels.lad.problem import RuleProblem, Weights
from lpmodels.pricing.pricer import Column, Prices
from solvers.native.covers import gather, spread


class ColumnPool:
    """At most one column for each sign and cover."""

    def __init__(self, problem: RuleProblem) -> None:
        self._table = problem.table
        self.columns: list[Column] = []
        self.covers = np.empty((0, problem.table.rows), bool)
        self.signs = np.empty(0)
        self._keys: list[tuple[int, bytes]] = []
        self.add(problem.start)

    def add(self, columns: Sequence[Column]) -> int:
        known, covers = set(self._keys), []
        for column in columns:
            cover = self._table.cover(column.conjunction)
            key = (column.sign, np.packbits(cover).tobytes())
            if key not in known:
                known.add(key)
                self._keys.append(key)
                self.columns.append(column)
                covers.append(cover)
        self.covers = np.vstack([self.covers, *covers])
        self.signs = np.array([column.sign for column in self.columns], float)
        return len(covers)

    def keep(self, kept: np.ndarray) -> None:
        self.columns = [self.columns[j] for j in np.flatnonzero(kept)]
        self._keys = [self._keys[j] for j in np.flatnonzero(kept)]
        self.covers, self.signs = self.covers[kept], self.signs[kept]

    def values(self, v: np.ndarray) -> np.ndarray:
        """Each column's value in its pricing problem."""
        return self.signs * gather(self.covers, v)

    def floors(self, prices: Prices) -> np.ndarray:
        """The value at which each column breaks even."""
        return np.array([prices.floors[column.sign] for column in self.columns])

    def prices(self, problem: RuleProblem, v: np.ndarray) -> Prices:
        values = self.values(v)
        return problem.prices(v, {s: values[self.signs == s].max(initial=0.0) for s in (1, -1)})

    def scores(self, weights: Weights) -> np.ndarray:
        rest = dict(weights)
        known = np.array([rest.pop(conjunction, 0.0) for _, conjunction in self.columns])
        others = sum(weight * self._table.cover(c) for c, weight in rest.items())
        return spread(self.covers, known) + others
