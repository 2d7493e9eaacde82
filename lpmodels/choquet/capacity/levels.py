"""RankedTable of criteria as weighted Boolean rows: their level sets.

With a row's sorted values v, C(x) = sum_l (v_l - v_{l-1}) mu({i: x_i >= v_l}).
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from lpmodels.choquet.capacity.mobius import Subset
from lpmodels.kernels.inclusion import covering_pairs
from lpmodels.solvers.clock import Clock

_SLICE = 1000  # sets that are put in order between looks at the clock


@dataclass(frozen=True, eq=False)
class RowLevelSets:
    """The distinct level sets, all the criteria last. The integrals are ``heights @ mu``."""

    members: np.ndarray  # bool (sets, criteria), each set after all its subsets
    heights: sparse.csr_array  # (rows, sets)
    _pairs: list[np.ndarray] = field(default_factory=list)  # the covers, slice by slice

    @classmethod
    def of(cls, X: np.ndarray) -> Self:
        levels = np.sort(X)
        steps = np.diff(levels, prepend=0.0)
        row, level = np.nonzero(steps > 0)
        inside = (X[:, None, :] >= levels[:, :, None])[row, level]
        inside = np.vstack([inside, np.ones(X.shape[1], bool)])
        packed = np.ascontiguousarray(np.packbits(inside[:, ::-1], axis=1))
        keys = packed.view(f"V{packed.shape[1]}").ravel()
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        heights = sparse.csr_array((steps[row, level], (row, group[:-1])), (len(X), len(first)))
        return cls(inside[first], heights)

    @cached_property
    def subsets(self) -> list[Subset]:
        return [tuple(np.flatnonzero(inside).tolist()) for inside in self.members]

    @cached_property
    def masks(self) -> np.ndarray:
        return self.members @ (1 << np.arange(self.members.shape[1]))

    @cached_property
    def covers(self) -> np.ndarray:
        """The pairs (smaller, larger) from which every inclusion follows."""
        self.ordered_within(Clock())
        return np.vstack(self._pairs)

    def ordered_within(self, clock: Clock) -> bool:
        """Whether ``covers``, which takes quadratic time, could be found before the limit."""
        while (start := _SLICE * len(self._pairs)) < len(self.masks):
            if start and clock.expired:
                return False
            self._pairs.append(covering_pairs(self.masks[: start + _SLICE], start))
        return True
