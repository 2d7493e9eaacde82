"""Branching decisions, and the limits to which a node's decisions add up."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Protocol, Self

import numpy as np

from lpmodels.solvers.generation.columns import Column


@dataclass(kw_only=True, eq=False)
class NodeLimits:
    """What a solution may be at one node of the tree.

    ``lower`` and ``upper`` bound the master's own variables, and then each block's in any one of
    its columns. The values of a block's columns sum to between ``least`` and ``most``.
    """

    lower: np.ndarray
    upper: np.ndarray
    least: np.ndarray
    most: np.ndarray
    pairs: list["Pair"] = field(default_factory=list)
    boxes: list["BoxCount"] = field(default_factory=list)
    rules: list["OwnRule"] = field(default_factory=list)
    taken: np.ndarray  # what the ``fixed`` columns add to each row
    fixed: dict[Column, float] = field(default_factory=dict)  # in a dive; no longer in the limits

    def copy(self) -> Self:
        return replace(self, **{name: part.copy() for name, part in vars(self).items()})


class Decision(Protocol):
    def apply(self, limits: NodeLimits) -> None:
        """Narrow the limits."""


@dataclass(frozen=True, eq=False)
class Bounds:
    """On some variables, by their positions in the limits."""

    variables: np.ndarray | int
    lower: np.ndarray | float = -np.inf
    upper: np.ndarray | float = np.inf

    def apply(self, limits: NodeLimits) -> None:
        at = self.variables
        limits.lower[at] = np.maximum(limits.lower[at], self.lower)
        limits.upper[at] = np.minimum(limits.upper[at], self.upper)


@dataclass(frozen=True, eq=False)
class Count:
    """On the sum of the values of a block's columns."""

    block: np.ndarray | int
    least: float = 0.0
    most: float = np.inf

    def apply(self, limits: NodeLimits) -> None:
        limits.least[self.block] = np.maximum(limits.least[self.block], self.least)
        limits.most[self.block] = np.minimum(limits.most[self.block], self.most)


@dataclass(frozen=True)
class Pair:
    """Ryan and Foster's (1981): two binaries are equal in each column, or never both 1."""

    block: int
    first: int
    second: int
    together: bool

    def apply(self, limits: NodeLimits) -> None:
        limits.pairs.append(self)

    def allows(self, points: np.ndarray) -> np.ndarray:
        first, second = points[..., self.first], points[..., self.second]
        return first == second if self.together else first * second == 0


@dataclass(frozen=True, eq=False)
class BoxCount:
    """Vanderbeck's (2000): a row on the number of a block's columns that lie in a box.

    The box is ``lower <= point[variables] <= upper``.
    """

    block: int
    variables: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    least: float = 0.0
    most: float = np.inf

    def apply(self, limits: NodeLimits) -> None:
        limits.boxes.append(self)

    def contains(self, points: np.ndarray) -> np.ndarray:
        values = points[..., self.variables]
        return np.asarray(((values >= self.lower) & (values <= self.upper)).all(axis=-1))

    def counts(self, column: Column) -> bool:
        if column.block != self.block or column.ray or column.point is None:
            return False
        return bool(self.contains(column.point))


@dataclass(frozen=True)
class OwnRule:
    """A decision of a user's pricer, which only that pricer understands."""

    block: int
    decision: Hashable

    def apply(self, limits: NodeLimits) -> None:
        limits.rules.append(self)


@dataclass(frozen=True)
class Fix:
    """A dive takes so much of a column for good, and goes on with the rest of the problem."""

    column: Column
    amount: float

    def apply(self, limits: NodeLimits) -> None:
        column, block = self.column, self.column.block
        limits.fixed[column] = limits.fixed.get(column, 0.0) + self.amount
        limits.taken[column.rows] += self.amount * column.coefficients
        limits.least[block] = max(limits.least[block] - self.amount, 0.0)
        limits.most[block] -= self.amount
