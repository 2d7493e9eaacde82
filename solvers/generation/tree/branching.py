"""How a fractional solution of the master is split, with no harm to the pricing problems.

- The master's own variables, and those of a block with no twin, get bounds.
- Identical blocks take Ryan and Foster's (1981) rule where it applies. Otherwise they take
  Vanderbeck's (2000), on the number of columns in a box, which always does.
- A user's pricer may bring a rule of its own.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lpmodels.solvers.generation.blocks.base import Block
from lpmodels.solvers.generation.columns import WHOLE, Mix, fractionality
from lpmodels.solvers.generation.formulation import Formulation
from lpmodels.solvers.generation.tree.decisions import (
    Bounds,
    BoxCount,
    Count,
    Decision,
    NodeLimits,
    Pair,
)
from lpmodels.solvers.generation.tree.solutions import Values, by_block, whole_columns

DOWN, UP = 0, 1


class Branch(NamedTuple):
    """One child. If it bounds a variable: which, in which direction, and how far that moves it."""

    decisions: tuple[Decision, ...]
    move: tuple[int, int, float] | None = None


class Branching:
    """Among variables, it takes the one whose pseudocosts promise the most."""

    def __init__(self, formulation: Formulation) -> None:
        self._formulation = formulation
        self._rises = np.zeros((2, len(formulation.integer)))  # of the bound, for a unit of a move
        self._trials = np.zeros((2, len(formulation.integer)))
        self._switches = np.zeros(len(formulation.integer), bool)
        self._switches[: formulation.own] = True
        for block in formulation.linear_blocks:
            if block.search is not None and block.search.packing.switch >= 0:
                self._switches[block.span.start + block.search.packing.switch] = True

    def learn(self, move: tuple[int, int, float], rise: float) -> None:
        variable, direction, distance = move
        self._rises[direction, variable] += max(rise, 0.0) / distance
        self._trials[direction, variable] += 1

    def branches(self, mix: Mix, limits: NodeLimits) -> list[Branch] | None:
        """The children, the most promising first. None if no rule can split this solution."""
        blocks, used = self._formulation.blocks, by_block(mix)
        x = self._formulation.variables(mix, limits)
        if (fractional := np.flatnonzero(fractionality(x) * self._formulation.integer)).size:
            variable = self._most_promising(fractional, x)
            return self._on_variable(variable, x[variable], math.floor(x[variable]))
        for number, values in used.items():
            if whole_columns(blocks[number], values) is not None:
                continue
            if branches := self._on_block(blocks[number], values, limits):
                return branches
        return None

    def _most_promising(self, fractional: np.ndarray, x: np.ndarray) -> int:
        """A switch decides a whole block, so those and the master's own variables come first."""
        if self._switches[fractional].any():
            fractional = fractional[self._switches[fractional]]
        down = x[fractional] - np.floor(x[fractional])
        totals, trials = self._rises.sum(axis=1), self._trials.sum(axis=1)
        usual = np.where(totals > 0, totals / np.maximum(trials, 1), 1.0)[:, None]
        rises = (self._rises[:, fractional] + usual) / (self._trials[:, fractional] + 1)
        return int(fractional[np.argmax(rises[DOWN] * down * rises[UP] * (1 - down))])

    def _on_variable(self, variable: int, value: float, last: float) -> list[Branch]:
        """At most ``last``, or more. A block that is not used has the value 0 in all variables."""
        block = int(self._formulation.owner[variable])
        in_use: tuple[Decision, ...] = (Count(block, least=1),) if block >= 0 else ()
        down = (Bounds(variable, upper=last), *(in_use if last < 0 else ()))
        up = (Bounds(variable, lower=last + 1), *(in_use if last >= 0 else ()))
        return [
            Branch(up, (variable, UP, max(last + 1 - value, WHOLE))),
            Branch(down, (variable, DOWN, max(value - last, WHOLE))),
        ]

    def _on_block(self, block: Block, values: Values, limits: NodeLimits) -> list[Branch] | None:
        if decisions := block.own_branches(values):
            return [Branch((decision,)) for decision in decisions]
        values = {column: value for column, value in values.items() if not column.ray}
        points, amounts = (
            np.array([column.point for column in values]),
            np.array([*values.values()]),
        )
        count = float(amounts.sum())
        if len(values) and (branches := _ryan_foster(block, points, amounts)):
            return branches
        if not block.takes_bounds:
            return None
        if fractionality(count) or (
            count < 0.5 and limits.least[block.number] == 0
        ):  # or rays alone
            last = math.floor(count + WHOLE)
            counts = Count(block.number, least=last + 1), Count(block.number, most=last)
            return [Branch((each,)) for each in counts]
        if not len(values):
            return None
        if limits.most[block.number] > 1:
            return _on_box(block, points, amounts)
        differing = np.flatnonzero(block.integer & (np.ptp(points, axis=0) > 0.5))
        if not len(differing):
            return None
        own = points[:, differing[0]]
        return self._on_variable(block.span.start + differing[0], float(amounts @ own), own.min())


def _ryan_foster(block: Block, points: np.ndarray, amounts: np.ndarray) -> list[Branch] | None:
    """On two items that some columns have together, and others apart."""
    fractional = fractionality(amounts) > 0
    items = np.flatnonzero(block.paired & points[fractional].any(axis=0))
    if len(items) < 2:
        return None
    has = 1.0 * (points[:, items] != 0)
    both = has.T @ (amounts[:, None] * has)
    only_one = both.diagonal()[:, None] + both.diagonal() - 2 * both
    balance = np.triu(np.minimum(both, only_one) * (both < 1 - WHOLE), 1)
    if balance.max() <= WHOLE:
        return None
    balance = np.where(balance > WHOLE, np.minimum(both, 1 - both), 0.0)
    first, second = items[list(np.unravel_index(balance.argmax(), balance.shape))].tolist()
    return [Branch((Pair(block.number, first, second, together),)) for together in (True, False)]


def _on_box(block: Block, points: np.ndarray, amounts: np.ndarray) -> list[Branch] | None:
    """On a box of few sides that holds a fractional number of columns.

    If no one more side gives such a box, the box is narrowed to where some column is fractional.
    That ends at the latest with the columns of one integer point.
    """
    integers = np.flatnonzero(block.integer)
    distinct, groups = np.unique(points[:, integers], axis=0, return_inverse=True)
    totals = np.bincount(groups.ravel(), amounts)
    inside, lower = fractionality(totals) > 0, np.full(len(integers), -np.inf)
    while inside.sum() > 1:
        varying = np.flatnonzero(np.ptp(distinct[inside], axis=0)).tolist()
        sides = [(j, v) for j in varying for v in np.unique(distinct[inside, j])[1:].tolist()]
        halves = np.array([inside & (distinct[:, j] >= v) for j, v in sides])
        scores = fractionality(halves @ totals)
        evenness = -np.abs(halves.sum(axis=1) - inside.sum() / 2)
        chosen = int(np.argmax(scores if scores.any() else evenness))
        variable, least = sides[chosen]
        inside, lower[variable] = halves[chosen], least
        if scores.any():
            sided = np.isfinite(lower)
            box = BoxCount(
                block.number, integers[sided], lower[sided], np.full(sided.sum(), np.inf)
            )
            last = math.floor(amounts @ box.contains(points))
            return [Branch((replace(box, least=last + 1),)), Branch((replace(box, most=last),))]
    return None
