"""Problems that are made of arrays, with no Pyomo model behind them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import linalg, sparse

from lpmodels.solvers.model.problem import Problem

Limits = tuple[np.ndarray, np.ndarray]


class Named:
    """Stands for a variable or a row that no Pyomo model holds."""

    __slots__ = ("name", "value")

    def __init__(self, name: str) -> None:
        self.name, self.value = name, None

    def set_value(self, value: Any, skip_validation: bool = False) -> None:
        self.value = value


def named(word: str, count: int) -> list[Any]:
    return [Named(f"{word} {number}") for number in range(count)]


def no_problem() -> Problem:
    """One with no variable and no row, to which some are then added."""
    none, matrix = np.zeros(0), sparse.csr_array((0, 0))
    return Problem(
        model=None,
        objective=None,
        sign=1.0,
        variables=[],
        lower=none,
        upper=none,
        integer=np.zeros(0, bool),
        rows=[],
        idle=[],
        A=matrix,
        row_lower=none,
        row_upper=none,
        other_rows={},
        offset=0.0,
        c=none,
        Q=matrix,
        weights=none,
        S=matrix,
        shifts=none,
        other_objective=[],
    )


def with_variables(
    problem: Problem,
    variables: Sequence[Any],
    costs: np.ndarray,
    bounds: Limits,
    integer: np.ndarray,
    entries: Any = None,
) -> Problem:
    """The problem with more variables, whose ``entries`` in its rows are linear."""
    rows, width = len(problem.rows), len(problem.variables) + len(variables)
    if entries is None:
        A = _resized(problem.A, rows, width)
    else:
        A = sparse.csr_array(sparse.hstack([problem.A, entries], format="csr"))
    return replace(
        problem,
        model=None,
        variables=[*problem.variables, *variables],
        lower=np.r_[problem.lower, bounds[0]],
        upper=np.r_[problem.upper, bounds[1]],
        integer=np.r_[problem.integer, integer].astype(bool),
        A=A,
        c=np.r_[problem.c, costs],
        Q=_resized(problem.Q, width, width),
        S=_resized(problem.S, len(problem.weights), width),
    )


def with_rows(
    problem: Problem, rows: Sequence[Any], limits: Limits, entries: Any = None
) -> Problem:
    """The problem with more linear rows, which are empty unless they have ``entries``."""
    if entries is None:
        A = _resized(problem.A, len(problem.rows) + len(rows), len(problem.variables))
    else:
        A = sparse.csr_array(sparse.vstack([problem.A, entries], format="csr"))
    return replace(
        problem,
        model=None,
        rows=[*problem.rows, *rows],
        A=A,
        row_lower=np.r_[problem.row_lower, limits[0]],
        row_upper=np.r_[problem.row_upper, limits[1]],
    )


def without_idle_rows(problem: Problem) -> tuple[Problem, np.ndarray]:
    """The problem without the rows that can never bind, and the positions of the others."""
    empty = np.diff(problem.A.indptr) == 0
    empty[list(problem.other_rows)] = False
    met = empty & (problem.row_lower <= 1e-9) & (problem.row_upper >= -1e-9)
    kept = np.flatnonzero(
        ~(met | (np.isneginf(problem.row_lower) & np.isposinf(problem.row_upper)))
    )
    if len(kept) == len(problem.rows):
        return problem, kept
    other_rows = {int(kept.searchsorted(i)): term for i, term in problem.other_rows.items()}
    fewer = replace(
        problem,
        rows=[problem.rows[i] for i in kept.tolist()],
        A=problem.A[kept],
        row_lower=problem.row_lower[kept],
        row_upper=problem.row_upper[kept],
        other_rows=other_rows,
    )
    return fewer, kept


def without_objective(problem: Problem) -> Problem:
    width = len(problem.variables)
    return replace(
        problem,
        model=None,
        offset=0.0,
        c=np.zeros(width),
        Q=sparse.csr_array((width, width)),
        weights=np.zeros(0),
        S=sparse.csr_array((0, width)),
        shifts=np.zeros(0),
        other_objective=[],
    )


def in_reverse(problem: Problem) -> Problem:
    """The same problem with its variables in reverse order, which sends a solver another way."""
    order = np.arange(len(problem.variables))[::-1]
    return replace(
        problem,
        model=None,
        incumbent=None,
        variables=problem.variables[::-1],
        lower=problem.lower[order],
        upper=problem.upper[order],
        integer=problem.integer[order],
        A=problem.A[:, order],
        c=problem.c[order],
        Q=problem.Q[order][:, order],
        S=problem.S[:, order],
        sos=[replace(sos, columns=order[sos.columns].tolist()) for sos in problem.sos],
    )


def _resized(matrix: sparse.csr_array, rows: int, columns: int) -> sparse.csr_array:
    """With more rows and columns, which are empty."""
    starts = np.r_[matrix.indptr, np.full(rows - matrix.shape[0], matrix.indptr[-1])]
    return sparse.csr_array((matrix.data, matrix.indices, starts), shape=(rows, columns))


def dependent_rows(entries: np.ndarray, tolerance: float) -> np.ndarray:
    """The positions of rows that lie within the tolerance of the span of the remaining rows."""
    triangle, order = linalg.qr(entries.T, mode="r", pivoting=True)
    rank = np.count_nonzero(np.abs(triangle.diagonal()) > tolerance)
    return order[rank:]
