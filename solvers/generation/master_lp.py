"""The restricted master of a ``Formulation``: its LP over the columns so far, at one node.

Its rows are the master's own, then one for each block's count, then one for each box that
branching has added. Artificial variables take up what the columns leave unmet.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lpmodels.solvers.backends.warm_highs import WarmHighs
from lpmodels.solvers.checks.answers import objective_at
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.columns import Column
from lpmodels.solvers.generation.formulation import Formulation
from lpmodels.solvers.generation.tree.decisions import BoxCount, NodeLimits
from lpmodels.solvers.model import arrays
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.registry import normal_name
from lpmodels.solvers.result import SolverError, Status
from lpmodels.solvers.solve import solve_problem

_OPTIONS = {
    "simplex_strategy": 0,  # primal after a new column, dual after a new bound
    "simplex_dual_edge_weight_strategy": 1,  # Devex, which needs no work to start from a basis
    "primal_feasibility_tolerance": 1e-8,
    "dual_feasibility_tolerance": 1e-9,
}
_USUAL_COSTS = 1e-2, 1e5  # outside this range, HiGHS gets them in another unit
_DEPENDENT = 1e-11  # of a row's length: so near to the span of others, it is in it


class Phase(Enum):
    """What the artificial variables cost."""

    ONE = "they alone have a cost, of 1"
    PENALISED = "they have a high cost, beside the others"
    TWO = "they are held at 0"


class Unbounded(ValueError):
    """The master has no optimum over the columns so far, and so none over all."""


class Optimum(NamedTuple):
    """Of the restricted master, with the cost of the fixed columns and of the artificials."""

    objective: float
    own: np.ndarray
    values: np.ndarray  # of the columns
    duals: np.ndarray
    violation: float  # the largest artificial variable


class MasterLP:
    """A linear master stays in HiGHS. Any other, or one in trouble, goes to a checked solve."""

    def __init__(self, formulation: Formulation) -> None:
        self._formulation, master = formulation, formulation.master
        self.columns: list[Column] = []
        self.allowed = np.zeros(0, bool)  # at this node; the others are held at 0
        self._keys: set[tuple[int, Hashable]] = set()
        self.boxes: list[BoxCount] = []
        self.first_box = formulation.rows + len(formulation.blocks)
        self._short = np.flatnonzero(
            np.r_[np.isfinite(master.row_lower), [True] * len(formulation.blocks)]
        )
        self._over = np.flatnonzero(np.isfinite(master.row_upper))
        self._first_artificial = formulation.own
        self._first_column = formulation.own + len(self._short) + len(self._over) + 1
        self._highs: WarmHighs | None = None
        self._charged: tuple[Phase, float] | None = None
        self._unit = 1.0
        self.largest_cost = float(np.abs(master.c).max(initial=0.0))
        self.move_to(formulation.root_limits())
        if formulation.linear and normal_name(formulation.solver) in ("auto", "highs"):
            self._highs = WarmHighs({**_OPTIONS, **(formulation.options or {})})
            bare = self._with_artificials(self._bare())
            bounds = bare.lower, bare.upper
            self._highs.add_columns(0 * bare.c, bounds, sparse.csc_array((0, len(bare.c))))
            self._highs.add_rows((bare.row_lower, bare.row_upper), bare.A)

    @property
    def warm(self) -> bool:
        return self._highs is not None and self._highs.sound

    def __contains__(self, column: Column) -> bool:
        return (column.block, column.key) in self._keys

    def move_to(self, limits: NodeLimits) -> None:
        """Take on a node's limits, but for those on the columns, which ``allow`` sets."""
        master, own = self._formulation.master, self._formulation.own
        self._own_bounds = limits.lower[:own], limits.upper[:own]
        self.fixed_cost = sum(column.cost * amount for column, amount in limits.fixed.items())
        filled = [sum(n for c, n in limits.fixed.items() if box.counts(c)) for box in limits.boxes]
        least = [
            box.least - n if box.least > n else -np.inf
            for box, n in zip(limits.boxes, filled, strict=True)
        ]
        most = [box.most - n for box, n in zip(limits.boxes, filled, strict=True)]
        counts = np.where(limits.least > 0, limits.least, -np.inf)
        self.row_lower = np.concatenate([master.row_lower - limits.taken, counts, least])
        self.row_upper = np.concatenate([master.row_upper - limits.taken, limits.most, most])
        kept = 0
        while (
            kept < min(len(self.boxes), len(limits.boxes))
            and self.boxes[kept] is limits.boxes[kept]
        ):
            kept += 1
        stale, self.boxes = len(self.boxes) - kept, list(limits.boxes)
        if self._highs is None:
            return
        if stale:
            self._highs.drop_rows(self.first_box + kept + np.arange(stale))
        for box in self.boxes[kept:]:
            row = np.r_[
                np.zeros(self._first_column - 1), 1.0, [box.counts(c) for c in self.columns]
            ]
            self._highs.add_rows(
                (np.array([-np.inf]), np.array([np.inf])), sparse.csr_array(row[None])
            )
        self._highs.set_limits((self.row_lower, self.row_upper))
        self._highs.set_bounds(np.arange(own), self._own_bounds)

    def allow(self, allowed: np.ndarray) -> None:
        changed = np.flatnonzero(allowed != self.allowed)
        self.allowed = allowed
        if self._highs is not None and len(changed):
            bounds = np.zeros(len(changed)), np.where(allowed[changed], np.inf, 0.0)
            self._highs.set_bounds(self._first_column + changed, bounds)

    def add(self, columns: Sequence[Column]) -> int:
        """Take those that are new, and say how many they are."""
        new = []
        for column in columns:
            if column not in self:
                self._keys.add((column.block, column.key))
                new.append(column)
        if not new:
            return 0
        self.columns += new
        self.allowed = np.concatenate([self.allowed, np.ones(len(new), bool)])
        costs = np.array([column.cost for column in new])
        self.largest_cost = max(self.largest_cost, float(np.abs(costs).max()))
        if self._highs is not None:
            charged = self._charged is not None and self._charged[0] != Phase.ONE
            bounds = np.zeros(len(new)), np.full(len(new), np.inf)
            self._highs.add_columns(costs * charged / self._unit, bounds, self.entries(new))
        return len(new)

    def entries(self, columns: Sequence[Column]) -> sparse.csc_array:
        """Of these columns, in all the rows."""
        rows, values, starts = [], [], [0]
        for column in columns:
            counted = [] if column.ray else [self._formulation.rows + column.block]
            counted += [
                self.first_box + k for k, box in enumerate(self.boxes) if box.counts(column)
            ]
            rows += [column.rows, counted]
            values += [column.coefficients, [1.0] * len(counted)]
            starts.append(starts[-1] + len(column.rows) + len(counted))
        positions = np.concatenate([[], *rows]).astype(np.int32)
        parts = np.concatenate([[], *values]), positions, np.array(starts, np.int32)
        return sparse.csc_array(parts, shape=(len(self.row_lower), len(columns)))

    def reduced_costs(self, optimum: Optimum) -> np.ndarray:
        """Of the columns at the last solve. One that is not allowed has an infinite one."""
        if self._highs is not None and self._solved_warm:
            costs = self._unit * self._highs.reduced_costs()[self._first_column :]
        else:
            costs = [column.cost for column in self.columns]
            costs = costs - self.entries(self.columns).T @ optimum.duals
        return np.where(self.allowed, costs, np.inf)

    def keep(self, kept: np.ndarray) -> np.ndarray:
        """Drop the other columns, but for those in the basis. Gives the mask that was used."""
        if self._highs is not None:
            if self._solved_warm:
                basic = self._highs.basic()[0] - self._first_column
                kept[basic[basic >= 0]] = True
            self._highs.drop_columns(self._first_column + np.flatnonzero(~kept))
        self.columns = [self.columns[j] for j in np.flatnonzero(kept).tolist()]
        self._keys = {(column.block, column.key) for column in self.columns}
        self.allowed = self.allowed[kept]
        return kept

    def solve(
        self, phase: Phase, penalty: float, clock: Clock, warm: bool = True
    ) -> Optimum | Status:
        """The optimum, or why there is none: time, or an unbounded or infeasible phase."""
        self._solved_warm = False
        if self._highs is not None and self.warm and warm:
            self._charge(self._highs, phase, penalty)
            status = self._highs.solve(clock)
            if status == Status.OPTIMAL:
                self._solved_warm = True
                unit = 1.0 if phase == Phase.ONE else self._unit
                objective, x, duals = self._highs.vertex()
                return self._optimum(phase, unit * objective, x, unit * duals)
            if status == Status.TIME_LIMIT or (status, phase) == (
                Status.UNBOUNDED,
                Phase.PENALISED,
            ):
                return status
        return self._solved_afresh(phase, penalty, clock)

    def _charge(self, highs: WarmHighs, phase: Phase, penalty: float) -> None:
        """Give HiGHS the costs of this phase, in a unit that its tolerances suit."""
        size = self.largest_cost / self._unit
        if size and not _USUAL_COSTS[0] <= size <= _USUAL_COSTS[1]:
            self._unit, self._charged = 2.0 ** round(math.log2(self.largest_cost / 100)), None
        if self._charged == (phase, penalty):
            return
        artificial = np.arange(self._first_artificial, self._first_column)
        if self._charged is None or (self._charged[0] == Phase.ONE) != (phase == Phase.ONE):
            columns = [column.cost for column in self.columns]
            costs = np.r_[self._formulation.master.c, 0 * artificial, columns] / self._unit
            highs.set_costs(np.arange(len(costs)), costs * (phase != Phase.ONE))
        cost = {Phase.ONE: 1.0, Phase.PENALISED: penalty / self._unit, Phase.TWO: 0.0}[phase]
        highs.set_costs(artificial, np.full(len(artificial), cost))
        most = np.full(len(artificial), 0.0 if phase == Phase.TWO else np.inf)
        highs.set_bounds(artificial, (np.zeros(len(artificial)), most))
        self._charged = phase, penalty

    def _optimum(self, phase: Phase, objective: float, x: np.ndarray, duals: np.ndarray) -> Optimum:
        if phase != Phase.ONE:
            objective += self._formulation.master.offset + self.fixed_cost
        own = np.clip(x[: self._first_artificial], *self._own_bounds)
        violation = float(x[self._first_artificial : self._first_column].max())
        return Optimum(objective, own, x[self._first_column :], duals, violation)

    def _solved_afresh(self, phase: Phase, penalty: float, clock: Clock) -> Optimum | Status:
        """By the master's solver, with all the checks and retries of ``solve``."""
        formulation, usable = self._formulation, np.flatnonzero(self.allowed)
        problem = replace(self._bare(), offset=0.0, integer=np.zeros(formulation.own, bool))
        if phase != Phase.TWO:
            problem = arrays.without_objective(problem) if phase == Phase.ONE else problem
            problem = self._with_artificials(problem, 1.0 if phase == Phase.ONE else penalty)
        first = len(problem.c)
        problem = self.with_columns(problem, [self.columns[j] for j in usable], integer=False)
        if phase == Phase.ONE:
            problem.c[first:] = 0.0
        if phase == Phase.TWO and (
            not formulation.linear or normal_name(formulation.solver) == "ipopt"
        ):
            problem = _without_surplus_equations(problem)
        problem, rows = arrays.without_idle_rows(problem)
        name, _, answer = solve_problem(problem, formulation.solver, clock, formulation.options)
        if answer.status in (Status.TIME_LIMIT, Status.UNBOUNDED, Status.INFEASIBLE):
            return answer.status
        if answer.status == Status.INFEASIBLE_OR_UNBOUNDED:
            return Status.UNBOUNDED  # since phase 1 has shown a point
        if answer.status != Status.OPTIMAL or answer.x is None or answer.duals is None:
            raise SolverError(f"{name} ended a master problem as {answer.status}. {answer.message}")
        x, duals = np.zeros(self._first_column + len(self.columns)), np.zeros(len(self.row_lower))
        x[:first], x[self._first_column + usable], duals[rows] = (
            answer.x[:first],
            answer.x[first:],
            answer.duals,
        )
        return self._optimum(phase, objective_at(problem, answer.x), x, duals)

    def _bare(self) -> Problem:
        """The master at this node, with no column and no artificial variable."""
        master = self._formulation.master
        added = len(self.row_lower) - len(master.rows)
        problem = arrays.with_rows(master, arrays.named("count", added), (np.zeros(added),) * 2)
        lower, upper = self._own_bounds
        return replace(
            problem, lower=lower, upper=upper, row_lower=self.row_lower, row_upper=self.row_upper
        )

    def _with_artificials(self, problem: Problem, cost: float = 0.0) -> Problem:
        """One for each side of a row, but for the boxes, which share the last."""
        boxes, sides = (
            self.first_box + np.arange(len(self.boxes)),
            len(self._short) + len(self._over),
        )
        rows, columns = np.r_[self._short, self._over, boxes], np.r_[:sides, [sides] * len(boxes)]
        signs = np.r_[np.ones(len(self._short)), -np.ones(len(self._over)), np.ones(len(boxes))]
        entries = sparse.csr_array(
            (signs, (rows, columns.astype(int))), (len(problem.rows), sides + 1)
        )
        bounds = np.zeros(sides + 1), np.full(sides + 1, np.inf)
        names, costs = arrays.named("artificial", sides + 1), np.full(sides + 1, cost)
        return arrays.with_variables(problem, names, costs, bounds, np.zeros(sides + 1), entries)

    def with_columns(self, problem: Problem, columns: Sequence[Column], integer: bool) -> Problem:
        count = len(columns)
        costs = np.array([column.cost for column in columns], float)
        whole = np.array([integer and not column.ray for column in columns], bool)
        bounds = np.zeros(count), np.full(count, np.inf)
        names = arrays.named("column", count)
        return arrays.with_variables(problem, names, costs, bounds, whole, self.entries(columns))

    def in_whole_numbers(self, columns: Sequence[Column]) -> Problem:
        """The master at this node as a MILP over these columns, without the fixed ones' cost."""
        return arrays.without_idle_rows(self.with_columns(self._bare(), columns, integer=True))[0]


def _without_surplus_equations(problem: Problem) -> Problem:
    """A feasible problem, with no limits on the linear equations that follow from the others.

    Few columns can meet many equations, and Ipopt refuses more equations than variables.
    """
    equal = problem.row_lower == problem.row_upper
    if equal.sum() < len(problem.variables):
        return problem
    equal[list(problem.other_rows)] = False
    rows = np.flatnonzero(equal & (abs(problem.A).sum(axis=1) > 0))
    if not len(rows):
        return problem
    entries = problem.A[rows].toarray()
    entries /= np.linalg.norm(entries, axis=1, keepdims=True)
    surplus = rows[arrays.dependent_rows(entries, _DEPENDENT)]
    lower, upper = problem.row_lower.copy(), problem.row_upper.copy()
    lower[surplus], upper[surplus] = -np.inf, np.inf
    return replace(problem, row_lower=lower, row_upper=upper)
