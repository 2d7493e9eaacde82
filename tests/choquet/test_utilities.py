"""Learned utilities and importance on the data, on planted models."""

import warnings

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import lpmodels as lp


def bent(rows=300):
    """The utility of a rises over its first fifth only, and that of b falls in a line."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": 100 * rng.random(rows), "b": rng.random(rows)})
    return X, 0.6 * np.minimum(X.a / 20, 1) + 0.4 * (1 - X.b) + rng.normal(0, 0.02, rows)


def test_a_planted_utility_is_found_on_given_knots_and_plotted():
    X, y = bent()
    model = lp.ChoquetRegressor(scale="learned", k=1, knots={"a": [20, 60]}).fit(X, y)
    own = model.utilities_.query("criterion == 'a'")
    assert own.value.tolist()[1:3] == [20, 60]
    assert own.utility.tolist() == pytest.approx([0, 1, 1, 1], abs=0.03)
    assert model.capacity_.shapley().tolist() == pytest.approx([0.6, 0.4], abs=0.02)
    [line] = lp.plot_utilities(model, ax=Figure().add_subplot()).child_axes[0].lines
    assert line.get_xydata().tolist() == own[["value", "utility"]].to_numpy().tolist()


@pytest.mark.parametrize("kind", [lp.ChoquisticClassifier, lp.ChoquetRanker])
def test_the_capacity_is_proved_for_the_utilities_and_no_more(kind):
    X, y = bent(120)
    y += np.random.default_rng(1).normal(0, 0.1, 120)
    pairs = [(i, i + 1) if y[i] > y[i + 1] else (i + 1, i) for i in range(119)]
    y = pairs if kind is lp.ChoquetRanker else y > y.median()
    model = kind(scale="learned", penalty=0.1, pull=0.1).fit(X, y)
    assert model.status_ == "locally_optimal"
    assert "not convex" in model.summary()
    assert "proved best for them" in model.summary()
    criteria = model.scaler_.transform(X)
    fixed = kind(scale=None, directions=None, penalty=0.1, solver="ipopt").fit(criteria, y)
    assert model.objective_ == pytest.approx(fixed.objective_, rel=1e-5)
    assert model.objective_ < kind(scale="quantile", penalty=0.1).fit(X, y).objective_ - 1
    assert lp.verify(model, X, y).ok


def test_ipopt_gains_little_on_the_joint_model():
    X, y = bent(60)
    model = lp.ChoquetRegressor(scale="learned", k=1, penalty=0.01, pull=1).fit(X, y)
    joint = model.to_pyomo(joint=True)
    ours = joint.objective()
    assert lp.solve(joint, "ipopt").objective == pytest.approx(ours, rel=0.01)


def test_an_infinite_pull_gives_the_quantile_scale():
    X, y = bent(60)
    learned = lp.ChoquetRegressor(scale="learned", pull=np.inf, penalty=0.1).fit(X, y)
    fixed = lp.ChoquetRegressor(scale="quantile", penalty=0.1).fit(X, y)
    assert learned.predict(X) == pytest.approx(fixed.predict(X), abs=1e-5)


def test_a_rare_flag_matters_little_on_the_data_and_its_direction_is_doubted():
    X, y = bent(1000)
    X["flag"] = np.arange(1000) < 5
    with pytest.warns(lp.ModelWarning, match=r"few of the 1,000 rows for 'flag' \(5\)"):
        model = lp.ChoquetRegressor(k=1, penalty=0, scale="minmax").fit(X, y + X.flag)
    summary = model.summary()
    name, shapley, on_data = summary.splitlines()[3].split()[:3]
    parts = model.explain(X)[X.columns]
    moves = (parts - parts.mean()).abs().mean()
    assert (name, float(shapley) > 0.5) == ("flag", True)
    assert float(on_data) == pytest.approx(moves.flag / moves.sum(), abs=1e-3)
    assert "better" not in summary
    with warnings.catch_warnings(action="error"):
        lp.ChoquetRegressor(k=1, penalty=0, directions={"flag": 1}).fit(X, y + X.flag)


def test_an_inferred_direction_that_the_fit_opposes_is_named():
    rng = np.random.default_rng(0)
    size, noise = rng.random((2, 200))
    X = pd.DataFrame({"size": size, "price": size + 0.3 * noise})
    with pytest.warns(lp.ModelWarning, match="inferred for 'price' gives it no weight"):
        lp.ChoquetRegressor(penalty=0).fit(
            X, 3 * X["size"] - 2 * X.price + rng.normal(0, 0.01, 200)
        )
