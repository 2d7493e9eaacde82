"""Column generation at one node of the tree or of a dive, until more could change nothing."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.columns import WHOLE, Column, Mix, Prices
from lpmodels.solvers.generation.formulation import Formulation
from lpmodels.solvers.generation.relaxation import Proved, Relaxation
from lpmodels.solvers.generation.rounds import MasterSolution, Progress, run_rounds
from lpmodels.solvers.generation.tree.decisions import NodeLimits
from lpmodels.solvers.generation.tree.propagation import Propagation
from lpmodels.solvers.generation.tree.solutions import whole_solution
from lpmodels.solvers.result import Status

_LP_GAP = 1e-6  # or the run's gap, if that is less


class Start(NamedTuple):
    """What a node inherits: a bound, columns, and the prices on which its smoothing centres."""

    bound: float = -math.inf
    columns: Sequence[Column] = ()
    centre: Prices | None = None


class Solved(NamedTuple):
    """``bound`` holds for the node's solutions in whole numbers. ``mix`` is the LP's best."""

    limits: NodeLimits
    status: Status
    bound: float
    objective: float
    mix: Mix | None
    proved: Proved | None


class Nodes:
    """Solves nodes on one warm LP, and gives the run each solution in whole numbers."""

    def __init__(self, formulation: Formulation, run: Progress, clock: Clock) -> None:
        self.formulation, self.run, self.clock = formulation, run, clock
        self.propagation = Propagation(formulation)
        self.relaxation = Relaxation(formulation)
        self.target = math.inf  # while it is finite, only solutions below it are sought
        self.begin_round()

    def begin_round(self) -> None:
        relaxation = self.relaxation
        self._began = self.clock.elapsed, relaxation.added, relaxation.pricing_seconds

    def record(self) -> None:
        """Add a round to the run's history, with the columns and the time since the last."""
        elapsed, added, priced = self._began
        pricing = self.relaxation.pricing_seconds - priced
        others = self.clock.elapsed - elapsed - pricing
        self.run.record(self.relaxation.added - added, others, pricing)
        self.begin_round()

    def settles(self, bound: float) -> bool:
        """Take a bound on all solutions better than the best. Whether that settles the run."""
        run = self.run
        run.prove(min(bound, run.objective), run.duals)
        return run.verdict() is not None

    def offer(self, mix: Mix, fixed: dict[Column, float]) -> bool:
        """Whether, with the fixed columns, it is a solution in whole numbers."""
        if (whole := whole_solution(self.formulation, mix, fixed)) is None:
            return False
        if (objective := self.formulation.objective(whole)) < self.run.objective:
            whole = self.formulation.with_idle_blocks(whole)
            self.run.offer(MasterSolution(objective=objective, duals=None, values=whole))
        return True

    def beaten(self, bound: float) -> bool:
        """Whether no solution above this bound could improve the best by more than the gap."""
        run = self.run
        if bound > self.target:
            return True
        if run.best is None:
            return bound == math.inf
        return run.objective - bound <= max(run.gap * abs(run.objective), run.absolute_gap)

    @property
    def cutoff(self) -> float:
        """No better solution than the best has an objective above this."""
        objective = self.run.objective
        slack = min(WHOLE * max(1.0, abs(objective)), 0.5)
        return min(objective - self.formulation.whole + slack, self.target)

    def progress(
        self, limits: NodeLimits, bound: float, patience: float = math.inf
    ) -> "NodeProgress":
        return NodeProgress(self, limits, bound, patience)

    def solve(
        self,
        limits: NodeLimits,
        start: Start,
        clock: Clock,
        progress: "NodeProgress | None" = None,
        max_iter: int | None = None,
    ) -> Solved:
        """The limits are tightened in place."""
        self.propagation.tighten(limits)
        if self.formulation.contradicts(limits):
            return Solved(limits, Status.INFEASIBLE, math.inf, math.inf, None, None)
        relaxation, node = self.relaxation, progress or self.progress(limits, start.bound)
        relaxation.move_to(limits, start.columns, start.centre)
        run_rounds(relaxation, relaxation.stages, node, clock, max_iter)
        mix = None if node.best is None else node.best.values
        if mix is not None and not self.beaten(node.whole_bound):
            self.offer(mix, limits.fixed)
        assert node.status is not None
        return Solved(limits, node.status, node.whole_bound, node.objective, mix, relaxation.proved)

    def start_of(self, solved: Solved) -> Start:
        """For the children of the node that was solved last."""
        columns = self.relaxation.best_columns(2 * self.formulation.rows)
        used = [] if solved.mix is None else solved.mix.columns
        return Start(solved.bound, [*used, *columns], solved.proved and solved.proved.prices)


class NodeProgress(Progress):
    """It ends once the node is beaten, or its rounded bound has met its LP's objective.

    After ``patience`` rounds it ends too, once it has a feasible point.
    """

    def __init__(self, nodes: Nodes, limits: NodeLimits, inherited: float, patience: float) -> None:
        super().__init__(False, min(nodes.run.gap, _LP_GAP), nodes.run.absolute_gap)
        self._nodes, self._limits, self._inherited = nodes, limits, inherited
        self._patience = patience

    @property
    def whole_bound(self) -> float:
        return max(self._nodes.formulation.rounded(self.bound), self._inherited)

    def offer(self, solution: MasterSolution) -> None:
        better = solution.objective < min(self.objective, self._nodes.cutoff)
        super().offer(solution)
        if better:
            amounts = np.fromiter(solution.values.columns.values(), float)
            if (np.abs(amounts - amounts.round()) <= WHOLE).all():
                self._nodes.offer(solution.values, self._limits.fixed)

    def verdict(self) -> Status | None:
        if verdict := super().verdict():
            return verdict
        if self.best is not None and len(self.history) >= self._patience:
            return Status.ITERATION_LIMIT
        bound = self.whole_bound
        met = self.objective - bound <= max(1e-9 * abs(bound), self.absolute_gap)
        return (
            Status.OPTIMAL if math.isfinite(bound) and (met or self._nodes.beaten(bound)) else None
        )
