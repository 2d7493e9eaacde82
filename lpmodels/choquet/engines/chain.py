"""Newton's method for "observed", on a chain of groups of level sets that share a value.

A column raises one group and all those above it. Pricing splits each group into an upper and a
lower part, by a minimum cut; two groups merge when the step between them falls to 0. A bounded
threshold is one more node, which like a level set lies between 0 and the set of all criteria.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from lpmodels.choquet.models.bound import dual_point, lower_bound, strict_bound
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.sets.observed import observed_capacity
from lpmodels.choquet.models.solution import Solution
from lpmodels.kernels.newton import minimise
from lpmodels.solvers.generation.rounds import MasterSolution, Priced
from lpmodels.solvers.result import Status

_SLOPE = 1e-8  # per unit of weight; a tenth of what the certificate allows
_FLAT = 1e-12  # per unit of weight; a gentler slope counts as 0 in a Newton step
_UNITS = 2**30  # of flow, which scipy counts in 32 bits


class Chain:
    """The master and its pricer. The cuts are rounded, so the bound only says when to stop."""

    maximize = False

    def __init__(self, problem: ChoquetProblem, start: Solution) -> None:
        self.problem, levels, unit = problem, problem.levels, problem.score_unit
        self._top = len(levels.members) - 1
        self._of_b = -np.diff(problem.shifts, axis=0, append=0.0).T  # the scores by each threshold
        self._scores, self._edges = problem.link @ levels.heights, levels.covers
        values, self._free_b = start.utilities(1.0 * levels.members), start.b
        if not problem.free_threshold:
            below_top = [(self._top + 1 + c, self._top) for c in range(problem.cuts)]
            self._scores = sparse.hstack([self._scores, self._of_b]).tocsr()
            self._edges = np.vstack([self._edges, below_top])
            values, self._free_b = np.append(values, start.b), start.b[:0]
        self._values = (values / unit).round(10).clip(min=0) * unit  # equal but for rounding: a tie
        self._upper = np.zeros(len(values), bool)

    def solution(self) -> Solution:
        mu, b = np.split(self._values, [self._top + 1])
        scaled = observed_capacity(self.problem, mu / (unit := self.problem.score_unit))
        return self.problem.in_range(
            scaled and (scaled[0], unit * scaled[1]), np.append(b, self._free_b)
        )

    def solve(self, time_limit: float | None) -> MasterSolution:
        """One Newton step, on the steps between the groups and on any free thresholds."""
        problem, nodes, free = self.problem, np.arange(len(self._values)), len(self._free_b)
        keys = 2 * np.unique(self._values, return_inverse=True)[1] + self._upper
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        of_groups = self._scores @ sparse.csr_array((np.ones(len(nodes)), (nodes, group)))
        columns = of_groups.toarray()[:, ::-1].cumsum(axis=1)[:, ::-1]
        order = np.arange(len(first) + free)
        descent = minimise(
            np.hstack([columns, self._of_b[:, :free]]),
            problem.likelihood,
            problem.penalty * (order <= group[self._top]),
            np.append(np.diff(self._values[first], prepend=0.0), self._free_b),
            free=order >= len(first),
            tolerance=_FLAT * problem.gain_unit,
            time_limit=time_limit,
            max_iter=1,
        )
        steps, self._free_b = np.split(descent.w, [len(first)])
        self._values = steps.cumsum()[group]
        return MasterSolution(
            objective=descent.objective,
            duals=dual_point(problem, -descent.row_gradients),
            provisional=descent.status == Status.ITERATION_LIMIT,
        )

    def price(self, duals: np.ndarray, time_limit: float | None) -> Priced:
        """The best upper part of each group. Their sum bounds the gain of any upper set."""
        gains, ends = duals @ self._scores, self._values[self._edges]
        gains[self._top] -= self.problem.penalty
        upper = _best_closure(gains, self._edges[ends[:, 0] == ends[:, 1]])
        return Priced(columns=[upper], bounds=[self.problem.penalty + max(gains @ upper, 0.0)])

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        """The residuals' entropy, scaled down unless the splits gain next to nothing."""
        problem, u, gain = self.problem, solution.duals, priced.bounds[0]
        if gain - problem.penalty > _SLOPE * problem.gain_unit:
            return strict_bound(problem, u, gain)
        return lower_bound(problem, u, gain, gamma=self._values[self._top])

    def add(self, columns: Sequence[np.ndarray]) -> int:
        """Split the groups. A split counts as new unless it was just tried."""
        new = (columns[0] != self._upper).any()
        self._upper = columns[0]
        return int(new)


def _best_closure(gains: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The set of greatest gain that holds b for each edge (a, b) whose a it holds."""
    count, nodes = len(gains), np.arange(len(gains))
    source, sink = count, count + 1
    units = np.rint(gains * (_UNITS / (np.abs(gains).sum() or 1.0))).astype(np.int32)
    tails = np.append(edges[:, 0], np.where(units > 0, source, nodes)).astype(np.int32)
    heads = np.append(edges[:, 1], np.where(units > 0, nodes, sink)).astype(np.int32)
    room = np.append(np.full(len(edges), _UNITS, np.int32), np.abs(units))
    graph = sparse.csr_array((room, (tails, heads)), (count + 2, count + 2))
    residual = graph - maximum_flow(graph, source, sink).flow
    return np.isin(nodes, breadth_first_order(residual > 0, source, return_predecessors=False))
