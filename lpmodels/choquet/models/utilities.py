"""The joint problem of a capacity and a utility for each criterion. It is not convex.

    min  loss(gamma C(u(x)), b) + penalty gamma + pull/2 sum_ij (d_ij - q_ij)^2 / q_ij
    s.t. u_i(x) = sum_j d_ij s_ij(x),   sum_j d_ij = 1,   d >= 0,   the capacity's own rows

Segment j of criterion i lies between two knots, and s_ij(x) is the share of it that x has passed.
Over it the utility rises by d_ij, and the quantile scale by q_ij.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.solvers.result import Status


@dataclass(frozen=True, eq=False)
class Segments:
    """Each criterion's knots on the quantile scale, from 0 to 1, in the order of preference.

    A vector of rises has an entry for each segment, criterion by criterion.
    """

    knots: Sequence[np.ndarray]

    @cached_property
    def owners(self) -> np.ndarray:
        """The criterion of each segment."""
        return np.repeat(np.arange(len(self.knots)), [len(each) - 1 for each in self.knots])

    @cached_property
    def quantile_rises(self) -> np.ndarray:
        """q."""
        return np.concatenate([np.diff(each) for each in self.knots])

    def passed(self, X: np.ndarray, which: np.ndarray) -> np.ndarray:
        """s, with a column for each of these segments, of rows on the quantile scale."""
        starts = np.concatenate([each[:-1] for each in self.knots])[which]
        return ((X[:, self.owners[which]] - starts) / self.quantile_rises[which]).clip(0, 1)

    def heights(self, rises: np.ndarray) -> list[np.ndarray]:
        """Each utility at its knots, from exactly 0 to exactly 1."""
        sums = (np.append(0.0, rises[self.owners == i].cumsum()) for i in range(len(self.knots)))
        return [each / each[-1] for each in sums]

    def utilities(self, X: np.ndarray, rises: np.ndarray) -> np.ndarray:
        """u, of rows on the quantile scale."""
        return np.column_stack([*map(np.interp, X.T, self.knots, self.heights(rises))])

    def distance(self, rises: np.ndarray) -> float:
        """What the objective charges for each unit of the pull."""
        return float(((rises - self.quantile_rises) ** 2 / self.quantile_rises).sum() / 2)


@dataclass(frozen=True, eq=False)
class JointProblem:
    """``quantile`` is the capacity's problem on the quantile scale."""

    quantile: ChoquetProblem
    segments: Segments
    pull: float

    def at(self, rises: np.ndarray) -> ChoquetProblem:
        """The capacity's convex problem for these utilities."""
        return replace(self.quantile, X=self.segments.utilities(self.quantile.X, rises))

    def charge(self, rises: np.ndarray) -> float:
        """The pull's part of the objective. An infinite pull charges nothing at the start."""
        distance = self.segments.distance(rises)
        return self.pull * distance if distance else 0.0


@dataclass(frozen=True, kw_only=True, eq=False)
class Learned:
    """How the search for the utilities ended. A loaded model has no ``joint`` and no ``rises``."""

    pull: float
    status: Status
    joint: JointProblem | None = None
    rises: np.ndarray | None = None
