"""Random problems against enumeration. LPMODELS_CASES sets how many."""

import os

import numpy as np
import pytest

import lpmodels as lp
from lpmodels.lad.engines import smoothed

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
SEEDS = range(int(os.environ.get("LPMODELS_CASES", 24)))


def draw(seed):
    """An estimator, a raw table, a target and weights."""
    rng = np.random.default_rng(seed)
    rows = rng.integers(4, 40)
    X = rng.integers(0, rng.integers(2, 4), (rows, rng.integers(1, 4))).astype(float)
    y = X[:, 0] * X[:, -1] * rng.normal() + rng.choice([0, 0.3, 2]) * rng.normal(size=rows)
    X[rng.random(X.shape) < rng.choice([0, 0.2])] = np.nan
    weights = rng.integers(1, 5, rows) * rng.choice([1, 0.37])
    options = {"max_degree": int(rng.integers(1, 4)), "max_cuts": None, "gap": 1e-6}
    options["literal_cost"] = rng.choice([0, 0, 0.02])
    losses = ["absolute", "quantile", "squared", "huber", "hinge", "squared_hinge", "logistic"]
    loss = options["loss"] = losses[seed % 7]
    if seed % 7 < 4:
        options |= {"penalty": rng.choice([0, 0.1, 2]), "signed": bool(rng.random() < 0.7)}
        options |= {"quantile": {"quantile": 0.2}, "huber": {"delta": 0.5}}.get(loss, {})
        return lp.LADRegressor(**options), X, y, weights
    y = y > np.median(y)
    y[:2] = True, False
    options |= {"penalty": 0.3} if loss == "logistic" else {"nu": rng.choice([0.1, 0.5, 1])}
    return lp.LADClassifier(**options), X, y, weights


def enumerated(fitted, X, y, weights):
    B = fitted.binarizer_.transform(X)
    every, p = lp.all_conjunctions(B, fitted.max_degree), fitted.get_params()
    common = {"literal_cost": p["literal_cost"], "sample_weight": weights}
    if p["loss"] == "logistic":
        model = lp.logistic_master(B, y, every, penalty=p["penalty"], **common)
    elif "nu" in p:
        model = lp.margin_master(B, y, every, every, nu=p["nu"], loss=p["loss"], **common)
    else:
        own = {name: p[name] for name in ("penalty", "signed", "loss", "quantile", "delta")}
        model = lp.lar_master(B, y, every, **own, **common)
    if p["loss"] not in ("absolute", "quantile", "hinge"):
        result = lp.solve(model, "ipopt", options={"max_iter": 300})
        if result.status == "optimal":
            return result
    result = lp.solve(model, "highs", time_limit=20)  # IPOPT can circle on dependent free columns
    assert result.status == "optimal"
    return result


@pytest.mark.parametrize("seed", SEEDS)
def test_the_bound_holds_in_every_round_and_verifies(seed, monkeypatch):
    for name in smoothed._FEWEST_ROWS:
        monkeypatch.setitem(smoothed._FEWEST_ROWS, name, 0 if seed % 2 else 100)
    fitted, X, y, weights = draw(seed)
    fitted.fit(X, y, weights)
    optimum, sense = enumerated(fitted, X, y, weights).objective, fitted.loss.endswith("hinge")
    assert fitted.status_ == "optimal"
    assert fitted.objective_ == pytest.approx(optimum, rel=1e-5, abs=2e-5)
    assert ((fitted.history_.bound - optimum) * (1 if sense else -1) >= -2e-5).all()
    assert lp.verify(fitted, X[::-1], y[::-1], sample_weight=weights[::-1]).optimal


