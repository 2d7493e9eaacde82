"""Lagrangian fixing: a binary is fixed if its other value would lift the bound past the cutoff.

Forcing a binary costs its block some of its best gain, which the knapsack's dynamic program gives
for all binaries at once. Where a row allows only one of several binaries, setting one to 1 also
sets the others to 0, and their blocks' losses add up (Posta, Ferland and Michelon 2012).
"""

import numpy as np
from scipy import sparse

from lpmodels.solvers.generation.formulation import Formulation
from lpmodels.solvers.generation.relaxation import Proved
from lpmodels.solvers.generation.tree.decisions import Bounds, Count, Decision, NodeLimits


class Fixing:
    def __init__(self, formulation: Formulation, exclusive: sparse.coo_array) -> None:
        """``exclusive`` has a row for each set of binaries of which at most one is 1."""
        self._formulation = formulation
        self._blocks = [block for block in formulation.linear_blocks if block.search is not None]
        places = (
            exclusive.row * np.int64(len(formulation.blocks)) + formulation.owner[exclusive.col]
        )
        first = np.unique(places, return_index=True)[1]  # losses within one block do not add up
        self._rows, self._variables = exclusive.row[first], exclusive.col[first]

    def bounds(self, limits: NodeLimits, proved: Proved | None) -> np.ndarray:
        """On the objective with each variable at 0, and at 1. Call it right after the node."""
        losses = np.zeros((2, len(limits.lower)))
        if proved is None or proved.prices.boxes.any() or not np.isfinite(proved.lagrangian):
            return losses - np.inf
        free = (limits.lower == 0) & (limits.upper == 1)
        for block in self._blocks:
            number, span = block.number, block.span
            if limits.most[number] != 1 or block.search is None or not free[span].any():
                continue
            if not np.isfinite(proved.gains[number]):
                continue
            gains, constant = block.gains(proved.prices)
            forced = constant + block.search.forced_gains(
                gains, limits.lower[span], limits.upper[span]
            )
            best = proved.gains[number]
            if limits.least[number] == 0:  # an unused block gains nothing, and has all at 0
                best, forced[0] = max(best, 0.0), np.maximum(forced[0], 0.0)
            losses[:, span] = np.where(free[span], np.maximum(best - forced, 0.0), 0.0)
        at_0 = np.where(np.isfinite(losses[0]), losses[0], 0.0)[self._variables]
        others = np.zeros(len(free))
        np.maximum.at(others, self._variables, np.bincount(self._rows, at_0)[self._rows] - at_0)
        losses[1] += others
        single = np.append(limits.most == 1, False)[self._formulation.owner]
        return np.where(free & single, proved.lagrangian + losses, -np.inf)

    def decisions(self, bounds: np.ndarray, cutoff: float) -> tuple[Decision, ...]:
        ones, zeros = (np.flatnonzero((side > cutoff) | (side == np.inf)) for side in bounds)
        found: tuple[Decision, ...] = (Bounds(zeros, upper=0.0),) if len(zeros) else ()
        if len(ones):
            found += Bounds(ones, lower=1.0), Count(self._formulation.owner[ones], least=1.0)
        return found
