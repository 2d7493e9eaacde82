"""A general solver's fit does not depend on the unit or the origin of the target."""

import numpy as np
import pytest

import lpmodels as lp


@pytest.mark.parametrize(("unit", "origin"), [(1e5, 3e5), (1e-4, 0)])
@pytest.mark.parametrize("loss", ["squared", "absolute"])
@pytest.mark.parametrize("options", [{}, {"k": 3, "constraints": "minmax", "warm": False}])
def test_ipopt_proves_the_optimum_of_the_own_solver(unit, origin, loss, options):
    rng = np.random.default_rng(5)
    X = rng.random((20, 3))
    y = origin + unit * (X[:, :2].min(axis=1) + X[:, 2] + 0.1 * rng.normal(size=20))
    penalty = 0.05 * (unit if loss == "squared" else 1)
    general = lp.ChoquetRegressor(loss=loss, penalty=penalty, solver="ipopt", **options).fit(X, y)
    own = lp.ChoquetRegressor(loss=loss, penalty=penalty, **options | {"warm": True}).fit(X, y)
    assert general.status_ == "optimal"
    assert general.objective_ == pytest.approx(own.objective_, rel=1e-5, abs=0)
    assert lp.verify(general, X, y).optimal
