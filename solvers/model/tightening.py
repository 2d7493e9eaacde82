"""Bounds that the rows imply, and the smallest big M that those bounds allow."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from lpmodels.solvers.model.problem import Problem

_PASSES = 8
_MARGIN = 1e-12  # of the terms in a sum, against its rounding error


def implied_bounds(problem: Problem, cutoff: float = np.inf) -> tuple[np.ndarray, np.ndarray]:
    """Bounds on every feasible point whose objective is at most the cutoff."""
    linear = np.ones(len(problem.rows), dtype=bool)
    linear[list(problem.other_rows)] = False
    A = problem.A[linear]
    G = sparse.coo_array(sparse.vstack([A, -A, sparse.csr_array(problem.c[None])]))
    G.eliminate_zeros()
    most = np.inf if problem.curved else cutoff - problem.offset
    limits = np.r_[problem.row_upper[linear], -problem.row_lower[linear], most]
    lower, upper, rising = problem.lower.copy(), problem.upper.copy(), G.data > 0
    for _ in range(_PASSES):
        least = G.data * np.where(rising, lower[G.col], upper[G.col])
        room = limits[G.row] + _MARGIN * abs(limits[G.row]) + _most_of_others(G, -least)
        np.minimum.at(upper, G.col[rising], (room / G.data)[rising])
        np.maximum.at(lower, G.col[~rising], (room / G.data)[~rising])
        lower = np.where(problem.integer, np.ceil(lower - 1e-6), lower)
        upper = np.where(problem.integer, np.floor(upper + 1e-6), upper)
        if (lower > upper).any():  # there is no such point, which is for the solver to say
            return problem.lower, problem.upper
    return lower, upper


def tightened(problem: Problem, cutoff: float = np.inf) -> Problem:
    """A problem with the same integer points up to the cutoff, and no M larger than it need be.

    In  rest + M y <= b,  one value of the binary y switches the row off. It does so just as well
    when it leaves the rest only the room that the rest can fill.
    """
    if problem.opaque or not problem.discrete:
        return problem
    lower, upper = implied_bounds(problem, cutoff)
    # Twice the room that is needed keeps these bounds clear of the solver's tolerances.
    spare = np.where(problem.integer, 0.0, 1.0)
    with np.errstate(invalid="ignore"):
        lower = np.fmax(problem.lower, lower - spare * abs(lower))
        upper = np.fmin(problem.upper, upper + spare * abs(upper))
    side = np.isinf(problem.row_lower) * 1.0 - np.isinf(problem.row_upper)  # 0 if two-sided
    limits = np.where(side > 0, problem.row_upper, -problem.row_lower)
    A = problem.A.tocoo(copy=True)
    A.eliminate_zeros()
    a, b = side[A.row] * A.data, limits[A.row]
    with np.errstate(invalid="ignore"):
        rest = _most_of_others(A, a * np.where(a > 0, upper[A.col], lower[A.col]))
    binary = problem.integer & (problem.lower == 0) & (problem.upper == 1)
    needed = np.where(a > 0, rest - (b - a), rest - b)
    candidates = np.flatnonzero(binary[A.col] & (a != 0) & (needed < abs(a) / 2))
    candidates = candidates[np.argsort(-abs(a[candidates]))]
    chosen = candidates[np.unique(A.row[candidates], return_index=True)[1]]  # one in each row
    M, rows = np.maximum(needed[chosen], 0.0), A.row[chosen]
    limits[rows] = np.where(a[chosen] > 0, (b - a)[chosen] + M, b[chosen])
    A.data[chosen] = np.sign(A.data[chosen]) * M
    A.eliminate_zeros()
    return replace(
        problem,
        model=None,
        lower=lower,
        upper=upper,
        A=sparse.csr_array(A),
        row_lower=np.where(side < 0, -limits, problem.row_lower),
        row_upper=np.where(side > 0, limits, problem.row_upper),
    )


def loosest(problem: Problem) -> Problem:
    """The problem with each binary fixed whose largest coefficient loosens its row at one."""
    A = problem.A.tocoo()
    binary = problem.integer & (problem.lower == 0) & (problem.upper == 1)
    largest = np.zeros(len(binary))
    np.maximum.at(largest, A.col, abs(A.data))
    loosens = np.isinf(np.where(A.data < 0, problem.row_lower[A.row], problem.row_upper[A.row]))
    lower = problem.lower.copy()
    lower[A.col[binary[A.col] & loosens & (abs(A.data) == largest[A.col])]] = 1.0
    return tightened(replace(problem, lower=lower))


def _most_of_others(matrix: sparse.coo_array, most: np.ndarray) -> np.ndarray:
    """For each entry, an upper bound on the sum of the others in its row, given one on each."""

    def others(values: np.ndarray) -> np.ndarray:
        return np.bincount(matrix.row, values, matrix.shape[0])[matrix.row] - values

    endless = ~np.isfinite(most)
    finite = np.where(endless, 0.0, most)
    # Taking a large entry out of a sum again leaves a rounding error of its own size.
    error = _MARGIN * others(abs(finite)) + np.spacing(abs(finite)) * others(1.0 * (finite != 0))
    return np.where(others(1.0 * endless) > 0, np.inf, others(finite) + error)
