"""The units in which a problem's numbers are near one, and the problem stated in those units.

A solver's tolerances are absolute, so they mean what they should only in such units.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from lpmodels.solvers.model.problem import Problem

_SMALL, _SPAN = 1e-4, 1e6  # the least size, and the ratio of sizes, that default tolerances suit
_ROUNDING = 1e-14  # a limit below this, or a cost below this share of the largest, sets no unit
_LARGEST_COST = 1e8


@dataclass(frozen=True)
class Units:
    """The size of one unit of each variable, of each row, and of the objective."""

    columns: np.ndarray
    rows: np.ndarray
    cost: float


def is_wide(problem: Problem) -> bool:
    """Whether any of the problem's numbers is very large or small, alone or beside the others."""
    p = problem
    parts = (p.A.data, p.c, p.Q.data, p.weights, p.lower, p.upper, p.row_lower, p.row_upper)
    sizes = abs(np.concatenate([*parts, p.S.data]))
    sizes = sizes[_stated(sizes)]
    least, most = sizes.min(initial=1.0), sizes.max(initial=1.0)
    return bool(least < _SMALL or most / least > _SPAN)


def plain_units(problem: Problem) -> Units:
    return Units(np.ones(len(problem.variables)), np.ones(len(problem.rows)), 1.0)


def natural_units(problem: Problem) -> Units:
    """Powers of two, which scale without rounding. An integer variable keeps the unit one."""
    if problem.opaque:
        return plain_units(problem)
    n = len(problem.variables)
    units = 2.0 ** np.round(_fitted_logarithms(problem))
    reach = np.maximum(abs(problem.lower), abs(problem.upper))
    reach[problem.integer | (reach < _ROUNDING)] = np.inf
    columns = np.minimum(units[:n], 2.0 ** np.ceil(np.log2(reach)))
    rows = units[n:-1]
    if problem.discrete:  # a budget is put between its large integer terms and its small others
        budget = np.minimum(room_in_rows(problem), abs(problem.A) @ problem.integer)
        others = abs(problem.A) @ (columns * ~problem.integer)
        between = (others > 0) & (budget > others)
        rows[between] = 2.0 ** np.round(np.log2(budget[between] * others[between]) / 2)
    Q = problem.Q.tocoo()
    parts = (problem.c * columns, Q.data * columns[Q.row] * columns[Q.col], problem.weights)
    costs = abs(np.concatenate(parts))
    if not (largest := costs.max(initial=0.0)):
        return Units(columns, rows, 1.0)
    smallest = largest if problem.curved else costs[costs > _ROUNDING * largest].min()
    cost = max(smallest, largest / _LARGEST_COST)
    return Units(columns, rows, float(2.0 ** np.round(np.log2(cost))))


def rescaled(problem: Problem, units: Units) -> Problem:
    """The same problem in these units. Its arrays no longer match a Pyomo model."""
    if problem.opaque:
        return problem
    columns, per_row = sparse.diags_array(units.columns), sparse.diags_array(1 / units.rows)
    return replace(
        problem,
        model=None,
        incumbent=None if problem.incumbent is None else problem.incumbent / units.columns,
        lower=problem.lower / units.columns,
        upper=problem.upper / units.columns,
        A=sparse.csr_array(per_row @ problem.A @ columns),
        row_lower=problem.row_lower / units.rows,
        row_upper=problem.row_upper / units.rows,
        offset=0.0,  # it could drown the rest
        c=problem.c * units.columns / units.cost,
        Q=sparse.csr_array(columns @ problem.Q @ columns / units.cost),
        weights=problem.weights / units.cost,
        S=sparse.csr_array(problem.S @ columns),
    )


def room_in_rows(problem: Problem) -> np.ndarray:
    """The size of each row's nearer limit, without any big M in it."""
    return np.minimum(*(_switched_on(problem, b) for b in (problem.row_lower, problem.row_upper)))


def _stated(numbers: np.ndarray) -> np.ndarray:
    return np.isfinite(numbers) & (numbers != 0)


def _switched_on(problem: Problem, limits: np.ndarray) -> np.ndarray:
    """The size of each row's limit, less the big M that it holds in  ... <= b + M (1 - y)."""
    A = problem.A.tocoo()
    rows, entries = A.row[problem.integer[A.col]], A.data[problem.integer[A.col]]
    sizes = abs(limits)
    np.minimum.at(sizes, rows, abs(limits[rows] - entries))
    for part in (entries.clip(min=0), entries.clip(max=0)):  # several may switch together
        sizes = np.minimum(sizes, abs(limits - np.bincount(rows, part, len(limits))))
    return sizes


def _fitted_logarithms(problem: Problem) -> np.ndarray:
    """The logarithms of the units of the columns, the rows and the objective.

    As in Curtis and Reid's scaling, each number asks to become one. The fit is reweighted towards
    least absolute deviations, so that a stray number is outvoted. Bounds, and the coefficients of
    an integer variable, are often loose on purpose, and have the least say.
    """
    m, n = problem.A.shape
    A, S, diagonal = problem.A.tocoo(), problem.S.tocoo(), problem.Q.diagonal()
    each_column, each_row = (sparse.eye_array(k, n + m + 1, k=at) for k, at in ((n, 0), (m, n)))
    column = sparse.csr_array(sparse.diags_array(1.0 * ~problem.integer) @ each_column)
    row = sparse.csr_array(each_row)
    cost = sparse.csr_array(sparse.eye_array(1, n + m + 1, k=n + m))[np.zeros(n, dtype=int)]
    row_limits = [_switched_on(problem, limit) for limit in (problem.row_lower, problem.row_upper)]
    wishes: list[
        tuple[Any, np.ndarray, Any]
    ] = [  # the logarithm of a number's unit, the number, and its say
        (row[A.row] - column[A.col], A.data, np.where(problem.integer[A.col], 0.02, 1.0)),
        (-column[S.col], S.data, 1.0),
        (cost - column, problem.c, 0.01),
        (cost - 2 * column, diagonal, 0.01),
    ]
    for unit, limits, say in (
        (row, row_limits, 0.3),
        (column, (problem.lower, problem.upper), 0.05),
    ):
        wishes += [(unit, np.where(abs(limit) > _ROUNDING, limit, 0.0), say) for limit in limits]
    numbers = np.concatenate([wish[1] for wish in wishes])
    says = np.concatenate([np.broadcast_to(wish[2], wish[1].shape) for wish in wishes])
    kept = _stated(numbers)
    design = sparse.csr_array(sparse.vstack([wish[0] for wish in wishes]))[kept]
    target, says = np.log2(abs(numbers[kept])), says[kept]
    fit, weights = np.zeros(n + m + 1), says
    for _ in range(6 if kept.any() else 0):
        root = np.sqrt(weights)
        weighted = sparse.diags_array(root) @ design
        fit = fit + lsqr(weighted, root * (target - design @ fit), iter_lim=200)[0]
        weights = says / np.maximum(abs(target - design @ fit), 1.0)
    return np.clip(fit, -300, 300)  # a product of three units must not overflow
