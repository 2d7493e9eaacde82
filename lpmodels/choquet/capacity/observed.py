"""A capacity that is known on some sets, and extended to the rest."""

import math
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from itertools import combinations, compress
from typing import Any, Self

import numpy as np
import pandas as pd

from lpmodels.choquet.capacity.capacity import Capacity, _positions, _subset
from lpmodels.choquet.capacity.mobius import Subset, check_enumerable, mobius_transform, subsets
from lpmodels.choquet.capacity.terms import Term
from lpmodels.common.limits import ENUMERATED, OBSERVED_CRITERIA
from lpmodels.kernels.inclusion import extensions

SAMPLES = 2000  # sets that estimate an index, where there are too many to list


class ObservedCapacity(Capacity):
    """mu(A) is the mean of the greatest known value inside A and the least one around it.

    Those are the least and the greatest monotone extensions. Criteria in no known set are idle.
    """

    def __init__(
        self, known: Mapping[Any, float], *, criteria: Iterable[Hashable] | None = None
    ) -> None:
        self._positions = _positions(known, criteria)
        pairs = sorted((float(value), _subset(A, self._positions)) for A, value in known.items())
        self._known = {T: value for value, T in pairs}
        self._used = tuple(sorted({i for T in self._known for i in T}))
        OBSERVED_CRITERIA.check(len(self._used), "The known sets hold", "Use fewer.")
        if self._known.get(self._used) != 1:
            raise ValueError("All criteria together must have the value 1.")
        self._sampled = len(self._used) > ENUMERATED.most
        self._bits = np.zeros(len(self._positions), np.int64)
        self._bits[list(self._used)] = 1 << np.arange(len(self._used))
        self._masks = np.array([self._bits[list(T)].sum() for T in self._known])
        self._values = np.array(list(self._known.values()))

    @property
    def known(self) -> dict[tuple[Any, ...], float]:
        """The known values, by tuples of names."""
        return self._named(self._known)

    def __call__(self, subset: Any) -> float:
        mask = self._bits[list(_subset(subset, self._positions))].sum(keepdims=True)
        return float(self._mu(mask)[0])

    def is_monotone(self, *, tolerance: float = 1e-9) -> bool:
        """Whether the known values are monotone, and so are those of the extension."""
        inside = extensions(self._masks, self._values, self._masks)[0]
        return bool((np.maximum(inside, 0) <= self._values + tolerance).all())

    def shapley(self) -> pd.Series:
        """Each criterion's importance: exact for at most 20 criteria, and otherwise sampled."""
        shares = np.array([self._index((i,)) for i in range(len(self._positions))])
        return pd.Series(shares / (shares.sum() or 1), index=list(self.criteria), name="shapley")

    def interaction(self, subset: Any) -> float:
        """The interaction index: exact for at most 20 criteria, and otherwise sampled."""
        return self._index(_subset(subset, self._positions))

    def interactions(self) -> pd.DataFrame:
        """The index of every pair."""
        return pd.DataFrame(self._pairs.copy(), index=list(self.criteria), columns=self.criteria)

    def __eq__(self, other: object) -> bool:
        same = isinstance(other, ObservedCapacity) and self._known == other._known
        return same and self.criteria == other.criteria  # type: ignore[attr-defined]

    def __repr__(self) -> str:
        return f"<Capacity known on {len(self._known):,} subsets of {self.criteria}>"

    def _over(self, criteria: tuple[Hashable, ...]) -> Self:
        return type(self)(self.known, criteria=criteria)

    @property
    def _terms(self) -> dict[Term, float]:  # type: ignore[override]
        """The Möbius masses, which take every subset."""
        masses = mobius_transform(self._table)
        return {
            Term(tuple(compress(self._used, inside))): float(masses[tuple(inside)])
            for inside in np.argwhere(np.abs(masses) > 1e-13)
        }

    def _integral(self, rows: np.ndarray) -> np.ndarray:
        order = np.argsort(-rows, axis=1)
        return (np.take_along_axis(rows, order, axis=1) * self._gains(order)).sum(axis=1)

    _sorted_integral = _integral

    def _parts(self, rows: np.ndarray) -> np.ndarray:
        return rows * self._partials(rows)

    def _partials(self, rows: np.ndarray) -> np.ndarray:
        """What each criterion adds to those that beat it; ties are taken in both orders."""
        falling, rising = np.argsort(-rows, kind="stable"), np.argsort(rows, kind="stable")
        gains = [
            np.take_along_axis(self._gains(order), order.argsort(axis=1), axis=1)
            for order in (falling, rising[:, ::-1])
        ]
        return np.mean(gains, axis=0)

    def _gains(self, order: np.ndarray) -> np.ndarray:
        """What each criterion adds to mu as they join in each row's order."""
        return np.diff(self._mu(self._bits[order].cumsum(axis=1)), prepend=0.0)

    def _mu(self, masks: np.ndarray) -> np.ndarray:
        asked, group = np.unique(masks, return_inverse=True)
        mu = extensions(self._masks, self._values, asked).mean(axis=0) * (asked > 0)
        return mu[group].reshape(masks.shape)

    @cached_property
    def _table(self) -> np.ndarray:
        """mu on every subset, with an axis for each criterion in use."""
        count = len(self._used)
        check_enumerable(count)
        tables = np.repeat([[0.0], [1.0]], 1 << count, axis=1)
        tables[1, 0], tables[:, self._masks] = 0.0, self._values
        for bit in range(count):
            least, greatest = tables.reshape(2, -1, 2, 1 << bit)
            np.maximum(least[:, 1], least[:, 0], out=least[:, 1])
            np.minimum(greatest[:, 0], greatest[:, 1], out=greatest[:, 0])
        return tables.mean(axis=0).reshape((2,) * count).T

    @cached_property
    def _pairs(self) -> np.ndarray:
        indices = np.zeros((len(self._positions),) * 2)
        for i, j in combinations(self._used, 2):
            indices[i, j] = indices[j, i] = self._index((i, j))
        return indices

    def _index(self, S: Subset) -> float:
        """The mean S-fold difference of mu at a set that holds each other criterion with
        probability t, for t uniform on [0, 1]."""
        if not set(S).issubset(self._used):
            return 0.0
        if self._sampled:
            rest = self._sample & ~self._bits[list(S)].sum()
            return math.fsum(
                (-1) ** (len(S) - len(L)) * self._mu(rest | self._bits[list(L)].sum()).mean()
                for L in subsets(S, len(S), least=0)
            )
        table = self._table
        for i in reversed(S):
            without, with_it = np.moveaxis(table, self._used.index(i), 0)
            table = np.asarray(with_it - without)
        count = table.ndim
        by_size = np.array([1 / ((count + 1) * math.comb(count, s)) for s in range(count + 1)])
        return float(table.ravel("K") @ by_size[self._sizes[: table.size]])

    @cached_property
    def _sizes(self) -> np.ndarray:
        """The number of bits in each mask."""
        sizes = np.zeros(1, np.int8)
        for _ in self._used:
            sizes = np.append(sizes, sizes + 1)
        return sizes

    @cached_property
    def _sample(self) -> np.ndarray:
        t = (np.arange(SAMPLES)[:, None] + 0.5) / SAMPLES
        return (np.random.default_rng(0).random((SAMPLES, len(self._bits))) < t) @ self._bits
