"""Blocks that are knapsacks or stable sets: recognising them, and pricing them by the kernels."""

import threading
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.blocks.boxes import NOTHING, Best
from lpmodels.solvers.generation.blocks.packing_kernels import Packing, best_packing, forced_gains
from lpmodels.solvers.generation.tree.decisions import Pair
from lpmodels.solvers.model.problem import Problem

_LEAST_CELLS, _MOST_CELLS = 2**15, 2**23  # of the dynamic program
_CELLS_AN_ITEM = 16  # at the least, for each variable, which may be split into several items
_GROWTH = 4  # of the cells and the steps, when a search runs out of steps
_MOST_STEPS = 2**27  # about a second; past that the MILP solver takes over
_MOST_IN_CONFLICT = 4000  # variables, for a dense matrix of conflicts
_RETRY = 50  # searches, after which a smaller program is tried again
_NO_CONFLICTS = np.zeros((0, 0), bool)
_shared = threading.local()


def recognised(problem: Problem) -> Packing | None:
    """The block as a packing, if that is all it is.

    Its variables must be integer and bounded. Each row is one of these, where one binary y may
    serve as a switch:

    - a knapsack, of which there is at most one: weights @ x <= b + capacity * y;
    - a clique of binaries: sum(x) <= 1, or sum(x) <= y;
    - a row that the bounds imply.
    """
    lower, upper, n = problem.lower, problem.upper, len(problem.variables)
    if problem.opaque or problem.sos or not problem.integer.all():
        return None
    if not n or not np.isfinite(lower + upper).all():
        return None
    G = sparse.csr_array(sparse.vstack([problem.A, -problem.A], format="csr"))
    limits = np.r_[problem.row_upper, -problem.row_lower]
    binding = G.maximum(0) @ upper + G.minimum(0) @ lower > limits + 1e-9
    G, limits = G[binding], limits[binding]
    G.eliminate_zeros()

    binary = (lower >= 0) & (upper <= 1)
    switches = np.unique(G.indices[G.data < 0])
    if len(switches) > 1 or not binary[switches].all():
        return None
    switch = int(switches[0]) if len(switches) else -1
    off_limits, on_limits = limits, limits - G @ (1.0 * (np.arange(n) == switch))
    G = G @ sparse.diags_array(1.0 * (np.arange(n) != switch), format="csr")
    G.eliminate_zeros()

    members = sparse.csr_array(G != 0).astype(float)
    unusual = sparse.csr_array((1.0 * (G.data != 1), G.indices, G.indptr), G.shape)
    plain = (unusual.sum(axis=1) == 0) & (members @ (1.0 * ~binary) == 0)
    clique = plain & (on_limits == 1) & np.isin(off_limits, (0, 1))
    knapsacks = np.flatnonzero(~clique)
    if len(knapsacks) > 1 or (clique.any() and n > _MOST_IN_CONFLICT):
        return None

    weights, capacities = np.zeros(n), np.zeros(2)
    if len(knapsacks):
        weights = G[knapsacks].toarray().ravel()
        capacities = np.r_[off_limits[knapsacks], on_limits[knapsacks]]
        whole = (weights == np.floor(weights)).all()
        capacities += 1e-9 * (1 + np.abs(capacities) * (not whole))
        capacities = np.floor(capacities) if whole else capacities
    if switch < 0:
        capacities[0] = -np.inf  # there is no such state
    tied = members[clique & (off_limits == 0)].sum(axis=0) > 0
    conflicts = (members[clique].T @ members[clique]).toarray() > 0 if clique.any() else None
    if conflicts is not None:
        np.fill_diagonal(conflicts, False)
    if conflicts is None or not conflicts.any():
        conflicts = _NO_CONFLICTS
    return Packing(weights, capacities, switch, tied, np.arange(n), np.ascontiguousarray(conflicts))


class PackingSearch:
    """Prices a packing under a node's pairs, with a dynamic program as small as will do."""

    def __init__(self, packing: Packing) -> None:
        self._root = self.packing = packing
        self._pairs: Sequence[Pair] = []
        self._least_cells = max(_LEAST_CELLS, _CELLS_AN_ITEM * 64 * len(packing.weights) // 8)
        self.cells, self._searches = self._least_cells, 0

    def takes(self, pairs: Sequence[Pair]) -> bool:
        return not pairs or len(self._root.weights) <= _MOST_IN_CONFLICT

    def restrict(self, pairs: Sequence[Pair]) -> None:
        """Items that go together follow one leader, and those that stay apart conflict."""
        if pairs == self._pairs:
            return
        self._pairs, root = pairs, self._root
        leader, n = root.leader.copy(), len(root.leader)
        for pair in pairs:
            if pair.together:
                leader[leader == leader[pair.second]] = leader[pair.first]
        conflicts = root.conflicts
        if len(conflicts) or not all(pair.together for pair in pairs):
            conflicts = conflicts.copy() if len(conflicts) else np.zeros((n, n), bool)
            for pair in pairs:
                if not pair.together:
                    conflicts[pair.first, pair.second] = conflicts[pair.second, pair.first] = True
            for j in np.flatnonzero(leader != root.leader).tolist():
                conflicts[leader[j]] |= conflicts[j]
                conflicts[:, leader[j]] |= conflicts[:, j]
                conflicts[j] = conflicts[:, j] = False
        self.packing = root._replace(leader=leader, conflicts=conflicts)

    def best(
        self, gains: np.ndarray, lower: np.ndarray, upper: np.ndarray, enough: float, clock: Clock
    ) -> Best | None:
        """The best packing or, where that is hard to prove, one that gains more than ``enough``.

        None if the search is too long.
        """
        self._searches += 1
        if self._searches % _RETRY == 0:
            self.cells = max(self.cells // _GROWTH, self._least_cells)
        x, steps = np.empty(len(gains)), self.cells // 2
        while steps <= _MOST_STEPS:
            gain, bound = best_packing(
                self.packing, gains, lower, upper, shared_table(self.cells), steps, x
            )
            if bound == -np.inf:
                return NOTHING
            hard = steps >= _MOST_CELLS
            if gain >= bound or (hard and gain > enough) or clock.expired:
                return Best([x], gain, bound)
            steps *= _GROWTH
            self.cells = max(self.cells, min(_GROWTH * self.cells, _MOST_CELLS))
        return None

    def quick(self, gains: np.ndarray, lower: np.ndarray, upper: np.ndarray) -> Best:
        """A good packing, for a small effort."""
        x, cells = np.empty(len(gains)), self._least_cells
        table = shared_table(cells)
        gain, bound = best_packing(self.packing, gains, lower, upper, table, cells // 4, x)
        return NOTHING if bound == -np.inf else Best([x], gain, bound)

    def forced_gains(self, gains: np.ndarray, lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
        """Bounds on the gain with each free binary at 0, and at 1."""
        return forced_gains(self._root, gains, lower, upper, shared_table(self.cells))


def shared_table(cells: int) -> np.ndarray:
    """Room for a dynamic program. One table serves all the blocks of a thread."""
    if len(getattr(_shared, "table", ())) < cells:
        _shared.table = np.empty(cells)
    return _shared.table[:cells]
