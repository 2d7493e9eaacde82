"""A pickle, like a saved file, holds no training row, and either takes the rows again."""

import pickle

import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest

import lpmodels as lp

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
MODELS = {
    "classes": lambda: lp.ChoquisticClassifier(),
    "learned": lambda: lp.ChoquetRegressor(scale="learned", penalty=0.1, pull=0.5),
    "absolute": lambda: lp.ChoquetRegressor(loss="absolute", k=3, penalty=0.1),
    "observed": lambda: lp.ChoquetRegressor(constraints="observed", penalty=0.1),
    "pairs": lambda: lp.ChoquetRanker(penalty=0.1),
}


def sample(name, rows):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((rows, 3)), columns=list("abc"))
    y = X.a**2 + np.minimum(X.b, X.c) + rng.normal(0, 0.1, rows)
    X.loc[:4, "b"] = np.nan
    if name == "pairs":
        return X, [(i, i + 1) if y[i] > y[i + 1] else (i + 1, i) for i in range(rows - 1)]
    return X, y > y.median() if name == "classes" else y


@pytest.mark.parametrize("name", MODELS)
def test_a_pickle_does_not_grow_with_the_rows(name):
    small, large = (MODELS[name]().fit(*sample(name, rows)) for rows in (50, 850))
    assert len(pickle.dumps(large)) - len(pickle.dumps(small)) < 800 * 4
    assert len(large.to_pyomo().rows) > 800  # pickling took nothing from the model itself


@pytest.mark.parametrize("way", ["pickle", "file"])
@pytest.mark.parametrize("name", MODELS)
def test_the_rows_can_be_given_again(name, way, tmp_path):
    X, y = sample(name, 40)
    model = MODELS[name]().fit(X, y)
    lp.save(model, tmp_path / "m.json")
    bare = pickle.loads(pickle.dumps(model)) if way == "pickle" else lp.load(tmp_path / "m.json")
    assert bare.summary() == model.summary()
    with pytest.raises(ValueError, match=r"to_pyomo\(X, y\)"):
        bare.to_pyomo()
    with pytest.raises(ValueError, match="of the fit"):
        bare.to_pyomo(X.assign(a=1 - X.a), y)
    if name == "classes":
        ranges = bare.shapley_ranges(training=(X, y)).to_numpy()
        assert ranges == pytest.approx(model.shapley_ranges().to_numpy(), abs=2e-3)
    m = bare.to_pyomo(X, y)
    assert m.objective() == pytest.approx(model.objective_)
    if name == "learned":
        joint = bare.to_pyomo(joint=True).objective()
        assert joint == pytest.approx(model.to_pyomo(joint=True).objective())
    m.cap = pyo.Constraint(expr=m.gamma <= model.gamma_ / 2)
    assert bare.fit_pyomo(m).gamma_ == pytest.approx(model.gamma_ / 2, rel=1e-4)
    with pytest.warns(lp.ModelWarning, match="added cap"):
        pickle.loads(pickle.dumps(bare)).to_pyomo(X, y)


def test_necessary_preferences_take_the_pairs_again():
    X, pairs = sample("pairs", 40)
    model = MODELS["pairs"]().fit(X, pairs[5:8])
    found = pickle.loads(pickle.dumps(model)).necessary_preferences(
        X[5:9], training=(X, pairs[5:8])
    )
    assert found.equals(model.necessary_preferences(X[5:9]))
    assert (found.because == "stated").sum() == 3