@pytest.mark.parametrize("seed", SEEDS)
def test_order_copies_and_units_change_nothing(seed):
    fitted, X, y, weights = draw(seed)
    optimum = pytest.approx(fitted.fit(X, y, weights).objective_, rel=1e-5, abs=1e-5)
    order = np.random.default_rng(seed).permutation(len(X))
    assert fitted.fit(X[order], y[order], weights[order]).objective_ == optimum
    assert fitted.fit(np.c_[X[:, ::-1], X[:, 0]], y, weights).objective_ == optimum
    if isinstance(fitted, lp.LADRegressor):
        squared, given = fitted.loss in ("squared", "huber"), fitted.get_params()
        for unit in (1e-6, 1e6):
            names = ("penalty", "literal_cost", "delta") if squared else ()
            fitted.set_params(
                **{name: unit * given[name] for name in names if given[name] != "auto"}
            )
            fitted.fit(X, unit * y, weights)
            assert (fitted.status_, fitted.objective_ / unit ** (1 + squared)) == (
                "optimal",
                optimum,
            )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_monotone_column_moves_the_score_one_way(seed):
    fitted, X, y, weights = draw(seed)
    rng, direction = np.random.default_rng(seed), (-1) ** (seed // 7)
    fitted.set_params(directions={0: direction}, max_rules=rng.choice([None, 2])).fit(X, y, weights)
    score = getattr(fitted, "discriminant", fitted.predict)
    lower = rng.integers(0, 3, (100, X.shape[1])).astype(float)
    higher = np.c_[lower[:, 0] + rng.integers(0, 3, 100), lower[:, 1:]]
    assert (direction * (score(higher) - score(lower)) >= -1e-12).all()
    assert lp.verify(fitted, X, y, sample_weight=weights).ok


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 2])
def test_counts_and_discounts_reach_the_enumerated_optimum(seed):
    fitted, X, y, weights = draw(7 * seed)
    own = {"loss": ["poisson", "squared", "absolute"][seed % 3], "signed": True, "penalty": 0.3}
    own |= {"coverage_discount": seed % 4 / 4, "literal_cost": fitted.literal_cost}
    y = np.ceil(np.abs(y)) + (np.arange(len(y)) == 0)
    fitted.set_params(is_missing=seed % 5 < 2, **own).fit(X, y, weights)
    B = fitted.binarizer_.transform(X)
    whole = lp.lar_master(
        B, y, lp.all_conjunctions(B, fitted.max_degree), sample_weight=weights, **own
    )
    best = lp.solve(whole, "highs" if fitted.loss == "absolute" else "ipopt").objective
    assert (fitted.status_, fitted.objective_) == (
        "optimal",
        pytest.approx(best, rel=2e-5, abs=2e-5),
    )
    assert fitted.bound_ <= best + 2e-5
    assert lp.verify(fitted, X, y, sample_weight=weights).optimal


@pytest.mark.parametrize("unit", [1e-6, 1e6])
@pytest.mark.parametrize(("loss", "solver"), [("huber", "highs"), ("quantile", "ipopt")])
def test_units_change_nothing_for_a_general_solver(loss, solver, unit):
    _, X, y, weights = draw(3)
    power = 2 if loss == "huber" else 1
    plain = lp.LADRegressor(loss=loss, penalty=0.5, max_degree=2).fit(X, y, weights)
    scaled = lp.LADRegressor(loss=loss, penalty=0.5 * unit**power, max_degree=2, solver=solver)
    scaled.fit(X, unit * y, unit * weights)
    assert scaled.status_ == "optimal"
    assert scaled.objective_ / unit ** (power + 1) == pytest.approx(plain.objective_, rel=1e-5)


@pytest.mark.parametrize(("loss", "signed"), [("squared", True), ("absolute", False)])
def test_a_target_with_few_digits_left_to_vary_is_proved_to_those(loss, signed):
    _, X, y, weights = draw(3)
    fitted = lp.LADRegressor(loss=loss, signed=signed, penalty=1e-7, max_degree=2)
    fitted.fit(X, 1e6 + 1e-6 * y, weights)
    assert lp.verify(fitted, X, 1e6 + 1e-6 * y, sample_weight=weights).optimal


def test_a_penalty_far_above_every_slope_gives_the_best_constant():
    _, X, y, weights = draw(3)
    fitted = lp.LADRegressor(loss="huber", penalty=1e15, max_degree=1).fit(X, y, weights)
    optimum = lp.solve(
        lp.lar_master(X[:, :0], y, [], loss="huber", signed=True, sample_weight=weights)
    )
    assert (fitted.status_, fitted.objective_) == ("optimal", pytest.approx(optimum.objective))


def test_separable_classes_without_a_penalty_have_the_bound_0():
    X = np.arange(4)[:, None]
    fitted = lp.LADClassifier(penalty=0, max_degree=1).fit(X, [0, 0, 1, 1])
    assert fitted.history_.bound.max() == 0 < fitted.objective_ < 1e-6
    assert lp.verify(fitted, X, [0, 0, 1, 1]).ok
