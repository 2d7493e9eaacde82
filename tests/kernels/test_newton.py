import numpy as np
import pytest
from scipy.optimize import minimize, nnls

from lpmodels.kernels.bounded_qp import bounded_step
from lpmodels.kernels.newton import minimise
from lpmodels.kernels.pair_minima import pair_minima
from lpmodels.losses.logistic import Logistic


class Clipped:
    """A loss whose gradient is the residual, clipped: squared, Huber or squared hinge."""

    def __init__(self, y, low, high):
        self.y, self.low, self.high = y, low, high

    def value(self, scores):
        slopes = self.derivatives(scores)[0]
        return float(slopes @ (scores - self.y - slopes / 2))

    def derivatives(self, scores):
        slopes = np.clip(scores - self.y, self.low, self.high)
        return slopes, 1.0 * (slopes == scores - self.y)


def rules(seed, kind, rows=60, count=40):
    """An intercept and 0/1 columns, among them copies, opposites and an empty one."""
    rng = np.random.default_rng(seed)
    B = 1.0 * (rng.random((rows, count)) < 0.3)
    A = np.column_stack([np.ones(rows), B, -B, B[:, :3], 1 - B[:, :3], np.zeros(rows)])
    y = B[:, :4] @ [3, -2, 1, -2] + rng.normal(size=rows)
    up = y > 0
    loss = {
        "logistic": Logistic(1.0 * up, np.ones(len(up))),
        "squared": Clipped(y, -np.inf, np.inf),
        "huber": Clipped(y + 50, -0.1, 0.1),
        "hinge": Clipped(2.0 * up - 1, np.where(up, -np.inf, 0), np.where(up, 0, np.inf)),
    }[kind]
    free = np.arange(A.shape[1]) == 0
    return A, loss, rng.choice([0.01, 0.3]) * ~free, free


@pytest.mark.parametrize("kind", ["logistic", "squared", "huber", "hinge"])
@pytest.mark.parametrize("seed", range(5))
def test_dependent_columns_reach_the_quasi_newton_optimum(kind, seed):
    A, loss, cost, free = rules(seed, kind, rows=(30, 120)[seed % 2])
    rival = minimize(
        lambda w: (loss.value(A @ w) + cost @ w, loss.derivatives(A @ w)[0] @ A + cost),
        np.zeros(len(cost)),
        jac=True,
        bounds=[(None if each else 0, None) for each in free],
        options={"ftol": 1e-15, "gtol": 1e-9},
    )
    for start in (np.zeros(len(cost)), np.random.default_rng(seed).normal(0, 20, len(cost))):
        found = minimise(A, loss, cost, start, free=free, tolerance=1e-8)
        assert found.status == "optimal"
        assert found.w[~free].min() >= 0
        assert found.objective == pytest.approx(loss.value(A @ found.w) + cost @ found.w)
        assert found.objective == pytest.approx(rival.fun, rel=1e-5)
    assert minimise(A, loss, cost, found.w, free=free, tolerance=1e-8).steps == 0


@pytest.mark.parametrize(
    ("limit", "status"),
    [({"max_iter": 1}, "iteration_limit"), ({"time_limit": 0}, "time_limit"), ({}, "stalled")],
)
def test_an_unreachable_tolerance_ends_without_a_claim(limit, status):
    A, loss, cost, free = rules(0, "logistic")
    found = minimise(A, loss, cost, np.zeros(len(cost)), free=free, tolerance=0, **limit)
    assert found.status == status
    assert found.objective <= loss.value(np.zeros(len(A)))


@pytest.mark.parametrize("seed", range(10))
def test_the_quadratic_step_is_non_negative_least_squares(seed):
    rng = np.random.default_rng(seed)
    A, y = rng.normal(0.5, 1, (40, 25)), rng.normal(1, 1, 40)
    A /= np.linalg.norm(A, axis=0)
    w = rng.normal(size=25).clip(0)
    step = bounded_step(A.T @ A, (A @ w - y) @ A, -w, 1e-12)
    assert w + step == pytest.approx(nnls(A, y)[0], abs=1e-9)


def test_pair_minima_equal_the_built_columns():
    rng = np.random.default_rng(0)
    X, u = rng.random((20, 19)), rng.normal(size=20)
    assert pair_minima(X, u) == pytest.approx(np.minimum(X.T[:, None], X.T) @ u)
