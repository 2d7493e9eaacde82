"""Budgets and points, held to enumeration of subsets and of whole-number weights."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import nnls
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import lpmodels as lp
from lpmodels.kernels.subsets import best_subset

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")


def case(seed, rows=60, columns=4):
    rng = np.random.default_rng(seed)
    B = rng.integers(0, 2, (rows, columns))
    return B, 2 * B[:, 0] * B[:, 1] - B[:, 2] + B[:, 3] / 2 + rng.normal(0, 0.4, rows)


@pytest.mark.parametrize("seed", range(5))
def test_no_single_swap_improves_a_subset(seed):
    rng = np.random.default_rng(seed)
    A, y = rng.normal(size=(30, 12)) + rng.normal(size=(30, 1)), rng.normal(size=30)
    y += A[:, :6].sum(axis=1)
    chosen = best_subset(A.T @ A, A.T @ y, list(range(6, 12)), 3, free=0)
    others = [[*pair, j] for pair in combinations(chosen, 2) for j in range(12)]
    assert nnls(A[:, chosen], y)[1] <= min(nnls(A[:, each], y)[1] for each in others) + 1e-6


@pytest.mark.parametrize("seed", range(4))
def test_a_budget_finds_the_best_pair_of_all_conjunctions(seed):
    B, y = case(seed)
    every = lp.all_conjunctions(B, 2)[1:-1]
    covers = [(B[:, c.ones] == 1).all(axis=1) & (B[:, c.zeros] == 0).all(axis=1) for c in every]
    designs = (np.column_stack([np.ones(len(y)), *pair]) for pair in combinations(covers, 2))
    best = min(((A @ np.linalg.lstsq(A, y, rcond=None)[0] - y) ** 2).sum() / 2 for A in designs)
    fitted = lp.LADRegressor(loss="squared", penalty=0, max_degree=2, max_rules=2).fit(B, y)
    assert fitted.objective_ == pytest.approx(best)


@pytest.mark.slow
@pytest.mark.parametrize(
    "estimator",
    [
        lp.LADClassifier(nu=0.3, max_rules=2),
        lp.LADRegressor(loss="absolute", penalty=1, max_rules=2),
        lp.LADRegressor(loss="absolute", penalty=0, max_rules=2, directions={0: -1}),
    ],
    ids=repr,
)
def test_a_solver_proves_or_improves_the_budget_model(estimator):
    B, y = case(0, rows=30)
    y = y > 0.2 if hasattr(estimator, "nu") else y
    found, sense = (
        estimator.set_params(max_degree=2).fit(B, y).objective_,
        1 - 2 * (y.dtype == bool),
    )
    m = estimator.to_pyomo(budget=True)
    assert len(m.used) > estimator.max_rules and m.objective() == pytest.approx(found)
    result = lp.solve(m, "highs")
    assert (
        result.status == "optimal" and 0 <= sense * (found - result.objective) + 1e-6 < 0.05 * found
    )
    estimator.from_pyomo(m)
    assert estimator.objective_ == pytest.approx(result.objective, abs=1e-5)
    assert len(estimator.rules_) <= estimator.max_rules and lp.verify(estimator, B, y).ok


def test_five_rules_on_heart_reach_what_a_milp_over_the_larger_model_does(table):
    fitted = lp.LADClassifier(nu=0.4, max_degree=2, max_cuts=2, max_rules=5).fit(*table("heart"))
    assert fitted.objective_ >= 0.172 and len(fitted.rules_) <= 5


@pytest.mark.parametrize("seed", range(2))
def test_points_are_the_best_for_their_rules(seed, tmp_path):
    B, y = case(seed, rows=400)
    y = y + np.random.default_rng(seed).logistic(0, 0.5, len(y)) > 0.3
    fitted = lp.LADClassifier(points=3, max_rules=3, penalty=0, max_degree=2).fit(B, y)
    covers = (fitted.explain(B).iloc[:, :-1] != 0).to_numpy() * np.sign(
        fitted.rules_.weight.to_numpy()
    )
    losses = []
    for points in product(range(1, 4), repeat=3):
        totals = (covers @ points)[:, None]
        chances = LogisticRegression(C=1e9, tol=1e-8).fit(totals, y).predict_proba(totals)
        losses.append(log_loss(y, chances, normalize=False))
    assert set(fitted.rules_.weight) <= set(range(-3, 4)) and fitted.intercept_ == 0
    assert fitted.objective_ == pytest.approx(min(losses), rel=1e-5)
    lp.save(fitted, tmp_path / "m.json")
    loaded = lp.load(tmp_path / "m.json")
    assert log_loss(y, loaded.predict_proba(B), normalize=False) == pytest.approx(fitted.objective_)
    assert (loaded.predict(B) == (loaded.predict_proba(B)[:, 1] > y.mean())).all()
    assert lp.verify(loaded, B, y).ok
    m, weights = fitted.to_pyomo(budget=True), fitted.rules_.weight.tolist()
    assert sorted(x.value for x in m.points.values() if x.value) == sorted(weights)
    assert sorted(fitted.from_pyomo(m).rules_.weight) == sorted(weights)


@pytest.mark.parametrize("given", [{"nu": 0.3}, {"linear": True}, {"points": 0}, {"points": 2.5}])
def test_points_that_cannot_be_had_are_refused(given):
    with pytest.raises(ValueError, match="points"):
        lp.LADClassifier(**{"points": 5} | given).fit([[0], [1]], [0, 1])
