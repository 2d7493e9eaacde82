"""A problem in which no variable is in two blocks, made of one in which some are."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from lpmodels.solvers.decomposition.structure import LINKING, MASTER, Structure, rows_of_entries
from lpmodels.solvers.model import arrays
from lpmodels.solvers.model.problem import Problem


def with_copies(problem: Problem, structure: Structure) -> tuple[Problem, Structure, np.ndarray]:
    """Give each linking variable to the master, and a copy of it to each block that has it.

    New rows of the master say  copy - variable = 0.  The copies and those rows come last.
    The array has, for each variable of the new problem, the old one whose value it takes.
    """
    A, width = problem.A, len(problem.variables)
    linking = structure.variable_block == LINKING
    if not linking.any():
        return problem, structure, np.arange(width)

    entry_block = structure.row_block[rows_of_entries(A)]
    moved = linking[A.indices] & (entry_block != MASTER)
    pairs, copy_of_entry = np.unique(
        entry_block[moved] * width + A.indices[moved], return_inverse=True
    )
    blocks, originals = np.divmod(pairs, width)
    names = [
        f"{problem.variables[j].name} in block {k + 1}"
        for j, k in zip(originals.tolist(), blocks.tolist(), strict=True)
    ]
    zeros, bounds = np.zeros(len(pairs)), (problem.lower[originals], problem.upper[originals])
    copies = [arrays.Named(name) for name in names]
    wider = arrays.with_variables(problem, copies, zeros, bounds, problem.integer[originals])

    indices = A.indices.copy()
    indices[moved] = width + copy_of_entry
    wider = replace(
        wider, A=sparse.csr_array((A.data, indices, A.indptr), wider.A.shape, copy=True)
    )
    identity = sparse.eye_array(wider.A.shape[1], format="csr")
    ties = [arrays.Named(f"the value of {name}") for name in names]
    wider = arrays.with_rows(wider, ties, (zeros, zeros), identity[width:] - identity[originals])

    apart = replace(
        structure,
        row_block=np.r_[structure.row_block, np.full(len(pairs), MASTER)],
        variable_block=np.r_[np.where(linking, MASTER, structure.variable_block), blocks],
    )
    return wider, apart, np.r_[np.arange(width), originals]
