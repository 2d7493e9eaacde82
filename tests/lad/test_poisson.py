import sqlite3

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import PoissonRegressor
from sklearn.metrics import mean_poisson_deviance

import lpmodels as lp


def counts(rows, scale=1):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(0, 2, (rows, 3)), columns=list("abc"))
    expected = scale * np.exp(-1 + X.a * X.b + X.c / 2)
    return X, rng.poisson(expected), expected


def test_without_a_penalty_it_is_scikit_learns_model():
    X, y, _ = counts(200)
    theirs = PoissonRegressor(alpha=0, tol=1e-10).fit(X, y).predict(X)
    ours = lp.LADRegressor(loss="poisson", penalty=0, max_degree=1).fit(X, y)
    assert ours.predict(X) == pytest.approx(theirs, rel=1e-4)
    assert ours.objective_ == pytest.approx(100 * mean_poisson_deviance(y, theirs))


@pytest.mark.parametrize("signed", [True, False])
@pytest.mark.parametrize("solver", ["auto", "ipopt"])
def test_it_equals_enumeration_behind_a_valid_bound(solver, signed):
    X, y, _ = counts(40, scale=5)
    options = {"loss": "poisson", "penalty": 1.5, "literal_cost": 0, "signed": signed}
    whole = lp.solve(lp.lar_master(X, y, lp.all_conjunctions(X, 2), **options))
    fitted = lp.LADRegressor(max_degree=2, gap=1e-6, solver=solver, **options).fit(X, y)
    assert (whole.status, fitted.status_) == ("optimal", "optimal")
    assert fitted.objective_ == pytest.approx(whole.objective, rel=1e-5)
    assert (fitted.history_.bound <= whole.objective + 1e-6).all()


@pytest.mark.parametrize("scale", [0.3, 1, 1e6])
def test_tuned_saved_verified_and_in_sql(scale, tmp_path):
    X, y, expected = counts(2000, scale)
    lp.save(lp.LADRegressor(loss="poisson").fit(X, y), tmp_path / "m.json")
    model = lp.load(tmp_path / "m.json")
    assert np.abs(np.log(model.predict(X) / expected)).mean() < 0.2
    assert lp.verify(model, X, y).optimal
    assert np.exp(model.explain(X).sum(axis=1)).to_numpy() == pytest.approx(model.predict(X))
    X.to_sql("t", database := sqlite3.connect(":memory:"))
    in_sql = [value for (value,) in database.execute(f"SELECT {model.to_sql()} FROM t")]
    assert in_sql == pytest.approx(model.predict(X))


@pytest.mark.parametrize(("y", "cause"), [([1, -2], "-2 at position 1"), ([0, 0], "Every y is 0")])
def test_a_target_that_is_no_count_is_refused(y, cause):
    with pytest.raises(ValueError, match=cause):
        lp.LADRegressor(loss="poisson").fit([[0], [1]], y)
