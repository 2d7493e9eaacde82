import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest
from scipy.special import expit


@pytest.fixture
def ratings():
    """ratings(seed) gives criteria with repeated rows, and noisy classes from a capacity."""

    def draw(seed=0, rows=120):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame(rng.integers(0, 4, (rows, 4)) / 3, columns=["a", "b", "c", "d"])
        utility = 0.5 * np.minimum(X.a, X.b) + 0.5 * np.maximum(X.b, X.c)
        return X, (rng.random(rows) < expit(6 * (utility - 0.5))).astype(int)

    return draw


@pytest.fixture
def violation():
    """violation(model) is the most by which its point breaks a row or a bound."""

    def worst(model):
        rows = model.component_data_objects(pyo.Constraint, active=True)
        sides = [(row.lb, pyo.value(row.body), row.ub) for row in rows]
        sides += [(v.lb, v.value, v.ub) for v in model.component_data_objects(pyo.Var)]
        below = [low - x for low, x, _ in sides if low is not None]
        return max(below + [x - high for _, x, high in sides if high is not None])

    return worst


@pytest.fixture
def grades(ratings):
    """grades(seed) gives those criteria, and noisy ordered classes 0, 1, 2, ..."""

    def draw(seed=0, rows=120, classes=4):
        X, _ = ratings(seed, rows)
        noise = np.random.default_rng(seed + 1).logistic(size=rows)
        utility = 3 * np.minimum(X.a, X.b) + 3 * np.maximum(X.b, X.c) + noise
        return X, np.array(pd.qcut(utility, classes, labels=False))

    return draw
