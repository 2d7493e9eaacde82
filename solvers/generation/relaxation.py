"""Column generation at one node: the duals to price, and the Lagrangian bound that they prove.

Everything here is minimised. At prices p, let D(p) be the least value of the Lagrangian without any
column. If no column of a block gains more than g, and their values sum to n, they take at most n g
off D(p). So D(p), less the most that each block can take within its limits, bounds the optimum.
A block with no limit needs Farley's bound.

For a linear master, D is computed from the data, so the bound rests on no solver's word. For any
other it follows from the checked optimum of the restricted master; and as D is concave, at a
mixture of two price vectors it is at least that mixture of their values.
"""

import math
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.blocks.batch import Batch
from lpmodels.solvers.generation.bounds import farley_bound
from lpmodels.solvers.generation.columns import Column, Mix, Prices
from lpmodels.solvers.generation.formulation import Formulation
from lpmodels.solvers.generation.master_lp import MasterLP, Optimum, Phase, Unbounded
from lpmodels.solvers.generation.rounds import MasterSolution, Priced, Progress, Stages
from lpmodels.solvers.generation.smoothing import AdaptiveSmoothing
from lpmodels.solvers.generation.tree.decisions import NodeLimits
from lpmodels.solvers.result import SolverError, Status

_ROUNDING = 1e-9  # of a column's terms: a smaller gain is none
_WARM_TOLERANCE, _CHECKED_TOLERANCE = 1e-7, 1e-5  # of the largest price: a dual's error
_MET = 1e-7  # an artificial variable this small leaves its row met
_UNMET = 1e-6  # a bound on phase 1 above this proves that the rows cannot be met
_ZERO = 1e-9  # a column's value
_PENALTY, _PENALTY_GROWTH, _MOST_RAISES = 2.0, 8.0, 2  # of the largest price or cost; then raised
_KEPT_A_ROW, _KEPT = 3, 50  # columns that stay when a master of twice as many is thinned


class Proved(NamedTuple):
    """The best bound at a node, and what proved it."""

    bound: float
    prices: Prices
    value: float  # of D
    gains: np.ndarray  # for each block, a bound on any column's
    lagrangian: float  # the bound without Farley's argument


