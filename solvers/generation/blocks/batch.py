"""Many knapsack blocks, priced in one call of a kernel."""

import numpy as np
from scipy import sparse

from lpmodels.solvers.generation.blocks.packing import shared_table
from lpmodels.solvers.generation.blocks.packing_kernels import best_knapsacks
from lpmodels.solvers.generation.columns import Column, Prices
from lpmodels.solvers.generation.formulation import Formulation
from lpmodels.solvers.generation.tree.decisions import NodeLimits

_CELLS = 2**18  # of the dynamic program. A block that needs more is priced alone.


class Batch:
    """The blocks that are knapsacks with no conflict and no twin. Arrays span all the variables."""

    def __init__(self, formulation: Formulation) -> None:
        self._formulation, blocks = formulation, formulation.linear_blocks
        packings = {
            block.number: block.search.packing
            for block in blocks
            if block.search is not None and block.most == 1
            if not len(block.search.packing.conflicts)
        }
        self.numbers = np.array(list(packings), np.int64)
        if not packings:
            return
        self.links = sparse.hstack([formulation.master.A, *(b.link for b in blocks)], format="csr")
        self.constants = sparse.csr_array(np.column_stack([block.constants for block in blocks]))
        self._transposed = sparse.csr_array(sparse.hstack([self.links, self.constants]).T)
        costs = [formulation.master.c, *(block.problem.c for block in blocks)]
        self._costs = np.concatenate([*costs, [block.problem.offset for block in blocks]])

        size = len(formulation.integer)
        self._weights, self._tied = np.zeros(size), np.zeros(size, bool)
        for number, packing in packings.items():
            self._weights[blocks[number].span] = packing.weights
            self._tied[blocks[number].span] = packing.tied
        self._spans = np.array([(block.span.start, block.span.stop) for block in blocks], np.int64)
        self._switches, self._capacities = (
            np.zeros(len(blocks), np.int64),
            np.zeros((len(blocks), 2)),
        )
        self._switches[self.numbers] = [packing.switch for packing in packings.values()]
        self._capacities[self.numbers] = [packing.capacities for packing in packings.values()]

    def gains(self, prices: Prices) -> tuple[np.ndarray, np.ndarray]:
        """For a unit of each variable, and each block's constant part."""
        gains = self._transposed @ prices.rows - prices.cost_weight * self._costs
        return gains[: len(self._weights)], gains[len(self._weights) :]

    def best(self, prices: Prices, limits: NodeLimits) -> tuple[np.ndarray, np.ndarray]:
        """The blocks' best points, and their gains. A gain is NaN if its block is not priced."""
        blocks = self._formulation.blocks
        x, best = np.zeros(len(limits.lower)), np.full(len(blocks), np.nan)
        numbers = self.numbers[limits.most[self.numbers] > 0]
        if not len(numbers):
            return x, best
        gains, constants = self.gains(prices)
        knapsacks = self._spans, self._weights, self._capacities, self._switches, self._tied
        table = shared_table(_CELLS)
        best_knapsacks(numbers, *knapsacks, gains, limits.lower, limits.upper, table, x, best)
        best[[pair.block for pair in limits.pairs] + [box.block for box in limits.boxes]] = np.nan
        return x, best + constants

    def gains_of(self, x: np.ndarray, prices: Prices) -> np.ndarray:
        """Of each block's point."""
        (gains, constants), formulation = self.gains(prices), self._formulation
        return np.bincount(formulation.owner + 1, gains * x, len(constants) + 1)[1:] + constants

    def activity(self, x: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """What so many of each block's point add to the rows."""
        return (
            self.links @ (x * np.append(counts, 0.0)[self._formulation.owner])
            + self.constants @ counts
        )

    def columns(self, x: np.ndarray, numbers: np.ndarray) -> list[Column]:
        blocks = (self._formulation.blocks[number] for number in numbers.tolist())
        return [block.column(x[block.span].copy()) for block in blocks]
