"""A user's own pricer as a block."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.blocks.base import Block, Found
from lpmodels.solvers.generation.columns import Column, Prices
from lpmodels.solvers.generation.model_master import MasterRows
from lpmodels.solvers.generation.pricer import Pricer, RyanFoster
from lpmodels.solvers.generation.rounds import Priced, is_heuristic
from lpmodels.solvers.generation.tree.decisions import Decision, NodeLimits, OwnRule
from lpmodels.solvers.result import SolverError

_ROUNDING = 1e-5  # of a column's terms, by which its gain may pass the pricer's bound


class CustomBlock(Block):
    """Under Ryan and Foster's rule, a column's point says which rows it enters."""

    takes_bounds = False

    def __init__(self, pricer: Any, rows: MasterRows) -> None:
        self._pricer, self._rows, self._name = pricer, rows, type(pricer).__name__
        size = len(rows.rows) if _trait(pricer, "ryan_foster") else 0
        super().__init__(np.zeros(size), np.ones(size), np.zeros(size, bool))
        self.most = checked_most(_trait(pricer, "most"))
        self.least_cost = min(rows.sign * end for end in _trait(pricer, "cost_range"))
        self.whole_costs = bool(_trait(pricer, "whole_costs"))
        self._own_rule = getattr(type(pricer), "branch", Pricer.branch) is not Pricer.branch
        self.branches = self._own_rule or size > 0
        self._rules: list[Any] = []
        if size:
            self.paired = rows.at_most_one()
            if self.paired.sum() < 2:
                raise ValueError(
                    f"{self._name} sets ryan_foster, which needs rows that allow at most 1. "
                    "State the rows as == 1 or <= 1."
                )

    def restrict(self, limits: NodeLimits) -> None:
        super().restrict(limits)
        self._rules = [rule.decision for rule in limits.rules if rule.block == self.number]
        rows = self._rows.rows
        pairs = (RyanFoster(rows[p.first], rows[p.second], p.together) for p in self.pairs)
        self.decisions = (*pairs, *self._rules)

    def allows(self, columns: Sequence[Column]) -> np.ndarray:
        allowed = super().allows(columns)
        for at in np.flatnonzero(allowed).tolist() if self._rules else ():
            allowed[at] = all(self._pricer.allows(columns[at].given, d) for d in self._rules)
        return allowed

    def price(self, prices: Prices, enough: float, clock: Clock) -> Found:
        priced = self._pricer.price(self._rows.duals(prices, self.decisions), clock.left)
        columns = [self.adopted(given) for given in columns_of(priced)]
        if is_heuristic(self._pricer):
            return Found(columns, math.inf)
        if self.decisions and columns and not (allowed := self.allows(columns)).all():
            raise ValueError(
                f"{self._name} gave the column {columns[allowed.argmin()].key!r}, which the "
                "branching decisions forbid. Its price must obey duals.decisions."
            )
        return Found(columns, checked_bound(self._name, priced, columns, prices))

    def listed(self, prices: Prices, within: float, clock: Clock) -> list[Column] | None:
        if not hasattr(self._pricer, "listed"):
            return None
        found = self._pricer.listed(self._rows.duals(prices, self.decisions), within, clock.left)
        return None if found is None else [self.adopted(given) for given in found]

    def own_branches(self, values: Mapping[Column, float]) -> list[Decision]:
        if not self._own_rule:
            return []
        used = {column.given: float(value) for column, value in values.items()}
        decisions = list(self._pricer.branch(used) or ())
        for decision in decisions:
            if all(self._pricer.allows(given, decision) for given in used):
                raise ValueError(
                    f"{self._name}.branch gave the decision {decision!r}, which forbids none of "
                    "the columns in use. The tree would never end."
                )
        return [OwnRule(self.number, decision) for decision in decisions]

    def adopted(self, given: Any) -> Column:
        """A ``ModelColumn`` as a column of this block."""
        column = self._rows.column(given, self.number)
        column.point = np.zeros(len(self.integer))
        if len(column.point):
            column.point[column.rows] = 1.0
            self.paired[column.rows[column.coefficients < 1]] = False  # two might share that row
        return column


def _trait(pricer: Any, name: str) -> Any:
    """A pricer need not derive from ``Pricer``."""
    return getattr(pricer, name, getattr(Pricer, name))


def columns_of(priced: Any) -> Sequence[Any]:
    if not hasattr(priced, "columns"):
        raise ValueError(
            f"price must return Priced(columns=[...], bounds=[...]), not {type(priced).__name__}."
        )
    return priced.columns


def checked_bound(name: str, priced: Priced, columns: Sequence[Column], prices: Prices) -> float:
    """The named pricer's one bound. One that its own column beats would give a false proof."""
    if np.shape(priced.bounds) != (1,) or math.isnan(priced.bounds[0]):
        raise ValueError(
            "A pricer for a ModelMaster must give one bound, on a column's gain, as bounds=[gain]."
        )
    bound, largest_price = float(priced.bounds[0]), np.abs(prices.rows).max(initial=0.0)
    for column in columns:
        size = largest_price * (1 + np.abs(column.coefficients).sum())
        size += prices.cost_weight * abs(column.cost)
        if (gain := prices.gain(column)) > bound + _ROUNDING * (1 + size):
            phase = "" if prices.cost_weight else " This is phase 1, in which cost_weight is 0."
            raise SolverError(
                f"{name} gave the bound {bound:.9g}, but its column {column.key!r} gains "
                f"{gain:.9g}. The bound is on the greatest gain, which is "
                f"duals.of(rows) @ coefficients - duals.cost_weight * cost.{phase}"
            )
    return bound


def checked_most(most: Any) -> float:
    """Infinite if there is no limit."""
    if most is not None and (
        isinstance(most, bool) or not isinstance(most, Real) or not float(most) > 0
    ):
        raise ValueError(f"most must be None or a number above 0, not {most!r}.")
    return math.inf if most is None else float(most)
