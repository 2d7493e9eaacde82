"""Random LPs, convex QPs and MILPs whose status is known by construction.

The data are small whole numbers, and the scaling is by powers of two, so each plant is exact.
"""

import itertools
from dataclasses import dataclass, replace

import numpy as np
import pyomo.environ as pyo

INF = np.inf
KINDS = ("lp", "qp", "milp")
STATUSES = ("optimal", "unbounded", "infeasible")
SHAPES = ("plain", "far", "scaled")


@dataclass(frozen=True)
class Planted:
    """min c'x + |F(x - centre)|^2 with Ax <= b. F has fewer rows than columns."""

    c: np.ndarray
    F: np.ndarray
    centre: np.ndarray
    A: np.ndarray
    b: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    integer: np.ndarray
    optimum: float | None = None
    tolerance: float = 0.0  # of the optimum

    def model(self):
        m = pyo.ConcreteModel()
        m.x = pyo.Var(
            range(len(self.c)),
            bounds=lambda _, j: (float(self.lower[j]), float(self.upper[j])),
            domain=lambda _, j: pyo.Integers if self.integer[j] else pyo.Reals,
        )

        def times(row):
            return sum(float(a) * m.x[j] for j, a in enumerate(row))

        m.rows = pyo.ConstraintList()
        for row, limit in zip(self.A, self.b, strict=True):
            m.rows.add(times(row) <= float(limit))
        squares = sum((times(row) - float(row @ self.centre)) ** 2 for row in self.F)
        m.cost = pyo.Objective(expr=times(self.c) + squares)
        return m


def planted(kind, status, shape, seed):
    """ "far" puts the point thousands from the origin, and "scaled" changes every unit."""
    rng = np.random.default_rng([KINDS.index(kind), STATUSES.index(status), seed])
    n = int(rng.integers(2, 5 if kind == "milp" else 8))
    point = rng.integers(-5, 6, n) * (2000.0 if shape == "far" else 1.0)
    A = rng.integers(-3, 4, (rng.integers(0, 6), n)).astype(float)
    if len(A) > 2:
        A[-1] = A[0] + A[1]
    problem = Planted(
        c=rng.integers(-5, 6, n).astype(float),
        F=rng.integers(-2, 3, (rng.integers(1, n) if kind == "qp" else 0, n)).astype(float),
        centre=point + rng.integers(-3, 4, n),
        A=A,
        b=A @ point + rng.choice([0, 0, 1, 4], len(A)),
        lower=point - rng.choice([0, 3, INF, INF], n),
        upper=point + rng.choice([0, 3, INF, INF], n),
        integer=np.full(n, kind == "milp"),
    )
    if status == "optimal":
        problem = (_enumerated if kind == "milp" else _with_multipliers)(problem, point, rng)
    else:
        problem = (_with_ray if status == "unbounded" else _with_conflict)(problem, point, rng)
    return _scaled(problem, rng) if shape == "scaled" else problem


def _with_multipliers(p, point, rng):
    """Choose multipliers for the limits that bind, and the costs that they balance."""
    y = rng.integers(0, 3, len(p.b)) * (p.A @ point == p.b)
    at_lower, at_upper = rng.integers(0, 3, (2, len(point))) * [point == p.lower, point == p.upper]
    residuals = p.F @ (point - p.centre)
    c = at_lower - at_upper - p.A.T @ y - 2 * p.F.T @ residuals
    optimum = c @ point + residuals @ residuals
    return replace(p, c=c, optimum=optimum, tolerance=1e-5 * (1 + abs(c) @ abs(point)))


def _enumerated(p, point, rng):
    lower, upper = np.maximum(p.lower, point - 3), np.minimum(p.upper, point + 3)
    points = np.array(list(itertools.product(*map(np.arange, lower, upper + 1))))
    optimum = (points @ p.c)[(points @ p.A.T <= p.b).all(axis=1)].min()
    return replace(p, lower=lower, upper=upper, optimum=optimum, tolerance=1e-4)


def _with_ray(p, point, rng):
    """Open the problem along d, whose first entry is 1: Ad <= 0, Fd = 0 and c'd < 0."""
    d = np.r_[1, rng.integers(-2, 3, len(point) - 1)]
    A, F, c = p.A.copy(), p.F.copy(), p.c.copy()
    A[:, 0] -= A @ d + rng.integers(0, 2, len(A))
    F[:, 0] -= F @ d
    c[0] -= c @ d + rng.integers(1, 4)
    b = A @ point + (p.b - p.A @ point)
    lower, upper = np.where(d < 0, -INF, p.lower), np.where(d > 0, INF, p.upper)
    return replace(p, c=c, F=F, A=A, b=b, lower=lower, upper=upper)


def _with_conflict(p, point, rng):
    """Contradict a sum of rows, or for integers, perhaps ask an even sum to be odd."""
    row = np.r_[1, rng.integers(-3, 4, len(point) - 1)]
    if p.integer.all() and rng.random() < 0.5:
        odd = 2 * row @ point + 1
        lower, upper = np.maximum(p.lower, point - 3), np.minimum(p.upper, point + 3)
        A, b = np.vstack([p.A, 2 * row, -2 * row]), np.r_[p.b, odd, -odd]
        return replace(p, A=A, b=b, lower=lower, upper=upper)
    A, b = np.vstack([p.A, row]), np.r_[p.b, row @ point]
    y = np.r_[rng.integers(0, 3, len(p.b)), 1]
    gap = 1 + abs(point).max() // 100
    return replace(p, A=np.vstack([A, -y @ A]), b=np.r_[b, -y @ b - gap])


def _scaled(p, rng):
    columns = np.where(p.integer, 1.0, 2.0 ** rng.integers(-14, 15, len(p.c)))
    rows, root = 2.0 ** rng.integers(-14, 15, len(p.b)), 2.0 ** rng.integers(-7, 8)
    return replace(
        p,
        c=root**2 * p.c * columns,
        F=root * p.F * columns,
        centre=p.centre / columns,
        A=rows[:, None] * p.A * columns,
        b=rows * p.b,
        lower=p.lower / columns,
        upper=p.upper / columns,
        optimum=None if p.optimum is None else root**2 * p.optimum,
        tolerance=root**2 * p.tolerance,
    )
