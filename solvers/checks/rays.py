"""Proofs that a problem has no optimum. They use no absolute tolerance."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from pyomo.core.expr import identify_variables
from scipy import sparse

from lpmodels.solvers.backends.base import Answer
from lpmodels.solvers.model.arrays import named, with_rows, without_objective
from lpmodels.solvers.model.problem import Problem

_ROUNDING = 1e-9  # the share of its terms by which a sum may miss zero
_NOISE = 1e-13  # the share of a vector's largest entry below which an entry is taken for zero
_FLAT = 1e-14  # the share of its terms that the curvature along a ray may be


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
    """Whether the solver finds a direction in which the cost falls and no limit is ever met.

    A feasible LP, MILP or convex QP is unbounded if and only if it has one.
    """
    cone = _recession_cone(problem)
    if not (cone.c * np.where(cone.c > 0, cone.lower, cone.upper)).any():
        return False
    if (found := ask(cone).x) is None:
        return False
    d = _cleaned(np.clip(found, cone.lower, cone.upper))
    change, error = cone.A @ d, _ROUNDING * (abs(cone.A) @ abs(d))
    stays = (change >= cone.row_lower - error) & (change <= cone.row_upper + error)
    flat = d @ (problem.Q @ d) <= _FLAT * (abs(d) @ (abs(problem.Q) @ abs(d)))
    falls = problem.c @ d < -_ROUNDING * (abs(problem.c) @ abs(d))
    return bool(stays.all() and flat and falls)


def _recession_cone(problem: Problem) -> Problem:
    """min c'd over the d in [-1, 1] that approach no limit, and have Qd = 0 and Sd <= 0.

    The variables of an SOS, or of a term of no special form, do not move.
    """
    terms = [*problem.other_objective, *problem.other_rows.values()]
    inside = {id(variable) for term in terms for variable in identify_variables(term)}
    held = np.array([id(variable) in inside for variable in problem.variables], dtype=bool)
    for sos in problem.sos:
        held[sos.columns] = True
    cone = replace(
        _linear_part(problem),
        c=problem.c / (abs(problem.c).max(initial=0.0) or 1.0),
        lower=np.where(held | np.isfinite(problem.lower), 0.0, -1.0),
        upper=np.where(held | np.isfinite(problem.upper), 0.0, 1.0),
        row_lower=np.where(np.isfinite(problem.row_lower), 0.0, -np.inf),
        row_upper=np.where(np.isfinite(problem.row_upper), 0.0, np.inf),
    )
    for matrix, least in ((problem.Q, 0.0), (problem.S, -np.inf)):
        sizes = abs(matrix).sum(axis=1)
        if count := int(np.count_nonzero(sizes)):
            entries = sparse.diags_array(1 / sizes[sizes > 0]) @ matrix[sizes > 0]
            limits = np.full(count, least), np.zeros(count)
            cone = with_rows(cone, named("curvature", count), limits, entries)
    return cone


def has_farkas_ray(problem: Problem, ask: Callable[[Problem], Answer]) -> bool:
    """Whether the solver finds a sum of rows that no point within the bounds can meet.

    The multipliers are the duals of the problem that minimises the rows' violations.
    Nonlinear rows take no part.
    """
    m, n = problem.A.shape
    if not m:
        return False
    nonlinear = np.isin(np.arange(m), list(problem.other_rows))
    problem = replace(
        _linear_part(problem),
        row_lower=np.where(nonlinear, -np.inf, problem.row_lower),
        row_upper=np.where(nonlinear, np.inf, problem.row_upper),
    )
    width, identity = n + 2 * m, sparse.eye_array(m)
    elastic = replace(
        problem,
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


def _linear_part(problem: Problem) -> Problem:
    """Without the objective, integrality, SOS constraints and the nonlinear terms of rows."""
    integer = np.zeros_like(problem.integer)
    return replace(
        without_objective(problem), integer=integer, other_rows={}, sos=[], incumbent=None
    )


def _cleaned(vector: np.ndarray) -> np.ndarray:
    return np.where(abs(vector) > _NOISE * abs(vector).max(initial=0.0), vector, 0.0)
