"""Which block each row and each variable of a problem belongs to."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from lpmodels.solvers.model.problem import Problem

MASTER = -1
"""In place of a block's number: a row that links blocks, or a variable that no block has."""
LINKING = -2
"""In place of a block's number: a variable that is in rows of several blocks."""


@dataclass(frozen=True)
class Structure:
    """The block of each row and of each variable. Blocks count from 0, and each has a row.

    ``source`` says where the blocks came from, as in "found from the rows' names".
    """

    row_block: np.ndarray
    variable_block: np.ndarray
    source: str

    @classmethod
    def of_rows(cls, problem: Problem, row_block: np.ndarray, source: str) -> Self:
        """The structure in which each variable goes where its rows are."""
        A = nonzeros(problem.A)
        in_block = (row_block != MASTER) & (np.diff(A.indptr) > 0)
        numbers = np.full(len(row_block), MASTER)
        numbers[in_block] = np.unique(row_block[in_block], return_inverse=True)[1]

        entry_block = numbers[rows_of_entries(A)]
        inside = entry_block != MASTER
        variables, blocks = A.indices[inside], entry_block[inside]
        variable_block = np.full(A.shape[1], MASTER)
        variable_block[variables] = blocks
        variable_block[variables[variable_block[variables] != blocks]] = LINKING
        return cls(numbers, variable_block, source)

    @property
    def count(self) -> int:
        """The number of blocks."""
        return int(self.row_block.max(initial=MASTER)) + 1


def nonzeros(matrix: sparse.csr_array) -> sparse.csr_array:
    """The matrix with no stored zero, which would tie a variable to a row that it is not in."""
    if matrix.data.all():
        return matrix
    matrix = matrix.copy()
    matrix.eliminate_zeros()
    return matrix


def rows_of_entries(matrix: sparse.csr_array) -> np.ndarray:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def members(block_of: np.ndarray, count: int) -> list[np.ndarray]:
    """The positions that belong to each of so many blocks, in rising order."""
    order = np.argsort(block_of, kind="stable")
    starts = block_of[order].searchsorted(np.arange(count))
    return np.split(order, starts)[1:]
