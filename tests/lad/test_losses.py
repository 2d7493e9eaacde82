import numpy as np
import pyomo.environ as pyo
import pytest

import lpmodels as lp

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")


def case(seed):
    rng = np.random.default_rng(seed)
    B = rng.integers(0, 2, (40, 4)).astype(float)
    y = 2 * B[:, 0] * B[:, 1] - B[:, 2] + rng.standard_t(3, 40) / 2
    B[rng.random(B.shape) < 0.05] = np.nan
    return B, y, rng.integers(1, 4, 40)


def agree(fitted, whole):
    optimum = lp.solve(whole, "ipopt").objective
    expected = pytest.approx(optimum, rel=1e-5)
    assert (fitted.status_, fitted.objective_) == ("optimal", expected)
    assert (fitted.history_.bound <= optimum * (1 + 1e-6)).all()
    held = fitted.to_pyomo()
    assert pyo.value(held.objective) == expected
    assert fitted.from_pyomo(held).objective_ == expected


@pytest.mark.parametrize("general", [False, True], ids=["auto", "pyomo"])
@pytest.mark.parametrize("loss", ["absolute", "quantile", "squared", "huber"])
def test_regression_equals_enumeration(loss, general):
    for seed, (signed, penalty, cost) in enumerate([(True, 1, 0.5), (False, 1, 0), (True, 0, 0)]):
        B, y, weights = case(seed)
        options = {"loss": loss, "signed": signed}
        options |= {"quantile": {"quantile": 0.8}, "huber": {"delta": 0.4}}.get(loss, {})
        options |= {"penalty": penalty, "literal_cost": cost}
        solver = ("cbc" if loss in ("absolute", "quantile") else "ipopt") if general else "auto"
        fitted = lp.LADRegressor(
            max_degree=2, gap=1e-6, is_missing=False, solver=solver, **options
        ).fit(B, y, weights)
        every = lp.all_conjunctions(B, 2)
        agree(fitted, lp.lar_master(B, y, every, sample_weight=weights, **options))


@pytest.mark.parametrize(
    ("solver", "pricing"), [("auto", "bnb"), ("ipopt", "bnb"), ("auto", "highs")]
)
def test_logistic_equals_enumeration(solver, pricing):
    for seed, cost in enumerate([0, 0.4]):
        B, target, weights = case(seed)
        y, options = target > 0, {"penalty": 0.7, "literal_cost": cost}
        fitted = lp.LADClassifier(
            max_degree=2,
            gap=1e-6,
            is_missing=False,
            solver=solver,
            pricing=pricing,
            log_odds=False,
            **options,
        )
        balanced = weights * weights.sum() / (2 * np.bincount(y, weights))[1 * y]
        every = lp.all_conjunctions(B, 2)
        whole = lp.logistic_master(B, y, every, sample_weight=balanced, **options)
        agree(fitted.fit(B, y, weights), whole)


@pytest.mark.parametrize("solver", ["auto", "ipopt"])
@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
def test_the_margin_equals_enumeration(loss, solver):
    gap = 1e-5 if solver == "ipopt" else 1e-6  # an interior point's duals are less exact
    for seed, options in enumerate([{"nu": 0.7}, {"C": 0.2, "literal_cost": 0.01}, {"C": 3}]):
        B, target, weights = case(seed)
        fitted = lp.LADClassifier(max_degree=2, solver=solver, loss=loss, gap=gap, **options)
        fitted.fit(B, target > 0, weights)
        every = lp.all_conjunctions(B, 2)
        whole = lp.margin_master(
            B, target > 0, every, every, loss=loss, sample_weight=weights, **options
        )
        optimum = lp.solve(whole, "ipopt").objective
        expected = pytest.approx(optimum, rel=1e-5, abs=1e-6)
        assert (fitted.objective_, fitted.bound_) == (expected, expected)
        assert fitted.status_ == "optimal"
        assert (fitted.history_.bound >= optimum - 1e-6).all()
        assert pyo.value(fitted.to_pyomo().objective) == expected


def test_a_quantile_leaves_its_share_of_rows_below():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 3, (600, 1))
    y = X[:, 0] + rng.normal(size=600)
    fitted = lp.LADRegressor(loss="quantile", quantile=0.9, penalty=1, max_degree=1).fit(X, y)
    assert (y <= fitted.predict(X)).mean() == pytest.approx(0.9, abs=0.01)