class Relaxation:
    """The ``Master`` and the exact ``Pricer`` that the loop sees.

    With HiGHS, unmet rows are first charged a high penalty, which keeps the costs in view. Only if
    that fails does phase 1 decide whether they can be met.
    """

    maximize = False

    def __init__(self, formulation: Formulation) -> None:
        self.formulation, self.lp = formulation, MasterLP(formulation)
        self.limits, self.batch = formulation.root_limits(), Batch(formulation)
        self.rounds, self.added, self.pricing_seconds = 0, 0, 0.0
        guessing = any(block.heuristics for block in formulation.blocks)
        self.stages = Stages(heuristics=[_Guesses(self)] * guessing, exact=[self])
        self._smoothing, self._price_size = AdaptiveSmoothing(), 0.0
        self._least_costs = np.array([block.least_cost for block in formulation.blocks])
        self._transposed = formulation.master.A.T.tocsr()
        self.move_to(self.limits)

    def move_to(
        self, limits: NodeLimits, columns: Sequence[Column] = (), centre: Prices | None = None
    ) -> None:
        """Go on to another node, with some columns and the prices of its parent's bound."""
        lp, self.limits = self.lp, limits
        for block in self.formulation.blocks:
            block.restrict(limits)
        lp.move_to(limits)
        lp.allow(self.allows(lp.columns))
        columns = [column for column in columns if column not in lp]
        lp.add([column for column, ok in zip(columns, self.allows(columns), strict=True) if ok])

        self.proved: Proved | None = None
        self.optimum: Optimum | None = None
        self._floor = self.formulation.floor(limits)
        self._stale, self._doubted, self._raises, self._thinned_at = True, False, 0, math.inf
        self._smoothing.restart()
        self._first_prices = None
        if centre is not None and self.formulation.linear:
            boxes = np.r_[centre.boxes, np.zeros(len(limits.boxes) - len(centre.boxes))]
            self._first_prices = centre._replace(boxes=boxes)
            self._price_size = self._price_size or float(np.abs(centre.rows).max(initial=0.0))
        self._penalty = _PENALTY * (self._price_size or lp.largest_cost)
        self._phase = Phase.PENALISED if lp.warm and self._penalty else Phase.ONE

    def allows(self, columns: Sequence[Column]) -> np.ndarray:
        """Whether each column is within this node's limits."""
        by_block: dict[int, list[int]] = {}
        for at, column in enumerate(columns):
            by_block.setdefault(column.block, []).append(at)
        allowed = np.zeros(len(columns), bool)
        for number, places in by_block.items():
            if self.limits.most[number] > 0:
                block = self.formulation.blocks[number]
                allowed[places] = block.allows([columns[at] for at in places])
        return allowed

    @property
    def feasible(self) -> bool:
        """Whether the last optimum meets every row."""
        return (
            self._phase != Phase.ONE and self.optimum is not None and self.optimum.violation <= _MET
        )

    def mix(self) -> Mix:
        """The last optimum, without the fixed columns."""
        assert self.optimum is not None
        values, used = self.optimum.values, np.flatnonzero(self.optimum.values > _ZERO).tolist()
        return Mix(
            own=self.optimum.own, columns={self.lp.columns[j]: float(values[j]) for j in used}
        )

    def best_columns(self, count: int) -> list[Column]:
        """Those of the least reduced cost at the last optimum."""
        ranked = [] if self.optimum is None else self._ranked()[:count].tolist()
        return [self.lp.columns[j] for j in ranked]

    def _ranked(self) -> np.ndarray:
        assert self.optimum is not None
        known = len(self.optimum.values)
        costs = self.lp.reduced_costs(self.optimum)[:known] - (self.optimum.values > _ZERO)
        return np.argsort(costs, kind="stable")[: np.count_nonzero(costs < np.inf)]

    # The master

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        if self._first_prices is not None:  # they may prove the bound at once, with no LP
            self._prices, self._smoothed = self._first_prices, True
            self._value = self._dual_value(self._prices)
            return MasterSolution(objective=math.inf, duals=self._prices, provisional=True)
        if self._stale and not self._solve_restricted(Clock(time_limit)):
            return None
        assert self.optimum is not None
        self._choose_prices(self.optimum)
        return MasterSolution(
            objective=self.optimum.objective if self.feasible else math.inf,
            duals=self._prices,
            values=self._mix,
            provisional=self._smoothed or self._may_go_on(),
        )

    def _solve_restricted(self, clock: Clock) -> bool:
        """False if time runs out."""
        while True:
            found = self.lp.solve(self._phase, self._penalty, clock, warm=not self._doubted)
            if found == Status.TIME_LIMIT:
                return False
            if isinstance(found, Optimum) and (self._phase != Phase.ONE or found.violation > _MET):
                break
            if isinstance(found, Optimum):
                self._phase = Phase.TWO
            elif self._phase == Phase.PENALISED:
                self._phase = Phase.ONE
            elif found == Status.UNBOUNDED:
                raise Unbounded(
                    "The model is unbounded where no number has to be whole. Bound a variable, or "
                    "add a constraint."
                )
            else:
                raise SolverError("A master that phase 1 had shown feasible was called infeasible.")
        self.optimum, self._stale = found, False
        self._thin(found)
        self._mix = self.mix()
        return True

    def _thin(self, optimum: Optimum) -> None:
        """Drop idle columns, but only after the objective has fallen, so that none can cycle."""
        most = _KEPT + _KEPT_A_ROW * len(self.lp.row_lower)
        crowded = len(self.lp.columns) > 2 * most
        if crowded and self._phase != Phase.ONE and optimum.objective < self._thinned_at:
            kept = optimum.values > _ZERO
            kept[self._ranked()[:most]] = True
            self.optimum = optimum._replace(values=optimum.values[self.lp.keep(kept)])
            self._thinned_at = optimum.objective - _WARM_TOLERANCE * abs(optimum.objective)

    def _may_go_on(self) -> bool:
        """Whether a round that finds no column at the master's own duals still has a next step."""
        penalised = self._phase == Phase.PENALISED and not self.feasible
        return penalised or (self.lp.warm and not self._doubted)

    def _choose_prices(self, optimum: Optimum) -> None:
        """The master's own duals, moved towards the stability centre unless in phase 1."""
        lp, rows = self.lp, self.formulation.rows
        duals = np.where(
            np.isinf(np.where(optimum.duals > 0, lp.row_lower, lp.row_upper)), 0.0, optimum.duals
        )
        weight = 0.0 if self._phase == Phase.ONE else 1.0
        self._own_prices = Prices(duals[:rows], duals[lp.first_box :], weight)
        self._count_prices = duals[rows : lp.first_box]
        if self.formulation.linear and lp.warm and not self._doubted:
            value = math.nan  # computed below, at the prices themselves
        else:
            counts = np.where(self._count_prices > 0, self.limits.least, self.limits.most)
            priced = self._count_prices != 0
            value = optimum.objective - float(self._count_prices[priced] @ counts[priced])
        point = np.concatenate([duals[:rows], duals[lp.first_box :], [value]])
        self._smoothed = bool(weight) and self._smoothing.active
        self._direction = point[:-1]
        if self._smoothed:
            point = self._smoothing.smoothed(point)
        self._prices = Prices(point[:rows], point[rows:-1], weight)
        self._value = self._dual_value(self._prices) if math.isnan(point[-1]) else float(point[-1])

    def _dual_value(self, prices: Prices) -> float:
        """D at these prices, for a linear master."""
        lp, master, rows = self.lp, self.formulation.master, self.formulation.rows
        duals = np.concatenate([prices.rows, np.zeros(lp.first_box - rows), prices.boxes])
        priced = duals.nonzero()[0]
        value = float(duals[priced] @ np.where(duals > 0, lp.row_lower, lp.row_upper)[priced])
        value += prices.cost_weight * (master.offset + lp.fixed_cost)
        if not len(master.c):
            return value
        costs, own = prices.cost_weight * master.c, self.formulation.own
        reduced = costs - self._transposed @ prices.rows
        best = np.where(reduced > 0, self.limits.lower[:own], self.limits.upper[:own])
        noise = _WARM_TOLERANCE * (np.abs(costs) + np.abs(prices.rows).max(initial=0.0))
        counted = (reduced != 0) & (np.isfinite(best) | (np.abs(reduced) > noise))
        return value + float(reduced[counted] @ best[counted])

    # The pricer

    def price(self, duals: Prices, time_limit: float | None) -> Priced:
        clock, blocks, enough = Clock(time_limit), self.formulation.blocks, self._enough()
        self._points, bounds = self.batch.best(duals, self.limits)
        self._batched = np.isfinite(bounds)
        wanted = self._batched
        if wanted.any() and self._first_prices is None:
            wanted = wanted & (
                self.batch.gains_of(self._points, self._own_prices) > -self._count_prices
            )
        columns = self.batch.columns(self._points, np.flatnonzero(wanted))
        self._best_columns: list[Column] = []
        bounds[self.limits.most <= 0] = -math.inf
        for number in np.flatnonzero(np.isnan(bounds)).tolist():
            found = blocks[number].price(duals, enough[number], clock)
            columns += found.columns
            self._best_columns += found.columns[:1]
            bounds[number] = found.bound
        self.rounds += 1
        self.pricing_seconds += clock.elapsed
        return Priced(columns=columns, bounds=bounds)  # type: ignore[arg-type]

    def _enough(self) -> list[float]:
        """For each block, about the gain past which a column improves the master."""
        if self._first_prices is not None:
            return [0.0] * len(self.formulation.blocks)
        largest = float(np.abs(self._prices.rows).max(initial=0.0))
        return (_WARM_TOLERANCE * largest - self._count_prices).tolist()

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        prices, gains = solution.duals, self._without_rounding(priced)
        value, rate = self.lagrangian(self._value, gains)
        if not prices.cost_weight:
            return math.inf if rate == 0 and value > _UNMET else -math.inf
        bound = farley_bound(value, rate, 1.0, self._floor)
        if bound < math.inf:  # Farley's may be the better for blocks with a limit too
            bound = max(bound, self._farley(gains))
        centre = self._smoothing.centre
        if centre is not None and self._smoothed:
            self._smoothing.adjust(
                self._subgradient(prices, gains) @ (self._direction - centre[:-1])
            )
        if self._smoothing.offer(np.concatenate([prices.rows, prices.boxes, [self._value]]), bound):
            self.proved = Proved(bound, prices, self._value, gains, -math.inf if rate else value)
        return bound

    def _without_rounding(self, priced: Priced) -> np.ndarray:
        """The pricers' bounds. Once no new column gains, what is left is the duals' error."""
        gains = np.array(priced.bounds, float)
        if self._smoothed:
            return gains
        tolerance = _WARM_TOLERANCE if self.lp.warm and not self._doubted else _CHECKED_TOLERANCE
        size = np.abs(np.concatenate([self._prices.rows, self._count_prices])).max()
        excess = gains + self._count_prices
        doubtful = (excess > 0) & (excess <= tolerance * size)
        if doubtful.any() and not self._improving(priced.columns):
            return np.where(doubtful, -self._count_prices, gains)
        return gains

    def lagrangian(self, value: float, gains: np.ndarray) -> tuple[float, float]:
        """D less what the blocks with a limit can take, and the others' best gain per cost."""
        counts = np.where(gains > 0, self.limits.most, self.limits.least)
        endless = np.isinf(counts)
        used = (counts > 0) & ~endless
        if np.isneginf(gains[used]).any():  # a block that must have a column has none
            return math.inf, 0.0
        value -= float(counts[used] @ gains[used])
        if not endless.any():
            return value, 0.0
        if (self._least_costs[endless] <= 0).any():
            return value, math.inf
        return value, float((gains[endless] / self._least_costs[endless]).max())

    def _farley(self, gains: np.ndarray) -> float:
        gaining = gains > 0
        if not gaining.any() or (self._least_costs[gaining] <= 0).any():
            return -math.inf
        rate = float((gains[gaining] / self._least_costs[gaining]).max())
        return farley_bound(self._value, rate, 1.0, self._floor)

    def _subgradient(self, prices: Prices, gains: np.ndarray) -> np.ndarray:
        """Of the Lagrangian at these prices: what the blocks' best columns leave of each row."""
        assert self.optimum is not None
        lp, rows = self.lp, self.formulation.rows
        counts = np.where(gains > 0, self.limits.most, self.limits.least)
        activity = np.zeros(rows)
        if len(self.optimum.own):
            activity += self.formulation.master.A @ self.optimum.own
        if self._batched.any():
            activity += self.batch.activity(self._points, counts * self._batched)
        for column in self._best_columns:
            count = counts[column.block]
            if count > 1:  # many blocks at once would swamp the rest, so take as many as are in use
                count = sum(n for c, n in self._mix.columns.items() if c.block == column.block)
            if count:
                activity[column.rows] += count * column.coefficients
        lower, upper = lp.row_lower[:rows], lp.row_upper[:rows]
        wanted = np.where(prices.rows > 0, lower, upper)
        wanted = np.where(prices.rows == 0, np.clip(activity, lower, upper), wanted)
        return np.concatenate([wanted - activity, np.zeros(len(prices.boxes))])

    def _improving(self, columns: Sequence[Column]) -> list[Column]:
        """Those that the master lacks, and that gain at its own duals by more than rounding."""
        prices, improving = self._own_prices, []
        counts = self._count_prices.tolist()
        least = _ROUNDING * float(np.abs(prices.rows).max(initial=0.0))
        for column in columns:
            cost = prices.cost_weight * column.cost
            gain = float(prices.rows[column.rows] @ column.coefficients) - cost
            if not column.ray:
                gain += counts[column.block]
                for dual, box in zip(prices.boxes, self.lp.boxes, strict=True):
                    gain += dual and dual * box.counts(column)
            if gain > least + _ROUNDING * abs(cost) and column not in self.lp:
                improving.append(column)
        return improving

    def add(self, columns: Sequence[Column]) -> int:
        """Take the columns that improve the master. If none does, go on to what may still help."""
        if self._first_prices is not None:
            self._first_prices = None
            return self.lp.add(columns)
        added = self.add_improving(columns)
        self._smoothing.note(mispriced=not added)
        if added or self._smoothed:
            return added
        if self._phase == Phase.PENALISED and not self.feasible:
            self._raises, self._penalty = self._raises + 1, _PENALTY_GROWTH * self._penalty
            if self._raises > _MOST_RAISES:
                self._phase = Phase.ONE
        else:
            self._doubted = True  # HiGHS's tolerances may hide a gain
        self._stale = True
        return 0

    def add_improving(self, columns: Sequence[Column]) -> int:
        added = self.lp.add(self._improving(columns))
        self._stale |= added > 0
        self.added += added
        return added

    def guesses(self, clock: Clock) -> int:
        """Add what the first heuristic pricer that finds an improving column does."""
        began, added = clock.elapsed, 0
        blocks = [b for b in self.formulation.blocks if b.heuristics and self.limits.most[b.number]]
        for heuristic in (each for block in blocks for each in block.heuristics):
            if self._first_prices is None and not added:
                columns = heuristic(self._prices, clock)
                added = self.add_improving(list(compress(columns, self.allows(columns))))
        self.pricing_seconds += clock.elapsed - began
        return added


class _Guesses:
    """The blocks' heuristic pricers, as a stage of the loop."""

    counted = True

    def __init__(self, relaxation: Relaxation) -> None:
        self._relaxation = relaxation

    def improve(
        self, master: object, solution: MasterSolution, run: Progress, clock: Clock
    ) -> int | None:
        return self._relaxation.guesses(clock) or None
