"""Random problems against the model of every term. LPMODELS_CASES sets how many."""

import os

import numpy as np
import pytest
from scipy.special import expit

import lpmodels as lp
from lpmodels.choquet.engines import newton

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
SEEDS = range(int(os.environ.get("LPMODELS_CASES", 20)))
FAMILIES = [("aii", 1), ("ai", 2), ("minmax", 3), ("minmax", None), ("observed", None)]


def draw(seed):
    """A builder's options, criteria in [0, 1], ordered classes and weights."""
    rng = np.random.default_rng(seed)
    rows, classes = rng.integers(8, 60), rng.choice([2, 2, 3, 4])
    X = rng.random((rows, rng.integers(1, 5)))
    X = np.round(X * (levels := rng.choice([1, 3, 1000]))) / levels
    X[:2] = [[0], [1]]
    score = rng.choice([0, 3, 20]) * (X[:, :2].min(axis=1) + X[:, -2:].max(axis=1) - 1)
    y = rng.binomial(classes - 1, expit(score))
    y[-classes:] = range(classes)
    constraints, k = FAMILIES[seed % len(FAMILIES)]
    options = {"constraints": constraints, "k": k, "penalty": rng.choice([0.01, 0.3, 3])}
    options["threshold"] = str(rng.choice(["bounded", "free"]))
    if constraints == "minmax":
        options["interaction_cost"] = rng.choice([0, 0.2])
    return options, X, y, rng.integers(1, 5, rows) * rng.choice([1, 0.37])


@pytest.mark.parametrize("seed", sorted({*SEEDS, 529}))  # 529 ends with a small excess gain
def test_the_bound_holds_in_every_round_and_verifies(seed, monkeypatch):
    options, X, y, weights = draw(seed)
    rounds = []
    monkeypatch.setattr(newton, "report_round", rounds.append)
    fitted = lp.ChoquisticClassifier(scale=None, **options).fit(X, y, weights)
    if options["constraints"] == "observed":
        options["constraints"] = "orig"
    full = lp.solve(lp.choquistic_model(X, y, sample_weight=weights, **options), "ipopt")
    assert fitted.status_ == "optimal"
    assert fitted.objective_ == pytest.approx(full.objective, rel=2e-5)
    assert max(each.bound for each in rounds) <= full.objective * (1 + 1e-8)
    assert lp.verify(fitted, X[::-1], y[::-1], sample_weight=weights[::-1]).optimal


@pytest.mark.parametrize("seed", SEEDS)
def test_order_copies_and_units_change_nothing(seed):
    options, X, y, weights = draw(seed)
    rng, fitted = np.random.default_rng(seed), lp.ChoquisticClassifier(**options)
    fitted.set_params(scale=["minmax", "quantile"][seed % 2])
    chances = fitted.fit(X, y, weights).predict_proba(X)
    optimum, order = pytest.approx(fitted.objective_, rel=2e-5), rng.permutation(len(X))
    assert fitted.fit(X[order], y[order], weights[order]).objective_ == optimum
    for other in (X[:, ::-1], np.c_[X, X[:, 0]], 1e-6 * X, 1e6 * X + 7):
        assert fitted.fit(other, y, weights).objective_ == optimum
        assert fitted.predict_proba(other) == pytest.approx(chances, abs=5e-3)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_better_row_never_gets_a_lower_class(seed):
    options, X, y, weights = draw(seed)
    rng = np.random.default_rng(seed)
    directions = rng.choice([-1, 1], X.shape[1])
    fitted = lp.ChoquisticClassifier(directions=directions, scale="quantile", **options)
    fitted.fit(X * directions, y, weights)
    worse = rng.uniform(-1.2, 1.2, (200, X.shape[1]))
    better = worse + directions * rng.exponential(0.3, worse.shape) * (
        rng.random(worse.shape) < 0.5
    )
    assert (fitted.predict(better) >= fitted.predict(worse)).all()
    at_most = [fitted.predict_proba(rows).cumsum(axis=1) for rows in (better, worse)]
    assert (at_most[0] <= at_most[1] + 1e-9).all()


@pytest.mark.parametrize("seed", sorted({*SEEDS, 897}))  # IPOPT would fail on a phase 1 of 897
def test_scores_and_pairs_reach_the_optimum_of_the_pyomo_model(seed):
    options, X, y, weights = draw(seed)
    del options["threshold"]
    rng, kind = np.random.default_rng(seed), lp.ChoquetRegressor
    if seed % 3 == 1:
        options["loss"] = "absolute"
    elif seed % 3 == 2:
        kind, others = lp.ChoquetRanker, (np.arange(len(y)) + rng.integers(1, len(y))) % len(y)
        ends = [(i, j) if y[i] > y[j] else (j, i) for i, j in enumerate(others.tolist())]
        y = [(i, j, "=" if y[i] == y[j] else ">") for i, j in ends]
    fitted = kind(scale=None, **options).fit(X, y, weights)
    if options["constraints"] == "observed":
        options["constraints"] = "orig"
    solver = "highs" if "loss" in options else "ipopt"
    other = kind(scale=None, solver=solver, warm=False, **options).fit(X, y, weights)
    assert fitted.status_ == "optimal"
    assert fitted.objective_ == pytest.approx(other.objective_, rel=2e-5, abs=1e-6)
    assert fitted.bound_ <= other.objective_ * (1 + 1e-8)
    assert lp.verify(fitted, X, y, sample_weight=weights).optimal
