"""A Dantzig-Wolfe master on arrays, with its blocks. It is minimised."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lpmodels.solvers.checks.answers import objective_at
from lpmodels.solvers.generation.blocks.base import Block
from lpmodels.solvers.generation.blocks.linear import LinearBlock
from lpmodels.solvers.generation.columns import Column, Mix
from lpmodels.solvers.generation.tree.decisions import NodeLimits
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.registry import require

_ROUNDING = 1e-6  # of a bound: by which it may pass a whole number and not be rounded up
_STEPS, _STEPS_EACH = 100, 10  # of a dive or a plunge: in any model, and for a row or a variable


class Formulation:
    """``master`` has the linking rows and the master's own variables. Columns add to both.

    min  f(own) + sum_p cost_p value_p
    s.t. row_lower <= g(own) + sum_p coefficients_p value_p <= row_upper
         least_k <= the sum of the values of block k's points <= most_k
    """

    def __init__(
        self,
        master: Problem,
        blocks: Sequence[Block],
        solver: str = "auto",
        options: Mapping[str, Any] | None = None,
        milp_solver: str | None = None,
    ) -> None:
        self.master, self.blocks, self.solver, self.options = master, blocks, solver, options
        self.milp_solver = milp_solver or solver
        self.milp_options = None if milp_solver else options
        self.rows, self.own = len(master.rows), len(master.variables)
        start = self.own
        for number, block in enumerate(blocks):
            block.number, block.span = number, slice(start, start + len(block.lower))
            start = block.span.stop
        self.integer = np.concatenate([master.integer, *(block.integer for block in blocks)])
        sizes = [self.own, *(len(block.lower) for block in blocks)]
        self.owner = np.repeat(np.arange(-1, len(blocks)), sizes)  # each variable's block, or -1
        self._limits = NodeLimits(
            lower=np.concatenate([master.lower, *(block.lower for block in blocks)]),
            upper=np.concatenate([master.upper, *(block.upper for block in blocks)]),
            least=np.array([0 if block.may_idle else block.least for block in blocks], float),
            most=np.array([block.most for block in blocks], float),
            taken=np.zeros(self.rows),
        )
        self.columns: list[Column] = []  # those of the master when a run ended
        self.linear = not (master.curved or master.opaque)
        # All of the blocks, if they and the master are linear; and otherwise none
        plain = [b for b in blocks if isinstance(b, LinearBlock) and not b.problem.opaque]
        self.linear_blocks = plain if self.linear and len(plain) == len(blocks) else []

        costs = master.c[master.c != 0]
        whole_terms = master.integer[master.c != 0].all() and (costs == costs.round()).all()
        self.whole = (
            bool(whole_terms) and not master.curved and all(block.whole_costs for block in blocks)
        )

    def require_milp_solver(self) -> None:
        """Raise before any work, if the solver for whole numbers cannot take the master."""
        require(
            self.milp_solver,
            integers=True,
            quadratic=self.master.quadratic,
            nonlinear=self.master.nonlinear,
            installed="executable" not in (self.milp_options or {}),
        )

    def root_limits(self) -> NodeLimits:
        return self._limits.copy()

    @property
    def deepest(self) -> int:
        """The steps after which a dive or a plunge is taken to be running off.

        Where whole numbers have no upper limit, rounding one up after another need never end.
        """
        return _STEPS + _STEPS_EACH * (self.rows + len(self.integer))

    def contradicts(self, limits: NodeLimits) -> bool:
        """Whether some limits of the master itself cross."""
        master, own = self.master, self.own
        crossed = (limits.lower[:own] > limits.upper[:own]).any() or (
            limits.least > limits.most
        ).any()
        return bool(crossed or master.impossible or (master.row_lower > master.row_upper).any())

    def drop_heuristics(self) -> bool:
        """Of blocks that branch on their variables, which a heuristic's columns do not state."""
        blocks = [block for block in self.blocks if block.takes_bounds]
        had = any(block.heuristics for block in blocks)
        for block in blocks:
            block.heuristics, block.needs_points = [], True
        return had

    def variables(self, mix: Mix, limits: NodeLimits) -> np.ndarray:
        """The values of the master's own variables, and of those of blocks that have no twin."""
        x = np.zeros(len(self.integer))
        x[: self.own] = mix.own
        for column, value in mix.columns.items():
            block = self.blocks[column.block]
            if limits.most[column.block] <= 1 and block.takes_bounds and column.point is not None:
                x[block.span] += value * column.point
        return x

    def floor(self, limits: NodeLimits) -> float:
        """The least that the objective can be without the costs of the columns not yet fixed."""
        master, fixed = self.master, sum(c.cost * n for c, n in limits.fixed.items())
        squares_only = master.Q.nnz and not (master.weights.size or master.other_objective)
        if master.curved and not squares_only:
            return -math.inf
        if min((block.least_cost for block in self.blocks), default=0.0) < 0:
            return -math.inf
        costly = np.flatnonzero(master.c)
        cheapest = np.where(master.c[costly] > 0, limits.lower[costly], limits.upper[costly])
        return master.offset + fixed + float(master.c[costly] @ cheapest)

    def with_idle_blocks(self, mix: Mix) -> Mix:
        """With the columns that are all 0. The LP leaves them out, as they make it degenerate."""
        missing = np.array([block.least for block in self.blocks], float)
        for column, value in mix.columns.items():
            missing[column.block] -= value
        short = (self.blocks[number] for number in np.flatnonzero(missing > 0.5).tolist())
        idle = {b.column(np.zeros(len(b.integer))): float(missing[b.number]) for b in short}
        return Mix(own=mix.own, columns=mix.columns | idle)

    def objective(self, mix: Mix) -> float:
        columns = sum(column.cost * value for column, value in mix.columns.items())
        return objective_at(self.master, mix.own) + columns

    def rounded(self, bound: float) -> float:
        """A bound on solutions in whole numbers, raised where their objective is whole."""
        if not self.whole or math.isinf(bound):
            return bound
        whole = bound - self.master.offset
        return self.master.offset + math.ceil(whole - min(_ROUNDING * max(1.0, abs(whole)), 0.5))
