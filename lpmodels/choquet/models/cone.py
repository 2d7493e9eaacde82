"""Linear programs over a cone of weights, cut off where their total is 1."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from lpmodels.choquet.capacity.terms import Term
from lpmodels.solvers.clock import Overdue
from lpmodels.solvers.result import SolverError

_TOLERANCE = 1e-10  # the least that HiGHS takes, since a bound rests on the answer
_OUT_OF_TIME, _INFEASIBLE, _UNBOUNDED = 1, 2, 3  # linprog's statuses


class Maximum(NamedTuple):
    value: float
    x: np.ndarray
    duals: np.ndarray


def maximise(
    gains: np.ndarray, rows: Any, total: np.ndarray, least: Any, seconds: float | None = None
) -> Maximum:
    """max gains.x  s.t.  rows x >= 0,  total.x = 1,  x >= least. The value may be infinite."""
    scale = np.abs(gains).max() or 1.0
    options = {f"{side}_feasibility_tolerance": _TOLERANCE for side in ("primal", "dual")}
    result = linprog(
        -gains / scale,
        A_ub=-rows,
        b_ub=np.zeros(rows.shape[0]),
        A_eq=[1.0 * total],
        b_eq=[1.0],
        bounds=np.column_stack(np.broadcast_arrays(least, np.inf, gains)[:2]),
        options={**options, "time_limit": seconds, "presolve": not seconds},  # it has no clock
    )
    if seconds is not None and result.status == _OUT_OF_TIME:
        raise Overdue
    if result.status in (_INFEASIBLE, _UNBOUNDED):
        return Maximum(np.inf if result.status == _UNBOUNDED else -np.inf, gains[:0], gains[:0])
    if not result.success:
        raise SolverError(f"A linear program over the capacities failed: {result.message}")
    duals = np.maximum(-result.ineqlin.marginals, 0) * scale
    return Maximum(float(-result.fun * scale), result.x, duals)


class Cone(NamedTuple):
    """A set and the statements as ``rows @ x >= 0``, with x >= 0 unless it is ``free``.

    The terms' weights come first in x. The rows' gamma C(x) are ``integrals @ x``, and gamma is
    ``total @ x``.
    """

    terms: list[Term]
    integrals: sparse.csr_array
    rows: sparse.csr_array
    total: np.ndarray
    free: bool

    @classmethod
    def of_terms(cls, X: np.ndarray, terms: list[Term], rows: Any, free: bool) -> "Cone":
        padding = sparse.eye_array(len(terms), rows.shape[1], format="csr")
        integrals = sparse.csr_array(np.column_stack([t.values(X.T) for t in terms])) @ padding
        return cls(terms, integrals, sparse.csr_array(rows), np.ones(len(terms)) @ padding, free)
