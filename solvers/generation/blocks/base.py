"""What the master asks of a pricing problem."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.columns import Column, Prices
from lpmodels.solvers.generation.tree.decisions import BoxCount, Decision, NodeLimits, Pair


class Found(NamedTuple):
    """Promising columns, the best first, and a proven bound on any column's gain."""

    columns: list[Column]
    bound: float


class Block(ABC):
    """One pricing problem, which stands for up to ``most`` identical blocks of the model.

    ``lower``, ``upper`` and ``integer`` describe the variables on which the tree can branch.
    """

    least, most = 0.0, math.inf  # limits on the sum of its columns' values
    least_cost = -math.inf  # of a column
    whole_costs = False
    branches = True  # whether the tree can split any fractional solution of it
    takes_bounds = True  # whether it can price within bounds on its variables
    may_idle = False  # whether the point 0 is one of its own, and adds nothing to the master
    mixes = False  # whether a mean of its points that is whole where it must be is a point of it

    def __init__(self, lower: np.ndarray, upper: np.ndarray, integer: np.ndarray) -> None:
        self.lower, self.upper, self.integer = lower, upper, integer
        self.paired = np.zeros(len(lower), bool)  # binaries that at most one column need have
        self.number, self.span = 0, slice(0, len(lower))  # its place among the blocks' limits
        self.pairs: list[Pair] = []
        self.boxes: list[tuple[int, BoxCount]] = []  # each with its place in ``Prices.boxes``
        self.decisions: tuple[Hashable, ...] = ()  # as a user's pricer sees them
        self.heuristics: list[Callable[[Prices, Clock], list[Column]]] = []
        self.needs_points = False  # which a heuristic's columns may lack

    def restrict(self, limits: NodeLimits) -> None:
        """Price and judge columns within a node's limits from now on."""
        self.lower, self.upper = limits.lower[self.span], limits.upper[self.span]
        self.pairs = [pair for pair in limits.pairs if pair.block == self.number]
        self.boxes = [(k, box) for k, box in enumerate(limits.boxes) if box.block == self.number]

    def allows(self, columns: Sequence[Column]) -> np.ndarray:
        """Whether each column is within the node's limits."""
        known = [at for at, column in enumerate(columns) if column.point is not None]
        if len(known) < len(columns):
            allowed = np.full(len(columns), not self.needs_points)
            allowed[known] = self.allows([columns[at] for at in known]) if known else False
            return allowed
        points = np.array([column.point for column in columns])
        allowed = ((points >= self.lower - 1e-9) & (points <= self.upper + 1e-9)).all(axis=1)
        for pair in self.pairs:
            allowed &= pair.allows(points)
        for at in np.flatnonzero([column.ray for column in columns]):
            limits = np.r_[self.upper[points[at] > 0], self.lower[points[at] < 0]]
            allowed[at] = np.isinf(limits).all()
        return allowed

    @abstractmethod
    def price(self, prices: Prices, enough: float, clock: Clock) -> Found:
        """Seek the column of the greatest gain. One that gains more than ``enough`` improves."""

    def listed(self, prices: Prices, within: float, clock: Clock) -> list[Column] | None:
        """Every column whose gain is at least ``-within``, or None if they cannot be listed."""
        return None

    def own_branches(self, values: Mapping[Column, float]) -> list[Decision]:
        """A decision for each child, if the block has a branching rule of its own."""
        return []

    def column(self, point: np.ndarray, ray: bool = False) -> Column:
        """The column of these values of the block's variables."""
        raise NotImplementedError
