"""One run on a ``ModelMaster``: its duals, its Lagrangian bound, and its idle columns.

Everything here is minimised. At prices p, let D(p) be the least value of the Lagrangian without
any generated column. At the restricted master's duals it is that master's optimum. Every solution
costs at least D(p), less each column's gain times its value. So with g a bound on the gains:

- columns that sum to at most K take at most K g off D(p);
- columns that each cost at least c > 0 give Farley's bound, in ``bounds``.

D is concave, so at a mixture of two price vectors it is at least that mixture of their values.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from lpmodels.solvers.generation.bounds import farley_bound
from lpmodels.solvers.generation.model_master import (
    Duals,
    ModelColumn,
    ModelMaster,
    ModelSolution,
    RowIndex,
    copy_of,
    entries,
)
from lpmodels.solvers.generation.model_pricer import ModelPricer, checked_most
from lpmodels.solvers.generation.restricted import FEASIBLE, Restricted, RestrictedMaster
from lpmodels.solvers.generation.rounds import MasterSolution, Priced, is_heuristic
from lpmodels.solvers.generation.smoothing import DualSmoothing
from lpmodels.solvers.model.expressions import linear_range, terms_of, whole_valued
from lpmodels.solvers.model.problem import read_problem

_SMOOTHING = 0.5  # the weight, in the prices, of those that proved the best bound
_ROUNDING = 1e-9  # of a column's terms: a smaller gain is none
_DUAL_TOLERANCE = 1e-7  # of the largest price: by which a pricer's bound may miss 0
_ZERO = 1e-9  # a column's value
_IDLE_ROUNDS = 20  # between two droppings
_KEPT_A_ROW, _KEPT = 3, 100  # columns that a master may hold before any is dropped


class Proved(NamedTuple):
    """What one round of exact pricing showed."""

    bound: float
    duals: Duals
    value: float  # at most the Lagrangian's, with the limits' rows priced too
    gains: np.ndarray  # for each pricing problem, a bound that is at least 0


@dataclass(frozen=True)
class _Sourced:
    """A pricer, whose columns come with the exact pricer that answers for them."""

    pricer: Any
    owner: Any
    heuristic: bool

    def price(self, duals: Duals, time_limit: float | None) -> Priced:
        priced = self.pricer.price(duals, time_limit)
        if not self.heuristic and (len(priced.bounds) != 1 or math.isnan(priced.bounds[0])):
            raise ValueError("A pricer for a ModelMaster must give one bound, on a column's gain.")
        return Priced(columns=[(c, self.owner) for c in priced.columns], bounds=priced.bounds)


class Relaxation:
    """The ``Master`` that the loop sees. ``problems`` has a pricer for each pricing problem."""

    def __init__(self, master: ModelMaster, pricers: Sequence[Any]) -> None:
        self.master, self.maximize, self.index = master, master.maximize, RowIndex(master.model)
        self.sign = -1.0 if self.maximize else 1.0
        self.problems = [p for p in pricers if not is_heuristic(p)] or list(pricers)
        self.pricers = [
            _Sourced(p, next((q for q in pricers[k:] if not is_heuristic(q)), p), is_heuristic(p))
            for k, p in enumerate(pricers)
        ]
        self._most = np.array([checked_most(getattr(p, "most", None)) for p in self.problems])
        self._limited = np.isfinite(self._most)
        limited = [p for p, has in zip(self.problems, self._limited, strict=True) if has]
        self._limit_row = {id(p): self.index.count + k for k, p in enumerate(limited)}
        self.pool = master._columns = self._still_valid(pricers)
        self._read_objective()
        self.restricted, self._variables = self.over(list(self.pool), relaxed=True)
        self._used, self._rounds, self._dropped_at = set[Hashable](), 0, math.inf
        self.restart()

    def _still_valid(self, pricers: Sequence[Any]) -> dict[Hashable, tuple[ModelColumn, Any]]:
        """The user's own columns, and those from earlier runs that these pricers still allow."""
        for pricer in pricers:
            if isinstance(pricer, ModelPricer):
                self.index.of(pricer._read())
        kept = {}
        for label, (column, owner) in self.master._columns.items():
            if owner is None or any(owner is pricer for pricer in self.problems):
                now = owner._renewed(column) if isinstance(owner, ModelPricer) else column
                if now is not None:
                    kept[label] = (now, owner)
        return kept

    def _read_objective(self) -> None:
        """L, each problem's c, and whether the objective is whole but for its constant."""
        own = read_problem(self.master.model)
        if not own.convex:
            raise ValueError(
                "The master is not known to be convex, so its duals would prove nothing. Use "
                "linear or convex quadratic rows and objective terms."
            )
        terms = terms_of(0 if own.objective is None else own.objective.expr)
        given = [self.sign * c.cost for c, owner in self.pool.values() if owner is None]
        ranges = [getattr(p, "cost_range", (-math.inf, math.inf)) for p in self.problems]
        self._least = (self.sign * np.array(ranges, float)).min(axis=1)
        self._floor = min(self.sign * end for end in linear_range(terms))
        if min([*given, *self._least]) < 0:
            self._floor = -math.inf
        self.offset, self.quadratic, self.nonlinear = own.offset, own.quadratic, own.nonlinear
        self.whole = (
            whole_valued(terms)
            and all(float(cost).is_integer() for cost in given)
            and all(getattr(p, "whole_costs", False) for p in self.problems)
        )

    def over(
        self, labels: Sequence[Hashable], *, relaxed: bool
    ) -> tuple[RestrictedMaster, list[Any]]:
        """A copy of the master with these columns of the pool, and its own variables."""
        limits = self._most[self._limited].tolist()
        restricted, variables = copy_of(self.master, limits, relaxed=relaxed)
        for label in labels:
            column, owner = self.pool[label]
            restricted.add(label, self.entries(column, owner)[:-1], float(column.cost))
        return restricted, variables

    def entries(self, column: ModelColumn, owner: Any) -> np.ndarray:
        dense = entries(column, self.index, len(self._limit_row))
        dense[self._limit_row.get(id(owner), -1)] = 1.0
        return dense

    def restart(self) -> None:
        """Forget the bounds, as after a change to the restricted master."""
        self.proved: Proved | None = None
        self._found: Restricted | None = None
        self._smoothing = DualSmoothing(_SMOOTHING)
        self._found_nothing = False  # at the master's own duals

    def solve(self, time_limit: float | None) -> ModelSolution | None:
        if self._found_nothing and self.restricted.warm:  # HiGHS's tolerances may hide a gain
            self.restricted.cool()
            self._found = None
        if self._found is None:
            self._found = self._solve_restricted(time_limit)
        if self._found is None:
            return None
        self._smooth_duals()
        self._found_nothing = False
        return ModelSolution(
            objective=self._found.objective if self._found.feasible else self.sign * math.inf,
            duals=self._duals,
            values=self._in_use,
            provisional=self._duals is not self._master_duals or self.restricted.warm,
            point=[x.value for x in self._variables],
        )

    def _solve_restricted(self, time_limit: float | None) -> Restricted | None:
        """Keep the optimum and its duals as those of a minimisation, which phase 1 always is."""
        if (found := self.restricted.solve(time_limit)) is None:
            return None
        sign, cost_weight = (self.sign, self.sign) if found.feasible else (1.0, 0.0)
        self._master_duals = Duals(np.append(sign * found.duals, 0.0), cost_weight, self.index)
        self._optimum = sign * found.objective
        self._in_use = {label: x for label, x in found.values.items() if x > _ZERO}
        self._drop_idle(found)
        return found

    def _smooth_duals(self) -> None:
        """Choose the duals to price, and a value that D has at least there."""
        self._duals, self._value = self._master_duals, self._optimum
        if self._smoothing.active:
            mixed = self._smoothing.smoothed(np.append(self._duals.prices, self._value))
            self._duals, self._value = replace(self._duals, prices=mixed[:-1]), float(mixed[-1])

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        duals = solution.duals
        proved = Proved(-math.inf, duals, self._value, self._gains(duals, priced))
        value, rate = self._lagrangian(proved)
        if not duals.cost_weight:  # phase 1
            infeasible = rate == 0 and value > FEASIBLE
            return self.sign * (math.inf if infeasible else -math.inf)
        value = farley_bound(value, rate, 1.0, self._floor)
        if self._smoothing.offer(np.append(duals.prices, self._value), value):
            self.proved = proved._replace(bound=value)
        return self.sign * value

    def _gains(self, duals: Duals, priced: Priced) -> np.ndarray:
        """The pricers' bounds. Once no new column gains, what is left of them is rounding."""
        gains, limits = np.maximum(np.array(priced.bounds, float), 0.0), self._limit_prices(duals)
        within_rounding = gains <= limits + _DUAL_TOLERANCE * np.abs(duals.prices).max()
        if within_rounding.any() and not any(self._new(c, p, duals) for c, p in priced.columns):
            return np.where(within_rounding, np.minimum(gains, limits), gains)
        return gains

    def reaches(self, proved: Proved, target: float) -> np.ndarray:
        """For each problem, the most reduced cost of a column in a whole solution this good."""
        value, rate = self._lagrangian(proved)
        value -= rate * (target - self._floor) if rate else 0.0
        return target - value - np.where(self._limited, proved.gains, 0.0)

    def _lagrangian(self, proved: Proved) -> tuple[float, float]:
        """D(p) less K g for the problems with a limit, and the greatest g / c of the others."""
        limited, gains = self._limited, proved.gains
        excess = (gains - self._limit_prices(proved.duals))[limited]
        value = proved.value - float(self._most[limited] @ excess)
        gaining = ~limited & (gains > 0)
        if (self._least[gaining] <= 0).any():
            return value, math.inf
        return value, float((gains[gaining] / self._least[gaining]).max(initial=0.0))

    def _limit_prices(self, duals: Duals) -> np.ndarray:
        """What each problem's limit charges for a unit of a column."""
        charges = np.zeros(len(self.problems))
        charges[self._limited] = np.maximum(-duals.prices[self.index.count : -1], 0.0)
        return charges

    def _gain(self, dense: np.ndarray, cost: float, duals: Duals) -> float:
        """It is 0 if it could be a rounding error."""
        terms, charge = dense * duals.prices, duals.cost_weight * cost
        gain = float(terms.sum() - charge)
        return gain if abs(gain) > _ROUNDING * (np.abs(terms).sum() + abs(charge)) else 0.0

    def _new(self, column: ModelColumn, owner: Any, duals: Duals) -> bool:
        """Whether the restricted master lacks this column, and it gains at these duals."""
        gain = self._gain(self.entries(column, owner), column.cost, duals)
        return gain > 0 and column.label not in self.restricted

    def add(self, columns: Sequence[tuple[ModelColumn, Any]]) -> int:
        """Take the columns that gain at the restricted master's own duals."""
        added = 0
        for column, owner in columns:
            dense = self.entries(column, owner)
            self.pool.setdefault(column.label, (column, owner))
            if self._gain(dense, column.cost, self._master_duals) > 0:
                added += self.restricted.add(column.label, dense[:-1], float(column.cost))
        self._smoothing.mispriced = not added
        if added:
            self._found = None
        self._found_nothing = not added and self._duals is self._master_duals
        return added

    def _drop_idle(self, found: Restricted) -> None:
        """Only after the objective has fallen, so that no set of columns can come back."""
        self._used.update(self._in_use)
        self._rounds += 1
        crowded = len(found.values) > _KEPT + _KEPT_A_ROW * self.index.count
        if self._rounds < _IDLE_ROUNDS:
            return
        if crowded and found.feasible and self._optimum < self._dropped_at:
            unused = (self.pool[label] for label in found.values if label not in self._used)
            idle = {
                column.label
                for column, owner in unused
                if owner is not None
                and self._gain(self.entries(column, owner), column.cost, self._master_duals) < 0
            }
            self.restricted.drop(idle)
            self._dropped_at = self._optimum - _DUAL_TOLERANCE * abs(self._optimum)
        self._used, self._rounds = set(), 0
