"""Bounds that the master's rows set on a variable of a block, in any solution in whole numbers.

A row to which nothing adds less than 0 leaves each variable only so much room under its upper
limit. And a variable is *droppable* if less of it keeps a point in its block, costs no more, and
breaks only lower limits of such rows. Some optimum has no more of those than the rows need.
"""

import numpy as np
from scipy import sparse

from lpmodels.solvers.generation.blocks.linear import LinearBlock
from lpmodels.solvers.generation.formulation import Formulation
from lpmodels.solvers.generation.tree.decisions import NodeLimits


class Propagation:
    """It does nothing unless the master and all the blocks are linear."""

    def __init__(self, formulation: Formulation) -> None:
        self._formulation, master, blocks = (
            formulation,
            formulation.master,
            formulation.linear_blocks,
        )
        shape = formulation.rows, len(formulation.integer)
        self.exclusive = sparse.coo_array(shape)  # rows that allow only one of their variables
        if not blocks:
            return
        root = formulation.root_limits()
        self._entries = sparse.hstack([master.A, *(block.link for block in blocks)], format="csr")
        self._constants = sparse.csr_array(np.column_stack([block.constants for block in blocks]))
        A = sparse.coo_array(self._entries)
        rows, variables, coefficients = (part[A.data != 0] for part in (A.row, A.col, A.data))
        rising = np.ones(formulation.rows, bool)
        rising[rows[(coefficients < 0) | (root.lower[variables] < 0)]] = False
        rising[(self._constants < 0).nonzero()[0]] = False

        in_block = formulation.integer[variables] & (formulation.owner[variables] >= 0)
        packs = in_block & rising[rows] & np.isfinite(master.row_upper[rows])
        covers = np.isfinite(master.row_lower[rows])
        self._droppable = np.concatenate(
            [np.zeros(formulation.own, bool), *map(_droppable, blocks)]
        )
        self._droppable[variables[~rising[rows]]] = False
        covers &= self._droppable[variables]
        self._packs = rows[packs], variables[packs], coefficients[packs]
        self._covers = rows[covers], variables[covers], coefficients[covers]

        fills = packs & (coefficients > master.row_upper[rows] / 2 + 1e-9)
        self.exclusive = sparse.coo_array(
            (np.ones(fills.sum()), (rows[fills], variables[fills])), shape
        )

        totals = self.totals(root)
        for block in blocks:
            block.limited = np.isfinite(totals[block.span])
            block.paired = (totals[block.span] <= 1) & (root.lower[block.span] == 0)

    def tighten(self, limits: NodeLimits) -> None:
        blocks = self._formulation.linear_blocks
        if blocks and not any(
            block.heuristics for block in blocks
        ):  # theirs could break the bounds
            limits.upper = np.minimum(limits.upper, self.totals(limits))

    def totals(self, limits: NodeLimits) -> np.ndarray:
        """The most of each variable in one column. At the root it is the most in all together."""
        formulation, master = self._formulation, self._formulation.master
        counts = np.append(limits.least, 1.0)[formulation.owner]
        forced = np.where(counts > 0, np.maximum(limits.lower, 0.0), 0.0)
        least = limits.taken + self._entries @ (forced * counts) + self._constants @ limits.least

        needed = np.where(self._droppable, 0.0, np.inf)
        rows, variables, coefficients = self._covers
        np.maximum.at(
            needed, variables, np.ceil((master.row_lower - least)[rows] / coefficients - 1e-9)
        )
        rows, variables, coefficients = self._packs
        np.minimum.at(
            needed, variables, np.floor((master.row_upper - least)[rows] / coefficients + 1e-9)
        )
        return needed + forced


def _droppable(block: LinearBlock) -> np.ndarray:
    """As far as the block itself goes."""
    problem, A = block.problem, sparse.coo_array(block.problem.A)
    droppable = problem.integer & (problem.lower == 0) & (problem.c >= 0) & (not problem.sos)
    resisting = np.where(A.data > 0, problem.row_lower[A.row], problem.row_upper[A.row])
    droppable[A.col[np.isfinite(resisting) & (A.data != 0)]] = False
    return droppable
