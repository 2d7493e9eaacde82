"""Finding the blocks that are equal up to the order of their variables and rows.

Each variable and row gets a hash that does not depend on that order, by colour refinement. Blocks
are sorted by those hashes and then compared number by number, so a clash can merge nothing wrongly.
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from lpmodels.solvers.decomposition.structure import MASTER, Structure, members
from lpmodels.solvers.model.problem import Problem

_MOST_REFINEMENTS = 8  # variables that are alike after so many stay in the model's order


def identical_blocks(problem: Problem, structure: Structure) -> list[dict[int, np.ndarray]]:
    """Groups of identical blocks, each as {block: its variables, in the order that matches}.

    Identical blocks have the same rows, bounds, costs and coefficients in the master's rows.
    No variable may be linking.
    """
    variable_hash, row_hash = _hashes(problem, structure)
    variables = _sorted_by(variable_hash, members(structure.variable_block, structure.count))
    rows = _sorted_by(row_hash, members(structure.row_block, structure.count))
    variable_order, row_order = np.concatenate(variables), np.concatenate(rows)

    place = np.zeros(len(problem.variables), int)  # of each variable within its block
    place[variable_order] = np.concatenate([np.arange(len(own)) for own in variables])
    inner = problem.A[row_order]
    inner = sparse.csr_array((inner.data, place[inner.indices], inner.indptr), inner.shape)
    inner.sort_indices()
    links = sparse.csr_array(problem.A[structure.row_block == MASTER].T)[variable_order]
    links.sort_indices()

    groups: dict[tuple[bytes, ...], dict[int, np.ndarray]] = defaultdict(dict)
    first_row = first_variable = 0
    for block, (own, own_rows) in enumerate(zip(variables, rows, strict=True)):
        numbers = (
            *(values[own] for values in _of_variables(problem)),
            *(limits[own_rows] for limits in (problem.row_lower, problem.row_upper)),
            *_entries(inner, first_row, len(own_rows)),
            *_entries(links, first_variable, len(own)),
        )
        groups[tuple((part + 0).tobytes() for part in numbers)][block] = own  # -0.0 + 0 is 0.0
        first_row, first_variable = first_row + len(own_rows), first_variable + len(own)
    return list(groups.values())


def _of_variables(problem: Problem) -> tuple[np.ndarray, ...]:
    return problem.c, problem.lower, problem.upper, problem.integer


def _sorted_by(hashes: np.ndarray, blocks: list[np.ndarray]) -> list[np.ndarray]:
    return [own[np.argsort(hashes[own], kind="stable")] for own in blocks]


def _entries(matrix: sparse.csr_array, first: int, count: int) -> tuple[np.ndarray, ...]:
    """So many rows from the first on, as their lengths, their columns and their values."""
    starts = matrix.indptr[first : first + count + 1]
    span = slice(starts[0], starts[-1])
    return np.diff(starts), matrix.indices[span], matrix.data[span]


def _hashes(problem: Problem, structure: Structure) -> tuple[np.ndarray, np.ndarray]:
    """A variable's hash takes in those of its rows, and a row's those of its variables."""
    A, in_master = problem.A, structure.row_block == MASTER
    entries = sparse.csr_array((_hashed([A.data]), A.indices, A.indptr), A.shape)
    # Each row of the master is like no other, so that equal hashes mean equal links.
    positions = np.where(in_master, np.arange(len(in_master)), MASTER)
    limits = _hashed([problem.row_lower, problem.row_upper, positions])

    in_blocks = structure.variable_block != MASTER
    block_hash = _hashed([structure.variable_block])
    variables, rows, kinds = _hashed(_of_variables(problem)), limits, 0
    for _ in range(_MOST_REFINEMENTS):
        variables = _mixed(variables + entries.T @ rows)
        rows = np.where(in_master, limits, _mixed(limits + entries @ variables))
        before, kinds = kinds, len(np.unique((variables + block_hash)[in_blocks]))
        if kinds in (before, in_blocks.sum()):
            break
    return variables, rows


def _hashed(fields: Iterable[np.ndarray]) -> np.ndarray:
    """One hash for each position of several arrays of numbers."""
    hashes = np.ones(1, np.uint64)
    for field in fields:
        hashes = _mixed(hashes + (field + 0.0).view(np.uint64))
    return hashes


def _mixed(bits: np.ndarray) -> np.ndarray:
    """The finaliser of SplitMix64, in which each bit of the input changes half of the output."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
