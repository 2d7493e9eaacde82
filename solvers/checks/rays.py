"""Proofs that a linear problem has no optimum. They use no absolute tolerance."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import sparse

from lpmodels.solvers.backends.base import Answer
from lpmodels.solvers.model.problem import Problem

_ROUNDING = 1e-9  # the share of its terms by which a sum may miss zero
_NOISE = 1e-13  # the share of a vector's largest entry below which an entry is taken for zero


def descent_column(problem: Problem) -> int | None:
    """A variable that is a ray by itself: no bound or row stops it from lowering the cost."""
    if problem.curved or problem.opaque or problem.sos:
        return None
    way = -np.sign(problem.c)
    free = (way != 0) & np.isinf(np.where(way > 0, problem.upper, problem.lower))
    entries = problem.A.tocoo()
    change = entries.data * way[entries.col]
    limit = np.where(change > 0, problem.row_upper[entries.row], problem.row_lower[entries.row])
    free[entries.col[(change != 0) & np.isfinite(limit)]] = False
    return int(free.argmax()) if free.any() else None


def has_descent_ray(problem: Problem, ask: Callable[[Problem], Answer]) -> bool:
    """Whether the solver finds a direction in which the cost falls and no limit is ever met."""
    lower, upper, row_lower, row_upper = (
        np.where(np.isfinite(limit), 0.0, limit)
        for limit in (problem.lower, problem.upper, problem.row_lower, problem.row_upper)
    )
    cone = replace(
        _relaxation(problem),
        lower=np.maximum(lower, -1.0),
        upper=np.minimum(upper, 1.0),
        row_lower=row_lower,
        row_upper=row_upper,
    )
    if (found := ask(cone).x) is None:
        return False
    d = np.clip(_cleaned(found), lower, upper)
    change, error = problem.A @ d, _ROUNDING * (abs(problem.A) @ abs(d))
    stays = (change >= row_lower - error) & (change <= row_upper + error)
    return bool(stays.all() and problem.c @ d < -_ROUNDING * (abs(problem.c) @ abs(d)))


def has_farkas_ray(problem: Problem, ask: Callable[[Problem], Answer]) -> bool:
    """Whether the solver finds a sum of rows that no point within the bounds can meet.

    The multipliers are the duals of the problem that minimises the rows' violations.
    """
    m, n = problem.A.shape
    if not m:
        return False
    width, identity = n + 2 * m, sparse.eye_array(m)
    elastic = replace(
        _relaxation(problem),
        variables=[*problem.variables, *problem.rows, *problem.rows],
        A=sparse.csr_array(sparse.hstack([problem.A, identity, -identity])),
        c=np.r_[np.zeros(n), np.ones(2 * m)],
        lower=np.r_[problem.lower, np.zeros(2 * m)],
        upper=np.r_[problem.upper, np.full(2 * m, np.inf)],
        integer=np.zeros(width, dtype=bool),
        Q=sparse.csr_array((width, width)),
        S=sparse.csr_array((0, width)),
    )
    if (found := ask(elastic).duals) is None:
        return False
    y = _cleaned(found)
    limits = np.where(y > 0, problem.row_lower, problem.row_upper)
    y[np.isinf(limits)] = 0.0
    row = problem.A.T @ y
    row[abs(row) <= _ROUNDING * (abs(problem.A).T @ abs(y))] = 0.0
    bounds = np.where(row > 0, problem.upper, problem.lower)
    terms = np.r_[y[y != 0] * limits[y != 0], -row[row != 0] * bounds[row != 0]]
    return bool(terms.sum() > _ROUNDING * abs(terms).sum())


def _relaxation(problem: Problem) -> Problem:
    integer = np.zeros_like(problem.integer)
    return replace(problem, model=None, integer=integer, offset=0.0, incumbent=None)


def _cleaned(vector: np.ndarray) -> np.ndarray:
    return np.where(abs(vector) > _NOISE * abs(vector).max(initial=0.0), vector, 0.0)
