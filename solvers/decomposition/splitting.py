"""A compact problem as a master and its pricing problems, and the way back."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from lpmodels.solvers.decomposition.linking import with_copies
from lpmodels.solvers.decomposition.merging import identical_blocks
from lpmodels.solvers.decomposition.structure import MASTER, Structure, members, nonzeros
from lpmodels.solvers.model import arrays
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.model.tightening import implied_bounds


@dataclass(frozen=True)
class Subproblem:
    """One pricing problem, which stands for all of the identical ``blocks``.

    ``link`` has the coefficients of its variables in the master's rows. ``variables`` has a row
    for each of the blocks: the positions of that block's variables in the compact problem.
    """

    problem: Problem
    link: sparse.csr_array
    blocks: list[int]
    variables: np.ndarray


@dataclass(frozen=True)
class Split:
    """The master has the linking rows, and the compact problem's variables at positions ``own``."""

    master: Problem
    own: np.ndarray
    subproblems: list[Subproblem]
    width: int

    def joined(self, own: np.ndarray, points: list[list[np.ndarray]]) -> np.ndarray:
        """The compact point of the master's own values, and of a point for each block."""
        x = np.zeros(self.width)
        for subproblem, chosen in zip(self.subproblems, points, strict=True):
            for variables, point in zip(subproblem.variables, chosen, strict=False):
                x[variables] = point
        x[self.own] = own  # last, since the blocks hold only copies of a linking variable
        return x


def split(problem: Problem, structure: Structure, seed: int | None = None) -> Split:
    """A seed shuffles the master's rows and the pricing problems, which breaks ties otherwise."""
    width = len(problem.variables)
    problem, structure, origin = with_copies(replace(problem, A=nonzeros(problem.A)), structure)
    master_rows = np.flatnonzero(structure.row_block == MASTER)
    groups = identical_blocks(problem, structure)
    if seed is not None:
        random = np.random.default_rng(seed)
        master_rows = random.permutation(master_rows)
        groups = [groups[k] for k in random.permutation(len(groups))]

    links = sparse.csc_array(problem.A[master_rows])
    block_rows = members(structure.row_block, structure.count)
    place = np.zeros(len(problem.variables), int)  # of each variable within its block
    subproblems = []
    for group in groups:
        blocks, variables = list(group), np.array(list(group.values()))
        variables = variables[:, np.argsort(variables[0])]
        place[variables[0]] = np.arange(variables.shape[1])
        rows = problem.A[block_rows[blocks[0]]]
        A = sparse.csr_array(
            (rows.data, place[rows.indices], rows.indptr), (rows.shape[0], variables.shape[1])
        )
        part = _part(problem, block_rows[blocks[0]], variables[0], A)
        link = sparse.csr_array(links[:, variables[0]])
        if len(blocks) == 1 or _is_bounded(part):
            subproblems.append(Subproblem(part, link, blocks, origin[variables]))
        else:  # a ray would belong to no one block of several
            subproblems += [
                Subproblem(part, link, [block], origin[own][None])
                for block, own in zip(blocks, variables, strict=True)
            ]

    own = np.flatnonzero(structure.variable_block == MASTER)
    master = _part(problem, master_rows, own, sparse.csr_array(links[:, own]))
    return Split(replace(master, offset=problem.offset), own, subproblems, width)


def _part(
    problem: Problem, rows: np.ndarray, variables: np.ndarray, A: sparse.csr_array
) -> Problem:
    """Some rows and variables of a linear problem, whose entries are A."""
    A.sort_indices()
    part = arrays.with_variables(
        arrays.no_problem(),
        [problem.variables[j] for j in variables.tolist()],
        problem.c[variables],
        (problem.lower[variables], problem.upper[variables]),
        problem.integer[variables],
    )
    return replace(
        part,
        rows=[problem.rows[i] for i in rows.tolist()],
        row_lower=problem.row_lower[rows],
        row_upper=problem.row_upper[rows],
        A=A,
    )


def _is_bounded(problem: Problem) -> bool:
    if np.isfinite([problem.lower, problem.upper]).all():
        return True
    return bool(np.isfinite(implied_bounds(problem)).all())
